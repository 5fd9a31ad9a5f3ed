//! Weighted A* with partial expansion: each group of a place's moves has its own entry in the queue, and leaps wait
//! behind walks. It can be paused after any group.
//!
//! Leaps are evaluated lazily, since most of them land where walking gets to anyway. When a group's turn comes, it is
//! proved only if the guess at its landings has one that is new and as good as anything in the queue. Otherwise it goes
//! back in the queue. None is ever dropped, so the places in reach do not depend on the guess.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Graph;
use super::lattice::{Lattice, Place};
use super::moves::Group;
use super::pilot::Link;
use super::route::Leg;
use super::target::Target;
use crate::geometry::Vec2;
use crate::geometry::scalar::{greater, lesser};
use crate::query::Ground;

/// A search that has met this many places ends as if there were no more.
pub(super) const MOST_PLACES: usize = 100_000;
/// How much the estimate outweighs the cost so far. Routes are found several times sooner, and are a little longer.
const WEIGHT: f64 = 2.0;
/// The factor on the priority of leaps that seem to lead nowhere new. It is finite, so that on a large map a leap which
/// the guess missed does not wait for all the rest.
const DOUBT: f64 = 2.0;
/// The share of its cost that a leg of the old route counts for, so that a goal which sways does not flip the route.
const LOYALTY: f64 = 0.7;

#[derive(Clone, Debug)]
pub(super) struct Search {
    pub target: Option<Target>,
    /// The root first.
    nodes: Vec<Node>,
    indices: FxHashMap<Place, u32>,
    /// The priority's bits as an `f32`, the node and the group.
    queue: BinaryHeap<Reverse<u64>>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// The link that leads here, or for the root one that stays.
    link: Link,
    parent: u32,
    group: Group,
    /// In seconds.
    cost: f64,
    /// A bit for each group that has been expanded.
    expanded: u8,
    /// The sum of those groups' digests.
    digest: u64,
}

/// Counts work against a budget. A group costs the steps of its proof the first time that this meter meets it, whether
/// or not it was cached, and little after that. So peers with different caches pause at the same points.
#[derive(Clone, Debug, Default)]
pub(super) struct Meter {
    paid: FxHashSet<u64>,
}

pub(super) enum Outcome {
    Paused,
    Found(Vec<Leg>),
    Exhausted,
}

impl Meter {
    fn charge(&mut self, digest: u64, work: u32) -> u64 {
        if self.paid.len() > (Group::ALL.len() + 1) * MOST_PLACES {
            self.paid.clear();
        }
        1 + if self.paid.insert(digest) { u64::from(work) } else { 0 }
    }
}

impl Search {
    /// `old` is a route from the root that it should rather keep to.
    pub fn new(lattice: &Lattice, root: Place, target: Option<Target>, old: &[Leg]) -> Self {
        let mut search = Self { target, nodes: Vec::new(), indices: FxHashMap::default(), queue: BinaryHeap::new() };
        let mut parent = search.offer(lattice, 0, Group::Steps, Link { leap: None, to: root, ticks: 0 }, 0.0);
        for leg in old {
            let Some(group) = leg.group else { break };
            let cost = search.nodes[parent as usize].cost + LOYALTY * cost(lattice, leg.from, &leg.link);
            parent = search.offer(lattice, parent, group, leg.link, cost);
        }
        search
    }

    pub fn places(&self) -> impl ExactSizeIterator<Item = Place> {
        self.nodes.iter().map(|node| node.link.to)
    }

