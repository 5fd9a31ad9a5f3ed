//! A collision grid made from a tile map, which follows the map's edits.
//!
//! ```
//! use ttang::collision::{TileGrid, WallRules};
//! use ttang::pixels::Image;
//! use ttang::tiles::{LayerConfig, MapConfig, Sheet, Tile, TileMap};
//!
//! let mut map = TileMap::new(MapConfig { columns: 3, rows: 1, ..MapConfig::new(16, 16) })?;
//! map.add_tileset(1, Image::new(16, 16), &Sheet::new(16, 16))?;
//! let walls = map.add_layer(LayerConfig::named("walls"))?;
//! let (mut tiles, mut grid) = TileGrid::new(&map, WallRules { solid_layers: vec![walls], ..WallRules::default() })?;
//!
//! map.set(walls, 1, 0, Tile(1))?;
//! tiles.update(&map, &mut grid);
//! assert_eq!(grid.row_text(0), ".#.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cover;
mod fixed;
mod followed;
mod rules;
mod space;
mod tile_grid;

pub use rules::{CollisionError, Outline, Raster, TileWall, WallRules};
pub use space::GridSpace;
pub use tile_grid::{Rounding, TileGrid};
