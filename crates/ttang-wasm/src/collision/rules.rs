use ttang::collision::{Mark, Outline, Raster, TileWall, WallRules};
use ttang::geometry::{CellRect, Vec2};
use ttang::grid::{Cell, Side};
use wasm_bindgen::prelude::*;

// The rules are gathered one call at a time, and a collider or a grid then takes them.
#[wasm_bindgen]
#[derive(Default)]
pub struct RawWallRules(WallRules);

#[wasm_bindgen]
impl RawWallRules {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add_layer(&mut self, layer: usize, solid: bool) {
        if solid { &mut self.0.solid_layers } else { &mut self.0.layers }.push(layer);
    }

    // Anything but a cell's symbol starts a list of shapes.
    pub fn add_tile(&mut self, id: u32, symbol: u8) {
        self.0.tiles.push((id, Cell::from_symbol(symbol.into()).map_or(TileWall::Shapes(Vec::new()), TileWall::Cell)));
    }

    pub fn add_layer_tile(&mut self, layer: usize, id: u32, symbol: u8) {
        self.0.layer_tiles.extend(Cell::from_symbol(symbol.into()).map(|cell| (layer, id, cell)));
    }

    pub fn add_value(&mut self, layer: usize, value: u32, symbol: u8) {
        self.0.values.extend(Cell::from_symbol(symbol.into()).map(|cell| (layer, value, cell)));
    }

    // Of a tile, or with a layer, of one of its values.
    pub fn add_cost(&mut self, layer: Option<usize>, id: u32, cost: f64) {
        match layer {
            Some(layer) => self.0.value_costs.push((layer, id, cost)),
            None => self.0.tile_costs.push((id, cost)),
        }
    }

    // The first four kinds are the one-way sides, clockwise from the top.
    pub fn add_mark(&mut self, kind: usize, rules: &mut RawWallRules) {
        let mut marks =
            Side::ALL.map(Mark::OneWay).into_iter().chain([Mark::Floor, Mark::Climb, Mark::SeeThrough, Mark::Opaque]);
        self.0.marks.extend(marks.nth(kind).map(|mark| (mark, rules.take())));
    }

    // It belongs to the last tile, if there has been one.
    pub fn add_outline(&mut self, corners: &[f64], closed: bool) {
        let outline = Outline { points: corners.as_chunks().0.iter().map(|&[x, y]| Vec2::new(x, y)).collect(), closed };
        match self.0.tiles.last_mut() {
            Some((_, TileWall::Shapes(shapes))) => shapes.push(outline),
            _ => self.0.outlines.push(outline),
        }
    }

    // A line for each row.
    pub fn add_raster(&mut self, x: f64, y: f64, cell_size: u32, text: &[u8]) {
        let cell = |&symbol: &u8| Cell::from_symbol(symbol.into()).unwrap_or(Cell::Open);
        let rows = text.split(|&byte| byte == b'\n').map(|row| row.iter().map(cell).collect()).collect();
        self.0.rasters.push(Raster { corner: Vec2::new(x, y), cell_size, rows });
    }

    pub fn set_cells(&mut self, column: i32, row: i32, columns: u32, rows: u32) {
        self.0.cells = Some(CellRect::sized(column, row, columns, rows));
    }

    pub fn set_divisions(&mut self, divisions: u32) {
        self.0.divisions = divisions;
    }

    pub fn set_layers_from(&mut self, first: usize) {
        self.0.layers_from = Some(first);
    }
}

impl RawWallRules {
    pub(super) fn take(&mut self) -> WallRules {
        std::mem::take(&mut self.0)
    }
}
