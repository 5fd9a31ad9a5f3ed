use ttang::geometry::CellRect;
use ttang::terrain::{FallingPiece, Piece};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use crate::terrain::{RawTerrain, give_edit};

#[wasm_bindgen]
pub struct RawPiece(Piece);

#[wasm_bindgen]
impl RawPiece {
    pub fn describe(&self) {
        let bounds = self.0.bounds();
        give([
            self.0.cells().into(),
            bounds.x0.into(),
            bounds.y0.into(),
            bounds.width().into(),
            bounds.height().into(),
        ]);
    }

    pub fn contains(&self, x: f64, y: f64) -> bool {
        self.0.contains(x.floor() as i32, y.floor() as i32)
    }
}

#[wasm_bindgen]
impl RawTerrain {
    pub fn loose_pieces(&mut self) -> Vec<RawPiece> {
        self.0.loose_pieces().into_iter().map(RawPiece).collect()
    }

    pub fn remove_piece(&mut self, piece: &RawPiece) -> Outcome {
        give_edit(&self.0.remove_piece(&piece.0)?);
        Ok(())
    }

    pub fn lift_piece(&mut self, piece: &RawPiece) -> Outcome<RawTerrain> {
        let FallingPiece { ground, x, y, speed, gravity, fall } = self.0.lift_piece(&piece.0)?;
        give([x.into(), y, speed, gravity, (fall as u8).into()]);
        Ok(Self(ground))
    }

    pub fn step_piece(
        &mut self,
        ground: &RawTerrain,
        x: i32,
        y: f64,
        speed: f64,
        gravity: f64,
        seconds: f64,
    ) -> Outcome {
        let mut piece = FallingPiece { speed, gravity, ..FallingPiece::new(&ground.0, x, y) };
        let fall = piece.step(&mut self.0, seconds)?;
        give([x.into(), piece.y, piece.speed, gravity, (fall as u8).into()]);
        Ok(())
    }

    pub fn sweep_specks(&mut self, min_cells: u32, x: f64, y: f64, width: f64, height: f64) -> Outcome {
        let region =
            CellRect::new(x.floor() as i32, y.floor() as i32, (x + width).ceil() as i32, (y + height).ceil() as i32);
        give_edit(&self.0.sweep_specks(min_cells, region)?);
        Ok(())
    }
}
