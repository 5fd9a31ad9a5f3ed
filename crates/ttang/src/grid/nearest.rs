//! A grid's side of the search for the nearest place where a body fits.

use std::sync::Mutex;

use super::body::Shape;
use super::wall::Wall;
use super::{Cell, Grid};
use crate::geometry::{CellRect, Vec2};
use crate::query::nearest::{self, Room, gap};
use crate::query::placement::{Curve, Obstacles, Placement};
use crate::query::{Body, Edges};

/// What searches of the whole grid have shown not to fit, so that a stuck body does not search on every move.
#[derive(Debug, Default)]
pub(super) struct Misfits(Mutex<[Option<Misfit>; 2]>);

/// The grid's revision, and the reach of a circle or a box. Nothing larger of the same shape fits either.
type Misfit = (u64, Vec2);

/// A copy of a grid counts its revisions anew.
impl Clone for Misfits {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A grid's walls, as one body meets them.
#[derive(Clone, Copy)]
struct Walls<'a> {
    grid: &'a Grid,
    shape: Shape,
}

impl Grid {
    /// The place in a rectangle where a circle fits that is nearest to `target`, if that is under `distance` away.
    pub(crate) fn nearest_in(&self, target: Vec2, radius: f64, [min, max]: [Vec2; 2], distance: f64) -> Option<Vec2> {
        let shape = Shape::Circle(radius.max(64.0 * self.tolerance()));
        let solve = || Placement::new(Walls { grid: self, shape }).nearest([min, max], target, distance);
        let place = (gap(target, min, max) < distance).then(solve)??;
        self.holds(place, shape).then_some(place + Vec2::ZERO)
    }

    pub(super) fn nearest_fit(&self, point: Vec2, shape: Shape, within: f64) -> Option<Vec2> {
        if self.overlap(point, shape, 1.0).is_some() {
            return Some(point);
        }
        let middle = (self.origin() + self.metrics.end) * 0.5;
        let (kind, reach, revision) =
            (usize::from(matches!(shape, Shape::Box(_))), shape.reach(), self.changes().revision());
        let covers = |(when, least): Misfit| when == revision && reach.x >= least.x && reach.y >= least.y;
        let is_known = || self.misfits.0.lock().is_ok_and(|known| known[kind].is_some_and(covers));
        let is_walled = self.edges() == Edges::SOLID;
        if is_walled && (!self.holds(middle, shape) || is_known()) {
            return None;
        }
        let mut room = Placement::new(Walls { grid: self, shape });
        let place = nearest::search(self, &mut room, point, shape.body(), within);
        if let (None, true, Ok(mut known)) = (place, is_walled && within == f64::INFINITY, self.misfits.0.lock()) {
            known[kind] = Some((revision, reach));
        }
        place
    }
}

impl Room for Placement<Walls<'_>> {
    /// Whether the block is all wall, or the part of the body that every place in it shares does not fit.
    fn rules_out(&self, block: CellRect, min: Vec2, max: Vec2) -> bool {
        let Walls { grid, shape } = self.obstacles;
        let row = |row: i32| &grid.row(row as u32)[block.x0 as usize..block.x1 as usize];
        let is_inside = block.intersection(grid.region()) == block;
        if is_inside && (block.y0..block.y1).all(|y| row(y).iter().all(|&cell| cell == Cell::Blocked)) {
            return true;
        }
        let core = match shape.body().core((max - min) * 0.5) {
            Some(Body::Circle(radius)) => Shape::Circle(radius),
            Some(Body::Box(size)) => Shape::Box(size * 0.5),
            None => return false,
        };
        grid.overlap((min + max) * 0.5, core, 2.0).is_none()
    }

    fn nearest_in(&mut self, (x, y): (i32, i32), corners: [Vec2; 2], target: Vec2, distance: f64) -> Option<Vec2> {
        let Walls { grid, shape: Shape::Point } = self.obstacles else {
            return self.nearest(corners, target, distance);
        };
        let own = grid.wall(x, y);
        Some(Wall { slant: -own.slant, ..own }.closest_point(target))
    }
}

impl Obstacles for Walls<'_> {
    type Wall = Wall;

    fn tolerance(&self) -> f64 {
        self.grid.tolerance()
    }

    fn wall_at(&self, center: Vec2) -> Option<Wall> {
        let (mut deepest, mut depth) = (None, 1.0);
        self.grid.each_wall_near(center, self.shape, |wall| {
            let its_depth = self.depth(&wall, center);
            if its_depth > depth {
                (deepest, depth) = (Some(wall), its_depth);
            }
            true
        });
        deepest
    }

    fn depth(&self, wall: &Wall, center: Vec2) -> f64 {
        self.grid.depth(wall, center, self.shape)
    }

    fn each_curve(&self, wall: &Wall, add: &mut dyn FnMut(Curve)) {
        let (half, radius) = match self.shape {
            Shape::Circle(radius) => (Vec2::ZERO, radius),
            shape => (shape.reach(), 0.0),
        };
        for face in &wall.faces(half)[usize::from(wall.long_side().is_none())..] {
            add(Curve::Line { normal: face.normal, offset: face.offset + radius });
        }
        for index in (0..4).filter(|&index| radius > 0.0 && wall.has_corner(index)) {
            add(Curve::Circle { center: wall.corner(index), radius });
        }
    }
}
