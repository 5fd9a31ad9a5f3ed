//! Finds how a map marks collision, when nobody says.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::rule::is_on;
use super::walls::is_marked;
use super::{CollisionRule, UnclearRule};
use crate::document::quoted;
use crate::{Document, Layer, LayerKind, Problem, Tile};

/// Words that a name for walls holds.
const WALL_WORDS: [&str; 11] =
    ["collision", "collide", "colision", "block", "solid", "wall", "obstacle", "impassable", "충돌", "벽", "장애물"];

/// Words that a name for the opposite holds.
const FLOOR_WORDS: [&str; 4] = ["walkable", "passable", "traversable", "통과가능"];

/// Words that turn a name into its opposite.
const NEGATIONS: [&str; 3] = ["no", "non", "not"];

/// Words of properties that let a body cross some of a tile's sides, which a grid's cell cannot say.
const SIDE_WORDS: [&str; 4] = ["enter", "passage", "ledge", "oneway"];

impl Document {
    /// The rule that the map clearly means: it has exactly one layer or tile property named like collision, or tiles
    /// with shapes, or one IntGrid.
    pub fn guess_collision_rule(&self) -> Result<CollisionRule, UnclearRule> {
        let (mut likely, mut possible) = (Vec::new(), Vec::new());
        for (is_likely, rule) in self.possible_rules() {
            let list = if is_likely { &mut likely } else { &mut possible };
            if !list.contains(&rule) && list.len() < 40 {
                list.push(rule);
            }
        }
        match &likely[..] {
            [only] => Ok(only.clone()),
            [] => Err(UnclearRule { is_marked: false, candidates: possible }),
            _ => Err(UnclearRule { is_marked: true, candidates: likely }),
        }
    }

    /// A warning for each property that tiles in use have, that looks as if it limits movement, and that `rule` makes
    /// no wall of.
    pub fn overlooked_walls(&self, rule: &CollisionRule) -> Vec<Problem> {
        let open = self.tiles_in_use().into_iter().filter_map(|id| self.tile(id)).filter(|tile| !is_marked(tile, rule));
        let mut found = BTreeMap::<&str, BTreeSet<String>>::new();
        for (name, value) in open.flat_map(|tile| &tile.properties) {
            if has_word(name, &SIDE_WORDS) && (value.is_string() || is_on(value)) {
                found.entry(name).or_default().insert(with_value(name, value));
            }
        }
        let warn = |(name, rules): (&str, BTreeSet<String>)| {
            let rules = quoted(rules.iter().map(String::as_str));
            let message = format!(
                "tiles with the property \"{name}\" are left open, though it looks as if it limits movement; to block their whole cells, add property rules from: {rules}"
            );
            Problem::new(&self.path, message)
        };
        found.into_iter().take(40).map(warn).collect()
    }

    /// Each with whether it looks meant for collision.
    fn possible_rules(&self) -> Vec<(bool, CollisionRule)> {
        let mut rules = Vec::new();
        let grids: Vec<_> = self.layers.iter().filter_map(|layer| Some((layer, layer.int_grid.as_ref()?))).collect();
        for &(layer, grid) in &grids {
            let is_likely = is_named_wall(&layer.name) || grids.iter().all(|(other, _)| !is_named_wall(&other.name));
            let rule =
                |choice: String| (is_likely, CollisionRule { int_grid: vec![choice], ..CollisionRule::default() });
            rules.push(rule(layer.name.clone()));
            // With several values, some may be ladders or water.
            let used: BTreeSet<_> = grid.values.iter().filter(|&&value| value != 0).collect();
            for entry in grid.legend.iter().filter(|entry| used.len() > 1 && used.contains(&entry.value)) {
                let value = if entry.name.is_empty() { entry.value.to_string() } else { entry.name.clone() };
                rules.push(rule(format!("{}={value}", layer.name)));
            }
        }
        // Beside such an IntGrid, a layer like "Wall_shadows" is only the picture of it.
        let has_wall_grid = grids.iter().any(|(layer, _)| is_named_wall(&layer.name));
        for layer in &self.layers {
            let group = layer.groups.iter().map(|group| &group.name).find(|name| is_named_wall(name));
            let is_marked = marks_walls(layer);
            let (is_likely, name) =
                (is_marked || group.is_some(), group.filter(|_| !is_marked).unwrap_or(&layer.name).clone());
            match layer.kind {
                LayerKind::Tiles => rules.push((
                    is_likely && !has_wall_grid,
                    CollisionRule { layer: vec![name], ..CollisionRule::default() },
                )),
                LayerKind::Objects if !layer.objects.is_empty() => {
                    rules.push((is_likely, CollisionRule { objects: vec![name], ..CollisionRule::default() }));
                }
                _ => {}
            }
        }
        let in_use = self.tiles_in_use();
        let tiles: Vec<_> = in_use.iter().filter_map(|&id| self.tile(id)).collect();
        if tiles.iter().any(|tile| !tile.shapes.is_empty()) {
            rules.push((true, CollisionRule { shapes: true, ..CollisionRule::default() }));
        }
        for (name, is_likely) in tiles.into_iter().flat_map(property_rules).collect::<BTreeSet<_>>() {
            rules.push((is_likely, CollisionRule { property: vec![name], ..CollisionRule::default() }));
        }
        rules
    }
}

fn marks_walls(layer: &Layer) -> bool {
    let has_switch = layer.properties.iter().any(|(name, value)| is_named_wall(name) && is_on(value));
    has_switch || is_named_wall(&layer.name) || is_named_wall(&layer.class)
}

/// Whole words only, so that "Wallpaper" is none. Plurals count.
fn is_named_wall(name: &str) -> bool {
    let is_wall = |word: &String| {
        let mut endings = WALL_WORDS.iter().filter_map(|stem| word.strip_prefix(stem));
        word.starts_with("collid")
            || endings.any(|ending| !ending.is_ascii() || ["", "s", "ed", "ing", "er", "ers"].contains(&ending))
    };
    words(name).iter().any(is_wall) && !has_word(name, &NEGATIONS)
}

fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&word.as_str()))
}

/// In lower case. Camel case parts words too.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|letter: char| !letter.is_alphabetic()).map(str::to_owned).collect()
}

/// The `property` rules that would take this tile, each with whether it looks meant for collision.
fn property_rules(tile: &Tile) -> impl Iterator<Item = (String, bool)> {
    let properties = tile.properties.iter().filter_map(|(name, value)| match (is_on(value), value.as_str()) {
        (true, Some(text)) if is_named_wall(text) && !is_named_wall(name) => Some((with_value(name, value), true)),
        (true, _) => Some((name.clone(), is_named_wall(name))),
        (false, _) => {
            let is_floor = has_word(name, &FLOOR_WORDS) && !has_word(name, &NEGATIONS);
            is_floor.then(|| (with_value(name, value), true))
        }
    });
    properties.chain((!tile.class.is_empty()).then(|| (format!("class={}", tile.class), is_named_wall(&tile.class))))
}

fn with_value(name: &str, value: &Value) -> String {
    value.as_str().map_or_else(|| format!("{name}={value}"), |text| format!("{name}={text}"))
}
