use super::quarters::Quarters;
use super::seal::seal_thin_walls;
use super::stencil::{SAMPLES, Stencil, fill_span};
use crate::geometry::{CellRect, Vec2};
use crate::grid::{Cell, Grid};

/// The cells, row by row, that best show a grid's walls with another number of columns and rows.
pub(super) fn stretch(grid: &Grid, columns: u32, rows: u32) -> Vec<Cell> {
    if (columns, rows) == (grid.columns(), grid.rows()) {
        return grid.cells().to_vec();
    }
    let (across, down) = (f64::from(columns) / f64::from(grid.columns()), f64::from(grid.rows()) / f64::from(rows));
    let (mut runs, mut scanned) = (Vec::new(), None);
    let walls = Stencil::fit(CellRect::sized(0, 0, columns, rows), true, &mut |line, bits| {
        let y = (f64::from(line) + 0.5) / f64::from(SAMPLES) * down;
        let row = (y as u32).min(grid.rows() - 1);
        if scanned.replace(row) != Some(row) {
            runs = wall_runs(grid.row(row));
        }
        bits.fill(0);
        for &(first, last, wall) in &runs {
            let (from, to) = wall.span(y.fract());
            fill_span(bits, (first + from) * across, (last + to) * across);
        }
    });
    let mut cells = walls.as_walls();
    let scale = Vec2::new(across, 1.0 / down);
    if (0.5..1.0).contains(&scale.x.min(scale.y)) {
        keep_thin_parts(grid, &mut cells, columns as usize, scale);
    }
    if scale.x.min(scale.y) < 1.0 {
        seal_thin_walls(grid, &mut cells, columns, rows);
    }
    cells
}

/// A wall or a passage one cell wide can fall between two larger cells and win neither. It gets the nearer one.
fn keep_thin_parts(grid: &Grid, cells: &mut [Cell], columns: usize, scale: Vec2) {
    let fitted = cells.to_vec();
    for (x, y) in grid.region().positions() {
        let index = |right: f64, down: f64| {
            ((f64::from(y) + down) * scale.y) as usize * columns + ((f64::from(x) + right) * scale.x) as usize
        };
        let (cell, corners) = (grid.get(x, y), [(0.1, 0.1), (0.9, 0.1), (0.1, 0.9), (0.9, 0.9)]);
        let opposite = if cell == Cell::Open { Cell::Blocked } else { Cell::Open };
        if cell.open_corner().is_none() && corners.iter().all(|&(right, down)| fitted[index(right, down)] == opposite) {
            cells[index(0.5, 0.5)] = cell;
        }
    }
}

/// The first and last column of each run of blocked cells, and of each half cell, with its part that is wall.
fn wall_runs(row: &[Cell]) -> Vec<(f64, f64, Quarters)> {
    let (mut runs, mut column) = (Vec::new(), 0.0);
    for run in row.chunk_by(|a, b| a == b && a.open_corner().is_none()) {
        if run[0] != Cell::Open {
            runs.push((column, column + run.len() as f64 - 1.0, !Quarters::open(run[0])));
        }
        column += run.len() as f64;
    }
    runs
}
