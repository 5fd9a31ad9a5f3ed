//! The parts of LDtk's JSON that a game needs.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::rules::RuleGroup;
use crate::limits;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Project<'a> {
    pub defs: Definitions,
    #[serde(default, borrow)]
    pub levels: Vec<Level<'a>>,
    #[serde(default, borrow)]
    pub worlds: Vec<World<'a>>,
    pub world_layout: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct World<'a> {
    pub identifier: String,
    #[serde(borrow)]
    pub levels: Vec<Level<'a>>,
    pub world_layout: Option<String>,
}

#[derive(Deserialize)]
pub struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub tilesets: Vec<TilesetDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct LayerDefinition {
    pub uid: Whole,
    pub int_grid_values: Vec<IntGridValue>,
    pub int_grid_values_groups: Vec<IntGridGroup>,
    pub parallax_factor_x: Real,
    pub parallax_factor_y: Real,
    pub parallax_scaling: bool,
    pub tile_pivot_x: Real,
    pub tile_pivot_y: Real,
    pub auto_rule_groups: Vec<RuleGroup>,
    pub auto_source_layer_def_uid: Option<Whole>,
    pub auto_tiles_killed_by_other_layer_uid: Option<Whole>,
    pub biome_field_uid: Option<Whole>,
}

#[derive(Deserialize)]
pub struct IntGridValue {
    pub value: Whole,
    pub identifier: Option<String>,
    pub color: String,
    #[serde(default, rename = "groupUid")]
    pub group_uid: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TilesetDefinition {
    pub uid: Whole,
    pub identifier: String,
    pub rel_path: Option<String>,
    #[serde(rename = "__cWid")]
    pub columns: Option<Whole>,
    pub px_wid: Option<Whole>,
    pub px_hei: Option<Whole>,
    pub tile_grid_size: Side,
    #[serde(default)]
    pub spacing: Whole,
    #[serde(default)]
    pub padding: Whole,
    #[serde(default)]
    pub enum_tags: Vec<EnumTag>,
    #[serde(default)]
    pub custom_data: Vec<CustomData>,
    pub cached_pixel_data: Option<PixelData>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PixelData {
    /// A 0 or a 1 for each tile.
    pub opaque_tiles: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CustomData {
    pub tile_id: Whole,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level<'a> {
    pub identifier: String,
    #[serde(default)]
    pub iid: String,
    pub px_wid: Whole,
    pub px_hei: Whole,
    #[serde(default)]
    pub world_x: Real,
    #[serde(default)]
    pub world_y: Real,
    #[serde(default)]
    pub world_depth: Real,
    #[serde(rename = "__bgColor")]
    pub background_color: Option<String>,
    #[serde(rename = "__bgPos")]
    pub background_place: Option<BackgroundPlace>,
    pub bg_rel_path: Option<String>,
    pub bg_pos: Option<String>,
    #[serde(default)]
    pub bg_pivot_x: Real,
    #[serde(default)]
    pub bg_pivot_y: Real,
    pub external_rel_path: Option<String>,
    #[serde(rename = "__neighbours", default)]
    pub neighbours: Vec<Neighbour>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
    /// Read only for the level that is wanted.
    #[serde(borrow)]
    pub layer_instances: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Neighbour {
    pub level_iid: String,
    pub dir: String,
}

#[derive(Deserialize)]
pub struct IntGridGroup {
    pub uid: Whole,
    pub identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BackgroundPlace {
    pub crop_rect: [Real; 4],
    pub scale: [Real; 2],
    pub top_left_px: [Real; 2],
}

#[derive(Deserialize)]
pub struct Field {
    #[serde(rename = "__type", default)]
    pub kind: String,
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__value", default)]
    pub value: Value,
    #[serde(rename = "defUid")]
    pub def_uid: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerInstance {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub columns: Whole,
    #[serde(rename = "__cHei")]
    pub rows: Whole,
    #[serde(rename = "__gridSize")]
    pub cell_size: Side,
    #[serde(rename = "__opacity")]
    pub opacity: Option<Real>,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub offset_x: Real,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub offset_y: Real,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<Whole>,
    pub layer_def_uid: Whole,
    pub visible: Option<bool>,
    #[serde(default)]
    pub int_grid_csv: Vec<Whole>,
    #[serde(default)]
    pub seed: f64,
    #[serde(default)]
    pub optional_rules: Vec<f64>,
    pub auto_layer_tiles: Option<Vec<TileInstance>>,
    #[serde(default)]
    pub grid_tiles: Vec<TileInstance>,
    #[serde(default)]
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub struct TileInstance {
    pub px: [Real; 2],
    pub src: [Whole; 2],
    #[serde(rename = "f", default)]
    pub flips: Whole,
    #[serde(rename = "a")]
    pub opacity: Option<Real>,
    /// The uid of the rule that made it, if one did, and the index of its cell.
    #[serde(rename = "d", default)]
    pub origin: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__pivot", default)]
    pub pivot: [Real; 2],
    #[serde(rename = "__tags", default)]
    pub tags: Vec<String>,
    #[serde(rename = "__tile")]
    pub sprite: Option<Sprite>,
    #[serde(default)]
    pub iid: String,
    pub px: [Real; 2],
    pub width: Real,
    pub height: Real,
    #[serde(default)]
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sprite {
    pub tileset_uid: Whole,
    pub x: Real,
    pub y: Real,
    pub w: Real,
    pub h: Real,
}

/// A number within the engine's reach.
#[derive(Clone, Copy, Default)]
pub struct Real(pub f64);

/// A count or an id. `6.0` is one too.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Whole(pub u32);

/// The side of a tile or a cell.
#[derive(Clone, Copy)]
pub struct Side(pub u32);

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match f64::deserialize(input)? {
            number if number.abs() <= limits::REACH => Ok(Self(number)),
            number => Err(D::Error::custom(format!("{number:e} passes the limit of ±{}", limits::REACH))),
        }
    }
}

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        whole(input, 0, limits::REACH as u32).map(Self)
    }
}

impl<'de> Deserialize<'de> for Side {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        whole(input, 1, limits::TILE_SIDE).map(Self)
    }
}

fn whole<'de, D: Deserializer<'de>>(input: D, least: u32, most: u32) -> Result<u32, D::Error> {
    match f64::deserialize(input)? {
        number if f64::from((number as u32).clamp(least, most)) == number => Ok(number as u32),
        number => Err(D::Error::custom(format!("expected a whole number from {least} to {most}, not {number}"))),
    }
}
