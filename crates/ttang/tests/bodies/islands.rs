use std::collections::BTreeSet;

use ttang::geometry::{CellRect, Shape};
use ttang::terrain::{Edges, Fall, Material, Piece, Terrain};

use crate::scenes::{Dice, OPEN, STEP, build, dig, drawn, random, real, terrain};

type Cells = BTreeSet<(i32, i32)>;

const NOTHING: [u32; 0] = [];

/// Every island, by a flood over all cells, and whether it touches the solid outside.
fn islands(ground: &Terrain) -> Vec<(Cells, bool)> {
    let (mut left, mut islands) = (vec![true; (ground.width() * ground.height()) as usize], Vec::new());
    let map = ground.mask().bounds();
    let mut take = |x: i32, y: i32| ground.mask().get(x, y) && std::mem::take(&mut left[(y * map.x1 + x) as usize]);
    for (x, y) in map.positions() {
        let mut cells = Vec::from_iter(take(x, y).then_some((x, y)));
        let (mut next, mut held) = (0, false);
        while let Some(&(x, y)) = cells.get(next) {
            for (x, y) in CellRect::sized(x, y, 1, 1).grown(1).positions() {
                held |= !map.contains(x, y) && ground.is_solid(x, y);
                cells.extend(take(x, y).then_some((x, y)));
            }
            next += 1;
        }
        islands.extend((next > 0).then(|| (Cells::from_iter(cells), held)));
    }
    islands
}

fn cells(piece: &Piece) -> Cells {
    piece.bounds().positions().filter(|&(x, y)| piece.contains(x, y)).collect()
}

fn sizes(ground: &mut Terrain) -> Vec<u32> {
    ground.loose_pieces().iter().map(Piece::cells).collect()
}

/// A floor, and above it a floating bar of 100 × 10 cells.
fn bar_over_floor() -> Terrain {
    terrain(200, 150, |x, y| y >= 140 || ((50..150).contains(&x) && (60..70).contains(&y)))
}

#[test]
fn loose_pieces_are_those_that_flooding_the_whole_map_finds() {
    let (mut dice, mut total) = (Dice::new(19), 0);
    for _ in 0..70 {
        let mut ground = random(&mut dice);
        let mut before = islands(&ground);
        for round in 0..5 {
            for _ in 0..[1, 1, 6][round % 3] {
                let (at, long) = (dice.point(&ground, 0.0), dice.between(1.0, 200.0) as i32);
                match dice.between(0.0, 3.0) as u8 {
                    0 => dig(&mut ground, at.x as i32 - long / 2, at.y as i32 | 15, long, 1),
                    1 => dig(&mut ground, at.x as i32 & !15, at.y as i32 - long / 2, 1, long),
                    _ => drop(ground.carve_circle(at, dice.between(1.0, 40.0))),
                }
            }
            let (now, pieces) = (islands(&ground), ground.loose_pieces());
            let mut found: BTreeSet<_> = pieces.iter().map(cells).collect();
            assert_eq!(
                found.iter().map(Cells::len).sum::<usize>(),
                pieces.iter().map(|piece| piece.cells() as usize).sum::<usize>()
            );
            for (parent, was_held) in &before {
                let adrift: Vec<_> =
                    now.iter().filter(|(part, held)| !held && parent.contains(part.first().unwrap())).collect();
                let stayed: Vec<_> =
                    adrift.iter().filter(|(part, _)| !found.remove(part)).map(|(part, _)| part.len()).collect();
                let largest = adrift.iter().map(|(part, _)| part.len()).max().filter(|_| !was_held);
                assert_eq!(stayed, Vec::from_iter(largest));
            }
            assert!(found.is_empty());
            total += pieces.len();
            pieces.iter().for_each(|piece| assert_eq!(ground.remove_piece(piece).unwrap().cells, piece.cells()));
            before = islands(&ground);
        }
    }
    assert!(total > 100);
}

#[test]
fn ground_that_floated_stays_when_nicked_and_only_its_chips_fall() {
    let mut ground = bar_over_floor();
    ground.carve_circle((100.0, 58.0), 6.0).unwrap();
    assert_eq!(sizes(&mut ground), NOTHING);
    dig(&mut ground, 60, 50, 2, 30);
    assert_eq!(sizes(&mut ground), [100]);
    assert_eq!(sizes(&mut ground), NOTHING);
}

#[test]
fn one_blast_that_nicks_two_floating_islands_drops_neither() {
    let mut ground = bar_over_floor();
    build(&mut ground, 50, 73, 30, 5);
    assert_eq!(sizes(&mut ground), NOTHING);
    ground.carve_circle((60.0, 71.5), 4.0).unwrap();
    assert_eq!(sizes(&mut ground), NOTHING);
}

#[test]
fn an_island_that_was_bridged_to_the_ground_still_floats_when_the_bridge_goes_even_after_loading() {
    let mut ground = bar_over_floor();
    build(&mut ground, 100, 70, 2, 70);
    assert_eq!(sizes(&mut ground), NOTHING);
    for mut ground in [Terrain::load(&ground.save().unwrap()).unwrap(), ground] {
        dig(&mut ground, 90, 100, 20, 2);
        dig(&mut ground, 90, 110, 20, 2);
        assert_eq!(sizes(&mut ground), [16]);
    }
}

