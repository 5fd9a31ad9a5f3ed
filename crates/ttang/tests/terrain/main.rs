//! Terrain data: cells, art, materials, snapshots and saved bytes.

mod art;
mod cells;
mod history;
mod making;
mod scene;
