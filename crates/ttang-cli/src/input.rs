//! Opens what the commands are given.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use ttang::level::LevelDraft;
use ttang::pixels::Image;
use ttang_formats::{Document, FileKind, MapFile, PictureFile, ReadOptions, Resolver, WorldOptions};

use crate::system::{self, Files};
use crate::text;

/// A path as the readers take it.
pub fn name(path: &Path) -> Result<&str> {
    path.to_str().with_context(|| format!("the name {} is not UTF-8", path.display()))
}

pub fn bytes(path: &str) -> Result<Vec<u8>> {
    Files.read(path).with_context(|| format!("cannot read {path}"))
}

/// What a file is: by its ending where that is certain, and otherwise by its content.
pub fn kind(path: &str) -> Option<FileKind> {
    let has_ending = |endings: &[&str]| endings.iter().any(|ending| path.to_lowercase().ends_with(ending));
    if has_ending(&[".level.json"]) {
        Some(FileKind::Level)
    } else if has_ending(&[".tmx", ".tmj", ".ldtk", ".world"]) {
        Some(FileKind::Map)
    } else {
        FileKind::of(&bytes(path).ok()?)
    }
}

/// A map, and the path of every file that was read for it. It says what in the map is left out or suspect.
pub fn map(path: &str, options: &ReadOptions) -> Result<(Document, Vec<String>)> {
    map_or_world(path, options, false)
}

/// The same, or all levels as one map if `is_whole` or the file is a Tiled world.
pub fn map_or_world(path: &str, options: &ReadOptions, is_whole: bool) -> Result<(Document, Vec<String>)> {
    let mut files = Noted::default();
    let file = MapFile::open(path, &mut files)?;
    let document = if is_whole || file.is_tiled_world() {
        let levels = options.level.clone().map(|level| vec![level]);
        let options = WorldOptions { read: options.clone(), levels, no_parallax: true, ..WorldOptions::default() };
        ttang_formats::read_world(path, &mut files, &options)?
    } else {
        file.read(&mut files, options)?
    };
    drop(file);
    document.warnings.iter().for_each(|warning| text::complain(format!("warning: {warning}")));
    document.unsupported.iter().for_each(|feature| text::complain(format!("note: {feature}")));
    Ok((document, files.0))
}

/// Reads files, and keeps their paths.
#[derive(Default)]
struct Noted(Vec<String>);

impl Resolver for Noted {
    fn read(&mut self, path: &str) -> std::io::Result<Vec<u8>> {
        self.0.push(path.to_owned());
        Files.read(path)
    }

    fn list(&mut self, folder: &str) -> std::io::Result<Vec<String>> {
        Files.list(folder)
    }
}

/// A level that is well-formed, finished or not.
pub fn draft(path: &str) -> Result<LevelDraft> {
    LevelDraft::parse(&text::decode(&bytes(path)?).context(path.to_owned())?).map_err(|problems| {
        anyhow!(problems.iter().map(|problem| format!("{path}: {problem}")).collect::<Vec<_>>().join("\n"))
    })
}

/// A level's picture or a mask, turned as browsers turn a photo that says which way is up.
pub fn picture(path: &str) -> Result<Image> {
    Ok(PictureFile::open(path, bytes(path)?, None)?.decode_upright()?)
}

/// The file that a level's `image.src` means.
pub fn level_picture(level: &str, src: &str) -> Result<String> {
    if src.contains("://") || src.starts_with("data:") {
        bail!("the picture is a URL, which commands do not fetch");
    }
    let is_network_share = system::is_windows() && src.starts_with("//");
    Ok(if is_network_share { src.to_owned() } else { ttang_formats::resolve(level, src) })
}

/// Reads a number that is finite and not negative, for clap.
pub fn distance(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number)).ok_or("give a number, 0 or more".into())
}

/// Reads `N` numbers with commas between them, for clap.
pub fn numbers<T: std::str::FromStr, const N: usize>(text: &str) -> Result<[T; N], String> {
    let parts: Option<Vec<T>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    parts.and_then(|parts| parts.try_into().ok()).ok_or_else(|| format!("give {N} numbers with commas between them"))
}
