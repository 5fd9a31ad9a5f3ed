use std::ops::Range;

use super::bits::{half_window, wall_window};
use crate::geometry::bits::{ones, run};
use crate::geometry::{CellRect, Vec2, compass};
use crate::grid::{Body, Grid};

/// The work charged for looking for gaps at one corner.
const CORNER_WORK: u64 = 8;

/// The narrowest line across a passage: from the corner of one wall to the nearest point of another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Gap {
    /// The corner.
    pub from: Vec2,
    /// The point on the other wall.
    pub to: Vec2,
}

impl Gap {
    /// The diameter of the widest body that passes.
    pub fn width(&self) -> f64 {
        self.from.distance(self.to)
    }

    /// The point halfway across.
    pub fn middle(&self) -> Vec2 {
        (self.from + self.to) * 0.5
    }
}

/// The gaps of these widths whose middles are in these cells.
///
/// Two flat walls are never closest in their middles alone, so every gap can be found from a corner that juts out. The
/// line from it to another wall is a gap if a circle on that line overlaps nothing. The corners are added to `work`.
pub(crate) fn gaps(grid: &Grid, cells: CellRect, widths: Range<f64>, work: &mut u64) -> Vec<Gap> {
    let (cells, mut gaps) = (cells.intersection(grid.region()), Vec::new());
    let margin = |side: f64| (widths.end / 2.0 / side) as i32 + 1;
    let near = grown(cells, (margin(grid.cell_size().x), margin(grid.cell_size().y))).intersection(grid.region());
    for y in near.y0.max(1)..near.y1 {
        for x in (near.x0.max(1)..near.x1).step_by(63) {
            // Among whole cells, such a corner has exactly one wall in its four. Beside a half cell, any may be one.
            let (upper, lower) = (wall_window(grid, x - 1, y - 1), wall_window(grid, x - 1, y));
            let (one, any, halves) =
                (upper ^ lower, upper | lower, half_window(grid, x - 1, y - 1) | half_window(grid, x - 1, y));
            let corners = one & !(any >> 1) | one >> 1 & !any | halves | halves >> 1;
            for offset in ones(corners & run(0, (near.x1 - x).min(63))) {
                *work += 1;
                if let Some(sides) = jutting_sides(grid, (x + offset, y)) {
                    *work += CORNER_WORK;
                    add_gaps_at(grid, (x + offset, y), sides, &widths, &mut gaps);
                }
            }
        }
    }
    gaps.retain(|gap| {
        let (column, row) = grid.cell_at(gap.middle());
        cells.contains(column, row)
    });
    gaps
}

/// Wider by so many columns and rows on each side.
pub(crate) fn grown(cells: CellRect, (columns, rows): (i32, i32)) -> CellRect {
    CellRect::new(cells.x0 - columns, cells.y0 - rows, cells.x1 + columns, cells.y1 + rows)
}

fn add_gaps_at(grid: &Grid, vertex: (i32, i32), sides: [Vec2; 2], widths: &Range<f64>, gaps: &mut Vec<Gap>) {
    let (from, known, noise) = (grid.vertex(vertex.0, vertex.1), gaps.len(), 16.0 * grid.tolerance());
    let range = range_from(grid, from, widths.end);
    grid.each_wall_in(grid.spans(from, from, Vec2::new(range, range)), |column, row| {
        let gap = Gap { from, to: grid.wall(column, row).closest_point(from) };
        let is_gap = !grid.is_open_outside(column, row)
            && sides.iter().all(|side| side.dot(gap.to - from) <= noise)
            && widths.contains(&gap.width())
            && gaps[known..].iter().all(|other| other.to.distance(gap.to) > noise)
            && !is_found_from_other_end(grid, vertex, gap.to, noise)
            && grid.fits(gap.middle(), Body::Circle(gap.width() / 2.0 - noise));
        gaps.extend(is_gap.then_some(gap));
        true
    });
}

/// An upper bound on the width of the gaps at a corner, which keeps the search for a large body short among many walls.
/// The empty circle on a gap wider than `range` would contain one of eight smaller circles around the corner, so the
/// range doubles until none of those fits.
fn range_from(grid: &Grid, corner: Vec2, most: f64) -> f64 {
    let mut range = 3.0 * grid.cell_size().length();
    let has_room =
        |range: f64, spoke: Vec2| grid.fits(corner + spoke * (range / 2.0 / spoke.length()), Body::Circle(range / 4.0));
    while range < most && (0..8).any(|spoke| has_room(range, compass::step(spoke))) {
        range *= 2.0;
    }
    range.min(most)
}

fn is_found_from_other_end(grid: &Grid, vertex: (i32, i32), to: Vec2, noise: f64) -> bool {
    let other = grid.cell_at(to + grid.cell_size() * 0.5);
    other < vertex && grid.vertex(other.0, other.1).distance(to) <= noise && jutting_sides(grid, other).is_some()
}

/// The directions of a wall's two sides from a grid vertex, if more than half of the way round it is open.
fn jutting_sides(grid: &Grid, (column, row): (i32, i32)) -> Option<[Vec2; 2]> {
    let (walls, size) = (grid.octants(column, row), grid.cell_size());
    // The octant that follows a wall, and is the first of five that are open.
    let in_two = walls | walls.rotate_right(1);
    let first =
        ones((walls.rotate_left(1) & !(in_two | in_two.rotate_right(2) | walls.rotate_right(4))).into()).next()?;
    let side = |spoke: u32| {
        let Vec2 { x, y } = compass::step(spoke as usize);
        let side = Vec2::new(x * size.x, y * size.y);
        side / side.length()
    };
    Some([side(first as u32), side(first as u32 + walls.rotate_right(first as u32).trailing_zeros())])
}
