//! Bindings for collision with tile maps.

mod collider;
mod grid;
mod rules;

pub(crate) use collider::RawTileCollider;
