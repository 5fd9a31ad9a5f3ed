//! Scan conversion of polygons, which are given in cells, by the even-odd rule and an active edge table.

use super::{Crossings, EXACT, SAMPLES, Stencil};
use crate::geometry::{CellRect, Vec2};

/// One polygon, sampled a row of cells at a time from the top.
pub(crate) struct Scanner {
    /// The top and bottom ends of each edge, lowest first.
    waiting: Vec<(Vec2, Vec2)>,
    active: Vec<(Vec2, Vec2)>,
}

impl Stencil {
    /// Fits a polygon. `None` if it misses `bounds`.
    pub fn fit_polygon(corners: &[Vec2], bounds: CellRect, slants: bool) -> Option<Self> {
        let region = Self::region_for(corners.iter(), bounds)?;
        let mut scanner = Scanner::new(corners);
        Some(Self::fit(region, slants.then_some(EXACT), &mut |row, samples| scanner.sample(region, row, samples)))
    }

    /// The cells to fit for a shape with these corners, if it reaches `bounds`. Smoothing looks at each cell's
    /// neighbours, so they are included.
    pub fn region_for<'a>(corners: impl Iterator<Item = &'a Vec2>, bounds: CellRect) -> Option<CellRect> {
        let cell = |value: f64| value.floor().clamp(-1e9, 1e9) as i32;
        let cells = corners.map(|corner| CellRect::sized(cell(corner.x), cell(corner.y), 1, 1));
        let extent = cells.fold(CellRect::EMPTY, CellRect::union).intersection(bounds);
        (!extent.is_empty()).then(|| extent.grown(1))
    }
}

impl Scanner {
    pub fn new(corners: &[Vec2]) -> Self {
        let next = corners.iter().cycle().skip(1);
        let mut waiting: Vec<_> =
            corners.iter().zip(next).map(|(&a, &b)| if a.y < b.y { (a, b) } else { (b, a) }).collect();
        waiting.sort_by(|a, b| b.0.y.total_cmp(&a.0.y));
        Self { waiting, active: Vec::new() }
    }

    /// Gives each cell in a row of `region` a bit for each of its samples that is in the polygon.
    pub fn sample(&mut self, region: CellRect, row: u32, samples: &mut [u64]) {
        Crossings::fill(samples, &mut |crossings| {
            for line in 0..SAMPLES {
                let y = f64::from(region.y0) + (f64::from(row * SAMPLES + line) + 0.5) / f64::from(SAMPLES);
                while let Some(edge) = self.waiting.pop_if(|(top, _)| top.y <= y) {
                    self.active.push(edge);
                }
                self.active.retain(|(_, bottom)| y < bottom.y);
                for (top, bottom) in &self.active {
                    let x = top.x + (bottom.x - top.x) * ((y - top.y) / (bottom.y - top.y));
                    crossings.add(x - f64::from(region.x0), 1 << (8 * line));
                }
            }
        });
    }
}
