use serde_json::json;
use ttang::collision::TileGrid;
use ttang_formats::CollisionRule;

use super::*;

/// Tile 2 collides, and tile 3 is a slope.
const MARKED: &str = r#"<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="a.png"/>
    <tile id="0" type="grass"><properties><property name="collides" value="false"/></properties></tile>
    <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
    <tile id="2"><objectgroup><object x="0" y="8"><polygon points="0,0 8,-8 8,0"/></object></objectgroup></tile></tileset>
    <layer name="Ground"><data encoding="csv">1,2,2147483651,0</data></layer>
    <objectgroup name="Fences"><object x="8" y="8" width="8" height="8"/><object x="1" y="1"><point/></object></objectgroup>"#;

#[track_caller]
fn check(document: &Document, rule: serde_json::Value, expected: &str) {
    let walls = document.wall_rules(&serde_json::from_value(rule).unwrap()).unwrap();
    let (_, grid) = TileGrid::new(&document.to_tile_map().unwrap(), walls).unwrap();
    assert_eq!((0..grid.rows()).map(|row| grid.row_text(row)).collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn each_rule_finds_its_walls_and_rules_add_up() {
    let document = open(&tmx(MARKED));
    check(&document, json!({ "layer": ["ground"] }), "## #.");
    check(&document, json!({ "layer": ["Ground=1,2:7"] }), ".# 9.");
    check(&document, json!({ "property": ["collides"] }), ".# ..");
    check(&document, json!({ "property": ["class=grass"] }), "#. ..");
    check(&document, json!({ "shapes": true }), ".. 9.");
    check(&document, json!({ "objects": ["Fences"] }), ".. .#");
    check(&document, json!({ "layer": ["Ground"], "shapes": true, "objects": ["Fences"] }), "## 9#");
}

#[test]
fn a_flipped_tile_object_blocks_its_flipped_shape() {
    let document = open(&tmx(&MARKED.replace(
        r#"<object x="8" y="8" width="8" height="8"/>"#,
        r#"<object gid="1073741827" x="0" y="16" width="16" height="16"/>"#,
    )));
    check(&document, json!({ "objects": ["Fences"] }), "1# .1");
    check(&document, json!({ "shapes": true, "on": ["Fences"] }), "1# .1");
}

#[test]
fn an_int_grid_keeps_its_own_cell_size_and_values_can_be_slopes() {
    let document = open(&ldtk::simple());
    check(&document, json!({ "intGrid": ["Ground"] }), "##.. .#.. .... ...#");
    check(&document, json!({ "intGrid": ["Ground=rock, 2:1"] }), "##.. .1.. .... ...#");
    let painted = open(&ldtk::simple().replace(r#""intGridCsv""#, r#""__tilesetDefUid":2,"intGridCsv""#));
    check(&painted, json!({ "intGrid": ["Ground=rock, 2:1"] }), "##.. .1.. .... ...#");
    check(&painted, json!({ "layer": ["Ground"] }), "##.. .#.. .... ...#");
    check(&document, json!({ "property": ["Spiky"] }), ".. #.");
}

#[test]
fn one_clear_rule_is_guessed_and_several_are_listed() {
    let named = |name: &str| open(&tmx(&layer("1,0,0,0").replace("ground", name))).guess_collision_rule();
    for name in ["Collision", "wallTiles", "충돌영역", "solid_2"] {
        assert_eq!(named(name).unwrap(), CollisionRule { layer: vec![name.into()], ..CollisionRule::default() });
    }
    for name in ["Wallpaper", "no_collision", "Ground"] {
        assert!(!named(name).unwrap_err().is_marked, "{name}");
    }
    let unclear = open(&tmx(MARKED)).guess_collision_rule().unwrap_err();
    assert_eq!(json!(unclear.candidates), json!([{ "shapes": true }, { "property": ["collides"] }]));
}

#[test]
fn a_rule_that_matches_nothing_says_what_there_is() {
    let refusal = |rule| open(&tmx(MARKED)).wall_rules(&serde_json::from_value(rule).unwrap()).unwrap_err().message;
    assert!(refusal(json!({ "layer": ["Walls"] })).contains(r#""Ground", "Fences""#));
    assert!(refusal(json!({ "layer": ["Fences"] })).contains("not a tile layer"));
    assert!(refusal(json!({ "property": ["solid"] })).contains(r#""collides""#));
}

#[test]
fn listed_tiles_and_on_keep_to_their_own_layers() {
    let document = open(&tmx(&format!(r#"{MARKED}<layer name="Top"><data encoding="csv">2,0,0,1</data></layer>"#)));
    check(&document, json!({ "layer": ["Ground=2", "Top=1"] }), "#. #.");
    check(&document, json!({ "layer": ["Top=0"], "shapes": true }), ".. 9#");
    check(&document, json!({ "layer": ["Top", "Ground=1:7"] }), "#7 .#");
    check(&document, json!({ "layer": ["Ground"], "shapes": true, "on": ["Top"] }), "## #.");
}

#[test]
fn a_listed_tile_blocks_where_ldtk_stacks_it() {
    check(&open(&ldtk::simple()), json!({ "layer": ["Art=1:7"] }), ".. 7.");
}

#[test]
fn floor_that_is_switched_off_is_wall_and_a_picture_of_an_int_grid_is_no_rival() {
    let marked = |property: &str| {
        let tile = format!(r#"<tile id="1"><properties><property {property}/></properties></tile></tileset>"#);
        open(&tmx(&layer("1,2,1,1").replace("</tileset>", &tile)))
    };
    let document = marked(r#"name="isWalkable" type="bool" value="false""#);
    check(&document, json!(document.guess_collision_rule().unwrap()), ".# ..");
    let project = ldtk::simple().replace("Ground", "Walls").replace(r#"r":"Art""#, r#"r":"Wall_shadows""#);
    assert!(open(&project).guess_collision_rule().unwrap_err().candidates.iter().all(|rule| rule.layer.is_empty()));

    let cliffs = marked(r#"name="enter_from" value="""#);
    let warnings = cliffs.overlooked_walls(&CollisionRule::default());
    assert!(warnings.len() == 1 && warnings[0].message.ends_with(r#""enter_from=""#), "{warnings:?}");
    let rule = CollisionRule { property: vec!["enter_from=".into()], ..CollisionRule::default() };
    assert_eq!(cliffs.overlooked_walls(&rule), []);
    check(&cliffs, json!(rule), ".# ..");
}
