//! The automaton: conservation, leaks, evenness, rest and levelling.

use ttang::geometry::{CellRect, Cursor, Dirty, Shape};
use ttang::render::Source;
use ttang::terrain::{Edges, Fill, Mask, Terrain};

use crate::scene::*;

#[test]
fn grains_move_as_they_would_a_cell_at_a_time() {
    let mut ticks = 0;
    for seed in 0..8 {
        let mut terrain = Random(seed).caves(&[SAND], None);
        terrain.set_edges(Edges::SOLID);
        let (width, height) = (terrain.width() as usize, terrain.height() as usize);
        let mut rows: Vec<Vec<u8>> = cells(&terrain).chunks(width).map(<[u8]>::to_vec).collect();
        for _ in 0..60 {
            let (moved, mut fell) = (terrain.step_flow(), vec![vec![false; width]; height]);
            for (y, x) in (1..height).rev().flat_map(|y| (0..width).map(move |x| (y, x))) {
                if rows[y - 1][x] == SAND && rows[y][x] == 0 {
                    (rows[y - 1][x], rows[y][x], fell[y][x]) = (0, SAND, true);
                }
            }
            // Each row favours one side or the other, and one of the two must explain it and the row below.
            let (fallen, now, mut slid) = (rows.clone(), cells(&terrain), 0);
            for y in (0..height - 1).rev() {
                let turned = [-1, 1].map(|dx: isize| {
                    let (mut pair, mut count) = ([rows[y].clone(), rows[y + 1].clone()], 0);
                    let is_free = |x: usize, dx: isize, y: usize| fallen[y].get(x.wrapping_add_signed(dx)) == Some(&0);
                    for x in (0..width).filter(|&x| fallen[y][x] == SAND && !fell[y][x]) {
                        let is_open = |dx: isize| is_free(x, dx, y) && is_free(x, dx, y + 1);
                        let other = (is_open(-dx) && is_free(x, -2 * dx, y)).then_some(-dx);
                        if let Some(dx) = is_open(dx).then_some(dx).or(other) {
                            (pair[0][x], pair[1][x.wrapping_add_signed(dx)], count) = (0, SAND, count + 1);
                        }
                    }
                    (pair, count)
                });
                let fits = |([upper, lower], _): &([Vec<u8>; 2], u32)| {
                    *lower == now[(y + 1) * width..][..width]
                        && (0..width).all(|x| fallen[y][x] == 0 || upper[x] == now[y * width + x])
                };
                let (pair, count) = turned.into_iter().find(fits).unwrap_or_else(|| panic!("seed {seed}, row {y}"));
                ([rows[y], rows[y + 1]], slid) = (pair, slid + count);
            }
            assert!(rows.concat() == now);
            assert_eq!(moved, slid + fell.concat().iter().filter(|&&fell| fell).count() as u32);
            ticks += u32::from(moved > 0);
        }
    }
    assert!(ticks > 300, "{ticks} ticks moved something");
}

#[test]
fn no_cell_is_made_or_lost_and_everything_comes_to_rest() {
    for seed in 0..60 {
        let (mut random, materials) =
            (Random(seed), [&ALL[..], &[WATER], &[WATER, OIL], &[SAND, WATER]][seed as usize % 4]);
        let mut terrain = random.caves(materials, None);
        for round in 0..3 {
            let edges = terrain.edges();
            let (is_closed, mut before, rock) =
                (edges.left && edges.right && edges.bottom, counts(&terrain), terrain.count_material(0));
            for tick in 0.. {
                let (moved, now) = (terrain.step_flow(), counts(&terrain));
                assert!(
                    tick < 5000 && if is_closed { now == before } else { (0..5).all(|id| now[id] <= before[id]) },
                    "seed {seed}"
                );
                before = now;
                if moved == 0 {
                    break;
                }
            }
            assert_at_rest(&terrain);
            assert_eq!(ALL.map(|id| count_where(&terrain, id, |_, _| true)), before, "seed {seed}");
            assert_eq!(terrain.count_solid(), rock + before[0] + before[3] + before[4]);
            if round == 1 {
                terrain.set_edges(Edges { left: !edges.left, bottom: seed % 3 > 0, ..edges });
            } else {
                (0..4).for_each(|_| drop(random.edit(&mut terrain, materials)));
            }
        }
    }
}

