//! Version 2: a level with a legend.

use ttang::grid::{CellKind, Legend, Side};

use super::*;

/// This file must open in every later release. Never edit it.
const VERSION_2: &str = include_str!("../../../../tests/fixtures/levels/version-2.level.json");

#[test]
fn a_version_2_file_opens_and_is_written_as_it_was() {
    let level = Level::parse(VERSION_2).unwrap();
    let grid = level.grid();
    assert_eq!((grid.kind(2, 1).one_way, grid.kind(1, 2).climb, grid.kind(3, 3).cost), (Some(Side::Top), true, 4.0));
    assert_eq!((grid.get(6, 2), grid.get(7, 2)), (Cell::Blocked, Cell::OpenNorthEast));
    assert!(grid.kind(6, 2).see_through && grid.kind(5, 3).opaque);
    assert_eq!(level.as_draft().to_json(), VERSION_2);
    assert_eq!(Legend::from_json(&grid.legend().to_json()).as_ref(), Ok(grid.legend()));

    let mut draft = LevelDraft::parse(VERSION_2).unwrap();
    draft.grid.set_symbol(0, 0, 'H').unwrap();
    assert_eq!(draft.to_json(), VERSION_2.replace("........", "H......."));
    draft.set_world(Vec2::new(512.0, 320.0)).unwrap();
    assert_eq!((draft.grid.legend(), draft.grid.row_text(3)), (grid.legend(), ".H.~~w.."));
}

#[test]
fn the_version_is_2_only_while_there_is_a_legend() {
    let mut draft = LevelDraft::parse(VERSION_1).unwrap();
    draft.grid.set_legend(Legend::new([('"', CellKind { climb: true, ..CellKind::default() })]).unwrap());
    draft.grid.set_symbol(2, 1, '"').unwrap();
    let text = draft.to_json();
    assert!(text.contains("\"version\": 2"));
    let mut draft = LevelDraft::parse(&text).unwrap();
    assert!(draft.grid.kind(2, 1).climb);
    draft.grid.set_legend(Legend::EMPTY);
    assert_eq!(draft.to_json(), VERSION_1);
}

#[test]
fn in_version_1_the_key_is_the_games_own() {
    let text = edited(&[("  \"start\"", "  \"legend\": \"of the crypt\",\n  \"start\"")]);
    let mut draft = LevelDraft::parse(&text).unwrap();
    draft.grid.set(2, 1, Cell::Blocked).unwrap();
    assert_eq!(draft.to_json(), text.replace("#3..1#", "#3#.1#"));
    let forgotten = Level::parse(&VERSION_2.replace(": 2,", ": 1,")).unwrap_err();
    assert!(forgotten[0].message.ends_with("set version to 2 for the legend to count"), "{forgotten}");
}

#[test]
fn each_fault_of_a_legend_is_listed_once_at_its_place() {
    for (old, new, problem) in [
        ("\"top\"", "true", "9:22 value legend[\"-\"].oneWay"),
        ("oneWay", "one_way", "9:23 value legend[\"-\"]"),
        ("\"climb\": true", "\"climb\": 1", "10:21 value legend[\"H\"].climb"),
        ("\"9\"", "\"#\"", "11:22 value legend[\"\\\\\"].solid"),
        ("\"cost\": 4", "\"cost\": 0", "14:20 value legend[\"~\"].cost"),
        ("\"cost\": 4", "\"cost\": 1e9", "14:10 value legend[\"~\"]"),
        ("{ \"opaque\": true }", "[]", "13:10 value legend[\"w\"]"),
        ("\"-\":", "\"#\": {}, \"-\":", "9:10 value legend[\"#\"]"),
        ("\"-\":", "\"물\": {}, \"-\":", "9:10 value legend[\"물\"]"),
        ("\"-\":", "\"a b\": {}, \"-\":", "9:12 value legend[\"a\\u0020b\"]"),
        ("\"w\":", "\"H\": {}, \"w\":", "13:10 duplicate legend[\"H\"]"),
        (".H---", ".H-=-", "18:9 unknown-cell cells[1]"),
        ("\"x\": 16, \"y\": 112", "\"x\": 208, \"y\": 80", "23:12 start-in-wall start"),
    ] {
        assert_eq!(problems(&VERSION_2.replacen(old, new, 1)), [problem]);
    }
}
