//! Finds how a map marks collision, when nobody says.

use std::collections::BTreeSet;

use super::rule::is_on;
use super::{CollisionRule, UnclearRule};
use crate::{Document, Layer, LayerKind, Tile};

/// Words that a name for walls holds.
const WALL_WORDS: [&str; 11] =
    ["collision", "collide", "colision", "block", "solid", "wall", "obstacle", "impassable", "충돌", "벽", "장애물"];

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
        for layer in &self.layers {
            let group = layer.groups.iter().map(|group| &group.name).find(|name| is_named_wall(name));
            let is_marked = marks_walls(layer);
            let (is_likely, name) =
                (is_marked || group.is_some(), group.filter(|_| !is_marked).unwrap_or(&layer.name).clone());
            match layer.kind {
                LayerKind::Tiles => {
                    rules.push((is_likely, CollisionRule { layer: vec![name], ..CollisionRule::default() }))
                }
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
        for name in tiles.into_iter().flat_map(switched_on).collect::<BTreeSet<_>>() {
            rules.push((is_named_wall(&name), CollisionRule { property: vec![name], ..CollisionRule::default() }));
        }
        rules
    }
}

fn marks_walls(layer: &Layer) -> bool {
    let has_switch = layer.properties.iter().any(|(name, value)| is_named_wall(name) && is_on(value));
    has_switch || is_named_wall(&layer.name) || is_named_wall(&layer.class)
}

/// Whole words only, so that "Wallpaper" is none. Camel case and plurals count.
fn is_named_wall(name: &str) -> bool {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(" ".chars().chain(name.chars())) {
        spaced.extend(
            (letter.is_uppercase() && before.is_lowercase()).then_some(' ').into_iter().chain(letter.to_lowercase()),
        );
    }
    let words: Vec<_> = spaced.split(|letter: char| !letter.is_alphabetic()).collect();
    let is_wall = |word: &&str| {
        let mut endings = WALL_WORDS.iter().filter_map(|stem| word.strip_prefix(stem));
        word.starts_with("collid")
            || endings.any(|ending| !ending.is_ascii() || ["", "s", "ed", "ing", "er", "ers"].contains(&ending))
    };
    words.iter().any(is_wall) && !words.iter().any(|word| matches!(*word, "no" | "non" | "not"))
}

fn switched_on(tile: &Tile) -> impl Iterator<Item = String> {
    let properties =
        tile.properties.iter().filter(|(_, value)| is_on(value)).map(|(name, value)| match value.as_str() {
            Some(text) if is_named_wall(text) && !is_named_wall(name) => format!("{name}={text}"),
            _ => name.clone(),
        });
    properties.chain((!tile.class.is_empty()).then(|| format!("class={}", tile.class)))
}
