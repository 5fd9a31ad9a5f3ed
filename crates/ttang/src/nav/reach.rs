use super::error::check_point;
use super::gaps::gaps;
use super::layer::{Layer, standing};
use super::navigator::check_size;
use super::node::{Node, STEPS};
use super::pieces::PieceId;
use super::{Gap, NavError, Navigator};
use crate::geometry::{CellRect, Rect, Vec2};
use crate::grid::{Body, Cell, Grid};

/// What one cell is to a body that starts somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Reach {
    /// The body does not fit on its centre, its corners or the middles of its sides.
    NoRoom,
    /// The body fits, but cannot get there.
    CutOff,
    /// The body can get there.
    Reached,
}

/// Each gives one value a cell, row by row, for the part of `cells` that is in the grid. The cost follows that part,
/// and the edits since the last call.
impl Navigator {
    /// Which cells a round body can get to. If it does not fit at the start, that is none.
    pub fn reach(&mut self, grid: &Grid, start: Vec2, radius: f64, cells: CellRect) -> Result<Vec<Reach>, NavError> {
        check_point("the start", start)?;
        let layer = self.layer(grid, radius)?;
        let home = standing(grid, start, radius).and_then(|start| layer.attach(grid, start)).map(|trail| trail.node);
        let (home, mut last) = (home.and_then(|node| layer.piece_of(grid, node)), (None, Reach::NoRoom));
        let mut is_home = |layer: &mut Layer, piece: Option<PieceId>| {
            if piece != last.0 {
                let ends = piece.zip(home).map(<[PieceId; 2]>::from);
                let joined = ends.is_some_and(|ends| {
                    matches!(layer.regions.connects(&mut layer.lattice, grid, ends, u64::MAX), Ok(true))
                });
                last = (piece, if joined { Reach::Reached } else { Reach::CutOff });
            }
            last.1 == Reach::Reached
        };
        let mut reach = Vec::new();
        for cell in cells.intersection(grid.region()).positions() {
            reach.push(free_node(layer, grid, cell).map_or(Reach::NoRoom, |node| {
                let piece = layer.piece_of(grid, node);
                let reached = is_home(layer, piece) || {
                    let piece = main_piece(layer, grid, node);
                    is_home(layer, piece)
                };
                if reached { Reach::Reached } else { Reach::CutOff }
            }));
        }
        Ok(reach)
    }

    /// Numbers the regions between which a round body cannot pass, from 1 in the order met. 0 is a cell with no room.
    pub fn regions(&mut self, grid: &Grid, radius: f64, cells: CellRect) -> Result<Vec<u32>, NavError> {
        let layer = self.layer(grid, radius)?;
        let (mut numbers, mut pieces) = (Vec::new(), Vec::new());
        for cell in cells.intersection(grid.region()).positions() {
            let piece = free_node(layer, grid, cell).and_then(|node| main_piece(layer, grid, node));
            pieces.extend(piece.filter(|piece| pieces.last() != Some(piece)));
            numbers.push(piece.map_or(0, |_| pieces.len() as u32));
        }
        layer.regions.settle(&mut layer.lattice, grid, &pieces);
        let (mut by_root, mut count) = (Vec::new(), 0);
        for number in numbers.iter_mut().filter(|number| **number != 0) {
            let root = layer.regions.label(&mut layer.lattice, grid, pieces[*number as usize - 1]) as usize;
            by_root.resize(by_root.len().max(root + 1), 0);
            if by_root[root] == 0 {
                count += 1;
                by_root[root] = count;
            }
            *number = by_root[root];
        }
        Ok(numbers)
    }
}

impl Navigator {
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
                (reach == Reach::Reached).then(|| grid.nearest_free(center, Body::Circle(radius), size.length()));
            let Some(place) = place.flatten() else { continue };
            let place = grid.move_circle(place, inside(place) - place, radius)?.position;
            if inside(place).distance(place) <= 16.0 * grid.tolerance() && self.connected(grid, start, place, radius)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The gaps that are too narrow for a round body and whose middles are in these cells. Walls that touch make no gap.
pub fn narrow_gaps(grid: &Grid, radius: f64, cells: CellRect) -> Result<Vec<Gap>, NavError> {
    check_size(grid, radius)?;
    Ok(gaps(grid, cells, 64.0 * grid.tolerance()..2.0 * radius - grid.tolerance()))
}

/// The lattice point that stands for a cell: its centre if the body fits there, or else one on its border.
fn free_node(layer: &mut Layer, grid: &Grid, (column, row): (i32, i32)) -> Option<Node> {
    const PLACES: [(i32, i32); 9] = [(1, 1), (1, 0), (0, 1), (2, 1), (1, 2), (0, 0), (2, 0), (0, 2), (2, 2)];
    if grid.get(column, row) == Cell::Blocked {
        return None;
    }
    let (x, y) = PLACES
        .iter()
        .map(|(dx, dy)| (2 * column + dx, 2 * row + dy))
        .find(|&(x, y)| layer.lattice.is_free(grid, x, y))?;
    Some(Node::at(x, y))
}

/// A lattice point in a tight place may have no step to the rest of its region, so it takes the piece above it.
fn main_piece(layer: &mut Layer, grid: &Grid, node: Node) -> Option<PieceId> {
    let (x, y) = node.xy();
    let steps = STEPS.iter().filter(|(dx, dy)| layer.lattice.is_free(grid, x + dx, y + dy)).count();
    let above = (steps < 5).then(|| layer.attach(grid, layer.lattice.place(node))).flatten();
    above.and_then(|trail| layer.piece_of(grid, trail.node)).or_else(|| layer.piece_of(grid, node))
}
