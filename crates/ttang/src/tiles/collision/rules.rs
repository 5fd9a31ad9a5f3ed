use crate::geometry::{CellRect, Vec2};
use crate::grid::{Cell, CellKind, GridError, Side};
use crate::tiles::TileError;

/// What in a tile map is wall. All of it adds up.
///
/// A rule stays with its layer when that is moved, and passes to a new layer of the same name if it is removed.
#[derive(Clone, Debug, PartialEq)]
pub struct WallRules {
    /// On these layers every tile blocks its cell, unless [`tiles`](Self::tiles) says otherwise.
    pub solid_layers: Vec<usize>,
    /// On these layers only the tiles in [`tiles`](Self::tiles) block.
    pub layers: Vec<usize>,
    /// The same for every layer from this index on, and for all that are added later.
    pub layers_from: Option<usize>,
    /// The wall of each tile id. It flips and turns with the tile.
    pub tiles: Vec<(u32, TileWall)>,
    /// A layer, a tile id, and the cell that it makes on that layer alone, whatever the fields above say.
    pub layer_tiles: Vec<(usize, u32, Cell)>,
    /// A layer, one of its IntGrid values, and the cell that the value makes. The value 0 stands for all that are not listed.
    pub values: Vec<(usize, u32, Cell)>,
    /// Walls that belong to no tile, in the map's world.
    pub outlines: Vec<Outline>,
    /// Walls that belong to no tile, as rows of cells. Far quicker than an outline for each.
    pub rasters: Vec<Raster>,
    /// Ground that is not plain wall, each kind with the rule that finds it. Of those rules only the fields above count.
    pub marks: Vec<(Mark, WallRules)>,
    /// What a unit of length costs a path on each tile id, from 0.001 to 1,000,000. Infinity makes its cell a wall. Where
    /// several layers give a cell a cost, the one in front counts.
    pub tile_costs: Vec<(u32, f64)>,
    /// The same for a layer and one of its IntGrid values.
    pub value_costs: Vec<(usize, u32, f64)>,
    /// The map's cells that are inside its bounds. By default those of its frame, which grows with an infinite map.
    pub cells: Option<CellRect>,
    /// For a grid, its cells along each side of a map cell, from 1 to 256. Raise it if thin or curved walls come out too coarse.
    pub divisions: u32,
}

/// What a rule in [`WallRules::marks`] makes of the tiles, values and outlines that it matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Their cells are open, and every other cell is wall. An outline opens the cells whose centres it holds.
    Floor,
    /// They are no walls, and their edges on this side stop a body that crosses from outside. The side does not flip with
    /// a tile. On an isometric map, the top is towards row 0.
    OneWay(Side),
    /// They are no walls, and a walker can climb in the box round each.
    Climb,
    /// Sight passes them where they are walls.
    SeeThrough,
    /// They stop sight, walls or not.
    Opaque,
}

/// The wall that one tile makes.
#[derive(Clone, Debug, PartialEq)]
pub enum TileWall {
    /// All, half or none of the cell that it is in, whatever the size of its picture.
    Cell(Cell),
    /// Outlines in pixels of its picture.
    Shapes(Vec<Outline>),
}

/// A polygon, or a line.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// Its corners, in either direction.
    pub points: Vec<Vec2>,
    /// Whether it encloses an area. A line is a wall with no thickness.
    pub closed: bool,
}

/// Square cells in the map's world, such as those of an LDtk IntGrid.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    /// The top left corner of the first cell.
    pub corner: Vec2,
    /// A cell's side in pixels.
    pub cell_size: u32,
    /// From the top. They need not be equally long.
    pub rows: Vec<Vec<Cell>>,
}

