//! Tile maps.

mod animation;
mod cells;
mod geometry;
mod history;
mod painting;
mod placed;
mod rules;
mod scaling;
mod scene;
mod tiled;
mod wang;