    /// Goes on until it has an answer or the budget is spent, by at least one group.
    pub fn advance(
        &mut self,
        graph: &mut Graph,
        ground: &dyn Ground,
        meter: &mut Meter,
        budget: u64,
        banned: &[Leg],
    ) -> Outcome {
        let (lattice, mut spent) = (graph.lattice, 0);
        while spent < budget.max(1) {
            let Some(Reverse(next)) = self.queue.pop().filter(|_| self.nodes.len() < MOST_PLACES) else {
                self.queue = BinaryHeap::new();
                return Outcome::Exhausted;
            };
            let (index, group) = (next as u32 >> 3, Group::ALL[next as usize % 8]);
            let Node { link: Link { to: from, .. }, cost: so_far, expanded, .. } = self.nodes[index as usize];
            if expanded & 1 << group as u8 != 0 {
                continue;
            }
            if group == Group::Steps {
                if let Some(target) = self.target.filter(|target| target.is_close(&lattice, from)) {
                    let (last, end) = target.last_leg(&mut graph.prover(ground), from, banned);
                    if target.is_met(&lattice, end) {
                        return Outcome::Found(self.route_to(index).into_iter().chain(last).collect());
                    }
                }
                Group::ALL[1..].iter().for_each(|&later| self.enqueue(&lattice, index, later));
            } else if self.target.is_some() {
                let guess = graph.guess(ground, from);
                spent += meter.charge(guess.digest, guess.work);
                let later = entry(self.promise(&lattice, index, group, &guess.landings), index, group);
                if later.0 > next {
                    self.queue.push(later);
                    continue;
                }
            }
            let proof = graph.proof(ground, from, group);
            spent += meter.charge(proof.digest, proof.work);
            let node = &mut self.nodes[index as usize];
            (node.expanded, node.digest) = (expanded | 1 << group as u8, node.digest.wrapping_add(proof.digest));
            for link in
                proof.links.iter().filter(|&link| !banned.iter().any(|leg| leg.from == from && leg.link == *link))
            {
                self.offer(&lattice, index, group, *link, so_far + cost(&lattice, from, link));
            }
        }
        Outcome::Paused
    }

    /// After it is exhausted, the route that ends nearest the goal. A `favourite` end is kept unless another is much nearer.
    pub fn nearest(
        &self,
        graph: &mut Graph,
        ground: &dyn Ground,
        favourite: Option<Place>,
        banned: &[Leg],
    ) -> Vec<Leg> {
        let (Some(target), lattice) = (self.target, graph.lattice) else { return Vec::new() };
        let miss = |place: Place| target.miss(&lattice, place);
        let least = self.places().fold(f64::INFINITY, |least, place| lesser(least, miss(place)));
        let kept = favourite.filter(|&end| {
            miss(end) <= 1.2 * least + lattice.spacing.x && lattice.is_near(end.feet, target.goal) != (least > 0.0)
        });
        if let Some(&index) = kept.and_then(|end| self.indices.get(&end)) {
            return self.route_to(index);
        }
        // A last few steps may make another of the nearest places the best.
        let mut close: Vec<_> =
            (0..).zip(self.places()).filter(|&(_, place)| miss(place) <= least + lattice.spacing.x).collect();
        let mut best = (f64::INFINITY, 0, None);
        for _ in 0..close.len().min(4) {
            let nth =
                (1..close.len()).fold(0, |best, nth| if miss(close[nth].1) < miss(close[best].1) { nth } else { best });
            let (index, place) = close.remove(nth);
            let (last, end) = target.last_leg(&mut graph.prover(ground), place, banned);
            if miss(end) < best.0 {
                best = (miss(end), index, last);
            }
        }
        self.route_to(best.1).into_iter().chain(best.2).collect()
    }

    /// Whether the links from one of the places differ from those that the search saw. Counting `nth` up visits them
    /// all in a scattered order, which spreads the proofs after an edit over many calls.
    pub fn has_changed(&self, graph: &mut Graph, ground: &dyn Ground, nth: u64) -> bool {
        // A prime above `MOST_PLACES`.
        let node = &self.nodes[(nth % self.nodes.len() as u64 * 1_000_003 % self.nodes.len() as u64) as usize];
        let groups = Group::ALL.into_iter().filter(|&group| node.expanded & 1 << group as u8 != 0);
        groups.fold(0, |sum: u64, group| sum.wrapping_add(graph.proof(ground, node.link.to, group).digest))
            != node.digest
    }

