use serde_json::{Value, json};
use ttang::editing::{FindingKind, Hero, OverlayView};
use ttang::geometry::{CellRect, Vec2};
use ttang::nav::{Reach, WalkerFollower};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use crate::editor::RawEditor;

#[wasm_bindgen]
#[expect(clippy::too_many_arguments, reason = "only numbers cross the boundary cheaply")]
impl RawEditor {
    pub fn problems(&mut self, radius: f64) -> Outcome<String> {
        let draft = self.editor.draft();
        let place = |position: Vec2| json!({ "x": position.x, "y": position.y });
        let fatal = draft.problems().into_iter().map(|problem| {
            let (code, position) = (problem.kind.code(), problem.position.map(place));
            json!({ "code": code, "fatal": true, "message": problem.message, "position": position, "index": problem.index })
        });
        let findings = self.survey.findings(draft, radius)?.into_iter().map(|finding| {
            let (code, position) = (finding.kind.code(), place(finding.position));
            let mut entry = json!({ "code": code, "fatal": false, "message": finding.message, "position": position, "index": null });
            match finding.kind {
                FindingKind::UnreachablePoint(index) | FindingKind::UnreachableZone(index) => entry["index"] = index.into(),
                FindingKind::NarrowGap(width) => entry["width"] = width.into(),
                FindingKind::TightStart | FindingKind::CutOff => {}
            }
            entry
        });
        Ok(Value::from_iter(fatal.chain(findings)).to_string())
    }

    pub fn reach(&mut self, radius: f64, x: f64, y: f64) -> Outcome<u8> {
        self.catch_up(radius, u64::MAX)?;
        let (column, row) = self.editor.draft().grid.cell_at(Vec2::new(x, y));
        Ok(match self.survey.reach(column, row) {
            Reach::NoRoom => 0,
            Reach::CutOff => 1,
            Reach::Reached => 2,
        })
    }

    pub fn gaps(&mut self, radius: f64, x0: f64, y0: f64, x1: f64, y1: f64, limit: usize) -> Outcome<Vec<f64>> {
        if self.editor.draft().jump_height().is_some() {
            return Ok(Vec::new());
        }
        self.catch_up(radius, u64::MAX)?;
        let grid = &self.editor.draft().grid;
        let ((left, top), (right, bottom)) = (grid.cell_at(Vec2::new(x0, y0)), grid.cell_at(Vec2::new(x1, y1)));
        let cells = CellRect::new(left, top, right, bottom).grown(1).intersection(grid.region());
        Ok(self.survey.gaps(cells).take(limit).flat_map(|gap| [gap.from.x, gap.from.y, gap.to.x, gap.to.y]).collect())
    }

    pub fn repaint(
        &mut self,
        radius: f64,
        x: f64,
        y: f64,
        scale: f64,
        width: u32,
        height: u32,
        line_width: u8,
        wall_opacity: u8,
        grid_lines: bool,
        reach: bool,
    ) -> Outcome<bool> {
        self.catch_up(radius, WalkerFollower::BUDGET)?;
        let view =
            OverlayView { origin: Vec2::new(x, y), scale, width, height, line_width, wall_opacity, grid_lines, reach };
        let Some((area, patch)) = self.overlay.repaint(&self.editor.draft().grid, &self.survey, view)? else {
            return Ok(false);
        };
        let address = patch.as_bytes().as_ptr() as usize as f64;
        give([area.x0.into(), area.y0.into(), area.width().into(), area.height().into(), address]);
        Ok(true)
    }

    pub fn is_surveying(&self) -> bool {
        self.is_surveying
    }

    pub fn hero(&self, radius: f64) -> bool {
        let numbers = |Hero { feet, size, jump_height, jump_duration }| {
            give([feet.x, feet.y, size.width, size.height, jump_height, jump_duration])
        };
        Hero::of(self.editor.draft(), radius).map(numbers).is_some()
    }

    fn catch_up(&mut self, radius: f64, budget: u64) -> Outcome {
        self.is_surveying = !self.survey.follow(self.editor.draft(), radius, budget)?;
        Ok(())
    }
}
