use super::beam::Beam;
use super::course::{Area, Course, length};
use super::raycast::Hit;
use super::solids::SLOP;
use super::window::Window;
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
        for area in self.solids().outside() {
            sweep.meet(area);
        }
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

    /// Whether that is now the earliest contact.
    fn meet(&mut self, area: Area) -> bool {
        self.contact(area).map(|position| self.first = Some((position, area))).is_some()
    }

    fn cross(&mut self, mask: &Mask) {
        let Some(passage) = self.course.through(Area::from(mask.bounds()).grown(self.radius)) else { return };
        let (mut path, radius) = (passage.course, self.radius);
        let block = |x, y, side| Area::from(CellRect::sized(x, y, side, side));
        Beam::new(&path, radius, Window::of(path.area().grown(radius), mask)).search(mask, |beam, x, y| {
            let mut meet = |sweep: &mut Self, beam: &mut Beam, area: Area| {
                if sweep.meet(area) {
                    path.to = sweep.first.map_or(path.to, |(position, _)| position);
                    beam.window = Window::of(path.area().grown(radius), mask);
                }
            };
            if matches!(mask.tile(x >> 6, y >> 6), Tile::Full) {
                meet(self, beam, block(x, y, 64));
                return None::<()>;
            }
            let (occupied, rows) = mask.squares(x >> 6, y >> 6);
            let mut squares = occupied & beam.crossed(x, y, 3);
            // Only a large circle has whole tiles in the corners of its box.
            if radius > 32.0 && self.contact(block(x, y, 64)).is_none() {
                return None;
            }
            while let Some((x, y)) = beam.next(&mut squares, x, y, 3) {
                let mut cells = bits::square(rows, x, y) & beam.crossed(x, y, 0);
                if cells == 0 || self.contact(bits::square_bounds(cells, x, y).into()).is_none() {
                    continue;
                }
                while let Some((_, row)) = beam.next(&mut { cells }, x, y, 0) {
                    for run in bits::runs(cells >> (8 * (row - y)) & 0xff) {
                        meet(self, beam, CellRect::new(x + run.start, row, x + run.end, row + 1).into());
                    }
                    cells &= !(0xff << (8 * (row - y))) & beam.window.parts(x, y, 0);
                }
            }
            None
        });
    }
}
