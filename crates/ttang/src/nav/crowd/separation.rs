//! Separation with priority: how the bodies of a crowd keep apart.
//!
//! It is Reynolds's separation ("Steering Behaviors for Autonomous Characters", 1999), solved as one Jacobi iteration of
//! position constraints (Weiss et al., "Position-Based Multi-Agent Dynamics for Real-Time Crowd Simulation", 2017). A
//! body's *wish* is the move that it would make alone, and its *rank* is the length of its way to the goal. Of each pair
//! that is close, the one with the lower rank is *ahead*. There are three passes:
//!
//! 1. `sum_contacts` adds up, for each body, its overlaps and how far its wish runs into bodies ahead.
//! 2. `slide` pushes it out of overlaps, and takes from its wish the part that runs into those ahead.
//! 3. `shorten` cuts that new way short where it would run into a third body.
//!
//! Invariant: a body waits only for bodies of lower rank, so waiting has no cycles and the first of a queue always moves.
//!
//! Lengths are in sides of a bin. Four pairs or four bodies are done at a time, with only those SIMD operations that
//! round the same on every machine.

use bytemuck::cast;
use wide::{f32x4, i32x4};

use super::spatial_hash::{BIN_BITS, FixedPoint, SpatialHash};
use crate::geometry::Vec2;
use crate::geometry::lanes::floats;
use crate::nav::clearance::STEPS;

/// The share of an overlap that each body undoes in one step. With six neighbours, more than a third makes them shake.
const STIFFNESS: f32x4 = floats(0.3);
/// A waiting body leans on those ahead with this share of its speed, or a crowd would pile up like sand instead of
/// flowing round its goal.
const LEAN: f32x4 = floats(0.3);
/// It stops leaning when it is squeezed by this share of the spacing, so pressure does not add up along a queue.
const MOST_SQUEEZE: f32x4 = floats(0.1);
/// Squeezed by more than this share, even a body with nobody ahead begins to give way. At half of it, doors jam.
const CRUSH: f32x4 = floats(0.2);
/// A waiting body stops walking altogether at this squeeze, having slowed over the last `MOST_SQUEEZE` of it. Otherwise
/// two abreast would keep each other wedged in a funnel.
const WEDGED: f32x4 = floats(0.25);
/// A body that waits exactly in line steps aside by this share of its speed. Otherwise nothing would ever turn it, and
/// the single file that leaves a narrow door would back up from the goal into the door.
const SIDESTEP: f32x4 = floats(1.0 / 16.0);
/// It is in line when it slides sideways by less than the square root of this share of its speed.
const IN_LINE: f32x4 = floats(1.0 / 65_536.0);
/// A body with nobody ahead walks no deeper into another than this share of the spacing.
const DEEPEST: f32 = 0.35;
/// Bodies smaller than this are points, which need no room.
pub(super) const LEAST_SPACING: f32 = 8.0 / (1 << BIN_BITS) as f32;
const ZERO: f32x4 = floats(0.0);
const ONE: f32x4 = floats(1.0);
const TINY: f32x4 = floats(1e-20);
const FIXED_UNIT: f32x4 = floats(1.0 / (1 << BIN_BITS) as f32);

/// Bodies by their places in [`SpatialHash`], with spare ones to fill the last four.
#[derive(Debug, Default)]
pub(crate) struct Separation {
    /// The fixed-point position, and the bits of the wish.
    members: Vec<i32x4>,
    /// The bits of the way left to the goal. The lesser goes first.
    ranks: Vec<u32>,
    /// After `sum_contacts`: the way out of overlaps with bodies ahead, and out of the wish's way into them; then the way out
    /// of overlaps with those behind, and the summed squares of all overlaps and of the wish's depths.
    /// After `slide`: its way round those ahead, how deep that may take it into another, and how much that way counts;
    /// then the change to the wish if it takes none of that way, and the share of the way that is clear.
    sums: Vec<[f32x4; 2]>,
    contacts: Vec<Contacts>,
}

/// Four pairs: the places of the one ahead and the one behind, the direction from that to this, and the room between.
#[derive(Clone, Copy, Debug, Default)]
struct Contacts {
    fronts: [u32; 4],
    backs: [u32; 4],
    x: f32x4,
    y: f32x4,
    room: f32x4,
}

/// Repeats an expression for each of the four lanes. Constant indexes keep the lanes in registers.
#[rustfmt::skip]
macro_rules! each_lane {
    ($lane:ident => $work:expr) => {
        [
            { let $lane = 0; $work },
            { let $lane = 1; $work },
            { let $lane = 2; $work },
            { let $lane = 3; $work },
        ]
    };
}

