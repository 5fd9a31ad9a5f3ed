//! The way down a Dijkstra map.
//!
//! Where ways tie, the step that a mark was reached by depends on the order of the search, and so on earlier edits. The
//! way down is therefore read from the costs alone: the first straight step that accounts for a node's cost, or else the
//! first diagonal one, or else a link. So a repaired map leads exactly as a new one does.

use super::dijkstra::DijkstraMap;
use super::marks::{Mark, SOURCE, beside, is_inner, slot};
use crate::geometry::bits::ones;
use crate::nav::clearance::{Lattice, Node, STEPS};
use crate::nav::jps::can_step;
use crate::nav::space::Space;

/// The way from a node toward its source.
pub(crate) enum Onward {
    Step(Node),
    /// A place in the list of the node's chunk.
    Link(usize),
    Arrived,
}

impl DijkstraMap {
    /// The way on from a node that is done.
    pub fn onward(&self, lattice: &mut Lattice, space: &Space, node: Node) -> Onward {
        let mark = self.marks.get(lattice, node);
        if mark.way() == SOURCE {
            return Onward::Arrived;
        } else if let Some(next) = (!node.is_pocket()).then(|| self.ahead(lattice, space, node, 1)).flatten() {
            return Onward::Step(next);
        }
        lattice.linked(space, node.chunk());
        let mut links = lattice.links(node.chunk()).leaving(node);
        let link =
            links.find(|(_, link)| self.marks.get(lattice, link.to).plus(self.prices.link(space, link)).ties(mark));
        link.map_or(Onward::Arrived, |(index, _)| Onward::Link(index))
    }

    /// Where so many plain steps lead from a lattice point that is done, unless a link or a source comes first.
    #[inline(never)]
    pub fn ahead(&self, lattice: &mut Lattice, space: &Space, node: Node, steps: u32) -> Option<Node> {
        let ((mut x, mut y), mut chunk, mut way) = (node.xy(), node.chunk(), 0);
        let mut points = &self.marks.pages.get(lattice.index(chunk))?.points;
        for _ in 0..steps {
            if std::mem::replace(&mut chunk, (x >> 6, y >> 6)) != chunk {
                points = &self.marks.pages.get(lattice.index(chunk))?.points;
            }
            if is_inner(x, y) & self.prices.least.is_none() {
                way = step_down(points, slot(x, y), &self.prices.steps, way)?;
            } else {
                way = self.step_anywhere(lattice, space, x, y)?;
            }
            let (dx, dy) = STEPS[way % 8];
            (x, y) = (x + dx, y + dy);
        }
        Some(Node::at(x, y))
    }

    /// [`step_down`] on the edge of a page, or among costs.
    #[inline(never)]
    fn step_anywhere(&self, lattice: &mut Lattice, space: &Space, x: i32, y: i32) -> Option<usize> {
        let (own, prices) = (self.marks.get(lattice, Node::at(x, y)), self.prices.steps_at(lattice, space, x, y));
        [0, 2, 4, 6, 1, 3, 5, 7].into_iter().find(|&way| {
            let (dx, dy) = STEPS[way % 8];
            self.marks.get(lattice, Node::at(x + dx, y + dy)).plus(prices[way % 8].into()).ties(own)
                && (way % 2 == 0 || can_step(lattice, space, x, y, dx, dy))
        })
    }
}

/// The first step that accounts for a mark inside a page, unless the `last` one does again. Without costs, the free
/// points beside a diagonal step are nearer the source than its end, and so have marks.
#[inline]
fn step_down(points: &[Mark; 64 * 64], slot: usize, prices: &[u32; 8], last: usize) -> Option<usize> {
    let (own, near) = (points[slot % (64 * 64)], |way: usize| points[beside(slot, STEPS[way % 8])]);
    macro_rules! leads {
        ($($way:expr),*) => { $(u64::from(near($way).plus(prices[$way % 8].into()).ties(own)) << $way)|* };
    }
    let is_open = |way: usize| way.is_multiple_of(2) || near(way - 1).is_seen() & near(way + 1).is_seen();
    if leads!(last) != 0 && is_open(last) {
        return Some(last);
    }
    let straight = leads!(0, 2, 4, 6);
    if straight != 0 {
        return Some(straight.trailing_zeros() as usize);
    }
    ones(leads!(1, 3, 5, 7)).map(|way| way as usize).find(|&way| is_open(way))
}
