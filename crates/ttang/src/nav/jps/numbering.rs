use crate::nav::clearance::{Lattice, Node};

/// A page of the table is this many nodes wide and high.
const PAGE: usize = 16;
const PAGES_A_CHUNK: usize = (64 / PAGE) * (64 / PAGE);

/// Numbers nodes from 0 in the order met. It is a paged table and not a hash map, since a search meets
/// neighbours together and they then share cache lines.
#[derive(Debug, Default)]
pub(crate) struct Numbering {
    /// For each page of each chunk, its place in `pages` plus one, or 0.
    directory: Vec<u32>,
    /// For each lattice point, its number plus one, or 0.
    pages: Vec<[u32; PAGE * PAGE]>,
    /// For each chunk, its pockets and their numbers.
    pockets: Vec<Vec<(Node, u32)>>,
    count: u32,
}

impl Numbering {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.directory[..]) + size_of_val(&self.pages[..]) + size_of_val(&self.pockets[..])
    }

    #[inline]
    pub fn number(&mut self, lattice: &Lattice, node: Node) -> u32 {
        let ((x, y), chunk) = (node.xy(), lattice.index(node.chunk()));
        if node.is_pocket() {
            return self.pocket(chunk, node);
        }
        let (x, y) = ((x & 63) as usize, (y & 63) as usize);
        let entry = chunk * PAGES_A_CHUNK + y / PAGE * (64 / PAGE) + x / PAGE;
        if self.directory.get(entry).is_none_or(|&page| page == 0) {
            self.add_page(entry);
        }
        let slot = &mut self.pages[self.directory[entry] as usize - 1][y % PAGE * PAGE + x % PAGE];
        if *slot == 0 {
            self.count += 1;
            *slot = self.count;
        }
        *slot - 1
    }

    #[cold]
    fn add_page(&mut self, entry: usize) {
        self.directory.resize(self.directory.len().max(entry + 1), 0);
        self.pages.push([0; _]);
        self.directory[entry] = self.pages.len() as u32;
    }

    #[cold]
    fn pocket(&mut self, chunk: usize, node: Node) -> u32 {
        self.pockets.resize_with(self.pockets.len().max(chunk + 1), Vec::new);
        let known = self.pockets[chunk].iter().find(|pocket| pocket.0 == node).map(|pocket| pocket.1);
        known.unwrap_or_else(|| {
            self.pockets[chunk].push((node, self.count));
            self.count += 1;
            self.count - 1
        })
    }
}
