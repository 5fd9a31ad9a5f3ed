//! Snapshots, hashes, changes and watchers, against plain copies of the map.

use ttang::geometry::{CellRect, PixelRect, Vec2};
use ttang::pixels::Rgba;
use ttang::render::Pass;
use ttang::tiles::collision::{TileCollider, WallRules};
use ttang::tiles::*;

use crate::scene::{Dice, Scene, any_tile, drawing, map_of, paint, stamps};

const FLIPS: u32 = Tile::FLIP_X | Tile::FLIP_Y;
const NEAR: CellRect = CellRect::new(-60, -60, 120, 120);

fn edit(map: &mut TileMap, dice: &mut Dice) {
    let count = map.layers().len();
    let (layer, x, y) = (dice.roll(0, count.max(1) as i32 - 1) as usize, dice.roll(-9, 20), dice.roll(-9, 20));
    let tile = if dice.one_in(4) { Tile::EMPTY } else { any_tile(dice, FLIPS) };
    let placed = Placed {
        rotation: dice.among(&[0.0, 0.0, 30.0]),
        ..Placed::new(any_tile(dice, FLIPS), (f64::from(x) * 5.1, f64::from(y) * 5.0))
    };
    match if count == 0 { 0 } else { dice.roll(0, 13) } {
        0 => {
            let config = LayerConfig { cell_size: dice.among(&[None, Some((8, 12))]), ..LayerConfig::named("벽") };
            map.add_layer(config).map(drop)
        }
        1 => map.remove_layer(layer),
        2 => map.move_layer(layer, 0),
        3 => map.set_style(
            layer,
            LayerStyle { tint: Rgba([x as u8, 9, 99, 255]), offset: placed.position, ..Default::default() },
        ),
        4 => map.fill(layer, CellRect::sized(x - 50, y - 50, dice.roll(1, 150) as u32, dice.roll(1, 150) as u32), tile),
        5 => map.set(layer, x * 100_000, y * 100_000, tile),
        6..=8 => map.place(layer, &placed).map(drop),
        9 | 10 => map.remove_placed(layer, dice.roll(0, 2) as usize).map(drop),
        _ => map.set(layer, x, y, tile),
    }
    .unwrap();
}

fn tiles_of(layer: &Layer) -> Vec<(i32, i32, Tile)> {
    let mut tiles = Vec::new();
    layer.each_tile(layer.extent(), &mut |column, row, tile| tiles.push((column, row, tile)));
    tiles
}

/// All that a game can see of a map, down to the number that the next placed tile gets.
fn seen(map: &TileMap) -> impl PartialEq + use<> {
    let mut copy = map.clone();
    let layers = map.layers().iter().enumerate().map(|(index, layer)| {
        let next = copy.place(index, &Placed::new(Tile(1), Vec2::ZERO));
        (layer.name().to_owned(), *layer.style(), layer.extent(), tiles_of(layer), next)
    });
    (Vec::from_iter(layers), paint(map, PixelRect::new(-50, -50, 110, 110), &Pass::default()))
}

#[test]
fn restores_and_changes_give_what_a_copy_holds() {
    for seed in 0..30 {
        let (scene, dice) = (Scene::random(seed, FLIPS), &mut Dice::new(seed));
        let mut map = scene.build();
        let mut past = vec![(map.snapshot(), map.clone())];
        for round in 0..6 {
            (0..dice.roll(1, 8)).for_each(|_| edit(&mut map, dice));
            // A clone has no kept hash, so it reads every tile.
            assert_eq!(map.hash(), map.clone().hash(), "seed {seed}");
            past.push((map.snapshot(), map.clone()));
            let ((snapshot, copy), now) = (&past[dice.roll(0, round + 1) as usize], seen(&map));
            for (start, mut peer) in [(snapshot, copy.clone()), (&past[0].0, scene.build())] {
                peer.apply_changes(&map.changes_since(start).unwrap()).unwrap();
                assert!(seen(&peer) == now && peer.clone().hash() == map.hash(), "seed {seed}, round {round}");
            }
            if dice.one_in(2) {
                map.restore(snapshot).unwrap();
                assert!(
                    seen(&map) == seen(copy) && map.clone().hash() == snapshot.hash(),
                    "seed {seed}, round {round}"
                );
                assert!(map.layers().iter().map(Layer::id).eq(copy.layers().iter().map(Layer::id)), "seed {seed}");
            }
        }
    }
}

