use std::ops::Range;

use super::blocks::{Blocks, SIDE, Square, covering};
use super::error::{TileError, at_most};
use super::map::TileMap;
use super::tile::Tile;
use crate::geometry::CellRect;

/// The most cells that one call reads or writes.
const MOST_CELLS: usize = 1 << 26;

/// The most blocks in a map, which take 300 to 800 MiB.
pub(super) const MOST_BLOCKS: usize = 1 << 18;

/// How many recently seen tiles a bulk write remembers the variants of.
const REMEMBERED: usize = 1024;

impl TileMap {
    /// Puts a tile in a cell, which may lie outside the map's frame, in place of its whole stack. On an IntGrid, no tile
    /// also clears the cell's value.
    pub fn set(&mut self, layer: usize, column: i32, row: i32, tile: Tile) -> Result<(), TileError> {
        let cell = CellRect::sized(column, row, 1, 1);
        self.layer(layer)?.layout.check(cell)?;
        if !self.is_plain(layer) {
            return self.write_by_hand(layer, cell, &[tile], 0);
        }
        let (old, new) = (self.layers[layer].variant_at(column, row), self.variant(layer, tile, column, row)?);
        if old == new {
            return Ok(());
        }
        if old == 0 {
            self.make_room(1)?;
        }
        let target = &mut self.layers[layer];
        let (slot, line) = target.layout.slot(column, row);
        target.cells.set(slot as i32, line as i32, new);
        target.extent = target.extent.union(cell);
        target.changes.stamp(cell);
        let ((x, y), (dx, dy)) = (target.layout.anchor(slot as i32, line as i32), target.shift());
        let area = target.variants.list[old as usize].area.union(target.variants.list[new as usize].area);
        self.stamp(layer, area.translated(x + dx, y + dy));
        Ok(())
    }

    /// The tiles of a rectangle of cells, row by row.
    pub fn get_tiles(&self, layer: usize, cells: CellRect) -> Result<Vec<Tile>, TileError> {
        let layer = self.layer(layer)?;
        at_most(cells.area(), MOST_CELLS, "cells in one call")?;
        let (mut tiles, width) = (bytemuck::zeroed_vec::<Tile>(cells.area() as usize), cells.width() as usize);
        let index =
            |column: i32, row: i32| row.abs_diff(cells.y0) as usize * width + column.abs_diff(cells.x0) as usize;
        if layer.has_stacks() {
            let mut ranks = vec![0; tiles.len()];
            layer.each_landed(cells, &mut |column, row, node| {
                if node.rank >= ranks[index(column, row)] {
                    (ranks[index(column, row)], tiles[index(column, row)]) = (node.rank, node.tile);
                }
            });
        } else {
            layer.each_tile(cells, &mut |column, row, tile| tiles[index(column, row)] = tile);
        }
        Ok(tiles)
    }

    /// Replaces a rectangle of cells with `tiles`, given row by row.
    pub fn set_tiles(&mut self, layer: usize, cells: CellRect, tiles: &[Tile]) -> Result<(), TileError> {
        if tiles.len() as u64 != cells.area() {
            return Err(TileError::WrongCount { columns: cells.width(), rows: cells.height(), given: tiles.len() });
        }
        self.edit(layer, cells, tiles, cells.width() as usize)
    }

    /// Puts one tile in every cell of a rectangle.
    pub fn fill(&mut self, layer: usize, cells: CellRect, tile: Tile) -> Result<(), TileError> {
        at_most(cells.area(), MOST_CELLS, "cells in one call")?;
        self.edit(layer, cells, &vec![tile; cells.width().min(MOST_CELLS as u32) as usize], 0)
    }

    fn edit(&mut self, layer: usize, cells: CellRect, tiles: &[Tile], pitch: usize) -> Result<(), TileError> {
        self.layer(layer)?;
        if self.is_plain(layer) || cells.is_empty() {
            self.write(layer, cells, tiles, pitch)
        } else {
            self.write_by_hand(layer, cells, tiles, pitch)
        }
    }

    /// Writes tiles and nothing else. Each row of `cells` starts `pitch` tiles after the one before.
    pub(super) fn write(
        &mut self,
        layer: usize,
        cells: CellRect,
        tiles: &[Tile],
        pitch: usize,
    ) -> Result<(), TileError> {
        let layout = self.layer(layer)?.layout;
        if cells.is_empty() {
            return Ok(());
        }
        at_most(cells.area(), MOST_CELLS, "cells in one call")?;
        layout.check(cells)?;
        let mut given = Given { cells, tiles, pitch, recent: Recent([(0, 0); REMEMBERED]) };
        // Nothing may be written unless every tile is good. But an empty layer, as of a map that is being loaded, is
        // easily emptied again, so its tiles are read only once.
        if self.layers[layer].cells.count() > 0 {
            self.check(layer, &mut given)?;
        }
        let mut filled = CellRect::EMPTY;
        for (y, row) in (0..).zip(tiles.chunks(cells.width() as usize)) {
            let Some(first) = row.iter().position(|tile| !tile.is_empty()) else { continue };
            let last = row.iter().rposition(|tile| !tile.is_empty()).unwrap_or(first);
            let rows = if pitch == 0 { cells.height() } else { 1 };
            filled = filled.union(CellRect::sized(first as i32, y, (last + 1 - first) as u32, rows));
        }
        if !filled.is_empty() {
            self.make_room(filled.area() / (SIDE * SIDE) as u64 + u64::from(filled.width() + filled.height()) / 8 + 4)?;
        }
        let filled = filled.translated(cells.x0, cells.y0);
        let changed = filled.union(cells.intersection(self.layers[layer].extent));
        if changed.is_empty() {
            return Ok(());
        }

        let lines = layout.lines(changed);
        let mut top = lines.start;
        while top < lines.end {
            let bottom = lines.end.min(next_block(top));
            if let Err(error) = self.write_band(layer, changed, top..bottom, &mut given) {
                self.layers[layer].cells = Blocks::default();
                return self.check(layer, &mut given).and(Err(error));
            }
            top = bottom;
        }
        let target = &mut self.layers[layer];
        target.extent = target.extent.union(filled);
        self.stamp_cells(layer, changed);
        Ok(())
    }

