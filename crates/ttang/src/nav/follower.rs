//! Path following, with hysteresis.
//!
//! Two routes of about the same length swap places when either end moves a little, so a body that took every new path
//! could turn back and forth for ever. A follower therefore mends the way that it has, at its end when the goal moves
//! and at its start when it is pushed, and gives it up only for one that is clearly cheaper.
//!
//! Invariant: a step depends only on the [`FollowerSnapshot`], its arguments and the ground as it is. The change log only
//! saves checks whose outcome is known, so a peer that rolled back walks exactly as one that did not.

use super::error::check_radius;
use super::planner::is_walkable;
use super::space::{Bookmark, Space};
use super::weighted::{ROUNDING, cost_of, has_costs};
use super::{NavError, Navigator, Path};
use crate::geometry::scalar::greater;
use crate::geometry::{Bounds, Vec2, check_point};
use crate::query::Ground;

/// A goal that moves this many margins at once is a new goal, and the old way is dropped.
const JUMP: f64 = 8.0;

/// Walks a round body to a goal with the mover, planning again whenever its way is lost.
///
/// The game keeps the body's position, and may push it about between steps.
///
/// ```
/// use ttang::geometry::Vec2;
/// use ttang::grid::{Grid, GridLayout};
/// use ttang::nav::{Follower, Navigator};
///
/// let grid = Grid::from_rows(&["..#..", "..#..", "....."], GridLayout::square(32.0))?;
/// let mut follower = Follower::new(10.0)?;
/// follower.set_goal(Some(Vec2::new(144.0, 16.0)))?;
/// assert!(follower.step(&mut Navigator::default(), &grid, Vec2::new(16.0, 16.0), 300.0)?.reached);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Follower {
    radius: f64,
    state: FollowerSnapshot,
    bookmark: Bookmark,
}

/// A [`Follower`]'s goal and plan at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FollowerSnapshot {
    goal: Option<Vec2>,
    /// Its first point is where the last step ended. Empty when there is no plan.
    path: Path,
    /// The search that chose where the path ends.
    ending: Query,
    /// Where the goal was when the whole way was last searched for.
    searched_for: Vec2,
    /// Only if costs differed then.
    quote: Option<Quote>,
}

/// What things cost when the whole way was last searched for. If an edit changes either, a better way may have come up.
#[derive(Clone, Debug, PartialEq)]
struct Quote {
    /// The way that was kept.
    kept: Path,
    /// The cost of the one that was found.
    found: f64,
}

/// A path's two given points, and where it really ended.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Query {
    from: Vec2,
    goal: Vec2,
    end: Vec2,
}

/// What has become of the plan since the last step.
#[derive(PartialEq)]
enum Verdict {
    Good,
    /// It can be walked, but a better way may have come up.
    Mended,
    Lost,
}

/// Where a [`Follower`]'s step ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Progress {
    /// The body's new position.
    pub position: Vec2,
    /// It has nowhere further to go: it is at the goal, or as near as it can get.
    pub arrived: bool,
    /// It is at the goal itself.
    pub reached: bool,
}

impl Follower {
    /// A follower with no goal yet.
    pub fn new(radius: f64) -> Result<Self, NavError> {
        check_radius(radius)?;
        Ok(Self { radius, state: FollowerSnapshot::default(), bookmark: Bookmark::default() })
    }

    /// Sets where to go, or with `None`, stops. It can be called every frame.
    pub fn set_goal(&mut self, goal: Option<Vec2>) -> Result<(), NavError> {
        check_point("the goal", goal.unwrap_or_default())?;
        self.state.goal = goal;
        if goal.is_none() {
            self.state = FollowerSnapshot::default();
        }
        Ok(())
    }

    /// What is left of the way, from where the last step ended.
    pub fn path(&self) -> &Path {
        &self.state.path
    }

    /// Remembers the goal and the plan, for [`restore`](Self::restore). The body's position is the game's to keep.
    pub fn snapshot(&self) -> FollowerSnapshot {
        self.state.clone()
    }

    /// Goes back, or forward, to a snapshot. With the same ground and positions, the steps that follow are the same.
    pub fn restore(&mut self, snapshot: &FollowerSnapshot) {
        self.state.clone_from(snapshot);
        self.bookmark = Bookmark::default();
    }

    /// Walks `distance` along the way, round as many turns as that takes, so the route is the same at any frame rate.
    pub fn step(
        &mut self,
        navigator: &mut Navigator,
        ground: &dyn Ground,
        position: Vec2,
        mut distance: f64,
    ) -> Result<Progress, NavError> {
        Bounds::NOT_NEGATIVE.check("a distance", distance)?;
        let space = &Space::new(ground);
        // This takes the body out of any wall that was painted over it.
        let mut position = space.slid(position, Vec2::ZERO, self.radius)?;
        let Some(goal) = self.state.goal else { return Ok(Progress { position, arrived: true, reached: false }) };
        self.plan(navigator, space, position, goal)?;
        let (path, mut passed) = (&mut self.state.path, 0);
        while let Some(&turn) = path.points.get(passed + 1).filter(|_| distance > 0.0) {
            let left = position.distance(turn);
            let way = if left <= distance { turn - position } else { (turn - position) * (distance / left) };
            position = space.slid(position, way, self.radius)?;
            if left > distance || position.distance(turn) > 1024.0 * space.tolerance() {
                break;
            }
            // The mover keeps a body of no size a little way off a place where walls touch, and that must stand.
            position = if position.distance(turn) <= 8.0 * space.tolerance() { turn } else { position };
            (distance, passed) = (distance - left, passed + 1);
        }
        let walked = cost_of(ground, &path.points[..=passed]) + ground.way_cost(path.points[passed], position);
        path.points.drain(..passed);
        path.points[0] = position;
        path.cost = if path.points.len() > 1 { greater(path.cost - walked, 0.0) } else { 0.0 };
        let arrived = path.points.len() == 1;
        Ok(Progress { position, arrived, reached: arrived && path.reached })
    }

