//! What each step of a graph costs, as whole numbers, so that equal ways tie exactly.
//!
//! A step is priced in two halves, one at each end. A node's eight halves are its class, and a map has few classes, so a
//! node takes one word: its class, and a bit for each step that may be taken.

use super::landmarks::Landmarks;
use crate::geometry::Region;
use crate::geometry::bits::unpack;
use crate::geometry::scalar::{greater, limit};
use crate::nav::clearance::{ChunkTable, Chunks, Node};

/// The bit of a node's word that says links start there. Below it are the steps.
pub(super) const LINKED: u32 = 1 << 8;
/// The bit that says it is on the edge of its chunk. Above it is the class.
pub(super) const EDGE: u32 = 1 << 9;
pub(super) const CLASS_SHIFT: u32 = 10;
/// Sums are kept from overflowing for a way of this many steps, which is the longest in the largest grid.
const MOST_STEPS: u64 = 1 << 24;
/// Classes are never dropped one by one, so past this many the prices start again.
const MOST_CLASSES: usize = 1 << 20;
/// The work charged for pricing a chunk.
const PRICING_WORK: u64 = 512;

/// A word for each node of a chunk, row by row.
pub(crate) type Words = [u32; 4096];

/// Nodes on a square lattice, with steps between neighbours that can be taken both ways at one price.
pub(crate) trait Graph {
    /// Writes the word of each node of a chunk, and gives the work that this took.
    fn fill(&mut self, chunk: (i32, i32), palette: &mut Palette, words: &mut Words) -> u64;

    /// Visits the other end and the cost of each longer way that starts at a node. Each has a twin that leads back.
    fn each_link(&mut self, _node: Node, _visit: &mut dyn FnMut(Node, f64)) {}
}

/// All that searches share about one graph.
#[derive(Debug)]
pub(crate) struct Prices {
    pub palette: Palette,
    /// The chunks that hold every node. They begin at (0, 0).
    pub(super) extent: Region<Chunks>,
    chunks: ChunkTable<Words>,
    /// How many of them are priced.
    pub(super) count: usize,
    pub(super) landmarks: Landmarks,
}

/// The classes of node.
#[derive(Debug)]
pub(crate) struct Palette {
    /// The least and the most that a unit of length costs.
    pub range: (f64, f64),
    /// The length of each of the [`STEPS`](crate::geometry::compass::STEPS). It is zero for one that is never taken.
    lengths: [f64; 8],
    /// The price of a cost of 1. It is a power of two.
    pub scale: f64,
    /// Each class's halves. They are even, which leaves searches a bit for their own use. Class 0 is the cheapest.
    pub(super) halves: Vec<[i64; 8]>,
    /// A hash table of classes, with linear probing.
    slots: Vec<u32>,
}

/// Where steps may be taken around one chunk. Each has a row for y from −1 to 64, with bit 0 at x = −1.
pub(crate) struct Steps {
    /// To the right.
    pub across: [u128; 66],
    pub down: [u128; 66],
    /// Down and to the right.
    pub falling: [u128; 66],
    /// Between the node to the right and the node below.
    pub rising: [u128; 66],
}

impl Prices {
    pub fn new(extent: Region<Chunks>, lengths: [f64; 8], range: (f64, f64)) -> Self {
        let steps = (4096 * extent.area()).clamp(1, MOST_STEPS) as f64;
        let most = (1u64 << 61) as f64 / (steps * range.1 * lengths.into_iter().fold(0.0, greater));
        let scale = f64::from_bits(most.to_bits() & f64::INFINITY.to_bits());
        let mut palette = Palette { range, lengths, scale, halves: Vec::new(), slots: vec![u32::MAX; 16] };
        palette.class(&[range.0; 8]);
        Self { palette, extent, chunks: ChunkTable::default(), count: 0, landmarks: Landmarks::default() }
    }

    /// Whether it still serves a ground whose costs have this range.
    pub fn suits(&self, range: (f64, f64)) -> bool {
        self.palette.range == range && self.palette.halves.len() < MOST_CLASSES
    }