impl Separation {
    pub fn resize(&mut self, bodies: usize) {
        let count = (bodies + 1).next_multiple_of(4);
        self.members.resize(count, i32x4::default());
        self.ranks.resize(count, 0);
        self.sums.resize(count, [ZERO; 2]);
    }

    /// `rank` is not negative, and is infinite for a body with nowhere to go.
    #[inline(always)]
    pub fn set(&mut self, place: u32, [x, y]: FixedPoint, wish: Vec2, rank: f32) {
        self.members[place as usize] = cast([x, y, (wish.x as f32).to_bits(), (wish.y as f32).to_bits()]);
        self.ranks[place as usize] = rank.to_bits();
    }

    /// Works out every [`Separation::change`], for bodies that keep `spacing` between their centres.
    pub fn settle(&mut self, hash: &SpatialHash, spacing: f32) {
        bytemuck::fill_zeroes(&mut self.sums);
        if spacing < LEAST_SPACING {
            return;
        }
        self.contacts.resize(hash.pairs().len(), Contacts::default());
        self.sum_contacts(hash, spacing);
        self.slide(spacing);
        self.shorten(spacing);
    }

    /// What the others add to a body's wish.
    #[inline(always)]
    pub fn change(&self, place: u32) -> Vec2 {
        let [way_x, way_y, _, weight, x, y, share, _] = *bytemuck::cast_ref::<_, [f32; 8]>(&self.sums[place as usize]);
        Vec2::new((x + way_x * (weight * share)).into(), (y + way_y * (weight * share)).into())
    }

    #[inline(never)]
    fn sum_contacts(&mut self, hash: &SpatialHash, spacing: f32) {
        const POSITION: i32x4 = i32x4::from_array([-1, -1, 0, 0]);
        let (members, spacing) = (&self.members[..], floats(spacing));
        let (ranks, sums) = (&self.ranks[..members.len()], &mut self.sums[..members.len()]);
        for ((owns, others), contacts) in hash.pairs().zip(&mut self.contacts) {
            let swaps = each_lane!(lane => {
                let (own, other) = (owns[lane], others[lane]);
                (own ^ other) & u32::from(ranks[other as usize] < ranks[own as usize]).wrapping_neg()
            });
            let (fronts, backs) = (each_lane!(n => owns[n] ^ swaps[n]), each_lane!(n => others[n] ^ swaps[n]));
            let [x, y, wish_x, wish_y] = f32x4::transpose(
                each_lane!(n => cast(members[backs[n] as usize] - (members[fronts[n] as usize] & POSITION))),
            );
            let (mut x, mut y) = (cast::<_, i32x4>(x).round_float(), cast::<_, i32x4>(y).round_float());
            if (x * x + y * y).simd_eq(ZERO).any() {
                [x, y] = parted(x, y, owns, others);
            }
            let length = (x * x + y * y).sqrt();
            let (inverse, room) = (ONE / length, length * FIXED_UNIT - spacing);
            let (x, y, gap) = (x * inverse, y * inverse, room.fast_max(ZERO));
            let (overlap, depth) = (gap - room, (ZERO - (wish_x * x + wish_y * y) - gap).fast_max(ZERO));
            let (push_x, push_y, squeeze) = (x * overlap, y * overlap, overlap * overlap);
            let ways = f32x4::transpose([push_x, push_y, x * depth, y * depth]);
            let loads = f32x4::transpose([ZERO - push_x, ZERO - push_y, squeeze, depth * depth]);
            let _ = each_lane!(n => {
                let back = &mut sums[backs[n] as usize];
                *back = [back[0] + ways[n], back[1] + (loads[n] & cast::<_, f32x4>([0, 0, -1, -1]))];
                sums[fronts[n] as usize][1] += loads[n] & cast::<_, f32x4>([-1, -1, -1, 0]);
            });
            *contacts = Contacts { fronts, backs, x, y, room };
        }
    }

