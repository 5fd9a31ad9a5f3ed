//! Makes a level's document a part of its world's.

use std::sync::Arc;

use serde_json::Value;
use ttang::geometry::{CellRect, Rect, Vec2};
use ttang::tiles::{Layout, MapConfig, Orientation, TileMap};

use super::{Patch, World};
use crate::document::ID_BITS;
use crate::problem::{Problem, ProblemCode, Result};
use crate::session::list;
use crate::{Document, IntGrid, Layer, LayerKind, Tileset, limits};

/// A level, ready to be written into its world's map.
#[derive(Clone, Debug)]
pub struct Part {
    /// The level with the world's tile ids, and with no tilesets or pictures. Its chunks, placed tiles and objects are
    /// where the world has them.
    pub document: Document,
    /// Where the level lies, in pixels, for [`Document::add_autotiles`].
    pub corner: (i32, i32),
    /// For each of its layers, the key of the world's, and the cells that it takes there.
    pub(super) layers: Vec<(usize, Vec<CellRect>)>,
    /// The world's own cells that it takes.
    pub(super) cells: CellRect,
    pub(super) world_layout: Layout,
}

/// How a layer's cells get to their place in the world.
#[derive(Clone, Copy, Default)]
struct Move {
    cells: (i32, i32),
    /// The pixels that are left over, which only a layer's offset can make up.
    rest: Vec2,
}

impl Part {
    pub(super) fn layout_is(&self, orientation: Orientation) -> bool {
        self.document.config.orientation == orientation
    }

    /// All the cells that it takes. `layers` has the index of each of its layers.
    pub(super) fn patches(&self, layers: &[usize]) -> impl Iterator<Item = Patch> {
        let areas = self.layers.iter().zip(layers);
        areas.flat_map(|((_, areas), &layer)| areas.iter().map(move |&cells| Patch { layer, cells }))
    }
}

impl World {
    /// All that can fail comes before the first change to a layer.
    pub(super) fn merge(&mut self, index: usize, mut level: Document) -> Result<()> {
        let entry = &self.levels[index].entry;
        let (name, corner) = (entry.name.clone(), Vec2::new(entry.x, entry.y));
        let world = &mut self.document;
        if self.parts.iter().all(Option::is_none) {
            world.config =
                MapConfig { columns: 0, rows: 0, infinite: true, parallax_origin: Vec2::ZERO, ..level.config };
            world.background = level.background;
        }
        let (own_move, moves) =
            moves(&world.config, &level, corner).map_err(|problem| problem.within("level", &name))?;
        renumber(world, &mut level)?;
        level.warnings.drain(..).for_each(|warning| list(&mut world.warnings, warning));
        level.unsupported.drain(..).for_each(|feature| list(&mut world.unsupported, feature));
        let (world_layout, cell_side) = (layout(&world.config, None, &level.path)?, world.config.tile_width);

        let own_cells = cells_of(&level);
        let bounds = match level.level_size {
            Some([width, height]) => Rect::new(0.0, 0.0, width.into(), height.into()),
            None => bounds_of(&layout(&level.config, None, &level.path)?, own_cells),
        };
        let known = &mut self.levels[index];
        (known.entry.x, known.entry.y) = (corner.x + bounds.x, corner.y + bounds.y);
        (known.entry.width, known.entry.height) = (bounds.width as u32, bounds.height as u32);
        (known.properties, known.background) = (std::mem::take(&mut level.properties), level.background);

        let (mut layers, mut next) = (Vec::new(), 0);
        for (layer, moved) in level.layers.iter_mut().zip(moves) {
            let side = layer.cell_size.unwrap_or(level.config.tile_width);
            let whole = match level.level_size {
                Some([width, height]) => CellRect::sized(0, 0, width.div_ceil(side), height.div_ceil(side)),
                None => {
                    if level.config.infinite {
                        CellRect::EMPTY
                    } else {
                        own_cells
                    }
                }
            };
            let values = layer.int_grid.iter().map(|grid| CellRect::sized(0, 0, grid.columns, grid.rows));
            let chunks = layer
                .chunks
                .iter()
                .map(|chunk| chunk.area)
                .chain(values)
                .filter(|&area| whole.intersection(area) != area);
            let areas = [whole].into_iter().chain(chunks).filter(|area| has_cells(layer) && !area.is_empty());
            let areas: Vec<_> = areas.map(|area| area.translated(moved.cells.0, moved.cells.1)).collect();
            layer.cell_size = Some(side).filter(|&side| side != cell_side);
            relocate(layer, moved, corner, &name);
            if !self.options.no_parallax {
                // The world has one parallax origin, (0, 0), where each level had its own.
                let origin = corner + level.config.parallax_origin;
                layer.offset -= Vec2::new((1.0 - layer.parallax.x) * origin.x, (1.0 - layer.parallax.y) * origin.y);
            }
            let place = self.layer_for(layer, &areas, next);
            self.document.layers[place].note_use_in(layer);
            layers.push((self.keys[place], areas));
            next = place + 1;
        }
        self.levels[index].properties.values_mut().for_each(|value| move_points(value, corner));
        level.config.tile_width = cell_side;
        let (cells, corner) =
            (own_cells.translated(own_move.cells.0, own_move.cells.1), (corner.x as i32, corner.y as i32));
        self.parts[index] = Some(Arc::new(Part { document: level, corner, layers, cells, world_layout }));
        Ok(())
    }

