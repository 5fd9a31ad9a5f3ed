use crate::nav::clearance::{Lattice, Node, Slots};

/// A page of the table is this many nodes wide and high.
const PAGE: usize = 16;
const PAGES_A_CHUNK: usize = (64 / PAGE) * (64 / PAGE);

/// Numbers nodes from 0 in the order met. It is a paged table and not a hash map, since a search meets
/// neighbours together and they then share cache lines.
#[derive(Debug, Default)]
pub(crate) struct Numbering {
    /// For each page of each chunk, its place in `pages` plus one, or 0.
    directory: Slots<u32>,
    /// For each lattice point, its number plus one, or 0.
    pages: Vec<[u32; PAGE * PAGE]>,
    /// For each chunk, its pockets and their numbers.
    pockets: Slots<Vec<(Node, u32)>>,
    count: u32,
}

impl Numbering {
    pub fn bytes(&self) -> usize {
        self.directory.bytes() + size_of_val(&self.pages[..]) + self.pockets.bytes()
    }

    #[inline]
    pub fn number(&mut self, lattice: &Lattice, node: Node) -> u32 {
        let ((x, y), chunk) = (node.xy(), lattice.index(node.chunk()));
        if node.is_pocket() {
            return self.pocket(chunk, node);
        }
        let (x, y) = ((x & 63) as usize, (y & 63) as usize);
        let entry = chunk * PAGES_A_CHUNK + y / PAGE * (64 / PAGE) + x / PAGE;
        let page = match self.directory.get(entry) {
            None | Some(0) => self.add_page(entry),
            Some(&page) => page as usize,
        };
        let slot = &mut self.pages[page - 1][y % PAGE * PAGE + x % PAGE];
        if *slot == 0 {
            self.count += 1;
            *slot = self.count;
        }
        *slot - 1
    }

    #[cold]
    fn add_page(&mut self, entry: usize) -> usize {
        self.pages.push([0; _]);
        *self.directory.entry(entry) = self.pages.len() as u32;
        self.pages.len()
    }

    #[cold]
    fn pocket(&mut self, chunk: usize, node: Node) -> u32 {
        let pockets = self.pockets.entry(chunk);
        let known = pockets.iter().find(|pocket| pocket.0 == node).map(|pocket| pocket.1);
        known.unwrap_or_else(|| {
            pockets.push((node, self.count));
            self.count += 1;
            self.count - 1
        })
    }
}
