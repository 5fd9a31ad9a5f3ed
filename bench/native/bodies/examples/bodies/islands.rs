use harness::{Row, race, time};
use ttang::geometry::{Rect, Shape};
use ttang::outline::Outlines;
use ttang::terrain::Terrain;

use crate::Scene;

pub fn run(scene: &Scene, start: &Terrain) {
    let report = |job, work: &mut dyn FnMut(u64) -> f64| {
        Row { job, input: &scene.name, ours: race(7, [work])[0], ..Row::default() }.print();
    };
    let settled = || {
        let mut terrain = start.clone();
        terrain.loose_pieces();
        terrain
    };
    let mean_after_blasts = |terrain: &mut Terrain, work: &mut dyn FnMut(&mut Terrain) -> usize| {
        let times = scene.blasts.iter().map(|&at| {
            terrain.carve_circle(at, 15.0).unwrap();
            time(|| work(terrain))
        });
        times.sum::<f64>() / scene.blasts.len() as f64
    };
    report("blast", &mut |_| mean_after_blasts(&mut settled(), &mut |terrain| terrain.loose_pieces().len()));
    report("half", &mut |_| {
        let mut terrain = settled();
        terrain.carve(&Shape::Rect(Rect::new(0.0, scene.cut.into(), scene.width.into(), 2.0))).unwrap();
        time(|| terrain.loose_pieces())
    });
    report("all", &mut |_| time(|| start.contours()));
    report("region", &mut |_| {
        let (mut terrain, mut outlines) = (settled(), Outlines::new(1.0).unwrap());
        outlines.update(&terrain).unwrap();
        mean_after_blasts(&mut terrain, &mut |terrain| outlines.update(&*terrain).unwrap().len())
    });
    report("first", &mut |_| time(|| Outlines::new(1.0).unwrap().update(start)));
}
