//! The links that have been proved on one ground, shared by all walkers of a kind.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::coast::Coasting;
use super::lattice::{Lattice, Place};
use super::moves::Group;
use super::pilot::Link;
use super::prover::Prover;
use crate::geometry::{Aabb, Cursor, Dirty, Rect};
use crate::query::{Edges, Ground};

/// Links are kept for this many kinds of walker, in an LRU list.
const MOST_KINDS: usize = 16;
/// Past this many groups of links, a kind's are all forgotten.
const MOST_GROUPS: usize = 1 << 20;

/// The latest last.
#[derive(Debug, Default)]
pub(crate) struct Graphs(Vec<Graph>);

#[derive(Debug)]
pub(super) struct Graph {
    pub lattice: Lattice,
    frame: Frame,
    cursor: Cursor,
    /// Indices into `proofs` and `swept`. A place's landings have no group.
    known: FxHashMap<(Place, Option<Group>), usize>,
    proofs: Vec<Proof>,
    /// What each proof rests on, failed moves included. Empty once an edit has touched it.
    swept: Vec<Aabb>,
    coasting: Coasting,
}

/// What a walker meets of a ground that is not in its change log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Frame(Rect, Edges);

/// One group of links from one place, or else the guess at its landings.
#[derive(Debug, Default)]
pub(super) struct Proof {
    pub links: Vec<Link>,
    pub landings: Vec<Place>,
    /// The steps that proving it takes.
    pub work: u32,
    /// A hash of the place, the group and what was found.
    pub digest: u64,
}

impl Frame {
    pub fn of(ground: &dyn Ground) -> Self {
        Self(ground.bounds(), ground.edges())
    }
}

impl Graphs {
    /// The graph of a lattice, less the links that edits have touched.
    pub(super) fn select(&mut self, ground: &dyn Ground, lattice: &Lattice) -> &mut Graph {
        let index = self.0.iter().rposition(|graph| graph.lattice == *lattice).unwrap_or_else(|| {
            self.0.drain(..self.0.len().saturating_sub(MOST_KINDS - 1));
            self.0.push(Graph::new(ground, *lattice));
            self.0.len() - 1
        });
        self.0[index..].rotate_left(1);
        let last = self.0.len() - 1;
        self.0[last].catch_up(ground);
        &mut self.0[last]
    }
}

impl Graph {
    fn new(ground: &dyn Ground, lattice: Lattice) -> Self {
        let (cursor, known, proofs, swept) = Default::default();
        Self { lattice, frame: Frame::of(ground), cursor, known, proofs, swept, coasting: Coasting::new() }
    }

    pub fn prover<'a>(&'a mut self, ground: &'a dyn Ground) -> Prover<'a> {
        Prover::new(ground, &self.lattice, &mut self.coasting)
    }

    /// The links of a group from a place, proved now if need be.
    pub fn proof(&mut self, ground: &dyn Ground, from: Place, group: Group) -> &Proof {
        self.look_up(ground, from, Some(group))
    }

    /// Where leaps from a place seem able to land.
    pub fn guess(&mut self, ground: &dyn Ground, from: Place) -> &Proof {
        self.look_up(ground, from, None)
    }

    fn look_up(&mut self, ground: &dyn Ground, from: Place, group: Option<Group>) -> &Proof {
        if self.proofs.len() == MOST_GROUPS {
            self.forget();
        }
        let index = *self.known.entry((from, group)).or_insert(self.proofs.len());
        if index == self.proofs.len() {
            self.proofs.push(Proof::default());
            self.swept.push(Aabb::EMPTY);
        }
        if self.swept[index].is_empty() {
            let mut prover = self.prover(ground);
            let (links, landings) = match group {
                Some(group) => (prover.links(from, group), Vec::new()),
                None => (Vec::new(), prover.landings(from)),
            };
            let (work, swept, digest) = (prover.work, prover.swept(), digest((from, group), (&links, &landings)));
            (self.proofs[index], self.swept[index]) = (Proof { links, landings, work, digest }, swept);
        }
        &self.proofs[index]
    }

    fn catch_up(&mut self, ground: &dyn Ground) {
        let frame = Frame::of(ground);
        let is_same = std::mem::replace(&mut self.frame, frame) == frame;
        let (Dirty::Regions(regions), true) = (ground.change_log().since(&mut self.cursor), is_same) else {
            return self.forget();
        };
        let edits: Vec<_> =
            regions.map(|cells| ground.area_of(cells)).map(|area| Aabb::between(area.min(), area.max())).collect();
        if edits.is_empty() {
            return;
        }
        let all = edits.iter().fold(Aabb::EMPTY, |all, &edit| all.union(edit));
        for swept in &mut self.swept {
            if swept.meets(all) && edits.iter().any(|&edit| swept.meets(edit)) {
                *swept = Aabb::EMPTY;
            }
        }
    }

    fn forget(&mut self) {
        (self.known, self.proofs, self.swept) = Default::default();
    }
}

/// Followers act on whether two digests are equal, so it does not matter that 32-bit targets compute other numbers.
/// Their hash is half as wide, though, so two are taken.
fn digest(key: (Place, Option<Group>), found: (&[Link], &[Place])) -> u64 {
    FxBuildHasher.hash_one((key, found)) ^ FxBuildHasher.hash_one((found, key, 1u8)) << 32
}
