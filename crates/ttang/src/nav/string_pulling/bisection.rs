//! Slides a turn by bisection, which asks the ground for nothing but sweeps.

use crate::geometry::Vec2;
use crate::geometry::scalar::{greater, lesser};
use crate::nav::space::Space;
use crate::nav::weighted::{ROUNDING, cost_of};
use crate::query::Body;

/// The most sweeps in one bisection.
const MOST_HALVINGS: usize = 10;

pub(super) struct Bisection<'a> {
    space: &'a Space<'a>,
    body: Body,
    /// A gain in length that is not worth another turn. A quarter of it is not worth another sweep.
    least_gain: f64,
    /// Whether a shortcut must also be cheaper.
    by_cost: bool,
}

impl<'a> Bisection<'a> {
    pub fn new(space: &'a Space, radius: f64, step: Vec2, by_cost: bool) -> Self {
        let least_gain = greater(greater(step.x, step.y), radius / 2.0) / 4.0;
        Self { space, body: Body::Circle(radius), least_gain, by_cost }
    }

    /// Moves a turn toward `far` until the leg from `pivot` nearly grazes a wall. None if no wall is in the way at all.
    pub fn slide(&self, pivot: Vec2, place: Vec2, far: Vec2) -> Option<Vec2> {
        let is_no_dearer = self.cost(&[pivot, far]) <= (1.0 + ROUNDING) * self.cost(&[pivot, place, far]);
        if is_no_dearer && self.space.can_sweep(pivot, far, self.body) {
            return None;
        }
        let leg = |share: f64| [pivot, place + (far - place) * share];
        Some(leg(self.furthest([pivot, far], &leg))[1])
    }

    /// Slides a turn back, and gives what is left of it: no turn, one, or two where cutting its corner is worth that.
    pub fn tighten(&self, before: Vec2, place: Vec2, after: Vec2) -> impl Iterator<Item = Vec2> + use<> {
        let turns = self.slide(after, place, before).map(|place| {
            let (back, on) = (before - place, after - place);
            let most = lesser(back.length(), on.length());
            let cut = |share: f64| [back, on].map(|leg| place + leg * (share * most / leg.length()));
            let gain = |share: f64| 2.0 * share * most - cut(share)[0].distance(cut(share)[1]);
            let share = if gain(1.0) > self.least_gain { self.furthest([before, after], &cut) } else { 0.0 };
            if gain(share) > self.least_gain { cut(share).map(Some) } else { [Some(place), None] }
        });
        turns.into_iter().flatten().flatten()
    }

    /// About the greatest share under 1 for which a shortcut between two ends is walkable. At 0 it is known to be.
    fn furthest(&self, [first, last]: [Vec2; 2], shortcut: &dyn Fn(f64) -> [Vec2; 2]) -> f64 {
        let length = |share: f64| {
            let [from, to] = shortcut(share);
            first.distance(from) + from.distance(to) + to.distance(last)
        };
        let cost = |[from, to]: [Vec2; 2]| self.cost(&[first, from, to, last]);
        let (mut free, mut blocked, mut least) = (0.0, 1.0, cost(shortcut(0.0)));
        for _ in 0..MOST_HALVINGS {
            if length(free) - length(blocked) <= self.least_gain / 4.0 {
                break;
            }
            let share = (free + blocked) / 2.0;
            let [from, to] = shortcut(share);
            let cost = cost([from, to]);
            if cost <= least && self.space.can_sweep(from, to, self.body) {
                (free, least) = (share, cost);
            } else {
                blocked = share;
            }
        }
        free
    }

    /// What a line costs, or zero if costs are not weighed.
    fn cost(&self, points: &[Vec2]) -> f64 {
        if self.by_cost { cost_of(self.space.ground, points) } else { 0.0 }
    }
}
