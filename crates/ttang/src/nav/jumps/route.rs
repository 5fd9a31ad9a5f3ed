//! A route under way: which leg the walker is on, and whether that and the rest still work.

use std::collections::VecDeque;

use super::graph::Graph;
use super::lattice::{Lattice, Place};
use super::moves::Group;
use super::pilot::{Keys, Link, Move, Order, Pilot};
use super::prover::Prover;
use crate::body::{Footing, Walker, WalkerConfig};
use crate::geometry::Vec2;
use crate::query::Ground;

/// One move of a route, for drawing.
#[derive(Clone, Debug, PartialEq)]
pub struct RouteLeg {
    /// What the walker does.
    pub kind: Move,
    /// Where its feet go, a step at a time.
    pub points: Vec<Vec2>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Leg {
    pub from: Place,
    pub link: Link,
    /// The group that has the link. The legs onto and off the lattice have none.
    pub group: Option<Group>,
}

#[derive(Clone, Debug)]
pub(super) struct Route {
    legs: VecDeque<Leg>,
    /// On the first leg.
    pilot: Pilot,
    /// Where the last leg ends, or where the walker rests if there is none.
    pub end: Place,
    /// Whether the first leg is being played from rest in its place, exactly as it was proved.
    is_exact: bool,
}

impl Leg {
    /// The side towards which it walks, if that is all that it does.
    fn side(&self) -> Option<f64> {
        let way = self.link.to.feet.x - self.from.feet.x;
        (self.kind() == Move::Walk).then_some(way.signum())
    }

    fn kind(&self) -> Move {
        let climbs = self.from.on_ladder
            || self.link.to.on_ladder
            || self.link.to.feet.x == self.from.feet.x && self.group.is_some();
        self.link.leap.map_or(if climbs { Move::Climb } else { Move::Walk }, |leap| leap.kind)
    }

    /// Whether a walker on a longer walk has just gone by this leg's end.
    fn is_passed(&self, lattice: &Lattice, walker: &Walker) -> bool {
        let way = walker.position - self.link.to.feet;
        let past = way.x * self.side().unwrap_or(0.0);
        let WalkerConfig { size, step_height, speed, .. } = lattice.config;
        // Within a tick of the end, any slope will do. Further on, it must not be taken for another floor.
        let climbed = if past <= 1.01 * speed * lattice.step { (3.0 + step_height) * past } else { past };
        let rise = (step_height + climbed + 8.0 * lattice.quantum).min(size.height.max(3.0 * speed * lattice.step));
        walker.footing == Footing::Grounded && past >= 0.0 && past <= 3.0 * lattice.spacing.x && way.y.abs() <= rise
    }

    /// Whether the ground as it is now still has this link.
    pub fn holds(&self, graph: &mut Graph, ground: &dyn Ground) -> bool {
        let Some(group) = self.group else {
            let mut prover = graph.prover(ground);
            let there = prover.rest(self.from).and_then(|start| prover.walk(start, self.link.to.feet.x).ok());
            return there.is_some_and(|there| prover.link(&there, None).to == self.link.to);
        };
        graph.proof(ground, self.from, group).links.contains(&self.link)
    }
}

impl Route {
    /// One that takes a walker from wherever it is to a place nearby.
    pub fn enter(prover: &mut Prover, walker: &Walker) -> Option<Self> {
        let (link, from) =
            (prover.entry(walker)?, prover.lattice.place(walker.position, walker.footing == Footing::Climbing));
        let legs = VecDeque::from([Leg { from, link, group: None }]);
        Some(Self { legs, pilot: Pilot::default(), end: link.to, is_exact: false })
    }

    pub fn is_done(&self) -> bool {
        self.legs.is_empty()
    }

    /// The leg that the walker is on, and whether it began exactly as it was proved.
    pub fn current(&self) -> Option<(Leg, bool)> {
        self.legs.front().map(|&leg| (leg, self.is_exact))
    }

    /// Whether the first leg is about to begin.
    pub fn is_fresh(&self) -> bool {
        self.pilot.tick == 0 && !self.is_done()
    }

    /// Takes off the legs that the walker is not yet committed to.
    pub fn cut(&mut self) -> Vec<Leg> {
        let rest: Vec<_> = self.legs.drain(self.committed()..).collect();
        self.end = rest.first().map_or(self.end, |leg| leg.from);
        rest
    }

    /// Adds legs from its end.
    pub fn extend(&mut self, legs: Vec<Leg>) {
        // To go back along the same floor, it need not first finish a walk.
        if let (1, Some(now), Some(next)) = (self.legs.len(), self.legs.front(), legs.first())
            && now.side().zip(next.side()).is_some_and(|(a, b)| a != b)
        {
            (self.pilot, self.is_exact) = (Pilot::default(), false);
            self.legs.clear();
        }
        self.end = legs.last().map_or(self.end, |leg| leg.link.to);
        self.legs.extend(legs);
    }

