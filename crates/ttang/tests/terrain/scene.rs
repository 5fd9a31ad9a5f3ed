//! Seeded terrains and edits, and the checks that several tests share.

use ttang::geometry::{CellRect, Rect, Shape, Vec2};
use ttang::pixels::{Image, Rgba};
use ttang::terrain::{Edit, Fill, Landscape, Mask, Material, Paint, Terrain, Texture, Texturing};

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, end: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * u64::from(end)) >> 32) as u32
    }

    /// A number in the range: half the time a multiple of a half, so that cell centres fall on edges.
    pub fn number(&mut self, least: f64, most: f64) -> f64 {
        let number = least + (most - least) * f64::from(self.below(1 << 30)) / f64::from(1 << 30);
        if self.below(2) == 0 { (number * 2.0).round() / 2.0 } else { number }
    }

    pub fn point(&mut self, terrain: &Terrain) -> Vec2 {
        Vec2::new(
            self.number(-8.0, f64::from(terrain.width()) + 8.0),
            self.number(-8.0, f64::from(terrain.height()) + 8.0),
        )
    }

    /// Any kind of shape, of up to about `size` cells each way from its middle. `corners` holds a polygon's.
    pub fn shape<'a>(&mut self, terrain: &Terrain, size: f64, corners: &'a mut Vec<Vec2>) -> Shape<'a> {
        let at = self.point(terrain);
        let size = if self.below(4) == 0 { 1.5 } else { size };
        *corners = (0..3 + self.below(4))
            .map(|_| at + Vec2::new(self.number(-size, size), self.number(-size, size)))
            .collect();
        match self.below(4) {
            0 => Shape::circle(at, self.number(0.0, size)),
            1 => Shape::Rect(Rect::new(at.x, at.y, self.number(0.0, size), self.number(0.0, size))),
            2 => Shape::capsule(at, corners[0], self.number(0.0, size / 2.0)),
            _ => Shape::Polygon(corners),
        }
    }

    /// Makes any kind of edit.
    pub fn edit(&mut self, terrain: &mut Terrain) -> Edit {
        let (mut corners, at) = (Vec::new(), self.point(terrain));
        let shape = self.shape(terrain, 18.0, &mut corners);
        let material = Material { id: self.below(4) as u8 * 3, indestructible: self.below(8) == 0 };
        let paint = [None, Some(Paint::Color([9, 200, 90])), Some(texture())][self.below(3) as usize].clone();
        let (x, y) = (at.x as i32 - 6, at.y as i32 - 5);
        let edit = match self.below(10) {
            0..3 => terrain.explode(at, self.number(0.0, 14.0)),
            3 | 4 => terrain.carve(&shape),
            5 | 6 => terrain.add(&shape, &Fill { paint, material }),
            7 => terrain.carve_stamp(&self.stamp(), x, y),
            8 => terrain.add_stamp(&self.stamp(), x, y),
            _ => terrain.erase(self.stamp().mask(), x, y),
        };
        edit.unwrap()
    }

    fn stamp(&mut self) -> Terrain {
        let stamp = blobs(13, 11, 1 + self.below(3));
        if self.below(4) == 0 { stamp.without_art() } else { stamp }
    }
}

/// Whether a shape takes a point, or `None` where rounding could go either way.
pub fn takes(shape: &Shape, point: Vec2) -> Option<bool> {
    let to_segment = |from: Vec2, to: Vec2| {
        let share = (point - from).dot(to - from) / (to - from).length_squared();
        point.distance(from + (to - from) * if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) })
    };
    match *shape {
        Shape::Circle { center, radius } => Some((point - center).length_squared() <= radius * radius),
        Shape::Rect(rect) => Some(rect.contains(point)),
        Shape::Capsule { from, to, radius } => {
            Some(to_segment(from, to) - radius).filter(|gap| gap.abs() > 1e-9).map(|gap| gap < 0.0)
        }
        Shape::Polygon(corners) => {
            let edges = || corners.iter().copied().zip(corners.iter().copied().cycle().skip(1));
            let crosses = |&(a, b): &(Vec2, Vec2)| {
                (a.y > point.y) != (b.y > point.y) && ((b - a).cross(point - a) > 0.0) == (b.y > a.y)
            };
            edges().all(|(a, b)| to_segment(a, b) > 1e-9).then(|| edges().filter(crosses).count() % 2 == 1)
        }
    }
}

pub fn picture(width: u32, height: u32, color: impl Fn(i32, i32) -> [u8; 4]) -> Image {
    let bytes = CellRect::sized(0, 0, width, height).positions().flat_map(|(x, y)| color(x, y)).collect();
    Image::from_bytes(width, height, bytes).unwrap()
}

pub fn texture() -> Paint {
    Paint::Texture(Texture::new(picture(7, 5, |x, y| [30 * x as u8, 40 * y as u8, 200, 255])).unwrap())
}

/// Soft-edged ground from a picture.
pub fn blobs(width: u32, height: u32, scale: u32) -> Terrain {
    let wave = |at: i32, length: f64| libm::sin(f64::from(at) / f64::from(scale) / length);
    let alpha = |x, y| (1500.0 * (wave(x, 7.0) + wave(y, 5.0) + 0.1)) as u8;
    let art = picture(width * scale, height * scale, |x, y| [200, 150, (x + y) as u8, alpha(x, y)]);
    Terrain::from_pixels(art, scale).unwrap()
}

/// Generated ground with art from a texture.
pub fn hills(width: u32, height: u32, scale: u32, seed: u32) -> Terrain {
    let cells =
        Mask::generate(width, height, &Landscape { seed, ground: 0.6, caves: 0.6, ..Landscape::default() }).unwrap();
    Terrain::textured(cells, Texturing { paint: texture(), scale, top_only: seed % 2 == 1, ..Texturing::default() })
        .unwrap()
}

/// Both kinds of art, at scales that fill a tile and that do not.
pub fn scenes() -> impl Iterator<Item = (Terrain, Random)> {
    let terrains = [1, 2, 3, 5].into_iter().flat_map(|scale| [blobs(83, 70, scale), hills(83, 70, scale, scale / 2)]);
    terrains.chain([blobs(20, 17, 16), hills(21, 17, 9, 0)]).zip((1..).map(Random))
}

pub fn full(width: u32, height: u32) -> Terrain {
    Terrain::from_mask(width, height, &vec![1; (width * height) as usize]).unwrap()
}

pub fn pixel(image: &Image, x: i32, y: i32) -> [u8; 4] {
    let Rgba(channels) = image.row(y as u32)[x as usize];
    channels
}

/// No solid cell is under 40% opaque, and no empty one over 60%.
#[track_caller]
pub fn assert_art_matches_cells(terrain: &Terrain) {
    let (art, scale) = (terrain.to_pixels().unwrap(), terrain.scale() as i32);
    for (x, y) in terrain.mask().bounds().positions() {
        let pixels = CellRect::sized(x, y, 1, 1).scaled::<()>(scale).positions();
        let opacity =
            pixels.map(|(x, y)| f64::from(pixel(&art, x, y)[3])).sum::<f64>() / f64::from(255 * scale * scale);
        let solid = terrain.is_solid(x, y);
        assert!(
            if solid { opacity >= 0.4 } else { opacity <= 0.6 },
            "({x}, {y}) at scale {scale}: solid {solid}, {opacity}"
        );
    }
}
