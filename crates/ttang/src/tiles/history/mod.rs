//! Snapshots of a tile map (`snapshot`), going back to one (`restore`), changes as bytes (`changes`), and following
//! edits (`watcher`).
//!
//! A snapshot holds the layers: their order, settings, cells, stacks, IntGrid values, Wang colours and placed tiles. It
//! names tiles by id and holds no tilesets or rules, so it fits any map of the same shape that has those ids.

mod changes;
mod record;
mod restore;
mod snapshot;
mod stacks;
mod watcher;

pub(super) use snapshot::Latest;
pub use snapshot::MapSnapshot;
pub use watcher::{LayerChange, MapWatcher};
