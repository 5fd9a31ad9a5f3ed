//! A* over priced steps, from any number of sources to one target.
//!
//! A step costs the same both ways, so a path is searched for from its goals back to its start, and "the nearest of
//! several goals" is no special case. The heuristic is the greater of the octile distance at the least cost, and what
//! the landmarks know. Neither is ever too high. A bucket of the queue holds a range of keys in no order, so a node may be
//! reopened.
//!
//! Whether a queued node is stale, and whether a step improves its node, are branches that would often be mispredicted. So a
//! bucket is taken in batches, and each goes through three loops that have none: find the open nodes, relax their steps,
//! and queue the nodes that were improved.
//!
//! Invariant: the search ends only when every node whose estimate is no more than the target's price has been expanded,
//! ties included. So every node on any cheapest way has its exact price, whichever heuristic was used, and the way is read
//! off those prices by a fixed rule. That is why the answer does not depend on which landmarks there happened to be.

use std::hint::select_unpredictable;

use super::landmarks::{Distances, lower_bound};
use super::marks::{AVOIDED, Id, Marks, OPEN, UNSEEN};
use super::prices::{CLASS_SHIFT, EDGE, Graph, LINKED, Prices};
use super::queue::Queue;
use crate::geometry::bits::ones;
use crate::geometry::compass::STEPS;
use crate::nav::clearance::Node;
use crate::nav::components::OutOfWork;

/// With a heuristic, a bucket of the queue is about the cheapest step over this power of two.
const BUCKET_BITS: u32 = 2;
/// The most nodes that are expanded together.
const BATCH: usize = 64;

/// What to search for. Every node is within the graph's extent.
#[derive(Clone, Copy, Default)]
pub(crate) struct Job<'a> {
    pub sources: &'a [Node],
    /// Without one, it spreads evenly.
    pub target: Option<Node>,
    /// Nodes that no way may enter.
    pub avoid: &'a [Node],
    /// The highest cost of interest.
    pub budget: Option<f64>,
}

/// One search, which can be paused.
#[derive(Debug, Default)]
pub(crate) struct WeightedSearch {
    queue: Queue,
    pub(super) known: Marks,
    target: Option<Node>,
    /// The highest price of interest: the budget's, or the target's so far.
    bound: i64,
}

/// The least that the rest of the way can cost.
#[derive(Clone, Copy, Default)]
struct Heuristic {
    target: (i32, i32),
    across: i64,
    down: i64,
    /// What a falling and a rising diagonal step save over one across and one down.
    savings: [i64; 2],
    /// The target's distances from the landmarks, and their rounding error.
    distances: Option<(Distances, f32)>,
}

impl WeightedSearch {
    pub fn begin(&mut self, prices: &mut Prices, graph: &mut dyn Graph, job: Job) {
        self.known.clear();
        let cheapest = [0, 2].into_iter().filter_map(|step| prices.palette.least(step)).min().unwrap_or(1);
        self.queue.reset(cheapest.ilog2().saturating_sub(if job.target.is_some() { BUCKET_BITS } else { 0 }));
        let price = |budget: f64| ((budget * prices.palette.scale) as i64).min(UNSEEN);
        (self.target, self.bound) = (job.target, job.budget.map_or(UNSEEN, price));
        for &node in job.avoid {
            let id = self.known.id(prices, graph, node);
            self.known.marks[id as usize] = AVOIDED;
        }
        let heuristic = Heuristic::new(prices, job.target);
        job.sources.iter().for_each(|&node| self.relax(prices, graph, &heuristic, node, 0));
    }

    /// Nodes expanded and chunks priced since it began.
    pub fn work(&self) -> u64 {
        self.known.work
    }

    /// Goes on until it is done, or its `work` is past `limit`.
    pub fn advance(&mut self, prices: &mut Prices, graph: &mut dyn Graph, limit: u64) -> Result<(), OutOfWork> {
        let heuristic = Heuristic::new(prices, self.target);
        let target = self.target.map(|node| self.known.id(prices, graph, node));
        let (mut inner, mut outer, mut improved) = ([0; BATCH], [0; BATCH], [0; 8 * BATCH]);
        loop {
            self.bound = self.bound.min(target.and_then(|id| self.known.price(id)).unwrap_or(UNSEEN));
            let Some(batch) = self.queue.pop(self.bound, BATCH) else { return Ok(()) };
            let [inner_count, outer_count] = close(&mut self.known, batch, &mut inner, &mut outer);
            let count = relax_inner(&mut self.known, &prices.palette.halves, &inner[..inner_count], &mut improved);
            self.enqueue(prices, &heuristic, &improved[..count]);
            outer[..outer_count].iter().for_each(|&id| self.expand(prices, graph, &heuristic, id));
            self.known.work += (inner_count + outer_count) as u64;
            if self.known.work > limit {
                return Err(OutOfWork);
            }
        }
    }

