//! Terrain data: cells, art, materials, snapshots and saved bytes.

mod art;
mod cells;
#[path = "../support/data.rs"]
mod data;
mod debris;
mod history;
mod making;
mod scene;
mod shells;
mod short_cuts;
