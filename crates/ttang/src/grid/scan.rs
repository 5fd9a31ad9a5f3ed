//! Finds the walls near a place or along a way, skipping open ground 64 cells at a time.

use bytemuck::cast;
use wide::f64x2;

use super::Grid;
use super::body::Shape;
use crate::geometry::Vec2;
use crate::geometry::bits::funnel;
use crate::geometry::lanes::{doubles, lanes};
use crate::geometry::scalar::{ROUNDER, greater, rounded};

/// Columns or rows from the first to the last, both included, within the grid and the ring around it.
pub(crate) type Span = (i32, i32);

/// More than any slack, so that no wall that a body touches is missed. In tolerances.
const MARGIN: f64 = 32.0;

/// Up to 8 × 8 cells.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub left: i32,
    pub top: i32,
    /// The columns and rows after the first.
    pub wide: i32,
    pub tall: i32,
    /// A byte a row, with a bit for each cell that is not wholly open.
    pub walls: u64,
}

impl Window {
    /// The column and row of a bit.
    #[inline(always)]
    pub fn cell(self, bit: u32) -> (i32, i32) {
        (self.left + (bit % 8) as i32, self.top + (bit / 8) as i32)
    }
}

impl Grid {
    /// The columns and rows that a body of this reach touches anywhere between two points.
    #[inline]
    pub(crate) fn spans(&self, from: Vec2, to: Vec2, reach: Vec2) -> (Span, Span) {
        let [low, high] = self.extent(lanes(from).fast_min(lanes(to)), lanes(from).fast_max(lanes(to)), reach);
        let (first, last) = (doubles(0.0), lanes(self.metrics.limit) - doubles(0.5));
        let whole = |place: f64x2| (place.simd_gt(first) & place).fast_min(last) + doubles(ROUNDER - 1.0);
        let [left, top, right, bottom] = cast::<_, [i64; 4]>([whole(low), whole(high)]);
        ((left as i32, right as i32), (top as i32, bottom as i32))
    }

    /// The cells around two corners, counted from the ring, as numbers to round.
    #[inline(always)]
    fn extent(&self, low: f64x2, high: f64x2, reach: Vec2) -> [f64x2; 2] {
        let (origin, density) = (lanes(self.origin()), lanes(self.metrics.density));
        let margin = doubles(MARGIN * self.metrics.cell_tolerance);
        [
            (low - (origin + lanes(reach))) * density + (doubles(0.5) - margin),
            (high - (origin - lanes(reach))) * density + (doubles(0.5) + margin),
        ]
    }

    /// The cells that a body of this reach touches, unless they are too many or lie beyond the ring.
    #[inline(always)]
    pub(super) fn window(&self, center: Vec2, reach: Vec2) -> Option<Window> {
        let [low, high] = self.extent(lanes(center), lanes(center), reach);
        if !(low.simd_gt(doubles(-0.5)) & high.simd_lt(lanes(self.metrics.limit)) & (high - low).simd_lt(doubles(6.99)))
            .all()
        {
            return None;
        }
        let [left, top, right, bottom] = cast::<_, [u64; 4]>([low + doubles(ROUNDER), high + doubles(ROUNDER)]);
        let (wide, tall) = ((right - left) as u32, (bottom - top) as u32);
        let (left, top) = (left as u32 as usize, top as u32 as usize);
        let (first, stride) = (top * self.words_per_row + left / 64, self.words_per_row);
        let mut walls = 0;
        if (tall < 2) & (left % 64 + (wide as usize) < 64) {
            // A small body is in one row or two. Reading two either way saves a branch that cannot be foreseen.
            walls = self.bits[first] >> (left % 64) & 0xff | self.bits[first + stride] >> (left % 64) << 8;
        } else {
            for row in 0..(tall as usize | 1) + 1 {
                let words = &self.bits[first + row * stride..][..2];
                walls |= (funnel(words[0], words[1], left as u32) & 0xff) << (8 * row);
            }
        }
        walls &= (((2 << wide) - 1) * 0x0101_0101_0101_0101) >> (56 - 8 * tall);
        Some(Window { left: left as i32 - 1, top: top as i32 - 1, wide: wide as i32, tall: tall as i32, walls })
    }

