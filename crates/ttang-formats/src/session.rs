use std::collections::HashMap;
use std::io::ErrorKind;

use base64::Engine;

use crate::problem::{Problem, ProblemCode, ReadError, Result};
use crate::resolver::{find_in_any_case, read_limited};
use crate::text::Text;
use crate::{Codecs, PictureFile, Pictures, ReadOptions, Resolver, limits};

/// What reading one map gathers, whatever its format.
///
/// A reader goes on past a faulty part. So one attempt lists every problem, and asks for every file that it can know
/// of, which lets a browser fetch them together.
pub struct Session<'a> {
    pub options: &'a ReadOptions,
    pub pictures: Vec<PictureFile>,
    pub unsupported: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// Whether the resolver has yet to fetch a file. The attempt will be repeated, so cells need not be decoded.
    pub is_waiting: bool,
    resolver: &'a mut dyn Resolver,
    problems: Vec<Problem>,
    picture_indices: HashMap<(String, Option<[u8; 3]>), usize>,
    failures: usize,
    cells: u64,
    pixels: u64,
    inherited: usize,
}

/// Makes a problem at the place that names a file.
pub type Blame<'a> = &'a dyn Fn(String) -> Problem;

impl<'a> Session<'a> {
    pub fn new(resolver: &'a mut dyn Resolver, options: &'a ReadOptions) -> Self {
        let (pictures, unsupported, warnings, problems, picture_indices) = Default::default();
        Self {
            options,
            pictures,
            unsupported,
            warnings,
            is_waiting: false,
            resolver,
            problems,
            picture_indices,
            failures: 0,
            cells: 0,
            pixels: 0,
            inherited: 0,
        }
    }

    /// A text file. `role` says what it should be, such as "tileset".
    pub fn text(&mut self, path: &str, role: &str, blame: Blame) -> Result<Text> {
        Text::decode(path, &self.bytes(path, role, blame)?)
    }

    /// The index of the picture in a file or a `data:` URL. `saved_size` is its width and height as the map has them.
    ///
    /// With that size, a file that is unwanted or cannot be had becomes a blank picture, and is judged by
    /// [`Document::missing_pictures`](crate::Document::missing_pictures) once it is known what is drawn.
    pub fn picture(
        &mut self,
        path: &str,
        color_key: Option<[u8; 3]>,
        saved_size: Option<[u32; 2]>,
        blame: Blame,
    ) -> Result<usize> {
        let key = (path.to_owned(), color_key);
        if let Some(&index) = self.picture_indices.get(&key) {
            return Ok(index);
        }
        let (wanted, saved_size) = (self.options.pictures, saved_size.filter(|size| !size.contains(&0)));
        let picture = match saved_size.filter(|_| wanted == Pictures::Skip) {
            Some(size) => PictureFile::blank(path, size, None),
            None => match (self.open_picture(path, color_key, blame), saved_size) {
                (Ok(picture), _) if wanted == Pictures::Load => picture,
                (Ok(picture), _) => PictureFile::blank(path, [picture.width, picture.height], None),
                (Err(_), Some(size)) if wanted != Pictures::Load && !self.is_waiting => {
                    PictureFile::blank(path, size, None)
                }
                (Err(problem), Some(size)) if self.is_absent(&problem) => PictureFile::blank(path, size, Some(problem)),
                (Err(problem), _) => return Err(problem),
            },
        };
        let index = self.add_picture(picture, blame)?;
        self.picture_indices.insert(key, index);
        Ok(index)
    }

    /// Whether the problem is that a file cannot be had at all, which a map may be able to do without.
    pub fn is_absent(&self, problem: &Problem) -> bool {
        use ProblemCode::{Html, MissingFile, PictureFormat, Unreadable};
        !self.is_waiting && matches!(problem.code, MissingFile | Unreadable | Html | PictureFormat)
    }

    /// The names in a folder, or none if it cannot be listed.
    pub fn list(&mut self, folder: &str) -> Vec<String> {
        let names = self.resolver.list(folder);
        self.is_waiting |= names.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
        names.unwrap_or_default()
    }

    pub fn codecs(&self) -> Codecs {
        self.resolver.codecs()
    }

    /// Returns its index.
    pub fn add_picture(&mut self, picture: PictureFile, blame: Blame) -> Result<usize> {
        self.pixels = self.pixels.saturating_add(u64::from(picture.width) * u64::from(picture.height));
        if self.pixels > limits::PIXELS {
            return Err(blame(format!("the map's pictures pass the limit of {} pixels in all", limits::PIXELS))
                .coded(ProblemCode::Limit));
        }
        self.pictures.push(picture);
        Ok(self.pictures.len() - 1)
    }

