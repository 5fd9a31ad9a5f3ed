//! LDtk 1.x projects, one level at a time.

mod layer;
mod level;
mod schema;
mod tileset;

pub use level::Levels;
