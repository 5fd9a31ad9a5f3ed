//! Bindings for tile maps.

mod map;
mod queries;

pub use map::RawTileMap;