    /// Drops the legs that are behind the walker. `wary` legs are begun and ended at rest.
    pub fn catch_up(&mut self, lattice: &Lattice, walker: &Walker, wary: &[Leg]) {
        // Once it has landed, the rest of a leap is a walk, which can run into the next.
        if self.legs.get(1).is_some_and(|next| next.side().is_some() && !wary.contains(next))
            && let Some(leg) = self.legs.front_mut()
            && leg.link.leap.is_some_and(|leap| leap.has_ended(self.pilot.tick, walker))
            && walker.footing == Footing::Grounded
        {
            *leg =
                Leg { from: lattice.place(walker.position, false), link: Link { leap: None, ..leg.link }, group: None };
            (self.pilot, self.is_exact) = (Pilot::default(), false);
        }
        while let Some(leg) = self.legs.front() {
            let is_chained = self.stop_at(lattice, wary) != leg.link.to.feet.x;
            let is_over = match is_chained {
                true => leg.is_passed(lattice, walker),
                false => matches!({ self.pilot }.order(lattice, &leg.link, leg.link.to.feet.x, walker), Order::Arrived),
            };
            if !is_over {
                return;
            }
            (self.pilot, self.is_exact) = (Pilot::default(), !is_chained);
            self.legs.pop_front();
        }
    }

    /// The keys for this tick.
    pub fn keys(&mut self, lattice: &Lattice, walker: &Walker, wary: &[Leg]) -> Keys {
        let stop_at = self.stop_at(lattice, wary);
        match self.legs.front().map(|leg| self.pilot.order(lattice, &leg.link, stop_at, walker)) {
            Some(Order::Press(keys)) => keys,
            _ => Keys::default(),
        }
    }

    /// Whether the walker, as it really is, gets to the end of its leg, or rests where it should.
    pub fn is_on_course(&self, prover: &mut Prover, walker: &Walker, wary: &[Leg]) -> bool {
        let lattice = *prover.lattice;
        let Some(leg) = self.legs.front() else {
            let stay = Link { leap: None, to: self.end, ticks: 0 };
            return matches!(Pilot::default().order(&lattice, &stay, self.end.feet.x, walker), Order::Arrived)
                && prover.rest(self.end).is_some();
        };
        let stop_at = self.stop_at(&lattice, wary);
        let is_chained = stop_at != leg.link.to.feet.x;
        prover
            .play(*walker, &leg.link, self.pilot, stop_at, &mut |walker| is_chained && leg.is_passed(&lattice, walker))
    }

    /// Whether the legs that it is not yet committed to are all still links.
    pub fn holds(&self, graph: &mut Graph, ground: &dyn Ground) -> bool {
        self.legs.iter().skip(self.committed()).all(|leg| leg.holds(graph, ground))
    }

    pub fn trace(&self, prover: &mut Prover, walker: &Walker) -> Vec<RouteLeg> {
        let trace = |(nth, leg): (usize, &Leg)| {
            let start = if nth == 0 {
                Some((*walker, self.pilot))
            } else {
                prover.rest(leg.from).map(|rest| (rest.walker, Pilot::default()))
            };
            let mut points = Vec::new();
            if let Some((walker, pilot)) = start {
                prover.play(walker, &leg.link, pilot, leg.link.to.feet.x, &mut |walker| {
                    points.push(walker.position);
                    false
                });
            }
            points.dedup();
            RouteLeg { kind: leg.kind(), points }
        };
        let mut legs: Vec<_> = self.legs.iter().enumerate().map(trace).filter(|leg| leg.points.len() > 1).collect();
        legs.dedup_by(|next, leg| {
            let goes_on = next.kind == leg.kind && matches!(leg.kind, Move::Walk | Move::Climb);
            leg.points.extend(next.points.iter().skip(1).filter(|_| goes_on));
            goes_on
        });
        legs
    }

    /// How many legs it must finish, whatever comes next: the first, unless it still rests at its start.
    fn committed(&self) -> usize {
        usize::from(!(self.is_done() || self.is_exact && self.pilot.tick == 0))
    }

    /// Where the walks that run into each other from the first leg end, as far as braking needs to know.
    fn stop_at(&self, lattice: &Lattice, wary: &[Leg]) -> f64 {
        let Some(first) = self.legs.front() else { return self.end.feet.x };
        let mut stop = first.link.to.feet.x;
        let enough = lattice.config.speed * (lattice.run_up_time() + 3.0 * lattice.step) + lattice.spacing.x;
        let runs_on = |leg: &&Leg| leg.side().is_some() && leg.side() == first.side() && !wary.contains(leg);
        for leg in self.legs.iter().take_while(runs_on) {
            stop = leg.link.to.feet.x;
            if (stop - first.link.to.feet.x).abs() > enough {
                break;
            }
        }
        stop
    }
}
