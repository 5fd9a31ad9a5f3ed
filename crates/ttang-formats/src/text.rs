use std::fmt::Display;
use std::sync::OnceLock;

use serde_json::error::Category;

use crate::problem::{Problem, ProblemCode, Result};

/// A text file and its name.
pub struct Text {
    pub path: String,
    pub content: String,
    /// Its path from the map's folder. Empty for the map itself.
    pub from_map: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Text {
    /// Takes UTF-8, or UTF-16 with a byte-order mark.
    pub fn decode(path: &str, bytes: &[u8]) -> Result<Self> {
        let (content, malformed) = unicode(bytes);
        let (from_map, line_starts) = Default::default();
        let text = Self { path: path.to_owned(), content, from_map, line_starts };
        let start = text.content.trim_start();
        let opens_with = |mark: &str| start.get(..mark.len()).is_some_and(|head| head.eq_ignore_ascii_case(mark));
        if malformed || start.contains('\0') {
            let at = text.content.find(['\u{fffd}', '\0']).unwrap_or(0);
            Err(text
                .problem(at, "this is not UTF-8 text: if it is a map or a tileset, save it as UTF-8")
                .coded(ProblemCode::Encoding))
        } else if start.is_empty() {
            Err(Problem::new(path, "the file is empty").coded(ProblemCode::Empty))
        } else if opens_with("<!doctype html") || opens_with("<html") {
            Err(Problem::new(path, "HTML came back: a server may answer with its index page for a missing file")
                .coded(ProblemCode::Html))
        } else {
            Ok(text)
        }
    }

    pub fn is_xml(&self) -> bool {
        self.content.trim_start().starts_with('<')
    }

    /// Where a slice of the content starts.
    pub fn offset_of(&self, part: &str) -> usize {
        part.as_ptr() as usize - self.content.as_ptr() as usize
    }

    /// A problem on the line that holds this byte.
    pub fn problem(&self, offset: usize, message: impl Display) -> Problem {
        let starts = self.line_starts.get_or_init(|| self.content.match_indices('\n').map(|(at, _)| at + 1).collect());
        Problem {
            line: Some(1 + starts.partition_point(|&start| start <= offset)),
            ..Problem::new(&self.path, message)
        }
    }

    /// A slice of the content, read as JSON.
    pub fn json<'a, T: serde::Deserialize<'a>>(&self, part: &'a str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| self.json_problem(part, &error))
    }

    /// What went wrong in reading a slice of the content as JSON.
    pub fn json_problem(&self, part: &str, error: &serde_json::Error) -> Problem {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let (code, message) = match error.classify() {
            Category::Eof => (ProblemCode::Syntax, "the file ends too early".into()),
            Category::Data => (ProblemCode::Invalid, cause.replace("f64", "a number")),
            _ => (ProblemCode::Syntax, format!("bad JSON at column {}: {cause}", error.column())),
        };
        let problem = self.problem(self.offset_of(part), message).coded(code);
        Problem { line: problem.line.map(|first| first + error.line().saturating_sub(1)), ..problem }
    }
}

/// The text, with U+FFFD for what is malformed, and whether any was. `encoding_rs` would add its tables of every legacy
/// encoding to a game's download.
fn unicode(bytes: &[u8]) -> (String, bool) {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = rest.as_chunks();
        let mut malformed = !odd.is_empty();
        let letters = char::decode_utf16(pairs.iter().map(|&pair| unit(pair)));
        let text = letters.map(|letter| letter.inspect_err(|_| malformed = true).unwrap_or('\u{fffd}')).collect();
        (text, malformed)
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => match str::from_utf8(rest) {
            Ok(text) => (text.to_owned(), false),
            Err(_) => (String::from_utf8_lossy(rest).into_owned(), true),
        },
    }
}
