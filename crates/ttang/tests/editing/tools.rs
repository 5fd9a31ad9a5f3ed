use ttang::editing::EditError;
use ttang::geometry::Rect;
use ttang::level::{LevelPoint, Zone};
use ttang::nav::Navigator;

use super::*;

const ERASER: Brush = Brush { cell: Cell::Open, size: 1, round: true, slants: true };

#[test]
fn a_diagonal_line_chooses_its_half_cells() {
    let mut editor = blank(5, 4);
    editor.line(at(0, 3), at(3, 0), Brush::default()).unwrap();
    check(&editor, "..7#. .7#3. 7#3.. #3...");
}

#[test]
fn an_erased_diagonal_is_a_smooth_corridor() {
    let mut editor = drawn("#### #### #### ####");
    editor.line(at(0, 0), at(3, 3), ERASER).unwrap();
    check(&editor, ".1## 9.1# #9.1 ##9.");
}

#[test]
fn a_shallow_line_has_ramps() {
    let mut editor = blank(6, 2);
    editor.line(at(0, 0), at(5, 1), Brush::default()).unwrap();
    check(&editor, "###9.. ..1###");
}

#[test]
fn a_stroke_keeps_its_right_angles_however_slowly_it_turns() {
    let mut editor = drawn(".... .... .... ...3");
    stroke(&mut editor, &[at(0, 0), at(1, 0), at(2, 0), at(3, 0), at(3, 1), at(3, 2)], Brush::default());
    check(&editor, "#### ...# ...# ...3");
}

#[test]
fn an_erased_door_has_square_jambs() {
    let mut editor = drawn("..#.. ..#.. ..#..");
    stroke(&mut editor, &[at(0, 1), at(4, 1)], ERASER);
    check(&editor, "..#.. ..... ..#..");
}

#[test]
fn brush_tips_are_centred_and_round_or_square() {
    for (size, round, slants, drawing) in [
        (2, true, true, "...... ...... ..##.. ..##.. ...... ......"),
        (4, false, true, "...... .####. .####. .####. .####. ......"),
        (4, true, false, "...... ..##.. .####. .####. ..##.. ......"),
        (4, true, true, "...... .7##9. .####. .####. .1##3. ......"),
    ] {
        let mut editor = blank(6, 6);
        editor.brush(Vec2::new(31.0, 29.0), Brush { size, round, slants, ..Brush::default() }).unwrap();
        check(&editor, drawing);
    }
}

#[test]
fn each_half_cell_is_laid_as_it_is() {
    for cell in Cell::ALL {
        let mut editor = drawn("#. .#");
        editor.line(at(0, 0), at(1, 0), Brush { cell, ..Brush::default() }).unwrap();
        check(&editor, &format!("{0}{0} .#", cell.symbol()));
    }
}

#[test]
fn a_rectangle_takes_both_corner_cells_in_any_order_and_stops_at_the_edge() {
    let mut editor = blank(4, 3);
    editor.rectangle(at(9, 1), at(2, -5), Cell::Blocked).unwrap();
    check(&editor, "..## ..## ....");
}

#[test]
fn a_polygon_chooses_its_half_cells() {
    let diamond = corners(&[(2.0, 0.0), (4.0, 2.0), (2.0, 4.0), (0.0, 2.0)]);
    let (mut wall, mut room) = (blank(4, 4), drawn("#### #### #### ####"));
    wall.polygon(&diamond, Cell::Blocked, true).unwrap();
    room.polygon(&diamond, Cell::Open, true).unwrap();
    check(&wall, ".79. 7##9 1##3 .13.");
    check(&room, "#31# 3..1 9..7 #97#");
}

#[test]
fn two_polygons_that_share_a_slant_leave_no_seam() {
    let mut editor = blank(3, 3);
    editor.polygon(&corners(&[(0.0, 0.0), (3.0, 0.0), (0.0, 3.0)]), Cell::Blocked, true).unwrap();
    check(&editor, "##3 #3. 3..");
    editor.polygon(&corners(&[(3.0, 3.0), (3.0, 0.0), (0.0, 3.0)]), Cell::Blocked, true).unwrap();
    check(&editor, "### ### ###");
}

