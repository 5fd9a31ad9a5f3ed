//! Ways round the bodies of a crowd that stand still, or that are heavier and have arrived. Here both are called standing.
//!
//! The flow field knows only walls. Think of the way left to the goal as a height: a standing body, a row of them, or
//! one that plugs a door then dams the slope, and walkers collect in the pit behind it. Each pit is drained as in
//! Priority-Flood (Barnes, Lehman and Mulla, 2014):
//!
//! 1. Lay waypoints one radius apart, each pushed out of the bodies and walls that it overlaps.
//! 2. From each waypoint on the uphill side of a standing body, lowest first, flood the lowest neighbours until the
//!    water gets to an *outlet*: a waypoint clearly lower than the start, or one that is already drained.
//! 3. Run Dijkstra's search back from the outlet over the flooded waypoints, so that each points along its way out.
//!
//! ```text
//!     > > > > v            O: standing bodies
//!     ^ ^ ^ O   v          arrows: flooded waypoints
//!     v v v O     x        x: the outlet
//!     > > > O   ^
//! ```
//!
//! Invariant: a detour ends lower than any waypoint on it, and from there the flow field leads only further down, so a
//! walker cannot go in circles. Detours depend only on the standing bodies, the goals and the ground. They are kept
//! until one of those changes, which alters no result.
//!
//! Lengths here are in the radii of a walker, from the corner of the ground.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::standing::{Disc, Nearby, Standing, key};
use crate::geometry::Vec2;
use crate::geometry::scalar::{floor, greater, lesser};
use crate::grid::Body;
use crate::nav::clearance::STEPS;
use crate::nav::flow::SteeringCache;
use crate::nav::roadmap::Roadmap;
use crate::nav::space::Space;

/// The distance between the centres of bodies that touch.
const TOUCHING: f64 = 2.0;
/// How far from a standing body's centre a waypoint is put where there is room, so that the legs between them clear it.
const ROOMY: f64 = 2.2;
/// How near a walker may come in a gap that it only just fits.
const TIGHT: f64 = 1.85;
/// A walker may come this much nearer than its leg does, since walls and other walkers push it off the line.
const GIVE: f64 = 0.05;
/// How far off a leg the mover may slide along a wall.
const MOST_SLIDE: f64 = 0.25;
/// A waypoint is at most this far from its lattice point along each axis, so it is still a corner of the squares it is in.
const MOST_SHIFT: f64 = 0.8;
/// No standing body further than this from a lattice point or a walker matters to the legs that start there.
const RANGE: f64 = 5.5;
/// A waypoint this near the goal is an outlet, even though a standing body may cover the goal itself.
const ARRIVED: f64 = 2.3;
/// Any pit may flood this many waypoints.
const SMALL_PIT: usize = 256;
/// Larger pits share this many, which bounds the work for a goal that is cut off.
const LARGE_PITS: usize = 16_384;
/// How far a walker that overlaps a standing body is pushed out in one part of a step.
const PUSH: f64 = 0.3;
const NONE: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct Detours {
    frame: Frame,
    standing: Standing,
    /// The [`SteeringCache::version`] that the heights were read from.
    version: Arc<()>,
    /// By lattice point, an index into `waypoints`, or `NONE` where no body fits.
    indexes: FxHashMap<u64, u32>,
    waypoints: Vec<Waypoint>,
    nearby: Nearby,
}

/// The way on for a walker that is on a detour.
pub(super) struct Detour {
    pub aim: Vec2,
    /// Its rank, as a length in world units. It is little more than the outlet's height, so that a walker who is leaving
    /// a pit goes before those who are still coming down into it.
    pub rank: f64,
    /// How near it must come to a standing body's centre to get to its aim, in radii.
    pub clearance: f64,
}

#[derive(Clone, Copy, Debug)]
struct Waypoint {
    cell: (i32, i32),
    place: Vec2,
    height: f64,
    /// The waypoint that the last flood to get here started from.
    flooded_by: u32,
    /// The waypoints that a walker can step to. Known only once it has been flooded.
    links: [u32; 8],
    drain: Option<Drain>,
}

