//! A spatial hash that lists the pairs of bodies that are near each other.
//!
//! Bodies are put in square bins by a counting sort (Hoetzlein, "Fast Fixed-Radius Nearest Neighbors", 2014). A bin's
//! number is its row times an odd stride plus its column, modulo the table's size. So the bins of a row are neighbours
//! in memory, and each body tests two runs: the rest of its own bin with the next, and the three bins below.
//!
//! ```text
//!     . x >      x: the body's bin
//!     > > >      >: the bins that it tests
//! ```
//!
//! Invariant: every pair within a bin's side is listed once, unless a run holds more than `MOST_IN_ROW` bodies. Pairs
//! slightly further apart may be listed too, as may bodies whose bins only share a number.

use bytemuck::{cast, cast_slice, pod_read_unaligned};
use wide::{i16x8, i32x4};

use crate::geometry::Vec2;
use crate::geometry::lanes::integers;
use crate::geometry::scalar::ROUNDER;

/// A bin is `1 << BIN_BITS` units of a [`FixedPoint`] wide.
pub(crate) const BIN_BITS: u32 = 14;
/// The bits that are dropped from a fixed-point position to test it in 16 bits.
const ROUGH_BITS: u32 = 7;
/// The square of a bin's side in those terms, with room for the rounding.
const RANGE: i32x4 = integers(((1 << (BIN_BITS - ROUGH_BITS)) + 2_i32).pow(2));
/// Caps the bodies tested in each row of bins, so that the cost of a pile-up stays linear.
const MOST_IN_ROW: usize = 24;
/// With more pairs than this, a body looks only at the first few in each row, which bounds the memory.
pub(super) const MANY_PAIRS: usize = 1 << 22;
/// For each set of four lanes, its members in order, and their number.
const LANES: [([i32; 4], usize); 16] = {
    let (mut table, mut bit) = ([([0; 4], 0); 16], 0);
    while bit < 64 {
        let (set, lane) = (bit / 4, bit % 4);
        table[set].0[table[set].1] = lane as i32;
        table[set].1 += set >> lane & 1;
        bit += 1;
    }
    table
};

/// A position in fixed point. Differences are exact however large the grid is.
pub(crate) type FixedPoint = [u32; 2];

/// Bodies in the order of their bins, and the pairs of them that may be within a bin's side of each other.
#[derive(Debug, Default)]
pub(crate) struct SpatialHash {
    /// Each body's place in that order.
    pub places: Vec<u32>,
    /// Where each bin starts. Bins wrap around, so their number depends only on the number of bodies.
    starts: Vec<u32>,
    /// By place: the bin, and the position in 16 bits an axis.
    bins: Vec<u32>,
    rough: Vec<u32>,
    /// The two places of each pair, with room to spare.
    ends: [Vec<u32>; 2],
    pair_count: usize,
}

impl SpatialHash {
    #[inline(never)]
    pub fn find(&mut self, points: &[FixedPoint]) {
        let (count, row) = table_for(points.len());
        self.sort(points, count, row as u32);
        self.pair_up(count, row);
    }

    /// The two places of each pair, four pairs at a time. The last are padded with the place after the last body.
    pub fn pairs(&self) -> impl ExactSizeIterator<Item = (&[u32; 4], &[u32; 4])> {
        let fours = |end: usize| self.ends[end][..self.pair_count.next_multiple_of(4)].as_chunks().0;
        fours(0).iter().zip(fours(1))
    }

    /// Visits the places in the nine bins around any point.
    pub fn each_near(&self, [x, y]: FixedPoint, mut visit: impl FnMut(u32)) {
        let (count, row) = table_for(self.places.len());
        let middle = ((y >> BIN_BITS) as usize).wrapping_mul(row).wrapping_add((x >> BIN_BITS) as usize);
        for first in [middle.wrapping_sub(row), middle, middle.wrapping_add(row)] {
            for bin in [first.wrapping_sub(1), first, first.wrapping_add(1)] {
                let bin = bin & (count - 1);
                (self.starts[bin]..self.starts[bin + 1]).take(MOST_IN_ROW).for_each(&mut visit);
            }
        }
    }

