use std::fmt;

use serde::Serialize;

/// Something wrong with a file, or something in it that is not supported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// The file, as the resolver names it.
    pub file: String,
    /// The line, counted from 1, where it is known.
    pub line: Option<usize>,
    /// The cell's column and row, where one cell is at fault.
    pub cell: Option<[i32; 2]>,
    /// The cause, with the offending value.
    pub message: String,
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
        Self { file: file.to_owned(), line: None, cell: None, message: message.to_string() }
    }

    /// Says which part of the file it is in, such as `layer "Ground"`.
    pub(crate) fn within(self, kind: &str, name: &str) -> Self {
        Self { message: format!("{kind} \"{name}\": {}", self.message), ..self }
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
