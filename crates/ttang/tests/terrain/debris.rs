//! Falling ground: single cases, and long random games.

use std::collections::HashSet;

use ttang::geometry::{CellRect, Rect, Shape};
use ttang::terrain::{Debris, Fill, Mask, Material, Terrain, TerrainError, Texturing};

use crate::scene::{Random, assert_art_matches_cells, texture};

const STEP: f64 = 1.0 / 120.0;

/// Keeps every crumb, so that cells can be counted exactly.
const DEBRIS: Debris = Debris { min_cells: 0 };

fn terrain(width: u32, height: u32, solid: impl Fn(i32, i32) -> bool) -> Terrain {
    let bytes: Vec<_> = CellRect::sized(0, 0, width, height).positions().map(|(x, y)| solid(x, y).into()).collect();
    Terrain::from_mask(width, height, &bytes).unwrap()
}

fn textured(bare: &Terrain, scale: u32) -> Terrain {
    Terrain::textured(bare.mask().clone(), Texturing { paint: texture(), scale, ..Texturing::default() }).unwrap()
}

fn block(x: i32, y: i32, width: i32, height: i32) -> Shape<'static> {
    Shape::Rect(Rect::new(x.into(), y.into(), width.into(), height.into()))
}

fn dig(terrain: &mut Terrain, x: i32, y: i32, width: i32, height: i32) -> u32 {
    terrain.carve(&block(x, y, width, height)).unwrap().cells
}

fn run(terrain: &mut Terrain, steps: u32) {
    (0..steps).for_each(|_| drop(DEBRIS.step(terrain, STEP).unwrap()));
}

fn top(terrain: &Terrain, x: i32) -> i32 {
    (0..).find(|&y| terrain.is_solid(x, y)).unwrap()
}

fn reloaded(terrain: &Terrain) -> Terrain {
    Terrain::load(&terrain.save().unwrap()).unwrap()
}

fn version(bytes: Result<Vec<u8>, TerrainError>) -> u8 {
    bytes.unwrap()[7]
}

/// A pillar on a floor. [`cut`] leaves its top 40 rows to fall 100.
fn pillar() -> Terrain {
    textured(&terrain(100, 200, |x, y| y >= 190 || ((40..60).contains(&x) && y >= 20)), 2)
}

fn cut(terrain: &mut Terrain) {
    dig(terrain, 30, 60, 40, 100);
}

#[test]
fn history_is_right_before_during_and_after_a_fall() {
    for steps in [0, 1, 20, 300] {
        let (mut host, mut guest, mut other) = (pillar(), pillar(), pillar());
        let start = host.snapshot();
        cut(&mut host);
        run(&mut host, steps);
        guest.apply_changes(&host.changes_since(&start).unwrap()).unwrap();
        other.restore(&host.snapshot()).unwrap();
        let mut all = [reloaded(&host), guest, other, host];
        assert!(all.iter().all(|each| each.hash() == all[3].hash()));
        all.iter_mut().for_each(|each| run(each, 300));
        assert!(all.iter().all(|each| top(each, 50) == 120 && each.to_pixels() == all[3].to_pixels()));
        all[3].restore(&start).unwrap();
        run(&mut all[3], 300);
        assert_eq!(all[3].hash(), pillar().hash());
    }
}

#[test]
fn version_2_is_written_only_when_it_is_needed() {
    let mut ground = pillar();
    let start = ground.snapshot();
    let versions = |ground: &Terrain| [version(ground.save()), version(ground.changes_since(&start))];
    ground.explode((40.0, 100.0), 5.0).unwrap();
    assert_eq!(versions(&ground), [1, 1]);
    run(&mut ground, 1);
    assert_eq!(versions(&ground), [1, 1]);
    ground.restore(&start).unwrap();
    cut(&mut ground);
    assert_eq!(versions(&ground), [2, 1]);
    assert_eq!(ground.hash(), Terrain::from(ground.mask().clone()).hash());
    run(&mut ground, 1);
    assert_eq!(versions(&ground), [2, 2]);
    assert_ne!(ground.hash(), Terrain::from(ground.mask().clone()).hash());
    run(&mut ground, 300);
    assert_eq!(versions(&ground), [1, 1]);
}

/// A slab on a floating island, a carved piece in the air, and ground that is loose but not lifted.
fn busy() -> (Terrain, Terrain) {
    let is_shelf = |x, y| x < 50 && ((4..10).contains(&y) || (40..46).contains(&y) || (60..64).contains(&y));
    let is_island = |x, y| (20..30).contains(&x) && (20..24).contains(&y);
    let mut ground = textured(&terrain(70, 130, |x, y| y >= 126 || x < 3 || is_shelf(x, y) || is_island(x, y)), 2);
    ground.set_material(&block(30, 40, 10, 6), Material { id: 5, indestructible: false }).unwrap();
    let fresh = ground.clone();
    dig(&mut ground, 3, 0, 2, 12);
    DEBRIS.settle(&mut ground).unwrap();
    dig(&mut ground, 3, 58, 2, 8);
    run(&mut ground, 20);
    ground.explode((30.0, 65.0), 2.0).unwrap();
    dig(&mut ground, 3, 38, 2, 10);
    (fresh, ground)
}

