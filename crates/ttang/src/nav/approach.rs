//! The nearest that a body can get to a goal in a wall or a sealed room.

use std::collections::BinaryHeap;

use super::bits::{run_starts, set_bits};
use super::climb::Trail;
use super::layer::{Layer, standing};
use super::node::{Node, SIDE};
use super::pieces::PieceId;
use super::regions::OutOfWork;
use crate::geometry::{Region, Vec2};
use crate::grid::{Body, Grid};

/// The most lattice points from which the body is slid toward the goal.
const MOST_TRIES: usize = 32;

/// Where a search is to end.
pub(super) enum Ending {
    /// A place in a straight line from the start.
    InSight(Vec2),
    /// The start's trail, and the end's.
    Routed([Trail; 2]),
}

/// Finds where a body that fits at `start` should go for a goal.
pub(super) struct Approach<'a> {
    pub layer: &'a mut Layer,
    pub grid: &'a Grid,
    pub radius: f64,
    pub start: Vec2,
    pub goal: Vec2,
    pub limit: u64,
}

impl Approach<'_> {
    pub fn ending(&mut self) -> Result<Ending, OutOfWork> {
        let (grid, body) = (self.grid, Body::Circle(self.radius));
        let nearby = grid.nearest_free(self.goal, body, 2.0 * (self.radius + grid.cell_size().length()));
        if let Some(end) = nearby.filter(|&end| grid.can_sweep(self.start, end, body)) {
            return Ok(Ending::InSight(end));
        }
        let trail = self.layer.attach(grid, self.start);
        if let Some(end) = nearby
            && let Some(ending) = self.routed(trail.as_ref(), end)?
        {
            return Ok(ending);
        }

        // From much further off, rounding would make all places equally near.
        let bounds = grid.bounds();
        let (offset, far) = (self.goal - self.start, 1e5 * (bounds.width + bounds.height));
        if let Some(way) = offset.normalized().filter(|_| offset.length() > far) {
            self.goal = self.start + way * far;
        }
        let mut places = vec![self.start];
        if let Some(trail) = &trail {
            places.push(self.layer.lattice.place(trail.node));
            self.add_nearest_nodes(trail.node, &mut places)?;
        }
        let (mut best, mut least) = (Ending::InSight(self.start), self.start.distance(self.goal));
        for end in places.iter().flat_map(|&place| [self.slid(place), place]).collect::<Vec<_>>() {
            if end.distance(self.goal) < least - 1024.0 * grid.tolerance() {
                let in_sight = grid.can_sweep(self.start, end, body).then_some(Ending::InSight(end));
                if let Some(ending) = in_sight.or(self.routed(trail.as_ref(), end)?) {
                    (best, least) = (ending, end.distance(self.goal));
                }
            }
        }
        Ok(best)
    }

    #[inline(never)]
    fn routed(&mut self, start: Option<&Trail>, end: Vec2) -> Result<Option<Ending>, OutOfWork> {
        let (Some(start), Some(end)) = (start, self.layer.attach(self.grid, end)) else { return Ok(None) };
        if !self.layer.joins(self.grid, start.node, end.node, self.limit)? {
            return Ok(None);
        }
        Ok(Some(Ending::Routed([self.layer.shortened(self.grid, start.clone()), self.layer.shortened(self.grid, end)])))
    }

    /// Where the mover comes to rest when pushed toward the goal.
    fn slid(&self, mut place: Vec2) -> Vec2 {
        for _ in 0..4 {
            let moved = self.grid.move_circle(place, self.goal - place, self.radius).ok();
            match moved.and_then(|moved| standing(self.grid, moved.position, self.radius)) {
                Some(next) if next.distance(self.goal) < place.distance(self.goal) => place = next,
                _ => break,
            }
        }
        place
    }

    /// Adds the lattice points of the start's region that are about as near the goal as any.
    ///
    /// Chunks are tried outwards from the goal. Now and then the region is tried instead, in case it is small and far.
    fn add_nearest_nodes(&mut self, start: Node, places: &mut Vec<Vec2>) -> Result<(), OutOfWork> {
        let Some(home) = self.layer.piece_of(self.grid, start) else { return Ok(()) };
        let (extent, steps) = (self.layer.lattice.extent, self.layer.lattice.steps(self.goal));
        let (column, row) =
            (((steps.x as i32) >> 6).min(extent.x1 - 1).max(0), ((steps.y as i32) >> 6).min(extent.y1 - 1).max(0));
        let mut nearest = Nearest { nodes: Vec::new(), least: f64::INFINITY, margin: self.layer.lattice.step.length() };
        for ring in 0..extent.x1.max(extent.y1) {
            if ring >= 2
                && ring.count_ones() == 1
                && let Some(pieces) =
                    self.layer.regions.whole(&mut self.layer.lattice, self.grid, home, (ring * ring) as usize)
            {
                pieces.into_iter().for_each(|piece| self.offer(piece, &mut nearest));
                break;
            }
            let square = Region::sized(column, row, 1, 1).grown(ring).intersection(extent);
            let mut any_near = false;
            for y in square.y0..square.y1 {
                let stride = if (y - row).abs() == ring { 1 } else { 2 * ring as usize };
                for x in (column - ring..=column + ring).step_by(stride).filter(|&x| square.contains(x, y)) {
                    if self.distance_to((x, y)) <= nearest.least + nearest.margin {
                        any_near = true;
                        self.offer_chunk((x, y), home, &mut nearest)?;
                    }
                }
            }
            if !any_near {
                break;
            }
        }
        // Nearest first. A distance's bits are in the same order as the distance.
        let key = |(nth, &(distance, _)): (usize, &(f64, Vec2))| {
            !u64::from(((distance - nearest.least) as f32).to_bits()) << 32 | nth as u64
        };
        let mut order: BinaryHeap<u64> = nearest.nodes.iter().enumerate().map(key).collect();
        let nodes = std::iter::from_fn(|| order.pop()).map(|key| nearest.nodes[key as u32 as usize]);
        places
            .extend(nodes.take(MOST_TRIES).filter(|node| node.0 <= nearest.least + nearest.margin).map(|node| node.1));
        Ok(())
    }

    fn offer_chunk(&mut self, chunk: (i32, i32), home: PieceId, nearest: &mut Nearest) -> Result<(), OutOfWork> {
        let (index, before) = (self.layer.lattice.index(chunk), self.layer.lattice.work);
        for number in 0..self.layer.regions.graph.chunk(&mut self.layer.lattice, self.grid, index).list.len() {
            let piece = PieceId::new(index, number);
            if self.layer.regions.connects(&mut self.layer.lattice, self.grid, [piece, home], self.limit)? {
                self.offer(piece, nearest);
            }
        }
        if self.layer.lattice.work > before.max(self.limit) { Err(OutOfWork) } else { Ok(()) }
    }

    /// Offers the nearest node of each of a piece's runs.
    fn offer(&mut self, piece: PieceId, nearest: &mut Nearest) {
        let (lattice, seed) = (&mut self.layer.lattice, self.layer.regions.graph.piece(piece).seed);
        if seed.is_pocket() {
            return nearest.offer(lattice.place(seed), self.goal);
        }
        let (left, top, aim) =
            (seed.chunk().0 * SIDE, seed.chunk().1 * SIDE, (lattice.steps(self.goal).x + 0.5) as i32);
        let pieces = self.layer.regions.graph.chunk(lattice, self.grid, piece.chunk());
        for y in top..top + SIDE {
            let free = lattice.window(self.grid, left, y);
            for first in set_bits(run_starts(free)) {
                let last = first + (free >> first).trailing_ones() as i32 - 1;
                let node = Node::at(aim.max(left + first).min(left + last), y);
                if pieces.number_of(node) == Some(piece.number()) {
                    nearest.offer(lattice.place(node), self.goal);
                }
            }
        }
    }

    fn distance_to(&self, (column, row): (i32, i32)) -> f64 {
        let [min, max] =
            [0, SIDE].map(|inset| self.layer.lattice.place(Node::at(column * SIDE + inset, row * SIDE + inset)));
        self.goal.distance(Vec2::new(self.goal.x.max(min.x).min(max.x), self.goal.y.max(min.y).min(max.y)))
    }
}

struct Nearest {
    /// Each with its distance from the goal.
    nodes: Vec<(f64, Vec2)>,
    least: f64,
    /// A node this much further than the nearest may still slide nearer.
    margin: f64,
}

impl Nearest {
    fn offer(&mut self, place: Vec2, goal: Vec2) {
        let distance = place.distance(goal);
        self.least = self.least.min(distance);
        self.nodes.extend((distance <= self.least + self.margin).then_some((distance, place)));
    }
}
