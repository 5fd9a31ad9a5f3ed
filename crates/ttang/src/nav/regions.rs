use std::collections::BinaryHeap;

use super::lattice::Lattice;
use super::pieces::{PieceGraph, PieceId, Pieces, UNLABELLED};
use crate::geometry::{Region, Sets};
use crate::grid::Grid;

/// Past this many changed chunks at once, labelling again on demand is quicker than repairing.
const MOST_REPAIRS: usize = 256;
/// Labels are never reused, so after this many they are all dropped.
const MOST_LABELS: usize = 1 << 18;

/// The work limit was reached. What was built is kept, so asking again gets further.
#[derive(Debug)]
pub(super) struct OutOfWork;

/// What is known of which pieces connect.
///
/// Nothing is labelled until asked. A question sends a search from each piece toward the other, and they stop when they
/// meet or when one runs out, so a sealed room costs what the room costs. Two things are remembered: pieces whose
/// labels are in one set are joined through labelled pieces, and a closed set is a whole region.
#[derive(Debug)]
pub(super) struct Regions {
    pub graph: PieceGraph,
    sets: Sets,
    /// By root.
    states: Vec<State>,
    searches: u32,
    /// The ends and queues of the latest search, if it ran out of work.
    paused: Option<([PieceId; 2], [BinaryHeap<u64>; 2])>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Partial,
    Closed,
    /// An edit may have split it. Its pieces count as unlabelled until that is settled.
    Doubted,
}

impl Regions {
    pub fn new(lattice: &Lattice) -> Self {
        Self { graph: PieceGraph::new(lattice), sets: Sets::default(), states: Vec::new(), searches: 0, paused: None }
    }

    /// Whether two pieces are in one region.
    pub fn connects(
        &mut self,
        lattice: &mut Lattice,
        grid: &Grid,
        ends: [PieceId; 2],
        limit: u64,
    ) -> Result<bool, OutOfWork> {
        if ends[0] == ends[1] {
            return Ok(true);
        }
        let roots = ends.map(|end| self.label(lattice, grid, end));
        if roots[0] == roots[1] || roots.iter().any(|&root| self.states[root as usize] == State::Closed) {
            return Ok(roots[0] == roots[1]);
        }
        let paused = self.paused.take().filter(|paused| paused.0 == ends);
        let mut queues = paused.map_or_else(|| self.begin(ends), |paused| paused.1);
        for side in [0, 1].into_iter().cycle() {
            let before = lattice.work;
            if self.visit(lattice, grid, &mut queues[side], side, ends).is_none() {
                break;
            }
            if self.sets.root(roots[0]) == self.sets.root(roots[1]) {
                return Ok(true);
            }
            if lattice.work > before.max(limit) {
                self.paused = Some((ends, queues));
                return Err(OutOfWork);
            }
        }
        Ok(false)
    }

    /// Every piece of a region, unless there are more than `most`.
    pub fn whole(&mut self, lattice: &mut Lattice, grid: &Grid, start: PieceId, most: usize) -> Option<Vec<PieceId>> {
        self.label(lattice, grid, start);
        let [mut queue, _] = self.begin([start; 2]);
        let mut pieces = Vec::new();
        while let Some(piece) = self.visit(lattice, grid, &mut queue, 0, [start; 2]) {
            pieces.push(piece);
            if pieces.len() > most {
                return None;
            }
        }
        Some(pieces)
    }

    /// Labels pieces until equal labels mean one region. Any two regions differ by one of them being closed, so
    /// at most one is left partial: this gives a piece of that one.
    pub fn settle(&mut self, lattice: &mut Lattice, grid: &Grid, pieces: &[PieceId]) -> Option<PieceId> {
        let mut partial = None;
        for &piece in pieces {
            let other = *partial.get_or_insert(piece);
            self.connects(lattice, grid, [piece, other], u64::MAX).ok();
            partial = [other, piece].into_iter().find(|&piece| self.state(piece) != Some(State::Closed));
        }
        partial
    }

