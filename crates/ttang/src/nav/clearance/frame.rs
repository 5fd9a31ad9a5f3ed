//! Where the points of a lattice lie in the world, and which part of a huge ground it covers.

use crate::geometry::scalar::{greater, lesser, limit, ordered};
use crate::geometry::{CellRect, Rect, Vec2};
use crate::grid::Grid;
use crate::nav::space::Space;

/// The most steps along a side of a lattice, since searches keep coordinates in 16 bits. Any grid or terrain fits.
const MOST_STEPS: f64 = 32_768.0;
/// A window begins at a multiple of this many steps, so that queries near each other share one.
const PITCH: f64 = MOST_STEPS / 4.0;
/// On tile shapes, a smaller radius than this share of a tile makes the lattice no finer.
const LEAST_RADIUS: f64 = 1.0 / 8.0;
/// With this many steps to a radius, a gap with 10% to spare is found wherever it lies.
const FINE_STEPS: f64 = 7.3;
/// Under this share of a tile, a radius has 50% to spare in any door between whole tiles.
const ROOMY_RADIUS: f64 = 1.0 / 4.5;

/// The part of a ground that a lattice covers, as its first step along each axis. It is zero unless the ground is huge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Window(Vec2);

/// The points of a lattice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    /// The place of point (0, 0).
    pub origin: Vec2,
    /// The distance between points.
    pub step: Vec2,
    /// The points that lie within the area.
    pub points: CellRect,
    /// The part of the ground's bounds that it serves.
    pub area: Rect,
}

impl Window {
    /// The window for a way between two points. It depends on nothing else, so no answer depends on earlier ones.
    ///
    /// It is centred between them. If they are too far apart for that, it holds the start and stretches toward the goal.
    #[inline]
    pub fn around(space: &Space, radius: f64, [from, to]: [Vec2; 2]) -> Self {
        if space.grid.is_some() {
            return Self::default();
        }
        let (bounds, step) = (space.bounds(), sampled_step(space, radius));
        let first = |from: f64, to: f64, least: f64, length: f64, step: f64| {
            let steps = |place: f64| limit(place - least, 0.0, length) / step;
            let middle = steps(from) + limit((steps(to) - steps(from)) / 2.0, -PITCH, PITCH);
            let last = greater(((length / step - MOST_STEPS) / PITCH).ceil(), 0.0);
            limit(((middle - MOST_STEPS / 2.0) / PITCH).round(), 0.0, last) * PITCH
        };
        Self(Vec2::new(
            first(from.x, to.x, bounds.x, bounds.width, step.x),
            first(from.y, to.y, bounds.y, bounds.height, step.y),
        ))
    }
}

impl Frame {
    /// The centres of a grid's cells.
    pub fn of_cells(grid: &Grid) -> Self {
        let (step, cells) = (grid.cell_size(), grid.region());
        Self { origin: grid.origin() + step / 2.0, step, points: cells, area: grid.bounds() }
    }

    /// Every half cell of a grid. No body fits on a solid edge, so the last line is left out there.
    pub fn of_half_cells(grid: &Grid) -> Self {
        let (cells, edges) = (grid.region(), grid.edges());
        let points =
            CellRect::new(0, 0, 2 * cells.x1 + i32::from(!edges.right), 2 * cells.y1 + i32::from(!edges.bottom));
        Self { origin: grid.origin(), step: grid.cell_size() / 2.0, points, area: grid.bounds() }
    }

    /// Every half radius or less of any other ground.
    pub fn sampled(space: &Space, radius: f64, Window(first): Window) -> Self {
        let (bounds, step) = (space.bounds(), sampled_step(space, radius));
        let corner = space.ground.tile_corner().unwrap_or(bounds.min());
        let min = bounds.min() + Vec2::new(first.x * step.x, first.y * step.y);
        let rest = bounds.max() - min;
        let area = Rect::new(min.x, min.y, lesser(rest.x, MOST_STEPS * step.x), lesser(rest.y, MOST_STEPS * step.y));
        // The origin is a whole number of steps from the corner, and so may lie a little outside the area.
        // A window that has slid leaves out its first line, so that no square beyond it counts as free.
        let lines = |corner: f64, least: f64, length: f64, step: f64, first: f64| {
            let origin = corner + ((least - corner) / step + 1e-6).floor() * step;
            let origin = if origin > least - 1e-6 * step { least } else { origin };
            (origin, i32::from(origin < least || first > 0.0), ((least + length - origin) / step) as i32 + 1)
        };
        let (x, x0, x1) = lines(corner.x, area.x, area.width, step.x, first.x);
        let (y, y0, y1) = lines(corner.y, area.y, area.height, step.y, first.y);
        Self { origin: Vec2::new(x, y), step, points: CellRect::new(x0, y0, x1, y1), area }
    }
}

/// A terrain's step is whole cells, so that its lattice is found in integers. Any other divides half a tile, so that a
/// line of the lattice runs down the middle of each door. Both sides are divided alike unless a tile is very long, so
/// that the lattice's diagonals do the same for isometric doors.
fn sampled_step(space: &Space, radius: f64) -> Vec2 {
    if space.terrain().is_some() {
        let step = greater((radius / 2.0).floor(), 1.0);
        return Vec2::new(step, step);
    }
    let tile = space.cell_size();
    let (shorter, longer) = ordered(tile.x, tile.y);
    let is_fine = radius > ROOMY_RADIUS * shorter && space.ground.tile_corner().is_none();
    let most = if is_fine { radius / FINE_STEPS } else { greater(radius, LEAST_RADIUS * shorter) / 2.0 };
    let step = |side: f64| {
        let measure = if is_fine || longer > 4.0 * side { side } else { longer };
        side / 2.0 / (measure / 2.0 / most).ceil()
    };
    Vec2::new(step(tile.x), step(tile.y))
}
