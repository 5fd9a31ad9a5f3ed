//! Assets, reloading and uploads, in an app with no window and no GPU.

use std::any::TypeId;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use bevy::asset::LoadState;
use bevy::camera::visibility::VisibleEntities;
use bevy::camera::{CameraPlugin, CameraProjection, RenderTargetInfo};
use bevy::prelude::*;
use bevy_ttang::ttang::nav::Navigator;
use bevy_ttang::ttang::query::Body;
use bevy_ttang::ttang::terrain;
use bevy_ttang::ttang_formats::CollisionRule;
use bevy_ttang::{Level, LevelHandle, Map, MapAsset, MapHandle, Queries, Terrain, TtangPlugin};

fn app(folder: &Path) -> App {
    let assets =
        AssetPlugin { file_path: folder.to_string_lossy().into(), watch_for_changes_override: Some(true), ..default() };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, assets, TransformPlugin, CameraPlugin, TtangPlugin));
    app.init_asset::<Image>().init_asset::<Mesh>().init_asset::<bevy::mesh::skinning::SkinnedMeshInverseBindposes>();
    app
}

fn run_until(app: &mut App, mut is_done: impl FnMut(&mut World) -> bool) {
    let start = Instant::now();
    while !is_done(app.world_mut()) {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
        app.update();
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A camera of 1024 x 512 pixels. With no renderer, nothing else would work out its projection.
fn spawn_camera(app: &mut App, x: f32, y: f32) -> Entity {
    let (mut camera, mut projection) = (Camera::default(), OrthographicProjection::default_2d());
    projection.update(1024.0, 512.0);
    camera.computed.clip_from_view = projection.get_clip_from_view();
    camera.computed.target_info = Some(RenderTargetInfo { physical_size: UVec2::new(1024, 512), scale_factor: 1.0 });
    app.world_mut().spawn((Camera2d, camera, Transform::from_xyz(x, y, 0.0))).id()
}

fn load<A: Asset>(app: &App, path: &'static str) -> Handle<A> {
    app.world().resource::<AssetServer>().load(path)
}

/// Waits for a load to fail, and says why.
fn failure(app: &mut App, handle: &Handle<MapAsset>) -> String {
    let state = |world: &World| world.resource::<AssetServer>().load_state(handle);
    run_until(app, |world| state(world).is_failed());
    let LoadState::Failed(error) = state(app.world()) else { unreachable!() };
    error.to_string()
}

/// The pixel that the sprites show at a place, at a zoom of 1.
fn color_at(world: &mut World, place: Vec2) -> Option<[u8; 4]> {
    world.query::<(&Sprite, &GlobalTransform)>().iter(world).find_map(|(sprite, transform)| {
        let (within, rect) = ((place - transform.translation().xy()) * Vec2::new(1.0, -1.0), sprite.rect?);
        let pixel = Some(rect.min + within).filter(|&pixel| rect.contains(pixel))?.as_uvec2();
        let image = world.resource::<Assets<Image>>().get(&sprite.image)?;
        Some(image.get_color_at(pixel.x, pixel.y).ok()?.to_srgba().to_u8_array())
    })
}

/// A Tiled map of 64 x 64 pixels with this object as its wall.
fn room(object: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16">
        <objectgroup name="collision">{object}</objectgroup></map>"#
    )
}

#[test]
fn a_map_is_loaded_again_when_a_file_that_it_names_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let save = |top: u32| {
        let object = format!(r#"<template><object width="64" height="{top}"/></template>"#);
        fs::write(folder.path().join("wall.tx"), object).unwrap();
    };
    fs::write(folder.path().join("room.tmx"), room(r#"<object id="1" template="wall.tx" x="0" y="0"/>"#)).unwrap();
    save(10);
    let mut app = app(folder.path());
    let handle = MapHandle::new(load(&app, "room.tmx"));
    let entity = app.world_mut().spawn(handle).id();
    let ceiling = |world: &mut World| {
        let mut map = world.get_mut::<Map>(entity)?;
        let hit = map.ground().y_up().raycast(Vec2::new(8.0, -60.0), Vec2::new(8.0, 0.0)).unwrap()?;
        Some((hit.position.y, hit.normal))
    };
    run_until(&mut app, |world| ceiling(world) == Some((-10.0, Vec2::NEG_Y)));
    save(24);
    run_until(&mut app, |world| ceiling(world) == Some((-24.0, Vec2::NEG_Y)));
}

#[test]
fn a_world_outlives_a_damaged_save_and_then_its_picture_and_walls_change_together() {
    let (folder, cavern) = (tempfile::tempdir().unwrap(), Path::new("../../app/cavern/world"));
    let (file, text) = (folder.path().join("cavern.ldtk"), fs::read_to_string(cavern.join("cavern.ldtk")).unwrap());
    fs::copy(cavern.join("tiles.png"), folder.path().join("tiles.png")).unwrap();
    fs::write(&file, &text).unwrap();
    let mut app = app(folder.path());
    spawn_camera(&mut app, 0.0, -256.0);
    let asset = load(&app, "cavern.ldtk");
    let rule = CollisionRule { int_grid: vec!["Ground=rock,dirt".into()], ..default() };
    let entity = app.world_mut().spawn(MapHandle { asset: asset.clone(), rule }).id();
    let is_open = |world: &mut World, place| Some(world.get_mut::<Map>(entity)?.ground().y_up().is_open(place));
    let (air, floor, left) = (Vec2::new(56.5, -232.5), Vec2::new(56.5, -248.5), Vec2::NEG_X * 512.0);
    run_until(&mut app, |world| is_open(world, air) == Some(true));
    assert_eq!(app.world().resource::<Assets<MapAsset>>().get(&asset).unwrap().world().unwrap().levels().len(), 4);
    let rock = color_at(app.world_mut(), floor).unwrap();
    assert_eq!((rock[3], is_open(app.world_mut(), floor)), (255, Some(false)));

    fs::write(&file, &text[..100]).unwrap();
    assert!(failure(&mut app, &asset).contains("cavern.ldtk"));
    assert_eq!(color_at(app.world_mut(), floor), Some(rock));

    let mut project: serde_json::Value = serde_json::from_str(&text).unwrap();
    project["levels"][0]["worldX"] = (-512).into();
    fs::write(&file, project.to_string()).unwrap();
    run_until(&mut app, |world| is_open(world, air + left) == Some(true));
    assert_eq!(is_open(app.world_mut(), floor + left), Some(false));
    assert_eq!(color_at(app.world_mut(), floor + left), Some(rock));
    assert_ne!(color_at(app.world_mut(), floor), Some(rock));
}

#[test]
fn a_tiled_world_finds_its_maps_by_pattern_and_follows_each() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, x: u32| {
        let wall = format!(r#"<object id="1" x="{x}" y="0" width="8" height="8"/>"#);
        fs::write(folder.path().join(name), room(&wall)).unwrap();
    };
    let list = r#"{ "patterns": [{ "regexp": "(\\d+)_(\\d+)", "multiplierX": 64, "multiplierY": 64 }] }"#;
    fs::write(folder.path().join("all.world"), list).unwrap();
    save("0_0.tmx", 0);
    save("1_0.tmx", 16);
    let mut app = app(folder.path());
    let handle = MapHandle::new(load(&app, "all.world"));
    let entity = app.world_mut().spawn(handle).id();
    let wall = |world: &mut World| {
        let mut map = world.get_mut::<Map>(entity)?;
        Some(map.ground().y_up().raycast(Vec2::new(20.0, -4.0), Vec2::new(120.0, -4.0)).unwrap()?.position.x)
    };
    run_until(&mut app, |world| wall(world) == Some(80.0));
    save("1_0.tmx", 32);
    run_until(&mut app, |world| wall(world) == Some(96.0));
}

#[test]
fn a_file_that_is_missing_or_outside_the_assets_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let assets = folder.path().join("assets");
    fs::create_dir(&assets).unwrap();
    fs::write(folder.path().join("wall.tx"), r#"<template><object width="8" height="8"/></template>"#).unwrap();
    let cases = [("a.tmx", "gone.tx", "gone.tx"), ("b.tmx", "../wall.tx", "outside the assets folder")];
    for (name, template, _) in cases {
        fs::write(assets.join(name), room(&format!(r#"<object id="1" template="{template}" x="0" y="0"/>"#))).unwrap();
    }
    let mut app = app(&assets);
    for (name, _, wanted) in cases {
        let handle = load(&app, name);
        let cause = failure(&mut app, &handle);
        assert!(cause.contains(wanted), "{cause}");
    }
}

#[test]
fn a_level_answers_with_y_up_and_is_loaded_again() {
    let folder = tempfile::tempdir().unwrap();
    let text = r##"{ "format": "ttang-level", "version": 1, "section": "hall", "image": { "width": 30, "height": 20 },
        "columns": 3, "rows": 2, "cells": [".#.", "..."], "start": { "x": 5, "y": 5 } }"##;
    fs::write(folder.path().join("hall.level.json"), text).unwrap();
    let mut app = app(folder.path());
    let handle = LevelHandle(load(&app, "hall.level.json"));
    let entity = app.world_mut().spawn(handle).id();
    run_until(&mut app, |world| world.get::<Level>(entity).is_some());

    let ground = app.world().get::<Level>(entity).unwrap().grid().y_up();
    assert!(!ground.is_open(Vec2::new(15.0, -5.0)) && ground.is_open(Vec2::new(15.0, -15.0)));
    let touching = ground.move_body(Vec2::new(5.0, -5.0), Vec2::X * 20.0, Body::Circle(2.1_f32.into())).unwrap();
    assert!(touching.abs_diff_eq(Vec2::new(7.9, -5.0), 1e-5));
    let way = ground.find_path(&mut Navigator::default(), touching, Vec2::new(25.0, -5.0), 2.1).unwrap().unwrap();
    assert!(way.iter().any(|corner| corner.y < -12.0));

    fs::write(folder.path().join("hall.level.json"), text.replace(".#.", "...")).unwrap();
    run_until(&mut app, |world| world.get::<Level>(entity).unwrap().grid().y_up().is_open(Vec2::new(15.0, -5.0)));
}

#[test]
fn only_chunks_that_change_are_uploaded_and_each_camera_has_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = app(folder.path());
    let cameras = [512.0, 5000.0].map(|x| spawn_camera(&mut app, x, -256.0));
    let cells = terrain::Terrain::from_mask(8192, 512, &vec![1; 8192 * 512]).unwrap();
    let entity = app.world_mut().spawn(Terrain(cells)).id();
    let uploads = |app: &mut App| {
        app.update();
        let events = app.world_mut().resource_mut::<Messages<AssetEvent<Image>>>().drain().collect::<Vec<_>>();
        events.iter().filter(|event| matches!(event, AssetEvent::Modified { .. })).count()
    };
    assert_eq!(uploads(&mut app), 4 + 6);
    assert_eq!(app.world().get::<Children>(entity).unwrap().len(), 4 + 6);
    let seen = |camera| app.world().get::<VisibleEntities>(camera).unwrap().len(TypeId::of::<Sprite>());
    assert_eq!(cameras.map(seen), [4, 6]);
    assert_eq!(uploads(&mut app), 0);
    app.world_mut().get_mut::<Terrain>(entity).unwrap().carve_circle((100.0, 100.0), 9.0).unwrap();
    assert_eq!(uploads(&mut app), 1);
    let alphas = [100.5, 120.5].map(|y| color_at(app.world_mut(), Vec2::new(100.5, -y)).unwrap()[3]);
    assert_eq!(alphas, [0, 255]);

    app.world_mut().entity_mut(entity).remove::<Terrain>();
    app.update();
    assert!(app.world().get::<Children>(entity).is_none());
}
