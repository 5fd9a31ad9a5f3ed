use super::course::{Area, Course, length};
use super::raycast::Hit;
use super::solids::SLOP;
use super::traversal::between;
use crate::geometry::bits::runs;
use crate::geometry::scalar::{limit, ordered};
use crate::geometry::{Bounds, CellRect, NumberError, Vec2, bits, check_point};
use crate::terrain::{Mask, Terrain, Tile};

/// A circle smaller than this moves as a point, which needs no tolerance.
const POINT: f64 = 1e-5;

/// A circle's move, and the earliest contact found on it so far.
struct Sweep {
    course: Course,
    radius: f64,
    first: Option<(Vec2, Area)>,
}

impl Terrain {
    /// Moves a circle along the segment until it meets the ground. It slides freely along a surface that it only
    /// touches, and one that starts overlapping stops at once.
    pub fn sweep_circle(
        &self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        radius: f64,
    ) -> Result<Option<Hit>, NumberError> {
        Bounds::NOT_NEGATIVE.check("the radius", radius)?;
        Ok(self.sweep(check_point("the start", from.into())?, check_point("the end", to.into())?, radius))
    }

    pub(in crate::terrain) fn sweep(&self, from: Vec2, to: Vec2, radius: f64) -> Option<Hit> {
        if radius < POINT {
            return self.trace(from, to);
        }
        let course = Course::new(from, to);
        if let Some(cell) = self.cell_in_circle(from, radius) {
            return Some(self.hit(from, from, -course.direction(), cell));
        }
        let mut sweep = Sweep { course, radius, first: None };
        self.solids().outside().for_each(|area| sweep.meet(area));
        sweep.cross(self.mask());
        let (position, area) = sweep.first?;
        let normal = (position - area.nearest(position)).normalized().unwrap_or(-course.direction());
        Some(self.hit(from, position, normal, area.cell_near(position)))
    }
}

impl Course {
    /// The first point of the course that is within `radius` of the area.
    pub(in crate::terrain) fn approach(&self, area: Area, radius: f64) -> Option<Vec2> {
        let inside = self.through(area.grown(radius))?.course;
        let nearest = area.nearest(inside.from);
        if nearest.x == inside.from.x || nearest.y == inside.from.y {
            return Some(inside.from);
        }
        // It is off a corner, and cannot get to a side without crossing that corner's circle.
        let (offset, direction) = ((inside.from - nearest) / radius, self.direction());
        if offset.length_squared() <= 1.0 {
            return Some(inside.from);
        }
        let (ahead, aside) = (-offset.dot(direction), offset.cross(direction));
        let travel = (ahead - (1.0 - aside * aside).sqrt()) * radius;
        (ahead > 0.0 && travel <= length(inside.to - inside.from)).then(|| inside.from + direction * travel)
    }
}

impl Sweep {
    /// Where the circle first touches the area, if it would go on into it and nothing earlier is known.
    fn contact(&self, area: Area) -> Option<Vec2> {
        let overlapping = self.course.approach(area, self.radius - SLOP)?;
        let touching = self.course.approach(area, self.radius).unwrap_or(overlapping);
        self.first.is_none_or(|(first, _)| self.course.precedes(touching, first)).then_some(touching)
    }

    fn meet(&mut self, area: Area) {
        if let Some(position) = self.contact(area) {
            self.first = Some((position, area));
        }
    }

    fn cross(&mut self, mask: &Mask) {
        let Some(passage) = self.course.through(Area::from(mask.bounds()).grown(self.radius)) else { return };
        let (mut path, radius) = (passage.course, self.radius);
        let size = Area::from(mask.bounds()).max;
        let cover = |(least, most): (f64, f64), size: f64| {
            (limit(least - radius, 0.0, size - 1.0) as i32, limit(most + radius, 0.0, size - 1.0) as i32)
        };
        let columns_near = |path: &Course, y0: i32, y1: i32| {
            cover(ordered(path.x_at(f64::from(y0 - 1) - radius), path.x_at(f64::from(y1 + 1) + radius)), size.x)
        };
        let rows_near = |path: &Course| cover(ordered(path.from.y, path.to.y), size.y);
        let tiles = |(low, high): (i32, i32), heading: f64| between(low >> 6, high >> 6, heading < 0.0);
        for ty in tiles(rows_near(&path), path.heading.y) {
            for tx in tiles(columns_near(&path, 64 * ty, 64 * ty + 64), path.heading.x) {
                let (tile, whole) = (mask.tile(tx, ty), CellRect::sized(64 * tx, 64 * ty, 64, 64).into());
                match tile {
                    Tile::Full => self.meet(whole),
                    Tile::Mixed(rows) if self.contact(whole).is_some() => {
                        let (top, bottom) = rows_near(&path);
                        for y in top.max(64 * ty)..=bottom.min(64 * ty + 63) {
                            let (first, last) = columns_near(&path, y, y + 1);
                            for run in runs(rows[y as usize & 63] & bits::run(first - 64 * tx, last + 1 - 64 * tx)) {
                                self.meet(CellRect::new(64 * tx + run.start, y, 64 * tx + run.end, y + 1).into());
                            }
                        }
                    }
                    _ => {}
                }
                if let Some((first, _)) = self.first {
                    path.to = first;
                }
            }
            let (top, bottom) = rows_near(&path);
            if ty == if path.heading.y < 0.0 { top >> 6 } else { bottom >> 6 } {
                break;
            }
        }
    }
}
