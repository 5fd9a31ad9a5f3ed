//! Floors, one-way edges, ladders, sight and costs.

use ttang::collision::{Mark, TileCollider, TileGrid, TileWall, WallRules};
use ttang::geometry::{Rect, Vec2};
use ttang::grid::{Cell, CellKind, Grid, GridLayout, Legend, Side};
use ttang::pixels::Image;
use ttang::query::Ground;
use ttang::tiles::{LayerConfig, MapConfig, Orientation, Sheet, Tile, TileMap};
use ttang::vision::{Viewer, visibility_polygon};

use crate::scenes::{Dice, ORIENTATIONS};
use crate::{drawing, map, outline};

/// The symbol of each tile id from 1.
const SYMBOLS: &str = ".#-]_[How~";

fn only(id: u32) -> WallRules {
    WallRules { tiles: vec![(id, TileWall::Cell(Cell::Blocked))], layers_from: Some(0), ..WallRules::default() }
}

/// Rules that give each tile the meaning that `legend` gives its symbol.
pub fn rules() -> WallRules {
    let sides = Side::ALL.map(Mark::OneWay).into_iter();
    let marks = sides.chain([Mark::Climb, Mark::SeeThrough, Mark::Opaque]).zip((3..).map(only)).collect();
    // The wall rule takes platforms and ladders too.
    let tiles = (2..=8).map(|id| (id, TileWall::Cell(Cell::Blocked))).collect();
    WallRules { tiles, marks, tile_costs: vec![(10, 4.0)], ..only(2) }
}

pub fn legend() -> Legend {
    let plain = CellKind::default();
    let sides = Side::ALL.map(|side| CellKind { one_way: Some(side), ..plain });
    let others = [
        CellKind { climb: true, ..plain },
        CellKind { see_through: true, ..Cell::Blocked.into() },
        CellKind { opaque: true, ..plain },
        CellKind { cost: 4.0, ..plain },
    ];
    Legend::new(SYMBOLS.chars().skip(2).zip(sides.into_iter().chain(others))).unwrap()
}

fn tile(symbol: char) -> Tile {
    Tile(1 + SYMBOLS.find(symbol).unwrap() as u32)
}

/// The same drawing, in cells of 16, as a map and as a grid.
pub fn drawn(rows: &[impl AsRef<str>]) -> (TileMap, Grid) {
    let grid = Grid::from_rows_with(rows, GridLayout::square(16.0), legend()).unwrap();
    let config = MapConfig { columns: grid.columns(), rows: grid.rows(), ..MapConfig::new(16, 16) };
    let mut map = TileMap::new(config).unwrap();
    map.add_tileset(1, Image::new(160, 16), &Sheet::new(16, 16)).unwrap();
    map.add_layer(LayerConfig::default()).unwrap();
    grid.region().positions().for_each(|(x, y)| map.set(0, x, y, tile(grid.symbol(x, y))).unwrap());
    (map, grid)
}

fn edges(ground: &dyn Ground) -> Vec<[f64; 4]> {
    let mut found = Vec::new();
    ground.each_one_way(ground.bounds(), &mut |a, b| found.push([a.x, a.y, b.x, b.y]));
    found.sort_by(|a, b| a.partial_cmp(b).unwrap());
    found
}

fn seen_area(ground: &dyn Ground, position: Vec2) -> f64 {
    let corners = visibility_polygon(ground, &Viewer { position, range: 1000.0, cone: None }).unwrap();
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, &b)| a.cross(b) / 2.0).sum()
}

