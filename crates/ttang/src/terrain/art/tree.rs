//! A persistent 64-ary tree of the art's tiles: a quadtree that splits 8 × 8 ways, with path copying.

use std::sync::Arc;

use super::{Block, Moved, Paint};
use crate::geometry::CellRect;

/// The bytes of an `Arc`'s two counts.
const COUNTERS: usize = 2 * size_of::<usize>();

/// The art's tiles, in a tree that branches 8 × 8 ways. A clone shares all of it, and a change copies one path.
#[derive(Clone, Debug)]
pub(in crate::terrain) struct Tree {
    root: Node,
    depth: u32,
    bytes: usize,
}

/// What a square of tiles shows.
#[derive(Clone, Debug)]
pub(in crate::terrain) enum Node {
    /// The picture or texture that the terrain was made from.
    Base,
    Clear,
    Paint(Paint),
    /// Part of a base, carried here by a piece of ground.
    Moved(Arc<Moved>),
    /// One tile.
    Pixels(Arc<Block>),
    Branch(Arc<[Node; 64]>),
}

/// The square of `8^level` tiles a side whose top left tile is (x, y).
#[derive(Clone, Copy, Debug)]
pub(in crate::terrain) struct Place {
    pub(in crate::terrain) level: u32,
    pub(in crate::terrain) x: i32,
    pub(in crate::terrain) y: i32,
}

impl Tree {
    /// Untouched art of up to `side` tiles each way.
    pub(in crate::terrain) fn new(side: u32) -> Self {
        Self { root: Node::Base, depth: side.next_power_of_two().trailing_zeros().div_ceil(3), bytes: 0 }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn top(&self) -> Place {
        Place { level: self.depth, x: 0, y: 0 }
    }

    /// Visits the squares that touch `tiles`, from the top down, entering those for which `enter` returns true.
    pub(super) fn walk<'a>(&'a self, tiles: CellRect, enter: &mut dyn FnMut(Place, &'a Node) -> bool) {
        if tiles.intersects(self.top().tiles()) {
            self.root.walk(self.top(), tiles, enter);
        }
    }

    pub(super) fn tile(&self, place: Place) -> &Node {
        (0..self.depth).rev().fold(&self.root, |node, level| node.child(place.slot(level)))
    }

    pub(super) fn set(&mut self, place: Place, node: Node) {
        self.bytes += node.bytes(place.level);
        self.root.set(self.depth, place, node, &mut self.bytes);
    }

    /// Reports this tree's squares, never branches, that are not shared with another of the same depth.
    pub(in crate::terrain) fn differences(&self, other: &Self, report: &mut dyn FnMut(Place, &Node)) {
        self.root.differences(&other.root, self.top(), report);
    }
}

impl Node {
    fn child(&self, slot: usize) -> &Self {
        if let Self::Branch(children) = self { &children[slot] } else { self }
    }

    fn walk<'a>(&'a self, place: Place, tiles: CellRect, enter: &mut dyn FnMut(Place, &'a Self) -> bool) {
        if !enter(place, self) || place.level == 0 {
            return;
        }
        let (level, part) = (place.level - 1, tiles.intersection(place.tiles()));
        for y in part.y0 >> (3 * level)..=(part.y1 - 1) >> (3 * level) {
            for x in part.x0 >> (3 * level)..=(part.x1 - 1) >> (3 * level) {
                let child = Place { level, x: x << (3 * level), y: y << (3 * level) };
                self.child(child.slot(level)).walk(child, tiles, enter);
            }
        }
    }

    fn set(&mut self, level: u32, place: Place, node: Self, bytes: &mut usize) {
        if level > place.level {
            if !matches!(self, Self::Branch(_)) {
                *self = Self::Branch(Arc::new(std::array::from_fn(|_| self.clone())));
                *bytes += size_of::<[Self; 64]>() + COUNTERS;
            }
            let Self::Branch(children) = self else { return };
            let (children, slot) = (Arc::make_mut(children), place.slot(level - 1));
            children[slot].set(level - 1, place, node, bytes);
            if matches!(children[slot], Self::Clear) && children.iter().all(|child| matches!(child, Self::Clear)) {
                *bytes -= std::mem::replace(self, Self::Clear).bytes(level);
            }
        } else {
            *bytes -= std::mem::replace(self, node).bytes(level);
        }
    }

    fn differences(&self, other: &Self, place: Place, report: &mut dyn FnMut(Place, &Self)) {
        match (self, other) {
            (Self::Base, Self::Base) | (Self::Clear, Self::Clear) => {}
            (Self::Paint(ours), Self::Paint(theirs)) if ours.is(theirs) => {}
            (Self::Moved(ours), Self::Moved(theirs)) if ours == theirs => {}
            (Self::Pixels(ours), Self::Pixels(theirs)) if Arc::ptr_eq(ours, theirs) => {}
            (Self::Branch(ours), Self::Branch(theirs)) if Arc::ptr_eq(ours, theirs) => {}
            (Self::Branch(_), _) | (Self::Base, Self::Branch(_)) => {
                let level = place.level - 1;
                for slot in 0..64 {
                    let child = Place {
                        level,
                        x: place.x + ((slot % 8) << (3 * level)),
                        y: place.y + ((slot / 8) << (3 * level)),
                    };
                    self.child(slot as usize).differences(other.child(slot as usize), child, report);
                }
            }
            _ => report(place, self),
        }
    }

    /// Moved art counts as the tiles that a save makes of it, so that whatever is within the limit can be loaded.
    fn bytes(&self, level: u32) -> usize {
        match self {
            Self::Pixels(_) | Self::Moved(_) => (size_of::<Block>() + COUNTERS) << (6 * level),
            Self::Branch(children) => {
                size_of::<[Self; 64]>() + COUNTERS + children.iter().map(|child| child.bytes(level - 1)).sum::<usize>()
            }
            _ => 0,
        }
    }
}

impl Place {
    pub(super) fn tiles(self) -> CellRect {
        let side = 1 << (3 * self.level);
        CellRect::new(self.x, self.y, self.x + side, self.y + side)
    }

    /// Which child of that level holds this place.
    fn slot(self, level: u32) -> usize {
        ((self.y >> (3 * level) & 7) << 3 | self.x >> (3 * level) & 7) as usize
    }
}