/// The files are [`busy`] as version 2 wrote it. They must open for ever, so never write them again.
#[test]
fn version_2_still_opens() {
    let (mut guest, _) = busy();
    guest.apply_changes(include_bytes!("falling-v2.changes")).unwrap();
    for mut ground in [Terrain::load(include_bytes!("falling-v2.terrain")).unwrap(), guest] {
        assert_eq!((ground.hash(), ground.airborne().len()), (0xa196_ec87_3089_64fd, 1));
        assert_art_matches_cells(ground.airborne()[0].ground());
        dig(&mut ground, 20, 20, 10, 4);
        DEBRIS.settle(&mut ground).unwrap();
        assert_eq!((top(&ground, 10), ground.material(35, 118)), (110, 5));
    }
}

#[test]
fn a_piece_lands_on_one_that_is_still_falling() {
    for (tall, steps) in [(40, 131), (100, 118)] {
        let is_block = |y, bottom| (bottom - tall..bottom).contains(&y);
        let mut ground =
            terrain(100, 440, |x, y| y >= 420 || x < 4 || (x < 50 && (is_block(y, 100) || is_block(y, 400))));
        dig(&mut ground, 4, 0, 6, 110);
        run(&mut ground, steps);
        dig(&mut ground, 4, 290, 6, 115);
        let cells = ground.count_solid();
        run(&mut ground, 600);
        assert_eq!((ground.mask().count(), top(&ground, 20)), (cells, 420 - 2 * tall));
    }
}

#[test]
fn a_piece_inside_a_ring_comes_down_with_it_whatever_their_speeds() {
    for (fast, gravity) in [(0, 400.0), (1, 400.0), (0, 9e4), (1, 9e4)] {
        let depth = |x: i32, y: i32| (x - 20).abs().max((y - 20).abs());
        let mut ground = terrain(40, 300, |x, y| depth(x, y) <= 10 || (x == 20 && y > 20));
        let mut moat = ground.mask().clone();
        moat.bounds().positions().for_each(|(x, y)| moat.set(x, y, depth(x, y) == 6 || y > 30));
        ground.erase(&moat, 0, 0).unwrap();
        DEBRIS.lift(&mut ground).unwrap();
        let (cells, id, at) = (ground.count_solid(), ground.airborne()[fast].id(), ground.airborne()[fast].position());
        ground.steer_airborne(id, (at.x as i32, at.y), 150.0, gravity).unwrap();
        run(&mut ground, 300);
        assert_eq!((ground.mask().count(), top(&ground, 20)), (cells, 279));
    }
}

#[test]
fn fallen_ground_falls_again_when_the_island_under_it_goes() {
    let is_island = |x, y| (80..120).contains(&x) && (100..110).contains(&y);
    let is_slab = |x, y| (21..60).contains(&y) && x < 150;
    for is_built in [false, true] {
        let mut ground = terrain(200, 200, |x, y| y >= 190 || x < 4 || is_slab(x, y) || (!is_built && is_island(x, y)));
        ground.add(&block(80, 100, 40, 10), &Fill::default()).unwrap();
        dig(&mut ground, 4, 0, 6, 100);
        DEBRIS.settle(&mut ground).unwrap();
        for mut ground in [reloaded(&ground), ground] {
            dig(&mut ground, 70, 100, 30, 20);
            dig(&mut ground, 130, 0, 2, 120);
            assert_eq!(DEBRIS.settle(&mut ground).unwrap().len(), 1, "only the end that was cut off");
            assert_eq!(top(&ground, 50), 61);
            dig(&mut ground, 70, 100, 60, 20);
            DEBRIS.settle(&mut ground).unwrap();
            assert_eq!((top(&ground, 50), version(ground.save())), (151, 1));
        }
    }
}

#[test]
fn a_piece_that_lands_where_an_island_was_does_not_float_like_it() {
    let is_bar = |x, y, row| (10..40).contains(&x) && (row..row + 6).contains(&y);
    let mut ground =
        terrain(50, 90, |x, y| is_bar(x, y, 40) || is_bar(x, y, 10) || x == 9 && y < 16 || x == 25 && y > 46 || x == 8);
    dig(&mut ground, 10, 40, 30, 6);
    ground.add(&block(25, 46, 1, 1), &Fill::default()).unwrap();
    dig(&mut ground, 9, 0, 1, 20);
    DEBRIS.settle(&mut ground).unwrap();
    assert_eq!(top(&ground, 15), 40);
    dig(&mut ground, 25, 46, 1, 44);
    DEBRIS.settle(&mut ground).unwrap();
    assert_eq!(top(&ground, 15), 84);
}