    /// Drops what an edit of these chunks may have changed.
    pub fn forget(&mut self, chunks: Region<Chunks>) {
        for chunk in chunks.intersection(self.extent).positions() {
            if self.chunks.take(self.index(chunk)).is_some() {
                (self.count, self.landmarks) = (self.count - 1, Landmarks::default());
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.count * size_of::<Words>() + self.palette.halves.len() * 72 + self.landmarks.bytes()
    }

    /// For a chunk within the extent.
    #[inline(always)]
    pub(super) fn index(&self, (column, row): (i32, i32)) -> usize {
        (row * self.extent.x1 + column) as usize
    }

    /// The words of a chunk within the extent.
    pub(super) fn words(&mut self, graph: &mut dyn Graph, chunk: (i32, i32), work: &mut u64) -> &Words {
        self.chunks.get_or_insert_with(self.index(chunk), || {
            let mut words = filled(0);
            *work += PRICING_WORK + graph.fill(chunk, &mut self.palette, &mut words);
            for at in (0..64).flat_map(|nth| [nth, 63 * 64 + nth, 64 * nth, 64 * nth + 63]) {
                words[at] |= EDGE;
            }
            self.count += 1;
            words
        })
    }
}

impl Palette {
    /// The class, as part of a word, of a node whose half steps have these mean costs.
    pub fn class(&mut self, costs: &[f64; 8]) -> u32 {
        let mut halves = [0; 8];
        for ((half, &cost), length) in halves.iter_mut().zip(costs).zip(self.lengths) {
            let price = limit(cost, self.range.0, self.range.1) * length * self.scale;
            *half = 2 * ((price / 4.0 + 0.5) as i64).max(1);
        }
        let slot = self.slot(&halves);
        if self.slots[slot] != u32::MAX {
            return self.slots[slot] << CLASS_SHIFT;
        }
        let class = self.halves.len() as u32;
        self.halves.push(halves);
        self.slots[slot] = class;
        if 2 * self.halves.len() > self.slots.len() {
            self.slots = vec![u32::MAX; 4 * self.slots.len()];
            for class in 0..self.halves.len() {
                let slot = self.slot(&self.halves[class]);
                self.slots[slot] = class as u32;
            }
        }
        class << CLASS_SHIFT
    }

    /// The price of a step between two nodes, given their words.
    #[inline(always)]
    pub(super) fn price(&self, from: u32, step: usize, to: u32) -> i64 {
        self.halves[(from >> CLASS_SHIFT) as usize][step] + self.halves[(to >> CLASS_SHIFT) as usize][step ^ 4]
    }

    /// The least price of a step, or none if it is never taken.
    pub(super) fn least(&self, step: usize) -> Option<i64> {
        (self.lengths[step] > 0.0).then(|| 2 * self.halves[0][step])
    }

    /// The slot that holds these halves, or the empty one where they belong.
    fn slot(&self, halves: &[i64; 8]) -> usize {
        let mix = |hash: u64, &half: &i64| (hash.rotate_left(29) ^ half as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut slot = (halves.iter().fold(0, mix) >> 40) as usize % self.slots.len();
        while self.halves.get(self.slots[slot] as usize).is_some_and(|known| known != halves) {
            slot = (slot + 1) % self.slots.len();
        }
        slot
    }
}

impl Steps {
    /// Every straight step between open nodes, and no diagonal one.
    pub fn between(open: &[u128; 66]) -> Self {
        let mut steps = Self { across: [0; 66], down: [0; 66], falling: [0; 66], rising: [0; 66] };
        for y in 0..66 {
            steps.across[y] = open[y] & open[y] >> 1;
            steps.down[y] = open[y] & open.get(y + 1).unwrap_or(&0);
        }
        steps
    }

    /// Allows both diagonals of each square whose four sides can be walked.
    pub fn add_diagonals(&mut self) {
        for y in 0..65 {
            self.falling[y] = self.across[y] & self.across[y + 1] & self.down[y] & self.down[y] >> 1;
        }
        self.rising = self.falling;
    }

    /// Sets each word to its node's steps.
    pub fn write(&self, words: &mut Words) {
        let Self { across, down, falling, rising } = self;
        for (y, row) in words.chunks_exact_mut(64).enumerate() {
            let (above, own) = (y, y + 1);
            let ways = [
                across[own] >> 1,
                falling[own] >> 1,
                down[own] >> 1,
                rising[own],
                across[own],
                falling[above],
                down[above] >> 1,
                rising[above] >> 1,
            ];
            for (nth, eight) in row.chunks_exact_mut(8).enumerate() {
                let bytes = |step: usize| u64::from_le_bytes(unpack(ways[step] as u64 >> (8 * nth)));
                let masks = (0..8).fold(0, |masks, step| masks | bytes(step) << step);
                eight.iter_mut().zip(masks.to_le_bytes()).for_each(|(word, mask)| *word = mask.into());
            }
        }
    }
}

/// A node's place among those of its chunk.
#[inline(always)]
pub(super) fn local(x: i32, y: i32) -> usize {
    ((y & 63) << 6 | x & 63) as usize
}

/// Something for each node of a chunk, made on the heap.
pub(super) fn filled<T: Clone>(value: T) -> Box<[T; 4096]> {
    vec![value; 4096].into_boxed_slice().try_into().unwrap_or_else(|_| unreachable!("it has that length"))
}
