//! Bindings for tile maps.

mod autotiles;
mod history;
mod map;
mod queries;
mod wang;

pub use map::RawTileMap;