#[test]
fn an_upright_polygon_has_no_half_cells_at_any_offset() {
    for offset in (0..32).map(|step| f64::from(step) / 32.0) {
        let (near, far) = (1.0 + offset, 6.0 + offset);
        let mut editor = blank(8, 8);
        editor.polygon(&corners(&[(near, near), (far, near), (far, far), (near, far)]), Cell::Blocked, true).unwrap();
        let halves = editor.draft().grid.cells().iter().filter(|cell| cell.open_corner().is_some());
        assert_eq!(halves.count(), 0, "at {offset}: {:#?}", rows(&editor));
    }
}

#[test]
fn a_45_degree_edge_is_one_unbroken_slant_at_any_offset() {
    for offset in (0..32).map(|step| f64::from(step) / 32.0) {
        let mut editor = blank(20, 8);
        let shape = corners(&[(-9.0, -5.0), (20.0 + offset, -5.0), (offset, 15.0), (-9.0, 15.0)]);
        editor.polygon(&shape, Cell::Blocked, true).unwrap();
        let slant: Vec<_> =
            (0..).zip(rows(&editor)).map(|(row, text)| text.find('3').map(|column| column + row)).collect();
        assert!(slant[0].is_some() && slant.iter().all(|&sum| sum == slant[0]), "at {offset}: {:#?}", rows(&editor));
    }
}

#[test]
fn fill_stops_at_slants_and_at_walls_that_touch_at_a_corner() {
    let mut editor = drawn("...#. ..7#. .#... #....");
    editor.fill(at(0, 0), Cell::Blocked).unwrap();
    check(&editor, "####. ####. ##... #....");
}

#[test]
fn fill_takes_the_part_of_a_half_cell_that_was_clicked() {
    let (mut floor, mut wall) = (drawn(".7# ###"), drawn(".7# ###"));
    floor.fill(Vec2::new(12.0, 2.0), Cell::Blocked).unwrap();
    wall.fill(Vec2::new(18.0, 8.0), Cell::Open).unwrap();
    check(&floor, "### ###");
    check(&wall, "... ...");
}

#[test]
fn resizing_keeps_walls_in_place_and_slants_straight() {
    let mut editor = drawn("#3. 3.. ..#");
    editor.resize(6, 6).unwrap();
    check(&editor, "###3.. ##3... #3.... 3..... ....## ....##");
    editor.rectangle(Vec2::new(21.0, 1.0), Vec2::new(29.0, 9.0), Cell::Blocked).unwrap();
    editor.resize(3, 3).unwrap();
    check(&editor, "#3# 3.. ..#");
    assert_eq!(editor.draft().world(), Vec2::new(30.0, 30.0));
}

#[test]
fn trying_a_coarser_grid_and_coming_back_loses_nothing() {
    let drawing = "#.#.#.#. .7.9.3.1 ######## ........";
    let mut editor = drawn(drawing);
    for (columns, rows) in [(2, 1), (5, 3), (8, 4)] {
        editor.resize(columns, rows).unwrap();
    }
    check(&editor, drawing);
}

#[test]
fn no_coarser_grid_joins_floors_that_a_thin_wall_divided() {
    for (top, bottom) in [(30, 30), (27, 27), (20, 41), (45, 14), (1, 58)] {
        for (columns, count) in [(59, 59), (41, 37), (30, 30), (20, 20), (13, 90), (8, 8)] {
            let mut editor = blank(60, 60);
            editor.line(at(top, 0), at(bottom, 59), Brush::default()).unwrap();
            editor.resize(columns, count).unwrap();
            let (grid, mut navigator) = (&editor.draft().grid, ttang::nav::Navigator::default());
            let mut joined = |from, to| navigator.connected(grid, from, to, 0.0).unwrap();
            assert!(!joined(at(2, 30), at(57, 30)) && joined(at(2, 30), at(2, 57)), "{:#?}", rows(&editor));
        }
    }
}

