use super::clearance::{Node, Window};
use super::error::{MAX_RADIUS, check_radius};
use super::jps::{bend, is_direct};
use super::planner::{Planner, Searches};
use super::roadmap::{Roadmap, standing};
use super::space::Space;
use super::turns::Board;
use super::weighted::has_costs;
use super::{CellPath, CellRules, NavError, Path};
use crate::geometry::Vec2;
use crate::grid::{Cell, Grid};
use crate::query::{Body, Ground};

/// What is known is kept for this many radii, in an LRU list.
const MOST_ROADMAPS: usize = 32;
/// All radii but the latest four hold at most this much between them.
const MOST_SPARE_BYTES: usize = 16 << 20;
const ALWAYS_KEPT: usize = 4;

/// Finds paths on any ground, and remembers what it learns.
///
/// It needs no preparing and no telling about edits: each call reads the ground's changes and drops only what they
/// touched. Answers never depend on what was asked before. Keep one for each ground, since another ground makes it start
/// afresh.
///
/// ```
/// use ttang::geometry::Vec2;
/// use ttang::grid::{Grid, GridLayout};
/// use ttang::nav::Navigator;
///
/// let grid = Grid::from_rows(&["..#..", "..#..", "....."], GridLayout::square(32.0))?;
/// let path = Navigator::default().find_path(&grid, Vec2::new(16.0, 16.0), Vec2::new(70.0, 16.0), 10.0)?;
/// assert!(!path.reached); // The goal is in the wall, so the path ends beside it.
/// assert_eq!(path.points, [Vec2::new(16.0, 16.0), Vec2::new(54.0, 16.0)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Navigator {
    /// The latest last.
    roadmaps: Vec<Roadmap>,
    /// The latest first.
    pub(super) boards: Vec<Board>,
    pub(super) searches: Searches,
    pub(super) jumps: super::jumps::Graphs,
}

impl Navigator {
    /// The largest radius, as a multiple of a cell's shorter side.
    pub const MAX_RADIUS: f64 = MAX_RADIUS;

    /// A cheap, smooth way for a round body between two points, or to the nearest point that it can reach.
    ///
    /// The mover can walk every leg, and the body's centre stays within the ground's bounds. On a grid, a way is found
    /// whenever its narrowest gap has 5% to spare, and through a straight door exactly as wide as the body. On other
    /// ground it is found whenever 1.5 times the radius could pass, and through a door between whole tiles with 10% to
    /// spare. The ends need only fit the body.
    ///
    /// # Errors
    /// If a point is not finite, or the radius is negative, not finite or past [`Navigator::MAX_RADIUS`].
    pub fn find_path(&mut self, ground: &dyn Ground, from: Vec2, to: Vec2, radius: f64) -> Result<Path, NavError> {
        let (space, mut planner) = (&Space::new(ground), Planner::new(from, to, radius)?);
        loop {
            let Some(start) = standing(space, planner.start(), radius) else { return Ok(planner.blocked()) };
            check_size(space, radius)?;
            let roadmap = select(&mut self.roadmaps, space, Some(radius), planner.window(space));
            if let Ok(Some(path)) = planner.advance(roadmap, space, &mut self.searches, start, u64::MAX) {
                return Ok(self.or_by_cells(space, path, radius));
            }
        }
    }

    /// A cheapest way between two cells in the eight directions, over wholly open cells and cutting no corner.
    /// [`find_cell_path_with`](Self::find_cell_path_with) has more choices, and takes a tile collider too.
    pub fn find_cell_path(&mut self, grid: &Grid, from: (i32, i32), to: (i32, i32)) -> Option<CellPath> {
        if has_costs(grid) || grid.has_one_way() {
            return self.find_cell_path_with(grid, from, &[to], &CellRules::default()).ok()?;
        }
        self.shortest_cell_path(grid, from, to)
    }

    /// The shortest way by jump point search, which is priced as if all of it cost the least.
    fn shortest_cell_path(&mut self, grid: &Grid, from: (i32, i32), to: (i32, i32)) -> Option<CellPath> {
        let (space, astar) = (&Space::of_cells(grid), &mut self.searches.shortest);
        if [from, to].iter().any(|&(column, row)| grid.get(column, row) != Cell::Open) {
            return None;
        }
        let (roadmap, start, goal) = (
            select(&mut self.roadmaps, space, None, Window::default()),
            Node::at(from.0, from.1),
            Node::at(to.0, to.1),
        );
        let route = if is_direct(&mut roadmap.lattice, space, start, goal) {
            vec![start, goal]
        } else {
            roadmap.joins(space, start, goal, u64::MAX).ok().filter(|&joined| joined)?;
            roadmap.trim();
            astar.begin(&roadmap.lattice, &mut roadmap.jumps, start, goal);
            astar.advance(&mut roadmap.lattice, space, &mut roadmap.jumps, u64::MAX).ok()??
        };
        Some(cell_path(&route, space.cell_size(), grid.cost_range().0))
    }

