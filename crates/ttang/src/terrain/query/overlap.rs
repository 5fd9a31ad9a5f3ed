use std::hint::select_unpredictable;

use super::course::{Area, SHRINK};
use super::solids::SLOP;
use super::window::Window;
use crate::geometry::scalar::{floor, limit};
use crate::geometry::{CellRect, Rect, Vec2, bits};
use crate::query::Body;
use crate::terrain::{MaskTile, Terrain};

impl Terrain {
    /// Some solid cell that the body overlaps.
    pub(super) fn cell_in_body(&self, center: Vec2, body: Body) -> Option<(i32, i32)> {
        match body {
            Body::Circle(radius) => self.cell_in_circle(center, radius),
            Body::Box(size) => self.solids().cell_in(Rect::around(center, size)),
        }
    }

    /// Some solid cell that the circle overlaps.
    pub(in crate::terrain) fn cell_in_circle(&self, center: Vec2, radius: f64) -> Option<(i32, i32)> {
        let (mask, middle) = (self.mask(), (floor(center.x), floor(center.y)));
        let is_solid = match mask.tile(middle.0 >> 6, middle.1 >> 6) {
            MaskTile::Full => true,
            MaskTile::Empty if mask.bounds().contains(middle.0, middle.1) => false,
            _ => self.is_solid(middle.0, middle.1),
        };
        if is_solid {
            return Some(middle);
        }
        // A power of two keeps the squares of huge numbers in range, and rounds nothing.
        let unit = if radius < 1e100 { 1.0 } else { SHRINK };
        let reach = limit(radius - SLOP, 0.0, f64::MAX) * unit;
        let reached = |area: Area| ((area.nearest(center) - center) * unit).length_squared() < reach * reach;
        let around = Area { min: center, max: center }.grown(radius);
        if !around.is_within(mask.bounds().into())
            && let Some(area) = self.solids().outside().find(|&area| reached(area))
        {
            return Some(area.cell_near(center));
        }
        let near = Window::of(around, mask);
        let [x0, y0, x1, y1] = near.edges();
        for (px, py) in CellRect::new(x0 >> 9, y0 >> 9, (x1 >> 9) + 1, (y1 >> 9) + 1).positions() {
            for tile in bits::ones(mask.occupied_tiles(px, py) & near.parts(512 * px, 512 * py, 6)) {
                let (left, top) = (512 * px + 64 * (tile & 7), 512 * py + 64 * (tile >> 3));
                let (occupied, rows) = mask.squares(left >> 6, top >> 6);
                let mut squares = occupied & near.parts(left, top, 3);
                let (wanted, leftwards) =
                    (bits::run(x0 - left, x1 + 1 - left), bits::run(0, middle.0.saturating_sub(left)));
                // The cell of a row that is nearest to the centre is one of the two on either side of it.
                let nearest = |row: u64| {
                    let before = left + 63 - (row & leftwards).leading_zeros() as i32;
                    let after = left + (row & !leftwards).trailing_zeros() as i32;
                    let is_nearer = center.x - f64::from(before + 1) < f64::from(after) - center.x;
                    select_unpredictable((row & !leftwards == 0) | (is_nearer & (row & leftwards != 0)), before, after)
                };
                while squares != 0 {
                    let first = squares.trailing_zeros() as usize & 56;
                    squares &= !(0xff << first);
                    let (y, eight) = (top + first as i32, &rows.as_chunks::<8>().0[first / 8]);
                    let stacked = bits::stacked(eight) & wanted;
                    if stacked == 0 || !reached(CellRect::sized(nearest(stacked), y, 1, 8).into()) {
                        continue;
                    }
                    let filled = (y..).zip(eight).filter(|&(_, row)| row & wanted != 0);
                    let mut cells = filled.map(|(y, row)| (nearest(row & wanted), y));
                    if let Some(cell) = cells.find(|&(x, y)| reached(CellRect::new(x, y, x + 1, y + 1).into())) {
                        return Some(cell);
                    }
                }
            }
        }
        None
    }
}
