//! Carries out a world's plans on the engine's tile map. `js/src/formats/world.ts` does the same in the browser.

use std::collections::HashMap;
use std::sync::Arc;

use ttang::tiles::{TileError, TileMap};

use super::{Contents, Part, Patch, Plan, World, WorldOptions};
use crate::build::{add_layer, add_tileset, fill_layer};
use crate::problem::{Problem, ReadError, Result};
use crate::{Document, Resolver};

/// What a world has put in its map. Layers are known by their ids, since the game may add, move and remove them.
#[derive(Default)]
pub struct Laid {
    /// The id of each of the document's layers.
    ids: Vec<u32>,
    /// The layer and the number of each tile that a level has placed.
    placed: HashMap<usize, Vec<(u32, usize)>>,
}

/// Opens an LDtk project or a Tiled `.world` as one map, with each level at its place.
///
/// ```
/// # use std::collections::HashMap;
/// # let room = r#"<map orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16"/>"#;
/// # let list = r#"{ "maps": [{ "fileName": "hall.tmx" }, { "fileName": "cave.tmx", "x": 64 }] }"#;
/// # let files = [("hall.tmx", room), ("cave.tmx", room), ("all.world", list)];
/// # let mut files: HashMap<_, _> = files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())).collect();
/// use ttang_formats::{CollisionRule, WorldOptions, load_world};
///
/// let (mut world, mut map) = load_world("all.world", &mut files, &WorldOptions::default())?;
/// let mut walls = world.collider(&map, &CollisionRule::default())?;
/// let here = world.level_at((70.0, 8.0)).expect("the cave starts at x = 64");
/// assert_eq!(world.levels()[here].entry.name, "cave");
/// world.set_levels(&mut map, &mut files, &[here])?;
/// assert!(!walls.on(&world, &map)?.is_open((8.0, 8.0)), "the hall has been dropped");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// With every problem in the world's file and in the levels that it starts with.
pub fn load_world(
    path: &str,
    resolver: &mut dyn Resolver,
    options: &WorldOptions,
) -> std::result::Result<(World, TileMap), ReadError> {
    let mut world = World::open(path, resolver, options)?;
    let levels = world.first_levels()?;
    world.read(resolver, &levels)?;
    let mut map = TileMap::new(world.document().config).map_err(|error| Problem::new(path, error))?;
    world.add_new_tilesets(&mut map)?;
    let plan = world.plan(&levels);
    world.carry_out(&mut map, &plan)?;
    Ok((world, map))
}

/// The same levels as a document alone, for a program that makes its own map and changes none of them.
///
/// # Errors
/// As [`load_world`].
pub fn read_world(
    path: &str,
    resolver: &mut dyn Resolver,
    options: &WorldOptions,
) -> std::result::Result<Document, ReadError> {
    let mut world = World::open(path, resolver, options)?;
    let levels = world.first_levels()?;
    world.read(resolver, &levels)?;
    world.plan(&levels);
    Ok(world.document)
}

impl World {
    fn first_levels(&self) -> Result<Vec<usize>> {
        match &self.options.levels {
            Some(names) => names.iter().map(|name| self.find_level(name)).collect(),
            None => Ok((0..self.levels.len()).collect()),
        }
    }

    /// The map's index for each of the document's layers, unless it has been removed or is not laid yet.
    pub(super) fn places(&self, map: &TileMap) -> Vec<Option<usize>> {
        let mut ids = self.laid.ids.iter();
        let place = |&key: &usize| if key < self.planned[1] { place_of(map, *ids.next()?) } else { None };
        self.keys.iter().map(place).collect()
    }

    pub(super) fn check_layers(&self, map: &TileMap) -> Result<()> {
        let places = self.places(map);
        let removed = (0..places.len()).find(|&layer| self.keys[layer] < self.planned[1] && places[layer].is_none());
        removed.map_or(Ok(()), |layer| {
            let name = &self.document.layers[layer].name;
            Err(Problem::new(
                &self.document.path,
                format!("the world's layer \"{name}\" has been removed; hide it instead"),
            ))
        })
    }