    /// Spreads on until it has found any way to a node, and says whether there is one.
    pub fn reaches(&mut self, prices: &mut Prices, graph: &mut dyn Graph, node: Node) -> bool {
        let id = self.known.id(prices, graph, node);
        (self.target, self.bound) = (Some(node), UNSEEN);
        while self.known.price(id).is_none() && self.advance(prices, graph, self.work() + 256).is_err() {}
        self.known.price(id).is_some()
    }

    /// Visits each lattice point that was reached within the budget, with its price.
    pub fn each_reached(&self, visit: &mut dyn FnMut((i32, i32), i64)) {
        for (id, &mark) in (0..).zip(&self.known.marks) {
            if (0..UNSEEN).contains(&mark) && mark <= self.bound && self.known.pages[id as usize / 4096].chunk.is_some()
            {
                visit(self.known.node(id).xy(), mark);
            }
        }
    }

    /// Every node of a cheapest way from the target to a source. Of equal steps, it takes the one that goes straight on.
    pub fn route(&self, prices: &Prices, graph: &mut dyn Graph) -> Option<Vec<Node>> {
        let visit = |node: Node| {
            let id = self.known.find(prices, node)?;
            Some((node, self.known.price(id)?, self.known.words[id as usize]))
        };
        let (mut node, mut left, mut word) = visit(self.target?).filter(|target| target.1 <= self.bound)?;
        let (mut route, mut heading) = (vec![node], 0);
        while left > 0 {
            let steps = [0, 1, 7, 2, 6, 3, 5, 4].into_iter().map(|turn| (heading + turn) % 8);
            let stepped = steps.filter(|step| word >> step & 1 != 0).find_map(|step| {
                let next = visit(Node::at(node.xy().0 + STEPS[step].0, node.xy().1 + STEPS[step].1))?;
                (next.1 + prices.palette.price(word, step, next.2) == left).then_some((next, step))
            });
            // Of a link, it is the twin that was priced on the way here.
            let mut linked = || {
                let mut ends = links(prices, graph, node).into_iter().filter_map(|link| visit(link.0));
                ends.find(|next| links(prices, graph, next.0).contains(&(node, left - next.1)))
            };
            // Only an edit during the search can leave neither.
            ((node, left, word), heading) = stepped.or_else(|| linked().map(|next| (next, heading)))?;
            route.push(node);
        }
        Some(route)
    }

    /// Queues lattice points at their new marks.
    #[inline(never)]
    fn enqueue(&mut self, prices: &Prices, heuristic: &Heuristic, ids: &[Id]) {
        let (marks, pages) = (&self.known.marks[..], &self.known.pages[..]);
        for &id in ids {
            let (page, at) = (pages[id as usize / 4096], id as usize % 4096);
            let chunk =
                heuristic.distances.and(page.chunk).and_then(|chunk| prices.landmarks.chunks.get(chunk as usize));
            let (x, y) = (page.corner.0 + at as i32 % 64, page.corner.1 + at as i32 / 64);
            let rest = heuristic.estimate(x, y, chunk.map(|chunk| &chunk[at]));
            self.queue.push((marks[id as usize] & !OPEN) + rest, id);
        }
    }

    /// Relaxes the steps and links of any node.
    #[inline(never)]
    fn expand(&mut self, prices: &mut Prices, graph: &mut dyn Graph, heuristic: &Heuristic, id: Id) {
        let (node, word, price) =
            (self.known.node(id), self.known.words[id as usize], self.known.marks[id as usize] & !OPEN);
        let ((x, y), mut improved, mut count) = (node.xy(), [0; 8], 0);
        for step in ones(u64::from(word as u8)).map(|step| step as usize % 8) {
            let to = self.known.id(prices, graph, Node::at(x + STEPS[step].0, y + STEPS[step].1));
            let new = price + OPEN + prices.palette.price(word, step, self.known.words[to as usize]);
            let mark = &mut self.known.marks[to as usize];
            (improved[count % 8], count) = (to, count + usize::from(new < *mark));
            *mark = new.min(*mark);
        }
        self.enqueue(prices, heuristic, &improved[..count]);
        if word & LINKED != 0 {
            for (other, link) in links(prices, graph, node) {
                self.relax(prices, graph, heuristic, other, price + link);
            }
        }
    }

