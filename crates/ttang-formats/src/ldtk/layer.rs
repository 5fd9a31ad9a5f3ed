//! Tile, auto, IntGrid and entity layers.

use ttang::geometry::{CellRect, PixelRect, Vec2};

use super::fields::PointGrid;
use super::rules::Setting;
use super::schema::{Entity, LayerDefinition, LayerInstance, Level, Whole};
use super::tiles::lay;
use super::tileset::Tilesets;
use crate::problem::{Problem, ProblemCode, Result};
use crate::session::Session;
use crate::{Chunk, IntGrid, IntGridValue, Layer, LayerKind, LayerRules, Object, Shape};

/// A level while its layers are read.
pub struct LevelReader<'a, 'b> {
    pub session: &'a mut Session<'b>,
    /// The file that holds the level.
    pub file: &'a str,
    pub level: &'a str,
    pub source: &'a Level<'a>,
    pub instances: &'a [LayerInstance],
    pub definitions: &'a [LayerDefinition],
    pub tilesets: Tilesets<'a>,
    /// The side of the map's cells.
    pub cell_size: u32,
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
        let grid = PointGrid { offset, cell_size: source.cell_size.0 };
        let mut layer = Layer {
            visible: source.visible.unwrap_or(true),
            opacity: source.opacity.map_or(1.0, |opacity| opacity.0.clamp(0.0, 1.0)),
            offset,
            parallax: Vec2::new(1.0, 1.0) - lag,
            cell_size: Some(source.cell_size.0).filter(|&side| side != self.cell_size),
            objects: source.entity_instances.iter().map(|entity| self.entity(entity, grid)).collect(),
            int_grid: (kind == LayerKind::IntGrid).then(|| self.int_grid(source, definition)).transpose()?,
            ..Layer::new(source.name.clone(), kind)
        };
        let has_tiles = !source.grid_tiles.is_empty() || source.auto_layer_tiles.iter().any(|tiles| !tiles.is_empty());
        match (source.tileset, &mut layer.int_grid) {
            (None, _) if has_tiles => return Err(self.problem(source, "it has tiles and no tileset")),
            (Some(uid), _) => {
                if let Some(((first_id, sheet), tileset)) =
                    self.tilesets.load(self.session, uid)?.zip(self.tilesets.definition(uid))
                {
                    self.tiles(
                        &Setting { layer: source, definition, tileset, first_id, sheet },
                        has_tiles,
                        &mut layer,
                    )?;
                }
            }
            (None, Some(grid)) if !grid.legend.is_empty() => {
                // LDtk leaves plain values out of its pictures.
                layer.visible = false;
                let first_id = self.tilesets.add_colors(self.session, &source.name, grid)?;
                grid.first_tile = Some(first_id);
                let swatch = |value: &u32| grid.legend.iter().zip(first_id..).find(|(entry, _)| entry.value == *value);
                let cells = grid.values.iter().map(|value| swatch(value).map_or(0, |(_, id)| id)).collect();
                layer.chunks.push(Chunk { area: self.claim_cells(source)?, cells });
            }
            (None, _) => {}
        }
        layer.note_tiles_in_use();
        Ok(Some(layer))
    }

    fn problem(&self, layer: &LayerInstance, message: impl std::fmt::Display) -> Problem {
        Problem::new(self.file, message).within("layer", &layer.name).within("level", self.level)
    }

    /// Reads a layer's rules and its saved tiles.
    fn tiles(&mut self, setting: &Setting, has_tiles: bool, layer: &mut Layer) -> Result<()> {
        let (source, side) = (setting.layer, setting.layer.cell_size.0);
        let level = PixelRect::sized(0, 0, self.source.px_wid.0, self.source.px_hei.0);
        layer.clip =
            Some(level.translated(-(layer.offset.x + 0.5).floor() as i32, -(layer.offset.y + 0.5).floor() as i32));
        layer.rules = self.rules(setting, !has_tiles);
        let (tiles, stale) = setting.saved_tiles(layer.rules.as_ref().map_or(&[], |rules| &rules.area.rules));
        if let Some(tile) = stale.first() {
            let ([column, row], [left, top]) =
                (tile.px.map(|place| (place.0 / f64::from(side)).floor() as i32), tile.src);
            let outcome = if stale.len() == 1 { "it is".into() } else { format!("{} such tiles are", stale.len()) };
            let cause = format!("its tileset's picture has no tile at ({}, {}); {outcome} left out", left.0, top.0);
            let fault =
                self.problem(source, format!("cell ({column}, {row}): {cause}")).coded(ProblemCode::UnknownTile);
            self.session.warn(Problem { cell: Some([column, row]), ..fault });
        }
        if has_tiles || layer.rules.is_some() {
            let area = self.claim_cells(source)?;
            if has_tiles {
                lay(tiles, area, (side, setting.sheet.tile_width), layer);
            }
        }
        Ok(())
    }

    fn rules(&mut self, setting: &Setting, is_unapplied: bool) -> Option<LayerRules> {
        let Setting { layer, definition, .. } = *setting;
        let find = |uid: Option<Whole>, kind: &str| {
            self.instances.iter().find(|other| Some(other.layer_def_uid) == uid && other.kind == kind)
        };
        let source = match &*layer.kind {
            "IntGrid" => layer,
            "AutoLayer" => find(definition.auto_source_layer_def_uid, "IntGrid")?,
            _ => return None,
        };
        let killer = find(definition.auto_tiles_killed_by_other_layer_uid, "Tiles").map(|killer| killer.name.clone());
        let (values, mut skipped) = (self.definitions.iter().find(|own| own.uid == source.layer_def_uid)?, Vec::new());
        let area = setting.rules(values, &self.source.field_instances, &mut |uid| skipped.push(uid));
        for uid in skipped {
            let cause =
                format!("the pattern of rule {uid} is not a square of 1, 3, 5, 7 or 9 cells a side, so it is not run");
            self.session.leave_out(self.problem(layer, cause));
        }
        (!area.rules.is_empty()).then(|| LayerRules { source: source.name.clone(), killer, area, is_unapplied })
    }

    fn claim_cells(&mut self, source: &LayerInstance) -> Result<CellRect> {
        let file = self.file;
        self.session.claim_cells(source.columns.0, source.rows.0, &|message| Problem::new(file, message))?;
        Ok(CellRect::sized(0, 0, source.columns.0, source.rows.0))
    }

    fn int_grid(&mut self, source: &LayerInstance, definition: &LayerDefinition) -> Result<IntGrid> {
        let (columns, rows, found) = (source.columns.0, source.rows.0, source.int_grid_csv.len());
        let mut values: Vec<_> = source.int_grid_csv.iter().map(|value| value.0).collect();
        if found as u64 != u64::from(columns) * u64::from(rows) {
            let expected = self.claim_cells(source)?.area() as usize;
            let outcome = if found < expected { "the rest are empty" } else { "the rest are left out" };
            let fault = format!("intGridCsv has {found} values, and {columns} x {rows} takes {expected}; {outcome}");
            self.session.warn(self.problem(source, fault).coded(ProblemCode::LayerData));
            values.resize(expected, 0);
        }
        let group = |uid: Whole| definition.int_grid_values_groups.iter().find(|group| group.uid == uid);
        let legend = definition.int_grid_values.iter().map(|entry| IntGridValue {
            value: entry.value.0,
            name: entry.identifier.clone().unwrap_or_default(),
            color: entry.color.clone(),
            group: group(entry.group_uid)
                .map_or(String::new(), |group| group.identifier.clone().unwrap_or_else(|| group.uid.0.to_string())),
        });
        let (cell_size, legend, values_elsewhere) = (source.cell_size.0, legend.collect(), Default::default());
        Ok(IntGrid { cell_size, columns, rows, values, legend, first_tile: None, values_elsewhere })
    }

    fn entity(&self, entity: &Entity, grid @ PointGrid { offset, .. }: PointGrid) -> Object {
        let size = Vec2::new(entity.width.0, entity.height.0);
        let sprite = entity.sprite.as_ref().and_then(|sprite| self.tilesets.sprite(sprite));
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
            properties: self.tilesets.fields(&entity.field_instances, grid),
            ..Object::default()
        };
        let pivot = Vec2::new(entity.pivot[0].0 * size.x, entity.pivot[1].0 * size.y);
        object.set_outline(Shape::Rectangle.outline(size).into_iter().map(|corner| corner - pivot));
        object
    }
}
