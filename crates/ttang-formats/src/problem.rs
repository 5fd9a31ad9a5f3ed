use std::{fmt, io};

use serde::Serialize;

/// Something wrong with a file, or something in it that is not supported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// The kind of cause, for a program to act on or to put into another language.
    pub code: ProblemCode,
    /// The file, as the resolver names it.
    pub file: String,
    /// The line, counted from 1, where it is known.
    pub line: Option<usize>,
    /// The cell's column and row, where one cell is at fault.
    pub cell: Option<[i32; 2]>,
    /// The cause, with the offending value.
    pub message: String,
    /// The path of the file that cannot be read, or else the name of the layer, tileset or level at fault.
    pub subject: Option<String>,
}

/// The kinds of [`Problem`]. A message may be reworded; a code keeps its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ProblemCode {
    /// A file is not there.
    MissingFile,
    /// A file cannot be read, for another reason.
    Unreadable,
    /// A file has nothing in it.
    Empty,
    /// A web page came in place of a file.
    Html,
    /// A text file is not UTF-8.
    Encoding,
    /// The XML or JSON is malformed or cut short.
    Syntax,
    /// The file is of another kind, such as a tileset.
    NotAMap,
    /// The project is from a version of LDtk that is not read.
    Version,
    /// No one level has the name asked for.
    NoLevel,
    /// A picture is not in a format that is read.
    PictureFormat,
    /// A picture is damaged or cut short.
    PictureDamaged,
    /// A layer's cells cannot be decoded, or are too few or too many.
    LayerData,
    /// A cell or an object uses a tile that no tileset has.
    UnknownTile,
    /// A tileset's picture is not the size that it was saved with.
    TilesetResized,
    /// A file was found only under a name in another letter case, which most servers would not find.
    LetterCase,
    /// A level of a world is partly left out, since one of another depth lies over it.
    Overlap,
    /// Collision was guessed where the rule is silent.
    Guess,
    /// Something is past a limit.
    Limit,
    /// A feature is left out.
    Unsupported,
    /// Any other fault. The message says which.
    Invalid,
}

/// Why a map cannot be read: every problem found, up to a hundred.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
pub struct ReadError {
    /// Never empty.
    pub problems: Vec<Problem>,
}

pub(crate) type Result<T> = std::result::Result<T, Problem>;

impl Problem {
    /// A problem with no line or cell.
    pub fn new(file: &str, message: impl fmt::Display) -> Self {
        let (file, message) = (file.to_owned(), message.to_string());
        Self { code: ProblemCode::Invalid, file, line: None, cell: None, message, subject: None }
    }

    /// Says which kind of problem it is.
    pub(crate) fn coded(self, code: ProblemCode) -> Self {
        Self { code, ..self }
    }

    /// Says that the problem is a failure to read the file at `path`.
    pub(crate) fn reading(self, path: &str, cause: &io::Error) -> Self {
        let code = match cause.kind() {
            io::ErrorKind::NotFound => ProblemCode::MissingFile,
            io::ErrorKind::FileTooLarge => ProblemCode::Limit,
            _ => ProblemCode::Unreadable,
        };
        Self { code, subject: Some(path.to_owned()), ..self }
    }

    /// Says which part of the file it is in, such as `layer "Ground"`.
    pub(crate) fn within(self, kind: &str, name: &str) -> Self {
        let subject = self.subject.or_else(|| Some(name.to_owned()));
        Self { message: format!("{kind} \"{name}\": {}", self.message), subject, ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(out, ":{line}")?;
        }
        write!(out, ": {}", self.message)
    }
}

impl std::error::Error for Problem {}

impl From<Problem> for ReadError {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem] }
    }
}

/// The start of a value, for a message.
pub(crate) fn excerpt(value: &str) -> String {
    match value.char_indices().nth(40) {
        Some((end, _)) => format!("\"{}…\"", &value[..end]),
        None => format!("\"{value}\""),
    }
}
