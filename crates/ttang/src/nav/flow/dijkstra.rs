//! A Dijkstra map over the lattice: each node's cost to the nearest source, and its first step there.
//!
//! It is canonical Dijkstra (Sturtevant and Rabin, "Canonical Orderings on Grids", 2016). As in jump point search, a
//! route takes its diagonal steps first, and otherwise turns only where a wall ends. So only those places and the edges
//! of chunks are queued, and the lines between them are filled in directly.
//!
//! Invariant: every mark that costs less than `covered` is final. The search can stop and go on, so it spreads only as
//! far as it is asked.

use crate::geometry::CellRect;
use crate::geometry::bits::ones;
use crate::nav::bucket_queue::BucketQueue;
use crate::nav::clearance::{ChunkTable, Costs, Lattice, Node, Plane, STEPS, Stops};
use crate::nav::jps::{can_step, ways_on};
use crate::nav::space::Space;

/// The longer straight step costs `1 << COST_BITS`, which leaves 32 bits room for 16 million steps.
const COST_BITS: u32 = 8;
pub(crate) const STEP_COST: u32 = 1 << COST_BITS;
/// In [`Mark::way`]: it waits in the queue.
const QUEUED: u16 = 1 << 15;
/// In [`Mark::way`], what comes after the eight [`STEPS`]: a source, then the links of the node's chunk.
const SOURCE: u16 = 8;
const FIRST_LINK: u16 = 9;

/// The marks of one chunk.
#[derive(Debug)]
struct Page {
    points: [Mark; 64 * 64],
    pockets: Vec<(Node, Mark)>,
}

/// The marks so far, and the search's queue.
#[derive(Debug, Default)]
pub(crate) struct DijkstraMap {
    pub costs: Costs,
    /// The length of a cost of 1.
    unit: f64,
    queue: BucketQueue,
    /// Every node that costs less than this is done.
    covered: u32,
    /// The steps that lead out of the chunk being filled: each one's start, and the mark at its end.
    exits: Vec<(i32, i32, Mark)>,
    /// By chunk.
    pages: ChunkTable<Page>,
    used: Vec<usize>,
    spare: Vec<Box<Page>>,
}

/// What is known about one node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub cost: u32,
    /// The number of the source that it leads to.
    pub source: u16,
    way: u16,
}

/// The way from a node toward its source.
pub(crate) enum Onward {
    Step(Node),
    /// A place in the list of the node's chunk.
    Link(usize),
    Arrived,
}

impl Mark {
    pub const UNSEEN: Self = Self { cost: u32::MAX, source: 0, way: SOURCE };

    #[inline]
    pub fn onward(self, node: Node) -> Onward {
        match self.way & !QUEUED {
            SOURCE => Onward::Arrived,
            way @ FIRST_LINK.. => Onward::Link(usize::from(way - FIRST_LINK)),
            way => {
                let ((x, y), (dx, dy)) = (node.xy(), STEPS[usize::from(way)]);
                Onward::Step(Node::at(x - dx, y - dy))
            }
        }
    }
}

impl DijkstraMap {
    pub fn reset(&mut self, lattice: &Lattice) {
        self.spare.clear();
        self.spare.extend(self.used.drain(..).filter_map(|index| self.pages.take(index)));
        self.costs = Costs::new(lattice.step, COST_BITS);
        (self.unit, self.covered) = (1.0 / self.costs.scale, 0);
        self.queue.reset(self.costs.octile(1, 0).min(self.costs.octile(0, 1)).ilog2(), 0);
    }

    pub fn add_source(&mut self, lattice: &Lattice, node: Node, source: u16, length: f64) {
        self.offer(lattice, node, Mark { cost: self.costs.of(length) as u32, source, way: SOURCE });
    }

    /// Whether an edit of these cells may have changed what it knows.
    pub fn depends_on(&self, lattice: &Lattice, space: &Space, cells: CellRect) -> bool {
        lattice.affected(space, cells.grown(1)).positions().any(|chunk| self.pages.get(lattice.index(chunk)).is_some())
    }

    #[inline]
    pub fn mark(&self, lattice: &Lattice, node: Node) -> Mark {
        match self.pages.get(lattice.index(node.chunk())) {
            Some(page) if !node.is_pocket() => page.points[slot(node.xy().0, node.xy().1)],
            Some(page) => page.pockets.iter().find(|pocket| pocket.0 == node).map_or(Mark::UNSEEN, |pocket| pocket.1),
            None => Mark::UNSEEN,
        }
    }

