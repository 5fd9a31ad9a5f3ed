//! Fetching is asynchronous and the readers are not. So JavaScript tries, fetches what was missing, and tries again.

use std::collections::{BTreeSet, HashMap};
use std::io;

use ttang_formats::{Codecs, FileKind, MapFile, Problem, Resolver, World};
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

use crate::document::RawDocument;
use crate::world::RawWorld;

/// What came for each path. One that ends in `/` is a folder, whose content is its names with `/` between them.
type Fetches = HashMap<String, Result<Vec<u8>, (io::ErrorKind, String)>>;

#[wasm_bindgen]
#[derive(Default)]
pub struct RawReader {
    files: Fetches,
    map: Option<MapFile>,
    missing: BTreeSet<String>,
    problems: Vec<Problem>,
}

#[wasm_bindgen]
impl RawReader {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn provide(&mut self, path: String, bytes: Vec<u8>) {
        self.files.insert(path, Ok(bytes));
    }

    pub fn refuse(&mut self, path: String, cause: String, is_missing: bool) {
        self.files.insert(path, Err((if is_missing { io::ErrorKind::NotFound } else { io::ErrorKind::Other }, cause)));
    }

    pub fn attempt(&mut self, path: &str, options: &str) -> Outcome<Option<RawDocument>> {
        let mut resolver = Fetched { files: &self.files, missing: &mut self.missing };
        let options = serde_json::from_str(options)?;
        let map = self.map.take().map_or_else(|| MapFile::open(path, &mut resolver), Ok);
        let outcome = map.and_then(|map| self.map.insert(map).read(&mut resolver, &options));
        Ok(outcome.map(RawDocument).map_err(|error| self.problems = error.problems).ok())
    }

    pub fn open_world(&mut self, path: &str, options: &str) -> Outcome<Option<RawWorld>> {
        let mut resolver = Fetched { files: &self.files, missing: &mut self.missing };
        let outcome = World::open(path, &mut resolver, &serde_json::from_str(options)?);
        Ok(outcome.map(RawWorld).map_err(|error| self.problems = error.problems).ok())
    }

    pub fn read_levels(&mut self, world: &mut RawWorld, levels: &[usize]) -> bool {
        let outcome = world.0.read(&mut Fetched { files: &self.files, missing: &mut self.missing }, levels);
        // The world keeps each file that it has read.
        if outcome.is_ok() {
            self.files.retain(|path, file| file.is_err() || path.ends_with('/'));
        }
        outcome.map_err(|error| self.problems = error.problems).is_ok()
    }

    pub fn forget_refusals(&mut self) {
        self.files.retain(|_, file| file.is_ok());
    }

    pub fn take_missing(&mut self) -> Vec<String> {
        std::mem::take(&mut self.missing).into_iter().collect()
    }

    pub fn levels(&self) -> Outcome<String> {
        Ok(serde_json::to_string(self.map.as_ref().map_or(&[][..], MapFile::levels))?)
    }

    pub fn problems(&self) -> Outcome<String> {
        Ok(serde_json::to_string(&self.problems)?)
    }
}

/// Reads the files that have come, and notes the rest.
struct Fetched<'a> {
    files: &'a Fetches,
    missing: &'a mut BTreeSet<String>,
}

impl Resolver for Fetched<'_> {
    fn read(&mut self, path: &str) -> io::Result<Vec<u8>> {
        match self.files.get(path) {
            Some(known) => known.clone().map_err(|(kind, cause)| io::Error::new(kind, cause)),
            None => {
                self.missing.insert(path.to_owned());
                Err(io::ErrorKind::WouldBlock.into())
            }
        }
    }

    fn list(&mut self, folder: &str) -> io::Result<Vec<String>> {
        let names = self.read(if folder.is_empty() { "./" } else { folder })?;
        Ok(String::from_utf8_lossy(&names).split('/').map(str::to_owned).collect())
    }

    fn codecs(&self) -> Codecs {
        crate::codecs::ON_DEMAND
    }
}

#[wasm_bindgen]
pub fn is_map(bytes: &[u8]) -> bool {
    FileKind::of(bytes) == Some(FileKind::Map)
}
