use ttang::geometry::Rect;
use ttang::terrain::{BodySize, Hit, SpawnConfig};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use crate::terrain::RawTerrain;

#[wasm_bindgen]
impl RawTerrain {
    // The caller checks that the ends are finite, since a call that can throw costs a tenth more.
    pub fn raycast(&self, x0: f64, y0: f64, x1: f64, y1: f64) -> bool {
        self.0.raycast((x0, y0), (x1, y1)).ok().flatten().map(give_hit).is_some()
    }

    pub fn sweep_circle(&self, x0: f64, y0: f64, x1: f64, y1: f64, radius: f64) -> Outcome<bool> {
        Ok(self.0.sweep_circle((x0, y0), (x1, y1), radius)?.map(give_hit).is_some())
    }

    pub fn overlaps_circle(&self, x: f64, y: f64, radius: f64) -> Outcome<bool> {
        Ok(self.0.overlaps_circle((x, y), radius)?)
    }

    pub fn overlaps_box(&self, x: f64, y: f64, width: f64, height: f64) -> Outcome<bool> {
        Ok(self.0.overlaps_box(Rect::new(x, y, width, height))?)
    }

    pub fn ground_height(&self, x: f64, y: f64) -> Outcome<bool> {
        Ok(self.0.ground_height((x, y))?.map(|y| give([y])).is_some())
    }

    pub fn nearest_free(&self, x: f64, y: f64, width: f64, height: f64, max_distance: f64) -> Outcome<bool> {
        let place = self.0.nearest_free((x, y), BodySize { width, height }, max_distance)?;
        Ok(place.map(|place| give([place.x, place.y])).is_some())
    }

    pub fn spawn_places(
        &self,
        width: f64,
        height: f64,
        count: u32,
        spacing: f64,
        seed: u32,
        open_sky: bool,
    ) -> Outcome<Vec<f64>> {
        let places =
            self.0.spawn_places(&SpawnConfig { size: BodySize { width, height }, count, spacing, seed, open_sky })?;
        Ok(bytemuck::cast_slice(&places).to_vec())
    }
}

pub fn hit_numbers(Hit { position, normal, distance, material, .. }: Hit) -> [f64; 6] {
    [position.x, position.y, normal.x, normal.y, distance, material.into()]
}

fn give_hit(hit: Hit) {
    give(hit_numbers(hit));
}
