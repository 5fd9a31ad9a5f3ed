use ttang::geometry::{CellRect, Cursor, Dirty, PixelRect, Rect, Shape, Vec2};
use ttang::pixels::{Image, Premultiplied};
use ttang::render::{Pass, Source};
use ttang::terrain::{Fill, Mask, Material, Paint, Terrain, TerrainError, Texturing};

use crate::scene::{Random, assert_art_matches_cells, blobs, hills, picture, pixel, scenes, takes};

fn slab(scale: u32) -> Terrain {
    Terrain::from_pixels(picture(80 * scale, 80 * scale, |_, _| [200, 180, 160, 255]), scale).unwrap()
}

fn alphas(terrain: &Terrain) -> Vec<u8> {
    terrain.to_pixels().unwrap().pixels().iter().map(|pixel| pixel.0[3]).collect()
}

#[test]
fn no_edits_leave_an_invisible_wall_or_ghost_ground() {
    for (mut terrain, mut random) in scenes() {
        for _ in 0..120 {
            assert_art_matches_cells(&terrain);
            random.edit(&mut terrain);
        }
    }
}

#[test]
fn repeating_any_earlier_carve_erases_nothing_more() {
    for (mut terrain, random) in scenes() {
        let batter = |terrain: &mut Terrain| {
            let (mut random, mut corners, mut cells) = (Random(random.0), Vec::new(), 0);
            for _ in 0..150 {
                cells += terrain.explode(random.point(terrain), random.number(0.0, 3.0)).unwrap().cells;
                cells += terrain.carve(&random.shape(terrain, 4.0, &mut corners)).unwrap().cells;
            }
            cells
        };
        assert!(batter(&mut terrain) > 0);
        assert_art_matches_cells(&terrain);
        let once = alphas(&terrain);
        assert_eq!(batter(&mut terrain), 0);
        assert!(alphas(&terrain) == once);
    }
}

#[test]
fn a_crater_has_a_smooth_edge_and_the_stated_gradient() {
    let (mut terrain, center, radius) = (slab(2), Vec2::new(40.3, 39.1), 20.0);
    terrain.explode(center, radius).unwrap();
    let art = terrain.to_pixels().unwrap();
    for (x, y) in art.bounds().positions() {
        let distance = (Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5) / 2.0).distance(center);
        let along = ((distance - 18.0) / 3.0).clamp(0.0, 2.0);
        let strength = if along < 1.0 { 0.85 - 0.4 * along } else { 0.45 * (2.0 - along) };
        let (soot, alpha) = (30.0 + 30.0 * along.min(1.0), 255.0 * (2.0 * (distance - radius) + 0.5).clamp(0.0, 1.0));
        let [red, _, _, shown] = pixel(&art, x, y).map(f64::from);
        assert!((shown - alpha).abs() <= 1.0, "({x}, {y})");
        assert!(shown == 0.0 || (red - (200.0 + (soot - 200.0) * strength)).abs() <= 1.0, "({x}, {y})");
    }
}

#[test]
fn every_shape_erases_and_paints_the_share_of_each_pixel_that_it_covers() {
    let (mut random, mut corners) = (Random(3), Vec::new());
    for scale in [1, 2, 3].repeat(12) {
        let (mut carved, mut added) = (slab(scale), slab(scale));
        let shape = random.shape(&carved, 18.0, &mut corners);
        added.carve_circle((0.0, 0.0), 999.0).unwrap();
        carved.carve(&shape).unwrap();
        added.add(&shape, &Fill::default()).unwrap();
        let (carved, added) = (carved.to_pixels().unwrap(), added.to_pixels().unwrap());
        let (mut covered, mut error) = (0.0, [0.0; 2]);
        for (x, y) in carved.bounds().positions() {
            let place =
                |pixel: i32, sample: i32| (f64::from(pixel) + (f64::from(sample) + 0.5) / 5.0) / f64::from(scale);
            let samples = CellRect::new(0, 0, 5, 5).positions().map(|(i, j)| Vec2::new(place(x, i), place(y, j)));
            let share = samples.filter(|&sample| takes(&shape, sample) == Some(true)).count() as f64 / 25.0;
            let shown = [255 - pixel(&carved, x, y)[3], pixel(&added, x, y)[3]].map(|alpha| f64::from(alpha) / 255.0);
            covered += f64::from(share > 0.0 && share < 1.0);
            error = [error[0] + (shown[0] - share).abs(), error[1] + (shown[1] - share).abs()];
        }
        // With no smoothing, a pixel on the edge would be off by a quarter on average.
        assert!(error[0].max(error[1]) <= 2.0 + 0.12 * covered, "{shape:?} at {scale}: {error:?} over {covered}");
    }
}

