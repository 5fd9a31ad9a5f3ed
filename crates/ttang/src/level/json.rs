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
        if let Opened::Number(number) = self.open(|first| first == b'-' || first.is_ascii_digit())? {
            Some(number)
        } else {
            None
        }
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        let inner = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if !inner.contains('\\') {
            return Some(inner.into());
        }
        if let Opened::Text(text) = self.open(|_| true)? { Some(text.into()) } else { None }
    }

    /// An object's keys and values, in order.
    pub fn members(self) -> Option<Vec<(Cow<'a, str>, Self)>> {
        let parts = self.parts(b'{')?;
        parts.chunks(2).map(|pair| Some((pair[0].text()?, pair[1]))).collect()
    }

    /// An array's values.
    pub fn items(self) -> Option<Vec<Self>> {
        self.parts(b'[')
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

    fn parts(self, bracket: u8) -> Option<Vec<Self>> {
        if let Opened::Parts(parts) = self.open(|first| first == bracket)? { Some(parts) } else { None }
    }

    /// Reads the outermost layer, if the first byte is of the wanted kind.
    fn open(self, wanted: impl Fn(u8) -> bool) -> Option<Opened<'a>> {
        wanted(self.0.as_bytes()[0]).then(|| serde_json::Deserializer::from_str(self.0).deserialize_any(Opener).ok())?
    }
}

/// A string as JSON.
pub(super) fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

enum Opened<'a> {
    Number(f64),
    Text(String),
    /// An array's values, or an object's keys and values in turn.
    Parts(Vec<Json<'a>>),
    Other,
}

/// Accepts every kind of value. Wording "wrong type" errors would put 12 KB of float tables in the download.
struct Opener;

impl<'a> Visitor<'a> for Opener {
    type Value = Opened<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Opened::Other)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self::Value, E> {
        Ok(Opened::Other)
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Opened::Number(number as f64))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Opened::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Opened::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Opened::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut parts = Vec::new();
        while let Some(item) = items.next_element::<&RawValue>()? {
            parts.push(Json(item.get()));
        }
        Ok(Opened::Parts(parts))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        let mut parts = Vec::new();
        while let Some((key, value)) = members.next_entry::<&RawValue, &RawValue>()? {
            parts.extend([Json(key.get()), Json(value.get())]);
        }
        Ok(Opened::Parts(parts))
    }
}
