use std::fmt;
use std::ops::Deref;

use crate::geometry::Vec2;

/// One thing that is wrong with a level, and where.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// What kind of thing, for a program to act on or to translate.
    pub kind: ProblemKind,
    /// The value at fault, such as `points[2].x`. Empty for the file as a whole.
    pub path: String,
    /// The cause, in English.
    pub message: String,
    /// Its place in the text, if the level was being read from text.
    pub text: Option<TextPlace>,
    /// The column and row of the cell at fault.
    pub cell: Option<(i32, i32)>,
    /// Its place in the world.
    pub position: Option<Vec2>,
    /// Which point or zone lies outside.
    pub index: Option<usize>,
}

/// A place in a text. Both count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextPlace {
    /// The line.
    pub line: usize,
    /// The character in that line.
    pub column: usize,
}

/// The kinds of [`Problem`]. Only the last five can be found in a well-formed draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ProblemKind {
    /// The text is not JSON.
    Json,
    /// The text is a web page.
    Html,
    /// The file, or its grid, is past a limit.
    TooLarge,
    /// `format` names something else.
    Format,
    /// `version` is newer than this library.
    Version,
    /// A key that is needed is absent.
    Missing,
    /// A key appears twice in one object.
    Duplicate,
    /// A value has the wrong type or is out of range.
    Value,
    /// `cells` disagrees with `columns` or `rows`.
    Size,
    /// A character in `cells` is not a cell.
    UnknownCell,
    /// There are more problems than [`Problems::MOST`].
    TooMany,
    /// `section` is empty.
    NoSection,
    /// The start is outside the world.
    StartOutside,
    /// The start is in a wall.
    StartInWall,
    /// A point is outside the world.
    PointOutside,
    /// A zone is wholly outside the world.
    ZoneOutside,
}

/// Everything that is wrong with a level, in the order of the file. It is a slice of at least one [`Problem`].
#[derive(Clone, Debug, PartialEq)]
pub struct Problems(pub(super) Vec<Problem>);

impl ProblemKind {
    /// The name that JavaScript and `--json` output use.
    pub const fn code(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Html => "html",
            Self::TooLarge => "too-large",
            Self::Format => "format",
            Self::Version => "version",
            Self::Missing => "missing",
            Self::Duplicate => "duplicate",
            Self::Value => "value",
            Self::Size => "size",
            Self::UnknownCell => "unknown-cell",
            Self::TooMany => "too-many",
            Self::NoSection => "no-section",
            Self::StartOutside => "start-outside",
            Self::StartInWall => "start-in-wall",
            Self::PointOutside => "point-outside",
            Self::ZoneOutside => "zone-outside",
        }
    }
}

impl Problem {
    pub(super) fn new(kind: ProblemKind, path: &str, message: String) -> Self {
        Self { kind, path: path.to_owned(), message, text: None, cell: None, position: None, index: None }
    }
}

impl Problems {
    /// The most problems listed for one text. One more then says that the list was cut.
    pub const MOST: usize = 1000;
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(TextPlace { line, column }) = self.text {
            write!(formatter, "line {line}, column {column}: ")?;
        }
        formatter.write_str(&self.message)
    }
}

/// One problem a line.
impl fmt::Display for Problems {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let gap = |index| if index == 0 { "" } else { "\n" };
        self.iter().enumerate().try_for_each(|(index, problem)| write!(formatter, "{}{problem}", gap(index)))
    }
}

impl std::error::Error for Problems {}

impl Deref for Problems {
    type Target = [Problem];

    fn deref(&self) -> &[Problem] {
        &self.0
    }
}

impl From<Problems> for Vec<Problem> {
    fn from(problems: Problems) -> Self {
        problems.0
    }
}
