//! One flow field: a Dijkstra map from some goals, and the heading that it gives at any point.
//!
//! A body looks a few lattice steps down the map, and aims at the furthest of those places that it can walk straight to.
//! Among costs, the straight way there must also be no dearer than the steps.
//!
//! Lengths here are weighted: a way is as long as one over the cheapest ground that costs the same.

use super::descent::Onward;
use super::dijkstra::DijkstraMap;
use super::marks::{FAR, Mark};
use super::prices::{Prices, weighted_length};
use crate::geometry::Vec2;
use crate::grid::Body;
use crate::nav::clearance::{Lattice, Node, Trail};
use crate::nav::path::length_of;
use crate::nav::roadmap::{Roadmap, standing};
use crate::nav::sides::{Sides, place_inside};
use crate::nav::space::{Bookmark, Space};

/// A body aims at most this many lattice steps ahead. Further would give straighter lines, for dearer sweeps.
const LOOK_AHEAD: u32 = 6;
/// Costs within this factor of each other differ only by rounding.
const SAME_COST: f64 = 1.0 + 1e-9;
/// With no more goals than this, one in the middle of a wall stands for each side of it. Sources are numbered in 16 bits.
const MOST_SPLIT_GOALS: usize = 1000;

/// One Dijkstra map, kept up to date with its goals and the ground, and how a body reads it.
#[derive(Debug)]
pub(crate) struct Field {
    pub(crate) radius: f64,
    pub(crate) goals: Vec<Vec2>,
    pub(crate) dijkstra: DijkstraMap,
    /// From each goal to the nodes that the search starts at.
    sources: Vec<Trail>,
    /// Those nodes.
    pub(crate) seeds: Vec<Seed>,
    /// A source in each region that has one.
    homes: Vec<Node>,
    bookmark: Bookmark,
    stale: bool,
    aims: Vec<Vec2>,
}

/// A node that the search starts at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seed {
    pub node: Node,
    /// The length that it starts with.
    length: f64,
    /// The number of its goal.
    pub goal: usize,
}

/// Where a [`FlowField`](super::FlowField) sends a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Heading {
    /// A unit vector, or zero at the goal.
    pub direction: Vec2,
    /// How far the body can go that way before it must ask again.
    pub clear: f64,
    /// About how far it has to walk to the goal, with each stretch multiplied by the cost of its ground.
    pub distance: f64,
}

impl Heading {
    #[inline]
    fn new(from: Vec2, aim: Vec2, distance: f64) -> Self {
        let clear = from.distance(aim);
        Self { direction: if clear > 0.0 { (aim - from) / clear } else { Vec2::ZERO }, clear, distance }
    }
}

impl Field {
    pub(crate) fn new(radius: f64) -> Self {
        let (goals, dijkstra, sources, seeds, homes, bookmark, aims) = Default::default();
        Self { radius, goals, dijkstra, sources, seeds, homes, bookmark, stale: true, aims }
    }

    pub(crate) fn replace_goals(&mut self, goals: &[Vec2]) {
        self.stale |= self.goals != goals;
        goals.clone_into(&mut self.goals);
    }

    /// Follows the goals and edits, and says whether any mark may have changed.
    pub(crate) fn catch_up(&mut self, roadmap: &mut Roadmap, space: &Space) -> bool {
        if !self.stale && space.is_current(&self.bookmark) {
            return false;
        }
        let (edits, seeds) = (space.edits(&mut self.bookmark), self.find_sources(roadmap, space));
        let is_same = seeds == self.seeds && self.dijkstra.prices.least == Prices::least_of(space);
        let changed = if let Some(edits) = edits.filter(|_| is_same) {
            edits.fold(false, |changed, cells| self.dijkstra.repair(&mut roadmap.lattice, space, cells) | changed)
        } else {
            self.dijkstra.reset(&roadmap.lattice, space, seeds.iter().map(|seed| (seed.node, seed.length)));
            true
        };
        (self.seeds, self.stale) = (seeds, false);
        self.homes.clear();
        for source in &self.sources {
            if !self
                .homes
                .iter()
                .rev()
                .take(8)
                .any(|&home| matches!(roadmap.joins(space, source.node, home, u64::MAX), Ok(true)))
            {
                self.homes.push(source.node);
            }
        }
        changed
    }

