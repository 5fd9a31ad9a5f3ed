use ttang::geometry::{Rect, Shape, Vec2};
use ttang::terrain::{BodySize, Edges, Fill, Footing, Material, Terrain, Walker, WalkerConfig};

use crate::scenes::{Dice, OPEN, STEP, box_overlaps, build, dig, drawn, random, terrain};

/// A walker one cell wide and two tall, which climbs steps of two, walks right from S. It must first turn at E.
fn check_turns_at(drawing: &str) {
    let feet = |mark| {
        let (y, x) = drawing.split_whitespace().enumerate().find_map(|(y, row)| Some((y, row.find(mark)?))).unwrap();
        Vec2::new(x as f64 + 0.5, y as f64 + 1.0)
    };
    let ground = drawn(drawing);
    for speed in [3.0, 18.0, 9000.0] {
        let size = BodySize { width: 1.0, height: 2.0 };
        let mut walker = Walker::new(feet('S'), WalkerConfig { size, speed, step_height: 2.0, ..Default::default() });
        let turned = (0..2000).any(|_| {
            let step = walker.step(&ground, STEP).unwrap();
            assert!(!box_overlaps(&ground, walker.bounds()) && !step.fell && !step.rescued);
            step.turned
        });
        assert!(turned && walker.position == feet('E'), "at {speed} cells/s: {walker:?}");
    }
}

fn on_floor(config: WalkerConfig) -> (Terrain, Walker) {
    let (ground, mut walker) = (terrain(200, 100, |_, y| y >= 60), Walker::new((100.0, 60.0), config));
    walker.step(&ground, STEP).unwrap();
    (ground, walker)
}

#[test]
fn it_climbs_steps_up_to_its_limit() {
    check_turns_at(
        "......#
         ......#
         .....E#
         ....###
         ....###
         S.#####",
    );
}

#[test]
fn it_follows_a_slope_down_without_falling_and_turns_at_the_side() {
    check_turns_at(
        ".......
         S......
         ##.....
         ###....
         ###....
         ####..E",
    );
}

#[test]
fn it_stays_under_an_overhang_and_turns_where_it_does_not_fit() {
    check_turns_at(
        "........
         ........
         ..######
         ......##
         S....E..",
    );
}

#[test]
fn it_does_not_climb_a_step_through_a_ceiling() {
    check_turns_at(
        ".....
         .....
         ###..
         .....
         S.E##",
    );
}

#[test]
fn it_goes_through_a_sloping_tunnel_that_just_fits() {
    check_turns_at(
        "...#####
         S...####
         ##...###
         ###....#
         ####..E#",
    );
}

#[test]
fn it_walks_at_its_speed() {
    let (ground, mut walker) = on_floor(WalkerConfig::default());
    walker.step(&ground, 2.0).unwrap();
    assert!(walker.position.distance(Vec2::new(136.0, 60.0)) < 1e-9);
}

#[test]
fn it_jumps_to_the_height_of_its_speed_unless_a_ceiling_is_lower() {
    for (ceiling, top) in [(0, 60.0 - 18.0), (44, 45.0 + 8.0)] {
        let (mut ground, mut walker) = on_floor(WalkerConfig::default());
        build(&mut ground, 0, ceiling, 200, 1);
        assert!(walker.jump() && !walker.jump());
        let mut highest = f64::MAX;
        while !walker.step(&ground, STEP).unwrap().landed {
            highest = highest.min(walker.position.y);
        }
        assert!((highest - top).abs() < 1e-6 && walker.position.y == 60.0);
    }
}

#[test]
fn it_is_knocked_back_and_walks_on() {
    for throw in [(-90.0, -140.0), (-200.0, 0.0)] {
        let (ground, mut walker) = on_floor(WalkerConfig::default());
        walker.knock(throw);
        walker.step(&ground, 1.0).unwrap();
        assert!(walker.position.x < 90.0, "{walker:?}");
        assert_eq!((walker.footing, walker.velocity), (Footing::Grounded, Vec2::new(18.0, 0.0)));
    }
}

