//! The `serde`, `mint` and `glam` features.

use ttang::body::{BodySize, Walker, WalkerConfig};
use ttang::geometry::{CellRect, Vec2};
use ttang::query::Hit;
use ttang::terrain::Terrain;

fn floor() -> Terrain {
    Terrain::from_mask(40, 40, &[[0; 800], [1; 800]].concat()).unwrap()
}

fn through_json<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

#[test]
fn a_walker_saved_in_the_air_lands_where_the_first_does() {
    let terrain = floor();
    let config = WalkerConfig { size: BodySize { width: 3.0, height: 5.0 }, ..WalkerConfig::default() };
    let mut walker = Walker::new((10.3, 7.1), config);
    walker.direction = 1.0;
    walker.step(&terrain, 0.1).unwrap();
    let mut copy = through_json(&walker);
    for _ in 0..30 {
        assert_eq!(copy.step(&terrain, 0.02).unwrap(), walker.step(&terrain, 0.02).unwrap());
    }
    assert_eq!((copy.position, copy.position.y), (walker.position, 20.0));
}

#[test]
fn hits_and_regions_are_plain_data() {
    let hit: Hit = floor().raycast((5.5, 1.0), (7.5, 39.0)).unwrap().unwrap();
    assert_eq!(through_json(&hit), hit);
    let region = CellRect::new(1, 2, 3, 4);
    assert_eq!(serde_json::to_string(&region).unwrap(), r#"{"x0":1,"y0":2,"x1":3,"y1":4}"#);
    assert_eq!(through_json(&region), region);
}

#[test]
fn queries_take_and_give_other_crates_vectors() {
    let hit = floor().raycast(glam::vec2(5.5, 1.0), mint::Point2 { x: 5.5, y: 39.0 }).unwrap().unwrap();
    assert_eq!(glam::Vec2::from(hit.position), glam::vec2(5.5, 20.0));
    assert_eq!(Vec2::from(glam::DVec2::from(hit.position)), hit.position);
    assert_eq!(mint::Vector2::from(hit.position), mint::Vector2 { x: 5.5f32, y: 20.0 });
}
