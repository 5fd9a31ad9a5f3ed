use super::body::Shape;
use super::wall::{Hit, Wall};
use super::{Cell, Grid};
use crate::geometry::scalar::{floor, greater};
use crate::geometry::{CellRect, Cells, ChangeLog, Rect, Vec2};
use crate::query::{self, Barrier, Body, Edges, Ground, Movement, Room, Surface};

/// How far a way is followed over a grid with an open edge. Past this, its squares would overflow.
const LONGEST_OUTSIDE: f64 = 1e100;

query::inherent_queries!(Grid);

impl Ground for Grid {
    fn as_any(&self) -> Option<&dyn std::any::Any> {
        Some(self)
    }

    fn bounds(&self) -> Rect {
        self.bounds()
    }

    #[inline]
    fn edges(&self) -> Edges {
        self.edges()
    }

    fn cell_size(&self) -> Vec2 {
        self.cell_size()
    }

    fn tolerance(&self) -> f64 {
        self.tolerance()
    }

    fn change_log(&self) -> &ChangeLog<Cells> {
        self.changes()
    }

    fn area_of(&self, cells: CellRect) -> Rect {
        Rect::between(self.vertex(cells.x0, cells.y0), self.vertex(cells.x1, cells.y1))
    }

    #[inline]
    fn fits(&self, center: Vec2, body: Body) -> bool {
        body.checked().is_ok() && self.overlap(center, Shape::of(body, self.tolerance()), 1.0).is_some()
    }

    fn first_hit(&self, from: Vec2, to: Vec2, body: Body) -> Option<query::Hit> {
        let shape = Shape::of(body, self.tolerance());
        let valid = body.checked().is_ok() && to.is_finite();
        let (position, normal, (column, row)) = match valid.then(|| self.overlap(from, shape, 1.0)).flatten() {
            Some(depth) => {
                // Halves cannot overflow.
                let way = self.clipped(to * 0.5 - from * 0.5).0 * 2.0;
                let hit = self.cast(from, way, shape, slack_from(depth), false)?;
                (hit.position, hit.normal, (hit.column, hit.row))
            }
            None => (from, Vec2::ZERO, self.cell_around(from, shape)),
        };
        let surface = Surface::of_cell(self.region().contains(column, row));
        let (normal, distance) = (normal + Vec2::ZERO, from.distance(position));
        Some(query::Hit { position, normal, distance, column, row, material: 0, surface })
    }

    fn can_sweep(&self, from: Vec2, to: Vec2, body: Body) -> bool {
        let shape = Shape::of(body, self.tolerance());
        if body.checked().is_err() || !self.holds(from, shape) || !self.holds(to, shape) {
            return !self.is_walled() && self.first_hit(from, to, body).is_none();
        }
        let half = (to - from) * 0.5;
        let window = self.window(from + half, shape.reach() + Vec2::new(half.x.abs(), half.y.abs()));
        window.is_some_and(|window| window.walls == 0)
            || self
                .overlap(from, shape, 1.0)
                .is_some_and(|depth| self.cast(from, to - from, shape, slack_from(depth), true).is_none())
    }

    fn each_face(&self, area: Rect, barrier: Barrier, visit: &mut dyn FnMut(Vec2, Vec2)) {
        self.faces(area, barrier, visit);
    }

    #[inline(always)]
    fn has_one_way(&self) -> bool {
        self.kinds.as_ref().is_some_and(|kinds| kinds.has_one_way)
    }

    #[inline]
    fn cost_range(&self) -> (f64, f64) {
        self.kinds.as_ref().map_or((1.0, 1.0), |kinds| kinds.cost_range)
    }

    #[inline]
    fn cell_cost(&self, column: i32, row: i32) -> f64 {
        self.kind(column, row).cost
    }

    fn each_one_way(&self, area: Rect, visit: &mut dyn FnMut(Vec2, Vec2)) {
        self.one_way_sides(area, visit);
    }

    fn each_climbable(&self, area: Rect, visit: &mut dyn FnMut(Rect)) {
        self.climbable_cells(area, visit);
    }

