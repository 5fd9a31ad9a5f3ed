use ttang::editing::{MaskRule, Wand};
use ttang::geometry::PixelRect;
use ttang::pixels::{Image, Rgba};

use super::*;

const ROOMS: &str = "############ #3..1###...# #....###...# #......#...# #9..7####### ############";

/// A picture of a drawing, `scale` pixels a cell. `colour` is given each pixel's place and whether it is floor.
fn picture(drawing: &str, scale: u32, colour: impl Fn(i32, i32, bool) -> [u8; 4]) -> Image {
    let grid = drawn(drawing).into_draft().grid;
    let area = PixelRect::sized(0, 0, grid.columns() * scale, grid.rows() * scale);
    let world = |x, y| Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5) * (10.0 / f64::from(scale));
    let bytes = area.positions().flat_map(|(x, y)| colour(x, y, grid.is_open(world(x, y)))).collect();
    Image::from_bytes(area.width(), area.height(), bytes).unwrap()
}

/// Mottled paving with dark joints, among dark walls.
fn painted(scale: u32) -> Image {
    picture(ROOMS, scale, |x, y, floor| {
        let grain = ((x * 7 + y * 13) % 23) as u8;
        if floor && x % 37 != 0 && y % 29 != 0 {
            [190 + grain, 170, 120 + grain, 255]
        } else {
            [40, 40 + grain, 60, 255]
        }
    })
}

#[test]
fn the_wand_opens_the_joined_floor_with_its_diagonals_across_the_joints_of_paving() {
    let mut editor = blank(12, 6);
    editor.wand(&painted(40), at(2, 2), Wand::default()).unwrap();
    check(&editor, "############ #3..1####### #....####### #......##### #9..7####### ############");
    editor.wand(&painted(40), at(9, 2), Wand::default()).unwrap();
    check(&editor, ROOMS);
    assert!(editor.undo() && editor.undo() && !editor.undo());
}

#[test]
fn the_wand_can_take_every_like_colour_or_paint_walls() {
    for (spot, cell) in [(at(2, 2), Cell::Open), (at(0, 0), Cell::Blocked)] {
        let mut editor = blank(12, 6);
        editor.wand(&painted(53), spot, Wand { cell, contiguous: false, ..Wand::default() }).unwrap();
        check(&editor, ROOMS);
    }
}

#[test]
fn the_wand_goes_as_far_as_its_tolerance() {
    let ramp = picture("........", 1, |x, _, _| [x as u8 * 10, 0, 0, 255]);
    for (tolerance, drawing) in [(0, ".#######"), (29, "...#####"), (30, "....####"), (255, "........")] {
        let mut editor = blank(8, 1);
        editor.wand(&ramp, at(0, 0), Wand { tolerance, ..Wand::default() }).unwrap();
        check(&editor, drawing);
    }
}

#[test]
fn the_wand_sees_no_colour_in_what_is_transparent() {
    let mut editor = blank(12, 6);
    let noisy =
        picture(ROOMS, 16, |x, y, floor| if floor { [(x * 90) as u8, (y * 70) as u8, 0, 0] } else { [0, 0, 0, 255] });
    editor.wand(&noisy, at(2, 2), Wand { contiguous: false, ..Wand::default() }).unwrap();
    check(&editor, ROOMS);
}

#[test]
fn every_mask_rule_gives_the_drawing_back_at_any_scale() {
    let (white, black, clear) = ([255; 4], [0, 0, 0, 255], [255, 255, 255, 0]);
    let rules = [
        (MaskRule::Light, white, black),
        (MaskRule::Light, white, clear),
        (MaskRule::Dark, black, white),
        (MaskRule::Dark, black, [0; 4]),
        (MaskRule::Opaque, black, clear),
        (MaskRule::Clear, clear, white),
    ];
    for ((rule, floor, wall), scale) in rules.into_iter().flat_map(|rule| [8, 13, 16, 60].map(|scale| (rule, scale))) {
        let mut editor = drawn(&"#.#.#.#.#.#. ".repeat(6));
        editor.trace_mask(&picture(ROOMS, scale, |_, _, open| if open { floor } else { wall }), rule).unwrap();
        check(&editor, ROOMS);
    }
}

#[test]
fn a_mask_of_one_pixel_a_cell_is_taken_as_it_is() {
    let stairs = "###. ##.. #... .#.#";
    let mut editor = blank(4, 4);
    editor.trace_mask(&picture(stairs, 1, |_, _, floor| [255 * u8::from(floor); 4]), MaskRule::Opaque).unwrap();
    check(&editor, stairs);
    assert!(editor.trace_mask(&Image::<Rgba>::new(0, 4), MaskRule::Light).is_err());
}
