//! A collider's geometry.

use ttang::collision::{Outline, TileCollider, TileWall, WallRules};
use ttang::geometry::{CellRect, Rect, Vec2};
use ttang::grid::{Cell, Grid, GridLayout};
use ttang::pixels::Image;
use ttang::query::{Body, Edges, Ground, Surface};
use ttang::tiles::{LayerConfig, MapConfig, Orientation, Sheet, Stagger, Tile, TileMap};

use crate::scenes::{Dice, ORIENTATIONS, scene, twin};
use crate::{map, outline};

pub const OPEN: Edges = Edges { left: false, right: false, top: false, bottom: false };

fn solid(map: &TileMap) -> TileCollider {
    TileCollider::new(map, WallRules { solid_layers: vec![0], ..WallRules::default() }).unwrap()
}

/// A way and a body whose numbers are all multiples of 2 px, so that they often just touch.
fn snapped(dice: &mut Dice, size: u32) -> (Vec2, Vec2, Body) {
    let mut number = |end: u32| f64::from(dice.below(end) * 2);
    let from = Vec2::new(number(size / 2), number(size / 2));
    let way = Vec2::new(number(5) - 4.0, number(5) - 4.0) * (1.0 + number(12));
    let bodies =
        [Body::POINT, Body::Circle(2.0 + number(4)), Body::Box(Vec2::new(2.0 + number(4), 2.0 + number(4)) * 2.0)];
    (from, from + way, bodies[dice.below(3) as usize])
}

#[test]
fn it_agrees_with_its_twin_in_every_orientation() {
    let (mut dice, mut hits) = (Dice::new(1), 0);
    for round in 0..24 {
        let (map, rules) = scene(&mut dice, ORIENTATIONS[round % 6], false);
        let (twin, mut collider) = (twin(&map, &rules), TileCollider::new(&map, rules).unwrap());
        collider.set_edges(OPEN);
        let ground = collider.on(&map);
        for _ in 0..300 {
            let (from, to) = (dice.point(ground.bounds()), dice.point(ground.bounds()));
            let to = from + (to - from) * [0.05, 0.3, 2.0][dice.below(3) as usize];
            hits += u32::from(twin.compare(&ground, from, to, dice.body(), &format!("round {round}")));
        }
    }
    assert!(hits > 1500, "{hits}");
}

#[test]
fn no_place_is_free_and_nearer_than_the_nearest_free_place() {
    let (mut dice, mut moved) = (Dice::new(2), 0);
    for round in 0..18 {
        let (map, rules) = scene(&mut dice, ORIENTATIONS[round % 6], false);
        let mut collider = TileCollider::new(&map, rules).unwrap();
        collider.set_edges([Edges::SOLID, OPEN, Edges::default()][round / 6]);
        let ground = collider.on(&map);
        for _ in 0..80 {
            let (point, body) = (dice.point(ground.bounds()), dice.body());
            let place = ground.nearest_place(point, body, f64::INFINITY).unwrap();
            assert!(ground.fits(place, body), "round {round}: {body:?} at {point:?}");
            let reach = place.distance(point) - 1e-6;
            moved += u32::from(reach > 0.0);
            for _ in 0..if reach > 0.0 { 300 } else { 0 } {
                let other = dice.point(Rect::new(point.x - reach, point.y - reach, 2.0 * reach, 2.0 * reach));
                assert!(
                    other.distance(point) > reach || !ground.fits(other, body),
                    "round {round}: {body:?} at {point:?} fits {other:?}, not only {place:?}"
                );
            }
        }
    }
    assert!(moved > 400, "{moved}");
}

