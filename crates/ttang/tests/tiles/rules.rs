//! IntGrids, stacks and LDtk's rules, against a loop over cells and rules that places each tile freely.

use ttang::geometry::{CellRect, PixelRect};
use ttang::pixels::Image;
use ttang::render::Pass;
use ttang::tiles::*;

use crate::scene::{Dice, paint, stamps};

const SIDE: i32 = 4;
const GROUPS: [(u32, u32); 3] = [(1, 0), (2, 5), (3, 5)];

/// Six tiles with holes in them. Layer 0 is an IntGrid of the values 1 to 3, and layer 1 is empty.
fn blank_map() -> TileMap {
    let pixel =
        |at: u32| [(at * 37) as u8, (at * 11) as u8, (at * 101) as u8, if at.is_multiple_of(5) { 0 } else { 255 }];
    let mut map = TileMap::new(MapConfig::new(SIDE as u32, SIDE as u32)).unwrap();
    map.add_tileset(1, Image::from_bytes(24, 4, (0..96).flat_map(pixel).collect()).unwrap(), &Sheet::new(4, 4))
        .unwrap();
    ["rock", "moss"].into_iter().for_each(|name| _ = map.add_layer(LayerConfig::named(name)).unwrap());
    let entry = |value: u32| IntGridEntry { value, name: format!("v{value}"), ..IntGridEntry::default() };
    map.define_int_grid(0, (1..4).map(entry).collect()).unwrap();
    map
}

fn any_rule(dice: &mut Dice, rank: u16) -> Rule {
    let side = dice.among(&[1, 3, 3, 5, 9]);
    let mut pattern = vec![0; side * side];
    for _ in 0..dice.roll(0, 3) {
        pattern[dice.roll(0, (side * side) as i32 - 1) as usize] =
            dice.among(&[1, 2, 3, 6000, Rule::ANY]) * dice.among(&[1, -1]);
    }
    let is_shifted = dice.one_in(2);
    let stamp = |dice: &mut Dice| Stamp {
        tiles: Vec::from_iter((0..dice.roll(1, 2)).map(|_| {
            (
                Tile(dice.roll(1, 6) as u32),
                if is_shifted { (dice.among(&[0, 4, -8, 1]), dice.among(&[0, -4])) } else { (0, 0) },
            )
        })),
        is_opaque: dice.one_in(4),
    };
    Rule {
        seed: dice.roll(0, 999),
        outside: dice.among(&[None, Some(0), Some(2)]),
        flips: (dice.one_in(2), dice.one_in(2)),
        breaks_on_match: dice.one_in(2),
        chance: dice.among(&[1.0, 1.0, 0.4]),
        modulo: dice.among(&[(1, 1), (1, 1), (2, 3)]),
        modulo_offset: (dice.roll(0, 2), dice.roll(0, 2)),
        checker: dice.among(&[Checker::None, Checker::Horizontal, Checker::Vertical]),
        offset_x: dice.among(&[(0, 0), (0, 0), (-3, 5)]),
        offset_y: dice.among(&[(0, 0), (2, 2), (-1, 1)]),
        opacity: dice.among(&[1.0, 1.0, 0.5]),
        rank,
        stamps: Vec::from_iter((0..dice.roll(1, 3)).map(|_| stamp(dice))),
        ..Rule::new(pattern, Tile(1))
    }
}

/// A level whose rules draw on `layer`. Some are wider than the matcher's window.
fn any_area(dice: &mut Dice, x: i32) -> RuleArea {
    let (columns, count) = (dice.among(&[1, 7, 20, 40, 135]), dice.roll(1, 6) as u16);
    let cells = CellRect::sized(x, dice.roll(-40, 3), columns, dice.roll(1, 9) as u32);
    let (clip, seed) = (dice.one_in(2).then(|| cells.scaled(SIDE)), dice.roll(0, 9_999_999));
    let rules = Vec::from_iter((0..count).map(|nth| any_rule(dice, count - nth)));
    RuleArea { cells, clip, seed, groups: GROUPS.into(), rules, ..RuleArea::default() }
}

