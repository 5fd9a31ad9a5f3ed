//! Assets, reloading and uploads, in an app with no window and no GPU.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::camera::{CameraPlugin, CameraProjection, RenderTargetInfo};
use bevy::prelude::*;
use bevy_ttang::ttang::nav::Navigator;
use bevy_ttang::ttang::query::Body;
use bevy_ttang::ttang::terrain;
use bevy_ttang::{Level, LevelHandle, Map, MapHandle, Queries, Terrain, TtangPlugin};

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

#[test]
fn a_map_is_loaded_again_when_a_file_that_it_names_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let save = |top: u32| {
        let object = format!(r#"<template><object width="64" height="{top}"/></template>"#);
        std::fs::write(folder.path().join("wall.tx"), object).unwrap();
    };
    let map = r#"<map orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16">
        <objectgroup name="collision"><object id="1" template="wall.tx" x="0" y="0"/></objectgroup></map>"#;
    std::fs::write(folder.path().join("room.tmx"), map).unwrap();
    save(10);
    let mut app = app(folder.path());
    let handle = MapHandle::new(app.world().resource::<AssetServer>().load("room.tmx"));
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
fn a_level_answers_with_y_up() {
    let folder = tempfile::tempdir().unwrap();
    let text = r##"{ "format": "ttang-level", "version": 1, "section": "hall", "image": { "width": 30, "height": 20 },
        "columns": 3, "rows": 2, "cells": [".#.", "..."], "start": { "x": 5, "y": 5 } }"##;
    std::fs::write(folder.path().join("hall.level.json"), text).unwrap();
    let mut app = app(folder.path());
    let handle = LevelHandle(app.world().resource::<AssetServer>().load("hall.level.json"));
    let entity = app.world_mut().spawn(handle).id();
    run_until(&mut app, |world| world.get::<Level>(entity).is_some());

    let ground = app.world().get::<Level>(entity).unwrap().grid().y_up();
    assert!(!ground.is_open(Vec2::new(15.0, -5.0)) && ground.is_open(Vec2::new(15.0, -15.0)));
    let touching = ground.move_body(Vec2::new(5.0, -5.0), Vec2::X * 20.0, Body::Circle(2.1_f32.into())).unwrap();
    assert!(touching.abs_diff_eq(Vec2::new(7.9, -5.0), 1e-5));
    let way = ground.find_path(&mut Navigator::default(), touching, Vec2::new(25.0, -5.0), 2.1).unwrap().unwrap();
    assert!(way.iter().any(|corner| corner.y < -12.0));
}

#[test]
fn only_chunks_that_change_are_uploaded_and_each_camera_has_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = app(folder.path());
    for x in [512.0, 5000.0] {
        let (mut camera, mut projection) = (Camera::default(), OrthographicProjection::default_2d());
        projection.update(1024.0, 512.0);
        camera.computed.clip_from_view = projection.get_clip_from_view();
        camera.computed.target_info =
            Some(RenderTargetInfo { physical_size: UVec2::new(1024, 512), scale_factor: 1.0 });
        app.world_mut().spawn((Camera2d, camera, Transform::from_xyz(x, -256.0, 0.0)));
    }
    let cells = terrain::Terrain::from_mask(8192, 512, &vec![1; 8192 * 512]).unwrap();
    let entity = app.world_mut().spawn(Terrain(cells)).id();
    let uploads = |app: &mut App| {
        app.update();
        let events = app.world_mut().resource_mut::<Messages<AssetEvent<Image>>>().drain().collect::<Vec<_>>();
        events.iter().filter(|event| matches!(event, AssetEvent::Modified { .. })).count()
    };
    assert_eq!(uploads(&mut app), 4 + 6);
    assert_eq!(app.world().get::<Children>(entity).unwrap().len(), 4 + 6);
    assert_eq!(uploads(&mut app), 0);
    app.world_mut().get_mut::<Terrain>(entity).unwrap().carve_circle((100.0, 100.0), 9.0).unwrap();
    assert_eq!(uploads(&mut app), 1);
}