    /// The root of a piece's set, which is a new one if it had none.
    #[inline(never)]
    pub fn label(&mut self, lattice: &mut Lattice, grid: &Grid, piece: PieceId) -> u32 {
        self.root(piece).unwrap_or_else(|| {
            self.states.push(State::Partial);
            let root = self.sets.add();
            self.mark(lattice, grid, piece, root);
            root
        })
    }

    /// Catches up with chunks that the lattice has dropped.
    pub fn repair(&mut self, lattice: &mut Lattice, grid: &Grid, changed: &[usize]) {
        self.paused = None;
        let mut old = Vec::new();
        for &index in changed {
            if let Some(pieces) = self.graph.chunks[index].take() {
                lattice.bytes -= pieces.bytes();
                old.push((index, pieces));
            }
        }
        if changed.len() > MOST_REPAIRS || self.sets.parents.len() > MOST_LABELS {
            return self.forget_labels();
        }
        // A chunk that no label is in or beside can wait until it is asked for.
        let (mut fresh, mut beside) = (Vec::new(), Vec::new());
        for &index in changed {
            let (column, row) = lattice.chunk_at(index);
            let mut matters = old.iter().any(|(other, pieces)| *other == index && pieces.wired);
            for chunk in Region::<()>::sized(column - 1, row - 1, 3, 3).positions() {
                let neighbour = lattice.index(chunk);
                matters |= self.graph.is_wired(neighbour);
                if self.graph.is_wired(neighbour) && !beside.contains(&neighbour) {
                    beside.push(neighbour);
                }
            }
            fresh.extend(matters.then_some(index));
        }
        beside.iter().chain(&fresh).for_each(|&index| self.graph.wire(lattice, grid, index));
        self.relabel(lattice, grid, &old, &fresh);
    }

    fn relabel(&mut self, lattice: &mut Lattice, grid: &Grid, old: &[(usize, Box<Pieces>)], fresh: &[usize]) {
        let mut contacts = Vec::new();
        for &index in fresh {
            for (number, piece) in self.graph.chunk(lattice, grid, index).list.iter().enumerate() {
                contacts.extend(piece.neighbours.iter().map(|&other| (PieceId::new(index, number), other)));
            }
        }
        // A closed set stays closed unless a new piece leads out of it, to something not known in full.
        let (mut closed, mut leaks) = (Vec::new(), Vec::new());
        for &(piece, other) in &contacts {
            if self.state(other) != Some(State::Closed) && !fresh.contains(&other.chunk()) {
                leaks.push(piece);
            }
        }
        let old_contacts = old.iter().flat_map(|(_, pieces)| &pieces.list).flat_map(|piece| &piece.neighbours);
        let mut rim = Vec::new();
        for &piece in old_contacts.chain(contacts.iter().map(|(_, other)| other)) {
            if old.iter().all(|(index, _)| *index != piece.chunk())
                && let Some(root) = self.root(piece)
            {
                rim.push((root, piece));
                if std::mem::replace(&mut self.states[root as usize], State::Partial) == State::Closed {
                    closed.push(root);
                }
            }
        }
        if !self.keeps_every_contact(lattice, grid, old) {
            self.split(lattice, grid, rim);
        }
        for (piece, other) in contacts {
            let root = self.label(lattice, grid, piece);
            if let Some(other) = self.root(other) {
                self.join(root, other);
            }
        }
        for root in closed {
            self.states[self.sets.root(root) as usize] = State::Closed;
        }
        for piece in leaks {
            let root = self.label(lattice, grid, piece);
            self.states[root as usize] = State::Partial;
        }
    }

