use super::body::Shape;
use super::error::finite;
use super::glide::Glide;
use super::query::slack_from;
use super::scan::greater;
use super::wall::Hit;
use super::{Body, Grid, GridError};
use crate::geometry::Vec2;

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
    #[inline]
    pub fn move_circle(&self, from: Vec2, delta: Vec2, radius: f64) -> Result<Movement, GridError> {
        self.move_body(from, delta, Body::Circle(radius))
    }

    /// Moves an upright box of this full size, given by its centre, sliding it along the walls that it meets.
    #[inline]
    pub fn move_box(&self, from: Vec2, delta: Vec2, size: Vec2) -> Result<Movement, GridError> {
        self.move_body(from, delta, Body::Box(size))
    }

    /// Moves a body by `delta`, of any finite length, sliding it along the walls that it meets.
    #[inline]
    pub fn move_body(&self, from: Vec2, delta: Vec2, body: Body) -> Result<Movement, GridError> {
        check(from, delta, body)?;
        let (mut movement, shape) = (Movement::default(), Shape::of(body, self.tolerance()));
        movement.position = self.advance(from, delta, shape, &mut movement);
        movement.moved = movement.position - from;
        Ok(movement)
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
            (movement.contact_count, movement.displaced, movement.stuck) = (0, false, false);
            *position = self.advance(*position, delta, Shape::of(body(index), self.tolerance()), &mut movement);
            if let Some(flags) = flags.get_mut(index) {
                *flags = movement.flags();
            }
        }
        Ok(())
    }

    #[inline]
    fn advance(&self, from: Vec2, delta: Vec2, shape: Shape, report: &mut Movement) -> Vec2 {
        if self.is_plainly_open(self.spans(from, from + delta, shape.reach())) {
            return from + delta;
        }
        if let Shape::Circle(radius) = shape
            && let Some(glide) = self.glide(from, delta, radius)
        {
            let Glide::Touches(Hit { position, normal, share, column, row, .. }) = glide else { return from + delta };
            report.contacts[0] = Contact { point: position - normal * radius, normal, column, row };
            report.contact_count = 1;
            let end = position + along(delta * (1.0 - share), normal);
            return if self.is_negligible(end - from, shape) { from } else { end };
        }
        self.sweep_and_slide(from, delta, shape, report)
    }

    fn sweep_and_slide(&self, from: Vec2, delta: Vec2, shape: Shape, report: &mut Movement) -> Vec2 {
        if let Some(depth) = self.overlap(from, shape, OVERLAPPING) {
            return self.slide(from, delta, shape, slack_from(depth), report);
        }
        self.escape_and_slide(from, delta, shape, report)
    }

    #[cold]
    fn escape_and_slide(&self, from: Vec2, delta: Vec2, shape: Shape, report: &mut Movement) -> Vec2 {
        let Some(free) = self.nearest_fit(from, shape, f64::INFINITY) else {
            report.stuck = true;
            return from;
        };
        report.displaced = !self.is_negligible(free - from, shape);
        self.slide(free, delta, shape, slack_from(1.0), report)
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
            leg = along(left, hit.normal);
            if stalls > MAX_STALLS || leg == Vec2::ZERO {
                break;
            }
            slack += 1.0 / 16.0;
        }
        if report.blocked() && self.is_negligible(position - from, shape) { from } else { position }
    }

    #[inline]
    fn is_negligible(&self, shift: Vec2, shape: Shape) -> bool {
        let least = self.margin(shape) * NEGLIGIBLE;
        shift.x.abs() < least.x && shift.y.abs() < least.y
    }

    #[inline]
    fn record(&self, &Hit { position, normal, column, row, .. }: &Hit, shape: Shape, report: &mut Movement) {
        let is_known = |known: &Contact| known.normal.dot(normal) > 1.0 - 1e-9;
        if !report.contacts().iter().any(is_known) {
            let side = |normal: f64, half: f64| if normal == 0.0 { 0.0 } else { half.copysign(normal) };
            let inward = match shape {
                Shape::Box(half) => Vec2::new(side(normal.x, half.x), side(normal.y, half.y)),
                _ => Vec2::ZERO,
            };
            let point = self.wall(column, row).closest_point(position - inward);
            report.contact_count = (report.contact_count + 1).min(Movement::MAX_CONTACTS as u8);
            report.contacts[usize::from(report.contact_count) - 1] = Contact { point, normal, column, row };
        }
    }
}

#[inline]
fn check(from: Vec2, delta: Vec2, body: Body) -> Result<(), GridError> {
    finite("the position", from)?;
    finite("the move", delta)?;
    body.checked().map(drop)
}

/// A way less its part into a wall. What rounding leaves of a head-on push is nothing.
#[inline]
fn along(way: Vec2, normal: Vec2) -> Vec2 {
    let (into, aside) = (-normal.dot(way), normal.cross(way));
    if into <= 0.0 {
        way
    } else if aside.abs() <= into * 1e-14 {
        Vec2::ZERO
    } else {
        normal.perp() * aside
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
        let mut touches = 0;
        for _ in 0..300 {
            let size = Vec2::new(1.0 + 2.0 * random(), 1.0 + 2.0 * random());
            let layout = GridLayout { origin: Vec2::new(-3.3, 70.0), cell_size: size };
            let symbols = (0..36).map(|_| b"......##79137"[(13.0 * random()) as usize] as char);
            let grid = Grid::from_cells(6, 6, symbols.filter_map(Cell::from_symbol).collect(), layout).unwrap();
            let radius = 0.01 + 0.5 * random();
            let mut from = layout.cell_to_world(Vec2::new(12.0 * random() - 3.0, 12.0 * random() - 3.0));
            let mut delta = Vec2::ZERO;
            for step in 0..300 {
                if step % 15 == 0 {
                    delta = Vec2::new(random() - 0.5, random() - 0.5) * (0.6 * random());
                }
                let (quick, mut slow) = (grid.move_circle(from, delta, radius).unwrap(), Movement::default());
                let end = grid.sweep_and_slide(from, delta, Shape::Circle(radius), &mut slow);
                assert!(
                    quick.position.distance(end) < 1e-9 && quick.flags() == slow.flags(),
                    "{quick:?} {slow:?} {end:?}"
                );
                touches += u32::from(matches!(grid.glide(from, delta, radius), Some(Glide::Touches(_))));
                from = quick.position;
            }
        }
        assert!(touches > 5000, "{touches}");
    }
}