#[derive(Clone, Copy, Debug)]
struct Drain {
    /// `NONE` where the flow field takes over.
    next: u32,
    /// The way left to there.
    length: f64,
    /// The height there.
    outlet: f64,
}

/// Converts between the world and radii.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Frame {
    origin: Vec2,
    /// The radius that a walker has among other bodies.
    radius: f64,
    /// The radius that it has among walls, which is less for one that is tiny beside the others.
    body: f64,
}

/// Waypoints by a length that is not negative, the least first. Such floats are ordered as their bits are.
type Queue = BinaryHeap<Reverse<(u64, u32)>>;

/// What heights are read from.
pub(super) struct Slope<'a> {
    pub space: &'a Space<'a>,
    pub roadmap: &'a mut Roadmap,
    pub steering: &'a mut SteeringCache,
}

impl Detours {
    /// Finds the detours for walkers of this radius, given each standing body's place and radius, unless they are known.
    pub fn update(&mut self, slope: &mut Slope, radius: f64, standing: &[(Vec2, f64)]) {
        let frame =
            Frame { origin: slope.space.bounds().min(), radius, body: slope.steering.hierarchy.field(0).radius };
        let disc = |&(position, own): &(Vec2, f64)| Disc { center: frame.local(position), extra: own / radius - 1.0 };
        let discs: Vec<_> = standing.iter().map(disc).collect();
        if frame == self.frame && discs == self.standing.discs && Arc::ptr_eq(&self.version, &slope.steering.version) {
            return;
        }
        (self.frame, self.standing, self.version) = (frame, Standing::new(discs), slope.steering.version.clone());
        self.indexes.clear();
        self.waypoints.clear();
        let mut starts = Queue::new();
        for nth in 0..self.standing.discs.len() {
            self.add_starts(slope, self.standing.discs[nth], &mut starts);
        }
        // Heights are only as exact as the flow field's lattice, and a walker leaves a detour a square before its end.
        let drop = lesser(2.0 + 0.75 * slope.roadmap.lattice.step.length() / radius, 32.0);
        let mut spare = LARGE_PITS;
        while let Some(Reverse((_, start))) = starts.pop() {
            if self.waypoints[start as usize].drain.is_none() {
                let (pit, outlet) = self.flood(slope, start, drop, SMALL_PIT + spare);
                spare -= pit.len().saturating_sub(SMALL_PIT);
                self.drain(&pit, outlet, start);
            }
        }
        // Some heights may not be known yet.
        if slope.roadmap.lattice.allowance.ran_out {
            self.version = Arc::default();
        }
    }

