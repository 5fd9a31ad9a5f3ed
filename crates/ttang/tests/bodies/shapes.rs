use ttang::geometry::{Rect, Vec2};
use ttang::terrain::Terrain;

use crate::scenes::{Dice, box_overlaps, drawn, gap, random, solid_near, terrain};

fn clearance(ground: &Terrain, center: Vec2, reach: f64) -> f64 {
    solid_near(ground, center, center, reach).map(|cell| gap(center, cell)).fold(f64::INFINITY, f64::min)
}

/// The least distance from a segment to any cell, by trying every one.
fn path_clearance(ground: &Terrain, from: Vec2, to: Vec2, reach: f64) -> f64 {
    let along = |point: Vec2| {
        from + (to - from) * ((point - from).dot(to - from) / (to - from).length_squared()).clamp(0.0, 1.0)
    };
    let probes =
        |cell: Vec2| [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0), (0.5, 0.5)].map(|at| along(cell + at.into()));
    let gaps = solid_near(ground, from, to, reach).flat_map(|cell| probes(cell).map(|probe| gap(probe, cell)));
    gaps.fold(clearance(ground, to, reach), f64::min)
}

#[test]
fn overlaps_agree_with_trying_every_cell() {
    let mut dice = Dice::new(4);
    for _ in 0..120 {
        let ground = random(&mut dice);
        for round in 0..80 {
            let (at, size) = (dice.point(&ground, 30.0), if round % 8 == 0 { 90.0 } else { 12.0 });
            let [radius, width, height] = [(); 3].map(|()| dice.between(0.01, size));
            assert_eq!(
                ground.overlaps_circle(at, radius),
                Ok(clearance(&ground, at, radius) < radius),
                "{at:?} {radius}"
            );
            let rect = Rect::new(at.x, at.y, width, height);
            assert_eq!(ground.overlaps_rect(rect), Ok(box_overlaps(&ground, rect)), "{rect:?}");
        }
    }
}

#[test]
fn touching_is_not_overlapping() {
    let ground = drawn("#..# #..# ####");
    assert_eq!(ground.overlaps_circle((2.0, 1.0), 1.0), Ok(false));
    assert_eq!(ground.overlaps_circle((2.0, 1.0), 1.001), Ok(true));
    assert_eq!(ground.overlaps_rect(Rect::new(1.0, 0.0, 2.0, 2.0)), Ok(false));
    assert_eq!(ground.overlaps_rect(Rect::new(1.0, 0.0, 2.0, 2.001)), Ok(true));
    assert_eq!(ground.sweep_circle((2.0, -9.0), (2.0, 9.0), 1.0).unwrap().unwrap().position, Vec2::new(2.0, 1.0));
}

#[test]
fn a_swept_circle_stops_touching_the_first_cell_in_its_way() {
    let (mut dice, mut hits) = (Dice::new(5), 0);
    for _ in 0..150 {
        let ground = random(&mut dice);
        for round in 0..25 {
            let (from, to) = (dice.point(&ground, 25.0), dice.point(&ground, 25.0));
            let radius = dice.between(0.05, if round % 5 == 0 { 40.0 } else { 4.0 });
            let hit = ground.sweep_circle(from, to, radius).unwrap();
            let end = hit.map_or(to, |hit| hit.position);
            if clearance(&ground, from, radius) < radius {
                assert_eq!(hit.map(|hit| hit.distance), Some(0.0));
                continue;
            }
            assert!(path_clearance(&ground, from, end, radius) > radius - 1e-7, "{from:?} {to:?} {radius}");
            let Some(hit) = hit else { continue };
            let cell = Vec2::new(hit.column.into(), hit.row.into());
            assert!(ground.is_solid(hit.column, hit.row) && gap(end - hit.normal * radius, cell) < 1e-7);
            assert!(hit.normal.dot(to - from) < 0.0 && (end - from).cross(to - from).abs() < 1e-6);
            assert_eq!(ground.overlaps_circle(end, radius), Ok(false));
            hits += 1;
        }
    }
    assert!(hits > 800);
}

#[test]
fn a_circle_slides_along_a_floor_and_leaves_it() {
    let ground = terrain(300, 100, |_, y| y >= 64);
    let rest = ground.sweep_circle((3.3, 0.0), (17.1, 99.0), 2.7).unwrap().unwrap().position;
    assert_eq!(ground.sweep_circle(rest, (290.0, rest.y), 2.7), Ok(None));
    assert_eq!(ground.sweep_circle(rest, (20.0, 0.0), 2.7), Ok(None));
    assert!(ground.sweep_circle(rest, (290.0, 62.0), 2.7).unwrap().unwrap().distance < 1e-9);
}

#[test]
fn shapes_and_moves_of_any_size_are_valid() {
    let ground = terrain(300, 100, |x, y| x == 150 && y > 20);
    assert_eq!(ground.overlaps_circle((0.0, -1e200), 1.1e200), Ok(true));
    assert_eq!(ground.overlaps_circle((0.0, -1e200), 0.9e200), Ok(false));
    assert_eq!(ground.overlaps_rect(Rect::new(-1e300, -1e300, f64::MAX, f64::MAX)), Ok(true));
    assert_eq!(ground.overlaps_rect(Rect::new(-1e300, 0.0, f64::MAX, 21.0)), Ok(false));
    let stop = |from, to, radius| ground.sweep_circle(from, to, radius).unwrap().map(|hit| hit.position);
    assert_eq!(stop((-1e300, 50.0), (1e300, 50.0), 2.0), Some(Vec2::new(148.0, 50.0)));
    assert_eq!(stop((150.5, -1e12), (150.5, f64::MAX), 1e6), Some(Vec2::new(150.5, 21.0 - 1e6)));
    assert!(ground.sweep_circle((0.0, 0.0), (1.0, 1.0), -1.0).is_err());
}
