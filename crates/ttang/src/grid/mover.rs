//! A grid's mover: move and slide, as [`crate::body`] does it on any ground, with shortcuts for short moves.
//!
//! One read of the wall bits gives the window of cells that a move can touch. Then the cheapest case that applies is
//! taken: no wall in the window; one straight surface ([`flat`](super::flat)); one contact among any walls
//! ([`short`](super::short)); or the full slide, over the grid's own casts.
//!
//! Invariant: a shortcut either declines, or ends where the full slide would. The test below compares them.

use super::body::Shape;
use super::query::slack_from;
use super::scan::Window;
use super::wall::Hit;
use super::{Body, Grid, GridError};
use crate::body::{Cast, NEGLIGIBLE, OneWay, Slide, may_turn_in, move_and_slide};
use crate::geometry::Vec2;
use crate::geometry::lanes::lanes;
use crate::query::{Contact, Ground, Ledges, Movement};

/// A body this deep in a wall, in tolerances, is moved out before it moves on.
const OVERLAPPING: f64 = 2.0;

impl Grid {
    /// See [`Ground::move_bodies`].
    ///
    /// # Errors
    /// If the lengths differ, a number is not finite or a size is negative. Nothing has moved then.
    pub fn move_bodies(
        &self,
        positions: &mut [Vec2],
        deltas: &[Vec2],
        body: impl Fn(usize) -> Body,
        flags: &mut [u8],
    ) -> Result<(), GridError> {
        let count = positions.len();
        for (name, found) in [("moves", deltas.len()), ("flags", if flags.is_empty() { count } else { flags.len() })] {
            if found != count {
                return Err(GridError::BatchLength { name, positions: count, found });
            }
        }
        Ok(Ground::move_bodies(self, positions, deltas, body, flags)?)
    }

    #[inline(always)]
    pub(super) fn advance(&self, from: Vec2, delta: Vec2, shape: Shape, report: &mut Movement) {
        // However it slides, the centre stays in the circle that has the straight way for a diameter.
        let stray = 0.5 * (delta.x.abs() + delta.y.abs());
        if self.has_one_way() && self.slide_by_ledge(from, delta, shape, report) {
            return;
        }
        let step = match self.window(from + delta * 0.5, shape.reach() + Vec2::new(stray, stray)) {
            Some(window) if window.walls == 0 => Some((from + delta, None)),
            Some(window) => self.glide(window, from, delta, shape),
            None => None,
        };
        match step {
            Some((position, contact)) => report.set(from, position, contact),
            None => *report = self.sweep_and_slide(from, delta, shape),
        }
    }

    /// Makes the move if it may meet a one-way edge, which the grid's own casts do not know.
    #[inline(never)]
    fn slide_by_ledge(&self, from: Vec2, delta: Vec2, shape: Shape, report: &mut Movement) -> bool {
        let stray = 0.5 * (delta.x.abs() + delta.y.abs());
        // A body that is in a wall may be put out of it anywhere.
        let is_near = Ledges(self).is_near(from + delta * 0.5, shape.reach() + Vec2::new(stray, stray))
            || self.overlap(from, shape, OVERLAPPING).is_none();
        if is_near {
            *report = move_and_slide(self, from, delta, shape.body());
        }
        is_near
    }

    /// A short move that meets one surface or none needs no sweep.
    #[inline(never)]
    fn glide(&self, window: Window, from: Vec2, delta: Vec2, shape: Shape) -> Option<(Vec2, Option<Contact>)> {
        if matches!(shape, Shape::Point) || !self.is_walled() && !self.is_within(window) {
            return None;
        }
        let (hit, is_flat) = match self.cast_flat(window, from, delta, shape) {
            Some(hit) => (hit, true),
            None => (self.cast_short(window, from, delta, shape)?, false),
        };
        let Some(hit) = hit else { return Some((from + delta, None)) };
        let left = delta * (1.0 - hit.share);
        let end = hit.position + hit.slide(left);
        if !is_flat && may_turn_in(shape.body(), left, hit.normal) && !self.still_touches(&hit, end, shape) {
            return None;
        }
        Some((if self.is_negligible(end - from, shape) { from } else { end }, Some(self.contact(&hit, shape, is_flat))))
    }

    /// Whether a body that slid from a hit to `end` is still on that cell's wall, and so has passed no gap.
    #[inline(never)]
    fn still_touches(&self, hit: &Hit, end: Vec2, shape: Shape) -> bool {
        self.is_in(&self.wall(hit.column, hit.row), end - hit.normal * (4.0 * self.tolerance()), shape)
    }