#[test]
fn the_picture_the_walls_and_a_watcher_follow_a_restore() {
    for seed in 0..40 {
        let (mut map, dice) = (Scene::random(seed, FLIPS).build(), &mut Dice::new(seed));
        let (start, area) = (map.snapshot(), PixelRect::new(-50, -50, 110, 110));
        let rules = WallRules { solid_layers: vec![0], ..WallRules::default() };
        let mut collider = TileCollider::new(&map, rules).unwrap();
        let mut walls = |map: &TileMap| {
            let ground = collider.on(map);
            Vec::from_iter((0..400).map(|nth| ground.is_open((f64::from(nth % 20) * 7.3, f64::from(nth / 20) * 7.3))))
        };
        let walls_at_start = walls(&map);
        (0..dice.roll(1, 8)).for_each(|_| edit(&mut map, dice));
        walls(&map);
        let (before, old_pixels, mut watcher) = (map.clone(), paint(&map, area, &Pass::default()), map.watch());

        let stamped = stamps(&mut map, |map| _ = map.restore(&start).unwrap());
        assert!(walls(&map) == walls_at_start, "seed {seed}");
        for ((x, y), (old, new)) in area.positions().zip(old_pixels.iter().zip(paint(&map, area, &Pass::default()))) {
            assert!(*old == new || stamped.iter().any(|stamp| stamp.contains(x, y)), "seed {seed}: {x}, {y}");
        }
        let changes = watcher.read(&map);
        for (index, layer) in map.layers().iter().enumerate() {
            let old = before.layers().iter().find(|old| old.id() == layer.id());
            for ((x, y), tile) in NEAR.positions().zip(map.get_tiles(index, NEAR).unwrap()) {
                let is_told = || changes.iter().any(|it| it.layer == Some(index) && it.cells.contains(x, y));
                assert!(tile == old.map_or(Tile::EMPTY, |old| old.get(x, y)) || is_told(), "seed {seed}: {x}, {y}");
            }
        }
        assert_eq!(watcher.read(&map), []);
    }
}

fn small_map() -> TileMap {
    let mut map = map_of(MapConfig::new(2, 2), [drawing("aa aa"), drawing("b. bb")]);
    map.fill(0, CellRect::sized(-3, 0, 40, 3), Tile(1)).unwrap();
    map.place(0, &Placed::new(Tile(2), (1.0, 1.0))).unwrap();
    map.add_layer(LayerConfig::named("roof")).unwrap();
    map
}

#[test]
fn the_hash_depends_on_what_is_there_and_not_on_how_it_came() {
    let (mut one, mut other) = (small_map(), small_map());
    let start = one.hash();
    one.set(0, 900, -900, Tile(2)).unwrap();
    let number = one.place(1, &Placed::new(Tile(1), Vec2::ZERO)).unwrap();
    one.add_layer(LayerConfig::named("gone")).unwrap();
    let mut hashes = vec![start, one.hash()];
    one.set(0, 900, -900, Tile::EMPTY).unwrap();
    hashes.push(one.hash());
    one.remove_placed(1, number).unwrap();
    hashes.push(one.hash());
    one.remove_layer(2).unwrap();
    assert_eq!(one.hash(), start);
    assert_eq!(std::collections::HashSet::<_>::from_iter(hashes).len(), 4);

    let cells = Vec::from_iter(CellRect::sized(-20, -20, 50, 50).positions());
    for (&(x, y), &(u, v)) in cells.iter().zip(cells.iter().rev()) {
        one.set(1, x, y, Tile(1 + (x & y & 1) as u32)).unwrap();
        other.set(1, u, v, Tile(1 + (u & v & 1) as u32)).unwrap();
        one.hash();
    }
    assert_eq!(one.hash(), other.hash());
}

