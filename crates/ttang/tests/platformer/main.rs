//! The walker as a platformer's body. Most drawings are played on every ground that can hold them.

mod chaos;
mod jumps;
mod ladders;
mod one_way;
mod platforms;
mod slopes;

use ttang::body::{BodySize, Footing, Walker, WalkerConfig, WalkerStep};
use ttang::collision::{Mark, Outline, TileCollider, TileWall, WallRules};
use ttang::geometry::Vec2;
use ttang::grid::{Cell, CellKind, Grid, GridLayout, Legend, Side};
use ttang::pixels::Image;
use ttang::query::Ground;
use ttang::terrain::Terrain;
use ttang::tiles::{LayerConfig, MapConfig, Sheet, Tile, TileMap};

const FRAME: f64 = 1.0 / 60.0;
const SIZE: BodySize = BodySize { width: 10.0, height: 14.0 };
/// Tile ids count from 1 along this.
const SYMBOLS: &str = "#7931-H";

/// Plays a drawing of 16 px cells, in which `-` is one-way and `H` is a ladder. With neither, it is a terrain too.
fn on_each_ground(drawing: &str, mut play: impl FnMut(&dyn Ground)) {
    let rows: Vec<_> = drawing.split_whitespace().collect();
    let plain = CellKind::default();
    let kinds = [('-', CellKind { one_way: Some(Side::Top), ..plain }), ('H', CellKind { climb: true, ..plain })];
    let grid = Grid::from_rows_with(&rows, GridLayout::square(16.0), Legend::new(kinds).unwrap()).unwrap();
    play(&grid);

    let (columns, height) = (grid.columns(), grid.rows());
    let mut map = TileMap::new(MapConfig { columns, rows: height, ..MapConfig::new(16, 16) }).unwrap();
    map.add_tileset(1, Image::new(16 * 7, 16), &Sheet::new(16, 16)).unwrap();
    let layer = map.add_layer(LayerConfig::default()).unwrap();
    for (column, row) in grid.region().positions() {
        let id = SYMBOLS.find(grid.symbol(column, row)).map_or(0, |index| index as u32 + 1);
        map.set(layer, column, row, Tile(id)).unwrap();
    }
    let rule = |tiles| WallRules { tiles, layers_from: Some(0), ..WallRules::default() };
    let whole = |id| rule(vec![(id, TileWall::Cell(Cell::Blocked))]);
    let walls = (1..).zip(SYMBOLS.chars().filter_map(Cell::from_symbol).map(TileWall::Cell)).collect();
    let marks = vec![(Mark::OneWay(Side::Top), whole(6)), (Mark::Climb, whole(7))];
    play(&TileCollider::new(&map, WallRules { marks, ..rule(walls) }).unwrap().on(&map));

    if !drawing.contains(['-', 'H']) {
        play(&as_terrain(&grid));
    }
}

fn as_terrain(ground: &dyn Ground) -> Terrain {
    let (width, height) = (ground.bounds().width as u32, ground.bounds().height as u32);
    let is_solid = |at: u32| ground.covers(Vec2::new(f64::from(at % width) + 0.5, f64::from(at / width) + 0.501));
    let mut terrain =
        Terrain::from_mask(width, height, &(0..width * height).map(|at| is_solid(at).into()).collect::<Vec<_>>())
            .unwrap();
    terrain.set_edges(ground.edges());
    terrain
}

/// Plays polygons that are walls and lines that are one-way, in a map of 320 × 320.
fn on_shapes(walls: &[&[(f64, f64)]], one_way: &[&[(f64, f64)]], play: impl FnOnce(&dyn Ground)) {
    let rule = |shapes: &[&[(f64, f64)]], closed| {
        let outline =
            |points: &&[(f64, f64)]| Outline { points: points.iter().map(|&point| point.into()).collect(), closed };
        WallRules { outlines: shapes.iter().map(outline).collect(), ..WallRules::default() }
    };
    let map = TileMap::new(MapConfig { columns: 20, rows: 20, ..MapConfig::new(16, 16) }).unwrap();
    let marks = vec![(Mark::OneWay(Side::Top), rule(one_way, false))];
    play(&TileCollider::new(&map, WallRules { marks, ..rule(walls, true) }).unwrap().on(&map));
}

/// A walker with no aids, which jumps 40 px high and stands here.
fn standing(x: f64, y: f64) -> Walker {
    let (speed, gravity, jump_speed) = (90.0, 720.0, 240.0);
    let config = WalkerConfig { size: SIZE, speed, gravity, jump_speed, turn_at_walls: false, ..Default::default() };
    Walker { direction: 0.0, footing: Footing::Grounded, ..Walker::new((x, y), config) }
}

/// Steps it frame by frame, checking that it stays out of the ground, and gives each report.
fn play(walker: &mut Walker, ground: &dyn Ground, seconds: f64) -> Vec<WalkerStep> {
    let frame = |_| {
        let step = walker.step(ground, FRAME).unwrap();
        assert!(!step.rescued && !ground.overlaps_rect(walker.bounds()).unwrap(), "{walker:?}");
        step
    };
    (0..(seconds / FRAME).round() as u32).map(frame).collect()
}

#[track_caller]
fn assert_stands_at(walker: &Walker, y: f64) {
    assert!(walker.footing == Footing::Grounded && (walker.position.y - y).abs() < 1e-6, "not at {y}: {walker:?}");
}