#[test]
fn restoring_cells_alone_keeps_the_art_in_step() {
    for (mut terrain, mut random) in scenes() {
        let (mut server, scale) = (terrain.without_art(), terrain.scale());
        (0..5).for_each(|_| drop(random.edit(&mut server)));
        terrain.restore(&server.snapshot()).unwrap();
        assert_eq!((terrain.hash(), terrain.scale(), terrain.memory().art > 0), (server.hash(), scale, true));
        assert_art_matches_cells(&terrain);
    }
}

#[test]
fn no_soot_appears_in_the_air() {
    for (mut terrain, mut random) in scenes() {
        for _ in 0..12 {
            let (center, radius, mut carved) = (random.point(&terrain), random.number(2.0, 9.0), terrain.clone());
            carved.carve_circle(center, radius).unwrap();
            terrain.explode(center, radius).unwrap();
            assert!(alphas(&terrain) == alphas(&carved));
            assert!(terrain.to_pixels().unwrap().pixels().iter().all(|pixel| pixel.0[3] > 0 || pixel.0 == [0; 4]));
        }
    }
}

#[test]
fn reported_regions_cover_every_changed_pixel_so_a_partial_redraw_equals_a_full_one() {
    for (mut terrain, mut random) in scenes().chain([(blobs(83, 70, 1).without_art(), Random(77))]) {
        let (mut cursor, mut snapshot, scale) = (Cursor::default(), terrain.snapshot(), terrain.scale() as i32);
        let mut screen = terrain.to_pixels().unwrap();
        terrain.art_changes().since(&mut cursor);
        for round in 0..40 {
            let (before, present) = (screen.clone(), terrain.snapshot());
            let edit = if round % 7 == 6 {
                terrain.restore(&std::mem::replace(&mut snapshot, present)).unwrap()
            } else {
                random.edit(&mut terrain)
            };
            let Dirty::Regions(regions) = terrain.art_changes().since(&mut cursor) else {
                panic!("the log is the same")
            };
            for region in regions {
                let mut part = Image::new(region.width(), region.height());
                terrain.read_pixels(region, part.pixels_mut());
                for ((x, y), &pixel) in region.positions().zip(part.pixels()) {
                    screen.row_mut(y as u32)[x as usize] = pixel;
                }
            }
            assert!(screen == terrain.to_pixels().unwrap(), "round {round} at scale {scale}");
            let reported =
                |(x, y)| pixel(&before, x, y) == pixel(&screen, x, y) || edit.region.contains(x / scale, y / scale);
            assert!(screen.bounds().positions().all(reported));
        }
    }
}

#[test]
fn any_area_paints_as_that_part_of_the_whole_and_is_surveyed_truly() {
    for (mut terrain, mut random) in scenes() {
        (0..10).for_each(|_| drop(random.edit(&mut terrain)));
        let whole = terrain.to_pixels().unwrap();
        for _ in 0..40 {
            let corner = [whole.width(), whole.height()].map(|side| random.below(side) as i32);
            let area = PixelRect::sized(corner[0], corner[1], 1 + random.below(50), 1 + random.below(50))
                .intersection(whole.bounds());
            let mut painted = vec![Premultiplied::default(); area.area() as usize];
            terrain.paint(area, &Pass::default(), &mut painted);
            assert!(
                area.positions().zip(&painted).all(|((x, y), &pixel)| pixel == whole.row(y as u32)[x as usize].into())
            );
            assert!(!terrain.survey(area, 0..1).empty || painted.iter().all(|pixel| pixel.0[3] == 0));
            let extent = terrain.extent(area, 0..1);
            assert!(area.positions().zip(&painted).all(|((x, y), pixel)| pixel.0[3] == 0 || extent.contains(x, y)));
        }
    }
}

#[test]
fn a_refilled_crater_has_no_seam_and_old_ground_keeps_its_colour() {
    let mut terrain = slab(3);
    terrain.carve_circle((40.2, 40.7), 17.3).unwrap();
    terrain
        .add(&Shape::circle((40.2, 40.7), 17.3), &Fill { paint: Some(Paint::Color([0, 0, 255])), ..Fill::default() })
        .unwrap();
    assert!(alphas(&terrain).iter().all(|&alpha| alpha >= 224));
    terrain.add(&Shape::circle((40.0, 40.0), 30.0), &Fill::default()).unwrap();
    let art = terrain.to_pixels().unwrap();
    assert_eq!([pixel(&art, 120, 120), pixel(&art, 120, 50)], [[0, 0, 255, 255], [200, 180, 160, 255]]);
}

