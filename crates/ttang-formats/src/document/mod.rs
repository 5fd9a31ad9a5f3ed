//! What the readers make, the same for every format.

mod absent;
mod layer;
mod level;
mod object;
pub(crate) mod plain;
mod tileset;
mod wang;

use std::collections::BTreeSet;

use serde::Serialize;

use ttang::tiles::MapConfig;

pub use self::layer::{Chunk, Group, IntGrid, IntGridValue, Layer, LayerKind, LayerRules};
pub use self::level::{LevelEntry, Neighbour};
pub use self::object::{Object, Shape};
pub(crate) use self::tileset::locate;
pub use self::tileset::{Frame, Sheet, Tile, TileImage, Tileset};
pub use self::wang::{WangKind, WangSet, WangTile};
use crate::{PictureFile, Problem};

/// Custom properties by name. Classes are objects, and colours (`#rrggbbaa`), enums and files (from the map's folder) are strings.
pub type Properties = serde_json::Map<String, serde_json::Value>;

/// The bits of a cell that name its tile. The four above them flip and turn it.
pub(crate) const ID_BITS: u32 = ttang::tiles::Tile::MAX_ID;

/// A Tiled map, one level of an LDtk project, or a world, with every reference followed and checked.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    /// The file that was read.
    pub path: String,
    /// The LDtk level's name, or the Tiled file's name without its ending.
    pub name: String,
    /// The map's class.
    pub class: String,
    /// The map's properties, or the LDtk level's fields.
    pub properties: Properties,
    /// How cells are laid out.
    #[serde(serialize_with = "plain::config")]
    pub config: MapConfig,
    /// An LDtk level's width and height in pixels, which need not be whole cells.
    pub level_size: Option<[u32; 2]>,
    /// The colour behind the map: red, green, blue and alpha.
    pub background: Option<[u8; 4]>,
    /// Every picture that the tilesets use.
    pub pictures: Vec<PictureFile>,
    /// In order of their ids. Each image layer adds a tileset of one tile.
    pub tilesets: Vec<Tileset>,
    /// From the bottom up, with groups flattened.
    pub layers: Vec<Layer>,
    /// Every level of an LDtk project or a world. Empty for a Tiled map.
    pub levels: Vec<LevelEntry>,
    /// What the files use that is left out.
    pub unsupported: Vec<Problem>,
    /// What is suspect in the files, though Tiled and LDtk accept it.
    pub warnings: Vec<Problem>,
    /// The levels of a [`World`](crate::World), which has no cells of its own.
    #[serde(skip)]
    pub(crate) world: Option<crate::world::Contents>,
}

impl Document {
    /// A document with nothing in it.
    pub(crate) fn new(config: MapConfig) -> Self {
        let (path, name, class, properties, level_size, background) = Default::default();
        let (pictures, tilesets, layers, levels, unsupported, warnings) = Default::default();
        Self {
            path,
            name,
            class,
            properties,
            config,
            level_size,
            background,
            pictures,
            tilesets,
            layers,
            levels,
            unsupported,
            warnings,
            world: None,
        }
    }

    /// The tileset that a cell's tile is in, and the tile's number within it.
    pub fn locate(&self, cell: u32) -> Option<(&Tileset, u32)> {
        tileset::locate(&self.tilesets, cell)
    }

    /// What a cell's tile has of its own, if anything.
    pub fn tile(&self, cell: u32) -> Option<&Tile> {
        self.locate(cell).and_then(|(tileset, number)| tileset.tiles.get(&number))
    }

    /// The objects of every layer, from the bottom up.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.layers.iter().flat_map(|layer| &layer.objects)
    }

    /// The indices of the layers that have this name, or are in a group that has it. `Group/Layer` tells twins apart,
    /// and case matters only where it does that too.
    pub fn find_layers(&self, name: &str) -> Result<Vec<usize>, Problem> {
        let matching = |same: fn(&str, &str) -> bool| -> Vec<usize> {
            (0..self.layers.len()).filter(|&index| self.layers[index].names().any(|own| same(&own, name))).collect()
        };
        [matching(str::eq), matching(str::eq_ignore_ascii_case)].into_iter().find(|found| !found.is_empty()).ok_or_else(
            || {
                let names = quoted(self.layers.iter().map(|layer| layer.name.as_str()));
                Problem::new(&self.path, format!("there is no layer \"{name}\"; the layers are {names}"))
            },
        )
    }

    /// The id of every tile in a cell or placed.
    pub(crate) fn tiles_in_use(&self) -> BTreeSet<u32> {
        self.layers.iter().flat_map(|layer| &layer.tiles_in_use).copied().collect()
    }
}

/// Names for a message: the first forty.
pub(crate) fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut names: Vec<_> = names.take(41).map(|name| format!("\"{name}\"")).collect();
    if let Some(last) = names.get_mut(40) {
        *last = "…".into();
    }
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

/// `#RRGGBB` or `#AARRGGBB`, with or without the `#`, as red, green, blue and alpha.
pub(crate) fn parse_color(text: &str) -> Option<[u8; 4]> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        3 => Some([(green & 15) * 17, (blue >> 4) * 17, (blue & 15) * 17, 255]),
        6 => Some([red, green, blue, 255]),
        8 => Some([red, green, blue, alpha]),
        _ => None,
    }
}

/// A colour as CSS spells it: `#rrggbbaa`.
pub(crate) fn css_color(color: [u8; 4]) -> String {
    format!("#{:08x}", u32::from_be_bytes(color))
}
