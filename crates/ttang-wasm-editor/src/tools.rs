use ttang::editing::{Brush, MaskRule, Wand};
use ttang::geometry::Vec2;
use ttang::grid::Legend;
use ttang::pixels::Image;
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

use crate::editor::RawEditor;

#[wasm_bindgen]
#[expect(clippy::too_many_arguments, reason = "only numbers cross the boundary cheaply")]
impl RawEditor {
    pub fn brush(&mut self, x: f64, y: f64, symbol: char, size: u32, round: bool, slants: bool) -> Outcome {
        let to = Vec2::new(x, y);
        Ok(self.editor.with_symbol(symbol, |editor, cell| editor.brush(to, Brush { cell, size, round, slants }))?)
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
        let (from, to) = (Vec2::new(x0, y0), Vec2::new(x1, y1));
        Ok(self
            .editor
            .with_symbol(symbol, |editor, cell| editor.line(from, to, Brush { cell, size, round, slants }))?)
    }

    pub fn rectangle(&mut self, x0: f64, y0: f64, x1: f64, y1: f64, symbol: char) -> Outcome {
        Ok(self
            .editor
            .with_symbol(symbol, |editor, cell| editor.rectangle(Vec2::new(x0, y0), Vec2::new(x1, y1), cell))?)
    }

    pub fn polygon(&mut self, corners: &[f64], symbol: char, slants: bool) -> Outcome {
        let corners = bytemuck::try_cast_slice(corners)?;
        Ok(self.editor.with_symbol(symbol, |editor, cell| editor.polygon(corners, cell, slants))?)
    }

    pub fn fill(&mut self, x: f64, y: f64, symbol: char) -> Outcome {
        Ok(self.editor.with_symbol(symbol, |editor, cell| editor.fill(Vec2::new(x, y), cell))?)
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
        let (picture, at) = (Image::from_bytes(width, height, bytes)?, Vec2::new(x, y));
        Ok(self.editor.with_symbol(symbol, |editor, cell| {
            editor.wand(&picture, at, Wand { cell, tolerance, contiguous, slants })
        })?)
    }

    pub fn set_legend(&mut self, json: &str) -> Outcome {
        Ok(self.editor.set_legend(Legend::from_json(json)?)?)
    }

    pub fn trace_mask(&mut self, width: u32, height: u32, bytes: Vec<u8>, rule: usize) -> Outcome {
        let rule = [MaskRule::Light, MaskRule::Dark, MaskRule::Opaque, MaskRule::Clear][rule % 4];
        Ok(self.editor.trace_mask(&Image::from_bytes(width, height, bytes)?, rule)?)
    }

    pub fn resize(&mut self, columns: u32, rows: u32) -> Outcome {
        Ok(self.editor.resize(columns, rows)?)
    }
}
