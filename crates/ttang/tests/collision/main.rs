//! Colliders and grids made from tile maps.

mod collider;
mod following;
mod grid;
mod ledges;
mod marks;
mod rounding;
mod scenes;
mod twin;

use ttang::collision::Outline;
use ttang::grid::Grid;
use ttang::pixels::Image;
use ttang::tiles::{LayerConfig, MapConfig, Orientation, Sheet, TileMap};

fn outline(points: &[(f64, f64)], closed: bool) -> Outline {
    Outline { points: points.iter().map(|&point| point.into()).collect(), closed }
}

/// Two layers of 16 px cells. Tiles 1 to 3 are 16 x 16, and tile 4 is 16 x 48.
fn map(orientation: Orientation, columns: u32, rows: u32) -> TileMap {
    let width = if orientation == Orientation::Isometric { 32 } else { 16 };
    let mut map = TileMap::new(MapConfig { orientation, columns, rows, ..MapConfig::new(width, 16) }).unwrap();
    map.add_tileset(1, Image::new(48, 16), &Sheet::new(16, 16)).unwrap();
    map.add_tileset(4, Image::new(16, 48), &Sheet::new(16, 48)).unwrap();
    (0..2).for_each(|_| drop(map.add_layer(LayerConfig::default())));
    map
}

fn drawing(grid: &Grid) -> String {
    (0..grid.rows()).map(|row| grid.row_text(row)).collect::<Vec<_>>().join(" ")
}
