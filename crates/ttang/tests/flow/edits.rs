//! Edits, the picture and falling pieces.

use ttang::geometry::{Cursor, Dirty, PixelRect, Shape, Vec2};
use ttang::pixels::{Image, Rgba};
use ttang::render::{Plain, Source};
use ttang::terrain::{
    Crumble, Debris, Edges, Fill, FlowMaterial, Mask, Material, Scorch, Swatch, Terrain, TerrainError, Texturing,
};

use crate::scene::*;

fn painted(width: u32, height: u32, scale: u32) -> Terrain {
    let texturing = Texturing { scale, ..Texturing::default() };
    let mut terrain = defined(Terrain::textured(Mask::new(width, height).unwrap(), texturing).unwrap());
    terrain.set_edges(Edges { left: true, right: true, ..Edges::default() });
    terrain
}

/// No invisible wall and no ghost ground, and liquid shows without hiding all.
#[track_caller]
fn assert_picture_matches_cells(terrain: &Terrain) {
    let (art, scale) = (terrain.to_pixels().unwrap(), terrain.scale());
    for (x, y) in terrain.mask().bounds().positions() {
        let pixels = PixelRect::sized(x, y, 1, 1).scaled::<()>(scale as i32).positions();
        let alpha = pixels.map(|(x, y)| u32::from(art.row(y as u32)[x as usize].0[3])).sum::<u32>() / (scale * scale);
        let allowed = match at(terrain, x, y) {
            0 => 0..=153,
            WATER | OIL => 153..=254,
            ROCK => 102..=255,
            _ => 255..=255,
        };
        assert!(allowed.contains(&alpha), "({x}, {y}) is {} with an alpha of {alpha}", at(terrain, x, y));
    }
}

#[test]
fn the_picture_follows_and_every_changed_pixel_is_reported() {
    for (seed, scale) in [None, Some(1), Some(2), Some(3), Some(1), Some(2)].into_iter().enumerate() {
        let mut random = Random(seed as u64);
        let mut terrain = random.caves(&ALL, scale);
        let (mut shown, mut cursor, start) = (terrain.to_pixels().unwrap(), Cursor::default(), terrain.snapshot());
        terrain.art_changes().since(&mut cursor);
        for round in 0..70 {
            let center = random.point(&terrain);
            match random.below(12) {
                0..3 => drop(random.edit(&mut terrain, &ALL)),
                3 => drop(
                    terrain
                        .explode_crumbling(
                            center,
                            7.0,
                            &Scorch::default(),
                            None,
                            Crumble { material: SAND, width: 3.0 },
                        )
                        .unwrap(),
                ),
                4 => drop(
                    terrain
                        .set_material(&Shape::circle(center, 9.0), Fill::of(random.below(4) as u8).material)
                        .unwrap(),
                ),
                5 if round > 50 => drop(terrain.restore(&start).unwrap()),
                6 => terrain.define_material(SALT, FlowMaterial::powder([round, 9, 9])).unwrap(),
                _ => {
                    (0..3).for_each(|_| _ = (terrain.step_flow(), Debris::default().step(&mut terrain, 0.03).unwrap()))
                }
            }
            let Dirty::Regions(regions) = terrain.art_changes().since(&mut cursor) else { panic!("it has looked") };
            for area in regions {
                let mut pixels = vec![Rgba::default(); area.area() as usize];
                terrain.read_pixels(area, &mut pixels);
                area.positions().zip(pixels).for_each(|((x, y), pixel)| shown.row_mut(y as u32)[x as usize] = pixel);
            }
            assert!(shown == terrain.to_pixels().unwrap(), "seed {seed}, round {round}");
            if round % 10 == 9 {
                assert_picture_matches_cells(&terrain);
            }
        }
    }
}

#[test]
fn far_views_and_empty_chunks_know_of_it() {
    let (mut terrain, area) = (painted(200, 200, 1), PixelRect::new(0, 0, 100, 100));
    assert!(terrain.survey(area, 0..1).empty);
    put(&mut terrain, WATER, rect(50, 50, 2, 2));
    assert!(!terrain.survey(area, 0..1).empty && matches!(terrain.plain(area, 0..1), Plain::InParts));
    assert_eq!(terrain.to_pixels().unwrap().row(50)[50], Rgba([40, 110, 220, 153]));
}

