use ttang::terrain::Contours;
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use crate::terrain::RawTerrain;

/// More would not fit in the module's memory.
const MOST_CONTOUR_POINTS: usize = 1 << 25;

#[wasm_bindgen]
pub struct RawContours(Contours);

#[wasm_bindgen]
impl RawContours {
    // Gives where the points and the loops' ends lie, and the number of loops.
    pub fn locate(&self) {
        give([self.0.points().as_ptr() as usize, self.0.ends().as_ptr() as usize, self.0.len()].map(|n| n as f64));
    }
}

#[wasm_bindgen]
impl RawTerrain {
    pub fn contours(&self) -> Outcome<RawContours> {
        let contours = self.0.contours_up_to(MOST_CONTOUR_POINTS);
        Ok(RawContours(contours.ok_or("the contours have more than 33,554,432 points")?))
    }
}