#[test]
fn a_collider_and_a_tile_grid_agree_with_a_legend_through_edits() {
    let mut dice = Dice::new(1);
    let (mut map, mut twin) = drawn(&vec![".".repeat(20); 18]);
    let mut collider = TileCollider::new(&map, rules()).unwrap();
    let (mut tiles, mut grid) = TileGrid::new(&map, rules()).unwrap();
    let mut views = 0;
    for _ in 0..120 {
        let mut cursor = Default::default();
        collider.on(&map).change_log().since(&mut cursor);
        let (x, y, symbol) = (dice.below(20), dice.below(18), SYMBOLS.as_bytes()[dice.below(10) as usize].into());
        let is_edit = twin.symbol(x, y) != symbol;
        map.set(0, x, y, tile(symbol)).unwrap();
        twin.set_symbol(x, y, symbol).unwrap();
        tiles.update(&map, &mut grid);
        assert_eq!(drawing(&grid), drawing(&twin));

        let ground = collider.on(&map);
        assert!(!is_edit || !ground.change_log().is_current(&cursor));
        let mut ladders = Vec::new();
        ground.each_climbable(ground.bounds(), &mut |ladder| ladders.push(ladder));
        let all = edges(&ground);
        for (x, y) in twin.region().positions() {
            let (kind, center) = (twin.kind(x, y), twin.cell_center(x, y));
            assert_eq!((ground.is_open(center), ground.hides(center)), (twin.is_open(center), twin.hides(center)));
            assert_eq!(
                (ground.cost_at(center), ladders.iter().any(|own| own.contains(center))),
                (kind.cost, kind.climb)
            );
            let corners =
                [(-8.0, -8.0), (8.0, -8.0), (8.0, 8.0), (-8.0, 8.0)].map(|corner| center + Vec2::from(corner));
            for side in Side::ALL {
                let (a, b) = (corners[side as usize], corners[(side as usize + 1) % 4]);
                assert_eq!(all.contains(&[a.x, a.y, b.x, b.y]), kind.one_way == Some(side));
            }
        }
        let eye = dice.point(twin.bounds());
        if twin.kind(twin.cell_at(eye).0, twin.cell_at(eye).1).sight() == Cell::Open {
            assert!((seen_area(&ground, eye) - seen_area(&twin, eye)).abs() < 0.01);
            views += 1;
        }
    }
    assert!(views > 80);
}

#[test]
fn a_viewer_in_opaque_tiles_sees_out_but_not_through_walls() {
    let (map, _) = drawn(&["..ww#.."]);
    let area = seen_area(&TileCollider::new(&map, rules()).unwrap().on(&map), Vec2::new(56.0, 8.0));
    assert_eq!(area, 64.0 * 16.0);
}

#[test]
fn under_a_floor_rule_a_cell_is_open_if_any_of_its_tiles_matches() {
    for orientation in ORIENTATIONS {
        let (mut dice, mut map) = (Dice::new(2), map(orientation, 19, 20));
        let rules = WallRules { marks: vec![(Mark::Floor, only(1))], ..only(3) };
        let mut collider = TileCollider::new(&map, rules.clone()).unwrap();
        let mut rounded = TileGrid::new(&map, rules).ok();
        for _ in 0..12 {
            for _ in 0..[1, 150][dice.below(2) as usize] {
                map.set(dice.below(2) as usize, dice.below(19), dice.below(20), Tile(dice.below(4) as u32)).unwrap();
            }
            rounded.iter_mut().for_each(|(tiles, grid)| tiles.update(&map, grid));
            let ground = collider.on(&map);
            for (x, y) in (0..19).flat_map(|x| (0..20).map(move |y| (x, y))) {
                let has = |id| map.layers().iter().any(|layer| layer.get(x, y) == Tile(id));
                assert_eq!(ground.is_open(map.layout().center(x, y)), has(1) && !has(3), "{orientation:?} {x} {y}");
                assert!(rounded.iter().all(|(_, grid)| (grid.get(x, y) == Cell::Open) == (has(1) && !has(3))));
            }
        }
    }
}

