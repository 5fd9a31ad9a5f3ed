use ttang::geometry::{CellRect, Rect, Vec2};
use ttang::tiles::*;

use crate::scene::*;

#[test]
fn picking_gives_the_cell_whose_outline_holds_the_point() {
    let dice = &mut Dice::new(9);
    for orientation in orientations(10) {
        for (width, height) in [(64, 32), (14, 12), (20, 60)] {
            let map = TileMap::new(MapConfig { orientation, rows: 7, ..MapConfig::new(width, height) }).unwrap();
            for (column, row) in CellRect::new(-4, -4, 4, 4).positions() {
                let (center, corners) = (map.layout().center(column, row), map.layout().outline(column, row));
                assert_eq!(corners.len(), if matches!(orientation, Orientation::Hexagonal { .. }) { 6 } else { 4 });
                for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                    let edge = from + (to - from) * (f64::from(dice.roll(0, 100)) / 100.0) - center;
                    assert_eq!(map.layout().cell_at(center + edge * 0.999), (column, row), "{orientation:?}");
                    assert_ne!(map.layout().cell_at(center + edge * 1.001), (column, row), "{orientation:?}");
                }
            }
        }
    }
}

#[test]
fn isometric_cells_lie_where_tiled_puts_them() {
    let config = MapConfig { orientation: Orientation::Isometric, columns: 5, rows: 3, ..MapConfig::new(64, 32) };
    let layout = *TileMap::new(config).unwrap().layout();
    assert_eq!(layout.cell_bounds(0, 2), Rect::new(0.0, 32.0, 64.0, 32.0));
    assert_eq!(layout.project(Vec2::new(4.5, -1.5)), layout.center(4, -2));
}

#[test]
fn points_beyond_any_cell_do_no_harm() {
    for orientation in orientations(8) {
        let map = map_of(MapConfig { orientation, ..MapConfig::new(16, 16) }, [drawing("a")]);
        for value in [f64::NAN, f64::INFINITY, -1e300, 1e18] {
            let (column, row) = map.layout().cell_at(Vec2::new(value, value));
            assert_eq!(
                (map.layers()[0].get(column, row), map.pick(Vec2::new(value, value), 0..9, 0)),
                (Tile::EMPTY, None)
            );
        }
    }
}

#[test]
fn a_tree_is_picked_by_its_crown() {
    let mut map = map_of(MapConfig::new(3, 1), [drawing("ggg"), drawing("ttt .t. .t.")]);
    let trees = map.add_layer(LayerConfig::default()).unwrap();
    map.fill(0, CellRect::new(-1, -3, 0, 0), Tile(1)).unwrap();
    map.set(trees, -1, -1, Tile(2)).unwrap();
    let picked = |x, y| map.pick(Vec2::new(x, y), 0..9, 0).map(|drawn| (drawn.layer, drawn.place));
    assert_eq!(picked(-2.5, -2.5), Some((trees, Place::Cell(-1, -1))));
    assert_eq!(map.pick(Vec2::new(-2.5, -2.5), 0..1, 0).map(|drawn| drawn.layer), Some(0));
    assert_eq!(picked(-2.5, -1.5), Some((0, Place::Cell(-1, -2))));
    assert_eq!(picked(0.5, -1.5), None);
}

#[test]
fn tall_tiles_are_listed_by_where_they_stand() {
    let config = MapConfig { render_order: RenderOrder::RightUp, ..MapConfig::new(2, 2) };
    let mut map = map_of(config, [drawing("ab cd ef gh ij kl")]);
    map.set_tiles(0, CellRect::new(0, -1, 1, 2), &[Tile(1), Tile::EMPTY, Tile(1 | Tile::FLIP_X)]).unwrap();
    map.set(0, 0, 9, Tile(1)).unwrap();
    map.place(0, &Placed::new(Tile(1), (1.0, -5.0))).unwrap();
    let list = map.depth_sorted(0, Rect::new(0.0, -1.5, 2.0, 1.0), 0).unwrap();
    let order: Vec<_> = list.iter().map(|drawn| (drawn.place, drawn.depth)).collect();
    assert_eq!(order, [(Place::Cell(0, -1), 0.0), (Place::Placed(0), 1.0), (Place::Cell(0, 1), 4.0)]);
    assert_eq!((list[2].bounds.y0, map.picture(0, list[2].picture).unwrap()), (-2, drawing("ba dc fe hg ji lk")));
}
