//! The questions that every ground answers, with one meaning. Bodies and paths are written against them.
//!
//! ```
//! use ttang::geometry::NumberError;
//! use ttang::grid::{Grid, GridLayout};
//! use ttang::query::Ground;
//! use ttang::terrain::Terrain;
//!
//! fn headroom(ground: &impl Ground, x: f64, y: f64) -> Result<Option<f64>, NumberError> {
//!     Ok(ground.raycast((x, y), (x, y - 100.0))?.map(|hit| hit.distance))
//! }
//!
//! let grid = Grid::from_rows(&["#", ".", "."], GridLayout::default())?;
//! let terrain = Terrain::from_mask(1, 3, &[1, 0, 0])?;
//! assert_eq!(headroom(&grid, 0.5, 3.0)?, Some(2.0));
//! assert_eq!(headroom(&terrain, 0.5, 3.0)?, Some(2.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! On every ground:
//!
//! - Touching is not overlapping. A point on a wall's face is open, and a body fits a gap exactly as wide as itself.
//! - An edge between two walls is blocked, and nothing passes between walls that touch at a corner.
//! - A body's position is its centre.
//! - [`Edges`] say what lies outside the bounds.

mod bitmap;
mod body;
mod cost;
mod edges;
mod ground;
mod hit;
mod ledges;
mod movement;
pub(crate) mod nearest;
pub(crate) mod placement;
pub(crate) mod ray;
mod room;
pub(crate) mod segment;

pub use bitmap::Bitmap;
pub use body::Body;
pub use edges::Edges;
pub(crate) use ground::inherent_queries;
pub use ground::{Barrier, Ground};
pub use hit::{Hit, Surface};
pub(crate) use ledges::Ledges;
pub(crate) use movement::check_move;
pub use movement::{Contact, Movement};
pub use room::Room;
