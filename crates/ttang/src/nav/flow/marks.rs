//! What a Dijkstra map knows about each node, in a page for each chunk that it has reached.

use crate::nav::clearance::{ChunkTable, Lattice, Node};

/// More than any way costs.
pub(crate) const FAR: u64 = Mark::UNSEEN.cost();
/// The ways of arriving that come after the eight steps.
pub(super) const SOURCE: usize = 8;
pub(super) const LINK: usize = 9;
/// A flag: it waits in the queue.
pub(super) const QUEUED: u64 = 1 << 4;
/// A flag: no step from it is pruned, since the marks or the ground around it have changed.
pub(super) const UNPRUNED: u64 = 1 << 5;

const NOTES: u64 = 63;
const COST_SHIFT: u32 = 22;

/// From the top: a node's cost in 42 bits, the number of its source in 16, two flags, and the way that it was reached.
///
/// Marks are ordered by cost and then by source, so those two never depend on the order of the search. The rest does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark(pub(super) u64);

impl Mark {
    pub const UNSEEN: Self = Self(!(QUEUED | UNPRUNED));

    pub(super) fn of_source(number: u16, cost: u64) -> Self {
        Self(cost << COST_SHIFT | u64::from(number) << 6 | SOURCE as u64)
    }

    #[inline]
    pub const fn cost(self) -> u64 {
        self.0 >> COST_SHIFT
    }

    /// The number of the source that it leads to.
    #[inline]
    pub fn source(self) -> usize {
        usize::from((self.0 >> 6) as u16)
    }

    #[inline]
    pub(super) fn way(self) -> usize {
        (self.0 & 15) as usize
    }

    #[inline]
    pub(super) fn is_seen(self) -> bool {
        self.0 != Self::UNSEEN.0
    }

    /// The same cost and source, reached this way and with no flags.
    #[inline]
    pub(super) fn by(self, way: usize) -> Self {
        Self(self.0 & !NOTES | way as u64)
    }

    #[inline]
    pub(super) fn plus(self, cost: u64) -> Self {
        Self(self.0.wrapping_add(cost << COST_SHIFT))
    }

    #[inline]
    pub(super) fn beats(self, other: Self) -> bool {
        self.0 | NOTES < other.0
    }

    /// Whether it has the same cost and source.
    #[inline]
    pub(super) fn ties(self, other: Self) -> bool {
        self.0 ^ other.0 <= NOTES
    }
}

/// The marks of one chunk.
#[derive(Debug)]
pub(super) struct Page {
    pub points: [Mark; 64 * 64],
    pub pockets: Vec<(Node, Mark)>,
}

#[derive(Debug, Default)]
pub(crate) struct Marks {
    pub(super) pages: ChunkTable<Page>,
    used: Vec<usize>,
    spare: Vec<Box<Page>>,
}

impl Marks {
    pub(super) fn clear(&mut self) {
        self.spare.clear();
        self.spare.extend(self.used.drain(..).filter_map(|index| self.pages.take(index)));
    }

    /// The number of lattice points on its pages.
    pub(super) fn len(&self) -> u64 {
        64 * 64 * self.used.len() as u64
    }

    #[inline]
    pub fn get(&self, lattice: &Lattice, node: Node) -> Mark {
        match self.pages.get(lattice.index(node.chunk())) {
            Some(page) if !node.is_pocket() => page.points[slot(node.xy().0, node.xy().1)],
            Some(page) => page.pockets.iter().find(|pocket| pocket.0 == node).map_or(Mark::UNSEEN, |pocket| pocket.1),
            None => Mark::UNSEEN,
        }
    }

    #[inline]
    pub(super) fn get_mut(&mut self, lattice: &Lattice, node: Node) -> &mut Mark {
        let index = lattice.index(node.chunk());
        let page = self.pages.get_or_insert_with(index, || {
            self.used.push(index);
            Page::blank(self.spare.pop())
        });
        if node.is_pocket() { page.pocket(node) } else { &mut page.points[slot(node.xy().0, node.xy().1)] }
    }

    /// The marks of [`Node::corners`] of a lattice point, if they are on one page. Most are.
    #[inline]
    pub fn square(&self, lattice: &Lattice, node: Node) -> Option<[Mark; 4]> {
        let (page, first) = (self.pages.get(lattice.index(node.chunk()))?, slot(node.xy().0, node.xy().1));
        let mark = |offset: usize| page.points[(first + offset) % (64 * 64)];
        (first % 64 < 63 && first / 64 < 63).then_some([mark(0), mark(1), mark(64), mark(65)])
    }

    /// Prefetches the marks of a lattice point and the three below it.
    #[inline]
    pub fn prefetch(&self, lattice: &Lattice, x: i32, y: i32) -> u64 {
        let Some(page) = self.pages.get(lattice.index((x >> 6, y >> 6))) else { return 0 };
        let bits = |row: usize| page.points[(slot(x, y) + 64 * row) % (64 * 64)].0;
        bits(0) ^ bits(1) ^ bits(2) ^ bits(3)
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

#[inline]
pub(super) fn slot(x: i32, y: i32) -> usize {
    ((y & 63) * 64 + (x & 63)) as usize
}

/// The slot that a step leads to, if it stays on the page.
#[inline]
pub(super) fn beside(slot: usize, (dx, dy): (i32, i32)) -> usize {
    slot.wrapping_add_signed((64 * dy + dx) as isize) % (64 * 64)
}

/// Whether all eight neighbours of a lattice point are on its page.
#[inline]
pub(super) fn is_inner(x: i32, y: i32) -> bool {
    ((x - 1) & 63 < 62) & ((y - 1) & 63 < 62)
}
