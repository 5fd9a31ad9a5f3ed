//! The same drawing gives the same answers on every kind of ground.

mod cases;
mod grounds;
mod random;