fn random(seed: i32, x: i32, y: i32, count: i32) -> i32 {
    let mixed = (i64::from(seed) + i64::from(x) * 374_761_393 + i64::from(y) * 668_265_263) as i32;
    let mixed = (f64::from(mixed ^ mixed >> 13) * 1_274_126_177.0) as i64 as i32;
    (mixed ^ mixed >> 16) % count
}

fn fits(map: &TileMap, area: &RuleArea, rule: &Rule, (x, y): (i32, i32), (across, down): (i32, i32)) -> bool {
    let side = rule.pattern.len().isqrt() as i32;
    (0..).zip(&rule.pattern).filter(|pair| *pair.1 != 0).all(|(at, &entry)| {
        let (x, y) = (x + across * (at % side - side / 2), y + down * (at / side - side / 2));
        let value = if area.cells.contains(x, y) { map.get_int_grid(0, x, y).ok() } else { rule.outside };
        value.is_some_and(|value| match entry.abs() {
            Rule::ANY => value != 0,
            6000 => GROUPS.contains(&(value, 5)),
            wanted => value == wanted as u32,
        } == (entry > 0))
    })
}

/// The tiles that the rules make, back to front.
fn slow_tiles(map: &TileMap, area: &RuleArea) -> Vec<Placed> {
    let mut by_rule = vec![Vec::new(); area.rules.len()];
    for (column, row) in area.cells.positions() {
        let (x, y) = (column - area.cells.x0, row - area.cells.y0);
        for (rule, tiles) in area.rules.iter().zip(&mut by_rule) {
            let (seed, (across, down), mut has_ended) = (area.seed + rule.seed, rule.modulo, false);
            let step_x = if rule.checker == Checker::Horizontal { x + y / down % 2 } else { x - rule.modulo_offset.0 };
            let step_y = if rule.checker == Checker::Vertical { y + x / across % 2 } else { y - rule.modulo_offset.1 };
            if step_x % across != 0 || step_y % down != 0 || f64::from(random(seed, x, y, 100)) >= rule.chance * 100.0 {
                continue;
            }
            for (flips, signs) in (0..).zip([(1, 1), (-1, 1), (1, -1), (-1, -1)]) {
                let is_allowed = (signs.0 > 0 || rule.flips.0) && (signs.1 > 0 || rule.flips.1);
                if !is_allowed || (has_ended && rule.breaks_on_match) || !fits(map, area, rule, (column, row), signs) {
                    continue;
                }
                let stamp = &rule.stamps[random(seed + flips, x, y, rule.stamps.len() as i32) as usize];
                let shift = |(least, most): (i16, i16), salt| {
                    i32::from(least) + random(seed + salt, x, y, (most - least + 1).into())
                };
                for &(tile, (dx, dy)) in &stamp.tiles {
                    let left = SIDE * column + signs.0 * (i32::from(dx) + shift(rule.offset_x, flips));
                    let top = SIDE * row + signs.1 * (i32::from(dy) + shift(rule.offset_y, 1));
                    let tile =
                        Tile(tile.0 | [0, Tile::FLIP_X, Tile::FLIP_Y, Tile::FLIP_X | Tile::FLIP_Y][flips as usize]);
                    tiles.push(Placed { opacity: rule.opacity, ..Placed::new(tile, (left.into(), top.into())) });
                }
                has_ended |= rule.breaks_on_match || stamp.is_opaque;
            }
            if has_ended {
                break;
            }
        }
    }
    by_rule.into_iter().rev().flatten().collect()
}

fn edit(map: &mut TileMap, level: CellRect, dice: &mut Dice) {
    let (x, y) = (dice.roll(level.x0, level.x1 - 1), dice.roll(level.y0, level.y1 - 1));
    let cells = CellRect::sized(x, y, dice.among(&[1, 1, 3, 200]), dice.among(&[1, 1, 6])).intersection(level);
    map.set_int_grid_area(0, cells, &Vec::from_iter(cells.positions().map(|_| dice.roll(0, 3) as u32))).unwrap();
}

