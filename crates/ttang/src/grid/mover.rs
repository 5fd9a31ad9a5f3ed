use super::body::Shape;
use super::query::slack_from;
use super::scan::Window;
use super::wall::Hit;
use super::{Body, Grid, GridError};
use crate::geometry::lanes::{doubles, lanes};
use crate::geometry::scalar::greater;
use crate::geometry::{NumberError, Vec2, check_point};

/// The most straight legs in one move. Entering a door of exactly the body's width from one side takes about 17.
const MAX_LEGS: u32 = 24;
/// The most hits in a row that get the body nowhere. Two make a corner; one more allows for a hit on a seam.
const MAX_STALLS: u32 = 3;
/// A body this deep in a wall, in tolerances, is moved out before it moves on.
const OVERLAPPING: f64 = 2.0;
/// A shift of fewer tolerances than this is rounding, not movement.
const NEGLIGIBLE: f64 = 256.0;

/// What became of a move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Movement {
    /// Where the body's centre is now.
    pub position: Vec2,
    /// The real movement: the new position less the old.
    pub moved: Vec2,
    /// The body started in a wall, and went to the nearest free place before it moved.
    pub displaced: bool,
    /// The body started in a wall and fits nowhere on the grid, so it stayed.
    pub stuck: bool,
    contacts: [Contact; Self::MAX_CONTACTS],
    contact_count: u8,
}

/// A wall that stopped or turned a body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Contact {
    /// Where they touched.
    pub point: Vec2,
    /// The unit vector out of the wall.
    pub normal: Vec2,
    /// The wall's column, which is outside the grid for its border.
    pub column: i32,
    /// The wall's row.
    pub row: i32,
}

impl Movement {
    /// The most contacts reported. If there are more, they are the first three and the last.
    pub const MAX_CONTACTS: usize = 4;
    /// In [`Movement::flags`]: a wall stopped or turned the body.
    pub const BLOCKED: u8 = 1;
    /// In [`Movement::flags`]: [`Movement::displaced`].
    pub const DISPLACED: u8 = 2;
    /// In [`Movement::flags`]: [`Movement::stuck`].
    pub const STUCK: u8 = 4;

    /// The walls that stopped or turned the body, in order.
    #[inline]
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts[..self.contact_count.into()]
    }

    /// Whether a wall stopped or turned the body.
    #[inline]
    pub fn blocked(&self) -> bool {
        self.contact_count > 0
    }

    /// The outcome in one byte, as the batch forms report it.
    #[inline]
    pub fn flags(&self) -> u8 {
        (u8::from(self.blocked()) * Self::BLOCKED)
            | (u8::from(self.displaced) * Self::DISPLACED)
            | (u8::from(self.stuck) * Self::STUCK)
    }
}

impl Grid {
    /// Moves a circle, sliding it along the walls that it meets.
    #[inline(always)]
    pub fn move_circle(&self, from: Vec2, delta: Vec2, radius: f64) -> Result<Movement, GridError> {
        self.move_body(from, delta, Body::Circle(radius))
    }

    /// Moves an upright box of this full size, given by its centre, sliding it along the walls that it meets.
    #[inline(always)]
    pub fn move_box(&self, from: Vec2, delta: Vec2, size: Vec2) -> Result<Movement, GridError> {
        self.move_body(from, delta, Body::Box(size))
    }

    /// Moves a body by `delta`, of any finite length, sliding it along the walls that it meets.
    #[inline(always)]
    pub fn move_body(&self, from: Vec2, delta: Vec2, body: Body) -> Result<Movement, GridError> {
        let mut movement = Movement::default();
        self.move_body_into(from, delta, body, &mut movement)?;
        Ok(movement)
    }

    /// [`Grid::move_body`] over an earlier result. In WebAssembly, clearing and copying a new one costs as much as a move.
    #[inline(always)]
    pub fn move_body_into(
        &self,
        from: Vec2,
        delta: Vec2,
        body: Body,
        movement: &mut Movement,
    ) -> Result<(), GridError> {
        check(from, delta, body)?;
        self.advance(from, delta, Shape::of(body, self.tolerance()), movement);
        Ok(())
    }

    /// Where [`Grid::move_circle`] ends, for callers that do not need a copy of it inlined.
    #[inline(never)]
    pub(crate) fn slid(&self, from: Vec2, delta: Vec2, radius: f64) -> Result<Vec2, GridError> {
        Ok(self.move_circle(from, delta, radius)?.position)
    }

