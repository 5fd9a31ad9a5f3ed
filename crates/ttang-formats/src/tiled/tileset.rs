//! Tilesets, in a map or in files of their own.

use std::collections::BTreeMap;

use ttang::geometry::{PixelRect, Vec2};

use super::draft::{Space, collision_shape};
use super::node::{Node, extend_trail, name_unknown, pair, whole};
use super::properties;
use crate::problem::{Problem, ProblemCode, Result};
use crate::session::Session;
use crate::{Frame, PictureFile, Properties, Sheet, Tile, TileImage, Tileset, limits, resolve};

const LAST_NUMBER: i64 = limits::TILES as i64 - 1;

/// How many tiles a tileset that cannot be had is taken to have.
const STAND_INS: u32 = 1 << 14;

const ELEMENTS: [&str; 9] = [
    "image",
    "tile",
    "tileoffset",
    "grid",
    "properties",
    "wangsets",
    "terraintypes",
    "transformations",
    "editorsettings",
];

/// Reads the tileset that `node` is or refers to.
pub fn read(session: &mut Session, node: &Node, first_id: u32) -> Result<Tileset> {
    let tileset = match node.filled("source") {
        Some(source) if source.starts_with(":/") || source.starts_with("qrc:") => {
            let fault = format!("the tileset {source} is built into Tiled, so its tiles are not drawn");
            session
                .warn(Problem { subject: Some(source.into()), ..node.problem(fault).coded(ProblemCode::MissingFile) });
            stand_in(session, node, None)?
        }
        _ => match follow(session, node, &mut vec![node.file.path.clone()]) {
            Err(problem) if session.is_absent(&problem) => stand_in(session, node, Some(problem))?,
            outcome => outcome?,
        },
    };
    Ok(Tileset { first_id, ..tileset })
}

/// Clear tiles in place of a tileset that cannot be had, so that a hidden layer keeps its cells.
fn stand_in(session: &mut Session, node: &Node, absence: Option<Problem>) -> Result<Tileset> {
    let name = node.filled("source").or(node.get("name")).unwrap_or("");
    let blank = PictureFile::blank(name, [STAND_INS, 1], absence);
    let picture = session.add_picture(blank, &|message| node.problem(message))?;
    let (columns, count) = (STAND_INS, STAND_INS);
    let sheet = Sheet { picture, tile_width: 1, tile_height: 1, margin: 0, spacing: 0, columns, count };
    Ok(Tileset { name: name.to_owned(), sheet: Some(sheet), ..Tileset::default() })
}

/// The picture of a tileset, a tile or an image layer, if it has one.
pub fn picture(session: &mut Session, owner: &Node) -> Result<Option<TileImage>> {
    let (node, name_key, color_key) = match (owner.is_xml, owner.child("image")) {
        (true, None) => return Ok(None),
        (true, Some(image)) => (image, "source", "trans"),
        (false, _) => (owner, "image", "transparentcolor"),
    };
    let path = match (node.filled(name_key), node.child("data").filter(|_| node.is_xml)) {
        (Some(name), _) => resolve(&node.file.path, name),
        (None, Some(embedded)) => format!("data:base64,{}", embedded.body),
        (None, None) => return Ok(None),
    };
    let color_key = node.color(color_key)?.map(|[red, green, blue, _]| [red, green, blue]);
    let picture = session.picture(&path, color_key, saved_size(owner, node), &|message| node.problem(message))?;
    let file = &session.pictures[picture];
    Ok(Some(TileImage { picture, area: PixelRect::sized(0, 0, file.width, file.height) }))
}

/// The size that `owner`'s picture had when it was saved. An image layer can do without one.
fn saved_size(owner: &Node, image: &Node) -> Option<[u32; 2]> {
    let number = |node: &Node, key| node.count(key).ok().flatten().filter(|&number| number > 0);
    let keys = if owner.is_xml { ["width", "height"] } else { ["imagewidth", "imageheight"] };
    if let [Some(width), Some(height)] = keys.map(|key| number(image, key)) {
        return Some([width, height]);
    }
    if owner.get("tilewidth").is_none() {
        return Some([1, 1]).filter(|_| owner.kind() == Some("imagelayer"));
    }
    let (columns, [margin, spacing]) = (number(owner, "columns")?, ["margin", "spacing"].map(|key| number(owner, key)));
    let length = |count: u32, key| {
        let step = number(owner, key)?.checked_add(spacing.unwrap_or(0))?;
        count.checked_mul(step)?.checked_add(margin.unwrap_or(0))
    };
    Some([length(columns, "tilewidth")?, length(number(owner, "tilecount")?.div_ceil(columns), "tileheight")?])
}

