//! The map itself: its layout, and its tilesets' ids.

use std::collections::HashMap;
use std::rc::Rc;

use ttang::geometry::Vec2;
use ttang::tiles::{MapConfig, Orientation, RenderOrder, Stagger, TileMap};

use super::node::Node;
use super::object::{Draft, Space, pair};
use super::{layer, properties, tileset};
use crate::document::{ID_BITS, locate};
use crate::problem::{ProblemCode, Result};
use crate::session::Session;
use crate::{Document, Layer, LayerKind, Tileset, limits, resolve};

/// A map while its layers are read.
pub struct MapReader<'a, 'b> {
    pub session: &'a mut Session<'b>,
    pub config: MapConfig,
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<Layer>,
    pub templates: HashMap<String, Result<Rc<Draft>>>,
    /// The world point of cell (0, 0)'s first corner.
    origin: Vec2,
    /// The first id of each tileset that has a file.
    first_ids: HashMap<String, u32>,
    /// One past the ids of the map's own tilesets. Those above are for templates and image layers.
    end_id: u32,
    /// Whether every tileset was read. If not, unknown ids would only repeat that problem.
    has_all_tilesets: bool,
    /// Animated tiles that show a tile which does not exist: the id, and the missing number.
    broken_animations: HashMap<u32, u32>,
}

pub fn read(session: &mut Session, root: &Node) -> Result<Document> {
    refuse_other_kinds(root)?;
    let config = config(root)?;
    let origin = TileMap::new(config).map_err(|error| root.problem(error))?.layout().project(Vec2::ZERO);
    let mut map = MapReader {
        session,
        config,
        origin,
        tilesets: Vec::new(),
        layers: Vec::new(),
        templates: HashMap::new(),
        first_ids: HashMap::new(),
        end_id: 1,
        has_all_tilesets: true,
        broken_animations: HashMap::new(),
    };
    map.read_tilesets(root)?;
    layer::read_all(&mut map, root, &Layer::new(String::new(), LayerKind::Tiles));

    let MapReader { tilesets, layers, .. } = map;
    let name = root.file.path.rsplit(['/', '\\']).next().unwrap_or("");
    Ok(Document {
        name: name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned(),
        class: root.text("class"),
        properties: properties::of(root)?,
        background: root.color("backgroundcolor")?,
        tilesets,
        layers,
        ..Document::new(config)
    })
}

impl MapReader<'_, '_> {
    /// Says why a cell cannot be drawn.
    pub fn check_cell(&self, cell: u32) -> std::result::Result<(), String> {
        let id = cell & ID_BITS;
        if !self.has_all_tilesets {
            return Ok(());
        }
        if let Some(missing) = self.broken_animations.get(&id) {
            return Err(format!("tile id {id} is animated with tile {missing} of its tileset, which has no such tile"));
        }
        if locate(&self.tilesets, id).is_some() {
            return Ok(());
        }
        let nearest = self.tilesets.iter().rfind(|tileset| tileset.first_id <= id.min(self.end_id - 1));
        Err(match nearest {
            Some(set) if id < set.end_id() => format!("tile id {id} is a gap in the tileset \"{}\"", set.name),
            Some(set) => format!("tile id {id} is in no tileset; \"{}\" ends at {}", set.name, set.end_id() - 1),
            None => format!("tile id {id} is in no tileset"),
        })
    }

    /// The map's id for a tile of the tileset that a template refers to, which the map may not list.
    pub fn id_in(&mut self, reference: &Node, number: u32) -> Result<u32> {
        let path = resolve(&reference.file.path, reference.get("source").unwrap_or(""));
        let first_id = match self.first_ids.get(&path) {
            Some(&first_id) => first_id,
            None => {
                let tileset = tileset::read(self.session, reference, 0)?;
                self.add_tileset(tileset, reference)
            }
        };
        self.first_ids.insert(path.clone(), first_id);
        let found = locate(&self.tilesets, first_id + number).is_some_and(|(tileset, _)| tileset.first_id == first_id);
        if self.has_all_tilesets && !found {
            return Err(reference.problem(format!("the template uses tile {number}, which {path} does not have")));
        }
        Ok(first_id + number)
    }

    /// Gives a tileset the ids after all others, and returns the first.
    pub fn add_tileset(&mut self, mut tileset: Tileset, namer: &Node) -> u32 {
        let first_id = self.tilesets.last().map_or(1, Tileset::end_id);
        tileset.first_id = first_id;
        self.push_tileset(tileset, ID_BITS + 1, namer);
        first_id
    }

    pub fn object_space(&self) -> Space {
        let cell = Vec2::new(self.config.tile_width.into(), self.config.tile_height.into());
        Space { origin: self.origin, diamond: (self.config.orientation == Orientation::Isometric).then_some(cell) }
    }

    fn read_tilesets(&mut self, root: &Node) -> Result<()> {
        let numbered = |node| Ok((Node::required::<u32>(node, "firstgid", 1, ID_BITS.into())?, node));
        let mut nodes = root.each("tileset", "tilesets").map(numbered).collect::<Result<Vec<_>>>()?;
        nodes.sort_by_key(|&(first_id, _)| first_id);
        for (index, &(first_id, node)) in nodes.iter().enumerate() {
            let problems = self.session.problem_count();
            let outcome = tileset::read(self.session, node, first_id);
            if let Some(tileset) = self.session.keep(outcome) {
                self.push_tileset(tileset, nodes.get(index + 1).map_or(ID_BITS + 1, |&(next, _)| next), node);
            }
            self.has_all_tilesets &= self.session.problem_count() == problems;
            if let Some(source) = node.filled("source") {
                self.first_ids.insert(resolve(&node.file.path, source), first_id);
            }
        }
        self.end_id = self.tilesets.last().map_or(1, Tileset::end_id);
        Ok(())
    }

    /// A tileset that has grown since the map was saved keeps only the ids before `next_id`.
    fn push_tileset(&mut self, mut tileset: Tileset, next_id: u32, namer: &Node) {
        let room = next_id.saturating_sub(tileset.first_id);
        if room == 0 {
            return;
        }
        let whole = tileset.clone();
        if let Some(sheet) = &mut tileset.sheet {
            sheet.count = sheet.count.min(room);
        }
        tileset.tiles.retain(|&number, _| number < room && whole.image(number).is_some());
        for (number, tile) in &mut tileset.tiles {
            if let Some(frame) = tile.animation.iter().find(|frame| whole.image(frame.tile).is_none()) {
                let fault = format!("tile {number} is animated with tile {}, which does not exist", frame.tile);
                self.session.warn(namer.problem(fault).within("tileset", &whole.name));
                self.broken_animations.insert(whole.first_id + number, frame.tile);
                tile.animation.clear();
            } else if tile.animation.iter().any(|frame| frame.tile >= room) {
                let fault =
                    format!("tile {number} is not animated until the map is saved again: the tileset has grown");
                self.session.leave_out(namer.problem(fault).within("tileset", &whole.name));
                tile.animation.clear();
            }
        }
        self.tilesets.push(tileset);
    }
}

fn refuse_other_kinds(root: &Node) -> Result<()> {
    let is_world = !root.is_xml && (root.child("maps").is_some() || root.child("patterns").is_some());
    match root.kind() {
        _ if is_world => Err(root
            .problem("Tiled worlds are not supported; open one of this world's maps")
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
