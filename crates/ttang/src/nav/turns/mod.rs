//! Ways from cell to cell, for turn-based games: on a grid, or in a tile map's own cells in any orientation.

mod board;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub(super) use self::board::{Board, REACH};
use self::board::{Cells, Shape};
use super::clearance::Node;
use super::error::check_radius;
use super::planner::is_walkable;
use super::space::Space;
use super::string_pulling::StringPuller;
use super::weighted::{Job, Prices, WeightedSearch, cost_of, is_cheapest};
use super::{CellPath, NavError, Navigator, Path};
use crate::geometry::Bounds;
use crate::grid::{Cell, Grid};
use crate::query::{Body, Ground};

/// A column and a row.
type Place = (i32, i32);

/// What is known is kept for this many ways of stepping, in an LRU list.
const MOST_BOARDS: usize = 4;
/// A way that is over a budget by this share is within it but for rounding.
const SLACK: f64 = 1e-9;

/// How a unit steps from cell to cell. A step costs its length times the mean of its two cells' costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellRules<'a> {
    /// Whether it may step across a corner, where both cells beside the step are open. Default true. A hexagon has six
    /// neighbours either way.
    pub diagonal: bool,
    /// Whether a step across a side has a length of 1, and one across a corner √2. By default, lengths are world units.
    pub in_steps: bool,
    /// Whether a path ends a step from its goal, which may then be a wall.
    pub beside: bool,
    /// Cells that it may not enter, such as those of other units. Its own may be among them.
    pub avoid: &'a [(i32, i32)],
}

/// A cell that a unit can get to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CellCost {
    /// Its column and row.
    pub cell: (i32, i32),
    /// The cost of the cheapest way there.
    pub cost: f64,
}

impl Default for CellRules<'_> {
    fn default() -> Self {
        Self { diagonal: true, in_steps: false, beside: false, avoid: &[] }
    }
}

impl Navigator {
    /// On a tile map, a cell up to this many steps from the start is never too far for the calls that take cells.
    pub const CELL_REACH: u32 = REACH as u32;

    /// The cheapest way from a cell to any of some goals, or none if there is no way.
    ///
    /// A grid's cell must be wholly open. On other ground its centre must be, with the line to the next. No step
    /// crosses a one-way edge.
    ///
    /// ```
    /// use ttang::grid::{Grid, GridLayout};
    /// use ttang::nav::{CellRules, Navigator};
    ///
    /// let grid = Grid::from_rows(&["....", ".#.#"], GridLayout::square(32.0))?;
    /// let rules = CellRules { diagonal: false, in_steps: true, beside: true, ..CellRules::default() };
    /// let path = Navigator::default().find_cell_path_with(&grid, (0, 1), &[(3, 1)], &rules)?.expect("there is a way");
    /// assert_eq!(path.cost, 4.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a goal is too far from the start: see [`Navigator::CELL_REACH`].
    pub fn find_cell_path_with(
        &mut self,
        ground: &dyn Ground,
        from: (i32, i32),
        goals: &[(i32, i32)],
        rules: &CellRules,
    ) -> Result<Option<CellPath>, NavError> {
        let space = &Space::new(ground);
        let plain = space.grid;
        let mut cells = Cells::new(Shape::new(space, rules, from), space);
        let mut ends = Vec::new();
        for &goal in goals {
            if rules.beside { ends.extend(cells.shape.neighbours(goal)) } else { ends.push(goal) }
        }
        // A search for a goal that is walled off would try every cell.
        ends.retain(|&end| cells.is_open(end) && plain.is_none_or(|grid| self.cells_join(grid, from, end)));
        let sources = nodes(&cells.shape, &ends)?;
        let Some(start) = cells.shape.node(from).filter(|_| cells.is_open(from) && !ends.is_empty()) else {
            return Ok(None);
        };
        if let (Some(grid), &[end], true) = (plain, &ends[..], *rules == CellRules::default())
            && let Some(path) = self.shortest_if_cheapest(grid, from, end)
        {
            return Ok(Some(path));
        }
        let avoid = avoided(&cells.shape, rules.avoid, from);
        let (prices, search) = self.board(&cells);
        search.begin(prices, &mut cells, Job { sources: &sources, target: Some(start), avoid: &avoid, budget: None });
        search.advance(prices, &mut cells, u64::MAX).ok();
        let Some(route) = search.route(prices, &mut cells) else { return Ok(None) };
        prices.learn(&mut cells, start, search.work());
        Ok(Some(cell_path(&cells, &route)))
    }

