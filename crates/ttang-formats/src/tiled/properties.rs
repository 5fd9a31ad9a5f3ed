//! Custom properties, as the JSON values that their types mean.

use serde_json::Value;

use super::node::{Node, flag, whole};
use crate::document::{css_color, parse_color};
use crate::problem::{Result, excerpt};
use crate::text::Text;
use crate::{Properties, resolve};

/// Holds the class of a property's value, until [`project::apply`](super::project::apply) takes it out.
pub const CLASS_KEY: &str = "\0class";

/// The properties of a map, layer, tileset, tile or object.
pub fn of(owner: &Node) -> Result<Properties> {
    let mut properties = Properties::new();
    for list in owner.children.iter().filter(|child| child.name == "properties") {
        properties.append(&mut read(list)?);
    }
    Ok(properties)
}

fn read(list: &Node) -> Result<Properties> {
    if list.is_xml {
        return list.each("property", "").map(|property| Ok((property.text("name"), typed(property)?))).collect();
    }
    let named = |entry: Value| (entry["name"].as_str().unwrap_or("").to_owned(), value_of(entry, list.file));
    Ok(match list.json()? {
        Value::Array(entries) => entries.into_iter().map(named).collect(),
        // Before Tiled 1.2 they were one object.
        Value::Object(members) => members,
        _ => Properties::new(),
    })
}

/// The value of a JSON property, or of an item of a list.
pub fn value_of(mut entry: Value, holder: &Text) -> Value {
    let value = entry.get_mut("value").map_or(Value::Null, Value::take);
    match (entry["type"].as_str(), value) {
        (Some("file"), Value::String(name)) => file(&name, holder),
        (Some("color"), Value::String(text)) => color(&text),
        (_, value @ (Value::Array(_) | Value::Object(_))) => {
            of_class(untyped(value, holder), entry["propertytype"].as_str())
        }
        (_, value) => value,
    }
}

fn of_class(mut value: Value, class: Option<&str>) -> Value {
    if let Some((members, class)) = value.as_object_mut().zip(class) {
        members.insert(CLASS_KEY.into(), class.into());
    }
    value
}

/// A list, a class, or a member of a class. JSON gives no type for a member, so a colour is known by its form.
fn untyped(value: Value, holder: &Text) -> Value {
    let item = |item: Value| if item.get("value").is_some() { value_of(item, holder) } else { item };
    match value {
        Value::Array(items) => items.into_iter().map(item).collect(),
        Value::Object(members) => {
            members.into_iter().map(|(name, value)| (name, untyped(value, holder))).collect::<Properties>().into()
        }
        Value::String(text) if text.len() == 9 && text.starts_with('#') => color(&text),
        value => value,
    }
}

/// Tiled writes alpha first, and CSS reads it last. A colour that is not set stays empty.
pub fn color(text: &str) -> Value {
    parse_color(text).map_or_else(|| text.into(), |color| css_color(color).into())
}

/// A tileset or a template names files from its own folder, and a game knows only the map's.
fn file(name: &str, holder: &Text) -> Value {
    if name.is_empty() || holder.from_map.is_empty() { name.into() } else { resolve(&holder.from_map, name).into() }
}

fn typed(property: &Node) -> Result<Value> {
    let text = property.get("value").unwrap_or(&property.body);
    let kind = property.get("type").unwrap_or("string");
    let number = if text.trim().is_empty() { "0" } else { text.trim() };
    let value = match kind {
        "int" | "object" => whole(number).map(Value::from),
        "float" => number.parse().ok().and_then(serde_json::Number::from_f64).map(Value::from),
        "bool" => flag(number).map(Value::from),
        "file" => Some(file(text, property.file)),
        "color" => Some(color(text)),
        "class" => Some(of_class(of(property)?.into(), property.get("propertytype"))),
        "list" => Some(property.each("item", "").map(typed).collect::<Result<Vec<_>>>()?.into()),
        _ => Some(text.into()),
    };
    let refuse = || property.problem(format!("{} is not of the type {kind}", excerpt(text)));
    value.ok_or_else(|| refuse().within("property", &property.text("name")))
}

/// Roughly the bytes that a copy takes.
pub fn weight(properties: &Properties) -> usize {
    properties.iter().map(|(name, value)| name.len() + value_weight(value)).sum()
}

pub fn value_weight(value: &Value) -> usize {
    64 + match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(value_weight).sum(),
        Value::Object(members) => weight(members),
        _ => 0,
    }
}
