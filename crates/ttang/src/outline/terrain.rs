//! Traces one region of a terrain.
//!
//! A region holds 64 × 64 lattice points, so its borders run through the middles of cells. No edge lies along one,
//! and each chain crosses one at the middle of an edge, where both regions find the same point.

use wide::{i16x8, u64x2};

use super::draft::{Dot, Draft, Gate};
use crate::geometry::bits::{below, ones};
use crate::geometry::lanes::shorts;
use crate::terrain::{Corners, Mask, MaskTile};

pub(super) const SIDE: i32 = 64;

/// A corner between two edges at least this many cells long is a real one, and not a step of a slope.
pub(super) const SHARP: i32 = 3;

/// How far rounding off the steps moves the outline, in cells.
pub(super) const ROUNDING: f64 = 0.5;

const EAST: Dot = Dot::new(1, 0);
const SOUTH: Dot = Dot::new(0, 1);
const WEST: Dot = Dot::new(-1, 0);
const NORTH: Dot = Dot::new(0, -1);

/// The exact outline's turns along one chain, in half cells from the region's first lattice point. A leg runs from
/// each to the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Turns {
    xs: Vec<i16>,
    ys: Vec<i16>,
}

/// More than a chain can have: it passes each lattice point at most twice.
const MOST_TURNS: usize = 2 * 64 * 64 + 16;

struct Tracer<'a> {
    mask: &'a Mask,
    region: (i32, i32),
    /// The cells beside each row of lattice points: the row above the region, then its own.
    east: [u64; 65],
    west: [u64; 65],
    /// The turns that a walk has left eastwards.
    visited: [u64; 64],
    rounded: bool,
}

pub(super) fn trace(mask: &Mask, (column, row): (i32, i32), rounded: bool, turns: &mut Turns, draft: &mut Draft) {
    let (left, own) = (mask.tile(column - 1, row), mask.tile(column, row));
    let above = [mask.tile(column - 1, row - 1).rows()[63], mask.tile(column, row - 1).rows()[63]];
    let plain = matches!((left, own), (MaskTile::Empty, MaskTile::Empty) | (MaskTile::Full, MaskTile::Full));
    if plain && above[0] >> 63 == own.rows()[0] >> 63 && above[1] == own.rows()[0] {
        return;
    }
    turns.xs.resize(MOST_TURNS, 0);
    turns.ys.resize(MOST_TURNS, 0);
    let tracer = &mut Tracer { mask, region: (column, row), east: [0; 65], west: [0; 65], visited: [0; 64], rounded };
    (tracer.east[0], tracer.west[0]) = (above[1], above[1] << 1 | above[0] >> 63);
    let (left, own) = (left.rows(), own.rows());
    tracer.east[1..].copy_from_slice(own);
    let (mut first, mut last) = (u64x2::ZERO, u64x2::ZERO);
    for y in (0..32).rev().map(|half| 2 * half) {
        let (left, own) = (pair(left, y) >> 63u32, pair(own, y));
        tracer.west[y + 1..y + 3].copy_from_slice(&(own << 1u32 | left).to_array());
        (first, last) = (first << 2u32 | left, last << 2u32 | own >> 63u32);
    }
    // The cells just beyond the first lattice column and the last, a bit a row.
    let merged = |[even, odd]: [u64; 2]| even | odd << 1;
    let (first, last) = (merged(first.to_array()), merged(last.to_array()));
    let (from_west, from_east) = (first & !(first << 1 | above[0] >> 63), !last & (last << 1 | above[1] >> 63));
    let (from_north, from_south) = (tracer.west[0] & !tracer.east[0], tracer.east[64] & !tracer.west[64]);
    for (entries, heading) in [(from_west, EAST), (from_east, WEST), (from_north, SOUTH), (from_south, NORTH)] {
        for along in ones(entries) {
            let outside = if heading.x + heading.y > 0 { -1 } else { SIDE };
            let start = if heading.y == 0 { Dot::new(outside, along) } else { Dot::new(along, outside) };
            tracer.follow(start, heading, false, turns, draft);
        }
    }
    for y in (0..32).map(|half| 2 * half) {
        while tracer.unvisited(y) != u64x2::ZERO {
            let [upper, lower] = tracer.unvisited(y).to_array();
            let (x, y) = if upper != 0 { (upper.trailing_zeros(), y) } else { (lower.trailing_zeros(), y + 1) };
            tracer.follow(Dot::new(x as i32, y as i32), EAST, true, turns, draft);
        }
    }
}

