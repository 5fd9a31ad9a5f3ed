use super::bits::set_bits;
use super::lattice::Lattice;
use super::node::{Costs, Node, STEPS};
use super::queue::Queue;
use crate::geometry::CellRect;
use crate::grid::Grid;

/// The longer straight step costs `1 << COST_BITS`, which leaves 32 bits room for 16 million steps.
const COST_BITS: u32 = 8;
pub(super) const STEP_COST: u32 = 1 << COST_BITS;
const DONE: u16 = 1 << 15;
/// In [`Mark::way`], what comes after the eight [`STEPS`]: the end of the flood, then the links of the node's chunk.
const SOURCE: u16 = 8;
const FIRST_LINK: u16 = 9;

/// The marks of one chunk.
#[derive(Debug)]
struct Page {
    points: [Mark; 64 * 64],
    pockets: Vec<(Node, Mark)>,
}

/// Dijkstra's search outwards from some nodes, which goes only as far as it is asked to.
#[derive(Debug, Default)]
pub(super) struct Flood {
    pub costs: Costs,
    /// The length of a cost of 1.
    unit: f64,
    queue: Queue,
    /// Every node that costs less than this is done.
    covered: i64,
    /// By chunk.
    pages: Vec<Option<Box<Page>>>,
    used: Vec<usize>,
    spare: Vec<Box<Page>>,
}

/// What is known about one node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub cost: u32,
    /// The number of the source that it leads to.
    pub source: u16,
    way: u16,
}

/// The way from a node toward its source.
pub(super) enum Onward {
    Step(Node),
    /// A place in the list of the node's chunk.
    Link(usize),
    Arrived,
}

impl Mark {
    pub const UNSEEN: Self = Self { cost: u32::MAX, source: 0, way: SOURCE };

    /// Whether it is final.
    #[inline]
    pub fn is_done(self) -> bool {
        self.way & DONE != 0
    }

    #[inline]
    pub fn onward(self, node: Node) -> Onward {
        match self.way & !DONE {
            SOURCE => Onward::Arrived,
            way @ FIRST_LINK.. => Onward::Link(usize::from(way - FIRST_LINK)),
            way => {
                let ((x, y), (dx, dy)) = (node.xy(), STEPS[usize::from(way)]);
                Onward::Step(Node::at(x - dx, y - dy))
            }
        }
    }
}

impl Flood {
    pub fn reset(&mut self, lattice: &Lattice) {
        self.spare.clear();
        self.spare.extend(self.used.drain(..).filter_map(|index| self.pages[index].take()));
        self.pages.resize_with(lattice.chunk_count(), || None);
        self.costs = Costs::new(lattice.step, COST_BITS);
        (self.unit, self.covered) = (1.0 / self.costs.scale, 0);
        // No step is shorter than a bucket, so nothing in a bucket can improve on anything else in it.
        self.queue.reset(self.costs.octile(1, 0).min(self.costs.octile(0, 1)).ilog2(), 0);
    }

    pub fn add_source(&mut self, lattice: &Lattice, node: Node, source: u16, length: f64) {
        self.offer(lattice, node, Mark { cost: self.costs.of(length) as u32, source, way: SOURCE });
    }

    /// Whether an edit of these cells may have changed what it knows.
    pub fn depends_on(&self, lattice: &Lattice, cells: CellRect) -> bool {
        lattice.affected(cells.grown(1)).positions().any(|chunk| self.pages[lattice.index(chunk)].is_some())
    }

    #[inline]
    pub fn mark(&self, lattice: &Lattice, node: Node) -> Mark {
        match &self.pages[lattice.index(node.chunk())] {
            Some(page) if !node.is_pocket() => page.points[slot(node)],
            Some(page) => page.pockets.iter().find(|pocket| pocket.0 == node).map_or(Mark::UNSEEN, |pocket| pocket.1),
            None => Mark::UNSEEN,
        }
    }

