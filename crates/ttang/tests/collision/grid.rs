//! Grids made from tile maps.

use proptest::prelude::*;
use ttang::collision::{Outline, Raster, TileGrid, TileWall, WallRules};
use ttang::geometry::{CellRect, Vec2};
use ttang::grid::Cell;
use ttang::pixels::{Image, Rgba};
use ttang::tiles::{Frame, LayerStyle, Orientation, Sheet, Stagger, Tile, TileStyle};

use crate::{drawing, map, outline};

/// `points` are in cells, and `expected` has a word for each row.
#[track_caller]
fn check_outline(points: &[(f64, f64)], closed: bool, expected: &str) {
    let map = map(Orientation::Orthogonal, expected.find(' ').unwrap() as u32, expected.split(' ').count() as u32);
    let outlines = vec![outline(points, closed).map(&|point| point * 16.0)];
    assert_eq!(drawing(&TileGrid::new(&map, WallRules { outlines, ..WallRules::default() }).unwrap().1), expected);
}

#[test]
fn slopes_become_half_cells() {
    check_outline(&[(0.0, 3.0), (3.0, 0.0), (3.0, 3.0)], true, "..7 .7# 7##");
    check_outline(&[(1.0, 0.0), (2.0, 1.0), (1.0, 2.0), (0.0, 1.0)], true, "79 13");
}

#[test]
fn a_flat_half_is_blocked_and_is_no_slope() {
    check_outline(&[(0.0, 0.5), (2.0, 0.5), (2.0, 1.0), (0.0, 1.0)], true, "## ..");
}

#[test]
fn a_slight_overshoot_blocks_nothing_more() {
    check_outline(&[(0.9, -0.1), (2.2, -0.1), (2.2, 1.1), (0.9, 1.1)], true, ".#. ...");
    check_outline(&[(0.0, -5.0), (3.0, -5.0), (3.0, 0.3), (0.0, 0.3)], true, "... ...");
}

#[test]
fn thin_walls_and_lines_do_not_vanish() {
    check_outline(&[(-0.02, 0.99), (3.02, 0.99), (3.02, 1.2), (-0.02, 1.2)], true, ".... ###. ....");
    check_outline(&[(1.2, 0.2), (1.4, 0.2), (1.4, 0.4)], true, ".#. ...");
    check_outline(&[(1.0, 0.0), (1.0, 2.0), (3.0, 2.0)], false, ".#. .## ...");
    check_outline(&[(0.0, 0.0), (3.0, 3.0)], false, "#.. .#. ..#");
}

#[test]
fn picture_and_shape_turn_together_in_all_eight_ways() {
    for (width, height) in [(16, 16), (32, 16), (16, 48)] {
        // An L with a slanted foot, which no flip maps onto itself.
        let (w, h) = (f64::from(width), f64::from(height));
        let shape =
            outline(&[(0.0, 0.0), (4.0, 0.0), (4.0, h - 4.0), (w - 8.0, h - 4.0), (w - 4.0, h), (0.0, h)], true);
        let mut picture = Image::new(width, height);
        for ((x, y), pixel) in picture.bounds().positions().zip(picture.pixels_mut()) {
            let (x, y) = (f64::from(x) + 0.5, f64::from(y) + 0.5);
            *pixel = Rgba([if x < 4.0 || (y > h - 4.0 && x - y < w - 4.0 - h) { 255 } else { 0 }; 4]);
        }
        for flips in 0..8 {
            let mut map = map(Orientation::Orthogonal, 5, 5);
            map.add_tileset(9, picture.clone(), &Sheet::new(width, height)).unwrap();
            map.set(0, 1, 3, Tile(9 | flips << 29)).unwrap();
            let tiles = vec![(9, TileWall::Shapes(vec![shape.clone()]))];
            let rules = WallRules { layers: vec![0], tiles, divisions: 4, ..WallRules::default() };
            let (tiles, grid) = TileGrid::new(&map, rules).unwrap();
            assert_eq!(tiles.rounding().cells, 0);
            let drawn = map.to_image(map.frame(), 0..2, 0).unwrap();
            for ((x, y), pixel) in drawn.bounds().positions().zip(drawn.pixels()) {
                let at = |dx: f64| grid.is_open(Vec2::new(f64::from(x) + dx, f64::from(y) + 0.5));
                assert!(at(0.3) != at(0.7) || at(0.3) == (pixel.0[3] == 0), "flips {flips} at ({x}, {y})");
            }
        }
    }
}

