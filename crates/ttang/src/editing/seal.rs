//! Keeps apart, on a coarser grid, floors that a wall thinner than the new cells divided.
//!
//! Each new cell stands for one old floor cell under it. Two new neighbours may be open to each other only if the old
//! grid joins those two under them, so every way on the new grid was a way on the old one.

use super::quarters::Quarters;
use crate::geometry::CellRect;
use crate::grid::{Cell, Grid};

/// Blocks those of `cells`, the new grid row by row, that would open a way through a wall of `old`.
pub(super) fn seal_thin_walls(old: &Grid, cells: &mut [Cell], columns: u32, rows: u32) {
    let under = |x: i32, y: i32| {
        let span = |at: i32, new: u32, old: u32| (at as u32 * old / new, ((at as u32 + 1) * old).div_ceil(new));
        let ((x0, x1), (y0, y1)) = (span(x, columns, old.columns()), span(y, rows, old.rows()));
        CellRect::new(x0 as i32, y0 as i32, x1 as i32, y1 as i32)
    };
    let index = |x: i32, y: i32| y as usize * columns as usize + x as usize;
    let (region, mut flood) = (CellRect::sized(0, 0, columns, rows), Flood::default());
    for (x, y) in region.positions() {
        for (side, next_x, next_y) in [(Quarters::EAST, x + 1, y), (Quarters::SOUTH, x, y + 1)] {
            let (own, next) = (index(x, y), index(next_x, next_y));
            if !(region.contains(next_x, next_y) && meet(cells[own], side, cells[next])) {
                continue;
            }
            let (here, there) = (under(x, y), under(next_x, next_y));
            let (walls_here, walls_there) = (walls(old, here), walls(old, there));
            if walls_here + walls_there > 0.0 && !flood.joins(old, here, there) {
                cells[if walls_here >= walls_there { own } else { next }] = Cell::Blocked;
            }
        }
    }
}

/// Whether a cell and its neighbour across one side are open to each other.
fn meet(cell: Cell, side: Quarters, neighbour: Cell) -> bool {
    Quarters::open(cell).has(side) && Quarters::open(neighbour).has(side.opposite())
}

/// The share of an area's cells that hold some wall.
fn walls(grid: &Grid, area: CellRect) -> f64 {
    area.positions().filter(|&(x, y)| grid.get(x, y) != Cell::Open).count() as f64 / area.area() as f64
}

/// The cell with floor in it that is nearest an area's centre.
fn central_floor(grid: &Grid, area: CellRect) -> Option<(i32, i32)> {
    let offset = |&(x, y): &(i32, i32)| (2 * x + 1 - area.x0 - area.x1).pow(2) + (2 * y + 1 - area.y0 - area.y1).pow(2);
    area.positions().filter(|&(x, y)| grid.get(x, y) != Cell::Blocked).min_by_key(offset)
}

/// Buffers that serve one search after another.
#[derive(Default)]
struct Flood {
    seen: Vec<bool>,
    stack: Vec<(i32, i32)>,
}

impl Flood {
    /// Whether the central floors of two areas connect within them.
    fn joins(&mut self, grid: &Grid, from: CellRect, to: CellRect) -> bool {
        let (Some(start), Some(goal)) = (central_floor(grid, from), central_floor(grid, to)) else { return false };
        let area = from.union(to);
        self.seen.clear();
        self.seen.resize(area.area() as usize, false);
        self.stack.clear();
        self.stack.push(start);
        while let Some((x, y)) = self.stack.pop() {
            if (x, y) == goal {
                return true;
            }
            for (side, dx, dy) in Quarters::SIDES {
                let (next_x, next_y) = (x + dx, y + dy);
                if area.contains(next_x, next_y) && meet(grid.get(x, y), side, grid.get(next_x, next_y)) {
                    let seen = &mut self.seen[((next_y - area.y0) * (area.x1 - area.x0) + next_x - area.x0) as usize];
                    self.stack.extend((!std::mem::replace(seen, true)).then_some((next_x, next_y)));
                }
            }
        }
        false
    }
}