    /// The marks of [`Node::corners`] of a lattice point, if they are on one page. Most are.
    #[inline(always)]
    pub fn square(&self, lattice: &Lattice, node: Node) -> Option<[Mark; 4]> {
        let (page, first) = (self.pages.get(lattice.index(node.chunk()))?, slot(node.xy().0, node.xy().1));
        let mark = |offset: usize| page.points[(first + offset) % (64 * 64)];
        (first % 64 < 63 && first / 64 < 63).then_some([mark(0), mark(1), mark(64), mark(65)])
    }

    /// Prefetches the marks of a lattice point and the three below it.
    #[inline(always)]
    pub fn prefetch(&self, lattice: &Lattice, x: i32, y: i32) -> u32 {
        let Some(page) = self.pages.get(lattice.index((x >> 6, y >> 6))) else { return 0 };
        let cost = |row: usize| page.points[(slot(x, y) + 64 * row) % (64 * 64)].cost;
        cost(0) ^ cost(1) ^ cost(2) ^ cost(3)
    }

    /// Where so many plain steps lead from a lattice point that is done, unless a link or a source comes first.
    #[inline]
    pub fn ahead(&self, lattice: &Lattice, node: Node, steps: u32) -> Option<Node> {
        let ((mut x, mut y), mut chunk) = (node.xy(), node.chunk());
        let mut page = self.pages.get(lattice.index(chunk))?;
        for _ in 0..steps {
            if std::mem::replace(&mut chunk, (x >> 6, y >> 6)) != chunk {
                page = self.pages.get(lattice.index(chunk))?;
            }
            let (dx, dy) = STEPS.get(usize::from(page.points[slot(x, y)].way & !QUEUED))?;
            (x, y) = (x - dx, y - dy);
        }
        Some(Node::at(x, y))
    }

    /// The length in world units of a way with this mark.
    #[inline]
    pub fn length(&self, mark: Mark) -> f64 {
        f64::from(mark.cost) * self.unit
    }

    /// Whether a mark is final.
    #[inline(always)]
    pub fn is_done(&self, mark: Mark) -> bool {
        mark.cost < self.covered
    }

    /// Whether every node that costs no more than this is done.
    #[inline]
    pub fn has_covered(&self, cost: u32) -> bool {
        self.covered > cost || self.covered == u32::MAX
    }

    /// Spreads until this node is done, or all that cost no more than `limit` are.
    pub fn spread_to(&mut self, lattice: &mut Lattice, space: &Space, wanted: Option<Node>, limit: u32) {
        while !self.has_covered(limit) {
            let Some(node) = self.queue.pop().map(Node::from_bits) else { return self.covered = u32::MAX };
            let before = std::mem::replace(&mut self.covered, self.queue.floor() as u32);
            self.leave(lattice, space, node);
            if before != self.covered && wanted.is_some_and(|node| self.is_done(self.mark(lattice, node))) {
                return;
            }
        }
    }