#[test]
fn a_half_cell_tile_flips() {
    let mut map = map(Orientation::Orthogonal, 4, 1);
    let tiles = [1, 1 | Tile::FLIP_X, 1 | Tile::FLIP_Y, 1 | Tile::FLIP_X | Tile::FLIP_Y].map(Tile);
    map.set_tiles(0, CellRect::sized(0, 0, 4, 1), &tiles).unwrap();
    let rules =
        WallRules { layers: vec![0], tiles: vec![(1, TileWall::Cell(Cell::OpenNorthWest))], ..WallRules::default() };
    assert_eq!(drawing(&TileGrid::new(&map, rules).unwrap().1), "7913");
}

#[test]
fn tiles_and_collision_share_one_origin_at_negative_places() {
    let mut map = map(Orientation::Orthogonal, 0, 0);
    map.set(0, -3, -20, Tile(1)).unwrap();
    let (_, grid) = TileGrid::new(&map, WallRules { solid_layers: vec![0], ..WallRules::default() }).unwrap();
    assert_eq!(grid.origin(), Vec2::new(map.frame().x0.into(), map.frame().y0.into()));
    assert!(!grid.is_open(map.layout().center(-3, -20)) && grid.is_open(map.layout().center(-4, -20)));
}

#[test]
fn an_isometric_grid_is_in_tile_space() {
    let mut map = map(Orientation::Isometric, 3, 2);
    map.set(0, 2, 0, Tile(1)).unwrap();
    let outlines = vec![Outline { points: map.layout().outline(0, 1), closed: true }];
    let (tiles, grid) =
        TileGrid::new(&map, WallRules { solid_layers: vec![0], outlines, ..WallRules::default() }).unwrap();
    assert_eq!(drawing(&grid), "..# #..");
    assert_eq!(tiles.space().to_grid(map.layout().center(2, 0)), grid.cell_center(2, 0));
    assert_eq!(tiles.space().to_map(grid.cell_center(0, 1)), map.layout().center(0, 1));
}

#[test]
fn staggered_and_hexagonal_maps_are_refused_by_name() {
    let stagger = Stagger::OddRows;
    for (orientation, name) in
        [(Orientation::Staggered(stagger), "staggered"), (Orientation::Hexagonal { stagger, side: 8 }, "hexagonal")]
    {
        assert!(TileGrid::new(&map(orientation, 2, 2), WallRules::default()).unwrap_err().to_string().contains(name));
    }
}

#[test]
fn it_follows_a_layer_that_is_moved_shifted_or_removed() {
    let mut map = map(Orientation::Orthogonal, 3, 1);
    map.set(0, 0, 0, Tile(1)).unwrap();
    let (mut tiles, mut grid) =
        TileGrid::new(&map, WallRules { solid_layers: vec![0], ..WallRules::default() }).unwrap();
    map.move_layer(0, 1).unwrap();
    map.set_style(1, LayerStyle { offset: Vec2::new(32.0, 0.0), ..LayerStyle::default() }).unwrap();
    tiles.update(&map, &mut grid);
    assert_eq!(drawing(&grid), "..#");
    map.remove_layer(1).unwrap();
    tiles.update(&map, &mut grid);
    assert_eq!(drawing(&grid), "...");
}