    /// Counts cells that are about to be stored.
    pub fn claim_cells(&mut self, columns: u32, rows: u32, blame: Blame) -> Result<usize> {
        let count = u64::from(columns) * u64::from(rows);
        self.cells = self.cells.saturating_add(count);
        if self.cells > limits::CELLS {
            return Err(blame(format!("{columns} x {rows} cells pass the limit of {} in all layers", limits::CELLS))
                .coded(ProblemCode::Limit));
        }
        Ok(count as usize)
    }

    /// Counts bytes that are about to be copied from a template, a tile or a group.
    pub fn claim_inherited(&mut self, bytes: impl FnOnce() -> usize, blame: Blame) -> Result<()> {
        // Past the limit, even measuring them again and again would take too long.
        if self.inherited <= limits::INHERITED {
            self.inherited = self.inherited.saturating_add(bytes());
        }
        if self.inherited > limits::INHERITED {
            let limit = limits::INHERITED >> 20;
            return Err(blame(format!(
                "what is copied from templates, tiles and groups passes the limit of {limit} MiB"
            ))
            .coded(ProblemCode::Limit));
        }
        Ok(())
    }

    /// The value, or `None` with the problem recorded.
    pub fn keep<T>(&mut self, outcome: Result<T>) -> Option<T> {
        self.failures += usize::from(outcome.is_err());
        outcome.map_err(|problem| list(&mut self.problems, problem)).ok()
    }

    /// How many problems there have been, listed or not.
    pub fn problem_count(&self) -> usize {
        self.failures
    }

    /// Names a feature that is left out, once a file.
    pub fn leave_out(&mut self, feature: Problem) {
        if !self.unsupported.iter().any(|known| (&known.file, &known.message) == (&feature.file, &feature.message)) {
            list(&mut self.unsupported, feature.coded(ProblemCode::Unsupported));
        }
    }

    pub fn warn(&mut self, warning: Problem) {
        list(&mut self.warnings, warning);
    }

    /// The value, unless any problem has been recorded.
    pub fn conclude<T>(mut self, outcome: Result<T>) -> std::result::Result<T, ReadError> {
        match self.keep(outcome) {
            Some(value) if self.problems.is_empty() => Ok(value),
            _ => Err(ReadError { problems: self.problems }),
        }
    }

    fn open_picture(&mut self, path: &str, color_key: Option<[u8; 3]>, blame: Blame) -> Result<PictureFile> {
        let codecs = self.codecs();
        match path.strip_prefix("data:").and_then(|url| url.split_once("base64,")) {
            Some((_, text)) => base64(text)
                .and_then(|bytes| {
                    PictureFile::open_with("embedded", bytes, color_key, codecs).map_err(|problem| problem.message)
                })
                .map_err(|cause| blame(format!("embedded picture: {cause}"))),
            None => PictureFile::open_with(path, self.bytes(path, "picture", blame)?, color_key, codecs),
        }
    }

    fn bytes(&mut self, path: &str, role: &str, blame: Blame) -> Result<Vec<u8>> {
        let mut read = read_limited(self.resolver, path);
        if read.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            match find_in_any_case(self.resolver, path) {
                Ok(Some(found)) => {
                    read = read_limited(self.resolver, &found);
                    let fault = format!("the {role} {path} is called {found}; most servers tell letter cases apart");
                    self.warn(Problem {
                        subject: Some(path.to_owned()),
                        ..blame(fault).coded(ProblemCode::LetterCase)
                    });
                }
                Ok(None) => {}
                Err(waiting) => read = Err(waiting),
            }
        }
        self.is_waiting |= read.as_ref().is_err_and(|error| error.kind() == ErrorKind::WouldBlock);
        read.map_err(|cause| blame(format!("cannot read the {role} {path}: {cause}")).reading(path, &cause))
    }
}

/// Decodes base64 that may be wrapped, indented or unpadded.
pub fn base64(text: &str) -> std::result::Result<Vec<u8>, String> {
    let letters: Vec<u8> = text.bytes().filter(|&byte| !byte.is_ascii_whitespace() && byte != b'=').collect();
    base64::prelude::BASE64_STANDARD_NO_PAD.decode(letters).map_err(|error| format!("the base64 is damaged: {error}"))
}

/// Adds a problem unless it is there already, or the list is full.
pub fn list(problems: &mut Vec<Problem>, problem: Problem) {
    if problems.len() < limits::PROBLEMS && !problems.contains(&problem) {
        problems.push(problem);
    }
}
