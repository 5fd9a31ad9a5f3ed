use ttang::grid::{Grid, UnitCosts};
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

use super::RawGrid;

#[wasm_bindgen]
pub struct RawUnitCosts {
    costs: UnitCosts,
    /// Until JavaScript takes it.
    grid: Option<Grid>,
}

#[wasm_bindgen]
impl RawUnitCosts {
    #[wasm_bindgen(constructor)]
    pub fn new(grid: &RawGrid, symbols: &str, costs: &[f64]) -> Outcome<RawUnitCosts> {
        let table: Vec<_> = symbols.chars().zip(costs.iter().copied()).collect();
        let (costs, grid) = UnitCosts::new(&grid.grid, &table)?;
        Ok(Self { costs, grid: Some(grid) })
    }

    pub fn take_grid(&mut self) -> Option<RawGrid> {
        self.grid.take().map(RawGrid::from)
    }

    pub fn update(&mut self, grid: &RawGrid, own: &mut RawGrid) {
        self.costs.update(&grid.grid, &mut own.grid);
    }
}
