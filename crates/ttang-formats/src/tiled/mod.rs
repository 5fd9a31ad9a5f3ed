//! Tiled's maps, tilesets and templates, as XML or JSON.

mod cells;
mod draft;
mod json;
mod layer;
mod map;
mod node;
mod object;
mod project;
mod properties;
mod reader;
mod tileset;
mod wang;
pub mod world;
mod xml;

pub use json::LDTK_MARK;
pub use map::read;
pub use node::Node;
