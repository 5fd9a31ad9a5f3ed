use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::ImageFormat;
use serde_json::json;
use ttang::geometry::{PixelRect, Rect, Vec2};
use ttang_formats::{Shape, resolve};

use super::*;

const IDS: [u32; 4] = [1, 0, 0xa000_0003, 4];

pub fn packed(bytes: &[u8], compression: &str) -> String {
    let level = flate2::Compression::default();
    let mut stored = Vec::new();
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut stored, level).write_all(bytes).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut stored, level).write_all(bytes).unwrap(),
        "zstd" => stored = ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest),
        _ => stored = bytes.to_vec(),
    }
    BASE64_STANDARD.encode(stored)
}

fn tmj(layer: serde_json::Value) -> String {
    let tileset = json!({ "firstgid": 1, "tilewidth": 8, "tileheight": 8.0, "image": "sheet.png" });
    let map = json!({ "orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8, "tilesets": [tileset], "layers": [layer] });
    map.to_string()
}

#[test]
fn every_encoding_and_compression_gives_the_same_cells() {
    let bytes: Vec<u8> = IDS.iter().flat_map(|id| id.to_le_bytes()).collect();
    let mut maps = vec![
        tmx(&layer("\n1,0,\r\n2684354563,4\n")),
        tmx(&layer("1, 0\n-1610612733, 4.0,")),
        tmx(&format!(
            r#"{TILESET}<layer><data> <tile gid="1"/> <tile/> <tile gid="2684354563"/><tile gid="4"/></data></layer>"#
        )),
        tmj(json!({ "type": "tilelayer", "data": IDS })),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let data = packed(&bytes, compression);
        let (head, tail) = data.split_at(10);
        maps.push(tmx(&format!(
            "{TILESET}<layer><data encoding='base64' compression='{compression}'>\n {head}\n {tail}</data></layer>"
        )));
        maps.push(tmj(json!({ "type": "tilelayer", "encoding": "base64", "compression": compression, "data": data })));
    }
    maps.iter().for_each(|map| assert_eq!(cells(&open(map)), IDS, "{map}"));
}

#[test]
fn firstgid_decides_when_ids_have_gaps_or_a_tileset_has_grown() {
    let document = open(&tmx(r#"
        <tileset firstgid="1" name="grown" tilewidth="8" tileheight="8" tilecount="2"><image source="a.png"/></tileset>
        <tileset firstgid="3" name="gaps"><tile id="0"><image source="b.png"/></tile><tile id="70"><image source="c.png"/></tile></tileset>
        <tileset firstgid="900" name="uncounted" tilewidth="8" tileheight="8"><image source="d.png"/></tileset>
        <layer><data encoding="csv">2,3,73,903</data></layer>"#));
    let owner = |&cell: &u32| document.locate(cell).map(|(tileset, number)| (&*tileset.name, number)).unwrap();
    assert_eq!(
        cells(&document).iter().map(owner).collect::<Vec<_>>(),
        [("grown", 1), ("gaps", 0), ("gaps", 70), ("uncounted", 3)]
    );
    assert_eq!(document.to_tile_map().unwrap().tile_size(3), Some((16, 16)));
}

#[test]
fn a_tileset_loads_from_another_folder_and_format_relative_to_the_file_that_names_it() {
    let map =
        tmx(r#"<tileset firstgid="1" source="..\sets\풀.tsj"/><layer><data encoding="csv">1,2,3,4</data></layer>"#);
    let tileset = r#"{ "type": "tileset", "tilewidth": 8, "tileheight": 8, "image": ".\\art\\grass.png" }"#;
    assert_eq!(
        load(&[("game/maps/a.tmx", &map), ("game/sets/풀.tsj", tileset)]).unwrap().pictures[0].path,
        "game/sets/art/grass.png"
    );
    for (namer, name, path) in [
        ("a.tmx", "../../b", "../../b"),
        ("/a.tmx", "../b", "/b"),
        ("http://host/x/a", "../../b", "http://host/b"),
        ("x/a", r"C:\b", "C:/b"),
    ] {
        assert_eq!(resolve(namer, name), path);
    }
}

#[test]
fn a_byte_order_mark_crlf_and_a_doctype_load_and_no_dtd_is_fetched() {
    let text =
        format!("\u{feff}<?xml version=\"1.0\"?>\n<!DOCTYPE map SYSTEM \"map.dtd\">\n{}", tmx(&layer("1,2,\n3,4")))
            .replace('\n', "\r\n");
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &wide] {
        assert_eq!(cells(&load_with(&[("map", bytes)], &ReadOptions::default()).unwrap()), [1, 2, 3, 4]);
    }
}

#[test]
fn pictures_load_in_every_format_and_a_color_key_clears_its_pixels() {
    let map = tmx(&layer("1,2,3,4")).replace("sheet.png\"", "sheet\" trans=\"010200\"");
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif] {
        let document =
            load_with(&[("map", map.as_bytes()), ("sheet", &picture(16, 16, format))], &ReadOptions::default())
                .unwrap();
        let image = document.pictures[0].decode().unwrap();
        assert_eq!((image.width(), image.row(15)[15].0[3]), (16, 255));
        assert!(format == ImageFormat::Jpeg || image.row(2)[1].0[3] == 0);
    }
    let embedded =
        format!("><data encoding='base64'>{}</data></image>", packed(&picture(16, 16, ImageFormat::Png), ""));
    assert_eq!(open(&tmx(&layer("1,2,3,4")).replace("source=\"sheet.png\"/>", &embedded)).pictures[0].width, 16);
}

#[test]
fn groups_pass_on_their_looks_and_keep_their_properties() {
    let document = open(&tmx(r##"<group name="a" offsetx="3" opacity="0.5" tintcolor="#ff8000" parallaxx="0.5">
        <properties><property name="floor" type="int" value="2"/></properties>
        <group name="b" offsetx="4" visible="0"><imagelayer name="sky" opacity="0.5" parallaxx="0.5" repeatx="1"><image source="sky.png"/></imagelayer></group></group>"##));
    let sky = &document.layers[document.find_layers("a/b/sky").unwrap()[0]];
    assert_eq!((sky.offset.x, sky.opacity, sky.parallax.x, sky.visible), (7.0, 0.25, 0.25, false));
    assert_eq!((sky.tint, sky.repeat, sky.placed.len()), ([255, 128, 0, 255], [true, false], 1));
    assert_eq!(sky.groups[0].properties["floor"], 2);
}

#[test]
fn properties_keep_their_types_in_xml_and_in_old_and_new_json() {
    let expected =
        json!({ "hp": 3, "speed": 1.5, "boss": true, "say": "a & b\nc", "drop": { "gold": 9 }, "route": [1, 2] });
    let xml = open(&tmx(
        r#"<objectgroup><properties><property name="hp" type="int" value="3"/><property name="speed" type="float" value="1.5"/>
        <property name="boss" type="bool" value="true"/><property name="say">a &amp; b&#10;c</property>
        <property name="drop" type="class"><properties><property name="gold" type="int" value="9"/></properties></property>
        <property name="route" type="list"><item type="int" value="1"/><item type="int" value="2"/></property></properties></objectgroup>"#,
    ));
    let listed: Vec<_> =
        expected.as_object().unwrap().iter().map(|(name, value)| json!({ "name": name, "value": value })).collect();
    let [new, old] = [json!(listed), expected.clone()]
        .map(|properties| open(&tmj(json!({ "type": "objectgroup", "properties": properties }))));
    [xml, new, old].iter().for_each(|document| assert_eq!(json!(document.layers[0].properties), expected));
}

#[test]
fn an_object_overrides_its_template_whose_tile_is_renumbered() {
    let set = r#"<tileset tilewidth="8" tileheight="8"><image source="a.png"/><tile id="2" type="chest"><properties><property name="lid" value="wood"/></properties></tile></tileset>"#;
    let template = r#"{ "type": "template", "tileset": { "firstgid": 1, "source": "../set.tsx" }, "object": { "gid": 2147483651, "name": "loot", "width": 16, "height": 16,
        "properties": [{ "name": "gold", "value": 1 }, { "name": "locked", "value": true }] } }"#;
    let objects = r#"<objectgroup><object id="7" template="t/chest.tj" x="4" y="20"><properties><property name="gold" type="int" value="5"/></properties></object></objectgroup>"#;
    for (listed, id) in [(r#"<tileset firstgid="50" source="set.tsx"/>"#, 52), (TILESET, 7)] {
        let document =
            load(&[("map", &tmx(&format!("{listed}{objects}"))), ("t/chest.tj", template), ("set.tsx", set)]).unwrap();
        let chest = document.objects().next().unwrap();
        assert_eq!((&*chest.name, &*chest.class, chest.id, chest.tile), ("loot", "chest", 7, Some(1 << 31 | id)));
        assert_eq!(chest.bounds, Rect::new(4.0, 4.0, 16.0, 16.0));
        assert_eq!(json!(chest.properties), json!({ "gold": 5, "locked": true, "lid": "wood" }));
    }
}

#[test]
fn objects_are_turned_offset_and_projected_into_the_world() {
    let body = r#"<objectgroup offsetx="100"><object x="8" y="0" width="8" height="4" rotation="90"/><object x="8" y="8"><point/></object>
        <object width="8" height="4"><ellipse/></object></objectgroup>"#;
    let flat = open(&tmx(body));
    let found: Vec<_> = flat.objects().map(|object| (object.shape, object.bounds)).collect();
    assert_eq!(found[0], (Shape::Rectangle, Rect::new(104.0, 0.0, 4.0, 8.0)));
    assert_eq!(found[2], (Shape::Ellipse, Rect::new(100.0, 0.0, 8.0, 4.0)));
    let slanted = open(&tmx(body).replace("orthogonal", "isometric").replace("tilewidth=\"8", "tilewidth=\"16"));
    let corner = slanted.to_tile_map().unwrap().layout().project(Vec2::new(1.0, 1.0));
    assert_eq!(slanted.layers[0].objects[1].points, [corner + Vec2::new(100.0, 0.0)]);
}

#[test]
fn what_is_not_supported_is_named() {
    let document = open(&tmx(
        r#"<objectgroup name="signs" mode="multiply"><object><text>Hi</text></object></objectgroup><weather/>"#,
    ));
    let named: Vec<_> = document.unsupported.iter().map(ToString::to_string).collect();
    assert!(
        ["multiply", "text objects", "weather"].iter().zip(&named).all(|(word, line)| line.contains(word))
            && named.len() == 3,
        "{named:?}"
    );
    assert_eq!(document.objects().next().unwrap().text.as_ref().unwrap()["text"], "Hi");
}

#[test]
fn a_file_property_is_named_from_the_maps_folder_whichever_file_holds_it() {
    let set = r#"<tileset tilewidth="8" tileheight="8"><image source="a.png"/>
        <tile id="0"><properties><property name="sound" type="file" value="step.ogg"/></properties></tile></tileset>"#;
    let template = r#"{ "tileset": { "firstgid": 1, "source": "../sets/a.tsx" }, "object": { "gid": 1, "properties": [
        { "name": "to", "type": "list", "value": [{ "type": "file", "value": "../maps/b.tmx" }, { "type": "file", "value": "" }] }] } }"#;
    let map = tmx(
        r#"<objectgroup><object template="../kit/door.tj"><properties><property name="own" type="file" value="./c.tmx"/></properties></object></objectgroup>"#,
    );
    let document = load(&[("maps/a.tmx", &map), ("kit/door.tj", template), ("sets/a.tsx", set)]).unwrap();
    assert_eq!(
        json!(document.objects().next().unwrap().properties),
        json!({ "own": "./c.tmx", "sound": "../sets/step.ogg", "to": ["../maps/b.tmx", ""] })
    );
}

#[test]
fn a_tile_object_is_aligned_fitted_and_mirrored_as_tiled_draws_it() {
    // The tile is the 4 x 8 part of its picture from (2, 3).
    let object = |tileset: &str, size: &str| {
        let document = open(&tmx(&format!(
            r#"<tileset firstgid="1" {tileset}><tile id="0" x="2" y="3" width="4" height="8"><image source="a.png"/></tile></tileset>
            <objectgroup><object gid="1" x="16" y="16" {size}/></objectgroup>"#
        )));
        let bounds = document.objects().next().unwrap().bounds;
        let drawn = document.to_tile_map().unwrap().to_image(PixelRect::sized(0, 0, 32, 32), 0..1, 0).unwrap();
        for ((x, y), pixel) in drawn.bounds().positions().zip(drawn.pixels()) {
            assert_eq!(pixel.0[3] != 0, bounds.contains(Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5)));
        }
        ([bounds.x, bounds.y, bounds.width, bounds.height], drawn.row(bounds.y as u32)[bounds.x as usize].0)
    };
    assert_eq!(object("", ""), ([16.0, 8.0, 4.0, 8.0], [2, 3, 0, 255]));
    assert_eq!(object("objectalignment='center'", "width='8' height='16'"), ([12.0, 8.0, 8.0, 16.0], [2, 3, 0, 255]));
    assert_eq!(object("fillmode='preserve-aspect-fit'", "width='12' height='8'").0, [20.0, 8.0, 4.0, 8.0]);
    assert_eq!(object("", "width='-4' height='8'"), ([12.0, 8.0, 4.0, 8.0], [5, 3, 0, 255]));
    assert_eq!(object("", "width='4' height='-8'"), ([16.0, 16.0, 4.0, 8.0], [2, 10, 0, 255]));
    assert!(object("", "opacity='0.2'").1[3].abs_diff(51) <= 1);
}

