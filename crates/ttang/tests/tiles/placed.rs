use ttang::geometry::{PixelRect, Vec2};
use ttang::pixels::Premultiplied;
use ttang::render::{Pass, Source};
use ttang::tiles::*;

use crate::scene::*;

#[test]
fn placed_tiles_stack_in_front_of_cells_and_can_be_removed() {
    let mut map = map_of(MapConfig::new(2, 1), ["aa", "bb", "cc"].map(drawing));
    let row = PixelRect::new(0, 0, 4, 1);
    let first = map.place(0, &Placed::new(Tile(2), (1.0, 0.0))).unwrap();
    map.place(0, &Placed::new(Tile(3), (1.5, 0.2))).unwrap();
    map.set(0, 0, 0, Tile(1)).unwrap();
    assert_eq!(letters(&map, row, 0), "abcc");
    assert_eq!(stamps(&mut map, |map| assert_eq!(map.remove_placed(0, first), Ok(true))), [PixelRect::new(1, 0, 3, 1)]);
    assert_eq!((letters(&map, row, 0).as_str(), map.remove_placed(0, first)), ("aacc", Ok(false)));
}

#[test]
fn a_placed_tile_is_scaled_and_turned_about_its_pivot() {
    let mut map = map_of(MapConfig::new(9, 9), [drawing("ab")]);
    let (size, pivot) = (Some(Vec2::new(4.0, 2.0)), Vec2::new(0.0, 1.0));
    map.place(0, &Placed { size, pivot, rotation: 90.0, ..Placed::new(Tile(1), (1.0, 0.0)) }).unwrap();
    assert_eq!(letters(&map, PixelRect::new(0, -1, 4, 5), 0), ".... .aa. .aa. .bb. .bb. ....");
}

#[test]
fn a_placed_tile_has_its_own_opacity() {
    let mut map = map_of(MapConfig::new(1, 1), [picture(1, 1, |_, _| [255; 4])]);
    map.place(0, &Placed { opacity: 0.5, ..Placed::new(Tile(1), (0.0, 0.0)) }).unwrap();
    map.place(0, &Placed::new(Tile(1), (1.0, 0.0))).unwrap();
    assert_eq!(paint(&map, PixelRect::new(0, 0, 2, 1), &Pass::default()), [[127; 4], [255; 4]].map(Premultiplied));
}

#[test]
fn a_backdrop_repeats_without_end() {
    let mut map = map_of(MapConfig::new(9, 9), [drawing("ab. cd.")]);
    let sky = map.add_layer(LayerConfig { repeat_x: true, ..LayerConfig::default() }).unwrap();
    map.place(sky, &Placed::new(Tile(1), (1.0, 0.0))).unwrap();
    for x in [0, -3, 900_000_000] {
        assert_eq!(letters(&map, PixelRect::sized(x, 0, 5, 3), 0), ".ab.a .cd.c .....");
        assert!(map.bounds().contains(x, 0) && !map.survey(PixelRect::sized(x, 0, 5, 3), 0..2).empty);
    }
    assert!(map.survey(PixelRect::new(-99, 2, 99, 99), 0..2).empty);
    assert_eq!(map.content_bounds(), PixelRect::new(1, 0, 3, 2));
}

#[test]
fn a_picture_larger_than_a_sprite_is_drawn_whole() {
    let photo = patchwork(&mut Dice::new(5), 700, 530);
    let mut map = map_of(MapConfig::new(700, 530), [photo.clone()]);
    map.set(0, 0, 0, Tile(1)).unwrap();
    for _ in 0..2 {
        let painted = paint(&map, photo.bounds(), &Pass::default());
        assert!(painted.into_iter().eq(photo.pixels().iter().map(|&pixel| pixel.into())));
    }
}

#[test]
fn scattered_tiles_of_all_sizes_are_found_in_order_through_removals_and_new_pictures() {
    let (dice, white) = (&mut Dice::new(8), |side| picture(side, side, |_, _| [255; 4]));
    let mut map = map_of(MapConfig::new(8, 8), [white(8)]);
    // At first the picture is a dot in its corner, so every tile grows when it is replaced.
    let dot = picture(8, 8, |x, y| [255 * u8::from(x + y == 14); 4]);
    map.add_tileset(1, dot, &Sheet::new(8, 8)).unwrap();
    let mut kept = Vec::new();
    for _ in 0..3000 {
        let longest = dice.among(&[20, 20, 300, 3000]);
        let area = dice.area(PixelRect::new(-9000, -9000, 9000, 9000), longest);
        let size = Some(Vec2::new(area.width().into(), area.height().into()));
        let placed = Placed { size, ..Placed::new(Tile(1), (area.x0.into(), area.y0.into())) };
        kept.push((map.place(0, &placed).unwrap(), area));
        if dice.one_in(2) {
            let (number, _) = kept.remove(dice.roll(0, kept.len() as i32 - 1) as usize);
            assert_eq!(map.remove_placed(0, number), Ok(true));
        }
    }
    map.add_tileset(1, white(8), &Sheet::new(8, 8)).unwrap();
    for _ in 0..300 {
        let (x, y) = (dice.roll(-9000, 9000), dice.roll(-9000, 9000));
        let expected = kept.iter().rfind(|(_, area)| area.contains(x, y)).map(|&(number, _)| Place::Placed(number));
        assert_eq!(map.pick(Vec2::new(x.into(), y.into()), 0..1, 0).map(|drawn| drawn.place), expected);
    }
}

#[test]
fn a_tile_that_is_moved_for_ever_reuses_its_memory_and_never_shows_an_old_picture() {
    let mut map = map_of(MapConfig::new(9, 9), ["aa", "bb", "cc"].map(drawing));
    map.place(0, &Placed::new(Tile(3), (2.0, 0.0))).unwrap();
    for turn in 0..20_000 {
        let placed = Placed { rotation: f64::from(turn + 1) * 1e-9, ..Placed::new(Tile(1 + turn % 2), (0.0, 0.0)) };
        let number = map.place(0, &placed).unwrap();
        assert_eq!(letters(&map, PixelRect::new(0, 0, 4, 1), 0), ["aacc", "bbcc"][turn as usize % 2]);
        assert!(map.pick(Vec2::ZERO, 0..1, 0).is_some_and(|drawn| drawn.picture < 2100));
        map.remove_placed(0, number).unwrap();
    }
}