#[test]
fn ground_that_was_built_or_has_landed_since_the_last_search_can_be_cut_loose() {
    let mut ground = bar_over_floor();
    build(&mut ground, 10, 80, 2, 60);
    for (cut, cells) in [(120, 80), (100, 38)] {
        dig(&mut ground, 0, cut, 20, 1);
        let piece = ground.loose_pieces().remove(0);
        assert_eq!(piece.cells(), cells);
        ground.lift_piece(&piece).unwrap().step(&mut ground, 1.0).unwrap();
    }
}

#[test]
fn a_pillar_falls_when_its_foot_on_the_edge_is_blown_away() {
    let mut ground = drawn(".#. .#. .#.");
    dig(&mut ground, 0, 2, 3, 1);
    assert_eq!(sizes(&mut ground), [2]);
}

#[test]
fn an_indestructible_cell_holds_up_even_the_smaller_part() {
    let mut ground = bar_over_floor();
    let nail = Shape::circle((52.5, 62.5), 0.1);
    ground.set_material(&nail, Material { id: 7, indestructible: true }).unwrap();
    dig(&mut ground, 60, 50, 2, 30);
    assert_eq!(sizes(&mut ground), [880]);
    dig(&mut ground, 50, 50, 10, 30);
    assert_eq!(ground.sweep_specks(5, ground.mask().bounds()).unwrap().cells, 0);
    assert_eq!(ground.raycast((52.5, 0.0), (52.5, 99.0)).unwrap().unwrap().material, 7);
}

#[test]
fn a_corner_holds_a_piece_up() {
    let mut ground = terrain(128, 128, |x, y| x == y || x == y + 1);
    (0..127).for_each(|y| dig(&mut ground, y + 1, y, 1, 1));
    assert_eq!(sizes(&mut ground), NOTHING);
    dig(&mut ground, 64, 64, 1, 1);
    assert_eq!(sizes(&mut ground), [64]);
}

#[test]
fn after_a_restore_the_same_edit_cuts_the_same_piece() {
    let mut ground = bar_over_floor();
    let start = ground.snapshot();
    let mut hashes = BTreeSet::new();
    for looks_first in [false, true, false] {
        dig(&mut ground, 60, 50, 2, 30);
        let pieces = ground.loose_pieces();
        assert_eq!(pieces.len(), 1);
        assert_eq!(ground.lift_piece(&pieces[0]).unwrap().step(&mut ground, 5.0), Ok(Fall::Settled));
        hashes.insert(ground.hash());
        ground.restore(&start).unwrap();
        assert!(!looks_first || sizes(&mut ground).is_empty());
    }
    assert_eq!(hashes.len(), 1);
}

#[test]
fn the_real_islands_stay_up_through_a_bombardment() {
    let Some(mut ground) = real("hedgewars/Islands/map.png") else { return };
    let (mut dice, mut lost) = (Dice::new(20), 0);
    let start = ground.mask().count();
    for _ in 0..400 {
        if let Some(hit) = ground.raycast(dice.point(&ground, 0.0), dice.point(&ground, 0.0)).unwrap() {
            ground.carve_circle(hit.position, 15.0).unwrap();
            lost += sizes(&mut ground).iter().sum::<u32>();
        }
    }
    assert!(lost < start / 100, "{lost} of {start} cells came loose");
}

#[test]
fn pieces_fall_settle_and_keep_every_cell() {
    for gravity in [400.0, 1e9] {
        let mut ground =
            terrain(100, 300, |x, y| x < 4 || (x < 90 && [20, 21, 23, 24].contains(&y)) || (x, y) == (50, 200));
        dig(&mut ground, 4, 0, 1, 100);
        let count = ground.mask().count();
        let mut falling: Vec<_> = ground.loose_pieces().iter().map(|piece| ground.lift_piece(piece).unwrap()).collect();
        assert_eq!((falling.len(), ground.mask().count()), (2, count - 340));
        for _ in 0..240 {
            for piece in &mut falling {
                piece.gravity = gravity;
                piece.step(&mut ground, STEP).unwrap();
            }
        }
        assert!(falling.iter().all(|piece| piece.fall == Fall::Settled) && ground.mask().count() == count);
        assert_eq!((ground.ground_height((80.0, 0.0)), sizes(&mut ground)), (Ok(Some(196.0)), vec![]));
    }
}

#[test]
fn a_piece_falls_out_through_an_open_bottom() {
    let mut ground = drawn("#### #... #...");
    ground.set_edges(Edges { left: true, ..OPEN });
    dig(&mut ground, 1, 0, 1, 1);
    let piece = ground.loose_pieces().remove(0);
    assert_eq!(ground.lift_piece(&piece).unwrap().step(&mut ground, 9.0), Ok(Fall::Gone));
    assert_eq!(ground.mask().count(), 3);
}

#[test]
fn sweeping_takes_just_the_small_unheld_pieces_in_the_region() {
    let mut dice = Dice::new(21);
    for round in 0..60 {
        let mut ground = random(&mut dice);
        let (least, region) = ([2, 9, 5000][round % 3], CellRect::sized(20, 30, 90, 60));
        let is_speck = |(cells, held): &(Cells, bool)| {
            !held && cells.len() < least && cells.iter().any(|&(x, y)| region.grown(1).contains(x, y))
        };
        let (specks, rest): (Vec<_>, Vec<_>) = islands(&ground).into_iter().partition(is_speck);
        let edit = ground.sweep_specks(least as u32, region).unwrap();
        assert_eq!(edit.cells as usize, specks.iter().map(|(cells, _)| cells.len()).sum::<usize>());
        assert!(islands(&ground) == rest);
    }
}
