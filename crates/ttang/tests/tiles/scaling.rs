use ttang::geometry::{CellRect, PixelRect, Vec2};
use ttang::pixels::Premultiplied;
use ttang::render::{Pass, Source};
use ttang::tiles::*;

use crate::scene::*;

fn paint_scaled(map: &TileMap, area: PixelRect, scale: f64) -> Option<Vec<Premultiplied>> {
    let mut pixels = vec![Premultiplied::default(); area.area() as usize];
    map.paint_scaled(area, scale, &Pass::default(), &mut pixels).then_some(pixels)
}

fn reduced(map: &TileMap, area: PixelRect, reduction: u32) -> Vec<Premultiplied> {
    paint(map, area, &Pass { reduction, ..Pass::default() })
}

#[test]
fn scaled_sprites_give_the_pixels_that_nearest_filtering_gives() {
    for seed in 0..40 {
        let (mut map, dice) = (Scene::random(seed, !0).build(), &mut Dice::new(seed));
        let size = Some(Vec2::new(700.5, 300.0));
        map.place(0, &Placed { size, rotation: 20.0, ..Placed::new(Tile(5), (-90.3, -70.0)) }).unwrap();
        for scale in [0.5, 0.25, 0.75, 0.375, 0.65625] {
            let area = dice.area(PixelRect::new(-60, -60, 90, 90), 70);
            let Some(scaled) = paint_scaled(&map, area, scale) else {
                assert!(scale * 4.0 % 1.0 != 0.0, "quarters always have a short cut");
                continue;
            };
            let art = |at: i32| ((f64::from(at) + 0.5) / scale).floor() as i32;
            let whole = PixelRect::new(art(area.x0), art(area.y0), art(area.x1), art(area.y1));
            let full = paint(&map, whole, &Pass::default());
            let at = |(x, y)| full[((art(y) - whole.y0) * whole.width() as i32 + art(x) - whole.x0) as usize];
            assert!(scaled.into_iter().eq(area.positions().map(at)), "seed {seed} at {scale}");
        }
        assert!(paint_scaled(&map, PixelRect::new(0, 0, 9, 9), 0.73).is_none());
    }
}

#[test]
fn a_reduced_pixel_does_not_depend_on_the_rectangle() {
    for seed in 0..30 {
        let (map, dice) = (Scene::random(seed, !0).build(), &mut Dice::new(seed));
        let (whole, reduction) = (PixelRect::new(-40, -40, 80, 80), dice.roll(1, map.max_reduction() as i32) as u32);
        let (part, all) = (dice.area(PixelRect::new(-40, -40, 40, 40), 40), reduced(&map, whole, reduction));
        let expected = part.positions().map(|(x, y)| all[((y + 40) * 120 + x + 40) as usize]);
        assert!(reduced(&map.clone(), part, reduction).into_iter().eq(expected), "seed {seed}");
    }
}

#[test]
fn reduced_squares_are_the_average_of_their_art() {
    let dice = &mut Dice::new(3);
    let mut map = map_of(MapConfig::new(16, 16), [patchwork(dice, 16, 16)]);
    map.fill(0, CellRect::new(-1, -1, 1, 1), Tile(1 | Tile::FLIP_X)).unwrap();
    let full = paint(&map, PixelRect::new(-16, -16, 16, 16), &Pass::default());
    let average = |(x, y): (i32, i32)| {
        let square = PixelRect::sized(4 * x + 16, 4 * y + 16, 4, 4);
        let sum = |channel: usize| {
            square.positions().map(|(x, y)| u32::from(full[(32 * y + x) as usize].0[channel])).sum::<u32>()
        };
        Premultiplied(std::array::from_fn(|channel| ((sum(channel) + 8) / 16) as u8))
    };
    let area = PixelRect::new(-4, -4, 4, 4);
    assert!(reduced(&map, area, 2).into_iter().eq(area.positions().map(average)));
}

#[test]
fn reduced_tiles_meet_without_a_seam() {
    for orientation in orientations(12) {
        for (width, height, opacity) in [(64, 32, 1.0), (28, 20, 0.5)] {
            let config = MapConfig { orientation, ..MapConfig::new(width, height) };
            let layout = *TileMap::new(config).unwrap().layout();
            let corner = layout.cell_bounds(0, 0).min() + Vec2::new(0.5, 0.501);
            let inside = |x: i32, y: i32| layout.cell_at(corner + Vec2::new(x.into(), y.into())) == (0, 0);
            let mut map = map_of(config, [picture(width, height, |x, y| [9, 99, 199, 255 * u8::from(inside(x, y))])]);
            map.fill(0, CellRect::new(-70, -70, 70, 70), Tile(1)).unwrap();
            map.set_style(0, LayerStyle { opacity, offset: Vec2::new(3.0, 1.0), ..LayerStyle::default() }).unwrap();
            let color = paint(&map, PixelRect::new(0, 0, 1, 1), &Pass::default())[0];
            for reduction in 0..=map.max_reduction() {
                let even =
                    reduced(&map, PixelRect::new(-25, -25, 25, 25), reduction).iter().all(|&pixel| pixel == color);
                assert!(even, "{orientation:?}, {width} x {height}, halved {reduction} times");
            }
        }
    }
}

#[test]
fn a_neighbour_in_the_sheet_never_shows() {
    let sheet = picture(48, 48, |x, y| if (x / 16, y / 16) == (1, 1) { [0, 0, 90, 255] } else { [255; 4] });
    for orientation in [Orientation::Orthogonal, Orientation::Hexagonal { stagger: Stagger::OddRows, side: 8 }] {
        let mut map = map_of(MapConfig { orientation, ..MapConfig::new(16, 16) }, []);
        map.add_tileset(1, sheet.clone(), &Sheet::new(16, 16)).unwrap();
        let tiles: Vec<_> = (0..16).map(|flips| Tile(5 | flips << 28)).collect();
        map.set_tiles(0, CellRect::new(0, 0, 4, 4), &tiles).unwrap();
        map.place(0, &Placed { size: Some(Vec2::new(33.3, 9.1)), rotation: 7.0, ..Placed::new(Tile(5), (0.4, 0.4)) })
            .unwrap();
        let area = PixelRect::new(-9, -9, 80, 80);
        let views = [reduced(&map, area, 0), reduced(&map, area, 2), paint_scaled(&map, area, 0.75).unwrap()];
        assert!(
            views
                .iter()
                .all(|view| view.iter().all(|pixel| pixel.0[0] == 0) && view.iter().any(|pixel| pixel.0[2] == 90))
        );
    }
}
