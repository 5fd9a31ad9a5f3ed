use ttang::geometry::{CellRect, Rect, Shape, Vec2};
use ttang::terrain::{Edges, Fill, Landscape, Mask, Material, Paint, Terrain, TerrainError, Texturing};

use crate::scene::{Random, assert_art_matches_cells, blobs, full, hills, scenes};

#[track_caller]
fn assert_same(one: &Terrain, other: &Terrain) {
    assert!(one.mask() == other.mask() && one.hash() == other.hash() && one.to_pixels() == other.to_pixels());
    assert!(one.mask().bounds().positions().all(|(x, y)| one.material(x, y) == other.material(x, y)));
}

fn batter(terrain: &mut Terrain, random: &mut Random, edits: usize) {
    (0..edits).for_each(|_| drop(random.edit(terrain)));
}

#[test]
fn snapshots_restore_in_any_order() {
    for (mut terrain, mut random) in scenes() {
        let mut moments = Vec::new();
        for _ in 0..12 {
            moments.push((terrain.snapshot(), Terrain::load(&terrain.save().unwrap()).unwrap()));
            batter(&mut terrain, &mut random, 4);
            let (snapshot, copy) = &moments[random.below(moments.len() as u32) as usize];
            if random.below(2) == 0 {
                terrain.restore(snapshot).unwrap();
                assert_same(&terrain, copy);
            }
        }
    }
    assert_eq!(full(9, 9).restore(&full(9, 8).snapshot()), Err(TerrainError::OtherTerrain));
}

#[test]
fn the_hash_depends_on_the_cells_and_not_on_their_history_or_art() {
    let (mut terrain, mut random, mut corners) = (hills(700, 530, 1, 5), Random(7), Vec::new());
    for round in 0..30 {
        let shape = random.shape(&terrain, 300.0, &mut corners);
        if round % 2 == 0 { terrain.carve(&shape) } else { terrain.add(&shape, &Fill::default()) }.unwrap();
        let bytes = terrain.mask().to_bytes(terrain.mask().bounds());
        assert_eq!(terrain.hash(), Terrain::from_mask(700, 530, &bytes).unwrap().hash());
    }
}

#[test]
fn every_cell_and_the_size_count_in_the_hash() {
    let whole = full(130, 66);
    let mut hashes = std::collections::HashSet::from([whole.hash(), full(66, 130).hash()]);
    for (x, y) in whole.mask().bounds().positions() {
        let mut terrain = whole.clone();
        terrain.carve_circle((f64::from(x) + 0.5, f64::from(y) + 0.5), 0.0).unwrap();
        assert!(hashes.insert(terrain.hash()));
        let area = CellRect::sized(60, 10, 9, 55);
        assert_eq!(terrain.hash_region(area) != whole.hash_region(area), area.contains(x, y));
    }
}

#[test]
fn a_late_player_catches_up_from_a_save_and_the_changes_since() {
    for (mut host, mut random) in scenes() {
        host.set_edges(Edges { left: true, right: false, top: true, bottom: false });
        batter(&mut host, &mut random, 15);
        let (mut guest, mut server, joined) =
            (Terrain::load(&host.save().unwrap()).unwrap(), host.without_art(), host.snapshot());
        assert_eq!(guest.edges(), host.edges());
        for round in 0..6 {
            let sent = host.snapshot();
            if round == 4 {
                drop(host.restore(&joined))
            } else {
                batter(&mut host, &mut random, 6)
            }
            let changes = host.changes_since(&sent).unwrap();
            guest.apply_changes(&changes).unwrap();
            server.apply_changes(&changes).unwrap();
            assert_same(&guest, &host);
            assert_eq!(server.hash(), host.hash());
        }
    }
}

#[test]
fn art_follows_changes_from_a_server_that_has_none() {
    for (mut player, mut random) in scenes() {
        let mut server = player.without_art();
        for _ in 0..8 {
            let sent = server.snapshot();
            batter(&mut server, &mut random, 5);
            player.apply_changes(&server.changes_since(&sent).unwrap()).unwrap();
            assert_eq!(player.hash(), server.hash());
            assert_art_matches_cells(&player);
        }
    }
}

#[test]
fn damaged_or_misplaced_bytes_are_refused_and_change_nothing() {
    let mut guest = blobs(20, 14, 1);
    let (mut host, before) = (guest.clone(), guest.save().unwrap());
    host.explode((9.0, 9.0), 4.0).unwrap();
    let (changes, saved) = (host.changes_since(&guest.snapshot()).unwrap(), host.save().unwrap());
    for bytes in [&changes, &saved] {
        for at in 0..bytes.len() {
            let mut flipped = bytes.clone();
            flipped[at] ^= 1 << (at % 8);
            for damaged in [&flipped, &bytes[..at]] {
                assert!(guest.apply_changes(damaged).is_err() && Terrain::load(damaged).is_err());
            }
        }
    }
    assert_eq!(guest.save().unwrap(), before);
    assert_eq!(host.apply_changes(&changes), Err(TerrainError::OtherCells));
    assert_eq!(Terrain::load(&changes).unwrap_err().to_string(), "the bytes are not a saved terrain");
    assert_eq!(Terrain::load(b"ttang-t\x03 and so on").unwrap_err(), TerrainError::Version(3));
}

/// The script of `tests/support/battle.mjs`, which pins the same hash in Node and in Chromium.
fn battle() -> Terrain {
    let cells = Mask::generate(280, 175, &Landscape { seed: 2024, ..Landscape::default() }).unwrap();
    let mut terrain = Terrain::textured(cells, Texturing { scale: 2, ..Texturing::default() }).unwrap();
    terrain
        .set_material(&Shape::Rect(Rect::new(0.0, 168.0, 280.0, 7.0)), Material { id: 1, indestructible: true })
        .unwrap();
    for turn in 0..40 {
        let at = Vec2::new(f64::from(turn * 733 % 2800) / 10.0, 90.0 + f64::from(turn * 271 % 850) / 10.0);
        let size = 3.0 + f64::from(turn * 37 % 110) / 10.0;
        let girder =
            Fill { paint: Some(Paint::Color([0x88, 0x99, 0xaa])), material: Material { id: 2, indestructible: false } };
        match turn % 5 {
            3 => terrain.add(&Shape::capsule(at, at + Vec2::new(21.0, -size), 2.5), &girder),
            4 => terrain.carve(&Shape::Polygon(&[at, at + Vec2::new(size, 9.0), at + Vec2::new(-7.0, size)])),
            _ => terrain.explode(at, size),
        }
        .unwrap();
    }
    terrain
}

fn art_sum(terrain: &Terrain) -> u32 {
    let art = terrain.to_pixels().unwrap();
    art.as_bytes().iter().fold(0, |sum: u32, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
}

#[test]
fn the_scripted_battle_has_its_pinned_hash() {
    assert_eq!((battle().hash(), art_sum(&battle())), (0x88ef_b453_9e16_b72e, 3_705_076_206));
}

/// The file is that battle's end as version 1 saved it. It must open for ever, so never write it again.
#[test]
fn a_version_1_save_still_opens() {
    let saved = Terrain::load(include_bytes!("battle-v1.terrain")).unwrap();
    assert_eq!((saved.hash(), art_sum(&saved)), (0x88ef_b453_9e16_b72e, 3_591_390_282));
    assert_eq!((saved.mask(), saved.edges()), (battle().mask(), battle().edges()));
}