impl Tracer<'_> {
    /// In two rows, the turns that an edge leaves eastwards and that no walk has passed. Every loop has such a turn.
    #[inline(always)]
    fn unvisited(&self, y: usize) -> u64x2 {
        let floor = |cells: &[u64; 65]| pair(cells, y + 1) & !pair(cells, y);
        floor(&self.east) & !(floor(&self.west) | pair(&self.visited, y))
    }

    /// Walks from a lattice point, with the ground on the right hand, until it is back or out of the region.
    fn follow(&mut self, start: Dot, first_heading: Dot, closed: bool, turns: &mut Turns, draft: &mut Draft) {
        let (xs, ys) = (&mut turns.xs[..MOST_TURNS], &mut turns.ys[..MOST_TURNS]);
        let (mut at, mut heading, mut last) = (start, first_heading, 1);
        (xs[1], ys[1]) = (2 * start.x as i16, 2 * start.y as i16);
        loop {
            let next = self.advance(&mut at, heading);
            last += 1;
            (xs[last], ys[last]) = (2 * at.x as i16, 2 * at.y as i16);
            if (at.x | at.y) as u32 >> 6 != 0 || (at == start && next == first_heading) {
                break;
            }
            heading = next;
        }
        // Every leg is given one before it and one after. Past a border, those have no length.
        for (values, inwards, outwards) in [(xs, first_heading.x, heading.x), (ys, first_heading.y, heading.y)] {
            if closed {
                (values[0], values[last + 1]) = (values[last - 1], values[2]);
            } else {
                values[1] += inwards as i16;
                values[last] -= outwards as i16;
                (values[0], values[last + 1]) = (values[1], values[last]);
            }
        }
        if !closed {
            draft.push(self.place(turns.xs[1], turns.ys[1]), true);
        }
        self.emit(turns, last, draft);
        let gate =
            |step: Dot, sign| Gate { beyond: (self.region.0 + sign * step.x, self.region.1 + sign * step.y), lane: 0 };
        draft.finish((!closed).then(|| [gate(first_heading, -1), gate(heading, 1)]));
    }

    /// Moves to the next lattice point where the outline turns, or else the first one past the region. Returns the way
    /// on: left wherever the cell ahead on the left is solid, which keeps cells that touch joined.
    #[inline(always)]
    fn advance(&mut self, at: &mut Dot, heading: Dot) -> Dot {
        let Self { east, west, visited, .. } = self;
        let (Dot { x, y }, row) = (*at, |y: i32| y as usize & 63);
        let solid = |cells: u64, x: i32| (cells >> (x & 63) & 1) as i32;
        if heading.x > 0 {
            at.x = ((east[row(y)] | !east[row(y) + 1]) & !below(x + 1)).trailing_zeros() as i32;
            return Dot::new(0, 1 - 2 * solid(east[row(y)], at.x));
        }
        if heading.x < 0 {
            at.x = 63 - ((west[row(y) + 1] | !west[row(y)]) & below(x)).leading_zeros() as i32;
            return Dot::new(0, 2 * solid(west[row(y) + 1], at.x) - 1);
        }
        at.y += heading.y;
        let eastwards = if heading.y > 0 {
            while at.y < SIDE && solid(west[row(at.y) + 1] & !east[row(at.y) + 1], x) != 0 {
                at.y += 1;
            }
            solid(east[row(at.y) + 1], x)
        } else {
            while at.y >= 0 && solid(east[row(at.y)] & !west[row(at.y)], x) != 0 {
                at.y -= 1;
            }
            1 - solid(west[row(at.y)], x)
        };
        if let Some(turns) = visited.get_mut(at.y as usize) {
            *turns |= (eastwards as u64) << (x & 63);
        }
        Dot::new(2 * eastwards - 1, 0)
    }

    /// Adds the legs from turn 1 to turn `last` to the draft, eight at a time, with the steps of slopes rounded off.
    ///
    /// A slope's line passes through the middles of its short legs. Every line drawn parts the same cell centres as
    /// the exact outline and is straight between any four of them, so no two cross.
    fn emit(&self, turns: &Turns, last: usize, draft: &mut Draft) {
        let mut starts_sharp = u32::from(self.is_sharp(turns, 1));
        for first in (2..last + 1).step_by(8) {
            let (x, y) = (Axis::at(&turns.xs, first), Axis::at(&turns.ys, first));
            let length = |leg: usize| (x.moves[leg] + y.moves[leg]).abs();
            let (before, own, after) = (length(0), length(1), length(2));
            let is = |lengths: i16x8, halves: i32| lengths.simd_eq(shorts(halves));
            let legs = below((last + 1 - first).min(8) as i32) as u32;

            let is_short = is(own, 2) | is(own, 4) | is(after, 2) | is(after, 4);
            let doubtful = if self.rounded { (!is_short | is(after, 0)).to_bitmask() & legs } else { legs };
            let ends_sharp = ones(doubtful.into())
                .fold(0, |sharp, lane| sharp | u32::from(self.is_sharp(turns, first + lane as usize)) << lane);
            // The legs on either side of a step head the same way, so a short one stands for both its ends.
            let is_step = ((x.moves[0] + y.moves[0]) * (x.moves[2] + y.moves[2])).simd_gt(shorts(-1));
            let is_long = !is(own, 2);
            let starts = (is_long & !(is_step & is(before, 2))).to_bitmask() & !(starts_sharp | ends_sharp << 1);
            let ends = !(is_long & is_step & is(after, 2)).to_bitmask() | ends_sharp;

            let (xs, ys) = (x.marks(), y.marks());
            for mark in ones(u64::from(spread(starts & legs) | spread(ends & legs) << 1)) {
                let (lane, is_end) = (mark as usize >> 1 & 7, mark as u32 & 1);
                let sharp = ends_sharp >> lane & is_end;
                let kind = (is_end + sharp) as usize;
                draft.push(self.place(xs[kind][lane], ys[kind][lane]), sharp != 0);
            }
            starts_sharp = ends_sharp >> 7;
        }
    }

    /// Whether a turn stays as it is: a chain's end, or a corner between two long legs.
    fn is_sharp(&self, Turns { xs, ys }: &Turns, turn: usize) -> bool {
        let (x, y) = (xs[turn], ys[turn]);
        let leg = |other: usize| Dot::new((xs[other] - x).into(), (ys[other] - y).into());
        let (back, onwards) = (leg(turn - 1), leg(turn + 1));
        if !self.rounded || back == Dot::new(0, 0) || onwards == Dot::new(0, 0) {
            return true;
        }
        let row = y as usize >> 1 & 63;
        let corners = Corners {
            north_west: self.west[row],
            north_east: self.east[row],
            south_west: self.west[row + 1],
            south_east: self.east[row + 1],
        };
        let corner = self.place(x, y);
        corners.pinches() >> (x >> 1) & 1 == 0 && self.is_long(corner, back) && self.is_long(corner, onwards)
    }

    /// Whether a leg from a corner is long, counting the part beyond the region's border, which makes its length odd.
    fn is_long(&self, corner: Dot, leg: Dot) -> bool {
        let length = (leg.x + leg.y).abs();
        let runs_on = |step: i32| {
            let (x, y) = (corner.x / 2 + step * leg.x.signum(), corner.y / 2 + step * leg.y.signum());
            let row = |y| [0, self.mask.word(x - 1, y)];
            Corners::between(row(y - 1), row(y)).turns() & 2 == 0
        };
        length >= 2 * SHARP - 1 || (length & 1 == 1 && (1..SHARP).all(runs_on))
    }

    #[inline(always)]
    fn place(&self, x: i16, y: i16) -> Dot {
        Dot::new(2 * SIDE * self.region.0 + i32::from(x), 2 * SIDE * self.region.1 + i32::from(y))
    }
}

