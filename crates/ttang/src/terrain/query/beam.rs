//! Hierarchical traversal of a mask by a thick segment: the broad phase of rays and swept bodies.
//!
//! A mask is a tree that splits 8 × 8 ways at every level: groups of pages, pages, tiles, squares and cells. Where a DDA
//! would step from part to part, this rasterises the line over all 64 parts of a level at once, with an edge function
//! as in Pineda, "A Parallel Algorithm for Polygon Rasterization" (1988). The function `a x + b y + c` is 0 on the line,
//! so the line crosses a part only if the value at the part's farthest corner lies between 0 and what one part adds.
//!
//! ```text
//!   crossed    &  occupied   =  to visit, nearest first
//!   ##......      ........      ........
//!   .###....      ........      ........
//!   ...###..      ....####      ....##..
//!   .....###      ..######      .....###
//! ```
//!
//! The values are scaled to fit a byte, so four SIMD comparisons give the crossed parts as one word.
//!
//! Invariant: rounding only ever adds parts. No part that the segment touches is left out, and the caller tests the
//! cells that remain exactly.

use std::hint::select_unpredictable;

use wide::{i8x16, i16x8};

use super::course::Course;
use super::window::Window;
use crate::geometry::Vec2;
use crate::geometry::lanes::{bytes, shorts};
use crate::geometry::scalar::rounded;
use crate::terrain::Mask;

/// How much the side function grows across one part, corner to corner. Eight parts of it must fit in a byte.
const PART: f64 = 30.0;

const ONE: f64 = (1 << 24) as f64;

/// A segment with a thickness.
pub(super) struct Beam {
    /// The side function `a x + b y + c`, which is 0 on the line, with 24 bits after the point.
    side: [i64; 3],
    /// At any level, what it adds from the first part's corner to each part's farthest one, two rows a vector.
    pattern: [i8x16; 4],
    /// Half the thickness, in the side function's units.
    spread: i64,
    /// The cells that it may touch. Shrinking them cuts the beam short.
    pub window: Window,
    leftwards: bool,
    upwards: bool,
}

impl Beam {
    /// All within `radius` of a course that is no farther than that from the map.
    #[inline(always)]
    pub fn new(course: &Course, radius: f64, window: Window) -> Self {
        let Vec2 { x: across, y: down } = course.heading;
        let unit = 0.5 * PART * ONE / (0.5 * across.abs() + 0.5 * down.abs() + 1e-290);
        let (a, b) = (down * unit, -across * unit);
        // A wider beam covers any map, so its line does not matter.
        let is_narrow = radius < 1e6;
        let c = if is_narrow { -a * course.from.x - b * course.from.y } else { 0.0 };
        let spread = rounded(if is_narrow { radius } else { 1e6 } * PART * ONE);
        let [a, b] = [rounded(a), rounded(b)];

        // With 8 bits after the point. Adding 1.25 takes values of 0 to 30, twice rounded down, to 0 to 31.
        let (right, below) = (shorts((a >> 16) as i32), shorts((b >> 16) as i32));
        let farthest = shorts(((a.max(0) + b.max(0)) >> 16) as i32 + 320 + (128 << 8));
        let even = farthest
            + right * i16x8::from_array([0, 2, 4, 6, 0, 2, 4, 6])
            + (below & i16x8::from_array([0, 0, 0, 0, -1, -1, -1, -1]));
        let rows = |even: i16x8| bytemuck::cast(even >> 8 & shorts(0xff) | (even + right) & shorts(0xff00));
        let (two, four) = (below << 1, below << 2);
        let pattern = [rows(even), rows(even + two), rows(even + four), rows(even + two + four)];
        Self { side: [a, b, rounded(c)], pattern, spread, window, leftwards: across < 0.0, upwards: down < 0.0 }
    }

    /// Offers each occupied tile in its way, nearest rows first, until one gives an answer.
    #[inline(always)]
    pub fn search<T>(&mut self, mask: &Mask, mut look: impl FnMut(&mut Self, i32, i32) -> Option<T>) -> Option<T> {
        // Most maps are one group, and knowing that without the window starts the search sooner.
        let mut groups = if mask.width().max(mask.height()) <= 1 << 12 { 1 } else { self.crossed_from_afar(0, 0, 12) };
        while let Some((x, y)) = self.next(&mut groups, 0, 0, 12) {
            let mut pages = self.crossed_from_afar(x, y, 9);
            while let Some((x, y)) = self.next(&mut pages, x, y, 9) {
                let mut tiles = mask.occupied_tiles(x >> 9, y >> 9) & self.crossed(x, y, 6);
                while let Some((x, y)) = self.next(&mut tiles, x, y, 6) {
                    if let Some(answer) = look(self, x, y) {
                        return Some(answer);
                    }
                }
            }
        }
        None
    }

    /// Which it may cross of the 8 × 8 parts from the cell (x, y), each `1 << level` cells a side.
    #[inline(always)]
    pub fn crossed(&self, x: i32, y: i32, level: i32) -> u64 {
        let [a, b, c] = self.side;
        let corner = ((a * i64::from(x) + b * i64::from(y) + c + self.spread) >> (24 + level)) as i32;
        let width = if self.spread == 0 { 32 } else { (self.spread >> (23 + level)) + 33 };
        // Sums wrap, which can only let in a part too many.
        let (corner, end) = (bytes(corner), bytes(width as i32 - 128));
        let rows = |index: usize| u64::from((self.pattern[index] + corner).simd_lt(end).to_bitmask()) << (16 * index);
        let on_line = if width > 255 { u64::MAX } else { rows(0) | rows(1) | rows(2) | rows(3) };
        on_line & self.window.parts(x, y, level)
    }

    /// Takes out the part that comes first along it, and gives that part's first cell.
    #[inline(always)]
    pub fn next(&self, parts: &mut u64, x: i32, y: i32, level: i32) -> Option<(i32, i32)> {
        if *parts == 0 {
            return None;
        }
        let first =
            |bits: u64, last: bool| select_unpredictable(last, 63 ^ bits.leading_zeros(), bits.trailing_zeros());
        let row = first(*parts, self.upwards) & 56;
        let column = first(*parts >> row & 0xff, self.leftwards) & 7;
        *parts ^= 1 << row << column;
        Some((x + (column << level) as i32, y + (row >> 3 << level) as i32))
    }

    /// As [`crossed`](Self::crossed), where one part is likely to hold all of it.
    #[inline(always)]
    fn crossed_from_afar(&self, x: i32, y: i32, level: i32) -> u64 {
        let [x0, y0, x1, y1] = self.window.edges();
        if (x0 ^ x1 | y0 ^ y1) >> level == 0 {
            return 1 << ((y0 >> level & 7) << 3 | x0 >> level & 7);
        }
        self.crossed(x, y, level)
    }
}