    /// Visits the column and row of each wall in the spans, until `visit` returns false. Returns whether it never did.
    #[inline]
    pub(crate) fn each_wall_in(&self, (columns, rows): (Span, Span), mut visit: impl FnMut(i32, i32) -> bool) -> bool {
        (rows.0..rows.1 + 1).all(|row| each_bit(self.wall_bits(row), columns, false, |column| visit(column, row)))
    }

    /// Visits each wall that a body may touch on its way, near ones first on the whole. `visit` returns the share of the
    /// way beyond which walls no longer matter; a negative share ends the scan.
    #[inline]
    pub(super) fn each_wall_along(&self, from: Vec2, way: Vec2, shape: Shape, mut visit: impl FnMut(i32, i32) -> f64) {
        let (mut columns, mut rows) = self.spans(from, from + way, shape.reach());
        let (leftwards, down, mut limit) = (way.x < 0.0, if way.y < 0.0 { -1 } else { 1 }, 1.0);
        let mut row = if down < 0 { rows.1 } else { rows.0 };
        let (mut band, slope) = self.band(from, way, shape, row);
        while rows.0 <= row && row <= rows.1 {
            let [first, last] = band.fast_max(doubles(columns.0.into())).fast_min(doubles(columns.1.into())).to_array();
            let span = (rounded(first) as i32, rounded(last) as i32);
            each_bit(self.wall_bits(row), span, leftwards, |column| {
                let before = std::mem::replace(&mut limit, visit(column, row));
                if limit < before {
                    (columns, rows) = self.spans(from, from + way * greater(limit, 0.0), shape.reach());
                }
                limit >= 0.0 && if leftwards { column > columns.0 } else { column < columns.1 }
            });
            if limit < 0.0 {
                return;
            }
            (band, row) = (band + doubles(slope), row + down);
        }
    }

    /// The least and greatest column, as numbers to round, that a body on an endless line touches in a row, and what
    /// each next row on its way adds to them.
    #[inline(always)]
    fn band(&self, from: Vec2, way: Vec2, shape: Shape, row: i32) -> (f64x2, f64) {
        let (density, margin) = (self.metrics.density, MARGIN * self.metrics.cell_tolerance);
        if way.y.abs() * density.y < 1.0 {
            return (f64x2::from_array([f64::NEG_INFINITY, f64::INFINITY]), 0.0);
        }
        let (lean, middle) = (way.x / way.y, self.cell_center(0, row) - from);
        let reach = match shape {
            Shape::Box(half) => half.x + half.y * lean.abs(),
            _ => shape.reach().x * (1.0 + lean * lean).sqrt(),
        };
        let slope = lean * self.cell_size().y * density.x;
        // Adding up the slope gathers rounding, though far less than this.
        let half = reach * density.x + slope.abs() * (0.5 + margin) + margin + 1e-4;
        let center = (lean * middle.y - middle.x) * density.x;
        (f64x2::from_array([center - half, center + half]), slope * way.y.signum())
    }
}

#[inline]
pub(super) fn each_bit(
    words: &[u64],
    (first, last): Span,
    backwards: bool,
    mut visit: impl FnMut(i32) -> bool,
) -> bool {
    let (first, last) = ((first + 1) as usize, (last + 1) as usize);
    if first / 64 == last / 64 && words[first / 64] >> (first % 64) << (63 - (last - first)) == 0 {
        return true;
    }
    for step in 0..last / 64 + 1 - first / 64 {
        let index = if backwards { last / 64 - step } else { first / 64 + step };
        let mut word = words[index];
        if index == first / 64 {
            word &= u64::MAX << (first % 64);
        }
        if index == last / 64 {
            word &= u64::MAX >> (63 - last % 64);
        }
        while word != 0 {
            let bit = if backwards { word.ilog2() } else { word.trailing_zeros() };
            word ^= 1 << bit;
            if !visit((index * 64) as i32 + bit as i32 - 1) {
                return false;
            }
        }
    }
    true
}