#[test]
fn walls_lie_where_a_layer_is_drawn_when_its_offset_is_no_whole_pixel() {
    let mut map = map(Orientation::Orthogonal, 2, 1);
    map.set(0, 0, 0, Tile(1)).unwrap();
    map.set_style(0, LayerStyle { offset: Vec2::new(0.4, 0.0), ..LayerStyle::default() }).unwrap();
    let rules = WallRules { solid_layers: vec![0], divisions: 16, ..WallRules::default() };
    assert_eq!(TileGrid::new(&map, rules).unwrap().0.rounding().cells, 0);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn following_edits_equals_a_fresh_grid(
        edits in prop::collection::vec((0..2usize, -2..9, -2..9, 1..3u32, 0..5u32, 0..8u32, any::<bool>()), 1..40),
        divisions in 1..4u32,
        isometric: bool,
    ) {
        let mut map = map(if isometric { Orientation::Isometric } else { Orientation::Orthogonal }, 7, 7);
        let spire = TileWall::Shapes(vec![outline(&[(0.0, 48.0), (16.0, 0.0), (16.0, 48.0)], true)]);
        let tiles = vec![(2, TileWall::Cell(Cell::OpenSouthWest)), (3, TileWall::Cell(Cell::Open)), (4, spire)];
        let rules = WallRules { solid_layers: vec![0], layers: vec![1], tiles, layer_tiles: vec![(1, 1, Cell::OpenNorthEast)], divisions, ..WallRules::default() };
        let (mut tiles, mut grid) = TileGrid::new(&map, rules.clone()).unwrap();
        for (layer, column, row, side, id, flips, looks) in edits {
            let tile = if id == 0 { Tile::EMPTY } else { Tile(id | flips << 29) };
            map.fill(layer, CellRect::sized(column, row, side, side), tile).unwrap();
            if looks {
                tiles.update(&map, &mut grid);
                prop_assert_eq!(drawing(&grid), drawing(&TileGrid::new(&map, rules.clone()).unwrap().1));
            }
        }
    }

    #[test]
    fn a_raster_equals_an_outline_for_each_of_its_cells(
        rows in prop::collection::vec("[.#][.#7931]{0,6}", 1..6),
        (x, y) in (-2..3, -2..3),
        (cell_size, divisions) in prop::sample::select(&[(16, 1), (8, 2), (32, 1), (16, 3)][..]),
        shift in prop::sample::select(&[0.0, 4.0][..]),
    ) {
        let (corner, side) = (Vec2::new(f64::from(x) * 16.0 + shift, f64::from(y) * 16.0), f64::from(cell_size));
        let rows: Vec<Vec<_>> = rows.iter().map(|row| row.chars().filter_map(Cell::from_symbol).collect()).collect();
        let mut outlines = Vec::new();
        for (cells, row) in rows.iter().zip(0..) {
            for (&cell, column) in cells.iter().zip(0..) {
                let own = corner + Vec2::new(f64::from(column), f64::from(row)) * side;
                outlines.push(Outline::of_cell(cell, own, Vec2::new(side, side)));
            }
        }
        let grid = |rules| drawing(&TileGrid::new(&map(Orientation::Orthogonal, 6, 6), WallRules { divisions, ..rules }).unwrap().1);
        let rasters = vec![Raster { corner, cell_size, rows }];
        prop_assert_eq!(grid(WallRules { rasters, ..WallRules::default() }), grid(WallRules { outlines, ..WallRules::default() }));
    }

    #[test]
    fn a_triangle_blocks_the_cells_inside_it_and_none_outside(corners in prop::array::uniform3((-3.0..11.0, -3.0..11.0))) {
        let triangle = outline(&corners, true);
        let rules = WallRules { outlines: vec![triangle.map(&|point| point * 16.0)], ..WallRules::default() };
        let (_, grid) = TileGrid::new(&map(Orientation::Orthogonal, 8, 8), rules).unwrap();
        let [a, b, c] = corners.map(Vec2::from);
        let turn = (b - a).cross(c - a).signum();
        for (column, row) in grid.region().positions() {
            let center = Vec2::new(f64::from(column) + 0.5, f64::from(row) + 0.5);
            let depths = [(a, b), (b, c), (c, a)].map(|(from, to)| turn * (to - from).cross(center - from) / from.distance(to));
            let depth = depths.into_iter().fold(f64::MAX, f64::min);
            prop_assert!(depth < 0.71 || grid.get(column, row) == Cell::Blocked);
            prop_assert!(depth > -1.0 || grid.get(column, row) == Cell::Open);
        }
    }

    #[test]
    fn nothing_crosses_a_line_that_spans_the_map(left in 1.0..7.0, middle in (1.0..7.0, 1.0..7.0), right in 1.0..7.0) {
        let line = outline(&[(0.0, left), middle, (8.0, right)], false).map(&|point| point * 16.0);
        let rules = WallRules { outlines: vec![line], ..WallRules::default() };
        let (_, grid) = TileGrid::new(&map(Orientation::Orthogonal, 8, 8), rules).unwrap();
        let (top, bottom) = (grid.cell_center(0, 0), grid.cell_center(0, 7));
        prop_assert!(!ttang::nav::Navigator::default().connected(&grid, top, bottom, 0.0).unwrap(), "{}", drawing(&grid));
    }
}