/// One coordinate of eight legs in a row.
struct Axis {
    ends: i16x8,
    /// How far the leg before each goes, then each itself, then the one after.
    moves: [i16x8; 3],
}

impl Axis {
    /// The first of the legs ends at `values[first]`.
    #[inline(always)]
    fn at(values: &[i16], first: usize) -> Self {
        let values = &values[first - 2..first + 9];
        let eight = |from: usize| i16x8::from_array(*values[from..].first_chunk().expect("there are eleven"));
        Self { ends: eight(2), moves: [eight(1) - eight(0), eight(2) - eight(1), eight(3) - eight(2)] }
    }

    /// Half a cell past each leg's start, half a cell short of its end, and its end.
    #[inline(always)]
    fn marks(&self) -> [[i16; 8]; 3] {
        let heading = sign(self.moves[1]);
        [(self.ends - self.moves[1] + heading).to_array(), (self.ends - heading).to_array(), self.ends.to_array()]
    }
}

#[inline(always)]
fn pair(rows: &[u64], y: usize) -> u64x2 {
    u64x2::from_array([rows[y], rows[y + 1]])
}

#[inline(always)]
fn sign(values: i16x8) -> i16x8 {
    values.max(shorts(-1)).min(shorts(1))
}

/// Moves bit `n` of a byte to bit `2n`.
#[inline(always)]
fn spread(byte: u32) -> u32 {
    let nibbles = (byte | byte << 4) & 0x0f0f;
    let pairs = (nibbles | nibbles << 2) & 0x3333;
    (pairs | pairs << 1) & 0x5555
}
