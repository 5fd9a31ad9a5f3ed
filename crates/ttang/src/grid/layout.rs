use crate::geometry::Vec2;

/// Where a grid lies in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GridLayout {
    /// A cell's width and height in world units.
    pub cell_size: Vec2,
    /// The top left corner of cell (0, 0).
    pub origin: Vec2,
}

impl GridLayout {
    /// Cells of this width and height, starting at (0, 0).
    pub const fn new(cell_width: f64, cell_height: f64) -> Self {
        Self { cell_size: Vec2::new(cell_width, cell_height), origin: Vec2::ZERO }
    }

    /// Square cells, starting at (0, 0).
    pub const fn square(side: f64) -> Self {
        Self::new(side, side)
    }

    /// A world point in cells: (2.5, 0.5) is the centre of column 2, row 0.
    #[inline]
    pub fn world_to_cell(&self, point: Vec2) -> Vec2 {
        Vec2::new((point.x - self.origin.x) / self.cell_size.x, (point.y - self.origin.y) / self.cell_size.y)
    }

    /// The world point at a place given in cells.
    #[inline]
    pub fn cell_to_world(&self, place: Vec2) -> Vec2 {
        Vec2::new(self.origin.x + place.x * self.cell_size.x, self.origin.y + place.y * self.cell_size.y)
    }
}

impl Default for GridLayout {
    fn default() -> Self {
        Self::square(1.0)
    }
}
