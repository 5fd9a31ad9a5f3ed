//! Collision with a tile map, which follows the map's edits.
//!
//! A [`TileCollider`] is the walls exactly as they are drawn. A [`GridCollider`] rounds them to the whole and half cells of
//! a [`Grid`](crate::grid::Grid), for games that think in cells. Both take the same [`WallRules`].

mod collider;
mod grid;
mod layers;
mod matcher;
mod rules;
mod selection;
mod source;

pub use collider::{TileCollider, TileGround};
pub use grid::{Flaw, FlawKind, GridCollider, GridSpace, Rounding, TileGrid};
pub use rules::{CollisionError, Mark, Outline, Raster, TileWall, WallRules};
