//! The editing model. Levels are drawn as rows of cells, each 10 world units square.

mod history;
mod legend;
mod pictures;
mod resizing;
mod survey;
mod tools;

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ttang::editing::{Brush, Editor};
use ttang::geometry::Vec2;
use ttang::grid::Cell;
use ttang::level::{LevelDraft, LevelImage};

fn blank(columns: u32, rows: u32) -> Editor {
    Editor::new(LevelDraft::new("test", LevelImage::new(None, columns * 10, rows * 10), columns, rows).unwrap())
}

fn drawn(drawing: &str) -> Editor {
    let rows: Vec<_> = drawing.split_whitespace().collect();
    let (columns, count) = (rows[0].len() as u32, rows.len() as u32);
    let mut draft = blank(columns, count).into_draft();
    draft
        .set_cells(columns, count, rows.concat().chars().map(|symbol| Cell::from_symbol(symbol).unwrap()).collect())
        .unwrap();
    Editor::new(draft)
}

fn rows(editor: &Editor) -> Vec<&str> {
    (0..editor.draft().grid.rows()).map(|row| editor.draft().grid.row_text(row)).collect()
}

#[track_caller]
fn check(editor: &Editor, drawing: &str) {
    let (found, wanted) = (rows(editor).join("\n"), drawing.split_whitespace().collect::<Vec<_>>().join("\n"));
    assert!(found == wanted, "found\n{found}\nwanted\n{wanted}");
}

/// The centre of a cell.
fn at(column: i32, row: i32) -> Vec2 {
    Vec2::new(f64::from(column) * 10.0 + 5.0, f64::from(row) * 10.0 + 5.0)
}

/// World points from places in cells.
fn corners(places: &[(f64, f64)]) -> Vec<Vec2> {
    places.iter().map(|&place| Vec2::from(place) * 10.0).collect()
}

fn stroke(editor: &mut Editor, points: &[Vec2], brush: Brush) {
    editor.begin_stroke();
    points.iter().for_each(|&point| editor.brush(point, brush).unwrap());
    editor.end_stroke();
}

/// The places that `seed` reaches by steps across sides, where `passes(from, to)` allows them.
fn flood(seed: (i32, i32), passes: impl Fn((i32, i32), (i32, i32)) -> bool) -> HashSet<(i32, i32)> {
    let (mut reached, mut waiting) = (HashSet::from([seed]), vec![seed]);
    while let Some((x, y)) = waiting.pop() {
        for next in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)] {
            if !reached.contains(&next) && passes((x, y), next) {
                reached.insert(next);
                waiting.push(next);
            }
        }
    }
    reached
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() }
}

/// One use of a painting tool, chosen by `tool`.
#[derive(Clone, Debug)]
struct Paint {
    tool: u8,
    points: [Vec2; 3],
    brush: Brush,
}

impl Paint {
    fn any(columns: u32, rows: u32) -> impl Strategy<Value = Self> {
        let span = |cells: u32| -30.0..f64::from(cells) * 10.0 + 30.0;
        let points = prop::array::uniform3((span(columns), span(rows)).prop_map(Vec2::from));
        let cell =
            prop_oneof![3 => Just(Cell::Blocked), 2 => Just(Cell::Open), 1 => prop::sample::select(&Cell::ALL[..])];
        let brush = (cell, prop_oneof![Just(1), 1..6_u32], any::<[bool; 2]>());
        let brush = brush.prop_map(|(cell, size, [round, slants])| Brush { cell, size, round, slants });
        (0..12_u8, points, brush).prop_map(|(tool, points, brush)| Self { tool, points, brush })
    }

    fn apply(&self, editor: &mut Editor) {
        let Self { tool, points: [a, b, c], brush } = *self;
        match tool {
            0 => editor.rectangle(a, b, brush.cell).unwrap(),
            1 => editor.polygon(&[a, b, c], brush.cell, brush.slants).unwrap(),
            2 => editor.fill(a, brush.cell).unwrap(),
            3 => editor.set_start(a).unwrap(),
            4..7 => editor.line(a, b, brush).unwrap(),
            7..9 => editor.brush(a, brush).unwrap(),
            _ => stroke(editor, &[a, b, c], brush),
        }
    }
}
