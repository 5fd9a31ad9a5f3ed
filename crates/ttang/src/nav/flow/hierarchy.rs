//! Flow field levels: Dijkstra maps of growing reach, so that a moving goal recomputes only the smallest.
//!
//! Level 0 leads to the goals, and covers only the ground near them. Each further level covers four times as far, and
//! leads to *anchors*: for each goal of the level before, a point near the middle of the block that holds it. An anchor
//! stays put while its goal moves inside that block. A body follows the first level that covers it.
//!
//! Invariants: an anchor lies well inside the level before, so a body that heads for one passes into that level. Anchors
//! depend only on where the goals are now, so no answer depends on earlier goals.

use super::field::{Field, Heading, Seed};
use super::marks::{FAR, Mark};
use super::prices::STEP_COST;
use crate::geometry::{CellRect, Vec2};
use crate::nav::clearance::Node;
use crate::nav::roadmap::{Roadmap, standing};
use crate::nav::space::Space;

pub(crate) const LEVELS: usize = 4;
/// For each level but the last, the side in lattice steps of the blocks that each have one anchor.
const BLOCKS: [u64; LEVELS - 1] = [16, 64, 256];
/// A level reaches this many of its blocks, so from outside it, an anchor and its goal lie in about the same direction.
const REACH: u64 = 3;
/// With more goals than this, one level serves.
const MOST_GOALS: usize = 16;
/// Among costs, an anchor may be better reached by another road than its goal. So one level serves a lattice of up to this
/// many steps a side.
const MOST_EXACT_STEPS: u64 = 513;

#[derive(Debug, Default)]
pub(crate) struct Hierarchy {
    /// Those that some body has needed.
    list: Vec<Level>,
}

#[derive(Debug)]
struct Level {
    field: Field,
    /// The greatest cost that it serves.
    limit: u64,
    /// It serves no lattice point outside this.
    bounds: CellRect,
}

/// The corner of a lattice square with the shortest way to a goal.
#[derive(Clone, Copy)]
pub(crate) struct BestCorner {
    pub level: usize,
    pub node: Node,
    pub mark: Mark,
}

impl Hierarchy {
    /// Follows goals and edits, and gives the number of levels, from the first, that may now answer differently.
    pub fn catch_up(&mut self, roadmap: &mut Roadmap, space: &Space, radius: f64, goals: &[Vec2]) -> usize {
        if self.list.is_empty() {
            self.list.push(Level::new(radius));
        }
        let mut changed = usize::from(self.aim(roadmap, space, 0, goals));
        for level in 1..self.list.len() {
            if self.list[level - 1].limit == FAR {
                self.list.truncate(level);
                return LEVELS;
            }
            let anchors = if changed == level {
                self.anchors(roadmap, space, level - 1)
            } else {
                self.field(level).goals.clone()
            };
            if self.aim(roadmap, space, level, &anchors) {
                changed = level + 1;
            }
        }
        changed
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.list.len()
    }

    #[inline]
    pub fn field(&self, level: usize) -> &Field {
        &self.list[level].field
    }

    /// The best of a square's free corners, which are bits in the order of [`Node::corners`].
    #[inline]
    pub fn best_corner(
        &mut self,
        roadmap: &mut Roadmap,
        space: &Space,
        (x, y): (i32, i32),
        free: u32,
    ) -> Option<BestCorner> {
        let mut level = 0;
        loop {
            let Level { field, limit, bounds } = &self.list[level];
            let is_last = level + 1 == self.list.len();
            if is_last || bounds.contains(x, y) {
                let Some(marks) = field.dijkstra.marks.square(&roadmap.lattice, Node::at(x, y)) else { break };
                let key = |nth: usize| marks[nth].cost() << 2 | nth as u64;
                let done = |nth: usize| u32::from(field.dijkstra.is_done(marks[nth])) << nth;
                let best = (key(0).min(key(1)).min(key(2).min(key(3))) & 3) as usize;
                if marks[best].cost() <= *limit && done(0) | done(1) | done(2) | done(3) == free && free != 0 {
                    let node = Node::at(x + (best & 1) as i32, y + (best >> 1) as i32);
                    return Some(BestCorner { level, node, mark: marks[best] });
                } else if is_last || marks[best].cost() <= *limit || !field.dijkstra.has_covered(*limit) {
                    break;
                }
            }
            level += 1;
        }
        self.spread_to(roadmap, space, level, &Node::at(x, y).corners(), free)
    }

    /// The first level whose change may alter this answer: its own, or the one before if that could come to cover it.
    #[inline]
    pub fn first_to_watch(corner: BestCorner) -> usize {
        // An anchor is at most 5/4 of a block from its goal, and a level's ground lies well inside the next one's.
        let before = corner.level.max(1) - 1;
        if corner.mark.cost() > (2 * REACH + 3) * BLOCKS[before] / 2 * STEP_COST { corner.level } else { before }
    }

    /// What to add to a cost in this level, so that bodies in earlier levels come first.
    #[inline]
    pub fn rank_offset(level: usize) -> f64 {
        if level == 0 { 0.0 } else { (2 * REACH * BLOCKS[level - 1] * STEP_COST) as f64 }
    }

