use ttang::terrain::{BodySize, SpawnConfig};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use crate::terrain::RawTerrain;

#[wasm_bindgen]
impl RawTerrain {
    pub fn ground_height(&self, x: f64, y: f64) -> Outcome<bool> {
        Ok(self.0.ground_height((x, y))?.map(|y| give([y])).is_some())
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
