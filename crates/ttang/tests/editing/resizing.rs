//! A coarser grid joins and divides the same floors as the finer one, and is as smooth as the wand's.

use std::collections::HashMap;

use ttang::editing::{FindingKind, Survey, Wand};
use ttang::nav::Navigator;
use ttang::pixels::{Image, Rgba};

use super::*;

const ERASER: Brush = Brush { cell: Cell::Open, size: 1, round: true, slants: true };

/// Whether a body nearly as wide as an old cell gets from one old cell to another.
fn passes(editor: &Editor, from: Vec2, to: Vec2) -> bool {
    Navigator::default().connected(&editor.draft().grid, from, to, 4.5).unwrap()
}

fn line(editor: &mut Editor, from: (i32, i32), to: (i32, i32), brush: Brush) {
    editor.line(at(from.0, from.1), at(to.0, to.1), brush).unwrap();
}

#[test]
fn three_quarters_keeps_a_door_with_or_without_a_funnel() {
    for (x, y, funnel) in (18..22).flat_map(|x| (8..12).flat_map(move |y| (0..4).map(move |funnel| (x, y, funnel)))) {
        let mut editor = blank(40, 20);
        line(&mut editor, (x, 0), (x, 19), Brush::default());
        for side in [-1, 1].into_iter().filter(|_| funnel > 0) {
            let (near, off) = [(0, 1), (1, 1), (1, 2)][funnel - 1];
            line(&mut editor, (x - near - 6, y + side * (off + 6)), (x - near, y + side * off), Brush::default());
        }
        editor.rectangle(at(x - 1, y), at(x, y), Cell::Open).unwrap();
        assert!(passes(&editor, at(2, 10), at(37, 10)));
        let before = rows(&editor).join("\n");
        editor.resize(30, 15).unwrap();
        let both = format!("{before}\n\n{}", rows(&editor).join("\n"));
        assert!(passes(&editor, at(2, 10), at(37, 10)), "{both}");
        let doors = rows(&editor).iter().filter(|row| !row[12..18].contains('#')).count();
        assert!(doors <= 2, "{both}");
    }
}

#[test]
fn three_quarters_keeps_corridors_dead_ends_and_pillars() {
    for y in 4..8 {
        let mut editor = blank(40, 20);
        editor.rectangle(at(8, 0), at(31, 19), Cell::Blocked).unwrap();
        line(&mut editor, (8, y), (31, y), ERASER);
        line(&mut editor, (8, y + 8), (24, y + 8), ERASER);
        editor.brush(at(y - 2, y), Brush::default()).unwrap();
        editor.resize(30, 15).unwrap();
        let (grid, shown) = (&editor.draft().grid, rows(&editor).join("\n"));
        let (column, row) = grid.cell_at(at(23, y + 8));
        for goal in [at(37, 10), grid.cell_center(column, row)] {
            assert!(passes(&editor, at(0, 19), goal), "{shown}");
        }
        assert!(!grid.is_open(at(y - 2, y)), "{shown}");
    }
}

/// The number of the stretch of floor at each of some places.
fn floors(editor: &Editor, places: &[Vec2], radius: f64) -> Vec<Option<usize>> {
    let (grid, mut navigator) = (&editor.draft().grid, Navigator::default());
    let first =
        |&place: &Vec2| places.iter().position(|&other| navigator.connected(grid, other, place, radius).unwrap());
    places.iter().map(first).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn rooms_are_joined_and_divided_as_they_were(
        (left, top) in (0..4, 0..4),
        doors in prop::collection::vec(prop::option::of(1..7), 24),
        (columns, count) in prop_oneof![Just((30, 30)), (20..40_u32, 20..60_u32)],
    ) {
        let (mut editor, mut doors, mut middles) = (blank(40, 40), doors.into_iter(), Vec::new());
        for wall in 1..4 {
            line(&mut editor, (left + 9 * wall, 0), (left + 9 * wall, 39), Brush::default());
            line(&mut editor, (0, top + 9 * wall), (39, top + 9 * wall), Brush::default());
        }
        for (i, j) in (0..4).flat_map(|i| (0..4).map(move |j| (i, j))) {
            let (x, y) = (left + 9 * i, top + 9 * j);
            middles.push(at(x + 4, y + 4));
            let west = (i > 0).then(|| doors.next().unwrap()).flatten().map(|door| at(x, y + door));
            let north = (j > 0).then(|| doors.next().unwrap()).flatten().map(|door| at(x + door, y));
            west.into_iter().chain(north).for_each(|door| editor.rectangle(door, door, Cell::Open).unwrap());
        }
        let before = floors(&editor, &middles, 2.0);
        editor.resize(columns, count).unwrap();
        prop_assert_eq!(floors(&editor, &middles, 2.0), before, "{:#?}", rows(&editor));
    }

    #[test]
    fn no_painting_gets_a_way_through_a_wall(
        paints in prop::collection::vec(Paint::any(36, 36), 4..14),
        (columns, count) in (12..36_u32, 12..50_u32),
    ) {
        let mut editor = blank(36, 36);
        paints.iter().for_each(|paint| paint.apply(&mut editor));
        let grid = &editor.draft().grid;
        let places = (0..36).map(|index| at(index % 6 * 6 + 3, index / 6 * 6 + 3));
        let places: Vec<_> = places.filter(|&place| grid.fits(place, ttang::grid::Body::Circle(45.0))).collect();
        let before = floors(&editor, &places, 0.0);
        editor.resize(columns, count).unwrap();
        for (index, floor) in floors(&editor, &places, 0.0).into_iter().enumerate() {
            prop_assert_eq!(floor.map(|floor| before[floor]), Some(before[index]), "{:#?}", rows(&editor));
        }
    }
}

