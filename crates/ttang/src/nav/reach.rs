use super::clearance::{Node, STEPS, Window, gaps};
use super::components::PatchId;
use super::navigator::check_size;
use super::roadmap::{Roadmap, standing};
use super::space::Space;
use super::{Gap, NavError, Navigator};
use crate::geometry::{CellRect, Rect, Vec2, check_point};
use crate::grid::{Body, Cell, Grid};
use crate::query::Ground;

/// What one cell is to a body that starts somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(u8)]
pub enum Reach {
    /// The body does not fit on its centre, its corners or the middles of its sides.
    NoRoom,
    /// The body fits, but cannot get there.
    CutOff,
    /// The body can get there.
    Reached,
}

impl Navigator {
    /// Which cells a round body can get to. If it does not fit at the start, that is none.
    ///
    /// It gives one value a cell, row by row, for the part of `cells` that is in the grid, at a cost that follows that part.
    pub fn reach(&mut self, grid: &Grid, start: Vec2, radius: f64, cells: CellRect) -> Result<Vec<Reach>, NavError> {
        check_point("the start", start)?;
        let space = &Space::of_cells(grid);
        let roadmap = self.roadmap(space, radius, Window::default())?;
        let home =
            standing(space, start, radius).and_then(|start| roadmap.attach(space, start)).map(|trail| trail.node);
        let (home, mut last) = (home.and_then(|node| roadmap.patch_of(space, node)), (None, Reach::NoRoom));
        let mut is_home = |roadmap: &mut Roadmap, patch: Option<PatchId>| {
            if patch != last.0 {
                let ends = patch.zip(home).map(<[PatchId; 2]>::from);
                let joined = ends.is_some_and(|ends| {
                    matches!(roadmap.components.connects(&mut roadmap.lattice, space, ends, u64::MAX), Ok(true))
                });
                last = (patch, if joined { Reach::Reached } else { Reach::CutOff });
            }
            last.1 == Reach::Reached
        };
        let reach = each_cell(roadmap, grid, cells, Reach::NoRoom, &mut |roadmap, node| {
            let patch = roadmap.patch_of(space, node);
            let reached = is_home(roadmap, patch) || {
                let patch = main_patch(roadmap, space, node);
                is_home(roadmap, patch)
            };
            if reached { Reach::Reached } else { Reach::CutOff }
        });
        Ok(reach)
    }

    /// Numbers the regions between which a round body cannot pass, from 1 in the order met. 0 is a cell with no room.
    /// The values are laid out as by [`Navigator::reach`].
    pub fn regions(&mut self, grid: &Grid, radius: f64, cells: CellRect) -> Result<Vec<u32>, NavError> {
        let space = &Space::of_cells(grid);
        let roadmap = self.roadmap(space, radius, Window::default())?;
        let mut patches = Vec::new();
        let mut numbers = each_cell(roadmap, grid, cells, 0, &mut |roadmap, node| {
            let patch = main_patch(roadmap, space, node);
            patches.extend(patch.filter(|patch| patches.last() != Some(patch)));
            patch.map_or(0, |_| patches.len() as u32)
        });
        roadmap.components.settle(&mut roadmap.lattice, space, &patches);
        let (mut by_root, mut count) = (Vec::new(), 0);
        let mut by_patch = vec![0];
        for patch in patches {
            let root = roadmap.components.label(&mut roadmap.lattice, space, patch) as usize;
            by_root.resize(by_root.len().max(root + 1), 0);
            if by_root[root] == 0 {
                count += 1;
                by_root[root] = count;
            }
            by_patch.push(by_root[root]);
        }
        numbers.iter_mut().for_each(|number| *number = by_patch[*number as usize]);
        Ok(numbers)
    }

