//! The maps that paths are timed on, and the searches that they are timed against.

mod jps;
mod navmesh;

use harness::Rng;
pub use harness::paths::{Map, Query, published};
pub use jps::JumpPointSearch;
pub use navmesh::navmesh;
use ttang::geometry::CellRect;
use ttang::grid::{Cell, Grid, GridLayout};
use ttang::nav::Navigator;

/// A square map of one of the kinds `noise`, `dense noise`, `blocks`, `caves` and `maze`, with random queries.
pub fn generated(kind: &str, side: i32, queries: usize) -> Map {
    let mut rng = Rng::with_seed(side as u64);
    let mut grid = Grid::new(side as u32, side as u32, Cell::Open, GridLayout::default()).expect("the size is allowed");
    let mut scatter =
        |share: f64| grid.paint(grid.region(), |_, _, open| if rng.f64() < share { Cell::Blocked } else { open });
    match kind {
        "noise" => _ = scatter(0.1),
        "dense noise" => _ = scatter(0.35),
        "caves" => {
            scatter(0.44);
            (0..4).for_each(|_| smooth(&mut grid));
        }
        "maze" => carve_maze(&mut grid, &mut rng),
        _ => {
            for _ in 0..side * side / 500 {
                let block = CellRect::sized(rng.i32(0..side), rng.i32(0..side), rng.u32(2..20), rng.u32(2..20));
                grid.paint(block, |_, _, _| Cell::Blocked);
            }
        }
    }
    let mut navigator = Navigator::default();
    let pairs = std::iter::repeat_with(|| [(); 2].map(|()| (rng.i32(0..side), rng.i32(0..side))));
    let connects = |&[from, to]: &Query| {
        navigator.connected(&grid, grid.cell_center(from.0, from.1), grid.cell_center(to.0, to.1), 0.4) == Ok(true)
    };
    let queries = pairs.filter(connects).take(queries).collect();
    Map { name: format!("{kind} {side}×{side}"), grid, queries }
}

/// The `pathfinding` crate's A*, at its best: cells as indices into a padded array, whole costs, no allocation a step.
pub struct AStar {
    open: Vec<bool>,
    stride: i32,
}

impl AStar {
    const STRAIGHT: u64 = 1 << 30;
    const DIAGONAL: u64 = 1_518_500_250;

    pub fn new(grid: &Grid) -> Self {
        Self::with(grid.region(), |(column, row)| grid.get(column, row) == Cell::Open)
    }

    /// For cells that begin at (0, 0).
    pub fn with(cells: CellRect, is_open: impl Fn((i32, i32)) -> bool) -> Self {
        let open = cells.grown(1).positions().map(|(x, y)| cells.contains(x, y) && is_open((x, y))).collect();
        Self { open, stride: cells.x1 + 2 }
    }

    pub fn set(&mut self, (column, row): (i32, i32), is_open: bool) {
        self.open[((row + 1) * self.stride + column + 1) as usize] = is_open;
    }

    fn octile(dx: u32, dy: u32) -> u64 {
        u64::from(dx.min(dy)) * Self::DIAGONAL + u64::from(dx.abs_diff(dy)) * Self::STRAIGHT
    }

    pub fn length(&self, query: Query) -> f64 {
        let stride = self.stride;
        let [from, to] = query.map(|(column, row)| (row + 1) * stride + column + 1);
        let steps = |&cell: &i32| {
            let is_open = move |offset: i32| self.open[(cell + offset) as usize];
            let straight = [1, -1, stride, -stride].into_iter().filter(move |&offset| is_open(offset));
            let diagonal = [(1, stride), (1, -stride), (-1, stride), (-1, -stride)].into_iter();
            let diagonal = diagonal.filter(move |&(x, y)| is_open(x) && is_open(y) && is_open(x + y));
            straight
                .map(move |offset| (cell + offset, Self::STRAIGHT))
                .chain(diagonal.map(move |(x, y)| (cell + x + y, Self::DIAGONAL)))
        };
        let (to_x, to_y) = (to % stride, to / stride);
        let octile = |&cell: &i32| Self::octile((cell % stride).abs_diff(to_x), (cell / stride).abs_diff(to_y));
        let (_, cost) =
            pathfinding::prelude::astar(&from, steps, octile, |&cell| cell == to).expect("the cells connect");
        cost as f64 / Self::STRAIGHT as f64
    }
}

fn smooth(grid: &mut Grid) {
    let before = grid.clone();
    grid.paint(grid.region(), |column, row, _| {
        let walls = (0..9).filter(|nth| before.get(column + nth % 3 - 1, row + nth / 3 - 1) == Cell::Blocked).count();
        if walls >= 5 { Cell::Blocked } else { Cell::Open }
    });
}

/// Corridors two cells wide, with one way between any two places.
fn carve_maze(grid: &mut Grid, rng: &mut Rng) {
    grid.paint(grid.region(), |_, _, _| Cell::Blocked);
    let (rooms, room) = (grid.region(), |(x, y): (i32, i32)| CellRect::sized(x, y, 2, 2));
    let mut trail = vec![(0, 0)];
    while let Some(&(x, y)) = trail.last() {
        let ways = [(x + 3, y), (x - 3, y), (x, y + 3), (x, y - 3)].into_iter();
        let unvisited: Vec<_> =
            ways.filter(|&(x, y)| rooms.contains(x, y) && grid.get(x, y) == Cell::Blocked).collect();
        if let Some(next) = rng.choice(unvisited) {
            grid.paint(room((x, y)).union(room(next)), |_, _, _| Cell::Open);
            trail.push(next);
        } else {
            trail.pop();
        }
    }
}
