//! The first solid cell that a moving circle or box meets.
//!
//! A [`Beam`] as thick as the body offers the tiles, squares and runs of cells in its way, and each is a box to cast
//! against. A box counts only if the body would enter it by more than [`SLOP`], and the body is then put back to where
//! it just touched. So it slides along a surface, over the seams between runs.

use super::beam::Beam;
use super::course::{Area, Course, Passage, length};
use super::solids::SLOP;
use super::window::Window;
use crate::geometry::{CellRect, Vec2, bits};
use crate::query::{Body, Hit};
use crate::terrain::{Mask, MaskTile, Terrain};

/// A body's move, and the earliest contact found on it so far.
struct Sweep {
    course: Course,
    body: Body,
    first: Option<Contact>,
}

#[derive(Clone, Copy)]
struct Contact {
    /// The point of the course that puts contacts in order.
    position: Vec2,
    area: Area,
    /// Whether a box meets the area's top or bottom.
    vertically: bool,
}

impl Terrain {
    pub(super) fn cast_body(&self, from: Vec2, to: Vec2, body: Body) -> Option<Hit> {
        if let Some(cell) = self.cell_in_body(from, body) {
            return Some(self.hit(from, from, Vec2::ZERO, cell));
        }
        let course = Course::new(from, to);
        let mut sweep = Sweep { course, body, first: None };
        for area in self.solids().outside() {
            sweep.meet(area);
        }
        sweep.cross(self.mask());
        let Contact { position, area, vertically } = sweep.first?;
        let (position, normal) = match body {
            Body::Circle(_) => {
                (position, (position - area.nearest(position)).normalized().unwrap_or(-course.direction()))
            }
            Body::Box(_) => {
                let back = Vec2::new(-course.heading.x.signum(), -course.heading.y.signum());
                // Corner to corner, it may have been given a side that the next cell hides.
                let (x, y) = area.cell_near(position);
                let (x, y) = if vertically {
                    (x, y.saturating_add(back.y as i32))
                } else {
                    (x.saturating_add(back.x as i32), y)
                };
                let vertically = vertically != self.is_solid(x, y);
                let normal = if vertically { Vec2::new(0.0, back.y) } else { Vec2::new(back.x, 0.0) };
                (course.touch(area, body.reach(), vertically), normal)
            }
        };
        Some(self.hit(from, position, normal, area.cell_near(position)))
    }
}

impl Sweep {
    /// Where the body first meets the area, if it would go on into it and nothing earlier is known.
    fn contact(&self, area: Area) -> Option<Contact> {
        let (position, vertically) = match self.body {
            Body::Circle(radius) => {
                let overlapping = self.course.approach(area, radius - SLOP)?;
                (self.course.approach(area, radius).unwrap_or(overlapping), false)
            }
            Body::Box(size) => {
                // It enters a floor before the side of the next run, although it touches both at once.
                let core = size * 0.5 - Vec2::new(SLOP, SLOP);
                let Passage { course, vertically } = self.course.through(area.widened(core))?;
                (course.from, vertically)
            }
        };
        let is_first = self.first.is_none_or(|first| self.course.precedes(position, first.position));
        is_first.then_some(Contact { position, area, vertically })
    }

    /// Whether that is now the earliest contact.
    fn meet(&mut self, area: Area) -> bool {
        self.contact(area).map(|contact| self.first = Some(contact)).is_some()
    }

    fn cross(&mut self, mask: &Mask) {
        let reach = self.body.reach();
        let Some(passage) = self.course.through(Area::from(mask.bounds()).widened(reach)) else { return };
        let (mut path, radius) =
            (passage.course, if let Body::Circle(radius) = self.body { radius } else { length(reach) });
        let block = |x, y, side| Area::from(CellRect::sized(x, y, side, side));
        Beam::new(&path, radius, Window::of(path.area().widened(reach), mask)).search(mask, |beam, x, y| {
            let mut meet = |sweep: &mut Self, beam: &mut Beam, area: Area| {
                if sweep.meet(area) {
                    path.to = sweep.first.map_or(path.to, |first| first.position);
                    beam.window = Window::of(path.area().widened(reach), mask);
                }
            };
            if matches!(mask.tile(x >> 6, y >> 6), MaskTile::Full) {
                meet(self, beam, block(x, y, 64));
                return None::<()>;
            }
            let (occupied, rows) = mask.squares(x >> 6, y >> 6);
            let mut squares = occupied & beam.crossed(x, y, 3);
            // Only a large body has whole tiles in the corners of its box.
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
