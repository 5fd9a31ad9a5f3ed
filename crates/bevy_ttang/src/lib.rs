//! The ttang terrain engine in Bevy: maps, worlds and levels as assets, ground drawn as chunk textures, and queries in
//! Bevy's axes. It holds no terrain logic.
//!
//! Add [`TtangPlugin`], and spawn a [`MapHandle`], a [`LevelHandle`] or a [`Terrain`]. [`Queries`] asks any ground.
//! A ground's top left corner is at its entity's origin, so it lies right of that and below it.

mod assets;
mod axes;
mod draw;
mod files;
mod grounds;

use bevy::prelude::*;

pub use assets::{LevelAsset, MapAsset};
pub use axes::{Hit, Queries, YUp, to_bevy, to_engine};
pub use draw::{DrawPlugin, DrawSettings, Drawn};
pub use grounds::{Level, LevelHandle, Map, MapHandle, Terrain};
pub use {ttang, ttang_formats};

/// Loads maps and levels, and draws every [`Terrain`] and [`Map`]. Add it after Bevy's `DefaultPlugins`.
pub struct TtangPlugin;

impl Plugin for TtangPlugin {
    fn build(&self, app: &mut App) {
        let server = app.world().resource::<AssetServer>().clone();
        app.init_asset::<MapAsset>().register_asset_loader(assets::MapLoader(server));
        app.init_asset::<LevelAsset>().register_asset_loader(assets::LevelLoader);
        app.add_plugins((DrawPlugin::<Terrain>::default(), DrawPlugin::<Map>::default()));
        app.add_systems(PreUpdate, (grounds::follow_maps, grounds::follow_levels));
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/guides/bevy.md")]
#[doc = include_str!("../../../docs/guides/bevy.ko.md")]
struct Guides;
