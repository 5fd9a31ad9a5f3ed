//! Text that comes from files, and goes to the terminal.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anyhow::{Result, bail, ensure};

use crate::system;

/// A level file's text: UTF-8, or UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!malformed, "the file is not UTF-8 text; save it as UTF-8");
    Ok(text)
}

/// Prints what a command did, once it is done.
pub fn say(lines: impl Display) {
    writeln!(system::stdout(), "{}", harmless(lines)).ok();
}

/// Prints what a command was run for. A reader that stops early, as `head` does, is no failure.
pub fn deliver(report: &str) -> Result<()> {
    match writeln!(system::stdout(), "{report}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => bail!("cannot write to the standard output: {error}"),
        _ => Ok(()),
    }
}

/// Prints lines of a warning or an error.
pub fn complain(lines: impl Display) {
    writeln!(system::stderr(), "{}", harmless(lines)).ok();
}

/// A name in a file must not be able to drive the terminal, or pass for another line.
pub fn one_line(text: &str) -> String {
    let mut line = String::new();
    for letter in text.chars() {
        if letter.is_control() { line.extend(letter.escape_default()) } else { line.push(letter) }
    }
    line
}

/// Such as "1 file" or "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn harmless(lines: impl Display) -> String {
    lines.to_string().split('\n').map(one_line).collect::<Vec<_>>().join("\n")
}
