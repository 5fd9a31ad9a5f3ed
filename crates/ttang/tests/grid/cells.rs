//! Making, editing and measuring a grid.

use ttang::geometry::{CellRect, Cursor, Dirty, Vec2};
use ttang::grid::{Body, Cell, Grid, GridLayout};

#[test]
fn bad_input_is_refused_by_name() {
    let refusal = |rows: &[&str], layout| Grid::from_rows(rows, layout).unwrap_err().to_string();
    let plain = GridLayout::default();
    assert!(refusal(&[], plain).ends_with("not 0 x 0"));
    assert_eq!(refusal(&["..", "."], plain), "row 1 has 1 cells, but row 0 has 2");
    assert!(refusal(&["..", ".벽"], plain).starts_with("\"벽\" at column 1, row 1"));
    assert!(refusal(&["."], GridLayout::new(f64::NAN, 0.0)).ends_with("not NaN x 0"));
    assert!(refusal(&["."], GridLayout { origin: Vec2::new(1e30, 0.0), ..plain }).contains("must lie within"));
    assert!(Grid::new(u32::MAX, u32::MAX, Cell::Open, plain).is_err());

    let (grid, middle) = (Grid::from_rows(&["..."], plain).unwrap(), Vec2::new(1.5, 0.5));
    assert!(
        grid.move_circle(middle, Vec2::new(f64::NAN, 0.0), 0.1).is_err()
            && grid.move_circle(middle, middle, -1.0).is_err()
    );
    assert!(!grid.fits(middle, Body::Circle(f64::NAN)) && !grid.is_open(Vec2::new(f64::NAN, 0.5)));
    let mut positions = [middle; 2];
    assert!(grid.move_bodies(&mut positions, &[middle; 2], |index| Body::Circle(-(index as f64)), &mut []).is_err());
    assert_eq!(positions, [middle; 2]);
}

#[test]
fn an_edit_stamps_only_what_it_changed_and_a_refused_one_changes_nothing() {
    let (mut grid, mut cursor) = (Grid::new(130, 4, Cell::Open, GridLayout::default()).unwrap(), Cursor::default());
    grid.changes().edits_since(&mut cursor);
    grid.set(63, 1, Cell::Blocked).unwrap();
    grid.set(63, 1, Cell::Blocked).unwrap();
    grid.set_rows(126, 2, &["....", ".7#."]).unwrap();
    assert!(grid.set(130, 0, Cell::Blocked).is_err() && grid.set(0, -1, Cell::Blocked).is_err());
    assert!(grid.set_rows(129, 0, &["##"]).is_err() && grid.set_rows(0, 0, &["#x"]).is_err());
    let Dirty::Regions(regions) = grid.changes().edits_since(&mut cursor) else { panic!("the cursor had looked") };
    assert_eq!(regions.collect::<Vec<_>>(), [CellRect::sized(63, 1, 1, 1), CellRect::sized(127, 3, 2, 1)]);
    let fresh = Grid::from_cells(130, 4, grid.cells().to_vec(), grid.layout()).unwrap();
    assert!((-1..=4).all(|row| grid.wall_bits(row) == fresh.wall_bits(row)));
}

#[test]
fn a_cell_holds_its_top_left_corner_whatever_its_size() {
    let layout = GridLayout { cell_size: Vec2::new(0.1, 208.0 / 18.0), origin: Vec2::new(-3.3, 7.0) };
    let grid = Grid::new(300, 300, Cell::Open, layout).unwrap();
    for index in -2..302 {
        assert_eq!(grid.cell_at(layout.cell_to_world(Vec2::new(index.into(), index.into()))), (index, index));
        assert_eq!(grid.cell_at(grid.cell_center(index, index)), (index, index));
    }
}

#[test]
fn the_far_corner_of_a_large_grid_is_as_exact_as_the_first() {
    let mut grid = Grid::new(4096, 4096, Cell::Blocked, GridLayout::new(60.0, 52.0)).unwrap();
    grid.set_rows(4093, 4095, &["..."]).unwrap();
    let moved = grid.move_circle(Vec2::ZERO, Vec2::new(1e6, 0.0), 26.0).unwrap();
    assert_eq!(moved.position, Vec2::new(4096.0 * 60.0 - 26.0, 4096.0 * 52.0 - 26.0));
}
