use serde_json::{Value, json};
use ttang::collision::{Outline, Raster, TileWall};
use ttang_formats::{CollisionRule, Document, UnclearRule};
use ttang_wasm_support::Outcome;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RawDocument(pub(crate) Document);

#[wasm_bindgen]
impl RawDocument {
    pub fn describe(&self) -> Outcome<String> {
        Ok(serde_json::to_string(&self.0)?)
    }

    pub fn take_cells(&mut self, layer: usize, chunk: usize) -> Vec<u32> {
        std::mem::take(&mut self.0.layers[layer].chunks[chunk].cells)
    }

    pub fn pixels(&self, picture: usize) -> Outcome<Vec<u8>> {
        Ok(self.0.pictures[picture].decode().map_err(|problem| problem.message)?.into_bytes())
    }

    pub fn drop_pictures(&mut self) {
        self.0.pictures = Vec::new();
    }

    // `added` names the layers that the game has added, which follow the document's own.
    pub fn walls(&mut self, rule: &str, added: &str) -> Outcome<String> {
        let mut rule: CollisionRule = serde_json::from_str(rule)?;
        if rule.is_empty() {
            rule =
                CollisionRule { on: rule.on, ..self.0.guess_collision_rule().map_err(|error| self.explain(&error))? };
        }
        let walls = self.0.wall_rules_with(&rule, &serde_json::from_str::<Vec<String>>(added)?)?;
        let wall = |wall: &TileWall| match wall {
            TileWall::Cell(cell) => json!(cell.symbol()),
            TileWall::Shapes(shapes) => outlines(shapes),
        };
        let tiles: serde_json::Map<_, _> = walls.tiles.iter().map(|(id, own)| (id.to_string(), wall(own))).collect();
        let listed = walls
            .layer_tiles
            .iter()
            .map(|(layer, tile, cell)| json!({ "layer": layer, "tile": tile, "cell": cell.symbol() }));
        let rules = json!({
            "solidLayers": walls.solid_layers,
            "layers": walls.layers,
            "laterLayers": walls.layers_from.is_some(),
            "tiles": tiles,
            "layerTiles": listed.collect::<Value>(),
            "outlines": outlines(&walls.outlines),
            "rasters": walls.rasters.iter().map(raster).collect::<Value>(),
            "divisions": walls.divisions,
        });
        Ok(json!({ "rule": rule, "walls": rules, "warnings": self.0.overlooked_walls(&rule) }).to_string())
    }
}

impl RawDocument {
    fn explain(&self, error: &UnclearRule) -> String {
        let lines = error.candidates.iter().map(|rule| format!("\n  {}  {rule}", json!(rule)));
        format!("{}: {error}; give one or more of these rules:{}", self.0.path, lines.collect::<String>())
    }
}

fn raster(raster: &Raster) -> Value {
    let rows: Vec<String> = raster.rows.iter().map(|row| row.iter().map(|cell| cell.symbol()).collect()).collect();
    json!({ "x": raster.corner.x, "y": raster.corner.y, "cellSize": raster.cell_size, "rows": rows })
}

fn outlines(outlines: &[Outline]) -> Value {
    let plain = |outline: &Outline| {
        let points: Vec<_> = outline.points.iter().map(|point| json!({ "x": point.x, "y": point.y })).collect();
        json!({ "points": points, "shape": if outline.closed { "polygon" } else { "polyline" } })
    };
    outlines.iter().map(plain).collect()
}
