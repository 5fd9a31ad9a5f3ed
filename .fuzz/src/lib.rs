//! What the map targets share.

use std::sync::{Arc, LazyLock};

use ttang::collision::TileGrid;
use ttang::geometry::{PixelRect, Vec2};
use ttang::pixels::Image;
use ttang::render::{Renderer, View};
use ttang_formats::{CollisionRule, Document, MapFile, PictureFile, ReadOptions, WorldOptions, load_world};

const SHEET: &[u8] = include_bytes!("sheet.png");

static PICTURE: LazyLock<Arc<Image>> =
    LazyLock::new(|| Arc::new(PictureFile::open("sheet.png", SHEET.to_vec(), None).unwrap().decode().unwrap()));

/// Zero bytes part the map, the file that it names, and the template.
fn resolver(input: &[u8]) -> impl FnMut(&str) -> std::io::Result<Vec<u8>> {
    let files: Vec<_> = input.splitn(3, |&byte| byte == 0).collect();
    move |path: &str| {
        let file = match path.rsplit('.').next() {
            _ if path == "map" => files.first(),
            Some("png") => Some(&SHEET),
            Some("tx" | "tj") => files.get(2),
            _ => files.get(1),
        };
        file.map(|bytes| bytes.to_vec()).ok_or(std::io::ErrorKind::NotFound.into())
    }
}

/// Reads a world, and drops and loads its levels.
pub fn use_world(input: &[u8]) {
    let (mut resolver, maps) = (resolver(input), Some(vec!["0_0.tmx".into(), "1_0.tmx".into()]));
    let Ok((mut world, mut map)) = load_world("map", &mut resolver, &WorldOptions { maps, ..WorldOptions::default() })
    else {
        return;
    };
    for levels in [&[0][..], &[], &[0, 1]] {
        let _ = world.set_levels(&mut map, &mut resolver, levels);
    }
    use_document(world.document());
}

/// Reads a map and uses it as a game would.
pub fn use_map(input: &[u8]) {
    let mut resolver = resolver(input);
    let Ok(file) = MapFile::open("map", &mut resolver) else { return };
    // The second file may also be a Tiled project.
    let _ = file.read(&mut resolver, &ReadOptions { project: Some("project".into()), ..ReadOptions::default() });
    file.read_each(&mut resolver).for_each(|outcome| match outcome {
        Ok(document) => use_document(&document),
        Err(error) => assert!(!error.to_string().is_empty()),
    });
}

fn use_document(document: &Document) {
    let Ok(map) = document.to_tile_map_with(&vec![Some(PICTURE.clone()); document.pictures.len()]) else { return };
    let frame = document.frame(&map);
    let corner = Vec2::new(frame.x0.into(), frame.y0.into());
    let _ = map.to_image(PixelRect::sized(0, 0, 48, 48), 0..u32::MAX, 150);
    let _ = Renderer::default().draw(&map, &View::new(corner, 0.3, 32, 32), &mut Image::new(32, 32));
    map.pick(Vec2::new(9.0, 9.0), 0..u32::MAX, 0);

    let rules = document.guess_collision_rule().map_or_else(|unclear| unclear.candidates, |rule| vec![rule]);
    for rule in rules.iter().take(2).chain([&CollisionRule { shapes: true, ..CollisionRule::default() }]) {
        document.overlooked_walls(rule);
        if let Ok(walls) = document.wall_rules(rule) {
            let _ = TileGrid::new(&map, walls);
        }
    }
}
