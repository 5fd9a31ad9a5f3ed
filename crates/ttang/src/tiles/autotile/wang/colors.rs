//! The colour of each point of a layer: a cell's top left corner in a corner set, and otherwise the cell.
//!
//! A layer stores the colours that were painted. Any other point's is read from the tiles there, as a map from Tiled has
//! them. A paint also stores the colours round it before it replaces any tile, so no colour is ever read from a tile
//! that painting put down. That is why the order of painting does not matter, even where the nearest tile had to do.

use super::index::Index;
use super::set::WangKind;
use crate::tiles::Layer;

/// What a layer stores for a colour of the set with this index. 0 is a point that has not been painted.
#[inline]
pub(super) fn stored(set: usize, color: u8) -> u32 {
    (set as u32) << 8 | (u32::from(color) + 1)
}

impl Layer {
    /// The set and the colour that a cell has stored.
    pub(super) fn stored_color(&self, column: i32, row: i32) -> Option<(usize, u8)> {
        let number = self.colors.get(column, row);
        (number as u8).checked_sub(1).map(|color| ((number >> 8) as usize, color))
    }

    /// The colour at a place of the [lattice](crate::tiles::Layout::to_lattice), in the `nth` set.
    pub(super) fn wang_color(&self, nth: usize, index: &Index, (x, y): (i32, i32)) -> u8 {
        let (column, row) = self.layout.lattice_cell(x, y);
        if let Some((_, color)) = self.stored_color(column, row).filter(|&(set, _)| set == nth) {
            return if usize::from(color) <= index.set.colors.len() { color } else { 0 };
        }
        let colors = |dx: i32, dy: i32| {
            let (column, row) = self.layout.lattice_cell(x - dx, y - dy);
            index.colors_of(self.get(column, row))
        };
        if index.set.kind != WangKind::Corner {
            return colors(0, 0).map_or(0, |colors| index.cell_color(colors));
        }
        let corner = |(dx, dy, point): (i32, i32, usize)| Some(colors(dx, dy)?[point]).filter(|&color| color != 0);
        [(0, 0, 7), (1, 0, 1), (1, 1, 3), (0, 1, 5)].into_iter().find_map(corner).unwrap_or(0)
    }
}