#[test]
fn half_cells_answer_as_a_grid_does_where_things_just_touch() {
    let (mut dice, mut hits) = (Dice::new(3), 0);
    for _ in 0..150 {
        let cells: Vec<_> =
            (0..36).map(|_| Cell::from_symbol(b"......##7931"[dice.below(12) as usize].into()).unwrap()).collect();
        let grid = Grid::from_cells(6, 6, cells.clone(), GridLayout::square(16.0)).unwrap();
        let rasters = vec![ttang::collision::Raster {
            corner: Vec2::ZERO,
            cell_size: 16,
            rows: cells.chunks(6).map(<[_]>::to_vec).collect(),
        }];
        let map = map(Orientation::Orthogonal, 6, 6);
        let mut collider = TileCollider::new(&map, WallRules { rasters, ..WallRules::default() }).unwrap();
        let ground = collider.on(&map);
        for _ in 0..400 {
            let (from, to, body) = snapped(&mut dice, 96);
            let (expected, hit) = (grid.first_hit(from, to, body), ground.first_hit(from, to, body));
            let story =
                || format!("{body:?} from {from:?} to {to:?}: {hit:?}, not {expected:?}, in {}", crate::drawing(&grid));
            assert_eq!(hit.map(|hit| hit.started_inside()), expected.map(|hit| hit.started_inside()), "{}", story());
            let Some((hit, expected)) = hit.zip(expected).filter(|(hit, _)| !hit.started_inside()) else { continue };
            assert!(hit.position.distance(expected.position) < 1e-6 && hit.normal.dot(to - from) < 0.0, "{}", story());
            hits += 1;
        }
    }
    assert!(hits > 10_000, "{hits}");
}

/// Many of them run along the lines between cells and chunks, or through corners, and some all but do.
#[test]
fn long_rays_answer_as_a_grid_does_across_chunks() {
    let (mut dice, mut hits) = (Dice::new(6), 0);
    for (round, side) in [1, 16, 24, 49].into_iter().cycle().take(12).enumerate() {
        let mut cell = |_| if dice.below(25) > 0 { b'.' } else { b"####7931"[dice.below(8) as usize] };
        let cells: Vec<_> = (0..3600).filter_map(|nth| Cell::from_symbol(cell(nth).into())).collect();
        let (size, first) = (f64::from(side), [0, -30, -64][round / 4]);
        let corner = Vec2::new(1.0, 1.0) * (size * f64::from(first));
        let grid = Grid::from_cells(60, 60, cells.clone(), GridLayout { origin: corner, ..GridLayout::square(size) });
        let rows = cells.chunks(60).map(<[_]>::to_vec).collect();
        let rasters = vec![ttang::collision::Raster { corner, cell_size: side, rows }];
        let map = TileMap::new(MapConfig { infinite: true, ..MapConfig::new(side, side) }).unwrap();
        let rules = WallRules { rasters, cells: Some(CellRect::sized(first, first, 60, 60)), ..WallRules::default() };
        let (grid, mut collider) = (grid.unwrap(), TileCollider::new(&map, rules).unwrap());
        let ground = collider.on(&map);
        for _ in 0..4000 {
            let from = corner + Vec2::new(dice.below(121).into(), dice.below(121).into()) * (size / 2.0);
            let mut pace = || [-3.0, -1.0, -1.0, -1e-4, 0.0, 0.0, 1e-4, 1.0, 1.0, 2.0][dice.below(10) as usize];
            let to = from + Vec2::new(pace(), pace()) * (size * 48.0);
            let [expected, hit] = [&grid as &dyn Ground, &ground].map(|ground| ground.first_hit(from, to, Body::POINT));
            let gap = hit.map_or(-1.0, |hit| hit.distance) - expected.map_or(-1.0, |hit| hit.distance);
            assert!(gap.abs() < 1e-4, "round {round}, from {from:?} to {to:?}: {hit:?}, not {expected:?}");
            hits += u32::from(hit.is_some_and(|hit| hit.distance > 16.0 * size));
        }
    }
    assert!(hits > 5000, "{hits}");
}