#[test]
fn indestructible_ground_keeps_its_art() {
    let (mut terrain, bedrock) = (slab(2), Shape::Rect(Rect::new(30.0, 30.0, 5.0, 5.0)));
    terrain.set_material(&bedrock, Material { id: 0, indestructible: true }).unwrap();
    terrain.explode((32.0, 32.0), 300.0).unwrap();
    let kept = |x, y| if PixelRect::sized(60, 60, 10, 10).contains(x, y) { [200, 180, 160, 255] } else { [0; 4] };
    assert!(terrain.to_pixels().unwrap() == picture(160, 160, kept));
}

#[test]
fn a_lifted_piece_leaves_no_fringe_and_goes_back_as_it_was() {
    for scale in [1, 2, 3] {
        let alpha = |x: i32, y: i32| {
            255.0 * (11.0 - (Vec2::new(x.into(), y.into()) / f64::from(scale)).distance(Vec2::new(30.0, 20.0)))
        };
        let mut terrain = Terrain::from_pixels(
            picture(60 * scale, 50 * scale, |x, y| [x as u8, y as u8, 7, alpha(x, y) as u8]),
            scale,
        )
        .unwrap();
        terrain.set_material(&Shape::circle((30.0, 20.0), 4.0), Material { id: 5, indestructible: false }).unwrap();
        let (whole, area) = (terrain.clone(), CellRect::sized(17, 7, 26, 26));
        let cells = Mask::from_bytes(26, 26, &terrain.mask().to_bytes(area)).unwrap();
        let (piece, lifted) = terrain.lift(&cells, 17, 7).unwrap();
        assert!(alphas(&terrain).iter().all(|&alpha| alpha == 0) && terrain.mask().is_empty());
        let added = terrain.add_stamp(&piece, 17, 7).unwrap();
        assert_eq!((added.cells, added.of_material(5)), (lifted.cells, 52));
        assert_eq!(terrain.hash(), whole.hash());
        assert!(terrain.to_pixels() == whole.to_pixels());
    }
}

#[test]
fn memory_follows_the_damage_and_not_the_number_of_blasts() {
    let (mut terrain, mut random) = (hills(600, 400, 2, 2), Random(5));
    let untouched = terrain.memory().art;
    let mut batter = |rounds| {
        for _ in 0..rounds {
            let center = Vec2::new(random.number(295.0, 305.0), random.number(375.0, 385.0));
            terrain
                .add(&Shape::circle(center, 9.0), &Fill { paint: Some(crate::scene::texture()), ..Fill::default() })
                .unwrap();
            terrain.explode(center, 15.0).unwrap();
        }
        terrain.memory().art - untouched
    };
    assert!(batter(20) < 64_000 && batter(1000) < 64_000);
}

#[test]
fn a_huge_world_is_filled_and_cleared_in_little_memory() {
    let mut terrain =
        Terrain::textured(Mask::new(8192, 8192).unwrap(), Texturing { scale: 8, ..Texturing::default() }).unwrap();
    assert!(matches!(terrain.to_pixels(), Err(TerrainError::PictureSize { .. })));
    assert_eq!(terrain.add(&Shape::circle((0.0, 0.0), 1e6), &Fill::default()).unwrap().cells, 1 << 26);
    assert!(terrain.memory().art < 10_000);
    assert_eq!(terrain.explode((0.0, 0.0), 1e6).unwrap().cells, 1 << 26);
}

#[test]
fn an_edit_that_needs_too_much_art_is_refused_whole() {
    let stripes: Vec<_> = (0..1100 * 1100).map(|cell| u8::from(cell % 2 == 0)).collect();
    let mut terrain = Terrain::textured(
        Mask::from_bytes(1100, 1100, &stripes).unwrap(),
        Texturing { scale: 16, ..Texturing::default() },
    )
    .unwrap();
    let (before, stamp) = (terrain.hash(), crate::scene::full(1, 1));
    assert_eq!(terrain.lift(&terrain.mask().clone(), 0, 0).map(|_| ()), Err(TerrainError::TooMuchArt));
    assert_eq!(terrain.hash(), before);
    assert_eq!(terrain.carve_stamp(&stamp, 0, 0).unwrap().cells, 1);
}