    pub(crate) fn steer(&mut self, roadmap: &mut Roadmap, space: &Space, point: Vec2) -> Option<Heading> {
        let steps = roadmap.lattice.steps(point);
        if !(steps.x >= 0.0 && steps.y >= 0.0 && steps.x + steps.y < 100_000.0) {
            return self.steer_from_tight_place(roadmap, space, point);
        }
        if let Some((node, mark, way)) = self.nearest_corner(roadmap, space, point) {
            let (source, body) = (&self.sources[mark.source()], Body::Circle(self.radius));
            let in_sight = |&aim: &Vec2| space.can_sweep(point, aim, body);
            let least = self.dijkstra.prices.least;
            let is_cheapest = |&aim: &Vec2| {
                least.is_none_or(|least| space.ground.way_cost(point, aim) <= SAME_COST * least * point.distance(aim))
            };
            if let Some(aim) =
                self.beeline(&roadmap.lattice, point, (node, mark), source).filter(is_cheapest).filter(in_sight)
            {
                return Some(Heading::new(point, aim, if aim == source.points[0] { point.distance(aim) } else { way }));
            }
            let far = least.is_none().then(|| self.dijkstra.ahead(&mut roadmap.lattice, space, node, LOOK_AHEAD));
            let far = far.flatten().map(|node| roadmap.lattice.place(node));
            if let Some(aim) = far.filter(in_sight).or_else(|| self.aim(roadmap, space, point, &[], node, far)) {
                return Some(Heading::new(point, aim, way));
            }
        }
        self.steer_from_tight_place(roadmap, space, point)
    }

    /// The way left from a point, blended bilinearly from the four lattice points around it. None unless all are free.
    pub(crate) fn interpolated(&mut self, roadmap: &mut Roadmap, space: &Space, point: Vec2) -> Option<f64> {
        let corners = roadmap.lattice.corners(point);
        let marks = self.settle_all(roadmap, space, corners);
        let [a, b, c, d] = marks.map(|mark| self.dijkstra.length(mark));
        let Vec2 { x, y } = roadmap.lattice.steps(point) - corners[0].steps();
        let blend = (a + (b - a) * x) * (1.0 - y) + (c + (d - c) * x) * y;
        marks.iter().all(|&mark| self.dijkstra.is_done(mark)).then_some(blend)
    }

    #[cold]
    fn steer_from_tight_place(&mut self, roadmap: &mut Roadmap, space: &Space, point: Vec2) -> Option<Heading> {
        // With room for a whole lattice square more, a grid's lattice alone has the last word.
        let room = self.radius + 1.001 * roadmap.lattice.step.length();
        if space.grid.is_some() && space.holds(point) && space.fits(point, Body::Circle(room)) {
            return None;
        }
        let point = standing(space, point, self.radius)?;
        let mut best = None::<(f64, Trail)>;
        for trail in roadmap.trails(space, point) {
            let mark = self.settled(roadmap, space, trail.node, FAR);
            let way = mark.map(|mark| {
                length_of(&trail.points) * self.dijkstra.prices.weight_at(space, point) + self.dijkstra.length(mark)
            });
            if let Some(way) = way.filter(|&way| best.as_ref().is_none_or(|best| way < best.0)) {
                best = Some((way, trail));
            }
        }
        let (way, trail) = best?;
        Some(Heading::new(point, self.aim(roadmap, space, point, &trail.points, trail.node, None)?, way))
    }

