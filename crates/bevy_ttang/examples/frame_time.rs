//! The processor time of a frame while a camera scrolls over a large tile map. The argument is `ttang`, `bevy_ecs_tilemap`
//! or `nothing`. It prints the milliseconds of the slowest frame and of the mean one, after a warm-up.
//!
//! It counts Bevy's own threads, so a software rasteriser's are left out. That takes Linux's `/proc`.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy_ecs_tilemap::prelude::*;
use bevy_ttang::ttang::geometry::CellRect;
use bevy_ttang::ttang::tiles::collision::{TileCollider, WallRules};
use bevy_ttang::ttang::tiles::{self, LayerConfig, MapConfig, Sheet, Tile};
use bevy_ttang::{Map, TtangPlugin, ttang};

const SIDE: u32 = 512;
const TILE: u32 = 32;
const KINDS: u32 = 16;
/// The share of the cells that each layer covers, in percent.
const LAYERS: [u32; 3] = [100, 30, 10];
const WARM_UP: usize = 30;
const FRAMES: usize = 120;

fn main() {
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(ImagePlugin::default_nearest()).disable::<PipelinedRenderingPlugin>());
    match std::env::args().nth(1).as_deref() {
        Some("ttang") => app.add_plugins(TtangPlugin).add_systems(Startup, with_ttang),
        Some("bevy_ecs_tilemap") => app.add_plugins(TilemapPlugin).add_systems(Startup, with_tilemap),
        _ => &mut app,
    };
    let middle = (SIDE * TILE / 2) as f32;
    app.world_mut().spawn((Camera2d, Msaa::Off, Transform::from_xyz(middle, -middle, 0.0)));
    app.add_systems(Update, scroll).run();
}

/// The kind of tile in each cell of a layer, row by row.
fn cells(layer: usize) -> impl Iterator<Item = Option<u32>> {
    (0..SIDE * SIDE).map(move |at| {
        let noise = (at + 7919 * layer as u32).wrapping_mul(0x9e37_79b9) >> 8;
        (noise % 100 < LAYERS[layer]).then_some(noise / 100 % KINDS)
    })
}

fn sheet() -> Vec<u8> {
    (0..KINDS * TILE * TILE).flat_map(|at| [(at % (KINDS * TILE) / 2) as u8, 150, (at * 7) as u8, 255]).collect()
}

fn with_ttang(mut commands: Commands) -> Result {
    let mut map = tiles::TileMap::new(MapConfig { columns: SIDE, rows: SIDE, ..MapConfig::new(TILE, TILE) })?;
    map.add_tileset(1, ttang::pixels::Image::from_bytes(KINDS * TILE, TILE, sheet())?, &Sheet::new(TILE, TILE))?;
    for layer in 0..LAYERS.len() {
        map.add_layer(LayerConfig::default())?;
        let tiles: Vec<_> = cells(layer).map(|kind| Tile(kind.map_or(0, |kind| kind + 1))).collect();
        map.set_tiles(layer, CellRect::sized(0, 0, SIDE, SIDE), &tiles)?;
    }
    commands.spawn(Map { collider: TileCollider::new(&map, WallRules::default())?, tiles: map });
    Ok(())
}

fn with_tilemap(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    let extent = Extent3d { width: KINDS * TILE, height: TILE, depth_or_array_layers: 1 };
    let format = TextureFormat::Rgba8UnormSrgb;
    let image = images.add(Image::new(extent, TextureDimension::D2, sheet(), format, RenderAssetUsages::default()));
    let (size, tile_size) = (TilemapSize::new(SIDE, SIDE), TilemapTileSize::new(TILE as f32, TILE as f32));
    for layer in 0..LAYERS.len() {
        let (map, mut storage) = (commands.spawn_empty().id(), TileStorage::empty(size));
        for (at, kind) in (0..).zip(cells(layer)).filter_map(|(at, kind)| Some((at, kind?))) {
            let position = TilePos::new(at % SIDE, SIDE - 1 - at / SIDE);
            let tile =
                TileBundle { position, texture_index: TileTextureIndex(kind), tilemap_id: TilemapId(map), ..default() };
            storage.set(&position, commands.spawn(tile).id());
        }
        commands.entity(map).insert(TilemapBundle {
            grid_size: tile_size.into(),
            size,
            storage,
            texture: TilemapTexture::Single(image.clone()),
            tile_size,
            anchor: TilemapAnchor::TopLeft,
            transform: Transform::from_xyz(0.0, 0.0, layer as f32),
            ..default()
        });
    }
}

fn scroll(
    mut camera: Single<&mut Transform, With<Camera>>,
    mut marks: Local<Vec<f64>>,
    mut exit: MessageWriter<AppExit>,
) {
    camera.translation += Vec3::new(8.0, -4.0, 0.0);
    marks.push(processor_time());
    if marks.len() == WARM_UP + FRAMES + 1 {
        let frames = marks[WARM_UP..].windows(2).map(|pair| pair[1] - pair[0]);
        println!("{} {}", frames.clone().fold(0.0, f64::max), frames.sum::<f64>() / FRAMES as f64);
        exit.write(AppExit::Success);
    }
}

/// The milliseconds that the main thread and Bevy's task pools have run for.
fn processor_time() -> f64 {
    // Linux brings a running thread's figure up to date only at a tick, or when it yields.
    std::thread::yield_now();
    let of_thread = |folder: std::path::PathBuf| {
        let name = std::fs::read_to_string(folder.join("comm")).ok()?;
        let is_main = folder.ends_with(std::process::id().to_string());
        let is_ours = is_main || ["Compute Task", "Async Compute", "IO Task"].iter().any(|pool| name.starts_with(pool));
        let figures = std::fs::read_to_string(folder.join("schedstat")).ok().filter(|_| is_ours)?;
        figures.split(' ').next()?.parse::<f64>().ok()
    };
    let threads = std::fs::read_dir("/proc/self/task").expect("this needs Linux").flatten();
    threads.filter_map(|thread| of_thread(thread.path())).sum::<f64>() / 1e6
}
