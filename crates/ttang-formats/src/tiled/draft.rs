//! An object as its file gives it, before a map or a tile places it.

use serde_json::Value;
use ttang::geometry::Vec2;

use super::node::{Node, flag, name_unknown, pair};
use super::properties;
use crate::document::ID_BITS;
use crate::problem::{Result, excerpt};
use crate::session::Session;
use crate::{Object, Properties, Shape, limits};

/// Roughly what a corner of an outline takes by the time that a game has it.
pub const CORNER_BYTES: usize = 64;

/// How an object's numbers become pixels.
#[derive(Clone, Copy)]
pub struct Space {
    /// Where (0, 0) is.
    pub origin: Vec2,
    /// The size of an isometric cell. There both axes run along its sides, in units of its height.
    pub diamond: Option<Vec2>,
}

/// An object as its file gives it: what an instance starts from, and changes.
#[derive(Clone)]
pub struct Draft {
    pub object: Object,
    corners: Vec<Vec2>,
}

/// One of a tile's collision shapes.
pub fn collision_shape(session: &mut Session, node: &Node, space: Space) -> Result<Object> {
    let mut draft = Draft::default();
    if let Some(name) = node.filled("template") {
        let file = node.open(session, name, "template")?;
        session.claim_inherited(|| file.content.len(), &|message| node.problem(message))?;
        draft.apply(session, template_object(&Node::parse(&file)?)?)?;
    }
    draft.apply(session, node)?;
    Ok(draft.place(space))
}

pub fn times(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(a.x * b.x, a.y * b.y)
}

pub fn template_object<'a, 'b>(root: &'a Node<'b>) -> Result<&'a Node<'b>> {
    root.child("object").ok_or_else(|| root.problem("this is not a template: it holds no object"))
}

impl Default for Draft {
    fn default() -> Self {
        Self { object: Object { visible: true, opacity: 1.0, ..Object::default() }, corners: Vec::new() }
    }
}

impl Draft {
    /// Overrides whatever `node` gives.
    pub fn apply(&mut self, session: &mut Session, node: &Node) -> Result<()> {
        let known = ["properties", "ellipse", "capsule", "point", "polygon", "polyline", "text"];
        name_unknown(session, node, &known);
        let object = &mut self.object;
        object.id = node.count("id")?.unwrap_or(0);
        for (field, value) in [(&mut object.name, node.filled("name")), (&mut object.class, node.class())] {
            if let Some(value) = value {
                value.clone_into(field);
            }
        }
        let numbers = [&mut object.x, &mut object.y, &mut object.width, &mut object.height, &mut object.rotation];
        for (field, key) in numbers.into_iter().zip(["x", "y", "width", "height", "rotation"]) {
            *field = node.real(key)?.unwrap_or(*field);
        }
        object.opacity = node.real("opacity")?.unwrap_or(object.opacity).clamp(0.0, 1.0);
        object.visible = node.flag("visible")?.unwrap_or(object.visible);
        let cell = node.whole::<i64>("gid", i32::MIN.into(), u32::MAX.into())?.map(|cell| cell as u32);
        object.tile = cell.filter(|cell| cell & ID_BITS != 0).or(object.tile);
        object.properties.append(&mut properties::of(node)?);

        for (key, shape) in [("ellipse", Shape::Ellipse), ("capsule", Shape::Capsule), ("point", Shape::Point)] {
            if node.child(key).is_some() || node.flag(key)? == Some(true) {
                object.shape = shape;
            }
        }
        for (key, shape) in [("polygon", Shape::Polygon), ("polyline", Shape::Polyline)] {
            if let Some(list) = node.child(key) {
                (object.shape, self.corners) = (shape, corners(list)?);
            }
        }
        if let Some(text) = node.child("text") {
            session.leave_out(text.problem("text objects are not drawn; the game gets their text"));
            (object.shape, object.text) = (Shape::Text, Some(styled(text)));
        }
        Ok(())
    }

    /// Roughly the bytes that a copy takes.
    pub fn weight(&self) -> usize {
        let Object { name, class, properties, text, .. } = &self.object;
        let values: usize = text.iter().chain([properties]).map(properties::weight).sum();
        name.len() + class.len() + values + CORNER_BYTES * self.corners.len()
    }

    pub fn place(self, space: Space) -> Object {
        let mut object = self.object;
        let size = Vec2::new(object.width, object.height);
        // Before Tiled had points, a click left a rectangle of no size.
        if object.shape == Shape::Rectangle && size == Vec2::ZERO {
            object.shape = Shape::Point;
        }
        let listed = matches!(object.shape, Shape::Polygon | Shape::Polyline);
        let outline = if listed { self.corners } else { object.shape.outline(size) };
        let faces_screen = object.shape == Shape::Text;
        Vec2 { x: object.x, y: object.y } = space.origin + space.project(Vec2::new(object.x, object.y));
        object.set_outline(outline.into_iter().map(|point| if faces_screen { point } else { space.project(point) }));
        object
    }
}

impl Space {
    pub fn project(self, point: Vec2) -> Vec2 {
        self.diamond.map_or(point, |cell| Vec2::new((point.x - point.y) * cell.x / cell.y, point.x + point.y) * 0.5)
    }
}

fn corners(list: &Node) -> Result<Vec<Vec2>> {
    if !list.is_xml {
        return list.children.iter().map(|point| pair(point, "x", "y", 0.0)).collect();
    }
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.abs() <= limits::REACH);
    let corner = |text: &str| {
        let point = text.split_once(',').and_then(|(x, y)| Some(Vec2::new(number(x)?, number(y)?)));
        point.ok_or_else(|| list.problem(format!("the {} has {} where x,y should be", list.name, excerpt(text))))
    };
    list.get("points").unwrap_or("").split_whitespace().map(corner).collect()
}

fn styled(text: &Node) -> Properties {
    let typed = |key: &str, value: &str| match key {
        "pixelsize" => value.parse::<f64>().map_or(Value::Null, Value::from),
        "wrap" | "bold" | "italic" | "underline" | "strikeout" | "kerning" => flag(value).into(),
        "color" => properties::color(value),
        _ => value.into(),
    };
    let mut style: Properties = text.fields.iter().map(|(key, value)| (key.clone(), typed(key, value))).collect();
    if text.is_xml {
        style.insert("text".into(), (*text.body).into());
    }
    style
}
