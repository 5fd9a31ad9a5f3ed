use std::sync::Arc;

use super::error::NavError;
use super::navigator::Navigator;
use super::path::Path;
use super::planner::{Planner, Searches, is_walkable};
use super::roadmap::standing;
use super::space::{Bookmark, Space};
use super::weighted::cost_of;
use crate::geometry::Vec2;
use crate::query::Ground;

/// After so many edits have restarted a search, it keeps going and checks its result instead.
const MOST_RESTARTS: u32 = 2;

/// A [`Navigator::find_path`] that is spread over several frames.
///
/// If the ground is edited meanwhile, the result is still a path that can be walked on it as it is then.
///
/// ```
/// use ttang::geometry::Vec2;
/// use ttang::grid::{Grid, GridLayout};
/// use ttang::nav::{Navigator, Search};
///
/// let grid = Grid::from_rows(&["..#..", "..#..", "....."], GridLayout::square(32.0))?;
/// let mut navigator = Navigator::default();
/// let mut search = Search::new(Vec2::new(16.0, 16.0), Vec2::new(144.0, 16.0), 10.0)?;
/// let path = loop {
///     // One call a frame.
///     if let Some(path) = search.advance(&mut navigator, &grid, 10_000)? {
///         break path;
///     }
/// };
/// assert!(path.reached);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Search {
    planner: Planner,
    searches: Searches,
    bookmark: Bookmark,
    /// The roadmap whose numbering the A* uses.
    roadmap: Option<Arc<()>>,
    has_begun: bool,
    restarts: u32,
    /// Whether it has kept going through an edit.
    needs_check: bool,
}

impl Search {
    /// A search that has not begun.
    ///
    /// # Errors
    /// If a point is not finite, or the radius is negative or not finite.
    pub fn new(from: Vec2, to: Vec2, radius: f64) -> Result<Self, NavError> {
        let planner = Planner::new(from, to, radius)?;
        Ok(Self {
            planner,
            searches: Searches::default(),
            bookmark: Bookmark::default(),
            roadmap: None,
            has_begun: false,
            restarts: 0,
            needs_check: false,
        })
    }

    /// Works for about `budget` units, each roughly one node looked at, and gives the path once there is one. Every
    /// call gets further, however small the budget. A call after the last starts again.
    ///
    /// # Errors
    /// If the radius is past [`Navigator::MAX_RADIUS`].
    pub fn advance(
        &mut self,
        navigator: &mut Navigator,
        ground: &dyn Ground,
        budget: u64,
    ) -> Result<Option<Path>, NavError> {
        let (space, radius) = (&Space::new(ground), self.planner.radius);
        let edited = !space.is_current(&self.bookmark) && self.has_begun;
        space.edits(&mut self.bookmark);
        // An edit may also have buried the place where the way so far ends.
        if edited && (self.restarts < MOST_RESTARTS || standing(space, self.planner.start(), radius).is_none()) {
            self.restart();
        }
        self.needs_check |= edited && self.has_begun;
        let Some(start) = standing(space, self.planner.start(), radius) else {
            return Ok(Some(self.planner.blocked()));
        };
        let roadmap = navigator.roadmap(space, radius, self.planner.window(space))?;
        if self.roadmap.as_ref().is_some_and(|known| !Arc::ptr_eq(known, &roadmap.identity)) {
            self.restart();
            return self.advance(navigator, ground, budget);
        }
        // The budget doubles with each further restart, so that nothing can hold a search up for ever.
        let budget = budget.max(1).saturating_mul(1 << self.restarts.saturating_sub(MOST_RESTARTS).min(32));
        let limit = roadmap.lattice.work.saturating_add(budget);
        let outcome = self.planner.advance(roadmap, space, &mut self.searches, start, limit);
        (self.roadmap, self.has_begun) = (outcome.is_err().then(|| roadmap.identity.clone()), true);
        let Ok(Some(mut path)) = outcome else { return Ok(None) };
        if self.needs_check && !self.holds(navigator, space, &path)? {
            self.restart();
            return Ok(None);
        }
        if self.needs_check {
            path.cost = cost_of(ground, &path.points);
        }
        (self.has_begun, self.restarts, self.needs_check) = (false, 0, false);
        Ok(Some(navigator.or_by_cells(space, path, radius)))
    }

    fn restart(&mut self) {
        self.planner.restart();
        (self.roadmap, self.has_begun, self.needs_check) = (None, false, false);
        self.restarts += 1;
    }

    fn holds(&self, navigator: &mut Navigator, space: &Space, path: &Path) -> Result<bool, NavError> {
        let Planner { from, to, radius, .. } = self.planner;
        Ok(is_walkable(space, &path.points, radius)
            && (path.reached || !navigator.connected(space.ground, from, to, radius)?))
    }
}
