//! Tile maps: layers of tile ids in four orientations, with animation.
//!
//! One world unit is one pixel of the art. Tiles are placed, ordered, flipped and tinted as Tiled does it.
//!
//! ```
//! use ttang::geometry::CellRect;
//! use ttang::pixels::Image;
//! use ttang::tiles::{LayerConfig, MapConfig, Orientation, Sheet, Tile, TileMap};
//!
//! let mut map = TileMap::new(MapConfig { orientation: Orientation::Isometric, ..MapConfig::new(64, 32) })?;
//! map.add_tileset(1, Image::from_bytes(128, 32, vec![255; 128 * 32 * 4])?, &Sheet::new(64, 32))?;
//! let ground = map.add_layer(LayerConfig::named("ground"))?;
//! map.fill(ground, CellRect::new(-50, -50, 50, 50), Tile(1))?;
//! map.set(ground, -3, 7, Tile(2 | Tile::FLIP_X))?;
//!
//! let (column, row) = map.layout().cell_at(map.layout().center(-3, 7));
//! assert_eq!(map.layers()[ground].get(column, row).id(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atlas;
mod autotile;
mod blocks;
mod cells;
pub mod collision;
mod config;
mod error;
mod history;
mod layer;
mod layout;
mod map;
mod mipmap;
mod paint;
mod placed;
mod placements;
mod query;
mod sample;
mod sprite;
mod stacks;
mod tile;
mod tiled;
mod tileset;
mod transform;
mod variant;

pub use autotile::{
    Checker, IntGridEntry, Noise, Rule, RuleArea, Stamp, WangKind, WangMiss, WangPreset, WangSet, WangTile,
};
pub use config::{LayerConfig, LayerStyle, MapConfig, Orientation, RenderOrder, Stagger};
pub use error::TileError;
pub use history::{LayerChange, MapSnapshot, MapWatcher};
pub use layer::Layer;
pub use layout::Layout;
pub use map::TileMap;
pub use placed::Placed;
pub use query::{Drawn, Place};
pub use stacks::Stacked;
pub use tile::Tile;
pub use tileset::{Cut, Frame, Sheet, TileStyle};
pub use transform::Transform;