#[test]
fn it_lands_among_single_cells_without_overlap_and_comes_to_rest() {
    let mut dice = Dice::new(8);
    for _ in 0..150 {
        let ground = terrain(80, 120, |_, y| y > 20 && dice.chance(0.01));
        let mut walker =
            Walker { direction: 0.0, ..Walker::new((dice.between(5.0, 75.0), 10.0), WalkerConfig::default()) };
        walker.knock((dice.between(-150.0, 150.0), dice.between(-100.0, 900.0)));
        for _ in 0..480 {
            assert!(!walker.step(&ground, STEP).unwrap().rescued && !box_overlaps(&ground, walker.bounds()));
        }
        let rested = walker;
        walker.step(&ground, 1.0).unwrap();
        assert!(walker == rested && walker.footing == Footing::Grounded);
    }
}

#[test]
fn it_never_overlaps_or_leaves_by_a_side_whatever_happens() {
    let mut dice = Dice::new(9);
    for _ in 0..120 {
        let mut ground = random(&mut dice);
        let size = BodySize { width: dice.between(0.3, 7.0), height: dice.between(0.3, 9.0) };
        let config = WalkerConfig { size, speed: dice.between(5.0, 200.0), air_control: 50.0, ..Default::default() };
        let mut walker = Walker::new(dice.point(&ground, 0.0), config);
        for tick in 0..500 {
            if dice.chance(0.02) {
                walker
                    .knock(Vec2::new(dice.between(-1.0, 1.0), dice.between(-1.0, 1.0)) * [200.0, 1e5, 1e300][tick % 3]);
                ground.carve_circle(dice.point(&ground, 0.0), 12.0).unwrap();
            }
            let was_free = tick > 0 && walker.footing != Footing::Buried;
            assert!(!(walker.step(&ground, STEP).unwrap().rescued && was_free), "{walker:?}");
            let body = walker.bounds();
            if walker.footing != Footing::Buried {
                assert!(body.x > -1e-6 && body.max().x < f64::from(ground.width()) + 1e-6);
                assert!(body.y.abs() > 1e6 || !box_overlaps(&ground, body), "{walker:?}");
            }
        }
    }
}

#[test]
fn no_throw_takes_it_through_a_thin_wall() {
    let (ground, mut dice) = (terrain(100, 100, |x, y| x == y || y == 0), Dice::new(10));
    for round in 0..300 {
        let size = BodySize { width: 0.25, height: 0.25 };
        let mut walker = Walker::new((70.0, 20.0), WalkerConfig { size, ..Default::default() });
        walker.knock(Vec2::new(dice.between(-1.0, 0.0), dice.between(-0.2, 1.0)) * [1e3, 1e5, 1e308][round % 3]);
        walker.step(&ground, 0.3).unwrap();
        assert!(walker.position.x > walker.position.y);
    }
}

#[test]
fn ground_added_over_it_moves_it_to_the_nearest_room_or_buries_it() {
    let (mut ground, mut walker) = on_floor(WalkerConfig { speed: 0.0, rescue_distance: 20.0, ..Default::default() });
    build(&mut ground, 97, 40, 12, 20);
    assert!(walker.step(&ground, STEP).unwrap().rescued);
    assert_eq!(walker.position, Vec2::new(95.0, 60.0));

    build(&mut ground, 0, 0, 200, 60);
    assert!(!walker.step(&ground, STEP).unwrap().rescued);
    assert_eq!((walker.footing, walker.position), (Footing::Buried, Vec2::new(95.0, 60.0)));
    dig(&mut ground, 80, 40, 30, 25);
    assert!(walker.step(&ground, 1.0).unwrap().landed && walker.position.y == 65.0);
}

