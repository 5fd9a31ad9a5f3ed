use std::mem::take;
use std::ops::Range;

use serde::Deserialize;

use crate::problem::{Problem, ProblemCode, ReadError, Result};
use crate::resolver::read_limited;
use crate::session::Session;
use crate::text::Text;
use crate::tiled::{self, Node};
use crate::{Document, LevelEntry, PictureFile, Resolver, ldtk, limits};

/// What to read of a map.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ReadOptions {
    /// An LDtk level's name, `World/Level`, iid, or number from 0. The first level by default.
    pub level: Option<String>,
    /// Draws nothing for image layers and tile objects, and opens no image layer's picture. Objects are still read.
    pub tiles_only: bool,
    /// What is done about pictures. A server needs none.
    pub pictures: Pictures,
    /// The Tiled project that has the defaults of classes. By default it is looked for beside the map. Empty for none.
    pub project: Option<String>,
}

/// How much of a map's pictures is read. Without their pixels, every tile is there and is clear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Pictures {
    /// All of them.
    #[default]
    Load,
    /// The sizes of those that are there. The others have the sizes that the map was saved with.
    Measure,
    /// Only the size of one for which the map has saved none.
    Skip,
}

/// A map's own file, parsed once, from which the map or any of its levels can be read again and again.
///
/// ```
/// # use std::collections::HashMap;
/// # let project = r#"{ "jsonVersion": "1.5.3", "defs": { "layers": [], "tilesets": [] },
/// #     "levels": [{ "identifier": "Cave", "pxWid": 64, "pxHei": 32, "layerInstances": [] }] }"#;
/// # let mut files = HashMap::from([("world.ldtk".to_owned(), project.as_bytes().to_vec())]);
/// let project = ttang_formats::MapFile::open("world.ldtk", &mut files)?;
/// for level in project.read_each(&mut files) {
///     assert_eq!(level?.name, "Cave");
/// }
/// # Ok::<(), ttang_formats::ReadError>(())
/// ```
pub struct MapFile(Parsed);

self_cell::self_cell! {
    struct Parsed {
        owner: Text,
        #[covariant]
        dependent: Opened,
    }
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
    MapFile::open(path, resolver)?.read(resolver, options)
}

impl MapFile {
    /// Reads and parses the file at `path`, and none that it names.
    pub fn open(path: &str, resolver: &mut dyn Resolver) -> std::result::Result<Self, ReadError> {
        let bytes = read_limited(resolver, path)
            .map_err(|cause| Problem::new(path, format!("cannot read the map: {cause}")).reading(path, &cause))?;
        Ok(Self(Parsed::try_new(Text::decode(path, &bytes)?, open)?))
    }

    /// Reads the files that it names, and makes the document.
    pub fn read(&self, resolver: &mut dyn Resolver, options: &ReadOptions) -> std::result::Result<Document, ReadError> {
        let index = match (self.0.borrow_dependent(), options.level.as_deref()) {
            (Opened::Ldtk(levels), wanted) => levels.choose(wanted)?,
            (Opened::Tiled(_), None) => 0,
            (Opened::Tiled(root), Some(level)) => {
                let cause = format!("the level \"{level}\" was asked for, but only LDtk projects have levels");
                return Err(Problem::new(&root.file.path, cause).coded(ProblemCode::NoLevel).into());
            }
        };
        self.read_listed(index, Session::new(resolver, options))
    }

    /// The levels of an LDtk project, whether or not they can be read. A Tiled map has none.
    pub fn levels(&self) -> &[LevelEntry] {
        if let Opened::Ldtk(levels) = self.0.borrow_dependent() { &levels.entries } else { &[] }
    }

    /// Reads every level of an LDtk project in turn. A Tiled map is one level.
    pub fn read_each(
        &self,
        resolver: &mut dyn Resolver,
    ) -> impl Iterator<Item = std::result::Result<Document, ReadError>> {
        let count = self.levels().len().max(1);
        (0..count).map(move |index| self.read_listed(index, Session::new(resolver, &ReadOptions::default())))
    }

    /// Whether it is a Tiled `.world`, which only [`load_world`](crate::load_world) and its like read.
    pub fn is_tiled_world(&self) -> bool {
        self.tiled_root().is_some_and(tiled::world::is_world)
    }

    pub(crate) fn tiled_root(&self) -> Option<&Node<'_>> {
        if let Opened::Tiled(root) = self.0.borrow_dependent() { Some(root) } else { None }
    }

    /// The name of each world of an LDtk project, and which of the levels are in it.
    pub(crate) fn worlds(&self) -> &[(String, Range<usize>)] {
        if let Opened::Ldtk(levels) = self.0.borrow_dependent() { &levels.worlds } else { &[] }
    }

    fn read_listed(&self, index: usize, session: Session) -> std::result::Result<Document, ReadError> {
        Ok(Document { levels: self.levels().to_vec(), ..self.read_level(index, session)? })
    }

    /// The document has no list of levels.
    pub(crate) fn read_level(&self, index: usize, mut session: Session) -> std::result::Result<Document, ReadError> {
        let outcome = match self.0.borrow_dependent() {
            Opened::Ldtk(levels) => levels.read(&mut session, index),
            Opened::Tiled(root) => tiled::read(&mut session, root),
        };
        let (pictures, unsupported, warnings) =
            (take(&mut session.pictures), take(&mut session.unsupported), take(&mut session.warnings));
        let path = self.0.borrow_owner().path.clone();
        let outcome = outcome.map(|document| Document { path, pictures, unsupported, warnings, ..document });
        for problem in outcome.iter().flat_map(Document::missing_pictures) {
            session.keep::<()>(Err(problem));
        }
        let mut document = session.conclude(outcome)?;
        let absent = document.pictures.iter().filter_map(PictureFile::absence).take(limits::PROBLEMS);
        for problem in absent {
            let warning = Problem { message: format!("{}; nothing draws it", problem.message), ..problem.clone() };
            if !document.warnings.contains(&warning) {
                document.warnings.push(warning);
            }
        }
        Ok(document)
    }
}

fn open(file: &Text) -> Result<Opened<'_>> {
    let root = Node::parse(file)?;
    if let Some(version) = root.get(tiled::LDTK_MARK) {
        ldtk::Levels::parse(file, version).map(Opened::Ldtk)
    } else if root.child("layerInstances").is_some() {
        Err(Problem::new(&file.path, "this is one level of an LDtk project; open the .ldtk file and name the level")
            .coded(ProblemCode::NotAMap))
    } else {
        Ok(Opened::Tiled(root))
    }
}
