use ttang::tiles::{LayerChange, MapSnapshot, MapWatcher};
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

use super::RawTileMap;
use crate::history::{give_hash, give_restored};
use crate::terrain::rect_numbers;

#[wasm_bindgen]
pub struct RawMapWatcher(MapWatcher);

#[wasm_bindgen]
pub struct RawMapSnapshot(MapSnapshot);

#[wasm_bindgen]
impl RawMapSnapshot {
    pub fn hash(&self) {
        give_hash(self.0.hash());
    }
}

#[wasm_bindgen]
impl RawTileMap {
    pub fn snapshot(&self) -> RawMapSnapshot {
        RawMapSnapshot(self.map().snapshot())
    }

    pub fn restore(&mut self, snapshot: &RawMapSnapshot) -> Outcome {
        Ok(self.map_mut().restore(&snapshot.0).map(give_restored)?)
    }

    pub fn hash(&self) {
        give_hash(self.map().hash());
    }

    pub fn changes_since(&self, snapshot: &RawMapSnapshot) -> Outcome<Vec<u8>> {
        Ok(self.map().changes_since(&snapshot.0)?)
    }

    pub fn apply_changes(&mut self, bytes: &[u8]) -> Outcome {
        Ok(self.map_mut().apply_changes(bytes).map(give_restored)?)
    }

    pub fn watch(&self) -> RawMapWatcher {
        RawMapWatcher(self.map().watch())
    }

    /// For each region: x, y, width, height, and the layer's index or −1.
    pub fn edits(&self, watcher: &mut RawMapWatcher) -> Vec<i32> {
        let numbers = |LayerChange { layer, cells }| {
            let [x, y, width, height] = rect_numbers(cells);
            [x, y, width, height, layer.map_or(-1, |index| index as i32)]
        };
        watcher.0.read(&self.map()).into_iter().flat_map(numbers).collect()
    }
}
