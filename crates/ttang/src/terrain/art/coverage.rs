//! Anti-aliasing: the share of each pixel that a shape covers. Round shapes use their distance field, and polygons 8 × 8
//! supersampling.

use wide::{f32x4, u64x2};

use super::block::{Block, index, pixel_groups, rounded, with_alpha};
use super::{Brush, Cover, Relation};
use crate::geometry::lanes::{floats, ones_by_byte};
use crate::geometry::scalar::{greater, lesser, limit};
use crate::geometry::{CellRect, Scan, Shape, Vec2, bits, crossing, edges_downwards};
use crate::terrain::Mask;

/// A centre farther than this many pixels is moved nearer, since `f32` would blur the rim. The rim's curve differs by
/// a hundredth of a pixel at most.
const FARTHEST_CENTER: f64 = 16_384.0;

/// A polygon is measured at this many places along each side of a pixel.
const SAMPLES: i32 = 8;

/// Covers a checked shape.
pub(in crate::terrain) struct ShapeBrush<'a>(Scan<'a>);

impl<'a> ShapeBrush<'a> {
    pub(in crate::terrain) fn new(shape: Shape<'a>) -> Self {
        Self(Scan::new(shape))
    }
}

impl Brush for ShapeBrush<'_> {
    fn area(&self) -> CellRect {
        self.0.shape().cell_bounds(0.5)
    }

    fn relation(&self, cells: CellRect) -> Relation {
        Relation::of(self.0.shape(), 0.0, cells)
    }

    fn cover(&mut self, cells: CellRect, scale: i32, _solid: &Mask, cover: &mut Cover) {
        self.0.enter_band(cells.y0, cells.y1);
        for (y, taken) in (cells.y0..cells.y1).zip(&mut cover.taken) {
            self.0.runs(y, &mut |start, end| *taken |= bits::run(start - cells.x0, end - cells.x0));
        }
        let pixels = &mut cover.pixels;
        match *self.0.shape() {
            Shape::Circle { center, radius } => cover_capsule([center; 2], radius, cells, scale, pixels),
            Shape::Capsule { from, to, radius } => cover_capsule([from, to], radius, cells, scale, pixels),
            Shape::Polygon(corners) => cover_polygon(corners, cells, scale, pixels),
            Shape::Rect(rect) => {
                let near = |point: Vec2| Vec2::new(limit(point.x, -1e6, 1e6), limit(point.y, -1e6, 1e6));
                let (min, max) = (near(rect.min()), near(rect.max()));
                cover_polygon(&[min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)], cells, scale, pixels);
            }
        }
    }
}

/// A centre in pixels from a tile's corner, moved to within [`FARTHEST_CENTER`], and the distance that it was moved.
pub(super) fn brought_near(center: Vec2, cells: CellRect, scale: i32) -> (Vec2, f64) {
    let offset = (center - Vec2::new(cells.x0.into(), cells.y0.into())) * f64::from(scale);
    let nearer = greater(offset.length() - FARTHEST_CENTER, 0.0);
    (offset * (FARTHEST_CENTER / (FARTHEST_CENTER + nearer)), nearer)
}

/// Goes by each pixel's distance from the line, as a blast does, so that a stroke meets a crater with no seam.
fn cover_capsule([from, to]: [Vec2; 2], radius: f64, cells: CellRect, scale: i32, block: &mut Block) {
    let (fine, length, way) = (f64::from(scale), from.distance(to), (to - from).normalized().unwrap_or_default());
    let along = limit((Vec2::new(cells.x0.into(), cells.y0.into()) - from).dot(way), 0.0, length);
    let (center, nearer) = brought_near(from + way * along, cells, scale);
    let (behind, ahead) = (floats((-along * fine) as f32), floats(((length - along) * fine) as f32));
    let (way_x, way_y) = (floats(way.x as f32), floats(way.y as f32));
    // A shape thinner than a pixel cannot cover one.
    let (edge, most) =
        (floats((radius * fine - nearer + 0.5) as f32), floats(limit(2.0 * radius * fine, 0.0, 1.0) as f32));
    let (width, height) = (floats((cells.width() as i32 * scale) as f32), cells.height() as usize * scale as usize);
    for (group, pixels) in (0..).zip(&mut pixel_groups(block)[..4 * height.min(16)]) {
        let columns = f32x4::from_array([0.5, 1.5, 2.5, 3.5]) + floats((4 * (group & 3)) as f32);
        let (x, y) = (columns - floats(center.x as f32), floats((group >> 2) as f32 + 0.5 - center.y as f32));
        let along = (x * way_x + y * way_y).fast_max(behind).fast_min(ahead);
        let (x, y) = (x - along * way_x, y - along * way_y);
        let share = (edge - (x * x + y * y).sqrt()).fast_max(f32x4::ZERO).fast_min(most) & columns.simd_lt(width);
        *pixels = with_alpha(*pixels, rounded(share * floats(255.0)));
    }
}

/// An even-odd edge fill: each edge inverts the samples to its right. A row of samples is 16 bytes, one for each pixel.
fn cover_polygon(corners: &[Vec2], cells: CellRect, scale: i32, block: &mut Block) {
    let (corner, fine) = (Vec2::new(cells.x0.into(), cells.y0.into()), f64::from(SAMPLES * scale));
    let (width, height) = (cells.width() as i32 * scale, cells.height() as i32 * scale);
    let mut samples = [u64x2::ZERO; 16 * SAMPLES as usize];
    for [top, bottom] in edges_downwards(corners) {
        let [top, bottom] = [(top - corner) * fine, (bottom - corner) * fine];
        let row = |y: f64| limit(y + 0.5, 0.0, (SAMPLES * height).into()) as usize;
        let rows = row(top.y)..row(bottom.y);
        if rows.is_empty() || lesser(top.x, bottom.x) >= 128.0 {
            continue;
        }
        // Fixed point, with 16 fractional bits.
        let fixed = |value: f64| (limit(value, -1e11, 1e11) * 65536.0) as i64;
        let mut x = fixed(crossing(top, bottom, rows.start as f64 + 0.5) + 0.5);
        let slope = fixed((bottom.x - top.x) / (bottom.y - top.y));
        for samples in &mut samples[rows] {
            let first = (x >> 16).clamp(0, 128) as i32;
            *samples ^= !u64x2::from_array([bits::below(first.min(64)), bits::below((first - 64).max(0))]);
            x += slope;
        }
    }
    for (y, samples) in (0..height).zip(samples.as_chunks::<{ SAMPLES as usize }>().0) {
        let counts = samples.iter().fold(u64x2::ZERO, |counts, &row| counts + ones_by_byte(row));
        for (x, count) in (0..width).zip(bytemuck::cast::<_, [u8; 16]>(counts)) {
            block[index(x, y)].0[3] = count.saturating_mul(4);
        }
    }
}
