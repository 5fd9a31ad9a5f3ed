//! Bindings for the grid and the level file.

use ttang::grid::Grid;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RawGrid {
    pub(crate) grid: Grid,
}

impl From<Grid> for RawGrid {
    fn from(grid: Grid) -> Self {
        Self { grid }
    }
}

#[wasm_bindgen]
impl RawGrid {
    pub fn columns(&self) -> u32 {
        self.grid.columns()
    }
}
