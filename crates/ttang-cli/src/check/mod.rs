//! `ttang check`: lists every problem in levels and maps.

mod finding;
mod level;
mod links;
mod map;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use ttang_formats::FileKind;

use self::finding::{Finding, Severity};
use crate::text::{self, counted};
use crate::{input, paths, system};

const EXAMPLES: &str = "Examples:
  ttang check town.tmx
  ttang check levels --radius 12 --json

Exits with 0 if every file is sound, 1 if not, and 2 for wrong arguments. Warnings and notes do not count.";

/// List the problems in levels, Tiled maps and worlds, and LDtk projects
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Files, or folders to search
    #[arg(required = true, value_name = "FILE|DIR")]
    paths: Vec<PathBuf>,
    /// Also find what a round body of this radius, in world units, cannot reach from a level's start [default: the
    /// level's own bodyRadius, whose findings are only warnings]
    #[arg(long, value_parser = input::distance)]
    radius: Option<f64>,
    /// Print one JSON object, for tools
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let (mut files, mut findings, mut levels, mut seen) = (Vec::new(), Vec::new(), Vec::new(), HashSet::new());
    for path in arguments.paths.iter().flat_map(|path| paths::expand(path)) {
        files.extend(files_at(&path, &mut findings)?);
    }
    files.retain(|(file, _)| seen.insert(system::real_path(Path::new(file)).unwrap_or_else(|_| file.into())));
    for (file, kind) in &files {
        match kind {
            // A map may have been checked already as a part of its world.
            FileKind::Map => {
                let new: Vec<_> = map::check(file).into_iter().filter(|found| !findings.contains(found)).collect();
                findings.extend(new);
            }
            FileKind::Picture => {
                findings.extend(input::picture(file).err().map(|error| Finding::error(file, "picture", error)))
            }
            FileKind::Level => {
                let (found, links) = level::check(file, arguments.radius);
                findings.extend(found);
                levels.extend(links);
            }
        }
    }
    findings.extend(links::check(&levels));

    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let report = if arguments.json {
        let files: Vec<_> = files.iter().map(|(file, _)| file).collect();
        let (problems, notes): (Vec<_>, Vec<_>) =
            findings.iter().partition(|finding| finding.severity == Severity::Error);
        format!("{:#}", serde_json::json!({ "ok": errors == 0, "files": files, "problems": problems, "notes": notes }))
    } else {
        let lines: String = findings.iter().map(|finding| format!("{finding}\n")).collect();
        let verdict = if errors == 0 { "no problems".into() } else { counted(errors, "problem") };
        format!("{lines}checked {}: {verdict}", counted(files.len(), "file"))
    };
    text::deliver(&report)?;
    Ok(if errors == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A file that is named is always checked. In a folder, only what looks like a level or a map is.
fn files_at(path: &Path, findings: &mut Vec<Finding>) -> Result<Vec<(String, FileKind)>> {
    let name = input::name(path)?;
    if !system::is_dir(path) {
        return Ok(vec![(name.to_owned(), input::kind(name).unwrap_or(FileKind::Map))]);
    }
    let is_searched = |name: &str| !(name.starts_with('.') || name == "node_modules");
    let mut files = Vec::new();
    for entry in paths::below(path, usize::MAX, &is_searched) {
        let file = match entry {
            Ok(entry) => entry.to_string_lossy().into_owned(),
            Err(error) => {
                findings.push(Finding::error(name, "file", error));
                continue;
            }
        };
        if is_ldtk_backup(file.strip_prefix(name).unwrap_or(&file)) {
            continue;
        }
        if [".json", ".xml", ".tmx", ".tmj", ".ldtk", ".world"]
            .iter()
            .any(|ending| file.to_lowercase().ends_with(ending))
        {
            files.extend(input::kind(&file).map(|kind| (file, kind)));
        }
    }
    if files.is_empty() {
        findings.push(Finding::error(name, "file", "the folder holds no levels or maps"));
    }
    Ok(files)
}

/// LDtk copies a project, but not its pictures, to a folder that ends in the date and time, by default under `backups`.
/// Early versions put `.backup` in the file's name.
fn is_ldtk_backup(path: &str) -> bool {
    let shape: String = path.chars().map(|letter| if letter.is_ascii_digit() { '0' } else { letter }).collect();
    let mut parts = shape.rsplit(['/', '\\']);
    let name = parts.next().unwrap_or("").to_lowercase();
    let is_dated = |folder: &str| folder.contains("_0000-00-00_00-00-00");
    if name.ends_with(".ldtk") {
        name.contains(".backup") || parts.any(|folder| folder == "backups" || is_dated(folder))
    } else {
        name.ends_with(".json") && parts.any(is_dated)
    }
}