#[test]
fn a_door_in_a_thin_wall_survives_a_much_coarser_grid() {
    let mut editor = blank(20, 15);
    editor.line(at(11, 0), at(11, 6), Brush::default()).unwrap();
    editor.line(at(11, 8), at(11, 14), Brush::default()).unwrap();
    editor.resize(4, 3).unwrap();
    check(&editor, "..#. .... ..#.");
}

#[test]
fn a_thin_wall_survives_a_somewhat_coarser_grid() {
    for column in 1..43 {
        let mut editor = blank(44, 18);
        editor.line(at(column, 0), at(column, 17), Brush::default()).unwrap();
        editor.resize(30, 12).unwrap();
        assert!(rows(&editor).iter().all(|row| row.contains('#')), "column {column}: {:#?}", rows(&editor));
    }
}

#[test]
fn a_background_of_another_size_keeps_the_grid_and_the_world() {
    let mut editor = drawn("#.. .7.");
    editor.set_image(LevelImage::new(Some("new.png".into()), 777, 55)).unwrap();
    let reopened = Editor::new(LevelDraft::parse(&editor.draft().to_json()).unwrap());
    check(&reopened, "#.. .7.");
    assert_eq!((reopened.draft().world(), reopened.draft().image.width), (Vec2::new(30.0, 20.0), 777));
}

#[test]
fn a_line_from_far_away_is_cut_to_the_grid() {
    let mut editor = blank(3, 3);
    editor.line(at(-90_000_000, 1), at(90_000_000, 1), Brush::default()).unwrap();
    editor.line(at(-90_000_000, 70), at(90_000_000, 9), Brush { size: 3, ..Brush::default() }).unwrap();
    check(&editor, "... ### ...");
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let mut editor = blank(3, 3);
    for bad in [f64::NAN, f64::INFINITY, -1e300].map(|x| Vec2::new(x, 5.0)) {
        let results = [
            editor.brush(bad, Brush::default()),
            editor.line(at(0, 0), bad, Brush::default()),
            editor.rectangle(at(0, 0), bad, Cell::Blocked),
            editor.polygon(&[at(0, 0), at(2, 2), bad], Cell::Blocked, true),
            editor.fill(bad, Cell::Blocked),
            editor.set_start(bad),
            editor.add_point(LevelPoint { position: bad, ..LevelPoint::default() }).map(drop),
        ];
        assert!(results.iter().all(|result| matches!(result, Err(EditError::Place { .. }))), "{results:?}");
    }
    assert_eq!(editor.brush(at(0, 0), Brush { size: 0, ..Brush::default() }), Err(EditError::BrushSize(0)));
    assert_eq!(editor.polygon(&[at(0, 0)], Cell::Blocked, true), Err(EditError::Corners(1)));
    assert_eq!(editor.remove_zone(2).unwrap_err().to_string(), "there is no zone 2: the level has 0");
    assert!(editor.add_zone(Zone { rect: Rect::new(0.0, 0.0, -1.0, 1.0), ..Zone::default() }).is_err());
    assert!(editor.resize(0, 3).is_err() && editor.resize(16_384, 16_384).is_err());
    assert!(editor.set_image(LevelImage::new(None, 0, 1)).is_err());
    assert!(!editor.can_undo());
}