    /// Leaves a path that can be walked from `position`, and ends at or near the goal.
    fn plan(&mut self, navigator: &mut Navigator, space: &Space, position: Vec2, goal: Vec2) -> Result<(), NavError> {
        let margin = self.radius / 2.0 + space.cell_size().length() / 4.0;
        let edited = !space.is_current(&self.bookmark);
        space.edits(&mut self.bookmark);
        let mut verdict = self.mend_start(navigator, space, position, edited, margin)?;
        if verdict == Verdict::Good && self.is_repriced(navigator, space, edited)? {
            verdict = Verdict::Mended;
        }
        if verdict != Verdict::Lost && goal != self.state.ending.goal {
            if self.state.path.points.len() == 1 || goal.distance(self.state.ending.goal) > JUMP * margin {
                verdict = Verdict::Lost;
            } else if self.mend_end(navigator, space, goal)? > margin || goal.distance(self.state.searched_for) > margin
            {
                verdict = Verdict::Mended;
            }
        }
        if verdict == Verdict::Good {
            return Ok(());
        }
        let (path, state) = (navigator.find_path(space.ground, position, goal, self.radius)?, &mut self.state);
        let ending = Query { from: position, goal, end: end_of(&path) };
        let is_as_near = ending.end.distance(goal) <= state.ending.end.distance(goal) + 1024.0 * space.tolerance();
        let (found, least) = (path.cost, space.ground.cost_range().0);
        state.path.cost = cost_of(space.ground, &state.path.points);
        if verdict == Verdict::Lost || is_as_near && found + least * margin < state.path.cost {
            (state.path, state.ending) = (path, ending);
        }
        state.quote = has_costs(space.ground).then(|| Quote { kept: state.path.clone(), found });
        state.searched_for = goal;
        Ok(())
    }

    /// Checks the path against the edits and pushes since the last step, and leads a pushed body back to its next turn.
    fn mend_start(
        &mut self,
        navigator: &mut Navigator,
        space: &Space,
        position: Vec2,
        edited: bool,
        margin: f64,
    ) -> Result<Verdict, NavError> {
        let (radius, FollowerSnapshot { path, ending, .. }) = (self.radius, &mut self.state);
        let Some(first) = path.points.first_mut() else { return Ok(Verdict::Lost) };
        let before = std::mem::replace(first, position);
        let pushed = before != position;
        if pushed && path.points.len() == 1
            || edited && !is_walkable(space, &path.points[usize::from(pushed)..], radius)
        {
            return Ok(Verdict::Lost);
        }
        // A goal that was out of reach may not be any more. Asking the same question again shows whether that is so.
        if edited
            && !path.reached
            && end_of(&navigator.find_path(space.ground, ending.from, ending.goal, radius)?) != ending.end
        {
            return Ok(Verdict::Lost);
        }
        if !pushed {
            return Ok(Verdict::Good);
        }
        // From beside a road, the straight way to the next turn may be all swamp.
        let (ground, turn) = (space.ground, path.points[1]);
        let extra = ground.way_cost(position, turn) - ground.way_cost(before, turn);
        let is_cheap = || extra <= ground.way_cost(position, before) + margin * ground.cost_range().0;
        if is_walkable(space, &path.points[..2], radius) && (!has_costs(ground) || is_cheap()) {
            path.cost += extra;
            return Ok(Verdict::Good);
        }
        let mut back = navigator.find_path(space.ground, position, path.points[1], radius)?;
        back.points.extend(&path.points[2..]);
        path.points = back.points;
        Ok(if back.reached { Verdict::Mended } else { Verdict::Lost })
    }

    /// Whether an edit has changed what the way costs, or what the best one does.
    fn is_repriced(&self, navigator: &mut Navigator, space: &Space, edited: bool) -> Result<bool, NavError> {
        let (ground, FollowerSnapshot { quote, searched_for, .. }) = (space.ground, &self.state);
        let Some(Quote { kept, found }) = quote else { return Ok(has_costs(ground)) };
        Ok(edited
            && (cost_of(ground, &kept.points) != kept.cost
                || navigator.find_path(ground, kept.points[0], *searched_for, self.radius)?.cost != *found))
    }

    /// Leads the path on to a goal that has moved, and gives the length that this added before it was straightened.
    fn mend_end(&mut self, navigator: &mut Navigator, space: &Space, goal: Vec2) -> Result<f64, NavError> {
        let FollowerSnapshot { path, ending, .. } = &mut self.state;
        let onward = navigator.find_path(space.ground, ending.end, goal, self.radius)?;
        *ending = Query { from: ending.end, goal, end: end_of(&onward) };
        path.reached = onward.reached;
        path.points.extend(&onward.points[1..]);
        let sees_end = |nth: usize| {
            let (ground, shortcut) = (space.ground, [path.points[nth], ending.end]);
            let is_no_dearer = || cost_of(ground, &shortcut) <= (1.0 + ROUNDING) * cost_of(ground, &path.points[nth..]);
            is_walkable(space, &shortcut, self.radius) && (!has_costs(ground) || is_no_dearer())
        };
        let mut last_turn = if sees_end(0) { 0 } else { path.points.len() - 2 };
        while last_turn > 1 && sees_end(last_turn - 1) {
            last_turn -= 1;
        }
        path.points.truncate(last_turn + 1);
        path.points.push(ending.end);
        path.cost = cost_of(space.ground, &path.points);
        Ok(onward.length())
    }
}

fn end_of(path: &Path) -> Vec2 {
    path.points.last().copied().unwrap_or_default()
}
