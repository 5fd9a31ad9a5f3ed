//! The walls as shapes to draw. [`Grid::each_edge`] gives their outline.

use super::{Cell, Grid};
use crate::geometry::{CellRect, Vec2};

impl Grid {
    /// Visits the walls of a region as quadrilaterals that do not overlap: one for each run of blocked cells in a row,
    /// and one, with a corner twice, for each half cell.
    pub fn each_wall_shape(&self, region: CellRect, mut visit: impl FnMut([Vec2; 4])) {
        let region = region.intersection(self.region());
        for row in region.y0..region.y1 {
            let (cells, mut column) = (&self.row(row as u32)[region.x0 as usize..region.x1 as usize], region.x0);
            for run in cells.chunk_by(|a, b| a == b && a.open_corner().is_none()) {
                let mut wall = self.wall(column, row);
                column += run.len() as i32;
                wall.max = self.wall(column - 1, row).max;
                if run[0] != Cell::Open {
                    visit(
                        [0, 1, 3, 2].map(|index| wall.corner(if wall.has_corner(index) { index } else { index ^ 1 })),
                    );
                }
            }
        }
    }

    /// How much of each block of `step` × `step` cells in a region is wall, from 0 to 255, row by row. It shows a grid
    /// whose cells are smaller than the screen's pixels.
    pub fn wall_shares(&self, region: CellRect, step: u16) -> Vec<u8> {
        let (region, step) = (region.intersection(self.region()), usize::from(step.max(1)));
        let (mut shares, mut halves) = (Vec::new(), vec![0u32; region.width() as usize]);
        for top in (region.y0..region.y1).step_by(step) {
            let rows = top..region.y1.min(top + step as i32);
            halves.fill(0);
            for row in rows.clone() {
                for (halves, &cell) in halves.iter_mut().zip(&self.row(row as u32)[region.x0 as usize..]) {
                    *halves += u32::from(cell != Cell::Open) + u32::from(cell == Cell::Blocked);
                }
            }
            let share = |block: &[u32]| f64::from(block.iter().sum::<u32>()) / (block.len() * rows.len() * 2) as f64;
            shares.extend(halves.chunks(step).map(|block| (share(block) * 255.0).ceil() as u8));
        }
        shares
    }
}
