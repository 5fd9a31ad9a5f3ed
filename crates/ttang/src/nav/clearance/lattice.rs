use super::bits::{span, transposed, wall_window};
use super::footprint::Footprint;
use super::gaps::grown;
use super::links::Links;
use super::node::{Costs, Node, SIDE};
use crate::geometry::{CellRect, Region, Vec2};
use crate::nav::space::Space;

/// The work charged for building a chunk, where looking at one node is 1.
pub(crate) const CHUNK_WORK: u64 = 64;

/// The longer straight step costs `1 << COST_BITS` in a search.
pub(crate) const COST_BITS: u32 = 26;

/// The unit of a rectangle of chunks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chunks;

/// One bit a node, by rows and again by columns, so that a scan in any straight direction reads whole words.
pub(crate) type Plane = [[u64; SIDE as usize]; 2];

/// The places where something fits, worked out a chunk at a time when first asked for.
///
/// With no body the nodes are the centres of cells. For a body they lie every half cell: on centres, on the middles of
/// edges and on corners. Walls only bend at corners, so a body that fits at two neighbouring nodes fits between them.
#[derive(Debug)]
pub(crate) struct Lattice {
    pub body: Option<Footprint>,
    origin: Vec2,
    /// The distance between nodes.
    pub step: Vec2,
    pub costs: Costs,
    /// Nodes a world unit.
    density: Vec2,
    /// The chunks that cover the grid. A ring of blocked ones lies around them.
    pub extent: Region<Chunks>,
    chunks: Vec<Option<Box<Chunk>>>,
    /// The epoch in which each chunk last changed.
    stamps: Vec<u32>,
    /// Counts the rounds of edits.
    pub epoch: u32,
    /// Work done so far, for budgets.
    pub work: u64,
    /// About how much memory it and what is derived from it hold.
    pub bytes: usize,
}

#[derive(Debug)]
struct Chunk {
    free: Plane,
    links: Option<Links>,
    stops: Option<Box<Stops>>,
}

/// Where a straight scan across one chunk must stop: at a wall, at a link, or where a wall beside it has just ended.
#[derive(Debug)]
pub(crate) struct Stops {
    /// A word for each row or column, for scans east, south, west and north.
    pub straight: [[u64; 64]; 4],
    /// The starts of links, by rows.
    pub links: [u64; 64],
}

impl Lattice {
    pub fn new(space: &Space, body: Option<Footprint>) -> Self {
        let per_cell = if body.is_some() { 2 } else { 1 };
        let step = space.cell_size() / f64::from(per_cell);
        let origin = if body.is_some() { space.origin() } else { space.origin() + step / 2.0 };
        let extent = space.region().blocks(SIDE / per_cell, SIDE / per_cell);
        let count = extent.grown(1).area() as usize;
        let (chunks, stamps) = ((0..count).map(|_| None).collect(), vec![0; count]);
        let bytes = count * 20 + body.as_ref().map_or(0, Footprint::bytes);
        let density = Vec2::new(1.0 / step.x, 1.0 / step.y);
        Self {
            body,
            origin,
            step,
            costs: Costs::new(step, COST_BITS),
            density,
            extent,
            chunks,
            stamps,
            epoch: 0,
            work: 0,
            bytes,
        }
    }

    /// The number of chunks, with the ring.
    pub fn chunk_count(&self) -> usize {
        self.chunks.len()
    }

    /// Anything outside the grid lands on the ring.
    #[inline]
    pub fn index(&self, (column, row): (i32, i32)) -> usize {
        let (columns, rows) = (self.extent.x1, self.extent.y1);
        ((row.max(-1).min(rows) + 1) * (columns + 2) + column.max(-1).min(columns) + 1) as usize
    }

    /// The column and row of a chunk.
    #[inline(never)]
    pub fn chunk_at(&self, index: usize) -> (i32, i32) {
        let stride = self.extent.x1 + 2;
        (index as i32 % stride - 1, index as i32 / stride - 1)
    }

    #[inline(always)]
    pub fn place(&self, node: Node) -> Vec2 {
        let steps = node.steps();
        self.origin + Vec2::new(steps.x * self.step.x, steps.y * self.step.y)
    }

    /// Where a point is, in lattice steps.
    #[inline]
    pub fn steps(&self, point: Vec2) -> Vec2 {
        Vec2::new((point.x - self.origin.x) * self.density.x, (point.y - self.origin.y) * self.density.y)
    }

    /// The four lattice points around a point that is in the grid.
    #[inline(always)]
    pub fn corners(&self, point: Vec2) -> [Node; 4] {
        let steps = self.steps(point);
        Node::at(steps.x as i32, steps.y as i32).corners()
    }

    /// The lattice point nearest a point that is in the grid.
    #[inline]
    pub fn nearest(&self, point: Vec2) -> Node {
        self.corners(point + self.step * 0.5)[0]
    }

    /// Whether the body fits at all four of [`Lattice::corners`], and so anywhere between them.
    pub fn is_in_the_open(&mut self, space: &Space, point: Vec2) -> bool {
        let (x, y) = self.corners(point)[0].xy();
        self.window(space, x, y) & self.window(space, x, y + 1) & 3 == 3
    }

    /// A chunk's free nodes.
    #[inline]
    pub fn free(&mut self, space: &Space, chunk: (i32, i32)) -> &Plane {
        let index = self.index(chunk);
        if self.chunks[index].is_none() {
            self.build(space, index);
        }
        &self.chunks[index].as_ref().expect("it was just built").free
    }

