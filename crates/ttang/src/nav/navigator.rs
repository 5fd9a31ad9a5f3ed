use super::clearance::Node;
use super::error::{MAX_RADIUS, check_radius};
use super::jps::{AStar, bend, is_direct};
use super::planner::Planner;
use super::roadmap::{Roadmap, standing};
use super::space::Space;
use super::{CellPath, NavError, Path};
use crate::geometry::{Vec2, check_point};
use crate::grid::{Body, Cell};

/// What is known is kept for this many radii, the least recently used going first.
const MOST_ROADMAPS: usize = 32;
/// All radii but the latest four hold at most this much between them.
const MOST_SPARE_BYTES: usize = 16 << 20;
const ALWAYS_KEPT: usize = 4;

/// Finds paths on a grid, and remembers what it learns.
///
/// It needs no preparing and no telling about edits: each call reads the grid's changes and drops only what they
/// touched. Answers never depend on what was asked before. Keep one for each grid, since another grid makes it start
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
    astar: AStar,
}

impl Navigator {
    /// The largest radius, as a multiple of a cell's shorter side.
    pub const MAX_RADIUS: f64 = MAX_RADIUS;

    /// A short, smooth way for a round body between two points, or to the nearest point that it can reach.
    ///
    /// The mover can walk every leg. A way is found whenever its narrowest gap has 5% to spare, and through a straight
    /// door exactly as wide as the body.
    pub fn find_path(&mut self, space: &Space, from: Vec2, to: Vec2, radius: f64) -> Result<Path, NavError> {
        let mut planner = Planner::new(from, to, radius)?;
        let Some(start) = standing(space, from, radius) else { return Ok(planner.blocked()) };
        check_size(space, radius)?;
        let roadmap = select(&mut self.roadmaps, space, Some(radius));
        Ok(planner.advance(roadmap, space, &mut self.astar, start, u64::MAX).unwrap_or_default())
    }

    /// A shortest way between two cells in the eight directions, over wholly open cells and cutting no corner.
    pub fn find_cell_path(&mut self, space: &Space, from: (i32, i32), to: (i32, i32)) -> Option<CellPath> {
        if [from, to].iter().any(|&(column, row)| space.get(column, row) != Cell::Open) {
            return None;
        }
        let (roadmap, start, goal) =
            (select(&mut self.roadmaps, space, None), Node::at(from.0, from.1), Node::at(to.0, to.1));
        let route = if is_direct(&mut roadmap.lattice, space, start, goal) {
            vec![start, goal]
        } else {
            roadmap.joins(space, start, goal, u64::MAX).ok().filter(|&joined| joined)?;
            roadmap.trim();
            self.astar.begin(&roadmap.lattice, &mut roadmap.jumps, start, goal);
            self.astar.advance(&mut roadmap.lattice, space, &mut roadmap.jumps, u64::MAX).ok()??
        };
        Some(cell_path(&route, space.cell_size()))
    }

    /// Whether a round body can get from one point to another, which is whether [`Navigator::find_path`] would reach it.
    pub fn connected(&mut self, space: &Space, from: Vec2, to: Vec2, radius: f64) -> Result<bool, NavError> {
        check_point("the start", from)?;
        check_point("the goal", to)?;
        check_radius(radius)?;
        let (Some(from), Some(to)) = (standing(space, from, radius), standing(space, to, radius)) else {
            return Ok(false);
        };
        let roadmap = self.roadmap(space, radius)?;
        if space.can_sweep(from, to, Body::Circle(radius)) {
            return Ok(true);
        }
        let (Some(from), Some(to)) = (roadmap.attach(space, from), roadmap.attach(space, to)) else { return Ok(false) };
        Ok(roadmap.joins(space, from.node, to.node, u64::MAX).unwrap_or(false))
    }

    /// About how many bytes it holds.
    pub fn bytes(&self) -> usize {
        self.roadmaps.iter().map(Roadmap::bytes).sum()
    }

    pub(super) fn roadmap(&mut self, space: &Space, radius: f64) -> Result<&mut Roadmap, NavError> {
        check_size(space, radius)?;
        Ok(select(&mut self.roadmaps, space, Some(radius)))
    }
}

#[inline(never)]
pub(super) fn check_size(space: &Space, radius: f64) -> Result<(), NavError> {
    check_radius(radius)?;
    let most = Navigator::MAX_RADIUS * space.cell_size().x.min(space.cell_size().y);
    if radius <= most { Ok(()) } else { Err(NavError::Radius(radius)) }
}

fn select<'a>(roadmaps: &'a mut Vec<Roadmap>, space: &Space, radius: Option<f64>) -> &'a mut Roadmap {
    if roadmaps.last().is_none_or(|roadmap| roadmap.radius != radius) {
        let known = roadmaps.iter().position(|roadmap| roadmap.radius == radius).map(|index| roadmaps.remove(index));
        roadmaps.push(known.unwrap_or_else(|| Roadmap::new(space, radius)));
        let spare = |roadmaps: &[Roadmap]| roadmaps.iter().rev().skip(ALWAYS_KEPT).map(Roadmap::bytes).sum::<usize>();
        while roadmaps.len() > MOST_ROADMAPS || spare(roadmaps) > MOST_SPARE_BYTES {
            roadmaps.remove(0);
        }
    }
    let roadmap = roadmaps.last_mut().expect("one was just put last");
    roadmap.catch_up(space);
    roadmap
}

fn cell_path(route: &[Node], size: Vec2) -> CellPath {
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
    CellPath { turns, length: across * size.x + down * size.y + diagonal * size.length() }
}
