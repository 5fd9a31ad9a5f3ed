//! The map itself: its layout, and the document that its parts make.

use ttang::tiles::{MapConfig, Orientation, RenderOrder, Stagger};

use super::node::{Node, pair};
use super::reader::MapReader;
use super::{layer, project, properties, world};
use crate::problem::{ProblemCode, Result};
use crate::session::Session;
use crate::{Document, Layer, LayerKind, limits};

pub fn read(session: &mut Session, root: &Node) -> Result<Document> {
    refuse_other_kinds(root)?;
    let config = config(root)?;
    let mut map = MapReader::new(session, root, config)?;
    layer::read_all(&mut map, root, &Layer::new(String::new(), LayerKind::Tiles));

    let MapReader { tilesets, layers, .. } = map;
    let mut document = Document {
        name: world::stem(&root.file.path).to_owned(),
        class: root.text("class"),
        properties: properties::of(root)?,
        background: root.color("backgroundcolor")?,
        tilesets,
        layers,
        ..Document::new(config)
    };
    project::apply(session, root, &mut document)?;
    Ok(document)
}

fn refuse_other_kinds(root: &Node) -> Result<()> {
    match root.kind() {
        _ if world::is_world(root) => Err(root
            .problem("this is a Tiled world; open it with loadWorld, or open one of its maps")
            .coded(ProblemCode::NotAMap)),
        Some("map") => Ok(()),
        None if root.child("layers").is_some() && root.get("tilewidth").is_some() => Ok(()),
        Some(kind @ ("tileset" | "template")) => {
            Err(root.problem(format!("this is a {kind}; open a map that uses it")).coded(ProblemCode::NotAMap))
        }
        _ if root.get("format") == Some("ttang-level") => {
            Err(root.problem("this is a ttang level, not a tile map").coded(ProblemCode::NotAMap))
        }
        _ => Err(root.problem("this is not a Tiled map or an LDtk project").coded(ProblemCode::NotAMap)),
    }
}

fn config(root: &Node) -> Result<MapConfig> {
    let (side, farthest) = (i64::from(limits::TILE_SIDE), limits::REACH as i64);
    let staggers = [("y", [Stagger::OddRows, Stagger::EvenRows]), ("x", [Stagger::OddColumns, Stagger::EvenColumns])];
    let parity = root.choice("staggerindex", &[("odd", 0), ("even", 1)])?.unwrap_or(0);
    let stagger = root.choice("staggeraxis", &staggers)?.unwrap_or(staggers[0].1)[parity];
    let orientation = match root.filled("orientation").map(str::trim) {
        Some("orthogonal") => Orientation::Orthogonal,
        Some("isometric") => Orientation::Isometric,
        Some("staggered") => Orientation::Staggered(stagger),
        Some("hexagonal") => {
            Orientation::Hexagonal { stagger, side: root.whole("hexsidelength", 0, side)?.unwrap_or(0) }
        }
        Some(other) => {
            let supported = "orthogonal, isometric, staggered and hexagonal are";
            return Err(root
                .problem(format!("the orientation \"{other}\" is not supported; {supported}"))
                .coded(ProblemCode::Unsupported));
        }
        None => return Err(root.problem("orientation is missing")),
    };
    let orders = [
        ("right-down", RenderOrder::RightDown),
        ("right-up", RenderOrder::RightUp),
        ("left-down", RenderOrder::LeftDown),
        ("left-up", RenderOrder::LeftUp),
    ];
    let infinite = root.flag("infinite")? == Some(true);
    Ok(MapConfig {
        orientation,
        columns: root.required("width", (!infinite).into(), farthest)?,
        rows: root.required("height", (!infinite).into(), farthest)?,
        infinite,
        render_order: root.choice("renderorder", &orders)?.unwrap_or_default(),
        parallax_origin: pair(root, "parallaxoriginx", "parallaxoriginy", 0.0)?,
        ..MapConfig::new(root.required("tilewidth", 1, side)?, root.required("tileheight", 1, side)?)
    })
}
