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
//! Among several groups, `mixed` says which of a pair is ahead, and gives each pair its [`Terms`].
//!
//! Lengths are in sides of a bin. Four pairs or four bodies are done at a time, with only those SIMD operations that
//! round the same on every machine.

use bytemuck::cast;
use wide::{f32x4, i32x4};

use super::spatial_hash::{BIN_BITS, FixedPoint, SpatialHash};
use crate::geometry::Vec2;
use crate::geometry::bits::ones;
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
/// It walks no deeper into one of another group than this share, at which they touch.
const DEEPEST_IN_STRANGER: f32 = 0.13;
/// A body gets out of the way of one from another group by this share of what it must, in one step.
const DODGE: f32x4 = floats(0.75);
/// One that leaves the body ahead less than this share of its way is taken to be caught.
const CAUGHT: f32x4 = floats(0.25);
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
    /// then the change to the wish if it takes none of that way, the share of the way that is clear, and its number of `slips`.
    sums: Vec<[f32x4; 2]>,
    contacts: Vec<Contacts>,
    /// After `shorten`: for each stranger that is caught, the place of the one ahead, and its way round.
    slips: Vec<(u32, f32x4)>,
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

/// Four pairs of a mixed crowd: the places of the one ahead and the one behind, and the distance that they keep.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Terms {
    pub fronts: [u32; 4],
    pub backs: [u32; 4],
    pub spacing: [f32; 4],
    /// Twice the smaller one's share of the spacing.
    pub least: [f32; 4],
    /// A mask: they are of different groups, so the one ahead may be coming straight at the other.
    pub strangers: [i32; 4],
    /// A mask: the one ahead is heavier, and does not feel the other.
    pub heavier: [i32; 4],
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
        self.sum_contacts::<false>(hash.pairs(), spacing, &[]);
        self.slide(spacing, &[]);
        self.shorten(spacing, &[]);
    }

    /// [`Separation::settle`] for these pairs, where each body keeps its own spacing from its like.
    pub(super) fn settle_mixed(&mut self, terms: &[Terms], spacings: &[[f32; 4]]) {
        bytemuck::fill_zeroes(&mut self.sums);
        self.contacts.resize(terms.len(), Contacts::default());
        self.sum_contacts::<true>(terms.iter().map(|terms| (&terms.fronts, &terms.backs)), 0.0, terms);
        self.slide(1.0, spacings);
        self.shorten(1.0, terms);
        // A stranger that is caught against a wall cannot make way, so the one ahead walks round it, or round their mean.
        for (place, slip) in self.slips.drain(..) {
            let sums = &mut self.sums[place as usize][1];
            *sums += slip / floats(sums.as_array()[3]);
        }
    }

    #[inline(always)]
    pub fn rank(&self, place: usize) -> f32 {
        f32::from_bits(self.ranks[place])
    }

    /// What the others add to a body's wish.
    #[inline(always)]
    pub fn change(&self, place: u32) -> Vec2 {
        let [way_x, way_y, _, weight, x, y, share, _] = *bytemuck::cast_ref::<_, [f32; 8]>(&self.sums[place as usize]);
        Vec2::new((x + way_x * (weight * share)).into(), (y + way_y * (weight * share)).into())
    }

    #[inline(never)]
    fn sum_contacts<'a, const MIXED: bool>(
        &mut self,
        pairs: impl Iterator<Item = (&'a [u32; 4], &'a [u32; 4])>,
        spacing: f32,
        terms: &[Terms],
    ) {
        const POSITION: i32x4 = i32x4::from_array([-1, -1, 0, 0]);
        let (members, spacing) = (&self.members[..], floats(spacing));
        let (ranks, sums) = (&self.ranks[..members.len()], &mut self.sums[..members.len()]);
        for (nth, ((owns, others), contacts)) in pairs.zip(&mut self.contacts).enumerate() {
            let terms = MIXED.then(|| &terms[nth]);
            let swaps = each_lane!(lane => {
                let (own, other) = (owns[lane], others[lane]);
                (own ^ other) & u32::from(!MIXED && ranks[other as usize] < ranks[own as usize]).wrapping_neg()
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
            let spacing = terms.map_or(spacing, |terms| cast(terms.spacing));
            let (inverse, room) = (ONE / length, length * FIXED_UNIT - spacing);
            let (x, y, mut gap) = (x * inverse, y * inverse, room.fast_max(ZERO));
            let (overlap, mut push, mut squeeze) = (gap - room, gap - room, gap - room);
            if let Some(terms) = terms {
                // One that gives way to a stranger reckons with where that is about to be.
                let [_, _, front_x, front_y] = f32x4::transpose(each_lane!(n => cast(members[fronts[n] as usize])));
                let strangers: f32x4 = cast(terms.strangers);
                let soon = room - ((front_x * x + front_y * y).fast_max(ZERO) & strangers);
                // Both measure the squeeze by the smaller, or a large body would not notice that it swallows a small one.
                (gap, squeeze) = (soon.fast_max(ZERO), overlap / f32x4::from(terms.least));
                push = (gap - soon) * (ONE + ((DODGE / STIFFNESS - ONE) & strangers));
            }
            let depth = (ZERO - (wish_x * x + wish_y * y) - gap).fast_max(ZERO);
            let ways = f32x4::transpose([x * push, y * push, x * depth, y * depth]);
            let loads = f32x4::transpose([ZERO - x * overlap, ZERO - y * overlap, squeeze * squeeze, depth * depth]);
            let _ = each_lane!(n => {
                let back = &mut sums[backs[n] as usize];
                *back = [back[0] + ways[n], back[1] + (loads[n] & cast::<_, f32x4>([0, 0, -1, -1]))];
                let felt = terms.map_or(-1, |terms| !terms.heavier[n]);
                sums[fronts[n] as usize][1] += loads[n] & cast::<_, f32x4>([felt, felt, felt, 0]);
            });
            *contacts = Contacts { fronts, backs, x, y, room };
        }
    }

    /// A body waits if its wish runs into one that is ahead. One that does not is pushed by those behind only in a crush.
    #[inline(never)]
    fn slide(&mut self, spacing: f32, spacings: &[[f32; 4]]) {
        let (per_spacing, mut spacings) = (floats(1.0 / spacing), spacings.iter());
        let bodies = self.members.as_chunks::<4>().0.iter().zip(self.ranks.as_chunks::<4>().0);
        for (sums, (members, &ranks)) in self.sums.as_chunks_mut::<4>().0.iter_mut().zip(bodies) {
            let own = spacings.next().map_or(floats(spacing), |&own| cast(own));
            let (most_push, slack) = (own * floats(0.5), own * floats(DEEPEST));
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
    fn shorten(&mut self, spacing: f32, terms: &[Terms]) {
        let (sums, mut rounding, mut terms) = (&mut self.sums[..], floats(1e-4 * spacing), terms.iter());
        for Contacts { fronts, backs, x, y, room } in &self.contacts {
            let [front_x, front_y, mut front_slack, _] = f32x4::transpose(each_lane!(n => sums[fronts[n] as usize][0]));
            let [back_x, back_y, mut back_slack, _] = f32x4::transpose(each_lane!(n => sums[backs[n] as usize][0]));
            let mut share = floats(0.5);
            let terms = terms.next();
            if let Some(terms) = terms {
                let (least, strangers): (f32x4, f32x4) = (cast(terms.least), cast(terms.strangers));
                let most =
                    (cast::<_, f32x4>(terms.spacing) * floats(DEEPEST_IN_STRANGER)).fast_min(least * floats(DEEPEST));
                let most = most & strangers | (least * floats(DEEPEST)) & !strangers;
                (front_slack, back_slack) = (front_slack.fast_min(most), back_slack.fast_min(most));
                (share, rounding) = (share + (share & strangers), least * floats(1e-4));
            }
            let half = (*room + front_slack).fast_max(ZERO) * share + rounding;
            let whole = (*room + back_slack).fast_max(ZERO) + rounding;
            let front = (half / (front_x * *x + front_y * *y).fast_max(half)).to_array();
            let back = (whole / (ZERO - (back_x * *x + back_y * *y)).fast_max(whole)).to_array();
            if let Some(terms) = terms {
                let caught = (ONE - f32x4::from(front) / CAUGHT).fast_max(ZERO) & cast::<_, f32x4>(terms.strangers);
                let along = ((front_y * *x - front_x * *y) * caught).to_array();
                for lane in ones(caught.simd_gt(ZERO).to_bitmask().into()).map(|lane| lane as usize % 4) {
                    let tangent = f32x4::from([-y.as_array()[lane], x.as_array()[lane], 0.0, 0.0]);
                    self.slips.push((fronts[lane], tangent * floats(along[lane])));
                    sums[fronts[lane] as usize][1] += f32x4::from([0.0, 0.0, 0.0, 1.0]);
                }
            }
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
