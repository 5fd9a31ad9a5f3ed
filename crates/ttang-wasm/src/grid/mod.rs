//! Bindings for the grid and the level file.

mod history;
mod legend;
mod level;
mod unit;

use ttang::geometry::{CellRect, Vec2};
use ttang::grid::{Grid, GridLayout};
use ttang::query::Edges;
use ttang::vision::FieldOfView;
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use crate::ground::Holder;

#[wasm_bindgen]
pub struct RawGrid {
    pub(crate) grid: Grid,
    pub(crate) view: FieldOfView,
}

crate::ground::bindings!(RawGrid);

impl Holder for RawGrid {
    type Ground<'a> = Grid;

    #[inline(always)]
    fn with<R>(&self, look: impl FnOnce(&Grid) -> R) -> R {
        look(&self.grid)
    }

    fn set_ground_edges(&mut self, edges: Edges) {
        self.grid.set_edges(edges);
    }
}

impl From<Grid> for RawGrid {
    fn from(grid: Grid) -> Self {
        Self { grid, view: FieldOfView::default() }
    }
}

#[wasm_bindgen]
impl RawGrid {
    pub fn filled(columns: u32, rows: u32, fill: char, layout: &[f64], legend: &[f64]) -> Outcome<Self> {
        Grid::check_size(columns as usize, rows as usize)?;
        let row = fill.to_string().repeat(columns as usize);
        Ok(Grid::from_rows_with(&vec![row.as_str(); rows as usize], layout_of(layout), legend::legend_of(legend)?)?
            .into())
    }

    pub fn from_rows(text: &str, layout: &[f64], legend: &[f64]) -> Outcome<Self> {
        Ok(Grid::from_rows_with(&rows_of(text), layout_of(layout), legend::legend_of(legend)?)?.into())
    }

    pub fn legend(&self) -> Vec<f64> {
        legend::legend_numbers(self.grid.legend())
    }

    pub fn set_legend(&mut self, numbers: &[f64]) -> Outcome {
        self.grid.set_legend(legend::legend_of(numbers)?);
        Ok(())
    }

    pub fn check_size(columns: usize, rows: usize) -> Outcome {
        Ok(Grid::check_size(columns, rows).map(drop)?)
    }

    pub fn copy(&self) -> Self {
        self.grid.clone().into()
    }

    pub fn measure(&self) {
        let GridLayout { cell_size, origin } = self.grid.layout();
        give([self.grid.columns().into(), self.grid.rows().into(), cell_size.x, cell_size.y, origin.x, origin.y]);
    }

    pub fn revision(&self) -> f64 {
        self.grid.changes().revision() as f64
    }

    pub fn get(&self, column: i32, row: i32) -> u8 {
        self.grid.symbol(column, row) as u8
    }

    pub fn set(&mut self, column: i32, row: i32, symbol: u8) -> Outcome {
        Ok(self.grid.set_symbol(column, row, symbol.into())?)
    }

    pub fn set_rows(&mut self, column: i32, row: i32, text: &str) -> Outcome {
        Ok(self.grid.set_rows(column, row, &rows_of(text))?)
    }

    pub fn row_text(&self, row: u32) -> String {
        if row < self.grid.rows() { self.grid.row_text(row).into() } else { String::new() }
    }

    pub fn cell_at(&self, x: f64, y: f64) {
        let (column, row) = self.grid.cell_at(Vec2::new(x, y));
        give([column.into(), row.into()]);
    }

    pub fn wall_shapes(&self, x0: i32, y0: i32, x1: i32, y1: i32) -> Vec<f64> {
        let mut corners = Vec::new();
        let region = CellRect::new(x0, y0, x1, y1);
        self.grid.each_wall_shape(region, |shape| corners.extend_from_slice(bytemuck::cast_slice(&shape)));
        corners
    }

    pub fn wall_shares(&self, x0: i32, y0: i32, x1: i32, y1: i32, step: u16) -> Vec<u8> {
        self.grid.wall_shares(CellRect::new(x0, y0, x1, y1), step)
    }
}

fn rows_of(text: &str) -> Vec<&str> {
    text.split('\n').collect()
}

fn layout_of(numbers: &[f64]) -> GridLayout {
    GridLayout { cell_size: Vec2::new(numbers[0], numbers[1]), origin: Vec2::new(numbers[2], numbers[3]) }
}
