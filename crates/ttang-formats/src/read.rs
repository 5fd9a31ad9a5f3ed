use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::problem::{Problem, ReadError, Result};
use crate::session::Session;
use crate::text::Text;
use crate::{Document, Layer, Resolver, ldtk, tiled};

/// What to read of a map.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ReadOptions {
    /// An LDtk level's name, `World/Level`, iid, or number from 0. The first level by default.
    pub level: Option<String>,
    /// Draws nothing for image layers and tile objects, and opens no image layer's picture. Objects are still read.
    pub tiles_only: bool,
}

/// What a file holds, going by its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A Tiled map or an LDtk project.
    Map,
    /// A ttang level.
    Level,
}

/// The members that tell JSON files apart.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Marks {
    json_version: Option<serde_json::Value>,
    layer_instances: Option<IgnoredAny>,
    orientation: Option<IgnoredAny>,
    tilesets: Option<IgnoredAny>,
    format: Option<serde_json::Value>,
}

/// Reads the Tiled map or LDtk project at `path`, and every file that it names. The content says which it is.
pub fn read(
    path: &str,
    resolver: &mut dyn Resolver,
    options: &ReadOptions,
) -> std::result::Result<Document, ReadError> {
    let mut session = Session::new(resolver, options);
    let outcome = document(&mut session, path).map(|document| Document {
        path: path.to_owned(),
        pictures: std::mem::take(&mut session.pictures),
        unsupported: std::mem::take(&mut session.unsupported),
        warnings: std::mem::take(&mut session.warnings),
        ..document
    });
    let mut document = session.conclude(outcome)?;
    document.layers.iter_mut().for_each(Layer::note_tiles_in_use);
    Ok(document)
}

impl FileKind {
    /// `None` for anything else, and for a file too damaged to tell.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let text = Text::decode("", bytes).ok()?;
        if text.is_xml() {
            return text.content.contains("<map").then_some(Self::Map);
        }
        match Marks::of(&text).ok()? {
            Marks { format: Some(format), .. } if format == "ttang-level" => Some(Self::Level),
            Marks { json_version: Some(_), .. } | Marks { orientation: Some(_), tilesets: Some(_), .. } => {
                Some(Self::Map)
            }
            _ => None,
        }
    }
}

impl Marks {
    fn of(text: &Text) -> Result<Self> {
        if text.content.trim_start().starts_with('{') { text.json(&text.content) } else { Ok(Self::default()) }
    }
}

fn document(session: &mut Session, path: &str) -> Result<Document> {
    let text =
        session.text(path, "map", &|message| Problem::new(path, message.replacen(&format!(" {path}"), "", 1)))?;
    match (Marks::of(&text)?, &session.options.level) {
        (Marks { json_version: Some(version), .. }, _) => ldtk::read(session, &text, version.as_str().unwrap_or("")),
        (Marks { layer_instances: Some(_), .. }, _) => {
            Err(Problem::new(path, "this is one level of an LDtk project; open the .ldtk file and name the level"))
        }
        (_, Some(level)) => {
            Err(Problem::new(path, format!("the level \"{level}\" was asked for, but only LDtk projects have levels")))
        }
        (_, None) => tiled::read(session, &text),
    }
}
