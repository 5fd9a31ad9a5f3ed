//! Each kind of move, and where a route ends.

use ttang::nav::Move;

use super::*;

/// Every kind of walker gets exactly to the goal, and the hero's route has this move.
#[track_caller]
fn check_reaches(drawing: &str, needed: Move) {
    for (nth, config) in kinds().into_iter().enumerate() {
        let mut scene = Scene::new(drawing, config);
        scene.run_until(|_, steering| !steering.planning);
        let route = scene.follower.route(&mut scene.navigator, &scene.grid, &scene.walker);
        assert!(
            nth > 0 || route.iter().any(|leg| leg.kind == needed),
            "{:?}",
            route.iter().map(|leg| leg.kind).collect::<Vec<_>>()
        );
        assert!(route.windows(2).all(|pair| pair[0].points.last().unwrap().distance(pair[1].points[0]) < 2.0));
        assert!(follow(&mut scene.navigator, &scene.grid, &mut scene.walker, scene.goal).reached, "kind {nth}");
        assert!(scene.walker.position.distance(scene.goal) <= 2.5, "kind {nth} is at {:?}", scene.walker.position);
    }
}

#[test]
fn it_walks_jumps_falls_drops_and_climbs() {
    check_reaches(".....G S..7## ######", Move::Walk);
    check_reaches("............ S..........G ####....####", Move::Jump);
    check_reaches(".....G ....## ....## S...## ######", Move::Jump);
    check_reaches("S.. ##. ... ... G.. ###", Move::Fall);
    check_reaches(".S. --- ... ... .G. ###", Move::Drop);
    check_reaches("...G #H## .H.. .H.. .H.. .H.. .H.S ####", Move::Climb);
    check_reaches("...S #H## #H## #H## #H## #H## ...G ####", Move::Drop);
}

#[test]
fn it_catches_a_ladder_in_flight_and_leaps_off_it() {
    let rows = ".....H....G .....H..### .....H..... .....H..... .....H..... .....H..... S.......... ###........";
    check_reaches(rows, Move::Jump);
}

#[test]
fn it_goes_the_long_way_round_and_does_not_drop_into_a_trap() {
    check_reaches(
        "......G.. .####.### .#....... .#....... H#....... H#.....S. H####.### H........ #########",
        Move::Climb,
    );
}

#[test]
fn out_of_reach_it_stops_at_the_nearest_place_and_stays_on_the_map() {
    for config in kinds() {
        for (drawing, end) in [
            ("S..............G ####..........##", 69.0),
            ("...#... S..#..G #######", 42.0),
            ("...G. ..... ..... ..... ..... S.... #####", 56.0),
        ] {
            let mut scene = Scene::new(drawing, config);
            let steering = follow(&mut scene.navigator, &scene.grid, &mut scene.walker, scene.goal);
            let is_walled = drawing.contains("S..#");
            assert_eq!(steering.reachable, is_walled, "{drawing}");
            assert!(
                is_walled || (scene.walker.position.x - end).abs() <= 2.0,
                "{drawing}: {:?}",
                scene.walker.position
            );
        }
    }
}

#[test]
fn a_long_walk_is_at_full_speed_throughout() {
    let mut scene = Scene::new(&format!("S{}G {}", ".".repeat(30), "#".repeat(32)), kinds()[0]);
    let ticks = (1..).find(|_| scene.tick().arrived).unwrap();
    assert!(f64::from(ticks) * STEP < 31.0 * 16.0 / scene.walker.config.speed + 0.25, "{ticks}");
}

#[test]
fn odd_walkers_and_goals_end_in_time() {
    let hero = kinds()[0];
    let odd = [
        WalkerConfig { speed: 0.0, ..hero },
        WalkerConfig { gravity: 0.0, ..hero },
        WalkerConfig { jump_speed: 0.0, climb_speed: 0.0, ..hero },
        WalkerConfig { jump_speed: 1e300, gravity: 1e300, air_control: 1e300, acceleration: f64::INFINITY, ..hero },
        WalkerConfig { speed: 1e4, climb_speed: 1e4, coyote_time: 60.0, ..hero },
        WalkerConfig { turn_at_ledges: true, turn_at_walls: true, stay_in_map: false, ..hero },
        WalkerConfig { size: BodySize { width: 0.01, height: 0.01 }, ..hero },
        WalkerConfig { size: BodySize { width: 40.0, height: 30.0 }, ..hero },
    ];
    for config in odd {
        let mut scene = Scene::new("........ ....H--- ....H... .S..H..G ###.####", hero);
        scene.walker.config = config;
        for goal in [scene.goal, Vec2::new(1e300, -1e300), Vec2::new(20.0, 70.0)] {
            follow(&mut scene.navigator, &scene.grid, &mut scene.walker, goal);
        }
    }
    assert!(WalkerFollower::new(0.0).is_err() && WalkerFollower::new(STEP).unwrap().set_goal((f64::NAN, 0.0)).is_err());
}

#[test]
fn it_works_at_any_step() {
    for step in [0.1, 1.0 / 30.0, 1.0 / 144.0, 0.002] {
        let mut scene =
            Scene::new("..........G .......H### .......H... .......H... S......H... ###...#####", kinds()[0]);
        let mut follower = WalkerFollower::new(step).unwrap();
        follower.set_goal(scene.goal).unwrap();
        let reached = (0..(10.0 / step) as u32).any(|_| {
            let steering = follower.steer(&mut scene.navigator, &scene.grid, &mut scene.walker).unwrap();
            scene.walker.step(&scene.grid, step).unwrap();
            steering.reached
        });
        assert!(reached, "at {step} s it got to {:?}", scene.walker.position);
    }
}

#[test]
fn it_swims_a_pond_that_is_too_wide_to_jump() {
    use ttang::geometry::{Rect, Shape};
    use ttang::terrain::{Fill, FlowMaterial, Terrain};

    let mut terrain = Terrain::from_mask(400, 160, &[vec![0; 400 * 60], vec![1; 400 * 100]].concat()).unwrap();
    terrain.carve(&Shape::Rect(Rect::new(100.0, 0.0, 200.0, 150.0))).unwrap();
    let (start, goal) = (landed(&terrain, Walker::new((50.0, 0.0), kinds()[0])), Vec2::new(350.0, 60.0));
    let mut navigator = Navigator::default();
    assert!(!follow(&mut navigator, &terrain, &mut start.clone(), goal).reached);
    terrain.define_material(1, FlowMaterial::liquid([0, 0, 255])).unwrap();
    terrain.add(&Shape::Rect(Rect::new(100.0, 70.0, 200.0, 80.0)), &Fill::of(1)).unwrap();
    assert!(follow(&mut navigator, &terrain, &mut start.clone(), goal).reached);
    let mut swimmer = Walker::new((200.0, 90.0), kinds()[0]);
    assert!(follow(&mut navigator, &terrain, &mut swimmer, goal).reached);
}
