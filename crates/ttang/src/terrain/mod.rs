//! Destructible bitmap terrain and the bodies that live on it.
//!
//! ```
//! use ttang::terrain::{Landscape, Mask, Terrain, Texturing};
//!
//! let cells = Mask::generate(280, 175, &Landscape { seed: 7, caves: 0.0, ..Landscape::default() })?;
//! let mut terrain = Terrain::textured(cells, Texturing { scale: 2, ..Texturing::default() })?;
//! let before = terrain.snapshot();
//!
//! let crater = terrain.explode((140.0, 160.0), 15.0)?;
//! assert!(crater.cells > 0 && !terrain.is_solid(140, 160));
//!
//! terrain.restore(&before)?;
//! assert_eq!(terrain.hash(), before.hash());
//! # Ok::<(), ttang::terrain::TerrainError>(())
//! ```

mod art;
mod contours;
mod debris;
mod edit;
mod error;
mod flow;
mod generate;
mod ground;
mod islands;
mod mask;
mod materials;
mod pen;
mod picture;
mod query;
mod raster;
mod snapshot;
mod stamp;
mod wire;

pub use art::{Paint, Scorch, Texture, Texturing};
pub use contours::*;
pub use debris::{Airborne, Debris, Landing};
pub use edit::{Edit, Fill};
pub use error::TerrainError;
pub use flow::{Crumble, Flow, FlowMaterial};
pub use generate::Landscape;
pub use ground::{Memory, Terrain};
pub use islands::*;
pub use mask::{Mask, MaskTile};
pub use materials::Material;
pub use picture::Swatch;
pub use query::*;
pub use snapshot::Snapshot;

pub use crate::body::{
    Aim, BodySize, Clock, Flight, Footing, Impact, Projectile, ProjectileConfig, ProjectileStep, Shot, Target, Walker,
    WalkerConfig, WalkerStep,
};
pub use crate::query::{Edges, Hit};
