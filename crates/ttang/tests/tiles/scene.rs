//! Seeded maps that use every feature, kept as plain data so that other painters can draw them too.

use std::sync::Arc;

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use ttang::geometry::{CellRect, Cursor, Dirty, PixelRect, Vec2};
use ttang::pixels::{Image, Premultiplied, Rgba};
use ttang::render::{Pass, Source};
use ttang::tiles::*;

pub const STAGGERS: [Stagger; 4] = [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns];
pub const ORDERS: [RenderOrder; 4] =
    [RenderOrder::RightDown, RenderOrder::RightUp, RenderOrder::LeftDown, RenderOrder::LeftUp];

pub struct Dice(TestRng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4)))
    }

    /// From `least` to `most`, both included.
    pub fn roll(&mut self, least: i32, most: i32) -> i32 {
        self.0.random_range(least..=most)
    }

    pub fn one_in(&mut self, count: i32) -> bool {
        self.roll(1, count) == 1
    }

    pub fn among<Item: Copy>(&mut self, items: &[Item]) -> Item {
        items[self.roll(0, items.len() as i32 - 1) as usize]
    }

    /// A rectangle that starts in `within`.
    pub fn area(&mut self, within: PixelRect, longest: i32) -> PixelRect {
        let (x, y) = (self.roll(within.x0, within.x1), self.roll(within.y0, within.y1));
        PixelRect::new(x, y, x + self.roll(1, longest), y + self.roll(1, longest))
    }
}

/// Every orientation, for cells of this size.
pub fn orientations(side: u32) -> Vec<Orientation> {
    let hexagonal = STAGGERS.map(|stagger| Orientation::Hexagonal { stagger, side });
    [&[Orientation::Orthogonal, Orientation::Isometric], &STAGGERS.map(Orientation::Staggered)[..], &hexagonal].concat()
}

pub struct Scene {
    pub config: MapConfig,
    /// Each has four tiles.
    pub sheets: Vec<(Arc<Image>, Sheet)>,
    pub layers: Vec<(LayerStyle, CellRect, Vec<Tile>)>,
}

impl Scene {
    /// Its orientation is the seed's last digit. `flips` are those that tiles may have.
    pub fn random(seed: u64, flips: u32) -> Self {
        let dice = &mut Dice::new(seed);
        let (width, height) = (dice.roll(8, 21) as u32, dice.roll(8, 21) as u32);
        let config = MapConfig {
            orientation: orientations(dice.roll(2, 7) as u32)[seed as usize % 10],
            columns: dice.roll(1, 40) as u32,
            rows: dice.roll(1, 40) as u32,
            infinite: dice.one_in(3),
            render_order: dice.among(&ORDERS),
            ..MapConfig::new(width, height)
        };
        let sheets = [(width, height), (dice.roll(3, 40) as u32, dice.roll(3, 40) as u32)].map(|(width, height)| {
            let offset = if dice.one_in(3) { (dice.roll(-9, 9), dice.roll(-9, 9)) } else { (0, 0) };
            let (margin, spacing) = (dice.roll(0, 2) as u32, dice.roll(0, 2) as u32);
            let style = TileStyle { offset, ..TileStyle::default() };
            let image = patchwork(dice, margin + 2 * width + spacing, margin + 2 * height + spacing);
            (Arc::new(image), Sheet { margin, spacing, style, ..Sheet::new(width, height) })
        });
        let layers = (0..dice.roll(1, 3)).map(|_| {
            let mut style = LayerStyle { visible: !dice.one_in(8), ..LayerStyle::default() };
            if dice.one_in(3) {
                style.offset = Vec2::new(dice.roll(-20, 20).into(), dice.roll(-20, 20).into());
            }
            if dice.one_in(3) {
                style.opacity = f64::from(dice.roll(40, 99)) / 100.0;
            }
            if dice.one_in(3) {
                style.tint = Rgba([dice.roll(0, 255) as u8, 200, dice.roll(0, 255) as u8, dice.among(&[255, 180])]);
            }
            let (x, y) = if config.infinite { (dice.roll(-40, 20), dice.roll(-40, 20)) } else { (0, 0) };
            let cells = CellRect::sized(x, y, config.columns, config.rows);
            let rarity = dice.roll(1, 3);
            (
                style,
                cells,
                (0..cells.area())
                    .map(|_| if dice.one_in(rarity) { any_tile(dice, flips) } else { Tile::EMPTY })
                    .collect(),
            )
        });
        Self { config, sheets: sheets.into(), layers: layers.collect() }
    }

