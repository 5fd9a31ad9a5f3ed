//! Custom properties, as the JSON values that their types mean.

use serde_json::Value;

use super::node::{Node, flag, whole};
use crate::Properties;
use crate::problem::{Result, excerpt};

/// The properties of a map, layer, tileset, tile or object.
pub fn of(owner: &Node) -> Result<Properties> {
    let mut properties = Properties::new();
    for list in owner.children.iter().filter(|child| child.name == "properties") {
        properties.append(&mut read(list)?);
    }
    Ok(properties)
}

pub fn read(list: &Node) -> Result<Properties> {
    if list.is_xml {
        return list.each("property", "").map(|property| Ok((property.text("name"), typed(property)?))).collect();
    }
    // Before Tiled 1.2 they were one object.
    Ok(match list.file.json(&list.file.content[list.offset..][..list.body.len()])? {
        Value::Array(entries) => entries.into_iter().map(entry).collect(),
        Value::Object(members) => members,
        _ => Properties::new(),
    })
}

fn entry(mut property: Value) -> (String, Value) {
    let mut value = property.get_mut("value").map_or(Value::Null, Value::take);
    if let (Some("list"), Value::Array(items)) = (property["type"].as_str(), &mut value) {
        items.iter_mut().filter(|item| item.get("value").is_some()).for_each(|item| *item = entry(item.take()).1);
    }
    (property["name"].as_str().unwrap_or("").to_owned(), value)
}

fn typed(property: &Node) -> Result<Value> {
    let text = property.get("value").unwrap_or(&property.body);
    let kind = property.get("type").unwrap_or("string");
    let number = if text.trim().is_empty() { "0" } else { text.trim() };
    let value = match kind {
        "int" | "object" => whole(number).map(Value::from),
        "float" => number.parse().ok().and_then(serde_json::Number::from_f64).map(Value::from),
        "bool" => flag(number).map(Value::from),
        "class" => Some(of(property)?.into()),
        "list" => Some(property.each("item", "").map(typed).collect::<Result<Vec<_>>>()?.into()),
        _ => Some(text.into()),
    };
    let refuse = || property.problem(format!("{} is not of the type {kind}", excerpt(text)));
    value.ok_or_else(|| refuse().within("property", &property.text("name")))
}
