//! Extra edges that make a lattice complete: diagonal steps between two blocked points, and on a grid, a way through each
//! gap that the body passes but no line of the lattice does.
//!
//! Invariant: a link depends only on the walls near it, and both its chunks find the same one. So each chunk can find its
//! own links, in any order.

use std::ops::Range;

use super::ascent::{Ascent, Trail};
use super::bitmap::{Bitmap, CHUNK_WORK, Fit, Plane};
use super::bits::half_window;
use super::footprint::Footprint;
use super::gaps::{gaps, grown};
use super::node::{Node, SIDE};
use crate::geometry::bits::{ones, run};
use crate::geometry::{CellRect, Vec2};
use crate::grid::{Body, Grid};
use crate::nav::path::length_of;
use crate::nav::space::Space;

/// A gap is always found if it has this share of the body's width to spare. It is a little under the promised 5%.
const SPARE: f64 = 0.049;
/// The work charged for trying one diagonal step.
const SWEEP_WORK: u64 = 4;

/// A walkable way between two nodes that lattice steps do not join. Each has a twin that goes the other way.
#[derive(Debug)]
pub(crate) struct Link {
    pub from: Node,
    pub to: Node,
    /// The way, with both ends.
    pub points: Vec<Vec2>,
    pub length: f64,
}

/// The links that start in one chunk.
#[derive(Debug, Default)]
pub(crate) struct Links {
    /// In the order of their starts, row by row.
    pub list: Vec<Link>,
    /// The lattice points that they start from.
    starts: Option<Box<Plane>>,
}

impl Links {
    #[cold]
    pub fn find(lattice: &mut Bitmap, space: &Space, chunk: (i32, i32)) -> Self {
        let mut links = Self::default();
        lattice.free(space, chunk);
        match (&lattice.fit, space.grid) {
            _ if !lattice.extent.contains(chunk.0, chunk.1) => {}
            (Fit::Exact(_), Some(grid)) => links.add_gaps(lattice, space, grid, chunk),
            (Fit::Sampled(sampler), _) if sampler.has_diagonal_doors() => {
                links.add_diagonals(lattice, space, chunk, Body::Circle(sampler.radius));
            }
            _ => {}
        }
        lattice.bytes += links.bytes();
        links
    }

    /// The links from one node, each with its place in the list.
    #[inline]
    pub fn leaving(&self, node: Node) -> impl Iterator<Item = (usize, &Link)> {
        self.range(node).map(|index| (index, &self.list[index]))
    }

    /// The places in the list of the links from one node.
    #[inline(always)]
    pub fn range(&self, node: Node) -> Range<usize> {
        if node.is_pocket() || self.starts_at(node.xy().0, node.xy().1) { self.search(node) } else { 0..0 }
    }

    /// Where a node's links are, or would go.
    #[inline(never)]
    fn search(&self, node: Node) -> Range<usize> {
        let order = |node: Node| node.to_bits().rotate_left(32);
        let first = self.list.partition_point(|link| order(link.from) < order(node));
        first..first + self.list[first..].iter().take_while(|link| link.from == node).count()
    }

    /// The starts along one row or column of the chunk.
    #[inline]
    pub fn starts(&self, axis: usize, line: usize) -> u64 {
        self.starts.as_ref().map_or(0, |starts| starts[axis][line])
    }

    #[inline]
    pub fn starts_at(&self, x: i32, y: i32) -> bool {
        self.starts(0, (y & 63) as usize) >> (x & 63) & 1 != 0
    }

    pub fn bytes(&self) -> usize {
        let list: usize = self.list.iter().map(|link| size_of::<Link>() + size_of_val(&link.points[..])).sum();
        size_of::<Self>() + list + self.starts.as_ref().map_or(0, |_| size_of::<Plane>())
    }

    fn add_gaps(&mut self, lattice: &mut Bitmap, space: &Space, grid: &Grid, chunk: (i32, i32)) {
        let Some(&Footprint { radius, spacing, travel, .. }) = lattice.fit.footprint() else { return };
        let size = grid.cell_size();
        let margin = ((travel.x / size.x) as i32 + 2, (travel.y / size.y) as i32 + 2);
        let near = grown(CellRect::sized(chunk.0 * SIDE / 2, chunk.1 * SIDE / 2, 32, 32), margin);
        // A body that fits in a cell goes from centre to centre among whole cells. It crosses a half cell by a diagonal
        // step: between the middles of its open sides, or else to its open corner. So it needs no other link.
        let fits_a_cell = 2.0 * radius <= size.x.min(size.y);
        if fits_a_cell
            && !has_half_cells(grid, CellRect::sized(chunk.0 * SIDE / 2, chunk.1 * SIDE / 2, 32, 32).grown(2))
        {
            return;
        }
        self.add_diagonals(lattice, space, chunk, Body::Circle(radius));
        if fits_a_cell || spacing <= SPARE * radius {
            return;
        }
        let mut ascent = Ascent::default();
        for gap in gaps(grid, near, 2.0 * radius - grid.tolerance()..2.0 * (radius + spacing), &mut lattice.work) {
            let through = (gap.to - gap.from).perp() / gap.width();
            if let Some(back) = ascent.ascend(lattice, space, gap.middle(), -through)
                && let Some(forth) = ascent.ascend(lattice, space, gap.middle(), through)
            {
                let trails = [back, forth];
                if trails.iter().any(|trail| trail.node.chunk() == chunk)
                    && !joins_nearby(lattice, space, &trails)
                    && trails.iter().all(|trail| trail.is_clear(grid, radius))
                {
                    self.add_passage(chunk, &trails);
                }
            }
        }
    }

