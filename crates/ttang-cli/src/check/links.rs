//! Checks the levels against each other, and against those that lie beside them.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use ttang::level::{LinkProblem, Links};
use ttang_formats::FileKind;

use super::finding::{Finding, Severity};
use crate::{input, paths};

pub fn check(levels: &[Links]) -> Vec<Finding> {
    let sections: HashSet<_> = levels.iter().map(Links::section).collect();
    let leads_out = levels.iter().flat_map(Links::destinations).any(|section| !sections.contains(section));
    let convert = |LinkProblem { level, fault, mark, message }| Finding {
        cell: mark.map(|mark| mark.cell.into()),
        severity: if fault.is_warning() { Severity::Warning } else { Severity::Error },
        ..Finding::error(levels[level].file(), fault.code(), message)
    };
    Links::check(levels, &if leads_out { neighbours(levels) } else { Vec::new() }).into_iter().map(convert).collect()
}

/// The well-formed levels in the same folders.
fn neighbours(levels: &[Links]) -> Vec<Links> {
    let folders: BTreeSet<_> = levels.iter().map(|level| paths::folder(Path::new(level.file()))).collect();
    let files = folders.into_iter().flat_map(|folder| paths::below(folder, 1, &|_| true)).flatten();
    let names = files.filter_map(|file| file.to_str().map(str::to_owned));
    let levels = names.filter(|name| name.ends_with(".json") && input::kind(name) == Some(FileKind::Level));
    levels.filter_map(|name| Some(Links::of(&name, &input::draft(&name).ok()?))).collect()
}
