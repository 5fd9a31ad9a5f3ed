//! A follower puts off leaps by a guess at their landings. Its twin is `JumpReach`, which proves them all in turn.

use ttang::nav::JumpReach;
use ttang::query::Ground;
use ttang::terrain::{Landscape, Mask, Terrain};

use super::*;

/// How many calls with a small budget a search takes, and whether it finds a route.
fn plan(navigator: &mut Navigator, ground: &dyn Ground, walker: Walker, goal: Vec2) -> (usize, bool) {
    let mut follower = WalkerFollower::new(STEP).unwrap();
    follower.budget = 200;
    follower.set_goal(goal).unwrap();
    let mut walker = walker;
    for calls in 1.. {
        let steering = follower.steer(navigator, ground, &mut walker).unwrap();
        if !steering.planning {
            return (calls, steering.reachable);
        }
        walker.step(ground, STEP).unwrap();
    }
    unreachable!()
}

/// Likewise for the twin, with its places.
fn reach(navigator: &mut Navigator, ground: &dyn Ground, walker: Walker) -> (usize, Vec<Vec2>) {
    let mut reach = JumpReach::new(walker, STEP).unwrap();
    let calls = (1..).find(|_| reach.advance(navigator, ground, 200)).unwrap();
    (calls, reach.places().collect())
}

#[test]
fn every_place_in_reach_gets_a_route() {
    for (seed, config) in (20..28).zip(kinds().into_iter().cycle()) {
        let (grid, mut navigator) = (strewn(seed), Navigator::default());
        let walker = landed(&grid, Walker::new(feet(1, 20), config));
        for goal in reach(&mut navigator, &grid, walker).1.into_iter().step_by(3) {
            assert!(plan(&mut navigator, &grid, walker, goal).1, "seed {seed}, {goal:?}");
        }
    }
}

#[test]
fn a_route_that_must_go_everywhere_takes_under_half_the_work() {
    let (sky, hurdles) = (".".repeat(60), ".....#....".repeat(6));
    let (stairs, floor) = (format!("{}---", &sky[3..]), format!("{}---", "#".repeat(57)));
    let grid = grid(&[&sky, &sky, &sky, &sky, &hurdles, &floor, &sky, &sky, &stairs, &sky, &hurdles, &"#".repeat(60)]);
    for config in kinds() {
        let (walker, mut navigator) = (landed(&grid, Walker::new(feet(1, 10), config)), Navigator::default());
        let (lazy, is_found) = plan(&mut navigator, &grid, walker, feet(1, 4));
        let eager = reach(&mut navigator, &grid, walker).0;
        assert!(is_found && 2 * lazy < eager, "{lazy} calls against {eager}");
    }
}

#[test]
fn after_blasts_the_kept_guesses_are_those_of_a_fresh_look() {
    let hero = WalkerConfig::platformer(BodySize { width: 8.0, height: 14.0 }, 36.0, 0.6).unwrap();
    let landscape = Landscape { seed: 3, caves: 0.6, islands: 0.5, ..Landscape::default() };
    let mut terrain = Terrain::from(Mask::generate(320, 240, &landscape).unwrap());
    let (mut kept, mut random) = (Navigator::default(), random(3));
    for _ in 0..30 {
        let walker = landed(&terrain, Walker::new((160.0, 0.0), hero));
        let goal = Vec2::new(f64::from(random(320)), f64::from(random(240)));
        assert_eq!(plan(&mut kept, &terrain, walker, goal), plan(&mut Navigator::default(), &terrain, walker, goal));
        terrain.carve_circle(goal, f64::from(2 + random(12))).unwrap();
    }
}
