use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Tile;

/// How a map marks its walls. Whatever is given adds up.
///
/// ```
/// # use std::collections::HashMap;
/// use ttang::collision::TileGrid;
/// use ttang_formats::{CollisionRule, ReadOptions, read};
///
/// let map = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
///   <objectgroup name="Fences"><object x="16" y="0" width="16" height="16"/></objectgroup>
/// </map>"#;
/// # let mut files = HashMap::from([("town.tmx".to_owned(), map.as_bytes().to_vec())]);
/// let document = read("town.tmx", &mut files, &ReadOptions::default())?;
/// let rule = CollisionRule { objects: vec!["Fences".into()], ..CollisionRule::default() };
/// let (_, grid) = TileGrid::new(&document.to_tile_map()?, document.wall_rules(&rule)?)?;
/// assert_eq!(grid.row_text(0), ".#.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct CollisionRule {
    /// Tile layers or groups on which every tile blocks its cell. `Walls=1,5:7` takes only the tiles with those
    /// numbers in their tileset, and makes tile 5 that half cell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layer: Vec<String>,
    /// Tile properties that block a cell: `collides` for any value but false, 0 or nothing, or `kind=wall`.
    /// `class=wall` also matches a tile's class.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub property: Vec<String>,
    /// Whether a tile that has collision shapes blocks those, rather than all or none of its cell.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shapes: bool,
    /// Object layers or groups whose shapes are walls.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<String>,
    /// IntGrid layers: `Walls` for every value, or `Walls=1,stone,4:7`, where `:7` makes a value that half cell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub int_grid: Vec<String>,
    /// The only layers on which `property` and `shapes` count. By default, all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub on: Vec<String>,
}

/// Why a map's rule cannot be guessed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", if *.is_marked { "the map marks collision in more than one way" } else { "nothing in the map is named like collision" })]
pub struct UnclearRule {
    /// Whether the candidates look meant for collision. If not, they are all that could be chosen.
    pub is_marked: bool,
    /// Up to forty rules to choose from.
    pub candidates: Vec<CollisionRule>,
}

impl CollisionRule {
    /// Whether it names no walls.
    pub fn is_empty(&self) -> bool {
        !self.shapes
            && [&self.layer, &self.property, &self.objects, &self.int_grid].iter().all(|names| names.is_empty())
    }
}

/// In words, such as `the tile layer "Walls" and the tiles' collision shapes`.
impl fmt::Display for CollisionRule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let named = [
            ("tile layer", &self.layer),
            ("tile property", &self.property),
            ("object layer", &self.objects),
            ("IntGrid", &self.int_grid),
        ];
        let mut parts = Vec::new();
        for (kind, names) in named {
            parts.extend(names.iter().map(|name| format!("the {kind} \"{name}\"")));
        }
        parts.extend(self.shapes.then(|| "the tiles' collision shapes".to_owned()));
        out.write_str(&parts.join(" and "))
    }
}

/// Whether a tile has `name` switched on, or `name=value`.
pub fn has_property(tile: &Tile, wanted: &str) -> bool {
    match wanted.split_once('=').filter(|_| !tile.properties.contains_key(wanted)) {
        None => tile.properties.get(wanted).is_some_and(is_on),
        Some((name, value)) => match tile.properties.get(name) {
            Some(Value::String(own)) => own == value,
            Some(Value::Number(own)) => own.as_f64() == value.parse().ok(),
            Some(own) => own.as_bool().is_some_and(|own| Ok(own) == value.parse()),
            None => matches!(name, "class" | "type") && tile.class == value,
        },
    }
}

/// Old maps have only strings, so "false" and "0" are off.
pub fn is_on(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => false,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !matches!(&*text.trim().to_lowercase(), "" | "0" | "false" | "no" | "none"),
        _ => true,
    }
}
