//! The three grounds as components, and the handles that keep two of them in step with their assets.

use std::collections::HashSet;

use bevy::prelude::*;
use bevy::sprite::Anchor;
use ttang::render::Source;
use ttang::terrain::Airborne;
use ttang::tiles::TileMap;
use ttang::tiles::collision::{TileCollider, TileGround};
use ttang_formats::{CollisionRule, Document};

use crate::{DrawSettings, Drawn, LevelAsset, MapAsset};

/// Destructible ground, drawn with its falling pieces. A cell is one unit.
#[derive(Component, Clone, Deref, DerefMut)]
#[require(DrawSettings)]
pub struct Terrain(pub ttang::terrain::Terrain);

/// A tile map, drawn, with its collision. A pixel is one unit.
#[derive(Component)]
#[require(DrawSettings)]
pub struct Map {
    /// Edit it freely: picture and collision follow.
    pub tiles: TileMap,
    /// What is wall in it.
    pub collider: TileCollider,
}

/// A painted level. Its picture is the entity's `Sprite`.
#[derive(Component, Clone, Deref, DerefMut)]
pub struct Level(pub ttang::level::Level);

/// Gives its entity a [`Map`] when the asset has loaded, and a new one whenever that or this changes.
#[derive(Component, Clone)]
#[require(DrawSettings)]
pub struct MapHandle {
    /// The map or world.
    pub asset: Handle<MapAsset>,
    /// What is wall. Whatever it leaves out is guessed from names, and the guesses are logged.
    pub rule: CollisionRule,
}

/// Gives its entity a [`Level`] when the asset has loaded, and a new one whenever that or this changes.
#[derive(Component, Clone)]
#[require(Transform, Visibility)]
pub struct LevelHandle(pub Handle<LevelAsset>);

impl Map {
    /// The ground that queries, bodies and paths take.
    pub fn ground(&mut self) -> TileGround<'_> {
        self.collider.on(&self.tiles)
    }

    fn of(asset: &MapAsset, rule: &CollisionRule) -> Result<Self> {
        let rules = asset.document().wall_rules(&completed(asset.document(), rule))?;
        let collider = TileCollider::new(&asset.tiles, rules)?;
        Ok(Self { tiles: asset.tiles.clone(), collider })
    }
}

impl MapHandle {
    /// With all collision guessed.
    pub fn new(asset: Handle<MapAsset>) -> Self {
        Self { asset, rule: CollisionRule::default() }
    }
}

impl Drawn for Terrain {
    fn source(&self) -> &dyn Source {
        &self.0
    }

    fn pieces(&self) -> &[Airborne] {
        self.airborne()
    }
}

impl Drawn for Map {
    fn source(&self) -> &dyn Source {
        &self.tiles
    }
}

/// A map that is only to be looked at need not mark any collision, so one that does not is drawn with none.
fn completed(document: &Document, rule: &CollisionRule) -> CollisionRule {
    match document.complete_rule(rule) {
        Ok((rule, guesses)) => {
            guesses.iter().for_each(|guess| warn!("{guess}"));
            rule
        }
        Err(unclear) => {
            warn!("{} has no walls, since {unclear}: give its MapHandle a rule", document.path);
            rule.clone()
        }
    }
}

fn fresh<A: Asset>(events: &mut MessageReader<AssetEvent<A>>) -> HashSet<AssetId<A>> {
    let id = |event: &AssetEvent<A>| match *event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
        _ => None,
    };
    events.read().filter_map(id).collect()
}

/// A map whose rule no longer fits it is reported, and leaves the entity as it was.
pub(crate) fn follow_maps(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<MapAsset>>,
    assets: Res<Assets<MapAsset>>,
    handles: Query<(Entity, Ref<MapHandle>)>,
) {
    let fresh = fresh(&mut events);
    for (entity, handle) in
        handles.iter().filter(|(_, handle)| handle.is_changed() || fresh.contains(&handle.asset.id()))
    {
        match assets.get(&handle.asset).map(|asset| Map::of(asset, &handle.rule)) {
            Some(Ok(map)) => drop(commands.entity(entity).insert(map)),
            Some(Err(error)) => error!("{error}"),
            None => {}
        }
    }
}

pub(crate) fn follow_levels(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<LevelAsset>>,
    assets: Res<Assets<LevelAsset>>,
    handles: Query<(Entity, Ref<LevelHandle>)>,
) {
    let fresh = fresh(&mut events);
    for (entity, handle) in handles.iter().filter(|(_, handle)| handle.is_changed() || fresh.contains(&handle.0.id())) {
        let Some(LevelAsset { level, image }) = assets.get(&handle.0) else { continue };
        let custom_size = Some(crate::to_bevy(level.world()).abs());
        let mut entity = commands.entity(entity);
        entity.insert(Level(level.clone()));
        match image.clone() {
            Some(image) => entity.insert((Sprite { image, custom_size, ..default() }, Anchor::TOP_LEFT)),
            None => entity.remove::<Sprite>(),
        };
    }
}
