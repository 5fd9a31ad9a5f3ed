//! Turns the ways that maps mark collision into the engine's wall rules.

mod candidates;
mod costs;
mod names;
mod rule;
mod spellings;
mod walls;

pub use rule::{CollisionRule, UnclearRule};
