//! 방향키로 걷고 오르며, 스페이스로 뜁니다. LDtk에서 저장하면 맵이 바로 바뀝니다.
//! Walk and climb with the arrow keys, and jump with Space. Save the project in LDtk, and the map changes at once.

mod screenshot;

use bevy::prelude::*;
use bevy_ttang::ttang::body::{BodySize, Walker};
use bevy_ttang::ttang_formats::CollisionRule;
use bevy_ttang::{Map, MapAsset, MapHandle, TtangPlugin, to_bevy};

const SIZE: BodySize = BodySize { width: 10.0, height: 14.0 };

#[derive(Component, Deref, DerefMut)]
struct Hero(Walker);

fn main() {
    let assets = AssetPlugin { file_path: "../../app/cavern/world".into(), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), TtangPlugin, screenshot::plugin))
        .insert_resource(ClearColor(Color::srgb_u8(20, 17, 38)))
        .add_systems(Startup, setup)
        .add_systems(Update, (enter, steer))
        .add_systems(FixedUpdate, step)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    let values = |names: &str| CollisionRule { int_grid: vec![format!("Ground={names}")], ..default() };
    let (one_way, climb) = (Some(vec![values("plank")]), Some(vec![values("ladder")]));
    let rule = CollisionRule { one_way, climb, ..values("rock,dirt,up:7,down:9") };
    commands.spawn(MapHandle { asset: assets.load("cavern.ldtk"), rule });
    commands.spawn((Camera2d, Transform::from_scale(Vec3::new(1.0 / 3.0, 1.0 / 3.0, 1.0))));
}

/// 맵이 처음 나타나면 주인공을 놓습니다. / Places the hero when the map first appears.
fn enter(mut commands: Commands, map: Single<&MapHandle, Added<Map>>, assets: Res<Assets<MapAsset>>) -> Result {
    let document = assets.get(&map.asset).ok_or("the map is gone")?.document();
    let start = document.objects().find(|object| object.class == "Hero").ok_or("the map has no Hero")?;
    let hero = Walker::platformer((start.x, start.y), SIZE, 54.0, 0.68)?;
    commands.spawn((Hero(hero), Sprite::from_color(Color::srgb(0.9, 0.1, 0.1), Vec2::new(10.0, 14.0))));
    Ok(())
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut hero: Single<&mut Hero>) {
    let axis = |less, more| f64::from(keys.pressed(more)) - f64::from(keys.pressed(less));
    hero.direction = axis(KeyCode::ArrowLeft, KeyCode::ArrowRight);
    hero.climb = axis(KeyCode::ArrowUp, KeyCode::ArrowDown);
    if keys.just_pressed(KeyCode::Space) && hero.climb > 0.0 {
        hero.0.drop();
    } else if keys.just_pressed(KeyCode::Space) {
        hero.jump();
    } else if keys.just_released(KeyCode::Space) {
        hero.release_jump();
    }
}

fn step(
    time: Res<Time>,
    mut map: Single<&mut Map>,
    mut hero: Single<(&mut Hero, &mut Transform)>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Hero>)>,
) -> Result {
    hero.0.step(&map.ground(), time.delta_secs_f64())?;
    hero.1.translation = to_bevy(hero.0.position).extend(1.0) + Vec3::Y * 7.0;
    camera.translation = hero.1.translation;
    Ok(())
}
