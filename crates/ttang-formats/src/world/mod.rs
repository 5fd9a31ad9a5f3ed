//! Many levels as one map.
//!
//! `source` lists the levels and reads each as a document of its own. `merge` makes such a document a [`Part`]: its tiles
//! get the world's ids, and each of its layers finds the world's layer of that name. Parts are kept, so a level is read
//! once however often it comes and goes. `outside` works out what lies between the levels that are in, `lay` carries
//! out a [`Plan`] on a tile map, and `walls` has colliders follow.
//!
//! Invariant: no two parts share a cell of a layer. So dropping a level is emptying its cells, and touches no other.

mod lay;
mod merge;
mod outside;
mod source;
mod walls;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use ttang::collision::Outline;
use ttang::geometry::{CellRect, PixelRect, Rect, Vec2};
use ttang::tiles::{MapConfig, Orientation, TileMap};

pub use self::lay::{load_world, read_world};
pub use self::merge::Part;
use self::source::Source;
pub use self::walls::WorldCollider;
use crate::document::plain;
use crate::problem::{Problem, ProblemCode, ReadError};
use crate::tiled::world::stem;
use crate::{Document, LevelEntry, Object, Properties, ReadOptions, Resolver};

/// What to read of a world.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct WorldOptions {
    /// How each level is read. Its `level` plays no part.
    pub read: ReadOptions,
    /// The name of one of an LDtk project's several worlds. The first by default.
    pub world: Option<String>,
    /// The names of the levels that [`load_world`] starts with. All of them by default.
    pub levels: Option<Vec<String>>,
    /// The names of the files beside a Tiled world that has patterns, for a resolver that cannot list them.
    pub maps: Option<Vec<String>>,
    /// Leaves the space between levels open, where it is otherwise wall.
    pub open_gaps: bool,
    /// Puts layers that have parallax where their levels are, for a picture in which nothing scrolls.
    pub no_parallax: bool,
}

/// An LDtk project's levels or a Tiled world's maps, of which any may be in one tile map. See [`load_world`].
pub struct World {
    source: Source,
    options: WorldOptions,
    levels: Vec<WorldLevel>,
    /// By level, once it has been read.
    parts: Vec<Option<Arc<Part>>>,
    document: Document,
    /// For each of the document's layers, its [`Part::layers`] key.
    keys: Vec<usize>,
    /// How many of the document's tilesets and layers the plans so far have had.
    planned: [usize; 2],
    laid: lay::Laid,
    /// Counts the plans.
    revision: u64,
}

/// A level of a [`World`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WorldLevel {
    /// Its name, place and neighbours.
    pub entry: LevelEntry,
    /// Whether it is in the map.
    pub is_loaded: bool,
    /// Its fields or properties, once it has been read.
    pub properties: Properties,
    /// The colour behind it, once it has been read.
    pub background: Option<[u8; 4]>,
}

/// What a world's [`Document`] has in place of cells of its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Contents {
    /// Covers every level, in or not.
    pub frame: PixelRect,
    /// Covers the levels that are in.
    pub cells: CellRect,
    /// The rest of those cells.
    pub gaps: Vec<Outline>,
    /// The levels that are in, each with the document's layer for each of its own.
    pub parts: Vec<(Arc<Part>, Vec<usize>)>,
    /// What a level of another storey covers of them.
    pub covered: Vec<Patch>,
}

/// The steps that bring a tile map up to date with its world, in order. Layers are those of [`World::document`].
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    /// The document's tilesets from this one on are new.
    pub first_tileset: usize,
    /// The layers that are new, rising.
    pub new_layers: Vec<usize>,
    /// The levels whose placed tiles are taken away.
    pub dropped: Vec<usize>,
    /// The cells that are emptied, with their values and rules.
    pub cleared: Vec<Patch>,
    /// The levels that are written, each with the layer for each of its own.
    pub laid: Vec<(usize, Vec<usize>)>,
    /// The cells that are emptied after that.
    pub covered: Vec<Patch>,
}

/// Some cells of one layer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Patch {
    /// An index into the layers of [`World::document`].
    pub layer: usize,
    /// In that layer's own cells.
    #[serde(serialize_with = "plain::region")]
    pub cells: CellRect,
}

impl World {
    /// Reads the list of levels, and none of them. A single Tiled map is a world of one level.
    ///
    /// # Errors
    /// If the file cannot be read, has no such world, or has patterns and its folder cannot be listed.
    pub fn open(path: &str, resolver: &mut dyn Resolver, options: &WorldOptions) -> Result<Self, ReadError> {
        let (source, entries) = Source::open(path, resolver, options)?;
        let levels: Vec<_> = entries.into_iter().map(|entry| WorldLevel { entry, ..WorldLevel::default() }).collect();
        let (parts, (keys, planned, laid, revision)) = (vec![None; levels.len()], Default::default());
        let (name, properties) = (stem(path).into(), source.properties.clone());
        let document = Document { path: path.into(), name, properties, ..Document::new(MapConfig::new(16, 16)) };
        let mut world =
            Self { source, options: options.clone(), levels, parts, document, keys, planned, laid, revision };
        world.find_neighbours();
        Ok(world)
    }