/// The even-odd rule, for one point.
fn inside(polygon: &[Vec2], point: Vec2) -> bool {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let crossed = edges.filter(|(a, b)| (a.y <= point.y) != (b.y <= point.y));
    crossed.filter(|(a, b)| a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y) < point.x).count() % 2 == 1
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_fast_stroke_leaves_no_gap(xs in prop::collection::vec(25.0..175.0, 2..6), slants: bool) {
        let step = 220.0 / (xs.len() - 1) as f64;
        let points: Vec<_> = (0..).zip(xs).map(|(index, x)| Vec2::new(x, f64::from(index) * step - 10.0)).collect();
        let (mut wall, mut corridor, mut navigator) = (blank(20, 20), blank(20, 20), Navigator::default());
        stroke(&mut wall, &points, Brush { slants, ..Brush::default() });
        prop_assert!(!navigator.connected(&wall.draft().grid, at(0, 9), at(19, 9), 0.0).unwrap());

        corridor.fill(at(0, 0), Cell::Blocked).unwrap();
        stroke(&mut corridor, &points, Brush { slants, ..ERASER });
        let ends = [0, 19].map(|row| at(rows(&corridor)[row as usize].find('.').unwrap() as i32, row));
        prop_assert!(navigator.connected(&corridor.draft().grid, ends[0], ends[1], 3.0).unwrap());
    }

    #[test]
    fn fill_agrees_with_a_flood_from_cell_to_cell(
        cells in prop::collection::vec(prop::sample::select(&b".........####7931"[..]), 140 * 5),
        (column, row) in (0..140, 0..5),
        invert: bool,
    ) {
        let swap = |cell| match cell { b'.' if invert => '#', b'#' if invert => '.', _ => char::from(cell) };
        let lines: Vec<String> = cells.chunks(140).map(|line| line.iter().copied().map(swap).collect()).collect();
        let mut editor = drawn(&lines.join(" "));
        let (old, spot) = (editor.draft().grid.clone(), at(column, row) + Vec2::new(1.0, 2.0));
        let (floor, paint) = (old.is_open(spot), if old.is_open(spot) { Cell::Blocked } else { Cell::Open });
        let taken = flood((column, row), |from, to| {
            let along = |share: f64| at(from.0, from.1) * (1.0 - share) + at(to.0, to.1) * share;
            old.region().contains(to.0, to.1) && [0.4, 0.6].iter().all(|&share| old.is_open(along(share)) == floor)
        });
        editor.fill(spot, paint).unwrap();
        for (x, y) in old.region().positions() {
            prop_assert_eq!(editor.draft().grid.get(x, y), if taken.contains(&(x, y)) { paint } else { old.get(x, y) });
        }
    }

    #[test]
    fn a_stroke_paints_the_same_wherever_it_is(paint in Paint::any(12, 12), shift in 40..70) {
        let paint_at = |shift: i32| {
            let (mut editor, offset) = (blank(100, 30), Vec2::new(f64::from(shift) * 10.0, 80.0));
            stroke(&mut editor, &paint.points.map(|point| point + offset), paint.brush);
            rows(&editor).iter().map(|row| row[shift as usize - 8..][..28].to_owned()).collect::<Vec<_>>()
        };
        prop_assert_eq!(paint_at(shift), paint_at(8));
    }

    #[test]
    fn a_polygon_takes_the_cells_that_are_mostly_inside(
        places in prop::collection::vec((-3.0..15.0, -3.0..15.0), 3..7),
        slants: bool,
    ) {
        let (polygon, mut editor) = (corners(&places), blank(12, 12));
        editor.polygon(&polygon, Cell::Blocked, slants).unwrap();
        let grid = &editor.draft().grid;
        for (column, row) in grid.region().positions() {
            let sample = |index: i32| at(column, row) + Vec2::new(f64::from(index % 8) - 3.5, f64::from(index / 8) - 3.5) * 1.25;
            let count = (0..64).filter(|&index| inside(&polygon, sample(index))).count();
            match grid.get(column, row) {
                // The corner of an upright rectangle goes by its sides, from 4 x 4 samples of the 64.
                Cell::Open => prop_assert!(count <= 39),
                Cell::Blocked => prop_assert!(count >= 16),
                _ => prop_assert!(slants && 0 < count && count < 64),
            }
        }
    }
}
