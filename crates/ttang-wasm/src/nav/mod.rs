//! Bindings for paths, reachability, flow fields and crowds.

use ttang::geometry::{CellRect, Vec2};
use ttang::nav::{Crowd, FlowField, Follower, Path, Search, narrow_gaps};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use crate::grid::RawGrid;

#[wasm_bindgen]
impl RawGrid {
    pub fn find_path(&mut self, x0: f64, y0: f64, x1: f64, y1: f64, radius: f64) -> Outcome<Vec<f64>> {
        Ok(give_path(self.navigator.find_path(&self.grid, Vec2::new(x0, y0), Vec2::new(x1, y1), radius)?))
    }

    pub fn find_cell_path(&mut self, column0: i32, row0: i32, column1: i32, row1: i32) -> Option<Vec<i32>> {
        let path = self.navigator.find_cell_path(&self.grid, (column0, row0), (column1, row1))?;
        give([path.length, path.cell_count() as f64]);
        Some(bytemuck::cast_vec(path.turns.into_iter().map(<[i32; 2]>::from).collect()))
    }

    pub fn connected(&mut self, x0: f64, y0: f64, x1: f64, y1: f64, radius: f64) -> Outcome<bool> {
        Ok(self.navigator.connected(&self.grid, Vec2::new(x0, y0), Vec2::new(x1, y1), radius)?)
    }

    pub fn regions(&mut self, radius: f64, cells: &[i32]) -> Outcome<Vec<u32>> {
        Ok(self.navigator.regions(&self.grid, radius, cell_rect(cells))?)
    }

    pub fn narrow_gaps(&self, radius: f64, cells: &[i32]) -> Outcome<Vec<f64>> {
        let gaps = narrow_gaps(&self.grid, radius, cell_rect(cells))?;
        Ok(bytemuck::cast_vec(gaps.iter().map(|gap| [gap.from, gap.to]).collect()))
    }
}

#[wasm_bindgen]
pub struct RawSearch(Search);

#[wasm_bindgen]
impl RawSearch {
    #[wasm_bindgen(constructor)]
    pub fn new(x0: f64, y0: f64, x1: f64, y1: f64, radius: f64) -> Outcome<Self> {
        Ok(Self(Search::new(Vec2::new(x0, y0), Vec2::new(x1, y1), radius)?))
    }

    pub fn advance(&mut self, raw: &mut RawGrid, budget: f64) -> Outcome<Option<Vec<f64>>> {
        Ok(self.0.advance(&mut raw.navigator, &raw.grid, budget as u64)?.map(give_path))
    }
}

#[wasm_bindgen]
pub struct RawFollower(Follower);

#[wasm_bindgen]
impl RawFollower {
    #[wasm_bindgen(constructor)]
    pub fn new(radius: f64) -> Outcome<Self> {
        Ok(Self(Follower::new(radius)?))
    }

    pub fn set_goal(&mut self, wanted: bool, x: f64, y: f64) -> Outcome {
        Ok(self.0.set_goal(wanted.then_some(Vec2::new(x, y)))?)
    }

    pub fn step(&mut self, raw: &mut RawGrid, x: f64, y: f64, distance: f64) -> Outcome {
        let progress = self.0.step(&mut raw.navigator, &raw.grid, Vec2::new(x, y), distance)?;
        give([progress.position.x, progress.position.y, progress.arrived.into(), progress.reached.into()]);
        Ok(())
    }

    pub fn points(&self) -> Vec<f64> {
        give_path(self.0.path().clone())
    }
}

#[wasm_bindgen]
pub struct RawFlowField(FlowField, Crowd);

#[wasm_bindgen]
impl RawFlowField {
    #[wasm_bindgen(constructor)]
    pub fn new(radius: f64) -> Outcome<Self> {
        Ok(Self(FlowField::new(radius)?, Crowd::default()))
    }

    pub fn set_goals(&mut self, goals: &[f64]) -> Outcome {
        Ok(self.0.set_goals(bytemuck::cast_slice(goals))?)
    }

    pub fn heading(&mut self, raw: &mut RawGrid, x: f64, y: f64) -> Outcome<bool> {
        let heading = self.0.heading(&mut raw.navigator, &raw.grid, Vec2::new(x, y))?;
        Ok(heading.inspect(|way| give([way.direction.x, way.direction.y, way.distance, way.clear])).is_some())
    }

    pub fn step_crowd(&mut self, raw: &mut RawGrid, positions: &mut [f64], distances: &[f64]) -> Outcome {
        Ok(self.1.step(&mut raw.navigator, &raw.grid, &mut self.0, bytemuck::cast_slice_mut(positions), distances)?)
    }
}

fn give_path(path: Path) -> Vec<f64> {
    give([path.reached.into(), path.start_blocked.into(), path.length()]);
    bytemuck::cast_vec(path.points)
}

fn cell_rect(cells: &[i32]) -> CellRect {
    CellRect::new(cells[0], cells[1], cells[2], cells[3])
}
