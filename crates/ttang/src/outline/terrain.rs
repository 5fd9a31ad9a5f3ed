//! Traces one region of a terrain.
//!
//! A region holds 64 × 64 lattice points, so its borders run through the middles of cells. No edge lies along one,
//! and each chain crosses one at the middle of an edge, where both regions find the same point.

use super::draft::{Dot, Draft, Gate};
use crate::terrain::{Corners, Mask, Tile};

pub(super) const SIDE: i32 = 64;

/// A corner between two edges at least this many cells long is a real one, and not a step of a slope.
pub(super) const SHARP: i32 = 3;

/// How far rounding off the steps moves the outline, in cells.
pub(super) const ROUNDING: f64 = 0.5;

const EAST: Dot = Dot::new(1, 0);
const SOUTH: Dot = Dot::new(0, 1);
const WEST: Dot = Dot::new(-1, 0);
const NORTH: Dot = Dot::new(0, -1);

/// A straight stretch of the exact outline.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    heading: Dot,
    /// In half cells, and so odd where a border cuts it.
    length: i32,
    end: Dot,
    ends_at_pinch: bool,
}

struct Tracer<'a> {
    mask: &'a Mask,
    region: (i32, i32),
    /// The cells beside each row of lattice points: the row above the region, then its own.
    east: [u64; 65],
    west: [u64; 65],
    turns: [u64; 64],
    /// The turns that an edge leaves eastwards. Every loop has one.
    unvisited: [u64; 64],
    legs: &'a mut Vec<Leg>,
    rounded: bool,
}

pub(super) fn trace(mask: &Mask, (column, row): (i32, i32), rounded: bool, legs: &mut Vec<Leg>, draft: &mut Draft) {
    let (left, own) = (mask.tile(column - 1, row), mask.tile(column, row));
    let above = [column - 1, column].map(|column| mask.tile(column, row - 1).rows()[63]);
    let plain = matches!((left, own), (Tile::Empty, Tile::Empty) | (Tile::Full, Tile::Full));
    if plain && above[0] >> 63 == own.rows()[0] >> 63 && above[1] == own.rows()[0] {
        return;
    }
    let (east, west, turns, unvisited) = ([above[1]; 65], [above[1] << 1 | above[0] >> 63; 65], [0; 64], [0; 64]);
    let mut tracer = Tracer { mask, region: (column, row), east, west, turns, unvisited, legs, rounded };
    for (y, (left, own)) in left.rows().iter().zip(own.rows()).enumerate() {
        (tracer.east[y + 1], tracer.west[y + 1]) = (*own, own << 1 | left >> 63);
    }
    for y in 0..64 {
        let corners = tracer.corners(y);
        tracer.turns[y] = corners.turns();
        tracer.unvisited[y] = corners.turns() & corners.south_east & !corners.north_east;
    }
    tracer.trace_all(draft);
}

