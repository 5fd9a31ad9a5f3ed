use ttang::grid::GridSnapshot;
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

use super::RawGrid;
use crate::history::{RawWatcher, give_hash, give_restored};

#[wasm_bindgen]
pub struct RawGridSnapshot(GridSnapshot);

#[wasm_bindgen]
impl RawGridSnapshot {
    pub fn hash(&self) {
        give_hash(self.0.hash());
    }
}

#[wasm_bindgen]
impl RawGrid {
    pub fn snapshot(&self) -> RawGridSnapshot {
        RawGridSnapshot(self.grid.snapshot())
    }

    pub fn restore(&mut self, snapshot: &RawGridSnapshot) -> Outcome {
        Ok(self.grid.restore(&snapshot.0).map(give_restored)?)
    }

    pub fn hash(&self) {
        give_hash(self.grid.hash());
    }

    pub fn changes_since(&self, snapshot: &RawGridSnapshot) -> Outcome<Vec<u8>> {
        Ok(self.grid.changes_since(&snapshot.0)?)
    }

    pub fn apply_changes(&mut self, bytes: &[u8]) -> Outcome {
        Ok(self.grid.apply_changes(bytes).map(give_restored)?)
    }

    pub fn watch(&self) -> RawWatcher {
        RawWatcher::new(self.grid.changes())
    }

    pub fn edits(&self, watcher: &mut RawWatcher) -> Vec<i32> {
        watcher.read(self.grid.changes(), self.grid.region())
    }
}
