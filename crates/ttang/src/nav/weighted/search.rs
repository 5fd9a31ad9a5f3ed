//! A* over priced steps, from any number of sources to one target.
//!
//! A step costs the same both ways, so a path is searched for from its goals back to its start, and "the nearest of
//! several goals" is no special case. The heuristic is the greater of the octile distance at the least cost, and what
//! the landmarks know. Neither is ever too high. A bucket of the queue holds a range of keys in no order, so a node may be
//! reopened.
//!
//! Invariant: the search ends only when every node whose estimate is no more than the target's price has been expanded,
//! ties included. So every node on any cheapest way has its exact price, whichever heuristic was used, and the way is read
//! off those prices by a fixed rule. That is why the answer does not depend on which landmarks there happened to be.

use super::landmarks::{Distances, lower_bound};
use super::prices::{CLASS_SHIFT, Graph, LINKED, Prices, filled, local};
use super::queue::Queue;
use crate::geometry::bits::ones;
use crate::geometry::compass::STEPS;
use crate::nav::clearance::{ChunkTable, Node};
use crate::nav::components::OutOfWork;

/// A node's mark is its price so far, plus `OPEN` until it has been expanded at that price.
const OPEN: i64 = 1;
const UNSEEN: i64 = i64::MAX - 1;
/// No price is lower, so no step ever leads here.
const AVOIDED: i64 = -2;
/// An item of the queue is a node's y and x. With this y, x is an index into `pockets`.
const POCKETS: u32 = 0xffff << 16;
/// A bucket of the queue is about the cheapest step over this power of two.
const BUCKET_BITS: u32 = 4;
/// The most pages that are kept for the next search.
const MOST_SPARE: usize = 512;

