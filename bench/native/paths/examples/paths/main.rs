//! Prints the rows for `search`, `edits`, `rivals` or `terrain`.

mod rivals;
mod terrain;

use bench_paths::{AStar, Map, Query, generated, published};
use grid_pathfinding::PathingGrid;
use grid_util::{Point, grid::ValueGrid};
use harness::{Rng, Row, time};
use ttang::geometry::{CellRect, Vec2};
use ttang::grid::{Cell, Grid};
use ttang::nav::{FlowField, Navigator, narrow_gaps};
use ttang::query::Ground;

const RADIUS: f64 = 0.4;
const EIGHT: &str = "eight maps, geometric mean";

fn main() {
    match std::env::args().nth(1).as_deref() {
        Some("edits") => edits(),
        Some("rivals") => rivals::run(),
        Some("terrain") => terrain::run(),
        _ => search(),
    }
}

fn search() {
    let (maps, mut times) = (published(), Vec::new());
    let row = |job, input: &str, ours, theirs, must, aim| {
        Row { job, input, ours, peer: Some("pathfinding A*"), theirs: Some(theirs), must, aim }.print();
    };
    for map in &maps {
        let [theirs, ours @ ..] = time_searches(map, 200);
        row("Cell path", &map.name, ours[0], theirs, Some(2.0), None);
        times.push((theirs, ours));
    }
    let jobs = [
        ("Cell path", Some(50.0), Some(100.0)),
        ("Smoothed path", Some(15.0), Some(30.0)),
        ("Cell path, after 200 others", None, None),
        ("Cell path, an edit before each", None, None),
        ("Cell path, the first on a grid", None, None),
    ];
    for (nth, (job, must, aim)) in jobs.into_iter().enumerate().filter(|_| !maps.is_empty()) {
        row(job, EIGHT, mean(times.iter().map(|time| time.1[nth])), mean(times.iter().map(|time| time.0)), must, aim);
    }
    for (kind, side, count) in [
        ("blocks", 48, 200),
        ("noise", 256, 200),
        ("dense noise", 384, 100),
        ("caves", 640, 100),
        ("maze", 300, 100),
        ("blocks", 2048, 30),
    ] {
        let map = generated(kind, side, 2 * count);
        let [theirs, cells, smooth, ..] = time_searches(&map, count);
        row("Cell path", &map.name, cells, theirs, Some(2.0), None);
        row("Smoothed path", &map.name, smooth, theirs, None, None);
    }
}

/// The mean milliseconds of a query: the peer's, then ours in the order of the jobs above.
fn time_searches(map: &Map, count: usize) -> [f64; 6] {
    let (grid, queries, peer) = (&map.grid, &map.queries[..count], AStar::new(&map.grid));
    let mut lengths = Vec::new();
    let theirs = time(|| lengths.extend(queries.iter().map(|&query| peer.length(query))));
    let cell_path = |navigator: &mut Navigator, grid: &Grid, nth: usize| {
        let length =
            navigator.find_cell_path(grid, queries[nth][0], queries[nth][1]).expect("the cells connect").length;
        assert!((length - lengths[nth]).abs() < 1e-5, "{}: {length} for {}", map.name, lengths[nth]);
    };
    let each = |navigator: &mut Navigator, query: &mut dyn FnMut(&mut Navigator, usize)| {
        time(|| (0..count).for_each(|nth| query(navigator, nth)))
    };
    let ours = harness::race(
        3,
        [
            &mut |_| each(&mut Navigator::default(), &mut |navigator, nth| cell_path(navigator, grid, nth)),
            &mut |_| {
                each(&mut Navigator::default(), &mut |navigator, nth| {
                    let [from, to] = centers(grid, queries[nth]);
                    let path = navigator.find_path(grid, from, to, RADIUS).expect("the numbers are sound");
                    assert!(path.reached && path.length() <= lengths[nth] + 1e-5);
                })
            },
            &mut |_| {
                let mut navigator = Navigator::default();
                map.queries[count..2 * count]
                    .iter()
                    .for_each(|&[from, to]| drop(navigator.find_cell_path(grid, from, to)));
                each(&mut navigator, &mut |navigator, nth| cell_path(navigator, grid, nth))
            },
            &mut |_| {
                let mut grid = grid.clone();
                each(&mut Navigator::default(), &mut |navigator, nth| {
                    let (column, row) = map.queries[count + nth][0];
                    [Cell::Blocked, Cell::Open]
                        .into_iter()
                        .for_each(|cell| grid.set(column, row, cell).expect("it is inside"));
                    cell_path(navigator, &grid, nth);
                })
            },
            &mut |_| {
                4.0 * time(|| (0..count).step_by(4).for_each(|nth| cell_path(&mut Navigator::default(), grid, nth)))
            },
        ],
    );
    [theirs, ours[0], ours[1], ours[2], ours[3], ours[4]].map(|total| total / count as f64)
}

