use ttang::geometry::{CellRect, Rect, Shape, Vec2};
use ttang::terrain::{Edges, Fill, Mask, Material, Scorch, Terrain};

use crate::scene::{Random, assert_art_matches_cells, full, hills, takes};

fn center(x: i32, y: i32) -> Vec2 {
    Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5)
}

#[test]
fn edits_agree_with_a_loop_over_every_cell() {
    let (mut terrain, mut random, mut corners) = (hills(200, 139, 1, 4).without_art(), Random(1), Vec::new());
    for _ in 0..400 {
        let (shape, before) = (random.shape(&terrain, 110.0, &mut corners), terrain.clone());
        let material = Material { id: random.below(256) as u8, indestructible: random.below(60) == 0 };
        let adding = random.below(2) == 0;
        let edit =
            if adding { terrain.add(&shape, &Fill { paint: None, material }) } else { terrain.carve(&shape) }.unwrap();
        let (mut counts, mut region) = ([0; 256], CellRect::EMPTY);
        for (x, y) in terrain.mask().bounds().positions() {
            let (was, is) = (before.is_solid(x, y), terrain.is_solid(x, y));
            let fixed = before.indestructible().is_some_and(|cells| cells.get(x, y));
            if let Some(taken) = takes(&shape, center(x, y)) {
                assert_eq!(is, if taken { adding || fixed } else { was }, "{shape:?} at ({x}, {y})");
            }
            let id = if was { before.material(x, y) } else { material.id };
            assert_eq!(terrain.material(x, y), if is { id } else { 0 });
            if was != is {
                counts[usize::from(id)] += 1;
                region = region.union(CellRect::sized(x, y, 1, 1));
            }
        }
        assert_eq!((edit.cells, edit.region), (counts.iter().sum(), region));
        assert!((0..=255).all(|id| edit.of_material(id) == counts[usize::from(id)]));
        assert_eq!(
            terrain.mask().count(),
            if adding { before.mask().count() + edit.cells } else { before.mask().count() - edit.cells }
        );
    }
}

#[test]
fn a_circle_takes_the_centres_on_its_edge_at_any_size() {
    let (whole, mut random) = (full(70, 70), Random(2));
    for round in 0..3000 {
        let far = [10.0, 100.0, 1000.0, 1e5][round % 4];
        let middle = Vec2::new(random.number(-far, far), random.number(-far, far));
        let radius = middle.distance(center(random.below(70) as i32, random.below(70) as i32));
        let (mut terrain, shape) = (whole.clone(), Shape::circle(middle, radius));
        terrain.carve(&shape).unwrap();
        let agrees = |(x, y)| takes(&shape, center(x, y)) != Some(terrain.is_solid(x, y));
        assert!(whole.mask().bounds().positions().all(agrees), "{shape:?}");
    }
}

#[test]
fn other_shapes_take_the_centres_on_their_edges() {
    let count = |shape: Shape| full(40, 40).carve(&shape).unwrap().cells;
    assert_eq!(count(Shape::Rect(Rect::new(0.5, 0.5, 3.0, 2.0))), 12);
    assert_eq!(count(Shape::Polygon(&[center(0, 0), center(6, 0), center(0, 6)])), 28);
    assert_eq!(count(Shape::Polygon(&[center(6, 6), center(6, 0), center(0, 6)])), 28);
    assert_eq!(count(Shape::capsule(center(5, 5), center(15, 5), 1.0)), 35);
    assert_eq!(count(Shape::capsule(center(5, 5), center(11, 13), 0.0)), 3);
    assert_eq!(count(Shape::capsule(center(9, 9), center(9, 9), 5.0)), 81);
}

