//! The successor step of jump point search (JPS): from one node, finds the jump points that routes lead to next.
//!
//! The rules are Harabor and Grastien's (2011) for grids where no diagonal step cuts a corner, with two improvements from
//! their "Improving Jump Point Search" (2014): a straight scan reads 64 nodes a word, and the nodes of a diagonal are
//! not reported, only what straight scans from them find.
//!
//! Of equally short routes, JPS keeps the one that takes its diagonal steps first. Going straight, that route turns only
//! where a wall beside it has just ended, which is called a forced neighbour:
//!
//! ```text
//!   # # # f .     Going east, the scan stops at J: the best way to f is through it.
//!   s - - J .     From J, routes go on east, north and north-east.
//! ```
//!
//! Those places are one bit mask for each line of a chunk ([`Stops`]), so a scan is a count of trailing zeros. The start
//! of a link is a jump point too, from which routes may go any way.
//!
//! Invariant: a scan's result depends only on the nodes within one step of the `area` that it reports, and not on the
//! goal. So the cache can keep it until an edit touches that area, and A* tests for the goal itself.

use std::num::NonZero;

use crate::geometry::CellRect;
use crate::geometry::bits;
use crate::geometry::bits::ones;
use crate::nav::clearance::{Lattice, Node, Plane, STEPS, Stops};
use crate::nav::space::Space;

/// A scan over empty ground reports an extra jump point at a multiple of this, one or two such spans from its start. That
/// bounds the chunks that one scan builds and depends on, and scans from different places stop at the same nodes.
const CUTOFF_SPAN: i32 = 256;

/// A node is reached going east, south, west or north, which are 0 to 3, or this way, after which no direction is pruned.
pub(crate) const ANY_WAY: u8 = 4;

/// Jump points, each with the direction that it is reached in.
pub(crate) type Found = Vec<(i32, i32, u8)>;

/// The scans from one node.
pub(crate) struct Scan<'a> {
    pub lattice: &'a mut Lattice,
    pub space: &'a Space<'a>,
    pub found: &'a mut Found,
    /// The nodes passed over.
    pub area: CellRect,
}

impl Scan<'_> {
    /// Follows every route that may go on from a lattice point reached this way.
    pub fn around(&mut self, x: i32, y: i32, way: u8) {
        for step in ones(ways_on(self.lattice.around(self.space, x, y), 2 * u16::from(way)).into()) {
            let (dx, dy) = STEPS[step as usize % 8];
            if step % 2 == 0 { self.straight(x, y, dx, dy) } else { self.diagonal(x, y, dx, dy) }
        }
    }

    /// Goes a chunk at a time, and looks along the row and the column of each node.
    fn diagonal(&mut self, mut x: i32, mut y: i32, dx: i32, dy: i32) {
        let (cutoff, across, down) = (cutoff(x, dx), (1 - dx) as usize, (2 - dy) as usize);
        let (mut far_x, mut far_y, mut goes_on) = (x * dx, y * dy, true);
        while goes_on && can_step(self.lattice, self.space, x, y, dx, dy) {
            (x, y) = (x + dx, y + dy);
            let (column, row) = (x >> 6, y >> 6);
            let ((free, stops), mut open) = (self.lattice.stops(self.space, (column, row)), [0, 0]);
            loop {
                if x == cutoff || stops.links[(y & 63) as usize] >> (x & 63) & 1 != 0 {
                    self.found.push((x, y, ANY_WAY));
                    goes_on = false;
                    break;
                }
                let mut look = |way: usize, line: i32, from: i32, far: &mut i32| match stop_after(
                    free, stops, way, line, from, self.found,
                ) {
                    Some(end) => *far = end.max(*far),
                    None => open[way & 1] |= 1 << (line & 63),
                };
                look(across, y, x, &mut far_x);
                look(down, x, y, &mut far_y);
                let (left, top) = ((x + (dx >> 1)) & 63, ((y + (dy >> 1)) & 63) as usize);
                if left == 63 || top == 63 || (free[0][top] & free[0][top + 1]) >> left & 3 != 3 {
                    break;
                }
                (x, y) = (x + dx, y + dy);
            }
            self.lattice.work += 8;
            far_x = self.continue_scans(across, open[0], row, x).max(far_x);
            far_y = self.continue_scans(down, open[1], column, y).max(far_y);
        }
        self.cover(x, y);
        self.cover(far_x * dx, far_y * dy);
    }

    #[inline(never)]
    fn straight(&mut self, x: i32, y: i32, dx: i32, dy: i32) {
        let (way, line, from) = if dy == 0 { ((1 - dx) as usize, y, x) } else { ((2 - dy) as usize, x, y) };
        let (free, stops) = self.lattice.stops(self.space, (x >> 6, y >> 6));
        let end = stop_after(free, stops, way, line, from, self.found);
        let end = end.unwrap_or_else(|| self.continue_scans(way, 1 << (line & 63), line >> 6, from)) * (dx + dy);
        if dy == 0 { self.cover(end, y) } else { self.cover(x, end) }
    }

    /// Continues straight scans past the chunk that holds `from`, all together, so that each chunk is looked up once.
    /// `lines` has a bit for each scan in one row or column of chunks, the `band`. It gives the furthest end, as [`stop`] does.
    #[inline(never)]
    fn continue_scans(&mut self, way: usize, mut lines: u64, band: i32, from: i32) -> i32 {
        let (sign, mut word, mut far) = (if way < 2 { 1 } else { -1 }, from >> 6, i32::MIN);
        // From anywhere in a chunk, the cutoff is in the same one.
        let last = cutoff(from & -64 | 1, sign) >> 6;
        while lines != 0 {
            word += sign;
            let (free, stops) = self.lattice.stops(self.space, if way & 1 == 0 { (word, band) } else { (band, word) });
            for line in ones(lines) {
                let stops = stops.straight[way & 3][line as usize % 64] | u64::from(word == last);
                if let Some(end) = stop(free, stops, way, band * 64 + line, word, self.found) {
                    (far, lines) = (far.max(end), lines ^ 1 << line);
                }
            }
        }
        far
    }

    #[inline(always)]
    fn cover(&mut self, x: i32, y: i32) {
        let area = self.area;
        self.area = CellRect::new(area.x0.min(x), area.y0.min(y), area.x1.max(x + 1), area.y1.max(y + 1));
    }
}

