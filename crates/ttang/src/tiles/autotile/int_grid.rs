//! IntGrids: a number in each cell of a layer, such as 1 for rock and 2 for water, which rules and colliders read.

use super::MOST_CELLS;
use crate::geometry::CellRect;
use crate::tiles::blocks::{MOST_NUMBER, changed, slots};
use crate::tiles::error::{at_most, within};
use crate::tiles::{Layer, Tile, TileError, TileMap};

/// One value that an IntGrid may hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IntGridEntry {
    /// From 1.
    pub value: u32,
    /// Empty where it has none.
    pub name: String,
    /// On a layer with no rules, the tile that shows the value. Setting either then sets the other.
    pub tile: Tile,
}

impl Layer {
    /// The IntGrid value of a cell, which may be any cell at all. 0 is none.
    #[inline]
    pub fn int_grid_value(&self, column: i32, row: i32) -> u32 {
        self.values.get(column, row)
    }

    /// Hands over the column, row and IntGrid value of each of these cells that has one, row by row. Values lie within
    /// [`extent`](Self::extent), and their edits are among [`changes`](Self::changes).
    pub fn each_int_grid_value(&self, cells: CellRect, each: &mut dyn FnMut(i32, i32, u32)) {
        self.values.each(slots(cells), &mut |column, row, value| {
            each(column, row, value);
            true
        });
    }
}

impl TileMap {
    /// Makes a layer an IntGrid that may hold these values, or gives it another legend.
    ///
    /// # Errors
    /// If there is no such layer, or a value is not from 1 to 2²⁴ − 1.
    pub fn define_int_grid(&mut self, layer: usize, legend: Vec<IntGridEntry>) -> Result<(), TileError> {
        let id = self.layer(layer)?.id;
        legend.iter().try_for_each(|entry| within("an IntGrid value", entry.value, 1.0, MOST_NUMBER.into()))?;
        self.autotiles.legends.retain(|legend| legend.0 != id);
        self.autotiles.legends.push((id, legend));
        Ok(())
    }

    /// The values that a layer may hold, or `None` if it is not an IntGrid.
    pub fn int_grid_legend(&self, layer: usize) -> Option<&[IntGridEntry]> {
        let id = self.layers.get(layer)?.id;
        self.autotiles.legends.iter().find(|legend| legend.0 == id).map(|legend| &*legend.1)
    }

    /// The value with this name.
    ///
    /// # Errors
    /// If the layer is not an IntGrid, or has no such value.
    pub fn int_grid_value_named(&self, layer: usize, name: &str) -> Result<u32, TileError> {
        let entry = self.legend(layer)?.iter().find(|entry| entry.name == name && !name.is_empty());
        entry.map(|entry| entry.value).ok_or_else(|| self.unknown_value(layer, format!("\"{name}\"")))
    }

    /// The value in a cell, or 0.
    ///
    /// # Errors
    /// If the layer is not an IntGrid.
    pub fn get_int_grid(&self, layer: usize, column: i32, row: i32) -> Result<u32, TileError> {
        self.legend(layer).map(|_| self.layers[layer].int_grid_value(column, row))
    }

    /// The values of a rectangle of cells, row by row.
    ///
    /// # Errors
    /// If the layer is not an IntGrid, or the rectangle has more than 2²⁴ cells.
    pub fn get_int_grid_area(&self, layer: usize, cells: CellRect) -> Result<Vec<u32>, TileError> {
        self.legend(layer)?;
        at_most(cells.area(), MOST_CELLS, "cells of an IntGrid in one call")?;
        Ok(self.layers[layer].values.read(slots(cells)))
    }

    /// Gives a cell a value, or with 0 none, and repairs the tiles of every layer whose rules read the cell.
    ///
    /// # Errors
    /// As [`set_int_grid_area`](Self::set_int_grid_area).
    pub fn set_int_grid(&mut self, layer: usize, column: i32, row: i32, value: u32) -> Result<(), TileError> {
        self.set_int_grid_area(layer, CellRect::sized(column, row, 1, 1), &[value])
    }

    /// The same with one value for every cell of a rectangle.
    ///
    /// # Errors
    /// As [`set_int_grid_area`](Self::set_int_grid_area).
    pub fn fill_int_grid(&mut self, layer: usize, cells: CellRect, value: u32) -> Result<(), TileError> {
        at_most(cells.area(), MOST_CELLS, "cells of an IntGrid in one call")?;
        self.set_int_grid_area(layer, cells, &vec![value; cells.area() as usize])
    }

