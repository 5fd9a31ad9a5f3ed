//! XML as a [`Node`] tree. A DOCTYPE is skipped, so no DTD is fetched and no entity of its own is expanded.

use std::borrow::Cow;

use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::node::Node;
use crate::limits;
use crate::problem::{ProblemCode, Result};
use crate::text::Text;

pub fn parse(file: &Text) -> Result<Node<'_>> {
    let mut reader = Reader::from_str(&file.content);
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut root) = (Vec::<Node>::new(), None);
    loop {
        let offset = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| match error {
            quick_xml::Error::Syntax(_) => file
                .problem(offset, format!("the file ends too early or is damaged: {error}"))
                .coded(ProblemCode::Syntax),
            _ => file.problem(offset, format!("bad XML: {error}")).coded(ProblemCode::Syntax),
        })?;
        let text = match event {
            Event::Start(_) if root.is_some() => {
                return Err(file.problem(offset, "bad XML: a second root element").coded(ProblemCode::Syntax));
            }
            Event::Start(_) if open.len() == limits::DEPTH => {
                return Err(file
                    .problem(offset, format!("elements nest past the limit of {}", limits::DEPTH))
                    .coded(ProblemCode::Limit));
            }
            Event::Start(start) => {
                open.push(element(file, offset, &start)?);
                continue;
            }
            Event::End(_) => {
                match (open.pop(), open.last_mut()) {
                    (Some(child), Some(parent)) => adopt(parent, child),
                    (closed, _) => root = closed,
                }
                continue;
            }
            Event::Text(text) if text.contains('\r') => text.xml10_content(),
            Event::Text(text) => text.into_inner(),
            Event::CData(text) => text.xml10_content(),
            Event::GeneralRef(name) => entity(&name).ok_or_else(|| {
                file.problem(offset, format!("bad XML: unknown entity &{};", &*name)).coded(ProblemCode::Syntax)
            })?,
            Event::Eof => {
                let unclosed =
                    open.last().map_or("there is no element".into(), |node| format!("<{}> is open", node.name));
                return root.ok_or_else(|| {
                    file.problem(offset, format!("the file ends too early: {unclosed}")).coded(ProblemCode::Syntax)
                });
            }
            _ => continue,
        };
        match open.last_mut() {
            Some(node) if node.body.is_empty() => node.body = text,
            Some(node) if node.children.is_empty() => node.body.to_mut().push_str(&text),
            _ => {}
        }
    }
}

fn element<'a>(file: &'a Text, offset: usize, start: &BytesStart) -> Result<Node<'a>> {
    let mut node = Node::new(file, offset, start.name().local_name().as_ref().to_owned(), true);
    let refuse = |error: &dyn std::fmt::Display| {
        file.problem(offset, format!("bad XML in <{}>: {error}", start.name().0)).coded(ProblemCode::Syntax)
    };
    for attribute in start.attributes() {
        let attribute = attribute.map_err(|error| refuse(&error))?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| refuse(&error))?;
        node.fields.push((attribute.key.0.to_owned(), value.into_owned().into()));
    }
    Ok(node)
}

/// Cells written as `<tile gid>` become the parent's CSV, since a node for each would take fifty times the memory.
fn adopt<'a>(parent: &mut Node<'a>, child: Node<'a>) {
    if child.name == "tile" && matches!(&*parent.name, "data" | "chunk") {
        parent.body.to_mut().extend([child.filled("gid").unwrap_or("0"), ","]);
    } else {
        parent.children.push(child);
    }
}

fn entity(name: &BytesRef) -> Option<Cow<'static, str>> {
    match name.resolve_char_ref().ok()? {
        Some(letter) => Some(letter.to_string().into()),
        None => quick_xml::escape::resolve_predefined_entity(name).map(Cow::Borrowed),
    }
}
