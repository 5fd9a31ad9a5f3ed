//! What a grid's rounding may and may not do.

use ttang::collision::{FlawKind, Outline, TileCollider, TileGrid, TileWall, WallRules};
use ttang::editing::Editor;
use ttang::geometry::{CellRect, Rect, Vec2};
use ttang::grid::Cell;
use ttang::level::{LevelDraft, LevelImage};
use ttang::nav::Navigator;
use ttang::query::Body;
use ttang::tiles::{Orientation, Tile};

use crate::scenes::Dice;
use crate::{drawing, map, outline};

fn block(x: f64, y: f64, width: f64, height: f64) -> Outline {
    Outline::of_cell(Cell::Blocked, Vec2::new(x, y), Vec2::new(width, height))
}

#[test]
fn a_thin_arm_of_a_thick_shape_is_a_wall() {
    let arm = [(0., 0.), (32., 0.), (32., 22.), (128., 22.), (128., 28.), (32., 28.), (32., 48.), (0., 48.)];
    let rules = WallRules { outlines: vec![outline(&arm, true)], ..WallRules::default() };
    let (_, grid) = TileGrid::new(&map(Orientation::Orthogonal, 8, 4), rules).unwrap();
    assert_eq!(drawing(&grid), "##...... ######## ##...... ........");
}

#[test]
fn what_a_chain_of_shapes_separates_stays_separate() {
    let mut dice = Dice::new(8);
    for round in 0..1500 {
        // Lines, slivers and triangles that touch end to end, from the left of the map to its right.
        let mut point = |x: f64| {
            let point = dice.point(Rect::new(x - 12.0, 64.0, 24.0, 64.0));
            if round % 3 == 0 { Vec2::new((point.x / 8.0).round(), (point.y / 8.0).round()) * 8.0 } else { point }
        };
        let joints: Vec<_> = [-16.0, 24.0, 56.0, 88.0, 144.0].map(&mut point).to_vec();
        let link = |ends: &[Vec2]| {
            let width = [0.0, 2.0, 24.0][dice.below(3) as usize];
            let apex = (ends[0] + ends[1]) * 0.5 + dice.point(Rect::new(-width, -width, 2.0 * width, 2.0 * width));
            Outline { points: vec![ends[0], apex, ends[1]], closed: width > 0.0 }
        };
        let (mut map, shapes): (_, Vec<_>) =
            (map(Orientation::Orthogonal, 8, 12), joints.windows(2).map(link).collect());
        map.set(0, 0, 0, Tile(1)).unwrap();
        let tiles = vec![(1, TileWall::Shapes(shapes[2..].to_vec()))];
        let (outlines, divisions) = (shapes[..2].to_vec(), 1 + dice.below(2) as u32);
        let (_, grid) =
            TileGrid::new(&map, WallRules { layers: vec![0], tiles, outlines, divisions, ..WallRules::default() })
                .unwrap();
        let (top, bottom) = (Vec2::new(60.0, 4.0), Vec2::new(60.0, 188.0));
        assert!(grid.is_open(top) && grid.is_open(bottom));
        assert!(!Navigator::default().connected(&grid, top, bottom, 0.0).unwrap(), "{shapes:?}: {}", drawing(&grid));
    }
}

#[test]
fn rounding_blocks_nothing_that_is_a_cell_from_every_shape() {
    let mut dice = Dice::new(9);
    for _ in 0..200 {
        let map = map(Orientation::Orthogonal, 12, 12);
        let outlines = [(60.0, 70.0), (120.0, 110.0)].map(|center| dice.star(center.into(), 50.0)).to_vec();
        let rules = WallRules { outlines, ..WallRules::default() };
        let (grid, mut collider) =
            (TileGrid::new(&map, rules.clone()).unwrap().1, TileCollider::new(&map, rules).unwrap());
        for center in grid.region().positions().map(|(column, row)| grid.cell_center(column, row)) {
            assert!(grid.is_open(center) || !collider.on(&map).fits(center, Body::Circle(16.0)), "{}", drawing(&grid));
        }
    }
}

#[test]
fn the_editor_and_a_map_round_a_triangle_alike_but_for_tips_that_would_leak() {
    let (mut dice, mut compared, mut closed) = (Dice::new(10), 0, 0);
    for _ in 0..300 {
        let points: Vec<_> = (0..3).map(|_| dice.point(Rect::new(0.0, 0.0, 256.0, 256.0))).collect();
        // A map's sliver blocks all the cells that it crosses.
        if (points[1] - points[0]).cross(points[2] - points[0]).abs() < 4000.0 {
            continue;
        }
        let mut editor = Editor::new(LevelDraft::new("cave", LevelImage::new(None, 256, 256), 16, 16).unwrap());
        editor.fill(Vec2::new(8.0, 8.0), Cell::Open).unwrap();
        editor.polygon(&points, Cell::Blocked, true).unwrap();
        let rules = WallRules { outlines: vec![Outline { points, closed: true }], ..WallRules::default() };
        let (_, grid) = TileGrid::new(&map(Orientation::Orthogonal, 16, 16), rules).unwrap();
        let differ: Vec<_> =
            grid.cells().iter().zip(editor.draft().grid.cells()).filter(|(ours, its)| ours != its).collect();
        assert!(differ.iter().all(|(ours, _)| **ours == Cell::Blocked), "{}", drawing(&grid));
        closed += differ.len();
        compared += 1;
    }
    assert!(compared > 150 && closed < 4 * compared, "{closed} cells in {compared}");
}

#[test]
fn flaws_are_found_where_rounding_matters_and_nowhere_else() {
    let kinds = |outlines: &[Outline], divisions| {
        let map = map(Orientation::Orthogonal, 12, 12);
        let rules = WallRules {
            outlines: outlines.to_vec(),
            divisions,
            cells: Some(CellRect::sized(0, 0, 12, 12)),
            ..WallRules::default()
        };
        TileGrid::new(&map, rules).unwrap().0.flaws(&map).iter().map(|flaw| flaw.kind).collect::<Vec<_>>()
    };
    for depth in [16.0, 96.0] {
        let door = [block(0.0, 48.0, 90.0, depth), block(102.0, 48.0, 90.0, depth)];
        assert!(kinds(&door, 1).contains(&FlawKind::Closed));
        assert_eq!(kinds(&door, 3), []);
    }
    assert_eq!(kinds(&[block(16.0, 56.0, 32.0, 8.0), block(16.0, 64.0, 32.0, 16.0)], 1), [FlawKind::Thickened]);
    assert_eq!(kinds(&[block(17.0, 47.0, 62.0, 35.0)], 1), []);
}
