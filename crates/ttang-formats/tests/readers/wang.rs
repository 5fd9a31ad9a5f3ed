use ttang::tiles::Tile;
use ttang_formats::{Files, WangKind};

use super::*;

fn tileset_in_tmx(body: &str) -> Document {
    open(&tmx(&TILESET.replace("</tileset>", &format!("{body}</tileset>"))))
}

fn tileset_in_json(body: &str) -> Document {
    let tileset =
        format!(r#"{{ "firstgid": 1, "name": "set", "tilewidth": 8, "tileheight": 8, "image": "sheet.png", {body} }}"#);
    open(&format!(
        r#"{{ "orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": [], "tilesets": [{tileset}] }}"#
    ))
}

#[test]
fn every_way_that_tiled_has_written_a_corner_set_gives_the_same_one() {
    let documents = [
        tileset_in_tmx(
            r#"<tile id="1" probability="0.5"/><wangsets><wangset name="Terrains" type="corner"><wangcolor name="sea"/><wangcolor name="land"/>
            <wangtile tileid="1" wangid="0,2,0,0,0,1,0,1"/></wangset></wangsets>"#,
        ),
        tileset_in_tmx(
            r#"<tile id="1" probability="0.5"/><wangsets><wangset name="Terrains"><wangcornercolor name="sea"/><wangcornercolor name="land"/>
            <wangtile tileid="1" wangid="0x10100020"/></wangset></wangsets>"#,
        ),
        tileset_in_tmx(
            r#"<terraintypes><terrain name="sea"/><terrain name="land"/></terraintypes><tile id="1" terrain="0,1,0," probability="0.5"/>"#,
        ),
        tileset_in_json(
            r#""tiles": [{ "id": 1, "probability": 0.5 }], "wangsets": [{ "name": "Terrains", "type": "corner", "colors": [{ "name": "sea" }, { "name": "land" }],
            "wangtiles": [{ "tileid": 1, "wangid": [0, 2, 0, 0, 0, 1, 0, 1] }] }]"#,
        ),
        tileset_in_json(
            r#""terrains": [{ "name": "sea" }, { "name": "land" }], "tiles": { "1": { "terrain": [0, 1, 0, -1], "probability": 0.5 } }"#,
        ),
    ];
    for document in &documents {
        let [set] = &document.tilesets[0].wang_sets[..] else { panic!("{:?}", document.unsupported) };
        assert_eq!((&*set.name, set.kind, set.colors.join(" ")), ("Terrains", WangKind::Corner, "sea land".into()));
        assert_eq!(
            Vec::from_iter(set.tiles.iter().map(|tile| (tile.tile, tile.colors, tile.probability))),
            [(1, [0, 2, 0, 0, 0, 1, 0, 1], 0.5)]
        );
        assert_eq!(document.to_tile_map().unwrap().wang_set(0).unwrap().tiles[0].tile, Tile(2));
    }
}

#[test]
fn a_damaged_set_is_left_out_and_the_others_keep_their_flips() {
    let document = tileset_in_tmx(
        r#"<transformations hflip="1" vflip="0" rotate="1"/><wangsets><wangset type="edge"><wangtile tileid="0" wangid="3,0,0,0,0,0,0,0"/></wangset>
        <wangset name="roads" type="edge"/></wangsets>"#,
    );
    let [set] = &document.tilesets[0].wang_sets[..] else { panic!("one set is sound") };
    assert_eq!((set.kind, set.flip_x, set.flip_y, set.rotate), (WangKind::Edge, true, false, true));
    assert_eq!(document.unsupported[0].message, "a tile has colour 3, and there are 0; the Wang set is left out");
}

/// Their cells agree at nearly every corner: the staggered map has the most that do not, 67 of 1,350.
#[test]
fn painting_tileds_examples_their_own_colours_keeps_their_corners() {
    for name in ["desert", "isometric_grass_and_water", "isometric_staggered_grass_and_water"] {
        let Some(path) = data::find(&format!("maps/tiled/examples/{name}.tmx")) else { return };
        let before = read(path.to_str().unwrap(), &mut Files, &ReadOptions::default()).unwrap().to_tile_map().unwrap();
        let (mut map, mut cells) = (before.clone(), Vec::new());
        before.layers()[0]
            .each_tile(before.layers()[0].extent(), &mut |column, row, tile| cells.push((column, row, tile)));
        cells.iter().for_each(|&(x, y, _)| _ = map.paint_wang(0, x, y, before.get_wang(0, x, y).unwrap()).unwrap());
        let colors =
            |tile: Tile| before.wang_set(0).unwrap().tiles.iter().find(|own| own.tile == tile).map(|own| own.colors);
        let changed = cells
            .iter()
            .filter(|&&(x, y, tile)| colors(tile).is_some() && colors(tile) != colors(map.layers()[0].get(x, y)));
        assert!(
            cells.len() > 500 && changed.clone().count() * 10 < cells.len(),
            "{name}: {} of {}",
            changed.count(),
            cells.len()
        );
    }
}
