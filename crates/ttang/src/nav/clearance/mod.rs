//! Where a round body fits: a lattice of bits, built a chunk at a time, with links through the gaps that it misses.

mod ascent;
mod bits;
mod footprint;
mod gaps;
mod lattice;
mod links;
mod node;

pub(crate) use ascent::{Ascent, Trail};
pub(crate) use bits::{run_starts, span};
pub(crate) use footprint::Footprint;
pub use gaps::Gap;
pub(crate) use gaps::gaps;
pub(crate) use lattice::{CHUNK_WORK, COST_BITS, Lattice, Plane, Stops};
pub(crate) use node::{Costs, Node, SIDE, STEPS};
