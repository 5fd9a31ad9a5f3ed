//! The changes of grids and tile maps. An input has no checksum: the target adds the right one.
#![no_main]

use std::sync::LazyLock;

use ttang::geometry::{CellRect, PixelRect};
use ttang::grid::{Cell, Grid};
use ttang::pixels::Image;
use ttang::tiles::*;

#[expect(dead_code, reason = "only the checksum is needed")]
#[path = "../../crates/ttang/src/history/digest.rs"]
mod digest;

const LEVEL: CellRect = CellRect::new(0, 0, 20, 6);

static GRID: LazyLock<Grid> = LazyLock::new(|| Grid::new(40, 5, Cell::Open, Default::default()).unwrap());

/// Layer 0 is an IntGrid whose rules stack and shift tiles.
static MAP: LazyLock<TileMap> = LazyLock::new(|| {
    let mut map = TileMap::new(MapConfig::new(2, 2)).unwrap();
    map.add_tileset(1, Image::from_bytes(16, 16, vec![200; 1024]).unwrap(), &Sheet::new(2, 2)).unwrap();
    map.add_wang_set(WangSet::preset(WangPreset::Blob, &["wall"], 1)).unwrap();
    map.add_layer(LayerConfig::named("rock")).unwrap();
    map.define_int_grid(0, vec![IntGridEntry { value: 1, ..IntGridEntry::default() }]).unwrap();
    let moss = Rule { offset_x: (-3, 3), opacity: 0.5, rank: 1, breaks_on_match: false, ..Rule::new(vec![1], Tile(2)) };
    let rules = vec![moss, Rule::new(vec![1], Tile(1))];
    map.add_rules(0, RuleArea { cells: LEVEL, clip: Some(LEVEL.scaled(2)), rules, ..RuleArea::default() }).unwrap();
    map.fill_int_grid(0, CellRect::new(0, 4, 20, 6), 1).unwrap();
    map
});

libfuzzer_sys::fuzz_target!(init: write_corpus(), |input: &[u8]| {
    let bytes = [input, &digest::of_bytes(input).to_le_bytes()].concat();
    let (mut grid, mut map) = (GRID.clone(), MAP.clone());
    let (grid_before, map_before) = (grid.snapshot(), map.snapshot());
    if grid.apply_changes(&bytes).is_ok() {
        assert_eq!(grid.hash(), grid.clone().hash());
        grid.restore(&grid_before).unwrap();
    }
    if map.apply_changes(&bytes).is_ok() {
        assert_eq!(map.hash(), map.clone().hash());
        map.to_image(PixelRect::sized(-8, -8, 64, 32), 0..u32::MAX, 0).unwrap();
        edit(&mut map).ok();
        map.restore(&map_before).unwrap();
    }
    assert_eq!((grid.clone().hash(), map.clone().hash()), (grid_before.hash(), map_before.hash()));
});

fn edit(map: &mut TileMap) -> Result<(), TileError> {
    let layer = map.add_layer(LayerConfig::named("walls"))?;
    map.fill_wang(layer, CellRect::new(-2, -2, 3, 1), Some("wall"))?;
    map.place(layer, &Placed { rotation: 30.0, ..Placed::new(Tile(3), (1.5, 2.0)) })?;
    map.set(0, 3, 4, Tile::EMPTY)?;
    map.set_int_grid(0, 0, 0, 1)
}

fn write_corpus() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/changes");
    std::fs::create_dir_all(folder).unwrap();
    let (mut grid, mut map) = (GRID.clone(), MAP.clone());
    grid.set(30, 2, Cell::Blocked).unwrap();
    edit(&mut map).unwrap();
    let seeds = [grid.changes_since(&GRID.snapshot()).unwrap(), map.changes_since(&MAP.snapshot()).unwrap()];
    for (index, bytes) in seeds.iter().enumerate() {
        std::fs::write(format!("{folder}/seed-{index}"), &bytes[..bytes.len() - 8]).unwrap();
    }
}
