//! A Dijkstra map over the lattice: each node's cost to the nearest source.
//!
//! It is canonical Dijkstra (Sturtevant and Rabin, "Canonical Orderings on Grids", 2016). As in jump point search, a
//! route takes its diagonal steps first, and otherwise turns only where a wall ends or a cost changes. So only those
//! places and the edges of chunks are queued, and the lines between them are filled in directly.
//!
//! Invariants: a mark costs at least as much as the one that it was reached from, plus the step. A node that is not
//! queued has offered its mark along every step that is not pruned. It follows that every mark which costs less than
//! `covered` is final. The search can stop and go on, so it spreads only as far as it is asked, and `repair` restores
//! the invariants after an edit.

use super::frontier::Frontier;
use super::marks::{FAR, LINK, Mark, Marks, QUEUED, SOURCE, UNPRUNED, beside, is_inner, slot};
use super::prices::Prices;
use super::repair::Damage;
use crate::geometry::bits::ones;
use crate::nav::clearance::{Lattice, Node, Plane, STEPS, Stops};
use crate::nav::jps::{can_step, ways_on};
use crate::nav::space::Space;

/// No way goes on from a dearer mark, so that no cost overflows.
const DEAREST: u64 = FAR / 2;
/// Filling in this many marks is charged as one node of work.
const MARKS_A_NODE: u64 = 16;
/// The work charged for following the routes from one node.
const LEAVE_WORK: u64 = 3;

/// The marks so far, and the search's queue.
#[derive(Debug, Default)]
pub(crate) struct DijkstraMap {
    pub prices: Prices,
    pub marks: Marks,
    /// The length over the cheapest ground that costs 1.
    unit: f64,
    pub(super) queue: Frontier,
    /// Every node that costs less than this is done.
    pub(super) covered: u64,
    pub(super) sources: Vec<(Node, Mark)>,
    pub(super) damage: Damage,
    /// The steps that lead out of the chunk being filled: each one's start, and the mark at its end.
    exits: Vec<(i32, i32, Mark)>,
}

impl DijkstraMap {
    /// Starts again from these nodes, each with the length that it starts with.
    pub fn reset(&mut self, lattice: &Lattice, space: &Space, sources: impl Iterator<Item = (Node, f64)>) {
        self.prices = Prices::new(lattice, space);
        self.unit = 1.0 / self.prices.costs.scale;
        self.sources.clear();
        for (number, (node, length)) in sources.enumerate() {
            self.sources.push((node, Mark::of_source(number as u16, self.prices.costs.of(length) as u64)));
        }
        self.restart(lattice);
    }

    pub(super) fn restart(&mut self, lattice: &Lattice) {
        self.marks.clear();
        (self.damage, self.covered) = (Damage::default(), 0);
        self.queue.reset(self.prices.steps[0].min(self.prices.steps[2]).ilog2());
        self.offer_sources(lattice);
    }

    pub(super) fn offer_sources(&mut self, lattice: &Lattice) {
        for nth in 0..self.sources.len() {
            self.offer(lattice, self.sources[nth].0, self.sources[nth].1);
        }
    }

    /// The length of a way over the cheapest ground that costs as much as this mark.
    #[inline]
    pub fn length(&self, mark: Mark) -> f64 {
        mark.cost() as i64 as f64 * self.unit
    }

    /// Whether a mark is final.
    #[inline]
    pub fn is_done(&self, mark: Mark) -> bool {
        mark.cost() < self.covered
    }

    /// Whether every node that costs no more than this is done.
    #[inline]
    pub fn has_covered(&self, cost: u64) -> bool {
        self.covered > cost || self.covered == FAR
    }

