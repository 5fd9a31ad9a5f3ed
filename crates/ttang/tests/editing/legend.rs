//! The cells of a legend under each tool.

use ttang::editing::{EditError, MaskRule};
use ttang::grid::Legend;
use ttang::pixels::Image;

use super::*;

const LEGEND: &str =
    r#"{ "-": { "oneWay": "top" }, "H": { "climb": true }, "~": { "cost": 4 }, "o": { "solid": true } }"#;

fn marked(drawing: &str) -> Editor {
    let rows: Vec<_> = drawing.split_whitespace().collect();
    let mut draft = blank(rows[0].len() as u32, rows.len() as u32).into_draft();
    draft.grid.set_legend(Legend::from_json(LEGEND).unwrap());
    draft.grid.set_rows(0, 0, &rows).unwrap();
    Editor::new(draft)
}

#[test]
fn tools_lay_down_a_symbol_and_the_eraser_takes_it_away() {
    let mut editor = marked(".... .... ....");
    editor
        .with_symbol('H', |editor, cell| editor.line(at(0, 0), at(0, 2), Brush { cell, ..Brush::default() }))
        .unwrap();
    let square = corners(&[(2.0, 0.0), (4.0, 0.0), (4.0, 2.0), (2.0, 2.0)]);
    editor.with_symbol('o', |editor, cell| editor.polygon(&square, cell, true)).unwrap();
    editor.with_symbol('~', |editor, cell| editor.fill(at(1, 0), cell)).unwrap();
    check(&editor, "H~oo H~oo H~~~");
    editor.brush(at(0, 1), Brush { cell: Cell::Open, ..Brush::default() }).unwrap();
    editor.fill(at(1, 1), Cell::Open).unwrap();
    editor.polygon(&square, Cell::Blocked, true).unwrap();
    check(&editor, "H.## ..## H...");
    assert_eq!(editor.with_symbol('?', |_, _| Ok(())), Err(EditError::Symbol('?')));
}

#[test]
fn slants_fills_and_masks_leave_the_legends_cells_alone() {
    let mut editor = marked(".H. ... ...");
    editor.line(at(0, 0), at(2, 2), Brush::default()).unwrap();
    check(&editor, "#H. 1#9 .1#");
    let mut editor = marked("..~. o.~.");
    editor.fill(at(0, 0), Cell::Blocked).unwrap();
    check(&editor, "##~. o#~.");
    editor
        .trace_mask(&Image::from_bytes(2, 1, vec![0, 0, 0, 255, 255, 255, 255, 255]).unwrap(), MaskRule::Light)
        .unwrap();
    check(&editor, "##~. o#~.");
}

#[test]
fn resizing_keeps_platforms_one_edge_and_thin_ladders_whole() {
    let mut editor = marked("H--. H.~~ ##oo");
    editor.resize(8, 6).unwrap();
    check(&editor, "HH----.. HH...... HH..~~~~ HH..~~~~ ####oooo ####oooo");
    let mut editor = marked("H..... H..... H..--- H..... H..... H.....");
    editor.resize(2, 2).unwrap();
    check(&editor, "H- H.");
    editor.resize(6, 6).unwrap();
    check(&editor, "H..... H..... H..--- H..... H..... H.....");
}

#[test]
fn a_version_1_files_own_legend_key_is_not_overwritten() {
    let text = blank(2, 1).draft().to_json().replacen('{', "{ \"legend\": 5,", 1);
    let mut editor = Editor::new(LevelDraft::parse(&text).unwrap());
    assert_eq!(editor.set_legend(Legend::from_json(LEGEND).unwrap()), Err(EditError::LegendKeyTaken));
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The slow twin keeps the whole file after every step.
    #[test]
    fn undo_brings_back_every_symbol_and_legend(steps in prop::collection::vec((0..20_usize, Paint::any(70, 7)), 1..50)) {
        let legends = [LEGEND, "{}", r#"{ "H": { "solid": "7" }, "~": { "opaque": true } }"#, LEGEND];
        let mut editor = marked(&format!("{} ", ".H~o-#.".repeat(10)).repeat(7));
        let (mut copies, mut place) = (vec![editor.draft().to_json()], 0);
        for (kind, paint) in steps {
            let before = editor.state();
            match kind {
                0..4 => editor.set_legend(Legend::from_json(legends[kind]).unwrap()).unwrap(),
                4..8 => drop(editor.with_symbol(['-', 'H', '~', 'o'][kind - 4], |editor, cell| {
                    Paint { brush: Brush { cell, ..paint.brush }, ..paint }.apply(editor);
                    Ok(())
                })),
                8..12 => paint.apply(&mut editor),
                12 => drop(editor.resize(paint.points[0].x as u32 / 8, paint.points[0].y as u32 / 8)),
                13..17 => place -= usize::from(editor.undo()),
                _ => place += usize::from(editor.redo()),
            }
            if kind < 13 && editor.state() != before {
                place += 1;
                copies.splice(place.., [editor.draft().to_json()]);
            }
            prop_assert_eq!(&editor.draft().to_json(), &copies[place]);
            let (grid, fresh) = (&editor.draft().grid, LevelDraft::parse(&copies[place]).unwrap().grid);
            prop_assert_eq!(grid.cells(), fresh.cells());
            prop_assert!((-1..=grid.rows() as i32).all(|row| grid.wall_bits(row) == fresh.wall_bits(row)));
        }
    }
}

#[test]
fn from_the_side_what_a_jump_cannot_reach_is_cut_off() {
    let mut editor = marked("........ .....--- ........ ........ ........ ...-.... ........ ..7#####");
    editor.set_start(at(0, 7)).unwrap();
    let mut survey = ttang::editing::Survey::default();
    let mut cut_off = |editor: &Editor| {
        while !survey.follow(editor.draft(), 3.5, 500).unwrap() {}
        let cells = editor.draft().grid.region().positions();
        cells.filter(|&(x, y)| survey.reach(x, y) == ttang::nav::Reach::CutOff).collect::<Vec<_>>()
    };
    assert_eq!(cut_off(&editor), []);
    editor.set_jump_height(Some(35.0)).unwrap();
    assert_eq!(cut_off(&editor), [(5, 0), (6, 0), (7, 0)]);
    editor.with_symbol('H', |editor, cell| editor.rectangle(at(4, 1), at(4, 3), cell)).unwrap();
    assert_eq!(cut_off(&editor), []);
    editor.undo();
    editor.set_jump_height(Some(15.0)).unwrap();
    assert_eq!(cut_off(&editor), [(5, 0), (6, 0), (7, 0), (3, 4)]);
    assert_eq!(LevelDraft::parse(&editor.draft().to_json()).unwrap().jump_height(), Some(15.0));
    editor.set_jump_height(None).unwrap();
    assert!(cut_off(&editor).is_empty() && editor.set_jump_height(Some(f64::NAN)).is_err());
}
