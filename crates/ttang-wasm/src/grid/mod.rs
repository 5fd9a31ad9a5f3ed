//! Bindings for grid.