    /// Diagonal steps between two blocked nodes, as along a slanted corridor.
    fn add_diagonals(&mut self, lattice: &mut Bitmap, space: &Space, chunk: (i32, i32), body: Body) {
        let left = chunk.0 * SIDE;
        lattice.work += CHUNK_WORK;
        for y in chunk.1 * SIDE..(chunk.1 + 1) * SIDE {
            let own = lattice.window(space, left, y);
            // Such a step has a blocked node above or below its start.
            let own = own & !(lattice.window(space, left, y - 1) & lattice.window(space, left, y + 1));
            for dx in [-1, 1].into_iter().filter(|_| own != 0) {
                let walled = own & !lattice.window(space, left + dx, y);
                for dy in [-1, 1].into_iter().filter(|_| walled != 0) {
                    let beyond = lattice.window(space, left + dx, y + dy) & !lattice.window(space, left, y + dy);
                    for x in ones(walled & beyond) {
                        let ends = [Node::at(left + x, y), Node::at(left + x + dx, y + dy)];
                        let points = ends.map(|node| lattice.place(node));
                        // Always downwards, so that the twins agree. A twin in the row above has been tried.
                        let is_open = if dy < 0 && ends[1].chunk() == chunk {
                            self.leaving(ends[1]).any(|(_, twin)| twin.to == ends[0])
                        } else {
                            lattice.work += SWEEP_WORK;
                            space.can_sweep(points[usize::from(dy < 0)], points[usize::from(dy > 0)], body)
                        };
                        if is_open {
                            self.add(ends[0], ends[1], points.to_vec());
                        }
                    }
                }
            }
        }
    }

    fn add_passage(&mut self, chunk: (i32, i32), trails: &[Trail; 2]) {
        for (from, to) in [(&trails[0], &trails[1]), (&trails[1], &trails[0])] {
            if from.node.chunk() == chunk {
                self.add(from.node, to.node, from.points.iter().rev().chain(&to.points[1..]).copied().collect());
            }
        }
    }

    fn add(&mut self, from: Node, to: Node, points: Vec<Vec2>) {
        let known = self.search(from);
        if self.list[known.clone()].iter().any(|link| link.to == to) {
            return;
        }
        if !from.is_pocket() {
            let ((x, y), starts) = (from.xy(), self.starts.get_or_insert_with(|| Box::new([[0; 64]; 2])));
            starts[0][(y & 63) as usize] |= 1 << (x & 63);
            starts[1][(x & 63) as usize] |= 1 << (y & 63);
        }
        self.list.insert(known.end, Link { from, to, length: length_of(&points), points });
    }
}

/// Whether lattice steps join the ends of two trails without straying from them: a flood fill on rows of bits.
fn joins_nearby(lattice: &mut Bitmap, space: &Space, trails: &[Trail; 2]) -> bool {
    let [from, to] = [trails[0].node, trails[1].node];
    if from == to || from.is_pocket() || to.is_pocket() {
        return from == to;
    }
    let mut area = CellRect::EMPTY;
    for &point in trails.iter().flat_map(|trail| &trail.points) {
        let (x, y) = Node::pocket(lattice.steps(point)).xy();
        area = area.union(CellRect::sized(x, y, 2, 2));
    }
    if area.width() > 64 || area.height() > 64 {
        return false;
    }
    let (mut free, mut reached) = ([0; 66], [0u64; 66]);
    let line = |y: i32| (y - area.y0 + 1) as usize;
    for y in area.y0..area.y1 {
        free[line(y)] = lattice.window(space, area.x0, y) & run(0, area.x1 - area.x0);
    }
    reached[line(from.xy().1)] = 1 << (from.xy().0 - area.x0);
    while reached[line(to.xy().1)] >> (to.xy().0 - area.x0) & 1 == 0 {
        let mut grew = false;
        for y in 1..line(area.y1) {
            let more = (reached[y] << 1 | reached[y] >> 1 | reached[y - 1] | reached[y + 1]) & free[y] & !reached[y];
            reached[y] |= more;
            grew |= more != 0;
        }
        if !grew {
            return false;
        }
    }
    true
}

fn has_half_cells(grid: &Grid, cells: CellRect) -> bool {
    let cells = cells.intersection(grid.region());
    let has = |x, y| half_window(grid, x, y) & run(0, cells.x1 - x) != 0;
    (cells.y0..cells.y1).any(|y| (cells.x0..cells.x1).step_by(64).any(|x| has(x, y)))
}
