//! Checks a Tiled map or world, or every level of an LDtk project, by loading it as a game would.

use std::collections::HashMap;
use std::sync::Arc;

use ttang_formats::{MapFile, WorldOptions, read_world};

use super::finding::{Finding, Severity};
use crate::system::Files;

pub fn check(path: &str) -> Vec<Finding> {
    let file = match MapFile::open(path, &mut Files) {
        Ok(file) => file,
        Err(error) => {
            return error
                .problems
                .into_iter()
                .map(|problem| Finding::of_map(problem, Severity::Error, "map"))
                .collect();
        }
    };
    let mut findings = Vec::new();
    let mut report = |problems: Vec<ttang_formats::Problem>, severity, code| {
        for finding in problems.into_iter().map(|problem| Finding::of_map(problem, severity, code)) {
            if !findings.contains(&finding) {
                findings.push(finding);
            }
        }
    };
    // A project's levels mostly share their pictures, so each level keeps the last one's.
    let mut decoded = HashMap::new();
    let (world, mut files) =
        (file.is_tiled_world().then(|| read_world(path, &mut Files, &WorldOptions::default())), Files);
    let levels = world.is_none().then(|| file.read_each(&mut files));
    for outcome in world.into_iter().chain(levels.into_iter().flatten()) {
        let document = match outcome {
            Ok(document) => document,
            Err(error) => {
                report(error.problems, Severity::Error, "map");
                continue;
            }
        };
        let (mut known, mut pictures, mut damaged) = (std::mem::take(&mut decoded), Vec::new(), Vec::new());
        for picture in &document.pictures {
            let key = (picture.path.clone(), picture.width, picture.height);
            let image = known.remove(&key).unwrap_or_else(|| picture.decode().map(Arc::new));
            decoded.insert(key, image.clone());
            pictures.push(image.map_err(|problem| damaged.push(problem)).ok());
        }
        if damaged.is_empty() {
            report(document.to_tile_map_with(&pictures).err().into_iter().collect(), Severity::Error, "map");
        }
        report(damaged, Severity::Error, "picture");
        report(document.warnings, Severity::Warning, "suspect");
        report(document.unsupported, Severity::Note, "unsupported");
    }
    findings
}