/// A loaded terrain has everything awake and nothing cached, so it is the slow twin of all that skips work.
#[test]
fn sleeping_changes_no_result() {
    let mut moving = 0;
    for seed in 0..24 {
        let (mut random, materials) = (Random(seed), [&ALL[..], &[WATER], &[SAND, WATER]][seed as usize % 3]);
        let mut terrain = random.caves(materials, None);
        for tick in 0..260 {
            if tick > 100 && random.below(25) == 0 {
                random.edit(&mut terrain, materials);
            }
            let mut awake = Terrain::load(&terrain.save().unwrap()).unwrap();
            let moved = terrain.step_flow();
            assert_eq!((moved, terrain.hash()), (awake.step_flow(), awake.hash()), "seed {seed}, tick {tick}");
            moving += u32::from(moved > 0);
        }
    }
    assert!(moving > 3000, "{moving} ticks moved something");
}

#[test]
fn nothing_leaks_through_a_diagonal_wall_one_cell_thick() {
    for (shift, ids) in [(0, &[SAND][..]), (23, &[WATER]), (64, &ALL), (5, &[WATER, OIL])] {
        // A V, with a full tank above it and air below.
        let is_inside = |x: i32, y: i32| y < 100 - (x - 90 - shift).abs();
        let mut wall = Mask::new(260, 140).unwrap();
        (0..260).for_each(|x| wall.set(x, 100 - (x - 90 - shift).abs(), true));
        let mut terrain = defined(wall.into());
        for round in 0..40 {
            put(&mut terrain, ids[round % ids.len()], rect(60 + shift + 7 * (round as i32 % 8), 10, 9, 9));
            (0..6).for_each(|_| _ = terrain.step_flow());
        }
        let before = counts(&terrain);
        settle(&mut terrain);
        assert_eq!(ALL.map(|id| count_where(&terrain, id, is_inside)), before);
        assert!(before.iter().sum::<u32>() > 1500);
    }
}

#[test]
fn pouring_is_even_and_shows_no_tile_borders() {
    for (id, period) in [(SAND, 1), (SAND, 2), (WATER, 1), (WATER, 2), (WATER, 3)] {
        let poured = [100, 128, 133].map(|middle| {
            let mut terrain = tank(260, 150);
            for x in [-91, 0, 91] {
                put(&mut terrain, 0, rect(middle + x, 70, 1, 80));
            }
            for tick in 0..900 * period {
                if tick % period == 0 {
                    put(&mut terrain, id, rect(middle - 1, 5, 3, 1));
                }
                terrain.step_flow();
            }
            settle(&mut terrain);
            let [left, right] = [-1, 1].map(|side| count_where(&terrain, id, |x, _| (x - middle).signum() == side));
            assert!(left + right > 1500 && left.abs_diff(right) < (left + right) / 20, "{id}: {left} and {right}");
            CellRect::new(middle - 91, 0, middle + 91, 150)
                .positions()
                .map(|(x, y)| at(&terrain, x, y))
                .collect::<Vec<_>>()
        });
        assert!(poured[0] == poured[1] && poured[0] == poured[2]);
    }
}

#[test]
fn a_heap_stands_at_45_degrees() {
    let mut terrain = tank(300, 150);
    put(&mut terrain, SAND, rect(125, 0, 50, 128));
    assert!(settle(&mut terrain) < 2000);
    let peak = (0..300).filter_map(|x| top(&terrain, SAND, x)).min().unwrap();
    assert!((70..=74).contains(&peak), "6,400 grains make a heap 80 high, not {}", 150 - peak);
}

fn full(width: u32, height: u32) -> Terrain {
    defined(Terrain::from_mask(width, height, &vec![1; (width * height) as usize]).unwrap())
}

fn dig(terrain: &mut Terrain, rects: &[[i32; 4]]) {
    rects.iter().for_each(|&[x, y, width, height]| drop(terrain.carve(&rect(x, y, width, height)).unwrap()));
}

#[test]
fn water_levels_round_a_u_bend_and_fills_a_sealed_pocket() {
    for pipe in [1, 7] {
        let mut terrain = full(300, 200);
        dig(
            &mut terrain,
            &[[10, 0, 40, 180], [250, 0, 20, 180], [10, 180, 260, pipe], [140, 160, 1, 20], [130, 150, 20, 10]],
        );
        put(&mut terrain, WATER, rect(10, 0, 40, 180));
        assert!(settle(&mut terrain) < 1000);
        let levels = [10, 49, 250, 269].map(|x| top(&terrain, WATER, x).unwrap());
        assert!(levels.iter().all(|level| level.abs_diff(levels[0]) <= 1) && levels[0] > 55, "{levels:?}");
        assert_eq!(count_where(&terrain, WATER, |x, y| (130..150).contains(&x) && y < 160), 200);
    }
}

