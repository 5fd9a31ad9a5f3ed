//! Queries, bodies, islands and outlines, each against a slow twin that is plainly right.

mod contours;
#[path = "../support/data.rs"]
mod data;
mod islands;
mod outlines;
mod places;
mod projectile;
mod rays;
mod scenes;
mod shapes;
mod sliding;
mod slopes;
mod tile_shapes;
mod walker;
