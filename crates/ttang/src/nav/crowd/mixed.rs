//! Who gives way to whom in a crowd of several groups.
//!
//! Bodies are put in one order, so waiting has no cycles: the heavier first, then those on their way before those that
//! have *settled*, and then the one nearer its goal. A body has settled if it is at its goal, or close behind a settled
//! one that is bound for about the same place. So a throng around one goal lets through those who are bound for another.
//!
//! A spatial hash with bins for the largest body would hold too many small ones in each. So each size class, of radii
//! within a factor of two, has its own, and a body also looks in those of the larger classes.

use super::part::SPACING;
use super::separation::{LEAST_SPACING, Separation, Terms};
use super::spatial_hash::{BIN_BITS, FixedPoint, MANY_PAIRS, SpatialHash, fixed};
use crate::geometry::Vec2;
use crate::geometry::scalar::{greater, lesser};

const CLASSES: usize = 5;
/// Among other bodies, none counts as smaller than this share of the largest.
pub(super) const LEAST_SHARE: f64 = 1.0 / (1 << CLASSES) as f64;
/// A way along the lattice may be this much longer than the straight line.
const ROUNDABOUT: f64 = 1.25;
const NONE: u32 = u32::MAX;

/// One body of a mixed crowd.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub position: Vec2,
    /// The radius that it has among other bodies.
    pub radius: f64,
    /// The most that it moves in this part of the step.
    pub stride: f64,
    pub mass: f64,
    pub group: u32,
    /// The length of its way to the goal.
    pub rank: f32,
    pub is_settled: bool,
}

/// The bodies of all groups, one after another, and the pairs of them that are close.
#[derive(Debug, Default)]
pub(super) struct Mixed {
    pub members: Vec<Member>,
    pairs: Vec<[u32; 2]>,
    hash: SpatialHash,
    points: Vec<FixedPoint>,
    classes: [Vec<u32>; CLASSES],
    /// The members of a class, by their places in the hash.
    sorted: Vec<u32>,
    /// For each member, the first of a chain in `behind` of those that settle if it does.
    first_behind: Vec<u32>,
    behind: Vec<(u32, u32)>,
    terms: Vec<Terms>,
    spacings: Vec<[f32; 4]>,
}

impl Member {
    /// Whether a way this long from here leads to about the same place as its own.
    pub fn is_bound_as(&self, length: f64, leeway: f64) -> bool {
        length <= f64::from(self.rank) + ROUNDABOUT * leeway
    }

    fn goes_before(&self, other: &Self) -> bool {
        (other.mass, self.is_settled, self.rank) <= (self.mass, other.is_settled, other.rank)
    }
}

impl Mixed {
    /// Lists the pairs that may touch in this part. A standing body pairs only with its like.
    #[inline(never)]
    pub fn find_pairs(&mut self, origin: Vec2, largest: f64, least_side: f64) {
        let Self { members, pairs, hash, points, classes, sorted, .. } = self;
        let (mut radii, mut strides) = ([0.0; CLASSES], [0.0; CLASSES]);
        pairs.clear();
        classes.iter_mut().for_each(Vec::clear);
        for (index, member) in (0..).zip(&*members) {
            let class = (((largest / member.radius) as u32).max(1).ilog2() as usize).min(CLASSES - 1);
            (radii[class], strides[class]) =
                (greater(radii[class], member.radius), greater(strides[class], member.stride));
            classes[class].push(index);
        }
        let mut offer = |one: u32, other: u32| {
            let (a, b) = (&members[one as usize], &members[other as usize]);
            let range = SPACING / 2.0 * (a.radius + b.radius) + a.stride + b.stride;
            let is_near = (a.position - b.position).length_squared() < range * range;
            if is_near && (a.stride == 0.0) == (b.stride == 0.0) && pairs.len() < MANY_PAIRS {
                pairs.push([one, other]);
            }
        };
        for (class, list) in classes.iter().enumerate().filter(|(_, list)| !list.is_empty()) {
            let stride = strides[class..].iter().copied().fold(0.0, greater);
            let scale = f64::from(1 << BIN_BITS) / greater(SPACING * radii[class] + 2.0 * stride, least_side);
            let point = |index: u32| fixed((members[index as usize].position - origin) * scale);
            points.clear();
            points.extend(list.iter().map(|&index| point(index)));
            hash.find(points);
            sorted.resize(list.len(), 0);
            hash.places.iter().zip(list).for_each(|(&place, &index)| sorted[place as usize] = index);
            for (&own, &other) in hash.pairs().flat_map(|(owns, others)| owns.iter().zip(others)) {
                if let Some(&own) = sorted.get(own as usize) {
                    offer(own, sorted[other as usize]);
                }
            }
            for &smaller in classes[class + 1..].iter().flatten() {
                hash.each_near(point(smaller), |place| offer(sorted[place as usize], smaller));
            }
        }
    }

