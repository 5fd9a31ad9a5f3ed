//! Setting and erasing tiles by hand on a layer that has stacks or takes part in autotiling.

use super::MOST_CELLS;
use crate::geometry::CellRect;
use crate::tiles::blocks::slots;
use crate::tiles::error::at_most;
use crate::tiles::{Tile, TileError, TileMap};

impl TileMap {
    /// Takes all that a rectangle of a layer holds out of the map: tiles, stacks, IntGrid values, Wang colours, and
    /// the rules of the areas that lie inside it. No rule is run, so this is how a level is dropped. Placed tiles stay.
    ///
    /// # Errors
    /// If there is no such layer.
    pub fn clear(&mut self, layer: usize, cells: CellRect) -> Result<(), TileError> {
        self.remove_rules(layer, cells)?;
        let target = &mut self.layers[layer];
        let (cells, mut held) = (cells.intersection(target.extent), Vec::new());
        if cells.is_empty() {
            return Ok(());
        }
        target.values.clear(slots(cells));
        target.colors.clear(slots(cells));
        if target.layout.is_rectangular() {
            target.cells.clear(slots(cells));
        } else {
            target.each_tile(cells, &mut |column, row, _| held.push(target.layout.slot(column, row)));
            held.into_iter().for_each(|(slot, line)| target.cells.set(slot as i32, line as i32, 0));
        }
        self.stamp_cells(layer, cells);
        Ok(())
    }

    /// Whether a layer's cells hold one tile each, on which nothing else depends.
    #[inline]
    pub(in crate::tiles) fn is_plain(&self, layer: usize) -> bool {
        let (layer, autotiles) = (&self.layers[layer], &self.autotiles);
        !layer.has_stacks()
            && layer.values.count() + layer.colors.count() == 0
            && autotiles.legends.iter().all(|legend| legend.0 != layer.id)
            && autotiles.areas.iter().all(|area| area.killer != Some(layer.id))
    }

    /// Gives `cells` exactly these tiles, and brings along what depends on them. Each row starts `pitch` tiles after
    /// the one before.
    #[inline(never)]
    pub(in crate::tiles) fn write_by_hand(
        &mut self,
        layer: usize,
        cells: CellRect,
        tiles: &[Tile],
        pitch: usize,
    ) -> Result<(), TileError> {
        let legend = self.int_grid_legend(layer).unwrap_or_default();
        let swatches: Vec<_> =
            legend.iter().filter(|entry| !entry.tile.is_empty()).map(|entry| (entry.tile.id(), entry.value)).collect();
        let target = &self.layers[layer];
        let valued = match (swatches.is_empty(), target.values.count()) {
            (true, 0) => CellRect::EMPTY,
            (true, _) => cells.intersection(target.extent),
            (false, _) => cells,
        };
        at_most(valued.area(), MOST_CELLS, "cells of an IntGrid in one call")?;
        self.replace_stacks(layer, cells, tiles, pitch)?;
        self.forget_colors(layer, cells);

        let mut values = self.layers[layer].values.read(slots(valued));
        for ((column, row), value) in valued.positions().zip(&mut values) {
            let tile = tiles[(row - cells.y0) as usize * pitch + (column - cells.x0) as usize];
            if tile.is_empty() || !swatches.is_empty() {
                *value = swatches.iter().find(|swatch| swatch.0 == tile.id()).map_or(0, |swatch| swatch.1);
            }
        }
        if self.change_values(layer, valued, &values)? {
            // The rules have had their say on these cells too, and the caller's tiles come last.
            self.replace_stacks(layer, cells, tiles, pitch)?;
        }
        let id = self.layers[layer].id;
        self.repair(&|area| if area.killer == Some(id) { cells } else { CellRect::EMPTY })
    }

    /// Takes away every tile that lands in `cells`, whichever cell owns it, and writes these.
    fn replace_stacks(&mut self, layer: usize, cells: CellRect, tiles: &[Tile], pitch: usize) -> Result<(), TileError> {
        let spared = self.layers[layer].spared_by(cells);
        self.write(layer, cells, tiles, pitch)?;
        for (column, row, pieces) in spared {
            let target = &mut self.layers[layer];
            let below = if cells.contains(column, row) { target.cells.get(column, row) } else { 0 };
            let number = pieces.iter().try_fold(below, |below, piece| target.push(&self.tileset, below, piece))?;
            target.cells.set(column, row, number);
            self.stamp_cells(layer, CellRect::sized(column, row, 1, 1));
        }
        Ok(())
    }
}