    /// Moves many bodies in place, each exactly as [`Grid::move_body`] would. `body` gives the shape for an index, and
    /// `flags` is either empty or receives each [`Movement::flags`]. After an error, nothing has moved.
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
        (0..count).try_for_each(|index| check(positions[index], deltas[index], body(index)))?;
        let mut movement = Movement::default();
        for (index, (position, &delta)) in positions.iter_mut().zip(deltas).enumerate() {
            self.advance(*position, delta, Shape::of(body(index), self.tolerance()), &mut movement);
            *position = movement.position;
            if let Some(flags) = flags.get_mut(index) {
                *flags = movement.flags();
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn advance(&self, from: Vec2, delta: Vec2, shape: Shape, report: &mut Movement) {
        // However it slides, the centre stays in the circle that has the straight way for a diameter.
        let stray = 0.5 * (delta.x.abs() + delta.y.abs());
        let step = match self.window(from + delta * 0.5, shape.reach() + Vec2::new(stray, stray)) {
            Some(window) if window.walls == 0 => Some((from + delta, None)),
            Some(window) => self.glide(window, from, delta, shape),
            None => None,
        };
        let Some((position, contact)) = step else { return *report = self.sweep_and_slide(from, delta, shape) };
        if report.contact_count > 1 {
            *report = Movement::default();
        }
        (report.position, report.moved, report.displaced, report.stuck) = (position, position - from, false, false);
        (report.contacts[0], report.contact_count) = (contact.unwrap_or_default(), contact.is_some().into());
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
        let end = hit.position + hit.slide(delta * (1.0 - hit.share));
        Some((if self.is_negligible(end - from, shape) { from } else { end }, Some(self.contact(&hit, shape, is_flat))))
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
            return Movement { position: from, stuck: true, ..report };
        };
        report.position = self.slide(start, delta, shape, slack_from(depth), &mut report);
        report.moved = report.position - from;
        report
    }

    /// Each leg is what is left of `delta` itself, less its part into the last wall. So every leg gains ground in the
    /// direction asked for, and a body cannot shake in a corner.
    fn slide(&self, from: Vec2, delta: Vec2, shape: Shape, mut slack: f64, report: &mut Movement) -> Vec2 {
        let length = greater(delta.x.abs(), delta.y.abs());
        // Past this, products could overflow, and every slide reaches the end of its wall anyway.
        let mut left = if length > 1e100 { delta / length * 1e100 } else { delta };
        let (mut position, mut leg, mut stalls) = (from, left, 0);
        for _ in 0..MAX_LEGS {
            let (way, kept) = self.clipped(leg);
            let hit = self.cast(position, way, shape, slack, false);
            let mut next = hit.map_or(position + way, |hit| hit.position);
            if matches!(shape, Shape::Point) {
                next = self.short_of_pinch(position, next);
            }
            stalls = if self.is_negligible(next - position, shape) { stalls + 1 } else { 1 };
            position = next;
            let Some(hit) = hit else { break };
            self.record(&hit, shape, report);
            left = left * (1.0 - hit.share * kept);
            leg = hit.slide(left);
            if stalls > MAX_STALLS || leg == Vec2::ZERO {
                break;
            }
            slack += 1.0 / 16.0;
        }
        if report.blocked() && self.is_negligible(position - from, shape) { from } else { position }
    }

    #[inline(always)]
    fn is_negligible(&self, shift: Vec2, shape: Shape) -> bool {
        let least = self.margin(shape) * NEGLIGIBLE;
        lanes(shift).abs().simd_lt(lanes(least)).all()
    }

    fn record(&self, hit: &Hit, shape: Shape, report: &mut Movement) {
        if !report.contacts().iter().any(|known| known.normal.dot(hit.normal) > 1.0 - 1e-9) {
            report.contact_count = (report.contact_count + 1).min(Movement::MAX_CONTACTS as u8);
            report.contacts[usize::from(report.contact_count) - 1] = self.contact(hit, shape, false);
        }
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

#[inline]
fn check(from: Vec2, delta: Vec2, body: Body) -> Result<(), NumberError> {
    if !(lanes(from) * doubles(0.0)).simd_eq(lanes(delta) * doubles(0.0)).all() {
        check_point("the position", from)?;
        check_point("the move", delta)?;
    }
    body.checked().map(drop)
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
