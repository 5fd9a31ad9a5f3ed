//! Cheapest cell paths on the published maps. `bench/suites/costs.mjs` has the method.

use harness::paths::{Map, Query, published};
use harness::{Rng, Row, time};
use ttang::geometry::CellRect;
use ttang::grid::{Cell, CellKind, Grid, Legend};
use ttang::nav::Navigator;

const RADIUS: f64 = 0.4;
const COSTS: [(char, u8); 3] = [('.', 1), ('~', 3), ('^', 6)];
const QUERIES: usize = 50;
const OTHERS: usize = 200;

fn main() {
    for (kind, is_noise) in [("patches", false), ("noise", true)] {
        let mut times = Vec::new();
        for mut map in published() {
            paint(&mut map.grid, is_noise);
            times.push(measure(&map));
        }
        let jobs = [
            ("Cheapest cell path", Some(4.0), Some(20.0)),
            ("Cheapest cell path, after 200 others", Some(4.0), Some(20.0)),
            ("Cheapest cell path, an edit before each", Some(4.0), None),
            ("Cheapest smoothed path", None, None),
        ];
        for (nth, (job, must, aim)) in (1..).zip(jobs).filter(|_| !times.is_empty()) {
            let least = times.iter().map(|time| time[0] / time[nth]).fold(f64::INFINITY, f64::min);
            let [theirs, ours] =
                [0, nth].map(|nth| (times.iter().map(|time| time[nth].ln()).sum::<f64>() / times.len() as f64).exp());
            let input = &format!("{kind}, eight maps, geometric mean (least ratio {least:.1}×)");
            Row { job, input, ours, peer: Some("pathfinding A*"), theirs: Some(theirs), must, aim }.print();
        }
    }
}

fn paint(grid: &mut Grid, is_noise: bool) {
    let kinds =
        COSTS[1..].iter().map(|&(symbol, cost)| (symbol, CellKind { cost: cost.into(), ..CellKind::default() }));
    grid.set_legend(Legend::new(kinds).expect("the legend is sound"));
    let (mut rng, cells) = (Rng::with_seed(3), grid.region());
    let mut patch = || CellRect::sized(rng.i32(-20..cells.x1), rng.i32(-20..cells.y1), rng.u32(8..48), rng.u32(8..48));
    let areas: Vec<_> = if is_noise {
        cells.positions().map(|(column, row)| CellRect::sized(column, row, 1, 1)).collect()
    } else {
        (0..cells.area() / 400).map(|_| patch()).collect()
    };
    for area in areas {
        let symbol = COSTS[rng.usize(..3)].0;
        for (column, row) in area.positions() {
            if grid.get(column, row) == Cell::Open {
                grid.set_symbol(column, row, symbol).expect("it is inside");
            }
        }
    }
}

/// The mean milliseconds of a query: the peer's, then ours in the order of the jobs above.
fn measure(map: &Map) -> [f64; 5] {
    let (grid, (queries, others), peer) = (&map.grid, map.queries.split_at(QUERIES), AStar::new(&map.grid));
    let mut costs = Vec::new();
    let theirs = time(|| costs.extend(queries.iter().map(|&query| peer.cost(query))));
    let ask = |navigator: &mut Navigator, grid: &Grid, nth: usize| {
        let cost = navigator.find_cell_path(grid, queries[nth][0], queries[nth][1]).expect("the cells connect").cost;
        assert!((cost - costs[nth]).abs() < 1e-4, "{}: {cost} for {}", map.name, costs[nth]);
    };
    let mut navigator = Navigator::default();
    let fresh = time(|| (0..QUERIES).for_each(|nth| ask(&mut navigator, grid, nth)));
    let mut navigator = Navigator::default();
    others[..OTHERS].iter().for_each(|&[from, to]| drop(navigator.find_cell_path(grid, from, to)));
    let warm = time(|| (0..QUERIES).for_each(|nth| ask(&mut navigator, grid, nth)));
    let (mut edited, mut navigator) = (grid.clone(), Navigator::default());
    let edits = time(|| {
        for (nth, &[(column, row), _]) in queries.iter().enumerate() {
            for symbol in ['#', grid.symbol(column, row)] {
                edited.set_symbol(column, row, symbol).expect("it is inside");
            }
            ask(&mut navigator, &edited, nth);
        }
    });
    let mut navigator = Navigator::default();
    let smooth = time(|| {
        for (&query, cost) in queries.iter().zip(&costs) {
            let [from, to] = query.map(|(column, row)| grid.cell_center(column, row));
            let path = navigator.find_path(grid, from, to, RADIUS).expect("the numbers are sound");
            assert!(path.reached && path.cost <= cost + 1e-4);
        }
    });
    [theirs, fresh, warm, edits, smooth].map(|total| total / QUERIES as f64)
}

/// The `pathfinding` crate's A*, at its best: cells as indices into a padded array, whole costs, no allocation a step.
struct AStar {
    /// Zero for a wall.
    costs: Vec<u8>,
    stride: i32,
}

impl AStar {
    /// Half of each step's length.
    const STRAIGHT: u64 = 1 << 30;
    const DIAGONAL: u64 = 1_518_500_250;

    fn new(grid: &Grid) -> Self {
        let cost =
            |(column, row)| COSTS.iter().find(|cost| cost.0 == grid.symbol(column, row)).map_or(0, |cost| cost.1);
        Self { costs: grid.region().grown(1).positions().map(cost).collect(), stride: grid.region().x1 + 2 }
    }

    fn cost(&self, query: Query) -> f64 {
        let stride = self.stride;
        let [from, to] = query.map(|(column, row)| (row + 1) * stride + column + 1);
        let steps = |&cell: &i32| {
            let cost = move |offset: i32| u64::from(self.costs[(cell + offset) as usize]);
            let straight = [1, -1, stride, -stride].into_iter().filter(move |&offset| cost(offset) > 0);
            let diagonal = [(1, stride), (1, -stride), (-1, stride), (-1, -stride)].into_iter();
            let diagonal = diagonal.filter(move |&(x, y)| cost(x) > 0 && cost(y) > 0 && cost(x + y) > 0);
            straight
                .map(move |offset| (cell + offset, Self::STRAIGHT * (cost(0) + cost(offset))))
                .chain(diagonal.map(move |(x, y)| (cell + x + y, Self::DIAGONAL * (cost(0) + cost(x + y)))))
        };
        let (to_x, to_y) = (to % stride, to / stride);
        let octile = |&cell: &i32| {
            let (dx, dy) = ((cell % stride).abs_diff(to_x), (cell / stride).abs_diff(to_y));
            2 * (u64::from(dx.min(dy)) * Self::DIAGONAL + u64::from(dx.abs_diff(dy)) * Self::STRAIGHT)
        };
        let (_, cost) =
            pathfinding::prelude::astar(&from, steps, octile, |&cell| cell == to).expect("the cells connect");
        cost as f64 / (2 * Self::STRAIGHT) as f64
    }
}
