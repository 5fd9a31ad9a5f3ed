//! Going to a snapshot. A first pass gives every incoming tile its variant, which is all that can fail and shows nowhere.
//! Then the differences are written as ordinary edits, so pictures and colliders follow through the change logs.

use super::record::{Record, number_of};
use super::snapshot::{Latest, LayerState, MapSnapshot};
use super::stacks;
use crate::geometry::CellRect;
use crate::history::Restored;
use crate::tiles::placements::Item;
use crate::tiles::stacks::STACK;
use crate::tiles::tileset::Tileset;
use crate::tiles::{Layer, Tile, TileError, TileMap};

impl TileMap {
    /// Goes back, or forward, to a snapshot of this or another map of the same shape. It costs what differs, and only
    /// that is drawn again. Layers that come back have their old ids, and placed tiles their old numbers.
    ///
    /// # Errors
    /// If the snapshot is of a map of another shape, or has a tile that this map's tilesets lack. Nothing has changed then.
    pub fn restore(&mut self, snapshot: &MapSnapshot) -> Result<Restored, TileError> {
        let present = self.snapshot();
        if present.shape != snapshot.shape {
            return Err(TileError::OtherMap);
        }
        let sources = snapshot.sources_in(&present);
        let mut made = Vec::new();
        for (wanted, source) in snapshot.layers.iter().zip(&sources) {
            if let &Some(index) = source {
                prepare(&mut self.layers[index], &self.tileset, wanted, &present.layers[index])?;
            } else {
                let mut layer = Layer::new(wanted.id, wanted.config.clone(), wanted.layout);
                prepare(&mut layer, &self.tileset, wanted, &wanted.emptied())?;
                made.push(layer);
            }
        }

        let mut restored = Restored::default();
        if !sources.iter().copied().eq((0..self.layers.len()).map(Some)) {
            for (_, gone) in present.layers.iter().enumerate().filter(|&(index, _)| !sources.contains(&Some(index))) {
                gone.emptied().cells.differences(&gone.cells, &mut |region, cells| restored.add(region, cells.len()));
                gone.stacks.keys().into_iter().for_each(|(x, y)| restored.add(CellRect::sized(x, y, 1, 1), 1));
            }
            self.arrange(&sources, made);
        }
        for (index, (wanted, source)) in snapshot.layers.iter().zip(sources).enumerate() {
            match source {
                Some(source) => self.write_state(index, wanted, &present.layers[source], &mut restored),
                None => self.write_state(index, wanted, &wanted.emptied(), &mut restored),
            }
            Latest::set(&self.layers[index], wanted);
        }
        Ok(restored)
    }

    /// Gives each index the layer that was at its source, or else the next of those that were made.
    fn arrange(&mut self, sources: &[Option<usize>], made: Vec<Layer>) {
        let is_moved = |&index: &usize| sources.get(index) != Some(&Some(index));
        (0..self.layers.len()).filter(is_moved).for_each(|index| self.stamp_layer(index));
        let (mut old, mut made) = (Vec::from_iter(self.layers.drain(..).map(Some)), made.into_iter());
        self.layers
            .extend(sources.iter().filter_map(|source| source.map_or_else(|| made.next(), |index| old[index].take())));
        for index in (0..self.layers.len()).filter(is_moved) {
            self.layers_made = self.layers_made.max(self.layers[index].id + 1);
            self.stamp_layer(index);
            // Sprites are cached by a layer's id, and a layer that is made again numbers its variants anew.
            self.renew_look(index);
        }
    }