    /// Gives every tile a variant, or names the first cell whose tile can have none.
    fn check(&mut self, layer: usize, Given { cells, tiles, recent, .. }: &mut Given) -> Result<(), TileError> {
        let mut index = 0;
        while let Some(known) = recent.first_unknown(&tiles[index..]) {
            index += known;
            let (x, y) = (index % cells.width() as usize, index / cells.width() as usize);
            recent.learn(tiles[index], self.variant(layer, tiles[index], cells.x0 + x as i32, cells.y0 + y as i32)?);
        }
        Ok(())
    }

    /// Writes the lines of one band block by block, since a slanted line reads a tile from each of many rows.
    ///
    /// It and its inner loops are functions of their own because a browser optimises WebAssembly only between calls.
    #[inline(never)]
    fn write_band(
        &mut self,
        layer: usize,
        changed: CellRect,
        lines: Range<i32>,
        given: &mut Given,
    ) -> Result<(), TileError> {
        let (layout, Given { cells, tiles, pitch, recent }) = (self.layers[layer].layout, given);
        let (mut left, mut right, mut stride) = (i32::MAX, i32::MIN, 0);
        // The slots that each line has left, and the index of the first one's tile.
        let mut rests = [(0, 0, 0); SIDE];
        for (line, rest) in lines.clone().zip(&mut rests) {
            let (slots, (across, down)) = layout.crossing(changed, line);
            if !slots.is_empty() {
                let (column, row) = layout.cell(slots.start.into(), line.into());
                *rest = (slots.start, slots.end, (row - cells.y0) as usize * *pitch + (column - cells.x0) as usize);
                (left, right) = (left.min(slots.start), right.max(slots.end));
                stride = down as isize * *pitch as isize + across as isize;
            }
        }
        while left < right {
            let (edge, mut square) = (next_block(left), Square::EMPTY);
            for (line, (first, end, index)) in lines.clone().zip(&mut rests) {
                let length = edge.min(*end) - *first;
                if length <= 0 {
                    continue;
                }
                let mut run = square.run(*first, line, length as usize);
                while let Some(known) = recent.look_up(tiles, index, stride, run) {
                    run = &mut run[known..];
                    recent.learn(tiles[*index], self.variant(layer, tiles[*index], cells.x0, cells.y0)?);
                }
                *first += length;
            }
            self.layers[layer].cells.write(left, lines.start, &square);
            left = edge;
        }
        Ok(())
    }

    #[inline(never)]
    fn variant(&mut self, layer: usize, tile: Tile, column: i32, row: i32) -> Result<u32, TileError> {
        let target = &mut self.layers[layer];
        target.variants.index(tile, None, &self.tileset, &target.layout).map_err(|error| error.at(column, row))
    }

    pub(super) fn block_count(&self) -> usize {
        self.layers.iter().map(|layer| layer.cells.count() + layer.values.count() + layer.colors.count()).sum()
    }

    pub(super) fn make_room_for(&self, cells: CellRect) -> Result<(), TileError> {
        self.make_room(covering(cells))
    }

    pub(super) fn make_room(&self, blocks: u64) -> Result<(), TileError> {
        at_most(self.block_count() as u64 + blocks, MOST_BLOCKS, "blocks of 32 x 32 cells with tiles in a map")
    }
}

/// The tiles of a bulk write. Each row of `cells` starts `pitch` tiles after the one before.
struct Given<'a> {
    cells: CellRect,
    tiles: &'a [Tile],
    pitch: usize,
    recent: Recent,
}

/// Recently seen tiles and their variants, each at a place that the tile decides.
struct Recent([(u32, u32); REMEMBERED]);

impl Recent {
    fn learn(&mut self, tile: Tile, variant: u32) {
        self.0[place_of(tile)] = (tile.0, variant);
    }

    #[inline(never)]
    fn first_unknown(&self, tiles: &[Tile]) -> Option<usize> {
        let mut index = 0;
        while index < tiles.len() && self.0[place_of(tiles[index])].0 == tiles[index].0 {
            index += 1;
        }
        (index < tiles.len()).then_some(index)
    }

    /// Fills `variants` from the tiles `stride` apart. If one is not known, `index` stops there and its place is returned.
    #[inline(never)]
    fn look_up(&self, tiles: &[Tile], index: &mut usize, stride: isize, variants: &mut [u32]) -> Option<usize> {
        let (mut at, mut done) = (*index, 0);
        while done < variants.len() {
            let (tile, variant) = self.0[place_of(tiles[at])];
            if tile != tiles[at].0 {
                break;
            }
            variants[done] = variant;
            (at, done) = (at.wrapping_add_signed(stride), done + 1);
        }
        *index = at;
        (done < variants.len()).then_some(done)
    }
}

/// The first slot or line of the block after this one's.
fn next_block(place: i32) -> i32 {
    (place | (SIDE as i32 - 1)) + 1
}

#[inline(always)]
fn place_of(tile: Tile) -> usize {
    (tile.0 ^ tile.0 >> 22) as usize % REMEMBERED
}