    /// A chunk's free nodes, and the links that start in it. The chunk is in the grid or on the ring.
    #[inline]
    pub fn linked(&mut self, space: &Space, (column, row): (i32, i32)) -> (&Plane, &Links) {
        let index = ((row + 1) * (self.extent.x1 + 2) + column + 1) as usize;
        if self.chunks[index].as_ref().is_none_or(|chunk| chunk.links.is_none()) {
            self.link(space, index);
        }
        let chunk = self.chunks[index].as_ref().expect("it was just built");
        (&chunk.free, chunk.links.as_ref().expect("it was just linked"))
    }

    /// A chunk's free nodes, and where scans across it stop. The chunk is in the grid or on the ring.
    #[inline(always)]
    pub fn stops(&mut self, space: &Space, (column, row): (i32, i32)) -> (&Plane, &Stops) {
        let index = ((row + 1) * (self.extent.x1 + 2) + column + 1) as usize;
        if self.chunks[index].as_ref().is_none_or(|chunk| chunk.stops.is_none()) {
            self.add_stops(space, index);
        }
        let chunk = self.chunks[index].as_ref().expect("it was just built");
        (&chunk.free, chunk.stops.as_ref().expect("they were just added"))
    }

    /// The links of a chunk that has been [`Lattice::linked`].
    #[inline]
    pub fn links(&self, chunk: (i32, i32)) -> &Links {
        self.chunks[self.index(chunk)].as_ref().and_then(|chunk| chunk.links.as_ref()).expect("it has been linked")
    }

    #[inline]
    pub fn is_free(&mut self, space: &Space, x: i32, y: i32) -> bool {
        self.free(space, (x >> 6, y >> 6))[0][(y & 63) as usize] >> (x & 63) & 1 != 0
    }

    /// A bit for each of the [`STEPS`](super::node::STEPS) from a lattice point that ends on a free one.
    #[inline(always)]
    pub fn around(&mut self, space: &Space, x: i32, y: i32) -> u8 {
        let [above, level, below, _] = self.rows(space, x - 1, y - 1);
        (level >> 2 & 1 | below >> 1 & 2 | below << 1 & 4 | below << 3 & 8 | level << 4 & 16 | (above & 7) << 5) as u8
    }

    /// The 4 × 4 nodes from (x, y), in the low bits of a word for each row.
    #[inline(always)]
    pub fn rows(&mut self, space: &Space, x: i32, y: i32) -> [u64; 4] {
        let (left, top) = (x as usize % 64, y as usize % 64);
        if left > 60 || top > 60 {
            return [
                self.window(space, x, y),
                self.window(space, x, y + 1),
                self.window(space, x, y + 2),
                self.window(space, x, y + 3),
            ];
        }
        let rows = &self.free(space, (x >> 6, y >> 6))[0];
        [rows[top] >> left, rows[top + 1] >> left, rows[top + 2] >> left, rows[top + 3] >> left]
    }

    /// The 64 nodes from (x, y) rightwards, the first in the lowest bit.
    #[inline(never)]
    pub fn window(&mut self, space: &Space, x: i32, y: i32) -> u64 {
        let mut word = |column| self.free(space, (column, y >> 6))[0][(y & 63) as usize];
        if x & 63 == 0 { word(x >> 6) } else { word(x >> 6) >> (x & 63) | word((x >> 6) + 1) << (64 - (x & 63)) }
    }

    /// The chunks that an edit of these cells may change.
    #[inline(never)]
    pub fn affected(&self, cells: CellRect) -> Region<Chunks> {
        let (margin, side) = self.body.as_ref().map_or(((1, 1), SIDE), |body| (body.influence, SIDE / 2));

        grown(cells, margin).blocks(side, side).intersection(self.extent)
    }

    /// Drops a chunk, and says whether there was one.
    pub fn forget(&mut self, index: usize) -> bool {
        let Some(chunk) = self.chunks[index].take() else { return false };
        self.bytes -= size_of::<Chunk>() + chunk.links.map_or(0, |links| links.bytes());
        self.bytes -= chunk.stops.map_or(0, |_| size_of::<Stops>());
        self.stamps[index] = self.epoch;
        true
    }

    /// Whether none of these chunks has changed since that epoch.
    pub fn unchanged(&self, chunks: Region<Chunks>, epoch: u32) -> bool {
        chunks.positions().all(|chunk| self.stamps[self.index(chunk)] <= epoch)
    }

    #[cold]
    fn build(&mut self, space: &Space, index: usize) {
        let (column, row) = self.chunk_at(index);
        let rows = match &self.body {
            _ if !self.extent.contains(column, row) => [0; 64],
            Some(body) => body.free_rows(space, column, row),
            None => open_rows(space, column, row),
        };
        self.chunks[index] = Some(Box::new(Chunk { free: [rows, transposed(rows)], links: None, stops: None }));
        self.work += CHUNK_WORK;
        self.bytes += size_of::<Chunk>();
    }

    #[cold]
    fn add_stops(&mut self, space: &Space, index: usize) {
        let stops = Stops::find(self, space, self.chunk_at(index));
        self.bytes += size_of::<Stops>();
        self.chunks[index].as_mut().expect("it was just built").stops = Some(Box::new(stops));
    }

    #[cold]
    fn link(&mut self, space: &Space, index: usize) {
        let chunk = self.chunk_at(index);
        self.free(space, chunk);
        let links = Links::find(self, space, chunk);
        self.bytes += links.bytes();
        self.chunks[index].as_mut().expect("it was just built").links = Some(links);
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

fn open_rows(space: &Space, column: i32, row: i32) -> [u64; 64] {
    let cells = CellRect::sized(column * SIDE, row * SIDE, 64, 64).intersection(space.region());
    let mut rows = [0; 64];
    for (word, y) in rows.iter_mut().zip(cells.y0..cells.y1) {
        *word = !wall_window(space, cells.x0, y) & span(0, cells.x1 - cells.x0 - 1);
    }
    rows
}
