//! Paths, reachability, flow fields and crowds, each against a slow twin that is plainly right.

mod budgets;
mod cells;
mod colliders;
mod costs;
mod crowds;
#[path = "../support/data.rs"]
mod data;
mod endings;
mod fields;
mod following;
mod grounds;
mod mixed;
mod oracle;
mod paths;
mod progress;
mod reach;
mod sampled;
mod scenes;
mod turns;
