use ttang::geometry::Vec2;
use ttang::terrain::{Edges, Hit, Mask, Terrain};

use crate::scenes::{Dice, OPEN, build, dig, drawn, gap, random, solid_near, terrain};

/// The distance to the first cell, by trying every one.
fn slow_ray(ground: &Terrain, from: Vec2, to: Vec2) -> Option<f64> {
    let slab = |from: f64, to: f64, cell: f64| match to - from {
        0.0 if from.floor() == cell => (0.0, 1.0),
        0.0 => (1.0, 0.0),
        way => {
            (((cell - from) / way).min((cell + 1.0 - from) / way), ((cell - from) / way).max((cell + 1.0 - from) / way))
        }
    };
    let entries = solid_near(ground, from, to, 0.0).filter_map(|cell| {
        let (x, y) = (slab(from.x, to.x, cell.x), slab(from.y, to.y, cell.y));
        let entry = x.0.max(y.0).max(0.0);
        (entry <= x.1.min(y.1).min(1.0)).then_some(entry * from.distance(to))
    });
    entries.reduce(f64::min)
}

#[test]
fn rays_stop_where_trying_every_cell_does() {
    let (mut dice, mut hits) = (Dice::new(1), 0);
    for _ in 0..150 {
        let ground = random(&mut dice);
        for round in 0..60 {
            let (from, mut to) = (dice.point(&ground, 20.0), dice.point(&ground, 20.0));
            match round % 6 {
                0 => to.x = from.x,
                1 => to.y = from.y,
                _ => {}
            }
            let (hit, expected) = (ground.raycast(from, to).unwrap(), slow_ray(&ground, from, to));
            assert_eq!(hit.is_some(), expected.is_some(), "{from:?} to {to:?}");
            let Some((hit, expected)) = hit.zip(expected) else { continue };
            let direction = (to - from).normalized().unwrap();
            assert!((hit.distance - expected).abs() < 1e-8, "{from:?} to {to:?}: {hit:?}, not {expected}");
            assert!(hit.position.distance(from + direction * expected) < 1e-8);
            assert!(ground.is_solid(hit.column, hit.row));
            assert!(gap(hit.position, Vec2::new(hit.column.into(), hit.row.into())) < 1e-8);
            assert_eq!(hit.started_inside(), !ground.is_open(from));
            assert!(
                hit.started_inside() || (hit.normal.length() - 1.0).abs() < 1e-12 && hit.normal.dot(direction) < 0.0
            );
            hits += 1;
        }
    }
    assert!(hits > 3000);
}

#[test]
fn no_ray_passes_a_wall_one_cell_thick_even_through_its_corners() {
    let walls: [fn(i32, i32) -> i32; 4] = [|x, _| x - 64, |_, y| y - 63, |x, y| x - y, |x, y| x + y - 127];
    let mut dice = Dice::new(2);
    for side in walls {
        let ground = terrain(128, 128, |x, y| side(x, y) == 0);
        for round in 0..20_000 {
            // Ends on cell corners and centres make the ray pass exactly between cells.
            let snap = |value: f64| if round % 2 == 0 { (value * 2.0).floor() / 2.0 } else { value };
            let [from, to] = [(); 2].map(|()| dice.point(&ground, 0.0)).map(|at| Vec2::new(snap(at.x), snap(at.y)));
            // An end on the corner between two of the wall's cells is on neither side of it.
            let hand = |at: Vec2| {
                let cells = [(0.0, 0.0), (1e-9, 0.0), (0.0, 1e-9), (1e-9, 1e-9)];
                cells.map(|(left, up)| side((at.x - left).floor() as i32, (at.y - up).floor() as i32).signum())
            };
            if hand(from).iter().sum::<i32>() * hand(to).iter().sum::<i32>() < 0 {
                let far = from + (to - from) * [1.0, 1e6, 1e300][round % 3];
                let hit = ground.raycast(from, far).unwrap().unwrap_or_else(|| panic!("{from:?} to {far:?}"));
                assert!(hit.distance <= from.distance(to) + 1e-9, "{from:?} to {far:?}: {hit:?}");
            }
        }
    }
}

#[test]
fn rays_of_any_length_are_exact() {
    let mut ground = terrain(300, 200, |x, _| x == 150);
    ground.set_edges(OPEN);
    let meets = |from: (f64, f64), to: (f64, f64)| ground.raycast(from, to).unwrap().map(|hit| hit.position);
    assert_eq!(meets((-f64::MAX, 7.5), (f64::MAX, 7.5)), Some(Vec2::new(150.0, 7.5)));
    assert_eq!(meets((1e300, 7.5), (-1e300, 7.5)), Some(Vec2::new(151.0, 7.5)));
    assert_eq!(meets((1e18, 1e18), (10.0, 10.0)), Some(Vec2::new(151.0, 151.0)));
    assert_eq!(meets((-1e200, -1e200), (1e200, 1e200)), Some(Vec2::new(150.0, 150.0)));
    assert_eq!(meets((150.5, -1e300), (150.5, 1e300)), Some(Vec2::new(150.5, 0.0)));
    assert_eq!(meets((-1e300, -5.0), (1e300, -5.0)), None);
    assert_eq!(meets((3.0, 3.0), (3.0, 3.0)), None);
}

