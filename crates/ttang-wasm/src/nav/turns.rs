//! Bindings for ways from cell to cell. A list of cells crosses as column, row, column, row…

use ttang::nav::{CellPath, CellRules, Navigator};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use super::RawNavigator;
use crate::collision::RawTileCollider;
use crate::grid::RawGrid;
use crate::ground::Holder;

/// Gives a [`Holder`] the methods that `CellGround` in `js/src/core/cell-ground.ts` calls.
macro_rules! turns {
    ($raw:ident) => {
        #[wasm_bindgen]
        impl $raw {
            pub fn find_cell_path_with(
                &self,
                known: &mut RawNavigator,
                column: i32,
                row: i32,
                goals: &[i32],
                flags: u8,
                avoid: &[i32],
            ) -> Outcome<Option<Vec<i32>>> {
                let (goals, avoid) = (cells(goals), cells(avoid));
                let rules = rules(flags, &avoid);
                let path = self.with(|ground| known.0.find_cell_path_with(ground, (column, row), &goals, &rules))?;
                Ok(path.map(give_cell_path))
            }

            pub fn cells_within(
                &self,
                known: &mut RawNavigator,
                column: i32,
                row: i32,
                budget: f64,
                flags: u8,
                avoid: &[i32],
            ) -> Outcome<Vec<f64>> {
                let avoid = cells(avoid);
                let rules = rules(flags, &avoid);
                let found = self.with(|ground| known.0.cells_within(ground, (column, row), budget, &rules))?;
                let numbers = found.iter().map(|one| [one.cell.0.into(), one.cell.1.into(), one.cost]);
                Ok(bytemuck::cast_vec(numbers.collect()))
            }

            pub fn would_cut(
                &self,
                known: &mut RawNavigator,
                tower: &[i32],
                starts: &[i32],
                goals: &[i32],
            ) -> Outcome<bool> {
                Ok(self.with(|ground| known.0.would_cut(ground, &cells(tower), &cells(starts), &cells(goals)))?)
            }
        }
    };
}

turns!(RawGrid);
turns!(RawTileCollider);

#[wasm_bindgen]
impl RawGrid {
    pub fn find_cell_path(&self, known: &mut RawNavigator, x0: i32, y0: i32, x1: i32, y1: i32) -> Option<Vec<i32>> {
        known.0.find_cell_path(&self.grid, (x0, y0), (x1, y1)).map(give_cell_path)
    }

    pub fn would_stop(&self, tower: &[i32], starts: &[i32], goals: &[i32], radius: f64) -> Outcome<bool> {
        Ok(Navigator::would_stop(&self.grid, &cells(tower), &cells(starts), &cells(goals), radius)?)
    }
}

fn cells(numbers: &[i32]) -> Vec<(i32, i32)> {
    numbers.as_chunks().0.iter().map(|&[column, row]| (column, row)).collect()
}

fn rules(flags: u8, avoid: &[(i32, i32)]) -> CellRules<'_> {
    CellRules { diagonal: flags & 1 != 0, in_steps: flags & 2 != 0, beside: flags & 4 != 0, avoid }
}

fn give_cell_path(path: CellPath) -> Vec<i32> {
    give([path.length, path.cell_count() as f64, path.cost, path.zigzags.into()]);
    bytemuck::cast_vec(path.turns.into_iter().map(<[i32; 2]>::from).collect())
}
