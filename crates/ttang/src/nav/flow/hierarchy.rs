//! Flow fields of growing reach, so that a moving goal spreads only the smallest again.
//!
//! The first tier leads to the goals. Each further one leads to anchors: places near the goals of the tier before,
//! which stay put while those move about a block. A body follows the first tier that reaches it. Anchors depend only on
//! where the goals are now, so nothing depends on the past.

use super::dijkstra::{Mark, STEP_COST};
use super::field::{Field, Heading, Seed};
use crate::geometry::{CellRect, Vec2};
use crate::nav::clearance::Node;
use crate::nav::roadmap::{Roadmap, standing};
use crate::nav::space::Space;

pub(crate) const TIERS: usize = 4;
/// For each tier but the last, the side in lattice steps of the blocks that each have one anchor.
const BLOCKS: [u32; TIERS - 1] = [16, 64, 256];
/// A tier reaches this many of its blocks, so an anchor is never far from its goal as a body sees them.
const REACH: u32 = 3;
/// With more goals than this, one tier serves.
const MOST_GOALS: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Tiers {
    /// Those that some body has needed.
    list: Vec<Tier>,
}

#[derive(Debug)]
struct Tier {
    field: Field,
    /// The greatest cost that it serves.
    limit: u32,
    /// It serves no lattice point outside this.
    bounds: CellRect,
}

/// The corner of a lattice square with the shortest way to a goal.
#[derive(Clone, Copy)]
pub(crate) struct Lead {
    pub tier: usize,
    pub node: Node,
    pub mark: Mark,
}

impl Tiers {
    /// Follows goals and edits, and gives the number of tiers, from the first, that may now answer differently.
    pub fn catch_up(&mut self, roadmap: &mut Roadmap, space: &Space, radius: f64, goals: &[Vec2]) -> usize {
        if self.list.is_empty() {
            self.list.push(Tier::new(radius));
        }
        let mut changed = usize::from(self.aim(roadmap, space, 0, goals));
        for tier in 1..self.list.len() {
            if self.list[tier - 1].limit == u32::MAX {
                self.list.truncate(tier);
                return TIERS;
            }
            let anchors =
                if changed == tier { self.anchors(roadmap, space, tier - 1) } else { self.field(tier).goals.clone() };
            if self.aim(roadmap, space, tier, &anchors) {
                changed = tier + 1;
            }
        }
        changed
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.list.len()
    }

    #[inline(always)]
    pub fn field(&self, tier: usize) -> &Field {
        &self.list[tier].field
    }

    /// The best of a square's free corners, which are bits in the order of [`Node::corners`].
    #[inline(always)]
    pub fn lead(&mut self, roadmap: &mut Roadmap, space: &Space, (x, y): (i32, i32), free: u32) -> Option<Lead> {
        let mut tier = 0;
        loop {
            let Tier { field, limit, bounds } = &self.list[tier];
            let is_last = tier + 1 == self.list.len();
            if is_last || bounds.contains(x, y) {
                let Some(marks) = field.flood.square(&roadmap.lattice, Node::at(x, y)) else { break };
                let key = |nth: usize| u64::from(marks[nth].cost) << 2 | nth as u64;
                let done = |nth: usize| u32::from(field.flood.is_done(marks[nth])) << nth;
                let best = (key(0).min(key(1)).min(key(2).min(key(3))) & 3) as usize;
                if marks[best].cost <= *limit && done(0) | done(1) | done(2) | done(3) == free && free != 0 {
                    let node = Node::at(x + (best & 1) as i32, y + (best >> 1) as i32);
                    return Some(Lead { tier, node, mark: marks[best] });
                } else if is_last || marks[best].cost <= *limit || !field.flood.has_covered(*limit) {
                    break;
                }
            }
            tier += 1;
        }
        self.spread_to(roadmap, space, tier, &Node::at(x, y).corners(), free)
    }

    /// The first tier that could come to reach a lead while its own tier stays as it is.
    #[inline(always)]
    pub fn first_rival(lead: Lead) -> usize {
        // An anchor is at most 5/4 of a block from its goal, and a tier's ground lies well inside the next one's.
        let before = lead.tier.max(1) - 1;
        if lead.mark.cost > (2 * REACH + 3) * BLOCKS[before] / 2 * STEP_COST { lead.tier } else { before }
    }

    /// What to add to a cost in this tier, so that bodies in earlier tiers come first.
    #[inline(always)]
    pub fn handicap(tier: usize) -> f64 {
        if tier == 0 { 0.0 } else { f64::from(2 * REACH * BLOCKS[tier - 1] * STEP_COST) }
    }

