use crate::geometry::Vec2;

/// Where a ray or a swept body first meets a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Hit {
    /// The ray's point, or the body's centre, at the moment of touching.
    pub position: Vec2,
    /// The unit vector out of the wall, or zero if the start is already inside one.
    pub normal: Vec2,
    /// From the start.
    pub distance: f64,
    /// The column of the cell that was met. For an edge it is outside the ground.
    pub column: i32,
    /// The row of that cell.
    pub row: i32,
    /// That cell's material on a terrain, and 0 on any other ground.
    pub material: u8,
    /// What was met.
    pub surface: Surface,
}

/// The kind of wall that a [`Hit`] met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Surface {
    /// A cell of a terrain or a grid.
    #[default]
    Cell,
    /// The solid outside: see [`Edges`](super::Edges).
    Edge,
    /// A shape of a map's tile.
    Tile {
        /// The index of the tile's layer.
        layer: u32,
        /// The tile as the map holds it, with its flips.
        tile: u32,
    },
    /// A shape of a map that belongs to no tile, by its index.
    Shape(u32),
    /// A piece of a terrain that is in the air, by its id.
    Piece(u32),
}

impl Hit {
    /// Whether the way began inside a wall.
    #[inline]
    pub fn started_inside(&self) -> bool {
        self.normal == Vec2::ZERO
    }
}

impl Surface {
    /// A cell if it is `inside` the ground, or else an edge.
    #[inline]
    pub(crate) fn of_cell(inside: bool) -> Self {
        if inside { Self::Cell } else { Self::Edge }
    }
}
