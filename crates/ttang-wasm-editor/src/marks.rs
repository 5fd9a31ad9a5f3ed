use ttang::geometry::{Rect, Vec2};
use ttang::level::{LevelImage, LevelPoint, Properties, Zone};
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

use crate::editor::RawEditor;

#[wasm_bindgen]
#[expect(clippy::too_many_arguments, reason = "only numbers cross the boundary cheaply")]
impl RawEditor {
    pub fn set_start(&mut self, x: f64, y: f64) -> Outcome {
        Ok(self.editor.set_start(Vec2::new(x, y))?)
    }

    pub fn set_section(&mut self, section: &str) {
        self.editor.set_section(section);
    }

    pub fn set_body_radius(&mut self, radius: f64) -> Outcome {
        Ok(self.editor.set_body_radius(radius)?)
    }

    pub fn set_jump_height(&mut self, height: Option<f64>) -> Outcome {
        Ok(self.editor.set_jump_height(height)?)
    }

    pub fn set_image(&mut self, src: Option<String>, width: u32, height: u32) -> Outcome {
        let extra = self.editor.draft().image.extra.clone();
        Ok(self.editor.set_image(LevelImage { src, width, height, extra })?)
    }

    pub fn point(&self, index: usize) -> Outcome<String> {
        Ok(self.editor.point(index)?.to_json())
    }

    pub fn zone(&self, index: usize) -> Outcome<String> {
        Ok(self.editor.zone(index)?.to_json())
    }

    pub fn rename_property(&mut self, of_zone: bool, index: usize, key: &str, new_key: &str) -> Outcome {
        if of_zone {
            let mut zone = self.editor.zone(index)?.clone();
            zone.properties.rename(key, new_key);
            Ok(self.editor.set_zone(index, zone)?)
        } else {
            let mut point = self.editor.point(index)?.clone();
            point.properties.rename(key, new_key);
            Ok(self.editor.set_point(index, point)?)
        }
    }

    pub fn put_point(
        &mut self,
        index: Option<usize>,
        name: String,
        kind: Option<String>,
        x: f64,
        y: f64,
        patch: Vec<String>,
    ) -> Outcome<usize> {
        let old = index.map(|index| self.editor.point(index).cloned()).transpose()?.unwrap_or_default();
        let properties = patched(old.properties, &patch)?;
        let point = LevelPoint { name, kind, position: Vec2::new(x, y), properties, extra: old.extra };
        match index {
            Some(index) => Ok(self.editor.set_point(index, point).map(|()| index)?),
            None => Ok(self.editor.add_point(point)?),
        }
    }

    pub fn remove_point(&mut self, index: usize) -> Outcome {
        Ok(self.editor.remove_point(index)?)
    }

    pub fn put_zone(
        &mut self,
        index: Option<usize>,
        name: String,
        x: f64,
        y: f64,
        width: f64,
        height: f64,
        patch: Vec<String>,
    ) -> Outcome<usize> {
        let old = index.map(|index| self.editor.zone(index).cloned()).transpose()?.unwrap_or_default();
        let properties = patched(old.properties, &patch)?;
        let zone = Zone { name, rect: Rect::new(x, y, width, height), properties, extra: old.extra };
        match index {
            Some(index) => Ok(self.editor.set_zone(index, zone).map(|()| index)?),
            None => Ok(self.editor.add_zone(zone)?),
        }
    }

    pub fn remove_zone(&mut self, index: usize) -> Outcome {
        Ok(self.editor.remove_zone(index)?)
    }
}

/// `patch` is a key, then its value as JSON or else empty to remove it, and so on.
fn patched(mut properties: Properties, patch: &[String]) -> Outcome<Properties> {
    for pair in patch.chunks_exact(2) {
        match pair[1].as_str() {
            "" => properties.remove(&pair[0]),
            json => properties.set_json(&pair[0], json)?,
        }
    }
    Ok(properties)
}
