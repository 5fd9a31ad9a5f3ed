//! What a rule reads in one layer: its tiles, or its IntGrid values.

use crate::geometry::{CellRect, PixelRect, Vec2};
use crate::tiles::{Layer, Tile, TileMap};

/// Stands for every IntGrid value that no rule lists.
const UNLISTED: Tile = Tile(Tile::MAX_ID);

/// The tiles or the values of one layer. A value is handed over as if it were a tile with that id.
#[derive(Clone, Debug)]
pub struct Source {
    /// The layer's index in the map.
    pub index: usize,
    /// For values, those that rules list, in rising order.
    pub values: Option<Vec<u32>>,
}

impl Source {
    #[inline]
    pub fn layer<'a>(&self, map: &'a TileMap) -> &'a Layer {
        &map.layers()[self.index]
    }

    /// Covers every cell that holds anything.
    pub fn extent(&self, map: &TileMap) -> CellRect {
        self.layer(map).extent()
    }

    /// Hands over what one cell holds, if anything, from the back.
    #[inline]
    pub fn each_at(&self, map: &TileMap, column: i32, row: i32, each: &mut dyn FnMut(Tile)) {
        let held = match self.values {
            Some(_) => self.kind(self.layer(map).int_grid_value(column, row)),
            None if self.layer(map).has_stacks() => {
                return self.layer(map).each_tile(CellRect::sized(column, row, 1, 1), &mut |_, _, tile| each(tile));
            }
            None => self.layer(map).get(column, row),
        };
        if held != Tile::EMPTY {
            each(held);
        }
    }

    /// Hands over the column, row and content of each of these cells that is not empty.
    pub fn each_in(&self, map: &TileMap, cells: CellRect, each: &mut dyn FnMut(i32, i32, Tile)) {
        match self.values {
            Some(_) => self.layer(map).each_int_grid_value(cells, &mut |x, y, value| each(x, y, self.kind(value))),
            None => self.layer(map).each_tile(cells, each),
        }
    }

    /// Hands over at least each different thing that these cells hold.
    pub fn each_kind(&self, map: &TileMap, cells: CellRect, each: &mut dyn FnMut(Tile)) {
        match &self.values {
            Some(listed) => listed.iter().copied().map(Tile).chain([UNLISTED]).for_each(each),
            None => self.layer(map).each_kind_of_tile(cells, each),
        }
    }

    /// As [`Layer::each_anchored_in`]. A value fills its cell, so it is given no anchor.
    #[inline]
    pub fn each_anchored_in(
        &self,
        map: &TileMap,
        area: PixelRect,
        each: &mut dyn FnMut(i32, i32, Vec2, Tile) -> bool,
    ) -> bool {
        if self.values.is_none() {
            return self.layer(map).each_anchored_in(area, each);
        }
        let (layout, mut goes_on) = (self.layer(map).layout(), true);
        let slots = layout.slots_in(area);
        if slots.is_empty() {
            return true;
        }
        let corners = [slots.x0, slots.x1 - 1]
            .map(|slot| [slots.y0, slots.y1 - 1].map(|line| layout.cell(slot.into(), line.into())));
        let cells =
            corners.as_flattened().iter().fold(CellRect::EMPTY, |all, &(x, y)| all.union(CellRect::sized(x, y, 1, 1)));
        let cells = if layout.is_rectangular() { cells } else { cells.grown(2) };
        self.each_in(map, cells, &mut |column, row, kind| goes_on = goes_on && each(column, row, Vec2::ZERO, kind));
        goes_on
    }

    #[inline]
    fn kind(&self, value: u32) -> Tile {
        let is_listed = self.values.as_ref().is_some_and(|listed| listed.binary_search(&value).is_ok());
        if is_listed || value == 0 { Tile(value) } else { UNLISTED }
    }
}
