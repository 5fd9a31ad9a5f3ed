//! Layers of every kind, and the groups that hold them.

use std::collections::BTreeSet;

use ttang::geometry::{CellRect, Vec2};
use ttang::tiles::{Placed, Tile};

use super::draft::{Space, times};
use super::node::{Node, name_unknown, pair};
use super::reader::MapReader;
use super::{cells, object, properties, tileset};
use crate::document::ID_BITS;
use crate::problem::{Problem, ProblemCode, Result};
use crate::{Chunk, Group, Layer, LayerKind, Tileset};

/// How far a cell may be from the origin, in cells.
const FARTHEST: i64 = 1 << 28;

/// Adds the layers in a map or a group. `parent` holds what the groups around them add up to.
pub fn read_all(map: &mut MapReader, holder: &Node, parent: &Layer) {
    let list = if holder.is_xml { Some(holder) } else { holder.child("layers") };
    for node in list.into_iter().flat_map(|list| &list.children) {
        let outcome = read(map, node, parent).map_err(|problem| problem.within("layer", &node.text("name")));
        map.session.keep(outcome);
    }
}

fn read(map: &mut MapReader, node: &Node, parent: &Layer) -> Result<()> {
    let kind = match node.kind() {
        Some("layer" | "tilelayer" | "group") => LayerKind::Tiles,
        Some("objectgroup") => LayerKind::Objects,
        Some("imagelayer") => LayerKind::Image,
        Some("properties" | "tileset" | "editorsettings") => return Ok(()),
        Some(other)
            if ["data", "chunks", "objects"].iter().any(|key| node.child(key).is_some())
                || node.filled("data").is_some() =>
        {
            let kinds = if node.is_xml { "layer or objectgroup" } else { "tilelayer or objectgroup" };
            return Err(node.problem(format!("it has tiles or objects, but its kind is \"{other}\", not {kinds}")));
        }
        Some(other) => {
            map.session.leave_out(node.problem(format!("a layer of the kind \"{other}\" is not supported")));
            return Ok(());
        }
        None => return Err(node.problem("its type is missing")),
    };
    let mut layer = common(map, node, parent, kind)?;
    if node.kind() == Some("group") {
        let (name, class) = (std::mem::take(&mut layer.name), std::mem::take(&mut layer.class));
        layer.groups.push(Group { name, class, properties: std::mem::take(&mut layer.properties) });
        read_all(map, node, &layer);
        return Ok(());
    }
    name_unknown(map.session, node, &["properties", "data", "object", "image"]);
    match kind {
        LayerKind::Objects => objects(map, node, &mut layer)?,
        LayerKind::Image => image(map, node, &mut layer)?,
        _ if map.session.is_waiting => {}
        _ => tiles(map, node, &mut layer)?,
    }
    if kind != LayerKind::Tiles {
        layer.note_tiles_in_use();
    }
    map.layers.push(layer);
    Ok(())
}

