//! A tick of powder and of liquid, against a byte a cell.

mod bytes;

use bytes::{Bytes, SAND, WATER};
use harness::{Row, time};
use ttang::geometry::{CellRect, Rect, Shape};
use ttang::terrain::{Edges, Fill, Flow, Mask, Terrain};

const ROUNDS: usize = 3;

/// A rectangle that is filled once, or before every tick.
struct Scene {
    name: &'static str,
    material: u8,
    area: CellRect,
    is_poured: bool,
    ticks: u32,
}

fn main() {
    for (width, height) in [(1024, 1024), (4096, 2048)] {
        let (w, h) = (width as i32, height as i32);
        let tap = CellRect::sized(w / 2 - w / 64, h / 4, width / 32, 1);
        let pour =
            |material| Scene { name: "a pour", material, area: tap, is_poured: true, ticks: height + height / 4 };
        let block = |name, material, area| Scene { name, material, area, is_poured: false, ticks: 300 };
        let scenes = [
            pour(SAND),
            block("a heap that settles", SAND, CellRect::new(3 * w / 8, h / 2 - 50, 5 * w / 8, h - 50)),
            pour(WATER),
            block("a dam break", WATER, CellRect::new(0, h / 2, w / 4, h)),
        ];
        scenes.iter().for_each(|scene| compare(width, height, scene));
    }
}

fn compare(width: u32, height: u32, scene: &Scene) {
    let Scene { material, area, is_poured, ticks, .. } = *scene;
    let shape = Shape::Rect(Rect::new(area.x0.into(), area.y0.into(), area.width().into(), area.height().into()));
    let ours = || {
        let (mut terrain, mut added) = (Terrain::from(Mask::new(width, height).unwrap()), 0);
        terrain.set_edges(Edges::SOLID);
        terrain.define_material(material, if material == SAND { Flow::Powder } else { Flow::Liquid }.into()).unwrap();
        let tick = |index| {
            added += if is_poured || index == 0 { terrain.add(&shape, &Fill::of(material)).unwrap().cells } else { 0 };
            time(|| assert!(terrain.step_flow() > 0))
        };
        let times: Vec<_> = (0..ticks).map(tick).collect();
        assert_eq!(terrain.count_material(material), added);
        times
    };
    let theirs = || {
        let (mut world, mut added) = (Bytes::new(width, height), 0);
        let tick = |index| {
            added += if is_poured || index == 0 { world.add(area, material) } else { 0 };
            time(|| assert!(world.step() > 0))
        };
        let times: Vec<_> = (0..ticks).map(tick).collect();
        assert_eq!(world.count(material), added);
        times
    };
    let rounds: Vec<_> = (0..ROUNDS).map(|_| [ours(), theirs()]).collect();
    // Every round plays the same ticks, so each tick has its own median.
    let [ours, theirs] = [0, 1].map(|contender| {
        let median = |tick: usize| {
            let mut times: Vec<_> = rounds.iter().map(|round| round[contender][tick]).collect();
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        };
        let times = (0..ticks as usize).map(median);
        (times.clone().sum::<f64>() / f64::from(ticks), times.fold(0.0, f64::max))
    });
    let (kind, must, aim) = if material == SAND { ("powder", 10.0, 50.0) } else { ("liquid", 3.0, 15.0) };
    let (input, peer) = (&format!("{}, {width}×{height}", scene.name), Some("a byte a cell"));
    let job = &format!("A tick of {kind}, native");
    Row { job, input, ours: ours.0, peer, theirs: Some(theirs.0), must: Some(must), aim: Some(aim) }.print();
    let job = &format!("The slowest tick of {kind}, native");
    Row { job, input, ours: ours.1, peer, theirs: Some(theirs.1), ..Row::default() }.print();
}
