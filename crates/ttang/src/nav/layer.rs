use std::sync::Arc;

use super::climb::{Climber, Trail};
use super::footprint::Footprint;
use super::jumps::Jumps;
use super::lattice::Lattice;
use super::node::Node;
use super::pieces::PieceId;
use super::regions::{OutOfWork, Regions};
use crate::geometry::{Cursor, News, Vec2};
use crate::grid::{Body, Grid};

/// Remembered scans are dropped when they hold more than this.
const MOST_JUMP_BYTES: usize = 96 << 20;
/// The mover may leave a body this many tolerances inside a wall, which is rounding and not overlap.
const ROUNDING: f64 = 256.0;

/// All that is known about one grid for one radius, or for cell paths.
#[derive(Debug)]
pub(super) struct Layer {
    pub radius: Option<f64>,
    pub lattice: Lattice,
    pub regions: Regions,
    pub jumps: Jumps,
    /// Replaced whenever the numbers in `jumps` start again.
    pub identity: Arc<()>,
    cursor: Cursor,
}

impl Layer {
    #[inline(never)]
    pub fn new(grid: &Grid, radius: Option<f64>) -> Self {
        let lattice = Lattice::new(grid, radius.map(|radius| Footprint::new(grid, radius)));
        let mut cursor = Cursor::default();
        grid.changes().since(&mut cursor);
        Self {
            radius,
            regions: Regions::new(&lattice),
            lattice,
            jumps: Jumps::default(),
            identity: Arc::new(()),
            cursor,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.lattice.bytes + self.jumps.bytes()
    }

    /// Drops what the edits since the last call may have changed.
    #[inline]
    pub fn catch_up(&mut self, grid: &Grid) {
        if !grid.changes().is_current(&self.cursor) {
            self.repair(grid);
        }
    }

    /// Call it before a search begins, never during one.
    pub fn trim(&mut self) {
        if self.jumps.bytes() > MOST_JUMP_BYTES {
            (self.jumps, self.identity) = Default::default();
        }
    }

    #[inline(never)]
    pub fn attach(&mut self, grid: &Grid, point: Vec2) -> Option<Trail> {
        Climber::default().attach(&mut self.lattice, grid, point)
    }

    /// A climb may lead away from the goal, so a route had better begin at the nearest lattice point, if that will do.
    #[inline(never)]
    pub fn shortened(&mut self, grid: &Grid, trail: Trail) -> Trail {
        let (point, node) = (trail.points[0], self.lattice.nearest(trail.points[0]));
        let place = self.lattice.place(node);
        let will_do = grid.can_sweep(point, place, Body::Circle(self.radius.unwrap_or(0.0)))
            && matches!(self.joins(grid, node, trail.node, u64::MAX), Ok(true));
        if will_do { Trail { points: vec![point, place], node } } else { trail }
    }

    #[inline(never)]
    pub fn piece_of(&mut self, grid: &Grid, node: Node) -> Option<PieceId> {
        self.regions.graph.piece_of(&mut self.lattice, grid, node)
    }

    /// Whether a route joins two nodes.
    #[inline(never)]
    pub fn joins(&mut self, grid: &Grid, from: Node, to: Node, limit: u64) -> Result<bool, OutOfWork> {
        match (self.piece_of(grid, from), self.piece_of(grid, to)) {
            (Some(from), Some(to)) => self.regions.connects(&mut self.lattice, grid, [from, to], limit),
            _ => Ok(from == to && from.is_pocket()),
        }
    }

    fn repair(&mut self, grid: &Grid) {
        let News::Regions(edits) = grid.changes().since(&mut self.cursor) else {
            return *self = Self::new(grid, self.radius);
        };
        self.lattice.epoch += 1;
        let mut changed = Vec::new();
        for cells in edits {
            for chunk in self.lattice.affected(cells).positions() {
                let index = self.lattice.index(chunk);
                changed.extend(self.lattice.forget(index).then_some(index));
            }
        }
        self.regions.repair(&mut self.lattice, grid, &changed);
    }
}

/// The point itself if the body fits there, or a place that differs from it only by rounding.
#[inline(never)]
pub(super) fn standing(grid: &Grid, point: Vec2, radius: f64) -> Option<Vec2> {
    grid.nearest_free(point, Body::Circle(radius), ROUNDING * grid.tolerance())
}
