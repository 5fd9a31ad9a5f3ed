use super::draft::Dot;
use super::{faces, grid, terrain};
use crate::geometry::scalar::floor;
use crate::geometry::{CellRect, Rect, Vec2};
use crate::grid::{Grid, GridLayout};
use crate::query::{Edges, Ground};
use crate::terrain::Terrain;
#[cfg(feature = "tiles")]
use crate::tiles::collision::TileGround;

/// The ground that [`Outlines`](super::Outlines) follow.
#[derive(Clone, Copy)]
pub enum OutlineSource<'a> {
    /// Its solid cells, in regions of 64 × 64. The outside is empty.
    Terrain(&'a Terrain),
    /// Its walls, in regions of 32 × 32 cells. The outside is as its edges say.
    Grid(&'a Grid),
    /// The faces of any ground's walls, such as a tile collider's, likewise. They are exact, whatever the tolerance.
    Faces(&'a dyn Ground),
}

impl<'a> From<&'a Terrain> for OutlineSource<'a> {
    fn from(terrain: &'a Terrain) -> Self {
        Self::Terrain(terrain)
    }
}

impl<'a> From<&'a Grid> for OutlineSource<'a> {
    fn from(grid: &'a Grid) -> Self {
        Self::Grid(grid)
    }
}

#[cfg(feature = "tiles")]
impl<'a> From<&'a TileGround<'_>> for OutlineSource<'a> {
    fn from(ground: &'a TileGround<'_>) -> Self {
        Self::Faces(ground)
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

impl<'a> OutlineSource<'a> {
    pub(super) fn ground(self) -> &'a dyn Ground {
        match self {
            Self::Terrain(terrain) => terrain,
            Self::Grid(grid) => grid,
            Self::Faces(ground) => ground,
        }
    }

    /// The same ground, by a tracer that knows its edges.
    pub(super) fn traceable(self) -> Self {
        match self {
            Self::Grid(grid) if grid.edges() != Edges::SOLID => Self::Faces(grid),
            _ => self,
        }
    }

    pub(super) fn lattice(self) -> Lattice {
        let (cells, layout, side, shift, reach) = match self {
            Self::Terrain(ground) => (ground.mask().bounds(), GridLayout::default(), terrain::SIDE, 1, terrain::SHARP),
            Self::Grid(ground) => (ground.region(), ground.layout(), grid::SIDE, 0, 1),
            Self::Faces(ground) => {
                let layout = GridLayout { cell_size: ground.cell_size(), origin: ground.bounds().min() };
                (cells_in(layout, ground.bounds()), layout, faces::SIDE, 0, 1)
            }
        };
        let regions = CellRect::new(0, 0, cells.x1 + shift, cells.y1 + shift).blocks(side, side);
        Lattice { regions, layout, side, shift, reach }
    }
}

impl Lattice {
    /// The region that holds a point. Half a cell outside them all counts as in the nearest.
    pub fn region_at(&self, point: Vec2) -> Option<(i32, i32)> {
        let (place, side) = (self.layout.world_to_cell(point), f64::from(self.side));
        let along = |place: f64, count: i32| {
            (-0.5..f64::from(count) * side + 0.5).contains(&place).then(|| ((place / side) as i32).min(count - 1))
        };
        along(place.x, self.regions.x1).zip(along(place.y, self.regions.y1))
    }

    /// The regions whose outlines an edit of this part of the world may change.
    pub fn touched(&self, area: Rect) -> CellRect {
        let near = cells_in(self.layout, area).grown(self.reach);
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

/// The cells that a part of the world covers, give or take rounding.
fn cells_in(layout: GridLayout, area: Rect) -> CellRect {
    let (min, max) = (layout.world_to_cell(area.min()), layout.world_to_cell(area.max()));
    CellRect::new(floor(min.x + 1e-6), floor(min.y + 1e-6), -floor(1e-6 - max.x), -floor(1e-6 - max.y))
}