    /// Follows every route that may go on from a node, unless that has been done.
    #[inline(always)]
    fn leave(&mut self, lattice: &mut Lattice, space: &Space, node: Node) {
        let mark = self.mark_mut(lattice, node);
        if mark.way & QUEUED == 0 {
            return;
        }
        mark.way ^= QUEUED;
        let (mark, (x, y), index) = (*mark, node.xy(), lattice.index(node.chunk()));
        if node.is_pocket() {
            return self.link_from(lattice, space, node, mark);
        }
        let ways = ways_on(lattice.around(space, x, y), mark.way);
        let (free, stops) = lattice.stops(space, node.chunk());
        let Self { pages, queue, exits, costs, .. } = self;
        let points = &mut pages.get_mut(index).expect("it has a mark").points;
        let mut fill = Fill { points, free, stops, queue, exits, costs };
        for way in ones(ways.into()) {
            if way % 2 == 0 { fill.straight(x, y, way as usize, mark) } else { fill.diagonal(x, y, way as usize, mark) }
        }
        let has_links = stops.links[(y & 63) as usize] >> (x & 63) & 1 != 0;
        while let Some((x, y, mark)) = self.exits.pop() {
            let (dx, dy) = STEPS[usize::from(mark.way) % 8];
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

    #[cold]
    fn link_from(&mut self, lattice: &mut Lattice, space: &Space, node: Node, mark: Mark) {
        let ends: Vec<_> = lattice.linked(space, node.chunk()).1.leaving(node).map(|(_, link)| link.to).collect();
        for end in ends {
            let twin = lattice.linked(space, end.chunk()).1.leaving(end).find(|(_, link)| link.to == node);
            if let Some((index, length)) = twin.map(|(index, link)| (index, link.length)) {
                let cost = mark.cost.saturating_add(self.costs.of(length).max(1 << COST_BITS) as u32);
                self.offer(lattice, end, Mark { cost, source: mark.source, way: FIRST_LINK + index as u16 });
            }
        }
    }

    #[inline(always)]
    fn offer(&mut self, lattice: &Lattice, node: Node, mark: Mark) {
        let known = self.mark_mut(lattice, node);
        if mark.cost < known.cost {
            *known = Mark { way: mark.way | QUEUED, ..mark };
            self.queue.push(mark.cost.into(), node.to_bits());
        }
    }

    #[inline(always)]
    fn mark_mut(&mut self, lattice: &Lattice, node: Node) -> &mut Mark {
        let index = lattice.index(node.chunk());
        let page = self.pages.get_or_insert_with(index, || {
            self.used.push(index);
            Page::blank(self.spare.pop())
        });
        if node.is_pocket() { page.pocket(node) } else { &mut page.points[slot(node.xy().0, node.xy().1)] }
    }
}

/// Fills lines of one chunk with marks, for as far as they improve on those there.
struct Fill<'a> {
    points: &'a mut [Mark; 64 * 64],
    free: &'a Plane,
    stops: &'a Stops,
    queue: &'a mut BucketQueue,
    exits: &'a mut Vec<(i32, i32, Mark)>,
    costs: &'a Costs,
}

impl Fill<'_> {
    fn diagonal(&mut self, mut x: i32, mut y: i32, way: usize, mut mark: Mark) {
        let (dx, dy) = STEPS[way % 8];
        let length = self.costs.octile(dx, dy) as u32;
        loop {
            mark = Mark { cost: mark.cost.saturating_add(length), way: way as u16, ..mark };
            let (left, top) = (x.min(x + dx) & 63, (y.min(y + dy) & 63) as usize);
            if left == 63 || top == 63 {
                return self.exits.push((x, y, mark));
            }
            (x, y) = (x + dx, y + dy);
            let known = &mut self.points[slot(x, y)];
            if (self.free[0][top] & self.free[0][top + 1]) >> left & 3 != 3 || mark.cost >= known.cost {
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

    #[inline(always)]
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
        let (count, length) = ((ahead + u32::from(is_turn)).min(room), self.costs.octile(dx, dy) as u32);
        if from.cost > u32::MAX - 128 * STEP_COST {
            return;
        }
        let (mut mark, mut index) = (Mark { way: way as u16, ..from }, slot(x, y));
        for _ in 0..count {
            (mark.cost, index) = (mark.cost + length, index.wrapping_add_signed((64 * dy + dx) as isize) % (64 * 64));
            if mark.cost >= self.points[index].cost {
                return;
            }
            self.points[index] = mark;
        }
        let (x, y) = (x + dx * count as i32, y + dy * count as i32);
        if is_turn {
            self.enqueue(x, y);
        } else if ahead >= room {
            self.exits.push((x, y, Mark { cost: mark.cost + length, ..mark }));
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, x: i32, y: i32) {
        let mark = &mut self.points[slot(x, y)];
        mark.way |= QUEUED;
        self.queue.push(mark.cost.into(), Node::at(x, y).to_bits());
    }
}

impl Page {
    #[cold]
    fn blank(spare: Option<Box<Self>>) -> Box<Self> {
        let mut page = spare.unwrap_or_else(|| Box::new(Self { points: [Mark::UNSEEN; _], pockets: Vec::new() }));
        page.points.fill(Mark::UNSEEN);
        page.pockets.clear();
        page
    }

    #[cold]
    fn pocket(&mut self, node: Node) -> &mut Mark {
        let index = self.pockets.iter().position(|pocket| pocket.0 == node).unwrap_or(self.pockets.len());
        self.pockets.extend((index == self.pockets.len()).then_some((node, Mark::UNSEEN)));
        &mut self.pockets[index].1
    }
}

#[inline(always)]
fn slot(x: i32, y: i32) -> usize {
    ((y & 63) * 64 + (x & 63)) as usize
}
