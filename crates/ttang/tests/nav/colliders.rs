//! Paths on what only a tile collider has: four orientations, shifted layers, lines with no thickness, and growth.

use ttang::geometry::{CellRect, Vec2};
use ttang::nav::{FlowField, Navigator};
use ttang::query::{Body, Ground};
use ttang::tiles::collision::{Outline, TileCollider, WallRules};
use ttang::tiles::{LayerConfig, LayerStyle, MapConfig, Orientation, Stagger, Tile, TileMap};

use crate::grounds::empty_map;
use crate::oracle::distance_to_segment;
use crate::scenes::rounds;

fn solid(map: &TileMap) -> TileCollider {
    TileCollider::new(map, WallRules { solid_layers: (0..map.layers().len()).collect(), ..WallRules::default() })
        .unwrap()
}

#[track_caller]
fn reaches(navigator: &mut Navigator, ground: &dyn Ground, from: Vec2, to: Vec2, radius: f64) -> bool {
    let path = navigator.find_path(ground, from, to, radius).unwrap();
    assert!(
        !path.start_blocked && path.points.windows(2).all(|leg| ground.can_sweep(leg[0], leg[1], Body::Circle(radius)))
    );
    assert_eq!(navigator.connected(ground, from, to, radius), Ok(path.reached));
    path.reached
}

#[test]
fn a_straight_door_is_passed_with_a_tenth_to_spare_in_every_orientation() {
    let hexagons = Orientation::Hexagonal { stagger: Stagger::OddRows, side: 16 };
    // Each with the way from one tile to the next along a door.
    let kinds = [
        (Orientation::Orthogonal, (32, 32), (32.0, 0.0)),
        (Orientation::Orthogonal, (15, 22), (0.0, 22.0)),
        (Orientation::Isometric, (64, 32), (32.0, 16.0)),
        (Orientation::Isometric, (50, 36), (-25.0, 18.0)),
        (Orientation::Staggered(Stagger::OddRows), (64, 32), (32.0, -16.0)),
        (Orientation::Staggered(Stagger::EvenColumns), (40, 40), (20.0, 20.0)),
        (hexagons, (28, 32), (28.0, 0.0)),
        (hexagons, (28, 32), (14.0, 24.0)),
    ];
    for ((seed, mut dice), (orientation, (width, height), way)) in rounds(32).zip(kinds.into_iter().cycle()) {
        let mut map = empty_map(MapConfig { orientation, columns: 40, rows: 40, ..MapConfig::new(width, height) });
        let mut offset = Vec2::ZERO;
        if orientation == Orientation::Orthogonal && seed >= 8 {
            // Either all walls are shifted, or only some are.
            offset = Vec2::new(dice.below(9).into(), dice.below(9).into());
            map.set(0, 0, 0, Tile(dice.below(2) as u32)).unwrap();
        }
        let style = LayerStyle { offset, ..LayerStyle::default() };
        let layer = map.add_layer(LayerConfig { style, ..LayerConfig::default() }).unwrap();
        let (way, middle) = (Vec2::from(way), map.layout().center(18 + dice.below(4), 18 + dice.below(4)));
        // Two round rooms in solid rock, and a door of a few tiles between them.
        let (rooms, size) = ([middle - way * 4.0, middle + way * 4.0], way.length() * 2.6);
        for (column, row) in CellRect::new(0, 0, 40, 40).positions() {
            let center = map.layout().center(column, row);
            let is_open = rooms.iter().any(|room| room.distance(center) < size)
                || distance_to_segment(center, rooms[0], rooms[1]) < 1e-6;
            map.set(layer, column, row, Tile(u32::from(!is_open))).unwrap();
        }
        let (mut collider, rooms) = (solid(&map), rooms.map(|room| room + offset));
        let ground = collider.on(&map);
        let (mut half, mut too_wide) = (1.0, 40.0);
        for _ in 0..30 {
            let radius = (half + too_wide) / 2.0;
            *if ground.can_sweep(rooms[0], rooms[1], Body::Circle(radius)) { &mut half } else { &mut too_wide } =
                radius;
        }
        let [from, to] = rooms.map(|room| room + way.perp() * dice.between(0.6, 1.0));
        assert!(half > 7.0 && !ground.can_sweep(from, to, Body::Circle(half / 1.1)), "seed {seed}");
        assert!(reaches(&mut Navigator::default(), &ground, from, to, half / 1.1), "seed {seed}");
    }
}