    /// Every level, in the file's order.
    pub fn levels(&self) -> &[WorldLevel] {
        &self.levels
    }

    /// The index of the level with this name or iid.
    ///
    /// # Errors
    /// If there is none, or there are several.
    pub fn find_level(&self, name: &str) -> Result<usize, Problem> {
        crate::ldtk::choose(&self.levels.iter().map(|level| &level.entry).collect::<Vec<_>>(), name)
            .map_err(|cause| Problem::new(&self.document.path, cause).coded(ProblemCode::NoLevel))
    }

    /// The index of the level that holds a point, in the map or not. Of several, it is the one that shows there.
    pub fn level_at(&self, point: impl Into<Vec2>) -> Option<usize> {
        let point = point.into();
        let holds = |&index: &usize| match &self.parts[index] {
            Some(part) if part.layout_is(Orientation::Isometric) => {
                let (column, row) = part.world_layout.cell_at(point);
                part.cells.contains(column, row)
            }
            _ => {
                let (min, max) = (self.levels[index].entry.bounds().min(), self.levels[index].entry.bounds().max());
                (min.x..max.x).contains(&point.x) && (min.y..max.y).contains(&point.y)
            }
        };
        let prominence = |&index: &usize| (self.levels[index].is_loaded, std::cmp::Reverse(self.remoteness(index)));
        (0..self.levels.len()).filter(holds).max_by_key(prominence)
    }

    /// The indexes of the levels that overlap an area, such as the view with a margin round it.
    pub fn levels_in(&self, area: Rect) -> Vec<usize> {
        (0..self.levels.len()).filter(|&index| outside::overlap(self.levels[index].entry.bounds(), area)).collect()
    }

    /// The entity that an LDtk `EntityRef` field or an iid means, if its level is in.
    pub fn entity(&self, reference: &serde_json::Value) -> Option<&Object> {
        let iid = reference.get("entityIid").unwrap_or(reference).as_str().filter(|iid| !iid.is_empty())?;
        self.document.objects().find(|object| object.iid == iid)
    }

    /// The world as one map: all tilesets and layers met so far, and the objects of the levels that are in. Collision
    /// rules and [`Document::to_tile_map`] work on it as on any other.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// The same, for [`Document::wall_rules_with`].
    pub fn document_mut(&mut self) -> &mut Document {
        &mut self.document
    }

    /// The map's index for the layer of this name that has the level at a point, or else for the rearmost of that name. A
    /// level that lies off the grid or over another has layers of its own, so a name may have several.
    pub fn layer_at(&self, map: &TileMap, name: &str, point: impl Into<Vec2>) -> Option<usize> {
        let part =
            self.level_at(point).filter(|&level| self.levels[level].is_loaded).and_then(|level| self.part(level));
        let own = part.map_or(Vec::new(), |part| self.layers_of(part));
        match own.into_iter().find(|&layer| self.document.layers[layer].name == name) {
            Some(layer) => self.places(map)[layer],
            None => map.find_layer(name),
        }
    }

    /// The index of the document's layer of this name that shows a cell, which is counted in that layer's own cells.
    pub fn document_layer_at(&self, name: &str, column: i32, row: i32) -> Option<usize> {
        let contents = self.document.world.as_ref()?;
        let holds = |patch: &Patch| patch.cells.contains(column, row) && self.document.layers[patch.layer].name == name;
        let is_hidden = |layer: usize| contents.covered.iter().any(|patch| patch.layer == layer && holds(patch));
        let patches = contents.parts.iter().flat_map(|(part, layers)| part.patches(layers));
        patches.filter(|patch| holds(patch) && !is_hidden(patch.layer)).map(|patch| patch.layer).min()
    }

    /// Reads those of these levels that have not been read. The first time it also reads the maps whose sizes a Tiled
    /// world leaves out, and at least one level, which gives the map its cells.
    ///
    /// # Errors
    /// If an index is out of range, or a level cannot be read or cannot share a map with the others.
    pub fn read(&mut self, resolver: &mut dyn Resolver, levels: &[usize]) -> Result<(), ReadError> {
        if let Some(index) = levels.iter().find(|&&index| index >= self.levels.len()) {
            let cause = format!("there is no level {index} among {}", self.levels.len());
            return Err(Problem::new(&self.document.path, cause).coded(ProblemCode::NoLevel).into());
        }
        let is_unsized = |&index: &usize| self.levels[index].entry.width == 0 || self.levels[index].entry.height == 0;
        let mut wanted: Vec<_> = (0..self.levels.len()).filter(is_unsized).chain(levels.iter().copied()).collect();
        wanted.extend((wanted.is_empty() && self.parts.iter().all(Option::is_none)).then_some(0));
        wanted.retain(|&index| self.parts[index].is_none());
        // The main storey comes first, and so gets the first layer of each name.
        wanted.sort_unstable_by_key(|&index| (self.remoteness(index), index));
        wanted.dedup();
        if wanted.is_empty() {
            return Ok(());
        }
        let documents = self.source.read(resolver, &wanted, &self.options.read)?;
        let merged = wanted.into_iter().zip(documents).try_for_each(|(index, level)| self.merge(index, level));
        self.find_neighbours();
        Ok(merged?)
    }

