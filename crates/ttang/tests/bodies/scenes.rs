//! The ground that the tests share.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use ttang::geometry::{Rect, Shape, Vec2};
use ttang::grid::{Cell, Grid, GridLayout};
use ttang::terrain::{Edges, Fill, Terrain};

pub const STEP: f64 = 1.0 / 120.0;
pub const OPEN: Edges = Edges { left: false, right: false, top: false, bottom: false };

pub struct Dice(TestRng);

impl Dice {
    pub fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.between(0.0, 1.0) < share
    }

    /// A point in the map or up to `margin` outside.
    pub fn point(&mut self, terrain: &Terrain, margin: f64) -> Vec2 {
        let [x, y] = [terrain.width(), terrain.height()].map(|side| self.between(-margin, f64::from(side) + margin));
        Vec2::new(x, y)
    }
}

pub fn terrain(width: u32, height: u32, mut solid: impl FnMut(i32, i32) -> bool) -> Terrain {
    let bytes: Vec<_> = (0..width * height).map(|at| solid((at % width) as i32, (at / width) as i32).into()).collect();
    Terrain::from_mask(width, height, &bytes).unwrap()
}

/// A terrain from a drawing in which `#` is solid.
pub fn drawn(drawing: &str) -> Terrain {
    let rows: Vec<_> = drawing.split_whitespace().map(str::as_bytes).collect();
    terrain(rows[0].len() as u32, rows.len() as u32, |x, y| rows[y as usize][x as usize] == b'#')
}

/// Discs, dust or noise, of a size on or off the tile boundaries, with any edges.
pub fn random(dice: &mut Dice) -> Terrain {
    let [width, height] = [(); 2].map(|()| if dice.chance(0.3) { 128 } else { dice.between(1.0, 220.0) as u32 });
    let discs: Vec<_> = (0..dice.between(0.0, 12.0) as u32)
        .map(|_| (Vec2::new(dice.between(0.0, 220.0), dice.between(0.0, 220.0)), dice.between(2.0, 90.0)))
        .collect();
    let dust = [0.0, 0.0, 0.003, 0.03, 0.4][dice.between(0.0, 5.0) as usize];
    let mut ground = terrain(width, height, |x, y| {
        let inside = discs.iter().filter(|(center, radius)| center.distance(Vec2::new(x.into(), y.into())) < *radius);
        (inside.count() % 2 == 1) != (dust > 0.0 && dice.chance(dust))
    });
    let [left, right, top, bottom] = [0.3, 0.3, 0.3, 0.7].map(|share| dice.chance(share));
    ground.set_edges(Edges { left, right, top, bottom });
    ground
}

pub fn dig(terrain: &mut Terrain, x: i32, y: i32, width: i32, height: i32) {
    terrain.carve(&block(x, y, width, height)).unwrap();
}

pub fn build(terrain: &mut Terrain, x: i32, y: i32, width: i32, height: i32) {
    terrain.add(&block(x, y, width, height), &Fill::default()).unwrap();
}

fn block(x: i32, y: i32, width: i32, height: i32) -> Shape<'static> {
    Shape::Rect(Rect::new(x.into(), y.into(), width.into(), height.into()))
}

/// A real map by its alpha, or `None`, said aloud, where the data is absent.
pub fn real(name: &str) -> Option<Terrain> {
    let picture = image::open(crate::data::find(&format!("terrain/{name}"))?).unwrap().into_rgba8();
    Some(terrain(picture.width(), picture.height(), |x, y| picture.get_pixel(x as u32, y as u32)[3] >= 128))
}

/// The solid cells, inside the map or not, within `reach` of the box between two points.
pub fn solid_near(terrain: &Terrain, a: Vec2, b: Vec2, reach: f64) -> impl Iterator<Item = Vec2> {
    let span = move |a: f64, b: f64| (a.min(b) - reach).floor() as i32 - 1..=(a.max(b) + reach).floor() as i32;
    let cells = span(a.y, b.y).flat_map(move |y| span(a.x, b.x).map(move |x| (x, y)));
    cells.filter(|&(x, y)| terrain.is_solid(x, y)).map(|(x, y)| Vec2::new(x.into(), y.into()))
}

/// How far a point is from the cell whose top left corner is given.
pub fn gap(point: Vec2, cell: Vec2) -> f64 {
    point.distance(Vec2::new(point.x.clamp(cell.x, cell.x + 1.0), point.y.clamp(cell.y, cell.y + 1.0)))
}

pub fn box_overlaps(terrain: &Terrain, rect: Rect) -> bool {
    let (min, max) = (rect.min() + Vec2::new(1e-6, 1e-6), rect.max() - Vec2::new(1e-6, 1e-6));
    solid_near(terrain, min, max, 0.0).any(|cell| cell.x + 1.0 > min.x && cell.y + 1.0 > min.y)
}

/// Twice the signed area of a closed loop.
pub fn twice_area(points: &[Vec2]) -> f64 {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(a, b)| a.cross(*b)).sum()
}

/// A grid of full and half cells, with cells of any size and shape.
pub fn rubble(dice: &mut Dice, walls: f64) -> Grid {
    let sizes = [(1.0, 1.0), (16.0, 16.0), (60.0, 52.0), (0.1, 0.3), (3.0, 1.0)];
    let layout =
        GridLayout { cell_size: sizes[dice.between(0.0, 5.0) as usize].into(), origin: Vec2::new(-7.3, 100.1) };
    let mut cell =
        |_| if dice.chance(walls) { Cell::ALL[(dice.between(0.0, 6.0) as usize).max(1)] } else { Cell::Open };
    Grid::from_cells(14, 10, (0..140).map(&mut cell).collect(), layout).unwrap()
}

pub fn grid(drawing: &str, cell: f64) -> Grid {
    Grid::from_rows(&drawing.split_whitespace().collect::<Vec<_>>(), GridLayout::square(cell)).unwrap()
}

/// The unit vector at this many degrees clockwise from the right.
pub fn heading(degrees: f64) -> Vec2 {
    Vec2::new(libm::cos(degrees.to_radians()), libm::sin(degrees.to_radians()))
}
