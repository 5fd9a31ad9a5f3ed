//! Tile, auto, IntGrid and entity layers.

use ttang::geometry::{CellRect, Cells, PixelRect, Vec2};
use ttang::tiles::{Placed, Tile};

use super::schema::{Entity, Field, LayerDefinition, LayerInstance, TileInstance};
use super::tileset::Tilesets;
use crate::problem::{Problem, ProblemCode, Result};
use crate::session::Session;
use crate::{Chunk, IntGrid, IntGridValue, Layer, LayerKind, Object, Properties, Shape, Sheet, resolve};

/// A level while its layers are read.
pub struct LevelReader<'a, 'b> {
    pub session: &'a mut Session<'b>,
    /// The file that holds the level.
    pub file: &'a str,
    pub level: &'a str,
    pub definitions: &'a [LayerDefinition],
    pub tilesets: Tilesets<'a>,
    /// The side of the map's cells.
    pub cell_size: u32,
}

/// One tile of a layer, at a place in pixels.
struct Stamp {
    cell: u32,
    area: PixelRect,
    opacity: f64,
}

impl LevelReader<'_, '_> {
    pub fn layer(&mut self, source: &LayerInstance) -> Result<Option<Layer>> {
        let kind = match &*source.kind {
            "Tiles" | "AutoLayer" => LayerKind::Tiles,
            "IntGrid" => LayerKind::IntGrid,
            "Entities" => LayerKind::Objects,
            other => {
                self.session
                    .leave_out(self.problem(source, format!("a layer of the kind \"{other}\" is not supported")));
                return Ok(None);
            }
        };
        let definition = self.definitions.iter().find(|definition| definition.uid == source.layer_def_uid);
        let definition = definition.ok_or_else(|| self.problem(source, "the project has no definition for it"))?;
        let lag = Vec2::new(definition.parallax_factor_x.0, definition.parallax_factor_y.0);
        if definition.parallax_scaling && lag.x != 0.0 {
            self.session.leave_out(self.problem(source, "parallax scaling is not supported; it scrolls at full size"));
        }
        let offset = Vec2::new(source.offset_x.0, source.offset_y.0);
        let mut layer = Layer {
            visible: source.visible.unwrap_or(true),
            opacity: source.opacity.map_or(1.0, |opacity| opacity.0.clamp(0.0, 1.0)),
            offset,
            parallax: Vec2::new(1.0, 1.0) - lag,
            cell_size: Some(source.cell_size.0).filter(|&side| side != self.cell_size),
            objects: source.entity_instances.iter().map(|entity| self.entity(entity, offset)).collect(),
            int_grid: (kind == LayerKind::IntGrid).then(|| self.int_grid(source, definition)).transpose()?,
            ..Layer::new(source.name.clone(), kind)
        };
        let tiles: Vec<_> = source.auto_layer_tiles.iter().chain(&source.grid_tiles).collect();
        let stamps = match (source.tileset, &mut layer.int_grid) {
            (None, _) if !tiles.is_empty() => return Err(self.problem(source, "it has tiles and no tileset")),
            (Some(uid), _) => match self.tilesets.load(self.session, uid)? {
                Some(set) => {
                    tiles.iter().map(|tile| self.stamp(tile, set, source, definition)).collect::<Result<_>>()?
                }
                None => Vec::new(),
            },
            (None, Some(grid)) if !grid.legend.is_empty() => {
                // LDtk leaves plain values out of its pictures.
                layer.visible = false;
                let first_id = self.tilesets.add_colors(self.session, &source.name, grid)?;
                grid.first_tile = Some(first_id);
                swatches(grid, first_id)
            }
            (None, _) => Vec::new(),
        };
        self.lay(stamps, source, &mut layer)?;
        layer.note_tiles_in_use();
        Ok(Some(layer))
    }

    fn problem(&self, layer: &LayerInstance, message: impl std::fmt::Display) -> Problem {
        Problem::new(self.file, message).within("layer", &layer.name).within("level", self.level)
    }

    fn stamp(
        &self,
        tile: &TileInstance,
        (first_id, sheet): (u32, Sheet),
        layer: &LayerInstance,
        definition: &LayerDefinition,
    ) -> Result<Stamp> {
        let ([x, y], [left, top]) = (tile.px.map(|place| place.0), tile.src.map(|place| place.0));
        let (side, cell_size) = (sheet.tile_width, f64::from(layer.cell_size.0));
        let step = side + sheet.spacing;
        let index =
            |place: u32| place.checked_sub(sheet.margin).filter(|rest| rest % step == 0).map(|rest| rest / step);
        let found = index(left).zip(index(top));
        let Some((column, row)) =
            found.filter(|&(column, row)| column < sheet.columns && row < sheet.count / sheet.columns)
        else {
            let [column, row] = [x, y].map(|place| (place / cell_size).floor() as i32);
            let cause = format!("cell ({column}, {row}): its tileset's picture has no tile at ({left}, {top})");
            return Err(Problem {
                cell: Some([column, row]),
                ..self.problem(layer, cause).coded(ProblemCode::UnknownTile)
            });
        };
        let (across, down) = (tile.flips.0 & 1 != 0, tile.flips.0 & 2 != 0);
        let spare = cell_size - f64::from(side);
        let edge = |place: f64, pivot: f64, flipped: bool| {
            (place + spare * if flipped { 1.0 - pivot.clamp(0.0, 1.0) } else { pivot.clamp(0.0, 1.0) }).round() as i32
        };
        let (x, y) = (edge(x, definition.tile_pivot_x.0, across), edge(y, definition.tile_pivot_y.0, down));
        Ok(Stamp {
            cell: (first_id + row * sheet.columns + column)
                | (Tile::FLIP_X * u32::from(across))
                | (Tile::FLIP_Y * u32::from(down)),
            area: PixelRect::sized(x, y, side, side),
            opacity: tile.opacity.map_or(1.0, |opacity| opacity.0.clamp(0.0, 1.0)),
        })
    }

