use ttang::geometry::PixelRect;
use ttang::pixels::Image;
use ttang::terrain::{Landscape, Mask, Material, Swatch, Terrain};
use ttang::tiles::{LayerConfig, MapConfig, Sheet, Tile, TileMap};

use crate::scene::{Random, assert_art_matches_cells, hills, picture, pixel};

fn cells(terrain: &Terrain) -> Vec<u8> {
    terrain.mask().to_bytes(terrain.mask().bounds())
}

#[test]
fn alpha_alone_decides_and_half_opaque_is_solid() {
    let colors = [[255, 255, 255, 0], [255, 255, 255, 127], [0, 0, 0, 128], [0, 0, 0, 255]];
    let terrain = Terrain::from_pixels(picture(4, 1, |x, _| colors[x as usize]), 1).unwrap();
    assert_eq!(cells(&terrain), [0, 0, 1, 1]);
    let halves = picture(4, 2, |x, y| [9, 9, 9, if y == 0 { 255 - u8::from(x == 3) } else { 0 }]);
    assert_eq!(cells(&Terrain::from_pixels(halves, 2).unwrap()), [1, 0]);
    let opaque = Terrain::from_pixels(picture(70, 70, |_, _| [255; 4]), 1).unwrap();
    assert_eq!(opaque.mask().count(), 4900);
}

#[test]
fn pictures_that_do_not_fit_are_refused() {
    let art = || picture(9, 6, |_, _| [255; 4]);
    let refusal = |made: Result<Terrain, _>| {
        made.map(|_| ()).map_err(|error: ttang::terrain::TerrainError| error.to_string()).unwrap_err()
    };
    assert_eq!(
        refusal(Terrain::from_pixels(art(), 2)),
        "a 9 x 6 picture is not a whole number of cells at 2 pixels a cell"
    );
    assert!(refusal(Terrain::from_pixels(art(), 0)).starts_with("scale"));
    assert!(refusal(Terrain::from_pixels_and_mask(art(), 3, &Image::new(4, 2), &[])).contains("(3 x 2)"));
    assert_eq!(Terrain::stamp(&art(), 2).unwrap().mask().count(), 15);
}

#[test]
fn a_mask_picture_gives_the_cells_and_their_materials() {
    let bedrock = Material { id: 3, indestructible: true };
    let swatches =
        [Swatch { color: [255, 0, 0], material: Some(bedrock) }, Swatch { color: [0, 0, 0], material: None }];
    let colors = [[250, 6, 0, 255], [255, 255, 255, 255], [0, 0, 0, 255], [255, 0, 0, 0]];
    for step in [1, 2] {
        let (art, mask) =
            (picture(8, 2, |_, _| [1, 2, 3, 255]), picture(4 * step, step, |x, _| colors[x as usize / step as usize]));
        let mut terrain = Terrain::from_pixels_and_mask(art.clone(), 2, &mask, &swatches).unwrap();
        assert_eq!((cells(&terrain), [0, 1, 2, 3].map(|x| terrain.material(x, 0))), (vec![1, 1, 0, 0], [3, 0, 0, 0]));
        assert_eq!(terrain.to_pixels().unwrap(), art);
        terrain.carve_circle((0.0, 0.0), 99.0).unwrap();
        assert_eq!(cells(&terrain), [1, 0, 0, 0]);
    }
}

#[test]
fn a_tile_layer_becomes_terrain() {
    let mut map = TileMap::new(MapConfig { columns: 4, rows: 2, ..MapConfig::new(8, 8) }).unwrap();
    map.add_tileset(1, picture(8, 8, |_, y| [90, 60, 30, if y < 4 { 0 } else { 255 }]), &Sheet::new(8, 8)).unwrap();
    for column in [0, 2] {
        let layer = map.add_layer(LayerConfig::default()).unwrap();
        map.set(layer, column, 1, Tile(1)).unwrap();
    }
    let terrain = Terrain::from_layers(&map, PixelRect::sized(0, 0, 32, 16), 1..2, 2).unwrap();
    assert_eq!((terrain.mask().count(), terrain.is_solid(8, 6)), (8, true));
    assert_eq!(pixel(&terrain.to_pixels().unwrap(), 16, 12), [90, 60, 30, 255]);
}

#[test]
fn each_amount_of_the_generator_does_its_own_job() {
    let plain = Landscape { seed: 0, ground: 0.4, hills: 0.0, caves: 0.0, islands: 0.0 };
    let make = |landscape: Landscape| Mask::generate(280, 175, &landscape).unwrap();
    assert_eq!(make(plain).count(), 280 * 70);
    for seed in 0..20 {
        let hilly = Landscape { seed, hills: 0.5, ..plain };
        let (ground, sky) = (make(hilly), make(Landscape { islands: 0.3, ..hilly }));
        assert!(ground == make(hilly) && ground != make(Landscape { seed: seed + 1, ..hilly }));
        assert!(make(Landscape { caves: 1.0, ..hilly }).count() < ground.count());
        let floating: Vec<_> = sky.bounds().positions().filter(|&(x, y)| sky.get(x, y) && !ground.get(x, y)).collect();
        assert!(floating.len() > 200 && floating.iter().all(|&(x, y)| y > 0 && !ground.get(x, y + 3)), "seed {seed}");
    }
    for (width, height) in [(1, 1), (3, 900), (900, 3), (19, 40), (65, 65)] {
        let most = Landscape { seed: 1, ground: 0.2, hills: 1.0, caves: 1.0, islands: 1.0 };
        assert_eq!(Mask::generate(width, height, &most).unwrap().width(), width);
    }
    assert!(Mask::generate(9, 9, &Landscape { caves: f64::NAN, ..plain }).is_err());
}

#[test]
fn textured_art_has_its_edge_colour_only_at_the_surface() {
    let terrain = hills(200, 150, 2, 1);
    let top = (0..150).find(|&y| terrain.is_solid(0, y)).unwrap();
    let art = terrain.to_pixels().unwrap();
    assert_eq!(pixel(&art, 0, 2 * top + 2), [0x59, 0xc9, 0x4f, 255]);
    assert_eq!(pixel(&art, 10, 299), [90, 160, 200, 255]);
}

#[test]
fn real_maps_stay_true_under_fire() {
    let Some(path) = crate::data::find("terrain/hedgewars/Islands/map.png") else { return };
    let file = image::open(path).unwrap();
    let art = Image::from_bytes(file.width(), file.height(), file.into_rgba8().into_raw()).unwrap();
    let (mut terrain, mut random) = (Terrain::from_pixels(art, 1).unwrap(), Random(6));
    let dug: u32 = (0..300).map(|_| terrain.explode(random.point(&terrain), 40.0).unwrap().cells).sum();
    assert!(dug > 10_000);
    assert_art_matches_cells(&Terrain::load(&terrain.save().unwrap()).unwrap());
}
