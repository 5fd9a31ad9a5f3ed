//! The usual move near a wall: a short step of a small circle, with one straight wall in reach. It needs no sweep.

use super::scan::greater;
use super::wall::{Face, Hit};
use super::{Cell, Grid};
use crate::geometry::Vec2;

/// What a step beside one straight wall comes to.
pub(super) enum Glide {
    Clear,
    /// It touches here, and the wall goes on for the rest of the step.
    Touches(Hit),
}

impl Grid {
    /// `None` wherever that is not certain: at a corner, between walls, or within rounding of just touching.
    #[inline]
    pub(super) fn glide(&self, from: Vec2, delta: Vec2, radius: f64) -> Option<Glide> {
        let (step, density) = (delta.x.abs() + delta.y.abs(), self.metrics.density);
        // A slide strays from the straight way by at most half its length.
        let reach = radius + 0.5 * step;
        let ((left, right), (top, bottom)) = self.spans(from, from + delta, Vec2::new(reach, reach));
        let middle = self.layout().cell_to_world(Vec2::new((left + 1).into(), (top + 1).into()));
        let (own_x, own_y) = (i32::from(from.x >= middle.x), i32::from(from.y >= middle.y));
        let (wide, tall) = (right - left, bottom - top);
        if (wide | tall > 1) | (own_x > wide) | (own_y > tall) | (step * greater(density.x, density.y) > 0.5) {
            return None;
        }

        // The 2 × 2 cells in reach, numbered row by row. The wall is the first of: its own, beside it, above or below.
        let (mut cells, mut walls) = ([Cell::Open; 4], 0);
        for (index, cell) in (0..).zip(&mut cells) {
            let (x, y) = (index & 1, index >> 1);
            *cell = self.get(left + (x & wide), top + (y & tall));
            let is_wall = (*cell != Cell::Open) & (x <= wide) & (y <= tall);
            walls |= u32::from(is_wall) << (index ^ (own_x + 2 * own_y));
        }
        let away = walls.trailing_zeros() as i32 & 3;
        let (wall_x, wall_y) = (own_x ^ away & 1, own_y ^ away >> 1);
        let kind = cells[(wall_x + 2 * wall_y) as usize & 3];
        let (out_x, out_y) = kind.open_corner().unwrap_or((own_x - wall_x, own_y - wall_y));
        let mut is_straight = (kind != Cell::Blocked) | (away == 1) | (away == 2);
        for (index, &cell) in (0..).zip(&cells) {
            let ahead = out_x * ((index & 1) - wall_x) + out_y * ((index >> 1) - wall_y);
            let is_wall = walls >> (index ^ (own_x + 2 * own_y)) & 1 != 0;
            is_straight &= !is_wall | (ahead < 0) | (ahead == 0) & (cell == kind);
        }
        if !is_straight | (walls == 0) {
            return None;
        }

        let wall = self.wall(left + wall_x, top + wall_y);
        let upright = Vec2::new(out_x.into(), out_y.into());
        let (normal, on_face) = match wall.slant {
            Some(normal) => (normal, wall.center()),
            None => (upright, if out_x + out_y > 0 { wall.max } else { wall.min }),
        };
        let face = Face { normal, offset: normal.dot(on_face) + radius };
        let (start, end) = (normal.dot(from) - face.offset, normal.dot(from + delta) - face.offset);
        let rounding = self.tolerance();
        if (start < -0.5 * rounding) | (end >= -4.0 * rounding) {
            return ((start >= -0.5 * rounding) & (end >= -0.5 * rounding)).then_some(Glide::Clear);
        }

        // The cell of this wall that a centre is abreast of, unless the wall ends before it.
        let abreast = |center: Vec2| {
            let foot = center - normal * (normal.dot(center) - face.offset + radius) - wall.center();
            let along = if out_y == 0 { foot.y * density.y } else { foot.x * density.x };
            let cells = i32::from(along > 0.5) - i32::from(along < -0.5);
            let (column, row) = if out_y == 0 { (0, cells) } else { (cells, -out_x * out_y * cells) };
            let (column, row) = (wall.column + column, wall.row + row);
            ((along.abs() < 1.5) & (self.get(column, row) == kind)).then_some((column, row))
        };
        let hit = wall.hit_face(face, from, delta, 0.0);
        let ((column, row), _) = abreast(hit.position).zip(abreast(from + delta))?;
        Some(Glide::Touches(Hit { column, row, ..hit }))
    }
}