    /// The shortest way, if all of it does cost the least. That is so much quicker to find that it is worth a try where
    /// nearly all cells do.
    pub(super) fn shortest_if_cheapest(&mut self, grid: &Grid, from: (i32, i32), to: (i32, i32)) -> Option<CellPath> {
        let is_cheapest = |(column, row)| grid.cell_cost(column, row) == grid.cost_range().0;
        let is_likely = grid.is_mostly_cheapest() && is_cheapest(from) && is_cheapest(to);
        let path = is_likely.then(|| self.shortest_cell_path(grid, from, to))??;
        (!has_costs(grid) || path.cells().all(is_cheapest)).then_some(path)
    }

    /// Whether steps over open cells join two cells of a grid with no one-way side.
    pub(super) fn cells_join(&mut self, grid: &Grid, from: (i32, i32), to: (i32, i32)) -> bool {
        let (space, ends) = (&Space::of_cells(grid), [from, to]);
        ends.iter().all(|&(column, row)| grid.get(column, row) == Cell::Open) && {
            let [start, goal] = ends.map(|(column, row)| Node::at(column, row));
            let roadmap = select(&mut self.roadmaps, space, None, Window::default());
            roadmap.joins(space, start, goal, u64::MAX).is_ok_and(|joined| joined)
        }
    }

    /// Whether a round body can get from one point to another, which is whether [`Navigator::find_path`] would reach it.
    ///
    /// # Errors
    /// As `find_path`.
    pub fn connected(&mut self, ground: &dyn Ground, from: Vec2, to: Vec2, radius: f64) -> Result<bool, NavError> {
        let (space, planner) = (&Space::new(ground), Planner::new(from, to, radius)?);
        let (Some(start), Some(goal)) = (standing(space, from, radius), standing(space, to, radius)) else {
            return Ok(false);
        };
        let roadmap = self.roadmap(space, radius, planner.window(space))?;
        if !space.holds(goal) || space.can_sweep(start, goal, Body::Circle(radius)) {
            return Ok(space.holds(goal));
        } else if planner.is_beyond(roadmap, space) {
            return Ok(self.find_path(ground, from, to, radius)?.reached);
        }
        let (starts, ends) = (roadmap.trails(space, start), roadmap.trails(space, goal));
        Ok(matches!(roadmap.best_pair(space, [&starts, &ends], u64::MAX), Ok(Some(_))))
    }

    /// About how many bytes it holds.
    pub fn bytes(&self) -> usize {
        self.roadmaps.iter().map(Roadmap::bytes).chain(self.boards.iter().map(|board| board.prices.bytes())).sum()
    }

    pub(super) fn roadmap(&mut self, space: &Space, radius: f64, window: Window) -> Result<&mut Roadmap, NavError> {
        check_size(space, radius)?;
        Ok(select(&mut self.roadmaps, space, Some(radius), window))
    }
}

pub(super) fn check_size(space: &Space, radius: f64) -> Result<(), NavError> {
    check_radius(radius)?;
    let most = Navigator::MAX_RADIUS * space.cell_size().x.min(space.cell_size().y);
    if radius <= most { Ok(()) } else { Err(NavError::Radius(radius)) }
}

fn select<'a>(roadmaps: &'a mut Vec<Roadmap>, space: &Space, radius: Option<f64>, window: Window) -> &'a mut Roadmap {
    let is_wanted = |roadmap: &Roadmap| roadmap.radius == radius && roadmap.window == window;
    if !roadmaps.last().is_some_and(is_wanted) {
        let known = roadmaps.iter().position(is_wanted).map(|index| roadmaps.remove(index));
        // On an endless map the bounds grow as the window slides, and the roadmaps that it leaves are of no more use.
        roadmaps.retain(|roadmap| !roadmap.is_outgrown(space));
        roadmaps.push(known.unwrap_or_else(|| Roadmap::new(space, radius, window)));
        let spare = |roadmaps: &[Roadmap]| roadmaps.iter().rev().skip(ALWAYS_KEPT).map(Roadmap::bytes).sum::<usize>();
        while roadmaps.len() > MOST_ROADMAPS || spare(roadmaps) > MOST_SPARE_BYTES {
            roadmaps.remove(0);
        }
    }
    let roadmap = roadmaps.last_mut().expect("one was just put last");
    roadmap.catch_up(space);
    roadmap
}

fn cell_path(route: &[Node], size: Vec2, cost: f64) -> CellPath {
    let mut turns = Vec::with_capacity(2 * route.len());
    turns.push(route[0].xy());
    // The steps across, down and diagonal are counted, so that equal paths have equal lengths to the last bit.
    let (mut steps, mut heading) = ([0; 3], (0, 0));
    for (x, y) in route.windows(2).flat_map(|hop| [bend(hop[0], hop[1]).xy(), hop[1].xy()]) {
        let (dx, dy) = turns.last().map_or((0, 0), |last| (x - last.0, y - last.1));
        if (dx, dy) == (0, 0) {
            continue;
        }
        steps[usize::from(dx != 0) + 2 * usize::from(dy != 0) - 1] += dx.abs().max(dy.abs());
        if std::mem::replace(&mut heading, (dx.signum(), dy.signum())) == heading {
            turns.pop();
        }
        turns.push((x, y));
    }
    let [across, down, diagonal] = steps.map(f64::from);
    let length = across * size.x + down * size.y + diagonal * size.length();
    CellPath { turns, length, cost: length * cost, zigzags: false }
}