#[test]
fn after_any_edits_the_picture_is_that_of_a_plain_loop_and_all_that_changed_was_stamped() {
    let mut tiles = 0;
    for seed in 0..150 {
        let (mut map, dice) = (blank_map(), &mut Dice::new(seed));
        let (layer, area) = (seed as usize % 2, any_area(dice, -37));
        let view: PixelRect = area.cells.grown(5).scaled(SIDE);
        map.add_rules(layer, area.clone()).unwrap();
        map.apply_rules(layer, area.cells).unwrap();
        (0..8).for_each(|_| edit(&mut map, area.cells, dice));
        let before = paint(&map, view, &Pass::default());
        let stamped = stamps(&mut map, |map| edit(map, area.cells, dice));

        let mut slow = blank_map();
        slow_tiles(&map, &area).iter().for_each(|placed| tiles += slow.place(0, placed).map_or(0, |_| 1));
        let pixels =
            before.into_iter().zip(paint(&map, view, &Pass::default())).zip(paint(&slow, view, &Pass::default()));
        for ((x, y), ((old, new), expected)) in view.positions().zip(pixels) {
            let expected = if area.clip.is_none_or(|clip| clip.contains(x, y)) { expected } else { Default::default() };
            assert_eq!(new, expected, "seed {seed}: {x}, {y}");
            assert!(old == new || stamped.iter().any(|stamp| stamp.contains(x, y)), "seed {seed}: {x}, {y}");
        }
    }
    assert!(tiles > 20_000, "{tiles}");
}

#[test]
fn values_and_stacks_are_part_of_snapshots_hashes_and_changes() {
    for seed in 0..60 {
        let (mut map, dice) = (blank_map(), &mut Dice::new(seed));
        let area = any_area(dice, -5);
        let (level, view) = (area.cells, area.cells.grown(5));
        map.add_rules(1, area).unwrap();
        let seen = |map: &TileMap| {
            let cells = (map.get_int_grid_area(0, view).unwrap(), map.get_tiles(1, view).unwrap());
            (cells, paint(map, view.scaled(SIDE), &Pass::default()), map.clone().hash())
        };
        let mut past = vec![(map.snapshot(), map.clone())];
        for round in 0..5 {
            edit(&mut map, level, dice);
            let cells = CellRect::sized(dice.roll(level.x0, level.x1), dice.roll(level.y0, level.y1), 2, 1);
            let (layer, tile) = (dice.roll(0, 1) as usize, Tile(dice.roll(0, 2) as u32));
            map.fill(layer, cells, tile).unwrap();
            assert_eq!(map.get_tiles(layer, cells).unwrap(), [tile; 2], "seed {seed}");
            assert_eq!(map.hash(), map.clone().hash(), "seed {seed}");
            past.push((map.snapshot(), map.clone()));
            let (snapshot, copy) = &past[dice.roll(0, round) as usize];
            let mut peer = copy.clone();
            peer.apply_changes(&map.changes_since(snapshot).unwrap()).unwrap();
            assert!(seen(&peer) == seen(&map), "seed {seed}, round {round}");
            if dice.one_in(2) {
                map.restore(snapshot).unwrap();
                assert!(seen(&map) == seen(copy), "seed {seed}, round {round}");
            }
        }
    }
}

#[test]
fn each_level_counts_from_its_own_corner_and_can_be_dropped() {
    let dice = &mut Dice::new(7);
    let noise = Some(Noise { seed: 5, scale: 0.3, octaves: 2 });
    let rules = Vec::from_iter((0..5).map(|nth| Rule { noise, ..any_rule(dice, 5 - nth) }));
    let (mut map, values) = (blank_map(), Vec::from_iter((0..300).map(|_| dice.roll(0, 3) as u32)));
    let (empty, levels) = (map.hash(), [CellRect::sized(-33, -7, 20, 15), CellRect::sized(-13, -7, 20, 15)]);
    for cells in levels {
        let area = RuleArea { cells, clip: Some(cells.scaled(SIDE)), rules: rules.clone(), ..RuleArea::default() };
        map.add_rules(1, area).unwrap();
        map.apply_rules(1, cells).unwrap();
        map.set_int_grid_area(0, cells, &values).unwrap();
    }
    let [left, right] = levels.map(|cells| paint(&map, cells.scaled(SIDE), &Pass::default()));
    assert!(left == right && left.iter().any(|pixel| pixel.0[3] > 0));

    let before = map.hash();
    assert_eq!(map.set_int_grid(0, 7, 0, 1), Err(TileError::OutsideLevels { column: 7, row: 0 }));
    let unknown = map.set_int_grid_area(0, CellRect::sized(0, 0, 2, 1), &[1, 4]).unwrap_err();
    assert_eq!(unknown.to_string(), "the IntGrid \"rock\" has no value 4; it has 1 v1, 2 v2, 3 v3");
    assert_eq!(
        map.get_int_grid(1, 0, 0).unwrap_err().to_string(),
        "the layer \"moss\" is not an IntGrid; those that are: \"rock\""
    );
    assert_eq!(map.hash(), before);
    levels.iter().for_each(|&cells| (0..2).for_each(|layer| map.clear(layer, cells).unwrap()));
    assert_eq!(map.hash(), empty);
}

