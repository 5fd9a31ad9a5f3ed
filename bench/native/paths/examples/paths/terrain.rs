//! Paths on destructible terrain.

use bench_paths::{AStar, Query};
use harness::{Rng, Row, race, time};
use ttang::geometry::{CellRect, Vec2};
use ttang::nav::Navigator;
use ttang::terrain::{Landscape, Mask, Terrain};

const RADIUS: f64 = 8.0;
const BLAST: f64 = 40.0;
/// The cells between the peer's nodes.
const STEP: i32 = 4;
const NODES: CellRect = CellRect::new(0, 0, 4096 / STEP + 1, 2048 / STEP + 1);

pub fn run() {
    let hills = Landscape { seed: 3, ..Landscape::default() };
    let caves = Landscape { ground: 0.9, caves: 0.9, ..hills };
    for (input, landscape) in [("4096×2048 hills", hills), ("4096×2048 caves", caves)] {
        let terrain = Terrain::from(Mask::generate(4096, 2048, &landscape).expect("the size is allowed"));
        let turns = turns(&terrain, 20);
        let mut lengths = [Vec::new(), Vec::new()];
        let [found, shortest] = &mut lengths;
        let [ours, theirs, first] = race(
            3,
            [
                &mut |_| time_ours(terrain.clone(), &turns, found),
                &mut |_| time_peer(terrain.clone(), &turns, shortest),
                &mut |_| {
                    let first = |turn: &Turn| time(|| length(&mut Navigator::default(), &terrain, turn.ends));
                    turns.iter().map(first).sum()
                },
            ],
        );
        assert!(found.iter().zip(&*shortest).all(|(ours, theirs)| *ours <= theirs + 1e-3), "{input}: a path is longer");
        let [ours, theirs, first] = [ours, theirs, first].map(|total| total / turns.len() as f64);
        let (job, peer) = ("A blast, then a path across, radius 8", Some("pathfinding A*"));
        Row { job, input, ours, peer, theirs: Some(theirs), must: Some(10.0), aim: Some(40.0) }.print();
        Row { job: "The first path across, radius 8", input, ours: first, ..Row::default() }.print();
    }
}

struct Turn {
    blast: Vec2,
    ends: Query,
}

/// Each has new ends, on the ground near the left and right sides, and a blast on the ground near the way between them.
fn turns(terrain: &Terrain, count: usize) -> Vec<Turn> {
    let (mut rng, mut navigator, mut turns) = (Rng::with_seed(1), Navigator::default(), Vec::new());
    while turns.len() < count {
        let columns = [rng.i32(0..100), rng.i32(NODES.x1 - 100..NODES.x1)];
        let ends = columns.map(|x| {
            let mut rows = rng.i32(0..NODES.y1)..NODES.y1;
            rows.find(|&y| is_free(terrain, (x, y)) && !is_free(terrain, (x, y + 1))).map(|y| (x, y - 1))
        });
        let [Some(from), Some(to)] = ends else { continue };
        let path = navigator.find_path(terrain, place(from), place(to), 1.5 * RADIUS).expect("the numbers are sound");
        if path.reached && path.points.len() > 2 {
            let turn = path.points[rng.usize(1..path.points.len() - 1)];
            let way = Vec2::new(rng.f64() - 0.5, rng.f64() - 0.5) * 400.0;
            let hit = terrain.raycast(turn, turn + way).expect("the numbers are sound");
            turns.extend(hit.map(|hit| Turn { blast: hit.position, ends: [from, to] }));
        }
    }
    turns
}

fn time_ours(mut terrain: Terrain, turns: &[Turn], lengths: &mut Vec<f64>) -> f64 {
    let mut navigator = Navigator::default();
    // The peer's whole clearance map is ready, and ours as far as one path goes.
    length(&mut navigator, &terrain, [turns[0].ends[1], turns[1].ends[0]]);
    time(|| {
        for turn in turns {
            terrain.carve_circle(turn.blast, BLAST).expect("the numbers are sound");
            lengths.push(length(&mut navigator, &terrain, turn.ends));
        }
    })
}

fn time_peer(mut terrain: Terrain, turns: &[Turn], lengths: &mut Vec<f64>) -> f64 {
    let mut peer = AStar::with(NODES, |node| is_free(&terrain, node));
    time(|| {
        for turn in turns {
            terrain.carve_circle(turn.blast, BLAST).expect("the numbers are sound");
            let cell = CellRect::sized(turn.blast.x as i32, turn.blast.y as i32, 1, 1);
            for node in cell.grown((BLAST + RADIUS) as i32 + 2).blocks(STEP, STEP).intersection(NODES).positions() {
                peer.set(node, is_free(&terrain, node));
            }
            lengths.push(peer.length(turn.ends) * f64::from(STEP));
        }
    })
}

fn length(navigator: &mut Navigator, terrain: &Terrain, [from, to]: Query) -> f64 {
    let path = navigator.find_path(terrain, place(from), place(to), RADIUS).expect("the numbers are sound");
    assert!(path.reached);
    path.length()
}

/// With the margin that makes the steps between free nodes walkable.
fn is_free(terrain: &Terrain, node: (i32, i32)) -> bool {
    terrain.overlaps_circle(place(node), (RADIUS * RADIUS + f64::from(STEP * STEP) / 4.0).sqrt() + 1e-4) == Ok(false)
}

fn place((x, y): (i32, i32)) -> Vec2 {
    Vec2::new((x * STEP).into(), (y * STEP).into())
}
