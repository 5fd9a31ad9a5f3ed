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
/// The chase is played this often, and each step counts at its quickest, for both sides.
const PLAYS: usize = 5;

fn main() {
    let job = "One step of 10,000 chasing bodies";
    let published = published().into_iter().filter(|map| ["arena2", "Berlin_0_512"].contains(&&*map.name));
    for map in [generated("blocks", 128, 1), generated("caves", 200, 1)].into_iter().chain(published) {
        let (steps, theirs) = chase(&map, 10_000, true);
        Row {
            job,
            input: &map.name,
            ours: mean(&steps),
            peer: Some("rapier2d"),
            theirs,
            must: Some(4.0),
            aim: Some(10.0),
        }
        .print();
        let ours = steps.into_iter().fold(0.0, f64::max);
        Row { job: "The slowest of those steps", input: &map.name, ours, ..Row::default() }.print();
    }
    for (job, side, count) in
        [("One step of 100 chasing bodies", 48, 100), ("One step of 100,000 chasing bodies", 400, 100_000)]
    {
        let map = generated("blocks", side, 1);
        Row { job, input: &map.name, ours: mean(&chase(&map, count, false).0), ..Row::default() }.print();
    }
}

/// The milliseconds of each of our steps, and the peer's mean over every twentieth.
fn chase(map: &Map, count: usize, with_peer: bool) -> (Vec<f64>, Option<f64>) {
    let (grid, mut rng, mut navigator) = (&map.grid, harness::Rng::with_seed(3), Navigator::default());
    let [start, hideout] = map.queries[0].map(|(column, row)| grid.cell_center(column, row));
    let places =
        std::iter::repeat_with(|| Vec2::new(rng.f64() * grid.bounds().width, rng.f64() * grid.bounds().height));
    let places: Vec<_> =
        places.filter(|&place| navigator.connected(grid, place, start, RADIUS) == Ok(true)).take(count).collect();
    // With the controller's margin of 1%, its bodies keep as far from walls as ours.
    let peers =
        with_peer.then(|| [Walls::Solids, Walls::Segments].map(|walls| Rapier::new(grid, RADIUS / 1.01, walls)));
    let (mut ours, mut theirs) = (vec![f64::MAX; STEPS], [[f64::MAX; STEPS / 20]; 2]);
    for _ in 0..PLAYS {
        let (mut goal, mut positions) = (start, places.clone());
        let (mut field, mut crowd) = (FlowField::new(RADIUS).expect("it is a radius"), Crowd::default());
        let mut quarry = Follower::new(RADIUS).expect("it is a radius");
        quarry.set_goal(Some(hideout)).expect("it is finite");
        for (step, least) in ours.iter_mut().enumerate() {
            goal = quarry.step(&mut navigator, grid, goal, STEP).expect("the numbers are sound").position;
            let before = positions.clone();
            *least = least.min(time(|| {
                field
                    .set_goals(&[goal])
                    .and_then(|()| crowd.step(&mut navigator, grid, &mut field, &mut positions, &[STEP]))
                    .expect("the numbers are sound")
            }));
            for (peer, times) in peers.iter().flatten().zip(&mut theirs).filter(|_| step % 20 == 10) {
                let moves: Vec<_> = positions.iter().zip(&before).map(|(&after, &before)| after - before).collect();
                let mut copy = before.clone();
                times[step / 20] = times[step / 20].min(time(|| peer.step(&mut copy, &moves)));
                let strays =
                    copy.iter().zip(&positions).filter(|(theirs, ours)| theirs.distance(**ours) > STEP / 4.0).count();
                assert!(strays < count / 20, "the peer leaves {strays} bodies somewhere else");
            }
        }
    }
    (ours, with_peer.then(|| mean(&theirs[0]).min(mean(&theirs[1]))))
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}