#[test]
fn a_platform_built_in_a_fresh_crater_stays_up() {
    let mut ground = terrain(60, 60, |_, _| true);
    dig(&mut ground, 10, 10, 40, 40);
    ground.add(&block(20, 20, 10, 4), &Fill::default()).unwrap();
    assert_eq!(DEBRIS.settle(&mut ground).unwrap(), []);
}

#[test]
fn an_edit_carves_a_piece_in_the_air_and_its_parts_fall_apart() {
    let mut ground = pillar();
    dig(&mut ground, 50, 160, 10, 30);
    cut(&mut ground);
    run(&mut ground, 20);
    let (cells, id) = (ground.count_solid(), ground.airborne()[0].id());
    let edit = ground.carve(&block(48, 0, 4, 150)).unwrap();
    assert_eq!((edit.cells, ground.count_solid(), ground.airborne().len()), (160, cells - 160, 2));
    assert!(ground.airborne()[0].id() == id && edit.region.contains(49, 40));
    run(&mut ground, 300);
    assert_eq!((top(&ground, 45), top(&ground, 55)), (120, 150));
    assert_art_matches_cells(&ground);
}

#[test]
fn crumbs_vanish_whether_they_are_cut_from_the_ground_or_in_the_air() {
    let (mut ground, debris) = (pillar(), Debris::default());
    cut(&mut ground);
    dig(&mut ground, 40, 161, 11, 1);
    dig(&mut ground, 51, 160, 1, 2);
    let cells = ground.count_solid();
    debris.step(&mut ground, 0.0).unwrap();
    let carved = dig(&mut ground, 40, 21, 4, 1) + dig(&mut ground, 43, 20, 1, 1);
    debris.settle(&mut ground).unwrap();
    assert_eq!(ground.mask().count(), cells - carved - 11 - 3);
}

#[test]
fn a_piece_cannot_be_steered_into_other_ground() {
    let mut ground = pillar();
    cut(&mut ground);
    DEBRIS.lift(&mut ground).unwrap();
    let (id, hash) = (ground.airborne()[0].id(), ground.hash());
    assert_eq!(ground.steer_airborne(id, (39, 150.0), 0.0, 400.0), Err(TerrainError::Obstructed { x: 39, y: 150.0 }));
    assert_eq!(ground.steer_airborne(id ^ 1, (0, 0.0), 0.0, 400.0), Err(TerrainError::NoSuchPiece));
    assert_eq!(ground.hash(), hash);
}

/// Shelves and posts, which blasts easily cut into pieces that meet on the way down. Some maps have floating islands.
fn scaffold(random: &mut Random, has_islands: bool) -> Terrain {
    let (width, height, pitch) = (70 + random.below(80), 90 + random.below(90), 14 + random.below(12) as i32);
    terrain(width, height, |x, y| {
        let is_island = has_islands && x % 31 < 22 && y % 17 > 9;
        if y < 40 { is_island } else { x % (2 * pitch) < 3 || (y % pitch < 4 && x % (2 * pitch) < 2 * pitch - 3) }
    })
}

/// Makes any edit, and gives the cells that it gained.
fn play(terrain: &mut Terrain, random: &mut Random, may_build: bool) -> i64 {
    let (mut corners, at) = (Vec::new(), random.point(terrain));
    let shape = random.shape(terrain, 16.0, &mut corners);
    let (x, y, long) = (at.x as i32, at.y as i32, 10 + random.below(50) as i32);
    let fill = Fill { paint: None, material: Material { id: random.below(3) as u8, indestructible: false } };
    let carved = match random.below(if may_build { 9 } else { 7 }) {
        0 => terrain.explode(at, random.number(1.0, 9.0)),
        1 => terrain.carve(&shape),
        2 | 3 => terrain.carve(&block(x, y, 1, long)),
        4 => terrain.carve(&block(x, y, long, 1)),
        5 => terrain.carve_stamp(&Mask::from_bytes(9, 7, &[1; 63]).unwrap().into(), x, y),
        6 => terrain.carve_only(&shape, Some(&[0, 2])),
        _ => return terrain.add(&shape, &fill).unwrap().cells.into(),
    };
    -i64::from(carved.unwrap().cells)
}

#[track_caller]
fn assert_nothing_overlaps(terrain: &Terrain) {
    let mut taken = HashSet::new();
    for piece in terrain.airborne() {
        let (mask, corner) = (piece.ground().mask(), piece.position());
        for (x, y) in mask.bounds().positions().filter(|&(x, y)| mask.get(x, y)) {
            let (x, y) = (x + corner.x as i32, y + corner.y as i32);
            assert!(!terrain.is_solid(x, y) && taken.insert((x, y)), "({x}, {y}) is taken twice");
        }
    }
}

