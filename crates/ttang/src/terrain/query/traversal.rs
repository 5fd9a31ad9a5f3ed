//! Follows a segment over a mask: by bands of 64 rows, by the tiles of a band, by groups of 8 rows, and by rows.
//!
//! The coarse steps only rule cells out, so they use whole numbers and err on the wide side. Rows are tested exactly.

use super::course::Course;
use crate::geometry::bits;
use crate::geometry::scalar::{limit, ordered};
use crate::terrain::Mask;

/// One coordinate of a segment as a function of the other, with 32 bits after the point.
#[derive(Clone, Copy)]
struct Line {
    at_zero: i64,
    slope: i64,
    /// The first and last cell that the segment has in this coordinate.
    least: i32,
    most: i32,
}

impl Line {
    /// The line that is at `value` where the other coordinate is `known`.
    #[inline(always)]
    fn new(known: i32, value: f64, slope: f64, (least, most): (i32, i32)) -> Self {
        const ONE: f64 = (1u64 << 32) as f64;
        // Any steeper, and it would cross the whole map within a cell just the same.
        let slope = (limit(slope, -32769.0, 32769.0) * ONE) as i64;
        Self { at_zero: (value * ONE) as i64 - i64::from(known) * slope, slope, least, most }
    }

    /// Covers the cells that it touches while the other coordinate is in the cells `first..=last`.
    #[inline(always)]
    fn cover(self, first: i32, last: i32) -> (i32, i32) {
        const ROUNDING: i64 = 1 << 22;
        let a = self.at_zero + i64::from(first) * self.slope;
        let b = self.at_zero + i64::from(last + 1) * self.slope;
        ((((a.min(b) - ROUNDING) >> 32) as i32).max(self.least), (((a.max(b) + ROUNDING) >> 32) as i32).min(self.most))
    }
}

/// The first set cell that a course inside the mask's bounds touches.
pub(super) fn first_solid(mask: &Mask, course: &Course) -> Option<(i32, i32)> {
    let area = course.area();
    let cells = |least: f64, most: f64, size: u32| (least as i32, (most as i32).min(size as i32 - 1));
    let (across, down) = (cells(area.min.x, area.max.x, mask.width()), cells(area.min.y, area.max.y, mask.height()));
    let x_line = Line::new(down.1, course.x_at(down.1.into()), course.slope.x, across);
    let y_line = Line::new(across.1, course.y_at(across.1.into()), course.slope.y, down);
    let (leftwards, upwards) = (course.heading.x < 0.0, course.heading.y < 0.0);
    for ty in between(down.0 >> 6, down.1 >> 6, upwards) {
        let (x0, x1) = x_line.cover(64 * ty, 64 * ty + 63);
        for px in between(x0 >> 9, x1 >> 9, leftwards) {
            let (first, last) = (((x0 >> 6) - 8 * px).max(0), ((x1 >> 6) - 8 * px).min(7));
            let mut tiles = mask.occupied_tiles(px, ty >> 3) >> (8 * (ty & 7)) & span(first, last);
            while tiles != 0 {
                let bit = first_bit(tiles, leftwards);
                tiles ^= 1 << bit;
                let tx = 8 * px + bit;
                let (y0, y1) = y_line.cover(64 * tx, 64 * tx + 63);
                let rows = (y0.max(64 * ty), y1.min(64 * ty + 63));
                if let Some(cell) = first_in_tile(course, x_line, tx, mask.tile(tx, ty).rows(), rows) {
                    return Some(cell);
                }
            }
        }
    }
    None
}

#[inline]
fn first_in_tile(course: &Course, x_line: Line, tx: i32, rows: &[u64; 64], (y0, y1): (i32, i32)) -> Option<(i32, i32)> {
    let upwards = course.heading.y < 0.0;
    for group in between(y0 >> 3, y1 >> 3, upwards) {
        let eight = &rows.as_chunks::<8>().0[group as usize & 7];
        let (x0, x1) = x_line.cover(8 * group, 8 * group + 7);
        let near = span((x0 - 64 * tx).clamp(0, 63), (x1 - 64 * tx).clamp(0, 63));
        if stack(eight) & near == 0 {
            continue;
        }
        for y in between(y0.max(8 * group), y1.min(8 * group + 7), upwards) {
            let (row, (x0, x1)) = (eight[y as usize & 7], x_line.cover(y, y));
            if row & span((x0 - 64 * tx).clamp(0, 63), (x1 - 64 * tx).clamp(0, 63)) == 0 {
                continue;
            }
            let (first, last) = touched(course, y);
            let met = row & bits::run(first - 64 * tx, last + 1 - 64 * tx);
            if met != 0 {
                return Some((64 * tx + first_bit(met, course.heading.x < 0.0), y));
            }
        }
    }
    None
}

/// The first and last column that the course touches in a row. Passing exactly through a corner touches the cells on
/// both sides of it.
#[inline(always)]
fn touched(course: &Course, y: i32) -> (i32, i32) {
    let (left, right) = ordered(course.x_at(y.into()), course.x_at(f64::from(y + 1)));
    let first = left as i32;
    (first - i32::from(f64::from(first) == left && left > course.area().min.x), right as i32)
}

/// The columns that have a cell in any of eight rows.
#[inline(always)]
pub(super) fn stack(&[a, b, c, d, e, f, g, h]: &[u64; 8]) -> u64 {
    a | b | c | d | e | f | g | h
}

/// The bits `first..=last`, both from 0 to 63.
#[inline(always)]
pub(super) fn span(first: i32, last: i32) -> u64 {
    u64::MAX << (first & 63) & u64::MAX >> (!last & 63)
}

#[inline(always)]
fn first_bit(bits: u64, highest: bool) -> i32 {
    (if highest { 63 - bits.leading_zeros() } else { bits.trailing_zeros() }) as i32
}

/// The whole numbers `low..=high`, in either order.
#[inline(always)]
pub(super) fn between(low: i32, high: i32, backwards: bool) -> impl Iterator<Item = i32> {
    let (first, step) = if backwards { (high, -1) } else { (low, 1) };
    (0..high + 1 - low).map(move |index| first + index * step)
}
