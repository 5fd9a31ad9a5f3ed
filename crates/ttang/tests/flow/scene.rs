//! Seeded scenes, and the contract's rules checked a cell at a time.

use ttang::geometry::{Rect, Shape, Vec2};
use ttang::pixels::Image;
use ttang::terrain::{Edges, Edit, Fill, FlowMaterial, Landscape, Mask, Paint, Terrain, Texture, Texturing};

pub const SAND: u8 = 1;
pub const WATER: u8 = 2;
pub const OIL: u8 = 3;
pub const GRAVEL: u8 = 4;
/// As dense as sand.
pub const SALT: u8 = 5;
pub const ALL: [u8; 5] = [SAND, WATER, OIL, GRAVEL, SALT];

/// What [`at`] gives for rock.
pub const ROCK: u8 = 255;

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, end: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * u64::from(end)) >> 32) as u32
    }

    pub fn point(&mut self, terrain: &Terrain) -> Vec2 {
        Vec2::new(self.below(terrain.width()).into(), self.below(terrain.height()).into())
    }

    /// Adds one of the materials or some rock, or carves.
    pub fn edit(&mut self, terrain: &mut Terrain, materials: &[u8]) -> Edit {
        let (at, to) = (self.point(terrain), self.point(terrain));
        let (blob, line) = (Shape::circle(at, self.below(22).into()), Shape::capsule(at, to, 0.75));
        let material = materials[self.below(materials.len() as u32) as usize];
        let edit = match self.below(9) {
            0..5 => terrain.add(&blob, &Fill::of(material)),
            5 => terrain.add(&line, &Fill::default()),
            6 => terrain.carve(&line),
            7 => terrain.add(&Shape::circle(at, 6.0), &Fill::default()),
            _ => terrain.explode(at, self.below(14).into()),
        };
        edit.unwrap()
    }

    /// Caves of any size with any edges, and some of each material in them.
    pub fn caves(&mut self, materials: &[u8], scale: Option<u32>) -> Terrain {
        let side = |random: &mut Self| if random.below(3) == 0 { 128 } else { 40 + random.below(130) };
        let landscape = Landscape { seed: self.below(1000), ground: 0.5, caves: 0.8, ..Landscape::default() };
        let cells = Mask::generate(side(self), side(self), &landscape).unwrap();
        let textured = |scale| Terrain::textured(cells.clone(), Texturing { scale, ..Texturing::default() }).unwrap();
        let mut terrain = defined(scale.map_or_else(|| cells.clone().into(), textured));
        let [left, right, top, bottom] = [(); 4].map(|()| self.below(4) > 0);
        terrain.set_edges(Edges { left, right, top, bottom });
        for _ in 0..12 {
            self.edit(&mut terrain, materials);
        }
        terrain
    }
}

pub fn defined(mut terrain: Terrain) -> Terrain {
    let stripes = Image::from_bytes(5, 3, (0..60).map(|byte| byte * 4).collect()).unwrap();
    let paint = Paint::Texture(Texture::new(stripes).unwrap());
    let materials = [
        FlowMaterial::powder([220, 190, 120]),
        FlowMaterial::liquid([40, 110, 220]),
        FlowMaterial { density: 0.8, paint: paint.clone(), ..FlowMaterial::liquid([0; 3]) },
        FlowMaterial { density: 2.0, paint, ..FlowMaterial::powder([0; 3]) },
        FlowMaterial::powder([250, 250, 250]),
    ];
    ALL.into_iter().zip(materials).for_each(|(id, material)| terrain.define_material(id, material).unwrap());
    terrain
}

/// An empty map with walls all round.
pub fn tank(width: u32, height: u32) -> Terrain {
    let mut terrain = defined(Mask::new(width, height).unwrap().into());
    terrain.set_edges(Edges::SOLID);
    terrain
}

pub fn rect(x: i32, y: i32, width: i32, height: i32) -> Shape<'static> {
    Shape::Rect(Rect::new(x.into(), y.into(), width.into(), height.into()))
}

pub fn put(terrain: &mut Terrain, id: u8, shape: Shape) -> u32 {
    terrain.add(&shape, &Fill::of(id)).unwrap().cells
}

/// A cell's material, [`ROCK`], or 0 for air.
pub fn at(terrain: &Terrain, x: i32, y: i32) -> u8 {
    match terrain.material(x, y) {
        0 if terrain.is_solid(x, y) => ROCK,
        id => id,
    }
}

pub fn cells(terrain: &Terrain) -> Vec<u8> {
    terrain.mask().bounds().positions().map(|(x, y)| at(terrain, x, y)).collect()
}

pub fn counts(terrain: &Terrain) -> [u32; 5] {
    ALL.map(|id| terrain.count_material(id))
}

/// How many cells of a material are where `is_inside` says.
pub fn count_where(terrain: &Terrain, id: u8, is_inside: impl Fn(i32, i32) -> bool) -> u32 {
    terrain.mask().bounds().positions().filter(|&(x, y)| is_inside(x, y) && at(terrain, x, y) == id).count() as u32
}

/// The highest row of a column that has a material.
pub fn top(terrain: &Terrain, id: u8, x: i32) -> Option<i32> {
    (0..terrain.height() as i32).find(|&y| at(terrain, x, y) == id)
}

/// Steps until nothing moves, and gives the number of ticks.
#[track_caller]
pub fn settle(terrain: &mut Terrain) -> u32 {
    (0..20_000).find(|_| terrain.step_flow() == 0).expect("it comes to rest")
}

/// No grain can fall or slide, and no free cell that touches a body of liquid is lower than its highest cell.
#[track_caller]
pub fn assert_at_rest(terrain: &Terrain) {
    let yields = |id: u8, x: i32, y: i32| match at(terrain, x, y) {
        0 => true,
        OIL => id != OIL,
        WATER => id != OIL && id != WATER,
        SAND | SALT => id == GRAVEL,
        _ => false,
    };
    let (map, mut seen) = (terrain.mask().bounds(), Mask::new(terrain.width(), terrain.height()).unwrap());
    for (x, y) in map.positions() {
        let id = at(terrain, x, y);
        assert_eq!(
            (terrain.is_solid(x, y), terrain.is_liquid(x, y)),
            (!matches!(id, 0 | WATER | OIL), matches!(id, WATER | OIL))
        );
        if matches!(id, SAND | GRAVEL | SALT) {
            let slides = |dx: i32| yields(id, x + dx, y) && yields(id, x + dx, y + 1);
            assert!(!(yields(id, x, y + 1) || slides(-1) || slides(1)), "the grain at ({x}, {y}) can move");
        }
        // In reading order, the first cell of a body is one of its highest.
        let mut stack = if terrain.is_liquid(x, y) && !seen.get(x, y) { vec![(x, y)] } else { Vec::new() };
        while let Some((column, row)) = stack.pop() {
            for (column, row) in [(column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)] {
                assert!(row <= y || !yields(id, column, row), "({x}, {y}) of {id} can reach ({column}, {row})");
                if at(terrain, column, row) == id && !seen.get(column, row) {
                    seen.set(column, row, true);
                    stack.push((column, row));
                }
            }
        }
    }
}
