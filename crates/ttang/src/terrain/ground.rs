use super::{Mask, TerrainError};
use crate::geometry::{Cells, ChangeLog};

/// Destructible ground: one bit a cell, with its art beside it.
#[derive(Clone, Debug)]
pub struct Terrain {
    pub(super) mask: Mask,
    pub(super) edges: Edges,
    pub(super) changes: ChangeLog<Cells>,
}

/// Which sides of the map have solid ground beyond them. At the corners, left and right decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edges {
    /// All of x < 0.
    pub left: bool,
    /// All of x ≥ width.
    pub right: bool,
    /// Above the map's columns.
    pub top: bool,
    /// Below the map's columns. Without it, bodies fall out of the world.
    pub bottom: bool,
}

impl Default for Edges {
    fn default() -> Self {
        Self { left: false, right: false, top: false, bottom: true }
    }
}

impl From<Mask> for Terrain {
    fn from(mask: Mask) -> Self {
        Self { mask, edges: Edges::default(), changes: ChangeLog::default() }
    }
}

impl Terrain {
    /// A terrain with no art, from one byte a cell. Any byte but 0 is solid.
    pub fn from_mask(width: u32, height: u32, bytes: &[u8]) -> Result<Self, TerrainError> {
        Mask::from_bytes(width, height, bytes).map(Self::from)
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> u32 {
        self.mask.width()
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> u32 {
        self.mask.height()
    }

    /// The solid cells.
    #[inline]
    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    /// The rule for cells outside the map.
    #[inline]
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// Changes the rule for cells outside the map.
    pub fn set_edges(&mut self, edges: Edges) {
        self.edges = edges;
    }

    /// The regions where cells have changed.
    #[inline]
    pub fn changes(&self) -> &ChangeLog<Cells> {
        &self.changes
    }

    /// Whether the cell is solid. Outside the map, [`edges`](Self::edges) decide.
    #[inline]
    pub fn is_solid(&self, x: i32, y: i32) -> bool {
        if x as u32 >= self.width() {
            if x < 0 { self.edges.left } else { self.edges.right }
        } else if y as u32 >= self.height() {
            if y < 0 { self.edges.top } else { self.edges.bottom }
        } else {
            self.mask.get(x, y)
        }
    }

    /// The material of a solid cell, and 0 for any other.
    pub fn material(&self, _x: i32, _y: i32) -> u8 {
        0
    }

    /// The cells that no edit removes, if there are any.
    pub fn indestructible(&self) -> Option<&Mask> {
        None
    }
}
