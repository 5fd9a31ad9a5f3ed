//! Chooses a project's level, and reads what belongs to the level as a whole.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use ttang::geometry::{PixelRect, Vec2};
use ttang::tiles::{MapConfig, Placed, Tile};

use super::fields::PointGrid;
use super::layer::LevelReader;
use super::schema::{BackgroundPlace, Definitions, LayerInstance, Level, Project, World};
use super::tileset::Tilesets;
use crate::document::{parse_color, quoted};
use crate::problem::{Problem, ProblemCode, Result, excerpt};
use crate::session::Session;
use crate::text::Text;
use crate::{Document, Layer, LayerKind, LevelEntry, TileImage, Tileset, resolve};

/// A parsed project, from which any level can be read.
pub struct Levels<'a> {
    file: &'a Text,
    definitions: Definitions,
    levels: Vec<Level<'a>>,
    pub entries: Vec<LevelEntry>,
    /// Each world's name, and which of the levels are in it.
    pub worlds: Vec<(String, Range<usize>)>,
    /// The layers of the levels that are waiting for their pictures, and will be read again.
    waiting: Mutex<HashMap<usize, Vec<LayerInstance>>>,
}

impl<'a> Levels<'a> {
    pub fn parse(file: &'a Text, version: &str) -> Result<Self> {
        if !version.starts_with("1.") {
            let advice = if version.starts_with("0.") { "; open it in LDtk and save it" } else { "" };
            return Err(Problem::new(
                &file.path,
                format!("LDtk {} is not supported, only 1.x{advice}", excerpt(version)),
            )
            .coded(ProblemCode::Version));
        }
        let Project { defs, levels, mut worlds, world_layout } = file.json(&file.content)?;
        if !levels.is_empty() {
            worlds.insert(0, World { identifier: "World".into(), levels, world_layout });
        }
        let entries = entries(&worlds);
        if entries.is_empty() {
            return Err(Problem::new(&file.path, "the project has no levels"));
        }
        let mut levels = Vec::new();
        let span = |world: World<'a>| {
            let start = levels.len();
            levels.extend(world.levels);
            (world.identifier, start..levels.len())
        };
        let worlds = worlds.into_iter().map(span).collect();
        Ok(Self { file, definitions: defs, levels, entries, worlds, waiting: Mutex::default() })
    }

    /// The index of the level that is wanted.
    pub fn choose(&self, wanted: Option<&str>) -> Result<usize> {
        wanted
            .map_or(Ok(0), |wanted| choose(&Vec::from_iter(&self.entries), wanted))
            .map_err(|cause| Problem::new(&self.file.path, cause).coded(ProblemCode::NoLevel))
    }

    pub fn read(&self, session: &mut Session, index: usize) -> Result<Document> {
        let (level, name) = (&self.levels[index], &self.entries[index].name);
        if let Some(external) = level.external_rel_path.as_ref().filter(|_| level.layer_instances.is_none()) {
            let project = &self.file.path;
            let text = session.text(&resolve(project, external), "level", &|message| Problem::new(project, message))?;
            let level = text.json(&text.content)?;
            return read(session, self, name, &level, &layers(&level, name, &text)?, &text.path);
        }
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let known = waiting.remove(&index);
        let instances = known.map_or_else(|| layers(level, name, self.file), Ok)?;
        let document = read(session, self, name, level, &instances, &self.file.path);
        waiting.extend(session.is_waiting.then_some((index, instances)));
        document
    }
}

fn layers(level: &Level, name: &str, holder: &Text) -> Result<Vec<LayerInstance>> {
    let text = level.layer_instances.ok_or_else(|| Problem::new(&holder.path, "layerInstances is missing"));
    text.and_then(|text| holder.json(text.get())).map_err(|problem| problem.within("level", name))
}