    /// Spreads until this node is done, all that cost no more than `limit` are, or the lattice's work gets to `deadline`.
    pub fn spread_to(&mut self, lattice: &mut Lattice, space: &Space, wanted: Option<Node>, limit: u64, deadline: u64) {
        if self.has_covered(limit) || !self.clear_damage(lattice, space, deadline) {
            return;
        }
        loop {
            let Some(node) = self.queue.pop().map(Node::from_bits) else { return self.covered = FAR };
            self.leave(lattice, space, node);
            if self.queue.floor() > self.covered {
                self.covered = self.queue.floor();
                if self.covered > limit || wanted.is_some_and(|node| self.is_done(self.marks.get(lattice, node))) {
                    return;
                }
            }
            if lattice.work >= deadline {
                return;
            }
        }
    }

    /// Follows every route that may go on from a node, unless that has been done.
    #[inline]
    fn leave(&mut self, lattice: &mut Lattice, space: &Space, node: Node) {
        let known = self.marks.get_mut(lattice, node);
        let mark = *known;
        known.0 &= !(QUEUED | UNPRUNED);
        if mark.0 & QUEUED == 0 || mark.cost() > DEAREST {
            return;
        }
        let ((x, y), index) = (node.xy(), lattice.index(node.chunk()));
        if node.is_pocket() {
            return self.link_from(lattice, space, node, mark);
        }
        let (around, weighed) = (lattice.around(space, x, y), &mut [0; 8]);
        let (free, stops, steps) = match self.prices.least {
            None => {
                let (free, stops) = lattice.stops(space, node.chunk());
                (free, stops, &self.prices.steps)
            }
            Some(least) => {
                let (free, weights) = lattice.weights(space, node.chunk(), least);
                *weighed = self.prices.weighed(weights.around(x, y));
                if !weights.is_even(x, y) {
                    return self.leave_uneven(lattice, space, (node, mark), around, weighed);
                }
                (free, &weights.stops, &*weighed)
            }
        };
        let points = &mut self.marks.pages.get_mut(index).expect("it has a mark").points;
        let mut fill = Fill { points, free, stops, queue: &mut self.queue, exits: &mut self.exits, steps, count: 0 };
        for way in ones(ways_on(around, if mark.0 & UNPRUNED == 0 { mark.way() } else { SOURCE } as u16).into()) {
            if way % 2 == 0 { fill.straight(x, y, way as usize, mark) } else { fill.diagonal(x, y, way as usize, mark) }
        }
        let has_links = stops.links[(y & 63) as usize] >> (x & 63) & 1 != 0;
        lattice.work += LEAVE_WORK + fill.count / MARKS_A_NODE;
        while let Some((x, y, mark)) = self.exits.pop() {
            let (dx, dy) = STEPS[mark.way() % 8];
            if if dx * dy == 0 {
                lattice.is_free(space, x + dx, y + dy)
            } else {
                can_step(lattice, space, x, y, dx, dy)
            } {
                self.offer(lattice, Node::at(x + dx, y + dy), mark);
            }
        }
        if has_links {
            self.link_from(lattice, space, node, mark);
        }
    }

    /// Where costs change, it is plain Dijkstra: each neighbour is offered a mark.
    #[inline(never)]
    fn leave_uneven(&mut self, lattice: &mut Lattice, space: &Space, from: (Node, Mark), around: u8, steps: &[u32; 8]) {
        let ((node, mark), (x, y)) = (from, from.0.xy());
        let (mut ways, next) = (ways_on(around, SOURCE as u16), |way: usize| mark.by(way).plus(steps[way].into()));
        if let Some(page) = self.marks.pages.get(lattice.index(node.chunk())).filter(|_| is_inner(x, y)) {
            let improves = |way: usize| next(way).beats(page.points[beside(slot(x, y), STEPS[way])]);
            ways &= (0..8).fold(0, |better, way| better | u8::from(improves(way)) << way);
        }
        for way in ones(ways.into()).map(|way| way as usize % 8) {
            self.offer(lattice, Node::at(x + STEPS[way].0, y + STEPS[way].1), next(way));
        }
        lattice.work += LEAVE_WORK;
        if lattice.links(node.chunk()).starts_at(x, y) {
            self.link_from(lattice, space, node, mark);
        }
    }

