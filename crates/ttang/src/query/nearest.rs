//! The nearest place where a body fits, by branch and bound over a ground's cells.
//!
//! A block of cells is halved, nearer half first. It is dropped when it is farther than the best place so far, or when
//! the ground can tell that the body fits nowhere in it. A single cell is solved exactly, as a rule by
//! [`placement`](super::placement). The range grows fourfold until a place is found, so a near one costs little.

use super::{Body, Edges, Ground};
use crate::geometry::lanes::{doubles, lanes};
use crate::geometry::{CellRect, Rect, Vec2};

/// The most cells beyond an open edge that are searched. A larger body is put wholly outside.
const MOST_OUTSIDE: f64 = (1 << 20) as f64;

/// What the search asks of a ground, about one body. Cell (0, 0) is at the top left of the ground's bounds.
pub(crate) trait Room {
    /// Whether the body is known to fit nowhere in a block, whose corners are `min` and `max`.
    fn rules_out(&self, block: CellRect, min: Vec2, max: Vec2) -> bool;

    /// The place in one cell where the body fits that is nearest to `target`. Places beyond `distance` may be ignored.
    fn nearest_in(&mut self, cell: (i32, i32), corners: [Vec2; 2], target: Vec2, distance: f64) -> Option<Vec2>;
}

/// [`Ground::nearest_place`], for a point where the body does not fit.
pub(crate) fn search(ground: &dyn Ground, room: &mut dyn Room, point: Vec2, body: Body, within: f64) -> Option<Vec2> {
    search_in((ground.bounds(), ground.edges()), ground, room, point, body, within)
}

/// The same, as if the ground had these bounds and edges.
pub(crate) fn search_in(
    (bounds, edges): (Rect, Edges),
    ground: &dyn Ground,
    room: &mut dyn Room,
    point: Vec2,
    body: Body,
    within: f64,
) -> Option<Vec2> {
    let cell = ground.cell_size();
    let (middle, size) = ((bounds.min() + bounds.max()) * 0.5, bounds.min().distance(bounds.max()));
    let outside = edges.nearest_outside(bounds, body.reach(), point);
    // From much further off, rounding would make all places equally near.
    let is_far = (point - middle).length() > size * 1e6;
    if is_far && outside.is_some_and(|place| place.distance(point) < point.distance(middle) - size) {
        return outside.filter(|place| place.distance(point) <= within);
    }
    let target = if is_far { middle + (point - middle).normalized()? * size * 1e6 } else { point };

    let beyond = |is_solid: bool, cells: f64| if is_solid { 0 } else { cells.ceil().min(MOST_OUTSIDE) as i32 };
    let (across, down) = (body.reach().x / cell.x, body.reach().y / cell.y);
    let region = CellRect::new(
        -beyond(edges.left, across),
        -beyond(edges.top, down),
        (bounds.width / cell.x - 1e-6).ceil() as i32 + beyond(edges.right, across),
        (bounds.height / cell.y - 1e-6).ceil() as i32 + beyond(edges.bottom, down),
    );
    let mut search = Search { room, origin: bounds.min(), cell, target, best: None, distance: 0.0 };
    let [min, max] = search.corners(region);
    let (nearest, farthest) = (gap(target, min, max), gap(target, min, max) + min.distance(max));
    let mut reach = if is_far { f64::INFINITY } else { within + ground.tolerance() };
    reach = outside.filter(|_| !is_far).map_or(reach, |place| reach.min(place.distance(point)));
    let mut step = cell.x.min(cell.y);
    loop {
        let range = if is_far { reach } else { (nearest + step).min(reach) };
        search.distance = range;
        search.block(search.cells_within(range).intersection(region));
        if search.best.is_some() || range >= reach.min(farthest) || !step.is_finite() {
            let slack = ground.tolerance() * (1.0 + f64::EPSILON);
            return search.best.or(outside).filter(|place| place.distance(point) <= within + slack);
        }
        step *= 4.0;
    }
}

struct Search<'a> {
    room: &'a mut dyn Room,
    origin: Vec2,
    cell: Vec2,
    target: Vec2,
    best: Option<Vec2>,
    /// What a place must beat.
    distance: f64,
}

impl Search<'_> {
    fn block(&mut self, block: CellRect) {
        let [min, max] = self.corners(block);
        if block.is_empty() || gap(self.target, min, max) > self.distance || self.room.rules_out(block, min, max) {
            return;
        }
        let CellRect { x0, y0, x1, y1, .. } = block;
        let (size, middle) = (max - min, (min + max) * 0.5);
        let (first, second, second_is_nearer) = if block.area() == 1 {
            let Some(place) = self.room.nearest_in((x0, y0), [min, max], self.target, self.distance) else { return };
            return self.offer(place);
        } else if block.height() == 1 || block.width() > 1 && size.x >= size.y {
            let x = x0.midpoint(x1);
            (CellRect::new(x0, y0, x, y1), CellRect::new(x, y0, x1, y1), self.target.x > middle.x)
        } else {
            let y = y0.midpoint(y1);
            (CellRect::new(x0, y0, x1, y), CellRect::new(x0, y, x1, y1), self.target.y > middle.y)
        };
        for half in if second_is_nearer { [second, first] } else { [first, second] } {
            self.block(half);
        }
    }

    fn corners(&self, block: CellRect) -> [Vec2; 2] {
        let corner = |x: i32, y: i32| self.origin + Vec2::new(f64::from(x) * self.cell.x, f64::from(y) * self.cell.y);
        [corner(block.x0, block.y0), corner(block.x1, block.y1)]
    }

    /// At least the cells that come within `range` of the target.
    fn cells_within(&self, range: f64) -> CellRect {
        let cell = |offset: f64| {
            let place = self.target - self.origin + Vec2::new(offset, offset);
            ((place.x / self.cell.x).floor() as i32, (place.y / self.cell.y).floor() as i32)
        };
        let ((x0, y0), (x1, y1)) = (cell(-range), cell(range));
        CellRect::new(x0, y0, x1.saturating_add(1), y1.saturating_add(1)).grown(1)
    }

    fn offer(&mut self, place: Vec2) {
        let distance = place.distance(self.target);
        if distance < self.distance || self.best.is_none() && distance == self.distance {
            (self.best, self.distance) = (Some(place + Vec2::ZERO), distance);
        }
    }
}

/// The distance from a point to a rectangle.
pub(crate) fn gap(point: Vec2, min: Vec2, max: Vec2) -> f64 {
    let (point, zero) = (lanes(point), doubles(0.0));
    bytemuck::cast::<_, Vec2>((lanes(min) - point).fast_max(point - lanes(max)).fast_max(zero)).length()
}