    /// Queues a node, if this price is its lowest so far.
    fn relax(&mut self, prices: &mut Prices, graph: &mut dyn Graph, heuristic: &Heuristic, node: Node, price: i64) {
        let id = self.known.id(prices, graph, node);
        if price + OPEN < self.known.marks[id as usize] {
            self.known.marks[id as usize] = price + OPEN;
            let (x, y) = node.xy();
            self.queue.push(price + heuristic.estimate(x, y, prices.landmarks.at(prices, node)), id);
        }
    }
}

/// Closes the open nodes of a batch, and lists them: `inner` has those that lead only to the nodes beside them in their page.
#[inline(never)]
fn close(known: &mut Marks, batch: &[Id], inner: &mut [Id; BATCH], outer: &mut [Id; BATCH]) -> [usize; 2] {
    let (marks, words, mut counts) = (&mut known.marks[..], &known.words[..], [0; 2]);
    for &id in batch {
        let (mark, is_inner) = (marks[id as usize], usize::from(words[id as usize] & (LINKED | EDGE) == 0));
        (marks[id as usize], inner[counts[0] % BATCH], outer[counts[1] % BATCH]) = (mark & !OPEN, id, id);
        let is_open = (mark & OPEN) as usize;
        counts = [counts[0] + (is_open & is_inner), counts[1] + (is_open & !is_inner)];
    }
    counts
}

/// Relaxes the steps of inner nodes, and lists the nodes that this improves.
#[inline(never)]
fn relax_inner(known: &mut Marks, halves: &[[i64; 8]], ids: &[Id], improved: &mut [Id; 8 * BATCH]) -> usize {
    /// From the node up and to the left, to the one down and to the right.
    const AROUND: usize = 2 * 65 + 1;
    let (marks, words, mut count) = (&mut known.marks[..], &known.words[..], 0);
    for &id in ids {
        let first = id as usize - 65;
        let (Some(marks), Some(words)) =
            (marks[first..].first_chunk_mut::<AROUND>(), words[first..].first_chunk::<AROUND>())
        else {
            continue;
        };
        let (mark, word) = (marks[65] | OPEN, words[65]);
        let own = &halves[(word >> CLASS_SHIFT) as usize];
        macro_rules! relax {
            ($($step:literal)*) => {$(
                let offset = STEPS[$step].0 + 64 * STEPS[$step].1;
                let to = (65 + offset) as usize;
                let new = mark + own[$step] + halves[(words[to] >> CLASS_SHIFT) as usize][$step ^ 4];
                let new = select_unpredictable(word >> $step & 1 != 0, new, UNSEEN);
                let is_better = new < marks[to];
                marks[to] = select_unpredictable(is_better, new, marks[to]);
                improved[count % (8 * BATCH)] = id.wrapping_add_signed(offset);
                count += usize::from(is_better);
            )*};
        }
        relax!(0 1 2 3 4 5 6 7);
    }
    count
}

impl Heuristic {
    fn new(prices: &Prices, target: Option<Node>) -> Self {
        let Some(target) = target else { return Self::default() };
        let [across, falling, down, rising] = [0, 1, 2, 3].map(|step| prices.palette.least(step));
        let (across, down) = (across.unwrap_or(0), down.unwrap_or(0));
        let savings = [falling, rising].map(|diagonal| diagonal.map_or(0, |price| (across + down - price).max(0)));
        let distances = prices.landmarks.at(prices, target).map(|&distances| (distances, prices.landmarks.error));
        Self { target: target.xy(), across, down, savings, distances }
    }

    #[inline(always)]
    fn estimate(&self, x: i32, y: i32, distances: Option<&Distances>) -> i64 {
        let (dx, dy) = (x - self.target.0, y - self.target.1);
        let saving = self.savings[usize::from(dx ^ dy < 0)];
        let (dx, dy) = (i64::from(dx.abs()), i64::from(dy.abs()));
        let octile = self.across * dx + self.down * dy - saving * if dx < dy { dx } else { dy };
        let (Some((target, error)), Some(own)) = (&self.distances, distances) else { return octile };
        let known = lower_bound(own, target, *error);
        if known > octile { known } else { octile }
    }
}

/// The other end and the price of each link from a node. One that is shorter than the steps that it spans is priced as
/// those, so that the heuristic holds.
fn links(prices: &Prices, graph: &mut dyn Graph, node: Node) -> Vec<(Node, i64)> {
    let (mut links, octile) = (Vec::new(), Heuristic::new(prices, Some(node)));
    graph.each_link(node, &mut |other, cost| {
        let price = 2 * ((cost * prices.palette.scale / 2.0) as i64 + 1);
        links.push((other, price.max(octile.estimate(other.xy().0, other.xy().1, None))));
    });
    links
}