/// `holder` is the file that the level is in.
fn read(
    session: &mut Session,
    project: &Levels,
    name: &str,
    level: &Level,
    instances: &[LayerInstance],
    holder: &str,
) -> Result<Document> {
    let defs = &project.definitions;
    let (width, height, cell_size) = (level.px_wid.0, level.px_hei.0, cell_size(instances));
    if width == 0 || height == 0 {
        return Err(Problem::new(holder, "it has no size").within("level", name));
    }
    let (columns, rows) = (width.div_ceil(cell_size), height.div_ceil(cell_size));
    let tilesets = Tilesets {
        project: &project.file.path,
        definitions: &defs.tilesets,
        loaded: Vec::new(),
        by_uid: Default::default(),
    };
    let mut reader = LevelReader {
        session,
        file: holder,
        level: name,
        source: level,
        instances,
        definitions: &defs.layers,
        tilesets,
        cell_size,
    };

    let mut layers = Vec::new();
    for instance in instances.iter().rev() {
        let outcome = reader.layer(instance);
        layers.extend(reader.session.keep(outcome).flatten());
    }
    if let Some(layer) = background(&mut reader, level)? {
        layers.insert(0, layer);
    }
    let parallax_origin = Vec2::new(width.into(), height.into()) * 0.5;
    let config = MapConfig { columns, rows, parallax_origin, ..MapConfig::new(cell_size, cell_size) };
    Ok(Document {
        name: level.identifier.clone(),
        properties: reader.tilesets.fields(&level.field_instances, PointGrid { offset: Vec2::ZERO, cell_size }),
        level_size: Some([width, height]),
        background: level.background_color.as_deref().and_then(parse_color),
        tilesets: reader.tilesets.loaded,
        layers,
        ..Document::new(config)
    })
}

/// In a linear world LDtk saves no places: each level follows the last.
fn entries(worlds: &[World]) -> Vec<LevelEntry> {
    let mut entries = Vec::new();
    for world in worlds {
        let (mut end, first) = (Vec2::ZERO, entries.len());
        for level in &world.levels {
            let Vec2 { x, y } = match world.world_layout.as_deref() {
                Some("LinearHorizontal") => Vec2::new(end.x, 0.0),
                Some("LinearVertical") => Vec2::new(0.0, end.y),
                _ => Vec2::new(level.world_x.0, level.world_y.0),
            };
            let (width, height) = (level.px_wid.0, level.px_hei.0);
            end += Vec2::new(width.into(), height.into());
            let name = match worlds.len() {
                1 => level.identifier.clone(),
                _ => format!("{}/{}", world.identifier, level.identifier),
            };
            entries.push(LevelEntry {
                name,
                iid: level.iid.clone(),
                x,
                y,
                width,
                height,
                depth: level.world_depth.0 as i32,
                neighbours: Vec::new(),
            });
        }
        add_neighbours(world, &mut entries[first..]);
    }
    entries
}

/// Nor does it save the neighbours in a linear world.
fn add_neighbours(world: &World, entries: &mut [LevelEntry]) {
    let is_linear = world.world_layout.as_deref().is_some_and(|layout| layout.starts_with("Linear"));
    let by_iid: HashMap<_, _> = world.levels.iter().enumerate().map(|(index, level)| (&level.iid, index)).collect();
    for (index, level) in world.levels.iter().enumerate() {
        let saved = level.neighbours.iter();
        let saved = saved.filter_map(|other| Some(entries[*by_iid.get(&other.level_iid)?].as_neighbour(&other.dir)));
        let beside = [index.wrapping_sub(1), index + 1].into_iter();
        let beside = beside.filter_map(|other| entries[index].touching(entries.get(other)?));
        entries[index].neighbours = if is_linear { beside.collect() } else { saved.collect() };
    }
}

