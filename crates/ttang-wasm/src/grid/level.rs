use ttang::level::{Level, MAX_FILE_BYTES, Problem, Scalars};
use ttang_wasm_support::give;
use wasm_bindgen::prelude::*;

use super::RawGrid;

// The host's parser keeps exact decimal conversion out of the download.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = JSON, js_name = parse)]
    fn parse_number(json: &str) -> f64;
    #[wasm_bindgen(js_namespace = JSON, js_name = parse)]
    fn parse_string(json: &str) -> String;
}

// The validator's verdict on one text: a grid, or problems.
#[wasm_bindgen]
pub struct RawVerdict {
    level: Option<Level>,
    problems: Vec<Problem>,
}

#[wasm_bindgen]
impl RawVerdict {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Self {
        match Level::parse_with(text, Scalars { number: parse_number, string: parse_string }) {
            Ok(level) => Self { level: Some(level), problems: Vec::new() },
            Err(problems) => Self { level: None, problems: problems.into() },
        }
    }

    pub fn most_bytes() -> usize {
        MAX_FILE_BYTES
    }

    pub fn take_grid(&mut self) -> Option<RawGrid> {
        self.level.take().map(|level| level.into_grid().into())
    }

    // "kind path message", with its places in the scratch area. What it lacks is NaN.
    pub fn problem(&self, index: usize) -> Option<String> {
        let problem = self.problems.get(index)?;
        let none = (f64::NAN, f64::NAN);
        let text = problem.text.map_or(none, |place| (place.line as f64, place.column as f64));
        let cell = problem.cell.map_or(none, |(column, row)| (column.into(), row.into()));
        let position = problem.position.map_or(none, |position| (position.x, position.y));
        give([text.0, text.1, cell.0, cell.1, position.0, position.1]);
        Some(format!("{} {} {}", problem.kind.code(), problem.path, problem.message))
    }
}
