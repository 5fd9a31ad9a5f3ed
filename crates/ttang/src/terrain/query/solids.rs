use std::ops::Range;

use wide::f64x2;

use super::course::Area;
use crate::geometry::lanes::{doubles, floors, lanes};
use crate::geometry::{CellRect, Cells, Rect, bits};
use crate::terrain::{Edges, Mask, MaskTile, Terrain};

/// An overlap no deeper than this is rounding, and counts as touching.
pub(super) const SLOP: f64 = 1e-7;

/// A body smaller than this moves as a point.
pub(super) const POINT: f64 = 1e-5;

/// A mask together with the rule for what lies outside it.
#[derive(Clone, Copy)]
pub(crate) struct Solids<'a> {
    pub mask: &'a Mask,
    pub edges: Edges,
}

impl Terrain {
    #[inline]
    pub(in crate::terrain) fn solids(&self) -> Solids<'_> {
        Solids { mask: self.mask(), edges: self.edges() }
    }
}

impl Solids<'_> {
    /// The solid parts of the outside.
    pub fn outside(self) -> impl Iterator<Item = Area> {
        let Area { min, max } = self.mask.bounds().into();
        self.edges.walls(min, max).map(|[min, max]| Area { min, max })
    }

    #[inline]
    pub fn is_solid(self, x: i32, y: i32) -> bool {
        self.edges.at(self.mask.bounds(), x, y).unwrap_or_else(|| self.mask.get(x, y))
    }

    /// The cells that a box overlaps, at least one. The ring of cells round the map stands for all beyond it.
    pub fn cells_under(self, rect: Rect) -> CellRect {
        let size = lanes(Area::from(self.mask.bounds()).max);
        let (slop, low, high) = (doubles(SLOP), lanes(rect.min()), lanes(rect.max()));
        let [x0, y0] = floors((low + slop).fast_max(-f64x2::ONE).fast_min(size));
        let [x1, y1] = floors(-(high - slop).fast_max(f64x2::ZERO).fast_min(size + f64x2::ONE));
        CellRect::new(x0, y0, (-x1).max(x0 + 1), (-y1).max(y0 + 1))
    }

    pub fn overlaps(self, rect: Rect) -> bool {
        self.any(self.cells_under(rect))
    }

    /// The 64 cells from (x, y) rightwards, the first in bit 0.
    pub fn word(self, x: i32, y: i32) -> u64 {
        let (all, map) = (|solid: bool| if solid { u64::MAX } else { 0 }, self.mask.bounds());
        let between_sides = match y {
            ..0 => all(self.edges.top),
            _ if y >= map.y1 => all(self.edges.bottom),
            _ => self.mask.word(x, y),
        };
        between_sides & bits::run(-x, map.x1 - x)
            | all(self.edges.left) & bits::run(0, -x)
            | all(self.edges.right) & bits::run(map.x1 - x, 64)
    }

    /// Whether any of the cells is solid.
    pub fn any(self, cells: CellRect) -> bool {
        (cells.x0 >> 6..=(cells.x1 - 1) >> 6).any(|tx| {
            let wanted = bits::run(cells.x0 - 64 * tx, cells.x1 - 64 * tx);
            self.stacked(tx, cells.y0..cells.y1, wanted) != 0
        })
    }

    /// Whether all of the cells are solid.
    pub fn all(self, cells: CellRect) -> bool {
        let is_full = |(tx, ty): (i32, i32)| {
            let part = cells.intersection(CellRect::sized(64 * tx, 64 * ty, 64, 64));
            let wanted = bits::run(0, part.x1 - part.x0);
            let is_in_map = part.intersection(self.mask.bounds()) == part;
            is_in_map && matches!(self.mask.tile(tx, ty), MaskTile::Full)
                || (part.y0..part.y1).all(|y| self.word(part.x0, y) & wanted == wanted)
        };
        cells.blocks::<Cells>(64, 64).positions().all(is_full)
    }

    /// The first solid cell that a box overlaps, row by row.
    pub fn cell_in(self, rect: Rect) -> Option<(i32, i32)> {
        let cells = Some(self.cells_under(rect)).filter(|&cells| self.any(cells))?;
        let y = (cells.y0..cells.y1).find(|&y| self.any(CellRect::new(cells.x0, y, cells.x1, y + 1)))?;
        Some(((cells.x0..cells.x1).find(|&x| self.is_solid(x, y))?, y))
    }

    /// Which of the `wanted` columns from 64 `tx` have a solid cell in any of the rows.
    pub fn stacked(self, tx: i32, rows: Range<i32>, wanted: u64) -> u64 {
        let height = self.mask.height() as i32;
        let (past_left, past_right) = (bits::run(-64 * tx, 64), bits::run(self.mask.width() as i32 - 64 * tx, 64));
        let when = |solid: bool, bits: u64| if solid { bits } else { 0 };
        let capped = (self.edges.top && rows.start < 0) || (self.edges.bottom && rows.end > height);
        let mut found = when(self.edges.left, !past_left)
            | when(self.edges.right, past_right)
            | when(capped, past_left & !past_right);
        let (mut y, end) = (rows.start.max(0), rows.end.min(height));
        while y < end && found & wanted != wanted {
            let next = ((y | 63) + 1).min(end);
            found |= match self.mask.tile(tx, y >> 6) {
                MaskTile::Mixed(rows) => {
                    rows.iter().skip(y as usize & 63).take((next - y) as usize).fold(0, |all, row| all | row)
                }
                uniform => uniform.rows()[0],
            };
            y = next;
        }
        found & wanted
    }
}