    /// Notes a way to a place, if it is the first or is better than one that has not been built on. Gives the node.
    fn offer(&mut self, lattice: &Lattice, parent: u32, group: Group, link: Link, cost: f64) -> u32 {
        let node = Node { link, parent, group, cost, expanded: 0, digest: 0 };
        let index = match self.indices.entry(link.to) {
            Entry::Vacant(entry) => {
                self.nodes.push(node);
                *entry.insert(self.nodes.len() as u32 - 1)
            }
            Entry::Occupied(entry) => {
                let known = &mut self.nodes[*entry.get() as usize];
                if known.expanded != 0 || known.cost <= cost {
                    return *entry.get();
                }
                *known = node;
                *entry.get()
            }
        };
        self.enqueue(lattice, index, Group::Steps);
        index
    }

    /// The priority of a group of leaps by its best landing that the search has not met. With none, it is put well back.
    fn promise(&self, lattice: &Lattice, index: u32, group: Group, landings: &[Place]) -> f64 {
        let from = self.nodes[index as usize].link.to.feet;
        let mut best = DOUBT * (self.priority(lattice, index, group, from) + 4.0 * lattice.rise_time());
        for landing in landings {
            if group.heads_for(lattice, landing.feet - from) && !self.indices.contains_key(landing) {
                best = lesser(best, self.priority(lattice, index, group, landing.feet));
            }
        }
        best
    }

    /// The estimate for a route that a group takes from a node to `to`, in seconds.
    fn priority(&self, lattice: &Lattice, index: u32, group: Group, to: Vec2) -> f64 {
        let (node, config) = (&self.nodes[index as usize], &lattice.config);
        let way = self.target.map_or(Vec2::ZERO, |target| target.goal - to);
        let across = |distance: f64| distance.abs() / greater(config.speed, 1e-9);
        let down = way.y.abs() / greater(config.jump_speed / 2.0, config.speed + 1e-9);
        let away = if (group.side() > 0) == (way.x > 0.0) { 0.0 } else { 1.0 };
        let delay = match group {
            Group::Steps => 0.0,
            Group::Falls | Group::Upright => 0.5,
            Group::JumpLeft | Group::JumpRight => 0.5 + away,
            Group::LeapsLeft | Group::LeapsRight => 1.0 + away,
        };
        let so_far = node.cost + across(to.x - node.link.to.feet.x);
        so_far + WEIGHT * (across(way.x) + down) + delay * lattice.rise_time()
    }

    fn enqueue(&mut self, lattice: &Lattice, index: u32, group: Group) {
        let priority = self.priority(lattice, index, group, self.nodes[index as usize].link.to.feet);
        self.queue.push(entry(priority, index, group));
    }

    fn route_to(&self, mut index: u32) -> Vec<Leg> {
        let mut legs = Vec::new();
        while index != 0 {
            let Node { link, parent, group, .. } = self.nodes[index as usize];
            legs.push(Leg { from: self.nodes[parent as usize].link.to, link, group: Some(group) });
            index = parent;
        }
        legs.reverse();
        legs
    }
}

/// In seconds. Walks run into each other with no stop, and a leap must be worth stopping for.
fn cost(lattice: &Lattice, from: Place, link: &Link) -> f64 {
    let seconds = f64::from(link.ticks) * lattice.step;
    match link.leap {
        Some(_) => seconds + lattice.rise_time() / 2.0,
        None if from.on_ladder || link.to.feet.x == from.feet.x => seconds,
        None => (link.to.feet.x - from.feet.x).abs() / lattice.config.speed,
    }
}

fn entry(priority: f64, index: u32, group: Group) -> Reverse<u64> {
    Reverse(u64::from((priority as f32).to_bits()) << 32 | u64::from(index) << 3 | group as u64)
}
