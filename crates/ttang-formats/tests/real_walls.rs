//! Colliders of real maps against their slow twin.

#[path = "../../ttang/tests/support/data.rs"]
mod data;
#[path = "../../ttang/tests/collision/twin.rs"]
mod twin;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use ttang::collision::TileCollider;
use ttang::geometry::Vec2;
use ttang::query::{Body, Edges};
use ttang_formats::{Files, ReadOptions, read};

const MAPS: [(&str, &str); 9] = [
    ("bevy_ecs_tiled/assets/demo_platformer/demo.tmx", r#"{ "shapes": true }"#),
    ("bevy_ecs_tiled/assets/maps/isometric/infinite_diamond.tmx", r#"{ "shapes": true }"#),
    ("bevy_ecs_tiled/assets/maps/hexagonal/infinite_flat_top_even.tmx", r#"{ "shapes": true }"#),
    ("excalibur-tiled/example/formats/example-city.tmx", r#"{ "shapes": true }"#),
    ("excalibur-tiled/example/isometric-infinite/isometric-infinite.tmx", r#"{ "shapes": true }"#),
    ("tuxemon/mods/tuxemon/maps/spyder_route3.tmx", r#"{ "objects": ["Collisions"] }"#),
    ("manaworld/maps/099-7.tmx", r#"{ "layer": ["Collision"] }"#),
    ("ldtk/app/extraFiles/samples/Typical_2D_platformer_example.ldtk", r#"{ "intGrid": ["Collisions=1,3"] }"#),
    ("phaser-posts/examples/post-1/assets/tilemaps/tuxemon-town.json", r#"{ "layer": ["World"] }"#),
];

#[test]
fn a_real_map_collides_as_its_shapes_say() {
    let Some(folder) = data::find("maps") else { return };
    let mut source = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    let mut random = move || f64::from(source.next_u32()) / 2f64.powi(32);
    for (file, rule) in MAPS {
        let document = read(folder.join(file).to_str().unwrap(), &mut Files, &ReadOptions::default()).unwrap();
        let (map, rules) =
            (document.to_tile_map().unwrap(), document.wall_rules(&serde_json::from_str(rule).unwrap()).unwrap());
        let twin = twin::twin_of(&map, &rules, |index| rules.solid_layers.contains(&index));
        let mut collider = TileCollider::new(&map, rules).unwrap();
        collider.set_edges(Edges { left: false, right: false, top: false, bottom: false });
        let (ground, tile, mut hits) = (collider.on(&map), f64::from(map.config().tile_height), 0);
        for nth in 0..240 {
            let corner = twin.0[(random() * twin.0.len() as f64) as usize].points[0];
            let [from, to] =
                [6.0, 2.0].map(|tiles| corner + Vec2::new(random() - 0.5, random() - 0.5) * (tiles * tile));
            let body =
                [Body::POINT, Body::Circle(0.5 * tile * random()), Body::Box(Vec2::new(random(), random()) * tile)]
                    [nth % 3];
            hits += u32::from(twin.compare(&ground, from, to, body, file));
        }
        assert!(hits > 5, "{file}: {hits}");
    }
}
