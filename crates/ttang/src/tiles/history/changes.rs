//! A tile map's changes as bytes. docs/reference/history.md has the format.

use std::sync::Arc;

use super::record::{Record, config_of, key_of, number_of, settings_of};
use super::snapshot::{LayerState, MapSnapshot};
use super::stacks;
use crate::geometry::CellRect;
use crate::history::BytesError::{Damaged, Memory};
use crate::history::{Kind, Plane, Reader, Restored, Trie, Writer};
use crate::tiles::blocks::{MOST_NUMBER, SIDE};
use crate::tiles::cells::MOST_BLOCKS;
use crate::tiles::error::at_most;
use crate::tiles::map::MOST_LAYERS;
use crate::tiles::placed::{MOST_NUMBERS, MOST_PLACED};
use crate::tiles::{LayerConfig, TileError, TileMap};

const CHANGES: Kind = Kind { magic: b"ttang-m", name: "a tile map's changes", newest: 1 };

/// Bits for the parts of a layer that follow, in this order.
const SETTINGS: u32 = 1;
const CELLS: u32 = 2;
const PLACED: u32 = 4;

impl TileMap {
    /// What has changed since a snapshot, for [`apply_changes`](Self::apply_changes) on a map that is still as the
    /// snapshot was. With a snapshot of the map as it was loaded, this is a saved game.
    pub fn changes_since(&self, snapshot: &MapSnapshot) -> Result<Vec<u8>, TileError> {
        let present = self.snapshot();
        if present.shape != snapshot.shape {
            return Err(TileError::OtherMap);
        }
        let mut writer = Writer::new(&CHANGES, 1);
        writer.word(snapshot.hash());
        writer.word(present.hash());
        writer.numbers(&[present.layers.len() as u32]);
        for (layer, source) in present.layers.iter().zip(present.sources_in(snapshot)) {
            if let Some(index) = source {
                writer.numbers(&[index as u32 + 1]);
                write_layer(&mut writer, layer, &snapshot.layers[index]);
            } else {
                writer.numbers(&[0, layer.config.name.len() as u32]);
                writer.bytes(layer.config.name.as_bytes());
                write_layer(&mut writer, layer, &LayerState::empty(0, LayerConfig::default(), layer.layout));
            }
        }
        Ok(writer.finish()?)
    }

    /// Applies what [`changes_since`](Self::changes_since) wrote, after which the two maps have the same hash.
    ///
    /// # Errors
    /// If the bytes are damaged, start from another map, or have a tile that the tilesets lack. Nothing has changed then.
    pub fn apply_changes(&mut self, bytes: &[u8]) -> Result<Restored, TileError> {
        let (mut reader, present) = (Reader::open(bytes, &CHANGES)?, self.snapshot());
        if reader.word()? != present.hash() {
            return Err(TileError::OtherTiles);
        }
        let (promised, count) = (reader.word()?, reader.number()?);
        at_most(count.into(), MOST_LAYERS, "layers in a map")?;
        let (mut unused, mut layers) = (Vec::from_iter(present.layers.iter().map(Some)), Vec::new());
        let (mut next_id, mut room) = (self.layers_made, MOST_BLOCKS.saturating_sub(self.block_count()));
        for _ in 0..count {
            let layer = if let Some(index) = reader.number()?.checked_sub(1) {
                let old = unused.get_mut(index as usize).and_then(Option::take).ok_or(Damaged)?;
                let layer = self.read_layer(&mut reader, LayerState::clone(old), &mut room)?;
                Some(layer).filter(|layer| layer.is_same_layer(old)).ok_or(Damaged)?
            } else {
                let length = reader.number()? as usize;
                let config = LayerConfig::named(str::from_utf8(reader.bytes(length)?).or(Err(Damaged))?);
                next_id += 1;
                self.read_layer(&mut reader, LayerState::empty(next_id - 1, config, *self.layout()), &mut room)?
            };
            layers.push(Arc::new(layer));
        }
        let next = MapSnapshot { shape: present.shape, layers };
        if !reader.is_done() || next.hash() != promised {
            return Err(Damaged.into());
        }
        self.restore(&next)
    }

    /// `room` is the number of blocks of cells that may still be added.
    fn read_layer(
        &self,
        reader: &mut Reader,
        mut layer: LayerState,
        room: &mut usize,
    ) -> Result<LayerState, TileError> {
        let parts = Some(reader.number()?).filter(|&parts| parts <= SETTINGS | CELLS | PLACED).ok_or(Damaged)?;
        if parts & SETTINGS != 0 {
            let config = config_of(std::mem::take(&mut layer.config.name), reader.numbers()?);
            config.style.check()?;
            if config.cell_size != layer.config.cell_size {
                layer.layout = self.layout_for(&config)?;
            }
            layer.config = config;
        }
        if parts & CELLS != 0 {
            let extent = CellRect::new(reader.signed()?, reader.signed()?, reader.signed()?, reader.signed()?);
            self.read_cells(reader, &mut layer, if extent.is_empty() { CellRect::EMPTY } else { extent }, room)?;
        }
        if parts & PLACED != 0 {
            read_placed(reader, &mut layer)?;
        }
        Ok(layer)
    }