    /// The index of the world's layer, from `least` on, that is like this one and has those cells free. It is added if
    /// there is none: so a level that is off the grid, or lies over another, gets layers of its own with the same names.
    fn layer_for(&mut self, layer: &Layer, areas: &[CellRect], least: usize) -> usize {
        let world = &mut self.document;
        let all = |areas: &[CellRect]| areas.iter().fold(CellRect::EMPTY, |all, &area| all.union(area));
        let (wanted, others) = (all(areas), self.parts.iter().flatten().flat_map(|part| &part.layers));
        let taken: Vec<_> = others.filter(|(_, areas)| all(areas).intersects(wanted)).map(|&(key, _)| key).collect();
        let mut later = least..world.layers.len();
        let is_fit = |&index: &usize| is_alike(&world.layers[index], layer) && !taken.contains(&self.keys[index]);
        later.clone().find(is_fit).unwrap_or_else(|| {
            let index = later.rfind(|&index| world.layers[index].name == layer.name).map_or(least, |twin| twin + 1);
            world.layers.insert(index, emptied(layer));
            self.keys.insert(index, self.keys.len());
            index
        })
    }
}

/// The move of the level's own cells, and that of each of its layers.
fn moves(world: &MapConfig, level: &Document, corner: Vec2) -> Result<(Move, Vec<Move>)> {
    let own = &level.config;
    let refuse = |cause: &str| Problem::new(&level.path, cause).coded(ProblemCode::Unsupported);
    let is_square = own.tile_width == own.tile_height && world.tile_width == world.tile_height;
    let is_orthogonal = own.orientation == Orientation::Orthogonal && world.orientation == Orientation::Orthogonal;
    if (own.tile_width, own.tile_height) != (world.tile_width, world.tile_height) && !(is_square && is_orthogonal) {
        return Err(refuse("its tiles are not the size of the first level's, which only square ones may differ from"));
    }
    let of = |side: Option<u32>| -> Result<Move> {
        let size = side.map_or((own.tile_width, own.tile_height), |side| (side, side));
        let (from, to) = (layout(own, Some(size), &level.path)?, layout(world, Some(size), &level.path)?);
        let rest = |(column, row): (i32, i32), (x, y)| corner + from.center(x, y) - to.center(column + x, row + y);
        let (column, row) = to.cell_at(if is_orthogonal { corner } else { corner + from.center(0, 0) });
        // A staggered level has to start on a row or column that is shifted as its own first one is.
        let is_rigid = |&cells: &(i32, i32)| {
            [(1, 0), (0, 1), (1, 1)].into_iter().all(|cell| rest(cells, cell).distance(rest(cells, (0, 0))) < 1.5)
        };
        let cells = [(column, row), (column, row + 1), (column + 1, row)].into_iter().find(is_rigid);
        let cells = cells.ok_or_else(|| refuse("its orientation is not that of the first level"))?;
        Ok(Move { cells, rest: rest(cells, (0, 0)) })
    };
    let of_layer = |layer: &Layer| if has_cells(layer) { of(layer.cell_size) } else { Ok(Move::default()) };
    Ok((of(None)?, level.layers.iter().map(of_layer).collect::<Result<_>>()?))
}

/// Gives the level's tiles the world's ids, and the world the tilesets that it lacks.
fn renumber(world: &mut Document, level: &mut Document) -> Result<()> {
    let limit = |cause: String| Err(Problem::new(&world.path, cause).coded(ProblemCode::Limit));
    let mut firsts = Vec::new();
    for mut tileset in std::mem::take(&mut level.tilesets) {
        let own = tileset.tiles.values_mut().filter_map(|tile| Some(&mut tile.image.as_mut()?.picture));
        for picture in own.chain(tileset.sheet.as_mut().map(|sheet| &mut sheet.picture)) {
            let file = &level.pictures[*picture];
            *picture = world.pictures.iter().position(|known| known.is_same(file)).unwrap_or_else(|| {
                world.pictures.push(file.clone());
                world.pictures.len() - 1
            });
        }
        if world.pictures.iter().map(|file| u64::from(file.width) * u64::from(file.height)).sum::<u64>()
            > limits::PIXELS
        {
            return limit(format!("the world's pictures pass the limit of {} pixels in all", limits::PIXELS));
        }
        let old = tileset.first_id;
        let is_known = world.tilesets.iter().any(|known| {
            tileset.first_id = known.first_id;
            *known == tileset
        });
        if !is_known {
            tileset.first_id = world.tilesets.last().map_or(1, Tileset::end_id);
        }
        firsts.push((old, tileset.first_id));
        if tileset.end_id() > ID_BITS {
            return limit(format!("the world's tilesets pass the limit of {ID_BITS} tiles in all"));
        }
        world.tilesets.extend((!is_known).then_some(tileset));
    }
    level.pictures = Vec::new();
    if firsts.iter().any(|(old, new)| old != new) {
        let renumbered = |cell: u32| match firsts[..firsts.partition_point(|first| first.0 <= cell & ID_BITS)] {
            [.., (old, new)] => cell - old + new,
            [] => cell,
        };
        level.layers.iter_mut().for_each(|layer| layer.renumber(&renumbered));
    }
    Ok(())
}