    /// The exact heading from a point, and its tier, which is `first` or a later one. Without `first` it is looked for.
    #[inline(never)]
    pub fn steer(
        &mut self,
        roadmap: &mut Roadmap,
        space: &Space,
        point: Vec2,
        first: Option<usize>,
    ) -> Option<(Heading, usize)> {
        let mut tier = first.or_else(|| {
            let trail = roadmap.attach(space, standing(space, point, self.field(0).radius)?)?;
            Some(self.spread_to(roadmap, space, 0, &[trail.node], 1)?.tier)
        })?;
        loop {
            let Tier { field, limit, .. } = &mut self.list[tier];
            let heading = field.steer(roadmap, space, point)?;
            // The corner that put the body in this tier may be on the other side of a pinch.
            if heading.distance * field.flood.costs.scale <= f64::from(*limit) + f64::from(2 * STEP_COST) {
                return Some((heading, tier));
            }
            tier = self.after(roadmap, space, tier);
        }
    }

    /// The best of those `nodes` whose bits are set, in the first tier from this one that reaches any.
    #[inline(never)]
    fn spread_to(
        &mut self,
        roadmap: &mut Roadmap,
        space: &Space,
        mut tier: usize,
        nodes: &[Node],
        set: u32,
    ) -> Option<Lead> {
        loop {
            let (Tier { field, limit, .. }, mut best) = (&mut self.list[tier], None::<Lead>);
            for (_, &node) in nodes.iter().enumerate().filter(|(nth, _)| set >> nth & 1 != 0) {
                let mark = field.settled(roadmap, space, node, *limit);
                if let Some(mark) = mark.filter(|mark| best.is_none_or(|best| mark.cost < best.mark.cost)) {
                    best = Some(Lead { tier, node, mark });
                }
            }
            if best.is_some() || *limit == u32::MAX || !field.flood.has_covered(*limit) {
                return best;
            }
            tier = self.after(roadmap, space, tier);
        }
    }

    /// The next tier, which is added if need be.
    fn after(&mut self, roadmap: &mut Roadmap, space: &Space, tier: usize) -> usize {
        if tier + 1 == self.list.len() {
            let anchors = self.anchors(roadmap, space, tier);
            self.list.push(Tier::new(self.field(0).radius));
            self.aim(roadmap, space, tier + 1, &anchors);
        }
        tier + 1
    }

    /// Gives a tier its goals, and says whether it started again.
    fn aim(&mut self, roadmap: &mut Roadmap, space: &Space, tier: usize, goals: &[Vec2]) -> bool {
        let Tier { field, limit, bounds } = &mut self.list[tier];
        field.replace_goals(goals);
        if !field.catch_up(roadmap, space) {
            return false;
        }
        // One that would cover most of the grid may as well cover it all.
        let is_last = BLOCKS.get(tier).is_none_or(|block| space.columns().max(space.rows()) <= REACH * block)
            || field.seeds.last().is_some_and(|seed| seed.goal >= MOST_GOALS);
        *limit = if is_last { u32::MAX } else { REACH * BLOCKS[tier] * STEP_COST };
        let steps = |cost: i64| (i64::from(*limit) / (cost - 1)).min(1 << 20) as i32 + 4;
        let (across, down) = (steps(field.flood.costs.octile(1, 0)), steps(field.flood.costs.octile(0, 1)));
        *bounds = field.seeds.iter().fold(CellRect::EMPTY, |bounds, seed| {
            let (x, y) = seed.node.xy();
            bounds.union(CellRect::new(x - across, y - down, x + across, y + down))
        });
        true
    }

    /// For each goal of a tier, the lattice point nearest the middle of its block among those a short walk from it.
    fn anchors(&mut self, roadmap: &mut Roadmap, space: &Space, tier: usize) -> Vec<Vec2> {
        let (Field { flood, seeds, .. }, side) = (&mut self.list[tier].field, BLOCKS[tier] as i32);
        let walk = BLOCKS[tier] * STEP_COST * 5 / 4;
        flood.spread_to(&mut roadmap.lattice, space, None, walk);
        let anchor = |seed: &Seed| {
            let is_near = |&(x, y): &(i32, i32)| {
                let mark = flood.mark(&roadmap.lattice, Node::at(x, y));
                mark.cost <= walk && seeds[usize::from(mark.source)].goal == seed.goal
            };
            let (left, top) = (seed.node.xy().0 & -side, seed.node.xy().1 & -side);
            let middle = (left + side / 2, top + side / 2);
            let nearest = Some(middle).filter(is_near).or_else(|| {
                let near = CellRect::new(left, top, left + side, top + side).positions().filter(is_near);
                near.min_by_key(|(x, y)| (x - middle.0).pow(2) + (y - middle.1).pow(2))
            });
            roadmap.lattice.place(nearest.map_or(seed.node, |(x, y)| Node::at(x, y)))
        };
        seeds.chunk_by(|a, b| a.goal == b.goal).map(|seeds| anchor(&seeds[0])).collect()
    }
}

impl Tier {
    fn new(radius: f64) -> Self {
        Self { field: Field::new(radius), limit: u32::MAX, bounds: CellRect::EMPTY }
    }
}
