use super::argument::{ArgumentError, Bounds, check_point};
use super::course::{Area, length, limit};
use super::solids::{SLOP, columns, floor};
use crate::geometry::{CellRect, Rect, Vec2};
use crate::terrain::{Terrain, Tile};

impl Terrain {
    /// Whether the box overlaps any solid cell. Touching does not count.
    pub fn overlaps_box(&self, rect: Rect) -> Result<bool, ArgumentError> {
        check_point("the box's corner", rect.min())?;
        Bounds::NOT_NEGATIVE.check_all(&[("the box's width", rect.width), ("the box's height", rect.height)])?;
        Ok(self.solids().overlaps(rect))
    }

    /// Whether the circle overlaps any part of a solid cell. Touching does not count.
    #[inline]
    pub fn overlaps_circle(&self, center: impl Into<Vec2>, radius: f64) -> Result<bool, ArgumentError> {
        let center = check_point("the circle's centre", center.into())?;
        Bounds::NOT_NEGATIVE.check("the radius", radius)?;
        Ok(self.cell_in_circle(center, radius).is_some())
    }

    /// Some solid cell that the circle overlaps.
    pub(super) fn cell_in_circle(&self, center: Vec2, radius: f64) -> Option<(i32, i32)> {
        let (map, reach) = (self.mask().bounds(), radius - SLOP);
        let middle = (floor(center.x), floor(center.y));
        if self.is_solid(middle.0, middle.1) {
            return Some(middle);
        }
        let reached = |area: Area| length(area.nearest(center) - center) < reach;
        let (around, size) = (Area { min: center, max: center }.grown(radius), Area::from(map).max);
        if (around.min.x < 0.0 || around.min.y < 0.0 || around.max.x > size.x || around.max.y > size.y)
            && let Some(area) = self.solids().outside().find(|&area| reached(area))
        {
            return Some(area.cell_near(center));
        }
        let within = |value: f64, size: f64| limit(value, 0.0, size - 1.0) as i32;
        let (x0, x1) = (within(around.min.x, size.x), within(around.max.x, size.x) + 1);
        let (y0, y1) = (within(around.min.y, size.y), within(around.max.y, size.y) + 1);
        for ty in y0 >> 6..((y1 - 1) >> 6) + 1 {
            for tx in x0 >> 6..((x1 - 1) >> 6) + 1 {
                let tile = self.mask().tile(tx, ty);
                if matches!(tile, Tile::Empty) || !reached(CellRect::sized(64 * tx, 64 * ty, 64, 64).into()) {
                    continue;
                }
                let wanted = columns(x0 - 64 * tx, x1 - 64 * tx);
                let leftwards = columns(0, middle.0.saturating_sub(64 * tx));
                for y in y0.max(64 * ty)..y1.min(64 * ty + 64) {
                    let row = tile.rows()[y as usize & 63] & wanted;
                    if row == 0 {
                        continue;
                    }
                    // Only the nearest cell on each side of the centre can be the first inside.
                    let nearest = [(row & leftwards).checked_ilog2(), lowest_bit(row & !leftwards)];
                    let mut cells = nearest.into_iter().flatten().map(|bit| 64 * tx + bit as i32);
                    if let Some(x) = cells.find(|&x| reached(CellRect::new(x, y, x + 1, y + 1).into())) {
                        return Some((x, y));
                    }
                }
            }
        }
        None
    }
}

fn lowest_bit(word: u64) -> Option<u32> {
    (word != 0).then(|| word.trailing_zeros())
}
