use super::bits::{transposed, wall_window};
use super::footprint::Footprint;
use super::frame::{Frame, Window};
use super::gaps::grown;
use super::node::{Costs, Node, SIDE};
use super::sampler::Sampler;
use super::table::ChunkTable;
use crate::geometry::bits::{funnel, run};
use crate::geometry::scalar::{floor, limit};
use crate::geometry::{CellRect, Region, Vec2};
use crate::grid::Grid;
use crate::nav::space::Space;

/// The work charged for one pass over an empty chunk, where looking at one node is 1. Its walls are charged besides.
pub(crate) const CHUNK_WORK: u64 = 64;

/// The longer straight step costs `1 << COST_BITS` in a search.
pub(crate) const COST_BITS: u32 = 26;

/// The unit of a rectangle of chunks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Chunks;

/// One bit a node, by rows and again by columns, so that a scan in any straight direction reads whole words.
pub(crate) type Plane = [[u64; SIDE as usize]; 2];

/// The clearance map: a bit for each lattice point, set where the body fits. It is worked out a chunk at a time.
///
/// On every ground, a body that fits at two neighbouring points fits between them, and all over a square of four.
#[derive(Debug)]
pub(crate) struct Bitmap {
    pub fit: Fit,
    pub frame: Frame,
    /// The distance between nodes.
    pub step: Vec2,
    pub costs: Costs,
    /// Nodes a world unit.
    density: Vec2,
    /// The chunks that cover the frame. A ring of blocked ones lies around them.
    pub extent: Region<Chunks>,
    planes: ChunkTable<Plane>,
    /// Work done so far, for budgets.
    pub work: u64,
    /// About how much memory it and what is derived from it hold.
    pub bytes: usize,
}

/// What makes a lattice point free.
#[derive(Debug)]
pub(crate) enum Fit {
    /// It is the centre of a grid's open cell.
    Cells,
    /// The body fits there on a grid. Walls only bend at lattice points, so it needs no margin.
    Exact(Footprint),
    /// The body fits there with a margin, on any other ground.
    Sampled(Sampler),
}

impl Bitmap {
    /// With no radius, it is for a grid's cell paths.
    pub fn new(space: &Space, radius: Option<f64>, window: Window) -> Self {
        let (frame, fit) = match (space.grid, radius) {
            (Some(grid), None) => (Frame::of_cells(grid), Fit::Cells),
            (Some(grid), Some(radius)) => (Frame::of_half_cells(grid), Fit::Exact(Footprint::new(grid, radius))),
            (None, _) => {
                let radius = radius.unwrap_or(0.0);
                let frame = Frame::sampled(space, radius, window);
                (frame, Fit::Sampled(Sampler::new(space, frame.step, radius)))
            }
        };
        let (step, extent) = (frame.step, CellRect::new(0, 0, frame.points.x1, frame.points.y1).blocks(SIDE, SIDE));
        // Each table by chunk takes a pointer a chunk.
        let bytes = extent.grown(1).area() as usize * 36 + fit.footprint().map_or(0, Footprint::bytes);
        let (costs, density) = (Costs::new(step, COST_BITS), Vec2::new(1.0 / step.x, 1.0 / step.y));
        Self { fit, frame, step, costs, density, extent, planes: ChunkTable::default(), work: 0, bytes }
    }

    /// The number of chunks, with the ring.
    pub fn chunk_count(&self) -> usize {
        (self.extent.x1 as usize + 2) * (self.extent.y1 as usize + 2)
    }

    /// [`Bitmap::index`] for a chunk that is in the lattice or on the ring.
    #[inline(always)]
    pub fn index_within(&self, (column, row): (i32, i32)) -> usize {
        ((row + 1) * (self.extent.x1 + 2) + column + 1) as usize
    }

    /// Anything outside the lattice lands on the ring.
    #[inline]
    pub fn index(&self, (column, row): (i32, i32)) -> usize {
        let (columns, rows) = (self.extent.x1, self.extent.y1);
        self.index_within((column.max(-1).min(columns), row.max(-1).min(rows)))
    }

    /// The column and row of a chunk.
    pub fn chunk_at(&self, index: usize) -> (i32, i32) {
        let stride = self.extent.x1 + 2;
        (index as i32 % stride - 1, index as i32 / stride - 1)
    }

    #[inline(always)]
    pub fn place(&self, node: Node) -> Vec2 {
        let steps = node.steps();
        self.frame.origin + Vec2::new(steps.x * self.step.x, steps.y * self.step.y)
    }

    /// Where a point is, in lattice steps.
    #[inline]
    pub fn steps(&self, point: Vec2) -> Vec2 {
        Vec2::new((point.x - self.frame.origin.x) * self.density.x, (point.y - self.frame.origin.y) * self.density.y)
    }

    /// The four lattice points around a point that is in the lattice.
    #[inline(always)]
    pub fn corners(&self, point: Vec2) -> [Node; 4] {
        let steps = self.steps(point);
        Node::at(steps.x as i32, steps.y as i32).corners()
    }

    /// The lattice point nearest a point that is in the lattice.
    #[inline]
    pub fn nearest(&self, point: Vec2) -> Node {
        self.corners(point + self.step * 0.5)[0]
    }