    /// Reads all that cells hold, which `extent` is said to cover.
    fn read_cells(
        &self,
        reader: &mut Reader,
        layer: &mut LayerState,
        extent: CellRect,
        room: &mut usize,
    ) -> Result<(), TileError> {
        layer.layout.check(extent)?;
        let (old, allowed) = (layer.clone(), extent.union(layer.extent));
        let [values, colors] = &mut layer.painted;
        for (plane, most) in [(&mut layer.cells, u32::MAX), (values, MOST_NUMBER), (colors, MOST_NUMBER)] {
            let before = plane.block_count();
            plane.read_changes(reader, allowed, most, before + *room)?;
            *room -= plane.block_count().saturating_sub(before);
        }
        stacks::read_changes(&mut layer.stacks, reader, self.check_orthogonal().map_or(CellRect::EMPTY, |()| allowed))?;

        let (mut has_both, mut blocks) = (false, Trie::default());
        layer.stacks.differences(&old.stacks, &mut |(column, row), bytes, _| {
            has_both |= !bytes.is_empty() && layer.cells.get(column, row) != 0;
            blocks.set((column.div_euclid(SIDE as i32), row.div_euclid(SIDE as i32)), &[1]);
        });
        layer.cells.differences(&old.cells, &mut |_, cells| {
            has_both |= cells.iter().any(|&(x, y, tile)| tile != 0 && !layer.stacks.get((x, y)).is_empty());
        });
        *room = room.checked_sub(blocks.len()).ok_or(Memory)?;
        layer.extent = extent;
        // An extent that shrinks must still cover all that is held.
        if allowed != extent {
            let stacked = layer.stacks.keys().into_iter().map(|(column, row)| CellRect::sized(column, row, 1, 1));
            let planes = layer.painted.iter().chain([&layer.cells]).map(Plane::bounds);
            layer.extent = stacked.chain(planes).fold(extent, CellRect::union);
        }
        if has_both { Err(Damaged.into()) } else { Ok(()) }
    }
}

fn write_layer(writer: &mut Writer, new: &LayerState, old: &LayerState) {
    let settings = settings_of(&new.config);
    let cells =
        |of: &LayerState| (of.cells.hash(), of.painted[0].hash(), of.painted[1].hash(), of.stacks.hash(), of.extent);
    let parts = (SETTINGS * u32::from(settings != settings_of(&old.config)))
        | (CELLS * u32::from(cells(new) != cells(old)))
        | (PLACED * u32::from((new.placed.hash(), new.next) != (old.placed.hash(), old.next)));
    writer.numbers(&[parts]);
    if parts & SETTINGS != 0 {
        writer.numbers(&settings);
    }
    if parts & CELLS != 0 {
        writer.signed(&[new.extent.x0, new.extent.y0, new.extent.x1, new.extent.y1]);
        new.cells.write_changes(&old.cells, writer);
        new.painted.iter().zip(&old.painted).for_each(|(new, old)| new.write_changes(old, writer));
        stacks::write_changes(&new.stacks, &old.stacks, writer);
    }
    if parts & PLACED != 0 {
        writer.numbers(&[new.next]);
        new.placed.differences(&old.placed, &mut |key, bytes, _| {
            let record = Record::from_bytes(bytes);
            writer.numbers(&[1 + u32::from(record.is_some()), number_of(key)]);
            record.inspect(|record| writer.numbers(&record.0));
        });
        writer.numbers(&[0]);
    }
}

fn read_placed(reader: &mut Reader, layer: &mut LayerState) -> Result<(), TileError> {
    let next = reader.number()?;
    at_most(next.into(), MOST_NUMBERS, "tiles ever placed on a layer")?;
    while let kind @ 1.. = reader.number()? {
        match (kind, reader.number()?) {
            (1, number) => layer.placed.set(key_of(number), &[]),
            (2, number) if number < next => {
                let record = Record(reader.numbers()?);
                record.check()?;
                layer.placed.set(key_of(number), record.to_bytes().as_flattened());
            }
            _ => return Err(Damaged.into()),
        }
    }
    // A next number that falls must still be above all that are in use.
    let in_use = if next < layer.next { layer.placed.keys() } else { Vec::new() };
    layer.next = in_use.into_iter().map(|key| number_of(key) + 1).fold(next, u32::max);
    at_most(layer.placed.len() as u64, MOST_PLACED, "placed tiles on a layer")
}
