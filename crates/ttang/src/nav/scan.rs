use super::bits::{set_bits, span};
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
        for step in set_bits(ways_on(self.lattice.around(self.grid, x, y), 2 * u16::from(way)).into()) {
            let (dx, dy) = STEPS[step as usize % 8];
            if step % 2 == 0 { self.straight(x, y, dx, dy) } else { self.diagonal(x, y, dx, dy) }
        }
    }

    fn diagonal(&mut self, mut x: i32, mut y: i32, dx: i32, dy: i32) {
        let (fence, across, down) = (fence(x, dx), (1 - dx) as usize, (2 - dy) as usize);
        let (mut far_x, mut far_y) = (x, y);
        while can_step(self.lattice, self.grid, x, y, dx, dy) {
            (x, y) = (x + dx, y + dy);
            if x == fence
                || self.lattice.stops(self.grid, (x >> 6, y >> 6)).1.links[(y & 63) as usize] >> (x & 63) & 1 != 0
            {
                self.found.push((x, y, ANY_WAY));
                break;
            }
            self.lattice.work += 1;
            far_x = (self.run(across, y, x) * dx).max(far_x * dx) * dx;
            far_y = (self.run(down, x, y) * dy).max(far_y * dy) * dy;
        }
        self.cover(x, y);
        self.cover(far_x, far_y);
    }

    #[inline(never)]
    fn straight(&mut self, x: i32, y: i32, dx: i32, dy: i32) {
        let (way, line, from) = if dy == 0 { (1 - dx, y, x) } else { (2 - dy, x, y) };
        let end = self.run(way as usize, line, from);
        if dy == 0 { self.cover(end, y) } else { self.cover(x, end) }
    }

    /// Scans along a row or column, and gives how far it got: to a place where routes may turn, or up to a wall.
    #[inline(always)]
    fn run(&mut self, way: usize, line: i32, from: i32) -> i32 {
        let (axis, rising, within) = (way & 1, way < 2, (line & 63) as usize);
        let (sign, mut word, mut forced) = (if rising { 1 } else { -1 }, from >> 6, 0);
        let mut ahead = if rising { !1 << (from & 63) } else { u64::MAX >> 1 >> (63 - (from & 63)) };
        loop {
            let (free, stops) =
                self.lattice.stops(self.grid, if axis == 0 { (word, line >> 6) } else { (line >> 6, word) });
            let stops = (stops.straight[way & 3][within] | forced) & ahead;
            if stops != 0 {
                let bit = if rising { stops.trailing_zeros() } else { stops.ilog2() };
                let place = word * 64 + bit as i32;
                if free[axis][within] >> bit & 1 == 0 {
                    return place - sign;
                }
                self.found.push(if axis == 0 { (place, line, way as u8) } else { (line, place, way as u8) });
                return place;
            }
            (word, ahead) = (word + sign, u64::MAX);
            forced = u64::from(word == fence(from, sign) >> 6);
        }
    }

    #[inline(always)]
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

/// A bit for each of the [`STEPS`] worth taking from a node, given [`Lattice::around`] it and the step that reached it.
/// From 8 up, that is any.
#[inline(always)]
pub(super) fn ways_on(around: u8, step: u16) -> u8 {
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
pub(super) fn can_step(lattice: &mut Lattice, grid: &Grid, x: i32, y: i32, dx: i32, dy: i32) -> bool {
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