fn common(map: &mut MapReader, node: &Node, parent: &Layer, kind: LayerKind) -> Result<Layer> {
    if let Some(mode) = node.filled("mode").filter(|&mode| mode != "normal") {
        let feature = node.problem(format!("the blend mode \"{mode}\" is not supported; it is drawn as normal"));
        map.session.leave_out(feature.within("layer", &node.text("name")));
    }
    let mut offset = pair(node, "offsetx", "offsety", 0.0)?;
    // Before Tiled 0.15, x and y placed an image layer.
    if kind == LayerKind::Image && node.get("offsetx").is_none() {
        offset += pair(node, "x", "y", 0.0)?;
    }
    let weight = |group: &Group| 64 + group.name.len() + group.class.len() + properties::weight(&group.properties);
    map.session.claim_inherited(|| parent.groups.iter().map(weight).sum(), &|message| node.problem(message))?;
    let tint = node.color("tintcolor")?.unwrap_or([255; 4]);
    Ok(Layer {
        class: node.text("class"),
        groups: parent.groups.clone(),
        properties: properties::of(node)?,
        visible: parent.visible && node.flag("visible")?.unwrap_or(true),
        opacity: parent.opacity * node.real("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0),
        tint: std::array::from_fn(|i| ((u32::from(tint[i]) * u32::from(parent.tint[i]) + 127) / 255) as u8),
        offset: parent.offset + offset,
        parallax: times(parent.parallax, pair(node, "parallaxx", "parallaxy", 1.0)?),
        ..Layer::new(node.text("name"), kind)
    })
}

fn tiles(map: &mut MapReader, node: &Node, layer: &mut Layer) -> Result<()> {
    let data = if node.is_xml { node.child("data").ok_or_else(|| node.problem("its data is missing"))? } else { node };
    let corner = |node: &Node| -> Result<(i32, i32)> {
        Ok((node.whole("x", -FARTHEST, FARTHEST)?.unwrap_or(0), node.whole("y", -FARTHEST, FARTHEST)?.unwrap_or(0)))
    };
    let (x, y) = corner(node)?;
    let mut pieces = Vec::new();
    for chunk in data.each("chunk", "chunks") {
        let ((left, top), side) = (corner(chunk)?, |key| chunk.required(key, 0, FARTHEST));
        pieces.push((chunk, CellRect::sized(x + left, y + top, side("width")?, side("height")?)));
    }
    let is_blank = if data.is_xml {
        data.body.trim().is_empty()
    } else {
        data.child("data").is_none() && data.filled("data").is_none()
    };
    if pieces.is_empty() && !(map.config.infinite && is_blank) {
        let side = |key, whole: u32| node.whole(key, 0, FARTHEST).map(|side| side.unwrap_or(whole));
        pieces
            .push((data, CellRect::sized(x, y, side("width", map.config.columns)?, side("height", map.config.rows)?)));
    }
    for &(holder, area) in &pieces {
        map.session.claim_cells(area.width(), area.height(), &|message| holder.problem(message))?;
        let mut cells = cells::read(data, holder, area.width(), area.height(), map.session.codecs())?;
        // An empty cell may have kept its flip bits.
        cells.iter_mut().for_each(|cell| *cell = if *cell & ID_BITS == 0 { 0 } else { *cell });
        layer.chunks.push(Chunk { area, cells });
    }
    layer.note_tiles_in_use();
    if layer.tiles_in_use.iter().all(|&id| map.check_cell(id).is_ok()) {
        return Ok(());
    }
    clear_unknown(map, data, layer);
    Ok(())
}

/// Empties the cells whose tiles no tileset has, which Tiled draws as red crosses, and names the first.
fn clear_unknown(map: &mut MapReader, data: &Node, layer: &mut Layer) {
    let (unknown, known) = layer.tiles_in_use.iter().partition(|&&id| map.check_cell(id).is_err());
    let (unknown, mut first, mut count): (BTreeSet<u32>, _, _) = (unknown, None, 0);
    for Chunk { area, cells } in &mut layer.chunks {
        for (place, cell) in area.positions().zip(cells).filter(|(_, cell)| unknown.contains(&(**cell & ID_BITS))) {
            first = first.or(Some((place, *cell)));
            (*cell, count) = (0, count + 1);
        }
    }
    layer.tiles_in_use = known;
    if let Some(((column, row), Err(cause))) = first.map(|(place, cell)| (place, map.check_cell(cell))) {
        let outcome = if count == 1 { "it is left empty".into() } else { format!("{count} such cells are left empty") };
        let fault = data.problem(format!("cell ({column}, {row}): {cause}; {outcome}")).coded(ProblemCode::UnknownTile);
        map.session.warn(Problem { cell: Some([column, row]), ..fault.within("layer", &layer.name) });
    }
}

fn objects(map: &mut MapReader, node: &Node, layer: &mut Layer) -> Result<()> {
    let space = map.object_space();
    let space = Space { origin: space.origin + layer.offset, ..space };

    for entry in node.each("object", "objects") {
        let outcome = object::read(map, entry, space).map_err(|problem| problem.within("layer", &layer.name));
        let Some((object, placed)) = map.session.keep(outcome) else { continue };
        if let Some(placed) = placed.filter(|_| object.visible && !map.session.options.tiles_only) {
            layer.placed.push(Placed { position: placed.position - layer.offset, ..placed });
        }
        layer.objects.push(object);
    }
    if node.choice("draworder", &[("topdown", true), ("index", false)])?.unwrap_or(true) {
        layer.placed.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
    }
    Ok(())
}

fn image(map: &mut MapReader, node: &Node, layer: &mut Layer) -> Result<()> {
    layer.repeat = [node.flag("repeatx")? == Some(true), node.flag("repeaty")? == Some(true)];
    if map.session.options.tiles_only {
        return Ok(());
    }
    if let Some(image) = tileset::picture(map.session, node)? {
        let id = map.add_tileset(Tileset::single(&layer.name, 0, image), node);
        layer.placed.push(Placed::new(Tile(id), Vec2::ZERO));
    }
    Ok(())
}