/// The number of solid cells that are not joined to the bottom, by a flood fill over single cells.
fn hanging(terrain: &Terrain) -> u32 {
    let mut left = terrain.mask().clone();
    let mut waiting: Vec<_> = (0..terrain.width() as i32).map(|x| (x, terrain.height() as i32 - 1)).collect();
    while let Some((x, y)) = waiting.pop() {
        if left.get(x, y) {
            left.set(x, y, false);
            waiting.extend(CellRect::sized(x, y, 1, 1).grown(1).positions());
        }
    }
    left.count()
}

#[test]
fn random_games_keep_every_cell_and_come_to_rest() {
    let (mut landings, mut meetings) = (0, 0);
    for seed in 0..36 {
        let (mut random, has_islands, may_build) = (Random(seed), seed % 3 > 0, seed % 3 == 2);
        let mut ground = scaffold(&mut random, has_islands);
        if seed % 4 == 0 {
            ground = textured(&ground, 1 + random.below(3));
        }
        let (mut cells, is_all_held) = (i64::from(ground.count_solid()), hanging(&ground) == 0);
        for _ in 0..250 {
            cells += play(&mut ground, &mut random, may_build);
            DEBRIS.lift(&mut ground).unwrap();
            let before = ground.airborne().to_vec();
            landings += DEBRIS.step(&mut ground, random.number(0.0, 0.04).min(0.04)).unwrap().len();
            for piece in ground.airborne() {
                let old = before.iter().find(|old| old.id() == piece.id()).unwrap();
                assert!(piece.position().y >= old.position().y.floor(), "a piece jumped up in game {seed}");
                meetings += usize::from(piece.speed() < old.speed());
            }
            assert_eq!(i64::from(ground.count_solid()), cells, "game {seed}");
            assert_nothing_overlaps(&ground);
        }
        run(&mut ground, 150);
        assert_eq!((ground.airborne().len(), i64::from(ground.mask().count())), (0, cells), "game {seed}");
        assert!(may_build || !is_all_held || hanging(&ground) == 0, "game {seed}");
        assert_art_matches_cells(&ground);
    }
    assert!(landings > 1000 && meetings > 30, "{landings} landings and {meetings} meetings");
}

/// Every twin plays the host's moves, and is now and then replaced by what some part of history gives.
#[test]
fn peers_agree_however_and_whenever_they_join() {
    let mut in_air = 0;
    for seed in 0..24 {
        let mut random = Random(100 + seed);
        let bare = scaffold(&mut random, seed % 4 > 0);
        let fresh = if seed % 3 == 0 { textured(&bare, 2) } else { bare };
        let (mut host, mut watcher, mut dressed) = (fresh.clone(), fresh.clone(), textured(&fresh, 1));
        let mut twins = [(); 4].map(|()| fresh.clone());
        for turn in 0..120 {
            let (sent, steps, moves) = (host.snapshot(), random.below(2) * random.below(6), random.0);
            for each in twins.iter_mut().chain([&mut host]) {
                random.0 = moves;
                play(each, &mut random, true);
                run(each, steps);
            }
            watcher.apply_changes(&host.changes_since(&sent).unwrap()).unwrap();
            dressed.apply_changes(&host.without_art().changes_since(&sent).unwrap()).unwrap();
            for (index, each) in twins.iter().chain([&watcher, &dressed]).enumerate() {
                assert_eq!(each.hash(), host.hash(), "peer {index}, game {seed}, turn {turn}");
            }
            in_air += host.airborne().len();
            match random.below(10) {
                0 => twins[0] = reloaded(&host),
                1 => twins[1] = watcher.clone(),
                2 => {
                    twins[2] = fresh.clone();
                    twins[2].apply_changes(&host.changes_since(&fresh.snapshot()).unwrap()).unwrap();
                }
                3 => {
                    let now = twins[3].snapshot();
                    play(&mut twins[3], &mut random, true);
                    run(&mut twins[3], 30);
                    twins[3].restore(&now).unwrap();
                }
                _ => {}
            }
        }
        dressed.airborne().iter().for_each(|piece| assert_art_matches_cells(piece.ground()));
        for each in twins.iter_mut().chain([&mut watcher, &mut dressed, &mut host]) {
            DEBRIS.settle(each).unwrap();
        }
        assert_eq!(dressed.hash(), host.hash());
        assert_art_matches_cells(&dressed);
        assert!(twins.iter().chain([&watcher]).all(|each| each.to_pixels() == host.to_pixels()), "game {seed}");
    }
    assert!(in_air > 2000, "{in_air} pieces were sent");
}
