use std::borrow::Cow;

use super::json::{Json, Scalars, quoted};
use crate::geometry::{Rect, Vec2};

/// The background picture, which is stretched over the world.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LevelImage {
    /// Its file, relative to the level file.
    pub src: Option<String>,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Keys that the format does not know.
    pub extra: Properties,
}

/// A named place, such as where a monster appears.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LevelPoint {
    /// Need not be unique.
    pub name: String,
    /// What the game should put there.
    pub kind: Option<String>,
    /// In world units.
    pub position: Vec2,
    /// The game's own values.
    pub properties: Properties,
    /// Keys that the format does not know.
    pub extra: Properties,
}

/// A named rectangle, such as an exit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Zone {
    /// Need not be unique.
    pub name: String,
    /// In world units.
    pub rect: Rect,
    /// The game's own values.
    pub properties: Properties,
    /// Keys that the format does not know.
    pub extra: Properties,
}

/// Keys with JSON values, kept in order and as they were written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Properties(pub(super) Vec<(String, String)>);

impl LevelImage {
    /// A picture of this size in pixels.
    pub fn new(src: Option<String>, width: u32, height: u32) -> Self {
        Self { src, width, height, extra: Properties::default() }
    }

    /// The width and height.
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.width.into(), self.height.into())
    }
}

impl Zone {
    /// The section that it leads to, if it is an exit: its `to` property.
    pub fn exit(&self) -> Option<String> {
        self.properties.text("to")
    }
}

impl Properties {
    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each key, with its value as JSON.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, json)| (key.as_str(), json.as_str()))
    }

    /// A key's value as JSON. Of a repeated key the last counts, as in JavaScript.
    pub fn json(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|(known, _)| known == key).map(|(_, json)| json.as_str())
    }

    /// A key's value, if it is a string.
    pub fn text(&self, key: &str) -> Option<String> {
        Json(self.json(key)?).text(Scalars::default()).map(String::from)
    }

    /// A key's value, if it is a number.
    pub fn number(&self, key: &str) -> Option<f64> {
        Json(self.json(key)?).number(Scalars::default())
    }

    /// Sets a key to a string.
    pub fn set_text(&mut self, key: &str, text: &str) {
        self.put(key, quoted(text));
    }

    /// Sets a key to any value, given as JSON.
    pub fn set_json(&mut self, key: &str, json: &str) -> Result<(), serde_json::Error> {
        Json::parse(json).map(|value| self.put(key, value.0.to_owned()))
    }

    /// Gives a key another name, in place of any that has it. The value keeps its place and its spelling.
    pub fn rename(&mut self, key: &str, new_key: &str) {
        if key != new_key && self.json(key).is_some() {
            self.remove(new_key);
            self.0.iter_mut().filter(|(known, _)| known == key).for_each(|(known, _)| *known = new_key.to_owned());
        }
    }

    /// Removes a key, if it is there.
    pub fn remove(&mut self, key: &str) {
        self.0.retain(|(known, _)| known != key);
    }

    /// The members of a JSON object, or `None` if the text is not one.
    pub fn from_json(object: &str) -> Option<Self> {
        Self::of(Json::parse(object).ok()?, Scalars::default())
    }

    pub(super) fn of(object: Json, scalars: Scalars) -> Option<Self> {
        object.members(scalars).map(Self::from_members)
    }

    pub(super) fn from_members(members: Vec<(Cow<str>, Json)>) -> Self {
        Self(members.iter().map(|(key, value)| (key.as_ref().into(), value.0.into())).collect())
    }

    fn put(&mut self, key: &str, json: String) {
        match self.0.iter_mut().rfind(|(known, _)| known == key) {
            Some((_, value)) => *value = json,
            None => self.0.push((key.to_owned(), json)),
        }
    }
}
