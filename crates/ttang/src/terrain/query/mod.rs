//! Questions about a terrain's cells. All of them follow its [`Edges`](super::Edges), and touching is not overlapping.

mod beam;
mod boundary;
mod course;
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

pub(super) use course::{Area, Course, length};
pub use places::{BodySize, SpawnConfig};
pub(super) use solids::Solids;
