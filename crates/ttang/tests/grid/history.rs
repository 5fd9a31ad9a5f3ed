//! Snapshots, hashes and changes, against plain copies of the grid.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use ttang::geometry::{CellRect, Cursor, Dirty};
use ttang::grid::{Cell, CellKind, Grid, GridError, GridLayout, Legend};
use ttang::query::Edges;

fn from_rows(rows: &[impl AsRef<str>]) -> Grid {
    let legend = Legend::new([('~', CellKind { cost: 4.0, ..CellKind::default() }), ('o', Cell::Blocked.into())]);
    Grid::from_rows_with(rows, GridLayout::square(32.0), legend.unwrap()).unwrap()
}

/// The same grid with no past.
fn rebuilt(grid: &Grid) -> Grid {
    let mut copy = from_rows(&Vec::from_iter((0..grid.rows()).map(|row| grid.row_text(row))));
    copy.set_edges(grid.edges());
    copy
}

fn edit(grid: &mut Grid, dice: &mut TestRng) {
    let (columns, rows) = (grid.columns() as i32, grid.rows() as i32);
    for _ in 0..[1, 1, 5, 3000][dice.random_range(0..4)] {
        let symbol = b"..#7931~o"[dice.random_range(0..9)];
        grid.set_symbol(dice.random_range(0..columns), dice.random_range(0..rows), symbol.into()).unwrap();
    }
    let area = CellRect::sized(dice.random_range(0..columns), 0, dice.random_range(0..300), dice.random_range(0..99));
    match dice.random_range(0..8) {
        0 => _ = grid.paint(area, |_, _, _| Cell::Open),
        1 => _ = grid.paint(area, |_, _, _| Cell::Blocked),
        2 => grid.set_edges(Edges { left: dice.random(), bottom: dice.random(), ..Edges::SOLID }),
        _ => {}
    }
}

#[test]
fn restores_and_changes_give_what_a_copy_holds() {
    for seed in 0..25u8 {
        let dice = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
        let mut grid = from_rows(&vec![".".repeat(dice.random_range(1..250)); dice.random_range(1..120)]);
        let mut past = vec![(grid.snapshot(), grid.clone())];
        for _ in 0..10 {
            edit(&mut grid, dice);
            assert_eq!(grid.hash(), rebuilt(&grid).hash(), "seed {seed}");
            past.push((grid.snapshot(), grid.clone()));
            let (snapshot, copy) = &past[dice.random_range(0..past.len())];
            let is_same = |one: &Grid, other: &Grid| one == other && one.edges() == other.edges();
            assert_eq!(snapshot.hash() == grid.hash(), is_same(copy, &grid), "seed {seed}");

            let mut peer = rebuilt(copy);
            peer.apply_changes(&grid.changes_since(snapshot).unwrap()).unwrap();
            assert!(is_same(&peer, &grid) && peer.hash() == grid.hash(), "seed {seed}");

            let (before, mut cursor) = (grid.clone(), Cursor::default());
            grid.changes().since(&mut cursor);
            let restored = grid.restore(snapshot).unwrap();
            assert!(is_same(&grid, copy) && grid.hash() == snapshot.hash(), "seed {seed}");
            assert!((0..grid.rows() as i32).all(|row| grid.wall_bits(row) == copy.wall_bits(row)), "seed {seed}");
            let Dirty::Regions(regions) = grid.changes().edits_since(&mut cursor) else { panic!("it has looked") };
            let changed =
                Vec::from_iter(grid.region().positions().filter(|&(x, y)| before.symbol(x, y) != grid.symbol(x, y)));
            assert_eq!(restored.cells, changed.len() as u64, "seed {seed}");
            assert!(changed.iter().all(|&(x, y)| regions.clone().any(|region| region.contains(x, y))), "seed {seed}");
        }
    }
}

/// The start and the end of the changes that are kept beside this file. tests/node/history.test.mjs reads them too.
fn fixture() -> [Grid; 2] {
    let mut end = from_rows(&["###.~~~...........7", "..o...............#"]);
    end.set_edges(Edges { top: false, ..Edges::SOLID });
    [from_rows(&["..#................", "..#.........#.....3"]), end]
}

#[test]
fn version_1_of_the_changes_keeps_its_bytes_and_its_hash() {
    let [mut grid, end] = fixture();
    let bytes = &include_bytes!("doors-v1.changes")[..];
    assert_eq!(end.changes_since(&grid.snapshot()).unwrap(), bytes);
    grid.apply_changes(bytes).unwrap();
    assert!(grid == end && grid.edges() == end.edges());
    assert_eq!(grid.hash(), 0xad98_6be5_8112_cb59);
}

#[test]
fn damaged_or_mismatched_bytes_change_nothing() {
    let [mut grid, mut end] = fixture();
    let (bytes, hash) = (end.changes_since(&grid.snapshot()).unwrap(), grid.hash());
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        assert!(grid.apply_changes(&flipped).is_err() && grid.apply_changes(&bytes[..at]).is_err());
    }
    assert_eq!((grid.hash(), grid.changes().revision()), (hash, 0));
    assert_eq!(grid.apply_changes(b"<html>").unwrap_err().to_string(), "the bytes are not a grid's changes");
    assert_eq!(end.apply_changes(&bytes), Err(GridError::OtherCells));
    let plain = Grid::new(grid.columns(), grid.rows(), Cell::Open, grid.layout()).unwrap();
    for other in [from_rows(&["."]), plain] {
        assert_eq!(grid.restore(&other.snapshot()), Err(GridError::OtherGrid));
        assert_eq!(grid.changes_since(&other.snapshot()), Err(GridError::OtherGrid));
    }
}
