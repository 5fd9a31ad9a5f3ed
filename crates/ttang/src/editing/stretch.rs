use super::quarters::Quarters;
use super::seal::seal_thin_walls;
use super::stencil::{Crossings, SAMPLES, Stencil};
use crate::geometry::bits::{below, ones, runs};
use crate::geometry::{CellRect, Vec2};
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
    let scale = Vec2::new(across, 1.0 / down);
    if (0.5..1.0).contains(&scale.x.min(scale.y)) {
        keep_thin_parts(grid, &mut cells, columns as usize, scale);
    }
    if scale.x.min(scale.y) < 1.0 {
        seal_thin_walls(grid, &mut cells, columns, rows);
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

/// A wall or a passage one cell wide can fall between two larger cells and win neither. It gets the nearer one.
fn keep_thin_parts(grid: &Grid, cells: &mut [Cell], columns: usize, scale: Vec2) {
    let fitted = cells.to_vec();
    // The new cells under the near side, the middle and the far side of an old one.
    let under = |at: u32, scale: f64| [0.1, 0.5, 0.9].map(|part| ((f64::from(at) + part) * scale) as usize);
    let across: Vec<_> = (0..grid.columns()).map(|x| under(x, scale.x)).collect();
    for y in 0..grid.rows() {
        let [top, middle, bottom] = under(y, scale.y).map(|row| row * columns);
        for (&cell, &[left, centre, right]) in grid.row(y).iter().zip(&across) {
            let lost_to = fitted[top + left];
            if matches!((cell, lost_to), (Cell::Open, Cell::Blocked) | (Cell::Blocked, Cell::Open))
                && [top + right, bottom + left, bottom + right].iter().all(|&corner| fitted[corner] == lost_to)
            {
                cells[middle + centre] = cell;
            }
        }
    }
}
