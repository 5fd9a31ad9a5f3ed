//! Finds how a map marks collision, when nobody says.
//!
//! One level of an LDtk project cannot see what the others hold. So there, whatever the project defines counts as used,
//! and every level gets the same answer.

use std::collections::{BTreeMap, BTreeSet};

use ttang::collision::Mark;

use super::names::{self, is_wall};
use super::rule::{is_on, with_value};
use super::spellings::{layer_spelling, object_spellings, tile_spellings};
use super::walls::is_marked;
use super::{CollisionRule, UnclearRule};
use crate::document::quoted;
use crate::{Document, IntGrid, Layer, LayerKind, Problem, ProblemCode, Tile};

/// Words of properties that let a body cross some of a tile's sides.
const SIDE_WORDS: [&str; 4] = ["enter", "passage", "ledge", "oneway"];

/// The most candidates, and the most warnings of one kind.
const MOST: usize = 40;

impl Document {
    /// The rule that the map clearly means: it has exactly one layer or tile property named like collision, or tiles
    /// with shapes, or one IntGrid. It is [`complete_rule`](Self::complete_rule) of nothing.
    ///
    /// # Errors
    /// If the map marks collision in several ways, or in none.
    pub fn guess_collision_rule(&self) -> Result<CollisionRule, UnclearRule> {
        Ok(self.complete_rule(&CollisionRule::default())?.0)
    }

    /// A rule with guesses for what it leaves out: the walls, one-way edges and ladders. The warnings list each guess of
    /// the last two, and whatever makes the walls doubtful.
    ///
    /// # Errors
    /// If the rule names no walls, and the map marks collision in several ways, or in none.
    pub fn complete_rule(&self, given: &CollisionRule) -> Result<(CollisionRule, Vec<Problem>), UnclearRule> {
        let (mut rule, mut notes) = (given.clone(), Vec::new());
        if given.is_empty() {
            match self.guess_walls(given) {
                Ok(CollisionRule { layer, property, shapes, objects, int_grid, floor, .. }) => {
                    rule = CollisionRule { layer, property, shapes, objects, int_grid, floor, ..rule };
                    notes.extend(self.doubt(&rule));
                }
                Err(error) if error.is_marked || given.parts().is_empty() && given.cost.is_empty() => {
                    return Err(error);
                }
                Err(error) => notes.push(format!("there are no walls, since the rule names none and {error}")),
            }
        }
        let guesses = self.guess_marks(&rule);
        for (is_found, (mark, guess)) in guesses
            .found
            .into_iter()
            .map(|guess| (true, guess))
            .chain(guesses.overridden.into_iter().map(|guess| (false, guess)))
        {
            let (own, list, what, key) = match mark {
                Mark::Climb => (&given.climb, &mut rule.climb, "climbable", "climb"),
                _ => (&given.one_way, &mut rule.one_way, "one-way", "oneWay"),
            };
            if own.is_none() && is_found {
                let guess_name = CollisionRule { shapes: false, ..guess.clone() };
                notes.push(format!("{guess_name} is taken as {what}, by its name; a {key} rule replaces this guess"));
                list.get_or_insert_default().push(guess);
            } else if own.is_none() {
                notes.push(format!(
                    "{guess} looks {what}, but is wall, since the rule takes its whole layer; a {key} rule changes that"
                ));
            }
        }
        let notes = notes.into_iter().map(|note| Problem::new(&self.path, note).coded(ProblemCode::Guess));
        let warnings =
            self.overlooked_walls(&rule).into_iter().chain(notes).chain(self.absent_classes(&rule)).collect();
        Ok((rule, warnings))
    }

