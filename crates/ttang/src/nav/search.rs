use std::sync::Arc;

use super::error::NavError;
use super::jps::AStar;
use super::navigator::Navigator;
use super::path::Path;
use super::planner::{Planner, is_walkable};
use super::roadmap::standing;
use super::space::Space;
use crate::geometry::{Cursor, Vec2};

/// After so many edits have sent a search back to its start, it keeps going and checks its result instead.
const PATIENCE: u32 = 2;

/// A [`Navigator::find_path`] that is spread over several frames.
///
/// If the grid is edited meanwhile, the result is still a path that can be walked on the grid as it is then.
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
    astar: AStar,
    cursor: Cursor,
    /// The roadmap whose numbering the astar uses.
    roadmap: Option<Arc<()>>,
    restarts: u32,
    /// Whether it has kept going through an edit.
    doubtful: bool,
}

impl Search {
    /// A search that has not begun.
    pub fn new(from: Vec2, to: Vec2, radius: f64) -> Result<Self, NavError> {
        let planner = Planner::new(from, to, radius)?;
        Ok(Self {
            planner,
            astar: AStar::default(),
            cursor: Cursor::default(),
            roadmap: None,
            restarts: 0,
            doubtful: false,
        })
    }

    /// Works for about `budget` units, each roughly one node looked at, and gives the path once there is one. Every
    /// call gets further, however small the budget. A call after the last starts again.
    pub fn advance(&mut self, navigator: &mut Navigator, space: &Space, budget: u64) -> Result<Option<Path>, NavError> {
        let Some(start) = standing(space, self.planner.from, self.planner.radius) else {
            return Ok(Some(self.planner.blocked()));
        };
        let roadmap = navigator.roadmap(space, self.planner.radius)?;
        let edited = !space.changes().is_current(&self.cursor);
        space.changes().since(&mut self.cursor);
        let lost = self.roadmap.as_ref().is_some_and(|known| !Arc::ptr_eq(known, &roadmap.identity));
        if lost || edited && self.roadmap.is_some() && self.restarts < PATIENCE {
            self.restart();
        }
        self.doubtful |= edited && self.roadmap.is_some();
        // The budget doubles with each further restart, so that nothing can hold a search up for ever.
        let budget = budget.max(1).saturating_mul(1 << self.restarts.saturating_sub(PATIENCE).min(32));
        let limit = roadmap.lattice.work.saturating_add(budget);
        let outcome = self.planner.advance(roadmap, space, &mut self.astar, start, limit);
        self.roadmap = Some(roadmap.identity.clone());
        let Ok(path) = outcome else { return Ok(None) };
        if self.doubtful && !self.holds(navigator, space, &path)? {
            self.restart();
            return Ok(None);
        }
        (self.roadmap, self.restarts, self.doubtful) = (None, 0, false);
        Ok(Some(path))
    }

    fn restart(&mut self) {
        self.planner.restart();
        (self.roadmap, self.doubtful) = (None, false);
        self.restarts += 1;
    }

    fn holds(&self, navigator: &mut Navigator, space: &Space, path: &Path) -> Result<bool, NavError> {
        let Planner { from, to, radius, .. } = self.planner;
        Ok(is_walkable(space, &path.points, radius)
            && (path.reached || !navigator.connected(space, from, to, radius)?))
    }
}
