//! What one search knows of each node, in flat arrays that grow by a page for each chunk that it enters.

use super::prices::{Graph, LINKED, Prices, local};
use crate::nav::clearance::{ChunkTable, Node};

/// A node's mark is its price so far, plus `OPEN` until it has been expanded at that price.
pub(super) const OPEN: i64 = 1;
pub(super) const UNSEEN: i64 = i64::MAX - 1;
/// No price is lower, so no step ever leads here.
pub(super) const AVOIDED: i64 = -2;
/// The memory of a search over more nodes than this is not kept for the next.
const MOST_KEPT: usize = 1 << 21;

/// A node's place in the arrays: 4,096 times its page, plus its place in its chunk.
pub(super) type Id = u32;

#[derive(Debug, Default)]
pub(super) struct Marks {
    pub marks: Vec<i64>,
    /// Each node's word, as it was when the search came to its chunk.
    pub words: Vec<u32>,
    pub pages: Vec<Page>,
    /// The first id of each chunk that has a page.
    firsts: ChunkTable<Id>,
    /// The nodes that are not lattice points. They have pages of their own.
    pockets: Vec<(Node, Id)>,
    /// Nodes expanded and chunks priced since the search began.
    pub work: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Page {
    /// Its first node.
    pub corner: (i32, i32),
    /// Its chunk's index, or none for a page of pockets.
    pub chunk: Option<u32>,
}

impl Marks {
    pub fn clear(&mut self) {
        if self.marks.len() > MOST_KEPT {
            *self = Self::default();
        }
        self.pages.drain(..).filter_map(|page| page.chunk).for_each(|chunk| drop(self.firsts.take(chunk as usize)));
        self.marks.clear();
        self.words.clear();
        self.pockets.clear();
        self.work = 0;
    }

    /// The id of a node within the graph's extent, if the search has been to its chunk.
    #[inline]
    pub fn find(&self, prices: &Prices, node: Node) -> Option<Id> {
        if node.is_pocket() {
            return self.pockets.iter().find(|pocket| pocket.0 == node).map(|pocket| pocket.1);
        }
        let (x, y) = node.xy();
        self.firsts.get(prices.index(node.chunk())).map(|first| first + local(x, y) as Id)
    }

    /// The id of a node within the graph's extent.
    #[inline]
    pub fn id(&mut self, prices: &mut Prices, graph: &mut dyn Graph, node: Node) -> Id {
        self.find(prices, node).unwrap_or_else(|| self.add(prices, graph, node))
    }

    #[inline(always)]
    pub fn node(&self, id: Id) -> Node {
        match self.pages[id as usize / 4096] {
            Page { corner: (x, y), chunk: Some(_) } => Node::at(x + id as i32 % 64, y + id as i32 / 64 % 64),
            _ => self.pockets.iter().find(|pocket| pocket.1 == id).map_or(Node::default(), |pocket| pocket.0),
        }
    }

    /// The price of the cheapest way to a node that has been found.
    #[inline]
    pub fn price(&self, id: Id) -> Option<i64> {
        Some(self.marks[id as usize] & !OPEN).filter(|price| (0..UNSEEN).contains(price))
    }

    #[cold]
    fn add(&mut self, prices: &mut Prices, graph: &mut dyn Graph, node: Node) -> Id {
        let ((x, y), first) = (node.xy(), self.marks.len() as Id);
        let spare = self.pockets.last().map(|last| last.1 + 1).filter(|id| id % 4096 != 0 && node.is_pocket());
        let chunk = (!node.is_pocket()).then(|| prices.index(node.chunk()) as u32);
        if spare.is_none() {
            self.pages.push(Page { corner: (x & !63, y & !63), chunk });
            self.marks.resize(self.marks.len() + 4096, UNSEEN);
        }
        let Some(chunk) = chunk else {
            self.words.resize(self.marks.len(), LINKED);
            self.pockets.push((node, spare.unwrap_or(first)));
            return spare.unwrap_or(first);
        };
        self.words.extend_from_slice(prices.words(graph, node.chunk(), &mut self.work));
        self.firsts.get_or_insert_with(chunk as usize, || Box::new(first));
        first + local(x, y) as Id
    }
}
