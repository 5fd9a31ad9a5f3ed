//! What levels say of each other: their sections, and where their exits lead.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use ttang::level::LevelDraft;
use ttang_formats::FileKind;

use super::finding::Finding;
use crate::{input, output};

/// The part of a level that others refer to, or that refers to others.
pub struct Links {
    file: String,
    section: String,
    points: Vec<String>,
    exits: Vec<Exit>,
}

struct Exit {
    section: String,
    arrival: Option<String>,
    /// Says which zone it is, and lacks only the fault.
    finding: Finding,
}

impl Links {
    pub fn of(file: &str, draft: &LevelDraft) -> Self {
        let exits = draft.zones.iter().filter_map(|zone| {
            let (column, row) = draft.grid.cell_at((zone.rect.min() + zone.rect.max()) * 0.5);
            let which = format!("cell ({column}, {row}): zone \"{}\" ", zone.name);
            let finding = Finding { cell: Some([column, row]), ..Finding::error(file, "exit-to-nowhere", which) };
            Some(Exit { section: zone.exit()?, arrival: zone.properties.text("at"), finding })
        });
        let points = draft.points.iter().map(|point| point.name.clone()).collect();
        Self { file: file.to_owned(), section: draft.section.clone(), points, exits: exits.collect() }
    }
}

/// Finds duplicate sections and exits that lead nowhere. An exit may also lead to a level beside a checked one.
pub fn check(levels: &[Links]) -> Vec<Finding> {
    let (mut findings, mut sections) = (Vec::new(), HashMap::<&str, &Links>::new());
    for level in levels {
        let first = *sections.entry(&level.section).or_insert(level);
        if first.file != level.file {
            let message = format!("the section \"{}\" is also that of {}", level.section, first.file);
            findings.push(Finding::error(&level.file, "duplicate-section", message));
        }
    }
    let exits = || levels.iter().flat_map(|level| &level.exits);
    let beside =
        if exits().all(|exit| sections.contains_key(&*exit.section)) { Vec::new() } else { neighbours(levels) };
    for level in &beside {
        sections.entry(&level.section).or_insert(level);
    }
    for Exit { section, arrival, finding } in exits() {
        let fault = match (sections.get(&**section), arrival) {
            (None, _) => format!("leads to the section \"{section}\", which no level here has"),
            (Some(target), Some(point)) if !target.points.contains(point) => {
                format!("leads to the point \"{point}\", which {} does not have", target.file)
            }
            _ => continue,
        };
        findings.push(Finding { message: finding.message.clone() + &fault, ..finding.clone() });
    }
    findings
}

/// The well-formed levels in the same folders.
fn neighbours(levels: &[Links]) -> Vec<Links> {
    let folders: BTreeSet<_> = levels.iter().map(|level| output::folder(Path::new(&level.file))).collect();
    let files = folders.into_iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let names = files.filter_map(|entry| entry.path().to_str().map(str::to_owned));
    let levels = names.filter(|name| name.ends_with(".json") && input::kind(name) == Some(FileKind::Level));
    levels.filter_map(|name| Some(Links::of(&name, &input::draft(&name).ok()?))).collect()
}
