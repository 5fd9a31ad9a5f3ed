//! Turns the ways that maps mark collision into the engine's wall rules.

mod candidates;
mod rule;
mod walls;

pub use rule::{CollisionRule, UnclearRule};