#[test]
fn a_floor_opens_under_outlines_and_sight_passes_see_through_cells_beside_it() {
    let (map, _) = drawn(&[".o.##~~"]);
    let room = outline(&[(80.0, 0.0), (100.0, 0.0), (100.0, 16.0), (80.0, 16.0)], true);
    let marks = vec![(Mark::Floor, WallRules { outlines: vec![room], ..only(1) }), (Mark::SeeThrough, only(8))];
    let rules = WallRules { marks, ..WallRules::default() };
    assert_eq!(drawing(&TileGrid::new(&map, rules.clone()).unwrap().1), ".o.##.#");
    let mut collider = TileCollider::new(&map, rules).unwrap();
    let ground = collider.on(&map);
    assert_eq!(ground.raycast((8.0, 8.0), (99.0, 8.0)).unwrap().map(|hit| (hit.distance, hit.column)), Some((8.0, 1)));
    assert_eq!(seen_area(&ground, Vec2::new(8.0, 8.0)), 48.0 * 16.0);
}

#[test]
fn a_one_way_shape_gives_its_upper_edges_however_it_is_flipped_and_leaves_the_others_solid() {
    let mut map = map(Orientation::Orthogonal, 3, 1);
    let ramp = outline(&[(0.0, 8.0), (16.0, 0.0), (16.0, 8.0)], true);
    let post = outline(&[(6.0, 10.0), (10.0, 10.0), (10.0, 16.0), (6.0, 16.0)], true);
    let rope = outline(&[(48.0, 3.0), (32.0, 5.0)], false);
    let shaped =
        |shapes| WallRules { tiles: vec![(1, TileWall::Shapes(shapes))], outlines: vec![rope.clone()], ..only(1) };
    let marks = vec![(Mark::OneWay(Side::Top), shaped(vec![ramp.clone()]))];
    map.set(0, 0, 0, Tile(1)).unwrap();
    map.set(0, 1, 0, Tile(1 | Tile::FLIP_X)).unwrap();
    let mut collider = TileCollider::new(&map, WallRules { marks, ..shaped(vec![ramp, post]) }).unwrap();
    let ground = collider.on(&map);
    assert_eq!(edges(&ground), [[0.0, 8.0, 16.0, 0.0], [16.0, 0.0, 32.0, 8.0], [32.0, 5.0, 48.0, 3.0]]);
    assert!(!ground.overlaps_rect(Rect::new(0.0, 0.0, 48.0, 10.0)).unwrap() && !ground.is_open((8.0, 12.0)));
}

#[test]
fn the_front_layer_gives_the_cost_and_an_infinite_one_is_a_wall() {
    let mut map = map(Orientation::Orthogonal, 4, 1);
    [(0, 0, 1), (0, 1, 1), (1, 1, 2), (1, 2, 3)]
        .into_iter()
        .for_each(|(layer, x, id)| map.set(layer, x, 0, Tile(id)).unwrap());
    let rules = |cost| WallRules { tile_costs: vec![(1, 5.0), (2, 0.5), (3, cost)], ..WallRules::default() };
    let mut collider = TileCollider::new(&map, rules(f64::INFINITY)).unwrap();
    let ground = collider.on(&map);
    assert_eq!([0, 1, 3].map(|x| ground.cell_cost(x, 0)), [5.0, 0.5, 1.0]);
    assert!(ground.cost_range() == (0.5, 5.0) && !ground.is_open((40.0, 8.0)));
    for cost in [0.0, -1.0, f64::NAN, 1e7] {
        assert!(collider.set_rules(&map, rules(cost)).is_err() && TileGrid::new(&map, rules(cost)).is_err());
    }
    collider.set_rules(&map, rules(2.0)).unwrap();
    assert_eq!(collider.on(&map).cost_at(Vec2::new(40.0, 8.0)), 2.0);
    let many = WallRules { tile_costs: (1..100).map(|id| (id, id.into())).collect(), ..WallRules::default() };
    assert!(TileGrid::new(&map, many).unwrap_err().to_string().contains("98 kinds"));
}

#[test]
fn new_rules_keep_the_cells_that_the_game_set() {
    let (map, _) = drawn(&["#-H.."]);
    let (mut tiles, mut grid) = TileGrid::new(&map, only(2)).unwrap();
    grid.set(4, 0, Cell::Blocked).unwrap();
    tiles.set_rules(&map, rules(), &mut grid).unwrap();
    assert_eq!(drawing(&grid), "#-H.#");
}