/// [`stop`] for a scan that begins in this chunk.
#[inline(always)]
fn stop_after(free: &Plane, stops: &Stops, way: usize, line: i32, from: i32, found: &mut Found) -> Option<i32> {
    let ahead = if way < 2 { !1 << (from & 63) } else { u64::MAX >> 1 >> (63 - (from & 63)) };
    stop(free, stops.straight[way & 3][line as usize % 64] & ahead, way, line, from >> 6, found)
}

/// Ends a scan along a row or column at the first of these stops, if there is one: a place where routes may turn, or
/// just before a wall. It gives that place, negated if the way is west or north, so that further is more.
#[inline(always)]
fn stop(free: &Plane, stops: u64, way: usize, line: i32, word: i32, found: &mut Found) -> Option<i32> {
    let (bit, sign) = if way < 2 { (NonZero::new(stops)?.trailing_zeros(), 1) } else { (stops.checked_ilog2()?, -1) };
    let place = word * 64 + bit as i32;
    if free[way & 1][line as usize % 64] >> bit & 1 == 0 {
        return Some(place * sign - 1);
    }
    found.push(if way & 1 == 0 { (place, line, way as u8) } else { (line, place, way as u8) });
    Some(place * sign)
}

/// Whether the route that takes its diagonal steps first is free.
pub(crate) fn is_direct(lattice: &mut Lattice, space: &Space, from: Node, to: Node) -> bool {
    if from.is_pocket() || to.is_pocket() {
        return from == to;
    }
    let ((mut x, mut y), (bend_x, bend_y), (to_x, to_y)) = (from.xy(), bend(from, to).xy(), to.xy());
    let (dx, dy) = ((to_x - x).signum(), (to_y - y).signum());
    let (axis, line, ends) = if bend_y == to_y { (0, to_y, [bend_x, to_x]) } else { (1, to_x, [bend_y, to_y]) };
    let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
    for word in low >> 6..=high >> 6 {
        let wanted = bits::run(low - word * 64, high + 1 - word * 64);
        let chunk = if axis == 0 { (word, line >> 6) } else { (line >> 6, word) };
        if !lattice.free(space, chunk)[axis][(line & 63) as usize] & wanted != 0 {
            return false;
        }
    }
    while x != bend_x {
        if !can_step(lattice, space, x, y, dx, dy) {
            return false;
        }
        (x, y) = (x + dx, y + dy);
    }
    true
}

/// Where the route between two lattice points turns from diagonal to straight.
pub(crate) fn bend(from: Node, to: Node) -> Node {
    let ((x, y), (to_x, to_y)) = (from.xy(), to.xy());
    let steps = (to_x - x).abs().min((to_y - y).abs());
    Node::at(x + steps * (to_x - x).signum(), y + steps * (to_y - y).signum())
}

/// A bit for each of the [`STEPS`] worth taking from a node, given its free neighbours and the step that reached it:
/// the natural and the forced neighbours of JPS. A step of 8 or more prunes nothing.
#[inline(always)]
pub(crate) fn ways_on(around: u8, step: u16) -> u8 {
    let open = around & (around.rotate_left(1) & around.rotate_right(1) | 0x55);
    let seen = around.rotate_right(step.into());
    let turns = |side: u8, behind: u8, ways: u8| ways * u8::from(seen & (side | behind) == side);
    let wanted = match step {
        8.. => u8::MAX,
        _ if step % 2 == 1 => 0b1000_0011,
        _ => 1 | turns(1 << 2, 1 << 3, 0b0000_0110) | turns(1 << 6, 1 << 5, 0b1100_0000),
    };
    open & wanted.rotate_left(step.into())
}

/// A diagonal step cuts no corner.
#[inline]
pub(crate) fn can_step(lattice: &mut Lattice, space: &Space, x: i32, y: i32, dx: i32, dy: i32) -> bool {
    let (left, top) = (x.min(x + dx), y.min(y + dy));
    if left & 63 == 63 || top & 63 == 63 {
        return [(dx, 0), (0, dy), (dx, dy)].into_iter().all(|(dx, dy)| lattice.is_free(space, x + dx, y + dy));
    }
    let rows = &lattice.free(space, (x >> 6, y >> 6))[0];
    (rows[(top & 63) as usize] & rows[((top + 1) & 63) as usize]) >> (left & 63) & 3 == 3
}

fn cutoff(from: i32, sign: i32) -> i32 {
    (if sign > 0 { from + 2 * CUTOFF_SPAN - 1 } else { from - CUTOFF_SPAN }) & -CUTOFF_SPAN
}
