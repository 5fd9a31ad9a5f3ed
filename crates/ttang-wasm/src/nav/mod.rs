//! Bindings for paths, reachability, flow fields and crowds.

mod flow;
mod jumps;
mod turns;

use ttang::geometry::{CellRect, Vec2};
use ttang::nav::{Follower, FollowerSnapshot, Navigator, Path, Search, narrow_gaps};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use crate::collision::RawTileCollider;
use crate::grid::RawGrid;
use crate::ground::Holder;
use crate::terrain::RawTerrain;

/// What is remembered of one ground's paths. The JavaScript object of that ground owns it.
#[wasm_bindgen]
#[derive(Default)]
pub struct RawNavigator(Navigator);

#[wasm_bindgen]
impl RawNavigator {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }
}

/// Gives a [`Holder`] the calls that plan on it.
macro_rules! paths {
    ($raw:ident) => {
        #[wasm_bindgen]
        impl $raw {
            pub fn find_path(
                &self,
                known: &mut RawNavigator,
                x0: f64,
                y0: f64,
                x1: f64,
                y1: f64,
                radius: f64,
            ) -> Outcome<Vec<f64>> {
                let (from, to) = (Vec2::new(x0, y0), Vec2::new(x1, y1));
                Ok(give_path(self.with(|ground| known.0.find_path(ground, from, to, radius))?))
            }

            pub fn cost_at(&self, x: f64, y: f64) -> f64 {
                self.with(|ground| ttang::query::Ground::cost_at(ground, Vec2::new(x, y)))
            }

            pub fn connected(
                &self,
                known: &mut RawNavigator,
                x0: f64,
                y0: f64,
                x1: f64,
                y1: f64,
                radius: f64,
            ) -> Outcome<bool> {
                Ok(self.with(|ground| known.0.connected(ground, Vec2::new(x0, y0), Vec2::new(x1, y1), radius))?)
            }

            pub fn advance_search(
                &self,
                known: &mut RawNavigator,
                search: &mut RawSearch,
                budget: f64,
            ) -> Outcome<Option<Vec<f64>>> {
                Ok(self.with(|ground| search.0.advance(&mut known.0, ground, budget as u64))?.map(give_path))
            }

            pub fn step_follower(
                &self,
                known: &mut RawNavigator,
                follower: &mut RawFollower,
                x: f64,
                y: f64,
                distance: f64,
            ) -> Outcome {
                let progress = self.with(|ground| follower.0.step(&mut known.0, ground, Vec2::new(x, y), distance))?;
                give([progress.position.x, progress.position.y, progress.arrived.into(), progress.reached.into()]);
                Ok(())
            }
        }
    };
}

paths!(RawGrid);
paths!(RawTileCollider);
paths!(RawTerrain);

#[wasm_bindgen]
impl RawGrid {
    pub fn regions(&self, known: &mut RawNavigator, radius: f64, cells: &[i32]) -> Outcome<Vec<u32>> {
        Ok(known.0.regions(&self.grid, radius, cell_rect(cells))?)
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

    pub fn points(&self) -> Vec<f64> {
        give_path(self.0.path().clone())
    }

    pub fn snapshot(&self) -> RawFollowerSnapshot {
        RawFollowerSnapshot(self.0.snapshot())
    }

    pub fn restore(&mut self, snapshot: &RawFollowerSnapshot) {
        self.0.restore(&snapshot.0);
    }
}

#[wasm_bindgen]
pub struct RawFollowerSnapshot(FollowerSnapshot);

fn give_path(path: Path) -> Vec<f64> {
    give([path.reached.into(), path.start_blocked.into(), path.length(), path.cost]);
    bytemuck::cast_vec(path.points)
}

fn cell_rect(cells: &[i32]) -> CellRect {
    CellRect::new(cells[0], cells[1], cells[2], cells[3])
}