fn edits() {
    let job = "One edit, then reachability";
    let row = |input: &str, [ours, theirs]: [f64; 2], must, aim| {
        Row { job, input, ours, peer: Some("grid_pathfinding"), theirs: Some(theirs), must, aim }.print();
    };
    let times: Vec<_> = published().iter().map(|map| time_edits(map, 200)).collect();
    if !times.is_empty() {
        row(EIGHT, [0, 1].map(|nth| mean(times.iter().map(|time| time[nth]))), Some(10.0), Some(30.0));
    }
    for (kind, side, count) in [("blocks", 48, 200), ("caves", 640, 100), ("maze", 600, 100), ("blocks", 2048, 20)] {
        let map = generated(kind, side, 2 * count);
        row(&map.name, time_edits(&map, count), None, None);
    }
    for side in [64, 512, 4096] {
        time_upkeep(generated("blocks", side, 200));
    }
}

/// Blocks an open cell and asks whether two others connect, then opens it and asks again.
fn time_edits(map: &Map, count: usize) -> [f64; 2] {
    let (mut grid, mut navigator) = (map.grid.clone(), Navigator::default());
    let mut peer = PathingGrid::new(grid.columns() as usize, grid.rows() as usize, false);
    peer.allow_diagonal_move = false;
    grid.region().positions().for_each(|(column, row)| peer.set(column, row, grid.get(column, row) != Cell::Open));
    peer.generate_components();
    let steps = || (0..count).map(|nth| (map.queries[count + nth / 2][0], nth % 2 == 0, map.queries[nth]));
    let (mut answers, mut expected) = (Vec::new(), Vec::new());
    let ours = time(|| {
        for ((column, row), blocked, query) in steps() {
            grid.set(column, row, if blocked { Cell::Blocked } else { Cell::Open }).expect("it is inside");
            let [from, to] = centers(&grid, query);
            answers.push(navigator.connected(&grid, from, to, RADIUS) == Ok(true));
        }
    });
    let theirs = time(|| {
        for ((column, row), blocked, [from, to]) in steps() {
            peer.set(column, row, blocked);
            peer.update();
            expected.push(peer.reachable(&Point::new(from.0, from.1), &Point::new(to.0, to.1)));
        }
    });
    assert!(answers == expected, "{}: the answers differ", map.name);
    [ours, theirs].map(|total| total / count as f64)
}

/// The costs that should not grow with the map, for a body too large for a gap of one cell.
fn time_upkeep(Map { name, mut grid, queries }: Map) {
    let (radius, middle, mut rng) = (0.9, grid.columns() as i32 / 2, Rng::with_seed(2));
    let view = CellRect::sized(middle - 22, middle - 9, 44, 18);
    let free = |grid: &Grid, (column, row)| {
        grid.nearest_place(grid.cell_center(column, row), ttang::grid::Body::Circle(radius), 99.0)
            .expect("there is room")
    };
    let start = free(&grid, (view.x0, view.y0));
    let row = |job, ours| Row { job, input: &name, ours, ..Row::default() }.print();
    // One pair may be in sight of each other and the next round a wall, so it takes many to compare maps.
    let corners =
        queries[..40].iter().map(|&[(column, row), _]| (column.min(2 * middle - 45), row.min(2 * middle - 19)));
    let pairs: Vec<_> = corners.map(|(x, y)| [free(&grid, (x, y)), free(&grid, (x + 44, y + 18))]).collect();
    let each =
        |job: &dyn Fn(Vec2, Vec2)| time(|| pairs.iter().for_each(|&[from, to]| job(from, to))) / pairs.len() as f64;
    let first_field = |from, to| {
        let mut field = FlowField::new(radius)?;
        field.set_goals(&[to])?;
        field.heading(&mut Navigator::default(), &grid, from)
    };
    let [first, field] = harness::race(
        5,
        [&mut |_| each(&|from, to| drop(Navigator::default().find_path(&grid, from, to, radius))), &mut |_| {
            each(&|from, to| drop(first_field(from, to)))
        }],
    );
    row("The first path on a grid, 48 cells long", first);
    row("The first flow field on a grid, out to 48 cells", field);
    let mut navigator = Navigator::default();
    let far = queries.iter().map(|query| query.map(|cell| free(&grid, cell))).collect::<Vec<_>>();
    far.iter().for_each(|&[from, to]| drop(navigator.connected(&grid, from, to, radius)));
    let mut after_edits = |query: &mut dyn FnMut(&Grid, [Vec2; 2])| {
        let mut edit_and_ask = |&ends| {
            let (column, row) = (rng.i32(view.x0 + 3..view.x1 - 3), rng.i32(view.y0 + 3..view.y1 - 3));
            grid.set(column, row, if rng.u8(0..8) == 0 { Cell::Blocked } else { Cell::Open }).expect("it is inside");
            grid.set(middle, middle, if grid.get(middle, middle) == Cell::Open { Cell::Blocked } else { Cell::Open })
                .expect("it is inside");
            query(&grid, ends);
        };
        time(|| far.iter().for_each(&mut edit_and_ask)) / far.len() as f64
    };
    row(
        "One edit, then reachability across the map",
        after_edits(&mut |grid, [from, to]| drop(navigator.connected(grid, from, to, radius))),
    );
    row(
        "One edit, then reach and narrow gaps in 44×18 cells",
        after_edits(&mut |grid, _| drop((navigator.reach(grid, start, radius, view), narrow_gaps(grid, radius, view)))),
    );
}

fn centers(grid: &Grid, query: Query) -> [Vec2; 2] {
    query.map(|(column, row)| grid.cell_center(column, row))
}

fn mean(times: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = times.len() as f64;
    (times.map(f64::ln).sum::<f64>() / count).exp()
}
