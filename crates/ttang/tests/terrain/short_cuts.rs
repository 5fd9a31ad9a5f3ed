//! Art that is not painted or copied pixel by pixel, against art that is.

use ttang::geometry::{CellRect, ChangeLog, PixelRect, Pixels, Rect, Shape};
use ttang::pixels::{Image, Premultiplied};
use ttang::render::{CacheConfig, Compositor, Filter, Pass, Renderer, Source, View};
use ttang::terrain::{Debris, Fill, Flow, Landscape, Mask, Paint, Terrain, Texture, Texturing};

use crate::scene::{Random, assert_art_matches_cells, picture};

/// A terrain that has to be painted in full.
struct Painted<'a>(&'a Terrain);

impl Source for Painted<'_> {
    fn bounds(&self) -> PixelRect {
        Source::bounds(self.0)
    }

    fn art_changes(&self) -> &ChangeLog<Pixels> {
        self.0.art_changes()
    }

    fn paint(&self, area: PixelRect, pass: &Pass, target: &mut [Premultiplied]) {
        self.0.paint(area, pass, target);
    }
}

fn hills(width: u32, height: u32) -> Mask {
    Mask::generate(width, height, &Landscape { seed: 5, islands: 0.0, ..Landscape::default() }).unwrap()
}

/// With a texture of even and of odd sides, a plain colour, a picture and no art.
fn terrains() -> Vec<Terrain> {
    let textured =
        |scale, paint| Terrain::textured(hills(601, 403), Texturing { paint, scale, ..Texturing::default() });
    let texture = |width, height| {
        let image = picture(width, height, |x, y| [(x * 37) as u8, (y * 53) as u8, (x * y) as u8, 255]);
        Paint::Texture(Texture::new(image).unwrap())
    };
    let mut all = [(2, texture(64, 32)), (3, texture(21, 12)), (1, Paint::default())]
        .map(|(scale, paint)| textured(scale, paint).unwrap())
        .to_vec();
    all.extend([Terrain::from_pixels(all[0].to_pixels().unwrap(), 2).unwrap(), hills(601, 403).into()]);
    all
}

/// Fills the air of a rectangle with sand.
fn pour(terrain: &mut Terrain, area: Rect) {
    terrain.define_material(1, Flow::Powder.into()).unwrap();
    terrain.add(&Shape::Rect(area), &Fill::of(1)).unwrap();
}

#[test]
fn a_cached_view_with_trimmed_chunks_is_the_whole_painted_afresh() {
    let mut trimmed = 0;
    for (seed, start) in (0..).zip(terrains()) {
        for (zoom, chunk_width, chunk_height) in [(0.125, 24, 16), (0.25, 37, 29), (0.7, 128, 64), (2.0, 200, 256)] {
            let (mut terrain, mut random) = (start.clone(), Random(seed));
            let mut renderer = Renderer::new(CacheConfig { chunk_width, chunk_height, ..Default::default() }).unwrap();
            let mut fresh = Compositor::new(zoom / terrain.pixels_per_unit(), terrain.filter());
            let area = fresh.bounds(&terrain).intersection(PixelRect::new(0, 0, 500, 600));
            let view = View { enlarges: true, ..View::new((0.0, 0.0), zoom, area.width(), area.height()) };
            for round in 0..5 {
                let [mut drawn, mut painted] = [0; 2].map(|_| Image::new(area.width(), area.height()));
                let pieces = &renderer.draw(&terrain, &view, &mut drawn).unwrap().pieces;
                trimmed += pieces.iter().filter(|piece| piece.from.y > 0.0).count();
                fresh.paint(&terrain, area, &Pass::default(), painted.pixels_mut());
                assert!(drawn == painted, "terrain {seed} at {zoom}, round {round}");
                (0..8).for_each(|_| drop(random.edit(&mut terrain)));
                pour(&mut terrain, Rect::new(random.number(0.0, 240.0), random.number(0.0, 260.0), 9.0, 20.0));
                (0..10).for_each(|_| _ = terrain.step_flow());
            }
        }
    }
    assert!(trimmed > 100, "{trimmed}");
}

