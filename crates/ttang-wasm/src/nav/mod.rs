//! Bindings for nav.
