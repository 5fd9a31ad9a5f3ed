//! Worlds, against their maps read one by one.

use proptest::prelude::*;
use ttang::geometry::{PixelRect, Vec2};
use ttang::tiles::LayerConfig;
use ttang_formats::{CollisionRule, ProblemCode, WorldOptions, load_world, read_world};

use super::*;

type Files = HashMap<String, Vec<u8>>;

/// Maps of 16 x 16 pixels at these places. Every other one numbers the shared tileset from 5.
fn world(places: &[(i32, i32)]) -> Files {
    let mut files = Files::from([("sheet.png".into(), picture(16, 16, image::ImageFormat::Png))]);
    for nth in 0..places.len() {
        let map = match nth % 2 {
            0 => layer("1,0,0,4"),
            _ => layer("0,7,0,0").replace(r#"firstgid="1""#, r#"firstgid="5""#),
        };
        files.insert(format!("{nth}.tmx"), tmx(&map).into_bytes());
    }
    let entry = |(nth, (x, y))| serde_json::json!({ "fileName": format!("{nth}.tmx"), "x": x, "y": y });
    let maps: Vec<_> = places.iter().copied().enumerate().map(entry).collect();
    files.insert("all.world".into(), serde_json::json!({ "maps": maps }).to_string().into_bytes());
    files
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// Maps lie on the grid and off it, apart and over one another.
    #[test]
    fn whichever_levels_are_in_the_walls_and_the_picture_are_theirs(
        places in prop::collection::vec((-4..4, -4..4).prop_map(|(x, y)| (4 * x, 4 * y)), 4),
        choices in prop::collection::vec(prop::collection::vec(0..4usize, 0..4), 4),
    ) {
        let (mut files, rule) = (world(&places), CollisionRule { layer: vec!["ground".into()], ..CollisionRule::default() });
        let (mut world, mut map) = load_world("all.world", &mut files, &WorldOptions::default()).unwrap();
        let mut collider = world.collider(&map, &rule).unwrap();
        let mut rounded = world.collision_grid(&map, &rule, 2).unwrap();
        // The game's own layer, behind the world's, shifts all of theirs.
        let sky = map.add_layer(LayerConfig::named("sky")).unwrap();
        map.move_layer(sky, 0).unwrap();
        let whole = map.hash();
        for levels in choices {
            world.set_levels(&mut map, &mut Files::new(), &levels).unwrap();
            let grid = rounded.on(&world, &map).unwrap();
            let (ground, image) = (collider.on(&world, &map).unwrap(), map.to_image(PixelRect::sized(-20, -20, 52, 52), 0..u32::MAX, 0).unwrap());
            for (x, y) in (0..13 * 13).map(|nth| (nth % 13 * 4 - 18, nth / 13 * 4 - 18)) {
                let own = levels.iter().map(|&level| (level, x - places[level].0, y - places[level].1));
                let own: Vec<_> = own.filter(|(_, x, y)| (0..16).contains(x) && (0..16).contains(y)).collect();
                let has_tile = own.iter().any(|&(level, x, y)| if level % 2 == 0 { x / 8 == y / 8 } else { x >= 8 && y < 8 });
                prop_assert_eq!(ground.is_open(Vec2::new(x.into(), y.into())), !own.is_empty() && !has_tile);
                prop_assert_eq!(grid.is_open(Vec2::new(x.into(), y.into())), !own.is_empty() && !has_tile);
                prop_assert_eq!(image.row((y + 20) as u32)[(x + 20) as usize].0[3] == 255, has_tile);
            }
        }
        world.set_levels(&mut map, &mut Files::new(), &[0, 1, 2, 3]).unwrap();
        prop_assert_eq!((map.hash(), world.document().tilesets.len()), (whole, 1));
        prop_assert_eq!(world.document().to_tile_map().unwrap().to_image(PixelRect::sized(-20, -20, 52, 52), 0..u32::MAX, 0).unwrap().into_bytes(),
            map.to_image(PixelRect::sized(-20, -20, 52, 52), 0..u32::MAX, 0).unwrap().into_bytes());
    }
}

#[test]
fn a_level_s_layer_is_found_wherever_the_game_has_moved_it() {
    // The second map lies off the grid, so it has a layer of its own.
    let (mut world, mut map) =
        load_world("all.world", &mut world(&[(0, 0), (20, 0)]), &WorldOptions::default()).unwrap();
    let found = |map: &_| [4.0, 24.0, 500.0].map(|x| world.layer_at(map, "ground", (x, 4.0)));
    assert_eq!(found(&map), [Some(0), Some(1), Some(0)]);
    let sky = map.add_layer(LayerConfig::named("sky")).unwrap();
    map.move_layer(sky, 0).unwrap();
    assert_eq!(found(&map), [Some(1), Some(2), Some(1)]);
    map.remove_layer(1).unwrap();
    assert_eq!(found(&map), [None, Some(1), Some(1)]);

    let before = map.hash();
    let error = world.set_levels(&mut map, &mut Files::new(), &[1]).unwrap_err();
    assert!(error.to_string().contains("layer \"ground\" has been removed"), "{error}");
    assert!(map.hash() == before && world.levels().iter().all(|level| level.is_loaded));
}

#[test]
fn each_file_is_read_once() {
    let (files, mut asked) = (world(&[(0, 0), (16, 0), (32, 0)]), Vec::new());
    let mut counting = |path: &str| {
        asked.push(path.to_owned());
        files.get(path).cloned().ok_or(std::io::ErrorKind::NotFound.into())
    };
    load_world("all.world", &mut counting, &WorldOptions::default()).unwrap();
    assert_eq!(asked, ["all.world", "0.tmx", "sheet.png", "1.tmx", "2.tmx"]);
}

#[test]
fn a_world_that_cannot_be_one_map_says_why() {
    for (path, text, code) in [
        ("all.world", r#"{ "maps": [] }"#.to_owned(), ProblemCode::NoLevel),
        ("all.world", r#"{ "maps": [{ "fileName": "0.tmx", "x": 1e12 }] }"#.into(), ProblemCode::Limit),
        ("all.world", r#"{ "patterns": [{ "regexp": "(\\d+)" }] }"#.into(), ProblemCode::Invalid),
        ("1.tmx", tmx("").replace("orthogonal", "isometric"), ProblemCode::Unsupported),
        ("1.tmx", tmx("").replace(r#"tilewidth="8""#, r#"tilewidth="6""#), ProblemCode::Unsupported),
    ] {
        let mut files = world(&[(0, 0), (16, 0)]);
        files.insert(path.into(), text.clone().into_bytes());
        let error = read_world("all.world", &mut files, &WorldOptions::default()).map(drop).unwrap_err();
        assert_eq!(error.problems[0].code, code, "{text}: {error}");
    }
}

#[test]
fn a_world_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(ttang_formats::World, ttang_formats::Document)>();
}