    /// A tile goes in a cell if it fills one that nothing has touched yet. The others are placed above, in order.
    fn lay(&mut self, stamps: Vec<Stamp>, source: &LayerInstance, layer: &mut Layer) -> Result<()> {
        if stamps.is_empty() {
            return Ok(());
        }
        let (area, size, file) =
            (CellRect::sized(0, 0, source.columns.0, source.rows.0), source.cell_size.0 as i32, self.file);
        let count = self.session.claim_cells(area.width(), area.height(), &|message| Problem::new(file, message))?;
        let (mut cells, mut touched) = (vec![0; count], vec![false; count]);
        let index = |(column, row): (i32, i32)| row as usize * area.width() as usize + column as usize;
        for stamp in stamps {
            let under = stamp.area.blocks::<Cells>(size, size).intersection(area);
            let first = index((under.x0, under.y0));
            if under.area() == 1 && under.scaled(size) == stamp.area && stamp.opacity == 1.0 && !touched[first] {
                cells[first] = stamp.cell;
            } else {
                let corner = Vec2::new(stamp.area.x0.into(), stamp.area.y0.into());
                layer.placed.push(Placed { opacity: stamp.opacity, ..Placed::new(Tile(stamp.cell), corner) });
            }
            under.positions().for_each(|cell| touched[index(cell)] = true);
        }
        layer.chunks.push(Chunk { area, cells });
        Ok(())
    }

    fn int_grid(&self, source: &LayerInstance, definition: &LayerDefinition) -> Result<IntGrid> {
        let (columns, rows, found) = (source.columns.0, source.rows.0, source.int_grid_csv.len());
        let expected = u64::from(columns) * u64::from(rows);
        if found as u64 != expected {
            return Err(self
                .problem(source, format!("intGridCsv has {found} values, and {columns} x {rows} takes {expected}"))
                .coded(ProblemCode::LayerData));
        }
        let legend = definition.int_grid_values.iter().map(|entry| IntGridValue {
            value: entry.value.0,
            name: entry.identifier.clone().unwrap_or_default(),
            color: entry.color.clone(),
        });
        let values = source.int_grid_csv.iter().map(|value| value.0).collect();
        Ok(IntGrid { cell_size: source.cell_size.0, columns, rows, values, legend: legend.collect(), first_tile: None })
    }

    fn entity(&self, entity: &Entity, offset: Vec2) -> Object {
        let size = Vec2::new(entity.width.0, entity.height.0);
        let sprite = entity.sprite.as_ref().and_then(|sprite| {
            let name = self.tilesets.definition(sprite.tileset_uid)?.rel_path.as_ref()?;
            let numbers = [("x", sprite.x), ("y", sprite.y), ("width", sprite.w), ("height", sprite.h)];
            let path = ("path".to_owned(), resolve(self.tilesets.project, name).into());
            Some(numbers.into_iter().map(|(key, number)| (key.to_owned(), number.0.into())).chain([path]).collect())
        });
        let mut object = Object {
            iid: entity.iid.clone(),
            name: entity.name.clone(),
            class: entity.name.clone(),
            x: offset.x + entity.px[0].0,
            y: offset.y + entity.px[1].0,
            width: size.x,
            height: size.y,
            visible: true,
            opacity: 1.0,
            sprite,
            tags: entity.tags.clone(),
            properties: fields(&entity.field_instances),
            ..Object::default()
        };
        let pivot = Vec2::new(entity.pivot[0].0 * size.x, entity.pivot[1].0 * size.y);
        object.set_outline(Shape::Rectangle.outline(size).into_iter().map(|corner| corner - pivot));
        object
    }
}

pub fn fields(fields: &[Field]) -> Properties {
    fields.iter().map(|field| (field.name.clone(), field.value.clone())).collect()
}

/// A square of colour for each value that the legend knows.
fn swatches(grid: &IntGrid, first_id: u32) -> Vec<Stamp> {
    let stamp = |(&value, (column, row))| {
        let number = grid.legend.iter().position(|entry| entry.value == value)? as u32;
        let area = CellRect::sized(column, row, 1, 1).scaled(grid.cell_size as i32);
        Some(Stamp { cell: first_id + number, area, opacity: 1.0 })
    };
    grid.values.iter().zip(CellRect::sized(0, 0, grid.columns, grid.rows).positions()).filter_map(stamp).collect()
}
