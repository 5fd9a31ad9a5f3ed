use std::fmt;

use serde::Serialize;

/// One thing that `check` has to say about a file.
#[derive(Clone, PartialEq, Serialize)]
pub struct Finding {
    pub file: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
    /// The column and row.
    pub cell: Option<[i32; 2]>,
    pub severity: Severity,
    /// The kind of finding, for tools.
    pub code: &'static str,
    pub message: String,
}

/// Only errors make a file unsound.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

impl Finding {
    pub fn error(file: &str, code: &'static str, message: impl fmt::Display) -> Self {
        let (file, message) = (file.to_owned(), format!("{message:#}"));
        Self { file, line: None, column: None, cell: None, severity: Severity::Error, code, message }
    }

    pub fn of_map(problem: ttang_formats::Problem, severity: Severity, code: &'static str) -> Self {
        Self { line: problem.line, cell: problem.cell, severity, ..Self::error(&problem.file, code, problem.message) }
    }

    pub fn of_level(file: &str, problem: &ttang::level::Problem) -> Self {
        let (line, column) = problem.text.map(|place| (place.line, place.column)).unzip();
        Self {
            line,
            column,
            cell: problem.cell.map(Into::into),
            ..Self::error(file, problem.kind.code(), &problem.message)
        }
    }
}

/// As compilers write it, so that editors can jump to the place.
impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let place: String = [self.line, self.column].iter().flatten().map(|number| format!(":{number}")).collect();
        let severity = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        out.write_str(&crate::text::one_line(&format!("{}{place}: {severity}: {}", self.file, self.message)))
    }
}
