use ttang::geometry::{CellRect, PixelRect, Vec2};
use ttang::pixels::{Image, Premultiplied, Rgba};
use ttang::render::{Pass, Source};
use ttang::tiles::*;

use crate::scene::*;

/// Paints every tile of the scene pixel by pixel, sorted by where its cell is. It knows no tints or turns.
fn paint_slowly(scene: &Scene, layout: &Layout, area: PixelRect) -> Vec<Premultiplied> {
    let mut target = vec![Premultiplied::default(); area.area() as usize];
    let order = ORDERS.iter().position(|&order| order == scene.config.render_order).unwrap();
    let order = if scene.config.orientation == Orientation::Orthogonal { order } else { 0 };
    for (style, cells, tiles) in scene.layers.iter().filter(|layer| layer.0.visible) {
        let corners = cells.positions().map(|(column, row)| layout.cell_bounds(column, row));
        let mut tiles: Vec<_> = corners.map(|cell| (cell.x as i32, cell.max().y as i32)).zip(tiles).collect();
        tiles.sort_by_key(|&((x, y), _)| ([y, -y][order % 2], [x, -x][order / 2]));
        for ((left, bottom), tile) in tiles.into_iter().filter(|(_, tile)| !tile.is_empty()) {
            let ((image, sheet), index) = (&scene.sheets[(tile.id() as usize - 1) / 4], (tile.id() - 1) % 4);
            let turn = |(x, y): (u32, u32)| if tile.has(Tile::FLIP_DIAGONAL) { (y, x) } else { (x, y) };
            let (width, height) = turn((sheet.tile_width, sheet.tile_height));
            let left = left + sheet.style.offset.0 + style.offset.x as i32;
            let top = bottom + sheet.style.offset.1 + style.offset.y as i32 - height as i32;
            for (x, y) in PixelRect::sized(left, top, width, height).intersection(area).positions() {
                let flip = |at: i32, size: u32, flag| if tile.has(flag) { size - 1 - at as u32 } else { at as u32 };
                let (u, v) = turn((flip(x - left, width, Tile::FLIP_X), flip(y - top, height, Tile::FLIP_Y)));
                let u = u + sheet.margin + index % 2 * (sheet.tile_width + sheet.spacing);
                let v = v + sheet.margin + index / 2 * (sheet.tile_height + sheet.spacing);
                let Premultiplied(over) = image.row(v)[u as usize].into();
                let under = &mut target[(y - area.y0) as usize * area.width() as usize + (x - area.x0) as usize].0;
                let kept = |channel: u8| (f64::from(channel) * f64::from(255 - over[3]) / 255.0).round() as u8;
                *under = std::array::from_fn(|channel| over[channel] + kept(under[channel]));
            }
        }
    }
    target
}

#[test]
fn any_rectangle_is_painted_as_a_slow_painter_paints_it() {
    for seed in 0..120 {
        let flips = if seed % 10 < 6 { !0 } else { Tile::FLIP_X | Tile::FLIP_Y };
        let (mut scene, dice) = (Scene::random(seed, flips), &mut Dice::new(seed));
        scene.layers.iter_mut().for_each(|(style, ..)| (style.opacity, style.tint) = (1.0, Rgba([255; 4])));
        let map = scene.build();
        for _ in 0..6 {
            let area = dice.area(map.content_bounds().grown(20), 120);
            let expected = paint_slowly(&scene, map.layout(), area);
            assert!(paint(&map, area, &Pass::default()) == expected, "seed {seed}, {area:?}");
            let blank = expected.iter().all(|pixel| pixel.0[3] == 0);
            assert!(blank || (!map.survey(area, 0..9).empty && area.intersects(map.bounds())), "seed {seed}");
        }
    }
}

#[test]
fn every_edit_stamps_all_that_it_changes() {
    for seed in 0..30 {
        let (mut map, dice) = (Scene::random(seed, !0).build(), &mut Dice::new(seed));
        let area = map.content_bounds().grown(60);
        let mut before = paint(&map, area, &Pass::default());
        for kind in 0..8 {
            let (column, row, tile) = (dice.roll(-3, 20), dice.roll(-3, 20), any_tile(dice, !0));
            let (cells, front) = (CellRect::sized(column, row, 5, 4), map.layers().len() - 1);
            let style = LayerStyle { offset: Vec2::new(3.0, -7.0), opacity: 0.7, ..LayerStyle::default() };
            let regions = stamps(&mut map, |map| {
                match kind {
                    0 => map.set_style(0, style),
                    1 => map.set(0, column, row, tile),
                    2 => map.fill(0, cells, tile),
                    3 => map.fill(0, cells, Tile::EMPTY),
                    4 => map.animate(tile.id(), &[Frame { id: 9 - tile.id(), duration: 9 }]),
                    5 => map.add_tileset(9 - tile.id(), patchwork(dice, 30, 45), &Sheet::new(30, 45)).map(drop),
                    6 => map.move_layer(0, front),
                    _ => map.remove_layer(front),
                }
                .unwrap()
            });
            let after = paint(&map, area, &Pass::default());
            assert!(
                after == paint(&map.clone(), area, &Pass::default()),
                "seed {seed}: edit {kind} left stale sprites"
            );
            for ((x, y), _) in area.positions().zip(before.iter().zip(&after)).filter(|(_, (old, new))| old != new) {
                assert!(regions.iter().any(|region| region.contains(x, y)), "seed {seed}: edit {kind} missed {x}, {y}");
            }
            before = after;
        }
    }
}

