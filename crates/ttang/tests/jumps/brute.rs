//! The slow twin of jump routes: a breadth-first search over every choice of keys, ten times a second.

use std::collections::{BTreeMap, HashSet, VecDeque};

use ttang::body::{Footing, Walker};
use ttang::geometry::Vec2;
use ttang::nav::{JumpReach, Keys, Navigator, Pursuit, WalkerFollower};
use ttang::query::Ground;

pub const STEP: f64 = 1.0 / 60.0;

/// The walker once it has come to rest.
pub fn landed(ground: &dyn Ground, walker: Walker) -> Walker {
    let mut walker = Walker { direction: 0.0, ..walker };
    walker.step(ground, 5.0).unwrap();
    walker
}

/// One place where it stood in each patch of the body's size, with nine tenths of the jump's height.
pub fn standing_places(ground: &dyn Ground, mut start: Walker) -> Vec<Vec2> {
    start.config.jump_speed *= 0.9f64.sqrt();
    let (config, mut places) = (start.config, BTreeMap::new());
    let bin = |value: f64, size: f64| (value / size).round() as i32;
    let gain =
        if config.acceleration > 0.0 { config.acceleration / 10.0 } else { config.speed }.min(config.speed / 2.0);
    let key = |Walker { position, velocity, footing, state, .. }: &Walker| {
        let place = (bin(position.x, config.size.width / 2.0), bin(position.y, config.size.height / 3.0));
        let speed = (bin(velocity.x, gain), bin(velocity.y, config.jump_speed / 4.0));
        (place, speed, *footing as u8, state.coyote_left > 0.0)
    };
    let (mut seen, mut waiting) = (HashSet::from([key(&start)]), VecDeque::from([start]));
    while let Some(from) = waiting.pop_front() {
        let (none, mut has_ladder) = (Keys::default(), false);
        let Vec2 { x, y } = from.position;
        let around =
            ttang::geometry::Rect::around(Vec2::new(x, y), Vec2::new(0.4 * config.speed, 4.0 * config.size.height));
        ground.each_climbable(around, &mut |_| has_ladder = true);
        let is_held = from.footing != Footing::Airborne;
        let choices = [
            (true, none),
            (is_held || from.state.coyote_left > 0.0, Keys { jump: true, ..none }),
            (from.state.jumping, Keys { release_jump: true, ..none }),
            (is_held, Keys { drop: true, ..none }),
            (has_ladder, Keys { climb: -1.0, ..none }),
            (has_ladder, Keys { climb: 1.0, ..none }),
        ];
        for (_, keys) in choices.into_iter().filter(|&(can, _)| can) {
            for direction in [-1.0, 0.0, 1.0] {
                let mut walker = from;
                Keys { direction, ..keys }.apply(&mut walker);
                for _ in 0..6 {
                    walker.direction = direction;
                    walker.step(ground, STEP).unwrap();
                }
                if walker.footing != Footing::Gone && seen.insert(key(&walker)) {
                    waiting.push_back(walker);
                    if walker.footing == Footing::Grounded {
                        let patch =
                            (bin(walker.position.x, config.size.width), bin(walker.position.y, config.size.height));
                        places.entry(patch).or_insert(walker.position);
                    }
                }
            }
        }
    }
    places.into_values().collect()
}

pub fn is_near(walker: &Walker, feet: Vec2, goal: Vec2) -> bool {
    (feet.x - goal.x).abs() <= walker.config.size.width && (feet.y - goal.y).abs() <= walker.config.size.height
}

/// Follows to the end, and checks every promise on the way.
pub fn follow(navigator: &mut Navigator, ground: &dyn Ground, walker: &mut Walker, goal: Vec2) -> Pursuit {
    let (mut follower, mut promised) = (WalkerFollower::new(STEP).unwrap(), false);
    follower.set_goal(goal).unwrap();
    let start = walker.position;
    for _ in 0..60_000 {
        let mut by_keys = *walker;
        let steering = follower.steer(navigator, ground, walker).unwrap();
        steering.keys.apply(&mut by_keys);
        assert!(by_keys == *walker && [-1.0, 0.0, 1.0].contains(&walker.climb), "it used more than the keys");
        assert!(
            steering.reachable || !promised,
            "from {start:?} to {goal:?}, the route was lost at {:?}",
            walker.position
        );
        promised = steering.reachable;
        if steering.arrived {
            assert_eq!(steering.reached, promised);
            assert!(!promised || is_near(walker, walker.position, goal));
            return steering;
        }
        assert!(!walker.step(ground, STEP).unwrap().left, "from {start:?} to {goal:?}, it left the map");
    }
    panic!("from {start:?} to {goal:?}, it never arrived, and is at {:?}", walker.position);
}

/// How many of the twin's places are in reach, and how many there are. The walker is really sent to `trips` of them.
pub fn coverage(ground: &dyn Ground, walker: Walker, trips: usize) -> (usize, usize) {
    let (start, mut navigator) = (landed(ground, walker), Navigator::default());
    assert_eq!(start.footing, Footing::Grounded);
    let mut reach = JumpReach::new(start, STEP).unwrap();
    assert!(reach.advance(&mut navigator, ground, u64::MAX));
    let (places, wanted): (Vec<_>, _) = (reach.places().collect(), standing_places(ground, start));
    let is_close = |feet: Vec2, goal: Vec2| {
        is_near(&start, feet, goal) && feet.distance(goal) <= start.config.size.height.max(start.config.size.width)
    };
    let found: Vec<_> = wanted.iter().filter(|&&goal| places.iter().any(|&feet| is_close(feet, goal))).collect();
    for &&goal in found.iter().step_by(found.len().div_ceil(trips)) {
        assert!(follow(&mut navigator, ground, &mut start.clone(), goal).reached, "{goal:?} is one of its places");
    }
    (found.len(), wanted.len())
}