#[test]
fn edits_count_what_they_add_and_remove() {
    let mut terrain = tank(100, 100);
    for (index, id) in (0..).zip([0, SAND, WATER]) {
        let edit = terrain.add(&rect(0, 90 - 10 * index, 100, 20), &Fill::of(id)).unwrap();
        assert_eq!((edit.cells, edit.of_material(id)), (1000, 1000));
    }
    let hit = terrain.raycast((5.5, 0.0), (5.5, 99.0)).unwrap().unwrap();
    assert_eq!(
        (hit.position.y, hit.material, terrain.material(5, 75), terrain.is_open((5.5, 75.5))),
        (80.0, SAND, WATER, true)
    );

    let edit = terrain.carve(&rect(0, 0, 10, 100)).unwrap();
    assert_eq!((edit.cells, [0, SAND, WATER].map(|id| edit.of_material(id))), (300, [100; 3]));
    let edit = terrain.carve_only(&rect(10, 0, 10, 100), Some(&[0, SAND])).unwrap();
    assert_eq!((edit.cells, [0, SAND, WATER].map(|id| terrain.count_material(id))), (200, [800, 800, 900]));
}

#[test]
fn whatever_is_added_pushes_liquid_aside() {
    for (id, has_lid) in [0, SAND, OIL].into_iter().flat_map(|id| [(id, false), (id, true)]) {
        let mut terrain = painted(200, 100, 1);
        put(&mut terrain, 0, rect(150, 0, 1, 100));
        put(&mut terrain, 0, rect(0, 59, 140 * i32::from(has_lid), 1));
        put(&mut terrain, WATER, rect(0, 60, 150, 40));
        assert_eq!(put(&mut terrain, id, rect(20, 70, 50, 30)), 1500);
        assert_eq!(count_where(&terrain, WATER, |x, _| x < 150), 6000);
        settle(&mut terrain);
        assert_at_rest(&terrain);
        assert_picture_matches_cells(&terrain);
    }
    let mut sealed = tank(20, 20);
    put(&mut sealed, WATER, rect(0, 0, 20, 20));
    assert_eq!((put(&mut sealed, 0, rect(5, 5, 5, 5)), sealed.count_material(WATER)), (25, 375));
}

#[test]
fn a_mask_picture_and_a_stamp_can_hold_it() {
    let colors =
        (0..1600).flat_map(|index| [[0; 4], [0, 0, 255, 255], [255, 255, 0, 255], [9, 9, 9, 255]][index / 400]);
    let picture = Image::from_bytes(40, 40, colors.collect()).unwrap();
    let swatch = |color, id| Swatch { color, material: Some(Material { id, indestructible: id == SAND }) };
    let swatches = [swatch([0, 0, 255], WATER), swatch([255, 255, 0], SAND)];
    let stamp = Terrain::from_pixels_and_mask(picture.clone(), 1, &picture, &swatches).unwrap();
    let mut terrains = [defined(stamp.clone()), painted(40, 40, 2), painted(40, 40, 2)];
    terrains[1].add_stamp(&stamp, 0, 0).unwrap();
    terrains[2].add_stamp(&defined(stamp), 0, 0).unwrap();
    for mut terrain in terrains {
        assert_eq!((counts(&terrain), terrain.count_solid()), ([400, 400, 0, 0, 0], 800));
        terrain.set_edges(Edges { bottom: false, ..Edges::SOLID });
        terrain.carve(&rect(0, 30, 40, 10)).unwrap();
        settle(&mut terrain);
        assert!(terrain.to_pixels().unwrap().as_bytes().iter().all(|&byte| byte == 0));
    }
}

#[test]
fn a_blast_turns_its_rim_to_powder() {
    let mut terrain = painted(100, 100, 2);
    put(&mut terrain, 0, rect(0, 0, 100, 100));
    terrain.set_material(&rect(0, 0, 100, 38), Material { id: 0, indestructible: true }).unwrap();
    let (center, scorch) = (Vec2::new(50.0, 50.0), Scorch::default());
    let edit = terrain.explode_crumbling(center, 10.0, &scorch, None, Crumble { material: SAND, width: 4.0 }).unwrap();
    let in_rim =
        |x: i32, y: i32| (10.0..14.0).contains(&center.distance(Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5)));
    let rim = terrain.mask().bounds().positions().filter(|&(x, y)| in_rim(x, y) && y >= 38).count() as u32;
    assert_eq!((count_where(&terrain, SAND, in_rim), terrain.count_material(SAND)), (rim, rim));
    assert_eq!(terrain.count_solid() + edit.cells, 10_000);
    settle(&mut terrain);
    assert_picture_matches_cells(&terrain);

    let (hash, wrong) = (terrain.hash(), Crumble { material: 9, width: 4.0 });
    assert_eq!(terrain.explode_crumbling(center, 30.0, &scorch, None, wrong), Err(TerrainError::NoFlow(9)));
    assert!(terrain.define_material(0, FlowMaterial::powder([0; 3])).is_err() && terrain.hash() == hash);
}

