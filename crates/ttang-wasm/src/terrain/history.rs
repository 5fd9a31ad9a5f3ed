use ttang::geometry::CellRect;
use ttang::terrain::Snapshot;
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

use super::RawTerrain;
use super::edits::report;
use crate::history::{RawWatcher, give_hash};

#[wasm_bindgen]
pub struct RawSnapshot(Snapshot);

#[wasm_bindgen]
impl RawSnapshot {
    pub fn hash(&self) {
        give_hash(self.0.hash());
    }
}

#[wasm_bindgen]
impl RawTerrain {
    pub fn snapshot(&self) -> RawSnapshot {
        RawSnapshot(self.0.snapshot())
    }

    pub fn restore(&mut self, snapshot: &RawSnapshot) -> Outcome {
        report(self.0.restore(&snapshot.0))
    }

    pub fn hash(&self) {
        give_hash(self.0.hash());
    }

    pub fn hash_region(&self, x: i32, y: i32, width: u32, height: u32) {
        give_hash(self.0.hash_region(CellRect::sized(x, y, width, height)));
    }

    pub fn save(&self, art: bool) -> Outcome<Vec<u8>> {
        Ok(if art { self.0.save() } else { self.0.without_art().save() }?)
    }

    pub fn changes_since(&self, snapshot: &RawSnapshot, art: bool) -> Outcome<Vec<u8>> {
        Ok(if art { self.0.changes_since(&snapshot.0) } else { self.0.without_art().changes_since(&snapshot.0) }?)
    }

    pub fn apply_changes(&mut self, bytes: &[u8]) -> Outcome {
        report(if cfg!(feature = "full") {
            self.0.apply_changes(bytes)
        } else {
            self.0.apply_changes_without_flow(bytes)
        })
    }

    pub fn watch(&self) -> RawWatcher {
        RawWatcher::new(self.0.changes())
    }

    pub fn edits(&self, watcher: &mut RawWatcher) -> Vec<i32> {
        watcher.read(self.0.changes(), self.0.mask().bounds())
    }
}
