//! Objects and their templates.

use std::rc::Rc;

use ttang::geometry::Vec2;
use ttang::tiles::{Placed, Tile};

use super::draft::{CORNER_BYTES, Draft, Space, template_object, times};
use super::node::{Node, extend_trail};
use super::properties;
use super::reader::MapReader;
use crate::document::{ID_BITS, locate};
use crate::problem::{ProblemCode, Result};
use crate::{Object, Shape, resolve};

/// An object of a map, and how to draw it if it is a tile.
pub fn read(map: &mut MapReader, node: &Node, space: Space) -> Result<(Object, Option<Placed>)> {
    let mut draft = inherited(map, node, &mut Vec::new())?;
    draft.apply(map.session, node)?;
    let Some(mut cell) = draft.object.tile else { return Ok((draft.place(space), None)) };
    if let Err(cause) = map.check_cell(cell) {
        let fault = format!("object {}: {cause}; it is not drawn", draft.object.id);
        map.session.warn(node.problem(fault).coded(ProblemCode::UnknownTile));
        // A tile object stands on its place, and a rectangle hangs from it.
        draft.object.y -= draft.object.height;
        draft.object.tile = None;
    }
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
