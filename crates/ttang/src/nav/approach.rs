//! Where a path ends: at the goal, or as near as the body can get to a goal in a wall or a sealed room.
//!
//! The nearest free place is tried first. If the body cannot get there, rings of chunks around the goal are searched for
//! the nearest lattice points of the body's own component, and the mover is pushed from each toward the goal. Where
//! several sides of a wall are about equally near, each is an ending, and the planner takes the shortest walk.

use super::clearance::{Node, SIDE, Trail};
use super::components::{OutOfWork, PatchId};
use super::roadmap::Roadmap;
use super::sides::{Sides, leeway, pushed};
use super::space::Space;
use super::weighted::is_cheapest;
use crate::geometry::Vec2;
use crate::geometry::bits::runs;
use crate::geometry::scalar::lesser;
use crate::grid::Body;

/// The most lattice points from which the body is slid toward the goal.
const MOST_TRIES: usize = 32;

/// An ending that is further from the goal must save this many times as much walking.
const NEARNESS_WEIGHT: f64 = 4.0;

/// A place where a path may end.
#[derive(Debug)]
pub(super) struct Ending {
    pub place: Vec2,
    /// What is added to the length of the walk when endings are compared.
    pub penalty: f64,
    /// Whether the body can go straight there from the start.
    pub is_straight: bool,
    /// The start's trail, and the end's. None if the straight way is the best, or the only one known.
    pub trails: Option<[Trail; 2]>,
}

/// Finds where a body that fits at `start` should go for a goal.
pub(super) struct Approach<'a> {
    pub roadmap: &'a mut Roadmap,
    pub space: &'a Space<'a>,
    pub radius: f64,
    pub start: Vec2,
    pub goal: Vec2,
    pub limit: u64,
    pub rings: &'a mut RingSearch,
}

/// How far the search of chunks around the goal has got, so that it can go on in the next call.
#[derive(Debug, Default)]
pub(super) struct RingSearch {
    ring: i32,
    /// The chunks of this ring that are done.
    done: i32,
    /// Whether any of them was near enough to matter.
    any_near: bool,
    /// Lattice points in reach, each with its distance from the goal.
    nodes: Vec<(f64, Vec2)>,
    least: Option<f64>,
}

/// The start's trails to the lattice, once they have been needed.
type StartTrails = Option<Vec<Trail>>;

