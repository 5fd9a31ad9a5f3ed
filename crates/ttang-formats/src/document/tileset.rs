use std::collections::BTreeMap;

use serde::Serialize;
use ttang::geometry::{PixelRect, Vec2};

use super::{ID_BITS, Object, Properties, WangSet, plain};

/// A sheet cut into equal tiles, or a collection of pictures.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tileset {
    /// Not always unique.
    pub name: String,
    /// The tileset's class.
    pub class: String,
    /// Its own properties.
    pub properties: Properties,
    /// The map's id for its tile number 0.
    pub first_id: u32,
    /// How its picture is cut. A collection has none.
    pub sheet: Option<Sheet>,
    /// The tiles that have anything of their own, by their number in the tileset.
    pub tiles: BTreeMap<u32, Tile>,
    /// Its Wang sets, and its terrain types as one more.
    pub wang_sets: Vec<WangSet>,
    /// Moves every tile when it is drawn, in pixels.
    #[serde(serialize_with = "plain::point")]
    pub offset: Vec2,
    /// Whether tiles are drawn at the size of a cell rather than their own.
    pub fills_cell: bool,
    /// Whether tiles keep their proportions when they are drawn at another size.
    pub keeps_aspect: bool,
    /// The point of a tile object that its place names, in shares of its size from the top left.
    #[serde(skip)]
    pub(crate) anchor: Option<Vec2>,
}

/// A picture cut into equal tiles, numbered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sheet {
    /// An index into [`Document::pictures`](crate::Document::pictures).
    pub picture: usize,
    /// In pixels.
    pub tile_width: u32,
    /// In pixels.
    pub tile_height: u32,
    /// Pixels before the first tile.
    pub margin: u32,
    /// Pixels between tiles.
    pub spacing: u32,
    /// Tiles across.
    pub columns: u32,
    /// How many tiles have ids: all of them, unless the next tileset starts sooner.
    pub count: u32,
}

/// What one tile has of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Tile {
    /// The tile's class.
    pub class: String,
    /// In LDtk, its custom text as `data`, and each of its enum tags as `true`.
    pub properties: Properties,
    /// Its collision shapes, in pixels of its picture before any flip.
    pub shapes: Vec<Object>,
    /// Empty for a still tile.
    pub animation: Vec<Frame>,
    /// Its picture, in a collection.
    pub image: Option<TileImage>,
}

/// A rectangle of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct TileImage {
    /// An index into [`Document::pictures`](crate::Document::pictures).
    pub picture: usize,
    /// The part that is the tile.
    #[serde(serialize_with = "plain::region")]
    pub area: PixelRect,
}

/// One step of an animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Frame {
    /// The number in the tileset of the tile that shows.
    pub tile: u32,
    /// In milliseconds.
    pub duration: u32,
}

impl Tileset {
    /// Where the tile with this number is drawn from, if there is such a tile.
    pub fn image(&self, number: u32) -> Option<TileImage> {
        let own = self.tiles.get(&number).and_then(|tile| tile.image);
        own.or_else(|| {
            let sheet = self.sheet.filter(|sheet| number < sheet.count)?;
            let x = sheet.margin + number % sheet.columns * (sheet.tile_width + sheet.spacing);
            let y = sheet.margin + number / sheet.columns * (sheet.tile_height + sheet.spacing);
            let area = PixelRect::sized(x as i32, y as i32, sheet.tile_width, sheet.tile_height);
            Some(TileImage { picture: sheet.picture, area })
        })
    }

    /// One past its last id.
    pub fn end_id(&self) -> u32 {
        let listed = self.tiles.last_key_value().map_or(0, |(&number, _)| number + 1);
        self.first_id + listed.max(self.sheet.map_or(0, |sheet| sheet.count)).max(1)
    }

    /// The index of each picture that it uses, some more than once.
    pub(crate) fn pictures(&self) -> impl Iterator<Item = usize> {
        let own = self.tiles.values().filter_map(|tile| Some(tile.image?.picture));
        own.chain(self.sheet.map(|sheet| sheet.picture))
    }

    /// A tileset of one tile.
    pub(crate) fn single(name: &str, first_id: u32, image: TileImage) -> Self {
        let tiles = BTreeMap::from([(0, Tile { image: Some(image), ..Tile::default() })]);
        Self { name: name.to_owned(), first_id, tiles, ..Self::default() }
    }
}

impl TileImage {
    pub(crate) fn size(self) -> Vec2 {
        Vec2::new(self.area.width().into(), self.area.height().into())
    }
}

pub fn locate(tilesets: &[Tileset], cell: u32) -> Option<(&Tileset, u32)> {
    let id = cell & ID_BITS;
    let tileset = tilesets[..tilesets.partition_point(|tileset| tileset.first_id <= id)].last()?;
    let number = id - tileset.first_id;
    (tileset.sheet.is_some_and(|sheet| number < sheet.count) || tileset.image(number).is_some())
        .then_some((tileset, number))
}
