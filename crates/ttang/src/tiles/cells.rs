use super::blocks::SIDE;
use super::error::{TileError, at_most};
use super::map::TileMap;
use super::tile::Tile;
use crate::geometry::CellRect;

/// The most cells that one call writes.
const MOST_CELLS: usize = 1 << 26;

/// The most blocks in a map, which take about 550 MiB.
const MOST_BLOCKS: usize = 1 << 18;

/// How many recently seen tiles a bulk write remembers the forms of.
const REMEMBERED: usize = 1024;

impl TileMap {
    /// Puts a tile in a cell, which may lie outside the map's frame.
    pub fn set(&mut self, layer: usize, column: i32, row: i32, tile: Tile) -> Result<(), TileError> {
        let cell = CellRect::sized(column, row, 1, 1);
        self.layer(layer)?.layout.check(cell)?;
        let (old, new) = (self.layers[layer].form_at(column, row), self.form(layer, tile, column, row)?);
        if old == new {
            return Ok(());
        }
        if old == 0 {
            self.make_room(1)?;
        }
        let target = &mut self.layers[layer];
        let (slot, line) = target.layout.slot(column, row);
        target.cells.write(slot as i32, line as i32, &[new]);
        target.extent = target.extent.union(cell);
        target.changes.stamp(cell);
        let ((x, y), (dx, dy)) = (target.layout.anchor(slot as i32, line as i32), target.shift());
        let area = target.forms.list[old as usize].area.union(target.forms.list[new as usize].area);
        self.stamp(layer, area.translated(x + dx, y + dy));
        Ok(())
    }

    /// Replaces a rectangle of cells with `tiles`, given row by row.
    pub fn set_tiles(&mut self, layer: usize, cells: CellRect, tiles: &[Tile]) -> Result<(), TileError> {
        if tiles.len() as u64 != cells.area() {
            return Err(TileError::WrongCount { columns: cells.width(), rows: cells.height(), given: tiles.len() });
        }
        self.write(layer, cells, tiles, cells.width() as usize)
    }

    /// Puts one tile in every cell of a rectangle.
    pub fn fill(&mut self, layer: usize, cells: CellRect, tile: Tile) -> Result<(), TileError> {
        at_most(cells.area(), MOST_CELLS, "cells in one call")?;
        self.write(layer, cells, &vec![tile; cells.width().min(MOST_CELLS as u32) as usize], 0)
    }

    /// Each row of `cells` starts `pitch` tiles after the one before.
    fn write(&mut self, layer: usize, cells: CellRect, tiles: &[Tile], pitch: usize) -> Result<(), TileError> {
        let layout = self.layer(layer)?.layout;
        if cells.is_empty() {
            return Ok(());
        }
        at_most(cells.area(), MOST_CELLS, "cells in one call")?;
        layout.check(cells)?;
        // The forms of recently seen tiles, each at a place that its tile decides.
        let mut recent = [(0, 0); REMEMBERED];

        // Nothing is written until every tile is known to be good.
        let mut filled = CellRect::EMPTY;
        for (y, row) in (0..).zip(tiles.chunks(cells.width() as usize)) {
            let Some(first) = row.iter().position(|tile| !tile.is_empty()) else { continue };
            let last = row.iter().rposition(|tile| !tile.is_empty()).unwrap_or(first);
            let mut x = first;
            while x <= last {
                let (tile, entry) = (row[x], &mut recent[place_of(row[x])]);
                if entry.0 != tile.0 {
                    *entry = (tile.0, self.form(layer, tile, cells.x0 + x as i32, cells.y0 + y)?);
                }
                x += 1;
            }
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

        let mut forms = [0; SIDE];
        for line in layout.lines(changed) {
            let (mut slots, (across, down)) = layout.crossing(changed, line);
            let (column, row) = layout.cell(slots.start.into(), line.into());
            let stride = down as isize * pitch as isize + across as isize;
            let mut index = (row - cells.y0) as usize * pitch + (column - cells.x0) as usize;
            while !slots.is_empty() {
                let run = &mut forms[..slots.len().min(SIDE - slots.start as usize % SIDE)];
                for value in run.iter_mut() {
                    let (tile, entry) = (tiles[index], &mut recent[place_of(tiles[index])]);
                    if entry.0 != tile.0 {
                        *entry = (tile.0, self.form(layer, tile, column, row)?);
                    }
                    *value = entry.1;
                    index = index.wrapping_add_signed(stride);
                }
                self.layers[layer].cells.write(slots.start, line, run);
                slots.start += run.len() as i32;
            }
        }
        let target = &mut self.layers[layer];
        target.extent = target.extent.union(filled);
        target.changes.stamp(changed);
        self.stamp(layer, self.layers[layer].painted_by(changed));
        Ok(())
    }

    #[inline(never)]
    fn form(&mut self, layer: usize, tile: Tile, column: i32, row: i32) -> Result<u32, TileError> {
        let target = &mut self.layers[layer];
        target.forms.index(tile, None, &self.tileset, &target.layout).map_err(|error| match error {
            TileError::UnknownTile(id) => TileError::UnknownTileAt { id, column, row },
            other => other,
        })
    }

    fn make_room(&self, blocks: u64) -> Result<(), TileError> {
        let held: usize = self.layers.iter().map(|layer| layer.cells.count()).sum();
        at_most(held as u64 + blocks, MOST_BLOCKS, "blocks of 32 x 32 cells with tiles in a map")
    }
}

#[inline(always)]
fn place_of(tile: Tile) -> usize {
    (tile.0 ^ tile.0 >> 22) as usize % REMEMBERED
}
