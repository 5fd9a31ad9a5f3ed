//! Where a round body fits: a clearance map of lattice points, built a chunk at a time when first needed.
//!
//! On a grid it is exact. The points lie every half cell (`footprint`), and `links` lead through the slanted `gaps` that
//! they miss, found by `ascent`. On other ground the points lie every half radius and keep a margin (`sampler`,
//! `erosion`). Either way the result is a `bitmap`, and with its links and jump points, a `lattice`. Flow fields
//! also read its `weights`.

mod ascent;
mod bitmap;
mod bits;
mod erosion;
mod footprint;
mod frame;
mod gaps;
mod lattice;
mod links;
mod node;
mod sampler;
mod table;
mod weights;

pub(crate) use ascent::{Ascent, Trail};
pub(crate) use bitmap::{Bitmap, CHUNK_WORK, COST_BITS, Chunks, Plane};
pub(crate) use bits::wall_window;
pub(crate) use frame::Window;
pub use gaps::Gap;
pub(crate) use gaps::gaps;
pub(crate) use lattice::{Allowance, Lattice, Stops};
pub(crate) use links::Link;
pub(crate) use node::{Costs, Node, SIDE};
pub(crate) use table::{ChunkTable, Slots};
pub(crate) use weights::{MOST_WEIGHT, WEIGHT_BITS};

pub(crate) use crate::geometry::compass::STEPS;