#[test]
fn nothing_siphons() {
    let mut terrain = full(200, 200);
    dig(&mut terrain, &[[10, 40, 60, 60], [60, 20, 3, 20], [60, 20, 50, 3], [107, 20, 3, 140], [90, 160, 100, 39]]);
    put(&mut terrain, WATER, rect(0, 20, 110, 140));
    // The lake's surface is now open, and the full tube goes over a hump to a lower room.
    dig(&mut terrain, &[[10, 30, 45, 10]]);
    settle(&mut terrain);
    assert!(count_where(&terrain, WATER, |x, _| x < 70) >= 3600);
    assert_eq!(at(&terrain, 108, 100), 0);
}

#[test]
fn a_lake_drains_wholly_at_the_pace_of_its_hole() {
    let ticks = [2, 12].map(|hole| {
        let mut terrain = full(200, 200);
        dig(&mut terrain, &[[20, 10, 150, 30], [5, 80, 190, 100]]);
        put(&mut terrain, WATER, rect(20, 10, 150, 30));
        assert_eq!(terrain.step_flow(), 0);
        dig(&mut terrain, &[[60, 40, hole, 40]]);
        let ticks = settle(&mut terrain);
        assert!(count_where(&terrain, WATER, |_, y| y < 80) < 150, "at most a film is left");
        ticks
    });
    assert!(ticks[0] > 2 * ticks[1] && ticks[0] < 2500, "{ticks:?}");
}

#[test]
fn a_tap_does_not_keep_a_lake_from_draining() {
    let mut terrain = tank(400, 200);
    put(&mut terrain, WATER, rect(0, 120, 100, 80));
    put(&mut terrain, WATER, rect(50, 0, 1, 120));
    for _ in 0..150 {
        put(&mut terrain, WATER, rect(50, 0, 1, 1));
        terrain.step_flow();
    }
    assert!(top(&terrain, WATER, 10) > Some(170));
}

#[test]
fn the_heavier_sinks() {
    let mut terrain = tank(30, 200);
    for (index, id) in (0..).zip([GRAVEL, SAND, WATER, OIL]) {
        put(&mut terrain, id, rect(0, 80 + 30 * index, 30, 30));
    }
    settle(&mut terrain);
    assert_eq!([OIL, WATER].map(|id| top(&terrain, id, 15)), [Some(80), Some(110)]);
    assert!(count_where(&terrain, GRAVEL, |_, y| y >= 165) == 900 && top(&terrain, SAND, 15) >= Some(135));
}

#[test]
fn rest_costs_nothing_and_an_edit_wakes_only_what_it_can_affect() {
    let mut terrain = tank(600, 200);
    put(&mut terrain, 0, rect(300, 0, 5, 200));
    put(&mut terrain, SAND, rect(100, 100, 40, 60));
    put(&mut terrain, WATER, rect(400, 100, 100, 60));
    settle(&mut terrain);
    let (saved, mut cursor, painted) = (terrain.save().unwrap(), Cursor::default(), terrain.art_changes().revision());
    terrain.changes().since(&mut cursor);
    assert!((0..5).all(|_| terrain.step_flow() == 0));
    assert!(terrain.changes().is_current(&cursor) && terrain.art_changes().revision() == painted);
    assert_eq!(terrain.save().unwrap(), saved);

    terrain.carve(&Shape::circle((120.0, 195.0), 8.0)).unwrap();
    assert!(settle(&mut terrain) > 0);
    let Dirty::Regions(mut regions) = terrain.changes().since(&mut cursor) else { panic!("it has looked") };
    assert!(regions.all(|region| region.x1 < 200));
}

#[test]
fn a_terrain_where_nothing_flows_holds_no_more() {
    let mut plain = Terrain::from_mask(100, 100, &[0; 10_000]).unwrap();
    plain.add(&rect(0, 0, 9, 9), &Fill::of(SAND)).unwrap();
    let memory = plain.memory();
    assert_eq!((plain.step_flow(), plain.memory(), plain.save().unwrap()[7]), (0, memory, 1));
}

#[test]
fn the_smallest_maps_flow() {
    for (width, height) in [(1, 1), (1, 70), (70, 1), (2, 2), (64, 64), (65, 65)] {
        for sides in 0..8 {
            let mut terrain = tank(width, height);
            terrain.set_edges(Edges { left: sides & 1 > 0, right: sides & 2 > 0, top: false, bottom: sides & 4 > 0 });
            put(&mut terrain, WATER, rect(0, 0, 70, 40));
            put(&mut terrain, SAND, rect(30, 0, 70, 20));
            settle(&mut terrain);
            assert_at_rest(&terrain);
            assert!(sides & 4 > 0 || counts(&terrain) == [0; 5]);
        }
    }
}
