use super::{Terrain, TerrainError};
use crate::geometry::{CellRect, Shape, Vec2};

/// What an edit did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// How many cells were removed or added.
    pub cells: u32,
    /// Covers every cell and every pixel of art that changed. Empty if none did.
    pub region: CellRect,
}

impl Terrain {
    /// Removes the cells whose centres lie in the circle or on its edge.
    pub fn carve_circle(&mut self, center: impl Into<Vec2>, radius: f64) -> Result<Edit, TerrainError> {
        self.carve(&Shape::Circle { center: center.into(), radius })
    }

    /// Removes the cells whose centres lie in the shape or on its edge.
    pub fn carve(&mut self, shape: &Shape) -> Result<Edit, TerrainError> {
        self.fill(shape, false)
    }

    fn fill(&mut self, shape: &Shape, solid: bool) -> Result<Edit, TerrainError> {
        shape.check()?;
        let mut edit = Edit::default();
        for (x, y) in self.mask.bounds().positions() {
            if shape.contains(Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5)) && self.mask.get(x, y) != solid {
                self.mask.set(x, y, solid);
                edit.cells += 1;
                edit.region = edit.region.union(CellRect::sized(x, y, 1, 1));
            }
        }
        self.changes.stamp(edit.region);
        Ok(edit)
    }
}
