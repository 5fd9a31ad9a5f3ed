//! One tree for TMX and JSON, so that one reader serves both.

use std::borrow::Cow;
use std::fmt::Display;

use ttang::geometry::Vec2;

use crate::problem::{Problem, Result, excerpt};
use crate::session::Session;
use crate::text::Text;
use crate::{limits, resolve};

/// An XML element, or a JSON object or array under the name of its key.
pub struct Node<'a> {
    pub file: &'a Text,
    /// Where it starts in the file, in bytes.
    pub offset: usize,
    pub name: String,
    /// Attributes, or members that are neither objects nor arrays.
    pub fields: Vec<(String, Cow<'a, str>)>,
    /// An element's text, or the JSON of a value that was not taken apart.
    pub body: Cow<'a, str>,
    pub children: Vec<Node<'a>>,
    pub is_xml: bool,
}

impl<'a> Node<'a> {
    pub fn parse(file: &'a Text) -> Result<Self> {
        if file.is_xml() { super::xml::parse(file) } else { super::json::parse(file) }
    }

    pub fn new(file: &'a Text, offset: usize, name: String, is_xml: bool) -> Self {
        Self { file, offset, name, fields: Vec::new(), body: Cow::Borrowed(""), children: Vec::new(), is_xml }
    }

    pub fn problem(&self, message: impl Display) -> Problem {
        self.file.problem(self.offset, message)
    }

    /// The file that it names. `role` says what that should be, such as "tileset".
    pub fn open(&self, session: &mut Session, name: &str, role: &str) -> Result<Text> {
        let mut file = session.text(&resolve(&self.file.path, name), role, &|message| self.problem(message))?;
        file.from_map = resolve(&self.file.from_map, name);
        Ok(file)
    }

    /// A JSON value that was not taken apart.
    pub fn json<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        self.file.json(&self.file.content[self.offset..][..self.body.len()])
    }

    /// What kind of file this is the root of, or what kind of layer it is, if it says.
    pub fn kind(&self) -> Option<&str> {
        if self.is_xml { Some(&self.name) } else { self.get("type") }
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The elements called `element`, or the items of the array called `array`.
    pub fn each(&self, element: &'static str, array: &str) -> impl Iterator<Item = &Self> {
        let holder = if self.is_xml { Some(self) } else { self.child(array) };
        holder.into_iter().flat_map(|holder| &holder.children).filter(move |item| !item.is_xml || item.name == element)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.fields.iter().find(|(name, _)| name == key).map(|(_, value)| &**value)
    }

    /// A field that is there and not blank.
    pub fn filled(&self, key: &str) -> Option<&str> {
        self.get(key).filter(|value| !value.trim().is_empty())
    }

    pub fn text(&self, key: &str) -> String {
        self.get(key).unwrap_or("").to_owned()
    }

    /// Tiled 1.9 wrote `class` where other versions write `type`.
    pub fn class(&self) -> Option<&str> {
        self.filled("class").or_else(|| self.filled("type"))
    }

    /// A distance, factor or angle.
    pub fn real(&self, key: &str) -> Result<Option<f64>> {
        let expected = || format!("a number within ±{}", limits::REACH);
        self.read(key, expected, |value| value.parse().ok().filter(|number: &f64| number.abs() <= limits::REACH))
    }

    /// `6.0` is a whole number.
    pub fn whole<T: TryFrom<i64>>(&self, key: &str, least: i64, most: i64) -> Result<Option<T>> {
        let expected = || format!("a whole number from {least} to {most}");
        self.read(key, expected, |value| whole(value).filter(|n| (least..=most).contains(n))?.try_into().ok())
    }

    pub fn count(&self, key: &str) -> Result<Option<u32>> {
        self.whole(key, 0, i32::MAX.into())
    }

    pub fn required<T: TryFrom<i64>>(&self, key: &str, least: i64, most: i64) -> Result<T> {
        self.whole(key, least, most)?.ok_or_else(|| self.problem(format!("{key} is missing")))
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        self.read(key, || "true or false, or 1 or 0".into(), flag)
    }

    /// `#RRGGBB` or `#AARRGGBB`, as red, green, blue and alpha.
    pub fn color(&self, key: &str) -> Result<Option<[u8; 4]>> {
        self.read(key, || "a colour, #RRGGBB or #AARRGGBB".into(), crate::document::parse_color)
    }

    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let expected = || format!("one of {}", choices.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", "));
        self.read(key, expected, |value| choices.iter().find(|(name, _)| *name == value).map(|&(_, choice)| choice))
    }

    fn read<T>(
        &self,
        key: &str,
        expected: impl Fn() -> String,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let refuse = |found: String| self.problem(format!("{key} must be {}, not {found}", expected()));
        match self.filled(key) {
            Some(value) => parse(value.trim()).map(Some).ok_or_else(|| refuse(excerpt(value))),
            None if !self.is_xml && self.child(key).is_some() => Err(refuse("a list or an object".into())),
            None => Ok(None),
        }
    }
}

pub fn whole(text: &str) -> Option<i64> {
    text.parse::<f64>().ok().filter(|number| number.fract() == 0.0).map(|number| number as i64)
}

pub fn flag(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "true" => Some(true),
        "0" | "false" => Some(false),
        _ => None,
    }
}

/// Two numbers that go together.
pub fn pair(node: &Node, x: &str, y: &str, default: f64) -> Result<Vec2> {
    Ok(Vec2::new(node.real(x)?.unwrap_or(default), node.real(y)?.unwrap_or(default)))
}

/// Names the elements of `node` that are not among the `known`.
pub fn name_unknown(session: &mut Session, node: &Node, known: &[&str]) {
    for child in node.children.iter().filter(|child| child.is_xml && !known.contains(&&*child.name)) {
        session.leave_out(child.problem(format!("<{}> in <{}> is not supported", child.name, node.name)));
    }
}

/// Adds `path` to the files that led to it, unless it is among them.
pub fn extend_trail(trail: &mut Vec<String>, path: &str, namer: &Node) -> Result<()> {
    let repeats = trail.iter().any(|earlier| earlier == path);
    trail.push(path.to_owned());
    if repeats || trail.len() > limits::DEPTH {
        return Err(namer.problem(format!("the references make a cycle: {}", trail[..trail.len().min(8)].join(" -> "))));
    }
    Ok(())
}
