use ttang::geometry::{CellRect, PixelRect};
use ttang::render::{Contents, Source};
use ttang::tiles::*;

use crate::scene::*;

/// Tile 1 is still, and tile 2 shows tiles 3 and 4 for 100 and 50 ms.
fn lake() -> TileMap {
    let mut map = map_of(MapConfig::new(2, 1), ["gg", "??", "ab", "cd"].map(drawing));
    map.fill(0, CellRect::new(0, 0, 900, 9), Tile(1)).unwrap();
    map.animate(2, &[Frame { id: 3, duration: 100 }, Frame { id: 4, duration: 50 }]).unwrap();
    map
}

#[test]
fn all_water_is_in_phase_and_stays_flipped() {
    let mut map = lake();
    for column in [1, 700] {
        map.set_tiles(0, CellRect::sized(column, 0, 2, 1), &[Tile(2), Tile(2 | Tile::FLIP_X)]).unwrap();
    }
    for (time, expected) in [(0, "abbagg"), (99, "abbagg"), (100, "cddcgg"), (150, "abbagg"), (3_000_000_120, "cddcgg")]
    {
        for x in [2, 1400] {
            assert_eq!(letters(&map, PixelRect::sized(x, 0, 6, 1), time), expected);
        }
    }
}

#[test]
fn one_animated_cell_is_found_exactly() {
    let mut map = lake();
    map.set(0, 333, 4, Tile(2)).unwrap();
    let moving = Contents { empty: false, moving: PixelRect::sized(666, 4, 2, 1), timelines: 1 };
    assert_eq!(map.survey(PixelRect::new(0, 0, 667, 9), 0..1), moving);
    assert_eq!(map.survey(PixelRect::new(0, 0, 666, 9), 0..1), Contents::STILL);
    assert_eq!(map.survey(PixelRect::new(0, 9, 999, 99), 0..1), Contents::EMPTY);
    map.animate(2, &[]).unwrap();
    assert_eq!(map.survey(map.bounds(), 0..1), Contents::STILL);
    assert_eq!(letters(&map, moving.moving, 0), "??");
}

#[test]
fn animations_with_one_rhythm_share_a_timeline() {
    let mut map = lake();
    map.animate(1, &[Frame { id: 4, duration: 100 }, Frame { id: 1, duration: 50 }]).unwrap();
    assert_eq!(map.timelines().len(), 1);
    assert_eq!(map.animate(1, &[Frame { id: 9, duration: 1 }]), Err(TileError::UnknownTile(9)));
    assert_eq!(letters(&map, PixelRect::sized(0, 0, 2, 1), 0), "cd");
}

#[test]
fn frames_without_a_duration_show_the_first() {
    let mut map = lake();
    map.animate(1, &[Frame { id: 4, duration: 0 }, Frame { id: 3, duration: 0 }]).unwrap();
    assert_eq!(letters(&map, PixelRect::sized(0, 0, 2, 1), 77), "cd");
}

#[test]
fn a_new_animation_repaints_nothing_until_it_is_used() {
    let mut map = lake();
    map.set(0, 0, 0, Tile(2)).unwrap();
    let regions = stamps(&mut map, |map| {
        map.add_tileset(5, drawing("xxyy"), &Sheet::new(2, 1)).unwrap();
        map.animate(5, &[Frame { id: 5, duration: 9 }, Frame { id: 6, duration: 9 }]).unwrap();
    });
    assert_eq!(regions, []);
}