    /// Whether the body fits at all four of [`Bitmap::corners`], and so anywhere between them.
    pub fn is_in_the_open(&mut self, space: &Space, point: Vec2) -> bool {
        let (x, y) = self.corners(point)[0].xy();
        self.window(space, x, y) & self.window(space, x, y + 1) & 3 == 3
    }

    /// A chunk's free nodes.
    #[inline]
    pub fn free(&mut self, space: &Space, chunk: (i32, i32)) -> &Plane {
        let index = self.index(chunk);
        if self.planes.get(index).is_none() {
            self.build(space, index);
        }
        self.built(index)
    }

    /// The free nodes of a chunk that has been asked for since it last changed.
    #[inline(always)]
    pub(super) fn built(&self, index: usize) -> &Plane {
        self.planes.get(index).expect("it has been built")
    }

    #[inline]
    pub fn is_free(&mut self, space: &Space, x: i32, y: i32) -> bool {
        self.free(space, (x >> 6, y >> 6))[0][(y & 63) as usize] >> (x & 63) & 1 != 0
    }

    /// A bit for each of the [`STEPS`](super::STEPS) from a lattice point that ends on a free one.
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
    pub fn window(&mut self, space: &Space, x: i32, y: i32) -> u64 {
        let mut word = |column| self.free(space, (column, y >> 6))[0][(y & 63) as usize];
        if x & 63 == 0 { word(x >> 6) } else { funnel(word(x >> 6), word((x >> 6) + 1), x as u32) }
    }

    /// The chunks that an edit of these cells may change, or in which it may change links or jump points.
    pub fn affected(&self, space: &Space, cells: CellRect) -> Region<Chunks> {
        let chunks = match &self.fit {
            Fit::Cells => cells.grown(1).blocks(SIDE, SIDE),
            Fit::Exact(body) => grown(cells, body.influence).blocks(SIDE / 2, SIDE / 2),
            Fit::Sampled(sampler) => self.points_near(space, cells, sampler.clearance).blocks(SIDE, SIDE),
        };
        chunks.intersection(self.extent)
    }

    /// The points whose steps an edit of these cells may change, and those whose links it may.
    pub fn touched(&self, space: &Space, cells: CellRect) -> [CellRect; 2] {
        let (steps, links) = match &self.fit {
            Fit::Cells => (cells.grown(2), CellRect::EMPTY),
            Fit::Exact(body) => (self.points_near(space, cells, body.radius), grown(cells, body.influence).scaled(2)),
            Fit::Sampled(sampler) => (self.points_near(space, cells, sampler.clearance), CellRect::EMPTY),
        };
        [steps.intersection(self.frame.points), steps.union(links).intersection(self.frame.points)]
    }

    /// The points within three steps of those that are within `range` of some cells.
    fn points_near(&self, space: &Space, cells: CellRect, range: f64) -> CellRect {
        let (area, margin) = (space.ground.area_of(cells), Vec2::new(range, range) + self.step * 3.0);
        let [first, last] = [area.min() - margin, area.max() + margin].map(|corner| self.steps(corner));
        let line = |steps: f64| floor(limit(steps, -1.0, 1e6));
        CellRect::new(line(first.x), line(first.y), line(last.x) + 1, line(last.y) + 1)
    }

    /// Whether a chunk's free nodes are known already.
    pub fn is_built(&self, chunk: (i32, i32)) -> bool {
        self.planes.get(self.index(chunk)).is_some()
    }

    /// Drops a chunk, and says whether there was one.
    pub(super) fn discard(&mut self, index: usize) -> bool {
        self.planes.take(index).map(|_| self.bytes -= size_of::<Plane>()).is_some()
    }

    #[cold]
    fn build(&mut self, space: &Space, index: usize) {
        let (column, row) = self.chunk_at(index);
        let points = CellRect::sized(column * SIDE, row * SIDE, 64, 64).intersection(self.frame.points);
        let rows = match (&self.fit, space.grid) {
            _ if points.is_empty() => [0; 64],
            (Fit::Sampled(sampler), _) => sampler.free_rows(space, &self.frame, points, &mut self.work),
            (Fit::Exact(body), Some(grid)) => body.free_rows(grid, (column, row), &mut self.work),
            (Fit::Cells, Some(grid)) => open_rows(grid, points),
            (_, None) => unreachable!("another ground gets another bitmap"),
        };
        self.planes.get_or_insert_with(index, || Box::new([rows, transposed(rows)]));
        self.work += CHUNK_WORK;
        self.bytes += size_of::<Plane>();
    }
}

impl Fit {
    pub fn footprint(&self) -> Option<&Footprint> {
        if let Self::Exact(footprint) = self { Some(footprint) } else { None }
    }
}

fn open_rows(grid: &Grid, cells: CellRect) -> [u64; 64] {
    let mut rows = [0; 64];
    for (word, y) in rows.iter_mut().zip(cells.y0..cells.y1) {
        *word = !wall_window(grid, cells.x0, y) & run(0, cells.x1 - cells.x0);
    }
    rows
}
