use super::bits::span;
use super::lattice::Lattice;
use super::node::{Node, STEPS};
use crate::geometry::CellRect;
use crate::grid::Grid;

/// A scan over empty ground stops at the first multiple of this that is at least as far from where it began. That
/// bounds what one scan builds and what it depends on, and scans from different places stop at the same nodes.
const FENCE: i32 = 256;

/// The way that a node was reached: one of the four straight [`STEPS`], halved, or this.
pub(super) const ANY_WAY: u8 = 4;

/// Jump point search's look around one node, 64 nodes at a time.
///
/// Of equally short routes it keeps the one that takes its diagonal steps first. Such a route only turns beside the
/// corner of a wall, so those places are all that a scan reports: the bend from diagonal to straight is implied.
pub(super) struct Scan<'a> {
    pub lattice: &'a mut Lattice,
    pub grid: &'a Grid,
    /// Where routes may turn next, and the way that each is reached.
    pub found: &'a mut Vec<(i32, i32, u8)>,
    /// The nodes passed over.
    pub area: CellRect,
}

impl Scan<'_> {
    /// Follows every route that may go on from a lattice point reached this way.
    pub fn around(&mut self, x: i32, y: i32, way: u8) {
        if way == ANY_WAY {
            for (dx, dy) in STEPS {
                if dx == 0 || dy == 0 { self.straight(x, y, dx, dy) } else { self.diagonal(x, y, dx, dy) }
            }
            return;
        }
        let (dx, dy) = STEPS[usize::from(way) * 2];
        self.straight(x, y, dx, dy);
        for (sx, sy) in [(dy, dx), (-dy, -dx)] {
            if self.lattice.is_free(self.grid, x + sx, y + sy)
                && !self.lattice.is_free(self.grid, x + sx - dx, y + sy - dy)
            {
                self.straight(x, y, sx, sy);
                self.diagonal(x, y, dx + sx, dy + sy);
            }
        }
    }

    fn diagonal(&mut self, mut x: i32, mut y: i32, dx: i32, dy: i32) {
        let fence = fence(x, dx);
        while can_step(self.lattice, self.grid, x, y, dx, dy) {
            (x, y) = (x + dx, y + dy);
            if x == fence || self.lattice.linked(self.grid, (x >> 6, y >> 6)).1.starts_at(x, y) {
                self.cover(x, y);
                return self.found.push((x, y, ANY_WAY));
            }
            self.straight(x, y, dx, 0);
            self.straight(x, y, 0, dy);
        }
    }

    #[inline]
    fn straight(&mut self, x: i32, y: i32, dx: i32, dy: i32) {
        let (axis, line, from) = if dy == 0 { (0, y, x) } else { (1, x, y) };
        let (end, turns) =
            if dx + dy > 0 { self.run::<true>(axis, line, from) } else { self.run::<false>(axis, line, from) };
        let (x, y) = if dy == 0 { (end, y) } else { (x, end) };
        self.cover(x, y);
        if turns {
            self.found.push((x, y, axis as u8 + if dx + dy > 0 { 0 } else { 2 }));
        }
    }

    /// How far a straight scan gets along a row or column, and whether routes may turn there or a wall is next.
    fn run<const RISING: bool>(&mut self, axis: usize, line: i32, from: i32) -> (i32, bool) {
        let sign = if RISING { 1 } else { -1 };
        let chunk = |word: i32, line: i32| if axis == 0 { (word, line >> 6) } else { (line >> 6, word) };
        let onward = |bits: u64| if RISING { bits << 1 } else { bits >> 1 };
        let (fence, within) = (fence(from, sign), (line & 63) as usize);
        let mut ahead = onward(if RISING { u64::MAX << (from & 63) } else { u64::MAX >> (63 - (from & 63)) });
        let (mut word, mut carried) = (from >> 6, [0; 2]);
        loop {
            self.lattice.work += 1;
            let (free, links) = self.lattice.linked(self.grid, chunk(word, line));
            let (own, mut stops) = (free[axis][within], links.starts(axis, within));
            let mut sides = [free[axis][within.wrapping_sub(1) % 64], free[axis][(within + 1) % 64]];
            if within == 0 {
                sides[0] = self.lattice.free(self.grid, chunk(word, line - 1))[axis][63];
            } else if within == 63 {
                sides[1] = self.lattice.free(self.grid, chunk(word, line + 1))[axis][0];
            }
            for (side, carried) in sides.into_iter().zip(&mut carried) {
                stops |= side & !(onward(side) | *carried);
                *carried = if RISING { side >> 63 } else { side << 63 };
            }
            stops = (stops | !own | u64::from(word == fence >> 6)) & ahead;
            if stops != 0 {
                let bit = if RISING { stops.trailing_zeros() } else { 63 - stops.leading_zeros() };
                let place = word * 64 + bit as i32;
                return if own >> bit & 1 != 0 { (place, true) } else { (place - sign, false) };
            }
            (word, ahead) = (word + sign, u64::MAX);
        }
    }

    #[inline]
    fn cover(&mut self, x: i32, y: i32) {
        let area = self.area;
        self.area = CellRect::new(area.x0.min(x), area.y0.min(y), area.x1.max(x + 1), area.y1.max(y + 1));
    }
}

/// Whether the route that takes its diagonal steps first is free.
pub(super) fn is_direct(lattice: &mut Lattice, grid: &Grid, from: Node, to: Node) -> bool {
    if from.is_pocket() || to.is_pocket() {
        return from == to;
    }
    let ((mut x, mut y), (bend_x, bend_y), (to_x, to_y)) = (from.xy(), bend(from, to).xy(), to.xy());
    let (dx, dy) = ((to_x - x).signum(), (to_y - y).signum());
    let (axis, line, ends) = if bend_y == to_y { (0, to_y, [bend_x, to_x]) } else { (1, to_x, [bend_y, to_y]) };
    let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
    for word in low >> 6..=high >> 6 {
        let wanted = span(low - word * 64, high - word * 64);
        let chunk = if axis == 0 { (word, line >> 6) } else { (line >> 6, word) };
        if !lattice.free(grid, chunk)[axis][(line & 63) as usize] & wanted != 0 {
            return false;
        }
    }
    while x != bend_x {
        if !can_step(lattice, grid, x, y, dx, dy) {
            return false;
        }
        (x, y) = (x + dx, y + dy);
    }
    true
}

/// Where the route between two lattice points turns from diagonal to straight.
pub(super) fn bend(from: Node, to: Node) -> Node {
    let ((x, y), (to_x, to_y)) = (from.xy(), to.xy());
    let steps = (to_x - x).abs().min((to_y - y).abs());
    Node::at(x + steps * (to_x - x).signum(), y + steps * (to_y - y).signum())
}

/// A diagonal step cuts no corner.
#[inline]
fn can_step(lattice: &mut Lattice, grid: &Grid, x: i32, y: i32, dx: i32, dy: i32) -> bool {
    let (left, top) = (x.min(x + dx), y.min(y + dy));
    if left & 63 == 63 || top & 63 == 63 {
        return [(dx, 0), (0, dy), (dx, dy)].into_iter().all(|(dx, dy)| lattice.is_free(grid, x + dx, y + dy));
    }
    let rows = &lattice.free(grid, (x >> 6, y >> 6))[0];
    (rows[(top & 63) as usize] & rows[((top + 1) & 63) as usize]) >> (left & 63) & 3 == 3
}

fn fence(from: i32, sign: i32) -> i32 {
    (if sign > 0 { from + 2 * FENCE - 1 } else { from - FENCE }) & -FENCE
}
