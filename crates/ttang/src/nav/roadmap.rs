use std::sync::Arc;

use super::clearance::{Ascent, Footprint, Lattice, Node, Trail};
use super::components::{Components, OutOfWork, PatchId};
use super::jps::JumpCache;
use super::space::Space;
use crate::geometry::{Cursor, Dirty, Vec2};
use crate::grid::Body;
use crate::query::Ground;

/// Remembered scans are dropped when they hold more than this.
const MOST_JUMP_BYTES: usize = 96 << 20;
/// The mover may leave a body this many tolerances inside a wall, which is rounding and not overlap.
const ROUNDING: f64 = 256.0;

/// All that is known about one grid for one radius, or for cell paths.
#[derive(Debug)]
pub(super) struct Roadmap {
    pub radius: Option<f64>,
    pub lattice: Lattice,
    pub components: Components,
    pub jumps: JumpCache,
    /// Replaced whenever the numbers in `jumps` start again.
    pub identity: Arc<()>,
    cursor: Cursor,
}

impl Roadmap {
    #[inline(never)]
    pub fn new(space: &Space, radius: Option<f64>) -> Self {
        let lattice = Lattice::new(space, radius.map(|radius| Footprint::new(space, radius)));
        let mut cursor = Cursor::default();
        space.changes().since(&mut cursor);
        Self {
            radius,
            components: Components::new(&lattice),
            lattice,
            jumps: JumpCache::default(),
            identity: Arc::new(()),
            cursor,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.lattice.bytes + self.jumps.bytes()
    }

    /// Drops what the edits since the last call may have changed.
    #[inline]
    pub fn catch_up(&mut self, space: &Space) {
        if !space.changes().is_current(&self.cursor) {
            self.repair(space);
        }
    }

    /// Call it before a search begins, never during one.
    pub fn trim(&mut self) {
        if self.jumps.bytes() > MOST_JUMP_BYTES {
            (self.jumps, self.identity) = Default::default();
        }
    }

    #[inline(never)]
    pub fn attach(&mut self, space: &Space, point: Vec2) -> Option<Trail> {
        Ascent::default().attach(&mut self.lattice, space, point)
    }

    /// A climb may lead away from the goal, so a route had better begin at the nearest lattice point, if that will do.
    #[inline(never)]
    pub fn shortened(&mut self, space: &Space, trail: Trail) -> Trail {
        let (point, node) = (trail.points[0], self.lattice.nearest(trail.points[0]));
        let place = self.lattice.place(node);
        let will_do = space.can_sweep(point, place, Body::Circle(self.radius.unwrap_or(0.0)))
            && matches!(self.joins(space, node, trail.node, u64::MAX), Ok(true));
        if will_do { Trail { points: vec![point, place], node } } else { trail }
    }

    #[inline(never)]
    pub fn patch_of(&mut self, space: &Space, node: Node) -> Option<PatchId> {
        self.components.graph.patch_of(&mut self.lattice, space, node)
    }

    /// Whether a route joins two nodes.
    #[inline(never)]
    pub fn joins(&mut self, space: &Space, from: Node, to: Node, limit: u64) -> Result<bool, OutOfWork> {
        match (self.patch_of(space, from), self.patch_of(space, to)) {
            (Some(from), Some(to)) => self.components.connects(&mut self.lattice, space, [from, to], limit),
            _ => Ok(from == to && from.is_pocket()),
        }
    }

    fn repair(&mut self, space: &Space) {
        let Dirty::Regions(edits) = space.changes().since(&mut self.cursor) else {
            return *self = Self::new(space, self.radius);
        };
        self.lattice.epoch += 1;
        let mut changed = Vec::new();
        for cells in edits {
            for chunk in self.lattice.affected(cells).positions() {
                let index = self.lattice.index(chunk);
                changed.extend(self.lattice.forget(index).then_some(index));
            }
        }
        self.components.repair(&mut self.lattice, space, &changed);
    }
}

/// The point itself if the body fits there, or a place that differs from it only by rounding.
#[inline(never)]
pub(super) fn standing(space: &Space, point: Vec2, radius: f64) -> Option<Vec2> {
    space.nearest_place(point, Body::Circle(radius), ROUNDING * space.tolerance())
}
