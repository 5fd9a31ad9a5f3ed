//! Paths, reachability, flow fields and crowds on any ground, planned on the mover's own geometry.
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
//! For each radius, a `roadmap` holds a bitmap of the places where the body fits (`clearance`). On that, union-find
//! answers whether two places connect (`components`), jump point search finds the route (`jps`), and `string_pulling`
//! straightens it. Where costs differ, `weighted` finds the route, and `turns` uses that on a ground's own cells.
//! `planner` takes a path through those stages, on the `space` that a ground makes. `flow` spreads
//! Dijkstra maps over the same bitmap, and `crowd` steps many bodies along them. All of it is built a chunk at a time
//! when first needed, and an edit drops only the chunks that it touches.

mod approach;
mod bucket_queue;
mod clearance;
mod components;
mod crowd;
mod error;
mod escape;
mod flow;
mod follower;
mod jps;
mod jumps;
mod navigator;
mod path;
mod planner;
mod reach;
mod roadmap;
mod search;
mod sides;
mod space;
mod string_pulling;
mod turns;
mod unfolding;
mod weighted;

pub use clearance::Gap;
pub use crowd::{Crowd, Group};
pub use error::NavError;
pub use flow::{FlowField, Heading};
pub use follower::{Follower, FollowerSnapshot, Progress};
pub use jumps::{JumpReach, Keys, Move, Pursuit, RouteLeg, WalkerFollower, WalkerFollowerSnapshot};
pub use navigator::Navigator;
pub use path::{CellPath, Path};
pub use reach::{Reach, narrow_gaps};
pub use search::Search;
pub use turns::{CellCost, CellRules};
