//! Turns a route of nodes into a walkable line: up one trail, along the route, and down the other trail.

use super::clearance::{Lattice, Node, Trail};
use super::components::OutOfWork;
use super::jps::bend;
use super::space::Space;
use crate::geometry::Vec2;

/// The work charged for one hop.
const HOP_WORK: u64 = 2;

/// It goes a hop at a time, so that a very long route can be spread over several calls.
#[derive(Debug)]
pub(super) struct Unfolding {
    route: Vec<Node>,
    /// The hops that are done.
    done: usize,
    points: Vec<Vec2>,
    last: Trail,
}

impl Unfolding {
    pub fn new([first, last]: &[Trail; 2], route: Vec<Node>) -> Self {
        Self { route, done: 0, points: first.points.clone(), last: last.clone() }
    }

    pub fn advance(&mut self, lattice: &mut Lattice, space: &Space, limit: u64) -> Result<Vec<Vec2>, OutOfWork> {
        while let Some(&[from, to]) = self.route.get(self.done..self.done + 2) {
            let link = lattice.linked(space, from.chunk()).1.leaving(from).find(|(_, link)| link.to == to);
            match link {
                Some((_, link)) => self.points.extend(&link.points),
                None if from == to => {}
                None => self.points.extend([bend(from, to), to].map(|node| lattice.place(node))),
            }
            self.done += 1;
            lattice.work += HOP_WORK;
            if lattice.work > limit {
                return Err(OutOfWork);
            }
        }
        self.points.extend(self.last.points.iter().rev());
        Ok(std::mem::take(&mut self.points))
    }
}
