use ttang::collision::TileGrid;
use ttang::geometry::Vec2;
use ttang::grid::Grid;
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use super::rules::RawWallRules;
use crate::grid::RawGrid;
use crate::tiles::RawTileMap;

#[wasm_bindgen]
pub struct RawTileGrid {
    tiles: TileGrid,
    /// Until JavaScript takes it.
    grid: Option<Grid>,
    /// The grid's after the last update, for as long as nothing else has edited it.
    revision: Option<u64>,
}

#[wasm_bindgen]
impl RawTileGrid {
    #[wasm_bindgen(constructor)]
    pub fn new(map: &RawTileMap, rules: &mut RawWallRules) -> Outcome<RawTileGrid> {
        let (tiles, grid) = TileGrid::new(&map.map(), rules.take())?;
        give([tiles.rounding().cells as f64, tiles.rounding().area]);
        Ok(Self { tiles, revision: Some(grid.changes().revision()), grid: Some(grid) })
    }

    pub fn set_rules(&mut self, map: &RawTileMap, rules: &mut RawWallRules, grid: &mut RawGrid) -> Outcome {
        self.tiles.set_rules(&map.map(), rules.take(), &mut grid.grid)?;
        self.revision = self.revision.map(|_| grid.grid.changes().revision());
        Ok(())
    }

    pub fn take_grid(&mut self) -> Option<RawGrid> {
        self.grid.take().map(RawGrid::from)
    }

    // Bit 0: the game has edited the grid itself. Bit 1: the map has outgrown it.
    pub fn update(&mut self, map: &RawTileMap, grid: &mut RawGrid) -> u8 {
        let is_edited = self.revision != Some(grid.grid.changes().revision());
        self.tiles.update(&map.map(), &mut grid.grid);
        self.revision = (!is_edited).then(|| grid.grid.changes().revision());
        u8::from(is_edited) | u8::from(self.tiles.is_outgrown()) << 1
    }

    // A line for each.
    pub fn flaws(&mut self, map: &RawTileMap) -> String {
        self.tiles.flaws(&map.map()).iter().map(|flaw| format!("{} {} {flaw}\n", flaw.column, flaw.row)).collect()
    }

    pub fn convert(&self, x: f64, y: f64, to_map: bool) {
        let space = self.tiles.space();
        let point = if to_map { space.to_map(Vec2::new(x, y)) } else { space.to_grid(Vec2::new(x, y)) };
        give([point.x, point.y]);
    }
}