    /// Makes just these levels the ones that are in, and says what a tile map has to do about it. Any that has not been
    /// [`read`](Self::read) is left out. [`set_levels`](Self::set_levels) does all three.
    pub fn plan(&mut self, levels: &[usize]) -> Plan {
        let mut is_in = vec![false; self.levels.len()];
        levels.iter().filter(|&&index| self.part(index).is_some()).for_each(|&index| is_in[index] = true);
        let changed: Vec<_> = (0..is_in.len()).filter(|&index| is_in[index] != self.levels[index].is_loaded).collect();
        let mut plan = Plan { first_tileset: self.planned[0], ..Plan::default() };
        plan.new_layers.extend((0..self.keys.len()).filter(|&layer| self.keys[layer] >= self.planned[1]));
        for index in 0..is_in.len() {
            // A level is written again when what covers it comes or goes.
            if !changed.iter().any(|&other| other == index || self.covers(other, index)) {
                continue;
            }
            let Some(part) = self.part(index) else { continue };
            let layers = self.layers_of(part);
            if self.levels[index].is_loaded {
                plan.dropped.push(index);
                plan.cleared.extend(part.patches(&layers));
            }
            if is_in[index] {
                plan.covered.extend(self.covered(index, &is_in));
                plan.laid.push((index, layers));
            }
        }
        self.levels.iter_mut().zip(&is_in).for_each(|(level, &is_in)| level.is_loaded = is_in);
        self.planned = [self.document.tilesets.len(), self.keys.len()];
        self.gather(&is_in);
        self.revision += 1;
        plan
    }

    /// Loads these levels into `map`, which [`load_world`] gave, and drops all others. A level that comes back is as
    /// its file has it. Returns whether any came or went.
    ///
    /// # Errors
    /// As [`read`](Self::read), or if one of the world's layers has been removed from the map, with nothing changed; or if
    /// a picture is damaged or the map would pass a limit.
    pub fn set_levels(
        &mut self,
        map: &mut TileMap,
        resolver: &mut dyn Resolver,
        levels: &[usize],
    ) -> Result<bool, ReadError> {
        let is_same = (0..self.levels.len()).all(|index| self.levels[index].is_loaded == levels.contains(&index));
        self.read(resolver, levels)?;
        if is_same && self.planned[1] == self.keys.len() {
            return Ok(false);
        }
        self.check_layers(map)?;
        self.add_new_tilesets(map)?;
        let plan = self.plan(levels);
        self.carry_out(map, &plan)?;
        Ok(!is_same)
    }

    /// The tilesets that the next plan will have as new. Adding them first keeps a damaged picture from changing anything.
    pub fn new_tilesets(&self) -> &[crate::Tileset] {
        &self.document.tilesets[self.planned[0]..]
    }

    /// Where storeys overlap, the one nearest to 0 shows, and of two as near, the lower.
    fn remoteness(&self, level: usize) -> (u32, i32) {
        let depth = self.levels[level].entry.depth;
        (depth.unsigned_abs(), depth)
    }

    fn covers(&self, front: usize, back: usize) -> bool {
        self.remoteness(front) < self.remoteness(back)
            && outside::overlap(self.levels[front].entry.bounds(), self.levels[back].entry.bounds())
    }

    fn part(&self, level: usize) -> Option<&Part> {
        self.parts.get(level)?.as_deref()
    }

    fn layers_of(&self, part: &Part) -> Vec<usize> {
        part.layers.iter().filter_map(|(key, _)| self.keys.iter().position(|own| own == key)).collect()
    }

    /// LDtk saves its levels' neighbours. A Tiled world's follow from its maps' sizes, which reading may correct.
    fn find_neighbours(&mut self) {
        for index in (0..self.levels.len()).filter(|_| !self.source.is_ldtk()) {
            let others = self.levels.iter().enumerate().filter(|&(other, _)| other != index);
            let touching = others.filter_map(|(_, other)| self.levels[index].entry.touching(&other.entry));
            self.levels[index].entry.neighbours = touching.take(crate::limits::NEIGHBOURS).collect();
        }
    }
}