#[test]
fn get_gives_the_top_tile_where_it_lands_and_set_replaces_the_stack() {
    let mut map = blank_map();
    let tile = |column, id, dx, rank| Stacked { column, row: 0, tile: Tile(id), offset: (dx, 0), rank, opacity: 1.0 };
    map.set_stacks(
        1,
        &[tile(0, 1, 0, 0), tile(0, 2, 0, 0), tile(0, 3, 4, 2), tile(1, 4, 0, 1), tile(0, 5, 9, 2)],
        None,
    )
    .unwrap();
    let row = |map: &TileMap| [0, 1, 2].map(|column| map.layers()[1].get(column, 0).0);
    assert_eq!(row(&map), [2, 3, 5]);
    map.set(1, 1, 0, Tile::EMPTY).unwrap();
    assert_eq!(row(&map), [2, 0, 5]);
    map.set(1, 0, 0, Tile(6)).unwrap();
    let mut all = Vec::new();
    map.layers()[1].each_tile(CellRect::sized(-9, -9, 20, 20), &mut |column, _, tile| all.push((column, tile.0)));
    assert_eq!(all, [(0, 6), (2, 5)]);
}

#[test]
fn erasing_a_tile_clears_its_value_and_a_value_shows_as_its_own_tile() {
    let mut map = blank_map();
    let edge = Rule::new(vec![0, 0, 0, 0, 1, -1, 0, 0, 0], Tile(2));
    let cells = CellRect::sized(0, 0, 4, 1);
    map.add_rules(0, RuleArea { cells, rules: vec![edge, Rule::new(vec![1], Tile(1))], ..RuleArea::default() })
        .unwrap();
    map.fill_int_grid(0, cells, 1).unwrap();
    map.set(0, 2, 0, Tile::EMPTY).unwrap();
    assert_eq!(map.get_int_grid_area(0, cells).unwrap(), [1, 1, 0, 1]);
    assert_eq!(map.get_tiles(0, cells).unwrap(), [1, 2, 0, 1].map(Tile));

    map.define_int_grid(1, vec![IntGridEntry { value: 7, tile: Tile(3), ..IntGridEntry::default() }]).unwrap();
    map.set_int_grid(1, 0, 0, 7).unwrap();
    map.set(1, 1, 0, Tile(3)).unwrap();
    assert_eq!((map.layers()[1].get(0, 0), map.get_int_grid(1, 1, 0)), (Tile(3), Ok(7)));
}

#[test]
fn stacks_that_no_cell_uses_are_cleared_away_and_the_rest_stay() {
    let (mut map, cells) = (blank_map(), CellRect::sized(0, 0, 60, 60));
    let scatter = |seed| Rule { seed, offset_x: (-99, 99), breaks_on_match: false, ..Rule::new(vec![1], Tile(1)) };
    let area = |seed| RuleArea { cells, seed, rules: (0..4).map(scatter).collect(), ..RuleArea::default() };
    map.fill_int_grid(0, cells, 1).unwrap();
    let mut fresh = map.clone();
    for seed in 0..25 {
        map.add_rules(1, area(100 * seed)).unwrap();
        map.apply_rules(1, cells).unwrap();
    }
    fresh.add_rules(1, area(2400)).unwrap();
    fresh.apply_rules(1, cells).unwrap();
    assert_eq!(map.hash(), fresh.hash());
}
