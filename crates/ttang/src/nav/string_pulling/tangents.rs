//! Slides a turn on a grid, where a leg can only graze the circle around a corner, and so stops at a tangent to one.

use crate::geometry::Vec2;
use crate::geometry::scalar::{floor, greater, ordered};
use crate::grid::{Body, Grid};
use crate::query::Ground;

/// The most walls that one leg is swung past.
const MOST_SWINGS: usize = 6;
/// A leg passes a corner by this share of a cell, so that a body a hair off the line still does not touch it.
const CLEARANCE: f64 = 1e-6;
/// A slide of less than this share of a leg is not worth a sweep.
const LEAST_SLIDE: f64 = 1e-4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    pub place: Vec2,
    /// The corner that stopped it sliding.
    corner: Option<Vec2>,
}

impl Turn {
    pub fn at(place: Vec2) -> Self {
        Self { place, corner: None }
    }
}

pub(super) struct Tangents<'a> {
    grid: &'a Grid,
    radius: f64,
    /// How far from a corner a leg passes.
    clear: f64,
}

impl<'a> Tangents<'a> {
    pub fn new(grid: &'a Grid, radius: f64) -> Self {
        let (shorter, longer) = ordered(grid.cell_size().x, grid.cell_size().y);
        // Far from the origin, the mover's own margin around a corner is the larger.
        Self { grid, radius, clear: radius + greater(CLEARANCE * shorter, 256.0 * grid.tolerance() * longer / shorter) }
    }

    /// Slides a turn onwards. None if it is not needed.
    pub fn slide_on(&self, before: Vec2, place: Vec2, after: Vec2) -> Option<Turn> {
        self.slide(before, Turn { place, corner: self.corner_inside(before, place, after) }, after)
    }

    /// A wall's corner right inside a turn. It is most likely what the turn goes round, so knowing it saves a sweep.
    fn corner_inside(&self, before: Vec2, place: Vec2, after: Vec2) -> Option<Vec2> {
        let (back, on) = (before - place, after - place);
        let inward = (back / back.length() + on / on.length()).normalized()?;
        let near = self.grid.layout().world_to_cell(place + inward * self.radius);
        let (column, row) = (floor(near.x + 0.5), floor(near.y + 0.5));
        let (corner, turn) = (self.grid.vertex(column, row), back.cross(on));
        let is_inside = back.cross(corner - place) * turn > 0.0 && (corner - place).cross(on) * turn > 0.0;
        let is_wall = |nth: i32| self.grid.get(column - nth % 2, row - nth / 2).wall_corners() >> nth & 1 != 0;
        (is_inside && is_wall(0) | is_wall(1) | is_wall(2) | is_wall(3)).then_some(corner)
    }

    /// Slides a turn back, and adds what is left of it: no turn, one, or two if its legs graze different corners.
    pub fn tighten(&self, before: Vec2, turn: Turn, after: Vec2, kept: &mut Vec<Turn>) {
        let Some(Turn { place, corner }) = self.slide(after, turn, before) else { return };
        if let Some((first, second)) = turn.corner.zip(corner).filter(|(first, second)| first != second) {
            let along = (second - first) / first.distance(second);
            let grazed = first + along.perp() * self.clear.copysign(along.cross(place - first));
            let shares = [before, after].map(|end| along.cross(grazed - place) / along.cross(end - place));
            let ends = [place + (before - place) * shares[0], place + (after - place) * shares[1]];
            if shares.iter().all(|share| (LEAST_SLIDE..1.0).contains(share))
                && self.grid.can_sweep(ends[0], ends[1], Body::Circle(self.radius))
            {
                return kept.extend(ends.map(|place| Turn { place, corner }));
            }
        }
        kept.push(Turn { place, corner });
    }

    /// Moves a turn toward `far` until the leg from `pivot` grazes a corner. None if no wall is in the way at all.
    fn slide(&self, pivot: Vec2, Turn { place, corner }: Turn, far: Vec2) -> Option<Turn> {
        let aside = self.clear.copysign((far - pivot).cross(place - pivot));
        // Stops it at the tangent to the circle around a corner, if that is sooner.
        let stop = |(share, grazed): (f64, Option<Vec2>), corner: Vec2| {
            let offset = corner - pivot;
            let tangent = offset * greater(offset.length_squared() - aside * aside, 0.0).sqrt() + offset.perp() * aside;
            let crossing = tangent.cross(pivot - place) / tangent.cross(far - place);
            let is_sooner = crossing < share && tangent.dot(place + (far - place) * crossing - pivot) > 0.0;
            if is_sooner { (crossing, Some(corner)) } else { (share, grazed) }
        };
        let (mut share, mut corner) = corner.into_iter().fold((1.0, None), stop);
        for _ in 0..MOST_SWINGS {
            if share < LEAST_SLIDE {
                break;
            }
            let end = if share < 1.0 { place + (far - place) * share } else { far };
            let Some(hit) = self.grid.first_hit(pivot, end, Body::Circle(self.radius)) else {
                return (share < 1.0).then_some(Turn { place: end, corner });
            };
            let (wall, before) = (self.grid.wall(hit.column, hit.row), share);
            (share, corner) =
                (0..4).filter(|&nth| wall.has_corner(nth)).map(|nth| wall.corner(nth)).fold((share, corner), stop);
            if share == before {
                break;
            }
        }
        Some(Turn { place, corner })
    }
}