#[test]
fn rays_follow_the_outside_rule() {
    let mut ground = terrain(10, 10, |_, _| false);
    assert_eq!(ground.ground_height((5.0, -1e9)), Ok(Some(10.0)));
    assert_eq!(ground.ground_height((0.0, 0.0)), Ok(Some(10.0)));
    assert_eq!(ground.ground_height((10.0, 0.0)), Ok(None));
    let side = ground.raycast((-50.0, 1e9), (50.0, 1e9)).unwrap().unwrap();
    assert_eq!((side.position, side.normal), (Vec2::new(0.0, 1e9), Vec2::new(-1.0, 0.0)));
    ground.set_edges(Edges { right: true, ..OPEN });
    assert_eq!(ground.ground_height((5.0, 0.0)), Ok(None));
    assert_eq!(ground.raycast((5.0, -70.0), (1e9, -70.0)).unwrap().unwrap().distance, 5.0);
}

#[test]
fn normals_are_those_of_the_slope_on_the_side_that_was_hit() {
    let normal = |ground: &Terrain, from, to| ground.raycast(from, to).unwrap().unwrap().normal;
    let slant = 0.5_f64.sqrt();
    for offset in [30.3, 62.5, 64.5] {
        assert_eq!(normal(&terrain(99, 99, |_, y| y >= 64), (0.0, 0.0), (offset, 64.5)), Vec2::new(0.0, -1.0));
        let thin = terrain(99, 99, |x, y| x == y);
        assert!(normal(&thin, (offset, 0.0), (offset, 98.0)).distance(Vec2::new(slant, -slant)) < 1e-12);
        assert!(normal(&thin, (offset, 98.0), (offset, 0.0)).distance(Vec2::new(-slant, slant)) < 1e-12);
    }
    let mut crater = terrain(99, 99, |_, _| true);
    crater.carve_circle((50.0, 50.0), 20.0).unwrap();
    let mut dice = Dice::new(3);
    for _ in 0..200 {
        let way = Vec2::new(dice.between(-1.0, 1.0), dice.between(-1.0, 1.0)).normalized().unwrap();
        assert!(normal(&crater, (50.0, 50.0), (50.0 + 40.0 * way.x, 50.0 + 40.0 * way.y)).dot(way) < -0.94);
    }
}

#[test]
fn a_ray_that_starts_in_the_ground_hits_at_once() {
    let hit = drawn("##").raycast((0.5, 0.5), (9.0, 0.5)).unwrap().unwrap();
    assert_eq!((hit.distance, hit.normal), (0.0, Vec2::ZERO));
}

#[test]
fn numbers_that_are_not_finite_are_refused_by_name() {
    let error = drawn("#").raycast((0.0, 0.0), (1.0, f64::NAN)).unwrap_err();
    assert_eq!(error.to_string(), "the ray's end must be finite, not NaN");
}

#[test]
fn long_rays_and_sweeps_see_every_edit_on_the_largest_map() {
    let mut dice = Dice::new(21);
    let mut ground = Terrain::from(Mask::new(Mask::MAX_SIDE, Mask::MAX_SIDE).unwrap());
    ground.set_edges(OPEN);
    for round in 0..400 {
        let (from, mut to) = (dice.point(&ground, 0.0), dice.point(&ground, 0.0));
        match round % 8 {
            0 => to.x = from.x,
            1 => to.y = from.y + 0.7,
            _ => {}
        }
        // Dust beside the line, in tiles that the casts before it have read.
        let (at, mut cells) = (from + (to - from) * dice.between(0.1, 0.9), Vec::new());
        for _ in 0..6 {
            let cell = Vec2::new((at.x + dice.between(-9.0, 9.0)).floor(), (at.y + dice.between(-9.0, 9.0)).floor());
            build(&mut ground, cell.x as i32, cell.y as i32, 1, 1);
            cells.push(cell);
            let way = (to - from).normalized().unwrap();
            let (near, far) = (at - way * 20.0, at + way * 20.0);
            let distance = |hit: Option<Hit>| hit.map_or(-1.0, |hit| (hit.position - near).dot(way));
            let expected = slow_ray(&ground, near, far).unwrap_or(-1.0);
            assert!((distance(ground.raycast(from, to).unwrap()) - expected).abs() < 1e-6, "{from:?} to {to:?}");
            let [long, short] = [(from, to), (near, far)].map(|(from, to)| ground.sweep_circle(from, to, 3.0).unwrap());
            assert!((distance(long) - distance(short)).abs() < 1e-6, "{from:?} to {to:?}");
        }
        cells.iter().for_each(|cell| dig(&mut ground, cell.x as i32, cell.y as i32, 1, 1));
    }
}
