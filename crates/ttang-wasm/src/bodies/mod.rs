//! Bindings for what reads a terrain: queries, bodies, islands and outlines.

mod movers;
mod queries;
