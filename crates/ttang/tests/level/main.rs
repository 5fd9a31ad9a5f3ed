//! Reading, checking and saving level files.

mod legend;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ttang::geometry::{Rect, Vec2};
use ttang::grid::Cell;
use ttang::level::{Level, LevelDraft, LevelImage, LevelPoint, ProblemKind, Problems};

/// This file must open in every later release. Never edit it.
const VERSION_1: &str = include_str!("../../../../tests/fixtures/levels/version-1.level.json");

fn edited(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(VERSION_1.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}

/// Each problem as "line:column kind path".
fn problems(text: &str) -> Vec<String> {
    let problems = Level::parse(text).unwrap_err();
    let place = |problem: &ttang::level::Problem| problem.text.map(|at| format!("{}:{}", at.line, at.column));
    problems.iter().map(|it| format!("{} {} {}", place(it).unwrap_or_default(), it.kind.code(), it.path)).collect()
}

#[test]
fn a_version_1_file_opens() {
    let level = Level::parse(VERSION_1).unwrap();
    assert_eq!((level.section(), level.image().src.as_deref()), ("지하 1층", Some("지하 #1.webp")));
    assert_eq!((level.start(), level.grid().cell_size()), (Vec2::new(180.0, 104.0), Vec2::new(60.0, 52.0)));
    assert_eq!((level.grid().get(1, 1), level.grid().row_text(2)), (Cell::OpenSouthEast, "#9..7#"));
    assert_eq!((level.points()[0].position.x, level.points()[0].properties.number("level")), (220.5, Some(3.0)));
    assert_eq!(level.zones()[0].rect, Rect::new(130.0, 120.0, 40.0, 30.0));
    assert_eq!(level.zones()[0].exit().as_deref(), Some("crypt-2"));
    assert_eq!(level.as_draft().world_to_image(level.start()), Vec2::new(360.0, 208.0));
    assert_eq!(level.as_draft().image_to_world(Vec2::new(360.0, 208.0)), level.start());
}

#[test]
fn a_file_as_people_save_it_loads_and_saves_unchanged_to_the_same_bytes() {
    let clean = Level::parse(VERSION_1).unwrap();
    assert_eq!(clean.as_draft().to_json(), VERSION_1);
    for text in [
        format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")),
        VERSION_1.replace('\n', ""),
        VERSION_1.replace("  ", "\t"),
        edited(&[(": 6,", ": 6.0,"), (": 1,", ": 1e0,"), ("#3..", "\\u00233.."), ("\"rows\"", "\"r\\u006fws\"")]),
    ] {
        assert_eq!(Level::parse(&text).unwrap().as_draft().to_json(), VERSION_1);
        let mut draft = LevelDraft::parse(&text).unwrap();
        assert_eq!(draft.to_json(), text);
        draft.grid.set(2, 1, Cell::Blocked).unwrap();
        assert_eq!(draft.to_json().contains("\r\n"), text.contains("\r\n"));
        draft.grid.set(2, 1, Cell::Open).unwrap();
        assert_eq!(draft.to_json(), text);
    }
}

#[test]
fn an_edit_changes_its_own_line_and_keeps_unknown_keys_in_place() {
    let text = edited(&[("{\n", "{\n  \"$schema\": \"level.schema.json\",\n")]);
    let mut draft = LevelDraft::parse(&text).unwrap();
    draft.grid.set(2, 1, Cell::Blocked).unwrap();
    draft.points[0].position.x = 0.1 + 0.2;
    assert_eq!(draft.to_json(), text.replace("#3..1#", "#3#.1#").replace("220.5", "0.30000000000000004"));
}

#[test]
fn unknown_values_survive_an_edit_as_they_were_written() {
    let mine = r#""mine": [9007199254740993, 1e999, -0, 0.10, "\ud83d\/\u00e9"],
  "mine": { "a": 1, "a": 2 },"#;
    let text = edited(&[("{\n", &format!("{{\n  {mine}\n"))]);
    let mut draft = LevelDraft::parse(&text).unwrap();
    draft.grid.set(2, 1, Cell::Blocked).unwrap();
    assert_eq!(draft.to_json(), text.replace("#3..1#", "#3#.1#"));
}

#[test]
fn escapes_are_read_and_half_a_surrogate_pair_is_a_replacement_character() {
    let text = edited(&[("slime", r#"\ud83d\ude00 \ud83d \udc00\u0000\"\/\n"#), ("\"level\":", r#""\udfff":"#)]);
    let level = Level::parse(&text).unwrap();
    assert_eq!(level.points()[0].name, "😀 \u{fffd} \u{fffd}\0\"/\n");
    assert_eq!(level.points()[0].properties.number("\u{fffd}"), Some(3.0));
}

#[test]
fn a_number_too_large_to_hold_is_refused() {
    assert_eq!(problems(&edited(&[("\"height\": 30", "\"height\": 1e999")])), ["20:66 value zones[0].height"]);
}

#[test]
fn a_picture_of_another_size_leaves_the_world_as_it_was() {
    let mut draft = LevelDraft::new("a", LevelImage::new(None, 300, 100), 3, 1).unwrap();
    assert!(!draft.to_json().contains("world"));
    draft.image.width = 900;
    assert_eq!(draft.validate().unwrap().grid(), &draft.grid);
}

#[test]
fn every_problem_is_listed_with_its_place() {
    let text = edited(&[
        ("\"width\": 720", "\"width\": 7.5"),
        ("\"rows\": 4", "\"rows\": 5"),
        ("#3..1#", "#벽.x1#"),
        ("#9..7#", "#9.7#"),
        ("\"x\": 180", "\"x\": -1"),
        ("\"name\": \"slime\", ", ""),
        ("\"x\": 220.5", "\"x\": 912"),
        ("\"height\": 30", "\"height\": \"30\", \"x\": 1"),
    ]);
    let wanted = [
        "5:44 value image.width",
        "9:12 size cells",
        "11:7 unknown-cell cells[1]",
        "11:9 unknown-cell cells[1]",
        "12:5 size cells[2]",
        "15:12 start-outside start",
        "17:5 missing points[0].name",
        "17:5 point-outside points[0]",
        "20:66 value zones[0].height",
        "20:77 duplicate zones[0].x",
    ];
    assert_eq!(problems(&text), wanted);
    assert_eq!(Level::parse(&text).unwrap_err()[3].cell, Some((3, 1)));
    assert_eq!(problems("{}").len(), 8);
}

#[test]
fn a_text_that_is_no_level_gets_one_message_with_the_cause() {
    for (text, cause) in [
        ("", "line 1, column 1: this is not JSON: the text ends too soon"),
        ("{\"이름\": 1,,}", "line 1, column 10: this is not JSON"),
        ("{\"cells\": [\".\",\n]}", "line 2, column 1: this is not JSON: a comma comes before this bracket"),
        ("{\"rows\": 1, }", "a comma comes before this bracket"),
        ("{\n  // the hall\n}", "line 2, column 3: this is not JSON: JSON has no comments"),
        ("{\"x\": NaN}", "column 7: this is not JSON: JSON has no NaN"),
        ("{\"x\": -Infinity}", "JSON has no NaN or Infinity"),
        ("```json\n{}\n```", "remove the Markdown fence"),
        ("{'x': 1}", "quotes are straight and double"),
        ("{\"x\": “땅”}", "quotes are straight and double"),
        ("\n<!DOCTYPE html><title>app</title>", "this is HTML"),
        ("[]", "a level must be an object, not an array"),
        (&edited(&[("ttang-level", "map")]), "format must be \"ttang-level\", not \"map\""),
        (&edited(&[(": 1,", ": 3,"), ("cells", "runs")]), "the level is version 3"),
        (&edited(&[(": 6,", ": 999999999,")]), "not 999999999 x 4"),
        (&" ".repeat(ttang::level::MAX_FILE_BYTES + 1), "at most 67108864 bytes"),
    ] {
        let problems = Level::parse(text).unwrap_err();
        assert!(problems.len() == 1 && problems.to_string().contains(cause), "{problems}");
    }
}

#[test]
fn an_unfinished_level_is_a_draft_but_no_level() {
    for (old, new, kind) in [
        ("\"x\": 180, \"y\": 104", "\"x\": 70, \"y\": 60", ProblemKind::StartInWall),
        ("\"y\": 104", "\"y\": 209", ProblemKind::StartOutside),
        ("\"x\": 130", "\"x\": -41", ProblemKind::ZoneOutside),
        ("지하 1층", "", ProblemKind::NoSection),
    ] {
        let draft = LevelDraft::parse(&edited(&[(old, new)])).unwrap();
        assert_eq!(draft.problems().iter().map(|problem| problem.kind).collect::<Vec<_>>(), [kind]);
        assert_eq!(draft.validate().unwrap_err()[0].kind, kind);
    }
}

#[test]
fn the_list_of_problems_is_cut_and_says_so() {
    let problems = Level::parse(&edited(&[("#3..1#", &"x".repeat(100_000))])).unwrap_err();
    assert_eq!((problems.len(), problems[Problems::MOST].kind), (Problems::MOST + 1, ProblemKind::TooMany));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_name_and_number_survive_saving(name in any::<String>(), x in prop::num::f64::NORMAL, y in 0.0..208.0) {
        let mut draft = LevelDraft::parse(VERSION_1).unwrap();
        let mut point = LevelPoint { name: name.clone(), position: Vec2::new(x, y), ..Default::default() };
        point.properties.set_text(&name, &name);
        draft.points.push(point);
        prop_assert_eq!(LevelDraft::parse(&draft.to_json()).unwrap().points, draft.points);
    }

    #[test]
    fn a_damaged_file_is_refused_or_saves_to_a_sound_one(at in 0..VERSION_1.chars().count(), cut in 0..4usize, put in "[-\"\\\\{}\\[\\],:0-9e.#땅]{0,3}") {
        let text: String = VERSION_1.chars().take(at).chain(put.chars()).chain(VERSION_1.chars().skip(at + cut)).collect();
        if let Ok(level) = Level::parse(&text) {
            let again = level.as_draft().validate().unwrap();
            prop_assert_eq!(again.grid(), level.grid());
        }
    }
}
