//! LDtk's rules, against the tiles that LDtk itself saved.

use serde_json::{Value, json};
use ttang::geometry::{CellRect, PixelRect};
use ttang::tiles::{Tile, TileMap};
use ttang_formats::{Files, Resolver};

use super::*;

const SAMPLES: [&str; 8] = [
    "ldtk-rules/AutoLayers_2_stamps.ldtk",
    "ldtk-rules/AutoLayers_3_Mosaic.ldtk",
    "ldtk-rules/AutoLayers_5_Advanced.ldtk",
    "ldtk-rules/AutoLayers_7_Biomes.ldtk",
    "ldtk-rules/WorldMap_Free_layout.ldtk",
    "maps/ldtk/app/extraFiles/samples/Typical_2D_platformer_example.ldtk",
    "maps/ldtk/app/extraFiles/samples/Test_file_for_API_showing_all_features.ldtk",
    "maps/ldtk/tests/levelBgs.ldtk",
];

/// A map's hash covers every tile of every stack, with its offset, its opacity and its place in the drawing order.
#[test]
fn the_rules_give_the_saved_tiles_of_ldtks_samples() {
    let mut layers = 0;
    for name in SAMPLES {
        let Some(path) = data::find(name) else { return };
        let (path, text) = (path.to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        let mut project: Value = serde_json::from_str(&text).unwrap();
        let levels = project["levels"].as_array_mut().unwrap();
        let count = levels.len();
        for layer in levels.iter_mut().flat_map(|level| level["layerInstances"].as_array_mut().unwrap()) {
            layer["autoLayerTiles"] = json!([]);
        }
        let bare = project.to_string();
        for level in 0..count {
            let options = ReadOptions { level: Some(level.to_string()), ..ReadOptions::default() };
            let load = |text: &str| {
                let mut files = |name: &str| if name == path { Ok(text.into()) } else { Files.read(name) };
                read(path, &mut files, &options).unwrap()
            };
            let document = load(&text);
            let (mut saved, made) = (document.to_tile_map().unwrap(), load(&bare).to_tile_map().unwrap());
            let area = document.frame(&saved);
            assert!(made.to_image(area, 0..99, 0) == saved.to_image(area, 0..99, 0), "{name}, level {level}");
            assert_eq!(made.hash(), saved.hash(), "{name}, level {level}");
            layers += document.layers.iter().filter(|layer| layer.rules.is_some()).count();

            // Digging out every other cell and filling each in again comes back to the same tiles.
            for (index, grid) in
                (0..).zip(&document.layers).filter_map(|(at, layer)| Some((at, layer.int_grid.as_ref()?)))
            {
                let cells = CellRect::sized(0, 0, grid.columns, grid.rows).positions().zip(&grid.values).step_by(2);
                let cells = Vec::from_iter(cells);
                cells.iter().for_each(|&((x, y), _)| saved.set_int_grid(index, x, y, 0).unwrap());
                cells.iter().for_each(|&((x, y), &value)| saved.set_int_grid(index, x, y, value).unwrap());
            }
            assert_eq!(saved.hash(), made.hash(), "{name}, level {level}");
        }
    }
    assert!(layers > 45, "{layers}");
}

/// A row of six cells of 8 px. `Rock` is an IntGrid with these rule groups, and `Signs` a tile layer above it.
fn row(definition: Value, instance: Value, fields: Value) -> TileMap {
    let merged = |mut base: Value, more: &Value| {
        base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        base
    };
    let common = json!({ "__cWid": 6, "__cHei": 1, "__gridSize": 8, "__tilesetDefUid": 9 });
    let rock =
        json!({ "__identifier": "Rock", "__type": "IntGrid", "layerDefUid": 1, "intGridCsv": [1, 1, 2, 0, 1, 1] });
    let signs = json!({ "__identifier": "Signs", "__type": "Tiles", "layerDefUid": 2, "gridTiles": [{ "px": [0, 0], "src": [0, 0] }] });
    let values =
        json!([{ "value": 1, "color": "#000", "groupUid": 0 }, { "value": 2, "color": "#000", "groupUid": 3 }]);
    let layers = [merged(signs, &common), merged(merged(rock, &common), &instance)];
    let project = json!({
        "jsonVersion": "1.5.3",
        "defs": {
            "layers": [merged(json!({ "uid": 1, "intGridValues": values }), &definition), { "uid": 2 }],
            "tilesets": [{ "uid": 9, "identifier": "Art", "relPath": "art.png", "tileGridSize": 8 }],
        },
        "levels": [{ "identifier": "Row", "pxWid": 48, "pxHei": 8, "fieldInstances": fields, "layerInstances": layers }],
    });
    open(&project.to_string()).to_tile_map().unwrap()
}

fn rule(uid: u32, value: i32, tile: u32) -> Value {
    json!({ "uid": uid, "pattern": [value], "tileRectsIds": [[tile]], "breakOnMatch": true })
}

fn ids(map: &TileMap) -> Vec<u32> {
    map.get_tiles(0, CellRect::sized(0, 0, 6, 1)).unwrap().iter().map(|tile| tile.0).collect()
}

#[test]
fn optional_groups_biomes_and_value_groups_choose_the_rules() {
    let definition = json!({ "biomeFieldUid": 7, "autoRuleGroups": [
        { "uid": 20, "active": false, "rules": [rule(1, 1, 0)] },
        { "uid": 21, "isOptional": true, "rules": [rule(2, -1_000_001, 1)] },
        { "uid": 22, "requiredBiomeValues": ["Snow", "Night"], "biomeRequirementMode": 1, "rules": [rule(3, 1, 2)] },
        { "uid": 23, "requiredBiomeValues": ["Snow", "Night"], "rules": [rule(4, 4000, 3)] },
    ] });
    let seen = |optional: Value, biome: Value| {
        let fields = json!([{ "__identifier": "biome", "defUid": 7, "__value": biome }]);
        ids(&row(definition.clone(), json!({ "optionalRules": optional }), fields))
    };
    assert_eq!(seen(json!([]), json!(null)), [0; 6]);
    assert_eq!(seen(json!([21]), json!("Snow")), [0, 0, 4, 2, 0, 0]);
    assert_eq!(seen(json!([]), json!(["Night", "Snow"])), [3, 3, 4, 0, 3, 3]);
}

#[test]
fn another_layers_tiles_keep_the_rules_out_while_they_are_there() {
    let definition = json!({ "autoTilesKilledByOtherLayerUid": 2, "autoRuleGroups": [{ "rules": [rule(1, 1, 1)] }] });
    let mut map = row(definition, json!({}), json!([]));
    assert_eq!(ids(&map), [0, 2, 0, 0, 2, 2]);
    map.set(1, 0, 0, Tile::EMPTY).unwrap();
    map.set(1, 5, 0, Tile(1)).unwrap();
    assert_eq!(ids(&map), [2, 2, 0, 0, 2, 0]);
}

#[test]
fn saved_tiles_stay_until_an_edit_reaches_them_and_end_at_their_level() {
    let wide = json!({ "uid": 1, "pattern": [0, 0, 0, 0, 1, 0, 0, 0, 0], "tileRectsIds": [[1]] });
    let left = json!({ "uid": 2, "pattern": [0, 0, 0, 2, 2, 0, 0, 0, 0], "tileRectsIds": [[2]] });
    let stale = Vec::from_iter((0..6).map(|x| json!({ "px": [8 * x + 3 * (x / 5), 0], "src": [8, 8], "d": [99, x] })));
    let mut map =
        row(json!({ "autoRuleGroups": [{ "rules": [wide, left] }] }), json!({ "autoLayerTiles": stale }), json!([]));
    assert_eq!(ids(&map), [4; 6]);
    let alphas = map
        .to_image(PixelRect::sized(47, 0, 2, 1), 0..1, 0)
        .unwrap()
        .pixels()
        .iter()
        .map(|pixel| pixel.0[3])
        .collect::<Vec<_>>();
    assert_eq!(alphas, [255, 0]);
    map.set_int_grid(0, 1, 0, 2).unwrap();
    assert_eq!(ids(&map), [2, 0, 3, 4, 4, 4]);
}