/// A mark for each node of a chunk.
pub(super) type Page = [i64; 4096];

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
    pub(super) pages: ChunkTable<Page>,
    /// The chunks that have pages.
    pub(super) touched: Vec<(usize, (i32, i32))>,
    #[expect(clippy::vec_box, reason = "pages move between here and the table")]
    spare: Vec<Box<Page>>,
    /// The marks of nodes that are not lattice points.
    pockets: Vec<(Node, i64)>,
    target: Option<Node>,
    /// The highest price of interest: the budget's, or the target's so far.
    bound: i64,
    /// Nodes expanded and chunks priced since it began.
    pub work: u64,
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
    pub fn begin(&mut self, prices: &Prices, job: Job) {
        for (index, _) in self.touched.drain(..) {
            let page = self.pages.take(index).filter(|_| self.spare.len() < MOST_SPARE);
            self.spare.extend(page);
        }
        self.pockets.clear();
        let cheapest = [0, 2].into_iter().filter_map(|step| prices.palette.least(step)).min().unwrap_or(1);
        self.queue.reset(cheapest.ilog2().saturating_sub(BUCKET_BITS));
        let price = |budget: f64| ((budget * prices.palette.scale) as i64).min(UNSEEN);
        (self.target, self.bound, self.work) = (job.target, job.budget.map_or(UNSEEN, price), 0);
        job.avoid.iter().for_each(|&node| *self.mark(prices, node).0 = AVOIDED);
        let heuristic = Heuristic::new(prices, job.target);
        job.sources.iter().for_each(|&node| self.relax(prices, &heuristic, node, 0));
    }

    /// Goes on until it is done, or its `work` is past `limit`.
    pub fn advance(&mut self, prices: &mut Prices, graph: &mut dyn Graph, limit: u64) -> Result<(), OutOfWork> {
        let heuristic = Heuristic::new(prices, self.target);
        let target = self.target.map(|node| self.mark(prices, node).1);
        while let Some(item) = self.queue.pop(self.bound) {
            let (x, y) = ((item & 0xffff) as i32, (item >> 16) as i32);
            if Some(item) == target {
                self.bound = self.bound.min(self.price(prices, self.node(item)).unwrap_or(UNSEEN));
            }
            if !self.expand_inner(prices, &heuristic, x, y) {
                self.expand(prices, graph, &heuristic, self.node(item));
            }
            if self.work > limit {
                return Err(OutOfWork);
            }
        }
        Ok(())
    }

    /// Spreads on until it has found any way to a node, and says whether there is one.
    pub fn reaches(&mut self, prices: &mut Prices, graph: &mut dyn Graph, node: Node) -> bool {
        self.target = Some(node);
        loop {
            self.bound = UNSEEN;
            let is_done = self.price(prices, node).is_some() || self.advance(prices, graph, self.work + 64).is_ok();
            if is_done {
                return self.price(prices, node).is_some();
            }
        }
    }

    /// The price of the cheapest way to a node that has been found.
    pub fn price(&self, prices: &Prices, node: Node) -> Option<i64> {
        let (x, y) = node.xy();
        let mark = if node.is_pocket() {
            self.pockets.iter().find(|pocket| pocket.0 == node)?.1
        } else {
            self.pages.get(prices.index(node.chunk()))?[local(x, y)]
        };
        (0..UNSEEN).contains(&mark).then_some(mark & !OPEN)
    }

    /// Visits each lattice point that was reached within the budget, with its price.
    pub fn each_reached(&self, visit: &mut dyn FnMut((i32, i32), i64)) {
        for &(index, (column, row)) in &self.touched {
            for (nth, &mark) in (0..).zip(self.pages.get(index).into_iter().flatten()) {
                if (0..UNSEEN).contains(&mark) && mark <= self.bound {
                    visit((column << 6 | nth & 63, row << 6 | nth >> 6), mark);
                }
            }
        }
    }

    /// Every node of a cheapest way from the target to a source. Of equal steps, it takes the one that goes straight on.
    pub fn route(&mut self, prices: &mut Prices, graph: &mut dyn Graph) -> Option<Vec<Node>> {
        let mut node = self.target?;
        let (mut left, mut route, mut heading) = (self.price(prices, node)?, vec![node], 0);
        if left > self.bound {
            return None;
        }
        while left > 0 {
            let ((x, y), mut next) = (node.xy(), None);
            let word = if node.is_pocket() { LINKED } else { prices.word(graph, (x, y), &mut self.work) };
            for step in [0, 1, 7, 2, 6, 3, 5, 4].map(|turn| (heading + turn) % 8) {
                let (x, y) = (x + STEPS[step].0, y + STEPS[step].1);
                if word >> step & 1 != 0
                    && let Some(price) = self.price(prices, Node::at(x, y)).filter(|&price| price < left)
                    && let other = prices.word(graph, (x, y), &mut self.work)
                    && price + prices.palette.price(word, step, other) == left
                {
                    (next, heading) = (Some((Node::at(x, y), price)), step);
                    break;
                }
            }
            if next.is_none() && word & LINKED != 0 {
                // It is the twin that was priced on the way here.
                next = links(prices, graph, node).into_iter().find_map(|(other, _)| {
                    let price = self.price(prices, other)?;
                    links(prices, graph, other).contains(&(node, left - price)).then_some((other, price))
                });
            }
            // Only an edit during the search can leave no step.
            (node, left) = next?;
            route.push(node);
        }
        Some(route)
    }

    /// The quick way to expand a node whose neighbours are all in its own chunk. It says whether the node is one.
    #[inline(always)]
    fn expand_inner(&mut self, prices: &Prices, heuristic: &Heuristic, x: i32, y: i32) -> bool {
        if (x + 1) & 62 == 0 || (y + 1) & 62 == 0 {
            return false;
        }
        let (index, at) = (prices.index((x >> 6, y >> 6)), local(x, y));
        let (Some(words), Some(page)) = (prices.chunks.get(index), self.pages.get_mut(index)) else { return false };
        let (word, mark) = (words[at], page[at]);
        if mark & OPEN == 0 || word & LINKED != 0 || !(65..4096 - 65).contains(&at) {
            return mark & OPEN == 0;
        }
        (page[at], self.work) = (mark - OPEN, self.work + 1);
        let halves = &prices.palette.halves[..];
        let own = &halves[(word >> CLASS_SHIFT) as usize];
        // A branch on whether a step improves its node is often mispredicted, so those are gathered in a mask first.
        let (mut marks, mut better) = ([0; 8], 0);
        macro_rules! weigh {
            ($($step:literal)*) => {$(
                let to = at.wrapping_add_signed((STEPS[$step].0 + 64 * STEPS[$step].1) as isize);
                marks[$step] = mark + own[$step] + halves[(words[to] >> CLASS_SHIFT) as usize][$step ^ 4];
                better |= u32::from(marks[$step] < page[to]) << $step;
            )*};
        }
        weigh!(0 1 2 3 4 5 6 7);
        better &= word;
        let distances = heuristic.distances.and(prices.landmarks.chunks.get(index));
        while better != 0 {
            let step = better.trailing_zeros() as usize % 8;
            better &= better - 1;
            let (x, y) = (x + STEPS[step].0, y + STEPS[step].1);
            page[local(x, y)] = marks[step];
            let rest = heuristic.estimate(x, y, distances.map(|chunk| &chunk[local(x, y)]));
            self.queue.push(marks[step] - OPEN + rest, (y as u32) << 16 | x as u32);
        }
        true
    }

    #[inline(never)]
    fn expand(&mut self, prices: &mut Prices, graph: &mut dyn Graph, heuristic: &Heuristic, node: Node) {
        let (mark, (x, y)) = (self.mark(prices, node).0, node.xy());
        if *mark & OPEN == 0 {
            return;
        }
        *mark -= OPEN;
        let price = *mark;
        self.work += 1;
        let word = if node.is_pocket() { LINKED } else { prices.word(graph, (x, y), &mut self.work) };
        for step in ones(u64::from(word as u8)).map(|step| step as usize % 8) {
            let (x, y) = (x + STEPS[step].0, y + STEPS[step].1);
            // A node that is already as cheap as this one needs no pricing.
            if self.pages.get(prices.index((x >> 6, y >> 6))).is_none_or(|page| page[local(x, y)] > price) {
                let other = prices.word(graph, (x, y), &mut self.work);
                self.relax(prices, heuristic, Node::at(x, y), price + prices.palette.price(word, step, other));
            }
        }
        if word & LINKED != 0 {
            for (other, link) in links(prices, graph, node) {
                self.relax(prices, heuristic, other, price + link);
            }
        }
    }

    /// Queues a node, if this price is its lowest so far.
    #[inline]
    fn relax(&mut self, prices: &Prices, heuristic: &Heuristic, node: Node, price: i64) {
        let (mark, item) = self.mark(prices, node);
        if price + OPEN < *mark {
            *mark = price + OPEN;
            let (x, y) = node.xy();
            self.queue.push(price + heuristic.estimate(x, y, prices.landmarks.at(prices, node)), item);
        }
    }

    /// A node's mark, and the item that stands for it in the queue.
    #[inline]
    fn mark(&mut self, prices: &Prices, node: Node) -> (&mut i64, u32) {
        let ((x, y), chunk) = (node.xy(), node.chunk());
        if node.is_pocket() {
            return self.pocket(node);
        }
        let page = self.pages.get_or_insert_with(prices.index(chunk), || {
            self.touched.push((prices.index(chunk), chunk));
            fresh(self.spare.pop())
        });
        (&mut page[local(x, y)], (y as u32) << 16 | x as u32)
    }

    #[cold]
    fn pocket(&mut self, node: Node) -> (&mut i64, u32) {
        let index = self.pockets.iter().position(|pocket| pocket.0 == node).unwrap_or_else(|| {
            self.pockets.push((node, UNSEEN));
            self.pockets.len() - 1
        });
        (&mut self.pockets[index].1, POCKETS | index as u32)
    }

    fn node(&self, item: u32) -> Node {
        let (x, y) = (item & 0xffff, item >> 16);
        if item >= POCKETS { self.pockets[x as usize].0 } else { Node::at(x as i32, y as i32) }
    }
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
        let known = (lower_bound(own, target) - error) as i64;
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

#[cold]
fn fresh(page: Option<Box<Page>>) -> Box<Page> {
    let Some(mut page) = page else { return filled(UNSEEN) };
    page.fill(UNSEEN);
    page
}
