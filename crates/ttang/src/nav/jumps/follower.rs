use super::graph::{Frame, Graph};
use super::lattice::{Lattice, check_step};
use super::pilot::Keys;
use super::plan::Plan;
use super::prover::Trial;
use super::route::{Leg, Route, RouteLeg};
use crate::body::{Footing, Walker};
use crate::geometry::{Cursor, NumberError, Vec2, check_point};
use crate::nav::Navigator;
use crate::query::Ground;

/// The seconds between two rehearsals of the leg under way, and between two tries to regain a footing.
const CHECK_INTERVAL: f64 = 0.1;
/// How many legs that failed in play are remembered.
const MOST_FAULTS: usize = 32;

/// Steers a [`Walker`] to a goal with only what a player has: by walking, jumping, falling, dropping and climbing.
///
/// There is nothing to bake or to tell it. It plans again after an edit or a knock, and followers that use one
/// [`Navigator`] share what they learn about walkers with equal settings. It does not know of moving platforms.
///
/// ```
/// use ttang::body::{BodySize, Walker};
/// use ttang::grid::{Grid, GridLayout};
/// use ttang::nav::{Navigator, WalkerFollower};
///
/// let rows = ["........", "........", "........", ".....###", "###..###"];
/// let (grid, mut navigator) = (Grid::from_rows(&rows, GridLayout::square(16.0))?, Navigator::default());
/// let mut walker = Walker::platformer((8.0, 64.0), BodySize { width: 10.0, height: 14.0 }, 40.0, 0.6)?;
/// let mut follower = WalkerFollower::new(1.0 / 60.0)?;
/// follower.set_goal((120.0, 48.0))?;
/// while !follower.steer(&mut navigator, &grid, &mut walker)?.arrived {
///     walker.step(&grid, 1.0 / 60.0)?;
/// }
/// assert!(walker.position.distance((120.0, 48.0).into()) < 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct WalkerFollower {
    /// The most steps of simulation that one [`steer`](Self::steer) spends on a search, give or take one place's leaps.
    /// The walker waits while a search is unfinished, so a small budget makes it slow to set off.
    pub budget: u64,
    step: f64,
    state: State,
    /// The ground on which the route was last found to hold. It only saves work, so snapshots leave it out.
    checked: Option<(Cursor, Frame)>,
}

/// A [`WalkerFollower`]'s goal, route and unfinished search at one moment.
#[derive(Clone, Debug)]
pub struct WalkerFollowerSnapshot(State);

/// What [`WalkerFollower::steer`] did and knows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pursuit {
    /// It has nowhere further to go: it is at the goal, or as near as it can get.
    pub arrived: bool,
    /// It has arrived within the body's size of the goal.
    pub reached: bool,
    /// It has a route that ends within the body's size of the goal.
    pub reachable: bool,
    /// It is still searching, so the goal may yet turn out to be in reach.
    pub planning: bool,
    /// What it pressed.
    pub keys: Keys,
}

#[derive(Clone, Debug, Default)]
struct State {
    goal: Option<Vec2>,
    /// What the route was made for.
    lattice: Option<Lattice>,
    /// `None` while the walker has no way to any place.
    route: Option<Route>,
    plan: Plan,
    /// The position, velocity and footing that the last keys should have led to.
    expected: Option<(Vec2, Vec2, Footing)>,
    /// Ticks until the next rehearsal.
    countdown: u32,
    /// Legs that failed at a run, and are taken from rest.
    wary: Vec<Leg>,
    /// Legs that failed even so, which rounding can cause at a knife edge.
    banned: Vec<Leg>,
}

impl WalkerFollower {
    /// The default [`budget`](Self::budget), which is a few milliseconds at most.
    pub const BUDGET: u64 = 10_000;

    /// One with no goal, for a walker that is stepped by `step` seconds at a time.
    ///
    /// # Errors
    /// If the step is not from 0.001 to 0.1.
    pub fn new(step: f64) -> Result<Self, NumberError> {
        check_step(step)?;
        Ok(Self { budget: Self::BUDGET, step, state: State::default(), checked: None })
    }

    /// Sets the place for the feet to go to. It can be called every frame.
    ///
    /// # Errors
    /// If the point is not finite.
    pub fn set_goal(&mut self, feet: impl Into<Vec2>) -> Result<(), NumberError> {
        self.state.goal = Some(check_point("the goal", feet.into())?);
        Ok(())
    }

    /// Drops the goal. The walker finishes any move that it is in the middle of.
    pub fn stop(&mut self) {
        self.state.goal = None;
    }

    /// Presses the walker's keys for its next step.
    ///
    /// # Errors
    /// If a field of the walker is out of range. Nothing has changed then.
    pub fn steer(
        &mut self,
        navigator: &mut Navigator,
        ground: &dyn Ground,
        walker: &mut Walker,
    ) -> Result<Pursuit, NumberError> {
        walker.check()?;
        let lattice = Lattice::new(ground, walker, self.step);
        if self.state.lattice != Some(lattice) {
            self.state = State { goal: self.state.goal, lattice: Some(lattice), ..State::default() };
        }
        let graph = navigator.jumps.select(ground, &lattice);
        let is_edited = self.look_for_edits(ground);
        let state = &mut self.state;
        state.keep_on_course(graph, ground, walker);
        state.plan_ahead(graph, ground, walker, is_edited, self.budget);

        let keys = state.route.as_mut().map_or(Keys::default(), |route| route.keys(&lattice, walker, &state.wary));
        let mut next = Trial { walker: *walker, tick: 0 };
        graph.prover(ground).press(&mut next, keys);
        state.expected = Some((next.walker.position, next.walker.velocity, next.walker.footing));
        let steering = state.report(&lattice, walker, keys);
        keys.apply(walker);
        Ok(steering)
    }

