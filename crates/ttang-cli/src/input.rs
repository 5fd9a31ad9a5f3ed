//! Opens what the commands are given.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage};
use ttang::level::LevelDraft;
use ttang::pixels::Image;
use ttang_formats::{Document, FileKind, Files, PictureFile, ReadOptions, Resolver};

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
    } else if has_ending(&[".tmx", ".tmj", ".ldtk"]) {
        Some(FileKind::Map)
    } else {
        FileKind::of(&bytes(path).ok()?)
    }
}

/// Reads a map, and says what in it is left out or suspect.
pub fn map(path: &str, options: &ReadOptions) -> Result<Document> {
    let document = ttang_formats::read(path, &mut Files, options)?;
    document.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    document.unsupported.iter().for_each(|feature| eprintln!("note: {feature}"));
    Ok(document)
}

/// A level that is well-formed, finished or not.
pub fn draft(path: &str) -> Result<LevelDraft> {
    LevelDraft::parse(&text::decode(&bytes(path)?).context(path.to_owned())?).map_err(|problems| {
        anyhow!(problems.iter().map(|problem| format!("{path}: {problem}")).collect::<Vec<_>>().join("\n"))
    })
}

/// A level's picture or a mask, turned as browsers turn a photo that says which way is up.
pub fn picture(path: &str) -> Result<Image> {
    let bytes = bytes(path)?;
    let image = PictureFile::open(path, bytes.clone(), None)?.decode()?;
    let orientation = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()?
        .into_decoder()
        .and_then(|mut decoder| decoder.orientation());
    let pixels = RgbaImage::from_raw(image.width(), image.height(), image.into_bytes());
    let mut upright = DynamicImage::from(pixels.expect("an image has four bytes a pixel"));
    upright.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    Ok(Image::from_bytes(upright.width(), upright.height(), upright.into_bytes())?)
}

/// The file that a level's `image.src` means.
pub fn level_picture(level: &str, src: &str) -> Result<String> {
    if src.contains("://") || src.starts_with("data:") {
        bail!("the picture is a URL, which commands do not fetch");
    }
    Ok(ttang_formats::resolve(level, src))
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
