//! Destructible bitmap terrain and the bodies that live on it.

mod bodies;
mod contours;
mod edit;
mod error;
mod ground;
mod islands;
mod mask;
mod query;

pub use bodies::*;
pub use contours::*;
pub use edit::Edit;
pub use error::TerrainError;
pub use ground::{Edges, Terrain};
pub use islands::*;
pub use mask::{Mask, Tile};
pub use query::*;
