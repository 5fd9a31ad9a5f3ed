use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ttang::geometry::PixelRect;
use ttang::pixels::{Image, Premultiplied};
use ttang::render::{Compositor, Filter, Pass, Picture, Renderer, Source, View};

use crate::scene::{Scene, draw, fresh};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() }
}

pub fn scales() -> impl Strategy<Value = f64> {
    prop_oneof![0.1..4.0, prop::sample::select(vec![0.1, 0.125, 0.25, 0.5, 0.73, 0.9125, 1.0, 1.91625, 2.0, 3.0])]
}

pub fn areas() -> impl Strategy<Value = PixelRect> {
    (-60..60, -40..40, 1..70_u32, 1..50_u32).prop_map(|(x, y, width, height)| PixelRect::sized(x, y, width, height))
}

fn paint(source: &dyn Source, scale: f64, filter: Filter, area: PixelRect) -> Vec<Premultiplied> {
    let mut pixels = vec![Premultiplied([9; 4]); area.area() as usize];
    Compositor::new(scale, filter).paint(source, area, &Pass::default(), &mut pixels);
    pixels
}

/// A pixel of the art halved `level` times, with the edge repeated.
fn reduced(scene: &Scene, level: u32, x: i32, y: i32) -> [f64; 4] {
    let bounds: PixelRect = scene.bounds.blocks(1 << level, 1 << level);
    let (x, y) = (x.clamp(bounds.x0, bounds.x1 - 1), y.clamp(bounds.y0, bounds.y1 - 1));
    if level == 0 {
        return scene.pixel(x, y, &Pass::default()).0.map(f64::from);
    }
    let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| reduced(scene, level - 1, 2 * x + dx, 2 * y + dy));
    std::array::from_fn(|channel| (four.iter().map(|pixel| pixel[channel]).sum::<f64>() / 4.0).round())
}

