//! Bindings for bodies.