#[test]
fn no_body_crosses_a_line_with_no_thickness_and_each_goes_round_its_end() {
    let map = empty_map(MapConfig { columns: 12, rows: 12, ..MapConfig::new(32, 32) });
    for (seed, mut dice) in rounds(40) {
        // A spiral of a turn and a half, or a room of the same shape that is closed.
        let (is_closed, turn) = (seed % 2 == 0, dice.pick(&[0.0, 0.3, 1.0]));
        let (along, middle) = (Vec2::new(1.0, turn).normalized().unwrap(), Vec2::new(192.0, 192.0));
        let corners =
            [(48.0, 0.0), (48.0, 48.0), (-48.0, 48.0), (-48.0, -48.0), (96.0, -48.0), (96.0, 96.0), (0.0, 96.0)];
        let mut points: Vec<_> = corners.iter().map(|&(x, y)| middle + along * x + along.perp() * y).collect();
        points.extend(is_closed.then(|| middle + along.perp() * 48.0));
        let outlines = vec![Outline { points: points.clone(), closed: false }];
        let mut collider = TileCollider::new(&map, WallRules { outlines, ..WallRules::default() }).unwrap();
        let (ground, radius) = (collider.on(&map), dice.pick(&[0.0, 0.01, 3.0, 9.0, 15.9]));
        let path = Navigator::default().find_path(&ground, middle, Vec2::new(20.0, 20.0), radius).unwrap();
        assert_eq!(path.reached, !is_closed, "seed {seed}");
        for (leg, wall) in path.points.windows(2).flat_map(|leg| points.windows(2).map(move |wall| (leg, wall))) {
            let nearest = (0..=200).map(|nth| {
                distance_to_segment(leg[0] + (leg[1] - leg[0]) * (f64::from(nth) / 200.0), wall[0], wall[1])
            });
            assert!(nearest.fold(f64::MAX, f64::min) >= radius - 1e-6, "seed {seed}");
        }
    }
}

#[test]
fn a_point_does_not_leave_a_closed_line_too_small_for_the_lattice() {
    let map = empty_map(MapConfig { columns: 4, rows: 4, ..MapConfig::new(32, 32) });
    for (seed, mut dice) in rounds(40) {
        let (middle, size) = (Vec2::new(dice.between(60.0, 64.0), dice.between(60.0, 64.0)), dice.between(0.5, 6.0));
        let slant = dice.pick(&[0.0, 0.4]);
        let corners = [(-1.0, -1.0), (1.0, slant - 1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
        let outlines =
            vec![Outline { points: corners.map(|at| middle + Vec2::from(at) * size).to_vec(), closed: false }];
        let mut collider = TileCollider::new(&map, WallRules { outlines, ..WallRules::default() }).unwrap();
        let (ground, outside) = (collider.on(&map), Vec2::new(10.0, 20.0));
        for (from, to) in [(middle, outside), (outside, middle)] {
            assert_eq!(Navigator::default().connected(&ground, from, to, 0.0), Ok(false), "seed {seed}");
        }
    }
}

#[test]
fn paths_and_fields_follow_an_endless_map_as_it_grows() {
    let mut map = empty_map(MapConfig::new(16, 16));
    (0..16).for_each(|row| map.set(0, 8, row, Tile(1)).unwrap());
    let (mut collider, mut navigator, mut field) = (solid(&map), Navigator::default(), FlowField::new(5.0).unwrap());
    let (from, to) = (Vec2::new(40.0, 40.0), Vec2::new(200.0, 40.0));
    field.set_goals(&[to]).unwrap();
    let mut check = |map: &TileMap, is_open: bool| {
        let ground = collider.on(map);
        assert_eq!(reaches(&mut navigator, &ground, from, to, 5.0), is_open);
        assert_eq!(field.heading(&mut navigator, &ground, from).unwrap().is_some(), is_open);
    };
    check(&map, false);
    // There is now ground above the wall's end, and then a million cells of it.
    for far in [-3, -1_000_000] {
        map.set(0, far, far, Tile(1)).unwrap();
        check(&map, true);
    }
    for (column, row) in
        CellRect::new(0, 0, 8, 16).grown(1).positions().filter(|&(x, y)| x < 0 || !(0..16).contains(&y))
    {
        map.set(0, column, row, Tile(1)).unwrap();
    }
    check(&map, false);
}