    /// Takes each body's rank, and finds those that have settled. One with nowhere to go has, too.
    #[inline(never)]
    pub fn find_settled(&mut self, separation: &Separation) {
        let Self { members, pairs, first_behind, behind, sorted: open, .. } = self;
        open.clear();
        for (index, member) in members.iter_mut().enumerate() {
            member.rank = separation.rank(index);
            let is_there = f64::from(member.rank) <= SPACING * member.radius;
            member.is_settled = is_there || member.rank == f32::INFINITY;
            open.extend(is_there.then_some(index as u32));
        }
        behind.clear();
        first_behind.clear();
        first_behind.resize(members.len(), NONE);
        for &[one, other] in &*pairs {
            let is_first = members[one as usize].rank <= members[other as usize].rank;
            let [front, back] = if is_first { [one, other] } else { [other, one] };
            let (a, b) = (&members[front as usize], &members[back as usize]);
            if a.group == b.group || a.is_bound_as(b.rank.into(), SPACING / 2.0 * (a.radius + b.radius) + b.stride) {
                behind.push((back, std::mem::replace(&mut first_behind[front as usize], behind.len() as u32)));
            }
        }
        while let Some(front) = open.pop() {
            let mut link = first_behind[front as usize];
            while let Some(&(back, next)) = behind.get(link as usize) {
                open.extend((!std::mem::replace(&mut members[back as usize].is_settled, true)).then_some(back));
                link = next;
            }
        }
    }

    /// Has the pairs keep apart. A body's place in `separation` is its number.
    #[inline(never)]
    pub fn separate(&mut self, separation: &mut Separation, side: f64) {
        let (spare, per_radius) = (self.members.len(), SPACING / side);
        let spacing = |radius: f64| greater(radius * per_radius, LEAST_SPACING.into()) as f32;
        self.spacings.clear();
        self.spacings.resize(spare / 4 + 1, [LEAST_SPACING; 4]);
        for (own, member) in self.spacings.as_flattened_mut().iter_mut().zip(&self.members) {
            *own = spacing(member.radius);
        }
        self.terms.clear();
        for four in self.pairs.chunks(4) {
            let mut terms =
                Terms { fronts: [spare as u32; 4], backs: [spare as u32; 4], least: [1.0; 4], ..Terms::default() };
            for (lane, &[one, other]) in four.iter().enumerate() {
                let is_first = self.members[one as usize].goes_before(&self.members[other as usize]);
                let [front, back] = if is_first { [one, other] } else { [other, one] };
                let (a, b) = (&self.members[front as usize], &self.members[back as usize]);
                (terms.fronts[lane], terms.backs[lane]) = (front, back);
                terms.spacing[lane] = spacing((a.radius + b.radius) / 2.0);
                terms.least[lane] = spacing(lesser(a.radius, b.radius));
                terms.strangers[lane] = -i32::from(a.group != b.group);
                terms.heavier[lane] = -i32::from(a.mass > b.mass);
            }
            self.terms.push(terms);
        }
        separation.settle_mixed(&self.terms, &self.spacings);
    }
}
