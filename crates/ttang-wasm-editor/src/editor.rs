use ttang::editing::{Editor, Overlay, Survey};
use ttang::geometry::{Cursor, Dirty, Vec2};
use ttang::level::{LevelDraft, LevelImage, LevelPoint, Links, Zone};
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RawEditor {
    pub(crate) editor: Editor,
    pub(crate) survey: Survey,
    pub(crate) is_surveying: bool,
    pub(crate) overlay: Overlay,
    pub(crate) others: Vec<Links>,
}

#[wasm_bindgen]
#[derive(Default)]
pub struct RawCursor(Cursor);

#[wasm_bindgen]
impl RawCursor {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }
}

#[wasm_bindgen]
impl RawEditor {
    pub fn create(
        section: &str,
        src: Option<String>,
        width: u32,
        height: u32,
        columns: u32,
        rows: u32,
    ) -> Outcome<Self> {
        Ok(LevelDraft::new(section, LevelImage::new(src, width, height), columns, rows)?.into())
    }

    pub fn open(text: &str) -> Outcome<Self> {
        Ok(LevelDraft::parse(text)?.into())
    }

    pub fn to_text(&self) -> String {
        self.editor.draft().to_json()
    }

    pub fn outline(&self) -> String {
        let draft = self.editor.draft();
        let (world, start, legend) = (draft.world(), draft.start, draft.grid.legend());
        format!(
            r#"{{"section":{},"image":{},"world":{{"width":{},"height":{}}},"columns":{},"rows":{},"start":{{"x":{},"y":{}}},"points":[{}],"zones":[{}]{}{}{}}}"#,
            serde_json::Value::from(draft.section.as_str()),
            draft.image.to_json(),
            world.x,
            world.y,
            draft.grid.columns(),
            draft.grid.rows(),
            start.x,
            start.y,
            draft.points.iter().map(LevelPoint::to_json).collect::<Vec<_>>().join(","),
            draft.zones.iter().map(Zone::to_json).collect::<Vec<_>>().join(","),
            draft.body_radius().map(|radius| format!(r#","bodyRadius":{radius}"#)).unwrap_or_default(),
            draft.jump_height().map(|height| format!(r#","jumpHeight":{height}"#)).unwrap_or_default(),
            if legend.is_empty() { String::new() } else { format!(r#","legend":{}"#, legend.to_json()) },
        )
    }

    pub fn row(&self, row: u32) -> Option<String> {
        let grid = &self.editor.draft().grid;
        (row < grid.rows()).then(|| grid.row_text(row).to_owned())
    }

    pub fn cell_at(&self, x: f64, y: f64) -> Option<char> {
        let grid = &self.editor.draft().grid;
        let (column, row) = grid.cell_at(Vec2::new(x, y));
        grid.region().contains(column, row).then(|| grid.symbol(column, row))
    }

    pub fn changed_cells(&self, cursor: &mut RawCursor) -> Vec<String> {
        let grid = &self.editor.draft().grid;
        let region = match grid.changes().since(&mut cursor.0) {
            Dirty::Everything => grid.region(),
            Dirty::Regions(regions) => regions.reduce(|all, next| all.union(next)).unwrap_or_default(),
        };
        give([region.x0.into(), region.y0.into()]);
        (region.y0..region.y1)
            .map(|row| grid.row_text(row as u32)[region.x0 as usize..region.x1 as usize].into())
            .collect()
    }

    pub fn begin_stroke(&mut self) {
        self.editor.begin_stroke();
    }

    pub fn rewind_stroke(&mut self) {
        self.editor.rewind_stroke();
    }

    pub fn end_stroke(&mut self) {
        self.editor.end_stroke();
    }

    pub fn undo(&mut self) -> bool {
        self.editor.undo()
    }

    pub fn redo(&mut self) -> bool {
        self.editor.redo()
    }

    pub fn can_undo(&self) -> bool {
        self.editor.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.editor.can_redo()
    }

    pub fn state(&self) -> f64 {
        self.editor.state() as f64
    }
}

impl From<LevelDraft> for RawEditor {
    fn from(draft: LevelDraft) -> Self {
        Self {
            editor: Editor::new(draft),
            survey: Survey::default(),
            is_surveying: false,
            overlay: Overlay::default(),
            others: Vec::new(),
        }
    }
}
