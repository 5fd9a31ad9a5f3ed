use super::body::Shape;
use super::wall::{Hit, Wall};
use super::{Body, Grid};
use crate::geometry::Vec2;
use crate::geometry::scalar::greater;

/// Where a ray or a swept body first meets a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// The ray's point, or the body's centre, at the moment of touching.
    pub position: Vec2,
    /// The unit vector out of the wall, or zero if the start is already inside one.
    pub normal: Vec2,
    /// From the start.
    pub distance: f64,
    /// The wall's column, which is outside the grid for its border.
    pub column: i32,
    /// The wall's row.
    pub row: i32,
}

/// A point that is not finite is outside the grid, and a body with a size that is negative or not finite fits nowhere.
impl Grid {
    /// Whether a point is on open ground, which includes its edge.
    #[inline]
    pub fn is_open(&self, point: Vec2) -> bool {
        self.is_near_open(point, 1.0)
    }

    /// Whether a body centred here overlaps no wall.
    #[inline]
    pub fn fits(&self, center: Vec2, body: Body) -> bool {
        body.checked().is_ok() && self.overlap(center, Shape::of(body, self.tolerance()), 1.0).is_some()
    }

    /// Whether a body fits all along a straight way, ends included. If so, the mover walks it without a contact.
    pub fn can_sweep(&self, from: Vec2, to: Vec2, body: Body) -> bool {
        let shape = Shape::of(body, self.tolerance());
        if body.checked().is_err() || !self.holds(from, shape) || !self.holds(to, shape) {
            return false;
        }
        let half = (to - from) * 0.5;
        let window = self.window(from + half, shape.reach() + Vec2::new(half.x.abs(), half.y.abs()));
        window.is_some_and(|window| window.walls == 0)
            || self
                .overlap(from, shape, 1.0)
                .is_some_and(|depth| self.cast(from, to - from, shape, slack_from(depth), true).is_none())
    }

    /// Whether nothing lies between two points. A line may graze a wall, but not pass between two that touch.
    pub fn line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.can_sweep(from, to, Body::Circle(0.0))
    }

    /// The first wall between two points.
    pub fn raycast(&self, from: Vec2, to: Vec2) -> Option<RayHit> {
        self.sweep(from, to, Body::Circle(0.0))
    }

    /// The first wall that a body meets on a straight way. If it does not fit at the start, or `to` is not finite, the
    /// hit is at the start.
    pub fn sweep(&self, from: Vec2, to: Vec2, body: Body) -> Option<RayHit> {
        let shape = Shape::of(body, self.tolerance());
        let valid = body.checked().is_ok() && to.is_finite();
        let Some(depth) = valid.then(|| self.overlap(from, shape, 1.0)).flatten() else {
            let (column, row) = self.cell_at(from);
            return Some(RayHit { position: from, normal: Vec2::ZERO, distance: 0.0, column, row });
        };
        let Hit { position, normal, column, row, .. } =
            self.cast(from, self.clipped(to - from).0, shape, slack_from(depth), false)?;
        Some(RayHit { position, normal, distance: from.distance(position), column, row })
    }

    /// Whether the body is inside the grid's border, give or take rounding.
    #[inline]
    pub(super) fn holds(&self, center: Vec2, shape: Shape) -> bool {
        let reach = shape.reach() - self.margin(shape) * 8.0;
        let (low, high) = (center - reach - self.origin(), self.metrics.end - center - reach);
        low.x >= 0.0 && low.y >= 0.0 && high.x >= 0.0 && high.y >= 0.0
    }

    /// The body's deepest overlap with a wall in tolerances, unless that is more than `slack`.
    pub(super) fn overlap(&self, center: Vec2, shape: Shape, slack: f64) -> Option<f64> {
        if !self.holds(center, shape) {
            return None;
        } else if matches!(shape, Shape::Point) {
            // On a seam a point is in neither wall, so its depth is its distance from open ground.
            return [0.5, slack].into_iter().find(|&depth| self.is_near_open(center, depth));
        }
        let mut deepest = 0.0;
        let fits = self.each_wall_in(self.spans(center, center, shape.reach()), |column, row| {
            deepest = greater(deepest, self.depth(&self.wall(column, row), center, shape));
            deepest <= slack
        });
        fits.then_some(deepest)
    }

    /// The first wall that the body would enter by more than `slack` tolerances, or with `any`, the first one found.
    pub(super) fn cast(&self, from: Vec2, way: Vec2, shape: Shape, slack: f64, any: bool) -> Option<Hit> {
        let mut first = Hit::NONE;
        self.each_wall_along(from, way, shape, |column, row| {
            self.cast_at(&self.wall(column, row), from, way, shape, slack, &mut first);
            if any && first.order < 1.0 { -1.0 } else { first.order }
        });
        if first.order < 1.0 && !any && !matches!(shape, Shape::Circle(_)) {
            first.normal = self.normal_at_seam(&first, way, shape).unwrap_or(first.normal);
        }
        (first.order < 1.0).then_some(first)
    }

    /// Improves on `first` if the body would enter this wall sooner.
    #[inline]
    pub(super) fn cast_at(&self, wall: &Wall, from: Vec2, way: Vec2, shape: Shape, slack: f64, first: &mut Hit) {
        let margin = self.tolerance() * slack;
        match shape {
            Shape::Circle(radius) => wall.cast_circle(from, way, radius, margin, first),
            Shape::Box(half) => wall.cast_box(from, way, half, Vec2::new(margin, margin), first),
            Shape::Point => self.cast_point(wall, from, way, slack, first),
        }
    }

    /// The way, cut to a length that still leaves the grid if it is longer, and the share of it that was kept.
    #[inline]
    pub(super) fn clipped(&self, way: Vec2) -> (Vec2, f64) {
        let size = self.metrics.end - self.origin();
        let (longest, length) = (2.0 * greater(size.x, size.y), greater(way.x.abs(), way.y.abs()));
        if length <= longest { (way, 1.0) } else { (way / length * longest, longest / length) }
    }
}

/// The slack for a cast by a body that starts this deep. It is always the greater, so that the body can slide on.
#[inline]
pub(super) fn slack_from(depth: f64) -> f64 {
    greater(depth + 0.25, 1.0)
}
