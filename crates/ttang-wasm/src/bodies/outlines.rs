use ttang::outline::{OutlineSource, Outlines};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use crate::collision::RawTileCollider;
use crate::grid::RawGrid;
use crate::ground::Holder;
use crate::terrain::RawTerrain;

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
}

macro_rules! outlined {
    ($($raw:ident),*) => {$(
        #[wasm_bindgen]
        impl $raw {
            pub fn update_outlines(&self, outlines: &mut RawOutlines) -> Outcome {
                self.with(|ground| outlines.follow(ground.into()))
            }
        }
    )*};
}

outlined!(RawTerrain, RawGrid, RawTileCollider);

impl RawOutlines {
    /// Gives the address and length of a list of the changed regions: each one's id, bounds and number of chains, then
    /// each chain's number of points, whether it is closed, its ghosts and its points.
    fn follow(&mut self, source: OutlineSource) -> Outcome {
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
