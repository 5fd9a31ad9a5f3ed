//! Bindings for terrain.