    #[inline(never)]
    fn sort(&mut self, points: &[FixedPoint], count: usize, row: u32) {
        self.starts.resize(count + 1, 0);
        self.places.resize(points.len(), 0);
        self.bins.resize(points.len(), 0);
        self.rough.resize(points.len() + 8, 0);
        let (starts, bins, rough) = (&mut self.starts[..], &mut self.bins[..], &mut self.rough[..]);
        bytemuck::fill_zeroes(starts);
        for (&[x, y], bin) in points.iter().zip(&mut self.places) {
            *bin = ((y >> BIN_BITS).wrapping_mul(row).wrapping_add(x >> BIN_BITS)) & (count as u32 - 1);
            starts[*bin as usize] += 1;
        }
        let mut total = 0;
        for four in starts.as_chunks_mut().0 {
            let [a, b, c, d] = *four;
            *four = [total + a, total + (a + b), total + (a + b + c), total + (a + b + c + d)];
            total = four[3];
        }
        starts[count] = total;
        for (&[x, y], place) in points.iter().zip(&mut self.places) {
            let bin = *place;
            *place = starts[bin as usize] - 1;
            starts[bin as usize] = *place;
            bins[*place as usize] = bin;
            rough[*place as usize] = x >> ROUGH_BITS & 0xffff | y >> ROUGH_BITS << 16;
        }
    }

    /// Each body looks at those after it in its own bin and the next, and at the three bins below.
    #[inline(never)]
    fn pair_up(&mut self, count: usize, row: usize) {
        let (starts, rough, mut found) = (&self.starts[..=count], &self.rough[..], 0);
        for (first, bins) in (0..).step_by(64).zip(self.bins.chunks(64)) {
            let room = found + 64 * 4 * MOST_IN_ROW;
            self.ends.iter_mut().for_each(|ends| ends.resize(ends.len().max(room), 0));
            let [owns, others] = &mut self.ends;
            let mut list = List { rough, owns: &mut owns[..room], others: &mut others[..room], found };
            for (place, &bin) in (first..).zip(bins) {
                let (bin, below) = (bin as usize, (bin as usize + row - 1) & (count - 1));
                let beside = starts[(bin + 2).min(count)] as usize - (place + 1);
                let start = starts[below] as usize;
                let under = starts[(below + 3).min(count)] as usize - start;
                list.add(place, place + 1, beside);
                list.add(place, start, under);
                if (beside > 4) | (under > 4) | (bin + 2 > count) | (below + 3 > count) {
                    list.add(place, start + under.min(4), under.saturating_sub(4));
                    if (beside > 4) | (under > 8) | (bin + 2 > count) | (below + 3 > count) {
                        let wrapped = (bin + 2).max(below + 3).saturating_sub(count);
                        list.add_run(place, place + 5, beside.saturating_sub(4));
                        list.add_run(place, start + 8, under.saturating_sub(8));
                        list.add_run(place, 0, starts[wrapped] as usize);
                    }
                }
            }
            found = list.found;
        }
        for ends in &mut self.ends {
            ends.resize(ends.len().max(found + 4), 0);
            ends[found..found + 4].fill(self.bins.len() as u32);
        }
        self.pair_count = found;
    }
}

/// The fixed-point form of a place that is given in units of [`FixedPoint`].
#[inline(always)]
pub(super) fn fixed(place: Vec2) -> FixedPoint {
    [(place.x + ROUNDER).to_bits() as u32, (place.y + ROUNDER).to_bits() as u32]
}

/// The number of bins for so many bodies, and the stride of a row.
fn table_for(bodies: usize) -> (usize, usize) {
    let count = (2 * bodies).next_power_of_two().max(64);
    (count, count.isqrt() | 1)
}

struct List<'a> {
    rough: &'a [u32],
    owns: &'a mut [u32],
    others: &'a mut [u32],
    found: usize,
}

impl List<'_> {
    /// Pairs a body with those in range among the first four of a run. The outcome is unpredictable, so it has no branch.
    #[inline(always)]
    fn add(&mut self, own: usize, start: usize, length: usize) {
        let others: i16x8 = pod_read_unaligned(cast_slice(&self.rough[start..start + 4]));
        let offsets = others - cast::<_, i16x8>(integers(self.rough[own] as i32));
        let near = offsets.dot(offsets).simd_lt(RANGE).to_bitmask() as usize & ((1 << length.min(4)) - 1);
        let ((lanes, count), slots) = (LANES[near & 15], self.found..self.found + 4);
        self.owns[slots.clone()].copy_from_slice(&cast::<_, [u32; 4]>(integers(own as i32)));
        self.others[slots].copy_from_slice(&cast::<_, [u32; 4]>(i32x4::from_array(lanes) + integers(start as i32)));
        self.found += count;
    }

    /// Tests a longer run. Where that is over the cap, each body takes a different window of it.
    #[inline(always)]
    fn add_run(&mut self, own: usize, mut start: usize, mut length: usize) {
        if length > MOST_IN_ROW {
            (start, length) = (start + own % (length - MOST_IN_ROW + 1), MOST_IN_ROW);
        }
        while length > 0 && self.found < MANY_PAIRS {
            self.add(own, start, length);
            (start, length) = (start + 4, length.saturating_sub(4));
        }
    }
}
