//! Flow fields: Dijkstra maps over the lattice (`dijkstra`, `field`). A crowd follows several of growing reach
//! (`hierarchy`), which each body reads once a lattice square (`steering_cache`).

mod dijkstra;
mod field;
mod hierarchy;
mod steering_cache;

use self::field::Field;
pub use self::field::Heading;
pub(crate) use self::hierarchy::Hierarchy;
pub(crate) use self::steering_cache::SteeringCache;
use super::clearance::Window;
use super::error::{MAX_GOALS, NavError, check_radius};
use super::navigator::Navigator;
use super::roadmap::Roadmap;
use super::space::Space;
use crate::geometry::{Vec2, check_point};
use crate::query::Ground;

/// The way to the nearest of some goals from everywhere, for any number of round bodies of one size.
///
/// It spreads from the goals only as far as the furthest point asked about, and starts again when one moves by half a
/// cell or an edit touches what it covers. For a [`Crowd`](super::Crowd), only the part near the goals starts again that
/// often: bodies further off head for a place near each goal, which moves seldom.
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
    pub(super) field: Field,
    /// What a crowd that follows it has learnt.
    pub(super) steering: SteeringCache,
    window: Window,
}

impl FlowField {
    /// The most goals at once.
    pub const MAX_GOALS: usize = MAX_GOALS;

    /// A field with no goals yet.
    pub fn new(radius: f64) -> Result<Self, NavError> {
        check_radius(radius)?;
        Ok(Self { field: Field::new(radius), steering: SteeringCache::default(), window: Window::default() })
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
        self.field.replace_goals(goals);
        Ok(())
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
        let roadmap = self.roadmap(navigator, space)?;
        self.field.catch_up(roadmap, space);
        Ok(self.field.steer(roadmap, space, point))
    }

    /// The roadmap that it spreads over. On a huge ground that is a window around the first goal.
    #[inline]
    pub(super) fn roadmap<'a>(
        &mut self,
        navigator: &'a mut Navigator,
        space: &Space,
    ) -> Result<&'a mut Roadmap, NavError> {
        let (radius, first) = (self.field.radius, self.field.goals.first().copied().unwrap_or_default());
        let window = Window::around(space, radius, [first; 2]);
        if std::mem::replace(&mut self.window, window) != window {
            let goals = std::mem::take(&mut self.field.goals);
            (self.field, self.steering) = (Field::new(radius), SteeringCache::default());
            self.field.replace_goals(&goals);
        }
        navigator.roadmap(space, radius, window)
    }
}
