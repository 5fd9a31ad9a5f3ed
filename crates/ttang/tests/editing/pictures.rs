use ttang::editing::{MaskRule, Wand, trace_mask};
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

/// Blobs of two grainy colours, with a few pixels of any colour.
fn blobs(width: u32, height: u32, seed: u32) -> Image {
    let mut state = seed | 1;
    let bytes = PixelRect::sized(0, 0, width, height).positions().flat_map(|(x, y)| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let grey = if (x * x / 7 + y * 3 + y * y / 5) / 40 % 3 == 0 { 30 } else { 170 } + (state >> 26) as u8;
        if state >> 8 & 15 == 0 { state.to_be_bytes() } else { [grey, grey, grey / 2, 255] }
    });
    Image::from_bytes(width, height, bytes.collect()).unwrap()
}

/// The cells for the walls that `is_wall` sees in a picture of some size, asked at each of 8 x 8 samples a cell.
fn sampled((width, height): (u32, u32), columns: u32, rows: u32, is_wall: impl Fn(u32, u32) -> bool) -> Vec<Cell> {
    let pixel = |sample: i32, cells: u32, pixels: u32| (2 * sample as u32 + 1) * pixels / (16 * cells);
    let samples = PixelRect::sized(0, 0, 8 * columns, 8 * rows).positions();
    let bytes =
        samples.flat_map(|(x, y)| [255 * u8::from(is_wall(pixel(x, columns, width), pixel(y, rows, height))); 4]);
    let mask = Image::from_bytes(8 * columns, 8 * rows, bytes.collect()).unwrap();
    trace_mask(&mask, MaskRule::Clear, columns, rows).unwrap()
}

/// The wand, a pixel at a time, for an opaque picture.
fn slow_wand(picture: &Image, (columns, rows): (u32, u32), spot: Vec2, tolerance: i32) -> Vec<Cell> {
    let (width, height) = (picture.width().min(8 * columns) as i32, picture.height().min(8 * rows) as i32);
    let mean = |x: i32, y: i32, part: usize| {
        let (x, y) = (x.clamp(0, width - 1), y.clamp(0, height - 1));
        let (across, down) = (picture.width() as i32, picture.height() as i32);
        let area =
            PixelRect::new(x * across / width, y * down / height, (x + 1) * across / width, (y + 1) * down / height);
        let sum: i32 = area.positions().map(|(x, y)| i32::from(picture.row(y as u32)[x as usize].0[part])).sum();
        (2 * sum + area.area() as i32) / (2 * area.area() as i32)
    };
    let reach = i32::from(width >= 4 * columns as i32 && height >= 4 * rows as i32);
    let smooth = |x: i32, y: i32, value: &dyn Fn(i32, i32) -> i32| {
        let median = |mut three: [i32; 3]| *three.select_nth_unstable(1).1;
        median([-reach, 0, reach].map(|dy| median([-reach, 0, reach].map(|dx| value(x + dx, y + dy)))))
    };
    let seed = ((spot.x * f64::from(width)) as i32, (spot.y * f64::from(height)) as i32);
    let colour = [0, 1, 2].map(|part| smooth(seed.0, seed.1, &|x, y| mean(x, y, part)));
    let differs = |x, y, sign: i32| (0..3).any(|part| sign * (mean(x, y, part) - colour[part]) > tolerance);
    let is_alike = |x, y| [-1, 1].iter().all(|&sign| smooth(x, y, &|x, y| differs(x, y, sign).into()) == 0);
    let taken = flood(seed, |_, (x, y)| (0..width).contains(&x) && (0..height).contains(&y) && is_alike(x, y));
    sampled((width as u32, height as u32), columns, rows, |x, y| taken.contains(&(x as i32, y as i32)))
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_mask_of_any_size_is_read_as_if_sample_by_sample(
        size in (1..200_u32, 1..60_u32),
        (columns, rows) in (1..30_u32, 1..9_u32),
        rule in prop::sample::select(&[MaskRule::Light, MaskRule::Dark, MaskRule::Opaque, MaskRule::Clear][..]),
        seed: u32,
    ) {
        let mask = blobs(size.0, size.1, seed);
        let wanted = sampled(size, columns, rows, |x, y| !rule.is_floor(mask.row(y)[x as usize]));
        prop_assert_eq!(trace_mask(&mask, rule, columns, rows).unwrap(), wanted);
    }

    #[test]
    fn the_wand_agrees_with_one_that_goes_pixel_by_pixel(
        size in (1..200_u32, 1..60_u32),
        (columns, rows) in (1..30_u32, 1..9_u32),
        spot in (0.0..1.0, 0.0..1.0).prop_map(Vec2::from),
        tolerance in 20..90_u8,
        seed: u32,
    ) {
        let (mut picture, mut editor) = (blobs(size.0, size.1, seed), blank(columns, rows));
        picture.pixels_mut().iter_mut().for_each(|pixel| pixel.0[3] = 255);
        let (world, wand) = (editor.draft().world(), Wand { cell: Cell::Blocked, tolerance, ..Wand::default() });
        editor.wand(&picture, Vec2::new(spot.x * world.x, spot.y * world.y), wand).unwrap();
        prop_assert_eq!(editor.draft().grid.cells(), slow_wand(&picture, (columns, rows), spot, tolerance.into()));
    }
}
