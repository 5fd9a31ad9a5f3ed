use ttang::geometry::{CellRect, Cursor, Dirty};
use ttang::terrain::Snapshot;
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use super::edits::report;
use super::{RawTerrain, rect_numbers};

#[wasm_bindgen]
pub struct RawSnapshot(Snapshot);

#[wasm_bindgen]
impl RawSnapshot {
    pub fn hash(&self) {
        give_hash(self.0.hash());
    }
}

#[wasm_bindgen]
pub struct RawWatcher(Cursor);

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
        report(self.0.apply_changes(bytes))
    }

    pub fn watch(&self) -> RawWatcher {
        let mut cursor = Cursor::default();
        self.0.changes().edits_since(&mut cursor);
        RawWatcher(cursor)
    }

    pub fn news(&self, watcher: &mut RawWatcher) -> Vec<i32> {
        match self.0.changes().edits_since(&mut watcher.0) {
            Dirty::Everything => rect_numbers(self.0.mask().bounds()).to_vec(),
            Dirty::Regions(regions) => regions.flat_map(rect_numbers).collect(),
        }
    }
}

fn give_hash(hash: u64) {
    give([(hash >> 32) as u32, hash as u32].map(f64::from));
}
