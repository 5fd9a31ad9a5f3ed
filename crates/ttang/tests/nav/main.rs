//! Paths, reachability, flow fields and crowds, each against a slow twin that is plainly right.

mod budgets;
mod cells;
mod crowds;
mod following;
mod oracle;
mod paths;
mod reach;
mod scenes;
