//! Questions about a terrain's cells. All of them follow its [`Edges`](super::Edges), and touching is not overlapping.

mod beam;
mod bitmap;
mod boundary;
mod graze;
mod ground;
mod nearest;
mod normal;
mod overlap;
mod places;
mod raycast;
mod solids;
mod sweep;
mod window;

pub use places::SpawnConfig;

use crate::geometry::course;
