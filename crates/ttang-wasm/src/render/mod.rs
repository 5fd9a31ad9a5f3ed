//! Bindings for render.
