//! The collision grid: cells, wall geometry and the mover.
//!
//! ```
//! use ttang::geometry::Vec2;
//! use ttang::grid::{Cell, Grid, GridLayout};
//!
//! let mut grid = Grid::from_rows(&["..#.", "..#."], GridLayout::square(32.0))?;
//! let (start, step) = (Vec2::new(16.0, 16.0), Vec2::new(90.0, 0.0));
//! assert_eq!(grid.move_circle(start, step, 10.0)?.position.x, 54.0);
//!
//! grid.set(2, 0, Cell::Open)?;
//! assert_eq!(grid.move_circle(start, step, 10.0)?.position.x, 106.0);
//! # Ok::<(), ttang::grid::GridError>(())
//! ```
//!
//! Outside the grid is blocked, unless its edges are opened. Touching is not overlapping, so the edge of a wall is open and a body fits a gap
//! exactly as wide as itself. An edge between two walls is blocked, and nothing passes between walls that touch at a
//! corner.

mod body;
mod cell;
mod error;
mod flat;
mod kinds;
mod layout;
mod legend;
mod mover;
mod nearest;
mod outside;
mod overlay;
mod point;
mod query;
mod scan;
mod short;
mod snapshot;
mod steering;
pub(crate) mod stencil;
mod store;
mod unit;
mod wall;

pub use cell::Cell;
pub use error::GridError;
pub use layout::GridLayout;
pub use legend::{CellKind, Legend, Side};
pub use overlay::WallEdge;
pub use snapshot::GridSnapshot;
pub use steering::Steering;
pub use store::Grid;
pub use unit::{UnitCosts, UnitGrid};

pub use crate::query::{Body, Contact, Movement};

pub(crate) use wall::Wall;
