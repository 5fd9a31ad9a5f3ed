//! 누른 곳으로 포탄을 쏩니다. 끊어진 땅은 떨어지고, 물은 흐릅니다.
//! Click to shell a place. Ground that is cut loose falls, and water flows.

mod screenshot;

use bevy::prelude::*;
use bevy_ttang::ttang::body::{Aim, Flight, Projectile, ProjectileConfig, Walker, WalkerConfig};
use bevy_ttang::ttang::geometry::Shape;
use bevy_ttang::ttang::terrain::{self, Debris, Fill, FlowMaterial, Landscape, Mask, Texturing};
use bevy_ttang::{Terrain, TtangPlugin, to_bevy, to_engine};

const WATER: u8 = 2;

#[derive(Component, Deref, DerefMut)]
struct Tank(Walker);

#[derive(Component, Deref, DerefMut)]
struct Shell(Projectile);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, TtangPlugin, screenshot::plugin))
        .insert_resource(ClearColor(Color::srgb_u8(135, 197, 235)))
        .add_systems(Startup, setup)
        .add_systems(Update, fire)
        .add_systems(FixedUpdate, step)
        .run();
}

fn setup(mut commands: Commands) -> Result {
    let cells = Mask::generate(640, 360, &Landscape { seed: 7, caves: 0.0, islands: 0.0, ..default() })?;
    let mut terrain = terrain::Terrain::textured(cells, Texturing { scale: 2, ..default() })?;
    terrain.explode((320.0, 320.0), 20.0)?;
    terrain.define_material(WATER, FlowMaterial::liquid([20, 70, 220]))?;
    terrain.add(&Shape::circle((420.0, 90.0), 24.0), &Fill::of(WATER))?;
    commands.spawn(Terrain(terrain));
    commands.spawn((Camera2d, Transform::from_xyz(320.0, -180.0, 0.0).with_scale(Vec3::new(0.5, 0.5, 1.0))));
    let tank = Walker { direction: 0.0, ..Walker::new((90.0, 60.0), WalkerConfig::default()) };
    commands.spawn((Tank(tank), Sprite::from_color(Color::srgb(0.9, 0.1, 0.1), Vec2::new(6.0, 8.0))));
    Ok(())
}

fn fire(
    mut commands: Commands,
    (mouse, window): (Res<ButtonInput<MouseButton>>, Single<&Window>),
    (camera, tank): (Single<(&Camera, &GlobalTransform)>, Single<&Tank>),
) -> Result {
    let Some(cursor) = window.cursor_position().filter(|_| mouse.just_pressed(MouseButton::Left)) else {
        return Ok(());
    };
    let (barrel, config) = (tank.position + to_engine(Vec2::Y * 10.0), ProjectileConfig::default());
    let target = to_engine(camera.0.viewport_to_world_2d(camera.1, cursor)?);
    if let Some(shot) = config.aim(barrel, target, Aim::Time(1.5))? {
        let shell = Shell(Projectile::new(barrel, shot.velocity, config));
        commands.spawn((
            shell,
            Sprite::from_color(Color::BLACK, Vec2::splat(3.0)),
            Transform::from_translation(to_bevy(barrel).extend(1.0)),
        ));
    }
    Ok(())
}

fn step(
    mut commands: Commands,
    time: Res<Time>,
    mut terrain: Single<&mut Terrain>,
    mut tank: Single<(&mut Tank, &mut Transform), Without<Shell>>,
    mut shells: Query<(Entity, &mut Shell, &mut Transform)>,
) -> Result {
    let (seconds, terrain) = (time.delta_secs_f64(), &mut terrain.0);
    for (entity, mut shell, mut transform) in &mut shells {
        if shell.step(terrain, seconds, &[])?.impact.is_some() {
            terrain.explode(shell.position, 20.0)?;
        }
        transform.translation = to_bevy(shell.position).extend(1.0);
        if shell.flight != Flight::Flying {
            commands.entity(entity).despawn();
        }
    }
    terrain.step_flow();
    Debris::default().step(terrain, seconds)?;
    tank.0.step(terrain, seconds)?;
    tank.1.translation = to_bevy(tank.0.position).extend(1.0) + Vec3::Y * 4.0;
    Ok(())
}
