//! Connected components of the lattice, labelled on demand with union-find and repaired after edits.
//!
//! Each chunk is cut into `patches`, its own connected parts, and components are sets of patches. A query runs a
//! bidirectional best-first search over patches, which stops when the two sides meet or one runs out. So a sealed room
//! costs what the room costs, however large the map around it.
//!
//! Invariant: patches whose labels are in one set are joined through labelled patches, and a set that is marked closed is
//! a whole component. So two patches are known to connect if they share a set, and known not to if either's is closed.
//!
//! Union-find cannot split a set. After an edit, if every old contact between patches survives, new ones are simply
//! joined. Otherwise the patches around the edit are searched for each other with their old set ignored: parts that were
//! cut off get new sets, and the one part that was not searched to its end keeps the old one.

mod patches;

use std::collections::BinaryHeap;

pub(crate) use self::patches::{PatchGraph, PatchId};
use self::patches::{Patches, UNLABELLED};
use crate::geometry::{Region, UnionFind};
use crate::nav::clearance::Lattice;
use crate::nav::space::Space;

/// Past this many changed chunks at once, labelling again on demand is quicker than repairing.
const MOST_REPAIRS: usize = 256;
/// Labels are never reused, so after this many they are all dropped.
const MOST_LABELS: usize = 1 << 18;
/// The work charged for visiting one patch.
const VISIT_WORK: u64 = 3;

/// The work limit was reached. What was built is kept, so asking again gets further.
#[derive(Debug)]
pub(crate) struct OutOfWork;

/// What is known of which patches connect.
#[derive(Debug, Default)]
pub(crate) struct Components {
    pub graph: PatchGraph,
    sets: UnionFind,
    /// By root.
    states: Vec<State>,
    searches: u32,
    /// The ends and queues of the latest search, if it ran out of work.
    paused: Option<([PatchId; 2], [BinaryHeap<u64>; 2])>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Partial,
    Closed,
    /// An edit may have split it. Its patches count as unlabelled until that is settled.
    Suspect,
}

impl Components {
    /// Whether two patches are in one component.
    pub fn connects(
        &mut self,
        lattice: &mut Lattice,
        space: &Space,
        ends: [PatchId; 2],
        limit: u64,
    ) -> Result<bool, OutOfWork> {
        if ends[0] == ends[1] {
            return Ok(true);
        }
        let mut roots = [0; 2];
        for side in 0..2 {
            // A first label builds the chunks all round its patch.
            let before = lattice.work;
            roots[side] = self.label(lattice, space, ends[side]);
            if lattice.work > before.max(limit) {
                return Err(OutOfWork);
            }
        }
        if roots[0] == roots[1] || roots.iter().any(|&root| self.states[root as usize] == State::Closed) {
            return Ok(roots[0] == roots[1]);
        }
        let paused = self.paused.take().filter(|paused| paused.0 == ends);
        let mut queues = paused.map_or_else(|| self.begin(ends), |paused| paused.1);
        for side in [0, 1].into_iter().cycle() {
            let before = lattice.work + VISIT_WORK;
            if self.visit(lattice, space, &mut queues[side], side, ends).is_none() {
                break;
            }
            if self.sets.root(roots[0]) == self.sets.root(roots[1]) {
                return Ok(true);
            }
            // It stops only after it has built something, since another query may drop what is paused.
            if lattice.work > before.max(limit) {
                self.paused = Some((ends, queues));
                return Err(OutOfWork);
            }
        }
        Ok(false)
    }

    /// Every patch of a component, unless there are more than `most`.
    pub fn whole(&mut self, lattice: &mut Lattice, space: &Space, start: PatchId, most: usize) -> Option<Vec<PatchId>> {
        self.label(lattice, space, start);
        let [mut queue, _] = self.begin([start; 2]);
        let mut patches = Vec::new();
        while let Some(patch) = self.visit(lattice, space, &mut queue, 0, [start; 2]) {
            patches.push(patch);
            if patches.len() > most {
                return None;
            }
        }
        Some(patches)
    }

