//! Bindings for collision.
