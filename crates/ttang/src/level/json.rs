//! JSON values as slices of the file, so that each knows its place and can be saved as it was written.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// The text of one sound JSON value, with no space around it.
#[derive(Clone, Copy)]
pub(super) struct Json<'a>(pub &'a str);

impl<'a> Json<'a> {
    pub fn parse(text: &'a str) -> Result<Self, serde_json::Error> {
        serde_json::from_str::<&RawValue>(text).map(|raw| Self(raw.get()))
    }

    pub fn number(self) -> Option<f64> {
        serde_json::from_str(self.0).ok()
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        let inner = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if inner.contains('\\') { serde_json::from_str(self.0).ok().map(Cow::Owned) } else { Some(inner.into()) }
    }

    /// An object's keys and values, in order.
    pub fn members(self) -> Option<Vec<(Cow<'a, str>, Self)>> {
        let parts = serde_json::Deserializer::from_str(self.0).deserialize_map(Parts).ok()?;
        parts.chunks(2).map(|pair| Some((pair[0].text()?, pair[1]))).collect()
    }

    /// An array's values.
    pub fn items(self) -> Option<Vec<Self>> {
        serde_json::Deserializer::from_str(self.0).deserialize_seq(Parts).ok()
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
}

/// A string as JSON.
pub(super) fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

/// Collects an array's values, or an object's keys and values in turn.
struct Parts;

impl<'a> Visitor<'a> for Parts {
    type Value = Vec<Json<'a>>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object or an array")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut parts = Vec::new();
        while let Some(item) = items.next_element::<&RawValue>()? {
            parts.push(Json(item.get()));
        }
        Ok(parts)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        let mut parts = Vec::new();
        while let Some((key, value)) = members.next_entry::<&RawValue, &RawValue>()? {
            parts.extend([Json(key.get()), Json(value.get())]);
        }
        Ok(parts)
    }
}
