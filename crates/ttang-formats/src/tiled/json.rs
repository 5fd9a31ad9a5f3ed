//! JSON as a [`Node`] tree. An array of numbers stays text, which the cell reader takes as CSV.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::node::Node;
use crate::limits;
use crate::problem::{Result, excerpt};
use crate::text::Text;

pub fn parse(file: &Text) -> Result<Node<'_>> {
    let content = file.content.trim_start();
    if !content.starts_with('{') {
        let start = excerpt(content.lines().next().unwrap_or(""));
        return Err(file.problem(
            file.offset_of(content),
            format!("this is neither XML nor a JSON object: it starts with {start}"),
        ));
    }
    node(file, String::new(), content, 0)
}

fn node<'a>(file: &'a Text, name: String, json: &'a str, depth: usize) -> Result<Node<'a>> {
    let mut parent = Node { body: json.into(), ..Node::new(file, file.offset_of(json), name, false) };
    if depth == limits::DEPTH {
        return Err(parent.problem(format!("values nest past the limit of {}", limits::DEPTH)));
    }
    let members: Vec<(String, &RawValue)> = match json.strip_prefix('[') {
        None => file.json::<BTreeMap<_, _>>(json)?.into_iter().collect(),
        Some(items) if !items.trim_start().starts_with('{') => Vec::new(),
        Some(_) => file.json::<Vec<_>>(json)?.into_iter().map(|item| (String::new(), item)).collect(),
    };
    for (key, value) in members {
        let value = value.get();
        match value.as_bytes()[0] {
            b'{' | b'[' => parent.children.push(node(file, key, value, depth + 1)?),
            b'"' => parent.fields.push((key, file.json::<String>(value)?.into())),
            b'n' => {}
            _ => parent.fields.push((key, value.into())),
        }
    }
    Ok(parent)
}