#[test]
fn a_slope_of_tiles_has_no_seam() {
    let (mut dice, mut hits) = (Dice::new(4), 0);
    for rise in [0, 4, 8, 16] {
        // Each tile is the part of its cell that is below the line.
        let (mut map, mut tiles) = (map(Orientation::Orthogonal, 8, 12), Vec::new());
        map.add_tileset(1, Image::new(16 * 96, 16), &Sheet::new(16, 16)).unwrap();
        for ((column, row), id) in CellRect::sized(0, 0, 8, 12).positions().zip(1..) {
            let [left, right] = [column, column + 1].map(|x| f64::from((160 - rise * x - 16 * row).clamp(0, 16)));
            if left + right < 32.0 {
                tiles.push((
                    id,
                    TileWall::Shapes(vec![outline(&[(0.0, left), (16.0, right), (16.0, 16.0), (0.0, 16.0)], true)]),
                ));
                map.set(0, column, row, Tile(id)).unwrap();
            }
        }
        let outlines =
            vec![outline(&[(0.0, 160.0), (128.0, f64::from(160 - 8 * rise)), (128.0, 192.0), (0.0, 192.0)], true)];
        let mut whole = TileCollider::new(&map, WallRules { outlines, ..WallRules::default() }).unwrap();
        let mut tiled = TileCollider::new(&map, WallRules { layers: vec![0], tiles, ..WallRules::default() }).unwrap();
        let (whole, tiled) = (whole.on(&map), tiled.on(&map));
        let along = Vec2::new(16.0, f64::from(-rise));
        for _ in 0..20_000 {
            let (from, to, body) = snapped(&mut dice, 192);
            let (expected, hit) = (whole.first_hit(from, to, body), tiled.first_hit(from, to, body));
            let story = || format!("rise {rise}: {body:?} from {from:?} to {to:?}: {hit:?}, not {expected:?}");
            assert_eq!(hit.is_some(), expected.is_some(), "{}", story());
            let Some((hit, expected)) = hit.zip(expected) else { continue };
            assert!(hit.position.distance(expected.position) < 1e-6, "{}", story());
            if (12.0..116.0).contains(&hit.position.x) {
                assert!(hit.normal.distance(expected.normal) < 1e-9, "{}", story());
            }
            if hit.normal.y < 0.0 && (44.0..84.0).contains(&hit.position.x) {
                assert!(
                    [2.0, -2.0].iter().all(|&far| tiled.can_sweep(hit.position, hit.position + along * far, body)),
                    "{}",
                    story()
                );
                hits += 1;
            }
        }
    }
    assert!(hits > 1000, "{hits}");
}

#[test]
fn cells_of_any_size_fit_together_and_the_outside_is_wall() {
    let odd = Orientation::Hexagonal { stagger: Stagger::EvenColumns, side: 7 };
    for (orientation, (width, height)) in
        ORIENTATIONS.into_iter().chain([odd]).flat_map(|each| [(each, (32, 16)), (each, (25, 13))])
    {
        let mut map =
            TileMap::new(MapConfig { orientation, columns: 12, rows: 12, ..MapConfig::new(width, height) }).unwrap();
        map.add_tileset(1, Image::new(8, 8), &Sheet::new(8, 8)).unwrap();
        map.add_layer(LayerConfig::default()).unwrap();
        map.fill(0, CellRect::new(0, 4, 12, 9), Tile(1)).unwrap();
        let (mut collider, layout) = (solid(&map), map.layout());
        let ground = collider.on(&map);
        for (column, row) in CellRect::new(-2, -2, 14, 14).positions() {
            let is_open = (0..12).contains(&column) && ((0..4).contains(&row) || (9..12).contains(&row));
            assert_eq!(ground.is_open(layout.center(column, row)), is_open, "{orientation:?} at {column}, {row}");
        }
        let corners = |row: i32| (0..12).flat_map(move |column| layout.outline(column, row));
        assert!(
            corners(6).all(|corner| !ground.is_open(corner) || !(1..11).contains(&layout.cell_at(corner).0)),
            "{orientation:?}"
        );
        for (from, to) in corners(1).flat_map(|from| corners(11).map(move |to| (from, to))) {
            assert!(ground.first_hit(from, to, Body::POINT).is_some(), "{orientation:?} {width}: {from:?} to {to:?}");
        }
    }
}

