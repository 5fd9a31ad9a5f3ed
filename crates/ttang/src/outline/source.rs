use super::draft::Dot;
use super::{grid, terrain};
use crate::geometry::{CellRect, Cells, ChangeLog, Vec2};
use crate::grid::{Grid, GridLayout};
use crate::terrain::Terrain;

/// The ground that [`Outlines`](super::Outlines) follow.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// Its solid cells, in regions of 64 × 64. The outside is empty.
    Terrain(&'a Terrain),
    /// Its walls, in regions of 32 × 32 cells. The outside is a wall.
    Grid(&'a Grid),
}

impl<'a> From<&'a Terrain> for Source<'a> {
    fn from(terrain: &'a Terrain) -> Self {
        Self::Terrain(terrain)
    }
}

impl<'a> From<&'a Grid> for Source<'a> {
    fn from(grid: &'a Grid) -> Self {
        Self::Grid(grid)
    }
}

/// How a source is cut into regions.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lattice {
    /// The columns and rows of regions.
    pub regions: CellRect,
    pub layout: GridLayout,
    /// A region's side, in cells.
    side: i32,
    /// How far regions lie up and left of the cells, in half cells.
    shift: i32,
    /// How far from a cell its outline is felt.
    reach: i32,
}

impl<'a> Source<'a> {
    pub(super) fn changes(self) -> &'a ChangeLog<Cells> {
        match self {
            Self::Terrain(terrain) => terrain.changes(),
            Self::Grid(grid) => grid.changes(),
        }
    }

    pub(super) fn lattice(self) -> Lattice {
        let (cells, layout, side, shift, reach) = match self {
            Self::Terrain(ground) => (ground.mask().bounds(), GridLayout::default(), terrain::SIDE, 1, terrain::SHARP),
            Self::Grid(ground) => (ground.region(), ground.layout(), grid::SIDE, 0, 1),
        };
        let regions = CellRect::new(0, 0, cells.x1 + shift, cells.y1 + shift).blocks(side, side);
        Lattice { regions, layout, side, shift, reach }
    }
}

impl Lattice {
    /// The regions whose outlines an edit of these cells may change.
    pub fn touched(&self, cells: CellRect) -> CellRect {
        let near = cells.grown(self.reach);
        let near = CellRect::new(near.x0 + self.shift, near.y0 + self.shift, near.x1, near.y1);
        near.blocks(self.side, self.side).intersection(self.regions)
    }

    pub fn index(&self, (column, row): (i32, i32)) -> u32 {
        (row * self.regions.x1 + column) as u32
    }

    pub fn position(&self, index: u32) -> (i32, i32) {
        let columns = self.regions.x1.max(1);
        (index as i32 % columns, index as i32 / columns)
    }

    /// A region's top left and bottom right corners.
    pub fn frame(&self, (column, row): (i32, i32)) -> [Dot; 2] {
        let edge = |region: i32| 2 * self.side * region - self.shift;
        [Dot::new(edge(column), edge(row)), Dot::new(edge(column + 1), edge(row + 1))]
    }

    pub fn to_world(self, dot: Dot) -> Vec2 {
        self.layout.cell_to_world((f64::from(dot.x) / 2.0, f64::from(dot.y) / 2.0).into())
    }
}
