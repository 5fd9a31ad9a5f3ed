//! Jump routes on real platformer maps, against the brute-force twin.

#[path = "../../ttang/tests/jumps/brute.rs"]
mod brute;
#[path = "../../ttang/tests/support/data.rs"]
mod data;

use ttang::body::{BodySize, Footing, Walker, WalkerConfig};
use ttang::collision::TileCollider;
use ttang::geometry::Vec2;
use ttang::query::{Edges, Ground};
use ttang_formats::{Files, ReadOptions, read};

const LDTK: &str = "ldtk/app/extraFiles/samples/Typical_2D_platformer_example.ldtk";
const LDTK_RULE: &str = r#"{ "intGrid": ["Collisions=1,3"] }"#;

/// Each with its level, its rule and the side of a tile.
const MAPS: [(&str, Option<&str>, &str, f64); 5] = [
    (LDTK, Some("Your_typical_2D_platformer"), LDTK_RULE, 16.0),
    (LDTK, Some("Top"), LDTK_RULE, 16.0),
    (LDTK, Some("Bottom"), LDTK_RULE, 16.0),
    ("bevy_ecs_tiled/assets/demo_platformer/demo.tmx", None, r#"{ "shapes": true }"#, 128.0),
    ("phaser-posts/examples/post-5/assets/tilemaps/level.json", None, r#"{ "shapes": true }"#, 64.0),
];

#[test]
fn a_walker_reaches_what_brute_force_does_on_real_maps() {
    let Some(folder) = data::find("maps") else { return };
    for (file, level, rule, tile) in MAPS {
        let options = ReadOptions { level: level.map(String::from), ..ReadOptions::default() };
        let document = read(folder.join(file).to_str().unwrap(), &mut Files, &options).unwrap();
        let (map, rules) =
            (document.to_tile_map().unwrap(), document.wall_rules(&serde_json::from_str(rule).unwrap()).unwrap());
        let mut collider = TileCollider::new(&map, rules).unwrap();
        collider.set_edges(Edges { top: false, bottom: false, ..Edges::SOLID });
        let ground = collider.on(&map);
        let hero =
            WalkerConfig::platformer(BodySize { width: 0.7 * tile, height: 1.4 * tile }, 3.3 * tile, 0.7).unwrap();
        let stiff = WalkerConfig { acceleration: 0.0, air_control: 0.0, coyote_time: 0.0, ceiling_nudge: 0.0, ..hero };
        for config in [hero, stiff] {
            // The first place to stand under the middle, or to the left of it.
            let bounds = ground.bounds();
            let spots = (0..100).map(|nth| {
                bounds.min()
                    + Vec2::new(
                        bounds.width * f64::from(10 - nth / 10) / 20.0,
                        bounds.height * f64::from(2 + nth % 10) / 12.0,
                    )
            });
            let mut walkers = spots.map(|feet| brute::landed(&ground, Walker::new(feet, config)));
            let (found, wanted) =
                brute::coverage(&ground, walkers.find(|walker| walker.footing == Footing::Grounded).unwrap(), 6);
            println!("{file} {level:?}: {found} of {wanted}");
            assert!(wanted > 10 && found * 100 >= wanted * 95, "{file} {level:?}: {found} of {wanted}");
        }
    }
}
