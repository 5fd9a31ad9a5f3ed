//! The places that are about equally near a goal in a wall: one for each side of the wall.
//!
//! They are the local minima of the distance to the goal, among the places where the body fits. The straight line
//! between two true minima crosses the wall, so of two places that see each other, only the nearer is kept.

use super::clearance::STEPS;
use super::roadmap::standing;
use super::space::{Space, clamped};
use crate::geometry::Vec2;
use crate::geometry::scalar::{greater, lesser};
use crate::query::{Body, Edges};

pub(super) struct Sides<'a> {
    space: &'a Space<'a>,
    radius: f64,
    goal: Vec2,
    /// A place further than this from the goal is not about as near as the nearest.
    range: f64,
    pub places: Vec<Vec2>,
}

impl<'a> Sides<'a> {
    /// Only the nearest place so far. `step` is the lattice's.
    pub fn new(space: &'a Space, radius: f64, step: Vec2, goal: Vec2, nearest: Vec2) -> Self {
        let least = nearest.distance(goal);
        Self { space, radius, goal, range: least + lesser(least / 2.0, leeway(radius, step)), places: vec![nearest] }
    }

    /// The nearest place, and those found by looking out from the goal in eight directions.
    pub fn around(space: &'a Space, radius: f64, step: Vec2, goal: Vec2, nearest: Vec2) -> Self {
        let mut sides = Self::new(space, radius, step, goal, nearest);
        // A goal that is in the wall only by rounding has no other side.
        for (dx, dy) in STEPS.into_iter().filter(|_| nearest.distance(goal) > 1024.0 * space.tolerance()) {
            let way = Vec2::new(dx.into(), dy.into());
            let probe = goal + way * (sides.range / way.length());
            if let Some(place) = space.nearest_place(probe, Body::Circle(radius), sides.range / 2.0) {
                sides.offer(pushed(space, radius, place, goal));
            }
        }
        sides
    }

    /// Adds a place, if it is near enough and on a side of its own.
    pub fn offer(&mut self, place: Vec2) {
        let (space, goal, distance) = (self.space, self.goal, place.distance(self.goal));
        let sees = |other: Vec2| space.can_sweep(other, place, Body::Circle(self.radius));
        let is_as_near = |other: Vec2| other.distance(goal) <= distance + 1024.0 * space.tolerance();
        if distance <= self.range
            && space.holds(place)
            && !self.places.iter().any(|&other| is_as_near(other) && sees(other))
        {
            self.places.retain(|&other| !sees(other));
            self.places.push(place);
        }
    }
}

/// The most that one place can be further from a goal than another, and still be about as near: a quarter of a grid's
/// cell, or half the radius.
pub(super) fn leeway(radius: f64, step: Vec2) -> f64 {
    greater(lesser(step.x, step.y), radius) / 2.0
}

/// The nearest place to a goal where the body fits within the bounds. Where the nearest of all is beyond an open edge,
/// it looks from ever further in, and the place is only near.
pub(super) fn place_inside(space: &Space, radius: f64, goal: Vec2) -> Option<Vec2> {
    let (body, bounds) = (Body::Circle(radius), space.bounds());
    space.nearest_inside(goal, body, f64::INFINITY).or_else(|| {
        let (edge, middle) = (clamped(goal, bounds), (bounds.min() + bounds.max()) / 2.0);
        let probes = (0..12).rev().map(|halvings| edge + (middle - edge) / f64::from(1 << halvings));
        let mut places = probes.map_while(|probe| space.nearest_place(probe, body, f64::INFINITY));
        Some(pushed(space, radius, places.find(|&place| space.holds(place))?, goal))
    })
}

/// Where the mover comes to rest when it is pushed toward the goal.
pub(super) fn pushed(space: &Space, radius: f64, mut place: Vec2, goal: Vec2) -> Vec2 {
    let target = if space.edges() == Edges::SOLID { goal } else { clamped(goal, space.bounds()) };
    for _ in 0..4 {
        match space.slid(place, target - place, radius).ok().and_then(|moved| standing(space, moved, radius)) {
            Some(next) if space.holds(next) && next.distance(goal) < place.distance(goal) => place = next,
            _ => break,
        }
    }
    place
}
