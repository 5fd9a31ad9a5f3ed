use serde_json::{Value, json};
use ttang::level::{LevelDraft, LinkFault, LinkProblem, Links};
use wasm_bindgen::prelude::*;

use crate::editor::RawEditor;

#[wasm_bindgen]
impl RawEditor {
    pub fn set_other_levels(&mut self, files: Vec<String>, texts: Vec<String>) -> String {
        let read = |(file, text): (&String, &String)| Some(Links::of(file, &LevelDraft::parse(text).ok()?));
        self.others = files.iter().zip(&texts).filter_map(read).collect();
        let outline = |links: &Links| json!({ "file": links.file(), "section": links.section(), "points": Value::from_iter(links.points()) });
        Value::from_iter(self.others.iter().map(outline)).to_string()
    }

    pub fn link_problems(&mut self) -> String {
        // The edited level goes last, so that a shared section counts as its problem.
        self.others.push(Links::of("this level", self.editor.draft()));
        let problems = Links::check(&self.others, &[]);
        self.others.pop();
        let file = |level: usize| self.others.get(level).map(Links::file);
        let convert = |LinkProblem { level, fault, mark, message }| {
            let mut entry = json!({
                "code": fault.code(),
                "message": message,
                "file": file(level),
                "index": mark.as_ref().map(|mark| mark.index),
                "name": mark.as_ref().map(|mark| &mark.name),
                "position": mark.as_ref().map(|mark| json!({ "x": mark.position.x, "y": mark.position.y })),
            });
            match fault {
                LinkFault::DuplicateSection { other } => entry["other"] = file(other).into(),
                LinkFault::ExitToNowhere { section, point } => {
                    (entry["to"], entry["at"]) = (section.into(), point.into())
                }
                _ => {}
            }
            entry
        };
        Value::from_iter(problems.into_iter().map(convert)).to_string()
    }
}