/// The index of the level with this name, iid or number.
pub fn choose(entries: &[&LevelEntry], wanted: &str) -> std::result::Result<usize, String> {
    let is_wanted = |entry: &LevelEntry| {
        entry.name == wanted || entry.iid == wanted || entry.name.rsplit('/').next() == Some(wanted)
    };
    let found: Vec<usize> = (0..entries.len()).filter(|&index| is_wanted(entries[index])).collect();
    match found[..] {
        [index] => Ok(index),
        [] => wanted.parse().ok().filter(|&index: &usize| index < entries.len()).ok_or_else(|| {
            format!(
                "there is no level \"{wanted}\"; the levels are {}",
                quoted(entries.iter().map(|entry| &*entry.name))
            )
        }),
        _ => Err(format!(
            "several levels are \"{wanted}\": {}",
            quoted(found.iter().map(|&index| &*entries[index].name))
        )),
    }
}

/// The cell size that the most tiles use.
fn cell_size(layers: &[LayerInstance]) -> u32 {
    let votes = |size: u32| -> usize {
        let alike = layers.iter().filter(|layer| layer.cell_size.0 == size);
        alike
            .map(|layer| {
                usize::from(layer.kind != "Entities")
                    + layer.auto_layer_tiles.as_ref().map_or(0, Vec::len)
                    + layer.grid_tiles.len()
            })
            .sum()
    };
    layers.iter().map(|layer| layer.cell_size.0).max_by_key(|&size| votes(size)).unwrap_or(16)
}

fn background(reader: &mut LevelReader, level: &Level) -> Result<Option<Layer>> {
    let Some(name) = &level.bg_rel_path else { return Ok(None) };
    let mut layer = Layer::new("_background".into(), LayerKind::Image);
    if reader.session.options.tiles_only {
        return Ok(Some(layer));
    }
    let (session, project) = (&mut *reader.session, reader.tilesets.project);
    let blame = |message| Problem::new(project, message).within("level", &level.identifier);
    let far_corner = |place: &BackgroundPlace| {
        let [x, y, width, height] = place.crop_rect.map(|number| number.0);
        [x + width, y + height].map(|edge| edge.round() as u32)
    };
    let saved_size = level.background_place.as_ref().map_or([1, 1], far_corner);
    let mut picture = session.picture(&resolve(project, name), None, Some(saved_size), &blame)?;
    let file = &session.pictures[picture];
    let whole = PixelRect::sized(0, 0, file.width, file.height);
    let (area, corner, size) = match &level.background_place {
        _ if level.bg_pos.as_deref() == Some("Repeat") => {
            let (width, height) = (level.px_wid.0, level.px_hei.0);
            let start = |pivot: f64, all: u32, one: u32| (pivot * (f64::from(all) - f64::from(one))).round() as i64;
            let start = [start(level.bg_pivot_x.0, width, file.width), start(level.bg_pivot_y.0, height, file.height)];
            picture = session.add_picture(file.clone().extended(width, height, Some(start)), &blame)?;
            (PixelRect::sized(0, 0, width, height), Vec2::ZERO, Vec2::new(width.into(), height.into()))
        }
        Some(place) => {
            let [x, y, width, height] = place.crop_rect.map(|number| number.0);
            let [x0, y0, x1, y1] = [x, y, x + width, y + height].map(|edge| edge.round() as i32);
            let corner = Vec2::new(place.top_left_px[0].0, place.top_left_px[1].0);
            let size = Vec2::new(width * place.scale[0].0, height * place.scale[1].0);
            (PixelRect::new(x0, y0, x1, y1).intersection(whole), corner, size)
        }
        None => (whole, Vec2::ZERO, Vec2::new(file.width.into(), file.height.into())),
    };
    if area.is_empty() {
        return Err(blame(format!("the part of {name} that it shows is outside that picture")));
    }
    let id = reader.tilesets.next_id();
    reader.tilesets.loaded.push(Tileset::single(&layer.name, id, TileImage { picture, area }));
    layer.placed.push(Placed { size: Some(size), ..Placed::new(Tile(id), corner) });
    layer.note_tiles_in_use();
    Ok(Some(layer))
}
