//! The same drawing gives the same answers on every kind of ground.

mod battle;
mod cases;
mod faces;
mod grounds;
mod moves;
mod random;
