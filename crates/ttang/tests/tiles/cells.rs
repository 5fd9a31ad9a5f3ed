use std::collections::HashMap;

use ttang::geometry::{CellRect, Cursor, Dirty, PixelRect};
use ttang::pixels::Image;
use ttang::tiles::*;

use crate::scene::*;

#[test]
fn cells_hold_what_a_hash_map_holds() {
    for (seed, orientation) in orientations(4).into_iter().enumerate() {
        let mut map = map_of(MapConfig { orientation, ..MapConfig::new(8, 8) }, (0..8).map(|_| drawing("a")));
        let (mut twin, dice, mut cursor) = (HashMap::new(), &mut Dice::new(seed as u64), Cursor::default());
        map.layers()[0].changes().edits_since(&mut cursor);
        for _ in 0..40 {
            let cells: CellRect = dice.area(PixelRect::new(-60, -60, 20, 20), 70).scaled(1);
            let mut tile = || if dice.one_in(2) { Tile::EMPTY } else { any_tile(dice, !0) };
            let (mut tiles, kind): (Vec<_>, _) = (cells.positions().map(|_| tile()).collect(), tile().0 % 3);
            if kind == 0 {
                tiles = vec![tiles[0]; tiles.len()];
                map.fill(0, cells, tiles[0]).unwrap();
            } else if kind == 1 {
                map.set_tiles(0, cells, &tiles).unwrap();
            } else {
                tiles.truncate(99);
                cells.positions().zip(&tiles).for_each(|((column, row), &tile)| map.set(0, column, row, tile).unwrap());
            }
            let Dirty::Regions(dirty) = map.layers()[0].changes().edits_since(&mut cursor) else { panic!("a new log") };
            for (cell, tile) in cells.positions().zip(tiles) {
                let same = twin.insert(cell, tile).unwrap_or_default() == tile;
                assert!(same || dirty.clone().any(|region| region.contains(cell.0, cell.1)));
            }
        }
        for (column, row) in CellRect::new(-62, -62, 92, 92).positions() {
            assert_eq!(map.layers()[0].get(column, row), twin.get(&(column, row)).copied().unwrap_or_default());
        }
    }
}

#[test]
fn a_layer_holds_more_different_tiles_than_sixteen_bits_count() {
    let photo = patchwork(&mut Dice::new(1), 300, 300);
    let mut map = map_of(MapConfig::new(1, 1), []);
    assert_eq!(map.add_tileset(1, photo.clone(), &Sheet::new(1, 1)), Ok(90_000));
    map.set_tiles(0, CellRect::new(0, 0, 300, 300), &(1..=90_000).map(Tile).collect::<Vec<_>>()).unwrap();
    assert_eq!(map.layers()[0].get(299, 299), Tile(90_000));
    let painted = paint(&map, photo.bounds(), &Default::default());
    assert!(painted.into_iter().eq(photo.pixels().iter().map(|&pixel| pixel.into())));
}

#[test]
fn an_infinite_map_has_one_origin_for_tiles_and_shapes() {
    let mut map = map_of(MapConfig { infinite: true, ..MapConfig::new(2, 2) }, [drawing("ab cd")]);
    map.set(0, -17, -1, Tile(1)).unwrap();
    assert_eq!(map.frame(), PixelRect::new(-64, -32, -32, 0));
    assert_eq!(map.content_bounds(), PixelRect::new(-34, -2, -32, 0));
    assert_eq!(letters(&map, map.content_bounds(), 0), "ab cd");
    assert_eq!(map.cell_transform(0, -17, -1, Tile(1)).unwrap().origin, (-34.0, -2.0).into());
}

#[test]
fn a_refused_edit_names_its_cause_and_changes_nothing() {
    let mut map = map_of(MapConfig::new(32, 32), [drawing("a")]);
    let pair = CellRect::sized(-5, 7, 2, 1);
    let regions = stamps(&mut map, |map| {
        for (result, message) in [
            (
                map.set_tiles(0, pair, &[Tile(1), Tile(2)]),
                "no tileset has tile 2, which was given for column -4, row 7",
            ),
            (map.set_tiles(0, pair, &[Tile(1)]), "2 x 1 cells take one tile each, but 1 were given"),
            (map.set(1, 0, 0, Tile(1)), "there is no layer 1: the map has 1"),
            (map.set(0, i32::MAX, 0, Tile(1)), "the column must be from -16777216 to 16777216, not 2147483647"),
            (map.fill(0, CellRect::sized(0, 0, 8193, 8192), Tile(1)), "the limit is 67108864 cells in one call"),
            (
                map.set_style(0, LayerStyle { opacity: f64::NAN, ..Default::default() }),
                "opacity must be from 0 to 1, not NaN",
            ),
            (
                map.add_tileset(2, Image::new(8, 8), &Sheet::new(9, 8)).map(drop),
                "the tile width, to fit the picture, must be from 1 to 8, not 9",
            ),
        ] {
            assert_eq!(result.unwrap_err().to_string(), message);
        }
    });
    assert_eq!((regions, map.layers()[0].get(-5, 7), map.next_id()), (vec![], Tile::EMPTY, 2));
}

#[test]
fn each_tile_gives_the_cells_that_hold_one() {
    for seed in 0..40 {
        let (mut map, dice) = (Scene::random(seed, !0).build(), &mut Dice::new(seed));
        map.round_like_tiled();
        let (layer, mut found) = (&map.layers()[0], Vec::new());
        let cells = CellRect::sized(dice.roll(-40, 9), dice.roll(-40, 9), 45, 45);
        layer.each_tile(cells, &mut |column, row, tile| found.push((row, column, tile.0)));
        found.sort_unstable();
        let all = cells.positions().map(|(column, row)| (row, column, layer.get(column, row).0));
        assert!(found.into_iter().eq(all.filter(|cell| cell.2 != 0)), "seed {seed}");
    }
}

#[test]
fn a_bad_tile_late_in_an_array_leaves_an_empty_or_a_filled_layer_as_it_was() {
    let (cells, mut tiles) = (CellRect::sized(0, 0, 80, 80), vec![Tile(1); 6400]);
    tiles[6399] = Tile(7);
    for first in [Tile::EMPTY, Tile(2)] {
        let mut map = map_of(MapConfig::new(1, 1), ["a", "b"].map(drawing));
        map.set(0, 0, 0, first).unwrap();
        assert_eq!(map.set_tiles(0, cells, &tiles), Err(TileError::UnknownTileAt { id: 7, column: 79, row: 79 }));
        map.set(0, 79, 79, Tile(2)).unwrap();
        assert_eq!([(0, 0), (1, 0)].map(|(column, row)| map.layers()[0].get(column, row)), [first, Tile::EMPTY]);
    }
}