    /// The marks of [`Node::corners`] of a lattice point, if they are on one page. Most are.
    #[inline(always)]
    pub fn square(&self, lattice: &Lattice, node: Node) -> Option<[Mark; 4]> {
        let (page, first) = (self.pages[lattice.index(node.chunk())].as_ref()?, slot(node));
        let mark = |offset: usize| page.points[(first + offset) % (64 * 64)];
        (first % 64 < 63 && first / 64 < 63).then_some([mark(0), mark(1), mark(64), mark(65)])
    }

    /// Draws the marks of a lattice point and the three below it into the processor's cache.
    #[inline(always)]
    pub fn touch(&self, lattice: &Lattice, x: i32, y: i32) -> u32 {
        let Some(page) = &self.pages[lattice.index((x >> 6, y >> 6))] else { return 0 };
        let cost = |row: usize| page.points[(slot(Node::at(x, y)) + 64 * row) % (64 * 64)].cost;
        cost(0) ^ cost(1) ^ cost(2) ^ cost(3)
    }

    /// Where so many plain steps lead from a lattice point that is done, unless a link or a source comes first.
    #[inline]
    pub fn ahead(&self, lattice: &Lattice, node: Node, steps: u32) -> Option<Node> {
        let ((mut x, mut y), mut chunk) = (node.xy(), node.chunk());
        let mut page = self.pages[lattice.index(chunk)].as_ref()?;
        for _ in 0..steps {
            if std::mem::replace(&mut chunk, (x >> 6, y >> 6)) != chunk {
                page = self.pages[lattice.index(chunk)].as_ref()?;
            }
            let (dx, dy) = STEPS.get(usize::from(page.points[slot(Node::at(x, y))].way & !DONE))?;
            (x, y) = (x - dx, y - dy);
        }
        Some(Node::at(x, y))
    }

    /// The length in world units of a way with this mark.
    #[inline]
    pub fn length(&self, mark: Mark) -> f64 {
        f64::from(mark.cost) * self.unit
    }

    /// Whether every node that costs no more than this is done.
    #[inline]
    pub fn has_covered(&self, cost: u32) -> bool {
        self.covered > cost.into()
    }

    /// Spreads until this node is done at no more than `limit`, or all such nodes are.
    pub fn spread_to(&mut self, lattice: &mut Lattice, grid: &Grid, wanted: Option<Node>, limit: u32) {
        let lengths = STEPS.map(|(dx, dy)| self.costs.octile(dx, dy) as u32);
        while !self.has_covered(limit) {
            let Some(node) = self.queue.pop().map(Node::from_bits) else { return self.covered = i64::MAX };
            self.covered = self.queue.floor();
            let is_new = self
                .leave_inner(lattice, grid, node, &lengths)
                .unwrap_or_else(|| self.leave(lattice, grid, node, &lengths));
            if is_new && Some(node) == wanted && self.mark(lattice, node).cost <= limit {
                return;
            }
        }
    }

    /// [`Flood::leave`] for a lattice point whose neighbours are all on its page, and which has no links.
    #[inline(always)]
    fn leave_inner(&mut self, lattice: &mut Lattice, grid: &Grid, node: Node, lengths: &[u32; 8]) -> Option<bool> {
        let ((x, y), own) = (node.xy(), slot(node));
        if node.is_pocket() | ((x - 1) & 63 >= 62) | ((y - 1) & 63 >= 62) {
            return None;
        }
        let points = &mut self.pages[lattice.index(node.chunk())].as_mut()?.points;
        let (before, (free, links)) = (points[own], lattice.linked(grid, node.chunk()));
        if links.starts_at(x, y) {
            return None;
        } else if before.is_done() {
            return Some(false);
        }
        points[own].way |= DONE;
        let row = |y: i32| free[0][(y & 63) as usize] >> ((x - 1) & 63);
        for way in set_bits(ways_on([row(y - 1), row(y), row(y + 1)], before.way).into()) {
            let ((dx, dy), cost) = (STEPS[way as usize % 8], before.cost.saturating_add(lengths[way as usize % 8]));
            let known = &mut points[own.wrapping_add_signed((64 * dy + dx) as isize) % (64 * 64)];
            if cost < known.cost {
                *known = Mark { cost, source: before.source, way: way as u16 };
                self.queue.push(cost.into(), Node::at(x + dx, y + dy).to_bits());
            }
        }
        Some(true)
    }

