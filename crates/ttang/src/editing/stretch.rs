use super::coarse;
use crate::geometry::CellRect;
use crate::geometry::bits::{below, ones, runs};
use crate::grid::stencil::Quarters;
use crate::grid::stencil::{Crossings, SAMPLES, Stencil};
use crate::grid::{Cell, Grid};

/// The cells, row by row, that best show a grid's walls with another number of columns and rows.
pub(super) fn stretch(grid: &Grid, columns: u32, rows: u32) -> Vec<Cell> {
    if (columns, rows) == (grid.columns(), grid.rows()) {
        return grid.cells().to_vec();
    }
    let (across, down) = (f64::from(columns) / f64::from(grid.columns()), f64::from(grid.rows()) / f64::from(rows));
    let walls = Stencil::fit_outline(CellRect::sized(0, 0, columns, rows), true, &mut |row, crossings| {
        let heights: [_; SAMPLES as usize] = std::array::from_fn(|line| {
            let y = (f64::from(row * SAMPLES + line as u32) + 0.5) / f64::from(SAMPLES) * down;
            Line { byte: 1 << (8 * line), row: (y as u32).min(grid.rows() - 1), depth: y.fract() }
        });
        for lines in heights.chunk_by(|a, b| a.row == b.row) {
            cross_walls(grid.row(lines[0].row), lines, across, crossings);
        }
    });
    let mut cells = walls.as_walls();
    if columns < grid.columns() || rows < grid.rows() {
        coarse::repair(grid, &mut cells, columns, rows);
    }
    cells
}

/// A line of samples, and the row of the old grid that it runs along.
struct Line {
    byte: u64,
    row: u32,
    /// How far down that row it is, from 0 to 1.
    depth: f64,
}

/// Marks where lines that run along one row enter and leave its walls. An old cell is `across` new ones wide.
fn cross_walls(cells: &[Cell], lines: &[Line], across: f64, crossings: &mut Crossings) {
    let together = lines.iter().map(|line| line.byte).sum();
    for (cells, first) in cells.chunks(64).zip((0..).step_by(64)) {
        let blocked = Cell::alike(cells, &[Cell::Blocked; 64]);
        for run in runs(blocked) {
            crossings.add(f64::from(first + run.start) * across, together);
            crossings.add(f64::from(first + run.end) * across, together);
        }
        for half in ones(below(cells.len() as i32) & !blocked & !Cell::alike(cells, &[Cell::Open; 64])) {
            let wall = !Quarters::open(cells[half as usize]);
            for line in lines {
                let (from, to) = wall.span(line.depth);
                crossings.add((f64::from(first + half) + from) * across, line.byte);
                crossings.add((f64::from(first + half) + to) * across, line.byte);
            }
        }
    }
}
