//! The walls as outlines and shapes to draw.

use super::scan::each_bit;
use super::{Cell, Grid, Wall};
use crate::geometry::{CellRect, Rect, Vec2};
use crate::query::Barrier;

/// One cell's stretch of the boundary between wall and open ground. On screen, the wall is on its right hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallEdge {
    /// Where it starts, in world units.
    pub from: Vec2,
    /// Where it ends.
    pub to: Vec2,
}

impl WallEdge {
    /// The point of the edge that is nearest to another.
    #[inline]
    pub fn closest_point(&self, point: Vec2) -> Vec2 {
        let way = self.to - self.from;
        self.from + way * (way.dot(point - self.from) / way.length_squared()).clamp(0.0, 1.0)
    }
}

impl Grid {
    /// Visits the edges of the walls in a region. The grid's border belongs to the cells just outside it, so all
    /// edges are in `grid.region().grown(1)`.
    pub fn each_edge(&self, region: CellRect, visit: impl FnMut(WallEdge)) {
        self.each_edge_of(region, |row| self.wall_bits(row), |column, row| self.get(column, row), visit);
    }

    /// [`Ground::each_face`](crate::query::Ground::each_face).
    pub(super) fn faces(&self, area: Rect, barrier: Barrier, visit: &mut dyn FnMut(Vec2, Vec2)) {
        let (columns, rows) = self.spans(area.min(), area.max(), Vec2::ZERO);
        let region = CellRect::new(columns.0, rows.0, columns.1 + 1, rows.1 + 1);
        let is_sight = barrier == Barrier::Sight && !self.legend().is_empty();
        let bits = |row| if is_sight { self.opaque_bits(row) } else { self.wall_bits(row) };
        let cell = |column, row| match self.region().contains(column, row) {
            true if is_sight => self.kind(column, row).sight(),
            _ => self.met(column, row),
        };
        self.each_edge_of(region, bits, cell, |edge| visit(edge.from, edge.to));
    }

    /// The edges of the walls that `cell` gives, of which there are none where `bits` are clear.
    fn each_edge_of<'a>(
        &self,
        region: CellRect,
        bits: impl Fn(i32) -> &'a [u64],
        cell: impl Fn(i32, i32) -> Cell,
        mut visit: impl FnMut(WallEdge),
    ) {
        // Clockwise: the corners that a side joins, the way to the neighbour, and that neighbour's facing side.
        const SIDES: [(u32, u32, i32, i32, u8); 4] =
            [(0, 1, 0, -1, 0b1100), (1, 3, 1, 0, 0b0101), (3, 2, 0, 1, 0b0011), (2, 0, -1, 0, 0b1010)];
        let region = region.intersection(self.region().grown(1));
        if region.is_empty() {
            return;
        }
        let mut visit_cell = |column, row| {
            let wall = Wall { corners: cell(column, row).wall_corners(), ..self.wall(column, row) };
            for (index, (from, to, x, y, facing)) in SIDES.into_iter().enumerate() {
                let end = if !wall.has_corner(from) {
                    continue;
                } else if !wall.has_corner(to) {
                    SIDES[(index + 1) % 4].1
                } else if cell(column + x, row + y).wall_corners() & facing != facing {
                    to
                } else {
                    continue;
                };
                visit(WallEdge { from: wall.corner(from), to: wall.corner(end) });
            }
            true
        };
        for row in region.y0..region.y1 {
            each_bit(bits(row), (region.x0, region.x1 - 1), false, |column| visit_cell(column, row));
        }
    }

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
