use std::collections::BTreeSet;

use serde::Serialize;
use ttang::geometry::{CellRect, PixelRect, Vec2};
use ttang::tiles::{Placed, RuleArea, Stacked, Tile};

use super::{ID_BITS, Object, Properties, plain};

/// One layer, with the offset, opacity, tint, parallax and visibility of its groups already worked in.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    /// Not always unique.
    pub name: String,
    /// The layer's class.
    pub class: String,
    /// What it is in its editor.
    pub kind: LayerKind,
    /// The groups that it is in, outermost first.
    pub groups: Vec<Group>,
    /// Its own properties.
    pub properties: Properties,
    /// Whether it is drawn.
    pub visible: bool,
    /// From 0 to 1.
    pub opacity: f64,
    /// Red, green, blue and alpha that multiply its pixels.
    pub tint: [u8; 4],
    /// In pixels.
    #[serde(serialize_with = "plain::point")]
    pub offset: Vec2,
    /// How fast it scrolls on each axis: 1 is with the map.
    #[serde(serialize_with = "plain::point")]
    pub parallax: Vec2,
    /// Whether an image layer repeats across, and down.
    pub repeat: [bool; 2],
    /// The side of its cells in pixels, where an LDtk layer's are not the map's.
    pub cell_size: Option<u32>,
    /// Its cells. Of a stack they have the top tile.
    pub chunks: Vec<Chunk>,
    /// Every tile of the cells where LDtk stacks, shifts or fades them, in drawing order.
    #[serde(skip)]
    pub stacked: Vec<Stacked>,
    /// An LDtk level in pixels, before the layer's offset. Tiles are cut off at its edges.
    #[serde(serialize_with = "plain::optional_region")]
    pub clip: Option<PixelRect>,
    /// The LDtk rules that make its tiles.
    pub rules: Option<LayerRules>,
    /// What it draws off the grid, above its cells: an image, or tile objects.
    #[serde(serialize_with = "plain::placed")]
    pub placed: Vec<Placed>,
    /// Its objects or entities, in the file's order.
    pub objects: Vec<Object>,
    /// An LDtk IntGrid layer's values.
    pub int_grid: Option<IntGrid>,
    /// The id of every tile that was in a cell, placed or an object when it was read.
    #[serde(skip)]
    pub(crate) tiles_in_use: BTreeSet<u32>,
    /// A sample of its cells' tile ids, each with about how many cells it stands for.
    #[serde(skip)]
    pub(crate) census: Vec<(u32, u32)>,
}

/// What a layer is in its editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum LayerKind {
    /// A tile layer, or an LDtk auto layer.
    Tiles,
    /// An object or entity layer.
    Objects,
    /// An image layer, or an LDtk level's background picture.
    Image,
    /// An LDtk IntGrid layer, with the tiles of its rules if it has any.
    IntGrid,
}

/// A group that holds layers.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    /// Not always unique.
    pub name: String,
    /// The group's class.
    pub class: String,
    /// Its own properties.
    pub properties: Properties,
}

/// A rectangle of a layer's cells.
#[derive(Clone, Debug, Serialize)]
pub struct Chunk {
    /// Which cells.
    #[serde(serialize_with = "plain::region")]
    pub area: CellRect,
    /// Row by row: 0 for none, or a tile's id with Tiled's four flip bits on top.
    #[serde(skip)]
    pub cells: Vec<u32>,
}

/// An LDtk layer's rules, as they stand in one level.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerRules {
    /// The name of the IntGrid layer that they read.
    pub source: String,
    /// The name of a layer whose tiles keep them out of their cells.
    pub killer: Option<String>,
    /// The rules themselves. Its layer indexes and its clip are not filled in.
    #[serde(rename = "cells", serialize_with = "plain::rule_cells")]
    pub area: RuleArea,
    /// Whether the file has none of their tiles, so that they run on loading.
    pub is_unapplied: bool,
}

impl LayerRules {
    /// Every tile that they may put down.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.area.rules.iter().flat_map(|rule| &rule.stamps).flat_map(|stamp| &stamp.tiles).map(|tile| tile.0)
    }
}

/// The numbers of an LDtk IntGrid layer, which has a cell size of its own.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct IntGrid {
    /// A cell's side in pixels.
    pub cell_size: u32,
    /// Cells across.
    pub columns: u32,
    /// Cells down.
    pub rows: u32,
    /// Row by row; 0 is empty.
    pub values: Vec<u32>,
    /// What the values mean.
    pub legend: Vec<IntGridValue>,
    /// Where the layer has no tileset, its cells hold squares of colour, with ids from this one in the legend's order.
    pub first_tile: Option<u32>,
    /// In a world, whose values are in its levels, those that they use.
    #[serde(skip)]
    pub(crate) values_elsewhere: BTreeSet<u32>,
}

/// One value that an IntGrid may hold.
#[derive(Clone, Debug, Serialize)]
pub struct IntGridValue {
    /// From 1.
    pub value: u32,
    /// Empty where it has none.
    pub name: String,
    /// As `#RRGGBB`.
    pub color: String,
    /// The name of the group that it is in, or the number of one that has no name. Empty where it is in none.
    pub group: String,
}