    /// Labels patches until equal labels mean one component. Any two regions differ by one of them being closed, so
    /// at most one is left partial: this gives a patch of that one.
    pub fn settle(&mut self, lattice: &mut Lattice, space: &Space, patches: &[PatchId]) -> Option<PatchId> {
        let mut partial = None;
        for &patch in patches {
            let other = *partial.get_or_insert(patch);
            self.connects(lattice, space, [patch, other], u64::MAX).ok();
            partial = [other, patch].into_iter().find(|&patch| self.state(patch) != Some(State::Closed));
        }
        partial
    }

    /// The root of a patch's set, which is a new one if it had none.
    pub fn label(&mut self, lattice: &mut Lattice, space: &Space, patch: PatchId) -> u32 {
        self.root(patch).unwrap_or_else(|| {
            self.states.push(State::Partial);
            let root = self.sets.add();
            self.mark(lattice, space, patch, root);
            root
        })
    }

    /// Catches up with chunks that the lattice has dropped.
    pub fn repair(&mut self, lattice: &mut Lattice, space: &Space, changed: &[usize]) {
        self.paused = None;
        let mut old = Vec::new();
        for &index in changed {
            if let Some(patches) = self.graph.chunks.take(index) {
                lattice.bytes -= patches.bytes();
                old.push((index, patches));
            }
        }
        if changed.len() > MOST_REPAIRS || self.sets.parents.len() > MOST_LABELS {
            return self.forget_labels();
        }
        // A chunk that no label is in or beside can wait until it is asked for.
        let (mut fresh, mut beside) = (Vec::new(), Vec::new());
        for &index in changed {
            let (column, row) = lattice.chunk_at(index);
            let mut matters = old.iter().any(|(other, patches)| *other == index && patches.has_neighbours);
            for chunk in Region::<()>::sized(column - 1, row - 1, 3, 3).positions() {
                let neighbour = lattice.index(chunk);
                matters |= self.graph.has_neighbours(neighbour);
                if self.graph.has_neighbours(neighbour) && !beside.contains(&neighbour) {
                    beside.push(neighbour);
                }
            }
            fresh.extend(matters.then_some(index));
        }
        beside.iter().chain(&fresh).for_each(|&index| self.graph.find_neighbours(lattice, space, index));
        self.relabel(lattice, space, &old, &fresh);
    }

    fn relabel(&mut self, lattice: &mut Lattice, space: &Space, old: &[(usize, Box<Patches>)], fresh: &[usize]) {
        let mut contacts = Vec::new();
        for &index in fresh {
            for (number, patch) in self.graph.chunk(lattice, space, index).list.iter().enumerate() {
                contacts.extend(patch.neighbours.iter().map(|&other| (PatchId::new(index, number), other)));
            }
        }
        // A closed set stays closed unless a new patch leads out of it, to something not known in full.
        let (mut closed, mut leaks) = (Vec::new(), Vec::new());
        for &(patch, other) in &contacts {
            if self.state(other) != Some(State::Closed) && !fresh.contains(&other.chunk()) {
                leaks.push(patch);
            }
        }
        let old_contacts = old.iter().flat_map(|(_, patches)| &patches.list).flat_map(|patch| &patch.neighbours);
        let mut border = Vec::new();
        for &patch in old_contacts.chain(contacts.iter().map(|(_, other)| other)) {
            if old.iter().all(|(index, _)| *index != patch.chunk())
                && let Some(root) = self.root(patch)
            {
                border.push((root, patch));
                if std::mem::replace(&mut self.states[root as usize], State::Partial) == State::Closed {
                    closed.push(root);
                }
            }
        }
        if !self.keeps_every_contact(lattice, space, old) {
            self.split(lattice, space, border);
        }
        for (patch, other) in contacts {
            let root = self.label(lattice, space, patch);
            if let Some(other) = self.root(other) {
                self.join(root, other);
            }
        }
        for root in closed {
            self.states[self.sets.root(root) as usize] = State::Closed;
        }
        for patch in leaks {
            let root = self.label(lattice, space, patch);
            self.states[root as usize] = State::Partial;
        }
    }