    /// Whether a round body can get its centre into a rectangle, such as an exit.
    pub fn reaches(&mut self, grid: &Grid, start: Vec2, radius: f64, area: Rect) -> Result<bool, NavError> {
        check_point("the start", start)?;
        check_point("the area", area.max())?;
        let (min, max) = (area.min(), area.max());
        let inside = |point: Vec2| Vec2::new(point.x.max(min.x).min(max.x), point.y.max(min.y).min(max.y));
        if self.connected(grid, start, inside(start), radius)? {
            return Ok(true);
        }
        let (first, last) = (grid.cell_at(min), grid.cell_at(max));
        let cells = CellRect::new(first.0, first.1, last.0.saturating_add(1), last.1.saturating_add(1));
        let (cells, size) = (cells.intersection(grid.region()), grid.cell_size());
        // The body's region is wider than the cells that it is said to reach, so their neighbours are tried as well.
        let near = cells.grown(1).intersection(grid.region());
        for ((column, row), reach) in near.positions().zip(self.reach(grid, start, radius, near)?) {
            let center = grid.cell_center(column, row);
            let place =
                (reach == Reach::Reached).then(|| grid.nearest_place(center, Body::Circle(radius), size.length()));
            let Some(place) = place.flatten() else { continue };
            let place = Space::of_cells(grid).slid(place, inside(place) - place, radius)?;
            if inside(place).distance(place) <= 16.0 * grid.tolerance() && self.connected(grid, start, place, radius)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The gaps that are too narrow for a round body and whose middles are in these cells. Walls that touch make no gap.
pub fn narrow_gaps(grid: &Grid, radius: f64, cells: CellRect) -> Result<Vec<Gap>, NavError> {
    check_size(&Space::of_cells(grid), radius)?;
    Ok(gaps(grid, cells, 64.0 * grid.tolerance()..2.0 * radius - grid.tolerance(), &mut 0))
}

/// What `ask` says of the lattice point that stands for each cell. A run of cells in the open shares one answer.
fn each_cell<T: Copy>(
    roadmap: &mut Roadmap,
    grid: &Grid,
    cells: CellRect,
    no_room: T,
    ask: &mut dyn FnMut(&mut Roadmap, Node) -> T,
) -> Vec<T> {
    let (space, cells) = (&Space::of_cells(grid), cells.intersection(grid.region()));
    let mut answers = Vec::with_capacity(cells.area() as usize);
    for row in cells.y0..cells.y1 {
        let mut shared = None;
        for first in (cells.x0..cells.x1).step_by(31) {
            // Two bits a cell: whether the body fits all along its middle and along its top or bottom side.
            let mut line = |y: i32| {
                let free = roadmap.lattice.window(space, 2 * first, 2 * row + y);
                (free, free & free >> 1 & free >> 2)
            };
            let [top, middle, bottom] = [line(0), line(1), line(2)];
            let (mut any, mut open) = (top.0 | middle.0 | bottom.0, middle.1 & (top.1 | bottom.1));
            for column in first..cells.x1.min(first + 31) {
                let known = if any & 7 == 0 { Some(no_room) } else { shared.filter(|_| open & 1 != 0) };
                let answer = known.unwrap_or_else(|| {
                    free_node(roadmap, space, grid, (column, row)).map_or(no_room, |node| ask(roadmap, node))
                });
                answers.push(answer);
                (shared, any, open) = ((open & 1 != 0).then_some(answer), any >> 2, open >> 2);
            }
        }
    }
    answers
}

/// The lattice point that stands for a cell: its centre if the body fits there, or else one on its border.
fn free_node(roadmap: &mut Roadmap, space: &Space, grid: &Grid, (column, row): (i32, i32)) -> Option<Node> {
    const PLACES: [(i32, i32); 9] = [(1, 1), (1, 0), (0, 1), (2, 1), (1, 2), (0, 0), (2, 0), (0, 2), (2, 2)];
    if grid.get(column, row) == Cell::Blocked {
        return None;
    }
    let (x, y) = PLACES
        .iter()
        .map(|(dx, dy)| (2 * column + dx, 2 * row + dy))
        .find(|&(x, y)| roadmap.lattice.is_free(space, x, y))?;
    Some(Node::at(x, y))
}

/// A lattice point in a tight place may have no step to the rest of its region, so it takes the patch that an ascent from it ends in.
fn main_patch(roadmap: &mut Roadmap, space: &Space, node: Node) -> Option<PatchId> {
    let (x, y) = node.xy();
    let steps = STEPS.iter().filter(|(dx, dy)| roadmap.lattice.is_free(space, x + dx, y + dy)).count();
    let above = (steps < 5).then(|| roadmap.attach(space, roadmap.lattice.place(node))).flatten();
    above.and_then(|trail| roadmap.patch_of(space, trail.node)).or_else(|| roadmap.patch_of(space, node))
}
