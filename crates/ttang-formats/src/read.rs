use std::mem::take;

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

enum Opened {
    Tiled(Text),
    Ldtk(ldtk::Levels),
}

/// The members that tell JSON files apart.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Marks {
    json_version: Option<serde_json::Value>,
    layer_instances: Option<IgnoredAny>,
    layers: Option<IgnoredAny>,
    cells: Option<IgnoredAny>,
    section: Option<IgnoredAny>,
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
    let outcome = open(&mut session, path).and_then(|opened| match (opened, options.level.as_deref()) {
        (Opened::Ldtk(levels), wanted) => levels.read(&mut session, levels.choose(wanted)?),
        (Opened::Tiled(text), None) => tiled::read(&mut session, &text),
        (_, Some(level)) => {
            Err(Problem::new(path, format!("the level \"{level}\" was asked for, but only LDtk projects have levels")))
        }
    });
    finish(session, path, outcome)
}

/// Reads every level of an LDtk project in turn, parsing the project once. A Tiled map is one level.
pub fn read_each(
    path: &str,
    resolver: &mut dyn Resolver,
    each: &mut dyn FnMut(std::result::Result<Document, ReadError>),
) {
    let options = ReadOptions::default();
    let mut session = Session::new(resolver, &options);
    match open(&mut session, path) {
        Ok(Opened::Ldtk(levels)) => {
            for index in 0..levels.entries.len() {
                let mut session = Session::new(resolver, &options);
                let outcome = levels.read(&mut session, index);
                each(finish(session, path, outcome));
            }
        }
        Ok(Opened::Tiled(text)) => {
            let outcome = tiled::read(&mut session, &text);
            each(finish(session, path, outcome));
        }
        Err(problem) => each(Err(problem.into())),
    }
}

impl FileKind {
    /// `None` for anything else. A damaged file is known by the keys that are left.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let text = Text::decode("", bytes).ok()?;
        if text.is_xml() {
            return (text.content.contains("<map") && text.content.contains("tilewidth")).then_some(Self::Map);
        }
        let has_keys = |keys: [&str; 2]| keys.iter().all(|key| text.content.contains(&format!("\"{key}\"")));
        match Marks::of(&text) {
            Ok(Marks { format: Some(format), .. }) if format == ttang::level::FORMAT => Some(Self::Level),
            Ok(Marks { cells: Some(_), section: Some(_), .. }) => Some(Self::Level),
            Ok(Marks { json_version: Some(_), .. } | Marks { tilesets: Some(_), layers: Some(_), .. }) => {
                Some(Self::Map)
            }
            Err(_) if has_keys(["format", ttang::level::FORMAT]) => Some(Self::Level),
            Err(_) if has_keys(["layers", "infinite"]) || has_keys(["layers", "tilelayer"]) => Some(Self::Map),
            _ => None,
        }
    }
}

impl Marks {
    fn of(text: &Text) -> Result<Self> {
        if text.content.trim_start().starts_with('{') { text.json(&text.content) } else { Ok(Self::default()) }
    }
}

fn open(session: &mut Session, path: &str) -> Result<Opened> {
    let text =
        session.text(path, "map", &|message| Problem::new(path, message.replacen(&format!(" {path}"), "", 1)))?;
    match Marks::of(&text)? {
        Marks { json_version: Some(version), .. } => {
            ldtk::Levels::parse(&text, version.as_str().unwrap_or("")).map(Opened::Ldtk)
        }
        Marks { layer_instances: Some(_), .. } => {
            Err(Problem::new(path, "this is one level of an LDtk project; open the .ldtk file and name the level"))
        }
        _ => Ok(Opened::Tiled(text)),
    }
}

fn finish(mut session: Session, path: &str, outcome: Result<Document>) -> std::result::Result<Document, ReadError> {
    let (pictures, unsupported, warnings) =
        (take(&mut session.pictures), take(&mut session.unsupported), take(&mut session.warnings));
    let mut document =
        Document { path: path.to_owned(), pictures, unsupported, warnings, ..session.conclude(outcome)? };
    document.layers.iter_mut().for_each(Layer::note_tiles_in_use);
    Ok(document)
}
