//! What a map's layers and objects share while they are read: its tilesets, their ids, and its templates.

use std::collections::HashMap;
use std::rc::Rc;

use ttang::geometry::Vec2;
use ttang::tiles::{MapConfig, Orientation, TileMap};

use super::draft::{Draft, Space};
use super::node::Node;
use super::tileset;
use crate::document::{ID_BITS, locate};
use crate::problem::Result;
use crate::session::Session;
use crate::{Layer, Tileset, resolve};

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
}

impl<'a, 'b> MapReader<'a, 'b> {
    /// Starts on the map `root` by reading its tilesets.
    pub fn new(session: &'a mut Session<'b>, root: &Node, config: MapConfig) -> Result<Self> {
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
        };
        map.read_tilesets(root)?;
        Ok(map)
    }

    /// Says why a cell cannot be drawn.
    pub fn check_cell(&self, cell: u32) -> std::result::Result<(), String> {
        let id = cell & ID_BITS;
        if !self.has_all_tilesets {
            return Ok(());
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
