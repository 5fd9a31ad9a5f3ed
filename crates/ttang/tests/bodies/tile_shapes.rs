//! Bodies on a tile collider's polygons and lines.

use ttang::body::{BodySize, Flight, Footing, Projectile, ProjectileConfig, Walker, WalkerConfig};
use ttang::geometry::Vec2;
use ttang::query::{Body, Ground};
use ttang::tiles::collision::{Outline, TileCollider, WallRules};
use ttang::tiles::{MapConfig, TileMap};

use crate::scenes::{Dice, STEP, heading};

/// Lends these walls in a map of 640 × 640.
fn with_walls(outlines: Vec<Outline>, check: impl FnOnce(&dyn Ground)) {
    let map = TileMap::new(MapConfig { columns: 40, rows: 40, ..MapConfig::new(16, 16) }).unwrap();
    check(&TileCollider::new(&map, WallRules { outlines, ..WallRules::default() }).unwrap().on(&map));
}

/// The ground under a profile: a polygon or a line for each of its parts, as tiles would give them.
fn under(profile: &[Vec2], closed: bool) -> Vec<Outline> {
    let part = |pair: &[Vec2]| {
        let base = [pair[1], pair[0]].map(|top| Vec2::new(top.x, 640.0));
        Outline { points: [pair, if closed { &base } else { &[] }].concat(), closed }
    };
    profile.windows(2).map(part).collect()
}

#[test]
fn a_walker_keeps_its_speed_and_its_footing_over_any_hills() {
    let mut dice = Dice::new(40);
    for round in 0..90 {
        let mut y = 320.0;
        let point = |column: i32| {
            y += if column < 3 {
                0.0
            } else {
                [-16.0, -8.0, -1.3, 0.0, 0.0, 1.3, 8.0, 16.0][dice.between(0.0, 8.0) as usize]
            };
            Vec2::new(16.0 * f64::from(column), y)
        };
        let profile: Vec<_> = (0..=40).map(point).collect();
        with_walls(under(&profile, round % 2 == 0), |ground| {
            let size = BodySize { width: [4.0, 12.0, 16.0, 25.3][round % 4], height: 20.0 };
            let (speed, step_height) = ([100.0, 240.0, 3000.0][round % 3], [0.0, 4.0, 9.0][round / 30]);
            let mut walker =
                Walker::new((16.0, 320.0), WalkerConfig { size, speed, step_height, ..Default::default() });
            walker.footing = Footing::Grounded;
            while walker.position.x < 590.0 {
                let (x, step) = (walker.position.x, walker.step(ground, STEP).unwrap());
                assert!(
                    step == Default::default() && !ground.overlaps_rect(walker.bounds()).unwrap(),
                    "{step:?} {walker:?}"
                );
                assert!((walker.position.x - x - speed * STEP).abs() < 1e-9);
                let mut standing = Walker { direction: 0.0, ..walker };
                standing.step(ground, 2.0 * STEP).unwrap();
                assert_eq!((standing.position, standing.footing), (walker.position, Footing::Grounded));
            }
        });
    }
}

#[test]
fn a_body_keeps_its_speed_along_a_wall_of_many_parts_at_any_angle() {
    let mut dice = Dice::new(41);
    for round in 0..60 {
        let along = heading([0.0, 45.0, dice.between(-60.0, 60.0)][round % 3]);
        let profile: Vec<_> = (-18..=18).map(|part| Vec2::new(320.0, 320.0) + along * f64::from(16 * part)).collect();
        with_walls(under(&profile, round % 2 == 0), |ground| {
            for body in [Body::POINT, Body::Circle(6.0), Body::Box(Vec2::new(10.0, 16.0))] {
                let (speed, push) = ([0.5, 2.0, 21.0][round / 20], dice.between(0.0, 30.0));
                let mut at =
                    ground.move_body(profile[3] - along.perp() * 15.0, along.perp() * 20.0, body).unwrap().position;
                for _ in 0..(450.0 / speed) as u32 {
                    let moved = ground.move_body(at, along * speed + along.perp() * push, body).unwrap();
                    assert!(
                        moved.moved.distance(along * speed) < 1e-6 && !moved.displaced,
                        "{body:?} on {along:?}: {moved:?}"
                    );
                    at = moved.position;
                }
            }
        });
    }
}

