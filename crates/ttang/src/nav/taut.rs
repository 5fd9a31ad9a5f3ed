use super::regions::OutOfWork;
use crate::geometry::Vec2;
use crate::grid::{Body, Grid, greater};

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
    /// The result so far.
    kept: Vec<Vec2>,
    /// The turn to look at next.
    next: usize,
    /// The first pass drops the turns that can be skipped, and the second moves the rest up to their corners.
    tightening: bool,
}

impl Puller {
    pub fn new(mut points: Vec<Vec2>) -> Self {
        points.dedup();
        Self { kept: vec![points[0]], points, next: 1, tightening: false }
    }

    pub fn advance(&mut self, grid: &Grid, radius: f64, work: &mut u64, limit: u64) -> Result<Vec<Vec2>, OutOfWork> {
        let cord = Cord { grid, radius, clear: radius + CLEARANCE * grid.cell_size().x.min(grid.cell_size().y) };
        loop {
            while let Some(&[turn, after]) = self.points.get(self.next..self.next + 2) {
                let before = self.kept[self.kept.len() - 1];
                if self.tightening {
                    cord.tighten([before, turn, after], &mut self.kept);
                } else if !grid.can_sweep(before, after, Body::Circle(radius)) {
                    self.kept.push(turn);
                }
                self.next += 1;
                *work += TURN_WORK;
                if *work > limit {
                    return Err(OutOfWork);
                }
            }
            self.kept.extend(&self.points[self.next..]);
            if self.tightening {
                self.kept.dedup();
                return Ok(std::mem::take(&mut self.kept));
            }
            *self = Self { tightening: true, ..Self::new(std::mem::take(&mut self.kept)) };
        }
    }
}

struct Cord<'a> {
    grid: &'a Grid,
    radius: f64,
    /// How far from a corner a leg passes.
    clear: f64,
}

impl Cord<'_> {
    /// Adds what is left of the middle one of three points: no turn, one, or two if its legs graze different corners.
    fn tighten(&self, [before, turn, after]: [Vec2; 3], kept: &mut Vec<Vec2>) {
        let Some((turn, first)) = self.slide(before, turn, after) else { return };
        let Some((turn, second)) = self.slide(after, turn, before) else { return };
        if let Some((first, second)) = first.zip(second).filter(|(first, second)| first != second) {
            let along = (second - first) / first.distance(second);
            let grazed = first + along.perp() * self.clear.copysign(along.cross(turn - first));
            let shares = [before, after].map(|end| along.cross(grazed - turn) / along.cross(end - turn));
            let ends = [turn + (before - turn) * shares[0], turn + (after - turn) * shares[1]];
            if shares.iter().all(|share| (1e-4..1.0).contains(share))
                && self.grid.can_sweep(ends[0], ends[1], Body::Circle(self.radius))
            {
                return kept.extend(ends);
            }
        }
        kept.push(turn);
    }

    /// Moves a turn toward `far` until the leg from `pivot` grazes a corner, and gives that corner too. None if no wall
    /// is in the way at all.
    fn slide(&self, pivot: Vec2, turn: Vec2, far: Vec2) -> Option<(Vec2, Option<Vec2>)> {
        let aside = self.clear.copysign((far - pivot).cross(turn - pivot));
        let (mut share, mut end, mut grazed) = (1.0, far, None);
        for _ in 0..MOST_SWINGS {
            let Some(hit) = self.grid.sweep(pivot, end, Body::Circle(self.radius)) else {
                return (share < 1.0).then_some((end, grazed));
            };
            let (wall, before) = (self.grid.wall(hit.column, hit.row), share);
            for corner in (0..4).filter(|&corner| wall.has_corner(corner)).map(|corner| wall.corner(corner)) {
                // The tangent to the circle around the corner, on the side where the turn is.
                let offset = corner - pivot;
                let tangent =
                    offset * greater(offset.length_squared() - aside * aside, 0.0).sqrt() + offset.perp() * aside;
                let crossing = tangent.cross(pivot - turn) / tangent.cross(far - turn);
                if crossing < share && tangent.dot(turn + (far - turn) * crossing - pivot) > 0.0 {
                    (share, grazed) = (crossing, Some(corner));
                }
            }
            if share == before || share < 1e-4 {
                break;
            }
            end = turn + (far - turn) * share;
        }
        Some((turn, grazed))
    }
}
