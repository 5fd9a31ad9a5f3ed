//! FloodFill fill from many seeds at once, over the graph of [`Patches`]. A union-find merges the fills that meet, and each
//! fill goes only as far as it is told, so that a search can stop as soon as its question is answered.

use std::collections::VecDeque;

use super::patches::{NONE, Patches, key};
use super::piece::Piece;
use crate::geometry::UnionFind;
use crate::terrain::{Mask, Terrain};

/// Ground that is known to be joined, and may be joined to more.
#[derive(Default)]
pub(super) struct Part {
    pub cells: u32,
    /// How many of those would float by themselves, which is all but the carried ones.
    pub buoyant: u32,
    pub anchored: bool,
    /// Its first patch in the map's order, as the tile's key and the patch's number, inverted so that more is earlier.
    pub rank: (u32, u32),
    /// The patches whose neighbours are still to be looked at. Those that lead down are first, as anchors lie there.
    frontier: VecDeque<u32>,
}

/// Several flood fills over one mask, which merge where they meet and go only as far as they are told.
pub(super) struct FloodFill<'a> {
    pub patches: Patches<'a>,
    /// A part that has merged into another is left empty.
    pub parts: Vec<Part>,
    sets: UnionFind,
    /// For each patch, the part that claimed it.
    owners: Vec<u32>,
    found: Vec<u32>,
}

impl Part {
    /// Whether it may yet turn out to be larger or anchored.
    pub fn is_open(&self) -> bool {
        !self.anchored && !self.frontier.is_empty()
    }

    /// Whether all of it is known, and nothing holds it.
    pub fn is_adrift(&self) -> bool {
        !self.anchored && self.frontier.is_empty() && self.cells > 0
    }
}

impl<'a> FloodFill<'a> {
    pub fn new(terrain: &'a Terrain, masks: [&'a Mask; 2]) -> Self {
        let patches = Patches::new(terrain, masks);
        Self { patches, parts: Vec::new(), sets: UnionFind::default(), owners: Vec::new(), found: Vec::new() }
    }

    /// The part that has the patch, which is a new one if none had.
    pub fn seed(&mut self, patch: u32) -> u32 {
        self.owner(patch).unwrap_or_else(|| {
            self.parts.push(Part::default());
            let part = self.sets.add();
            self.claim(part, patch, true);
            part
        })
    }

    /// The part that this one has merged into, or itself.
    pub fn current(&mut self, part: u32) -> u32 {
        self.sets.root(part)
    }

    /// Merges the parts that touch, without labelling another tile.
    pub fn merge_neighbours(&mut self) {
        for patch in 0..self.owners.len() as u32 {
            if let Some(part) = self.owner(patch) {
                self.patches.neighbours(patch, false, &mut self.found);
                while let Some(other) = self.found.pop() {
                    if let Some(other) = self.owner(other) {
                        self.merge(part, other);
                    }
                }
            }
        }
    }

    /// Extends a part while it is open and has fewer than `enough` cells. Gives the part that it is then.
    pub fn grow(&mut self, part: u32, enough: u32) -> u32 {
        let mut part = self.current(part);
        let mut found = std::mem::take(&mut self.found);
        while let Part { anchored: false, cells, frontier, .. } = &mut self.parts[part as usize]
            && *cells < enough
            && let Some(patch) = frontier.pop_front()
        {
            self.patches.neighbours(patch, true, &mut found);
            for other in found.drain(..) {
                let is_lower = self.patches.all[other as usize].tile.1 > self.patches.all[patch as usize].tile.1;
                match self.owner(other) {
                    Some(owner) if owner != part => part = self.merge(part, owner),
                    Some(_) => {}
                    None => self.claim(part, other, is_lower),
                }
            }
        }
        self.found = found;
        part
    }

    /// Gathers patches into `count` pieces. `assign` says which piece a part goes to, if any.
    pub fn gather(&mut self, count: usize, assign: &dyn Fn(u32) -> Option<usize>) -> Vec<Piece> {
        let mut members = vec![Vec::new(); count];
        for patch in 0..self.owners.len() as u32 {
            if let Some(piece) = self.owner(patch).and_then(assign) {
                members[piece].push(patch);
            }
        }
        members.iter().filter_map(|members| Piece::of(&self.patches, members)).collect()
    }

    fn owner(&mut self, patch: u32) -> Option<u32> {
        let owner = *self.owners.get(patch as usize).filter(|&&owner| owner != NONE)?;
        Some(self.sets.root(owner))
    }

    fn claim(&mut self, part: u32, patch: u32, urgent: bool) {
        self.owners.resize(self.patches.all.len(), NONE);
        self.owners[patch as usize] = part;
        let (part, claimed) = (&mut self.parts[part as usize], &self.patches.all[patch as usize]);
        part.cells += claimed.cells;
        part.buoyant += claimed.cells - claimed.carried;
        part.rank = part.rank.max((!key(claimed.tile), !patch));
        part.anchored |= claimed.anchored;
        if urgent { part.frontier.push_front(patch) } else { part.frontier.push_back(patch) }
    }

    fn merge(&mut self, a: u32, b: u32) -> u32 {
        let (a, b) = (self.sets.root(a), self.sets.root(b));
        let (kept, merged) = (self.sets.join(a, b), a.max(b));
        if kept != merged {
            let mut merged = std::mem::take(&mut self.parts[merged as usize]);
            let part = &mut self.parts[kept as usize];
            if part.frontier.len() < merged.frontier.len() {
                std::mem::swap(&mut part.frontier, &mut merged.frontier);
            }
            merged.frontier.into_iter().for_each(|patch| part.frontier.push_back(patch));
            part.cells += merged.cells;
            part.buoyant += merged.buoyant;
            part.rank = part.rank.max(merged.rank);
            part.anchored |= merged.anchored;
        }
        kept
    }
}
