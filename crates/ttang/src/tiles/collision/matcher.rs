//! What one rule says of each layer, tile and IntGrid value.

use rustc_hash::FxHashMap;

use super::{CollisionError, TileWall, WallRules};
use crate::grid::Cell;
use crate::tiles::{Layer, Tile, TileMap};

/// The part of a [`WallRules`] that speaks of tiles and values, without its marks.
///
/// A rule stays with its layer when that is moved. If the layer is removed, the rule passes to a newer one of the same
/// name. Which layers it applies to depends only on the map as it is, never on when that was last looked at.
#[derive(Clone, Debug)]
pub struct Matcher {
    /// The first is that of later layers, and the rest are those of the layers that the rule names.
    roles: Vec<Role>,
    /// Each tile id's index in `walls`.
    shared: FxHashMap<u64, u32>,
    /// A blocked cell, and then the rule's `tiles`, `layer_tiles` and `values` in their order.
    pub walls: Vec<TileWall>,
    /// Layers with this id or a higher one were added after the rule was given.
    first_new_id: u32,
}

/// What a rule says of one layer.
#[derive(Clone, Debug, Default)]
pub struct Role {
    id: u32,
    name: String,
    is_solid: bool,
    /// Whether the walls that all layers share count here.
    takes_shared: bool,
    /// For each tile id with a wall on this layer alone, its index among the walls.
    own: FxHashMap<u64, u32>,
    /// The same for IntGrid values, where 0 stands for every other.
    values: FxHashMap<u64, u32>,
}

impl Matcher {
    pub fn new(map: &TileMap, rules: &WallRules) -> Result<Self, CollisionError> {
        let first_new_id = map.layers().iter().map(|layer| layer.id() + 1).max().unwrap_or(0);
        let scan_from = rules.layers_from.filter(|_| !rules.tiles.is_empty());
        let mut roles = vec![Role { takes_shared: scan_from.is_some(), ..Role::default() }];
        let (mut shared, mut walls) = (FxHashMap::default(), vec![TileWall::Cell(Cell::Blocked)]);
        let mut add = |table: &mut FxHashMap<u64, u32>, key: u32, wall: TileWall| {
            table.insert(key.into(), walls.len() as u32);
            walls.push(wall);
        };
        rules.tiles.iter().for_each(|(id, wall)| add(&mut shared, *id, wall.clone()));
        let scanned = scan_from.unwrap_or(usize::MAX)..map.layers().len();
        for (nth, index) in rules.solid_layers.iter().chain(&rules.layers).copied().chain(scanned).enumerate() {
            let role = role_of(&mut roles, map.layer(index)?);
            role.takes_shared = true;
            role.is_solid |= nth < rules.solid_layers.len();
        }
        for &(index, id, cell) in &rules.layer_tiles {
            add(&mut role_of(&mut roles, map.layer(index)?).own, id, TileWall::Cell(cell));
        }
        for &(index, value, cell) in &rules.values {
            add(&mut role_of(&mut roles, map.layer(index)?).values, value, TileWall::Cell(cell));
        }
        Ok(Self { roles, shared, walls, first_new_id })
    }

    /// For each of the map's layers, the number of its role, if the rule says anything of it.
    pub fn roles_in(&self, map: &TileMap) -> Vec<Option<usize>> {
        let named = || self.roles.iter().enumerate().skip(1);
        let is_gone = |role: &Role| !role.name.is_empty() && map.layers().iter().all(|layer| layer.id() != role.id);
        let vacant: Vec<_> = named().filter(|(_, role)| is_gone(role)).collect();
        let role = |layer: &Layer| {
            if layer.id() < self.first_new_id {
                return named().find(|(_, role)| role.id == layer.id()).map(|(nth, _)| nth);
            }
            let inherited = vacant.iter().find(|(_, role)| role.name == layer.name()).map(|&(nth, _)| nth);
            inherited.or(self.roles[0].takes_shared.then_some(0))
        };
        map.layers().iter().map(role).collect()
    }

    /// Whether a role speaks of its layer's values, or else of its tiles.
    pub fn reads(&self, role: usize, values: bool) -> bool {
        let role = &self.roles[role];
        if values { !role.values.is_empty() } else { role.takes_shared || !role.own.is_empty() }
    }

    /// The values that a role lists, in no order.
    pub fn listed_values(&self, role: usize) -> impl Iterator<Item = u32> {
        self.roles[role].values.keys().map(|&value| value as u32).filter(|value| (1..Tile::MAX_ID).contains(value))
    }

    /// The index in [`walls`](Self::walls) of what a role makes of a tile or a value, unless that is nothing.
    #[inline]
    pub fn find(&self, role: usize, is_value: bool, id: u32) -> Option<usize> {
        let (role, id) = (&self.roles[role], u64::from(id));
        let listed = match is_value {
            true => role.values.get(&id).or(role.values.get(&0)),
            false => role.own.get(&id).or_else(|| self.shared.get(&id).filter(|_| role.takes_shared)),
        };
        let index = listed.map(|&index| index as usize).or((role.is_solid && !is_value).then_some(0));
        index.filter(|&index| !matches!(self.walls[index], TileWall::Cell(Cell::Open)))
    }
}

/// The layer's role, which is added if it has none.
fn role_of<'a>(roles: &'a mut Vec<Role>, layer: &Layer) -> &'a mut Role {
    let place = (1..roles.len()).rev().find(|&nth| roles[nth].id == layer.id()).unwrap_or(roles.len());
    if place == roles.len() {
        roles.push(Role { id: layer.id(), name: layer.name().to_owned(), ..Role::default() });
    }
    &mut roles[place]
}
