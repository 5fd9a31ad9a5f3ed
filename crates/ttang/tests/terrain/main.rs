//! Terrain data: cells, art, materials, snapshots and saved bytes.

mod art;
mod cells;
mod debris;
mod history;
mod making;
mod scene;
