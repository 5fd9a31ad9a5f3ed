use std::sync::Arc;

use super::clearance::{Ascent, Bitmap, Lattice, Node, Trail, Window};
use super::components::{Components, OutOfWork, PatchId};
use super::escape;
use super::jps::JumpCache;
use super::path::length_of;
use super::space::{Bookmark, Space};
use super::weighted::{LatticeGraph, Prices};
use crate::geometry::Vec2;
use crate::query::{Body, Edges};

/// Remembered scans are dropped when they hold more than this.
const MOST_JUMP_BYTES: usize = 96 << 20;
/// The mover may leave a body this many tolerances inside a wall, which is rounding and not overlap.
const ROUNDING: f64 = 256.0;

/// All that is known about one ground for one radius, or for a grid's cell paths.
#[derive(Debug)]
pub(super) struct Roadmap {
    pub radius: Option<f64>,
    pub window: Window,
    pub lattice: Lattice,
    pub components: Components,
    pub jumps: JumpCache,
    /// Only once a search has had costs to weigh.
    prices: Option<Box<Prices>>,
    /// Replaced whenever the numbers in `jumps` start again.
    pub identity: Arc<()>,
    bookmark: Bookmark,
}

impl Roadmap {
    pub fn new(space: &Space, radius: Option<f64>, window: Window) -> Self {
        let (lattice, mut bookmark) = (Lattice::new(Bitmap::new(space, radius, window)), Bookmark::default());
        space.edits(&mut bookmark);
        let (components, jumps, identity) = Default::default();
        Self { radius, window, lattice, components, jumps, prices: None, identity, bookmark }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.lattice.bytes + self.jumps.bytes() + self.prices.as_deref().map_or(0, Prices::bytes)
    }

    /// Whether the ground's bounds or edges have changed, so that catching up would begin from nothing.
    pub fn is_outgrown(&self, space: &Space) -> bool {
        !space.has_same_border(&self.bookmark)
    }

    /// Drops what the edits since the last call may have changed.
    #[inline]
    pub fn catch_up(&mut self, space: &Space) {
        if !space.is_current(&self.bookmark) {
            self.repair(space);
        }
    }

    /// Call it before a search begins, never during one.
    pub fn trim(&mut self) {
        if self.jumps.bytes() > MOST_JUMP_BYTES {
            (self.jumps, self.identity) = Default::default();
        }
    }

    /// The lattice as a graph for a weighted search, and the prices of its steps.
    pub fn priced<'a>(&'a mut self, space: &'a Space<'a>) -> (&'a mut Prices, LatticeGraph<'a>) {
        let graph = LatticeGraph { lattice: &mut self.lattice, space };
        (self.prices.get_or_insert_with(|| Box::new(graph.prices())), graph)
    }

    /// The ways onto the lattice from a point where the body fits. On a grid, one leads wherever the body can go.
    pub fn trails(&mut self, space: &Space, point: Vec2) -> Vec<Trail> {
        let is_exact = space.grid.is_some() && space.holds(point);
        match is_exact.then(|| Ascent::default().attach(&mut self.lattice, space, point)).flatten() {
            Some(trail) => vec![trail],
            None if space.grid.is_some() && space.edges() == Edges::SOLID => Vec::new(),
            None => {
                escape::trails(&mut self.lattice, &mut self.components.graph, space, point, self.radius.unwrap_or(0.0))
            }
        }
    }

    /// The first of [`Roadmap::trails`].
    pub fn attach(&mut self, space: &Space, point: Vec2) -> Option<Trail> {
        self.trails(space, point).into_iter().next()
    }

    /// Of the pairs of trails that a route joins, the one that looks shortest.
    pub fn best_pair<'a>(
        &mut self,
        space: &Space,
        [starts, ends]: [&'a [Trail]; 2],
        limit: u64,
    ) -> Result<Option<[&'a Trail; 2]>, OutOfWork> {
        let (mut best, mut least) = (None, f64::INFINITY);
        for (start, end) in starts.iter().flat_map(|start| ends.iter().map(move |end| (start, end))) {
            let between = self.lattice.place(start.node).distance(self.lattice.place(end.node));
            let length = length_of(&start.points) + between + length_of(&end.points);
            if length < least && self.joins(space, start.node, end.node, limit)? {
                (best, least) = (Some([start, end]), length);
            }
        }
        Ok(best)
    }

    /// An ascent may lead away from the goal, so a route had better begin at the nearest lattice point, if that will do.
    pub fn shortened(&mut self, space: &Space, trail: &Trail) -> Trail {
        let point = trail.points[0];
        if space.grid.is_none() || !space.holds(point) {
            return trail.clone();
        }
        let node = self.lattice.nearest(point);
        let place = self.lattice.place(node);
        let will_do = space.can_sweep(point, place, Body::Circle(self.radius.unwrap_or(0.0)))
            && matches!(self.joins(space, node, trail.node, u64::MAX), Ok(true));
        if will_do { Trail { points: vec![point, place], node } } else { trail.clone() }
    }

    pub fn patch_of(&mut self, space: &Space, node: Node) -> Option<PatchId> {
        self.components.graph.patch_of(&mut self.lattice, space, node)
    }

    /// Whether a route joins two nodes.
    pub fn joins(&mut self, space: &Space, from: Node, to: Node, limit: u64) -> Result<bool, OutOfWork> {
        match (self.patch_of(space, from), self.patch_of(space, to)) {
            (Some(from), Some(to)) => self.components.connects(&mut self.lattice, space, [from, to], limit),
            _ => Ok(from == to && from.is_pocket()),
        }
    }

    fn repair(&mut self, space: &Space) {
        let Some(edits) = space.edits(&mut self.bookmark) else {
            return *self = Self::new(space, self.radius, self.window);
        };
        self.lattice.epoch += 1;
        let mut changed = Vec::new();
        if self.prices.take_if(|prices| !prices.suits(space.ground.cost_range())).is_some() {
            // A search that is under way has prices on another scale.
            self.identity = Arc::default();
        }
        for cells in edits {
            if let Some(prices) = &mut self.prices {
                prices.forget(self.lattice.affected(space, cells.grown(1)));
            }
            for chunk in self.lattice.affected(space, cells).positions() {
                let index = self.lattice.index(chunk);
                changed.extend(self.lattice.forget(index).then_some(index));
            }
        }
        self.components.repair(&mut self.lattice, space, &changed);
    }
}

/// The point itself if the body fits there, or a place that differs from it only by rounding.
pub(super) fn standing(space: &Space, point: Vec2, radius: f64) -> Option<Vec2> {
    space.nearest_place(point, Body::Circle(radius), ROUNDING * space.tolerance())
}