impl Tracer<'_> {
    fn corners(&self, y: usize) -> Corners {
        let (north, south) = (y & 63, (y & 63) + 1);
        Corners {
            north_west: self.west[north],
            north_east: self.east[north],
            south_west: self.west[south],
            south_east: self.east[south],
        }
    }

    fn trace_all(&mut self, draft: &mut Draft) {
        let (mut from_west, mut from_east) = (0, 0);
        for y in 0..64 {
            let corners = self.corners(y);
            from_west |= (corners.south_west & !corners.north_west & 1) << y;
            from_east |= ((corners.north_east & !corners.south_east) >> 63) << y;
        }
        let (from_north, from_south) = (self.west[0] & !self.east[0], self.east[64] & !self.west[64]);
        for (mut entries, heading) in [(from_west, EAST), (from_east, WEST), (from_north, SOUTH), (from_south, NORTH)] {
            while entries != 0 {
                let along = entries.trailing_zeros() as i32;
                entries &= entries - 1;
                let outside = if heading.x + heading.y > 0 { -1 } else { SIDE };
                let start = if heading.y == 0 { Dot::new(outside, along) } else { Dot::new(along, outside) };
                self.follow(start, heading, false, draft);
            }
        }
        for y in 0..64 {
            while self.unvisited[y] != 0 {
                self.follow(Dot::new(self.unvisited[y].trailing_zeros() as i32, y as i32), EAST, true, draft);
            }
        }
    }

    /// Walks from a lattice point, with the ground on the right hand, until it is back or out of the region.
    fn follow(&mut self, start: Dot, first_heading: Dot, closed: bool, draft: &mut Draft) {
        let origin = Dot::new(SIDE * self.region.0, SIDE * self.region.1);
        let halves = |at: Dot, heading: Dot, offset: i32| {
            Dot::new(2 * (origin.x + at.x) + offset * heading.x, 2 * (origin.y + at.y) + offset * heading.y)
        };
        let first = halves(start, first_heading, i32::from(!closed));
        let (mut at, mut heading, mut last) = (start, first_heading, first);
        self.legs.clear();
        loop {
            at = self.next_turn(at, heading);
            let inside = (at.x | at.y) as u32 >> 6 == 0;
            let end = halves(at, heading, -i32::from(!inside));
            let corners = self.corners(at.y as usize);
            let ends_at_pinch = corners.pinches() >> (at.x & 63) & 1 != 0;
            self.legs.push(Leg { heading, length: last.to(end).dot(heading), end, ends_at_pinch });
            if !inside {
                break;
            }
            // It turns left wherever the cell ahead on the left is solid, which keeps cells that touch joined.
            let row = (at.y + i32::from(heading.y - heading.x > 0)) as usize;
            let ahead_left = if heading.x + heading.y > 0 { self.east[row] } else { self.west[row] };
            let side = if ahead_left >> at.x & 1 != 0 { -1 } else { 1 };
            (heading, last) = (Dot::new(-side * heading.y, side * heading.x), end);
            self.unvisited[at.y as usize] &= !(u64::from(heading == EAST) << at.x);
            if at == start && heading == first_heading {
                break;
            }
        }
        let gate =
            |step: Dot, sign| Gate { beyond: (self.region.0 + sign * step.x, self.region.1 + sign * step.y), lane: 0 };
        if !closed {
            draft.push(first, true);
        }
        self.emit(closed, draft);
        draft.finish((!closed).then(|| [gate(first_heading, -1), gate(heading, 1)]));
    }

    /// The next lattice point where the outline turns, or else the first one past the region.
    #[inline]
    fn next_turn(&self, Dot { x, mut y }: Dot, heading: Dot) -> Dot {
        if heading.y != 0 {
            y += heading.y;
            while self.turns.get(y as usize).is_some_and(|turns| turns >> x & 1 == 0) {
                y += heading.y;
            }
            return Dot::new(x, y);
        }
        let turns = self.turns[y as usize & 63];
        let onwards = |bit: i32| u64::MAX.checked_shl(bit as u32).unwrap_or(0);
        match heading.x > 0 {
            true => Dot::new((turns & onwards(x + 1)).trailing_zeros() as i32, y),
            false => Dot::new(63 - (turns & !onwards(x)).leading_zeros() as i32, y),
        }
    }

    /// Adds the legs to the draft, with the steps of slopes rounded off.
    ///
    /// A slope's line passes through the middles of its short legs. Every line drawn parts the same cell centres as
    /// the exact outline and is straight between any four of them, so no two cross.
    fn emit(&self, closed: bool, draft: &mut Draft) {
        let legs = &self.legs[..];
        let count = legs.len();
        let mut before = closed.then(|| legs[count - 1]);
        let mut starts_sharp = before.is_some_and(|before| self.is_sharp(before, legs[0]));
        for (index, &leg) in legs.iter().enumerate() {
            let after = legs.get(index + 1).or(legs.first().filter(|_| closed)).copied();
            let ends_sharp = after.is_none_or(|after| self.is_sharp(leg, after));
            let back = |halves: i32| Dot::new(leg.end.x - halves * leg.heading.x, leg.end.y - halves * leg.heading.y);
            let is_step = before.zip(after).is_none_or(|(before, after)| before.heading == after.heading);
            let is_cut_by =
                |other: Option<Leg>| leg.length != 2 && is_step && other.is_some_and(|other| other.length == 2);
            if before.is_some() && !starts_sharp && leg.length != 2 && !is_cut_by(before) {
                draft.push(back(leg.length - 1), false);
            }
            if ends_sharp {
                draft.push(leg.end, true);
            } else if !is_cut_by(after) {
                draft.push(back(1), false);
            }
            (before, starts_sharp) = (Some(leg), ends_sharp);
        }
    }

    #[inline]
    fn is_sharp(&self, leg: Leg, next: Leg) -> bool {
        let may_be_long = |leg: Leg| (leg.length >= 2 * SHARP) | (leg.length & 1 == 1);
        !self.rounded
            || (may_be_long(leg) & may_be_long(next) & !leg.ends_at_pinch
                && self.runs_straight(leg.end, leg, -1)
                && self.runs_straight(leg.end, next, 1))
    }

    /// Whether a leg is long, counting the part beyond the region's border.
    fn runs_straight(&self, corner: Dot, leg: Leg, sign: i32) -> bool {
        leg.length >= 2 * SHARP - 1
            || (1..SHARP).all(|step| {
                let (x, y) = (corner.x / 2 + sign * step * leg.heading.x, corner.y / 2 + sign * step * leg.heading.y);
                let row = |y| [0, self.mask.word(x - 1, y)];
                Corners::between(row(y - 1), row(y)).turns() & 2 == 0
            })
    }
}
