//! Bindings for the grid and the level file.

use ttang::grid::Grid;
use ttang::nav::Navigator;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RawGrid {
    pub(crate) grid: Grid,
    pub(crate) navigator: Navigator,
}

impl From<Grid> for RawGrid {
    fn from(grid: Grid) -> Self {
        Self { grid, navigator: Navigator::default() }
    }
}

#[wasm_bindgen]
impl RawGrid {
    pub fn columns(&self) -> u32 {
        self.grid.columns()
    }
}