    /// The seeds depend only on the lattice point nearest each goal, so a goal that creeps does not restart the search.
    fn find_sources(&mut self, roadmap: &mut Roadmap, space: &Space) -> Vec<Seed> {
        let (body, least, mut seeds) = (Body::Circle(self.radius), Prices::least_of(space), Vec::new());
        self.sources.clear();
        let mut places = Vec::new();
        for &goal in &self.goals {
            let Some(nearest) = place_inside(space, self.radius, goal) else { continue };
            if nearest == goal || self.goals.len() > MOST_SPLIT_GOALS || !space.bounds().contains(goal) {
                places.push(nearest);
            } else {
                places.extend(Sides::around(space, self.radius, roadmap.lattice.step, goal, nearest).places);
            }
        }
        places.retain(|&place| space.grid.is_some() || roadmap.lattice.frame.area.contains(place));
        // Marks number their sources in 16 bits.
        let most = (usize::from(u16::MAX) / places.len().max(1)).saturating_sub(4);
        for (number, goal) in places.into_iter().enumerate() {
            let (nearest, in_the_open) = (roadmap.lattice.nearest(goal), roadmap.lattice.is_in_the_open(space, goal));
            for node in roadmap.lattice.corners(goal).into_iter().filter(|&node| node == nearest || !in_the_open) {
                let ((x, y), place) = (node.xy(), roadmap.lattice.place(node));
                if roadmap.lattice.is_free(space, x, y) && space.can_sweep(goal, place, body) {
                    self.sources.push(Trail { points: vec![goal, place], node });
                }
            }
            self.sources.extend(roadmap.trails(space, goal).into_iter().take(most).filter(|trail| {
                !(in_the_open && matches!(roadmap.joins(space, nearest, trail.node, u64::MAX), Ok(true)))
            }));
            let seed = |&Trail { node, .. }: &Trail| Seed {
                node,
                length: weighted_length(space, least, [node, nearest].map(|node| roadmap.lattice.place(node))),
                goal: number,
            };
            seeds.extend(self.sources[seeds.len()..].iter().map(seed));
        }
        seeds
    }

    /// Of the lattice points around a point, the one in sight with the shortest way to a goal, and that way's length.
    #[inline]
    fn nearest_corner(&mut self, roadmap: &mut Roadmap, space: &Space, point: Vec2) -> Option<(Node, Mark, f64)> {
        let corners = roadmap.lattice.corners(point);
        let marks = self
            .dijkstra
            .marks
            .square(&roadmap.lattice, corners[0])
            .filter(|marks| marks.iter().all(|&mark| self.dijkstra.is_done(mark)))
            .unwrap_or_else(|| self.settle_all(roadmap, space, corners));
        let (near, step) = (point - roadmap.lattice.place(corners[0]), roadmap.lattice.step);
        let offsets = [near, Vec2::new(near.x - step.x, near.y), Vec2::new(near.x, near.y - step.y), near - step];
        let weight = self.dijkstra.prices.weight_at(space, roadmap.lattice.place(corners[0]) + step * 0.5);
        let (mut ways, mut all_free) = ([f64::INFINITY; 4], true);
        for nth in 0..4 {
            if self.dijkstra.is_done(marks[nth]) {
                ways[nth] = self.dijkstra.length(marks[nth]) + offsets[nth].length() * weight;
            } else {
                all_free = false;
            }
        }
        loop {
            let (upper, lower) = (usize::from(ways[1] < ways[0]), 2 + usize::from(ways[3] < ways[2]));
            let best = if ways[lower] < ways[upper] { lower } else { upper };
            let way = Some(std::mem::replace(&mut ways[best], f64::INFINITY)).filter(|way| way.is_finite())?;
            if all_free || space.can_sweep(point, roadmap.lattice.place(corners[best]), Body::Circle(self.radius)) {
                return Some((corners[best], marks[best], way));
            }
        }
    }

    #[inline(never)]
    fn settle_all(&mut self, roadmap: &mut Roadmap, space: &Space, nodes: [Node; 4]) -> [Mark; 4] {
        nodes.map(|node| self.settled(roadmap, space, node, FAR).unwrap_or(Mark::UNSEEN))
    }

    /// A node's final mark, unless it costs more than `limit` or the allowance runs out. The search spreads only for a
    /// node that it can arrive at.
    #[inline(never)]
    pub(crate) fn settled(&mut self, roadmap: &mut Roadmap, space: &Space, node: Node, limit: u64) -> Option<Mark> {
        let ((x, y), mark) = (node.xy(), self.dijkstra.marks.get(&roadmap.lattice, node));
        if self.dijkstra.is_done(mark) && mark.cost() <= limit {
            return Some(mark);
        } else if self.dijkstra.has_covered(limit) || !(node.is_pocket() || roadmap.lattice.is_free(space, x, y)) {
            return None;
        }
        let (before, left) = (roadmap.lattice.work, roadmap.lattice.allowance.left);
        let deadline = before.saturating_add(left);
        let mut answers = self.homes.iter().map(|&home| roadmap.joins(space, node, home, deadline).ok());
        let joined =
            if left == 0 { None } else { answers.find(|&answer| answer != Some(false)).unwrap_or(Some(false)) };
        if joined == Some(true) {
            self.dijkstra.spread_to(&mut roadmap.lattice, space, Some(node), limit, deadline);
        }
        let (lattice, dijkstra) = (&mut roadmap.lattice, &self.dijkstra);
        let mark = Some(dijkstra.marks.get(lattice, node)).filter(|&mark| dijkstra.is_done(mark));
        lattice.allowance.left = left.saturating_sub(lattice.work - before);
        lattice.allowance.ran_out |= joined != Some(false) && mark.is_none() && !dijkstra.has_covered(limit);
        mark.filter(|mark| mark.cost() <= limit)
    }

