use super::course::{Area, SHRINK};
use super::solids::SLOP;
use super::window::Window;
use crate::geometry::scalar::{floor, limit};
use crate::geometry::{Bounds, CellRect, NumberError, Rect, Vec2, bits, check_point};
use crate::terrain::Terrain;

impl Terrain {
    /// Whether the box overlaps any solid cell. Touching does not count.
    pub fn overlaps_box(&self, rect: Rect) -> Result<bool, NumberError> {
        check_point("the box's corner", rect.min())?;
        Bounds::NOT_NEGATIVE.check_all(&[("the box's width", rect.width), ("the box's height", rect.height)])?;
        Ok(self.solids().overlaps(rect))
    }

    /// Whether the circle overlaps any part of a solid cell. Touching does not count.
    #[inline]
    pub fn overlaps_circle(&self, center: impl Into<Vec2>, radius: f64) -> Result<bool, NumberError> {
        let center = check_point("the circle's centre", center.into())?;
        Bounds::NOT_NEGATIVE.check("the radius", radius)?;
        Ok(self.cell_in_circle(center, radius).is_some())
    }

    /// Some solid cell that the circle overlaps.
    pub(in crate::terrain) fn cell_in_circle(&self, center: Vec2, radius: f64) -> Option<(i32, i32)> {
        let size = Area::from(self.mask().bounds()).max;
        let middle = (floor(center.x), floor(center.y));
        if self.is_solid(middle.0, middle.1) {
            return Some(middle);
        }
        // A power of two keeps the squares of huge numbers in range, and rounds nothing.
        let unit = if radius < 1e100 { 1.0 } else { SHRINK };
        let reach = limit(radius - SLOP, 0.0, f64::MAX) * unit;
        let reached = |area: Area| ((area.nearest(center) - center) * unit).length_squared() < reach * reach;
        let around = Area { min: center, max: center }.grown(radius);
        if (around.min.x < 0.0) | (around.min.y < 0.0) | (around.max.x > size.x) | (around.max.y > size.y)
            && let Some(area) = self.solids().outside().find(|&area| reached(area))
        {
            return Some(area.cell_near(center));
        }
        let (mask, near) = (self.mask(), Window::of(around, self.mask()));
        let [x0, y0, x1, y1] = near.edges();
        for ty in y0 >> 6..(y1 >> 6) + 1 {
            for tx in x0 >> 6..(x1 >> 6) + 1 {
                let (occupied, rows) = mask.squares(tx, ty);
                let mut squares = occupied & near.parts(64 * tx, 64 * ty, 3);
                if squares == 0 {
                    continue;
                }
                let wanted = bits::run(x0 - 64 * tx, x1 + 1 - 64 * tx);
                let leftwards = bits::run(0, middle.0.saturating_sub(64 * tx));
                // The cell of a row that is nearest to the centre is one of the two on either side of it.
                let nearest = |row: u64| {
                    let left = (row & leftwards).checked_ilog2().map_or(i32::MIN, |bit| 64 * tx + bit as i32);
                    let right = 64 * tx + (row & !leftwards).trailing_zeros() as i32;
                    let is_left = center.x - f64::from(left + 1) < f64::from(right) - center.x;
                    if row & !leftwards == 0 || (is_left && left > i32::MIN) { left } else { right }
                };
                while squares != 0 {
                    let first = squares.trailing_zeros() as usize & 56;
                    squares &= !(0xff << first);
                    let (top, eight) = (64 * ty + first as i32, &rows.as_chunks::<8>().0[first / 8]);
                    let stacked = bits::stacked(eight) & wanted;
                    if stacked == 0 || !reached(CellRect::sized(nearest(stacked), top, 1, 8).into()) {
                        continue;
                    }
                    let filled = (top..).zip(eight).filter(|&(_, row)| row & wanted != 0);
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