    /// The detour that a walker is on, if any.
    pub fn steer(&mut self, space: &Space, position: Vec2) -> Option<Detour> {
        let point = self.frame.local(position);
        let (x, y) = (floor(point.x), floor(point.y));
        let (mut best, mut least, mut gathered) = (None, (f64::INFINITY, 0.0), false);
        for (dx, dy) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let index = self.indexes.get(&key(x.wrapping_add(dx), y.wrapping_add(dy)));
            let waypoint = index.and_then(|&index| self.waypoints.get(index as usize));
            let Some(&Waypoint { place, drain: Some(drain), .. }) = waypoint else { continue };
            if !std::mem::replace(&mut gathered, true) {
                self.standing.gather(point, RANGE, &mut self.nearby);
            }
            let cost = (drain.outlet, drain.length + point.distance(place));
            if cost < least
                && self.can_walk(space, point, place, lesser(TIGHT - GIVE, self.nearby.clearance(point, point)))
            {
                (best, least) = (Some((place, drain.next)), cost);
            }
        }
        let (corner, next) = best?;
        let next = self.waypoints.get(next as usize)?.place;
        // It cuts the corner unless that passes nearer a standing body than going round does.
        let round = lesser(TOUCHING, lesser(self.nearby.clearance(point, point), self.nearby.clearance(corner, next)));
        let aim = if point.distance(corner) < GIVE || self.can_walk(space, point, next, round - GIVE) {
            next
        } else {
            corner
        };
        Some(Detour {
            aim: self.frame.world(aim),
            rank: (least.0 + least.1 / 256.0) * self.frame.radius,
            clearance: greater(self.nearby.clearance(point, aim), TIGHT) - GIVE,
        })
    }

    /// Where a walker's move ends once it has slid round the standing bodies, `clearance` radii from their centres or
    /// else just touching them.
    pub fn slide(&mut self, space: &Space, from: Vec2, to: Vec2, clearance: f64) -> Vec2 {
        let (start, end) = (self.frame.local(from), self.frame.local(to));
        self.standing.gather(end, RANGE, &mut self.nearby);
        let before = self.nearby.clearance(start, start);
        let wanted = lesser(lesser(clearance, TOUCHING), before + PUSH);
        if self.nearby.clearance(end, end) >= wanted {
            return to;
        }
        let aside = self.frame.world(self.nearby.pushed_out(self.nearby.pushed_out(end, wanted), wanted));
        let slid = space.slid(from, aside - from, self.frame.body).unwrap_or(from);
        // In a wedge, a wall or a second body pushes it back in. Then it stays, so that it never creeps through.
        let after = self.nearby.clearance(self.frame.local(slid), self.frame.local(slid));
        if after >= lesser(0.98 * wanted, before) { slid } else { from }
    }

    /// Queues the waypoints around a standing body, other than those well downhill of it.
    fn add_starts(&mut self, slope: &mut Slope, Disc { center, extra }: Disc, starts: &mut Queue) {
        // A walker may not fit where a smaller body stands.
        let Some(own) = self.height(slope, center).or((extra < 0.0).then_some(0.0)) else { return };
        let reach = 2 + greater(extra, 0.0).ceil() as i32;
        let around = |middle: f64| floor(middle) - reach..=floor(middle) + reach + 1;
        for y in around(center.y) {
            for x in around(center.x) {
                if (1.3..2.8).contains(&(center.distance(Vec2::new(x.into(), y.into())) - extra)) {
                    let index = self.waypoint(slope, (x, y));
                    let height = self.waypoints.get(index as usize).map(|waypoint| waypoint.height);
                    starts.extend(height.filter(|&height| height > own - 0.5).map(|it| Reverse((it.to_bits(), index))));
                }
            }
        }
    }

    /// The waypoints that fill up from `start` before the water finds an outlet, and that outlet if there is one.
    fn flood(&mut self, slope: &mut Slope, start: u32, drop: f64, most: usize) -> (Vec<u32>, Option<u32>) {
        let (first, prices) = (&self.waypoints[start as usize], &slope.steering.hierarchy.field(0).dijkstra.prices);
        let steepness = prices.weight_at(slope.space, self.frame.world(first.place));
        let low = greater(first.height - drop * steepness, ARRIVED * steepness);
        let (mut pit, mut rim) = (Vec::new(), Queue::from([Reverse((0, start))]));
        self.waypoints[start as usize].flooded_by = start;
        while let Some(Reverse((_, index))) = rim.pop().filter(|_| pit.len() < most) {
            let Waypoint { cell: (x, y), place, height, drain, .. } = self.waypoints[index as usize];
            if drain.is_some() || height <= low {
                return (pit, Some(index));
            }
            pit.push(index);
            let neighbours = STEPS.map(|(dx, dy)| self.waypoint(slope, (x + dx, y + dy)));
            self.standing.gather(place, RANGE, &mut self.nearby);
            for (nth, other) in neighbours.into_iter().enumerate().filter(|&(_, other)| other != NONE) {
                if self.can_walk(slope.space, place, self.waypoints[other as usize].place, TIGHT) {
                    self.waypoints[index as usize].links[nth] = other;
                    let waypoint = &mut self.waypoints[other as usize];
                    if std::mem::replace(&mut waypoint.flooded_by, start) != start {
                        rim.push(Reverse((waypoint.height.to_bits(), other)));
                    }
                }
            }
        }
        (pit, None)
    }

    /// Points each waypoint of a pit along its way to the outlet. Those with no way are left to the flow field.
    fn drain(&mut self, pit: &[u32], outlet: Option<u32>, start: u32) {
        let end = |waypoint: &Waypoint| Drain { next: NONE, length: 0.0, outlet: waypoint.height };
        let mut queue = Queue::new();
        if let Some(outlet) = outlet {
            let waypoint = &mut self.waypoints[outlet as usize];
            waypoint.drain = waypoint.drain.or(Some(end(waypoint)));
            queue.push(Reverse((0, outlet)));
        }
        while let Some(Reverse((_, index))) = queue.pop() {
            let Waypoint { cell: (x, y), place, drain: Some(onward), .. } = self.waypoints[index as usize] else {
                break;
            };
            for (nth, (dx, dy)) in STEPS.into_iter().enumerate() {
                let Some(&other) = self.indexes.get(&key(x - dx, y - dy)) else { continue };
                let Some(before) = self.waypoints.get_mut(other as usize) else { continue };
                let length = onward.length + before.place.distance(place);
                let is_shorter =
                    before.drain.is_none_or(|known| known.outlet == onward.outlet && length < known.length);
                if before.flooded_by == start && before.links[nth] == index && is_shorter {
                    before.drain = Some(Drain { next: index, length, outlet: onward.outlet });
                    queue.push(Reverse((length.to_bits(), other)));
                }
            }
        }
        for &index in pit {
            let waypoint = &mut self.waypoints[index as usize];
            waypoint.drain = waypoint.drain.or(Some(end(waypoint)));
        }
    }

    /// The index of a lattice point's waypoint, which is made if need be, or `NONE`.
    fn waypoint(&mut self, slope: &mut Slope, cell: (i32, i32)) -> u32 {
        if let Some(&index) = self.indexes.get(&key(cell.0, cell.1)) {
            return index;
        }
        let point = Vec2::new(cell.0.into(), cell.1.into());
        self.standing.gather(point, RANGE, &mut self.nearby);
        let place =
            self.free_place(slope.space, point, ROOMY).or_else(|| self.free_place(slope.space, point, TOUCHING));
        let mut index = NONE;
        if let Some(place) = place
            && let Some(height) = self.height(slope, place)
        {
            index = self.waypoints.len() as u32;
            self.waypoints.push(Waypoint { cell, place, height, flooded_by: NONE, links: [NONE; 8], drain: None });
        }
        self.indexes.insert(key(cell.0, cell.1), index);
        index
    }

    /// A place near a lattice point that is out of the walls, and about `distance` or more from the nearby bodies.
    fn free_place(&self, space: &Space, point: Vec2, distance: f64) -> Option<Vec2> {
        let (frame, mut place) = (self.frame, point);
        for _ in 0..if self.nearby.is_empty() { 1 } else { 2 } {
            let outside = frame.world(self.nearby.pushed_out(place, distance));
            place = frame.local(space.nearest_place(outside, Body::Circle(frame.body), frame.radius)?);
        }
        let is_near = (place.x - point.x).abs() <= MOST_SHIFT && (place.y - point.y).abs() <= MOST_SHIFT;
        (is_near && self.nearby.clearance(place, place) >= distance - 0.1).then_some(place)
    }

    fn height(&self, slope: &mut Slope, point: Vec2) -> Option<f64> {
        let distance = slope.steering.hierarchy.distance(slope.roadmap, slope.space, self.frame.world(point))?;
        Some(distance / self.frame.radius)
    }

    /// Whether a short leg keeps `clearance` from the nearby bodies, and the mover gets to its end, if only by sliding.
    fn can_walk(&self, space: &Space, from: Vec2, to: Vec2, clearance: f64) -> bool {
        let (start, end, radius) = (self.frame.world(from), self.frame.world(to), self.frame.radius);
        let room = self.nearby.clearance(from, to);
        let slides =
            || space.slid(start, end - start, self.frame.body).is_ok_and(|to| to.distance(end) < MOST_SLIDE * radius);
        room >= clearance - 1e-6
            && (space.can_sweep(start, end, Body::Circle(self.frame.body)) || room >= TIGHT + MOST_SLIDE && slides())
    }
}

impl Frame {
    fn local(self, position: Vec2) -> Vec2 {
        (position - self.origin) / self.radius
    }

    fn world(self, point: Vec2) -> Vec2 {
        self.origin + point * self.radius
    }
}
