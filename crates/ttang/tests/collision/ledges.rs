//! One-way edges seen from above, on a grid and on a collider.

use ttang::collision::{Mark, TileCollider, WallRules};
use ttang::geometry::Vec2;
use ttang::grid::Side;
use ttang::nav::Navigator;
use ttang::query::{Body, Ground};
use ttang::tiles::{Orientation, Tile};

use crate::marks::{drawn, rules};
use crate::scenes::Dice;
use crate::{map, outline};

const BODIES: [Body; 4] = [Body::POINT, Body::Circle(5.0), Body::Box(Vec2::new(10.0, 12.0)), Body::Circle(7.5)];

fn on_both(rows: &[impl AsRef<str>], mut check: impl FnMut(&dyn Ground)) {
    let (map, grid) = drawn(rows);
    check(&grid);
    check(&TileCollider::new(&map, rules()).unwrap().on(&map));
}

#[test]
fn a_ledge_stops_a_body_from_outside_alone_and_it_slides_along() {
    on_both(&["......", "......", "------", "......"], |ground| {
        for body in BODIES {
            let go = |from: (f64, f64), by: (f64, f64)| ground.move_body(from.into(), by.into(), body).unwrap();
            let rest = 32.0 - body.reach().y;
            let down = go((10.0, 10.0), (60.0, 1e2));
            assert!(down.position.distance(Vec2::new(70.0, rest)) < 1e-6, "{body:?} {down:?}");
            assert_eq!((down.contacts()[0].normal, down.contacts()[0].row), (Vec2::new(0.0, -1.0), 2));
            assert!(go((40.0, 55.0), (0.0, -45.0)).position.distance(Vec2::new(40.0, 10.0)) < 1e-6);
            let mut place = Vec2::new(8.0, 20.0);
            (0..70).for_each(|_| place = go((place.x, place.y), (1.0, 1.5)).position);
            assert!(place.distance(Vec2::new(78.0, rest)) < 1e-6, "{body:?} {place:?}");
        }
        // One that is half way through may turn back, and one that rounding has sunk may not.
        assert_eq!(
            ground.move_circle(Vec2::new(10.0, 30.0), Vec2::new(40.0, 4.0), 5.0).unwrap().moved,
            Vec2::new(40.0, 4.0)
        );
        assert!(ground.move_circle(Vec2::new(10.0, 27.0001), Vec2::new(0.0, 9.0), 5.0).unwrap().moved.y < 1e-3);
    });
}

#[test]
fn no_push_takes_a_body_in_over_a_fence_of_slanted_ledges() {
    let (mut dice, map, mut touches) = (Dice::new(3), map(Orientation::Orthogonal, 10, 10), 0);
    for _ in 0..60 {
        let points: Vec<_> = (0..=8).map(|nth| (20.0 * f64::from(nth), dice.between(60.0, 100.0))).collect();
        let fence = WallRules { outlines: vec![outline(&points, false)], ..WallRules::default() };
        let mut wall = TileCollider::new(&map, fence.clone()).unwrap();
        let rules = WallRules { marks: vec![(Mark::OneWay(Side::Top), fence)], ..WallRules::default() };
        let (mut collider, body) = (TileCollider::new(&map, rules).unwrap(), BODIES[1 + dice.below(3) as usize]);
        let (ground, wall, mut place) = (collider.on(&map), wall.on(&map), Vec2::new(80.0, 20.0));
        for _ in 0..100 {
            let push = Vec2::new(dice.between(-1.0, 1.0), dice.between(-0.5, 1.0)) * dice.between(0.0, 7.0).powi(2);
            let moved = ground.move_body(place, push, body).unwrap();
            (place, touches) = (moved.position, touches + u32::from(moved.blocked()));
            let above = wall.raycast(place, (place.x, 1.0)).unwrap().is_none();
            assert!(
                above && wall.move_body(place, Vec2::ZERO, body).unwrap().moved.length() < 1e-3,
                "{body:?} {place:?} {push:?}"
            );
        }
    }
    assert!(touches > 1000);
}

#[test]
fn paths_go_round_ledges_both_ways_and_can_be_walked() {
    let (mut dice, mut reached) = (Dice::new(4), 0);
    for _ in 0..25 {
        let row = |_| (0..10).map(|_| char::from(b"........#-]_["[dice.below(13) as usize])).collect();
        let rows: Vec<String> = (0..10).map(row).collect();
        let (_, grid) = drawn(&rows);
        let ends = [(); 2].map(|()| (dice.below(10), dice.below(10)));
        // A flood over the cells, which a body of this size can pass one by one.
        let mut flooded = vec![ends[0]];
        let mut next = 0;
        while let Some(&(x, y)) = flooded.get(next).filter(|_| grid.symbol(ends[0].0, ends[0].1) != '#') {
            next += 1;
            for (nth, other) in [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)].into_iter().enumerate() {
                let is_closed = grid.kind(x, y).one_way == Some(Side::ALL[nth])
                    || grid.kind(other.0, other.1).one_way == Some(Side::ALL[(nth + 2) % 4]);
                if !is_closed && grid.symbol(other.0, other.1) != '#' && !flooded.contains(&other) {
                    flooded.push(other);
                }
            }
        }
        let [from, to] = ends.map(|(x, y)| grid.cell_center(x, y));
        on_both(&rows, |ground| {
            for radius in [0.0, 6.0] {
                let path = Navigator::default().find_path(ground, from, to, radius).unwrap();
                assert_eq!(path.reached, next > 0 && flooded.contains(&ends[1]), "{rows:?} {ends:?} {radius}");
                reached += u32::from(path.reached);
                for (a, b) in path.points.windows(2).flat_map(|leg| [(leg[0], leg[1]), (leg[1], leg[0])]) {
                    assert!(
                        ground.move_circle(a, b - a, radius).unwrap().position.distance(b) < 1e-6,
                        "{rows:?} {path:?}"
                    );
                }
            }
        });
    }
    assert!(reached > 50);
}

#[test]
fn paths_follow_ledges_that_come_and_go() {
    let (mut map, mut grid) = drawn(&["#.#", "#.#", "#.#"]);
    let mut collider = TileCollider::new(&map, rules()).unwrap();
    let mut navigators = [Navigator::default(), Navigator::default()];
    for (symbol, id) in [('.', 1), ('-', 3), ('.', 1), ('_', 5)] {
        map.set(0, 1, 1, Tile(id)).unwrap();
        grid.set_symbol(1, 1, symbol).unwrap();
        for (navigator, ground) in navigators.iter_mut().zip([&grid as &dyn Ground, &collider.on(&map)]) {
            let is_joined = navigator.connected(ground, Vec2::new(24.0, 8.0), Vec2::new(24.0, 40.0), 5.0).unwrap();
            assert_eq!(is_joined, symbol == '.');
        }
    }
}
