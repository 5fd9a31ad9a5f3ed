//! Snapshots, hashes, changes and saves.

use ttang::geometry::{CellRect, Shape};
use ttang::terrain::{Debris, Edges, Fill, FlowMaterial, Landscape, Mask, Terrain, TerrainError};

use crate::scene::*;

/// The hashes of some frames, with an edit now and then.
fn play(terrain: &mut Terrain, seed: u64, frames: u32) -> Vec<u64> {
    let mut random = Random(seed);
    let frame = |_| {
        if random.below(10) == 0 {
            random.edit(terrain, &ALL);
        }
        Debris::default().step(terrain, 1.0 / 60.0).unwrap();
        terrain.step_flow();
        terrain.hash()
    };
    (0..frames).map(frame).collect()
}

#[test]
fn a_restored_or_loaded_terrain_flows_on_as_the_first_did() {
    for seed in 0..10 {
        let mut terrain = Random(seed).caves(&ALL, [None, Some(2)][seed as usize % 2]);
        let (mut guest, mut server, start) = (terrain.clone(), terrain.without_art(), terrain.snapshot());
        play(&mut terrain, seed, 3 + 9 * seed as u32);
        let (snapshot, picture) = (terrain.snapshot(), terrain.to_pixels().unwrap());
        let loaded = Terrain::load(&terrain.save().unwrap()).unwrap();
        guest.apply_changes(&terrain.changes_since(&start).unwrap()).unwrap();
        server.apply_changes(&terrain.without_art().changes_since(&start).unwrap()).unwrap();
        let future = play(&mut terrain, 99, 60);
        terrain.restore(&snapshot).unwrap();
        for (index, mut twin) in [terrain, loaded, guest, server].into_iter().enumerate() {
            assert!(twin.hash() == snapshot.hash() && (index == 3 || twin.to_pixels().unwrap() == picture));
            assert_eq!(play(&mut twin, 99, 60), future, "seed {seed}, twin {index}");
        }
    }
}

#[test]
fn definitions_come_and_go_with_history() {
    let mut terrain = Terrain::from_mask(70, 70, &[0; 4900]).unwrap();
    put(&mut terrain, WATER, rect(10, 10, 9, 9));
    let (plain, mut guest) = (terrain.snapshot(), terrain.clone());
    terrain = defined(terrain);
    guest.apply_changes(&terrain.changes_since(&plain).unwrap()).unwrap();
    assert!(guest.is_liquid(12, 12) && guest.flow_material(OIL) == terrain.flow_material(OIL));
    let flowing = terrain.snapshot();
    assert_eq!(terrain.restore(&plain).unwrap().cells, 81);
    guest.apply_changes(&terrain.changes_since(&flowing).unwrap()).unwrap();
    assert!(guest.is_solid(12, 12) && guest.flow_material(WATER).is_none() && guest.save().unwrap()[7] == 1);
}

#[test]
fn changes_of_version_1_reach_a_terrain_with_definitions() {
    let mut host = Terrain::from_mask(70, 70, &[1; 4900]).unwrap();
    let (before, mut guest) = (host.snapshot(), defined(host.clone()));
    host.carve_circle((30.0, 0.0), 9.0).unwrap();
    guest.apply_changes(&host.changes_since(&before).unwrap()).unwrap();
    assert!(guest.mask() == host.mask() && guest.flow_material(SAND).is_some());
}

#[test]
fn hashes_cover_the_cells_and_how_they_move() {
    let (mut terrain, near, far) = (tank(200, 50), CellRect::new(0, 0, 50, 50), CellRect::new(50, 0, 200, 50));
    let hashes = |terrain: &Terrain| [terrain.hash(), terrain.hash_region(near), terrain.hash_region(far)];
    let empty = hashes(&terrain);
    put(&mut terrain, WATER, rect(5, 5, 1, 1));
    let wet = hashes(&terrain);
    assert!(wet[0] != empty[0] && wet[1] != empty[1] && wet[2] == empty[2]);
    terrain.define_material(WATER, FlowMaterial::liquid([1, 2, 3])).unwrap();
    assert_eq!(terrain.hash(), wet[0]);
    terrain.define_material(WATER, FlowMaterial::powder([1, 2, 3])).unwrap();
    assert!(terrain.hash() != wet[0] && terrain.is_solid(5, 5));
    terrain.carve(&rect(0, 0, 9, 9)).unwrap();
    assert_eq!(terrain.hash(), Terrain::from(Mask::new(200, 50).unwrap()).hash());
}

/// tests/node/flow.test.mjs plays the same scene in WebAssembly.
fn pinned_scene(ticks: u32) -> Terrain {
    let mut terrain = Terrain::from(Mask::generate(300, 200, &Landscape { seed: 5, ..Landscape::default() }).unwrap());
    terrain.define_material(SAND, FlowMaterial::powder([220, 190, 120])).unwrap();
    terrain.define_material(WATER, FlowMaterial::liquid([40, 110, 220])).unwrap();
    terrain.define_material(OIL, FlowMaterial { density: 0.8, ..FlowMaterial::liquid([60, 40, 20]) }).unwrap();
    terrain.set_edges(Edges { left: true, ..Edges::default() });
    for tick in 0..ticks {
        let place = (f64::from(tick * 37 % 300), f64::from(tick * 11 % 200));
        match tick % 8 {
            id @ 1..=3 => drop(terrain.add(&Shape::circle(place, 9.0), &Fill::of(id as u8)).unwrap()),
            4 => drop(terrain.explode(place, 12.0).unwrap()),
            _ => {}
        }
        terrain.step_flow();
    }
    terrain
}

#[test]
fn the_scripted_scene_has_its_pinned_hash() {
    assert_eq!(format!("{:016x}", pinned_scene(400).hash()), "4b447a96896f9e3e");
}

#[test]
fn version_2_with_flow_still_opens() {
    let (save, changes) = (&include_bytes!("lake-v2.terrain")[..], &include_bytes!("lake-v2.changes")[..]);
    let mut guest = pinned_scene(1);
    assert_eq!(guest.apply_changes_without_flow(changes), Err(TerrainError::FlowLeftOut));
    assert_eq!(Terrain::load_without_flow(save).err(), Some(TerrainError::FlowLeftOut));
    guest.apply_changes(changes).unwrap();
    for mut terrain in [Terrain::load(save).unwrap(), guest] {
        assert_eq!((terrain.hash(), terrain.flow_material(OIL).unwrap().density), (0xbed2_c8f0_ac60_21ea, 0.8));
        settle(&mut terrain);
        assert_at_rest(&terrain);
    }
}
