use super::error::check_radius;
use super::planner::is_walkable;
use super::space::Space;
use super::{NavError, Navigator, Path};
use crate::geometry::{Bounds, Cursor, Vec2, check_point};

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
    goal: Option<Vec2>,
    /// Its first point is where the last step ended. Empty when there is no plan.
    path: Path,
    cursor: Cursor,
}

/// Where a [`Follower`]'s step ended.
#[derive(Clone, Copy, Debug, PartialEq)]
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
        Ok(Self { radius, goal: None, path: Path::default(), cursor: Cursor::default() })
    }

    /// Sets where to go, or with `None`, stops. The next step plans, unless the goal is the same as before.
    pub fn set_goal(&mut self, goal: Option<Vec2>) -> Result<(), NavError> {
        check_point("the goal", goal.unwrap_or_default())?;
        if std::mem::replace(&mut self.goal, goal) != goal {
            self.path = Path::default();
        }
        Ok(())
    }

    /// What is left of the way, from where the last step ended.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Walks `distance` along the way, round as many turns as that takes, so the route is the same at any frame rate.
    pub fn step(
        &mut self,
        navigator: &mut Navigator,
        space: &Space,
        position: Vec2,
        mut distance: f64,
    ) -> Result<Progress, NavError> {
        Bounds::NOT_NEGATIVE.check("a distance", distance)?;
        // This takes the body out of any wall that was painted over it.
        let mut position = space.slid(position, Vec2::ZERO, self.radius)?;
        let Some(goal) = self.goal else { return Ok(Progress { position, arrived: true, reached: false }) };
        if !self.keeps_plan(space, position) {
            self.path = navigator.find_path(space, position, goal, self.radius)?;
        }
        let mut passed = 0;
        while let Some(&turn) = self.path.points.get(passed + 1).filter(|_| distance > 0.0) {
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
        self.path.points.drain(..passed);
        self.path.points[0] = position;
        let arrived = self.path.points.len() == 1;
        Ok(Progress { position, arrived, reached: arrived && self.path.reached })
    }

    /// Whether the plan survives the edits and pushes since the last step.
    fn keeps_plan(&mut self, space: &Space, position: Vec2) -> bool {
        let edited = !space.changes().is_current(&self.cursor);
        space.changes().since(&mut self.cursor);
        let Some(first) = self.path.points.first_mut() else { return false };
        let pushed = std::mem::replace(first, position) != position;
        let points = &self.path.points;
        match (edited, pushed) {
            (false, false) => true,
            // A goal that was out of reach may not be any more.
            _ if points.len() == 1 || edited && !self.path.reached => false,
            _ => is_walkable(space, if edited { points } else { &points[..2] }, self.radius),
        }
    }
}
