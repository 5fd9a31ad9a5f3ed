//! The nearest that a body can get to a goal in a wall or a sealed room.

use super::clearance::{Node, SIDE, Trail};
use super::components::{OutOfWork, PatchId};
use super::roadmap::{Roadmap, standing};
use super::space::Space;
use crate::geometry::Vec2;
use crate::geometry::bits::runs;
use crate::geometry::scalar::lesser;
use crate::grid::Body;
use crate::query::Ground;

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
    pub roadmap: &'a mut Roadmap,
    pub space: &'a Space,
    pub radius: f64,
    pub start: Vec2,
    pub goal: Vec2,
    pub limit: u64,
    pub hunt: &'a mut Hunt,
}

/// How far the look around the goal has got, so that it can go on in the next call.
#[derive(Debug, Default)]
pub(super) struct Hunt {
    ring: i32,
    /// The chunks of this ring that are done.
    done: i32,
    /// Whether any of them was near enough to matter.
    any_near: bool,
    /// Lattice points in reach, each with its distance from the goal.
    nodes: Vec<(f64, Vec2)>,
    least: Option<f64>,
}

impl Approach<'_> {
    pub fn ending(&mut self) -> Result<Ending, OutOfWork> {
        let (space, body) = (self.space, Body::Circle(self.radius));
        let nearby = space.nearest_place(self.goal, body, 2.0 * (self.radius + space.cell_size().length()));
        if let Some(end) = nearby.filter(|&end| space.can_sweep(self.start, end, body)) {
            return Ok(Ending::InSight(end));
        }
        let trail = self.roadmap.attach(space, self.start);
        if let Some(end) = nearby
            && let Some(ending) = self.routed(trail.as_ref(), end)?
        {
            return Ok(ending);
        }

        // From much further off, rounding would make all places equally near.
        let bounds = space.bounds();
        let (offset, far) = (self.goal - self.start, 1e5 * (bounds.width + bounds.height));
        if let Some(way) = offset.normalized().filter(|_| offset.length() > far) {
            self.goal = self.start + way * far;
        }
        let mut places = vec![self.start];
        if let Some(trail) = &trail {
            places.push(self.roadmap.lattice.place(trail.node));
            self.add_nearest_nodes(trail.node, &mut places)?;
        }
        let (mut best, mut least) = (Ending::InSight(self.start), self.start.distance(self.goal));
        // Pushing finds the end of a narrow passage, and the exact search a nook beside the way.
        for (nth, &place) in places.iter().chain(&places).enumerate() {
            let (step, most) = (self.roadmap.lattice.step, least - 1024.0 * space.tolerance());
            let other = if nth >= places.len() {
                space.nearest_in(self.goal, self.radius, [place - step, place + step], most)
            } else {
                Some(self.pushed(place))
            };
            for end in [other.unwrap_or(place), place] {
                if end.distance(self.goal) < least - 1024.0 * space.tolerance() {
                    let in_sight = space.can_sweep(self.start, end, body).then_some(Ending::InSight(end));
                    if let Some(ending) = in_sight.or(self.routed(trail.as_ref(), end)?) {
                        (best, least) = (ending, end.distance(self.goal));
                    }
                }
            }
        }
        Ok(best)
    }

    #[inline(never)]
    fn routed(&mut self, start: Option<&Trail>, end: Vec2) -> Result<Option<Ending>, OutOfWork> {
        let (Some(start), Some(end)) = (start, self.roadmap.attach(self.space, end)) else { return Ok(None) };
        if !self.roadmap.joins(self.space, start.node, end.node, self.limit)? {
            return Ok(None);
        }
        Ok(Some(Ending::Routed([
            self.roadmap.shortened(self.space, start.clone()),
            self.roadmap.shortened(self.space, end),
        ])))
    }

    /// Where the mover comes to rest when pushed toward the goal.
    fn pushed(&self, mut place: Vec2) -> Vec2 {
        for _ in 0..4 {
            let moved = self.space.slid(place, self.goal - place, self.radius).ok();
            match moved.and_then(|moved| standing(self.space, moved, self.radius)) {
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
        let Some(home) = self.roadmap.patch_of(self.space, start) else { return Ok(()) };
        let (extent, steps) = (self.roadmap.lattice.extent, self.roadmap.lattice.steps(self.goal));
        let (column, row) =
            (((steps.x as i32) >> 6).min(extent.x1 - 1).max(0), ((steps.y as i32) >> 6).min(extent.y1 - 1).max(0));
        while self.hunt.ring < extent.x1.max(extent.y1) {
            let Hunt { ring, done, .. } = *self.hunt;
            if done == 0
                && ring >= 2
                && ring.count_ones() == 1
                && let Some(patches) =
                    self.roadmap.components.whole(&mut self.roadmap.lattice, self.space, home, (ring * ring) as usize)
            {
                patches.into_iter().for_each(|patch| self.offer(patch));
                break;
            }
            for nth in done..(8 * ring).max(1) {
                let along = nth / 4 - ring;
                let (dx, dy) = [(along, -ring), (ring, along), (-along, ring), (-ring, -along)][nth as usize % 4];
                let chunk = (column + dx, row + dy);
                if extent.contains(chunk.0, chunk.1) && self.distance_to(chunk) <= self.worth() {
                    self.offer_chunk(chunk, home)?;
                    (self.hunt.done, self.hunt.any_near) = (nth + 1, true);
                    if self.roadmap.lattice.work > self.limit {
                        return Err(OutOfWork);
                    }
                }
            }
            if !std::mem::take(&mut self.hunt.any_near) {
                break;
            }
            (self.hunt.ring, self.hunt.done) = (ring + 1, 0);
        }
        self.hunt.ring = i32::MAX;
        let mut nodes: Vec<_> = self.hunt.nodes.iter().filter(|node| node.0 <= self.worth()).collect();
        for _ in 0..MOST_TRIES.min(nodes.len()) {
            let nearest = (0..nodes.len()).fold(0, |a, b| if nodes[b].0 < nodes[a].0 { b } else { a });
            places.push(nodes.swap_remove(nearest).1);
        }
        Ok(())
    }

    /// A lattice point this far from the goal may still slide nearer than the nearest so far.
    fn worth(&self) -> f64 {
        self.hunt.least.unwrap_or(f64::INFINITY) + self.roadmap.lattice.step.length()
    }

    fn offer_chunk(&mut self, chunk: (i32, i32), home: PatchId) -> Result<(), OutOfWork> {
        let (Roadmap { lattice, components, .. }, mut joined) = (&mut *self.roadmap, Vec::new());
        let index = lattice.index(chunk);
        for number in 0..components.graph.chunk(lattice, self.space, index).list.len() {
            let patch = PatchId::new(index, number);
            joined.extend(components.connects(lattice, self.space, [patch, home], self.limit)?.then_some(patch));
            lattice.work += 1;
        }
        joined.into_iter().for_each(|patch| self.offer(patch));
        Ok(())
    }

    /// Offers the nearest nodes of each of a patch's runs.
    fn offer(&mut self, patch: PatchId) {
        let seed = self.roadmap.components.graph.patch(patch).seed;
        if seed.is_pocket() {
            self.offer_node(seed);
            return;
        }
        let (left, top) = (seed.chunk().0 * SIDE, seed.chunk().1 * SIDE);
        let aim = (self.roadmap.lattice.steps(self.goal).x + 0.5) as i32;
        for y in top..top + SIDE {
            let free = self.roadmap.lattice.window(self.space, left, y);
            for run in runs(free) {
                let nearest = aim.max(left + run.start).min(left + run.end - 1);
                if self.roadmap.patch_of(self.space, Node::at(nearest, y)) != Some(patch) {
                    continue;
                }
                for (mut x, way) in [(nearest, 1), (nearest - 1, -1)] {
                    while run.contains(&(x - left)) && self.offer_node(Node::at(x, y)) {
                        x += way;
                    }
                }
            }
        }
    }

    /// Keeps a node if it is near enough, and says whether it is.
    fn offer_node(&mut self, node: Node) -> bool {
        let place = self.roadmap.lattice.place(node);
        let distance = place.distance(self.goal);
        if distance <= self.worth() {
            self.hunt.least = Some(lesser(distance, self.hunt.least.unwrap_or(distance)));
            self.hunt.nodes.push((distance, place));
        }
        distance <= self.worth()
    }

    fn distance_to(&self, (column, row): (i32, i32)) -> f64 {
        let [min, max] =
            [0, SIDE].map(|inset| self.roadmap.lattice.place(Node::at(column * SIDE + inset, row * SIDE + inset)));
        self.goal.distance(Vec2::new(self.goal.x.max(min.x).min(max.x), self.goal.y.max(min.y).min(max.y)))
    }
}
