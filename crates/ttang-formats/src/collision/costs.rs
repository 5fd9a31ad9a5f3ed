//! Applies a rule's costs to a document.

use ttang::collision::WallRules;
use ttang::grid::CellKind;

use super::CollisionRule;
use super::rule::has_property;
use crate::Document;
use crate::problem::{Problem, Result};

impl Document {
    pub(super) fn add_costs(&self, rule: &CollisionRule, walls: &mut WallRules) -> Result<()> {
        let refuse = |message: String| Problem::new(&self.path, message);
        let checked = |text: &str, holder: String| {
            let cost = text.trim().parse().ok().filter(|cost| CellKind::COSTS.contains(cost) || *cost == f64::INFINITY);
            cost.ok_or_else(|| {
                refuse(format!("{holder} has the cost {text}; it must be from 0.001 to 1000000, or Infinity"))
            })
        };
        for entry in &rule.cost {
            let before = walls.tile_costs.len() + walls.value_costs.len();
            let Some((key, cost)) = entry.rsplit_once('=') else {
                for (id, value) in
                    self.described_tiles().filter_map(|(id, tile)| Some((id, tile.properties.get(entry)?)))
                {
                    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                    walls.tile_costs.push((id, checked(&text, format!("tile {id}"))?));
                }
                if walls.tile_costs.len() + walls.value_costs.len() == before {
                    return Err(self.no_such_property(entry));
                }
                continue;
            };
            let cost = checked(cost, format!("\"{key}\""))?;
            let values = self.values_named(key, rule);
            if !values.is_empty() {
                walls.value_costs.extend(values.into_iter().map(|(index, value)| (index, value, cost)));
            } else if let Some(id) = key.parse().ok().filter(|&id| self.locate(id).is_some()) {
                walls.tile_costs.push((id, cost));
            } else {
                let tiles = self.described_tiles().filter(|(_, tile)| tile.class == key || has_property(tile, key));
                walls.tile_costs.extend(tiles.map(|(id, _)| (id, cost)));
            }
            if walls.tile_costs.len() + walls.value_costs.len() == before {
                return Err(refuse(format!(
                    "\"{key}\" has a cost, but is no IntGrid value, tile id, class or property"
                )));
            }
        }
        Ok(())
    }

    /// The values of one layer that a rule gives a cost, or makes one-way, climbable or opaque.
    pub(super) fn values_claimed(&self, index: usize, rule: &CollisionRule) -> Vec<u32> {
        let mut keys: Vec<_> =
            rule.cost.iter().filter_map(|entry| Some(entry.rsplit_once('=')?.0.to_owned())).collect();
        let parts = rule.one_way.iter().chain(&rule.climb).flatten().chain(&rule.opaque);
        for (name, list) in parts.flat_map(|part| &part.int_grid).filter_map(|choice| choice.split_once('=')) {
            keys.extend(list.split(',').map(|value| format!("{name}={}", value.trim())));
        }
        let values = keys.iter().flat_map(|key| self.values_named(key, rule));
        values.filter(|&(own, _)| own == index).map(|(_, value)| value).collect()
    }

    /// The layer and value that `Layer=value` means. A bare value is of the IntGrids that the rule names, or else of any.
    fn values_named(&self, key: &str, rule: &CollisionRule) -> Vec<(usize, u32)> {
        let (name, value) = key.split_once('=').map_or((None, key), |(name, value)| (Some(name), value));
        let find = |index: usize| Some((index, self.layers[index].int_grid.as_ref()?.value_named(value)?));
        let within = |name: &str| self.find_layers(name).unwrap_or_default().into_iter().filter_map(find);
        if let Some(name) = name {
            return within(name).collect();
        }
        let choices = rule.floor.iter().chain([rule]).flat_map(|rule| &rule.int_grid);
        let named: Vec<_> = choices.filter_map(|choice| choice.split('=').next()).flat_map(within).collect();
        if named.is_empty() { (0..self.layers.len()).filter_map(find).collect() } else { named }
    }
}
