//! JSON values as slices of the file, so that each knows its place and can be saved as it was written.

use std::borrow::Cow;
use std::fmt;

use serde::de::Visitor;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// What turns the text of one sound JSON number or string into its value. By default that is `serde_json`.
///
/// A host that has a JSON parser of its own can lend it to [`super::Level::parse_with`]. Exact decimal conversion then
/// stays out of the program, which counts in a download.
#[derive(Clone, Copy, Debug)]
pub struct Scalars {
    /// Gives the nearest `f64`, or anything that is not finite if there is none.
    pub number: fn(&str) -> f64,
    /// Is given the quotes too. Half of a surrogate pair becomes U+FFFD.
    pub string: fn(&str) -> String,
}

/// The text of one sound JSON value, with no space around it.
#[derive(Clone, Copy)]
pub(super) struct Json<'a>(pub &'a str);

impl Default for Scalars {
    fn default() -> Self {
        Self {
            number: |json| serde_json::from_str(json).unwrap_or(f64::NAN),
            string: |json| serde_json::Deserializer::from_str(json).deserialize_bytes(Lossy).unwrap_or_default(),
        }
    }
}

impl<'a> Json<'a> {
    pub fn parse(text: &'a str) -> Result<Self, serde_json::Error> {
        serde_json::from_str::<&RawValue>(text).map(|raw| Self(raw.get()))
    }

    pub fn number(self, scalars: Scalars) -> Option<f64> {
        let is_number = matches!(self.0.as_bytes()[0], b'-' | b'0'..=b'9');
        is_number.then(|| (scalars.number)(self.0)).filter(|number| number.is_finite())
    }

    pub fn text(self, scalars: Scalars) -> Option<Cow<'a, str>> {
        let inner = self.0.strip_prefix('"')?.strip_suffix('"')?;
        Some(if inner.as_bytes().contains(&b'\\') { (scalars.string)(self.0).into() } else { inner.into() })
    }

    /// An object's keys and values, in order.
    pub fn members(self, scalars: Scalars) -> Option<Vec<(Cow<'a, str>, Self)>> {
        let (mut rest, mut members) = (self.0.strip_prefix('{')?, Vec::new());
        while let Some(key) = Self::next(&mut rest) {
            members.push((key.text(scalars)?, Self::next(&mut rest)?));
        }
        Some(members)
    }

    /// An array's values.
    pub fn items(self) -> Option<Vec<Self>> {
        let (mut rest, mut items) = (self.0.strip_prefix('[')?, Vec::new());
        while let Some(item) = Self::next(&mut rest) {
            items.push(item);
        }
        Some(items)
    }

    /// The value as a message names it.
    pub fn describe(self) -> &'a str {
        match self.0.as_bytes()[0] {
            b'{' => "an object",
            b'[' => "an array",
            _ if self.0.len() <= 60 => self.0,
            b'"' => "a long string",
            _ => "a long number",
        }
    }

    /// Takes a value, and the comma, colon or bracket after it, from what is left of a sound array or object. Asking
    /// the parser for the whole container would link in its number conversion, for the wording of "wrong type" errors.
    fn next(rest: &mut &'a str) -> Option<Self> {
        let text = Some(rest.trim_ascii_start()).filter(|text| text.len() > 1)?;
        let value = <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(text)).ok()?.get();
        *rest = text.get(value.len()..)?.trim_ascii_start().get(1..)?;
        Some(Self(value))
    }
}

/// A string as JSON.
pub(super) fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

/// Reads a string as bytes, since JSON allows half of a surrogate pair and the parser refuses that as text.
struct Lossy;

impl Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        // Such a half is three bytes, of which the first is 0xED, and each is a fault of its own.
        let mark = |fault: &[u8]| if fault == [0xed] { "\u{fffd}" } else { "" };
        Ok(bytes.utf8_chunks().flat_map(|chunk| [chunk.valid(), mark(chunk.invalid())]).collect())
    }
}