    #[inline(never)]
    fn sweep_and_slide(&self, from: Vec2, delta: Vec2, shape: Shape) -> Movement {
        let mut report = Movement::default();
        let (start, depth) = if let Some(depth) = self.overlap(from, shape, OVERLAPPING) {
            (from, depth)
        } else if let Some(free) = self.nearest_fit(from, shape, f64::INFINITY) {
            report.displaced = !self.is_negligible(free - from, shape);
            (free, 1.0)
        } else {
            (report.position, report.stuck) = (from, true);
            return report;
        };
        let mut slack = slack_from(depth);
        let mut cast = |from: Vec2, way: Vec2| {
            let (way, kept) = self.clipped(way);
            let hit = self.cast(from, way, shape, slack, false);
            // Each leg may start as deep as the last one ended.
            slack += 1.0 / 32.0;
            let end = hit.map_or(from + way, |hit| hit.position);
            Cast {
                end: if matches!(shape, Shape::Point) { self.short_of_pinch(from, end) } else { end },
                share: hit.map_or(1.0, |hit| hit.share * kept),
                contact: hit.map(|hit| self.contact(&hit, shape, false)),
            }
        };
        let slide = Slide {
            ground: self,
            body: shape.body(),
            nudge: 0.0,
            negligible: self.margin(shape) * NEGLIGIBLE,
            one_way: OneWay::Absent,
        };
        report.position = slide.run(start, delta, &mut cast, &mut report);
        report.moved = report.position - from;
        report
    }

    #[inline(always)]
    fn is_negligible(&self, shift: Vec2, shape: Shape) -> bool {
        let least = self.margin(shape) * NEGLIGIBLE;
        lanes(shift).abs().simd_lt(lanes(least)).all()
    }

    #[inline(always)]
    fn contact(&self, &Hit { position, normal, column, row, .. }: &Hit, shape: Shape, is_flat: bool) -> Contact {
        let mut point = position - shape.toward(normal);
        if !is_flat {
            let wall = self.wall(column, row);
            // The side of a box meets the tip of a triangle anywhere along its length.
            let is_tip = matches!(shape, Shape::Box(_)) && normal.x * normal.y == 0.0 && normal.dot(wall.slant) > 0.0;
            point = if is_tip { wall.beside(normal - wall.slant * 0.5, Vec2::ZERO) } else { wall.closest_point(point) };
        }
        Contact { point, normal, column, row }
    }
}

#[cfg(test)]
mod tests {
    use proptest::test_runner::{RngAlgorithm, TestRng};

    use super::*;
    use crate::grid::{Cell, GridLayout};

    #[test]
    fn a_glide_ends_where_the_sweep_does() {
        let mut source = TestRng::deterministic_rng(RngAlgorithm::XorShift);
        let mut random = || f64::from(proptest::prelude::Rng::next_u32(&mut source)) / 2f64.powi(32);
        let mut touches = [0; 2];
        for _ in 0..300 {
            let size = Vec2::new(1.0 + 2.0 * random(), 1.0 + 2.0 * random());
            let layout = GridLayout { origin: Vec2::new(-3.3, 70.0), cell_size: size };
            let symbols = (0..36).map(|_| b"......##79137"[(13.0 * random()) as usize] as char);
            let grid = Grid::from_cells(6, 6, symbols.filter_map(Cell::from_symbol).collect(), layout).unwrap();
            let (radius, size) = (0.01 + 1.5 * random() * random(), Vec2::new(0.1 + random(), 0.1 + random()) * 2.0);
            let body = if random() < 0.6 { Body::Circle(radius) } else { Body::Box(size) };
            let shape = Shape::of(body, grid.tolerance());
            let mut from = layout.cell_to_world(Vec2::new(12.0 * random() - 3.0, 12.0 * random() - 3.0));
            let mut delta = Vec2::ZERO;
            for step in 0..300 {
                if step % 15 == 0 {
                    delta = Vec2::new(random() - 0.5, random() - 0.5) * (3.0 * random() * random());
                }
                let (quick, slow) =
                    (grid.move_body(from, delta, body).unwrap(), grid.sweep_and_slide(from, delta, shape));
                assert!(
                    quick.position.distance(slow.position) < 1e-9 && quick.flags() == slow.flags(),
                    "{body:?} by {delta:?}: {quick:?} {slow:?}"
                );
                for (quick, slow) in quick.contacts().iter().zip(slow.contacts()) {
                    assert!(quick.normal.distance(slow.normal) < 1e-6, "{quick:?} {slow:?}");
                    let wall = grid.wall(quick.column, quick.row);
                    assert!(wall.corners != 0 && wall.closest_point(quick.point).distance(quick.point) < 1e-9);
                }
                let reach = shape.reach() + Vec2::new(1.0, 1.0) * delta.length();
                if let Some(window) = grid.window(from, reach).filter(|window| window.walls != 0) {
                    touches[0] += u32::from(matches!(grid.cast_flat(window, from, delta, shape), Some(Some(_))));
                    touches[1] += u32::from(matches!(grid.cast_short(window, from, delta, shape), Some(Some(_))));
                }
                from = quick.position;
            }
        }
        assert!(touches[0] > 5000 && touches[1] > 10_000, "{touches:?}");
    }
}