#[test]
fn nothing_leaves_a_closed_line_but_a_ray_may_graze_one() {
    let room = [
        (16.0, 16.0),
        (48.0, 16.0),
        (48.0, 32.0),
        (64.0, 32.0),
        (80.0, 48.0),
        (80.0, 80.0),
        (16.0, 80.0),
        (16.0, 16.0),
    ];
    let lines = room.windows(2).map(|ends| outline(ends, false)).collect();
    let (map, mut dice, mut asked) = (map(Orientation::Orthogonal, 6, 6), Dice::new(5), 0);
    let inside = crate::twin::Twin(vec![outline(&room, true)]);
    for outlines in [vec![outline(&room, false)], lines] {
        let mut collider = TileCollider::new(&map, WallRules { outlines, ..WallRules::default() }).unwrap();
        let ground = collider.on(&map);
        assert!(ground.can_sweep(Vec2::new(2.0, 16.0), Vec2::new(90.0, 16.0), Body::POINT));
        for _ in 0..20_000 {
            let (from, to, body) = snapped(&mut dice, 96);
            if inside.clearance(from, Body::POINT) * inside.clearance(to, Body::POINT) < -0.01 {
                assert!(!ground.can_sweep(from, to, body), "{body:?} from {from:?} to {to:?}");
                asked += 1;
            }
        }
    }
    assert!(asked > 5000, "{asked}");
}

#[test]
fn a_hit_names_the_tile_whose_shape_it_is_and_other_shapes_by_index() {
    let mut map = map(Orientation::Orthogonal, 6, 6);
    map.set(1, 2, 4, Tile(4)).unwrap();
    let tiles = vec![(4, TileWall::Shapes(vec![Outline::of_cell(Cell::Blocked, Vec2::ZERO, Vec2::new(16.0, 48.0))]))];
    let outlines = vec![outline(&[(1.0, 1.0)], true), outline(&[(64.0, 0.0), (64.0, 16.0)], false)];
    let mut collider =
        TileCollider::new(&map, WallRules { layers: vec![1], tiles, outlines, ..WallRules::default() }).unwrap();
    let mut met =
        |y: f64| collider.on(&map).raycast((4.0, y), (200.0, y)).unwrap().map(|hit| (hit.surface, hit.column, hit.row));
    assert_eq!(met(40.0), Some((Surface::Tile { layer: 1, tile: 4 }, 2, 4)));
    assert_eq!(met(8.0), Some((Surface::Shape(1), 4, 0)));
    assert_eq!(met(20.0), Some((Surface::Edge, 6, 1)));
}

#[test]
fn a_query_builds_only_what_it_passes_and_memory_is_bounded() {
    let mut map = map(Orientation::Isometric, 1024, 1024);
    map.fill(0, CellRect::sized(0, 0, 1024, 1024), Tile(1)).unwrap();
    let mut collider = solid(&map);
    assert!(!collider.on(&map).is_open(map.layout().center(500, 500)));
    assert!(collider.cached_bytes() < 200_000);
    let mut most = 0;
    for (column, row) in CellRect::sized(0, 0, 100, 100).positions() {
        assert!(!collider.on(&map).is_open(map.layout().center(10 * column, 10 * row)));
        most = most.max(collider.cached_bytes());
    }
    assert!((TileCollider::MAX_CACHED_BYTES / 2..=TileCollider::MAX_CACHED_BYTES).contains(&most), "{most}");
}

#[test]
fn the_empty_stretches_of_an_endless_map_are_skipped() {
    let (mut map, far) = (map(Orientation::Orthogonal, 0, 0), 30_000_000);
    map.set(0, -far, -far, Tile(1)).unwrap();
    map.set(0, far, far, Tile(1)).unwrap();
    let mut collider = solid(&map);
    for body in [Body::POINT, Body::Circle(5.0), Body::Box(Vec2::new(4.0, 4.0))] {
        let hit = collider.on(&map).first_hit(Vec2::new(3.0, 0.0), Vec2::new(1e9 + 3.0, 1e9), body).unwrap();
        assert_eq!((hit.column, hit.row), (far, far), "{body:?}");
    }
    assert!(collider.on(&map).fits(Vec2::ZERO, Body::Circle(1e8)));
    assert!(collider.cached_bytes() < 1 << 20);
}
