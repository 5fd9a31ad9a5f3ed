//! Bindings for collision grids made from tile maps.

use ttang::collision::{Outline, Raster, TileGrid, TileWall, WallRules};
use ttang::geometry::{CellRect, Vec2};
use ttang::grid::Cell;
use ttang_wasm_support::{Outcome, give};
use wasm_bindgen::prelude::*;

use crate::grid::RawGrid;
use crate::tiles::RawTileMap;

// The rules are gathered one call at a time, and `start` spends them.
#[wasm_bindgen]
#[derive(Default)]
pub struct RawTileGrid {
    rules: WallRules,
    tiles: Option<TileGrid>,
}

#[wasm_bindgen]
impl RawTileGrid {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add_layer(&mut self, layer: usize, solid: bool) {
        if solid { &mut self.rules.solid_layers } else { &mut self.rules.layers }.push(layer);
    }

    // Anything but a cell's symbol starts a list of shapes.
    pub fn add_tile(&mut self, id: u32, symbol: u8) {
        self.rules
            .tiles
            .push((id, Cell::from_symbol(symbol.into()).map_or(TileWall::Shapes(Vec::new()), TileWall::Cell)));
    }

    pub fn add_layer_tile(&mut self, layer: usize, id: u32, symbol: u8) {
        self.rules.layer_tiles.extend(Cell::from_symbol(symbol.into()).map(|cell| (layer, id, cell)));
    }

    // It belongs to the last tile, if there has been one.
    pub fn add_outline(&mut self, corners: &[f64], closed: bool) {
        let outline = Outline { points: corners.as_chunks().0.iter().map(|&[x, y]| Vec2::new(x, y)).collect(), closed };
        match self.rules.tiles.last_mut() {
            Some((_, TileWall::Shapes(shapes))) => shapes.push(outline),
            _ => self.rules.outlines.push(outline),
        }
    }

    // A line for each row.
    pub fn add_raster(&mut self, x: f64, y: f64, cell_size: u32, text: &[u8]) {
        let cell = |&symbol: &u8| Cell::from_symbol(symbol.into()).unwrap_or(Cell::Open);
        let rows = text.split(|&byte| byte == b'\n').map(|row| row.iter().map(cell).collect()).collect();
        self.rules.rasters.push(Raster { corner: Vec2::new(x, y), cell_size, rows });
    }

    pub fn set_cells(&mut self, column: i32, row: i32, columns: u32, rows: u32) {
        self.rules.cells = Some(CellRect::sized(column, row, columns, rows));
    }

    pub fn start(&mut self, map: &RawTileMap, divisions: u32) -> Outcome<RawGrid> {
        let (tiles, grid) = TileGrid::new(&map.inner, WallRules { divisions, ..std::mem::take(&mut self.rules) })?;
        give([tiles.rounding().cells as f64, tiles.rounding().area]);
        self.tiles = Some(tiles);
        Ok(grid.into())
    }

    pub fn update(&mut self, map: &RawTileMap, grid: &mut RawGrid) {
        if let Some(tiles) = &mut self.tiles {
            tiles.update(&map.inner, &mut grid.grid);
        }
    }

    pub fn convert(&self, x: f64, y: f64, to_map: bool) {
        if let Some(space) = self.tiles.as_ref().map(TileGrid::space) {
            let point = if to_map { space.to_map(Vec2::new(x, y)) } else { space.to_grid(Vec2::new(x, y)) };
            give([point.x, point.y]);
        }
    }
}
