//! Bindings for terrain.

use ttang::terrain::Terrain;
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RawTerrain(pub(crate) Terrain);

#[wasm_bindgen]
impl RawTerrain {
    pub fn from_mask(width: u32, height: u32, bytes: &[u8]) -> Outcome<RawTerrain> {
        Ok(Self(Terrain::from_mask(width, height, bytes)?))
    }
}