    fn room(&self, min: Vec2, max: Vec2) -> Room {
        let (origin, end) = (self.origin(), self.metrics.end);
        if !((origin.x <= min.x) & (origin.y <= min.y) & (max.x < end.x) & (max.y < end.y)) {
            return Room::Unknown;
        }
        let Some((cells, mut is_floored)) = Room::cells(min, max, origin, self.cell_size(), self.metrics.density)
        else {
            return Room::Unknown;
        };
        for column in cells.x0..cells.x1 {
            for row in cells.y0..cells.y1 {
                if self.get(column, row) != Cell::Open {
                    return Room::Unknown;
                }
            }
            is_floored &= self.get(column, cells.y1) == Cell::Blocked;
        }
        if is_floored { Room::Floored } else { Room::Open }
    }

    fn covers(&self, point: Vec2) -> bool {
        let place = point - self.origin();
        let (column, row) = (floor(place.x * self.metrics.density.x), floor(place.y * self.metrics.density.y));
        self.get(column, row) != Cell::Open && !self.is_open(point)
    }

    fn hides(&self, point: Vec2) -> bool {
        let (column, row) = self.cell_at(point);
        !self.is_open(point) && !self.kind(column, row).see_through
    }

    #[inline(always)]
    fn slide(&self, from: Vec2, delta: Vec2, body: Body, movement: &mut Movement) {
        self.advance(from, delta, Shape::of(body, self.tolerance()), movement);
    }

    fn nearest_place(&self, point: Vec2, body: Body, within: f64) -> Option<Vec2> {
        if !(point.is_finite() && within >= 0.0) {
            return None;
        }
        self.nearest_fit(point, Shape::of(body.checked().ok()?, self.tolerance()), within)
    }
}

impl Grid {
    /// The cell of a wall that a body is in: the one that holds its centre, if that is wall.
    #[cold]
    fn cell_around(&self, center: Vec2, shape: Shape) -> (i32, i32) {
        let mut cell = self.cell_at(center);
        if self.is_near_open(center, 1.0) {
            self.each_wall_near(center, shape, |wall| {
                let is_clear = self.depth(&wall, center, shape) <= 1.0;
                cell = if is_clear { cell } else { (wall.column, wall.row) };
                is_clear
            });
        }
        cell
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
        if !self.holds(center, shape) && (self.is_walled() || !center.is_finite()) {
            return None;
        } else if matches!(shape, Shape::Point) {
            // On a seam a point is in neither wall, so its depth is its distance from open ground.
            return [0.5, slack].into_iter().find(|&depth| self.is_near_open(center, depth));
        }
        let mut deepest = 0.0;
        let fits = self.each_wall_near(center, shape, |wall| {
            deepest = greater(deepest, self.depth(&wall, center, shape));
            deepest <= slack
        });
        fits.then_some(deepest)
    }

    /// The first wall that the body would enter by more than `slack` tolerances, or with `any`, the first one found.
    pub(super) fn cast(&self, from: Vec2, way: Vec2, shape: Shape, slack: f64, any: bool) -> Option<Hit> {
        let mut first = Hit::NONE;
        self.each_wall_along(from, way, shape, |column, row| {
            if !self.is_open_outside(column, row) {
                self.cast_at(&self.wall(column, row), from, way, shape, slack, &mut first);
            }
            if any && first.order < 1.0 { -1.0 } else { first.order }
        });
        if !self.is_walled() {
            self.cast_outside(from, way, shape, slack, &mut first);
        }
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
        let (longest, length) = (
            if self.is_walled() { 2.0 * greater(size.x, size.y) } else { LONGEST_OUTSIDE },
            greater(way.x.abs(), way.y.abs()),
        );
        if length <= longest { (way, 1.0) } else { (way / length * longest, longest / length) }
    }
}

/// The slack for a cast by a body that starts this deep. It is always the greater, so that the body can slide on.
#[inline]
pub(super) fn slack_from(depth: f64) -> f64 {
    greater(depth + 0.25, 1.0)
}
