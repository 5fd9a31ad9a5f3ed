use crate::*;

const SHELVES: &str = "...... ...... .---#. ...... .---.. ...... ######";
/// A slope in several parts, from (64, 200) up to (192, 136), and then level.
const RAMP: &[(f64, f64)] =
    &[(64.0, 200.0), (80.0, 192.0), (96.0, 184.0), (100.0, 182.0), (128.0, 168.0), (192.0, 136.0), (240.0, 136.0)];

#[test]
fn it_jumps_up_through_each_platform_and_drops_through_one_at_a_time() {
    on_each_ground(SHELVES, |ground| {
        let mut walker = standing(32.0, 96.0);
        for y in [64.0, 32.0] {
            walker.jump();
            assert!(play(&mut walker, ground, 1.0).iter().all(|step| !step.bumped));
            assert_stands_at(&walker, y);
        }
        for y in [64.0, 96.0] {
            walker.drop();
            play(&mut walker, ground, 1.0);
            assert_stands_at(&walker, y);
        }
    });
}

#[test]
fn a_drop_does_nothing_with_any_solid_ground_underfoot_and_is_not_remembered() {
    on_each_ground(SHELVES, |ground| {
        let mut walker = standing(61.0, 32.0);
        walker.drop();
        walker.direction = -1.0;
        assert!(play(&mut walker, ground, 0.3).iter().all(|step| *step == WalkerStep::default()));
        assert_stands_at(&walker, 32.0);
    });
}

#[test]
fn it_drops_onto_a_platform_that_is_nearer_than_its_height() {
    on_each_ground("... ... --- --- --- ###", |ground| {
        let mut walker = standing(24.0, 32.0);
        walker.config.size.height = 30.0;
        for y in [48.0, 64.0, 80.0] {
            walker.drop();
            play(&mut walker, ground, 1.0);
            assert_stands_at(&walker, y);
        }
    });
}

#[test]
fn no_fall_is_fast_enough_to_pass_one() {
    on_each_ground(SHELVES, |ground| {
        for (speed, seconds) in [(900.0, 0.5), (1e5, FRAME), (1e300, 1e-3)] {
            let mut walker = Walker { footing: Footing::Airborne, ..standing(32.0, 15.0) };
            walker.knock((speed / 100.0, speed));
            walker.config.friction = 1e305;
            walker.step(ground, seconds).unwrap();
            assert_stands_at(&walker, 32.0);
        }
    });
}

#[test]
fn it_walks_a_sloped_one_both_ways_at_full_speed() {
    on_shapes(&[&[(0.0, 200.0), (64.0, 200.0), (64.0, 320.0), (0.0, 320.0)]], &[RAMP], |ground| {
        let mut walker = standing(30.0, 200.0);
        for (direction, x, y) in [(1.0, 210.0, 136.0), (-1.0, 30.0, 200.0)] {
            walker.direction = direction;
            assert!(play(&mut walker, ground, 2.0).iter().all(|step| *step == WalkerStep::default()));
            assert!((walker.position.x - x).abs() < 1e-6);
            assert_stands_at(&walker, y);
        }
    });
}

#[test]
fn a_drop_passes_a_whole_slope_from_anywhere_on_it_at_any_speed() {
    on_shapes(&[], &[RAMP], |ground| {
        for (x, direction) in (66..230).flat_map(|x| [-1.0, 0.0, 1.0].map(|direction| (f64::from(x), direction))) {
            let mut walker = Walker { footing: Footing::Airborne, ..standing(x, 120.0) };
            play(&mut walker, ground, 0.6);
            assert!(walker.position.y < 200.0);
            (walker.direction, walker.config.air_control, walker.config.speed) = (direction, 3000.0, 200.0);
            walker.drop();
            play(&mut walker, ground, 1.0);
            assert_stands_at(&walker, 320.0);
        }
    });
}

#[test]
fn a_jump_that_only_gets_partly_through_a_slope_does_not_catch_on_its_joints() {
    on_shapes(&[], &[RAMP], |ground| {
        for x in (72..185).map(f64::from) {
            // The downhill corner gets over the slope, and the uphill one does not.
            let mut walker = Walker { footing: Footing::Airborne, ..standing(x, 200.0 - (x + 4.0 - 64.0) / 2.0) };
            play(&mut walker, ground, 1.0);
            assert_stands_at(&walker, 320.0);
        }
    });
}

#[test]
fn it_walks_over_platforms_that_do_not_quite_meet() {
    on_shapes(&[], &[&[(0.0, 100.0), (50.0, 100.0)], &[(50.0, 99.3), (150.0, 99.3)]], |ground| {
        let mut walker = Walker { direction: 1.0, ..standing(20.0, 100.0) };
        assert!(play(&mut walker, ground, 1.0).iter().all(|step| !step.fell));
        assert_stands_at(&walker, 99.3);
    });
}
