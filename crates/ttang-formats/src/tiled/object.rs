//! Objects and their templates.

use std::rc::Rc;

use serde_json::Value;
use ttang::geometry::Vec2;
use ttang::tiles::{Placed, Tile};

use super::map::MapReader;
use super::node::{Node, flag};
use super::{properties, tileset};
use crate::document::{ID_BITS, locate};
use crate::problem::{ProblemCode, Result, excerpt};
use crate::session::Session;
use crate::{Object, Properties, Shape, limits, resolve};

/// Roughly what a corner of an outline takes by the time that a game has it.
const CORNER_BYTES: usize = 64;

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
    object: Object,
    corners: Vec<Vec2>,
}

/// An object of a map, and how to draw it if it is a tile.
pub fn read(map: &mut MapReader, node: &Node, space: Space) -> Result<(Object, Option<Placed>)> {
    let mut draft = inherited(map, node, &mut Vec::new())?;
    draft.apply(map.session, node)?;
    let Some(mut cell) = draft.object.tile else { return Ok((draft.place(space), None)) };
    map.check_cell(cell).map_err(|cause| {
        node.problem(format!("object {}: {cause}", draft.object.id)).coded(ProblemCode::UnknownTile)
    })?;
    let Some((tileset, number)) = locate(&map.tilesets, cell) else { return Ok((draft.place(space), None)) };

    let mut object = draft.object;
    if let Some(tile) = tileset.tiles.get(&number) {
        let shapes = || tile.shapes.iter().map(|shape| CORNER_BYTES * shape.points.len()).sum::<usize>();
        let weight = || tile.class.len() + properties::weight(&tile.properties) + shapes();
        map.session.claim_inherited(weight, &|message| node.problem(message))?;
        let own = std::mem::replace(&mut object.properties, tile.properties.clone());
        object.properties.extend(own);
        if object.class.is_empty() {
            object.class.clone_from(&tile.class);
        }
    }
    let natural = tileset.image(number).map_or(Vec2::ZERO, |image| image.size());
    let or_natural = |given: f64, natural: f64| if given == 0.0 { natural } else { given.abs() };
    let full = Vec2::new(or_natural(object.width, natural.x), or_natural(object.height, natural.y));
    let mut scale = Vec2::new(full.x / natural.x, full.y / natural.y);
    if tileset.keeps_aspect {
        scale = Vec2::new(1.0, 1.0) * scale.x.min(scale.y);
    }
    let size = times(natural, scale);
    let mut anchor = tileset.anchor.unwrap_or(Vec2::new(if space.diamond.is_some() { 0.5 } else { 0.0 }, 1.0));
    // A negative size mirrors the tile about its anchor.
    for (length, share, flip) in
        [(object.width, &mut anchor.x, Tile::FLIP_X), (object.height, &mut anchor.y, Tile::FLIP_Y)]
    {
        if length < 0.0 {
            (*share, cell) = (1.0 - *share, cell ^ flip);
        }
    }
    let corner = times(tileset.offset, scale) - times(anchor, full) + (full - size) * 0.5;
    Vec2 { x: object.x, y: object.y } = space.origin + space.project(Vec2::new(object.x, object.y));
    (object.shape, object.tile, object.width, object.height) = (Shape::Tile, Some(cell), full.x, full.y);
    object.set_outline(Shape::Tile.outline(size).into_iter().map(|point| point + corner));
    let (position, rotation, opacity) = (Vec2::new(object.x, object.y), object.rotation, object.opacity);
    let placed = Placed { tile: Tile(cell), position, size: Some(full), pivot: anchor, rotation, opacity };
    Ok((object, (full.x.min(full.y) >= 0.01).then_some(placed)))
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

/// Two numbers that go together.
pub fn pair(node: &Node, x: &str, y: &str, default: f64) -> Result<Vec2> {
    Ok(Vec2::new(node.real(x)?.unwrap_or(default), node.real(y)?.unwrap_or(default)))
}

pub fn times(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(a.x * b.x, a.y * b.y)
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

/// What the object's template gives it. Each template is read once.
fn inherited(map: &mut MapReader, node: &Node, trail: &mut Vec<String>) -> Result<Draft> {
    let Some(name) = node.filled("template") else { return Ok(Draft::default()) };
    let path = resolve(&node.file.path, name);
    let known = match map.templates.get(&path) {
        Some(known) => known.clone(),
        None => {
            let read = extend_trail(trail, &path, node).and_then(|()| template(map, node, name, trail)).map(Rc::new);
            map.templates.insert(path, read.clone());
            read
        }
    };
    let draft = known?;
    map.session.claim_inherited(|| draft.weight(), &|message| node.problem(message))?;
    Ok(Rc::unwrap_or_clone(draft))
}

fn template(map: &mut MapReader, namer: &Node, name: &str, trail: &mut Vec<String>) -> Result<Draft> {
    let file = namer.open(map.session, name, "template")?;
    let root = Node::parse(&file)?;
    let node = template_object(&root)?;
    let mut draft = inherited(map, node, trail)?;
    draft.apply(map.session, node)?;
    // A template numbers its tile by a tileset reference of its own.
    if let Some(cell) = draft.object.tile.filter(|_| node.get("gid").is_some()) {
        let reference = root.child("tileset").ok_or_else(|| node.problem("the template has a tile and no tileset"))?;
        let number = (cell & ID_BITS).checked_sub(reference.count("firstgid")?.unwrap_or(1));
        let number = number.ok_or_else(|| {
            node.problem(format!("tile id {} is in no tileset", cell & ID_BITS)).coded(ProblemCode::UnknownTile)
        })?;
        draft.object.tile = Some(cell & !ID_BITS | map.id_in(reference, number)?);
    }
    Ok(draft)
}

fn template_object<'a, 'b>(root: &'a Node<'b>) -> Result<&'a Node<'b>> {
    root.child("object").ok_or_else(|| root.problem("this is not a template: it holds no object"))
}

impl Default for Draft {
    fn default() -> Self {
        Self { object: Object { visible: true, opacity: 1.0, ..Object::default() }, corners: Vec::new() }
    }
}

impl Draft {
    /// Overrides whatever `node` gives.
    fn apply(&mut self, session: &mut Session, node: &Node) -> Result<()> {
        let known = ["properties", "ellipse", "capsule", "point", "polygon", "polyline", "text"];
        tileset::name_unknown(session, node, &known);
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
    fn weight(&self) -> usize {
        let Object { name, class, properties, text, .. } = &self.object;
        let values: usize = text.iter().chain([properties]).map(properties::weight).sum();
        name.len() + class.len() + values + CORNER_BYTES * self.corners.len()
    }

    fn place(self, space: Space) -> Object {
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
    fn project(self, point: Vec2) -> Vec2 {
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
        _ => value.into(),
    };
    let mut style: Properties = text.fields.iter().map(|(key, value)| (key.clone(), typed(key, value))).collect();
    if text.is_xml {
        style.insert("text".into(), (*text.body).into());
    }
    style
}
