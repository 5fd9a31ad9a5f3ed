use std::ops::Range;
use std::sync::Arc;

use super::record::{Record, key_of, number_of, settings_of};
use super::stacks;
use crate::geometry::{CellRect, Cursor, Dirty};
use crate::history::{Plane, Trie, digest};
use crate::tiles::blocks::slots;
use crate::tiles::{Layer, LayerConfig, Layout, MapConfig, Orientation, TileMap};

/// A map's layers at one moment. Snapshots share all the blocks of cells and placed tiles that they have in common.
///
/// ```
/// use ttang::pixels::Image;
/// use ttang::tiles::{LayerConfig, MapConfig, Sheet, Tile, TileMap};
///
/// let mut map = TileMap::new(MapConfig::new(16, 16))?;
/// map.add_tileset(1, Image::new(32, 16), &Sheet::new(16, 16))?;
/// let ground = map.add_layer(LayerConfig::named("ground"))?;
/// let (as_loaded, mut next_session) = (map.snapshot(), map.clone());
///
/// map.set(ground, 3, 4, Tile(2))?;
/// let saved_game = map.changes_since(&as_loaded)?;
/// next_session.apply_changes(&saved_game)?;
/// assert_eq!(next_session.hash(), map.hash());
/// # Ok::<(), ttang::tiles::TileError>(())
/// ```
#[derive(Clone, Debug)]
pub struct MapSnapshot {
    /// A hash of the orientation, the sizes and the drawing order.
    pub(super) shape: u64,
    pub(super) layers: Vec<Arc<LayerState>>,
}

/// One layer at one moment.
///
/// The hash leaves out what only records the past: the id, the extent and the next number.
#[derive(Clone, Debug)]
pub(super) struct LayerState {
    pub id: u32,
    pub config: LayerConfig,
    pub layout: Layout,
    pub extent: CellRect,
    /// Tiles with their flips. A cell that has a stack holds 0 here.
    pub cells: Plane,
    pub stacks: Trie,
    /// IntGrid values, and Wang colours.
    pub painted: [Plane; 2],
    /// A [`Record`] for each placed tile, by its number.
    pub placed: Trie,
    /// The number that the next placed tile gets.
    pub next: u32,
}

/// A layer as it was at the cursors, once it has had a snapshot.
#[derive(Debug, Default)]
pub(in crate::tiles) struct Latest {
    state: Option<Arc<LayerState>>,
    cells: Cursor,
    placed: Cursor,
}

impl MapSnapshot {
    /// What [`TileMap::hash`] was.
    pub fn hash(&self) -> u64 {
        digest::term(self.shape, digest::sum(self.layers.iter().map(|layer| layer.hash()).enumerate()))
    }
}

impl TileMap {
    /// Remembers the present, for [`restore`](Self::restore) and [`changes_since`](Self::changes_since). The first
    /// snapshot or hash reads every tile, and later ones only what has changed.
    pub fn snapshot(&self) -> MapSnapshot {
        let MapConfig { orientation, tile_width, tile_height, columns, rows, infinite, render_order, .. } = self.config;
        let (kind, stagger, side) = match orientation {
            Orientation::Orthogonal => (0, 0, 0),
            Orientation::Isometric => (1, 0, 0),
            Orientation::Staggered(stagger) => (2, stagger as u32, 0),
            Orientation::Hexagonal { stagger, side } => (3, stagger as u32, side),
        };
        let shape = [kind, stagger, side, tile_width, tile_height, columns, rows, infinite.into(), render_order as u32];
        MapSnapshot {
            shape: digest::of_words(&shape.map(u64::from)),
            layers: self.layers.iter().map(state_of).collect(),
        }
    }

    /// A hash of the map's shape and its layers: their order, names, styles, cells, values, colours and placed tiles.
    /// It does not depend on the order in which cells were set, nor on the tilesets' pictures, and is the same on every platform.
    pub fn hash(&self) -> u64 {
        self.snapshot().hash()
    }
}