#[test]
fn lifting_and_landing_untouched_art_is_the_same_as_copying_it() {
    let mut all = terrains();
    // Specks of haze in the air, near the ground and far from it, belong to no piece.
    let mut hazy = all[2].to_pixels().unwrap();
    hazy.pixels_mut().iter_mut().step_by(4999).for_each(|pixel| pixel.0[3] = pixel.0[3].max(40));
    all[4] = Terrain::from_pixels(hazy, 1).unwrap();
    for (seed, mut terrain) in (0..).zip(all) {
        let mut random = Random(seed);
        (0..6).for_each(|_| drop(random.edit(&mut terrain)));
        // All of the twin's art is in tiles of its own, which can only be copied.
        let (pixels, scale) = (terrain.to_pixels().unwrap(), terrain.scale());
        let mut twin = Terrain::from_pixels(Image::new(pixels.width(), pixels.height()), scale).unwrap();
        twin.add_stamp(&terrain, 0, 0).unwrap();
        for round in 0..4 {
            let (width, height) = (300 + random.below(330), 250 + random.below(170));
            let mut cells = Terrain::from_mask(width, height, &vec![1; (width * height) as usize]).unwrap();
            (0..round).for_each(|_| drop(random.edit(&mut cells)));
            let [x, y, dx, dy] = [0; 4].map(|_| random.below(40) as i32 - 10);
            let [ours, theirs] = [&mut terrain, &mut twin].map(|terrain| {
                let (piece, _) = terrain.lift(cells.mask(), x, y).unwrap();
                let left = terrain.to_pixels().unwrap();
                terrain.add_stamp(&piece, x + dx, y + dy).unwrap();
                [piece.to_pixels().unwrap(), left, terrain.to_pixels().unwrap()]
            });
            for (stage, name) in ["the piece", "what is left", "the landing"].iter().enumerate() {
                assert!(ours[stage] == theirs[stage], "{name} of terrain {seed}, round {round}");
            }
            assert!(Terrain::load(&terrain.save().unwrap()).unwrap().to_pixels().unwrap() == ours[2]);
        }
    }
}

#[test]
fn a_far_view_is_the_average_of_the_art() {
    let part = |source: &dyn Source, scale, area: PixelRect| {
        let mut pixels = vec![Premultiplied::default(); area.area() as usize];
        Compositor::new(scale, Filter::Smooth).paint(source, area, &Pass::default(), &mut pixels);
        pixels
    };
    let whole = |source: &dyn Source, scale| Compositor::new(scale, Filter::Smooth).bounds(source);
    let view = |source: &dyn Source, scale| part(source, scale, whole(source, scale));
    for (seed, mut terrain) in (0..).zip(terrains()) {
        let mut random = Random(seed);
        (0..40).for_each(|_| drop(random.edit(&mut terrain)));
        terrain.add(&Shape::Rect(Rect::new(20.0, 5.0, 300.0, 140.0)), &Default::default()).unwrap();
        pour(&mut terrain, Rect::new(400.0, 100.0, 150.0, 200.0));
        for scale in [0.5, 0.25, 0.13] {
            assert!(view(&terrain, scale) == view(&Painted(&terrain), scale), "terrain {seed} at {scale}");
        }
        // From here on it is an estimate, which must still not depend on the area asked for.
        for scale in [0.125, 0.11, 1.0 / 16.0, 0.04, 0.012] {
            let (ours, exact) = (view(&terrain, scale), view(&Painted(&terrain), scale));
            let gaps = ours.iter().zip(&exact).flat_map(|(a, b)| (0..4).map(|at| u32::from(a.0[at].abs_diff(b.0[at]))));
            let (worst, sum) = gaps.fold((0, 0), |(worst, sum), gap| (gap.max(worst), sum + gap));
            assert!(worst <= 48 && sum < 4 * ours.len() as u32, "terrain {seed} at {scale}: {worst}, {sum}");
            let singly =
                whole(&terrain, scale).positions().map(|(x, y)| part(&terrain, scale, PixelRect::sized(x, y, 1, 1))[0]);
            assert!(singly.eq(ours), "terrain {seed} at {scale}");
        }
    }
}

