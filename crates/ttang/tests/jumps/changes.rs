//! Edits, knocks, moving goals, budgets and rollback.

use ttang::body::Footing;
use ttang::grid::Cell;
use ttang::nav::JumpReach;
use ttang::terrain::{Landscape, Mask, Terrain};

use super::*;

#[test]
fn it_sees_a_way_close_and_open() {
    let mut scene = Scene::new("############ S..........G ############", kinds()[0]);
    assert!(scene.tick().reachable);
    scene.grid.set(8, 1, Cell::Blocked).unwrap();
    assert!(!scene.tick().reachable && !scene.finish().reached);
    assert!((scene.walker.position.x - 122.0).abs() <= 2.0);
    scene.grid.set(8, 1, Cell::Open).unwrap();
    assert!(scene.tick().reachable && scene.finish().reached);
}

#[test]
fn it_jumps_a_hole_that_opens_ahead_of_it() {
    for (config, column) in kinds().into_iter().flat_map(|config| [(config, 7), (config, 9)]) {
        let mut scene = Scene::new("................ S..............G ################", config);
        scene.run_until(|walker, _| walker.position.x > 64.0);
        scene.grid.set_rows(column, 2, &[".."]).unwrap();
        assert!(scene.finish().reached);
    }
}

#[test]
fn it_recovers_from_knocks_and_steers_clear_of_the_void() {
    let mut random = random(5);
    for config in kinds() {
        let mut scene = Scene::new("...........G ........-### ....--...... S........... ############", config);
        for _ in 0..12 {
            for _ in 0..random(50) {
                scene.tick();
            }
            scene.walker.knock((f64::from(random(600) - 300), -f64::from(random(300))));
        }
        assert!(scene.finish().reached);
    }
    let mut scene = Scene::new("SG...... ##......", kinds()[0]);
    scene.finish();
    scene.walker.knock((200.0, -300.0));
    assert!(scene.finish().reached);
}

#[test]
fn a_walker_that_is_moved_into_a_pit_is_promised_nothing() {
    let mut scene = Scene::new("S......G ######## #..##### ########", kinds()[0]);
    assert!(scene.tick().reachable);
    scene.walker.position = feet(1, 2);
    assert!(!scene.tick().reachable && !scene.finish().reached);
}

#[test]
fn a_swaying_goal_between_two_equal_routes_does_not_turn_it_round() {
    let rows = ".........G......... H#################H H.................H H.................H H.................H H........S........H ###################";
    for config in kinds() {
        let (mut scene, mut turns, mut side) = (Scene::new(rows, config), 0, 0.0);
        for tick in 0..900 {
            scene
                .follower
                .set_goal(scene.goal + Vec2::new(f64::from((tick % 40 - 20i32).abs() - 10) * 3.0, 0.0))
                .unwrap();
            scene.tick();
            let speed = scene.walker.velocity.x;
            if scene.walker.position.y == feet(0, 5).y && speed.abs() > 30.0 {
                turns += u32::from(std::mem::replace(&mut side, speed.signum()) == -speed.signum());
            }
        }
        assert!(turns == 0 && scene.walker.position.y == scene.goal.y, "{turns} turns to {:?}", scene.walker.position);
    }
}

#[test]
fn it_stands_still_while_the_goal_sways_within_its_size() {
    let mut scene = Scene::new("S..G.. ######", kinds()[0]);
    scene.finish();
    for tick in 0..120 {
        scene.follower.set_goal(scene.goal + Vec2::new(f64::from(tick % 17 - 8), 0.0)).unwrap();
        assert!(scene.tick().reached && scene.walker.velocity == Vec2::ZERO);
    }
}

#[test]
fn it_keeps_up_with_a_player_who_runs_and_jumps() {
    let rows =
        format!("{} S.G{} {}", ".".repeat(90), "......#...".repeat(9).split_at(87).0, "############...".repeat(6));
    let mut scene = Scene::new(&rows, kinds()[0]);
    let (mut player, mut guide) =
        (landed(&scene.grid, Walker::new(scene.goal, kinds()[0])), WalkerFollower::new(STEP).unwrap());
    guide.set_goal(feet(85, 1)).unwrap();
    let mut furthest = 0.0f64;
    while !guide.steer(&mut scene.navigator, &scene.grid, &mut player).unwrap().arrived {
        player.step(&scene.grid, STEP).unwrap();
        scene.follower.set_goal(player.position).unwrap();
        scene.tick();
        furthest = furthest.max(player.position.distance(scene.walker.position));
    }
    assert!(player.position.x > 1300.0 && furthest < player.position.x / 4.0, "it fell {furthest} behind");
    scene.follower.set_goal(player.position).unwrap();
    assert!(scene.finish().reached);
}