#[test]
fn setting_a_tile_repaints_only_what_it_overlaps() {
    let mut map = map_of(MapConfig::new(2, 2), [drawing("aa aa"), drawing("... .t. .t. .t.")]);
    map.fill(0, CellRect::new(0, 0, 99, 99), Tile(1)).unwrap();
    assert_eq!(stamps(&mut map, |map| map.set(0, 5, 5, Tile(2)).unwrap()), [PixelRect::new(10, 9, 12, 12)]);
    assert_eq!(stamps(&mut map, |map| map.set(0, 5, 5, Tile(2)).unwrap()), []);
    assert_eq!(stamps(&mut map, |map| map.set(0, 5, 5, Tile::EMPTY).unwrap()), [PixelRect::new(11, 9, 12, 12)]);
}

#[test]
fn a_tall_tile_is_drawn_where_its_cell_is_out_of_sight() {
    let mut map = map_of(MapConfig::new(2, 2), [drawing("aaa aaa aaa aaa aaa aaa"), drawing("b b b b b b")]);
    map.set(0, 0, 31, Tile(1)).unwrap();
    map.set(0, 0, 32, Tile(2)).unwrap();
    let crowns = PixelRect::new(0, 59, 4, 61);
    assert_eq!(letters(&map, crowns, 0), "aaa. baa.");
    assert!(!map.survey(crowns, 0..1).empty);
    assert!(
        map.survey(PixelRect::new(3, 0, 99, 99), 0..1).empty && map.survey(PixelRect::new(0, 0, 9, 58), 0..1).empty
    );
}

#[test]
fn a_changed_tile_does_not_jump_in_front_of_its_neighbours() {
    let mut map = map_of(MapConfig::new(1, 1), [drawing("aa"), drawing("bb")]);
    map.fill(0, CellRect::new(0, 0, 3, 1), Tile(1)).unwrap();
    assert_eq!(letters(&map, PixelRect::new(0, 0, 4, 1), 0), "aaaa");
    map.set(0, 1, 0, Tile(2)).unwrap();
    assert_eq!(letters(&map, PixelRect::new(0, 0, 4, 1), 0), "abaa");
}

#[test]
fn all_eight_flips_turn_picture_and_shape_together() {
    let (x, y, diagonal) = (Tile::FLIP_X, Tile::FLIP_Y, Tile::FLIP_DIAGONAL);
    for (flips, expected) in [
        (0, "... abc def"),
        (x, "... cba fed"),
        (y, "... def abc"),
        (x | y, "... fed cba"),
        (diagonal, "ad. be. cf."),
        (diagonal | x, "da. eb. fc."),
        (diagonal | y, "cf. be. ad."),
        (diagonal | x | y, "fc. eb. da."),
    ] {
        let mut map = map_of(MapConfig::new(3, 3), [drawing("abc def")]);
        map.set(0, -1, -1, Tile(1 | flips)).unwrap();
        assert_eq!(letters(&map, PixelRect::new(-3, -3, 0, 0), 0), expected);
        let f = map.cell_transform(0, -1, -1, Tile(1 | flips)).unwrap().apply(Vec2::new(2.5, 1.5));
        assert_eq!(letters(&map, PixelRect::sized(f.x.floor() as i32, f.y.floor() as i32, 1, 1), 0), "f");
    }
}

#[test]
fn a_tile_can_be_fitted_to_its_cell() {
    for (keep_aspect, expected) in [(false, "aabb aabb aabb aabb"), (true, ".... aabb aabb ....")] {
        let mut map = map_of(MapConfig::new(4, 4), []);
        let style = TileStyle { fit_cell: true, keep_aspect, ..TileStyle::default() };
        map.add_tile(7, &drawing("xxxx xabx xxxx").into(), PixelRect::sized(1, 1, 2, 1), style).unwrap();
        map.set(0, 0, 0, Tile(7)).unwrap();
        assert_eq!(letters(&map, PixelRect::new(0, 0, 4, 4), 0), expected);
    }
}

#[test]
fn a_range_of_layers_leaves_out_the_rest() {
    let mut map = map_of(MapConfig::new(1, 1), [drawing("a"), drawing("b")]);
    let roof = map.add_layer(LayerConfig { cell_size: Some((2, 1)), ..LayerConfig::named("roof") }).unwrap();
    map.set(0, 0, 0, Tile(1)).unwrap();
    map.set(roof, 1, 0, Tile(2)).unwrap();
    let shown = |layers| map.to_image(PixelRect::new(0, 0, 3, 1), layers, 0).unwrap();
    assert_eq!([shown(0..1), shown(1..9), shown(0..2)], ["a..", "..b", "a.b"].map(drawing));
    assert_eq!(shown(2..2), Image::new(3, 1));
}

#[test]
fn the_last_cell_of_a_huge_map_is_drawn_as_exactly_as_the_first() {
    for orientation in orientations(8) {
        let dice = &mut Dice::new(1);
        let mut map = map_of(MapConfig { orientation, ..MapConfig::new(20, 16) }, [patchwork(dice, 25, 31)]);
        let views = [(0, 0), (18_000_000, 18_000_000), (-18_000_000, 18_000_000)].map(|(column, row)| {
            map.fill(0, CellRect::sized(column, row, 4, 4), Tile(1)).unwrap();
            let center = map.layout().center(column, row);
            assert_eq!(map.layout().cell_at(center), (column, row));
            paint(&map, PixelRect::sized(center.x as i32, center.y as i32, 1, 1).grown(60), &Pass::default())
        });
        assert!(views[0].iter().any(|pixel| pixel.0[3] > 0));
        assert!(views[1] == views[0] && views[2] == views[0], "{orientation:?}");
        assert!(!map.survey(PixelRect::new(i32::MIN, i32::MIN, i32::MAX, i32::MAX), 0..1).empty);
    }
}