#[test]
fn placed_tiles_come_back_in_their_order_long_after_they_went() {
    let mut map = small_map();
    let place = |map: &mut TileMap, nth: u32| {
        let position = (f64::from(nth * 7 % 90), f64::from(nth % 50));
        map.place(1, &Placed { rotation: f64::from(nth % 900), ..Placed::new(Tile(1 + nth % 2), position) }).unwrap()
    };
    (0..3000).for_each(|nth| _ = place(&mut map, nth));
    let (full, expected) = (map.snapshot(), seen(&map));
    (0..3000).filter(|nth| nth % 7 != 0).for_each(|nth| assert!(map.remove_placed(1, nth).unwrap()));
    map.restore(&full).unwrap();
    for nth in 0..3000 {
        assert_eq!(place(&mut map, nth), 3000);
        map.restore(&full).unwrap();
    }
    assert!(seen(&map) == expected && map.clone().hash() == full.hash());
}

/// The end of the changes that are kept beside this file. tests/node/history.test.mjs reads them too.
fn played() -> TileMap {
    let mut map = small_map();
    map.set(0, -3, 1, Tile(2 | Tile::FLIP_X)).unwrap();
    map.fill(0, CellRect::sized(10, 1, 20, 1), Tile::EMPTY).unwrap();
    map.remove_placed(0, 0).unwrap();
    map.remove_layer(1).unwrap();
    let style = LayerStyle { opacity: 0.5, ..LayerStyle::default() };
    map.add_layer(LayerConfig { style, ..LayerConfig::named("다리") }).unwrap();
    map.place(1, &Placed { rotation: 45.0, ..Placed::new(Tile(2), (4.25, -7.0)) }).unwrap();
    let faded = Stacked { column: 2, row: -1, tile: Tile(2), offset: (1, -2), rank: 3, opacity: 0.5 };
    map.set_stacks(1, &[faded], Some(PixelRect::new(0, -9, 6, 9))).unwrap();
    map.define_int_grid(0, vec![IntGridEntry { value: 300, ..IntGridEntry::default() }]).unwrap();
    map.set_int_grid(0, 4, 1, 300).unwrap();
    map.add_wang_set(WangSet { tiles: Vec::new(), ..WangSet::preset(WangPreset::Edges, &["road"], 1) }).unwrap();
    map.paint_wang(1, -5, 5, Some("road")).unwrap();
    map
}

#[test]
fn version_1_of_the_changes_keeps_its_bytes_and_its_hash() {
    let (mut map, end) = (small_map(), played());
    let bytes = &include_bytes!("game-v1.changes")[..];
    assert_eq!(end.changes_since(&map.snapshot()).unwrap(), bytes);
    map.apply_changes(bytes).unwrap();
    assert!(seen(&map) == seen(&end));
    assert_eq!(map.hash(), 0xb839_227c_0a85_8647);
}

#[test]
fn damaged_or_mismatched_bytes_change_nothing() {
    let mut map = small_map();
    let (start, expected, mut watcher) = (map.snapshot(), seen(&map), map.watch());
    let bytes = played().changes_since(&start).unwrap();
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        assert!(map.apply_changes(&flipped).is_err() && map.apply_changes(&bytes[..at]).is_err());
    }
    assert_eq!(played().apply_changes(&bytes), Err(TileError::OtherTiles));
    assert_eq!(map.restore(&map_of(MapConfig::new(3, 2), []).snapshot()), Err(TileError::OtherMap));

    let mut newer = played();
    newer.add_tileset(3, drawing("cc cc"), &Sheet::new(2, 2)).unwrap();
    newer.set(1, 5, 6, Tile(3)).unwrap();
    let unknown = Err(TileError::UnknownTileAt { id: 3, column: 5, row: 6 });
    assert_eq!(map.apply_changes(&newer.changes_since(&start).unwrap()), unknown);
    assert_eq!(map.restore(&newer.snapshot()), unknown);
    assert!(seen(&map) == expected && map.clone().hash() == start.hash() && watcher.read(&map).is_empty());
}
