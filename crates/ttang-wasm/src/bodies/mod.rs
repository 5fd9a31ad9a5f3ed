//! Bindings for what reads a terrain: queries, bodies, islands and outlines.

mod contours;
mod islands;
pub(crate) mod movers;
#[cfg(feature = "full")]
mod outlines;
mod queries;
pub(crate) mod walkers;