    /// The same with `values` given row by row. The rules run once, over the cells that the changes reach.
    ///
    /// # Errors
    /// If the layer is not an IntGrid, a value is not in its legend, or a cell is given one outside all the levels that
    /// the layer has rules for, where it would be a wall with no picture. Nothing has changed then.
    pub fn set_int_grid_area(&mut self, layer: usize, cells: CellRect, values: &[u32]) -> Result<(), TileError> {
        self.check_values(layer, cells, values)?;
        let (legend, mut known) = (self.legend(layer)?, [0; 16]);
        for &value in values {
            if known[value as usize % 16] != value && value != 0 {
                if legend.iter().all(|entry| entry.value != value) {
                    return Err(self.unknown_value(layer, value.to_string()));
                }
                known[value as usize % 16] = value;
            }
        }
        if legend.iter().any(|entry| !entry.tile.is_empty()) {
            let tile = |&value: &u32| legend.iter().find(|entry| entry.value == value).map(|entry| entry.tile);
            let tiles: Vec<_> = values.iter().map(|value| tile(value).unwrap_or_default()).collect();
            self.write(layer, cells, &tiles, cells.width() as usize)?;
        } else {
            self.check_inside_levels(layer, cells, values)?;
        }
        self.change_values(layer, cells, values).map(drop)
    }

    /// Writes values as a file has them, whether or not the legend does. No rule is run and no tile changes.
    ///
    /// # Errors
    /// If the layer is not an IntGrid, or a value is 2²⁴ or more.
    pub fn load_int_grid(&mut self, layer: usize, cells: CellRect, values: &[u32]) -> Result<(), TileError> {
        self.check_values(layer, cells, values)?;
        within("an IntGrid value", values.iter().copied().max().unwrap_or(0), 0.0, MOST_NUMBER.into())?;
        self.make_room_for(cells)?;
        let target = &mut self.layers[layer];
        target.extent = target.extent.union(target.values.put(slots(cells), values));
        target.changes.stamp(cells);
        Ok(())
    }

    /// Writes values and repairs what depends on them. Returns whether any differed.
    pub(super) fn change_values(&mut self, layer: usize, cells: CellRect, values: &[u32]) -> Result<bool, TileError> {
        let old = self.layers[layer].values.read(slots(cells));
        let edited = changed(cells, &old, values);
        if edited.is_empty() {
            return Ok(false);
        }
        self.make_room_for(edited)?;
        let (id, filled) = (self.layers[layer].id, self.layers[layer].values.put(slots(cells), values));
        let repaired = self.repair(&|area| match area.source == id && area.cells.intersects(edited) {
            true => edited.intersection(area.cells).grown(area.radius),
            false => CellRect::EMPTY,
        });
        let target = &mut self.layers[layer];
        if repaired.is_ok() {
            target.extent = target.extent.union(filled);
            target.changes.stamp(edited);
        } else {
            target.values.put(slots(cells), &old);
        }
        repaired.map(|()| true)
    }

    fn legend(&self, layer: usize) -> Result<&[IntGridEntry], TileError> {
        let own = self.layer(layer)?;
        self.int_grid_legend(layer).ok_or_else(|| {
            let grids = (0..self.layers.len()).filter(|&index| self.int_grid_legend(index).is_some());
            let names = grids.map(|index| format!("\"{}\"", self.layers[index].name()));
            TileError::NoIntGrid { layer: own.name().into(), others: super::listed(names.collect()) }
        })
    }

    fn check_values(&self, layer: usize, cells: CellRect, values: &[u32]) -> Result<(), TileError> {
        self.legend(layer)?;
        if values.len() as u64 != cells.area() {
            return Err(TileError::WrongCount { columns: cells.width(), rows: cells.height(), given: values.len() });
        }
        at_most(cells.area(), MOST_CELLS, "cells of an IntGrid in one call")?;
        if cells.is_empty() { Ok(()) } else { self.layers[layer].layout.check(cells) }
    }

    fn check_inside_levels(&self, layer: usize, cells: CellRect, values: &[u32]) -> Result<(), TileError> {
        let id = self.layers[layer].id;
        let levels = self.autotiles.areas.iter().filter(|area| area.source == id).map(|area| area.cells);
        if levels.clone().next().is_none() || levels.clone().any(|level| level.intersection(cells) == cells) {
            return Ok(());
        }
        let near: Vec<_> = levels.filter(|level| level.intersects(cells)).collect();
        let is_outside = |&((column, row), &value): &((i32, i32), &u32)| {
            value != 0 && !near.iter().any(|level| level.contains(column, row))
        };
        let outside = cells.positions().zip(values).find(is_outside);
        outside.map_or(Ok(()), |((column, row), _)| Err(TileError::OutsideLevels { column, row }))
    }

    fn unknown_value(&self, layer: usize, value: String) -> TileError {
        let entries = self.int_grid_legend(layer).unwrap_or_default().iter();
        let known = entries.map(|entry| format!("{} {}", entry.value, entry.name).trim_end().into());
        TileError::UnknownValue {
            layer: self.layers[layer].name().into(),
            value,
            known: super::listed(known.collect()),
        }
    }
}
