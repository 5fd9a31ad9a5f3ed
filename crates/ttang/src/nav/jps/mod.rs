//! Jump point search (JPS): A* (`astar`) over the turning points that scans find (`scan`), remembered between searches
//! (`cache`).

mod astar;
mod cache;
mod numbering;
mod scan;

pub(crate) use astar::AStar;
pub(crate) use cache::JumpCache;
pub(crate) use scan::{bend, can_step, is_direct, ways_on};
