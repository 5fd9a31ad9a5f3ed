//! Where a round body fits on a ground whose walls do not follow the lattice.
//!
//! A point is free if a slightly larger circle fits there: R² = r² + (step / 2)². A wall that is R from both ends of a
//! step is at least r from all of it, so the body fits between free neighbours, and all over a square of four.
//!
//! ```text
//!          * wall
//!      R / | \ R
//!       /  |r \
//!      o---+---o    one step
//! ```
//!
//! Steps are at most r / 2, so the lattice point nearest to any place where 1.5 r fits is 1.14 r from every wall, and R is
//! 1.03 r. The points nearest to the way of such a body are therefore free, and joined by straight steps.
//!
//! A chunk is scan-converted: each face of a wall near it clears a capsule of radius R, and what is then left inside
//! walls is cleared run by run.

use super::erosion::Erosion;
use super::frame::Frame;
use crate::geometry::bits::{run, runs};
use crate::geometry::scalar::{greater, lesser, limit, ordered};
use crate::geometry::{CellRect, Rect, Vec2};
use crate::nav::space::Space;
use crate::query::{Barrier, Body};

/// A round body measured against one lattice.
#[derive(Debug)]
pub(crate) struct Sampler {
    /// The body's own radius.
    pub radius: f64,
    /// The radius that must fit at a free point.
    pub clearance: f64,
    /// A terrain's bits are read directly.
    erosion: Option<Erosion>,
}

impl Sampler {
    pub fn new(space: &Space, step: Vec2, radius: f64) -> Self {
        let (half, is_terrain) = (greater(step.x, step.y) / 2.0, space.terrain().is_some());
        let clearance = if is_terrain && step.x == 1.0 {
            // Every corner of a wall is a lattice point, so nothing juts out between two of them.
            greater(radius - space.tolerance() / 2.0, 0.5)
        } else {
            // However small the body, no speck of wall may hide in the middle of a square.
            greater((radius * radius + half * half).sqrt(), 0.51 * step.length()) + 4.0 * space.tolerance()
        };
        Self { radius, clearance, erosion: is_terrain.then(|| Erosion::new(step.x as i32, clearance)) }
    }

    /// Whether a diagonal step between two blocked points is worth trying, as it is in an isometric door.
    pub fn has_diagonal_doors(&self) -> bool {
        self.erosion.is_none()
    }

    /// The free ones among some points of one chunk. It adds the faces that it met to `work`.
    pub fn free_rows(&self, space: &Space, frame: &Frame, points: CellRect, work: &mut u64) -> [u64; 64] {
        if let Some((erosion, terrain)) = self.erosion.as_ref().zip(space.terrain()) {
            return erosion.free_rows(terrain, points);
        }
        let (left, top, step) = (points.x0 & -64, points.y0 & -64, frame.step);
        let place = |x: i32, y: i32| frame.origin + Vec2::new(f64::from(x) * step.x, f64::from(y) * step.y);
        let mut rows = [0; 64];
        rows[(points.y0 - top) as usize..(points.y1 - top) as usize].fill(run(points.x0 - left, points.x1 - left));

        let (first, margin) = (place(left, top), Vec2::new(self.clearance, self.clearance));
        let area = Rect::between(first - margin, place(points.x1 - 1, points.y1 - 1) + margin);
        let mut clear = |from: Vec2, to: Vec2| {
            *work += 1;
            clear_capsule(&mut rows, step, [from - first, to - first], self.clearance);
        };
        space.ground.each_face(area, Barrier::Bodies, &mut clear);
        space.ground.each_one_way(area, &mut clear);

        // No face passes between neighbours that are left, so a run is wholly in a wall or wholly out of it, and
        // so is any run that touches it.
        let (mut above, mut open_above) = (0, 0);
        for (y, row) in (top..).zip(&mut rows) {
            let mut open = 0;
            for span in runs(*row) {
                let bits = run(span.start, span.end);
                let is_open = if bits & above == 0 {
                    space.fits(place(left + span.start, y), Body::POINT)
                } else {
                    bits & open_above != 0
                };
                open |= if is_open { bits } else { 0 };
            }
            (above, open_above) = (std::mem::replace(row, open), open);
        }
        rows
    }
}

/// Clears the points within `radius` of a segment, which is given from the chunk's first point. A capsule is convex, so
/// in each row it spans from the first to the last crossing of its two circles and two sides.
fn clear_capsule(rows: &mut [u64; 64], step: Vec2, [from, to]: [Vec2; 2], radius: f64) {
    let lines_before = |place: f64, step: f64| limit(place / step + 1.0, 0.0, 64.0) as i32;
    let ((top, bottom), way) = (ordered(from.y, to.y), to - from);
    let aside = way.normalized().unwrap_or_default().perp() * radius;
    for row in lines_before(top - radius, step.y)..lines_before(bottom + radius, step.y) {
        let (y, mut first, mut last) = (f64::from(row) * step.y, f64::INFINITY, f64::NEG_INFINITY);
        let mut cover = |x: f64, half: f64| (first, last) = (lesser(first, x - half), greater(last, x + half));
        for (end, side) in [(from, from + aside), (to, from - aside)] {
            let (squared, share) = (radius * radius - (y - end.y) * (y - end.y), (y - side.y) / way.y);
            if squared >= 0.0 {
                cover(end.x, squared.sqrt());
            }
            if (0.0..=1.0).contains(&share) {
                cover(side.x + way.x * share, 0.0);
            }
        }
        rows[row as usize] &= !run(lines_before(first, step.x), lines_before(last, step.x));
    }
}
