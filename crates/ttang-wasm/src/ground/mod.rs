//! The bindings that every ground has.

pub(crate) mod moves;

use ttang::geometry::Vec2;
use ttang::query::{Body, Ground, Hit, Surface};
use ttang_wasm_support::give;

/// A wasm class that holds a ground.
pub(crate) trait Holder {
    type Ground<'a>: Ground;

    /// Lends the ground, up to date with every edit.
    fn with<R>(&self, look: impl FnOnce(&Self::Ground<'_>) -> R) -> R;

    fn set_ground_edges(&mut self, edges: ttang::query::Edges);
}

/// Gives a [`Holder`] the methods that `Ground` in `js/src/core/ground.ts` calls.
macro_rules! bindings {
    ($raw:ident) => {
        const _: () = {
            use ttang::geometry::{Rect, Vec2};
            use ttang::query::{Edges, Ground};
            use ttang_wasm_support::{Outcome, give};
            use wasm_bindgen::prelude::*;
            use $crate::ground::{Holder, body, give_hit};

            $crate::ground::moves::move_bindings!($raw);
            $crate::bodies::movers::mover_bindings!($raw);
            $crate::bodies::walkers::walker_bindings!($raw);

            #[wasm_bindgen]
            impl $raw {
                pub fn edges(&self) {
                    let Edges { left, right, top, bottom } = self.with(|ground| Ground::edges(ground));
                    give([left, right, top, bottom].map(f64::from));
                }

                pub fn set_edges(&mut self, left: bool, right: bool, top: bool, bottom: bool) {
                    self.set_ground_edges(Edges { left, right, top, bottom });
                }

                pub fn cell_size(&self) {
                    let Vec2 { x, y } = self.with(|ground| Ground::cell_size(ground));
                    give([x, y]);
                }

                pub fn is_open(&self, x: f64, y: f64) -> bool {
                    self.with(|ground| Ground::is_open(ground, (x, y)))
                }

                // The caller checks that the ends are finite, since a call that can throw costs a tenth more.
                pub fn raycast(&self, x0: f64, y0: f64, x1: f64, y1: f64) -> bool {
                    give_hit(self.with(|ground| Ground::raycast(ground, (x0, y0), (x1, y1))).ok().flatten())
                }

                pub fn sweep_circle(&self, x0: f64, y0: f64, x1: f64, y1: f64, radius: f64) -> Outcome<bool> {
                    Ok(give_hit(self.with(|ground| Ground::sweep_circle(ground, (x0, y0), (x1, y1), radius))?))
                }

                pub fn sweep_box(&self, x0: f64, y0: f64, x1: f64, y1: f64, width: f64, height: f64) -> Outcome<bool> {
                    Ok(give_hit(self.with(|ground| Ground::sweep_box(ground, (x0, y0), (x1, y1), (width, height)))?))
                }

                pub fn line_of_sight(&self, x0: f64, y0: f64, x1: f64, y1: f64, radius: f64) -> Outcome<bool> {
                    Ok(self.with(|ground| Ground::line_of_sight(ground, (x0, y0), (x1, y1), radius))?)
                }

                pub fn overlaps_circle(&self, x: f64, y: f64, radius: f64) -> Outcome<bool> {
                    Ok(self.with(|ground| Ground::overlaps_circle(ground, (x, y), radius))?)
                }

                pub fn overlaps_box(&self, x: f64, y: f64, width: f64, height: f64) -> Outcome<bool> {
                    Ok(self.with(|ground| Ground::overlaps_box(ground, (x, y), (width, height)))?)
                }

                pub fn overlaps_rect(&self, x: f64, y: f64, width: f64, height: f64) -> Outcome<bool> {
                    Ok(self.with(|ground| Ground::overlaps_rect(ground, Rect::new(x, y, width, height)))?)
                }

                pub fn nearest_free(
                    &self,
                    x: f64,
                    y: f64,
                    round: bool,
                    width: f64,
                    height: f64,
                    within: f64,
                ) -> Outcome<bool> {
                    let body = body(round, width, height);
                    let place = self.with(|ground| Ground::nearest_free(ground, (x, y), body, within))?;
                    Ok(place.map(|Vec2 { x, y }| give([x, y])).is_some())
                }
            }
        };
    };
}
pub(crate) use bindings;

/// A body crosses as `round`, and then either its radius or its width and height.
pub(crate) fn body(round: bool, width: f64, height: f64) -> Body {
    if round { Body::Circle(width) } else { Body::Box(Vec2::new(width, height)) }
}

/// What `readHit` reads: the place, the normal, the distance, the cell, the material, and three numbers for the surface.
#[inline(always)]
pub(crate) fn hit_numbers(Hit { position, normal, distance, column, row, material, surface }: Hit) -> [f64; 11] {
    let (kind, first, second) = match surface {
        Surface::Cell => (0.0, 0, 0),
        Surface::Edge => (1.0, 0, 0),
        Surface::Tile { layer, tile } => (2.0, layer, tile),
        Surface::Shape(index) => (3.0, index, 0),
        Surface::Piece(id) => (4.0, id, 0),
    };
    let (Vec2 { x, y }, cell) = (position, (column.into(), row.into()));
    [x, y, normal.x, normal.y, distance, cell.0, cell.1, material.into(), kind, first.into(), second.into()]
}

#[inline(always)]
pub(crate) fn give_hit(hit: Option<Hit>) -> bool {
    hit.map(|hit| give(hit_numbers(hit))).is_some()
}
