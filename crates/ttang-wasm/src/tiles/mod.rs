//! Bindings for tiles.