    /// Edits a [`prepare`]d layer from one state into another.
    fn write_state(&mut self, index: usize, wanted: &LayerState, present: &LayerState, restored: &mut Restored) {
        self.restyle(index, wanted.config.style);
        wanted.cells.differences(&present.cells, &mut |region, cells| {
            let (layer, mut last) = (&mut self.layers[index], (0, 0));
            for &(column, row, tile) in cells {
                if tile != last.0 {
                    last = (
                        tile,
                        layer.variants.index(Tile(tile), None, &self.tileset, &layer.layout).unwrap_or_default(),
                    );
                }
                let (slot, line) = layer.layout.slot(column, row);
                layer.cells.set(slot as i32, line as i32, last.1);
            }
            self.stamp_cells(index, region);
            restored.add(region, cells.len());
        });
        // A cell counts once, however much of it differs.
        let has_same_tile = |column: i32, row: i32| wanted.cells.get(column, row) == present.cells.get(column, row);
        let mut stacked = CellRect::EMPTY;
        wanted.stacks.differences(&present.stacks, &mut |(column, row), bytes, _| {
            let (layer, cell) = (&mut self.layers[index], CellRect::sized(column, row, 1, 1));
            let number = stacks::number_of(layer, &self.tileset, bytes).unwrap_or_default();
            if number != 0 || layer.cells.get(column, row) >= STACK {
                layer.cells.set(column, row, number);
            }
            restored.add(cell, has_same_tile(column, row).into());
            // The cells come in no useful order, so only those close together share a stamp.
            if stacked.union(cell).area() > 256 {
                self.stamp_cells(index, std::mem::take(&mut stacked));
            }
            stacked = stacked.union(cell);
        });
        self.stamp_cells(index, stacked);
        for (nth, (new, old)) in wanted.painted.iter().zip(&present.painted).enumerate() {
            new.differences(old, &mut |region, cells| {
                let layer = &mut self.layers[index];
                let blocks = if nth == 0 { &mut layer.values } else { &mut layer.colors };
                cells.iter().for_each(|&(column, row, number)| blocks.set(column, row, number));
                layer.changes.stamp(region);
                let is_new = |&&(column, row, _): &&(i32, i32, u32)| {
                    has_same_tile(column, row) && wanted.stacks.get((column, row)) == present.stacks.get((column, row))
                };
                restored.add(region, cells.iter().filter(is_new).count());
            });
        }
        let mut added = Vec::new();
        wanted.placed.differences(&present.placed, &mut |key, new, _| {
            if let Some(item) = self.layers[index].placed.remove(number_of(key)) {
                self.stamp_placed(index, item);
            }
            let item = |record| item_of(&mut self.layers[index], &self.tileset, number_of(key), record).ok();
            added.extend(Record::from_bytes(new).and_then(item));
        });
        let layer = &mut self.layers[index];
        (layer.extent, layer.placed.next) = (wanted.extent, wanted.next);
        layer.placed.insert(&mut added, &layer.variants);
        added.into_iter().for_each(|item| self.stamp_placed(index, item));
        self.tidy_placed(index);
        self.layers[index].tidy_stacks();
    }
}

impl MapSnapshot {
    /// For each layer, the index of the same layer in `other`, if it has it.
    pub(super) fn sources_in(&self, other: &Self) -> Vec<Option<usize>> {
        let source = |index: usize| {
            let is_same =
                |&at: &usize| other.layers.get(at).is_some_and(|layer| layer.is_same_layer(&self.layers[index]));
            Some(index).filter(is_same).or_else(|| (0..other.layers.len()).find(is_same))
        };
        (0..self.layers.len()).map(source).collect()
    }
}

impl LayerState {
    /// The same layer with no tiles.
    pub(super) fn emptied(&self) -> Self {
        Self::empty(self.id, self.config.clone(), self.layout)
    }
}

/// Gives a variant to each tile that the layer will gain, or names one that can have none.
fn prepare(layer: &mut Layer, tileset: &Tileset, wanted: &LayerState, present: &LayerState) -> Result<(), TileError> {
    let (mut error, mut last) = (None, 0);
    wanted.cells.differences(&present.cells, &mut |_, cells| {
        for &(column, row, tile) in cells.iter().filter(|cell| std::mem::replace(&mut last, cell.2) != cell.2) {
            let variant = layer.variants.index(Tile(tile), None, tileset, &layer.layout);
            // Flips with no id would be read back as 0.
            let variant =
                variant.and_then(
                    |variant| if variant == 0 && tile != 0 { Err(TileError::UnknownTile(0)) } else { Ok(variant) },
                );
            error = error.take().or(variant.err().map(|error| error.at(column, row)));
        }
    });
    wanted.stacks.differences(&present.stacks, &mut |(column, row), bytes, _| {
        error = error.take().or(stacks::number_of(layer, tileset, bytes).err().map(|error| error.at(column, row)));
    });
    wanted.placed.differences(&present.placed, &mut |key, new, _| {
        let item = Record::from_bytes(new).map(|record| item_of(layer, tileset, number_of(key), record));
        error = error.take().or(item.and_then(Result::err));
    });
    error.map_or(Ok(()), Err)
}

fn item_of(layer: &mut Layer, tileset: &Tileset, number: u32, record: Record) -> Result<Item, TileError> {
    let ((x, y), variant) =
        (record.anchor(), layer.variants.index(record.tile(), Some(record.pose()), tileset, &layer.layout)?);
    Ok(Item { number, variant, x, y })
}