impl Approach<'_> {
    /// One ending or more, all in reach and about equally near the goal.
    pub fn endings(&mut self) -> Result<Vec<Ending>, OutOfWork> {
        let (space, radius, step, mut trails) = (self.space, self.radius, self.roadmap.lattice.step, None);
        let nearby = space.nearest_inside(self.goal, Body::Circle(radius), 2.0 * (radius + space.cell_size().length()));
        let (nearest, sides) = match nearby.map_or(Ok(None), |place| self.ending(&mut trails, place))? {
            Some(ending) if ending.place == self.goal => return Ok(vec![ending]),
            Some(ending) => {
                let sides = Sides::around(space, radius, step, self.goal, ending.place);
                (ending, sides.places)
            }
            None => self.nearest_in_reach(&mut trails)?,
        };
        let mut endings = vec![nearest];
        for place in sides {
            if place != endings[0].place {
                let penalty = NEARNESS_WEIGHT * (place.distance(self.goal) - endings[0].place.distance(self.goal));
                endings.extend(self.ending(&mut trails, place)?.map(|ending| Ending { penalty, ..ending }));
            }
        }
        Ok(endings)
    }

    /// The nearest ending in the start's own component, and the places that are about as near.
    fn nearest_in_reach(&mut self, trails: &mut StartTrails) -> Result<(Ending, Vec<Vec2>), OutOfWork> {
        let (space, radius, step) = (self.space, self.radius, self.roadmap.lattice.step);
        // From much further off, rounding would make all places equally near.
        let bounds = space.bounds();
        let (offset, far) = (self.goal - self.start, 1e5 * (bounds.width + bounds.height));
        if let Some(way) = offset.normalized().filter(|_| offset.length() > far) {
            self.goal = self.start + way * far;
        }
        let (goal, mut places) = (self.goal, vec![self.start]);
        let starts = trails.get_or_insert_with(|| self.roadmap.trails(space, self.start));
        places.extend(starts.iter().map(|trail| self.roadmap.lattice.place(trail.node)));
        self.add_nearest_nodes(starts, &mut places)?;
        let rests: Vec<_> = places.iter().map(|&place| pushed(space, radius, place, goal)).collect();
        let mut best = Ending { place: self.start, penalty: 0.0, is_straight: true, trails: None };
        // A body that is beyond an open edge comes in, even if that takes it further from the goal.
        let to_beat = |best: &Ending| {
            if space.holds(best.place) { best.place.distance(goal) - 1024.0 * space.tolerance() } else { f64::INFINITY }
        };
        // Pushing finds the end of a narrow passage, and the exact search a nook beside the way.
        for (nth, &place) in places.iter().chain(&places).enumerate() {
            let nook = || space.grid?.nearest_in(goal, radius, [place - step, place + step], to_beat(&best));
            for end in [rests.get(nth).copied().or_else(nook).unwrap_or(place), place] {
                if space.holds(end) && end.distance(goal) < to_beat(&best) {
                    best = self.ending(trails, end)?.unwrap_or(best);
                }
            }
        }
        let mut sides = Sides::new(space, radius, step, goal, best.place);
        rests.into_iter().for_each(|place| sides.offer(place));
        Ok((best, sides.places))
    }

    /// The ending at a place where the body fits, unless it is out of reach.
    #[inline(never)]
    fn ending(&mut self, trails: &mut StartTrails, place: Vec2) -> Result<Option<Ending>, OutOfWork> {
        let (roadmap, space) = (&mut *self.roadmap, self.space);
        let is_straight = space.can_sweep(self.start, place, Body::Circle(self.radius));
        let straight = is_straight.then_some(Ending { place, penalty: 0.0, is_straight, trails: None });
        if is_straight && is_cheapest(space.ground, &[self.start, place]) {
            return Ok(straight);
        }
        let starts = trails.get_or_insert_with(|| roadmap.trails(space, self.start));
        let ends = roadmap.trails(space, place);
        let Some(pair) = roadmap.best_pair(space, [starts, &ends], self.limit)? else { return Ok(straight) };
        let trails = Some(pair.map(|trail| roadmap.shortened(space, trail)));
        Ok(Some(Ending { place, penalty: 0.0, is_straight, trails }))
    }

    /// Adds the lattice points of the start's region that are about as near the goal as any.
    ///
    /// Chunks are tried outwards from the goal. At each power of two, the whole component is listed instead if it is
    /// small, since it may be far away.
    fn add_nearest_nodes(&mut self, starts: &[Trail], places: &mut Vec<Vec2>) -> Result<(), OutOfWork> {
        let homes: Vec<_> = starts.iter().filter_map(|start| self.roadmap.patch_of(self.space, start.node)).collect();
        if homes.is_empty() {
            return Ok(());
        }
        let (extent, steps) = (self.roadmap.lattice.extent, self.roadmap.lattice.steps(self.goal));
        let (column, row) =
            (((steps.x as i32) >> 6).min(extent.x1 - 1).max(0), ((steps.y as i32) >> 6).min(extent.y1 - 1).max(0));
        while self.rings.ring < extent.x1.max(extent.y1) {
            let RingSearch { ring, done, .. } = *self.rings;
            if done == 0
                && ring >= 2
                && ring.count_ones() == 1
                && let Some(patches) = self.whole(&homes, (ring * ring) as usize)
            {
                patches.into_iter().for_each(|patch| self.offer(patch));
                break;
            }
            for nth in done..(8 * ring).max(1) {
                let along = nth / 4 - ring;
                let (dx, dy) = [(along, -ring), (ring, along), (-along, ring), (-ring, -along)][nth as usize % 4];
                let chunk = (column + dx, row + dy);
                if extent.contains(chunk.0, chunk.1) && self.distance_to(chunk) <= self.range() {
                    self.offer_chunk(chunk, &homes)?;
                    (self.rings.done, self.rings.any_near) = (nth + 1, true);
                    if self.roadmap.lattice.work > self.limit {
                        return Err(OutOfWork);
                    }
                }
            }
            if !std::mem::take(&mut self.rings.any_near) {
                break;
            }
            (self.rings.ring, self.rings.done) = (ring + 1, 0);
        }
        self.rings.ring = i32::MAX;
        let mut nodes: Vec<_> = self.rings.nodes.iter().filter(|node| node.0 <= self.range()).collect();
        for _ in 0..MOST_TRIES.min(nodes.len()) {
            let nearest = (0..nodes.len()).fold(0, |a, b| if nodes[b].0 < nodes[a].0 { b } else { a });
            places.push(nodes.swap_remove(nearest).1);
        }
        Ok(())
    }

    /// Every patch that connects to one of these, unless one of their components has more than `most`.
    fn whole(&mut self, homes: &[PatchId], most: usize) -> Option<Vec<PatchId>> {
        let mut patches = Vec::new();
        for &home in homes {
            if !patches.contains(&home) {
                patches.extend(self.roadmap.components.whole(&mut self.roadmap.lattice, self.space, home, most)?);
            }
        }
        Some(patches)
    }

    /// A lattice point this far from the goal may still slide about as near as the nearest so far.
    fn range(&self) -> f64 {
        self.rings.least.unwrap_or(f64::INFINITY)
            + self.roadmap.lattice.step.length()
            + leeway(self.radius, self.roadmap.lattice.step)
    }

    fn offer_chunk(&mut self, chunk: (i32, i32), homes: &[PatchId]) -> Result<(), OutOfWork> {
        let (Roadmap { lattice, components, .. }, mut joined) = (&mut *self.roadmap, Vec::new());
        let index = lattice.index(chunk);
        for number in 0..components.graph.chunk(lattice, self.space, index).list.len() {
            let patch = PatchId::new(index, number);
            for &home in homes {
                if components.connects(lattice, self.space, [patch, home], self.limit)? {
                    joined.push(patch);
                    break;
                }
            }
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
        if distance <= self.range() {
            self.rings.least = Some(lesser(distance, self.rings.least.unwrap_or(distance)));
            self.rings.nodes.push((distance, place));
        }
        distance <= self.range()
    }

    fn distance_to(&self, (column, row): (i32, i32)) -> f64 {
        let [min, max] =
            [0, SIDE].map(|inset| self.roadmap.lattice.place(Node::at(column * SIDE + inset, row * SIDE + inset)));
        self.goal.distance(Vec2::new(self.goal.x.max(min.x).min(max.x), self.goal.y.max(min.y).min(max.y)))
    }
}
