//! Finds one-way platforms and ladders by their usual names, when no rule says where they are.

use std::collections::BTreeSet;

use serde_json::Value;
use ttang::collision::Mark;

use super::CollisionRule;
use super::names::{self, Spelling};
use super::rule::{is_on, with_value};
use super::walls::is_marked;
use crate::{Document, Layer, LayerKind, Object, Properties, Tile};

/// The most guesses of each kind, so that the rule stays quick to apply.
const MOST: usize = 40;

/// Rules that were guessed, each with what it marks.
#[derive(Default)]
pub struct Guesses {
    pub found: Vec<(Mark, CollisionRule)>,
    /// Those that the wall rule overrides.
    pub overridden: Vec<(Mark, CollisionRule)>,
}

impl Document {
    /// What looks one-way or climbable beside these walls.
    pub(super) fn guess_marks(&self, walls: &CollisionRule) -> Guesses {
        let mut guesses = Guesses::default();
        let choices = [&walls.layer, &walls.objects, &walls.int_grid, &walls.on].into_iter().flatten();
        let mut named = vec![false; self.layers.len()];
        choices.filter_map(|name| self.find_layers(name).ok()).flatten().for_each(|index| named[index] = true);
        let listed: Vec<_> = walls
            .layer
            .iter()
            .chain(&walls.objects)
            .chain(&walls.int_grid)
            .filter_map(|choice| {
                let (name, list) = choice.split_once('=')?;
                Some((self.find_layers(name).ok()?, list))
            })
            .collect();
        let is_listed = |index: usize, wanted: &[&str]| {
            let entries =
                listed.iter().filter(|(layers, _)| layers.contains(&index)).flat_map(|(_, list)| list.split(','));
            let mut entries = entries.filter_map(|entry| entry.split(':').next());
            entries.any(|entry| wanted.is_empty() || wanted.iter().any(|name| name.eq_ignore_ascii_case(entry.trim())))
        };
        // Where the wall rule finds nothing elsewhere, "Platforms" is the ground itself.
        let has_walls = |layer: &Layer| self.tiles_of(layer).any(|tile| is_marked(tile, walls));
        let has_other_walls = named.contains(&true)
            || !listed.is_empty()
            || self.layers.iter().any(|layer| layer_spelling(layer).is_none() && has_walls(layer));

        for (index, layer) in self.layers.iter().enumerate() {
            let own = layer_spelling(layer).filter(|_| !named[index] && !is_listed(index, &[]));
            let own = own.filter(|own| own.is_sure || has_other_walls || !has_walls(layer));
            let name = self.unique_name(index);
            let mut rule = CollisionRule::default();
            if let Some(grid) = &layer.int_grid {
                for entry in &grid.legend {
                    let spelling = names::spelling(&entry.name).or(own);
                    if let Some(Spelling { mark, .. }) =
                        spelling.filter(|_| !is_listed(index, &[&entry.name, &entry.value.to_string()]))
                    {
                        let int_grid = vec![format!("{name}={}", entry.label())];
                        let list = if named[index] { &mut guesses.overridden } else { &mut guesses.found };
                        add(list, mark, CollisionRule { int_grid, ..CollisionRule::default() });
                    }
                }
                continue;
            } else if layer.kind == LayerKind::Tiles {
                (rule.layer, rule.shapes) =
                    (vec![name.clone()], self.tiles_of(layer).any(|tile| !tile.shapes.is_empty()));
            } else if layer.kind == LayerKind::Objects {
                rule.objects = vec![name.clone()];
            }
            own.filter(|_| !rule.is_empty())
                .into_iter()
                .for_each(|own| add(&mut guesses.found, own.mark, rule.clone()));
            for (word, spelling) in layer.objects.iter().flat_map(object_spellings) {
                let is_new = own.is_none_or(|own| own.mark != spelling.mark);
                if is_new && (spelling.is_sure || !named[index]) && !is_listed(index, &[word]) {
                    let objects = vec![format!("{name}={word}")];
                    add(&mut guesses.found, spelling.mark, CollisionRule { objects, ..CollisionRule::default() });
                }
            }
        }

        let on_named = self.layers.iter().zip(&named).filter(|(_, named)| **named);
        let on_named: BTreeSet<_> = on_named.flat_map(|(layer, _)| &layer.tiles_in_use).collect();
        // Tiles that are not in use count too, since the game may set them.
        for (id, tile) in self.described_tiles() {
            let is_allowed = |word: &str, spelling: Spelling| {
                (spelling.is_sure || !on_named.contains(&id)) && !walls.property.iter().any(|own| own == word)
            };
            for (word, spelling) in
                tile_spellings(tile).into_iter().filter(|(word, spelling)| is_allowed(word, *spelling))
            {
                let (property, shapes) = (vec![word], !tile.shapes.is_empty());
                add(&mut guesses.found, spelling.mark, CollisionRule { property, shapes, ..CollisionRule::default() });
            }
            for (word, spelling) in
                tile.shapes.iter().flat_map(object_spellings).filter(|&(word, own)| is_allowed(word, own))
            {
                if !walls.shape_class.iter().any(|own| own.eq_ignore_ascii_case(word)) {
                    let shape_class = vec![word.to_owned()];
                    add(&mut guesses.found, spelling.mark, CollisionRule { shape_class, ..CollisionRule::default() });
                }
            }
        }
        guesses
    }

