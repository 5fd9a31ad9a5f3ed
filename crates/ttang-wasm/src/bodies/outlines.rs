use ttang::outline::{Outlines, Source};
use ttang::terrain::Contours;
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use crate::grid::RawGrid;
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

#[wasm_bindgen]
pub struct RawOutlines {
    outlines: Outlines,
    report: Vec<f64>,
}

#[wasm_bindgen]
impl RawOutlines {
    #[wasm_bindgen(constructor)]
    pub fn new(tolerance: f64) -> Outcome<RawOutlines> {
        Ok(Self { outlines: Outlines::new(tolerance)?, report: Vec::new() })
    }

    pub fn follow_terrain(&mut self, terrain: &RawTerrain) -> Outcome {
        self.follow(Source::Terrain(&terrain.0))
    }

    pub fn follow_grid(&mut self, grid: &RawGrid) -> Outcome {
        self.follow(Source::Grid(&grid.grid))
    }
}

impl RawOutlines {
    /// Gives the address and length of a list of the changed regions: each one's id, bounds and number of chains, then
    /// each chain's number of points, whether it is closed, its ghosts and its points.
    fn follow(&mut self, source: Source) -> Outcome {
        let Self { outlines, report } = self;
        report.clear();
        for id in outlines.update(source)? {
            let (bounds, count) = (outlines.bounds(id), outlines.chains(id).count());
            report.extend_from_slice(&[id.0.into(), bounds.x, bounds.y, bounds.width, bounds.height, count as f64]);
            for chain in outlines.chains(id) {
                let (before, after) = (chain.before, chain.after);
                report.extend_from_slice(&[
                    chain.points.len() as f64,
                    chain.closed.into(),
                    before.x,
                    before.y,
                    after.x,
                    after.y,
                ]);
                report.extend_from_slice(bytemuck::cast_slice(chain.points));
            }
        }
        give([report.as_ptr() as usize as f64, report.len() as f64]);
        Ok(())
    }
}
