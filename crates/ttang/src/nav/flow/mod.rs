//! Flow fields: Dijkstra maps over the lattice (`dijkstra`), which are mended after edits (`repair`) and read downhill
//! (`descent`, `field`). A crowd follows several of growing reach (`hierarchy`), which each body reads once a lattice
//! square (`steering_cache`).

mod descent;
mod dijkstra;
mod field;
mod frontier;
mod hierarchy;
mod marks;
mod prices;
mod repair;
mod steering_cache;

use self::field::Field;
pub use self::field::Heading;
pub(crate) use self::hierarchy::Hierarchy;
pub(crate) use self::steering_cache::SteeringCache;
use super::clearance::{Allowance, Window};
use super::error::{MAX_GOALS, NavError, check_radius};
use super::navigator::Navigator;
use super::roadmap::Roadmap;
use super::space::Space;
use crate::geometry::{Vec2, check_point};
use crate::query::Ground;

/// The way to the nearest of some goals from everywhere, for any number of round bodies of one size.
///
/// It takes the cheapest way, where the ground has costs. It spreads from the goals only as far as the furthest point
/// asked about, is repaired around edits, and starts again when a goal moves by half a cell. For a
/// [`Crowd`](super::Crowd), only the part near the goals starts again that often: bodies further off head for a place near
/// each goal, which moves seldom.
///
/// ```
/// use ttang::geometry::Vec2;
/// use ttang::grid::{Grid, GridLayout};
/// use ttang::nav::{FlowField, Navigator};
///
/// let grid = Grid::from_rows(&["..#..", "..#..", "....."], GridLayout::square(32.0))?;
/// let mut field = FlowField::new(10.0)?;
/// field.set_goals(&[Vec2::new(144.0, 16.0)])?;
/// let heading = field.heading(&mut Navigator::default(), &grid, Vec2::new(48.0, 16.0))?;
/// assert!(heading.is_some_and(|heading| heading.direction.y > 0.0)); // Down, round the wall.
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct FlowField {
    field: Field,
    /// What a crowd that follows it has learnt.
    steering: SteeringCache,
    window: Window,
    /// Goals that were set while it was behind.
    next_goals: Option<Vec<Vec2>>,
    budget: Option<u64>,
    allowance: Allowance,
}

impl FlowField {
    /// The most goals at once.
    pub const MAX_GOALS: usize = MAX_GOALS;

    /// A field with no goals yet.
    pub fn new(radius: f64) -> Result<Self, NavError> {
        check_radius(radius)?;
        let (steering, window, next_goals, budget, allowance) = Default::default();
        Ok(Self { field: Field::new(radius), steering, window, next_goals, budget, allowance })
    }

    /// The radius of the bodies that it is for.
    pub fn radius(&self) -> f64 {
        self.field.radius
    }

    /// Replaces the goals. One where the body does not fit stands for the nearest place where it does, and for any
    /// other side of that wall that is about as near.
    pub fn set_goals(&mut self, goals: &[Vec2]) -> Result<(), NavError> {
        if goals.len() > Self::MAX_GOALS {
            return Err(NavError::Goals(goals.len()));
        }
        goals.iter().try_for_each(|&goal| check_point("a goal", goal).map(drop))?;
        self.next_goals = self.is_behind().then(|| goals.to_vec());
        if !self.is_behind() {
            self.field.replace_goals(goals);
        }
        Ok(())
    }

    /// The most that it spreads in one call of [`heading`](Self::heading) or one step of a crowd, if there is a limit.
    pub fn budget(&self) -> Option<u64> {
        self.budget
    }

    /// Limits the work of a call to about so many nodes, as for [`Search::advance`](super::Search::advance). A point that
    /// it has not got to by then has no heading, and a body there waits. Every call gets further.
    pub fn set_budget(&mut self, budget: Option<u64>) {
        self.budget = budget;
    }

    /// Whether the latest call ran out of its budget. New goals wait until one has not, so that a goal which keeps
    /// moving cannot hold it up for ever.
    pub fn is_behind(&self) -> bool {
        self.allowance.ran_out
    }

    /// Which way a body at this point should go. None if it overlaps a wall or can reach no goal.
    pub fn heading(
        &mut self,
        navigator: &mut Navigator,
        ground: &dyn Ground,
        point: Vec2,
    ) -> Result<Option<Heading>, NavError> {
        check_point("the position", point)?;
        let space = &Space::new(ground);
        self.begin_call();
        let roadmap = self.roadmap(navigator, space)?;
        self.field.catch_up(roadmap, space);
        let heading = self.field.steer(roadmap, space, point);
        self.allowance = roadmap.lattice.allowance;
        let heading = heading.filter(|_| !self.is_behind());
        Ok(heading.map(|heading| Heading { distance: heading.distance * ground.cost_range().0, ..heading }))
    }

    /// Renews the allowance, and takes up the goals that have waited.
    pub(super) fn begin_call(&mut self) {
        if (!self.is_behind() || self.budget.is_none())
            && let Some(goals) = self.next_goals.take()
        {
            self.field.replace_goals(&goals);
        }
        self.allowance = Allowance { left: self.budget.unwrap_or(u64::MAX).max(1), ran_out: false };
    }

    /// Lends out what a crowd steers by, with the goals.
    #[inline]
    pub(super) fn with_steering<T>(
        &mut self,
        navigator: &mut Navigator,
        space: &Space,
        work: impl FnOnce(&mut Roadmap, &mut SteeringCache, &[Vec2]) -> Result<T, NavError>,
    ) -> Result<T, NavError> {
        let roadmap = self.roadmap(navigator, space)?;
        let outcome = work(roadmap, &mut self.steering, &self.field.goals);
        self.allowance = roadmap.lattice.allowance;
        outcome
    }

    /// The roadmap that it spreads over, with its allowance. On a huge ground that is a window around the first goal.
    #[inline]
    fn roadmap<'a>(&mut self, navigator: &'a mut Navigator, space: &Space) -> Result<&'a mut Roadmap, NavError> {
        let (radius, first) = (self.field.radius, self.field.goals.first().copied().unwrap_or_default());
        let window = Window::around(space, radius, [first; 2]);
        if std::mem::replace(&mut self.window, window) != window {
            let goals = std::mem::take(&mut self.field.goals);
            (self.field, self.steering) = (Field::new(radius), SteeringCache::default());
            self.field.replace_goals(&goals);
        }
        let roadmap = navigator.roadmap(space, radius, window)?;
        roadmap.lattice.allowance = self.allowance;
        Ok(roadmap)
    }
}