    /// Every cell that a unit can get to for at most `budget`, the cheapest first. That is its own, unless it is in a
    /// wall. `rules.beside` plays no part.
    ///
    /// # Errors
    /// If the budget is negative or NaN.
    pub fn cells_within(
        &mut self,
        ground: &dyn Ground,
        from: (i32, i32),
        budget: f64,
        rules: &CellRules,
    ) -> Result<Vec<CellCost>, NavError> {
        Bounds::REACH.check("the budget", budget)?;
        let space = &Space::new(ground);
        let mut cells = Cells::new(Shape::new(space, rules, from), space);
        let Some(start) = cells.shape.node(from).filter(|_| cells.is_open(from)) else { return Ok(Vec::new()) };
        let avoid = avoided(&cells.shape, rules.avoid, from);
        let (prices, search) = self.board(&cells);
        let budget = Some(budget * (1.0 + SLACK));
        search.begin(prices, &mut cells, Job { sources: &[start], target: None, avoid: &avoid, budget });
        search.advance(prices, &mut cells, u64::MAX).ok();
        let mut reached = BinaryHeap::new();
        search.each_reached(&mut |(x, y), price| reached.push(Reverse((price, (y as u32) << 16 | x as u32))));
        let listed = |Reverse((price, node)): Reverse<(i64, u32)>| CellCost {
            cell: cells.shape.cell(((node & 0xffff) as i32, (node >> 16) as i32)),
            cost: price as f64 / prices.palette.scale,
        };
        Ok(std::iter::from_fn(|| reached.pop()).map(listed).collect())
    }

    /// Whether, with the cells of a `tower` blocked, any of the `starts` would have no cell path to any of the `goals`.
    /// Nothing is changed.
    ///
    /// # Errors
    /// If a start or a goal is too far from the first start: see [`Navigator::CELL_REACH`].
    pub fn would_cut(
        &mut self,
        ground: &dyn Ground,
        tower: &[(i32, i32)],
        starts: &[(i32, i32)],
        goals: &[(i32, i32)],
    ) -> Result<bool, NavError> {
        let (space, Some(&first)) = (&Space::new(ground), starts.first()) else { return Ok(false) };
        // A diagonal step needs both ways round it, so it joins nothing that straight ones do not.
        let mut cells =
            Cells::new(Shape::new(space, &CellRules { diagonal: false, ..CellRules::default() }, first), space);
        if !starts.iter().all(|&start| cells.is_open(start)) {
            return Ok(true);
        }
        let goals: Vec<_> = goals.iter().copied().filter(|&goal| cells.is_open(goal)).collect();
        let (starts, sources) = (nodes(&cells.shape, starts)?, nodes(&cells.shape, &goals)?);
        let avoid: Vec<_> = tower.iter().filter_map(|&cell| cells.shape.node(cell)).collect();
        let (prices, search) = self.board(&cells);
        search.begin(
            prices,
            &mut cells,
            Job { sources: &sources, target: Some(starts[0]), avoid: &avoid, budget: None },
        );
        Ok(!starts.into_iter().all(|start| search.reaches(prices, &mut cells, start)))
    }

    /// [`would_cut`](Self::would_cut) for round bodies, as [`connected`](Self::connected) would answer once the tower is
    /// built. Each stands as near its cell's centre as it fits. It works on a copy of the grid.
    ///
    /// # Errors
    /// If the radius is negative, not finite or past [`Navigator::MAX_RADIUS`].
    pub fn would_stop(
        grid: &Grid,
        tower: &[(i32, i32)],
        starts: &[(i32, i32)],
        goals: &[(i32, i32)],
        radius: f64,
    ) -> Result<bool, NavError> {
        check_radius(radius)?;
        super::navigator::check_size(&Space::new(grid), radius)?;
        let (mut built, mut navigator) = (grid.clone(), Self::default());
        for &(column, row) in tower {
            // Outside the grid is wall already.
            built.set(column, row, Cell::Blocked).ok();
        }
        let place = |&(column, row): &Place| {
            let center = Some(grid.cell_center(column, row)).filter(|_| built.get(column, row) != Cell::Blocked)?;
            built.nearest_place(center, Body::Circle(radius), radius + built.cell_size().length() / 4.0)
        };
        let goals: Vec<_> = goals.iter().filter_map(place).collect();
        let mut has_way = |from| goals.iter().any(|&to| navigator.connected(&built, from, to, radius) == Ok(true));
        Ok(!starts.iter().all(|start| place(start).is_some_and(&mut has_way)))
    }

