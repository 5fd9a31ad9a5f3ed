use std::mem::take;

use serde::Deserialize;

use crate::problem::{Problem, ReadError, Result};
use crate::session::Session;
use crate::text::Text;
use crate::tiled::{self, Node};
use crate::{Document, Resolver, ldtk};

/// What to read of a map.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ReadOptions {
    /// An LDtk level's name, `World/Level`, iid, or number from 0. The first level by default.
    pub level: Option<String>,
    /// Draws nothing for image layers and tile objects, and opens no image layer's picture. Objects are still read.
    pub tiles_only: bool,
}

enum Opened<'a> {
    Tiled(Node<'a>),
    Ldtk(ldtk::Levels<'a>),
}

/// Reads the Tiled map or LDtk project at `path`, and every file that it names. The content says which it is.
pub fn read(
    path: &str,
    resolver: &mut dyn Resolver,
    options: &ReadOptions,
) -> std::result::Result<Document, ReadError> {
    let mut session = Session::new(resolver, options);
    let file = text(&mut session, path)?;
    let outcome = match (open(&file)?, options.level.as_deref()) {
        (Opened::Ldtk(levels), wanted) => levels.read(&mut session, levels.choose(wanted)?),
        (Opened::Tiled(root), None) => tiled::read(&mut session, &root),
        (_, Some(level)) => {
            Err(Problem::new(path, format!("the level \"{level}\" was asked for, but only LDtk projects have levels")))
        }
    };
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
    let file = text(&mut session, path);
    match file.as_ref().map_err(Problem::clone).and_then(open) {
        Ok(Opened::Ldtk(levels)) => {
            for index in 0..levels.entries.len() {
                let mut session = Session::new(resolver, &options);
                let outcome = levels.read(&mut session, index);
                each(finish(session, path, outcome));
            }
        }
        Ok(Opened::Tiled(root)) => {
            let outcome = tiled::read(&mut session, &root);
            each(finish(session, path, outcome));
        }
        Err(problem) => each(Err(problem.into())),
    }
}

fn text(session: &mut Session, path: &str) -> Result<Text> {
    session.text(path, "map", &|message| Problem::new(path, message.replacen(&format!(" {path}"), "", 1)))
}

fn open(file: &Text) -> Result<Opened<'_>> {
    let root = Node::parse(file)?;
    if let Some(version) = root.get("jsonVersion") {
        ldtk::Levels::parse(file, version).map(Opened::Ldtk)
    } else if root.child("layerInstances").is_some() {
        Err(Problem::new(&file.path, "this is one level of an LDtk project; open the .ldtk file and name the level"))
    } else {
        Ok(Opened::Tiled(root))
    }
}

fn finish(mut session: Session, path: &str, outcome: Result<Document>) -> std::result::Result<Document, ReadError> {
    let (pictures, unsupported, warnings) =
        (take(&mut session.pictures), take(&mut session.unsupported), take(&mut session.warnings));
    Ok(Document { path: path.to_owned(), pictures, unsupported, warnings, ..session.conclude(outcome)? })
}