/// `trail` holds the files that led here.
fn follow(session: &mut Session, node: &Node, trail: &mut Vec<String>) -> Result<Tileset> {
    let Some(source) = node.filled("source") else {
        return parse(session, node).map_err(|problem| problem.within("tileset", &node.text("name")));
    };
    let path = resolve(&node.file.path, source);
    extend_trail(trail, &path, node)?;
    let file = node.open(session, source, "tileset")?;
    let root = Node::parse(&file)?;
    match root.kind() {
        Some("tileset") | None => follow(session, &root, trail),
        Some(other) => Err(node.problem(format!("{path} holds a {other}, not a tileset"))),
    }
}

fn parse(session: &mut Session, node: &Node) -> Result<Tileset> {
    name_unknown(session, node, &ELEMENTS);

    let mut tileset = Tileset {
        name: node.text("name"),
        class: node.text("class"),
        properties: properties::of(node)?,
        offset: node.child("tileoffset").map_or(Ok(Vec2::ZERO), |offset| pair(offset, "x", "y", 0.0))?,
        fills_cell: node.choice("tilerendersize", &[("tile", false), ("grid", true)])? == Some(true),
        keeps_aspect: node.choice("fillmode", &[("stretch", false), ("preserve-aspect-fit", true)])? == Some(true),
        anchor: node.choice("objectalignment", &ALIGNMENTS)?.flatten(),
        ..Tileset::default()
    };
    if let Some(image) = picture(session, node)? {
        tileset.sheet = sheet(session, node, image)?;
    }
    for entry in node.each("tile", "tiles") {
        let outcome = tile(session, node, entry, &mut tileset);
        session.keep(outcome);
    }
    // Before Tiled 1.2, JSON kept the tiles' properties apart.
    if let Some(lists) = node.child("tileproperties").filter(|lists| !lists.is_xml && lists.body.starts_with('{')) {
        for (key, properties) in lists.json::<BTreeMap<String, Properties>>()? {
            tileset.tiles.entry(keyed_number(&key, lists)?).or_default().properties = properties;
        }
    }
    tileset.wang_sets = super::wang::sets(session, node, &tileset);
    Ok(tileset)
}

const ALIGNMENTS: [(&str, Option<Vec2>); 10] = [
    ("unspecified", None),
    ("topleft", Some(Vec2::new(0.0, 0.0))),
    ("top", Some(Vec2::new(0.5, 0.0))),
    ("topright", Some(Vec2::new(1.0, 0.0))),
    ("left", Some(Vec2::new(0.0, 0.5))),
    ("center", Some(Vec2::new(0.5, 0.5))),
    ("right", Some(Vec2::new(1.0, 0.5))),
    ("bottomleft", Some(Vec2::new(0.0, 1.0))),
    ("bottom", Some(Vec2::new(0.5, 1.0))),
    ("bottomright", Some(Vec2::new(1.0, 1.0))),
];

