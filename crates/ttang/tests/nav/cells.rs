use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ttang::geometry::Vec2;
use ttang::grid::{Cell, Grid, GridLayout};
use ttang::nav::{CellPath, Navigator};

use crate::scenes::{drawn, rounds};

fn step_length(grid: &Grid, (x, y): (i32, i32), (dx, dy): (i32, i32)) -> Option<f64> {
    let open = [(0, 0), (dx, 0), (0, dy), (dx, dy)].iter().all(|(dx, dy)| grid.get(x + dx, y + dy) == Cell::Open);
    open.then(|| Vec2::new(f64::from(dx) * grid.cell_size().x, f64::from(dy) * grid.cell_size().y).length())
}

/// Dijkstra's search, one cell at a time.
fn distances(grid: &Grid, start: (i32, i32)) -> impl Fn((i32, i32)) -> Option<f64> + use<> {
    let (mut found, columns) = (vec![None; grid.cells().len()], grid.columns() as i32);
    let mut queue: BinaryHeap<_> = step_length(grid, start, (0, 0)).map(|_| Reverse((0, start))).into_iter().collect();
    while let Some(Reverse((bits, (x, y)))) = queue.pop() {
        let slot = &mut found[(y * columns + x) as usize];
        if slot.is_none() {
            *slot = Some(f64::from_bits(bits));
            for (dx, dy) in (0..9).map(|nth| (nth % 3 - 1, nth / 3 - 1)) {
                let length = step_length(grid, (x, y), (dx, dy));
                queue.extend(
                    length.map(|length| Reverse(((f64::from_bits(bits) + length).to_bits(), (x + dx, y + dy)))),
                );
            }
        }
    }
    move |(x, y)| found[(y * columns + x) as usize]
}

fn walked_length(grid: &Grid, path: &CellPath) -> f64 {
    let cells: Vec<_> = path.cells().collect();
    assert_eq!((cells.first(), cells.last()), (path.turns.first(), path.turns.last()));
    cells
        .windows(2)
        .map(|pair| step_length(grid, pair[0], (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1)).unwrap())
        .sum()
}

#[test]
fn cell_paths_are_shortest_after_any_edits() {
    for (seed, mut dice) in rounds(50) {
        let (columns, rows) = dice.pick(&[(20, 20), (64, 64), (65, 129), (150, 140), (900, 20), (12, 1100)]);
        let walls = dice.pick(&[0.0, 0.002, 0.05, 0.2, 0.38]);
        let (mut grid, mut navigator) = (dice.grid(columns, rows, walls), Navigator::default());
        for _ in 0..6 {
            let start = dice.cell(&grid);
            let distance = distances(&grid, start);
            for _ in 0..12 {
                let goal = dice.cell(&grid);
                let path = navigator.find_cell_path(&grid, start, goal);
                assert_eq!(path.is_some(), distance(goal).is_some(), "seed {seed}: {start:?} to {goal:?}");
                for (path, length) in path.iter().zip(distance(goal)) {
                    assert!((path.length - length).abs() <= 1e-7 * length, "seed {seed}: {} for {length}", path.length);
                    assert!((walked_length(&grid, path) - length).abs() <= 1e-7 * length);
                }
            }
            (0..3).for_each(|_| dice.edit(&mut grid, 0.2));
        }
    }
}

#[test]
fn long_ways_over_empty_ground_are_shortest() {
    let mut grid = Grid::new(1500, 1500, Cell::Open, GridLayout::default()).unwrap();
    grid.paint(grid.region(), |column, row, open| if column == 1400 && row < 1450 { Cell::Blocked } else { open });
    let path = Navigator::default().find_cell_path(&grid, (0, 0), (1401, 0)).unwrap();
    assert!((path.length - (1399.0 * 2f64.sqrt() + 51.0 + 2.0 + 1450.0)).abs() < 1e-9, "{path:?}");
}

#[test]
fn only_wholly_open_cells_are_ends_or_steps() {
    let (grid, []) = drawn(".7. #..");
    let mut navigator = Navigator::default();
    assert_eq!(
        navigator.find_cell_path(&grid, (0, 0), (0, 0)),
        Some(CellPath { turns: vec![(0, 0)], length: 0.0, cost: 0.0, zigzags: false })
    );
    for goal in [(1, 0), (0, 1), (1, 1), (-1, 0), (i32::MAX, i32::MIN)] {
        assert_eq!(navigator.find_cell_path(&grid, (0, 0), goal), None);
    }
}

#[test]
fn every_published_length_is_reproduced() {
    let Some(folder) = crate::data::find("paths").map(|path| path.read_dir().unwrap()) else { return };
    let mut checked = 0;
    for file in folder.map(|entry| entry.unwrap().path()).filter(|file| file.extension().unwrap() == "scen") {
        let map = std::fs::read_to_string(file.with_extension("")).unwrap().replace(['@', 'T'], "#");
        let grid = Grid::from_rows(&map.lines().skip(4).collect::<Vec<_>>(), GridLayout::default()).unwrap();
        let mut navigator = Navigator::default();
        for line in std::fs::read_to_string(&file).unwrap().lines().skip(1).filter(|line| !line.is_empty()) {
            let numbers: Vec<f64> = line.split_whitespace().skip(4).map(|word| word.parse().unwrap()).collect();
            let [from, to] = [0, 2].map(|nth| (numbers[nth] as i32, numbers[nth + 1] as i32));
            let length = navigator.find_cell_path(&grid, from, to).unwrap().length;
            assert!((length - numbers[4]).abs() <= 0.0051 + 1e-5 * length, "{line}: {length}");
            checked += 1;
        }
    }
    assert!(checked > 19_000);
}