    /// The name that chooses one layer, and as few others as can be.
    pub(super) fn unique_name(&self, index: usize) -> String {
        let layer = &self.layers[index];
        let has_twin =
            !layer.groups.is_empty() && self.layers.iter().filter(|other| other.name == layer.name).count() > 1;
        layer.names().last().filter(|_| has_twin).unwrap_or_else(|| layer.name.clone())
    }

    fn tiles_of<'a>(&'a self, layer: &'a Layer) -> impl Iterator<Item = &'a Tile> {
        layer.tiles_in_use.iter().filter_map(|&id| self.tile(id))
    }
}

/// What a layer's name, class or switches say of it.
pub fn layer_spelling(layer: &Layer) -> Option<Spelling> {
    let own = [&layer.name, &layer.class].into_iter().find_map(|name| names::layer_spelling(name));
    switches(&layer.properties).map(|(_, spelling)| spelling).next().or(own)
}

/// The `property` rules that would take a tile as one-way or climbable.
pub fn tile_spellings(tile: &Tile) -> Vec<(String, Spelling)> {
    let mut found =
        Vec::from_iter(names::spelling(&tile.class).map(|spelling| (format!("class={}", tile.class), spelling)));
    for (name, value) in tile.properties.iter().filter(|(_, value)| is_on(value)) {
        let text = value.as_str().unwrap_or_default();
        found.extend(match (names::spelling(name), names::side_named(text)) {
            (Some(own), Some(side)) if own.mark != Mark::Climb => {
                Some((with_value(name, value), Spelling { mark: Mark::OneWay(side), ..own }))
            }
            (Some(own), _) => Some((name.clone(), own)),
            // Only a label, and not a sentence that happens to hold the word.
            (None, _) => names::spelling(text).filter(|_| text.len() <= 20).map(|own| (with_value(name, value), own)),
        });
    }
    found
}

/// The words that would choose an object or a shape as one-way or climbable. A name may be that of an exit or a switch,
/// so it does not count.
pub fn object_spellings(object: &Object) -> impl Iterator<Item = (&str, Spelling)> {
    let class = names::spelling(&object.class).map(|spelling| (&*object.class, spelling));
    let words = class.into_iter().chain(switches(&object.properties));
    words.filter(|(word, _)| object.points.len() > 1 && !word.contains([',', '=']))
}

fn switches(properties: &Properties) -> impl Iterator<Item = (&str, Spelling)> {
    let switches = properties.iter().filter(|(_, value)| **value == Value::Bool(true));
    switches.filter_map(|(name, _)| Some((&**name, names::spelling(name)?)))
}

fn add(list: &mut Vec<(Mark, CollisionRule)>, mark: Mark, mut rule: CollisionRule) {
    rule.set_side(mark);
    let is_alike = |known: &CollisionRule| CollisionRule { shapes: rule.shapes, ..known.clone() } == rule;
    if let Some((_, known)) = list.iter_mut().find(|(own, known)| *own == mark && is_alike(known)) {
        known.shapes |= rule.shapes;
    } else if list.iter().filter(|(own, _)| *own == mark).count() < MOST {
        list.push((mark, rule));
    }
}