#[test]
fn a_body_turns_into_a_door_between_two_lines() {
    let line =
        |from: f64, to: f64| Outline { points: vec![Vec2::new(from, 100.0), Vec2::new(to, 100.0)], closed: false };
    with_walls(vec![line(0.0, 200.0), line(216.0, 640.0)], |ground| {
        let mut dice = Dice::new(42);
        for round in 0..200 {
            let size = [16.0, 15.0, 3.0][round % 3];
            let body = if round % 2 == 0 { Body::Circle(size / 2.0) } else { Body::Box(Vec2::new(size, size)) };
            let delta = heading(dice.between(45.0, 75.0)) * [1.0, 5.0, 30.0, 200.0, 2.0][round % 5];
            let start = Vec2::new(dice.between(150.0, 180.0), 100.0 - size / 2.0);
            let end = (0..(120.0 / delta.x) as u32 + 5)
                .fold(start, |at, _| ground.move_body(at, delta, body).unwrap().position);
            assert!(end.y > 110.0, "{body:?} from {start:?} by {delta:?} got to {end:?}");
        }
    });
}

#[test]
fn nothing_leaves_a_room_of_lines_and_a_held_direction_comes_to_rest() {
    let (mut dice, middle) = (Dice::new(43), Vec2::new(320.0, 320.0));
    for round in 0..80 {
        let corner = |count: i32| middle + heading(f64::from(count) * 40.0) * dice.between(50.0, 150.0);
        let mut points: Vec<_> = (0..9).map(corner).collect();
        points.push(points[0]);
        let is_inside = |at: Vec2| {
            let crosses = |pair: &&[Vec2]| {
                (pair[0].y > at.y) != (pair[1].y > at.y)
                    && (pair[1] - pair[0]).cross(at - pair[0]) * (pair[1].y - pair[0].y) > 0.0
            };
            points.windows(2).filter(crosses).count() % 2 == 1
        };
        with_walls(vec![Outline { points: points.clone(), closed: false }], |ground| {
            let body = [Body::POINT, Body::Circle(7.0), Body::Box(Vec2::new(9.0, 14.0))][round % 3];
            let (mut at, mut walker) = (middle, Walker::new(middle, WalkerConfig::default()));
            for turn in 0..8 {
                let delta = heading(dice.between(0.0, 360.0)) * [4.0, 60.0, 1e9][turn % 3];
                for _ in 0..100 {
                    let moved = ground.move_body(at, delta, body).unwrap();
                    assert!(is_inside(moved.position) && !moved.displaced, "{body:?} from {at:?} by {delta:?}");
                    assert!(moved.position == at || moved.moved.dot(delta) > 0.0, "{body:?} shakes at {at:?}");
                    at = moved.position;
                }
                walker.knock(delta * 50.0);
                assert!(!walker.step(ground, 0.5).unwrap().rescued && is_inside(walker.position - Vec2::new(0.0, 4.0)));
            }
            let config = ProjectileConfig {
                radius: [0.0, 2.0][round % 2],
                bounce: dice.between(0.1, 0.9),
                ..Default::default()
            };
            let mut grenade = Projectile::new(middle, heading(dice.between(0.0, 360.0)) * 300.0, config);
            grenade.step(ground, 60.0, &[]).unwrap();
            assert!(grenade.flight == Flight::Resting && is_inside(grenade.position), "{grenade:?}");
        });
    }
}

#[test]
fn a_shell_whose_step_ends_right_on_a_line_does_not_pass_it() {
    let line = Outline { points: vec![Vec2::new(100.0, 0.0), Vec2::new(100.0, 640.0)], closed: false };
    with_walls(vec![line], |ground| {
        let mut shell =
            Projectile::new((90.0, 50.0), (128.0, 0.0), ProjectileConfig { gravity: 0.0, ..Default::default() });
        for _ in 0..20 {
            shell.step(ground, 1.0 / 128.0, &[]).unwrap();
        }
        assert_eq!((shell.flight, shell.position.x), (Flight::Hit, 100.0));
    });
}
