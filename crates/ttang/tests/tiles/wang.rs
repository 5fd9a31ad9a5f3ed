//! Wang sets, against the colours that each cell should have.

use std::collections::BTreeMap;

use ttang::geometry::{CellRect, Vec2};
use ttang::pixels::Image;
use ttang::tiles::*;

use crate::scene::{Dice, orientations};

const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];
const AROUND: [(i32, i32); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

fn map_with(config: MapConfig, set: WangSet) -> TileMap {
    let mut map = TileMap::new(config).unwrap();
    map.add_tileset(1, Image::new(32, 32), &Sheet::new(1, 1)).unwrap();
    map.add_layer(LayerConfig::default()).unwrap();
    map.add_wang_set(set).unwrap();
    map
}

/// A corner set with a tile for every way to give its corners the first `count` colours.
fn complete(count: u32) -> WangSet {
    let tile = |nth: u32| WangTile {
        tile: Tile(nth + 1),
        colors: std::array::from_fn(|point| (point % 2) as u8 * (1 + nth / count.pow(point as u32 / 2) % count) as u8),
        probability: 1.0,
    };
    let colors = NAMES[..count as usize].iter().map(|&name| name.into()).collect();
    WangSet { colors, tiles: (0..count.pow(4)).map(tile).collect(), ..WangSet::default() }
}

fn colors_at(map: &TileMap, column: i32, row: i32) -> Option<[u8; 8]> {
    let tile = map.layers()[0].get(column, row);
    map.wang_set(0).unwrap().tiles.iter().find(|own| own.tile == tile).map(|own| own.colors)
}

/// Paints rectangles at random, and returns the last colour of each point.
fn scribble(map: &mut TileMap, dice: &mut Dice, least: i32) -> BTreeMap<(i32, i32), u8> {
    let (mut painted, count) = (BTreeMap::new(), map.wang_set(0).unwrap().colors.len() as i32);
    for _ in 0..6 {
        let cells =
            CellRect::sized(dice.roll(-40, 5), dice.roll(-6, 3), dice.among(&[1, 3, 75]), dice.among(&[1, 2, 7]));
        let colors = Vec::from_iter(cells.positions().map(|_| dice.roll(least, count) as u8));
        map.paint_wang_area(0, 0, cells, &colors).unwrap();
        painted.extend(cells.positions().zip(colors));
    }
    painted
}

#[test]
fn the_presets_give_each_cell_the_tile_of_its_neighbour_mask() {
    for (seed, preset) in (0..60).zip([WangPreset::Blob, WangPreset::Corners, WangPreset::Edges].into_iter().cycle()) {
        let set = WangSet::preset(preset, &["wall"], 1);
        assert_eq!(set.tiles.len(), if preset == WangPreset::Blob { 47 } else { 16 });
        let orientation = orientations(0)[seed as usize % 2];
        let mut map = map_with(MapConfig { orientation, ..MapConfig::new(8, 8) }, set);
        let painted = scribble(&mut map, &mut Dice::new(seed), 0);
        let at = |x: i32, y: i32| painted.get(&(x, y)).copied().unwrap_or(0);
        for (x, y) in CellRect::new(-42, -8, 82, 12).positions() {
            let expected = match preset {
                WangPreset::Corners => {
                    let is_near =
                        [(0, 0), (1, 0), (0, 1), (1, 1)].iter().any(|(dx, dy)| painted.contains_key(&(x + dx, y + dy)));
                    is_near.then(|| [0, at(x + 1, y), 0, at(x + 1, y + 1), 0, at(x, y + 1), 0, at(x, y)])
                }
                _ => (at(x, y) == 1).then(|| {
                    let corner = u8::from(preset == WangPreset::Blob);
                    AROUND.map(|(dx, dy)| {
                        at(x + dx, y + dy) & at(x + dx, y) & at(x, y + dy) & if dx * dy == 0 { 1 } else { corner }
                    })
                }),
            };
            assert_eq!(colors_at(&map, x, y), expected, "seed {seed}: {x}, {y}");
        }
    }
}

#[test]
fn in_every_orientation_cells_that_share_a_corner_agree_on_its_colour() {
    for (seed, orientation) in (0..18).zip(orientations(0)[..6].iter().cycle()) {
        let mut map =
            map_with(MapConfig { orientation: *orientation, ..MapConfig::new(8, 8) }, complete(2 + seed as u32 % 4));
        let painted = scribble(&mut map, &mut Dice::new(seed), 1);
        // The first corner is the top one of a diamond.
        let ways = if *orientation == Orientation::Orthogonal {
            [(-4, -4), (4, -4), (4, 4), (-4, 4)]
        } else {
            [(0, -4), (4, 0), (0, 4), (-4, 0)]
        };
        let ways = ways.map(|(x, y)| Vec2::new(x.into(), y.into()));
        for (&(column, row), &color) in &painted {
            assert_eq!(map.get_wang(0, column, row), Ok(Some(NAMES[usize::from(color) - 1])));
            for (way, point) in ways.into_iter().zip([7, 1, 3, 5]) {
                let (x, y) = map.layout().cell_at(map.layout().center(column, row) + ways[0] - way);
                assert_eq!(colors_at(&map, x, y).unwrap()[point], color, "seed {seed}: {column}, {row}");
            }
        }
    }
}

#[test]
fn tiles_never_depend_on_the_order_of_painting_and_come_back_with_a_restore() {
    let mut misses = 0;
    for seed in 0..60 {
        let dice = &mut Dice::new(seed);
        // A set with gaps and rivals, over tiles that do not even match each other.
        let tile = |nth: u32| WangTile {
            tile: Tile(nth + 1),
            colors: std::array::from_fn(|_| dice.roll(seed as i32 % 2, 3) as u8),
            probability: dice.among(&[0.0, 1.0, 2.5]),
        };
        let (tiles, kind) =
            ((0..90).map(tile).collect(), [WangKind::Corner, WangKind::Edge, WangKind::Mixed][seed as usize % 3]);
        let set =
            WangSet { tiles, kind, flips_x: dice.one_in(2), rotates: dice.one_in(2), seed: seed as u32, ..complete(3) };
        let mut one = map_with(MapConfig { orientation: dice.among(&orientations(2)), ..MapConfig::new(8, 8) }, set);
        let ground = CellRect::sized(-20, -9, 40, 20);
        one.set_tiles(0, ground, &Vec::from_iter(ground.positions().map(|_| Tile(dice.roll(0, 99) as u32)))).unwrap();
        let (start, mut other, mut peer) = (one.snapshot(), one.clone(), one.clone());

        let mut points = Vec::from_iter(scribble(&mut one, dice, 0));
        (1..points.len()).for_each(|nth| points.swap(nth, dice.roll(0, nth as i32) as usize));
        for &((x, y), color) in &points {
            misses += other.paint_wang_area(0, 0, CellRect::sized(x, y, 1, 1), &[color]).unwrap().len();
        }
        let view = CellRect::new(-50, -12, 90, 15);
        assert!(one.get_tiles(0, view) == other.get_tiles(0, view), "seed {seed}");
        assert_eq!(one.hash(), other.hash(), "seed {seed}");

        peer.apply_changes(&one.changes_since(&start).unwrap()).unwrap();
        [&mut one, &mut peer].into_iter().for_each(|map| _ = scribble(map, &mut Dice::new(99), 0));
        assert_eq!(one.hash(), peer.clone().hash(), "seed {seed}");
        one.restore(&start).unwrap();
        assert_eq!(one.clone().hash(), start.hash(), "seed {seed}");
    }
    assert!(misses > 1000, "{misses}");
}

#[test]
fn flips_fill_the_gaps_and_what_is_still_missing_is_reported() {
    let corner = WangTile { tile: Tile(2), colors: [0, 2, 0, 1, 0, 1, 0, 1], probability: 1.0 };
    let tiles = vec![complete(2).tiles[0], corner];
    let config = MapConfig { columns: 4, rows: 2, ..MapConfig::new(8, 8) };
    let mut map =
        map_with(config, WangSet { tiles, flips_x: true, flips_y: true, prefers_untransformed: true, ..complete(2) });
    map.fill(0, CellRect::sized(0, 0, 4, 2), Tile(1)).unwrap();
    assert_eq!(map.paint_wang(0, 1, 1, Some("b")), Ok(vec![]));
    let (x, y) = (Tile::FLIP_X, Tile::FLIP_Y);
    assert_eq!(map.get_tiles(0, CellRect::sized(0, 0, 3, 2)).unwrap(), [2 | y, 2 | x | y, 1, 2, 2 | x, 1].map(Tile));

    let misses = map.paint_wang(0, 2, 1, Some("b")).unwrap();
    let seen =
        Vec::from_iter(misses.iter().map(|miss| (miss.column, miss.row, miss.cells, miss.tile.id(), miss.colors)));
    assert_eq!(seen, [(1, 0, 1, 2, [0, 1, 0, 2, 0, 2, 0, 1]), (1, 1, 1, 2, [0, 2, 0, 1, 0, 1, 0, 2])]);
    map.paint_wang(0, 0, 0, Some("a")).unwrap();
    assert_eq!(map.layers()[0].get(-1, -1), Tile::EMPTY);
    let error = map.paint_wang(0, 0, 0, Some("z")).unwrap_err().to_string();
    assert_eq!(error, r#"no Wang set has the colour "z"; the colours are "a", "b""#);

    // Tiles that are set by hand give their own colours.
    map.fill(0, CellRect::sized(0, 0, 4, 2), Tile(1)).unwrap();
    assert_eq!(map.get_wang(0, 1, 1), Ok(Some("a")));
}

#[test]
fn clearing_what_was_painted_leaves_nothing_behind() {
    for (preset, spill) in [(WangPreset::Blob, 0), (WangPreset::Corners, 1)] {
        let mut map = map_with(MapConfig::new(8, 8), WangSet::preset(preset, &["wall"], 1));
        let (empty, cells) = (map.hash(), CellRect::sized(0, 0, 32, 32));
        map.fill_wang(0, cells, Some("wall")).unwrap();
        map.fill(0, cells.grown(spill), Tile::EMPTY).unwrap();
        assert_eq!(map.hash(), empty);
    }
}

#[test]
fn probabilities_and_the_seed_choose_among_equal_tiles() {
    let tile = |(id, probability)| WangTile { tile: Tile(id), probability, ..complete(1).tiles[0] };
    let lay = |seed| {
        let set = WangSet { tiles: [(1, 3.0), (2, 1.0), (3, 0.0)].map(tile).into(), seed, ..complete(1) };
        let (mut map, cells) = (map_with(MapConfig::new(8, 8), set), CellRect::sized(0, 0, 100, 100));
        map.fill_wang(0, cells, Some("a")).unwrap();
        map.get_tiles(0, cells).unwrap()
    };
    let count = |id| lay(0).iter().filter(|tile| tile.0 == id).count();
    assert!(count(1).abs_diff(7500) < 200 && count(1) + count(2) == 10_000 && lay(0) != lay(1));
}
