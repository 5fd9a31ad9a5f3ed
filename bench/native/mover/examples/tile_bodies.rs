//! The mover on real maps' tile shapes against Rapier. Each argument is a scene that `bench/suites/tile-bodies.mjs` wrote.

use bench_mover::Rapier;
use harness::{Row, race, time};
use serde_json::Value;
use ttang::geometry::Vec2;
use ttang::query::Body;
use ttang::tiles::collision::{TileCollider, TileGround};
use ttang_formats::{Files, ReadOptions, read};

/// Gives the distance of each ray's hit.
type Cast<'a> = &'a dyn Fn(&[[Vec2; 2]]) -> Vec<Option<f64>>;

fn main() {
    for file in std::env::args().skip(1) {
        let scene: Value = serde_json::from_str(&std::fs::read_to_string(file).unwrap()).unwrap();
        let document = read(scene["file"].as_str().unwrap(), &mut Files, &ReadOptions::default()).unwrap();
        let (map, rule) = (document.to_tile_map().unwrap(), serde_json::from_value(scene["rule"].clone()).unwrap());
        let mut collider = TileCollider::new(&map, document.wall_rules(&rule).unwrap()).unwrap();
        let ground = collider.on(&map);

        let (radius, count) = (scene["radius"].as_f64().unwrap(), scene["count"].as_u64().unwrap() as usize);
        let body = if scene["round"] == true { Body::Circle(radius) } else { Body::Box(Vec2::new(2.0, 2.0) * radius) };
        let (positions, moves) = (vectors(&scene["positions"]), vectors(&scene["moves"]));
        let chains: Vec<_> = scene["chains"].as_array().unwrap().iter().map(vectors).collect();
        let [polylines, segments] = [true, false].map(|whole| Rapier::on_chains(&chains, body, whole));
        let ours = |positions: &mut [Vec2], moves: &[Vec2]| {
            for (position, &delta) in positions.iter_mut().zip(moves) {
                *position = ground.move_body(*position, delta, body).unwrap().position;
            }
        };

        let (mut mine, mut peers) = (positions[..count].to_vec(), positions[..count].to_vec());
        ours(&mut mine, &moves);
        segments.step(&mut peers, &moves);
        let agree = mine.iter().zip(&peers).filter(|(a, b)| a.distance(**b) < radius / 10.0).count();
        assert!(agree * 10 > count * 9, "only {agree} of {count} bodies end where Rapier's do");

        let timed = |step: &dyn Fn(&mut [Vec2], &[Vec2]), round: u64| {
            let first = round as usize * count;
            let mut places = positions[first..][..count].to_vec();
            time(|| step(std::hint::black_box(&mut places), &moves[first..])) / count as f64
        };
        let [ours, on_polylines, on_segments] = race(
            (positions.len() / count - 1) as u64,
            [
                &mut |round| timed(&ours, round),
                &mut |round| timed(&|positions, moves| polylines.step(positions, moves), round),
                &mut |round| timed(&|positions, moves| segments.step(positions, moves), round),
            ],
        );
        let (input, theirs) = (scene["name"].as_str().unwrap(), Some(on_polylines.min(on_segments)));
        let job = "One body step, native";
        Row { job, input, ours, peer: Some("rapier2d"), theirs, must: Some(5.0), aim: Some(15.0) }.print();
        if scene["round"] == true {
            race_rays(input, &ground, [&polylines, &segments], vectors(&scene["rays"]).as_chunks().0, count);
        }
    }
}

fn race_rays(input: &str, ground: &TileGround, peers: [&Rapier; 2], ways: &[[Vec2; 2]], count: usize) {
    let cast = |&[from, to]: &[Vec2; 2]| ground.raycast(from, to).unwrap().map(|hit| hit.distance);
    let ours = |ways: &[[Vec2; 2]]| ways.iter().map(cast).collect::<Vec<_>>();
    let is_near = |(a, b): &(Option<f64>, Option<f64>)| (a.unwrap_or(-1.0) - b.unwrap_or(-1.0)).abs() < 0.1;
    let agree = ours(&ways[..count]).into_iter().zip(peers[1].rays(&ways[..count])).filter(is_near).count();
    assert!(agree * 100 > count * 99, "only {agree} of {count} rays end where Rapier's do");

    let timed = |cast: Cast, round: u64| {
        time(|| drop(std::hint::black_box(cast(&ways[round as usize * count..][..count])))) / count as f64
    };
    let [ours, on_polylines, on_segments] = race(
        (ways.len() / count - 1) as u64,
        [&mut |round| timed(&ours, round), &mut |round| timed(&|ways| peers[0].rays(ways), round), &mut |round| {
            timed(&|ways| peers[1].rays(ways), round)
        }],
    );
    let (input, theirs) = (input.trim_end_matches(", circles"), Some(on_polylines.min(on_segments)));
    Row { job: "A ray, native", input, ours, peer: Some("rapier2d"), theirs, must: Some(3.0), aim: Some(10.0) }.print();
}

fn vectors(numbers: &Value) -> Vec<Vec2> {
    let pairs = numbers.as_array().unwrap().chunks(2);
    pairs.map(|pair| Vec2::new(pair[0].as_f64().unwrap(), pair[1].as_f64().unwrap())).collect()
}
