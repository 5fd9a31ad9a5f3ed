use ttang::editing::{FindingKind, Overlay, OverlayView, Survey};
use ttang::geometry::{CellRect, Cursor, Dirty, Rect};
use ttang::level::{LevelPoint, Zone};
use ttang::nav::{Gap, Navigator, Reach, narrow_gaps};
use ttang::pixels::Image;

use super::*;

const VIEW: OverlayView = OverlayView {
    origin: Vec2::new(-7.3, 11.0),
    scale: 0.73,
    width: 300,
    height: 200,
    line_width: 1,
    wall_opacity: 90,
    grid_lines: true,
    reach: true,
};

fn kinds(editor: &Editor, radius: f64) -> Vec<FindingKind> {
    Survey::default().findings(editor.draft(), radius).unwrap().iter().map(|finding| finding.kind).collect()
}

#[test]
fn a_door_too_narrow_is_marked_and_what_lies_behind_it_is_listed() {
    let mut editor = drawn("...#... ...#... ....... ...#... ...#...");
    editor.set_start(at(1, 2)).unwrap();
    editor.add_point(LevelPoint { position: at(5, 1), ..LevelPoint::default() }).unwrap();
    editor.add_point(LevelPoint { position: at(0, 1), ..LevelPoint::default() }).unwrap();
    editor.add_zone(Zone { rect: Rect::new(50.0, 20.0, 10.0, 10.0), ..Zone::default() }).unwrap();
    assert_eq!(kinds(&editor, 5.0), []);
    let mut found = kinds(&editor, 6.0);
    found.dedup();
    let behind = [FindingKind::UnreachableZone(0), FindingKind::UnreachablePoint(0), FindingKind::CutOff];
    assert_eq!(found, [&behind[..], &[FindingKind::NarrowGap(10.0)]].concat());
    assert_eq!(kinds(&editor, 16.0)[0], FindingKind::TightStart);
}

#[test]
fn a_start_too_near_a_wall_does_not_cut_off_its_own_room() {
    let (mut editor, mut survey) = (drawn("...#... ...#... ...#..."), Survey::default());
    editor.set_start(at(0, 0)).unwrap();
    assert_eq!(kinds(&editor, 9.0), [FindingKind::TightStart, FindingKind::CutOff]);
    survey.update(&editor.draft().grid, at(0, 0), 9.0).unwrap();
    assert_eq!([survey.reach(1, 1), survey.reach(5, 1)], [Reach::Reached, Reach::CutOff]);
}

#[test]
fn a_zone_in_a_wall_is_reached_by_touching_it_unless_it_is_an_exit() {
    let mut editor = drawn("...# ...# ...#");
    let mut gate = Zone { rect: Rect::new(30.0, 10.0, 10.0, 10.0), ..Zone::default() };
    editor.add_zone(gate.clone()).unwrap();
    gate.properties.set_text("to", "cellar");
    editor.add_zone(gate).unwrap();
    assert_eq!(kinds(&editor, 3.3), [FindingKind::UnreachableZone(1)]);
}

#[test]
fn each_sealed_area_is_listed_once() {
    let mut editor = blank(60, 40);
    editor.set_start(at(0, 0)).unwrap();
    editor.line(at(0, 30), at(30, 0), Brush::default()).unwrap();
    editor.line(at(45, 0), at(45, 39), Brush::default()).unwrap();
    assert_eq!(kinds(&editor, 3.0), [FindingKind::CutOff; 2]);
}

#[test]
fn a_stroke_on_a_large_grid_is_news_only_where_it_is() {
    let (mut editor, mut survey, mut cursor) = (blank(300, 300), Survey::default(), Cursor::default());
    survey.update(&editor.draft().grid, at(5, 5), 4.0).unwrap();
    survey.changes().since(&mut cursor);
    editor.line(at(100, 100), at(110, 100), Brush::default()).unwrap();
    survey.update(&editor.draft().grid, at(7, 5), 4.0).unwrap();
    let Dirty::Regions(regions) = survey.changes().since(&mut cursor) else { panic!("everything was surveyed again") };
    assert_eq!(regions.fold(CellRect::EMPTY, CellRect::union), CellRect::new(100, 100, 111, 101));
}

fn sorted(gaps: impl IntoIterator<Item = Gap>) -> Vec<String> {
    let mut gaps: Vec<_> = gaps.into_iter().map(|gap| format!("{gap:?}")).collect();
    gaps.sort();
    gaps
}

fn repaint(screen: &mut Image, overlay: &mut Overlay, editor: &Editor, survey: &Survey) {
    if let Some((area, patch)) = overlay.repaint(&editor.draft().grid, survey, VIEW).unwrap() {
        for (y, row) in (area.y0 as u32..area.y1 as u32).zip(0..) {
            screen.row_mut(y)[area.x0 as usize..area.x1 as usize].copy_from_slice(patch.row(row));
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn after_any_edits_the_survey_and_the_overlay_equal_fresh_ones(
        steps in prop::collection::vec((0..6_u8, Paint::any(48, 36)), 1..25),
        radius in prop_oneof![Just(0.0), Just(5.0), 1.0..25.0],
    ) {
        let (mut editor, mut survey, mut overlay) = (blank(48, 36), Survey::default(), Overlay::default());
        let mut screen = Image::new(VIEW.width, VIEW.height);
        for (kind, paint) in steps {
            if kind == 0 { editor.undo(); } else { paint.apply(&mut editor); }
            let LevelDraft { grid, start, .. } = editor.draft();
            survey.update(grid, *start, radius).unwrap();
            let reach: Vec<Reach> = grid.region().positions().map(|(column, row)| survey.reach(column, row)).collect();
            prop_assert!(reach == Navigator::default().reach(grid, survey.start(), radius, grid.region()).unwrap());
            prop_assert_eq!(sorted(survey.gaps(grid.region())), sorted(narrow_gaps(grid, radius, grid.region()).unwrap()));

            let mut fresh = Image::new(VIEW.width, VIEW.height);
            repaint(&mut fresh, &mut Overlay::default(), &editor, &survey);
            repaint(&mut screen, &mut overlay, &editor, &survey);
            prop_assert!(screen == fresh);
        }
    }

    #[test]
    fn the_overlay_shows_wall_exactly_where_the_mover_meets_it(paints in prop::collection::vec(Paint::any(12, 9), 6)) {
        let (mut editor, mut survey, mut overlay) = (blank(12, 9), Survey::default(), Overlay::default());
        paints.iter().for_each(|paint| paint.apply(&mut editor));
        let grid = &editor.draft().grid;
        survey.update(grid, at(0, 0), 0.0).unwrap();
        let plain = OverlayView { origin: Vec2::ZERO, scale: 1.0, width: 120, height: 90, line_width: 0, grid_lines: false, reach: false, ..VIEW };
        let (area, patch) = overlay.repaint(grid, &survey, plain).unwrap().unwrap();
        for ((x, y), pixel) in area.positions().zip(patch.pixels()) {
            let on_slant = x % 10 == y % 10 || x % 10 + y % 10 == 9;
            prop_assert!(on_slant || (pixel.0[3] == 0) == grid.is_open(Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5)));
        }
    }
}