    /// The exact heading from a point, and its level, which is `first` or a later one. Without `first` it is looked for.
    #[inline(never)]
    pub fn steer(
        &mut self,
        roadmap: &mut Roadmap,
        space: &Space,
        point: Vec2,
        first: Option<usize>,
    ) -> Option<(Heading, usize)> {
        let mut level = first.or_else(|| {
            let trails = roadmap.trails(space, standing(space, point, self.field(0).radius)?);
            trails.iter().filter_map(|trail| Some(self.spread_to(roadmap, space, 0, &[trail.node], 1)?.level)).min()
        })?;
        loop {
            let Level { field, limit, .. } = &mut self.list[level];
            let heading = field.steer(roadmap, space, point)?;
            let weight = field.dijkstra.prices.weight_at(space, point);
            // The corner that put the body in this level may be on the other side of a pinch.
            if heading.distance * field.dijkstra.prices.costs.scale <= *limit as f64 + (2 * STEP_COST) as f64 * weight {
                return Some((heading, level));
            }
            level = self.after(roadmap, space, level);
        }
    }

    /// The length of the way from a point to a goal, with its level's [`Hierarchy::rank_offset`]. In the open it is
    /// interpolated, so that it falls steadily along any heading.
    pub fn distance(&mut self, roadmap: &mut Roadmap, space: &Space, point: Vec2) -> Option<f64> {
        let corners = roadmap.lattice.corners(point);
        let first = self.spread_to(roadmap, space, 0, &corners, 15).map(|corner| corner.level);
        let smooth = first.and_then(|level| Some((self.list[level].field.interpolated(roadmap, space, point)?, level)));
        // Beside a goal, the lattice is too coarse to tell the way.
        let (distance, level) = match smooth.filter(|&(distance, _)| distance > 2.0 * roadmap.lattice.step.length()) {
            Some(found) => found,
            None => self.steer(roadmap, space, point, first).map(|(heading, level)| (heading.distance, level))?,
        };
        Some(distance + Self::rank_offset(level) / self.field(0).dijkstra.prices.costs.scale)
    }

    /// The best of those `nodes` whose bits are set, in the first level from this one that reaches any.
    #[inline(never)]
    fn spread_to(
        &mut self,
        roadmap: &mut Roadmap,
        space: &Space,
        mut level: usize,
        nodes: &[Node],
        set: u32,
    ) -> Option<BestCorner> {
        loop {
            let (Level { field, limit, .. }, mut best) = (&mut self.list[level], None::<BestCorner>);
            for (_, &node) in nodes.iter().enumerate().filter(|(nth, _)| set >> nth & 1 != 0) {
                let mark = field.settled(roadmap, space, node, *limit);
                if let Some(mark) = mark.filter(|mark| best.is_none_or(|best| mark.cost() < best.mark.cost())) {
                    best = Some(BestCorner { level, node, mark });
                }
            }
            if best.is_some() || *limit == FAR || !field.dijkstra.has_covered(*limit) {
                return best;
            }
            level = self.after(roadmap, space, level);
        }
    }

    /// The next level, which is added if need be.
    fn after(&mut self, roadmap: &mut Roadmap, space: &Space, level: usize) -> usize {
        if level + 1 == self.list.len() {
            let anchors = self.anchors(roadmap, space, level);
            self.list.push(Level::new(self.field(0).radius));
            self.aim(roadmap, space, level + 1, &anchors);
        }
        level + 1
    }

    /// Gives a level its goals, and says whether it may have changed.
    fn aim(&mut self, roadmap: &mut Roadmap, space: &Space, level: usize, goals: &[Vec2]) -> bool {
        let Level { field, limit, bounds } = &mut self.list[level];
        field.replace_goals(goals);
        if !field.catch_up(roadmap, space) {
            return false;
        }
        // One that would cover most of the grid may as well cover it all.
        let side = roadmap.lattice.frame.points.x1.max(roadmap.lattice.frame.points.y1) as u64;
        let is_last = BLOCKS.get(level).is_none_or(|block| side <= 2 * REACH * block)
            || field.dijkstra.prices.least.is_some() && side <= MOST_EXACT_STEPS
            || field.seeds.last().is_some_and(|seed| seed.goal >= MOST_GOALS);
        *limit = if is_last { FAR } else { REACH * BLOCKS[level] * STEP_COST };
        let steps = |cost: i64| (*limit as i64 / (cost - 1)).min(1 << 20) as i32 + 4;
        let (across, down) =
            (steps(field.dijkstra.prices.costs.octile(1, 0)), steps(field.dijkstra.prices.costs.octile(0, 1)));
        *bounds = field.seeds.iter().fold(CellRect::EMPTY, |bounds, seed| {
            let (x, y) = seed.node.xy();
            bounds.union(CellRect::new(x - across, y - down, x + across, y + down))
        });
        true
    }

    /// For each goal of a level, the lattice point nearest the middle of its block among those a short walk from it.
    fn anchors(&mut self, roadmap: &mut Roadmap, space: &Space, level: usize) -> Vec<Vec2> {
        let (Field { dijkstra, seeds, .. }, side) = (&mut self.list[level].field, BLOCKS[level] as i32);
        let walk = BLOCKS[level] * STEP_COST * 5 / 4;
        dijkstra.spread_to(&mut roadmap.lattice, space, None, walk, u64::MAX);
        let anchor = |seed: &Seed| {
            let is_near = |&(x, y): &(i32, i32)| {
                let mark = dijkstra.marks.get(&roadmap.lattice, Node::at(x, y));
                mark.cost() <= walk && seeds[mark.source()].goal == seed.goal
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

impl Level {
    fn new(radius: f64) -> Self {
        Self { field: Field::new(radius), limit: FAR, bounds: CellRect::EMPTY }
    }
}