#[test]
fn dug_out_at_the_side_it_falls_by_the_edge_rule() {
    for (edges, footing) in [(Edges::default(), Footing::Grounded), (OPEN, Footing::Gone)] {
        let (mut ground, mut walker) = on_floor(WalkerConfig { speed: 0.0, ..Default::default() });
        ground.set_edges(edges);
        walker.position.x = 2.0;
        dig(&mut ground, 0, 0, 4, 100);
        let step = walker.step(&ground, 2.0).unwrap();
        assert_eq!((step.fell, step.landed, step.left, walker.footing), (true, edges.bottom, !edges.bottom, footing));
        assert!(walker.position.y >= 100.0 && !walker.step(&ground, 1.0).unwrap().left);
    }
}

#[test]
fn it_walks_off_a_side_only_when_allowed_and_says_so() {
    let (ground, mut walker) = on_floor(WalkerConfig { stay_in_map: false, ..Default::default() });
    assert!(walker.step(&ground, 1e300).unwrap().left);
    let (ground, mut walker) = on_floor(WalkerConfig::default());
    let step = walker.step(&ground, 1e300).unwrap();
    assert!(step.turned && !step.left);
}

#[test]
fn it_can_patrol_a_platform() {
    let (mut ground, mut walker) = on_floor(WalkerConfig { turn_at_ledges: true, ..Default::default() });
    dig(&mut ground, 0, 0, 80, 90);
    dig(&mut ground, 120, 0, 80, 90);
    let step = walker.step(&ground, 20.0).unwrap();
    assert!(step.turned && !step.fell);
}

#[test]
fn a_rescue_crosses_no_indestructible_ground_and_goes_four_body_lengths_at_most() {
    let (mut dice, mut outcomes) = (Dice::new(15), [0; 2]);
    let rock = Fill { material: Material { id: 0, indestructible: true }, ..Fill::default() };
    for round in 0..300 {
        // Air above a lid of rock, and under it a cave that may be out of reach.
        let (lid, cave) = (dice.between(40.0, 60.0) as i32, dice.between(0.0, 108.0) as i32);
        let mut ground = terrain(120, 120, |_, y| y > lid);
        ground.add(&Shape::Rect(Rect::new(0.0, lid.into(), 120.0, 1.0)), &rock).unwrap();
        dig(&mut ground, cave, 90, 12, 12);
        let size = BodySize { width: dice.between(1.0, 10.0), height: dice.between(1.0, 10.0) };
        let mut walker =
            Walker::new((60.0, f64::from(lid) + dice.between(12.0, 30.0)), WalkerConfig { size, ..Default::default() });
        let (start, mut reach) = (walker.position, 4.0 * size.width.max(size.height));
        if round % 3 == 0 {
            (walker.config.rescue_distance, reach) = (f64::INFINITY, f64::INFINITY);
        }
        let rescued = walker.step(&ground, 0.0).unwrap().rescued;
        let x = start.x.clamp(f64::from(cave) + size.width / 2.0, f64::from(cave + 12) - size.width / 2.0);
        let in_cave = Vec2::new(x, 90.0 + size.height);
        let expected = if in_cave.distance(start) <= reach { in_cave } else { start };
        assert!(
            walker.position.distance(expected) < 1e-9 && rescued == (expected != start),
            "{walker:?} for {expected:?}"
        );
        outcomes[usize::from(rescued)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn steering_the_way_that_it_is_thrown_never_shortens_the_throw() {
    let (ground, mut dice) = (terrain(2000, 100, |_, y| y >= 60), Dice::new(16));
    for _ in 0..200 {
        let (throw, speed) =
            (Vec2::new(dice.between(-300.0, 300.0), dice.between(-200.0, -20.0)), dice.between(5.0, 200.0));
        let flown = |direction: f64, air_control| {
            let mut walker = Walker::new((1000.0, 60.0), WalkerConfig { speed, air_control, ..Default::default() });
            walker.direction = direction.copysign(throw.x);
            walker.knock(throw);
            while !walker.step(&ground, STEP).unwrap().landed {}
            (walker.position.x - 1000.0).abs()
        };
        assert!(flown(dice.between(0.01, 1.0), dice.between(1.0, 2000.0)) >= flown(0.0, 0.0));
    }
}
