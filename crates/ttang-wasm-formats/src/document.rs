use serde_json::{Value, json};
use ttang::collision::{Mark, Outline, TileWall, WallRules};
use ttang::grid::Cell;
use ttang_formats::{Document, UnclearRule};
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
        pixels(&self.0, picture)
    }

    pub fn drop_pictures(&mut self) {
        self.0.pictures = Vec::new();
    }

    pub fn walls(&mut self, rule: &str, added: &str, places: &[i32]) -> Outcome<String> {
        walls(&mut self.0, rule, added, places)
    }
}

pub fn pixels(document: &Document, picture: usize) -> Outcome<Vec<u8>> {
    Ok(document.pictures[picture].decode().map_err(|problem| problem.message)?.into_bytes())
}

/// `added` names the layers that the game has added, which follow the document's own. `places` has the index that each
/// of them all has in the map now, or -1.
pub fn walls(document: &mut Document, rule: &str, added: &str, places: &[i32]) -> Outcome<String> {
    let (rule, warnings) =
        document.complete_rule(&serde_json::from_str(rule)?).map_err(|error| explain(document, &error))?;
    let places: Vec<_> = places.iter().map(|&place| usize::try_from(place).ok()).collect();
    let walls = document.wall_rules_with(&rule, &serde_json::from_str::<Vec<String>>(added)?, &places)?;
    let area =
        walls.cells.map(|at| json!({ "column": at.x0, "row": at.y0, "columns": at.width(), "rows": at.height() }));
    Ok(json!({ "rule": rule, "walls": plain(&walls), "area": area, "warnings": warnings }).to_string())
}

fn explain(document: &Document, error: &UnclearRule) -> String {
    let lines = error.candidates.iter().map(|rule| format!("\n  {}  {rule}", json!(rule)));
    format!("{}: {error}; give one or more of these rules:{}", document.path, lines.collect::<String>())
}

/// The rules as JavaScript's colliders take them.
fn plain(walls: &WallRules) -> Value {
    let wall = |wall: &TileWall| match wall {
        TileWall::Cell(cell) => json!(cell.symbol()),
        TileWall::Shapes(shapes) => outlines(shapes),
    };
    let listed = |entries: &[(usize, u32, Cell)], key: &str| -> Value {
        let plain = |(layer, id, cell): &(usize, u32, Cell)| json!({ "layer": layer, key: id, "cell": cell.symbol() });
        entries.iter().map(plain).collect()
    };
    // JSON has no infinity, which becomes null.
    let value_cost = |(layer, value, cost): &(usize, u32, f64)| json!({ "layer": layer, "value": value, "cost": cost });
    let mut rules = json!({
        "solidLayers": walls.solid_layers,
        "layers": walls.layers,
        "laterLayers": walls.layers_from.is_some(),
        "tiles": walls.tiles.iter().map(|(id, own)| (id.to_string(), wall(own))).collect::<Value>(),
        "layerTiles": listed(&walls.layer_tiles, "tile"),
        "values": listed(&walls.values, "value"),
        "outlines": outlines(&walls.outlines),
        "cost": walls.tile_costs.iter().map(|(id, cost)| (id.to_string(), json!(cost))).collect::<Value>(),
        "valueCosts": walls.value_costs.iter().map(value_cost).collect::<Value>(),
        "divisions": walls.divisions,
    });
    for (mark, part) in &walls.marks {
        let mut part = plain(part);
        part.as_object_mut()
            .into_iter()
            .for_each(|part| part.retain(|key, _| !["cost", "valueCosts", "divisions"].contains(&&**key)));
        let key = match *mark {
            Mark::Floor => "floor",
            Mark::Climb => "climb",
            Mark::SeeThrough => "seeThrough",
            Mark::Opaque => "opaque",
            Mark::OneWay(side) => {
                part["side"] = ["top", "right", "bottom", "left"][side as usize].into();
                "oneWay"
            }
        };
        match &mut rules[key] {
            Value::Array(parts) => parts.push(part),
            absent => *absent = json!([part]),
        }
    }
    rules
}

fn outlines(outlines: &[Outline]) -> Value {
    let plain = |outline: &Outline| {
        let points: Vec<_> = outline.points.iter().map(|point| json!({ "x": point.x, "y": point.y })).collect();
        json!({ "points": points, "shape": if outline.closed { "polygon" } else { "polyline" } })
    };
    outlines.iter().map(plain).collect()
}