    /// A warning for each property that tiles in use have, that looks as if it limits movement, and that `rule` makes
    /// nothing of.
    pub fn overlooked_walls(&self, rule: &CollisionRule) -> Vec<Problem> {
        let parts = rule.parts();
        let is_open = |tile: &&Tile| {
            !is_marked(tile, rule)
                && !parts.iter().any(|(_, part)| {
                    !part.property.is_empty() && is_marked(tile, &CollisionRule { shapes: false, ..(*part).clone() })
                })
        };
        let open = self.tiles_in_use().into_iter().filter_map(|id| self.tile(id)).filter(is_open);
        let mut found = BTreeMap::<&str, BTreeSet<String>>::new();
        for (name, value) in open.flat_map(|tile| &tile.properties) {
            if names::has_word(name, &SIDE_WORDS) && (value.is_string() || is_on(value)) {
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
        found.into_iter().take(MOST).map(warn).collect()
    }

    pub(super) fn is_part_of_project(&self) -> bool {
        self.levels.len() > 1
    }

    fn guess_walls(&self, given: &CollisionRule) -> Result<CollisionRule, UnclearRule> {
        let (mut likely, mut possible) = (Vec::new(), Vec::new());
        for (is_likely, rule) in self.possible_rules(given) {
            let list = if is_likely { &mut likely } else { &mut possible };
            if !list.contains(&rule) && list.len() < MOST {
                list.push(rule);
            }
        }
        // A map that says what is wall may also say what is walkable.
        if likely.iter().any(|rule| rule.floor.is_empty()) {
            likely.retain(|rule| rule.floor.is_empty());
        }
        match &likely[..] {
            [only] => Ok(only.clone()),
            [] => Err(UnclearRule { is_marked: false, candidates: possible }),
            _ => Err(UnclearRule { is_marked: true, candidates: likely }),
        }
    }

    /// Each with whether it looks meant for collision. What marks nothing is left out, and so is what `given` has a use for.
    fn possible_rules(&self, given: &CollisionRule) -> Vec<(bool, CollisionRule)> {
        let parts = given.parts();
        let passable = parts.iter().filter(|(mark, _)| matches!(mark, Mark::OneWay(_) | Mark::Climb));
        let names = passable.flat_map(|(_, part)| part.layer.iter().chain(&part.objects).chain(&part.int_grid));
        let taken: Vec<_> = names.filter_map(|name| self.find_layers(name).ok()).flatten().collect();
        let layers = self.layers.iter().enumerate().filter(|(index, _)| !taken.contains(index));
        let layers = layers.filter(|(_, layer)| self.is_part_of_project() || !layer.is_blank());

        let mut rules = Vec::new();
        let grids: Vec<_> =
            layers.clone().filter_map(|(index, layer)| Some((index, layer, layer.int_grid.as_ref()?))).collect();
        // Beside such an IntGrid, a layer like "Wall_tops" is only the picture of it.
        let has_wall_grid = grids.iter().any(|(_, layer, _)| is_wall(&layer.name));
        for &(index, layer, grid) in &grids {
            let is_likely = is_wall(&layer.name) || !has_wall_grid && layer_spelling(layer).is_none();
            let choices = self.int_grid_choices(index, grid, given).into_iter();
            rules.extend(
                choices.map(|choice| (is_likely, CollisionRule { int_grid: vec![choice], ..CollisionRule::default() })),
            );
        }
        for (_, layer) in layers {
            let group = layer.groups.iter().map(|group| &group.name).find(|name| is_wall(name));
            let is_marked = marks_walls(layer);
            let is_likely = (is_marked || group.is_some()) && layer_spelling(layer).is_none_or(|own| !own.is_sure);
            let name = vec![group.filter(|_| !is_marked).unwrap_or(&layer.name).clone()];
            let rule = match layer.kind {
                LayerKind::Tiles => CollisionRule { layer: name, ..CollisionRule::default() },
                LayerKind::Objects => CollisionRule { objects: name, ..CollisionRule::default() },
                _ => continue,
            };
            if names::is_walkable(&layer.name) {
                rules.push((true, CollisionRule { floor: vec![rule], ..CollisionRule::default() }));
                continue;
            }
            rules.push((is_likely && !(has_wall_grid && layer.kind == LayerKind::Tiles), rule));
            let classes: BTreeSet<_> =
                layer.objects.iter().map(|object| &*object.class).filter(|class| is_wall(class)).collect();
            if !is_likely && !classes.is_empty() {
                let objects = vec![format!("{}={}", layer.name, Vec::from_iter(classes).join(","))];
                rules.push((false, CollisionRule { objects, ..CollisionRule::default() }));
            }
        }
        let in_use = self.tiles_in_use();
        let tiles = self.described_tiles().filter(|(id, _)| self.is_part_of_project() || in_use.contains(id));
        let tiles: Vec<_> = tiles.map(|(_, tile)| tile).collect();
        let is_solid = |tile: &&Tile| {
            tile.shapes.iter().any(|shape| object_spellings(shape).next().is_none()) && tile_spellings(tile).is_empty()
        };
        if tiles.iter().any(is_solid) {
            rules.push((true, CollisionRule { shapes: true, ..CollisionRule::default() }));
        }
        for (name, is_likely, is_floor) in tiles.into_iter().flat_map(property_rules).collect::<BTreeSet<_>>() {
            let rule = CollisionRule { property: vec![name], ..CollisionRule::default() };
            rules.push((
                is_likely,
                if is_floor { CollisionRule { floor: vec![rule], ..CollisionRule::default() } } else { rule },
            ));
        }
        rules
    }

    /// The one choice of an IntGrid's values if that is clear, and otherwise all and each. Some may be water.
    fn int_grid_choices(&self, index: usize, grid: &IntGrid, given: &CollisionRule) -> Vec<String> {
        let (name, used) = (&self.layers[index].name, grid.values_in_use());
        let claimed = self.values_claimed(index, given);
        let plain = grid
            .legend
            .iter()
            .filter(|entry| names::spelling(&entry.name).is_none() && !claimed.contains(&entry.value));
        let all = if plain.clone().count() == grid.legend.len() {
            name.clone()
        } else {
            format!("{name}={}", plain.clone().map(|entry| entry.label()).collect::<Vec<_>>().join(","))
        };
        let held: Vec<_> = plain.filter(|entry| self.is_part_of_project() || used.contains(&entry.value)).collect();
        let (walls, others): (Vec<_>, Vec<_>) = held.iter().copied().partition(|entry| is_wall(&entry.name));
        if held.is_empty() && !grid.legend.is_empty() {
            Vec::new()
        } else if !walls.is_empty() && !others.is_empty() && others.iter().all(|entry| names::is_liquid(&entry.name)) {
            vec![format!("{name}={}", walls.iter().map(|entry| entry.label()).collect::<Vec<_>>().join(","))]
        } else if held.len() <= 1
            || held.iter().all(|entry| is_wall(&entry.name) || is_wall(name) && names::is_matter(&entry.name))
        {
            vec![all]
        } else {
            [all].into_iter().chain(held.iter().map(|entry| format!("{name}={}", entry.label()))).collect()
        }
    }

    /// Why walls that were guessed may be the wrong ones.
    fn doubt(&self, rule: &CollisionRule) -> Option<String> {
        let chosen = rule.layer.iter().chain(&rule.objects).chain(&rule.int_grid).next();
        let name = chosen
            .map(|choice| choice.split('=').next().filter(|_| self.find_layers(choice).is_err()).unwrap_or(choice));
        let named = name.and_then(|name| self.find_layers(name).ok()).unwrap_or_default();
        let layers = || named.iter().map(|&index| &self.layers[index]);
        if !rule.floor.is_empty() {
            return Some(format!("the rule is taken to be {rule}, so that all else blocks"));
        } else if !named.is_empty() && layers().all(Layer::is_blank) {
            return Some(format!("the walls are taken to be {rule}, and this level has nothing there"));
        } else if let Some((layer, grid)) = layers().find_map(|layer| Some((layer, layer.int_grid.as_ref()?))) {
            let listed =
                chosen.and_then(|choice| choice.split_once('=')).map(|(_, list)| Vec::from_iter(list.split(',')));
            let is_open =
                |name: &&str| names::is_liquid(name) && listed.as_ref().is_some_and(|list| !list.contains(name));
            let open: Vec<_> = grid.legend.iter().map(|entry| &*entry.name).filter(is_open).collect();
            if !open.is_empty() {
                return Some(format!("the walls are taken to be {rule}, with {} left open", quoted(open.into_iter())));
            }
            let is_clear = is_wall(&layer.name) || grid.legend.iter().any(|entry| is_wall(&entry.name));
            return (!is_clear)
                .then(|| format!("the walls are taken to be {rule}, only because there is no other IntGrid"));
        }
        let count = |layer: &Layer, wanted: &dyn Fn(u32) -> bool| -> f64 {
            layer.census.iter().filter(|entry| wanted(entry.0)).map(|entry| f64::from(entry.1)).sum()
        };
        let is_wall = |id| self.tile(id).is_some_and(|tile| is_marked(tile, rule));
        let cell = f64::from(self.config.tile_width) * f64::from(self.config.tile_height);
        let objects =
            layers().flat_map(|layer| &layer.objects).map(|object| object.bounds.width * object.bounds.height / cell);
        let (mut walls, mut drawn, mut others) = (objects.sum::<f64>(), 0.0, Vec::new());
        let cells = f64::from(self.config.columns) * f64::from(self.config.rows);
        let cells = if self.config.infinite { f64::INFINITY } else { cells };
        for (index, layer) in self.layers.iter().enumerate() {
            let (all, own) = (count(layer, &|_| true), count(layer, &|id| named.contains(&index) || is_wall(id)));
            (walls, drawn) = (walls + own, drawn + all);
            // A layer that fills the map would leave no room to walk.
            if own < all / 2.0 && all < 0.9 * cells && !names::is_scenery(&layer.name) {
                others.push((all, &*layer.name));
            }
        }
        others.retain(|&(all, _)| all > walls);
        let share = (100.0 * walls / drawn.min(cells)) as u32;
        (share < 50 && !others.is_empty()).then(|| {
            let others = quoted(others.into_iter().map(|(_, name)| name));
            format!("the walls are taken to be {rule}, which leaves about {}% of what is drawn open; these layers may hold walls too: {others}", 100 - share)
        })
    }
}

fn marks_walls(layer: &Layer) -> bool {
    let has_switch = layer.properties.iter().any(|(name, value)| names::is_wall_property(name) && is_on(value));
    has_switch || is_wall(&layer.name) || is_wall(&layer.class)
}

/// The `property` rules that would take this tile, each with whether it looks meant for collision, and for the floor.
fn property_rules(tile: &Tile) -> impl Iterator<Item = (String, bool, bool)> {
    let properties = tile.properties.iter().filter_map(|(name, value)| match (is_on(value), value.as_str()) {
        (true, _) if names::spelling(name).is_some() => None,
        (true, Some(text)) if is_wall(text) && !is_wall(name) => Some((with_value(name, value), true, false)),
        (true, _) => {
            Some((name.clone(), names::is_wall_property(name) || names::is_walkable(name), names::is_walkable(name)))
        }
        (false, _) => names::is_walkable(name).then(|| (with_value(name, value), true, false)),
    });
    let class = Some(&tile.class).filter(|class| !class.is_empty() && names::spelling(class).is_none());
    properties.chain(class.map(|class| (format!("class={class}"), is_wall(class), false)))
}