/// As in Tiled, the picture decides how many tiles there are, whatever `columns` and `tilecount` say.
fn sheet(session: &mut Session, node: &Node, image: TileImage) -> Result<Option<Sheet>> {
    let side = i64::from(limits::TILE_SIDE);
    let (tile_width, tile_height) = (node.required("tilewidth", 1, side)?, node.required("tileheight", 1, side)?);
    let margin: u32 = node.whole("margin", 0, side)?.unwrap_or(0);
    let spacing: u32 = node.whole("spacing", 0, side)?.unwrap_or(0);
    let fitting = |length: u32, tile: u32| (length + spacing).saturating_sub(margin) / (tile + spacing);
    let (columns, rows) = (fitting(image.area.width(), tile_width), fitting(image.area.height(), tile_height));
    if columns == 0 || rows == 0 {
        let (width, height) = (image.area.width(), image.area.height());
        let fault = format!("its {width} x {height} picture holds no tile of {tile_width} x {tile_height}");
        session.warn(node.problem(fault).within("tileset", &node.text("name")));
        return Ok(None);
    }
    if u64::from(columns) * u64::from(rows) > limits::TILES {
        return Err(node
            .problem(format!("{columns} x {rows} tiles pass the limit of {}", limits::TILES))
            .coded(ProblemCode::Limit));
    }
    if let Some(saved) = node.count("columns")?.filter(|&saved| saved != 0 && saved != columns) {
        let change =
            format!("it was saved with {saved} columns and its picture now has {columns}, so its tiles have moved");
        session.warn(node.problem(change).coded(ProblemCode::TilesetResized).within("tileset", &node.text("name")));
    }
    Ok(Some(Sheet { picture: image.picture, tile_width, tile_height, margin, spacing, columns, count: columns * rows }))
}

fn tile(session: &mut Session, owner: &Node, node: &Node, tileset: &mut Tileset) -> Result<()> {
    let number = if node.is_xml || node.name.is_empty() {
        node.required("id", 0, LAST_NUMBER)?
    } else {
        keyed_number(&node.name, node)?
    };
    name_unknown(session, node, &["image", "properties", "objectgroup", "animation"]);
    let frames = node.child("animation").into_iter().flat_map(|animation| &animation.children).map(|frame| {
        Ok(Frame { tile: frame.required("tileid", 0, LAST_NUMBER)?, duration: frame.count("duration")?.unwrap_or(0) })
    });
    let mut tile = Tile {
        class: node.class().unwrap_or("").to_owned(),
        properties: properties::of(node)?,
        animation: frames.collect::<Result<_>>()?,
        image: picture(session, node)?.map(|whole| part(node, whole)).transpose()?,
        shapes: Vec::new(),
    };
    if let Some(group) = node.child("objectgroup") {
        let height = tile.image.or_else(|| tileset.image(number)).map_or(0.0, |image| image.size().y);
        let space = shape_space(owner, group, height)?;
        for shape in group.each("object", "objects") {
            tile.shapes.push(collision_shape(session, shape, space)?);
        }
    }
    tileset.tiles.insert(number, tile);
    Ok(())
}

/// Shapes drawn on a tileset's isometric grid lie on the diamond at the foot of the tile's picture.
fn shape_space(tileset: &Node, group: &Node, picture_height: f64) -> Result<Space> {
    let offset = pair(group, "offsetx", "offsety", 0.0)?;
    let Some(grid) = tileset.child("grid").filter(|grid| grid.get("orientation") == Some("isometric")) else {
        return Ok(Space { origin: offset, diamond: None });
    };
    let side = |key| grid.required::<u32>(key, 1, limits::TILE_SIDE.into()).map(f64::from);
    let size = Vec2::new(side("width")?, side("height")?);
    Ok(Space { origin: offset + Vec2::new(size.x / 2.0, picture_height - size.y), diamond: Some(size) })
}

/// The rectangle of its picture that a collection's tile uses.
fn part(node: &Node, whole: TileImage) -> Result<TileImage> {
    let (x, y) = (node.count("x")?.unwrap_or(0), node.count("y")?.unwrap_or(0));
    let side = |key, all: u32| node.count(key).map(|side| side.filter(|&side| side > 0).unwrap_or(all));
    let (width, height) = (side("width", whole.area.width())?, side("height", whole.area.height())?);
    let area = PixelRect::sized(x as i32, y as i32, width, height).intersection(whole.area);
    if area.is_empty() {
        let (all_width, all_height) = (whole.area.width(), whole.area.height());
        return Err(node.problem(format!("a tile at ({x}, {y}) is outside its {all_width} x {all_height} picture")));
    }
    Ok(TileImage { area, ..whole })
}

/// Before Tiled 1.2, a tile's number in JSON was its key.
fn keyed_number(key: &str, node: &Node) -> Result<u32> {
    let number = whole(key).filter(|number| (0..=LAST_NUMBER).contains(number));
    number.map(|number| number as u32).ok_or_else(|| node.problem(format!("\"{key}\" is not a tile's number")))
}