#[test]
fn powder_that_is_given_a_fixed_material_sets() {
    let mut terrain = painted(50, 50, 2);
    put(&mut terrain, SAND, rect(10, 10, 10, 10));
    assert_eq!(terrain.set_material(&rect(0, 0, 15, 50), Fill::of(9).material).unwrap().of_material(9), 50);
    settle(&mut terrain);
    assert_eq!((at(&terrain, 12, 12), terrain.count_material(SAND)), (9, 50));
    assert_eq!(terrain.to_pixels().unwrap().row(24)[24], Rgba([220, 190, 120, 255]));
}

fn play(terrain: &mut Terrain) {
    for frame in 0.. {
        Debris::default().step(terrain, 1.0 / 60.0).unwrap();
        let is_flowing = terrain.step_flow() > 0;
        Debris::default().lift(terrain).unwrap();
        if !is_flowing && terrain.airborne().is_empty() {
            break;
        }
        assert!(frame < 5000);
    }
}

/// A slab of 40 × 10 on a bracket from the left wall.
fn bracket(width: u32) -> Terrain {
    let mut terrain = painted(width, 120, 2);
    put(&mut terrain, 0, rect(0, 20, 60, 10));
    terrain
}

#[test]
fn powder_holds_nothing_up() {
    let mut terrain = bracket(80);
    put(&mut terrain, SAND, rect(0, 30, 80, 90));
    terrain.carve(&rect(0, 20, 20, 10)).unwrap();
    assert_eq!(terrain.clone().loose_pieces()[0].cells(), 400);
    play(&mut terrain);
    assert_eq!(top(&terrain, ROCK, 40), Some(20), "it lies on the sand");

    terrain.carve_only(&rect(0, 70, 80, 50), Some(&[SAND])).unwrap();
    play(&mut terrain);
    assert!(top(&terrain, ROCK, 40) >= Some(68) && terrain.count_material(SAND) == 3200);
    terrain.carve_only(&rect(0, 0, 80, 120), Some(&[SAND])).unwrap();
    play(&mut terrain);
    assert_eq!((top(&terrain, ROCK, 40), terrain.count_solid()), (Some(110), 400));
    assert_picture_matches_cells(&terrain);
}

#[test]
fn a_piece_that_lands_in_a_lake_raises_it() {
    let mut terrain = bracket(100);
    put(&mut terrain, WATER, rect(0, 90, 100, 30));
    put(&mut terrain, SAND, rect(30, 15, 20, 5));
    terrain.carve(&rect(0, 20, 20, 10)).unwrap();
    play(&mut terrain);
    assert_eq!(
        (counts(&terrain), top(&terrain, ROCK, 40), top(&terrain, WATER, 90)),
        ([100, 3000, 0, 0, 0], Some(110), Some(85))
    );
    assert_at_rest(&terrain);
}

#[test]
fn pieces_fall_among_anything_that_flows() {
    let mut landed = 0;
    for seed in 0..20 {
        let mut random = Random(seed);
        let mut terrain = random.caves(&ALL, None);
        terrain.set_edges(Edges { left: true, right: true, ..Edges::default() });
        for x in [2, terrain.width() as i32 - 6] {
            terrain.carve(&rect(x, 0, 4, 200)).unwrap();
        }
        terrain.carve(&rect(0, terrain.height() as i32 - 25, 200, 20)).unwrap();
        let (debris, before) = (Debris { min_cells: 0 }, (counts(&terrain), terrain.count_solid()));
        for _ in 0..150 {
            landed += debris.step(&mut terrain, 1.0 / 60.0).unwrap().len();
            let mut awake = Terrain::load(&terrain.save().unwrap()).unwrap();
            assert_eq!((terrain.step_flow(), terrain.hash()), (awake.step_flow(), awake.hash()), "seed {seed}");
            assert_eq!((counts(&terrain), terrain.count_solid()), before, "seed {seed}");
        }
        play(&mut terrain);
        assert_at_rest(&terrain);
    }
    assert!(landed > 20, "{landed} landed");
}
