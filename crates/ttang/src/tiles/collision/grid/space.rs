use crate::geometry::Vec2;
use crate::tiles::collision::CollisionError;
use crate::tiles::{Orientation, TileMap, Transform};

/// Converts between a map's world and its grid's.
///
/// They are the same for an orthogonal map. An isometric map's grid is in tile space, where columns run right, rows run
/// down, and a cell is a square whose side is the tile's height: the space of Tiled's own object coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GridSpace {
    /// From map cells to the map's world.
    pub(super) projection: Transform,
    /// A map cell in the grid's units.
    pub(super) cell: Vec2,
    pub(super) is_isometric: bool,
}

impl GridSpace {
    /// The space of this map's grid.
    pub fn of(map: &TileMap) -> Result<Self, CollisionError> {
        let config = map.config();
        let is_isometric = match config.orientation {
            Orientation::Orthogonal => false,
            Orientation::Isometric => true,
            Orientation::Staggered(_) => return Err(CollisionError::Orientation("staggered")),
            Orientation::Hexagonal { .. } => return Err(CollisionError::Orientation("hexagonal")),
        };
        let project = |x, y| map.layout().project(Vec2::new(x, y));
        let origin = project(0.0, 0.0);
        let projection = Transform { x_axis: project(1.0, 0.0) - origin, y_axis: project(0.0, 1.0) - origin, origin };
        let width = if is_isometric { config.tile_height } else { config.tile_width };
        Ok(Self { projection, cell: Vec2::new(width.into(), config.tile_height.into()), is_isometric })
    }

    /// Where a point of the map's world is in the grid's.
    pub fn to_grid(&self, point: Vec2) -> Vec2 {
        let cells = self.to_cells(point);
        if self.is_isometric { cells * self.cell.y } else { point }
    }

    /// Where a point of the grid's world is drawn.
    pub fn to_map(&self, point: Vec2) -> Vec2 {
        if self.is_isometric { self.projection.apply(point / self.cell.y) } else { point }
    }

    /// A point of the map's world, counted in map cells. Cell corners come out exact.
    pub(super) fn to_cells(self, point: Vec2) -> Vec2 {
        let Transform { x_axis, y_axis, origin } = self.projection;
        Vec2::new((point - origin).cross(y_axis), x_axis.cross(point - origin)) / x_axis.cross(y_axis)
    }
}