    /// What is left of the route, from where the walker is. It runs the whole route, so call it only to draw it.
    pub fn route(&self, navigator: &mut Navigator, ground: &dyn Ground, walker: &Walker) -> Vec<RouteLeg> {
        let (Some(route), Some(lattice)) = (&self.state.route, &self.state.lattice) else { return Vec::new() };
        route.trace(&mut navigator.jumps.select(ground, lattice).prover(ground), walker)
    }

    /// Remembers the goal, the route and any unfinished search. The walker is the game's to keep.
    pub fn snapshot(&self) -> WalkerFollowerSnapshot {
        WalkerFollowerSnapshot(self.state.clone())
    }

    /// Goes back, or forward, to a snapshot. With the same ground, walker and budget, the keys that follow are the same,
    /// whatever the navigator holds.
    pub fn restore(&mut self, snapshot: &WalkerFollowerSnapshot) {
        (self.state, self.checked) = (snapshot.0.clone(), None);
    }

    /// Whether the ground may differ from the last call's.
    fn look_for_edits(&mut self, ground: &dyn Ground) -> bool {
        let (log, frame) = (ground.change_log(), Frame::of(ground));
        let is_same = self.checked.as_ref().is_some_and(|(cursor, known)| log.is_current(cursor) && *known == frame);
        if !is_same {
            let mut cursor = Cursor::default();
            log.since(&mut cursor);
            self.checked = Some((cursor, frame));
        }
        !is_same
    }
}

impl State {
    /// Moves on to the leg that the walker is on. If that leg no longer works, it finds the way to some place nearby.
    fn keep_on_course(&mut self, graph: &mut Graph, ground: &dyn Ground, walker: &Walker) {
        let lattice = graph.lattice;
        let is_knocked = self.expected != Some((walker.position, walker.velocity, walker.footing));
        self.countdown = self.countdown.saturating_sub(1);
        if let Some(route) = &mut self.route {
            route.catch_up(&lattice, walker, &self.wary);
        }
        let mut is_doubtful = |route: &Route| {
            route.is_fresh() || route.current().is_some_and(|(leg, _)| leg.group.is_some() && !leg.holds(graph, ground))
        };
        if !is_knocked && self.countdown > 0 && !self.route.as_ref().is_some_and(&mut is_doubtful) {
            return;
        }
        self.countdown = lattice.ticks(CHECK_INTERVAL);
        if let Some(route) = &self.route {
            if route.is_on_course(&mut graph.prover(ground), walker, &self.wary) {
                return;
            }
            if let Some((leg, is_exact)) = route.current().filter(|(leg, _)| !is_knocked && leg.holds(graph, ground)) {
                let faults = if is_exact && self.wary.contains(&leg) { &mut self.banned } else { &mut self.wary };
                faults.drain(..faults.len().saturating_sub(MOST_FAULTS - 1));
                faults.push(leg);
            }
        }
        self.route = Route::enter(&mut graph.prover(ground), walker);
        self.plan.discard();
    }

    fn plan_ahead(&mut self, graph: &mut Graph, ground: &dyn Ground, walker: &Walker, is_edited: bool, budget: u64) {
        let Some(route) = &mut self.route else { return };
        route.catch_up(&graph.lattice, walker, &self.wary);
        if self.goal.is_none() || is_edited && !route.holds(graph, ground) {
            route.cut();
            self.plan.discard();
        }
        let Some(goal) = self.goal else { return };
        if !self.plan.update(graph, ground, route, goal, budget, &self.banned) {
            return;
        }
        // A search that took several ticks may have used a link that has gone since.
        if !route.holds(graph, ground) {
            route.cut();
            self.plan.discard();
        }
        route.catch_up(&graph.lattice, walker, &self.wary);
        if route.is_fresh() {
            self.keep_on_course(graph, ground, walker);
        }
    }

    fn report(&self, lattice: &Lattice, walker: &Walker, keys: Keys) -> Pursuit {
        let Some(route) = &self.route else {
            return Pursuit { arrived: walker.footing != Footing::Airborne, keys, ..Pursuit::default() };
        };
        let Some(goal) = self.goal else { return Pursuit { arrived: route.is_done(), keys, ..Pursuit::default() } };
        let (planning, reachable) = (self.plan.is_searching(), lattice.is_near(route.end.feet, goal));
        let is_current = self.plan.aim().is_some_and(|aim| lattice.is_near(aim, goal));
        let arrived = route.is_done() && !planning && (reachable || is_current);
        Pursuit { arrived, reached: arrived && reachable, reachable, planning, keys }
    }
}
