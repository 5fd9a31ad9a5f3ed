//! A world's files: the list of its levels, and each level as a document.

use std::collections::HashMap;
use std::io;

use super::WorldOptions;
use crate::document::quoted;
use crate::problem::{Problem, ProblemCode, ReadError};
use crate::session::Session;
use crate::tiled::world::{self, Listing};
use crate::{Codecs, Document, LevelEntry, MapFile, Properties, ReadOptions, Resolver, limits};

/// How far from the origin a level may lie, in pixels. That leaves room for its own size.
const FARTHEST: f64 = limits::REACH / 2.0;

pub struct Source {
    pub path: String,
    /// A Tiled world's own.
    pub properties: Properties,
    levels: Levels,
    /// The files that levels may share.
    files: HashMap<String, Vec<u8>>,
    /// The levels that were read while others had still to wait.
    ready: HashMap<usize, Document>,
    /// In the levels so far.
    cells: u64,
}

enum Levels {
    /// The project, and the number in it of this world's first level.
    Ldtk(MapFile, usize),
    /// Each map's path, and its file while that waits for those that it names.
    Tiled(Vec<(String, Option<MapFile>)>),
}

/// Asks the resolver for each file once.
struct Cached<'a> {
    resolver: &'a mut dyn Resolver,
    files: &'a mut HashMap<String, Vec<u8>>,
}

impl Source {
    pub fn open(
        path: &str,
        resolver: &mut dyn Resolver,
        options: &WorldOptions,
    ) -> Result<(Self, Vec<LevelEntry>), ReadError> {
        let (file, mut properties) = (MapFile::open(path, resolver)?, Properties::new());
        let no_level = |cause: String| Problem::new(path, cause).coded(ProblemCode::NoLevel);
        let (levels, entries) = match (file.tiled_root(), options.world.as_deref()) {
            (Some(_), Some(name)) => {
                return Err(no_level(format!(
                    "the world \"{name}\" was asked for, but only LDtk projects have several"
                ))
                .into());
            }
            (Some(root), None) if world::is_world(root) => {
                let maps;
                Listing { maps, properties } = world::read(root, resolver, options.maps.as_deref())?;
                let (paths, entries) = maps.into_iter().map(|(path, entry)| ((path, None), entry)).unzip();
                (Levels::Tiled(paths), entries)
            }
            (Some(_), None) => {
                let entry = LevelEntry { name: world::stem(path).into(), ..LevelEntry::default() };
                (Levels::Tiled(vec![(path.to_owned(), Some(file))]), vec![entry])
            }
            (None, wanted) => {
                let worlds = file.worlds();
                let found =
                    worlds.iter().find(|(name, levels)| wanted.map_or(!levels.is_empty(), |wanted| wanted == name));
                let Some((_, levels)) = found.filter(|(_, levels)| !levels.is_empty()).cloned() else {
                    let names = quoted(worlds.iter().map(|(name, _)| &**name));
                    let wanted = wanted.unwrap_or("");
                    return Err(no_level(format!(
                        "there is no world \"{wanted}\" with levels; the worlds are {names}"
                    ))
                    .into());
                };
                let entries = file.levels()[levels.clone()].to_vec();
                (Levels::Ldtk(file, levels.start), entries)
            }
        };
        check(path, &entries)?;
        let (files, ready) = Default::default();
        Ok((Self { path: path.to_owned(), properties, levels, files, ready, cells: 0 }, entries))
    }

    pub fn is_ldtk(&self) -> bool {
        matches!(self.levels, Levels::Ldtk(..))
    }

    /// Goes on past a level that fails, so that one attempt asks for all the files and lists all the problems.
    pub fn read(
        &mut self,
        resolver: &mut dyn Resolver,
        wanted: &[usize],
        options: &ReadOptions,
    ) -> Result<Vec<Document>, ReadError> {
        let (mut problems, files) = (Vec::new(), &mut Cached { resolver, files: &mut self.files });
        for &index in wanted {
            if self.ready.contains_key(&index) {
                continue;
            }
            let outcome = match &mut self.levels {
                Levels::Ldtk(file, first) => file.read_level(*first + index, Session::new(files, options)),
                Levels::Tiled(maps) => {
                    let (path, waiting) = &mut maps[index];
                    waiting.take().map_or_else(|| MapFile::open(path, files), Ok).and_then(|file| {
                        file.read_level(0, Session::new(files, options)).inspect_err(|_| *waiting = Some(file))
                    })
                }
            };
            match outcome {
                Ok(document) => {
                    let chunks = document.layers.iter().flat_map(|layer| &layer.chunks);
                    let cells = self.cells + chunks.map(|chunk| chunk.area.area()).sum::<u64>();
                    if cells > limits::CELLS {
                        let cause = format!("its levels pass the limit of {} cells in all", limits::CELLS);
                        return Err(Problem::new(&self.path, cause).coded(ProblemCode::Limit).into());
                    }
                    self.cells = cells;
                    self.ready.insert(index, document);
                }
                Err(error) => {
                    error.problems.into_iter().for_each(|problem| crate::session::list(&mut problems, problem))
                }
            }
        }
        if !problems.is_empty() {
            return Err(ReadError { problems });
        }
        Ok(wanted.iter().filter_map(|index| self.ready.remove(index)).collect())
    }
}

fn check(path: &str, entries: &[LevelEntry]) -> Result<(), Problem> {
    let limit = |cause: String| Problem::new(path, cause).coded(ProblemCode::Limit);
    if entries.len() > limits::LEVELS {
        return Err(limit(format!("its {} levels pass the limit of {}", entries.len(), limits::LEVELS)));
    }
    let far = entries.iter().find(|entry| !(entry.x.abs() <= FARTHEST && entry.y.abs() <= FARTHEST));
    far.map_or(Ok(()), |entry| {
        Err(limit(format!("it lies past the limit of {FARTHEST} pixels from the origin")).within("level", &entry.name))
    })
}

impl Resolver for Cached<'_> {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        if let Some(bytes) = self.files.get(path) {
            return Ok(bytes.clone());
        }
        self.resolver.read(path).inspect(|bytes| drop(self.files.insert(path.to_owned(), bytes.clone())))
    }

    fn list(&mut self, folder: &str) -> io::Result<Vec<String>> {
        self.resolver.list(folder)
    }

    fn codecs(&self) -> Codecs {
        self.resolver.codecs()
    }
}