    /// A smoothed path between the centres of two cells, or if that is dearer, the cell path straightened. Only a grid's
    /// lattice is sure to hold every cell path: any other keeps a margin from walls, and may miss a tight one.
    pub(super) fn or_by_cells(&mut self, space: &Space, path: Path, radius: f64) -> Path {
        if space.grid.is_some() || !path.reached || is_cheapest(space.ground, &path.points) {
            return path;
        }
        let (ground, tiling) = (space.ground, space.ground.own_cells().0);
        let ends = [path.points[0], path.points[path.points.len() - 1]];
        let center = |(column, row): Place| tiling.center(column, row);
        let [from, to] = ends.map(|end| tiling.cell_at(end));
        let near = 1e-6 * space.cell_size().length();
        if center(from).distance(ends[0]) > near || center(to).distance(ends[1]) > near || from == to {
            return path;
        }
        let Ok(Some(cells)) = self.find_cell_path_with(ground, from, &[to], &CellRules::default()) else { return path };
        let mut points: Vec<_> = cells.turns.into_iter().map(center).collect();
        let last = points.len() - 1;
        (points[0], points[last]) = (ends[0], ends[1]);
        if cost_of(ground, &points) >= path.cost || !is_walkable(space, &points, radius) {
            return path;
        }
        let pulled =
            StringPuller::new(points).by_cost().advance(space, radius, space.cell_size() / 4.0, &mut 0, u64::MAX);
        pulled.map_or(path, |points| Path {
            cost: cost_of(ground, &points),
            points,
            reached: true,
            start_blocked: false,
        })
    }

    /// The prices of these cells as they are now, and a search to use on them.
    fn board(&mut self, cells: &Cells) -> (&mut Prices, &mut WeightedSearch) {
        let known = self.boards.iter().position(|board| board.shape == cells.shape);
        let mut board = known.map_or_else(|| Board::new(cells.space, cells.shape), |index| self.boards.remove(index));
        board.catch_up(cells.space);
        self.boards.truncate(MOST_BOARDS - 1);
        self.boards.insert(0, board);
        (&mut self.boards[0].prices, &mut self.searches.weighted)
    }
}

/// The nodes of cells that are the ground's.
fn nodes(shape: &Shape, cells: &[Place]) -> Result<Vec<Node>, NavError> {
    cells.iter().map(|&(column, row)| shape.node((column, row)).ok_or(NavError::TooFar { column, row })).collect()
}

fn avoided(shape: &Shape, cells: &[Place], own: Place) -> Vec<Node> {
    cells.iter().filter(|&&cell| cell != own).filter_map(|&cell| shape.node(cell)).collect()
}

fn cell_path(cells: &Cells, route: &[Node]) -> CellPath {
    let (shape, first) = (&cells.shape, cells.shape.cell(route[0].xy()));
    let mut path = CellPath { turns: vec![first], length: 0.0, cost: 0.0, zigzags: shape.zigzags() };
    let (mut last, mut heading) = ((first, cells.cost(first)), None);
    for step in route.windows(2) {
        let (cell, length) = (shape.cell(step[1].xy()), shape.length(step[0], step[1]));
        let (cost, way) = (cells.cost(cell), Some((cell.0 - last.0.0, cell.1 - last.0.1)));
        (path.length, path.cost) = (path.length + length, path.cost + length * (last.1 + cost) / 2.0);
        if way == heading && !path.zigzags {
            path.turns.pop();
        }
        path.turns.push(cell);
        (last, heading) = ((cell, cost), way);
    }
    path
}
