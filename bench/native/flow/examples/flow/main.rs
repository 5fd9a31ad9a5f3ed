//! A tick of powder and of liquid, against a byte a cell.

mod bytes;

use bytes::{Bytes, SAND, WATER};
use harness::{Row, race, time};
use ttang::geometry::{CellRect, Rect, Shape};
use ttang::terrain::{Edges, Fill, Flow, Mask, Terrain};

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
        let pour = |material| Scene { name: "a pour", material, area: tap, is_poured: true, ticks: height + height / 4 };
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
    let (mut our_times, mut their_times) = (Vec::new(), Vec::new());
    // Gives the mean tick, and keeps the slowest.
    let play = |times: &mut Vec<f64>, tick: &mut dyn FnMut(bool) -> f64| {
        let all: Vec<_> = (0..ticks).map(|index| tick(is_poured || index == 0)).collect();
        times.push(all.iter().copied().fold(0.0, f64::max));
        all.iter().sum::<f64>() / f64::from(ticks)
    };
    let mut ours = |_| {
        let (mut terrain, mut added) = (Terrain::from(Mask::new(width, height).unwrap()), 0);
        terrain.set_edges(Edges::SOLID);
        terrain.define_material(material, if material == SAND { Flow::Powder } else { Flow::Liquid }.into()).unwrap();
        let mean = play(&mut our_times, &mut |adds| {
            added += if adds { terrain.add(&shape, &Fill::of(material)).unwrap().cells } else { 0 };
            time(|| assert!(terrain.step_flow() > 0))
        });
        assert_eq!(terrain.count_material(material), added);
        mean
    };
    let mut theirs = |_| {
        let (mut world, mut added) = (Bytes::new(width, height), 0);
        let mean = play(&mut their_times, &mut |adds| {
            added += if adds { world.add(area, material) } else { 0 };
            time(|| assert!(world.step() > 0))
        });
        assert_eq!(world.count(material), added);
        mean
    };
    let [ours, theirs] = race(3, [&mut ours, &mut theirs]);
    let (kind, must, aim) = if material == SAND { ("powder", 10.0, 50.0) } else { ("liquid", 3.0, 15.0) };
    let (input, peer) = (&format!("{}, {width}×{height}", scene.name), Some("a byte a cell"));
    let job = &format!("A tick of {kind}, native");
    Row { job, input, ours, peer, theirs: Some(theirs), must: Some(must), aim: Some(aim) }.print();
    let [ours, theirs] = [our_times, their_times].map(|times| times.into_iter().fold(f64::MAX, f64::min));
    Row { job: &format!("The slowest tick of {kind}, native"), input, ours, peer, theirs: Some(theirs), ..Row::default() }.print();
}
