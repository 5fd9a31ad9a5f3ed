//! The readers, on small files held in memory.

mod collision;
#[path = "../../../ttang/tests/support/data.rs"]
mod data;
mod faults;
mod ldtk;
mod lenient;
mod pictures;
mod png;
mod rules;
mod tiled;
mod wang;
mod worlds;

use std::collections::HashMap;
use std::io::Cursor;

use ttang_formats::{Document, ReadError, ReadOptions, read};

/// A tileset of four tiles of 8 x 8.
const TILESET: &str =
    r#"<tileset firstgid="1" name="set" tilewidth="8" tileheight="8"><image source="sheet.png"/></tileset>"#;

/// A 2 x 2 orthogonal map of 8 px cells around `body`.
fn tmx(body: &str) -> String {
    format!(
        "<map orientation=\"orthogonal\" width=\"2\" height=\"2\" tilewidth=\"8\" tileheight=\"8\">\n{body}\n</map>"
    )
}

fn layer(csv: &str) -> String {
    format!("{TILESET}\n<layer name=\"ground\"><data encoding=\"csv\">{csv}</data></layer>")
}

/// Each pixel is (x, y, 0).
fn picture(width: u32, height: u32, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::RgbImage::from_fn(width, height, |x, y| [x as u8, y as u8, 0].into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// Reads the first of `files`. Any other `.png` is 16 x 16, unless it is called `missing.png`.
fn load_with(files: &[(&str, &[u8])], options: &ReadOptions) -> Result<Document, ReadError> {
    let mut known: HashMap<_, _> = files.iter().map(|&(path, bytes)| (path.to_owned(), bytes.to_vec())).collect();
    let mut resolver =
        |path: &str| match path.ends_with(".png") && !path.ends_with("missing.png") && !known.contains_key(path) {
            true => Ok(picture(16, 16, image::ImageFormat::Png)),
            false => ttang_formats::Resolver::read(&mut known, path),
        };
    read(files[0].0, &mut resolver, options)
}

fn load(files: &[(&str, &str)]) -> Result<Document, ReadError> {
    load_with(&files.iter().map(|&(path, text)| (path, text.as_bytes())).collect::<Vec<_>>(), &ReadOptions::default())
}

#[track_caller]
fn open(text: &str) -> Document {
    load(&[("map", text)]).unwrap_or_else(|error| panic!("{error}"))
}

fn cells(document: &Document) -> &[u32] {
    &document.layers[0].chunks[0].cells
}