#[test]
fn blasts_far_outside_or_far_larger_than_the_map_are_valid() {
    let ground = hills(130, 90, 2, 1);
    let all = ground.mask().count();
    let cases = [
        ((1e300, 5.0), 10.0, 0),
        ((-3e9, -3e9), 1e9, 0),
        ((5.0, 5.0), f64::MAX, all),
        ((1e200, 1e200), 1.1e200, 0),
        ((1e200, 1e200), 1.5e200, all),
        ((f64::MAX, -f64::MAX), f64::MAX, 0),
        ((60.0, -1e9), 1e9 + 100.0, all),
    ];
    for (middle, radius, cells) in cases {
        let mut terrain = ground.clone();
        assert_eq!(terrain.explode(middle, radius).unwrap().cells, cells, "{middle:?} {radius}");
        assert_art_matches_cells(&terrain);
    }
    for far in [1e5, 1e9, 1e14] {
        let mut terrain = ground.clone();
        terrain.explode((60.0, -far), far + 70.0).unwrap();
        assert!(
            ground
                .mask()
                .bounds()
                .positions()
                .all(|(x, y)| terrain.is_solid(x, y) == (y >= 70 && ground.is_solid(x, y)))
        );
        assert_art_matches_cells(&terrain);
    }
    for place in [i32::MIN, i32::MAX] {
        assert_eq!(ground.clone().add_stamp(&ground, place, place).unwrap().cells, 0);
        assert_eq!(ground.clone().lift(ground.mask(), place, 0).unwrap().1.cells, 0);
    }
}

#[test]
fn bad_numbers_are_named_and_change_nothing() {
    let mut terrain = hills(60, 60, 1, 1);
    let before = terrain.save();
    let mut refusal = |shape: Shape| terrain.carve(&shape).unwrap_err().to_string();
    assert_eq!(refusal(Shape::circle((f64::NAN, 0.0), 1.0)), "x must be a finite number, not NaN");
    assert_eq!(refusal(Shape::circle((0.0, 0.0), -1.0)), "radius must be a finite number, 0 or more, not -1");
    assert!(refusal(Shape::Rect(Rect::new(0.0, 0.0, 1.0, f64::INFINITY))).starts_with("height"));
    assert!(refusal(Shape::capsule((0.0, 0.0), (0.0, 1e16), 1.0)).starts_with("y must be from"));
    assert!(refusal(Shape::Polygon(&[])).contains("corners"));
    assert!(terrain.explode_with(Vec2::ZERO, 50.0, &Scorch { reach: f64::NAN, ..Scorch::default() }).is_err());
    assert_eq!(terrain.save(), before);
    assert!(Mask::new(0, 5).is_err() && Mask::new(32_769, 5).is_err() && Terrain::from_mask(3, 3, &[0; 8]).is_err());
}

#[test]
fn outside_the_map_only_below_is_solid_and_the_sides_win_at_the_corners() {
    let mut terrain = full(4, 4);
    let around =
        |terrain: &Terrain| [(-1, 2), (4, 2), (2, -1), (2, 4), (-1, 4), (4, 4)].map(|(x, y)| terrain.is_solid(x, y));
    assert_eq!(around(&terrain), [false, false, false, true, false, false]);
    terrain.set_edges(Edges { left: true, right: false, top: true, bottom: false });
    assert_eq!(around(&terrain), [true, false, true, false, true, false]);
}

#[test]
fn windows_and_summaries_agree_with_single_cells() {
    let (terrain, mut random) = (hills(600, 530, 1, 3), Random(3));
    let mask = terrain.mask();
    for _ in 0..300 {
        let area = CellRect::sized(
            random.below(700) as i32 - 70,
            random.below(600) as i32 - 70,
            random.below(90),
            random.below(90),
        );
        let cells: Vec<_> = area.positions().map(|(x, y)| u8::from(mask.get(x, y))).collect();
        assert_eq!(mask.to_bytes(area), cells);
        let inside = mask.to_bytes(area.intersection(mask.bounds()));
        assert_eq!(mask.uniform(area), (!inside.contains(&0) || !inside.contains(&1)).then(|| inside.contains(&1)));
        let mut words = [0; 100];
        mask.window(area.x0, area.y0, &mut words);
        assert!((area.y0..).zip(words).all(|(y, word)| word == mask.word(area.x0, y)));
    }
}