fn reference(scene: &Scene, scale: f64, filter: Filter, x: f64, y: f64) -> [f64; 4] {
    let (x, y) = ((x + 0.5) / scale, (y + 0.5) / scale);
    if !scene.bounds.contains(x.floor() as i32, y.floor() as i32) {
        return [0.0; 4];
    }
    if filter == Filter::Nearest {
        return reduced(scene, 0, x.floor() as i32, y.floor() as i32);
    }
    let level = (0..).find(|&level| scale * f64::from(2 << level) > 1.0).unwrap();
    let (x, y) = (x / f64::from(1 << level) - 0.5, y / f64::from(1 << level) - 0.5);
    let mut sum = [0.0; 4];
    for (column, row) in
        [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(|(dx, dy)| (x.floor() + dx, y.floor() + dy))
    {
        let (share, pixel) =
            ((1.0 - (x - column).abs()) * (1.0 - (y - row).abs()), reduced(scene, level, column as i32, row as i32));
        (0..4).for_each(|channel| sum[channel] += share * pixel[channel]);
    }
    sum
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_pixel_matches_a_plain_filter(scale in scales(), smooth: bool, blocks in [areas(), areas(), areas()], area in areas()) {
        let mut scene = Scene::empty(PixelRect::EMPTY);
        blocks.iter().for_each(|&block| scene.add(block, 0, None));
        let (filter, tolerance) = if smooth && scale != 1.0 { (Filter::Smooth, 2.0) } else { (Filter::Nearest, 0.0) };
        for (pixel, (x, y)) in paint(&scene, scale, filter, area).iter().zip(area.positions()) {
            let expected = reference(&scene, scale, filter, x.into(), y.into());
            let is_close = (0..4).all(|channel| (f64::from(pixel.0[channel]) - expected[channel]).abs() <= tolerance);
            prop_assert!(is_close && pixel.0.iter().all(|&channel| channel <= pixel.0[3]), "({x}, {y}): {pixel:?}, not {expected:?}");
        }
    }
}

#[test]
fn a_large_area_equals_its_strips() {
    let scene = Scene::wide();
    for (scale, width, height) in [(0.3, 700, 8), (0.73, 20, 800), (2.5, 1100, 8), (0.25, 300, 5), (0.03, 9, 7)] {
        let whole = paint(&scene, scale, Filter::Smooth, PixelRect::sized(-7, 0, width, height));
        let row = |y| paint(&scene, scale, Filter::Smooth, PixelRect::sized(-7, y, width, 1));
        assert!(whole == (0..height as i32).flat_map(row).collect::<Vec<_>>(), "scale {scale}");
    }
}

#[test]
fn a_translucent_layer_shows_no_lines_or_dark_bands_at_any_zoom() {
    let veil = Picture::new(Image::from_bytes(400, 300, [200, 100, 50, 128].repeat(120_000)).unwrap());
    for scale in [0.73 * 1.25, 0.73 * 2.625, 0.37] {
        let screen = fresh(&veil, &View::new((10.3, 7.7), scale, 130, 100));
        assert!(screen.pixels().iter().all(|&pixel| pixel == Premultiplied([100, 50, 25, 128])), "scale {scale}");
    }
}

#[test]
fn half_transparent_white_over_white_stays_white() {
    let bytes =
        (0..64 * 64).flat_map(|index: u32| if index.is_multiple_of(3) { [0; 4] } else { [255, 255, 255, index as u8] });
    let mist = Picture::new(Image::from_bytes(64, 64, bytes.collect()).unwrap());
    for scale in [0.3, 0.73, 1.0, 2.625] {
        let mut screen = Image::new(80, 80);
        screen.pixels_mut().fill(Premultiplied([255; 4]));
        Renderer::default().draw(&mist, &View::new((0.0, 0.0), scale, 80, 80), &mut screen).unwrap();
        assert!(screen.as_bytes().iter().all(|&byte| byte == 255), "scale {scale}");
    }
}

#[test]
fn the_last_pixel_of_a_huge_map_is_as_exact_as_the_first() {
    let end = 1 << 30;
    let mut scene = Scene::empty(PixelRect::EMPTY);
    scene.add(PixelRect::new(0, 0, end, end), 0, None);
    for (filter, scale) in
        [(Filter::Nearest, 1.0), (Filter::Nearest, 24.0), (Filter::Smooth, 7.0), (Filter::Smooth, 0.73)]
    {
        scene.filter = filter;
        let view = View::new((f64::from(end) - 40.0 / scale, f64::from(end) - 40.0 / scale), scale, 48, 48);
        let (screen, plan) = draw(&mut Renderer::default(), &scene, &view);
        let corner = plan.camera * scale;
        for (pixel, (x, y)) in screen.pixels().iter().zip(screen.bounds().positions()) {
            let expected =
                reference(&scene, scale, filter, corner.x.round() + f64::from(x), corner.y.round() + f64::from(y));
            assert!((0..4).all(|channel| (f64::from(pixel.0[channel]) - expected[channel]).abs() <= 2.0));
        }
    }
}

#[test]
fn a_picture_stretches_over_its_world_and_reports_its_edits() {
    let mut picture = Picture::new(Image::from_bytes(8, 8, vec![255; 256]).unwrap()).stretched(40.0, 16.0);
    let (mut renderer, view) = (Renderer::default(), View::new((0.0, 0.0), 1.0, 50, 50));
    let (screen, _) = draw(&mut renderer, &picture, &view);
    let white = screen.bounds().positions().zip(screen.pixels()).filter(|(_, pixel)| pixel.0 == [255; 4]);
    assert!(white.map(|(place, _)| place).eq(PixelRect::new(0, 0, 40, 16).positions()));
    picture.put(&Image::new(4, 4), -2, 6);
    let (screen, _) = draw(&mut renderer, &picture, &view);
    assert!(screen.row(15)[0].0 == [0; 4] && screen == fresh(&picture, &view));
}