#[test]
fn a_shape_follows_its_tile_when_that_is_given_another_size_or_offset() {
    let mut map = map(Orientation::Orthogonal, 3, 3);
    map.set(0, 0, 2, Tile(1)).unwrap();
    let top = outline(&[(0.0, 0.0), (16.0, 0.0), (16.0, 16.0), (0.0, 16.0)], true);
    let rules = WallRules { layers: vec![0], tiles: vec![(1, TileWall::Shapes(vec![top]))], ..WallRules::default() };
    let (mut tiles, mut grid) = TileGrid::new(&map, rules).unwrap();
    for (height, offset, expected) in
        [(48, (0, 0), "#.. ... ..."), (48, (32, 16), "... ..# ..."), (16, (0, 0), "... ... #..")]
    {
        let style = TileStyle { offset, ..TileStyle::default() };
        map.add_tileset(1, Image::new(16, height), &Sheet { style, ..Sheet::new(16, height) }).unwrap();
        tiles.update(&map, &mut grid);
        assert_eq!(drawing(&grid), expected);
    }
}

#[test]
fn a_new_picture_or_animation_of_the_same_size_leaves_the_grid_alone() {
    let mut map = map(Orientation::Orthogonal, 2, 1);
    map.fill(0, CellRect::sized(0, 0, 2, 1), Tile(1)).unwrap();
    let (mut tiles, mut grid) =
        TileGrid::new(&map, WallRules { solid_layers: vec![0], ..WallRules::default() }).unwrap();
    grid.set(1, 0, Cell::Open).unwrap();
    map.add_tileset(1, Image::new(16, 16), &Sheet::new(16, 16)).unwrap();
    map.animate(1, &[1, 4].map(|id| Frame { id, duration: 100 })).unwrap();
    tiles.update(&map, &mut grid);
    assert_eq!(drawing(&grid), "#.");
}

#[test]
fn a_cell_set_in_the_grid_lasts_until_the_tiles_change_that_cell() {
    let mut map = map(Orientation::Orthogonal, 3, 1);
    let (mut tiles, mut grid) =
        TileGrid::new(&map, WallRules { solid_layers: vec![0], ..WallRules::default() }).unwrap();
    grid.set(1, 0, Cell::Blocked).unwrap();
    for (row, expected) in [([1, 0, 1], "###"), ([0, 0, 0], ".#."), ([0, 1, 0], ".#."), ([0, 0, 0], "...")] {
        (0..).zip(row).for_each(|(column, id)| map.set(0, column, 0, Tile(id)).unwrap());
        tiles.update(&map, &mut grid);
        assert_eq!(drawing(&grid), expected);
    }
}
