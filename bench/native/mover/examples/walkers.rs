//! Walkers on sloped tile maps against Rapier. Each argument is a scene that `bench/suites/walkers.mjs` wrote.

use bench_mover::Rapier;
use harness::{Row, race, time};
use serde_json::Value;
use ttang::body::{BodySize, Footing, Walker, WalkerConfig};
use ttang::geometry::Vec2;
use ttang::grid::{Grid, GridLayout};
use ttang::query::{Body, Ground};
use ttang::tiles::collision::TileCollider;
use ttang_formats::{Files, ReadOptions, read};

const FRAME: f64 = 1.0 / 60.0;

fn main() {
    for file in std::env::args().skip(1) {
        let scene: Value = serde_json::from_str(&std::fs::read_to_string(file).unwrap()).unwrap();
        if let Some(rows) = scene["rows"].as_array() {
            let rows: Vec<_> = rows.iter().map(|row| row.as_str().unwrap()).collect();
            measure(&scene, &Grid::from_rows(&rows, GridLayout::square(scene["tile"].as_f64().unwrap())).unwrap());
        } else {
            let document = read(scene["file"].as_str().unwrap(), &mut Files, &ReadOptions::default()).unwrap();
            let (map, rule) = (document.to_tile_map().unwrap(), serde_json::from_value(scene["rule"].clone()).unwrap());
            measure(&scene, &TileCollider::new(&map, document.wall_rules(&rule).unwrap()).unwrap().on(&map));
        }
    }
}

fn measure(scene: &Value, ground: &impl Ground) {
    let number = |name: &str| scene[name].as_f64().unwrap();
    let (side, speed, step_height, gravity) =
        (number("side"), number("speed"), number("stepHeight"), number("gravity"));
    let (count, frames) = (number("count") as usize, number("frames") as usize);
    let size = BodySize { width: side, height: side };
    let config = WalkerConfig { size, speed, step_height, gravity, max_slope: 65.0, ..WalkerConfig::default() };
    let start = |start: &Value| {
        let [x, y, direction] = ["x", "y", "direction"].map(|name| start[name].as_f64().unwrap());
        Walker { direction, footing: Footing::Grounded, ..Walker::new((x, y), config) }
    };
    let starts: Vec<_> = scene["starts"].as_array().unwrap().iter().map(start).collect();
    let point = |pair: &[Value]| Vec2::new(pair[0].as_f64().unwrap(), pair[1].as_f64().unwrap());
    let chain = |chain: &Value| chain.as_array().unwrap().chunks(2).map(point).collect();
    let chains: Vec<_> = scene["chains"].as_array().unwrap().iter().map(chain).collect();
    let peers = [true, false]
        .map(|whole| Rapier::on_chains(&chains, Body::Box(Vec2::new(side, side)), whole).walking(step_height));

    let of_round = |round: u64| &starts[round as usize * count..][..count];
    let theirs = |peer: &Rapier, round: u64| {
        let mut centers: Vec<_> =
            of_round(round).iter().map(|walker| walker.position - Vec2::new(0.0, 0.51 * side)).collect();
        let pull = |walker: &Walker| Vec2::new(walker.direction * speed, gravity * FRAME) * FRAME;
        let moves: Vec<_> = of_round(round).iter().map(pull).collect();
        (time(|| (0..frames).for_each(|_| peer.step(&mut centers, &moves))), centers)
    };
    let is_on_track = |&(start, center): &(&Walker, Vec2)| {
        let share = (center.x - start.position.x) / (speed * FRAME * frames as f64);
        let mut walker = Walker { direction: share.clamp(-1.0, 1.0), ..*start };
        walker.step(ground, FRAME * frames as f64).unwrap();
        share * start.direction > 0.3 && (walker.position.y - side / 2.0 - center.y).abs() < side / 10.0
    };
    let agree = of_round(0).iter().zip(theirs(&peers[1], 0).1).filter(is_on_track).count();
    assert!(agree * 10 > count * 9, "only {agree} of {count} of Rapier's bodies are on the walker's track");

    let mut ours = |round: u64| {
        let mut walkers = of_round(round).to_vec();
        let mut frame = |_| walkers.iter_mut().for_each(|walker| _ = std::hint::black_box(walker.step(ground, FRAME)));
        time(|| (0..frames).for_each(&mut frame))
    };
    let rounds = (starts.len() / count - 1) as u64;
    let times =
        race(rounds, [&mut ours, &mut |round| theirs(&peers[0], round).0, &mut |round| theirs(&peers[1], round).0]);
    let [ours, on_polylines, on_segments] = times.map(|time| time / (count * frames) as f64);
    let (job, input, theirs) =
        ("A walker's step, native", scene["name"].as_str().unwrap(), Some(on_polylines.min(on_segments)));
    Row { job, input, ours, peer: Some("rapier2d"), theirs, must: Some(5.0), aim: Some(15.0) }.print();
}
