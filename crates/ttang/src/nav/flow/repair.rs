//! Repairs a Dijkstra map around an edit, after Ramalingam and Reps ("An Incremental Algorithm for a Generalization of the
//! Shortest-Path Problem", 1996).
//!
//! 1. Each mark near the edit is checked: is the step or link that it came by still there, and no dearer?
//! 2. One that fails is cleared, and so is every mark that was reached through it.
//! 3. The marks that are left near the edit or beside a cleared one are queued, with no step pruned.
//!
//! The search then goes on as usual. It fills the hole, and carries any new shortcut for as far as that improves on the
//! marks there. So the work follows the nodes whose way has changed, and steps 2 and 3 wait until one of them may be
//! asked about. Marks that cost less than any near the edit stay final throughout.

use super::dijkstra::DijkstraMap;
use super::marks::{LINK, Mark, QUEUED, SOURCE, UNPRUNED, beside, is_inner, slot};
use crate::geometry::CellRect;
use crate::geometry::bits::ones;
use crate::nav::clearance::{Lattice, Node, SIDE, STEPS};
use crate::nav::jps::can_step;
use crate::nav::space::Space;

/// Once one in this many of the map's points has been checked or cleared, it is quicker to spread anew.
const MOST_DAMAGE: u64 = 12;
/// Clearing this many marks is charged as one node of work.
const MARKS_A_NODE: u64 = 2;

/// What edits have left to do.
#[derive(Debug, Default)]
pub(super) struct Damage {
    /// Nodes that have been cleared, and whose neighbours have not been looked at.
    cleared: Vec<Node>,
    /// Nodes to queue, if they still have marks once nothing is left to clear.
    rim: Vec<Node>,
    /// The points checked or cleared so far. It is zero when nothing is left to do.
    size: u64,
}

impl DijkstraMap {
    /// Takes in an edit of these cells, and says whether it came near any mark.
    pub fn repair(&mut self, lattice: &mut Lattice, space: &Space, cells: CellRect) -> bool {
        let ([steps, links], mut near) = (lattice.touched(space, cells), Vec::new());
        for chunk in links.blocks::<()>(SIDE, SIDE).positions() {
            let Some(page) = self.marks.pages.get(lattice.index(chunk)) else { continue };
            let is_near = |node: &Node| links.contains(node.xy().0, node.xy().1);
            near.extend(page.pockets.iter().map(|pocket| pocket.0).filter(is_near));
            near.extend(lattice.linked(space, chunk).1.list.iter().map(|link| link.from).filter(is_near));
            for (x, y) in links.intersection(CellRect::sized(chunk.0 * SIDE, chunk.1 * SIDE, 64, 64)).positions() {
                let mark = page.points[slot(x, y)];
                if mark.way() == LINK || steps.contains(x, y) && mark.is_seen() {
                    near.push(Node::at(x, y));
                }
            }
            if self.is_past_repair(near.len()) {
                self.restart(lattice);
                return true;
            }
        }
        near.retain(|&node| self.marks.get(lattice, node).is_seen());
        for &node in &near {
            self.covered = self.covered.min(self.marks.get(lattice, node).cost());
            self.check(lattice, space, node);
        }
        self.damage.size += near.len() as u64;
        !near.is_empty()
    }

    /// Steps 2 and 3. It says whether they were finished before the lattice's work got to `deadline`.
    #[inline]
    pub(super) fn clear_damage(&mut self, lattice: &mut Lattice, space: &Space, deadline: u64) -> bool {
        if self.damage.size == 0 {
            return true;
        }
        while let Some(node) = self.damage.cleared.pop() {
            self.clear_beyond(lattice, space, node);
            self.damage.size += 1;
            if self.damage.size.is_multiple_of(MARKS_A_NODE) {
                lattice.work += 1;
                if self.is_past_repair(0) {
                    self.restart(lattice);
                } else if lattice.work >= deadline {
                    return false;
                }
            }
        }
        self.queue.rewind();
        for node in std::mem::take(&mut self.damage).rim {
            let mark = self.marks.get_mut(lattice, node);
            if mark.is_seen() {
                if mark.0 & QUEUED == 0 {
                    self.queue.push(mark.cost(), node.to_bits());
                }
                mark.0 |= QUEUED | UNPRUNED;
            }
        }
        self.offer_sources(lattice);
        true
    }

    fn is_past_repair(&self, more: usize) -> bool {
        (self.damage.size + more as u64) * MOST_DAMAGE > self.marks.len()
    }

    /// Clears a node's mark if nothing accounts for it any longer, and otherwise puts the node on the rim.
    fn check(&mut self, lattice: &mut Lattice, space: &Space, node: Node) {
        let (mark, (x, y)) = (self.marks.get(lattice, node), node.xy());
        let accounts = |before: Mark, price: u64| before.is_seen() && !mark.beats(before.plus(price));
        let holds = match mark.way() {
            _ if !mark.is_seen() => return,
            SOURCE => true,
            LINK => {
                lattice.linked(space, node.chunk());
                let mut links = lattice.links(node.chunk()).leaving(node);
                links.any(|(_, link)| accounts(self.marks.get(lattice, link.to), self.prices.link(space, link)))
            }
            way => {
                let ((dx, dy), price) = (STEPS[way % 8], self.prices.steps_at(lattice, space, x, y)[(way + 4) % 8]);
                lattice.is_free(space, x, y)
                    && lattice.is_free(space, x - dx, y - dy)
                    && (way % 2 == 0 || can_step(lattice, space, x, y, -dx, -dy))
                    && accounts(self.marks.get(lattice, Node::at(x - dx, y - dy)), price.into())
            }
        };
        if holds {
            self.damage.rim.push(node);
        } else {
            *self.marks.get_mut(lattice, node) = Mark::UNSEEN;
            self.damage.cleared.push(node);
        }
    }

    /// Clears the marks that were reached from a cleared node, and puts its other neighbours on the rim.
    #[inline]
    fn clear_beyond(&mut self, lattice: &mut Lattice, space: &Space, node: Node) {
        let ((x, y), Damage { cleared, rim, .. }) = (node.xy(), &mut self.damage);
        let mut visit = |mark: &mut Mark, way: usize| {
            let next = Node::at(x + STEPS[way].0, y + STEPS[way].1);
            if mark.way() == way {
                *mark = Mark::UNSEEN;
                cleared.push(next);
            } else {
                rim.push(next);
            }
        };
        match self.marks.pages.get_mut(lattice.index(node.chunk())) {
            _ if node.is_pocket() => {}
            Some(page) if is_inner(x, y) => {
                let near = |way: usize| beside(slot(x, y), STEPS[way]);
                let seen = |way: usize| u64::from(page.points[near(way)].is_seen()) << way;
                let ways = seen(0) | seen(1) | seen(2) | seen(3) | seen(4) | seen(5) | seen(6) | seen(7);
                ones(ways).map(|way| way as usize % 8).for_each(|way| visit(&mut page.points[near(way)], way));
            }
            _ => {
                for (way, (dx, dy)) in STEPS.into_iter().enumerate() {
                    if self.marks.get(lattice, Node::at(x + dx, y + dy)).is_seen() {
                        visit(self.marks.get_mut(lattice, Node::at(x + dx, y + dy)), way);
                    }
                }
            }
        }
        for index in lattice.linked(space, node.chunk()).1.range(node) {
            let end = lattice.links(node.chunk()).list[index].to;
            self.check(lattice, space, end);
        }
    }
}