impl LayerState {
    pub fn empty(id: u32, config: LayerConfig, layout: Layout) -> Self {
        let (cells, stacks, painted, placed) = Default::default();
        Self { id, config, layout, extent: CellRect::EMPTY, cells, stacks, painted, placed, next: 0 }
    }

    /// Whether edits can turn one into the other.
    pub fn is_same_layer(&self, other: &Self) -> bool {
        let fixed = |state: &Self| {
            (state.id, state.layout, state.config.cell_size, state.config.repeat_x, state.config.repeat_y)
        };
        fixed(self) == fixed(other) && self.config.name == other.config.name
    }

    fn hash(&self) -> u64 {
        let settings = digest::of_bytes(settings_of(&self.config).map(u32::to_le_bytes).as_flattened());
        let always = [digest::of_bytes(self.config.name.as_bytes()), settings, self.cells.hash(), self.placed.hash()];
        // What only some layers have adds no term where it is empty.
        let others = [self.stacks.hash(), self.painted[0].hash(), self.painted[1].hash()];
        digest::sum(always.into_iter().enumerate().chain((always.len()..).zip(others).filter(|part| part.1 != 0)))
    }
}

impl Latest {
    /// Records that the layer is now in this state.
    pub(super) fn set(layer: &Layer, state: &Arc<LayerState>) {
        let latest = &mut *layer.latest.lock();
        latest.state = Some(state.clone());
        layer.changes.edits_since(&mut latest.cells);
        layer.placed.changes.edits_since(&mut latest.placed);
    }
}

fn state_of(layer: &Layer) -> Arc<LayerState> {
    let Latest { state, cells, placed } = &mut *layer.latest.lock();
    let shared = state.get_or_insert_with(|| Arc::new(LayerState::empty(layer.id, layer.config.clone(), layer.layout)));
    if layer.changes.is_current(cells)
        && layer.placed.changes.is_current(placed)
        && shared.config.style == *layer.style()
    {
        return shared.clone();
    }
    let state = Arc::make_mut(shared);
    match layer.changes.since(cells) {
        Dirty::Everything => refresh_cells(state, layer, layer.extent.union(state.extent)),
        Dirty::Regions(regions) => regions.for_each(|region| refresh_cells(state, layer, region)),
    }
    match layer.placed.changes.since(placed) {
        Dirty::Everything => refresh_placed(&mut state.placed, layer, 0..layer.placed.next),
        Dirty::Regions(runs) => {
            runs.for_each(|run| refresh_placed(&mut state.placed, layer, run.x0 as u32..run.x1 as u32))
        }
    }
    (state.config.style, state.layout, state.extent) = (*layer.style(), layer.layout, layer.extent);
    state.next = layer.placed.next;
    shared.clone()
}

/// Reads all that these cells hold again.
fn refresh_cells(state: &mut LayerState, layer: &Layer, region: CellRect) {
    state.cells.refresh(region, &|cells, visit| layer.each_plain_tile(cells, &mut |x, y, tile| visit(x, y, tile.0)));
    stacks::refresh(&mut state.stacks, layer, region);
    for (plane, blocks) in state.painted.iter_mut().zip([&layer.values, &layer.colors]) {
        if plane.block_count() + blocks.count() > 0 {
            plane.refresh(region, &|cells, visit| {
                blocks.each(slots(cells), &mut |column, row, number| {
                    visit(column, row, number);
                    true
                });
            });
        }
    }
}

/// Reads the placed tiles with these numbers again.
fn refresh_placed(records: &mut Trie, layer: &Layer, numbers: Range<u32>) {
    // Numbers are never used again, so a long range may be nearly empty.
    let listed: Vec<u32> = if numbers.len() > records.len() + layer.placed.count() {
        records.keys().into_iter().map(number_of).chain(layer.placed.numbers()).collect()
    } else {
        numbers.collect()
    };
    for number in listed {
        let bytes = layer.placed.get(number).and_then(|item| Record::of(item, &layer.variants)).map(Record::to_bytes);
        records.set(key_of(number), bytes.as_ref().map_or(&[], |bytes| bytes.as_flattened()));
    }
}
