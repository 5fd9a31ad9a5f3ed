//! A layer's auto-layer rules, as they stand in one level.

use serde::Deserialize;
use serde_json::Value;
use ttang::geometry::CellRect;
use ttang::tiles::{Checker, Noise, Rule, RuleArea, Stamp, Tile};

use super::schema::{Field, LayerDefinition, LayerInstance, TilesetDefinition};
use crate::{Sheet, limits};

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RuleGroup {
    uid: f64,
    active: Option<bool>,
    is_optional: bool,
    required_biome_values: Vec<String>,
    /// 0 asks for any of them, and 1 for all.
    biome_requirement_mode: f64,
    rules: Vec<RuleDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct RuleDefinition {
    uid: f64,
    active: Option<bool>,
    pattern: Vec<f64>,
    tile_rects_ids: Option<Vec<Vec<Option<f64>>>>,
    /// Before LDtk 1.5.
    tile_ids: Option<Vec<Option<f64>>>,
    tile_mode: String,
    alpha: Option<f64>,
    chance: Option<f64>,
    break_on_match: bool,
    flip_x: bool,
    flip_y: bool,
    x_modulo: f64,
    y_modulo: f64,
    x_offset: f64,
    y_offset: f64,
    tile_x_offset: f64,
    tile_y_offset: f64,
    tile_random_x_min: f64,
    tile_random_x_max: f64,
    tile_random_y_min: f64,
    tile_random_y_max: f64,
    checker: String,
    pivot_x: f64,
    pivot_y: f64,
    out_of_bounds_value: Option<f64>,
    perlin_active: bool,
    perlin_seed: f64,
    perlin_scale: Option<f64>,
    perlin_octaves: Option<f64>,
}

/// A layer of a level, with the tileset that it draws from.
pub struct Setting<'a> {
    pub layer: &'a LayerInstance,
    pub definition: &'a LayerDefinition,
    pub tileset: &'a TilesetDefinition,
    pub first_id: u32,
    pub sheet: Sheet,
}

