//! Colliders that follow the levels that come and go. `js/src/formats/map-rules.ts` does the same in the browser.

use ttang::collision::{CollisionError, GridCollider, TileCollider, TileGround, WallRules};
use ttang::grid::Grid;
use ttang::query::Edges;
use ttang::tiles::TileMap;

use super::World;
use crate::CollisionRule;
use crate::problem::Problem;

/// The walls of whichever levels of a [`World`] are in: exact from [`World::collider`], or rounded from
/// [`World::collision_grid`].
#[derive(Clone, Debug)]
pub struct WorldCollider<Collider = TileCollider> {
    collider: Collider,
    rule: CollisionRule,
    divisions: u32,
    /// The world's when the collider got its rules.
    revision: u64,
}

impl World {
    /// The exact walls that a rule means. It guesses nothing: see [`Document::complete_rule`](crate::Document::complete_rule).
    ///
    /// # Errors
    /// If the rule is not well formed, or names a layer, a property or a value that the world lacks.
    pub fn collider(&self, map: &TileMap, rule: &CollisionRule) -> Result<WorldCollider, Problem> {
        WorldCollider::new(self, map, rule, 1, TileCollider::new)
    }

    /// The same walls as a grid, with `divisions` cells along each side of a tile.
    ///
    /// # Errors
    /// As [`collider`](Self::collider), or if the map cannot be such a grid.
    pub fn collision_grid(
        &self,
        map: &TileMap,
        rule: &CollisionRule,
        divisions: u32,
    ) -> Result<WorldCollider<GridCollider>, Problem> {
        WorldCollider::new(self, map, rule, divisions, GridCollider::new)
    }

    /// For the map's layers as they are now: the game may have added, moved or removed some.
    fn wall_rules(&self, map: &TileMap, rule: &CollisionRule, divisions: u32) -> Result<WallRules, Problem> {
        let mut places = self.places(map);
        let added: Vec<_> = (0..map.layers().len()).filter(|&index| !places.contains(&Some(index))).collect();
        let names: Vec<_> = added.iter().map(|&index| map.layers()[index].name().to_owned()).collect();
        places.extend(added.into_iter().map(Some));
        let walls = self.document.clone().wall_rules_with(rule, &names, &places)?;
        Ok(WallRules { divisions: walls.divisions.saturating_mul(divisions), ..walls })
    }
}

impl<Collider> WorldCollider<Collider> {
    fn new(
        world: &World,
        map: &TileMap,
        rule: &CollisionRule,
        divisions: u32,
        make: fn(&TileMap, WallRules) -> Result<Collider, CollisionError>,
    ) -> Result<Self, Problem> {
        let walls = world.wall_rules(map, rule, divisions)?;
        let collider = make(map, walls).map_err(|error| Problem::new(&world.document.path, error))?;
        Ok(Self { collider, rule: rule.clone(), divisions, revision: world.revision })
    }

    fn catch_up(
        &mut self,
        world: &World,
        map: &TileMap,
        set_rules: fn(&mut Collider, &TileMap, WallRules) -> Result<(), CollisionError>,
    ) -> Result<&mut Collider, Problem> {
        if self.revision != world.revision {
            let walls = world.wall_rules(map, &self.rule, self.divisions)?;
            set_rules(&mut self.collider, map, walls).map_err(|error| Problem::new(&world.document.path, error))?;
            self.revision = world.revision;
        }
        Ok(&mut self.collider)
    }
}

impl WorldCollider {
    /// The ground of the world and its map as they are now. It costs next to nothing unless levels have come or gone.
    ///
    /// # Errors
    /// If the levels that have come have walls that a collider cannot take.
    pub fn on<'a>(&'a mut self, world: &World, map: &'a TileMap) -> Result<TileGround<'a>, Problem> {
        Ok(self.catch_up(world, map, TileCollider::set_rules)?.on(map))
    }

    /// Changes what lies outside the box round the levels that are in.
    pub fn set_edges(&mut self, edges: Edges) {
        self.collider.set_edges(edges);
    }
}

impl WorldCollider<GridCollider> {
    /// The grid of the world and its map as they are now.
    ///
    /// # Errors
    /// If the levels that have come cannot be such a grid.
    pub fn on<'a>(&'a mut self, world: &World, map: &'a TileMap) -> Result<&'a mut Grid, Problem> {
        Ok(self.catch_up(world, map, GridCollider::set_rules)?.on(map))
    }
}