    /// A link is priced as its twin, which is the one that a body walks.
    #[inline(never)]
    fn link_from(&mut self, lattice: &mut Lattice, space: &Space, node: Node, mark: Mark) {
        for index in lattice.linked(space, node.chunk()).1.range(node) {
            let end = lattice.links(node.chunk()).list[index].to;
            if !mark.beats(self.marks.get(lattice, end)) {
                continue;
            }
            let twin = lattice.linked(space, end.chunk()).1.leaving(end).find(|(_, link)| link.to == node);
            if let Some(price) = twin.map(|(_, link)| self.prices.link(space, link)) {
                self.offer(lattice, end, mark.by(LINK).plus(price));
            }
        }
    }

    #[inline]
    fn offer(&mut self, lattice: &Lattice, node: Node, mark: Mark) {
        let known = self.marks.get_mut(lattice, node);
        if mark.beats(*known) {
            known.0 = mark.0 | QUEUED;
            self.queue.push(mark.cost(), node.to_bits());
        }
    }
}

/// Fills lines of one chunk with marks, for as far as they improve on those there.
struct Fill<'a> {
    points: &'a mut [Mark; 64 * 64],
    free: &'a Plane,
    stops: &'a Stops,
    queue: &'a mut Frontier,
    exits: &'a mut Vec<(i32, i32, Mark)>,
    steps: &'a [u32; 8],
    /// The most marks that it may have made.
    count: u64,
}

impl Fill<'_> {
    fn diagonal(&mut self, mut x: i32, mut y: i32, way: usize, from: Mark) {
        let ((dx, dy), price, mut mark) = (STEPS[way % 8], self.steps[way % 8].into(), from.by(way));
        loop {
            mark = mark.plus(price);
            let (left, top) = (x.min(x + dx) & 63, (y.min(y + dy) & 63) as usize);
            if left == 63 || top == 63 {
                return self.exits.push((x, y, mark));
            }
            (x, y) = (x + dx, y + dy);
            let known = &mut self.points[slot(x, y)];
            if (self.free[0][top] & self.free[0][top + 1]) >> left & 3 != 3 || !mark.beats(*known) {
                return;
            }
            *known = mark;
            if self.stops.links[(y & 63) as usize] >> (x & 63) & 1 != 0 {
                return self.enqueue(x, y);
            }
            self.straight(x, y, way - 1, mark);
            self.straight(x, y, (way + 1) % 8, mark);
        }
    }

    #[inline]
    fn straight(&mut self, x: i32, y: i32, way: usize, from: Mark) {
        let ((dx, dy), axis) = (STEPS[way % 8], way / 2 % 2);
        let (line, along) = if axis == 0 { (y as usize % 64, x as u32 % 64) } else { (x as usize % 64, y as u32 % 64) };
        let (stops, free) = (self.stops.straight[way / 2 % 4][line], self.free[axis][line]);
        let (ahead, room) = if way < 4 {
            ((stops >> along >> 1).trailing_zeros(), 63 - along)
        } else {
            ((stops << (63 - along) << 1).leading_zeros(), along)
        };
        let stop = along as i32 + (dx + dy) * (ahead as i32 + 1);
        let is_turn = (ahead < room) & (free >> (stop & 63) & 1 != 0);
        let (count, price) = ((ahead + u32::from(is_turn)).min(room), self.steps[way % 8].into());
        let (mut mark, mut index) = (from.by(way), slot(x, y));
        self.count += u64::from(count);
        for _ in 0..count {
            (mark, index) = (mark.plus(price), beside(index, (dx, dy)));
            if !mark.beats(self.points[index]) {
                return;
            }
            self.points[index] = mark;
        }
        let (x, y) = (x + dx * count as i32, y + dy * count as i32);
        if is_turn {
            self.enqueue(x, y);
        } else if ahead >= room {
            self.exits.push((x, y, mark.plus(price)));
        }
    }

    #[inline]
    fn enqueue(&mut self, x: i32, y: i32) {
        let mark = &mut self.points[slot(x, y)];
        mark.0 |= QUEUED;
        self.queue.push(mark.cost(), Node::at(x, y).to_bits());
    }
}
