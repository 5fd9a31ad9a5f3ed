//! The connected parts of each chunk, found by run-based connected-component labelling, and the graph of their contacts.

use crate::geometry::UnionFind;
use crate::geometry::bits::{ones, run_starts};
use crate::geometry::components::{Connectivity, Run, label_runs};
use crate::nav::clearance::{CHUNK_WORK, ChunkTable, Lattice, Node, SIDE};
use crate::nav::space::Space;

/// The label of a patch that no search has visited.
pub(crate) const UNLABELLED: u32 = u32::MAX;

const PATCH_BITS: u32 = 12;

/// A chunk's index and the number of one of its patches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PatchId(pub u32);

impl PatchId {
    #[inline]
    pub fn new(chunk: usize, number: usize) -> Self {
        Self((chunk << PATCH_BITS | number) as u32)
    }

    pub fn chunk(self) -> usize {
        (self.0 >> PATCH_BITS) as usize
    }

    #[inline]
    pub fn number(self) -> usize {
        (self.0 % (1 << PATCH_BITS)) as usize
    }
}

/// Nodes that are joined by straight steps within one chunk, or one pocket.
#[derive(Debug)]
pub(crate) struct Patch {
    /// One of its nodes.
    pub seed: Node,
    /// The number of its lattice points.
    pub size: u16,
    pub label: u32,
    /// The last search from each end that queued it.
    pub seen: [u32; 2],
    /// What it touches over the chunk's border or by a link, once [`Patches::has_neighbours`].
    pub neighbours: Vec<PatchId>,
}

/// One chunk, cut into patches.
#[derive(Debug)]
pub(crate) struct Patches {
    pub list: Vec<Patch>,
    pub has_neighbours: bool,
    rows: [u64; 64],
    /// Where each row starts in `runs`.
    first_runs: [u16; 64],
    /// The patch of each run of free nodes, row by row.
    runs: Vec<u16>,
}

impl Patches {
    pub fn new(lattice: &mut Lattice, space: &Space, chunk: (i32, i32)) -> Self {
        let (free, links) = lattice.linked(space, chunk);
        let mut patches =
            Self { list: Vec::new(), has_neighbours: false, rows: free[0], first_runs: [0; 64], runs: Vec::new() };
        let mut count = 0;
        for (first, &row) in patches.first_runs.iter_mut().zip(&free[0]) {
            (*first, count) = (count, count + run_starts(row).count_ones() as u16);
        }
        let mut runs = Vec::with_capacity(count.into());
        label_runs(&free[0], Connectivity::Four, &mut UnionFind::default(), &mut runs);
        patches.runs = runs.iter().map(|run| run.label as u16).collect();
        for Run { bits, row, label } in runs {
            if label as usize == patches.list.len() {
                patches.add(Node::at(chunk.0 * SIDE + bits.trailing_zeros() as i32, chunk.1 * SIDE + row as i32));
            }
            patches.list[label as usize].size += bits.count_ones() as u16;
        }
        for link in &links.list {
            if patches.number_of(link.from).is_none() {
                patches.add(link.from);
            }
        }
        lattice.work += CHUNK_WORK + u64::from(count) / 4;
        patches
    }

    /// The patch that holds a node of this chunk.
    pub fn number_of(&self, node: Node) -> Option<usize> {
        if node.is_pocket() {
            return self.list.iter().rposition(|patch| patch.seed == node);
        }
        let (x, y) = node.xy();
        (self.rows[(y & 63) as usize] >> (x & 63) & 1 != 0).then(|| usize::from(self.runs[self.run_at(x, y)]))
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.runs.len() * 2 + self.list.len() * (size_of::<Patch>() + 16)
    }

    #[inline]
    fn run_at(&self, x: i32, y: i32) -> usize {
        let y = (y & 63) as usize;
        usize::from(self.first_runs[y]) + (run_starts(self.rows[y]) << (63 - (x & 63))).count_ones() as usize - 1
    }

    fn add(&mut self, seed: Node) {
        self.list.push(Patch { seed, size: 0, label: UNLABELLED, seen: [0; 2], neighbours: Vec::new() });
    }
}

/// Every chunk's patches and how they touch, worked out when first asked for.
#[derive(Debug, Default)]
pub(crate) struct PatchGraph {
    pub chunks: ChunkTable<Patches>,
}

impl PatchGraph {
    #[inline]
    pub fn chunk(&mut self, lattice: &mut Lattice, space: &Space, index: usize) -> &mut Patches {
        self.chunks.get_or_insert_with(index, || {
            let patches = Patches::new(lattice, space, lattice.chunk_at(index));
            lattice.bytes += patches.bytes();
            Box::new(patches)
        })
    }

    /// None for a blocked node, and for a pocket that no link leaves.
    pub fn patch_of(&mut self, lattice: &mut Lattice, space: &Space, node: Node) -> Option<PatchId> {
        let index = lattice.index(node.chunk());
        Some(PatchId::new(index, self.chunk(lattice, space, index).number_of(node)?))
    }

    pub fn patch(&mut self, id: PatchId) -> &mut Patch {
        &mut self.chunks.get_mut(id.chunk()).expect("an id comes from a built chunk").list[id.number()]
    }

    pub fn has_neighbours(&self, index: usize) -> bool {
        self.chunks.get(index).is_some_and(|patches| patches.has_neighbours)
    }

    /// Finds the neighbours of a chunk's patches afresh.
    pub fn find_neighbours(&mut self, lattice: &mut Lattice, space: &Space, index: usize) {
        let patches = self.chunk(lattice, space, index);
        patches.list.iter_mut().for_each(|patch| patch.neighbours.clear());
        patches.has_neighbours = true;
        let (column, row) = lattice.chunk_at(index);
        let mut contacts: Vec<_> =
            lattice.linked(space, (column, row)).1.list.iter().map(|link| (link.from, link.to)).collect();
        for (dx, dy) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            let (axis, line) = (usize::from(dx != 0), if dx + dy > 0 { 63 } else { 0 });
            let ours = lattice.free(space, (column, row))[axis][line as usize];
            let both = if ours == 0 {
                0
            } else {
                ours & lattice.free(space, (column + dx, row + dy))[axis][63 - line as usize]
            };
            for along in ones(run_starts(both)) {
                let (x, y) = if dx == 0 { (along, line) } else { (line, along) };
                let (x, y) = (column * SIDE + x, row * SIDE + y);
                contacts.push((Node::at(x, y), Node::at(x + dx, y + dy)));
            }
        }
        lattice.work += contacts.len() as u64;
        for (here, there) in contacts {
            if let (Some(here), Some(there)) =
                (self.patch_of(lattice, space, here), self.patch_of(lattice, space, there))
                && here != there
                && !self.patch(here).neighbours.contains(&there)
            {
                self.patch(here).neighbours.push(there);
            }
        }
    }
}
