//! Scan conversion of shapes into words of cells, a tile at a time.
//!
//! Circles, the commonest edit, have a SIMD path in `f32`. It keeps a bound on its rounding error, and redoes in `f64`
//! each row whose end is within that bound of a cell's centre. So it takes exactly the cells that [`circle_run`] does.

use wide::{f32x4, f64x2, i16x8, i32x4};

use super::mask::tiles_of;
use super::{Mask, MaskTile};
use crate::geometry::lanes::{ROUNDER, doubles, floats, floors, integers, lanes, shorts};
use crate::geometry::{Scan, Shape, Vec2, bits, circle_run};

/// Takes the cells of a shape.
pub(super) trait Sink {
    /// The cells that are being edited.
    fn mask(&self) -> &Mask;

    /// Whether no word could change this tile.
    fn ignores(&self, tile: MaskTile) -> bool;

    /// Takes rows from `y` down, within the mask and within one tile of the column `tx`.
    fn write(&mut self, tx: i32, y: i32, words: &mut [u64]);
}

/// Gives the sink the cells that a checked circle takes.
#[inline]
pub(super) fn fill_circle(center: Vec2, radius: f64, sink: &mut impl Sink) {
    let (width, height) = (sink.mask().width() as i32, sink.mask().height() as i32);
    let size = f64x2::from_array([width.into(), height.into()]);
    let corner = |offset: f64| floors((lanes(center) + doubles(offset)).fast_max(f64x2::ZERO).fast_min(size));
    // The bounding box, with a margin of 0.001 for rounding.
    let ([left, mut y], [right, bottom]) = (corner(0.499 - radius), corner(0.501 + radius));
    // Columns are counted from the map's middle, so that they fit in an `i16`.
    let mut runs = Runs { middle: width / 2, edges: [i16x8::ZERO; 16], words: [0; 64] };
    while y < bottom && left < right {
        let count = (bottom.min((y | 63) + 1) - y) as usize;
        let mut measured = false;
        for tx in left >> 6..(right + 63) >> 6 {
            if sink.ignores(sink.mask().tile(tx, y >> 6)) {
                continue;
            }
            if !std::mem::replace(&mut measured, true) {
                runs.measure(center, radius, y, count);
            }
            sink.write(tx, y, runs.cut(64 * tx, (width - 64 * tx).min(64), count));
        }
        y += count as i32;
    }
}

/// The same for any checked shape.
pub(super) fn fill_runs(shape: &Shape, sink: &mut dyn Sink) {
    let area = shape.cell_bounds(0.0).intersection(sink.mask().bounds());
    let (tiles, mut scan) = (tiles_of(area), Scan::new(*shape));
    let mut band = vec![[0; 64]; tiles.width() as usize];
    for ty in tiles.y0..tiles.y1 {
        let (top, bottom) = (area.y0.max(64 * ty), area.y1.min(64 * ty + 64));
        let (mut first, mut last) = (i32::MAX, -1);
        scan.enter_band(top, bottom);
        for y in top..bottom {
            scan.runs(y, &mut |start, end| {
                let (start, end) = (start.max(area.x0), end.min(area.x1));
                for tx in start >> 6..=(end - 1) >> 6 {
                    band[(tx - tiles.x0) as usize][(y - top) as usize] |= bits::run(start - 64 * tx, end - 64 * tx);
                    (first, last) = (first.min(tx), last.max(tx));
                }
            });
        }
        for tx in first..=last {
            let words = &mut band[(tx - tiles.x0) as usize][..(bottom - top) as usize];
            if !sink.ignores(sink.mask().tile(tx, ty)) {
                sink.write(tx, top, words);
            }
            words.fill(0);
        }
    }
}

/// The range of columns that a circle takes in each of up to 64 rows.
struct Runs {
    /// The column that they are counted from.
    middle: i32,
    /// Four rows' starts, and then their ends.
    edges: [i16x8; 16],
    words: [u64; 64],
}

impl Runs {
    /// Works in `f32`, four rows at once, and falls back on [`circle_run`] where rounding could pick the wrong cell.
    #[inline(always)]
    fn measure(&mut self, center: Vec2, radius: f64, y: i32, count: usize) {
        let column = center.x as i32;
        let across = floats((center.x - f64::from(column)) as f32);
        let mut down = floats((f64::from(y) + 0.5 - center.y) as f32) + f32x4::from_array([0.0, 1.0, 2.0, 3.0]);
        let reach = floats(radius as f32);
        // `half` is half the row's chord. Its rounding error is under `error_bound / (2 * half)`.
        let error_bound = (reach + f32x4::ONE) * (reach + f32x4::ONE) * floats(2e-6);
        let offset = integers(column - self.middle) - bytemuck::cast::<_, i32x4>(ROUNDER);
        // The fallback is a loop of its own: a call in this one would stop browsers from hoisting the constants.
        let mut sure = 0;
        for group in 0..count.min(64).div_ceil(4) {
            let half = ((reach - down) * (reach + down)).fast_max(f32x4::ZERO).sqrt();
            let (left, right) = (across - half, across + half);
            let (start, end) = (left + ROUNDER, right + ROUNDER);
            let rounding = (start - ROUNDER - left).abs().fast_max((end - ROUNDER - right).abs());
            let edges = [bytemuck::cast::<_, i32x4>(start) + offset, bytemuck::cast::<_, i32x4>(end) + offset];
            self.edges[group] = i16x8::from_i32x8_saturate(bytemuck::cast(edges));
            sure |= u64::from(((floats(0.5) - rounding) * half).simd_gt(error_bound).to_bitmask()) << (4 * group);
            down += floats(4.0);
        }
        for row in bits::ones(bits::below(count as i32) & !sure) {
            let edges = self.edges[row as usize / 4 % 16].as_mut_array();
            for (lane, edge) in (row as usize % 4..).step_by(4).zip(circle_run(center, radius, y + row)) {
                edges[lane % 8] = (edge - self.middle).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
            }
        }
    }

    /// The first `count` runs as words, for the `columns` cells from `x` on.
    #[inline(always)]
    fn cut(&mut self, x: i32, columns: i32, count: usize) -> &mut [u64] {
        let (first, columns) = (shorts(x - self.middle), shorts(columns));
        for (words, edges) in self.words.as_chunks_mut::<4>().0.iter_mut().zip(&self.edges).take(count.div_ceil(4)) {
            let [starts, ends]: [u64; 2] = bytemuck::cast(edges.saturating_sub(first).max(i16x8::ZERO).min(columns));
            let word =
                |lane: u32| bits::below((ends >> (16 * lane)) as i32) & !bits::below((starts >> (16 * lane)) as i32);
            *words = [word(0), word(1), word(2), word(3)];
        }
        &mut self.words[..count]
    }
}
