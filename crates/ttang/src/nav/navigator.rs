use super::error::check_radius;
use super::frontier::Frontier;
use super::layer::{Layer, standing};
use super::node::Node;
use super::scan::{bend, is_direct};
use super::search::Job;
use super::{CellPath, NavError, Path};
use crate::geometry::{Vec2, check_point};
use crate::grid::{Body, Cell, Grid};

/// What is known is kept for this many radii, the least recently used going first.
const MOST_LAYERS: usize = 32;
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
    layers: Vec<Layer>,
    frontier: Frontier,
}

impl Navigator {
    /// The largest radius, as a multiple of a cell's shorter side.
    pub const MAX_RADIUS: f64 = 512.0;

    /// A short, smooth way for a round body between two points, or to the nearest point that it can reach.
    ///
    /// The mover can walk every leg. A way is found whenever its narrowest gap has 5% to spare, and through a straight
    /// door exactly as wide as the body.
    pub fn find_path(&mut self, grid: &Grid, from: Vec2, to: Vec2, radius: f64) -> Result<Path, NavError> {
        let mut job = Job::new(from, to, radius)?;
        let Some(start) = standing(grid, from, radius) else { return Ok(job.blocked()) };
        check_size(grid, radius)?;
        let layer = select(&mut self.layers, grid, Some(radius));
        Ok(job.advance(layer, grid, &mut self.frontier, start, u64::MAX).unwrap_or_default())
    }

    /// A shortest way between two cells in the eight directions, over wholly open cells and cutting no corner.
    pub fn find_cell_path(&mut self, grid: &Grid, from: (i32, i32), to: (i32, i32)) -> Option<CellPath> {
        if [from, to].iter().any(|&(column, row)| grid.get(column, row) != Cell::Open) {
            return None;
        }
        let (layer, start, goal) =
            (select(&mut self.layers, grid, None), Node::at(from.0, from.1), Node::at(to.0, to.1));
        let route = if is_direct(&mut layer.lattice, grid, start, goal) {
            vec![start, goal]
        } else {
            layer.joins(grid, start, goal, u64::MAX).ok().filter(|&joined| joined)?;
            layer.trim();
            self.frontier.begin(&layer.lattice, &mut layer.jumps, start, goal);
            self.frontier.advance(&mut layer.lattice, grid, &mut layer.jumps, u64::MAX).ok()??
        };
        Some(cell_path(&route, grid.cell_size()))
    }

    /// Whether a round body can get from one point to another, which is whether [`Navigator::find_path`] would reach it.
    pub fn connected(&mut self, grid: &Grid, from: Vec2, to: Vec2, radius: f64) -> Result<bool, NavError> {
        check_point("the start", from)?;
        check_point("the goal", to)?;
        check_radius(radius)?;
        let (Some(from), Some(to)) = (standing(grid, from, radius), standing(grid, to, radius)) else {
            return Ok(false);
        };
        let layer = self.layer(grid, radius)?;
        if grid.can_sweep(from, to, Body::Circle(radius)) {
            return Ok(true);
        }
        let (Some(from), Some(to)) = (layer.attach(grid, from), layer.attach(grid, to)) else { return Ok(false) };
        Ok(layer.joins(grid, from.node, to.node, u64::MAX).unwrap_or(false))
    }

    /// About how many bytes it holds.
    pub fn bytes(&self) -> usize {
        self.layers.iter().map(Layer::bytes).sum()
    }

    pub(super) fn layer(&mut self, grid: &Grid, radius: f64) -> Result<&mut Layer, NavError> {
        check_size(grid, radius)?;
        Ok(select(&mut self.layers, grid, Some(radius)))
    }
}

#[inline(never)]
pub(super) fn check_size(grid: &Grid, radius: f64) -> Result<(), NavError> {
    check_radius(radius)?;
    let most = Navigator::MAX_RADIUS * grid.cell_size().x.min(grid.cell_size().y);
    if radius <= most { Ok(()) } else { Err(NavError::Radius(radius)) }
}

fn select<'a>(layers: &'a mut Vec<Layer>, grid: &Grid, radius: Option<f64>) -> &'a mut Layer {
    if layers.last().is_none_or(|layer| layer.radius != radius) {
        let known = layers.iter().position(|layer| layer.radius == radius).map(|index| layers.remove(index));
        layers.push(known.unwrap_or_else(|| Layer::new(grid, radius)));
        let spare = |layers: &[Layer]| layers.iter().rev().skip(ALWAYS_KEPT).map(Layer::bytes).sum::<usize>();
        while layers.len() > MOST_LAYERS || spare(layers) > MOST_SPARE_BYTES {
            layers.remove(0);
        }
    }
    let layer = layers.last_mut().expect("one was just put last");
    layer.catch_up(grid);
    layer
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