    /// A body waits if its wish runs into one that is ahead. One that does not is pushed by those behind only in a crush.
    #[inline(never)]
    fn slide(&mut self, spacing: f32) {
        let (most_push, slack, per_spacing) = (floats(spacing / 2.0), floats(DEEPEST * spacing), floats(1.0 / spacing));
        let bodies = self.members.as_chunks::<4>().0.iter().zip(self.ranks.as_chunks::<4>().0);
        for (sums, (members, &ranks)) in self.sums.as_chunks_mut::<4>().0.iter_mut().zip(bodies) {
            let [_, _, wish_x, wish_y] = f32x4::transpose(cast(*members));
            let [ahead_x, ahead_y, out_x, out_y] = f32x4::transpose(each_lane!(n => sums[n][0]));
            let [behind_x, behind_y, squeeze, depths] = f32x4::transpose(each_lane!(n => sums[n][1]));
            let (waits, squeeze) = (depths.simd_gt(ZERO), squeeze.sqrt() * per_spacing);
            let yields = waits | cast::<_, f32x4>(ranks).simd_eq(floats(f32::INFINITY));
            let give = (ONE & yields).fast_max(squeeze / CRUSH * floats(2.0) - floats(2.0)).fast_min(ONE);
            let (x, y) = ((ahead_x + behind_x * give) * STIFFNESS, (ahead_y + behind_y * give) * STIFFNESS);
            let kept = most_push / (x * x + y * y).sqrt().fast_max(most_push);
            // All those ahead count as one wall, and the wish loses its part into that.
            let out = depths / (out_x * out_x + out_y * out_y).fast_max(TINY);
            let weight = ONE - ((LEAN * (ONE - squeeze / MOST_SQUEEZE).fast_max(ZERO)) & waits);
            let (x, y) = (x * kept - wish_x * weight, y * kept - wish_y * weight);
            let (way_x, way_y) = (wish_x + out_x * out, wish_y + out_y * out);
            let (across, speed) = (way_x * wish_y - way_y * wish_x, wish_x * wish_x + wish_y * wish_y);
            let aside = SIDESTEP & waits & (across * across).simd_lt(speed * speed * IN_LINE);
            let ways = f32x4::transpose([way_x - wish_y * aside, way_y + wish_x * aside, slack & !waits, weight]);
            let share = ((WEDGED - (squeeze & waits)) / MOST_SQUEEZE).fast_max(ZERO).fast_min(ONE);
            let shares = f32x4::transpose([x, y, share, ZERO]);
            *sums = each_lane!(n => [ways[n], shares[n]]);
        }
    }

    /// Sliding round one body may lead into another, so each keeps only the share of its way that is clear.
    #[inline(never)]
    fn shorten(&mut self, spacing: f32) {
        let (sums, rounding) = (&mut self.sums[..], floats(1e-4 * spacing));
        for Contacts { fronts, backs, x, y, room } in &self.contacts {
            let [front_x, front_y, front_slack, _] = f32x4::transpose(each_lane!(n => sums[fronts[n] as usize][0]));
            let [back_x, back_y, back_slack, _] = f32x4::transpose(each_lane!(n => sums[backs[n] as usize][0]));
            let half = (*room + front_slack).fast_max(ZERO) * floats(0.5) + rounding;
            let whole = (*room + back_slack).fast_max(ZERO) + rounding;
            let front = (half / (front_x * *x + front_y * *y).fast_max(half)).to_array();
            let back = (whole / (ZERO - (back_x * *x + back_y * *y)).fast_max(whole)).to_array();
            let _ = each_lane!(n => {
                lower(&mut sums[fronts[n] as usize], front[n]);
                lower(&mut sums[backs[n] as usize], back[n]);
            });
        }
    }
}

/// Lowers the share of a body's way that is clear. Positive floats are ordered as their bits are.
#[inline(always)]
fn lower(sums: &mut [f32x4; 2], share: f32) {
    let known = &mut bytemuck::cast_mut::<_, [u32; 8]>(sums)[6];
    *known = share.to_bits().min(*known);
}

/// Gives two bodies in the same place a direction to part in.
#[cold]
fn parted(x: f32x4, y: f32x4, owns: &[u32; 4], others: &[u32; 4]) -> [f32x4; 2] {
    let (mut x, mut y) = (x.to_array(), y.to_array());
    for lane in 0..4 {
        if (x[lane], y[lane]) == (0.0, 0.0) {
            let mixed = (owns[lane] << 12 ^ others[lane]).wrapping_mul(0x9e37_79b9);
            let ((dx, dy), turn) = (STEPS[(mixed >> 29) as usize], f32::from((mixed >> 16) as i8) / 256.0);
            (x[lane], y[lane]) = (dx as f32 - dy as f32 * turn, dy as f32 + dx as f32 * turn);
        }
    }
    [x.into(), y.into()]
}
