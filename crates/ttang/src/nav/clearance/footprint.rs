//! Where a round body fits on a grid, exactly: the Minkowski sum of the walls and the body, taken every half cell.
//!
//! Each of the five kinds of wall cell blocks a fixed span of points in each lattice row near it, its stencil. A chunk
//! starts free, and each run of wall cells clears its stencil, stretched to the run's length.

use super::bits::{half_window, wall_window};
use crate::geometry::bits::{ones, run, run_starts};
use crate::geometry::{CellRect, Vec2};
use crate::grid::{Body, Cell, Grid, Wall};

/// A smaller body is planned for as this share of a cell's shorter side, which passes the same gaps.
const LEAST_RADIUS: f64 = 1.0 / 1024.0;
/// The furthest that an ascent goes along an axis, in cells. It keeps both ends of a link in neighbouring chunks.
const MOST_TRAVEL: f64 = 14.0;

/// A round body measured against one grid's cells.
#[derive(Debug)]
pub(crate) struct Footprint {
    /// The body itself.
    pub body: Body,
    /// The radius that the lattice is built for.
    pub radius: f64,
    /// The furthest that a point can be from a lattice point. With this much room to spare, the lattice finds the way.
    pub spacing: f64,
    /// How far an ascent may go along each axis.
    pub travel: Vec2,
    /// The columns and rows over which a cell can affect the lattice and its links.
    pub influence: (i32, i32),
    /// The lattice steps that the body reaches past a wall's side and top.
    reach: (i32, i32),
    /// For each kind of wall, and each lattice row from `reach` above it, the first and last node that it blocks.
    stencils: [Vec<(i32, i32)>; 5],
}

impl Footprint {
    pub fn new(grid: &Grid, own_radius: f64) -> Self {
        let (size, shorter) = (grid.cell_size(), grid.cell_size().x.min(grid.cell_size().y));
        let radius = own_radius.max(shorter * LEAST_RADIUS);
        // Capped so that very long cells cost a bounded amount.
        let spacing = (size.length() / 4.0).min(2.0 * shorter);
        let slope = (2.0 * radius * spacing).sqrt() + 2.5 * spacing;
        let travel = |side: f64| (slope + 1.5 * side).min(MOST_TRAVEL * side);
        let influence = |side: f64| ((2.0 * travel(side) + radius + 3.0 * spacing) / side) as i32 + 3;
        // Half the tolerance, so that whatever fits here fits for the mover after rounding.
        let core = radius - grid.tolerance() / 2.0;
        let reach = |side: f64| (2.0 * core / side).ceil() as i32 - 1;
        let reach = (reach(size.x), reach(size.y));
        Self {
            body: Body::Circle(own_radius),
            radius,
            spacing,
            travel: Vec2::new(travel(size.x), travel(size.y)),
            influence: (influence(size.x), influence(size.y)),
            reach,
            stencils: std::array::from_fn(|kind| stencil(Cell::ALL[kind + 1], size, core, reach)),
        }
    }

    pub fn bytes(&self) -> usize {
        self.stencils[0].len() * 40
    }

    /// The nodes of a chunk where the body fits. It adds the stencils that it cleared to `work`.
    pub fn free_rows(&self, grid: &Grid, (column, row): (i32, i32), work: &mut u64) -> [u64; 64] {
        let (left, top, (reach_x, reach_y)) = (column * 64, row * 64, self.reach);
        // The body keeps clear of a solid edge, and its centre stops on an open one.
        let (edges, inset) = (grid.edges(), |is_solid: bool, reach: i32| if is_solid { reach + 1 } else { 0 });
        let (right, bottom) = (2 * grid.region().x1 - left, 2 * grid.region().y1 - top);
        let inside = run(inset(edges.left, reach_x) - left, right + 1 - inset(edges.right, reach_x));
        let within = inset(edges.top, reach_y) - top..bottom + 1 - inset(edges.bottom, reach_y);
        let mut rows = [0; 64];
        (within.start.max(0)..within.end.min(64)).for_each(|y| rows[y as usize] = inside);
        let near = CellRect::new(
            (left - reach_x - 1) >> 1,
            (top - reach_y - 1) >> 1,
            (left + 65 + reach_x) >> 1,
            (top + 65 + reach_y) >> 1,
        );
        let near = near.intersection(grid.region());
        for y in near.y0..near.y1 {
            for x in (near.x0..near.x1).step_by(64) {
                let walls = wall_window(grid, x, y) & run(0, near.x1 - x);
                if walls == 0 {
                    continue;
                }
                let blocked = walls & !half_window(grid, x, y);
                for first in ones(run_starts(blocked) | walls & !blocked) {
                    let kind = Cell::ALL[1..].iter().position(|&kind| kind == grid.get(x + first, y)).unwrap_or(0);
                    let more = ((blocked >> first).trailing_ones() as i32 - 1).max(0);
                    let (x, y) = (2 * (x + first) - left, 2 * y - reach_y - top);
                    *work += 1;
                    let stencil = &self.stencils[kind][(-y).max(0) as usize..];
                    for (free, (low, high)) in rows[y.max(0) as usize..].iter_mut().zip(stencil) {
                        *free &= !run(x + low, x + 2 * more + high + 1);
                    }
                }
            }
            // A large body soon fits nowhere among many walls.
            if y % 16 == 0 && rows.iter().all(|&free| free == 0) {
                break;
            }
        }
        rows
    }
}

fn stencil(cell: Cell, size: Vec2, core: f64, reach: (i32, i32)) -> Vec<(i32, i32)> {
    let (x, y) = cell.open_corner().unwrap_or_default();
    let slant = Vec2::new(size.y * f64::from(x), size.x * f64::from(y)) / size.length();
    let wall = Wall { column: 0, row: 0, min: Vec2::ZERO, max: size, corners: cell.wall_corners(), slant };
    // Every wall has a whole upright side, so every row in reach is blocked there.
    let upright = if wall.has_corner(0) && wall.has_corner(2) { 0 } else { 2 };
    let last_blocked = |y: i32, mut free: i32| {
        let mut blocked: i32 = upright;
        while (free - blocked).abs() > 1 {
            let x = blocked.midpoint(free);
            let node = Vec2::new(f64::from(x) * size.x, f64::from(y) * size.y) / 2.0;
            *if node.distance(wall.closest_point(node)) < core { &mut blocked } else { &mut free } = x;
        }
        blocked
    };
    (-reach.1..reach.1 + 3).map(|y| (last_blocked(y, -reach.0 - 1), last_blocked(y, reach.0 + 3))).collect()
}