/// Why a map cannot have a collider or a grid.
#[derive(Clone, Debug, thiserror::Error)]
pub enum CollisionError {
    /// Its cells are not a square lattice.
    #[error("a {0} map cannot be a grid: only orthogonal and isometric maps can, though any can have a collider")]
    Orientation(&'static str),
    /// [`WallRules::divisions`] is out of range.
    #[error("a map cell can be divided into 1 to 256 a side, not {0}")]
    Divisions(u32),
    /// The grid would lie too far from the origin.
    #[error("a grid at the cell ({0}, {1}) is past the limit of 2^29 of its own cells from the origin")]
    Far(i32, i32),
    /// A layer's own cells are not whole grid cells.
    #[error("the cells of layer {0} are not a whole number of the grid's cells; choose other divisions")]
    LayerCells(usize),
    /// An outline has a corner that is not finite or is absurdly far.
    #[error("an outline has a corner at ({0}, {1}), past the limit of 1e10")]
    Corner(f64, f64),
    /// A cost is out of range.
    #[error("a cost must be from 0.001 to 1000000, or infinite for a wall")]
    Cost,
    /// A grid's legend has too few symbols.
    #[error("the rules make {0} kinds of cell, and a grid can have 88; use fewer different costs, or a collider")]
    Kinds(usize),
    /// [`WallRules::cells`] is empty.
    #[error("the area must have at least one column and one row")]
    NoCells,
    /// A layer does not exist.
    #[error(transparent)]
    Tiles(#[from] TileError),
    /// The grid would be too large.
    #[error(transparent)]
    Grid(#[from] GridError),
}

impl Default for WallRules {
    fn default() -> Self {
        let (solid_layers, layers, tiles, layer_tiles, outlines, rasters) = Default::default();
        let (values, marks, tile_costs, value_costs) = Default::default();
        Self {
            values,
            marks,
            tile_costs,
            value_costs,
            solid_layers,
            layers,
            tiles,
            layer_tiles,
            outlines,
            rasters,
            layers_from: None,
            cells: None,
            divisions: 1,
        }
    }
}

impl WallRules {
    /// The rules of the marks that `wanted` accepts.
    pub(super) fn marked(&self, wanted: fn(Mark) -> bool) -> Vec<&Self> {
        self.marks.iter().filter(|(mark, _)| wanted(*mark)).map(|(_, rules)| rules).collect()
    }

    /// A rule that matches the tiles and values whose costs `wanted` accepts, in their order.
    pub(super) fn costing(&self, wanted: fn(f64) -> bool) -> Self {
        let tiles = self.tile_costs.iter().filter(|entry| wanted(entry.1));
        let values = self.value_costs.iter().filter(|entry| wanted(entry.2));
        Self {
            tiles: tiles.map(|&(id, _)| (id, TileWall::Cell(Cell::Blocked))).collect(),
            values: values.map(|&(layer, value, _)| (layer, value, Cell::Blocked)).collect(),
            layers_from: Some(0),
            ..Self::default()
        }
    }

    /// Those of tiles, and then those of values.
    pub(super) fn costs(&self) -> impl Iterator<Item = f64> {
        self.tile_costs.iter().map(|entry| entry.1).chain(self.value_costs.iter().map(|entry| entry.2))
    }

    pub(super) fn check(&self) -> Result<(), CollisionError> {
        if !self.costs().all(|cost| CellKind::COSTS.contains(&cost) || cost == f64::INFINITY) {
            return Err(CollisionError::Cost);
        }
        self.marks.iter().try_for_each(|(_, rules)| rules.check_corners()).and(self.check_corners())
    }

    fn check_corners(&self) -> Result<(), CollisionError> {
        let shapes =
            self.tiles.iter().flat_map(|(_, wall)| if let TileWall::Shapes(all) = wall { &all[..] } else { &[] });
        let corners = self.outlines.iter().chain(shapes).flat_map(|outline| &outline.points);
        let mut corners = corners.chain(self.rasters.iter().map(|raster| &raster.corner));
        let far = corners.find(|corner| !(corner.x.abs() <= 1e10 && corner.y.abs() <= 1e10));
        far.map_or(Ok(()), |corner| Err(CollisionError::Corner(corner.x, corner.y)))
    }
}

impl Mark {
    /// Whether what it matches is no wall, even where the wall rule matches too.
    pub(super) fn is_passable(self) -> bool {
        matches!(self, Self::OneWay(_) | Self::Climb)
    }
}

impl Outline {
    /// The wall in a cell that spans `size` from `corner`.
    pub fn of_cell(cell: Cell, corner: Vec2, size: Vec2) -> Self {
        let reached = [0, 1, 3, 2].into_iter().filter(|index| cell.wall_corners() >> index & 1 != 0);
        let place = |index: u8| corner + Vec2::new(size.x * f64::from(index & 1), size.y * f64::from(index >> 1));
        Self { points: reached.map(place).collect(), closed: true }
    }

    /// The same outline with every corner moved.
    pub fn map(&self, moved: &dyn Fn(Vec2) -> Vec2) -> Self {
        Self { points: self.points.iter().map(|&point| moved(point)).collect(), closed: self.closed }
    }
}
