//! Bindings for what reads a terrain: queries, bodies, islands and outlines.

mod islands;
mod movers;
mod outlines;
mod queries;
