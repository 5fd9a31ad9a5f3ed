//! Bindings for tile maps.

mod history;
mod map;
mod queries;

pub use map::RawTileMap;
