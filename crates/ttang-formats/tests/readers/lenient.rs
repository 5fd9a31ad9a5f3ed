//! Maps that their editors open, though something in them is missing or stale.

use serde_json::json;
use ttang::render::{Pass, Source};
use ttang_formats::{Pictures, ProblemCode};

use super::*;

const GONE: &str = r#"<tileset firstgid="5" name="marks" tilewidth="8" tileheight="8"><image source="missing.png" width="16" height="8"/></tileset>"#;

fn codes(document: &Document) -> Vec<ProblemCode> {
    document.warnings.iter().map(|warning| warning.code).collect()
}

fn marks(attributes: &str) -> String {
    format!(r#"<layer name="marks" {attributes}><data encoding="csv">0,6,0,0</data></layer>"#)
}

#[test]
fn a_missing_file_is_a_warning_until_a_visible_layer_draws_it() {
    let collection = r#"<tileset firstgid="5" name="props"><tile id="0"><image source="a.png"/></tile>
        <tile id="1"><image source="missing.png" width="8" height="8"/></tile></tileset>"#;
    for tileset in [GONE, collection, r#"<tileset firstgid="5" source="gone.tsx"/>"#] {
        let with = |more: &str| tmx(&format!("{}{tileset}{more}", layer("1,2,3,4")));
        assert_eq!(codes(&open(&with(""))), [ProblemCode::MissingFile], "{tileset}");

        let mut hidden = open(&with(&marks(r#"visible="0""#)));
        assert_eq!(codes(&hidden), [ProblemCode::MissingFile]);
        assert_eq!(hidden.to_tile_map().unwrap().layers()[1].get(1, 0).0, 6, "a hidden layer may be the walls");
        hidden.layers[1].visible = true;
        assert_eq!(hidden.missing_pictures().len(), 1);

        for drawn in [marks(""), r#"<objectgroup><object gid="6" x="0" y="8"/></objectgroup>"#.into()] {
            let problems = load(&[("map", &with(&drawn))]).map(drop).unwrap_err().problems;
            assert_eq!(problems.iter().map(|problem| problem.code).collect::<Vec<_>>(), [ProblemCode::MissingFile]);
        }
    }
}

#[test]
fn a_hidden_image_layer_may_lack_its_picture() {
    let sketch =
        |visible| tmx(&format!(r#"<imagelayer visible="{visible}"><image source="../missing.png"/></imagelayer>"#));
    assert_eq!(open(&sketch(0)).warnings[0].subject.as_deref(), Some("../missing.png"));
    assert!(load(&[("map", &sketch(1))]).is_err());
}

#[test]
fn tiles_of_the_built_in_automap_tileset_are_kept_and_clear() {
    for source in [":/automap-tiles.tsx", "qrc:/automap-tiles.tsx"] {
        let document = open(&tmx(&format!(r#"{TILESET}<tileset firstgid="5" source="{source}"/>{}"#, marks(""))));
        assert_eq!((codes(&document), cells(&document)), (vec![ProblemCode::MissingFile], &[0, 6, 0, 0][..]));
    }
}

#[test]
fn a_stale_tile_id_leaves_its_cell_empty_and_its_object_undrawn() {
    let document = open(&tmx(&layer("1,9,5,4")));
    assert_eq!((cells(&document), document.warnings[0].cell), (&[1, 0, 0, 4][..], Some([1, 0])));
    let expected = r#"map:3: layer "ground": cell (1, 0): tile id 9 is in no tileset; "set" ends at 4; 2 such cells are left empty"#;
    assert_eq!(document.warnings[0].to_string(), expected);
    document.to_tile_map().unwrap();

    let body = r#"<objectgroup><object gid="9" x="1" y="8" width="8" height="8"/></objectgroup>"#;
    let document = open(&tmx(&format!("{TILESET}{body}")));
    let object = document.objects().next().unwrap();
    assert_eq!((codes(&document), object.tile, object.bounds.y), (vec![ProblemCode::UnknownTile], None, 0.0));
}

#[test]
fn a_name_in_another_letter_case_is_found_in_any_part_of_the_path() {
    let map = tmx(&layer("1,2,3,4").replace("sheet.png", "../Art/TILES/Sheet.PNG"));
    let art = picture(16, 16, image::ImageFormat::Png);
    let mut files = HashMap::from([("maps/a.tmx".to_owned(), map.into_bytes()), ("art/tiles/sheet.png".into(), art)]);
    let document = read("maps/a.tmx", &mut files, &ReadOptions::default()).unwrap();
    assert_eq!(codes(&document), [ProblemCode::LetterCase]);
    assert!(document.warnings[0].message.contains("is called art/tiles/sheet.png"));
    files.remove("art/tiles/sheet.png");
    assert!(read("maps/a.tmx", &mut files, &ReadOptions::default()).is_err());
}

#[test]
fn a_map_without_its_pictures_has_the_same_cells_and_asks_for_none() {
    let sized = TILESET.replace(r#".png""#, r#".png" width="16" height="16""#);
    let backdrop = r#"<imagelayer><image source="sky.png" width="16" height="16"/></imagelayer>"#;
    let map = tmx(&format!("{}{backdrop}", layer("1,2,3,4").replace(TILESET, &sized)));
    for pictures in [Pictures::Skip, Pictures::Measure] {
        let mut asked = 0;
        let mut only_the_map = |path: &str| {
            asked += 1;
            if path == "map" { Ok(map.clone().into_bytes()) } else { Err(std::io::ErrorKind::NotFound.into()) }
        };
        let document = read("map", &mut only_the_map, &ReadOptions { pictures, ..ReadOptions::default() }).unwrap();
        assert_eq!(document.to_tile_map().unwrap().hash(), open(&map).to_tile_map().unwrap().hash());
        assert_eq!((asked == 1, document.warnings.len()), (pictures == Pictures::Skip, 0));
    }
}

#[test]
fn xml_and_json_give_the_same_classes_lists_and_css_colours() {
    let xml = tmx(
        r##"<properties><property name="sky" type="color" value="#803366cc"/><property name="none" type="color" value=""/>
        <property name="loot" type="class"><properties><property name="glow" type="color" value="#ff102030"/>
        <property name="items" type="list"><item type="int" value="3"/><item value="key"/></property></properties></property></properties>"##,
    );
    let loot =
        json!({ "glow": "#ff102030", "items": [{ "type": "int", "value": 3 }, { "type": "string", "value": "key" }] });
    let properties = json!([
        { "name": "sky", "type": "color", "value": "#803366cc" },
        { "name": "none", "type": "color", "value": "" },
        { "name": "loot", "type": "class", "value": loot },
    ]);
    let json = json!({ "type": "map", "orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8, "properties": properties });
    let expected = json!({ "sky": "#3366cc80", "none": "", "loot": { "glow": "#102030ff", "items": [3, "key"] } });
    for text in [xml, json.to_string()] {
        assert_eq!(Some(&open(&text).properties), expected.as_object());
    }
}

#[test]
fn an_animation_stops_at_a_frame_of_no_duration() {
    let frames = r#"<tile id="0"><animation><frame tileid="1" duration="100"/><frame tileid="2" duration="0"/>
        <frame tileid="3" duration="50"/></animation></tile></tileset>"#;
    let map = open(&tmx(&layer("1,0,0,0").replace("</tileset>", frames))).to_tile_map().unwrap();
    let corner = |time| {
        let mut pixel = [Default::default()];
        map.paint(ttang::geometry::PixelRect::sized(0, 0, 1, 1), &Pass { time, ..Pass::default() }, &mut pixel);
        [pixel[0].0[0], pixel[0].0[1]]
    };
    assert_eq!([0, 99, 100, 160, 1 << 40].map(corner), [[8, 0], [8, 0], [0, 8], [0, 8], [0, 8]]);
}

/// Tiled's manual and its editor's `MapScene::parallaxOffset` move a layer by (1 − factor) × (view centre − origin).
#[test]
fn the_parallax_origin_is_the_point_that_the_map_names() {
    let map = tmx("").replace("<map ", r#"<map parallaxoriginx="40" parallaxoriginy="-8" "#);
    assert_eq!(open(&map).to_tile_map().unwrap().parallax_origin(), (40.0, -8.0).into());
}

#[test]
fn a_short_int_grid_and_a_stale_ldtk_tile_are_warnings() {
    let short = open(&ldtk::simple().replace("[1,1,0,", "[1,0,"));
    assert!(short.warnings[0].message.contains(r#"layer "Ground": intGridCsv has 15 values"#));
    let grid = short.layers.iter().find_map(|layer| layer.int_grid.as_ref()).unwrap();
    assert_eq!((codes(&short), grid.values.len(), grid.values[15]), (vec![ProblemCode::LayerData], 16, 0));

    let stale = open(&ldtk::simple().replace("[8,8]", "[80,8]"));
    assert_eq!((codes(&stale), stale.warnings[0].cell), (vec![ProblemCode::UnknownTile], Some([1, 0])));
    stale.to_tile_map().unwrap();
}
