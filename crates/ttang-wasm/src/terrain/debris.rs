use ttang::terrain::{Debris, Landing, TerrainError};
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

use super::{RawTerrain, rect_numbers};

#[wasm_bindgen]
impl RawTerrain {
    pub fn lift_debris(&mut self, min_cells: u32) -> Outcome {
        Ok(Debris { min_cells }.lift(&mut self.0)?)
    }

    // With no seconds, it settles.
    pub fn step_debris(&mut self, min_cells: u32, seconds: Option<f64>) -> Outcome<Option<Vec<i32>>> {
        let debris = Debris { min_cells };
        Ok(landing_numbers(match seconds {
            Some(seconds) => debris.step(&mut self.0, seconds)?,
            None => debris.settle(&mut self.0)?,
        }))
    }

    pub fn step_airborne(&mut self, id: u32, seconds: f64) -> Outcome<Option<Vec<i32>>> {
        Ok(landing_numbers(self.0.step_airborne(seconds, &|piece| piece.id() == id)?))
    }

    // Five numbers a piece.
    pub fn list_airborne(&self) -> Vec<f64> {
        let pieces = self.0.airborne().iter();
        pieces
            .flat_map(|piece| {
                [piece.id().into(), piece.position().x, piece.position().y, piece.speed(), piece.gravity()]
            })
            .collect()
    }

    pub fn airborne_ground(&self, index: usize) -> Outcome<RawTerrain> {
        Ok(Self(self.0.airborne().get(index).ok_or(TerrainError::NoSuchPiece)?.ground().clone()))
    }

    // Brings a copy of a piece's ground up to date, so that its renderer repaints only what differs. False if the copy
    // is of another size.
    pub fn update_airborne_ground(&self, index: usize, copy: &mut RawTerrain) -> bool {
        self.0.airborne().get(index).is_some_and(|piece| copy.0.restore(&piece.ground().snapshot()).is_ok())
    }

    pub fn steer_airborne(&mut self, id: u32, x: i32, y: f64, speed: f64, gravity: f64) -> Outcome {
        Ok(self.0.steer_airborne(id, (x, y), speed, gravity)?)
    }

    pub fn clear_airborne(&mut self) {
        self.0.clear_airborne();
    }
}

// An id and a box for each. Most steps have none, and then make no array.
fn landing_numbers(landings: Vec<Landing>) -> Option<Vec<i32>> {
    let numbers = |Landing { id, region }| [id as i32].into_iter().chain(rect_numbers(region));
    (!landings.is_empty()).then(|| landings.into_iter().flat_map(numbers).collect())
}
