//! Checks one level: its text, its picture, and what a body can reach in it.

use ttang::editing::{FindingKind, Survey};
use ttang::level::{Level, LevelDraft, Links};

use super::finding::{Finding, Severity};
use crate::{input, text};

/// The findings, and the level's links if it is well-formed.
pub fn check(path: &str, radius: Option<f64>) -> (Vec<Finding>, Option<Links>) {
    let (text, bytes) = match input::bytes(path).and_then(|bytes| Ok((text::decode(&bytes)?.into_owned(), bytes))) {
        Ok(read) => read,
        Err(error) => return (vec![Finding::error(path, "file", error)], None),
    };
    let problems = Level::parse(&text).err().map_or_else(Vec::new, Vec::from);
    let mut findings: Vec<_> = problems.iter().map(|problem| Finding::of_level(path, problem)).collect();
    if std::str::from_utf8(&bytes).is_err() {
        let message = "the file is UTF-16, which loadLevel refuses; save it as UTF-8 before a game loads it";
        findings.push(Finding { severity: Severity::Warning, ..Finding::error(path, "utf-16", message) });
    }
    let Ok(draft) = LevelDraft::parse(&text) else { return (findings, None) };
    findings.extend(picture(path, &draft));
    // The level's own radius was not asked for, and what it cannot reach may lie behind a door that the game opens.
    let body =
        radius.map(|radius| (radius, Severity::Error)).or(draft.body_radius().map(|own| (own, Severity::Warning)));
    findings.extend(body.into_iter().flat_map(|(radius, severity)| unreachable(path, &draft, radius, severity)));
    (findings, Some(Links::of(path, &draft)))
}

fn picture(path: &str, draft: &LevelDraft) -> Option<Finding> {
    let file = match input::level_picture(path, draft.image.src.as_ref()?) {
        Ok(file) => file,
        Err(error) => return Some(Finding { severity: Severity::Note, ..Finding::error(path, "picture-url", error) }),
    };
    let (width, height) = (draft.image.width, draft.image.height);
    match input::picture(&file) {
        Err(error) => {
            Some(Finding::error(path, "picture-missing", format!("the picture is missing or unreadable: {error:#}")))
        }
        Ok(image) if (image.width(), image.height()) == (width, height) => None,
        Ok(image) => {
            let message = format!(
                "the picture {file} is {} x {}, but the level says {width} x {height}",
                image.width(),
                image.height()
            );
            Some(Finding::error(path, "picture-resized", message))
        }
    }
}

/// What the editor would list. A narrow gap may be meant, so it is only a note.
fn unreachable(path: &str, draft: &LevelDraft, radius: f64, severity: Severity) -> Vec<Finding> {
    let found = match Survey::default().findings(draft, radius) {
        Ok(found) => found,
        Err(error) => return vec![Finding { severity, ..Finding::error(path, "radius", error) }],
    };
    let convert = |found: ttang::editing::Finding| {
        let (column, row) = draft.grid.cell_at(found.position);
        let message = format!("cell ({column}, {row}): {}", found.message);
        let severity = if matches!(found.kind, FindingKind::NarrowGap(_)) { Severity::Note } else { severity };
        Finding { cell: Some([column, row]), severity, ..Finding::error(path, found.kind.code(), message) }
    };
    found.into_iter().map(convert).collect()
}
