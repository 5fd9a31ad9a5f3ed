//! Bindings for sight, fog and the debug overlay.

use ttang::geometry::{Rect, Vec2};
use ttang::pixels::Rgba;
use ttang::vision::{Cone, Fog, FogStyle, Viewer};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use crate::collision::RawTileCollider;
use crate::grid::RawGrid;
use crate::terrain::RawTerrain;

/// Gives a ground's wasm class the calls that read its walls' faces.
macro_rules! bindings {
    ($raw:ident) => {
        const _: () = {
            use ttang::geometry::{CellRect, Rect};
            use ttang::query::{Barrier, Ground};
            use ttang_wasm_support::Outcome;
            use wasm_bindgen::prelude::*;
            use $crate::ground::Holder;
            use $crate::vision::{RawFog, viewer};

            #[wasm_bindgen]
            impl $raw {
                pub fn visibility_polygon(
                    &self,
                    x: f64,
                    y: f64,
                    range: f64,
                    direction: f64,
                    angle: f64,
                ) -> Outcome<Vec<f64>> {
                    let viewer = viewer(&[x, y, range, direction, angle]);
                    Ok(bytemuck::cast_vec(self.with(|ground| ttang::vision::visibility_polygon(ground, &viewer))?))
                }

                pub fn update_fog(&self, fog: &mut RawFog, viewers: &[f64]) -> Outcome {
                    let viewers: Vec<_> = viewers.as_chunks().0.iter().map(viewer).collect();
                    Ok(self.with(|ground| fog.0.update(ground, &viewers))?)
                }

                // 255 for each point of a lattice that is in a wall, row by row.
                pub fn wall_samples(&self, x: f64, y: f64, step: f64, columns: u32, rows: u32) -> Vec<u8> {
                    let point = |(column, row): (i32, i32)| (x + step * f64::from(column), y + step * f64::from(row));
                    let points = CellRect::sized(0, 0, columns, rows).positions().map(point);
                    self.with(|ground| {
                        points.map(|point| if Ground::is_open(ground, point) { 0 } else { 255 }).collect()
                    })
                }

                // The ends of the first `most` one-way edges, or the opposite corners of as many ladders.
                pub fn marks(&self, ladders: bool, x: f64, y: f64, width: f64, height: f64, most: usize) -> Vec<f64> {
                    self.with(|ground| marks(ground, ladders, Rect::new(x, y, width, height), most))
                }

                // The ends of the first `most`.
                pub fn faces(&self, x: f64, y: f64, width: f64, height: f64, most: usize) -> Vec<f64> {
                    let mut ends = Vec::new();
                    self.with(|ground| {
                        ground.each_face(Rect::new(x, y, width, height), Barrier::Bodies, &mut |from, to| {
                            ends.extend(
                                (ends.len() / 4 < most).then_some([from.x, from.y, to.x, to.y]).into_iter().flatten(),
                            );
                        });
                    });
                    ends
                }
            }
        };
    };
}

fn marks(ground: &dyn ttang::query::Ground, ladders: bool, area: Rect, most: usize) -> Vec<f64> {
    let mut ends = Vec::new();
    let mut add =
        |a: Vec2, b: Vec2| ends.extend((ends.len() / 4 < most).then_some([a.x, a.y, b.x, b.y]).into_iter().flatten());
    match ladders {
        true => ground.each_climbable(area, &mut |ladder| add(ladder.min(), ladder.max())),
        false => ground.each_one_way(area, &mut add),
    }
    ends
}

bindings!(RawTerrain);
bindings!(RawGrid);
bindings!(RawTileCollider);

#[wasm_bindgen]
impl RawGrid {
    // Gives the region of the bits without its empty rows, the index of their first 32-bit word, and the words in a row.
    pub fn field_of_view(&mut self, column: i32, row: i32, range: f64) -> Outcome {
        self.view.look(&self.grid, column, row, range)?;
        let (region, bits) = self.view.bits();
        let (stride, seen) = (region.width().div_ceil(64), self.view.rows());
        let first = bits.as_ptr() as usize as u32 / 4 + 2 * stride * (seen.start - region.y0) as u32;
        let rows = seen.end - seen.start;
        give([
            region.x0.into(),
            seen.start.into(),
            region.width().into(),
            rows.into(),
            first.into(),
            (2 * stride).into(),
        ]);
        Ok(())
    }
}

#[wasm_bindgen]
pub struct RawFog(Fog);

crate::render::drawable!(RawFog, 0);

#[wasm_bindgen]
impl RawFog {
    #[wasm_bindgen(constructor)]
    pub fn new(x: f64, y: f64, width: f64, height: f64, cell_width: f64, cell_height: f64) -> Outcome<Self> {
        Ok(Self(Fog::new(Rect::new(x, y, width, height), Vec2::new(cell_width, cell_height))?))
    }

    // Colours cross as 0xRRGGBBAA.
    pub fn set_style(&mut self, hidden: Option<u32>, explored: Option<u32>) {
        let (usual, color) = (FogStyle::default(), |packed: u32| Rgba(packed.to_be_bytes()));
        self.0.set_style(FogStyle {
            hidden: hidden.map_or(usual.hidden, color),
            explored: explored.map_or(usual.explored, color),
        });
    }

    pub fn at(&self, x: f64, y: f64) -> u8 {
        self.0.at((x, y)) as u8
    }

    pub fn set_explored(&mut self, x: f64, y: f64, width: f64, height: f64, explored: bool) {
        self.0.set_explored(Rect::new(x, y, width, height), explored);
    }

    pub fn save(&self) -> Outcome<Vec<u8>> {
        Ok(self.0.save()?)
    }

    pub fn restore(&mut self, bytes: &[u8]) -> Outcome {
        Ok(self.0.restore(bytes)?)
    }
}

/// An infinite angle is no cone.
fn viewer(&[x, y, range, direction, angle]: &[f64; 5]) -> Viewer {
    Viewer { position: Vec2::new(x, y), range, cone: (angle != f64::INFINITY).then_some(Cone { direction, angle }) }
}
