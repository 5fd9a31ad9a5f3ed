//! Random maps with every kind of wall.

use std::f64::consts::TAU;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use ttang::collision::{Outline, Raster, TileWall, WallRules};
use ttang::geometry::{CellRect, Rect, Vec2};
use ttang::grid::Cell;
use ttang::pixels::Image;
use ttang::query::Body;
use ttang::tiles::{LayerConfig, LayerStyle, MapConfig, Orientation, Sheet, Stagger, Tile, TileMap, TileStyle};

use crate::twin::{Twin, twin_of};

pub const ORIENTATIONS: [Orientation; 6] = [
    Orientation::Orthogonal,
    Orientation::Isometric,
    Orientation::Staggered(Stagger::OddRows),
    Orientation::Staggered(Stagger::EvenColumns),
    Orientation::Hexagonal { stagger: Stagger::EvenRows, side: 8 },
    Orientation::Hexagonal { stagger: Stagger::OddColumns, side: 10 },
];

pub struct Dice(TestRng);

impl Dice {
    pub fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    pub fn below(&mut self, end: u32) -> i32 {
        (self.0.next_u32() % end) as i32
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / 2f64.powi(32)
    }

    pub fn point(&mut self, area: Rect) -> Vec2 {
        Vec2::new(self.between(area.x, area.max().x), self.between(area.y, area.max().y))
    }

    pub fn body(&mut self) -> Body {
        match self.below(3) {
            0 => Body::POINT,
            1 => Body::Circle(self.between(0.1, 9.0)),
            _ => Body::Box(Vec2::new(self.between(0.1, 18.0), self.between(0.1, 18.0))),
        }
    }

    /// A polygon that is seldom convex, or a line.
    pub fn star(&mut self, center: Vec2, radius: f64) -> Outline {
        let most = [3, 8, 40][self.below(3) as usize];
        let (count, start) = (3 + self.below(most), self.between(0.0, TAU));
        let corner = |nth: i32| {
            let (sin, cos) = libm::sincos(start + TAU * f64::from(nth) / f64::from(count));
            center + Vec2::new(cos, sin) * self.between(0.3 * radius, radius)
        };
        Outline { points: (0..count).map(corner).collect(), closed: self.below(4) != 0 }
    }

    /// One of the scene's tiles, flipped any way.
    pub fn tile(&mut self) -> Tile {
        Tile((1 + self.below(5) as u32) | (self.below(16) as u32) << 28)
    }
}

/// Every tile on the layer "walls" blocks, and on any other, those from 2 on, which have shapes.
pub fn scene(dice: &mut Dice, orientation: Orientation, infinite: bool) -> (TileMap, WallRules) {
    let mut map =
        TileMap::new(MapConfig { orientation, columns: 20, rows: 18, infinite, ..MapConfig::new(24, 16) }).unwrap();
    map.add_tileset(1, Image::new(72, 16), &Sheet::new(24, 16)).unwrap();
    let style = TileStyle { offset: (-7, 3), ..TileStyle::default() };
    map.add_tileset(4, Image::new(80, 56), &Sheet { style, ..Sheet::new(40, 56) }).unwrap();
    map.add_layer(LayerConfig::named("walls")).unwrap();
    let style = LayerStyle { offset: Vec2::new(5.0, -11.0), ..LayerStyle::default() };
    map.add_layer(LayerConfig { style, ..LayerConfig::named("things") }).unwrap();
    map.fill(0, CellRect::sized(dice.below(16), dice.below(14), 4, 5), Tile(1)).unwrap();
    for _ in 0..30 {
        map.set(dice.below(2) as usize, dice.below(22) - 1, dice.below(20) - 1, dice.tile()).unwrap();
    }
    let shapes = |id: u32| {
        let (center, radius) = if id < 4 { ((12.0, 8.0), 10.0) } else { ((20.0, 28.0), 30.0) };
        (id, TileWall::Shapes((0..=dice.below(2)).map(|_| dice.star(center.into(), radius)).collect()))
    };
    let tiles = (2..=5).map(shapes).collect();
    let place = |dice: &mut Dice| map.layout().center(dice.below(20), dice.below(18));
    let outlines = [10.0, 30.0, 90.0]
        .map(|radius| (place(dice), radius))
        .map(|(center, radius)| dice.star(center, radius))
        .to_vec();
    let corner = place(dice);
    let row = |_| (0..4).filter_map(|_| Cell::from_symbol(b"..##7931"[dice.below(8) as usize].into())).collect();
    let rasters = vec![Raster { corner, cell_size: 16, rows: (0..3).map(row).collect() }];
    (map, WallRules { solid_layers: vec![0], layers_from: Some(0), tiles, outlines, rasters, ..WallRules::default() })
}

pub fn twin(map: &TileMap, rules: &WallRules) -> Twin {
    twin_of(map, rules, |index| map.layers()[index].name() == "walls")
}
