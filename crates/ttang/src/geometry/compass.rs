//! The eight directions of a square lattice.

use super::Vec2;

/// The eight steps to a neighbour, clockwise from east. Even ones are straight, and octant `k` lies between steps `k`
/// and `k + 1`.
pub(crate) const STEPS: [(i32, i32); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// One of the [`STEPS`] as a vector, counting round as often as needed.
#[inline]
pub(crate) fn step(index: usize) -> Vec2 {
    let (x, y) = STEPS[index % 8];
    Vec2::new(x.into(), y.into())
}
