//! Saved fog. An input has no checksum: the target adds the right one.
#![no_main]

use ttang::geometry::Vec2;
use ttang::grid::{Cell, Grid, GridLayout};
use ttang::pixels::Image;
use ttang::render::{Renderer, View};
use ttang::vision::{Fog, Viewer};

#[expect(dead_code, reason = "only the checksum is needed")]
#[path = "../../crates/ttang/src/history/digest.rs"]
mod digest;

libfuzzer_sys::fuzz_target!(init: write_corpus(), |input: &[u8]| {
    let bytes = [input, &digest::of_bytes(input).to_le_bytes()].concat();
    let (grid, mut fog) = scene();
    let before = fog.save().unwrap();
    if fog.restore(&bytes).is_err() {
        return assert_eq!(fog.save().unwrap(), before);
    }
    let (saved, mut copy) = (fog.save().unwrap(), scene().1);
    copy.restore(&saved).expect("a saved fog loads");
    assert_eq!(copy.save().unwrap(), saved);
    Renderer::default().draw(&fog, &View::new(Vec2::ZERO, 0.5, 40, 8), &mut Image::new(40, 8)).unwrap();
    fog.update(&grid, &[Viewer::new((66.5, 2.5), 9.0)]).unwrap();
});

/// Its rows end part of the way through a word.
fn scene() -> (Grid, Fog) {
    let grid = Grid::new(70, 9, Cell::Open, GridLayout::default()).unwrap();
    let mut fog = Fog::new(grid.bounds(), grid.cell_size()).unwrap();
    for x in [4.5, 62.5] {
        fog.update(&grid, &[Viewer::new((x, 4.5), 3.0)]).unwrap();
    }
    (grid, fog)
}

fn write_corpus() {
    let (folder, bytes) = (concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/fog"), scene().1.save().unwrap());
    std::fs::create_dir_all(folder).unwrap();
    std::fs::write(format!("{folder}/seed"), &bytes[..bytes.len() - 8]).unwrap();
}