impl Setting<'_> {
    /// The rules that hold in a level with these fields. `source` defines the IntGrid that they read. The area's layer
    /// indexes and clip are left to the caller, and `skip` is told the uid of each rule that cannot be run.
    pub fn rules(&self, source: &LayerDefinition, fields: &[Field], skip: &mut dyn FnMut(i32)) -> RuleArea {
        let groups = self.definition.auto_rule_groups.iter().filter(|group| self.is_applied(group, fields));
        let mut rules = Vec::new();
        for rule in groups.flat_map(|group| &group.rules).filter(|rule| rule.active != Some(false)) {
            match rule.pattern.len() {
                1 | 9 | 25 | 49 | 81 => rules.push(self.rule(rule)),
                _ => skip(rule.uid as i32),
            }
        }
        // The order of rules matters between cells only where tiles leave their own. So a run of rules whose tiles do
        // not has one rank, and on most layers the lowest run is plain tiles.
        let (mut rank, mut overhung) = (0u16, None);
        for rule in rules.iter_mut().rev() {
            let overhangs = self.overhangs(rule);
            rank = rank.saturating_add(overhung.replace(overhangs).is_some_and(|last| last || overhangs).into());
            rule.rank = rank;
        }
        RuleArea {
            cells: CellRect::sized(0, 0, self.layer.columns.0, self.layer.rows.0),
            seed: self.layer.seed as i64 as i32,
            groups: source.int_grid_values.iter().map(|entry| (entry.value.0, entry.group_uid.0)).collect(),
            tile_offsets: [false, true].map(|is_flipped| self.tile_offset(is_flipped, is_flipped)),
            rules,
            ..RuleArea::default()
        }
    }

    /// Where LDtk puts a tile of another size than its cell, from where the engine does: in the bottom left corner.
    pub fn tile_offset(&self, flips_x: bool, flips_y: bool) -> (i16, i16) {
        let spare = f64::from(self.layer.cell_size.0) - f64::from(self.sheet.tile_width);
        let edge = |pivot: f64, is_flipped: bool| {
            (spare * if is_flipped { 1.0 - pivot.clamp(0.0, 1.0) } else { pivot.clamp(0.0, 1.0) } + 0.5).floor()
        };
        let (x, y) = (edge(self.definition.tile_pivot_x.0, flips_x), edge(self.definition.tile_pivot_y.0, flips_y));
        (x as i16, (y - spare) as i16)
    }

    /// Whether a rule's tiles may lie partly outside the cell that matched.
    pub fn overhangs(&self, rule: &Rule) -> bool {
        (rule.offset_x, rule.offset_y) != Default::default()
            || self.sheet.tile_width > self.layer.cell_size.0
            || rule.stamps.iter().flat_map(|stamp| &stamp.tiles).any(|tile| tile.1 != (0, 0))
    }

    fn is_applied(&self, group: &RuleGroup, fields: &[Field]) -> bool {
        let is_active = group.active != Some(false);
        let biome =
            fields.iter().find(|field| field.def_uid.is_some() && field.def_uid == self.definition.biome_field_uid);
        let Some(biome) = biome.filter(|_| is_active && !group.required_biome_values.is_empty()) else {
            return (is_active && !group.is_optional) || self.layer.optional_rules.contains(&group.uid);
        };
        let held = biome.value.as_array().map_or(std::slice::from_ref(&biome.value), Vec::as_slice);
        let is_held = |name: &String| held.iter().any(|value| Value::as_str(value) == Some(name));
        let mut required = group.required_biome_values.iter();
        if group.biome_requirement_mode == 0.0 { required.any(is_held) } else { required.all(is_held) }
    }

    fn rule(&self, rule: &RuleDefinition) -> Rule {
        let range =
            |offset: f64, one: f64, other: f64| ((offset + one.min(other)) as i16, (offset + one.max(other)) as i16);
        let offset_x = range(rule.tile_x_offset, rule.tile_random_x_min, rule.tile_random_x_max);
        let offset_y = range(rule.tile_y_offset, rule.tile_random_y_min, rule.tile_random_y_max);
        let (is_stamp, opacity) = (rule.tile_mode == "Stamp", rule.alpha.unwrap_or(1.0).clamp(0.0, 1.0));
        let can_hide = opacity == 1.0 && (offset_x, offset_y) == Default::default();
        let choices: Vec<&[Option<f64>]> = match (&rule.tile_rects_ids, &rule.tile_ids) {
            (Some(choices), _) => choices.iter().map(Vec::as_slice).collect(),
            (None, Some(ids)) => ids.chunks(if is_stamp { ids.len().max(1) } else { 1 }).collect(),
            (None, None) => Vec::new(),
        };
        let whole = |number: f64| number.clamp(-limits::REACH, limits::REACH) as i32;
        Rule {
            seed: rule.uid as i32,
            pattern: rule.pattern.iter().map(|&entry| entry as i32).collect(),
            outside: rule.out_of_bounds_value.map(|value| value as u32),
            flips: (rule.flip_x, rule.flip_y),
            breaks_on_match: rule.break_on_match,
            chance: rule.chance.unwrap_or(1.0).clamp(0.0, 1.0),
            modulo: (whole(rule.x_modulo).max(1), whole(rule.y_modulo).max(1)),
            modulo_offset: (whole(rule.x_offset), whole(rule.y_offset)),
            checker: match &*rule.checker {
                "Horizontal" => Checker::Horizontal,
                "Vertical" => Checker::Vertical,
                _ => Checker::None,
            },
            noise: rule.perlin_active.then(|| Noise {
                seed: rule.perlin_seed as i64 as i32,
                scale: rule.perlin_scale.unwrap_or(0.2).clamp(0.0, limits::REACH),
                octaves: (rule.perlin_octaves.unwrap_or(2.0) as u32).min(Rule::MOST_OCTAVES),
            }),
            offset_x,
            offset_y,
            opacity,
            rank: 0,
            stamps: choices.into_iter().map(|ids| self.stamp(rule, ids, is_stamp, can_hide)).collect(),
        }
    }

    /// The project numbers tiles by the picture's width when it was saved. Those that it has lost since are left out.
    fn stamp(&self, rule: &RuleDefinition, ids: &[Option<f64>], is_stamp: bool, can_hide: bool) -> Stamp {
        let (sheet, ids) = (self.sheet, Vec::from_iter(ids.iter().flatten().map(|&id| id as u32)));
        let saved_columns = self.tileset.columns.map_or(sheet.columns, |columns| columns.0).max(1);
        let place = |id: u32| (id % saved_columns, id / saved_columns);
        let cell =
            |(column, row): (u32, u32)| CellRect::sized(column.min(1 << 30) as i32, row.min(1 << 30) as i32, 1, 1);
        let all = ids.iter().fold(CellRect::EMPTY, |all, &id| all.union(cell(place(id))));
        let shift = |place: u32, first: i32, end: i32, pivot: f64, layer_pivot: f64| {
            let cells = f64::from(place) - f64::from(first) - pivot * f64::from(end - 1 - first) + layer_pivot;
            if is_stamp { (cells * f64::from(self.layer.cell_size.0)) as i16 } else { 0 }
        };
        let tile = |&id: &u32| {
            let (column, row) =
                Some(place(id)).filter(|at| at.0 < sheet.columns && at.1 < sheet.count / sheet.columns)?;
            let x = shift(column, all.x0, all.x1, rule.pivot_x, self.definition.tile_pivot_x.0);
            let y = shift(row, all.y0, all.y1, rule.pivot_y, self.definition.tile_pivot_y.0);
            Some((Tile(self.first_id + row * sheet.columns + column), (x, y)))
        };
        let opaque = self.tileset.cached_pixel_data.as_ref().map_or("", |data| &data.opaque_tiles).as_bytes();
        Stamp {
            tiles: ids.iter().filter_map(tile).collect(),
            is_opaque: can_hide && ids.iter().any(|&id| opaque.get(id as usize) == Some(&b'1')),
        }
    }
}