    /// Makes a node's mark final and offers the ways on from it, unless that has been done.
    #[inline(never)]
    fn leave(&mut self, lattice: &mut Lattice, grid: &Grid, node: Node, lengths: &[u32; 8]) -> bool {
        let mark = self.mark_mut(lattice, node);
        if mark.is_done() {
            return false;
        }
        let (before, (x, y)) = (*mark, node.xy());
        mark.way |= DONE;
        if !node.is_pocket() {
            let mut row = |y: i32| match (x - 1) & 63 {
                shift @ ..62 => lattice.free(grid, (x >> 6, y >> 6))[0][(y & 63) as usize] >> shift,
                _ => lattice.window(grid, x - 1, y),
            };
            for way in set_bits(ways_on([row(y - 1), row(y), row(y + 1)], before.way).into()) {
                let ((dx, dy), cost) = (STEPS[way as usize % 8], before.cost.saturating_add(lengths[way as usize % 8]));
                self.offer(lattice, Node::at(x + dx, y + dy), Mark { cost, source: before.source, way: way as u16 });
            }
        }
        if node.is_pocket() || lattice.linked(grid, node.chunk()).1.starts_at(x, y) {
            self.link_from(lattice, grid, node, before);
        }
        true
    }

    #[cold]
    fn link_from(&mut self, lattice: &mut Lattice, grid: &Grid, node: Node, mark: Mark) {
        let ends: Vec<_> = lattice.linked(grid, node.chunk()).1.leaving(node).map(|(_, link)| link.to).collect();
        for end in ends {
            let twin = lattice.linked(grid, end.chunk()).1.leaving(end).find(|(_, link)| link.to == node);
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
            *known = mark;
            self.queue.push(mark.cost.into(), node.to_bits());
        }
    }

    #[inline(always)]
    fn mark_mut(&mut self, lattice: &Lattice, node: Node) -> &mut Mark {
        let index = lattice.index(node.chunk());
        let page = self.pages[index].get_or_insert_with(|| {
            self.used.push(index);
            Page::blank(self.spare.pop())
        });
        if node.is_pocket() { page.pocket(node) } else { &mut page.points[slot(node)] }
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

/// A bit for each of the [`STEPS`] worth taking from a node that was reached this way, given the three rows around it.
/// As in jump point search, a route takes its diagonal steps first, and otherwise turns only where a wall ends.
#[inline(always)]
fn ways_on([above, level, below]: [u64; 3], way: u16) -> u8 {
    static TABLE: [[u8; 512]; 9] = {
        let (mut table, mut nth) = ([[0; 512]; 9], 0);
        while nth < 9 * 512 {
            table[nth / 512][nth % 512] = worth_taking(nth % 512, (nth / 512) as u32);
            nth += 1;
        }
        table
    };
    TABLE[usize::from(way.min(SOURCE))][(above & 7 | (level & 7) << 3 | (below & 7) << 6) as usize]
}

const fn worth_taking(around: usize, way: u32) -> u8 {
    const fn turns(seen: u8, side: u8, behind: u8, ways: u8) -> u8 {
        if seen & (side | behind) == side { ways } else { 0 }
    }
    let (above, level, below) = (around, around >> 3, around >> 6);
    let free =
        (level >> 2 & 1 | below >> 1 & 2 | below << 1 & 4 | below << 3 & 8 | level << 4 & 16 | (above & 7) << 5) as u8;
    let open = free & (free.rotate_left(1) & free.rotate_right(1) | 0x55);
    let seen = free.rotate_right(way);
    let wanted = match way {
        8.. => u8::MAX,
        _ if way % 2 == 1 => 0b1000_0011,
        _ => 1 | turns(seen, 1 << 2, 1 << 3, 0b0000_0110) | turns(seen, 1 << 6, 1 << 5, 0b1100_0000),
    };
    open & wanted.rotate_left(way)
}

#[inline]
fn slot(node: Node) -> usize {
    let (x, y) = node.xy();
    ((y & 63) * 64 + (x & 63)) as usize
}
