use std::sync::Arc;

use super::approach::{Approach, Ending, Hunt};
use super::climb::Trail;
use super::error::check_radius;
use super::frontier::Frontier;
use super::layer::{Layer, standing};
use super::node::Node;
use super::regions::OutOfWork;
use super::scan::{bend, is_direct};
use super::taut::Puller;
use super::{NavError, Navigator, Path};
use crate::geometry::{Cursor, Vec2, check_point};
use crate::grid::{Body, Grid};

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
    job: Job,
    frontier: Frontier,
    cursor: Cursor,
    /// The layer whose numbering the frontier uses.
    layer: Option<Arc<()>>,
    restarts: u32,
    /// Whether it has kept going through an edit.
    doubtful: bool,
}

impl Search {
    /// A search that has not begun.
    pub fn new(from: Vec2, to: Vec2, radius: f64) -> Result<Self, NavError> {
        let job = Job::new(from, to, radius)?;
        Ok(Self {
            job,
            frontier: Frontier::default(),
            cursor: Cursor::default(),
            layer: None,
            restarts: 0,
            doubtful: false,
        })
    }

    /// Works for about `budget` units, each roughly one node looked at, and gives the path once there is one. Every
    /// call gets further, however small the budget. A call after the last starts again.
    pub fn advance(&mut self, navigator: &mut Navigator, grid: &Grid, budget: u64) -> Result<Option<Path>, NavError> {
        let Some(start) = standing(grid, self.job.from, self.job.radius) else { return Ok(Some(self.job.blocked())) };
        let layer = navigator.layer(grid, self.job.radius)?;
        let edited = !grid.changes().is_current(&self.cursor);
        grid.changes().since(&mut self.cursor);
        let lost = self.layer.as_ref().is_some_and(|known| !Arc::ptr_eq(known, &layer.identity));
        if lost || edited && self.layer.is_some() && self.restarts < PATIENCE {
            self.restart();
        }
        self.doubtful |= edited && self.layer.is_some();
        // The budget doubles with each further restart, so that nothing can hold a search up for ever.
        let budget = budget.max(1).saturating_mul(1 << self.restarts.saturating_sub(PATIENCE).min(32));
        let limit = layer.lattice.work.saturating_add(budget);
        let outcome = self.job.advance(layer, grid, &mut self.frontier, start, limit);
        self.layer = Some(layer.identity.clone());
        let Ok(path) = outcome else { return Ok(None) };
        if self.doubtful && !self.holds(navigator, grid, &path)? {
            self.restart();
            return Ok(None);
        }
        (self.layer, self.restarts, self.doubtful) = (None, 0, false);
        Ok(Some(path))
    }

    fn restart(&mut self) {
        (self.job.stage, self.layer, self.doubtful) = (Stage::default(), None, false);
        self.restarts += 1;
    }

    fn holds(&self, navigator: &mut Navigator, grid: &Grid, path: &Path) -> Result<bool, NavError> {
        let Job { from, to, radius, .. } = self.job;
        Ok(is_walkable(grid, &path.points, radius) && (path.reached || !navigator.connected(grid, from, to, radius)?))
    }
}

/// The stages of finding one path.
#[derive(Debug)]
pub(super) struct Job {
    from: Vec2,
    to: Vec2,
    radius: f64,
    stage: Stage,
}

#[derive(Debug)]
enum Stage {
    Choosing(Hunt),
    Routing([Trail; 2]),
    Pulling(Puller),
}

impl Default for Stage {
    fn default() -> Self {
        Self::Choosing(Hunt::default())
    }
}

impl Job {
    pub fn new(from: Vec2, to: Vec2, radius: f64) -> Result<Self, NavError> {
        check_point("the start", from)?;
        check_point("the goal", to)?;
        check_radius(radius)?;
        Ok(Self { from, to, radius, stage: Stage::default() })
    }

    pub fn blocked(&self) -> Path {
        Path { points: vec![self.from], reached: false, start_blocked: true }
    }

    /// `start` is where the body is [`standing`].
    pub fn advance(
        &mut self,
        layer: &mut Layer,
        grid: &Grid,
        frontier: &mut Frontier,
        start: Vec2,
        limit: u64,
    ) -> Result<Path, OutOfWork> {
        loop {
            self.stage = match &mut self.stage {
                Stage::Choosing(hunt) => {
                    match (Approach { layer, grid, radius: self.radius, start, goal: self.to, limit, hunt }).ending()? {
                        Ending::InSight(end) => Stage::Pulling(Puller::new(vec![start, end])),
                        Ending::Routed(trails)
                            if is_direct(&mut layer.lattice, grid, trails[0].node, trails[1].node) =>
                        {
                            Stage::Pulling(unfold(layer, grid, &trails, &[trails[0].node, trails[1].node]))
                        }
                        Ending::Routed(trails) => {
                            layer.trim();
                            frontier.begin(&layer.lattice, &mut layer.jumps, trails[0].node, trails[1].node);
                            Stage::Routing(trails)
                        }
                    }
                }
                Stage::Routing(trails) => match frontier.advance(&mut layer.lattice, grid, &mut layer.jumps, limit)? {
                    Some(route) => Stage::Pulling(unfold(layer, grid, trails, &route)),
                    // Only an edit during the search can part two nodes that were joined.
                    None => Stage::Pulling(Puller::new(vec![start])),
                },
                Stage::Pulling(puller) => {
                    let points = puller.advance(grid, self.radius, &mut layer.lattice.work, limit)?;
                    self.stage = Stage::default();
                    return Ok(self.finish(grid, points));
                }
            };
        }
    }

    /// Puts the caller's own numbers at the ends.
    fn finish(&self, grid: &Grid, mut points: Vec<Vec2>) -> Path {
        let reached = standing(grid, self.to, self.radius) == points.last().copied();
        if reached && points.len() > 1 {
            points.pop();
        }
        points[0] = self.from;
        points.extend((reached && points.last() != Some(&self.to)).then_some(self.to));
        Path { points, reached, start_blocked: false }
    }
}

/// Whether a body can walk every leg.
pub(super) fn is_walkable(grid: &Grid, points: &[Vec2], radius: f64) -> bool {
    let stand = |point| standing(grid, point, radius).unwrap_or(point);
    points.windows(2).all(|leg| grid.can_sweep(stand(leg[0]), stand(leg[1]), Body::Circle(radius)))
}

/// The whole line: up one trail, along the route, and down the other trail.
fn unfold(layer: &mut Layer, grid: &Grid, [first, last]: &[Trail; 2], route: &[Node]) -> Puller {
    let mut points = first.points.clone();
    for hop in route.windows(2).filter(|hop| hop[0] != hop[1]) {
        let links = layer.lattice.linked(grid, hop[0].chunk()).1;
        if let Some((_, link)) = links.leaving(hop[0]).find(|(_, link)| link.to == hop[1]) {
            points.extend(&link.points);
            continue;
        }
        points.extend([bend(hop[0], hop[1]), hop[1]].map(|node| layer.lattice.place(node)));
    }
    points.extend(last.points.iter().rev());
    Puller::new(points)
}