/// A cave of winding floor, opened by the wand on a grid of this size.
fn cave(seed: u32, columns: u32, count: u32) -> Editor {
    let wave = |index: u32, x: f64, y: f64| {
        let angle = f64::from(seed * 7 + index) * 2.4;
        libm::sin((x * libm::cos(angle) + y * libm::sin(angle)) * (0.02 + 0.008 * f64::from(index)) + angle * 5.0)
    };
    let (mut picture, mut spot) = (Image::new(640, 480), (f64::MIN, Vec2::ZERO));
    for (x, y) in (0..480).flat_map(|y| (0..640).map(move |x| (x, y))) {
        let place = Vec2::new(f64::from(x), f64::from(y));
        let height: f64 = (0..6).map(|index| wave(index, place.x, place.y)).sum();
        picture.row_mut(y)[x as usize] = Rgba(if height > -0.5 { [255; 4] } else { [0, 0, 0, 255] });
        if height > spot.0 && (200..440).contains(&x) && (140..340).contains(&y) {
            spot = (height, place);
        }
    }
    let mut editor = Editor::new(LevelDraft::new("cave", LevelImage::new(None, 640, 480), columns, count).unwrap());
    editor.wand(&picture, spot.1, Wand::default()).unwrap();
    editor.set_start(spot.1).unwrap();
    editor
}

/// The corners of 90° or sharper in the outline of the walls, inside the grid.
fn teeth(editor: &Editor) -> usize {
    let grid = &editor.draft().grid;
    let mut edges = HashMap::<_, Vec<(i32, i32)>>::new();
    let mut edge = |(x, y), (dx, dy): (i32, i32)| {
        edges.entry((x, y)).or_default().push((dx, dy));
        edges.entry((x + dx, y + dy)).or_default().push((-dx, -dy));
    };
    for (x, y) in grid.region().positions() {
        let is_wall = |x, y, corners| grid.get(x, y).wall_corners() & corners == corners;
        if x > 0 && is_wall(x, y, 0b0101) != is_wall(x - 1, y, 0b1010) {
            edge((x, y), (0, 1));
        }
        if y > 0 && is_wall(x, y, 0b0011) != is_wall(x, y - 1, 0b1100) {
            edge((x, y), (1, 0));
        }
        match grid.get(x, y).open_corner() {
            Some((dx, dy)) if dx == dy => edge((x + 1, y), (-1, 1)),
            Some(_) => edge((x, y), (1, 1)),
            None => {}
        }
    }
    edges.values().filter(|ways| ways.len() > 1 && ways[0].0 * ways[1].0 + ways[0].1 * ways[1].1 >= 0).count()
}

fn cut_off(editor: &Editor) -> usize {
    let findings = Survey::default().findings(editor.draft(), 1.0).unwrap();
    findings.iter().filter(|finding| finding.kind == FindingKind::CutOff).count()
}

#[test]
fn a_smaller_cave_is_as_smooth_and_as_whole_as_the_wand_makes_it() {
    for (columns, count) in [(48, 36), (32, 24)] {
        let (mut ours, mut wands) = (0, 0);
        for seed in 0..5 {
            let (mut resized, direct) = (cave(seed, 64, 48), cave(seed, columns, count));
            let apart = cut_off(&resized);
            resized.resize(columns, count).unwrap();
            assert!(cut_off(&resized) <= apart, "{:#?}", rows(&resized));
            (ours, wands) = (ours + teeth(&resized), wands + teeth(&direct));
        }
        assert!(ours <= wands, "{ours} sharp corners at {columns} x {count}, and the wand has {wands}");
    }
}
