//! One step of a crowd that chases a moving goal.

use bench_mover::{Rapier, Walls};
use bench_paths::{Map, generated, published};
use harness::{Row, time};
use ttang::geometry::Vec2;
use ttang::nav::{Crowd, FlowField, Follower, Navigator};

const RADIUS: f64 = 0.3;
/// Five cells a second at 60 Hz, for the bodies and for what they chase.
const STEP: f64 = 5.0 / 60.0;
const STEPS: usize = 180;

fn main() {
    let job = "One step of 10,000 chasing bodies";
    let published = published().into_iter().filter(|map| ["arena2", "Berlin_0_512"].contains(&&*map.name));
    for map in [generated("blocks", 128, 1), generated("caves", 200, 1)].into_iter().chain(published) {
        let (ours, theirs) = chase(&map, 10_000, true);
        Row { job, input: &map.name, ours, peer: Some("rapier2d"), theirs, must: Some(4.0), aim: Some(10.0) }.print();
    }
    for (job, side, count) in [("One step of 100 chasing bodies", 48, 100), ("One step of 100,000 chasing bodies", 400, 100_000)] {
        let map = generated("blocks", side, 1);
        Row { job, input: &map.name, ours: chase(&map, count, false).0, ..Row::default() }.print();
    }
}

/// The mean milliseconds of our step, and of the peer's on every twentieth.
fn chase(map: &Map, count: usize, with_peer: bool) -> (f64, Option<f64>) {
    let (grid, mut rng, mut navigator) = (&map.grid, harness::Rng::with_seed(3), Navigator::default());
    let [mut goal, hideout] = map.queries[0].map(|(column, row)| grid.cell_center(column, row));
    let places = std::iter::repeat_with(|| Vec2::new(rng.f64() * grid.bounds().width, rng.f64() * grid.bounds().height));
    let mut positions: Vec<_> = places.filter(|&place| navigator.connected(grid, place, goal, RADIUS) == Ok(true)).take(count).collect();
    let (mut field, mut crowd) = (FlowField::new(RADIUS).expect("it is a radius"), Crowd::default());
    let mut quarry = Follower::new(RADIUS).expect("it is a radius");
    quarry.set_goal(Some(hideout)).expect("it is finite");
    let peers = with_peer.then(|| [Walls::Solids, Walls::Segments].map(|walls| Rapier::new(grid, RADIUS, walls)));
    let (mut ours, mut theirs) = (0.0, [0.0; 2]);
    for step in 0..STEPS {
        goal = quarry.step(&mut navigator, grid, goal, STEP).expect("the numbers are sound").position;
        ours += time(|| {
            field.set_goals(&[goal]).and_then(|()| crowd.step(&mut navigator, grid, &mut field, &mut positions, &[STEP])).expect("the numbers are sound")
        });
        for (peer, total) in peers.iter().flatten().zip(&mut theirs).filter(|_| step % 20 == 0) {
            let heading = |&place: &Vec2| field.heading(&mut navigator, grid, place).ok().flatten().expect("every body can get there");
            let moves: Vec<_> = positions.iter().map(heading).map(|heading| heading.direction * STEP).collect();
            let mut copy = positions.clone();
            *total += 20.0 * time(|| peer.step(&mut copy, &moves));
        }
    }
    (ours / STEPS as f64, with_peer.then(|| theirs[0].min(theirs[1]) / STEPS as f64))
}
