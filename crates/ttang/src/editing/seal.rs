//! Keeps apart, on a coarser grid, floors that a wall thinner than the new cells divided.
//!
//! Each new cell stands for one old floor cell under it. Two new neighbours may be open to each other only if the old
//! grid joins those two under them, so every way on the new grid was a way on the old one.

use super::quarters::Quarters;
use crate::geometry::CellRect;
use crate::grid::{Cell, Grid};

/// Blocks those of `cells`, the new grid row by row, that would open a way through a wall of `old`.
pub(super) fn seal_thin_walls(old: &Grid, cells: &mut [Cell], columns: u32, rows: u32) {
    let span = |at: u32, new: u32, old: u32| ((at * old / new) as i32, ((at + 1) * old).div_ceil(new) as i32);
    let across: Vec<_> = (0..columns).map(|x| span(x, columns, old.columns())).collect();
    let sites = |y: u32| -> Vec<Site> {
        let (y0, y1) = span(y, rows, old.rows());
        across.iter().map(|&(x0, x1)| Site::new(old, CellRect::new(x0, y0, x1, y1))).collect()
    };
    let (mut here, mut flood) = (sites(0), Flood::default());
    for y in 0..rows {
        let south = if y + 1 < rows { sites(y + 1) } else { Vec::new() };
        for (x, site) in here.iter().enumerate() {
            let own = (y * columns) as usize + x;
            let mut seal = |other: Option<&Site>, side, next: usize| {
                let Some(other) = other.filter(|other| site.walls + other.walls > 0.0) else { return };
                if meet(cells[own], side, cells[next]) && !flood.joins(old, site, other) {
                    cells[if site.walls >= other.walls { own } else { next }] = Cell::Blocked;
                }
            };
            seal(here.get(x + 1), Quarters::EAST, own + 1);
            seal(south.get(x), Quarters::SOUTH, own + columns as usize);
        }
        here = south;
    }
}

/// The old cells under a new one.
struct Site {
    area: CellRect,
    /// The share of them that hold some wall.
    walls: f64,
    /// The one with floor in it that is nearest the centre.
    floor: Option<(i32, i32)>,
}

impl Site {
    #[inline(always)]
    fn new(grid: &Grid, area: CellRect) -> Self {
        let walls = count_walls(grid, area);
        let middle = ((area.x0 + area.x1 - 1) / 2, (area.y0 + area.y1 - 1) / 2);
        let floor =
            if grid.get(middle.0, middle.1) == Cell::Blocked { central_floor(grid, area) } else { Some(middle) };
        Self { area, walls: if walls == 0 { 0.0 } else { f64::from(walls) / area.area() as f64 }, floor }
    }
}

/// Whether a cell and its neighbour across one side are open to each other.
#[inline(always)]
fn meet(cell: Cell, side: Quarters, neighbour: Cell) -> bool {
    Quarters::open(cell).has(side) && Quarters::open(neighbour).has(side.opposite())
}

/// How many of an area's cells hold some wall.
#[inline(always)]
fn count_walls(grid: &Grid, area: CellRect) -> u32 {
    let mut count = 0;
    for y in area.y0..area.y1 {
        for &cell in &grid.row(y as u32)[area.x0 as usize..area.x1 as usize] {
            count += u32::from(cell != Cell::Open);
        }
    }
    count
}

fn central_floor(grid: &Grid, area: CellRect) -> Option<(i32, i32)> {
    let (mut nearest, mut least) = (None, i32::MAX);
    for y in area.y0..area.y1 {
        for x in area.x0..area.x1 {
            let (across, down) = (2 * x + 1 - area.x0 - area.x1, 2 * y + 1 - area.y0 - area.y1);
            if across * across + down * down < least && grid.get(x, y) != Cell::Blocked {
                (nearest, least) = (Some((x, y)), across * across + down * down);
            }
        }
    }
    nearest
}

/// Buffers that serve one search after another.
#[derive(Default)]
struct Flood {
    seen: Vec<bool>,
    stack: Vec<(i32, i32)>,
}

impl Flood {
    /// Whether the floors of two sites connect within them.
    fn joins(&mut self, grid: &Grid, from: &Site, to: &Site) -> bool {
        let (Some(start), Some(goal)) = (from.floor, to.floor) else { return false };
        let between = CellRect::sized(start.0, start.1, 1, 1).union(CellRect::sized(goal.0, goal.1, 1, 1));
        if count_walls(grid, between) == 0 {
            return true;
        }
        let area = from.area.union(to.area);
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
