//! The walls that belong to no tile, and so never change.

use super::cover::{self, Cover, Run};
use super::followed::Lattice;
use crate::geometry::{CellRect, Vec2};
use crate::grid::Cell;
use crate::tiles::collision::{Outline, Raster};

/// What outlines and rasters cover of each row of the grid.
#[derive(Clone, Debug, Default)]
pub struct Fixed {
    area: CellRect,
    rows: Vec<Vec<Run>>,
}

impl Fixed {
    pub fn new(lattice: Lattice, area: CellRect, outlines: &[Outline], rasters: &[Raster]) -> Self {
        let mut fixed = Self { area, rows: vec![Vec::new(); area.height() as usize] };
        outlines.iter().for_each(|outline| fixed.add_outline(lattice, outline));
        rasters.iter().for_each(|raster| fixed.add_raster(lattice, raster));
        fixed
    }

    pub fn row(&self, row: i32) -> &[Run] {
        &self.rows[(row - self.area.y0) as usize]
    }

    fn add_outline(&mut self, lattice: Lattice, outline: &Outline) {
        for run in cover::runs(&[outline.map(&|point| lattice.to_cells(point))], self.area, false) {
            self.rows[(run.row - self.area.y0) as usize].push(run);
        }
    }

    fn add_raster(&mut self, lattice: Lattice, raster: &Raster) {
        let side = f64::from(raster.cell_size);
        let (first, step) = (lattice.to_cells(raster.corner), lattice.to_cells(Vec2::new(side, side)));
        let is_aligned =
            !lattice.space.is_isometric && [first.x, first.y, step.x, step.y].iter().all(|n| n.fract() == 0.0);
        for (cells, row) in raster.rows.iter().zip(0u32..) {
            let (row, mut end) = (f64::from(row), 0.0);
            for alike in cells.chunk_by(|a, b| a == b && a.open_corner().is_none()) {
                let start = end;
                end += alike.len() as f64;
                if is_aligned && alike[0] == Cell::Blocked {
                    let (x, y) = (|x: f64| (first.x + x * step.x) as i32, |y: f64| (first.y + y * step.y) as i32);
                    self.add_block(CellRect::new(x(start), y(row), x(end), y(row + 1.0)));
                } else if alike[0] != Cell::Open {
                    let corner = raster.corner + Vec2::new(start, row) * side;
                    self.add_outline(lattice, &Outline::of_cell(alike[0], corner, Vec2::new(end - start, 1.0) * side));
                }
            }
        }
    }

    fn add_block(&mut self, cells: CellRect) {
        let CellRect { x0: start, y0, x1: end, y1, .. } = cells.intersection(self.area);
        for row in y0..y1 {
            self.rows[(row - self.area.y0) as usize].push(Run { row, start, end, cover: Cover::FULL });
        }
    }
}