    /// Whether each old piece lives on in a new one with all its neighbours, so that nothing has come apart.
    fn keeps_every_contact(&mut self, lattice: &mut Lattice, grid: &Grid, old: &[(usize, Box<Pieces>)]) -> bool {
        let mut heir = |graph: &mut PieceGraph, id: PieceId| match old.iter().find(|(index, _)| *index == id.chunk()) {
            Some((_, pieces)) => graph.piece_of(lattice, grid, pieces.list[id.number()].seed),
            None => Some(id),
        };
        for (index, pieces) in old {
            for (number, piece) in pieces.list.iter().enumerate() {
                for &other in &piece.neighbours {
                    let heirs = (heir(&mut self.graph, PieceId::new(*index, number)), heir(&mut self.graph, other));
                    let (Some(here), Some(there)) = heirs else { return false };
                    if here != there && !self.graph.piece(here).neighbours.contains(&there) {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// Checks that the pieces around an edit that shared a set still connect. Parts that were cut off get sets of their
    /// own, and the one part that was not searched to its end keeps the old set.
    fn split(&mut self, lattice: &mut Lattice, grid: &Grid, mut rim: Vec<(u32, PieceId)>) {
        rim.iter().for_each(|&(root, _)| self.states[root as usize] = State::Doubted);
        let mut heirs = Vec::new();
        while let Some(&(root, _)) = rim.last() {
            let pieces: Vec<_> = rim.iter().filter(|entry| entry.0 == root).map(|entry| entry.1).collect();
            rim.retain(|entry| entry.0 != root);
            let heir = self.settle(lattice, grid, &pieces);
            heirs.push((root, heir.map(|piece| self.label(lattice, grid, piece))));
        }
        for (root, heir) in heirs {
            self.states[root as usize] = State::Partial;
            self.join(root, heir.unwrap_or(root));
        }
    }

    fn forget_labels(&mut self) {
        (self.sets, self.states, self.searches) = Default::default();
        for pieces in self.graph.chunks.iter_mut().flatten() {
            pieces.wired = false;
            pieces.list.iter_mut().for_each(|piece| (piece.label, piece.seen) = (UNLABELLED, [0; 2]));
        }
    }

    #[inline(never)]
    fn begin(&mut self, ends: [PieceId; 2]) -> [BinaryHeap<u64>; 2] {
        (self.searches, self.paused) = (self.searches.wrapping_add(1), None);
        [0, 1].map(|side| {
            self.graph.piece(ends[side]).seen[side] = self.searches;
            BinaryHeap::from(vec![u64::from(ends[side].0)])
        })
    }

    /// Adds the queued piece that is nearest the other end to this end's set. With none left, the set is closed.
    fn visit(
        &mut self,
        lattice: &mut Lattice,
        grid: &Grid,
        queue: &mut BinaryHeap<u64>,
        side: usize,
        ends: [PieceId; 2],
    ) -> Option<PieceId> {
        let own = self.label(lattice, grid, ends[side]);
        let Some(piece) = queue.pop().map(|entry| PieceId(entry as u32)) else {
            self.states[own as usize] = State::Closed;
            return None;
        };
        match self.root(piece) {
            Some(root) => self.join(own, root),
            None => self.mark(lattice, grid, piece, own),
        }
        let target = lattice.chunk_at(ends[1 - side].chunk());
        for nth in 0..self.graph.piece(piece).neighbours.len() {
            let next = self.graph.piece(piece).neighbours[nth];
            if std::mem::replace(&mut self.graph.piece(next).seen[side], self.searches) != self.searches {
                let (column, row) = lattice.chunk_at(next.chunk());
                let nearness = !((column - target.0).pow(2) + (row - target.1).pow(2)) as u32;
                queue.push(u64::from(nearness) << 32 | u64::from(next.0));
            }
        }
        Some(piece)
    }

    #[inline(never)]
    fn mark(&mut self, lattice: &mut Lattice, grid: &Grid, piece: PieceId, label: u32) {
        if !self.graph.is_wired(piece.chunk()) {
            self.graph.wire(lattice, grid, piece.chunk());
        }
        self.graph.piece(piece).label = label;
    }

    #[inline(never)]
    fn root(&mut self, piece: PieceId) -> Option<u32> {
        let label = self.graph.piece(piece).label;
        let root = (label != UNLABELLED).then(|| self.sets.root(label))?;
        (self.states[root as usize] != State::Doubted).then_some(root)
    }

    #[inline(never)]
    fn state(&mut self, piece: PieceId) -> Option<State> {
        self.root(piece).map(|root| self.states[root as usize])
    }

    #[inline(never)]
    fn join(&mut self, first: u32, second: u32) {
        let closed = [first, second].map(|set| self.states[self.sets.root(set) as usize]).contains(&State::Closed);
        self.states[self.sets.join(first, second) as usize] = if closed { State::Closed } else { State::Partial };
    }
}
