//! A fog as a picture. Its colour is interpolated between the centres of its cells, which softens the edges.

use super::{Fog, Visibility};
use crate::geometry::scalar::floor;
use crate::geometry::{CellRect, ChangeLog, PixelRect, Pixels, Vec2};
use crate::pixels::{Premultiplied, Rgba, premultiply};
use crate::render::{Pass, Source};

/// Art pixels along a cell's side. The renderer's smooth filter does the rest.
const RESOLUTION: f64 = 4.0;

/// How a fog is drawn. What is seen is clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FogStyle {
    /// Over what has never been seen.
    pub hidden: Rgba,
    /// Over what has been seen, but is not now.
    pub explored: Rgba,
}

impl Default for FogStyle {
    fn default() -> Self {
        Self { hidden: Rgba([0, 0, 0, 255]), explored: Rgba([0, 0, 0, 150]) }
    }
}

impl Fog {
    /// Changes its colours.
    pub fn set_style(&mut self, style: FogStyle) {
        self.style = style;
        self.stamp(self.cells);
    }

    /// Records that these cells look different, and so do the blends with their neighbours.
    pub(super) fn stamp(&mut self, cells: CellRect) {
        if !cells.is_empty() {
            self.art_changes.stamp(self.pixels_of(cells.grown(1)));
        }
    }

    fn pixels_of(&self, cells: CellRect) -> PixelRect {
        let shift = self.layout.world_to_cell(Vec2::ZERO);
        let [x0, x1] = [cells.x0, cells.x1].map(|x| (f64::from(x) - shift.x) * RESOLUTION);
        let [y0, y1] = [cells.y0, cells.y1].map(|y| (f64::from(y) - shift.y) * RESOLUTION);
        PixelRect::new(floor(x0 + 1e-6), floor(y0 + 1e-6), -floor(1e-6 - x1), -floor(1e-6 - y1))
    }
}

impl Source for Fog {
    fn bounds(&self) -> PixelRect {
        // A cell more, so that the filter's own fade lies outside the ground.
        self.pixels_of(self.cells).grown(1)
    }

    fn art_changes(&self) -> &ChangeLog<Pixels> {
        &self.art_changes
    }

    fn paint(&self, area: PixelRect, pass: &Pass, target: &mut [Premultiplied]) {
        let mut colors = [self.style.hidden, self.style.explored, Rgba([0; 4])];
        premultiply(&mut colors);
        let (shift, size) = (self.layout.world_to_cell(Vec2::ZERO), f64::from(1 << pass.reduction) / RESOLUTION);
        // The two cells whose centres a pixel lies between, and the second one's weight in 256.
        let between = |pixel: i32, shift: f64, count: i32| {
            let place = (f64::from(pixel) + 0.5) * size + shift - 0.5;
            let (first, share) = (floor(place), place - f64::from(floor(place)));
            (
                [first, first.saturating_add(1)].map(|cell| cell.clamp(0, count - 1)),
                (256.0 * share * share * (3.0 - 2.0 * share)) as u32,
            )
        };
        let across: Vec<_> = (area.x0..area.x1).map(|x| between(x, shift.x, self.cells.x1)).collect();
        for (y, pixels) in (area.y0..area.y1).zip(target.chunks_exact_mut(across.len().max(1))) {
            let (rows, lower) = between(y, shift.y, self.cells.y1);
            for (pixel, &(columns, right)) in pixels.iter_mut().zip(&across) {
                let corners: [[Visibility; 2]; 2] = rows.map(|row| columns.map(|column| self.cell(column, row)));
                let mix = |a: u32, b: u32, weight: u32| a * (256 - weight) + b * weight;
                *pixel = Premultiplied(std::array::from_fn(|channel| {
                    let [above, below] = corners.map(|row| row.map(|cell| u32::from(colors[cell as usize].0[channel])));
                    (mix(mix(above[0], above[1], right), mix(below[0], below[1], right), lower) >> 16) as u8
                }));
            }
        }
    }

    fn pixels_per_unit(&self) -> f64 {
        RESOLUTION / self.layout.cell_size.x
    }

    fn pixels_per_unit_down(&self) -> f64 {
        RESOLUTION / self.layout.cell_size.y
    }

    fn max_reduction(&self) -> u32 {
        16
    }
}
