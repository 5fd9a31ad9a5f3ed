use ttang::geometry::Rect;
use ttang::level::{Level, LevelPoint, Zone};

use super::*;

#[test]
fn a_stroke_is_one_step_and_an_edit_that_changes_nothing_is_none() {
    let mut editor = blank(4, 1);
    stroke(&mut editor, &[at(0, 0), at(1, 0), at(3, 0)], Brush::default());
    stroke(&mut editor, &[at(3, 0), at(0, 0)], Brush::default());
    editor.set_start(editor.draft().start).unwrap();
    assert!(editor.undo() && !editor.undo());
    check(&editor, "....");
    editor.fill(at(0, 0), Cell::Open).unwrap();
    assert!(editor.redo() && !editor.redo());
    check(&editor, "####");
}

#[test]
fn undo_in_the_middle_of_a_stroke_takes_back_that_stroke() {
    let mut editor = blank(4, 1);
    editor.brush(at(0, 0), Brush::default()).unwrap();
    editor.begin_stroke();
    editor.brush(at(2, 0), Brush::default()).unwrap();
    editor.undo();
    check(&editor, "#...");
}

#[test]
fn a_rewound_preview_leaves_only_its_last_shape() {
    let mut editor = blank(4, 2);
    editor.begin_stroke();
    for end in [at(3, 1), at(0, 1), at(2, 0)] {
        editor.rewind_stroke();
        editor.line(at(0, 0), end, Brush::default()).unwrap();
    }
    editor.end_stroke();
    check(&editor, "###. ....");
    assert!(editor.undo() && !editor.can_undo());
}

#[test]
fn the_state_tells_saved_from_unsaved_across_undo() {
    let mut editor = blank(4, 1);
    editor.brush(at(0, 0), Brush::default()).unwrap();
    let saved = editor.state();
    editor.undo();
    assert_eq!(editor.state(), 0);
    editor.redo();
    assert_eq!(editor.state(), saved);
    editor.undo();
    editor.brush(at(1, 0), Brush::default()).unwrap();
    assert!(![0, saved].contains(&editor.state()) && !editor.can_redo());
}

#[test]
fn undo_has_no_limit() {
    let mut editor = blank(250, 200);
    for (column, row) in editor.draft().grid.region().positions() {
        editor.brush(at(column, row), Brush::default()).unwrap();
    }
    assert_eq!(std::iter::from_fn(|| editor.undo().then_some(())).count(), 50_000);
    assert!(editor.draft().grid.cells().iter().all(|&cell| cell == Cell::Open));
}

#[test]
fn undoing_everything_gives_back_the_bytes_that_were_opened() {
    let text = "{\"format\":\"ttang-level\",\"version\":1,\"section\":\"동굴\",\"mine\":[1.50],\r\n\"image\":{\"width\":30,\
                \"height\":10},\"columns\":3,\"rows\":1,\"cells\":[\"#..\"],\"start\":{\"x\":15.0,\"y\":5}}";
    let mut editor = Editor::new(LevelDraft::parse(text).unwrap());
    editor.resize(6, 2).unwrap();
    editor.set_section("other");
    editor.add_point(LevelPoint::default()).unwrap();
    assert!(editor.draft().to_json().contains("\"mine\": [1.50]"));
    while editor.undo() {}
    assert_eq!(editor.draft().to_json(), text);
}

#[test]
fn an_unfinished_level_is_saved_and_opened_again_but_not_played() {
    let mut editor = blank(3, 3);
    editor.fill(at(1, 1), Cell::Blocked).unwrap();
    let text = editor.draft().to_json();
    assert!(LevelDraft::parse(&text).is_ok() && Level::parse(&text).is_err());
}

fn other_edit(editor: &mut Editor, kind: u8, Paint { points: [position, size, _], .. }: &Paint) {
    let (name, position) = (position.x.to_string(), *position);
    let point = LevelPoint { name: name.clone(), position, ..LevelPoint::default() };
    let zone = Zone { name: name.clone(), rect: Rect::new(position.x, position.y, 5.0, 5.0), ..Zone::default() };
    let index = size.x as usize % 3;
    // An index that is not there is refused, which must leave no trace either.
    let _ = match kind {
        0 | 1 => editor.add_point(point).map(drop),
        2 => editor.set_point(index, point),
        3 => editor.remove_point(index),
        4 | 5 => editor.add_zone(zone).map(drop),
        6 => editor.set_zone(index, zone),
        7 => editor.remove_zone(index),
        8 => editor.resize(size.x as u32 / 8, size.y as u32 / 8),
        _ => editor.set_image(LevelImage::new(Some(name), size.x as u32, 9)),
    };
}

proptest! {
    #![proptest_config(seeded(100))]

    /// The slow twin keeps the whole file after every step.
    #[test]
    fn undo_and_redo_agree_with_a_list_of_copies(steps in prop::collection::vec((0..28_u8, Paint::any(140, 9)), 1..60)) {
        let mut editor = blank(140, 9);
        let (mut copies, mut place) = (vec![editor.draft().to_json()], 0);
        for (kind, paint) in steps {
            let before = editor.state();
            match kind {
                0..10 => other_edit(&mut editor, kind, &paint),
                10..20 => paint.apply(&mut editor),
                20..25 => place -= usize::from(editor.undo()),
                _ => place += usize::from(editor.redo()),
            }
            if kind < 20 && editor.state() != before {
                place += 1;
                copies.splice(place.., [editor.draft().to_json()]);
            }
            prop_assert_eq!(&editor.draft().to_json(), &copies[place]);
            let (grid, fresh) = (&editor.draft().grid, LevelDraft::parse(&copies[place]).unwrap().grid);
            prop_assert!((-1..=grid.rows() as i32).all(|row| grid.wall_bits(row) == fresh.wall_bits(row)));
            prop_assert_eq!((editor.can_undo(), editor.can_redo()), (place > 0, place + 1 < copies.len()));
        }
    }
}