    pub(super) fn add_new_tilesets(&self, map: &mut TileMap) -> Result<()> {
        let mut pictures = vec![None; self.document.pictures.len()];
        for index in self.new_tilesets().iter().flat_map(|tileset| tileset.pictures()) {
            if pictures[index].is_none() {
                pictures[index] = Some(Arc::new(self.document.pictures[index].decode()?));
            }
        }
        self.new_tilesets().iter().try_for_each(|tileset| {
            let blame = |error| Problem::new(&self.document.path, error).within("tileset", &tileset.name);
            add_tileset(map, tileset, &pictures).map_err(blame)
        })
    }

    pub(super) fn carry_out(&mut self, map: &mut TileMap, plan: &Plan) -> Result<()> {
        let parts: Vec<_> = plan.laid.iter().map(|&(level, _)| self.shown(level)).collect();
        let (document, Laid { ids, placed }) = (&self.document, &mut self.laid);
        let blame = |error: TileError| Problem::new(&document.path, error);
        let index_of = |map: &TileMap, id: u32| {
            place_of(map, id)
                .ok_or_else(|| Problem::new(&document.path, "one of the world's layers has been removed from its map"))
        };
        for &layer in &plan.new_layers {
            let place =
                layer.checked_sub(1).map_or(Ok(0), |behind| index_of(map, ids[behind]).map(|index| index + 1))?;
            let added = add_layer(map, &document.layers[layer]).map_err(blame)?;
            ids.insert(layer, map.layers()[added].id());
            map.move_layer(added, place).map_err(blame)?;
        }
        let indexes = ids.iter().map(|&id| index_of(map, id)).collect::<Result<Vec<_>>>()?;
        for (id, number) in plan.dropped.iter().filter_map(|level| placed.remove(level)).flatten() {
            map.remove_placed(index_of(map, id)?, number).map_err(blame)?;
        }
        clear(map, &plan.cleared, &indexes).map_err(blame)?;
        for ((level, layers), part) in plan.laid.iter().zip(parts) {
            let Some(part) = part else { continue };
            let layers: Vec<_> = layers.iter().map(|&layer| indexes[layer]).collect();
            placed.insert(*level, part.write(map, &layers)?);
        }
        clear(map, &plan.covered, &indexes).map_err(blame)
    }
}

impl Contents {
    /// Writes the levels into a map that has just the document's layers.
    pub(crate) fn write(&self, map: &mut TileMap, path: &str) -> Result<()> {
        self.parts.iter().try_for_each(|(part, layers)| part.write(map, layers).map(drop))?;
        let indexes = Vec::from_iter(0..map.layers().len());
        clear(map, &self.covered, &indexes).map_err(|error| Problem::new(path, error))
    }
}

impl Part {
    /// `layers` has the map's index for each of its own. Returns the layer id and number of each tile that it placed.
    fn write(&self, map: &mut TileMap, layers: &[usize]) -> Result<Vec<(u32, usize)>> {
        let mut placed = Vec::new();
        for (layer, &index) in self.document.layers.iter().zip(layers) {
            let blame = |error| Problem::new(&self.document.path, error).within("layer", &layer.name);
            let numbers = fill_layer(map, index, layer).map_err(blame)?;
            placed.extend(numbers.into_iter().map(|number| (map.layers()[index].id(), number)));
        }
        self.document.add_autotiles(map, layers, self.corner)?;
        Ok(placed)
    }
}

/// The index that the layer with this id has now.
fn place_of(map: &TileMap, id: u32) -> Option<usize> {
    map.layers().iter().position(|layer| layer.id() == id)
}

fn clear(map: &mut TileMap, patches: &[Patch], indexes: &[usize]) -> std::result::Result<(), TileError> {
    patches.iter().try_for_each(|patch| map.clear(indexes[patch.layer], patch.cells))
}