    /// The furthest point in sight on the way that begins with `lead` and goes on from `node`, other than one `tried`.
    #[inline(never)]
    fn aim(
        &mut self,
        roadmap: &mut Roadmap,
        space: &Space,
        point: Vec2,
        lead: &[Vec2],
        node: Node,
        tried: Option<Vec2>,
    ) -> Option<Vec2> {
        let goal = self.sources[self.dijkstra.marks.get(&roadmap.lattice, node).source()].points[0];
        self.aims.clear();
        self.aims.extend(lead);
        self.list_aims(roadmap, space, node);
        let is_further =
            |aim: Vec2| aim == goal || Some(aim) != tried && aim.distance(point) > 1024.0 * space.tolerance();
        if self.dijkstra.prices.least.is_some() {
            // The first is kept whatever it costs, so that the body always gets on.
            let (mut last, mut cost, mut is_first) = (point, 0.0, true);
            self.aims.retain(|&aim| {
                cost += space.ground.way_cost(std::mem::replace(&mut last, aim), aim);
                is_further(aim)
                    && (std::mem::take(&mut is_first) || space.ground.way_cost(point, aim) <= SAME_COST * cost)
            });
        }
        self.aims
            .iter()
            .rev()
            .copied()
            .find(|&aim| is_further(aim) && space.can_sweep(point, aim, Body::Circle(self.radius)))
    }

    /// A point on the straight line to the goal, if no wall lengthens the way from here or from there.
    #[inline]
    fn beeline(&self, lattice: &Lattice, point: Vec2, (node, mark): (Node, Mark), source: &Trail) -> Option<Vec2> {
        let (costs, goal, (goal_x, goal_y)) = (&self.dijkstra.prices.costs, source.points[0], source.node.xy());
        let is_unhindered = |node: Node, mark: Mark| {
            let (x, y) = node.xy();
            self.dijkstra.is_done(mark)
                && mark.cost() as i64 <= costs.octile(goal_x - x, goal_y - y) + costs.octile(1, 1)
        };
        if !is_unhindered(node, mark) {
            return None;
        }
        let share = 3.0 * (lattice.step.length_squared() / (goal - point).length_squared()).sqrt();
        if share >= 1.0 {
            return Some(goal);
        }
        let ahead = point + (goal - point) * share;
        let node = lattice.nearest(ahead);
        is_unhindered(node, self.dijkstra.marks.get(lattice, node)).then_some(ahead)
    }

    /// Lists places on the way on from a node: a few along plain steps, and every turn of a link or a goal's trail.
    fn list_aims(&mut self, roadmap: &mut Roadmap, space: &Space, mut node: Node) {
        for steps in 0..LOOK_AHEAD {
            let mark = self.dijkstra.marks.get(&roadmap.lattice, node);
            node = match self.dijkstra.onward(&mut roadmap.lattice, space, node) {
                Onward::Step(next) => {
                    let is_listed = matches!(steps, 0 | 1 | 3) || self.dijkstra.prices.least.is_some();
                    self.aims.extend(is_listed.then(|| roadmap.lattice.place(node)));
                    next
                }
                Onward::Link(index) => {
                    let link = &roadmap.lattice.linked(space, node.chunk()).1.list[index];
                    self.aims.extend(&link.points);
                    link.to
                }
                Onward::Arrived => return self.aims.extend(self.sources[mark.source()].points.iter().rev()),
            };
        }
        self.aims.push(roadmap.lattice.place(node));
    }
}
