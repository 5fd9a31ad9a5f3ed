//! The commonest move of all: a small body beside one straight surface.
//!
//! The walls of the 2 × 2 cells round the move are packed into 16 bits, and compared at once with the 16 patterns that a
//! straight surface can make. On a match, the move is a cast against one half-plane.

use bytemuck::cast;
use wide::i16x8;

use super::Grid;
use super::body::Shape;
use super::scan::Window;
use super::wall::{Hit, exactly};
use crate::geometry::Vec2;
use crate::geometry::lanes::{doubles, lanes, shorts};
use crate::geometry::scalar::greater;

/// Each straight surface through 2 × 2 cells: the corners of a cell that are behind it, as in
/// [`Cell::wall_corners`](super::Cell::wall_corners), and the column at which it meets the line between the rows.
const SURFACES: [[u8; 2]; 16] = {
    let (mut list, mut nth) = ([[0; 2]; 16], 0);
    while nth < 4 {
        let corners = 0b1111 ^ 1 << nth;
        (list[nth], list[nth + 4]) = ([[0b0011, 0b1100, 0b0101, 0b1010][nth], 1], [corners, 0]);
        (list[nth + 8], list[nth + 12]) = ([corners, 1], [corners, 2]);
        nth += 1;
    }
    list
};

/// For each, the corners of the four cells, row by row, when all behind it is wall.
const PATTERNS: [u16; 16] = {
    let (mut patterns, mut nth) = ([0; 16], 0);
    while nth < 16 * 4 {
        let ([corners, column], cell) = (SURFACES[nth / 4], nth as i32 % 4);
        let (out_x, out_y) = super::cell::away_from(corners);
        let height = out_x * (2 * (cell % 2 - column as i32) + 1) + out_y * (2 * (cell / 2) - 1);
        patterns[nth / 4] |= [0b1111, corners as u16, 0][(height.signum() + 1) as usize] << (4 * cell);
        nth += 1;
    }
    patterns
};

impl Grid {
    /// The hit on the way, if any, provided that the window's walls are all that lies behind one line. A slide along
    /// that can meet nothing else.
    #[inline(always)]
    pub(super) fn cast_flat(&self, window: Window, from: Vec2, way: Vec2, shape: Shape) -> Option<Option<Hit>> {
        let Window { left, top, wide, tall, .. } = window;
        if wide | tall > 1 {
            return None;
        }
        let corners = |x: i32, y: i32| i32::from(self.get(left + x, top + y).wall_corners());
        let seen = corners(0, 0) | corners(wide, 0) << 4 | corners(0, tall) << 8 | corners(wide, tall) << 12;
        let inside = (0xf + 0xf0 * wide) * (1 + 0x100 * tall);
        let ([low, high], seen, inside) = (cast::<_, [i16x8; 2]>(PATTERNS), shorts(seen), shorts(inside));
        let matches = |patterns: i16x8| ((patterns ^ seen) & inside).simd_eq(shorts(0)).to_bitmask();
        let &[corners, column] = SURFACES.get((matches(low) | matches(high) << 8).trailing_zeros() as usize)?;

        let (normal, tolerance) = (self.normal_of(corners), self.tolerance());
        let inward = shape.toward(normal);
        let touching = self.vertex(left + i32::from(column), top + 1) + inward;
        let (gap, approach) = (normal.dot(from - touching), -normal.dot(way));
        if (gap < -0.5 * tolerance) | (gap - approach > -4.0 * tolerance) {
            return ((gap >= -0.5 * tolerance) & (gap - approach >= -0.5 * tolerance)).then_some(None);
        }
        let share = greater(gap / approach, 0.0);
        let position = exactly(from + way * share, normal, touching, share > 0.0);
        let in_wall = lanes(position - inward) - lanes(normal) * doubles(4.0 * tolerance);
        let past = in_wall.simd_ge(lanes(self.vertex(left + 1, top + 1))).to_bitmask() as i32;
        Some(Some(Hit { order: 0.0, share, position, normal, column: left + (past & 1), row: top + (past >> 1) }))
    }
}
