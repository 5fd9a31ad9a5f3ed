use std::borrow::Cow;

use anyhow::{Result, ensure};

/// A level file's text: UTF-8, or UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!malformed, "the file is not UTF-8 text; save it as UTF-8");
    Ok(text)
}
