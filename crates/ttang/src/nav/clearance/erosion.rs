//! Morphological erosion of a terrain's empty cells by a disc, taken only at the points of a lattice.
//!
//! Lattice points are corners of cells, so all distances are whole numbers. The solid cells near a chunk are read a word
//! at a time and cut into rectangles: a full tile is one, and so is a run that repeats in the rows below it. Each
//! rectangle blocks one span of points in each lattice row that the disc reaches from it.

use crate::geometry::CellRect;
use crate::geometry::bits::{run, runs};
use crate::terrain::{MaskTile, Terrain};

/// A disc measured against a lattice of whole cells.
#[derive(Debug)]
pub(super) struct Erosion {
    /// The cells between lattice points.
    step: i32,
    /// For each vertical distance from a wall, the greatest horizontal one at which the disc still overlaps it.
    widths: Vec<i32>,
}

impl Erosion {
    pub fn new(step: i32, radius: f64) -> Self {
        let width = |down: i32| (radius * radius - f64::from(down * down)).sqrt().ceil() as i32 - 1;
        Self { step, widths: (0..radius.ceil() as i32).map(width).collect() }
    }

    /// The free ones among some points of one chunk, the first of which is the chunk's own first.
    pub fn free_rows(&self, terrain: &Terrain, points: CellRect) -> [u64; 64] {
        let (mask, edges, reach) = (terrain.mask(), terrain.edges(), self.widths[0]);
        let mut rows = [0; 64];
        rows[..points.height() as usize].fill(run(0, points.width() as i32));

        let (left, top) = (points.x0 * self.step, points.y0 * self.step);
        let near = CellRect::new(left, top, (points.x1 - 1) * self.step, (points.y1 - 1) * self.step).grown(reach + 1);
        if mask.uniform(near) == Some(true) {
            return [0; 64];
        }
        let mut block = |wall: CellRect| self.block(&mut rows, wall.translated(-left, -top));
        let CellRect { x1: width, y1: height, .. } = mask.bounds();
        for (is_solid, side) in [
            (edges.left, CellRect::new(-1, 0, 0, height)),
            (edges.right, CellRect::new(width, 0, width + 1, height)),
            (edges.top, CellRect::new(0, -1, width, 0)),
            (edges.bottom, CellRect::new(0, height, width, height + 1)),
        ] {
            if is_solid && side.intersects(near) {
                block(side);
            }
        }
        for (column, row) in near.intersection(mask.bounds()).blocks::<()>(64, 64).positions() {
            let (x, y) = (64 * column, 64 * row);
            match mask.tile(column, row) {
                MaskTile::Empty => {}
                MaskTile::Full => block(CellRect::sized(x, y, 64, 64)),
                MaskTile::Mixed(words) => {
                    let (wanted, end) = (run(near.x0 - x, near.x1 - x), (near.y1 - y).min(64));
                    let mut first = (near.y0 - y).max(0);
                    while first < end {
                        let word = words[first as usize] & wanted;
                        let last = (first + 1..end).find(|&next| words[next as usize] & wanted != word).unwrap_or(end);
                        runs(word)
                            .for_each(|run| block(CellRect::new(x + run.start, y + first, x + run.end, y + last)));
                        first = last;
                    }
                }
            }
        }
        rows
    }

    /// Clears the points that are too near a wall, which is given in cells from the chunk's first point.
    fn block(&self, rows: &mut [u64; 64], wall: CellRect) {
        let (step, reach) = (self.step, self.widths[0]);
        // The number of lattice lines before a coordinate. The half keeps the product clear of rounding.
        let per_cell = 1.0 / f64::from(step);
        let lines_before = |cells: i32| ((f64::from(cells + step) - 0.5) * per_cell) as i32;
        for y in lines_before(wall.y0 - reach).max(0)..lines_before(wall.y1 + reach + 1).min(64) {
            let width = self.widths[(wall.y0 - y * step).max(y * step - wall.y1).max(0) as usize];
            rows[y as usize] &= !run(lines_before(wall.x0 - width), lines_before(wall.x1 + width + 1));
        }
    }
}
