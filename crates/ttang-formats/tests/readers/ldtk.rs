use serde_json::{Value, json};
use ttang::geometry::{PixelRect, Rect};

use super::*;

fn layer(name: &str, kind: &str, size: u32, mut rest: Value) -> Value {
    let common = json!({ "__identifier": name, "__type": kind, "__cWid": 16 / size, "__cHei": 16 / size, "__gridSize": size, "layerDefUid": 1 });
    rest.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
    rest
}

/// A level of 16 x 16 px: an entity over stacked tiles over an IntGrid with finer cells.
pub fn level(name: &str) -> Value {
    let tiles = json!([{ "px": [8, 0], "src": [8, 8], "f": 1 }, { "px": [8, 0], "src": [0, 0], "a": 0.5 }, { "px": [3, 8], "src": [0, 0] }, { "px": [0, 8], "src": [8, 0] }]);
    let hero = json!({ "__identifier": "Hero", "__pivot": [0.5, 1], "px": [8, 16], "width": 4, "height": 6, "iid": "h", "fieldInstances": [{ "__identifier": "hp", "__value": 3 }] });
    let layers = [
        layer("Actors", "Entities", 8, json!({ "entityInstances": [hero], "__pxTotalOffsetX": 1 })),
        layer("Art", "AutoLayer", 8, json!({ "autoLayerTiles": tiles, "__tilesetDefUid": 2 })),
        layer("Ground", "IntGrid", 4, json!({ "intGridCsv": [1, 1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1] })),
    ];
    json!({ "identifier": name, "pxWid": 16, "pxHei": 16, "worldX": -1, "layerInstances": layers })
}

pub fn project(worlds: Value) -> String {
    let values = json!([{ "value": 1, "identifier": "rock", "color": "#808080" }, { "value": 2, "identifier": "ramp", "color": "#ff0000" }]);
    let tileset = json!({ "uid": 2, "identifier": "Art", "relPath": "art.png", "tileGridSize": 8, "enumTags": [{ "enumValueId": "Spiky", "tileIds": [1] }] });
    json!({ "jsonVersion": "1.5.3", "defs": { "layers": [{ "uid": 1, "intGridValues": values }], "tilesets": [tileset] }, "worlds": worlds }).to_string()
}

pub fn simple() -> String {
    project(json!([{ "identifier": "World", "levels": [level("Cave")] }]))
}

#[test]
fn layers_run_from_the_back_and_stacked_or_shifted_tiles_keep_their_order() {
    let document = open(&simple());
    assert_eq!(document.layers.iter().map(|layer| &*layer.name).collect::<Vec<_>>(), ["Ground", "Art", "Actors"]);
    let (art, first) = (&document.layers[1], document.tilesets[1].first_id);
    assert_eq!(art.chunks[0].cells, [0, first, first + 1, 0]);
    let stacked =
        art.stacked.iter().map(|tile| (tile.tile.id() - first, tile.column, tile.offset.0, tile.opacity, tile.rank));
    assert_eq!(Vec::from_iter(stacked), [(3, 1, 0, 1.0, 0), (0, 1, 0, 0.5, 0), (0, 0, 3, 1.0, 1), (1, 0, 0, 1.0, 2)]);
    assert_eq!(document.tile(first + 1).unwrap().properties["Spiky"], true);
    assert_eq!(document.frame(&document.to_tile_map().unwrap()), PixelRect::sized(0, 0, 16, 16));
}

#[test]
fn an_entity_has_its_fields_and_stands_on_its_pivot() {
    let document = open(&simple());
    let hero = document.objects().next().unwrap();
    assert_eq!((hero.x, hero.bounds, &hero.properties["hp"]), (9.0, Rect::new(7.0, 10.0, 4.0, 6.0), &json!(3)));
}

#[test]
fn a_level_is_chosen_among_worlds_and_read_from_its_own_file() {
    let stub = json!({ "identifier": "Cave", "pxWid": 16, "pxHei": 16, "externalRelPath": "game/Cave.ldtkl", "layerInstances": null });
    let worlds = json!([{ "identifier": "Up", "levels": [level("Cave")] }, { "identifier": "Down", "worldLayout": "LinearHorizontal", "levels": [level("Hall"), stub] }]);
    let (project, external) = (project(worlds), level("Outside").to_string());
    let choose = |level: &str| {
        let files = [("p/game.ldtk", project.as_bytes()), ("p/game/Cave.ldtkl", external.as_bytes())];
        load_with(&files, &ReadOptions { level: Some(level.into()), ..ReadOptions::default() })
    };
    assert_eq!(["Hall", "0", "Down/Cave"].map(|level| choose(level).unwrap().name), ["Hall", "Cave", "Outside"]);
    let document = choose("Down/Cave").unwrap();
    assert_eq!((document.levels[2].x, &*document.pictures[1].path), (16.0, "p/art.png"));
    assert!(choose("Cave").unwrap_err().to_string().contains(r#""Up/Cave", "Down/Cave""#));
    assert!(choose("Attic").unwrap_err().to_string().contains("Down/Hall"));
}

#[test]
fn a_tile_that_the_pictures_edge_cuts_short_is_still_drawn() {
    let project = simple();
    let files = [("map", project.as_bytes()), ("art.png", &picture(12, 16, image::ImageFormat::Png))];
    let map = load_with(&files, &ReadOptions::default()).unwrap().to_tile_map().unwrap();
    assert_eq!(map.to_image(PixelRect::sized(0, 8, 1, 1), 0..9, 0).unwrap().pixels()[0].0, [8, 0, 0, 255]);
}

#[test]
fn a_fault_in_one_levels_layers_leaves_the_others_readable() {
    let mut broken = level("Broken");
    broken["layerInstances"][0]["__gridSize"] = 0.into();
    let text = project(json!([{ "identifier": "World", "levels": [level("Cave"), broken] }]));
    assert_eq!(open(&text).name, "Cave");
    let options = ReadOptions { level: Some("Broken".into()), ..ReadOptions::default() };
    let message = load_with(&[("m", text.as_bytes())], &options).unwrap_err().to_string();
    assert!(message.starts_with(r#"m:1: level "Broken": expected a whole number"#), "{message}");
}
