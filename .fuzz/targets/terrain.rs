//! Saved terrains and changes. An input has no checksum: the target adds the right one.
#![no_main]

use std::sync::LazyLock;

use ttang::geometry::{PixelRect, Shape};
use ttang::pixels::{Image, Rgba};
use ttang::terrain::{Debris, Fill, Flow, Landscape, Mask, Material, Paint, Terrain, Texture, Texturing};

#[expect(dead_code, reason = "only the checksum is needed")]
#[path = "../../crates/ttang/src/history/digest.rs"]
mod digest;

/// One of each kind of art. Their sizes differ, so changes fit only one.
static RECEIVERS: LazyLock<[Terrain; 3]> = LazyLock::new(|| {
    let cells = |width| Mask::generate(width, 70, &Landscape::default()).unwrap();
    let textured = Terrain::textured(cells(90), Texturing { scale: 3, ..Texturing::default() }).unwrap();
    [cells(70).into(), textured, Terrain::from_pixels(grey(40), 2).unwrap()]
});

libfuzzer_sys::fuzz_target!(init: write_corpus(), |input: &[u8]| {
    let bytes = [input, &digest::of_bytes(input).to_le_bytes()].concat();
    if let Ok(terrain) = Terrain::load(&bytes) {
        use_terrain(terrain);
    }
    for receiver in RECEIVERS.iter() {
        let mut terrain = receiver.clone();
        match terrain.apply_changes(&bytes) {
            Ok(_) => use_terrain(terrain),
            Err(_) => assert_eq!(terrain.hash(), receiver.hash()),
        }
    }
});

fn use_terrain(mut terrain: Terrain) {
    let before = terrain.snapshot();
    let mut copy = Terrain::load(&terrain.save().unwrap()).expect("a saved terrain loads");
    edit(&mut terrain);
    copy.apply_changes(&terrain.changes_since(&before).unwrap()).expect("changes apply to a copy");
    assert_eq!(copy.hash(), terrain.hash());
    let corner = |terrain: &Terrain| {
        let mut pixels = [Rgba([0; 4]); 48 * 48];
        terrain.read_pixels(PixelRect::sized(0, 0, 48, 48), &mut pixels);
        pixels
    };
    assert!(corner(&copy) == corner(&terrain));
}

fn edit(terrain: &mut Terrain) {
    let paint = Some(Paint::Texture(Texture::new(grey(2)).unwrap()));
    let fill = Fill { paint, material: Material { id: 3, indestructible: false } };
    terrain.add(&Shape::circle((10.0, 10.0), 12.0), &fill).unwrap();
    terrain.set_material(&Shape::circle((3.0, 3.0), 2.0), Material { id: 200, indestructible: true }).unwrap();
    terrain.explode((12.0, 14.0), 3.0).unwrap();
    terrain.carve(&Shape::capsule((0.0, 16.0), (24.0, 16.0), 1.0)).unwrap();
    Debris::default().step(terrain, 0.05).unwrap();
    (0..3).for_each(|_| _ = terrain.step_flow());
}

fn pour(terrain: &mut Terrain) {
    for (id, flow) in [(4, Flow::Powder), (5, Flow::Liquid)] {
        terrain.define_material(id, flow.into()).unwrap();
        terrain.add(&Shape::circle((4.0 * f64::from(id), 15.0), 5.0), &Fill::of(id)).unwrap();
    }
}

fn grey(side: u32) -> Image {
    Image::from_bytes(side, side, vec![200; (4 * side * side) as usize]).unwrap()
}

fn write_corpus() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/terrain");
    std::fs::create_dir_all(folder).unwrap();
    for (index, receiver) in RECEIVERS.iter().enumerate() {
        let mut edited = receiver.clone();
        edit(&mut edited);
        let changes = |terrain: &Terrain| terrain.changes_since(&receiver.snapshot());
        let mut wet = edited.clone();
        pour(&mut wet);
        let seeds = [
            receiver.save(),
            edited.save(),
            changes(&edited),
            changes(&edited.without_art()),
            wet.save(),
            changes(&wet),
        ];
        for (kind, bytes) in seeds.map(Result::unwrap).iter().enumerate() {
            std::fs::write(format!("{folder}/seed-{index}-{kind}"), &bytes[..bytes.len() - 8]).unwrap();
        }
    }
}