    pub fn build(&self) -> TileMap {
        let mut map = TileMap::new(self.config).unwrap();
        for (image, sheet) in &self.sheets {
            assert_eq!(map.add_tileset(map.next_id(), image.clone(), sheet), Ok(4));
        }
        for (style, cells, tiles) in &self.layers {
            let layer = map.add_layer(LayerConfig { style: *style, ..LayerConfig::default() }).unwrap();
            map.set_tiles(layer, *cells, tiles).unwrap();
        }
        map
    }
}

pub fn any_tile(dice: &mut Dice, flips: u32) -> Tile {
    Tile(dice.roll(1, 8) as u32 | (dice.roll(0, 15) as u32) << 28 & flips)
}

/// Random colours, in runs that are clear, opaque or translucent.
pub fn patchwork(dice: &mut Dice, width: u32, height: u32) -> Image {
    let mut alpha = 255;
    picture(width, height, |_, _| {
        if dice.one_in(12) {
            alpha = dice.among(&[0, 0, 255, 255, 255, 200]);
        }
        [dice.roll(0, 255) as u8, dice.roll(0, 255) as u8, dice.roll(0, 255) as u8, alpha]
    })
}

pub fn picture(width: u32, height: u32, mut color: impl FnMut(i32, i32) -> [u8; 4]) -> Image {
    let bytes = PixelRect::sized(0, 0, width, height).positions().flat_map(|(x, y)| color(x, y)).collect();
    Image::from_bytes(width, height, bytes).unwrap()
}

pub fn paint(map: &TileMap, area: PixelRect, pass: &Pass) -> Vec<Premultiplied> {
    let mut pixels = vec![Premultiplied::default(); area.area() as usize];
    map.paint(area, pass, &mut pixels);
    pixels
}

/// A map with one layer, whose tiles 1, 2, 3… are these pictures.
pub fn map_of(config: MapConfig, pictures: impl IntoIterator<Item = Image>) -> TileMap {
    let mut map = TileMap::new(config).unwrap();
    for image in pictures {
        let sheet = Sheet::new(image.width(), image.height());
        map.add_tileset(map.next_id(), image, &sheet).unwrap();
    }
    map.add_layer(LayerConfig::default()).unwrap();
    map
}

/// A picture from rows of letters. Each letter is an opaque colour, and `.` is clear.
pub fn drawing(rows: &str) -> Image {
    let rows: Vec<_> = rows.split_whitespace().map(str::as_bytes).collect();
    picture(rows[0].len() as u32, rows.len() as u32, |x, y| match rows[y as usize][x as usize] {
        b'.' => [0; 4],
        letter => [letter, 0, 0, 255],
    })
}

/// What a map of such drawings shows in `area` at `time`, as rows of letters with a space between them.
pub fn letters(map: &TileMap, area: PixelRect, time: u64) -> String {
    let pixels = paint(map, area, &Pass { time, ..Pass::default() });
    let letter = |pixel: &Premultiplied| if pixel.0[3] == 0 { '.' } else { char::from(pixel.0[0]) };
    pixels.chunks(area.width() as usize).map(|row| row.iter().map(letter).collect()).collect::<Vec<String>>().join(" ")
}

/// The regions that an edit stamps.
pub fn stamps(map: &mut TileMap, edit: impl FnOnce(&mut TileMap)) -> Vec<PixelRect> {
    let mut cursor = Cursor::default();
    map.art_changes().since(&mut cursor);
    edit(map);
    let Dirty::Regions(regions) = map.art_changes().since(&mut cursor) else { panic!("the log was replaced") };
    regions.collect()
}