#[test]
fn stopping_finishes_the_jump() {
    let mut scene = Scene::new("............ S..........G ####....####", kinds()[0]);
    scene.run_until(|walker, _| walker.footing == Footing::Airborne);
    scene.follower.stop();
    assert!(!scene.finish().reached && (120.0..170.0).contains(&scene.walker.position.x));
}

#[test]
fn a_small_budget_takes_longer_and_finds_the_same_route() {
    let route_with = |budget| {
        let mut scene = Scene::new("...........G .........### ....--...... S........... ##.......###", kinds()[0]);
        scene.follower.budget = budget;
        let ticks = (1..).find(|_| !scene.tick().planning).unwrap();
        let route = scene.follower.route(&mut scene.navigator, &scene.grid, &scene.walker);
        (ticks, route.last().unwrap().points.last().copied(), route.len())
    };
    let (slow, quick) = (route_with(0), route_with(u64::MAX));
    assert!(slow.0 > 5 && quick.0 == 1 && (slow.1, slow.2) == (quick.1, quick.2), "{slow:?} {quick:?}");
}

/// One peer runs straight through. The other keeps running ahead on other inputs, rolling back, and losing its cache.
#[test]
fn peers_agree_whatever_their_caches_hold() {
    for (seed, config) in (0..4).zip(kinds().into_iter().cycle()) {
        let scene = || {
            let (grid, mut follower) = (strewn(seed), WalkerFollower::new(STEP).unwrap());
            follower.budget = [400, 10_000][seed as usize % 2];
            Scene {
                walker: Walker::new(feet(1, 20), config),
                grid,
                navigator: Navigator::default(),
                follower,
                goal: Vec2::ZERO,
            }
        };
        let play = |scene: &mut Scene, tick: u64| {
            let mut random = random(tick * 977 + seed);
            let (_, chance, column, row) = (random(2), random(200), random(40), random(21));
            match chance {
                0..12 => scene.grid.set(column, row, [Cell::Open, Cell::Blocked][chance as usize % 2]).unwrap(),
                12 => scene.walker.knock((40.0, -150.0)),
                13 | 14 => scene.goal = feet(column, row),
                15..40 => scene.goal += Vec2::new(f64::from(column - 20), 0.0),
                _ => {}
            }
            scene.follower.set_goal(scene.goal).unwrap();
            let steering = scene.follower.steer(&mut scene.navigator, &scene.grid, &mut scene.walker).unwrap();
            scene.walker.step(&scene.grid, STEP).unwrap();
            (steering, scene.walker)
        };
        let (mut straight, mut rolling, mut pressed) = (scene(), scene(), 0);
        for tick in 0..600 {
            if tick % 7 == 0 {
                let saved = (rolling.grid.snapshot(), rolling.follower.snapshot(), rolling.walker, rolling.goal);
                for ahead in 0..5 {
                    play(&mut rolling, 10_000 + tick * 5 + ahead);
                }
                rolling.grid.restore(&saved.0).unwrap();
                rolling.follower.restore(&saved.1);
                (rolling.walker, rolling.goal) = (saved.2, saved.3);
            }
            if tick % 150 == 0 {
                rolling.navigator = Navigator::default();
            }
            let expected = play(&mut straight, tick);
            assert_eq!(play(&mut rolling, tick), expected, "seed {seed}, tick {tick}");
            pressed += u32::from(expected.0.keys.direction != 0.0);
        }
        assert!(pressed > 50, "seed {seed}: {pressed}");
    }
}

#[test]
fn after_blasts_the_kept_links_are_those_of_a_fresh_look() {
    let hero = WalkerConfig::platformer(BodySize { width: 8.0, height: 14.0 }, 36.0, 0.6).unwrap();
    for (seed, config) in [(1, hero), (2, WalkerConfig::default())] {
        let mut terrain = Terrain::from(Mask::generate(320, 160, &Landscape { seed, ..Landscape::default() }).unwrap());
        let (mut kept, mut random) = (Navigator::default(), random(seed.into()));
        for _ in 0..15 {
            let places = |navigator: &mut Navigator| {
                let mut reach = JumpReach::new(Walker::new((160.0, 0.0), config), STEP).unwrap();
                while !reach.advance(navigator, &terrain, 5000) {}
                reach.places().collect::<Vec<_>>()
            };
            let found = places(&mut kept);
            assert_eq!(found, places(&mut Navigator::default()));
            let at = found[random(found.len() as i32) as usize]
                + Vec2::new(f64::from(random(30) - 15), f64::from(random(30) - 15));
            terrain.carve_circle(at, f64::from(2 + random(12))).unwrap();
        }
    }
}
