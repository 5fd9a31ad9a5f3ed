use ttang::geometry::Rect;
use ttang_formats::World;
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

use crate::document::{RawDocument, pixels, walls};

#[wasm_bindgen]
pub struct RawWorld(pub(crate) World);

#[wasm_bindgen]
impl RawWorld {
    pub fn levels(&self) -> Outcome<String> {
        Ok(serde_json::to_string(self.0.levels())?)
    }

    pub fn find_level(&self, name: &str) -> Outcome<usize> {
        Ok(self.0.find_level(name)?)
    }

    pub fn level_at(&self, x: f64, y: f64) -> Option<usize> {
        self.0.level_at((x, y))
    }

    pub fn levels_in(&self, x: f64, y: f64, width: f64, height: f64) -> Vec<usize> {
        self.0.levels_in(Rect::new(x, y, width, height))
    }

    pub fn layer_at(&self, name: &str, column: i32, row: i32) -> Option<usize> {
        self.0.document_layer_at(name, column, row)
    }

    // The document with no layers, and with only the tilesets that are new.
    pub fn describe(&mut self) -> Outcome<String> {
        let new = self.0.new_tilesets().len();
        let document = self.0.document_mut();
        let layers = std::mem::take(&mut document.layers);
        let new = document.tilesets.split_off(document.tilesets.len() - new);
        let mut known = std::mem::replace(&mut document.tilesets, new);
        let text = serde_json::to_string(document);
        known.append(&mut document.tilesets);
        (document.layers, document.tilesets) = (layers, known);
        Ok(text?)
    }

    pub fn pixels(&self, picture: usize) -> Outcome<Vec<u8>> {
        pixels(self.0.document(), picture)
    }

    pub fn plan(&mut self, levels: &[usize]) -> Outcome<String> {
        Ok(serde_json::to_string(&self.0.plan(levels))?)
    }

    // Its objects come with its levels.
    pub fn describe_layer(&mut self, layer: usize) -> Outcome<String> {
        let layer = &mut self.0.document_mut().layers[layer];
        let objects = std::mem::take(&mut layer.objects);
        let text = serde_json::to_string(layer);
        layer.objects = objects;
        Ok(text?)
    }

    pub fn warnings(&self) -> Outcome<String> {
        Ok(serde_json::to_string(&self.0.document().warnings)?)
    }

    pub fn part(&self, level: usize) -> Option<RawDocument> {
        self.0.shown(level).map(|part| RawDocument(part.document.clone()))
    }

    pub fn corner(&self, level: usize) -> Vec<i32> {
        self.0.shown(level).map_or(Vec::new(), |part| vec![part.corner.0, part.corner.1])
    }

    pub fn walls(&mut self, rule: &str, added: &str, places: &[i32]) -> Outcome<String> {
        walls(self.0.document_mut(), rule, added, places)
    }
}
