//! Joins a place where a body fits to a lattice that was built with a margin, and so may not come near it.
//!
//! It is a breadth-first flood fill through the places where the body itself fits. Each probe looks for free lattice
//! points in sight, and the first that it sees of each patch gives a trail. A probe that sees a large patch is in the open
//! and ends there. Any other sends new probes a step in eight directions, sliding along the walls that they meet, so the
//! flood follows a crack of any slant and finds both ends of a neck. Almost always the first probe is the last.

use super::clearance::{Lattice, Node, Trail};
use super::components::{PatchGraph, PatchId};
use super::space::{Space, clamped};
use crate::geometry::bits::ones;
use crate::geometry::scalar::{floor, greater};
use crate::geometry::{Vec2, compass};
use crate::query::{Body, Hit};

/// The most probes of one flood. They follow a crack for about 100 radii.
const MOST_PROBES: usize = 2048;
/// A patch of this many lattice points is open ground, and not an island in a tight place.
const LARGE_PATCH: u16 = 24;
/// A probe looks at the lattice points up to this many steps away along each axis.
const RANGE: i32 = 4;
/// A probe gives up on a patch when this many of its nearest points are out of sight.
const MOST_MISSES: u8 = 6;

struct Escape<'a> {
    lattice: &'a mut Lattice,
    graph: &'a mut PatchGraph,
    space: &'a Space<'a>,
    body: Body,
    probes: Vec<Probe>,
    /// The squares, half a step a side, that have had a probe, in order.
    visited: Vec<(i32, i32)>,
    trails: Vec<(PatchId, Trail)>,
}

#[derive(Clone, Copy)]
struct Probe {
    place: Vec2,
    /// The probe that it came from, and where it met a wall on the way.
    parent: Option<(usize, Vec2)>,
}

/// A trail from a point where the body fits to each patch that it can get to without crossing open ground.
pub(super) fn trails(
    lattice: &mut Lattice,
    graph: &mut PatchGraph,
    space: &Space,
    point: Vec2,
    radius: f64,
) -> Vec<Trail> {
    let (body, inside) = (Body::Circle(radius), clamped(point, lattice.frame.area));
    // A body that is beyond an open edge comes straight in first.
    if inside != point && !space.can_sweep(point, inside, body) {
        return Vec::new();
    }
    let probes = vec![Probe { place: point, parent: None }, Probe { place: inside, parent: Some((0, point)) }];
    let mut escape = Escape { lattice, graph, space, body, probes, visited: Vec::new(), trails: Vec::new() };
    let mut index = 1;
    while index < escape.probes.len().min(MOST_PROBES) {
        if !escape.look(index) {
            escape.spread(index);
        }
        index += 1;
    }
    escape.trails.into_iter().map(|(_, trail)| trail).collect()
}

impl Escape<'_> {
    /// Adds a trail to each new patch in sight of a probe, and says whether any patch in sight is large.
    fn look(&mut self, index: usize) -> bool {
        let place = self.probes[index].place;
        let nearest = self.lattice.nearest(place);
        if self.lattice.is_in_the_open(self.space, place) && self.offer(index, nearest) {
            return true;
        }
        let ((x, y), mut nodes) = (nearest.xy(), Vec::new());
        for y in y - RANGE..=y + RANGE {
            let free = self.lattice.window(self.space, x - RANGE, y) % (2 << (2 * RANGE));
            for node in ones(free).map(|offset| Node::at(x - RANGE + offset, y)) {
                let patch = self.graph.patch_of(self.lattice, self.space, node);
                nodes.push(((self.lattice.place(node) - place).length_squared(), node, patch, 0));
            }
        }
        let mut is_open = false;
        while let Some(nearest) = (0..nodes.len()).reduce(|a, b| if nodes[b].0 < nodes[a].0 { b } else { a }) {
            let (_, node, patch, misses) = nodes.swap_remove(nearest);
            let is_seen = self.space.can_sweep(place, self.lattice.place(node), self.body);
            is_open |= is_seen && self.offer(index, node);
            nodes.retain_mut(|other| {
                other.3 += u8::from(other.2 == patch);
                other.2 != patch || !is_seen && misses + 1 < MOST_MISSES
            });
        }
        is_open
    }

    /// Takes a free node in sight of a probe, and says whether its patch is large.
    fn offer(&mut self, index: usize, node: Node) -> bool {
        let Some(patch) = self.graph.patch_of(self.lattice, self.space, node) else { return false };
        if self.trails.iter().all(|(known, _)| *known != patch) {
            let (mut points, mut probe) = (vec![self.lattice.place(node)], self.probes[index]);
            while let Some((parent, bend)) = probe.parent {
                points.extend([probe.place, bend]);
                probe = self.probes[parent];
            }
            points.push(probe.place);
            points.dedup();
            points.reverse();
            self.trails.push((patch, Trail { points, node }));
        }
        self.graph.patch(patch).size >= LARGE_PATCH
    }

    fn spread(&mut self, index: usize) {
        let (from, stride) = (self.probes[index].place, greater(self.lattice.step.x, self.lattice.step.y));
        let margin = stride / 64.0;
        self.lattice.work += 16;
        for way in (0..8).map(compass::step) {
            let (mut bend, mut place) = (from, from + way * (stride / way.length()));
            if let Some(hit) = self.space.first_hit(from, place, self.body) {
                let along = hit.normal.perp() * stride.copysign(hit.normal.cross(way));
                bend = short_of(from, hit, margin);
                place = bend + along;
                place = self.space.first_hit(bend, place, self.body).map_or(place, |hit| short_of(bend, hit, margin));
            }
            let (halves, area) = (self.lattice.steps(place) * 2.0, self.lattice.frame.area);
            let square = (floor(halves.x), floor(halves.y));
            if let Err(slot) = self.visited.binary_search(&square)
                && area.contains(bend)
                && area.contains(place)
                && (bend == from || self.space.can_sweep(from, bend, self.body))
                && self.space.can_sweep(bend, place, self.body)
            {
                self.visited.insert(slot, square);
                self.probes.push(Probe { place, parent: Some((index, bend)) });
            }
        }
    }
}

/// A place just before a contact. A body of no size that stood on a wall with no thickness could leave on either side.
fn short_of(from: Vec2, hit: Hit, margin: f64) -> Vec2 {
    if hit.distance <= margin { from } else { hit.position + (from - hit.position) * (margin / hit.distance) }
}
