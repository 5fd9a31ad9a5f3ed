use std::ops::{Deref, DerefMut};

use super::bitmap::{Bitmap, CHUNK_WORK, Chunks, Plane};
use super::links::Links;
use super::table::{ChunkTable, Slots};
use super::weights::Weights;
use crate::geometry::Region;
use crate::nav::space::Space;

/// The graph that searches run on: a [`Bitmap`], whose methods it has, with the links through gaps that the bitmap
/// misses and the jump points of both.
#[derive(Debug)]
pub(crate) struct Lattice {
    bitmap: Bitmap,
    links: ChunkTable<Links>,
    stops: ChunkTable<Stops>,
    weights: ChunkTable<Weights>,
    /// The epoch in which each chunk last changed.
    stamps: Slots<u32>,
    /// Counts the rounds of edits.
    pub epoch: u32,
    /// That of the flow field which is using it.
    pub allowance: Allowance,
}

/// The work that a flow field may still do in this call.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Allowance {
    pub left: u64,
    /// Whether a question went unanswered for want of it.
    pub ran_out: bool,
}

/// Where a straight scan across one chunk must stop: at a wall, at a link, or where a wall beside it has just ended.
#[derive(Clone, Debug)]
pub(crate) struct Stops {
    /// A word for each row or column, for scans east, south, west and north.
    pub straight: [[u64; 64]; 4],
    /// The starts of links, by rows.
    pub links: [u64; 64],
}

impl Lattice {
    pub fn new(bitmap: Bitmap) -> Self {
        let (links, stops, weights, stamps, allowance) = Default::default();
        Self { bitmap, links, stops, weights, stamps, epoch: 0, allowance }
    }

    /// A chunk's free nodes, and the links that start in it. The chunk is in the lattice or on the ring.
    #[inline]
    pub fn linked(&mut self, space: &Space, chunk: (i32, i32)) -> (&Plane, &Links) {
        let index = self.index_within(chunk);
        let links = self.links.get_or_insert_with(index, || Box::new(Links::find(&mut self.bitmap, space, chunk)));
        (self.bitmap.built(index), links)
    }

    /// A chunk's free nodes, and where scans across it stop. The chunk is in the lattice or on the ring.
    #[inline(always)]
    pub fn stops(&mut self, space: &Space, chunk: (i32, i32)) -> (&Plane, &Stops) {
        let index = self.index_within(chunk);
        if self.stops.get(index).is_none() {
            self.add_stops(space, chunk);
        }
        (self.bitmap.built(index), self.stops.get(index).expect("they were just added"))
    }

    /// A chunk's free nodes and its weights, where `least` weighs 1. The chunk is in the lattice or on the ring.
    #[inline(always)]
    pub fn weights(&mut self, space: &Space, chunk: (i32, i32), least: f64) -> (&Plane, &Weights) {
        let index = self.index_within(chunk);
        if self.weights.get(index).is_none_or(|weights| weights.least != least) {
            self.add_weights(space, chunk, least);
        }
        (self.bitmap.built(index), self.weights.get(index).expect("they were just added"))
    }

    /// The links of a chunk that has been [`Lattice::linked`].
    #[inline]
    pub fn links(&self, chunk: (i32, i32)) -> &Links {
        self.links.get(self.index(chunk)).expect("it has been linked")
    }

    /// Drops a chunk, and says whether there was one.
    pub fn forget(&mut self, index: usize) -> bool {
        if !self.bitmap.discard(index) {
            return false;
        }
        self.bitmap.bytes -= self.links.take(index).map_or(0, |links| links.bytes());
        self.bitmap.bytes -= self.stops.take(index).map_or(0, |_| size_of::<Stops>());
        self.bitmap.bytes -= self.weights.take(index).map_or(0, |weights| weights.bytes());
        *self.stamps.entry(index) = self.epoch;
        true
    }

    /// Whether none of these chunks has changed since that epoch.
    pub fn unchanged(&self, chunks: Region<Chunks>, epoch: u32) -> bool {
        chunks.positions().all(|chunk| self.stamps.get(self.index(chunk)).is_none_or(|&stamp| stamp <= epoch))
    }

    #[cold]
    fn add_stops(&mut self, space: &Space, chunk: (i32, i32)) {
        let stops = Stops::find(self, space, chunk);
        self.bytes += size_of::<Stops>();
        self.work += CHUNK_WORK;
        self.stops.get_or_insert_with(self.bitmap.index_within(chunk), || Box::new(stops));
    }

    #[cold]
    fn add_weights(&mut self, space: &Space, chunk: (i32, i32), least: f64) {
        let (stops, index) = (self.stops(space, chunk).1.clone(), self.index_within(chunk));
        let weights = Weights::find(self, space, chunk, least, stops);
        self.bitmap.bytes += weights.bytes();
        self.bitmap.bytes -= self.weights.take(index).map_or(0, |old| old.bytes());
        self.work += 4 * CHUNK_WORK;
        self.weights.get_or_insert_with(index, || Box::new(weights));
    }
}

impl Deref for Lattice {
    type Target = Bitmap;

    #[inline(always)]
    fn deref(&self) -> &Bitmap {
        &self.bitmap
    }
}

impl DerefMut for Lattice {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Bitmap {
        &mut self.bitmap
    }
}

impl Stops {
    fn find(lattice: &mut Lattice, space: &Space, (column, row): (i32, i32)) -> Self {
        let mut stops = Self { straight: [[0; 64]; 4], links: [0; 64] };
        for axis in 0..2 {
            // The chunk's lines with one more on each side, and the same for the chunks before and after it.
            let mut lines = [[0; 66]; 3];
            for (along, lines) in (-1..).zip(&mut lines) {
                for (across, to, from) in [(-1, 0, 63..64), (0, 1, 0..64), (1, 65, 0..1)] {
                    let chunk = if axis == 0 { (column + along, row + across) } else { (column + across, row + along) };
                    lines[to..to + from.len()].copy_from_slice(&lattice.free(space, chunk)[axis][from]);
                }
            }
            let ([before, own, after], links) = (&lines, lattice.linked(space, (column, row)).1);
            let rising = |line: usize| own[line] & !(own[line] << 1 | before[line] >> 63);
            let falling = |line: usize| own[line] & !(own[line] >> 1 | after[line] << 63);
            for line in 0..64 {
                let always = !own[line + 1] | links.starts(axis, line);
                stops.links[line] = links.starts(0, line);
                stops.straight[axis][line] = always | rising(line) | rising(line + 2);
                stops.straight[axis + 2][line] = always | falling(line) | falling(line + 2);
            }
        }
        stops
    }
}
