//! LDtk 1.x projects, one level at a time.

mod fields;
mod layer;
mod level;
mod rules;
mod schema;
mod tiles;
mod tileset;

pub use level::{Levels, choose};
