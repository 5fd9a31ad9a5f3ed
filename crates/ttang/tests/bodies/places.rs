use ttang::geometry::{Rect, Vec2};
use ttang::query::Body;
use ttang::terrain::{BodySize, Edges, SpawnConfig, Terrain};

use crate::scenes::{Dice, box_overlaps, drawn, random, real, terrain};

fn nearest_feet(ground: &Terrain, feet: Vec2, size: BodySize, within: f64) -> Option<Vec2> {
    let (down, body) = (Vec2::new(0.0, size.height / 2.0), Body::Box(Vec2::new(size.width, size.height)));
    ground.nearest_free(feet - down, body, within).unwrap().map(|center| center + down)
}

#[test]
fn the_nearest_free_place_is_the_nearest() {
    let (mut dice, mut moved) = (Dice::new(6), 0);
    for round in 0..400 {
        let ground = random(&mut dice);
        let mut side = || if round % 2 == 0 { dice.between(1.0, 6.0).floor() } else { dice.between(0.2, 6.0) };
        let size = BodySize { width: side(), height: side() };
        let feet = dice.point(&ground, 8.0);
        // The best place keeps each coordinate, or has a side of the body on a cell boundary.
        let stops = |at: f64, sides: [f64; 2]| {
            (-22..=22).flat_map(move |cell| sides.map(|side| at.floor() + f64::from(cell) + side)).chain([at])
        };
        let places = stops(feet.y, [0.0, size.height])
            .flat_map(|y| stops(feet.x, [size.width / 2.0, -size.width / 2.0]).map(move |x| Vec2::new(x, y)));
        let free = places.filter(|&place| place.distance(feet) <= 14.0 && !box_overlaps(&ground, size.at(place)));
        let expected = free.map(|place| place.distance(feet)).reduce(f64::min);
        let found = nearest_feet(&ground, feet, size, 14.0);
        assert_eq!(found.is_some(), expected.is_some(), "{feet:?} {size:?}");
        if let Some((found, expected)) = found.zip(expected) {
            assert!(!box_overlaps(&ground, size.at(found)));
            assert!((found.distance(feet) - expected).abs() < 1e-9, "{feet:?} {size:?}: {found:?}, not {expected}");
            moved += u32::from(expected > 0.0);
        }
    }
    assert!(moved > 80);
}

#[test]
fn a_search_with_no_limit_finds_the_only_room_or_none() {
    let mut ground = terrain(2000, 1000, |x, y| !((1900..1904).contains(&x) && (30..38).contains(&y)));
    ground.set_edges(Edges { left: true, right: true, top: true, bottom: true });
    let find =
        |feet: (f64, f64), width| nearest_feet(&ground, feet.into(), BodySize { width, height: 8.0 }, f64::INFINITY);
    assert_eq!(find((5.0, 990.0), 4.0), Some(Vec2::new(1902.0, 38.0)));
    assert_eq!(find((-1e300, 1e300), 4.0), Some(Vec2::new(1902.0, 38.0)));
    assert_eq!(find((5.0, 990.0), 4.1), None);
}

#[test]
fn spawn_places_are_free_supported_apart_and_in_the_map() {
    let (mut dice, mut total) = (Dice::new(7), 0);
    let grounds = (0..60).map(|_| random(&mut dice)).chain(real("warmux/goodandevil/goodandevil.png"));
    for (seed, ground) in (0..).zip(grounds) {
        let size = BodySize { width: 1.0 + f64::from(seed % 9) / 2.0, height: 7.5 };
        let config = SpawnConfig { size, count: 12, spacing: 15.0, seed, open_sky: false };
        let places = ground.spawn_places(&config).unwrap();
        assert_eq!(ground.spawn_places(&config).unwrap(), places);
        let map = Rect::new(0.0, 0.0, ground.width().into(), f64::from(ground.height() - 1));
        for (index, &place) in places.iter().enumerate() {
            let body = size.at(place);
            assert!(map.contains(body.min()) && map.contains(body.max()));
            assert!(!box_overlaps(&ground, body) && box_overlaps(&ground, Rect { y: body.y + 0.01, ..body }));
            assert!(places[..index].iter().all(|other| other.distance(place) >= 15.0));
        }
        total += places.len();
    }
    assert!(total > 200);
}

#[test]
fn spawning_finds_the_only_place_and_invents_none() {
    let config = SpawnConfig { size: BodySize { width: 2.0, height: 2.0 }, count: 5, ..Default::default() };
    assert_eq!(drawn("###### #.#..# #.#..# ######").spawn_places(&config), Ok(vec![Vec2::new(4.0, 3.0)]));
    assert_eq!(terrain(50, 50, |_, _| true).spawn_places(&config), Ok(vec![]));
    assert_eq!(terrain(50, 50, |_, _| false).spawn_places(&config), Ok(vec![]));
}

#[test]
fn spawning_under_open_sky_leaves_out_caves() {
    let (ground, size) = (drawn("... ### #.# ###"), BodySize { width: 1.0, height: 1.0 });
    let heights = |open_sky| {
        let places = ground.spawn_places(&SpawnConfig { size, count: 9, open_sky, ..Default::default() }).unwrap();
        (places.len(), places.iter().map(|place| place.y).fold(0.0, f64::max))
    };
    assert_eq!([heights(false), heights(true)], [(4, 3.0), (3, 1.0)]);
}
