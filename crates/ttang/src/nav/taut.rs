use super::regions::OutOfWork;
use crate::geometry::Vec2;
use crate::grid::{Body, Grid};

/// The most walls that one leg is swung past.
const MOST_SWINGS: usize = 6;
/// A leg passes a corner by this share of a cell, so that a body a hair off the line still does not touch it.
const CLEARANCE: f64 = 1e-6;
/// The work charged for one turn.
const TURN_WORK: u64 = 8;

/// Pulls a walkable line taut, a turn at a time. Each new leg is checked with the mover's own sweep.
#[derive(Debug)]
pub(super) struct Puller {
    points: Vec<Vec2>,
    /// The points before this are the result so far.
    kept: usize,
    /// The turn to look at next.
    next: usize,
    /// The first pass drops the turns that can be skipped, and the second slides the rest up to their corners.
    sliding: bool,
}

impl Puller {
    pub fn new(mut points: Vec<Vec2>) -> Self {
        points.dedup();
        Self { points, kept: 1, next: 1, sliding: false }
    }

    pub fn advance(&mut self, grid: &Grid, radius: f64, work: &mut u64, limit: u64) -> Result<Vec<Vec2>, OutOfWork> {
        loop {
            while let Some(&[turn, after]) = self.points.get(self.next..self.next + 2) {
                let before = self.points[self.kept - 1];
                let turn = if self.sliding {
                    slide(grid, radius, before, turn, after).and_then(|turn| slide(grid, radius, after, turn, before))
                } else {
                    (!grid.can_sweep(before, after, Body::Circle(radius))).then_some(turn)
                };
                if let Some(turn) = turn {
                    self.points[self.kept] = turn;
                    self.kept += 1;
                }
                self.next += 1;
                *work += TURN_WORK;
                if *work > limit {
                    return Err(OutOfWork);
                }
            }
            self.points.drain(self.kept..self.next);
            self.points.dedup();
            if self.sliding {
                return Ok(std::mem::take(&mut self.points));
            }
            (self.kept, self.next, self.sliding) = (1, 1, true);
        }
    }
}

/// Moves a turn toward `far` until the leg from `pivot` grazes a wall. None if no wall is in the way at all.
fn slide(grid: &Grid, radius: f64, pivot: Vec2, turn: Vec2, far: Vec2) -> Option<Vec2> {
    let side = (far - pivot).cross(turn - pivot).signum();
    let clear = radius + CLEARANCE * grid.cell_size().x.min(grid.cell_size().y);
    let (mut share, mut end) = (1.0, far);
    for _ in 0..MOST_SWINGS {
        let Some(hit) = grid.sweep(pivot, end, Body::Circle(radius)) else { return (share < 1.0).then_some(end) };
        let (wall, before) = (grid.wall(hit.column, hit.row), share);
        for corner in (0..4).filter(|&corner| wall.has_corner(corner)) {
            // The tangent to the circle around the corner, on the side where the turn is.
            let offset = wall.corner(corner) - pivot;
            let tangent =
                offset * (offset.length_squared() - clear * clear).max(0.0).sqrt() + offset.perp() * (side * clear);
            let crossing = tangent.cross(pivot - turn) / tangent.cross(far - turn);
            if crossing < share && tangent.dot(turn + (far - turn) * crossing - pivot) > 0.0 {
                share = crossing;
            }
        }
        if share == before || share < 1e-4 {
            break;
        }
        end = turn + (far - turn) * share;
    }
    Some(turn)
}