impl IntGrid {
    /// The value with this name or number.
    pub(crate) fn value_named(&self, name: &str) -> Option<u32> {
        let is_named = |entry: &&IntGridValue| entry.name.eq_ignore_ascii_case(name) || name.parse() == Ok(entry.value);
        self.legend.iter().find(is_named).map(|entry| entry.value)
    }

    pub(crate) fn values_in_use(&self) -> BTreeSet<u32> {
        let own = self.values.chunk_by(u32::eq).map(|run| run[0]).filter(|&value| value != 0);
        own.chain(self.values_elsewhere.iter().copied()).collect()
    }
}

impl IntGridValue {
    /// Its name, or else its number.
    pub(crate) fn label(&self) -> String {
        if self.name.is_empty() { self.value.to_string() } else { self.name.clone() }
    }
}

impl Layer {
    /// Takes away all that it draws.
    pub fn clear(&mut self) {
        (self.chunks, self.stacked, self.rules, self.placed, self.tiles_in_use) = Default::default();
    }

    /// An empty, visible layer.
    pub(crate) fn new(name: String, kind: LayerKind) -> Self {
        Self {
            name,
            class: String::new(),
            kind,
            groups: Vec::new(),
            properties: Properties::new(),
            visible: true,
            opacity: 1.0,
            tint: [255; 4],
            offset: Vec2::ZERO,
            parallax: Vec2::new(1.0, 1.0),
            repeat: [false; 2],
            chunks: Vec::new(),
            stacked: Vec::new(),
            clip: None,
            rules: None,
            placed: Vec::new(),
            cell_size: None,
            objects: Vec::new(),
            int_grid: None,
            tiles_in_use: BTreeSet::new(),
            census: Vec::new(),
        }
    }

    pub(crate) fn note_tiles_in_use(&mut self) {
        // Most cells repeat a tile that was seen a moment ago, and never reach the set.
        let (mut used, mut recent) = (BTreeSet::new(), [0; 4096]);
        let mut note = |cell: u32| {
            let id = cell & ID_BITS;
            if recent[id as usize % 4096] != id {
                recent[id as usize % 4096] = id;
                used.insert(id);
            }
        };
        self.chunks.iter().for_each(|chunk| chunk.cells.iter().for_each(|&cell| note(cell)));
        self.stacked.iter().for_each(|stacked| note(stacked.tile.0));
        self.rules.iter().filter(|rules| rules.is_unapplied).flat_map(LayerRules::tiles).for_each(|tile| note(tile.0));
        self.placed.iter().for_each(|placed| note(placed.tile.0));
        self.objects.iter().filter_map(|object| object.tile).for_each(note);
        used.remove(&0);
        self.tiles_in_use = used;
        // An odd stride, so that it seldom keeps to one column.
        let stride = (self.chunks.iter().map(|chunk| chunk.cells.len()).sum::<usize>() / 2048) | 1;
        let sampled = self.chunks.iter().flat_map(|chunk| chunk.cells.iter().step_by(stride));
        self.census = sampled.filter(|&&cell| cell != 0).map(|cell| (cell & ID_BITS, stride as u32)).collect();
    }

    /// Whether it held nothing when it was read.
    pub(crate) fn is_blank(&self) -> bool {
        match &self.int_grid {
            Some(grid) => grid.values_in_use().is_empty(),
            None => self.tiles_in_use.is_empty() && self.objects.is_empty(),
        }
    }

    /// Counts what a level's layer holds as held by this layer of its world. That stays when the level is dropped, so
    /// that a collision rule keeps its meaning.
    pub(crate) fn note_use_in(&mut self, level: &Self) {
        self.tiles_in_use.extend(&level.tiles_in_use);
        self.census.extend(&level.census);
        if let Some((grid, own)) = self.int_grid.as_mut().zip(level.int_grid.as_ref()) {
            grid.values_elsewhere.extend(own.values_in_use());
        }
    }

    /// Gives every tile another id. `new` takes and gives an id with its flips, and keeps 0.
    pub(crate) fn renumber(&mut self, new: &dyn Fn(u32) -> u32) {
        let mut last = (0, 0);
        let mut change = |cell: &mut u32| {
            last = if last.0 == *cell { last } else { (*cell, new(*cell)) };
            *cell = last.1;
        };
        self.chunks
            .iter_mut()
            .for_each(|chunk| chunk.cells.iter_mut().filter(|cell| **cell != 0).for_each(&mut change));
        self.stacked.iter_mut().for_each(|stacked| change(&mut stacked.tile.0));
        self.placed.iter_mut().for_each(|placed| change(&mut placed.tile.0));
        self.objects.iter_mut().filter_map(|object| object.tile.as_mut()).for_each(&mut change);
        self.int_grid.iter_mut().filter_map(|grid| grid.first_tile.as_mut()).for_each(&mut change);
        for rule in self.rules.iter_mut().flat_map(|rules| &mut rules.area.rules) {
            rule.stamps.iter_mut().flat_map(|stamp| &mut stamp.tiles).for_each(|(tile, _)| change(&mut tile.0));
        }
        self.note_tiles_in_use();
    }

    /// Every name that it answers to: its groups', its own, and the path through them.
    pub(crate) fn names(&self) -> impl Iterator<Item = String> {
        let parts: Vec<&str> = self.groups.iter().map(|group| &*group.name).chain([&*self.name]).collect();
        (0..parts.len()).flat_map(move |last| [parts[last].to_owned(), parts[..=last].join("/")])
    }
}
