use super::bits::set_bits;
use super::lattice::Lattice;
use super::node::{Costs, Node, STEPS};
use super::queue::Queue;
use crate::geometry::CellRect;
use crate::grid::Grid;

/// The longer straight step costs `1 << COST_BITS`, which leaves 32 bits room for 16 million steps.
const COST_BITS: u32 = 8;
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
        self.unit = 1.0 / self.costs.scale;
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

    /// The marks of [`Node::corners`] of a lattice point, if they are all done and on one page. Most are.
    #[inline(always)]
    pub fn square(&self, lattice: &Lattice, node: Node) -> Option<[Mark; 4]> {
        let (page, first) = (self.pages[lattice.index(node.chunk())].as_ref()?, slot(node));
        let mark = |offset: usize| page.points[(first + offset) % (64 * 64)];
        let marks = [mark(0), mark(1), mark(64), mark(65)];
        let done = DONE & marks[0].way & marks[1].way & marks[2].way & marks[3].way;
        (done != 0 && first % 64 < 63 && first / 64 < 63).then_some(marks)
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

    /// Spreads until this node is done, or nothing is left.
    pub fn spread_to(&mut self, lattice: &mut Lattice, grid: &Grid, wanted: Node) {
        let lengths = STEPS.map(|(dx, dy)| self.costs.octile(dx, dy) as u32);
        while let Some(node) = self.queue.pop().map(Node::from_bits) {
            let mark = self.mark_mut(lattice, node);
            if mark.is_done() {
                continue;
            }
            let (before, (x, y)) = (*mark, node.xy());
            mark.way |= DONE;
            let (free, links) = lattice.linked(grid, node.chunk());
            let has_links = node.is_pocket() || links.starts_at(x, y);
            let around = if node.is_pocket() {
                [0; 3]
            } else if ((x - 1) & 63) < 62 && ((y - 1) & 63) < 62 {
                let row = |y: i32| free[0][(y & 63) as usize] >> ((x - 1) & 63);
                [row(y - 1), row(y), row(y + 1)]
            } else {
                [-1, 0, 1].map(|dy| lattice.window(grid, x - 1, y + dy))
            };
            for way in set_bits(ways_on(around, before.way).into()) {
                let ((dx, dy), cost) = (STEPS[way as usize % 8], before.cost.saturating_add(lengths[way as usize % 8]));
                self.offer(lattice, Node::at(x + dx, y + dy), Mark { cost, source: before.source, way: way as u16 });
            }
            if has_links {
                self.link_from(lattice, grid, node, before);
            }
            if node == wanted {
                return;
            }
        }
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
#[inline]
fn ways_on([above, level, below]: [u64; 3], way: u16) -> u8 {
    let free =
        (level >> 2 & 1 | below >> 1 & 2 | below << 1 & 4 | below << 3 & 8 | level << 4 & 16 | (above & 7) << 5) as u8;
    let open = free & (free.rotate_left(1) & free.rotate_right(1) | 0x55);
    let seen = free.rotate_right(way.into());
    let turns = |side: u8, behind: u8, ways: u8| if seen & (side | behind) == side { ways } else { 0 };
    let wanted = match way {
        SOURCE.. => u8::MAX,
        _ if way % 2 == 1 => 0b1000_0011,
        _ => 1 | turns(1 << 2, 1 << 3, 0b0000_0110) | turns(1 << 6, 1 << 5, 0b1100_0000),
    };
    open & wanted.rotate_left(way.into())
}

#[inline]
fn slot(node: Node) -> usize {
    let (x, y) = node.xy();
    ((y & 63) * 64 + (x & 63)) as usize
}