#[test]
fn a_tileset_drawn_at_the_grids_size_fills_its_cell() {
    let set = r#"<tileset firstgid="1" tilerendersize="grid"><tile id="0"><image source="a.png"/></tile></tileset>"#;
    let map = open(&tmx(&layer("0,0,1,0").replace(TILESET, set))).to_tile_map().unwrap();
    assert_eq!(map.layers()[0].bounds(), PixelRect::sized(0, 8, 8, 8));
}

#[test]
fn old_json_keeps_tiles_by_number_and_text_may_hold_any_letters() {
    let tiles = r#""tiles": { "1": { "animation": [{ "tileid": 2, "duration": 5 }] } }, "tileproperties": { "1": { "wet": true } }, "image""#;
    let sign =
        json!({ "text": { "text": "\"안녕\"\n", "wrap": true }, "polygon": null, "custom": [1, { "layers": 2 }] });
    let document = open(&tmj(json!({ "type": "objectgroup", "objects": [sign] })).replace("\"image\"", tiles));
    let tile = document.tile(2).unwrap();
    assert_eq!((tile.animation[0].tile, &tile.properties["wet"]), (2, &json!(true)));
    assert_eq!(json!(document.objects().next().unwrap().text), json!({ "text": "\"안녕\"\n", "wrap": true }));
}
