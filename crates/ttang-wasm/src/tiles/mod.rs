//! Bindings for tile maps.

mod autotiles;
mod history;
mod map;
mod queries;

pub use map::RawTileMap;
