use ttang::editing::{Brush, MaskRule, Wand};
use ttang::geometry::Vec2;
use ttang::grid::Cell;
use ttang::pixels::Image;
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

use crate::editor::RawEditor;

#[wasm_bindgen]
#[expect(clippy::too_many_arguments, reason = "only numbers cross the boundary cheaply")]
impl RawEditor {
    pub fn brush(&mut self, x: f64, y: f64, symbol: char, size: u32, round: bool, slants: bool) -> Outcome {
        Ok(self.editor.brush(Vec2::new(x, y), Brush { cell: cell(symbol)?, size, round, slants })?)
    }

    pub fn line(
        &mut self,
        x0: f64,
        y0: f64,
        x1: f64,
        y1: f64,
        symbol: char,
        size: u32,
        round: bool,
        slants: bool,
    ) -> Outcome {
        Ok(self.editor.line(
            Vec2::new(x0, y0),
            Vec2::new(x1, y1),
            Brush { cell: cell(symbol)?, size, round, slants },
        )?)
    }

    pub fn rectangle(&mut self, x0: f64, y0: f64, x1: f64, y1: f64, symbol: char) -> Outcome {
        Ok(self.editor.rectangle(Vec2::new(x0, y0), Vec2::new(x1, y1), cell(symbol)?)?)
    }

    pub fn polygon(&mut self, corners: &[f64], symbol: char, slants: bool) -> Outcome {
        Ok(self.editor.polygon(bytemuck::try_cast_slice(corners)?, cell(symbol)?, slants)?)
    }

    pub fn fill(&mut self, x: f64, y: f64, symbol: char) -> Outcome {
        Ok(self.editor.fill(Vec2::new(x, y), cell(symbol)?)?)
    }

    pub fn wand(
        &mut self,
        width: u32,
        height: u32,
        bytes: Vec<u8>,
        x: f64,
        y: f64,
        symbol: char,
        tolerance: u8,
        contiguous: bool,
        slants: bool,
    ) -> Outcome {
        let wand = Wand { cell: cell(symbol)?, tolerance, contiguous, slants };
        Ok(self.editor.wand(&Image::from_bytes(width, height, bytes)?, Vec2::new(x, y), wand)?)
    }

    pub fn trace_mask(&mut self, width: u32, height: u32, bytes: Vec<u8>, rule: usize) -> Outcome {
        let rule = [MaskRule::Light, MaskRule::Dark, MaskRule::Opaque, MaskRule::Clear][rule % 4];
        Ok(self.editor.trace_mask(&Image::from_bytes(width, height, bytes)?, rule)?)
    }

    pub fn resize(&mut self, columns: u32, rows: u32) -> Outcome {
        Ok(self.editor.resize(columns, rows)?)
    }
}

fn cell(symbol: char) -> Outcome<Cell> {
    Ok(Cell::from_symbol(symbol).ok_or("that is not a cell")?)
}
