//! Paths, reachability, flow fields and crowds on a grid, planned on the mover's own geometry.
//!
//! ```
//! use ttang::geometry::Vec2;
//! use ttang::grid::{Cell, Grid, GridLayout};
//! use ttang::nav::Navigator;
//!
//! let mut grid = Grid::from_rows(&["..#..", "..#..", "....."], GridLayout::square(32.0))?;
//! let mut navigator = Navigator::default();
//! let (monster, player) = (Vec2::new(32.0, 20.0), Vec2::new(128.0, 20.0));
//! assert!(navigator.find_path(&grid, monster, player, 16.0)?.reached);
//! assert!(!navigator.find_path(&grid, monster, player, 17.0)?.reached);
//!
//! grid.set(2, 1, Cell::Open)?;
//! assert!(navigator.find_path(&grid, monster, player, 17.0)?.reached);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For each radius there is a bitmap of the places where the body fits, every half cell (`lattice`, `footprint`), with
//! links through the slanted gaps that it misses (`gaps`, `climb`, `links`). On that, `regions` answers whether two
//! places connect, jump point search finds the route (`scan`, `jumps`, `frontier`), and `taut` straightens it. All of it
//! is built a chunk at a time when first needed, and an edit drops only the chunks that it touches.
//!
//! A crowd follows flow fields of growing reach (`flood`, `tiers`), which each body reads once a lattice square
//! (`signs`). It keeps apart pair by pair (`neighbours`, `jostle`).

mod approach;
mod bits;
mod climb;
mod crowd;
mod error;
mod flood;
mod flow;
mod follower;
mod footprint;
mod frontier;
mod gaps;
mod jostle;
mod jumps;
mod lattice;
mod layer;
mod links;
mod navigator;
mod neighbours;
mod node;
mod numbering;
mod path;
mod pieces;
mod queue;
mod reach;
mod regions;
mod scan;
mod search;
mod signs;
mod taut;
mod tiers;

pub use crowd::Crowd;
pub use error::NavError;
pub use flow::{FlowField, Heading};
pub use follower::{Follower, Progress};
pub use gaps::Gap;
pub use navigator::Navigator;
pub use path::{CellPath, Path};
pub use reach::{Reach, narrow_gaps};
pub use search::Search;
