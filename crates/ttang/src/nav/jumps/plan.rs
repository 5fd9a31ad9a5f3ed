//! When a follower looks for a route, and what it keeps between looks.
//!
//! A search is rooted where the walker's present leg ends, and the walker waits there if the search takes longer. It
//! never goes further on a guess, since a drop cannot be taken back.

use std::sync::Arc;

use super::graph::Graph;
use super::lattice::Place;
use super::route::{Leg, Route};
use super::search::{Meter, Outcome, Search};
use super::target::Target;
use crate::geometry::Vec2;
use crate::query::Ground;

/// A goal that changes again within this many seconds is moving, and is planned for at intervals.
const SETTLING_TIME: f64 = 0.3;
/// The seconds between routes to a moving goal that is in reach. One that is not gets [`SETTLING_TIME`].
const CHASE_INTERVAL: f64 = 0.1;
/// The part of the budget that a look at one known place stands for, while a goal is out of reach.
const WATCH_COST: u64 = 128;

/// Snapshots share the large parts until one of them changes.
#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    /// The goal at the last tick, and for how many ticks it has been there.
    goal: Option<(Vec2, u32)>,
    is_moving: bool,
    stage: Stage,
    /// Ticks since the latest search began.
    age: u32,
    /// How many searches in a row the goal has outrun. Each gets twice as long as the last.
    restarts: u32,
    meter: Arc<Meter>,
}

#[derive(Clone, Debug, Default)]
enum Stage {
    /// The route leads nowhere in particular.
    #[default]
    Blank,
    /// With the end that the route had before, if the goal has only drifted since.
    Searching(Arc<Search>, Option<Place>),
    /// The route was found for this goal.
    Found(Vec2),
    /// The route ends as near as it can. The places that were met are watched for an edit that opens a way.
    Exhausted(Arc<Search>, u64),
}

impl Plan {
    /// Has the next tick search afresh.
    pub fn discard(&mut self) {
        self.stage = Stage::Blank;
    }

    pub fn is_searching(&self) -> bool {
        matches!(self.stage, Stage::Searching(..) | Stage::Blank)
    }

    /// The goal that the route, or the search under way, is for.
    pub fn aim(&self) -> Option<Vec2> {
        match &self.stage {
            Stage::Blank => None,
            Stage::Found(goal) => Some(*goal),
            Stage::Searching(search, _) | Stage::Exhausted(search, _) => search.target.map(|target| target.goal),
        }
    }

    /// One tick's planning. Says whether the route got new legs.
    pub fn update(
        &mut self,
        graph: &mut Graph,
        ground: &dyn Ground,
        route: &mut Route,
        goal: Vec2,
        budget: u64,
        banned: &[Leg],
    ) -> bool {
        self.observe(goal, graph.lattice.ticks(SETTLING_TIME));
        if self.is_due(graph, route, goal) || self.has_changed(graph, ground, budget) {
            self.begin(graph, ground, route, goal);
        }
        let Stage::Searching(search, favourite) = &mut self.stage else { return false };
        let meter = Arc::make_mut(&mut self.meter);
        match Arc::make_mut(search).advance(graph, ground, meter, budget, banned) {
            Outcome::Paused => return false,
            Outcome::Found(legs) => {
                route.extend(legs);
                self.stage = Stage::Found(search.target.map_or(goal, |target| target.goal));
            }
            Outcome::Exhausted => {
                route.extend(search.nearest(graph, ground, *favourite, banned));
                self.stage = Stage::Exhausted(search.clone(), 0);
            }
        }
        self.restarts = 0;
        true
    }

    fn observe(&mut self, goal: Vec2, settling: u32) {
        let (last, still) = self.goal.unwrap_or((goal, u32::MAX));
        self.is_moving = still < settling && (self.is_moving || goal != last);
        self.goal = Some((goal, if goal == last && self.goal.is_some() { still.saturating_add(1) } else { 0 }));
        self.age = self.age.saturating_add(1);
    }

    /// Whether the goal has gone far enough from the aim, for long enough, to search again.
    fn is_due(&self, graph: &Graph, route: &Route, goal: Vec2) -> bool {
        let (Some(aim), lattice) = (self.aim(), &graph.lattice) else { return true };
        let has_drifted = lattice.is_near(aim, goal);
        if aim == goal || has_drifted && !self.is_searching() && lattice.is_near(route.end.feet, goal) {
            return false;
        }
        let has_leapt = aim.distance(goal) > 4.0 * (lattice.config.size.height + lattice.jump_height());
        let is_after = |seconds: f64| self.age >= lattice.ticks(seconds);
        match self.stage {
            _ if !self.is_moving => true,
            Stage::Searching(..) => !has_drifted && is_after(CHASE_INTERVAL * f64::from(1 << self.restarts.min(10))),
            _ if has_leapt => true,
            Stage::Found(_) => is_after(CHASE_INTERVAL),
            _ => !has_drifted && is_after(SETTLING_TIME),
        }
    }

    /// Looks at some more of the places that an exhausted search met. The change log would be quicker, but a peer that
    /// has rolled back has edits in it that the others lack.
    fn has_changed(&mut self, graph: &mut Graph, ground: &dyn Ground, budget: u64) -> bool {
        let Stage::Exhausted(search, next) = &mut self.stage else { return false };
        let count = (budget / WATCH_COST).clamp(1, search.places().len().min(1024) as u64);
        *next += count;
        (*next - count..*next).any(|nth| search.has_changed(graph, ground, nth))
    }

    fn begin(&mut self, graph: &mut Graph, ground: &dyn Ground, route: &mut Route, goal: Vec2) {
        let (lattice, target) = (graph.lattice, Target::new(&mut graph.prover(ground), goal, self.is_moving));
        let reach = 4.0 * lattice.config.size.height + 2.0 * lattice.jump_height();
        let is_same_chase = self.aim().is_some_and(|aim| aim.distance(goal) <= reach);
        // A player in mid-leap over a gap will land soon, and searching the whole map for the air would stop the chase.
        if self.is_moving
            && is_same_chase
            && !target.has_floor()
            && !route.is_done()
            && matches!(self.stage, Stage::Found(_))
        {
            return;
        }
        let end = route.end;
        let old = route.cut();
        let favourite = match self.stage {
            Stage::Searching(_, favourite) => favourite,
            _ => Some(old.last().filter(|leg| leg.group.is_none()).map_or(end, |leg| leg.from)),
        };
        let search = Search::new(&lattice, route.end, Some(target), if is_same_chase { &old } else { &[] });
        self.restarts = if matches!(self.stage, Stage::Searching(..)) { self.restarts + 1 } else { 0 };
        (self.stage, self.age) = (Stage::Searching(Arc::new(search), favourite.filter(|_| self.is_moving)), 0);
    }
}
