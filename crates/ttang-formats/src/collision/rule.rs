use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use ttang::collision::Mark;
use ttang::grid::Side;

use super::names::side_named;
use crate::{Object, Tile};

/// The names of [`Side::ALL`].
const SIDES: [&str; 4] = ["top", "right", "bottom", "left"];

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
    /// Only those collision shapes of tiles that have one of these as their class, their name or a property that is on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub shape_class: Vec<String>,
    /// Object layers or groups whose shapes are walls. `Entities=Wall,Gate` takes only the objects that have one of those
    /// as their class, their name, a tag or a property that is on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<String>,
    /// IntGrid layers: `Walls` for every value, or `Walls=1,stone,4:7`, where `:7` makes a value that half cell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub int_grid: Vec<String>,
    /// The only layers on which `property` and `shapes` count. By default, all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub on: Vec<String>,
    /// A cell is open only if one of these matches there.
    ///
    /// This and the next four hold rules of their own, with only the fields above. In those, `shapes` beside `layer` or
    /// `property` gives the tiles that these choose their shapes, and adds no other tiles.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub floor: Vec<CollisionRule>,
    /// One-way platforms and ledges. With `None`, [`complete_rule`](crate::Document::complete_rule) guesses them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub one_way: Option<Vec<CollisionRule>>,
    /// Ladders, likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub climb: Option<Vec<CollisionRule>>,
    /// Walls that sight passes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub see_through: Vec<CollisionRule>,
    /// What stops sight, wall or not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub opaque: Vec<CollisionRule>,
    /// In a rule of `one_way`, the side that stops bodies: `top`, which is the default, `right`, `bottom` or `left`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<String>,
    /// What ground costs a path: the name of a tile property that holds it, or `KEY=COST`. The key is an IntGrid's value
    /// or `Layer=value`, or else a tile's id, class or property. A cost of `Infinity` makes a wall.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cost: Vec<String>,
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
    /// Whether it names no walls and no floor.
    pub fn is_empty(&self) -> bool {
        !self.shapes
            && self.floor.is_empty()
            && [&self.layer, &self.property, &self.shape_class, &self.objects, &self.int_grid]
                .iter()
                .all(|names| names.is_empty())
    }

    /// The rules within it, each with what it marks.
    pub fn parts(&self) -> Vec<(Mark, &Self)> {
        let side = |rule: &Self| rule.side.as_deref().and_then(side_named).unwrap_or(Side::Top);
        let mut parts: Vec<_> = self.one_way.iter().flatten().map(|rule| (Mark::OneWay(side(rule)), rule)).collect();
        let climb = self.climb.as_deref().unwrap_or_default();
        for (mark, rules) in [
            (Mark::Floor, &*self.floor),
            (Mark::Climb, climb),
            (Mark::SeeThrough, &self.see_through),
            (Mark::Opaque, &self.opaque),
        ] {
            parts.extend(rules.iter().map(|rule| (mark, rule)));
        }
        parts
    }

    pub(super) fn set_side(&mut self, mark: Mark) {
        if let Mark::OneWay(side @ (Side::Right | Side::Bottom | Side::Left)) = mark {
            self.side = Some(SIDES[side as usize].into());
        }
    }

    /// Why it is not well formed, if it is not.
    pub(super) fn fault(&self) -> Option<&'static str> {
        let parts = self.parts();
        let is_astray = |&(mark, part): &(Mark, &Self)| {
            part.side.as_deref().is_some_and(|side| !matches!(mark, Mark::OneWay(_)) || !SIDES.contains(&side))
        };
        if parts.iter().any(|(_, part)| !part.parts().is_empty() || !part.cost.is_empty()) {
            Some("a rule within a rule can have no floor, oneWay, climb, seeThrough, opaque or cost of its own")
        } else if self.side.is_some() || parts.iter().any(is_astray) {
            Some("side belongs in a oneWay rule, and is top, right, bottom or left")
        } else {
            self.floor.iter().any(Self::is_empty).then_some("the floor rule names nothing, so that all would be wall")
        }
    }
}

/// In words, such as `the tile layer "Walls" and the tiles' collision shapes`.
impl fmt::Display for CollisionRule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let named = [
            ("tile layer", &self.layer),
            ("tile property", &self.property),
            ("shape class", &self.shape_class),
            ("object layer", &self.objects),
            ("IntGrid", &self.int_grid),
        ];
        let mut parts = Vec::new();
        for (kind, names) in named {
            parts.extend(names.iter().map(|name| format!("the {kind} \"{name}\"")));
        }
        parts.extend(self.shapes.then(|| "the tiles' collision shapes".to_owned()));
        parts.extend(self.floor.iter().map(|floor| format!("a floor of {floor}")));
        out.write_str(&parts.join(" and "))?;
        self.side.iter().try_for_each(|side| write!(out, ", on its {side} side,"))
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

/// Whether an object or a shape has a word as its class, its name, a tag or a property that is on.
pub fn answers_to(object: &Object, word: &str) -> bool {
    [&object.class, &object.name].into_iter().chain(&object.tags).any(|own| own.eq_ignore_ascii_case(word))
        || object.properties.get(word).is_some_and(is_on)
}

/// The rule that takes only this value of a property.
pub fn with_value(name: &str, value: &Value) -> String {
    value.as_str().map_or_else(|| format!("{name}={value}"), |text| format!("{name}={text}"))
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
