//! JSON as a [`Node`] tree, in one pass. Only the map's structure becomes nodes: any other array or object stays text,
//! so cells are read as CSV. It stops at the `jsonVersion` of an LDtk project, which has a reader of its own.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::node::Node;
use crate::limits;
use crate::problem::{ProblemCode, Result, excerpt};
use crate::text::Text;

/// The member that only an LDtk project has.
pub const LDTK_MARK: &str = "jsonVersion";

/// The keys whose values become nodes with children.
const STRUCTURE: [&str; 21] = [
    "layers",
    "chunks",
    "objects",
    "object",
    "polygon",
    "polyline",
    "text",
    "tilesets",
    "tileset",
    "tileoffset",
    "grid",
    "tiles",
    "objectgroup",
    "animation",
    "wangsets",
    "wangtiles",
    "colors",
    "edgecolors",
    "cornercolors",
    "terrains",
    "transformations",
];

pub fn parse(file: &Text) -> Result<Node<'_>> {
    let content = file.content.trim_start();
    let offset = file.offset_of(content);
    if !content.starts_with('{') {
        let start = excerpt(content.lines().next().unwrap_or(""));
        return Err(file
            .problem(offset, format!("this is neither XML nor a JSON object: it starts with {start}"))
            .coded(ProblemCode::NotAMap));
    }
    let mut input = serde_json::Deserializer::from_str(content);
    let mut root = Node::new(file, offset, String::new(), false);
    let outcome = Filler { node: &mut root, depth: 0 }.deserialize(&mut input).and_then(|_| input.end());
    match outcome {
        Err(error) if root.get(LDTK_MARK).is_none() => Err(file.json_problem(content, &error)),
        _ => Ok(root),
    }
}

/// Fills a node from an object or an array, and says whether the value was one rather than null.
struct Filler<'a, 'b> {
    node: &'b mut Node<'a>,
    depth: usize,
}

impl<'a> DeserializeSeed<'a> for Filler<'a, '_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'a>>(self, input: D) -> std::result::Result<bool, D::Error> {
        if self.depth == limits::DEPTH {
            return Err(D::Error::custom(format!("values nest past the limit of {}", limits::DEPTH)));
        }
        input.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Filler<'a, '_> {
    type Value = bool;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "an object or a list")
    }

    fn visit_unit<E>(self) -> std::result::Result<bool, E> {
        Ok(false)
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> std::result::Result<bool, A::Error> {
        loop {
            let mut item = Node::new(self.node.file, self.node.offset, String::new(), false);
            match items.next_element_seed(Filler { node: &mut item, depth: self.depth + 1 })? {
                Some(is_there) => self.node.children.extend(is_there.then_some(item)),
                None => return Ok(true),
            }
        }
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> std::result::Result<bool, A::Error> {
        let (Self { node, depth }, mut is_first) = (self, true);
        while (depth > 0 || node.fields.last().is_none_or(|(name, _)| name != LDTK_MARK))
            && let Some(key) = members.next_key::<&RawValue>()?
        {
            let (file, offset) = (node.file, node.file.offset_of(key.get()));
            if std::mem::take(&mut is_first) {
                node.offset = file.content[..offset].rfind('{').unwrap_or(offset);
            }
            let name: String = serde_json::from_str(key.get()).map_err(A::Error::custom)?;
            // Before Tiled 1.2, "tiles" was an object with a tile under each number.
            if node.name == "tiles" || (node.name != "text" && STRUCTURE.contains(&&*name)) {
                let mut child = Node::new(file, offset, name, false);
                let is_there = members.next_value_seed(Filler { node: &mut child, depth: depth + 1 })?;
                node.children.extend(is_there.then_some(child));
                continue;
            }
            let value = members.next_value::<&RawValue>()?.get();
            match value.as_bytes()[0] {
                b'{' | b'[' => {
                    node.children
                        .push(Node { body: value.into(), ..Node::new(file, file.offset_of(value), name, false) });
                }
                b'"' if value.contains('\\') => {
                    node.fields.push((name, serde_json::from_str::<String>(value).map_err(A::Error::custom)?.into()));
                }
                b'"' => node.fields.push((name, value[1..value.len() - 1].into())),
                b'n' => {}
                _ => node.fields.push((name, value.into())),
            }
        }
        Ok(true)
    }
}
