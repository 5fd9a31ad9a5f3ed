//! The mover against Rapier. Each argument is a scene that `bench/suites/mover.mjs` wrote: a level file with the
//! bodies in its `bodies` key.

use bench_mover::{Rapier, Walls};
use harness::{Row, race, time};
use ttang::geometry::Vec2;
use ttang::grid::Body;
use ttang::level::LevelDraft;

fn main() {
    for file in std::env::args().skip(1) {
        let scene = LevelDraft::parse(&std::fs::read_to_string(file).unwrap()).unwrap();
        let (grid, radius) = (&scene.grid, scene.extra.number("radius").unwrap());
        let vectors = |key| -> Vec<Vec2> {
            let numbers: Vec<f64> = scene.extra.text(key).unwrap().split(',').map(|n| n.parse().unwrap()).collect();
            numbers.chunks(2).map(|pair| Vec2::new(pair[0], pair[1])).collect()
        };
        let (positions, moves) = (vectors("positions"), vectors("moves"));
        let count = scene.extra.number("bodies").unwrap() as usize;
        let bodies = |round: u64| {
            (positions[round as usize * count..][..count].to_vec(), &moves[round as usize * count..][..count])
        };
        let ours = |positions: &mut [Vec2], moves: &[Vec2]| {
            for (position, &delta) in positions.iter_mut().zip(moves) {
                *position = grid.move_body(*position, delta, Body::Circle(radius)).unwrap().position;
            }
        };
        let [solids, segments] = [Walls::Solids, Walls::Segments].map(|walls| Rapier::new(grid, radius, walls));

        let ((mut mine, deltas), (mut peers, _)) = (bodies(0), bodies(0));
        ours(&mut mine, deltas);
        solids.step(&mut peers, deltas);
        let agree = mine.iter().zip(&peers).filter(|(a, b)| a.distance(**b) < radius / 10.0).count();
        assert!(agree * 10 > count * 9, "only {agree} of {count} bodies end where Rapier's do");

        let timed = |step: &dyn Fn(&mut [Vec2], &[Vec2]), round| {
            let (mut positions, moves) = bodies(round);
            time(|| step(std::hint::black_box(&mut positions), moves)) / count as f64
        };
        let [ours, on_solids, on_segments] = race(
            (positions.len() / count - 1) as u64,
            [
                &mut |round| timed(&ours, round),
                &mut |round| timed(&|positions, moves| solids.step(positions, moves), round),
                &mut |round| timed(&|positions, moves| segments.step(positions, moves), round),
            ],
        );
        let (peer, theirs) = (Some("rapier2d"), Some(on_solids.min(on_segments)));
        Row {
            job: "One body step, native",
            input: &scene.section,
            ours,
            peer,
            theirs,
            must: Some(15.0),
            aim: Some(30.0),
        }
        .print();
    }
}