/// Takes a layer from its level to the world. Stacks, values and rules stay, and are moved as they are written.
fn relocate(layer: &mut Layer, moved: Move, corner: Vec2, level: &str) {
    layer.chunks.iter_mut().for_each(|chunk| chunk.area = chunk.area.translated(moved.cells.0, moved.cells.1));
    layer.offset += moved.rest;
    layer.placed.iter_mut().for_each(|placed| placed.position += corner - moved.rest);
    for object in &mut layer.objects {
        (object.x, object.y, object.level) = (object.x + corner.x, object.y + corner.y, level.to_owned());
        (object.bounds.x, object.bounds.y) = (object.bounds.x + corner.x, object.bounds.y + corner.y);
        object.points.iter_mut().for_each(|point| *point += corner);
        object.properties.values_mut().for_each(|value| move_points(value, corner));
    }
}

/// Moves the pixels of LDtk's `Point` fields.
fn move_points(value: &mut Value, by: Vec2) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| move_points(item, by)),
        Value::Object(point) if point.contains_key("cx") => {
            for (key, by) in [("x", by.x), ("y", by.y)] {
                point.get_mut(key).into_iter().for_each(|place| *place = place.as_f64().map(|place| place + by).into());
            }
        }
        _ => {}
    }
}

fn has_cells(layer: &Layer) -> bool {
    matches!(layer.kind, LayerKind::Tiles | LayerKind::IntGrid)
}

/// Whether one layer of a map can show both, and a collision rule cannot tell them apart.
fn is_alike(a: &Layer, b: &Layer) -> bool {
    let style = |layer: &Layer| (layer.visible, layer.opacity, layer.tint, layer.offset, layer.parallax, layer.repeat);
    let legend = |layer: &Layer| layer.int_grid.as_ref().map(|grid| grid.first_tile);
    (&a.name, a.kind, &a.class, &a.groups, &a.properties) == (&b.name, b.kind, &b.class, &b.groups, &b.properties)
        && (style(a), legend(a), a.cell_size) == (style(b), legend(b), b.cell_size)
}

/// A layer like this one, with nothing in it.
fn emptied(layer: &Layer) -> Layer {
    let Layer { kind, visible, opacity, tint, offset, parallax, repeat, cell_size, .. } = *layer;
    let (class, groups, properties) = (layer.class.clone(), layer.groups.clone(), layer.properties.clone());
    let int_grid = layer.int_grid.as_ref().map(|grid| {
        let (legend, (values, values_elsewhere)) = (grid.legend.clone(), Default::default());
        IntGrid { columns: 0, rows: 0, values, legend, values_elsewhere, ..*grid }
    });
    let plain = Layer::new(layer.name.clone(), kind);
    Layer { class, groups, properties, visible, opacity, tint, offset, parallax, repeat, cell_size, int_grid, ..plain }
}

/// The level's own cells. Those of an infinite map are the box round its chunks.
fn cells_of(level: &Document) -> CellRect {
    let chunks = level.layers.iter().flat_map(|layer| &layer.chunks).filter(|_| level.config.infinite);
    let used = chunks.fold(CellRect::EMPTY, |used, chunk| used.union(chunk.area));
    if used.is_empty() { CellRect::sized(0, 0, level.config.columns.max(1), level.config.rows.max(1)) } else { used }
}

/// The box round some cells. On a staggered map the cell beside a corner may reach farther than the corner's own.
fn bounds_of(layout: &Layout, cells: CellRect) -> Rect {
    let ends = |first: i32, end: i32| [first, first + 1, end - 2, end - 1].map(|nth| nth.clamp(first, end - 1));
    let corners =
        ends(cells.x0, cells.x1).map(|column| ends(cells.y0, cells.y1).map(|row| layout.cell_bounds(column, row)));
    corners.as_flattened().iter().copied().reduce(super::outside::union).unwrap_or_default()
}

fn layout(config: &MapConfig, size: Option<(u32, u32)>, path: &str) -> Result<Layout> {
    let (tile_width, tile_height) = size.unwrap_or((config.tile_width, config.tile_height));
    let map = TileMap::new(MapConfig { tile_width, tile_height, ..*config });
    map.map(|map| *map.layout()).map_err(|error| Problem::new(path, error))
}