#[test]
fn the_mask_takes_little_over_a_bit_a_cell_and_one_material_takes_nothing() {
    let (mut random, bits) =
        (Random(4), |terrain: &Terrain| 8.0 * terrain.memory().mask as f64 / f64::from(1024 * 1024));
    let noise: Vec<_> = (0..1024 * 1024).map(|_| random.below(2) as u8).collect();
    assert!(bits(&Terrain::from_mask(1024, 1024, &noise).unwrap()) <= 1.25);
    let mut terrain = full(1024, 1024);
    terrain.carve_circle((500.0, 500.0), 90.0).unwrap();
    terrain.add(&Shape::circle((500.0, 500.0), 90.0), &Fill::default()).unwrap();
    assert!(bits(&terrain) < 0.02);
    assert_eq!(terrain.memory().materials, 0);
}

#[test]
fn memory_counts_the_earlier_cells_that_islands_are_judged_by_and_counts_no_tile_twice() {
    let mut random = Random(6);
    let noise: Vec<_> = (0..512 * 512).map(|_| random.below(2) as u8).collect();
    let mut terrain = Terrain::textured(Mask::from_bytes(512, 512, &noise).unwrap(), Default::default()).unwrap();
    let untouched = terrain.memory();
    assert!(untouched.islands + untouched.art < 100);
    terrain.carve_circle((0.0, 0.0), 1e4).unwrap();
    let cleared = terrain.memory();
    assert!(cleared.mask + cleared.art < 100 && cleared.islands.abs_diff(untouched.mask) < 100);
}

#[test]
fn a_material_can_be_changed_and_bedrock_made_breakable_again() {
    let (mut terrain, floor) = (full(100, 100), Shape::Rect(Rect::new(0.0, 90.0, 100.0, 10.0)));
    assert_eq!(terrain.set_material(&floor, Material { id: 2, indestructible: true }).unwrap().of_material(2), 1000);
    assert_eq!(terrain.carve_circle((50.0, 50.0), 500.0).unwrap().cells, 9000);
    terrain.set_material(&floor, Material { id: 1, indestructible: false }).unwrap();
    assert_eq!(terrain.carve(&floor).unwrap().of_material(1), 1000);
    assert_eq!(terrain.hash(), Terrain::from(Mask::new(100, 100).unwrap()).hash());
}

#[test]
fn carving_only_some_materials_is_carving_with_the_others_indestructible() {
    let mut carved = 0;
    for (mut terrain, mut random) in crate::scene::scenes() {
        (0..30).for_each(|_| drop(random.edit(&mut terrain)));
        for only in [&[][..], &[0], &[3, 9], &[0, 6, 200]] {
            let (mut chosen, mut twin, mut corners) = (terrain.clone(), terrain.clone(), Vec::new());
            for (x, y) in terrain.mask().bounds().positions().filter(|&(x, y)| !only.contains(&terrain.material(x, y)))
            {
                let cell = Shape::circle((f64::from(x) + 0.5, f64::from(y) + 0.5), 0.0);
                twin.set_material(&cell, Material { id: terrain.material(x, y), indestructible: true }).unwrap();
            }
            let (shape, at) = (random.shape(&terrain, 40.0, &mut corners), random.point(&terrain));
            let edits =
                [chosen.carve_only(&shape, Some(only)), chosen.explode_only(at, 20.0, &Default::default(), Some(only))];
            let expected = [twin.carve(&shape), twin.explode(at, 20.0)];
            let counts =
                |edit: Result<ttang::terrain::Edit, _>| edit.map(|edit| (edit.cells, edit.of_material(3))).unwrap();
            let edits = edits.map(counts);
            assert_eq!(edits, expected.map(counts));
            assert!(chosen.mask() == twin.mask() && chosen.to_pixels() == twin.to_pixels());
            carved += edits[0].0 + edits[1].0;
        }
    }
    assert!(carved > 5000, "{carved} cells");
}