    /// Whether each old patch has a successor that touches those of all its neighbours, so that no component has split.
    fn keeps_every_contact(&mut self, lattice: &mut Lattice, space: &Space, old: &[(usize, Box<Patches>)]) -> bool {
        let mut successor =
            |graph: &mut PatchGraph, id: PatchId| match old.iter().find(|(index, _)| *index == id.chunk()) {
                Some((_, patches)) => graph.patch_of(lattice, space, patches.list[id.number()].seed),
                None => Some(id),
            };
        for (index, patches) in old {
            for (number, patch) in patches.list.iter().enumerate() {
                for &other in &patch.neighbours {
                    let successors =
                        (successor(&mut self.graph, PatchId::new(*index, number)), successor(&mut self.graph, other));
                    let (Some(here), Some(there)) = successors else { return false };
                    if here != there && !self.graph.patch(here).neighbours.contains(&there) {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// Checks that the patches around an edit that shared a set still connect. Parts that were cut off get sets of their
    /// own, and the one part that was not searched to its end keeps the old set.
    fn split(&mut self, lattice: &mut Lattice, space: &Space, mut border: Vec<(u32, PatchId)>) {
        border.iter().for_each(|&(root, _)| self.states[root as usize] = State::Suspect);
        let mut successors = Vec::new();
        while let Some(&(root, _)) = border.last() {
            let patches: Vec<_> = border.iter().filter(|entry| entry.0 == root).map(|entry| entry.1).collect();
            border.retain(|entry| entry.0 != root);
            let successor = self.settle(lattice, space, &patches);
            successors.push((root, successor.map(|patch| self.label(lattice, space, patch))));
        }
        for (root, successor) in successors {
            self.states[root as usize] = State::Partial;
            self.join(root, successor.unwrap_or(root));
        }
    }

    fn forget_labels(&mut self) {
        (self.sets, self.states, self.searches) = Default::default();
        for patches in self.graph.chunks.values_mut() {
            patches.has_neighbours = false;
            patches.list.iter_mut().for_each(|patch| (patch.label, patch.seen) = (UNLABELLED, [0; 2]));
        }
    }

    fn begin(&mut self, ends: [PatchId; 2]) -> [BinaryHeap<u64>; 2] {
        (self.searches, self.paused) = (self.searches.wrapping_add(1), None);
        [0, 1].map(|side| {
            self.graph.patch(ends[side]).seen[side] = self.searches;
            BinaryHeap::from(vec![u64::from(ends[side].0)])
        })
    }

    /// Adds the queued patch that is nearest the other end to this end's set. With none left, the set is closed.
    fn visit(
        &mut self,
        lattice: &mut Lattice,
        space: &Space,
        queue: &mut BinaryHeap<u64>,
        side: usize,
        ends: [PatchId; 2],
    ) -> Option<PatchId> {
        let own = self.label(lattice, space, ends[side]);
        let Some(patch) = queue.pop().map(|entry| PatchId(entry as u32)) else {
            self.states[own as usize] = State::Closed;
            return None;
        };
        match self.root(patch) {
            Some(root) => self.join(own, root),
            None => self.mark(lattice, space, patch, own),
        }
        lattice.work += VISIT_WORK;
        let target = lattice.chunk_at(ends[1 - side].chunk());
        for nth in 0..self.graph.patch(patch).neighbours.len() {
            let next = self.graph.patch(patch).neighbours[nth];
            if std::mem::replace(&mut self.graph.patch(next).seen[side], self.searches) != self.searches {
                let (column, row) = lattice.chunk_at(next.chunk());
                let nearness = !((column - target.0).pow(2) + (row - target.1).pow(2)) as u32;
                queue.push(u64::from(nearness) << 32 | u64::from(next.0));
            }
        }
        Some(patch)
    }

    fn mark(&mut self, lattice: &mut Lattice, space: &Space, patch: PatchId, label: u32) {
        if !self.graph.has_neighbours(patch.chunk()) {
            self.graph.find_neighbours(lattice, space, patch.chunk());
        }
        self.graph.patch(patch).label = label;
    }

    fn root(&mut self, patch: PatchId) -> Option<u32> {
        let label = self.graph.patch(patch).label;
        let root = (label != UNLABELLED).then(|| self.sets.root(label))?;
        (self.states[root as usize] != State::Suspect).then_some(root)
    }

    fn state(&mut self, patch: PatchId) -> Option<State> {
        self.root(patch).map(|root| self.states[root as usize])
    }

    fn join(&mut self, first: u32, second: u32) {
        let closed = [first, second].map(|set| self.states[self.sets.root(set) as usize]).contains(&State::Closed);
        self.states[self.sets.join(first, second) as usize] = if closed { State::Closed } else { State::Partial };
    }
}
