//! What the bindings for snapshots, hashes and watchers share.

use ttang::geometry::{CellRect, Cells, ChangeLog, Cursor, Dirty};
use ttang_wasm_support::give;
use wasm_bindgen::prelude::*;

use crate::terrain::rect_numbers;

#[wasm_bindgen]
pub struct RawWatcher(Cursor);

impl RawWatcher {
    pub(crate) fn new(log: &ChangeLog<Cells>) -> Self {
        let mut cursor = Cursor::default();
        log.edits_since(&mut cursor);
        Self(cursor)
    }

    /// The regions edited since the last call, as x, y, width and height.
    pub(crate) fn read(&mut self, log: &ChangeLog<Cells>, whole: CellRect) -> Vec<i32> {
        match log.edits_since(&mut self.0) {
            Dirty::Everything => rect_numbers(whole).to_vec(),
            Dirty::Regions(regions) => regions.flat_map(rect_numbers).collect(),
        }
    }
}

pub(crate) fn give_hash(hash: u64) {
    give([(hash >> 32) as u32, hash as u32].map(f64::from));
}

#[cfg(feature = "full")]
pub(crate) fn give_restored(restored: ttang::history::Restored) {
    let [x, y, width, height] = rect_numbers(restored.region).map(f64::from);
    give([restored.cells as f64, x, y, width, height]);
}