#[test]
fn fallen_ground_keeps_its_art_through_edits_and_saves() {
    for (seed, mut terrain) in (0..).zip(terrains()) {
        let scale = terrain.scale() as i32;
        let mut peer = terrain.clone();
        for gap in [7, 12] {
            let (start, before) = (terrain.snapshot(), terrain.clone());
            terrain.carve(&Shape::Rect(Rect::new(0.0, 380.0, 601.0, gap.into()))).unwrap();
            let cut = terrain.clone();
            Debris::default().lift(&mut terrain).unwrap();
            let piece = terrain.airborne().iter().max_by_key(|piece| piece.cells()).unwrap().clone();
            assert!(piece.cells() > 20_000, "{}", piece.cells());
            let landings = Debris::default().settle(&mut terrain).unwrap();
            let place = landings.iter().find(|landing| landing.id == piece.id()).unwrap().region;
            let fall = place.y0 - piece.position().y as i32;

            let (old, new, own) = (cut.to_pixels().unwrap(), terrain.to_pixels().unwrap(), piece.ground().mask());
            let is_deep = |&(x, y): &(i32, i32)| own.uniform(CellRect::sized(x - 1, y - 1, 3, 3)) == Some(true);
            for (x, y) in own.bounds().grown(-1).positions().filter(is_deep) {
                let (x, y) = (((place.x0 + x) * scale) as usize, ((place.y0 + y) * scale) as u32);
                assert_eq!(new.row(y)[x], old.row(y - (fall * scale) as u32)[x], "terrain {seed} at ({x}, {y})");
            }
            terrain.explode((300.0, 330.0), 20.0).unwrap();
            assert_art_matches_cells(&terrain);

            let pixels = terrain.to_pixels().unwrap();
            peer.apply_changes(&terrain.changes_since(&start).unwrap()).unwrap();
            assert!(peer.to_pixels().unwrap() == pixels);
            let loaded = Terrain::load(&terrain.save().unwrap()).unwrap();
            assert!(loaded.to_pixels().unwrap() == pixels);
            assert!(loaded.memory().art <= terrain.memory().art * 11 / 10, "a save must be within the limit on art");
            let mut undone = terrain.clone();
            undone.restore(&start).unwrap();
            assert!(undone.to_pixels().unwrap() == before.to_pixels().unwrap());
        }
    }
}

#[test]
fn a_textured_surface_is_the_interpolated_blur_of_its_cells() {
    let mask = hills(90, 70);
    let is_solid = |x: i32, y: i32| mask.get(x.clamp(0, 89), y.clamp(0, 69));
    let blur = |x: i32, y: i32| {
        let weight = |(dx, dy): (i32, i32)| i32::from(is_solid(x + dx, y + dy)) * (2 - dx.abs()) * (2 - dy.abs());
        let total: i32 = CellRect::new(-1, -1, 2, 2).positions().map(weight).sum();
        f64::from(if is_solid(x, y) { total.max(10) } else { total.min(6) })
    };
    for scale in [1, 2, 3, 5] {
        let art =
            Terrain::textured(mask.clone(), Texturing { scale, ..Texturing::default() }).unwrap().to_pixels().unwrap();
        let size = f64::from(scale);
        let is_wrong = |&(x, y): &(i32, i32)| {
            let [across, down] = [x, y].map(|pixel| (f64::from(pixel) + 0.5) / size - 0.5);
            let (column, row) = (across.floor() as i32, down.floor() as i32);
            let line =
                |row| blur(column, row) + (blur(column + 1, row) - blur(column, row)) * (across - across.floor());
            let level = line(row) + (line(row + 1) - line(row)) * (down - down.floor());
            let alpha = ((level - 8.0) * size * 32.0 + 128.0).clamp(0.0, 255.0);
            (f64::from(art.row(y as u32)[x as usize].0[3]) - alpha).abs() > 1.01
        };
        // The few that differ are in cells whose alpha had to be made true to the mask.
        let wrong = art.bounds().positions().filter(is_wrong).count();
        assert!(wrong <= 20 * (scale * scale) as usize, "{wrong} pixels at scale {scale}");
    }
}
