use crate::*;

/// A ladder from the floor at 96 through a hole, up to 32.
const SHAFT: &str = "..... ..... ##H## ..H.. ..H.. ..H.. #####";

#[test]
fn it_climbs_to_the_top_stands_there_and_climbs_down_from_wherever_it_grabs() {
    on_each_ground(SHAFT, |ground| {
        for (x, width) in [(40.0, 10.0), (32.5, 10.0), (47.0, 16.0)] {
            let mut walker = Walker { climb: -1.0, ..standing(x, 96.0) };
            walker.config.size.width = width;
            play(&mut walker, ground, 0.5);
            assert!(walker.footing == Footing::Climbing && (walker.position.y - 66.0).abs() < 1e-9, "{walker:?}");
            play(&mut walker, ground, 1.5);
            assert_stands_at(&walker, 32.0);
            (walker.climb, walker.position.x) = (1.0, x);
            play(&mut walker, ground, 2.0);
            assert_stands_at(&walker, 96.0);
        }
    });
}

#[test]
fn it_walks_over_a_ladder_s_top_and_past_its_foot() {
    on_each_ground(SHAFT, |ground| {
        for y in [32.0, 96.0] {
            let mut walker = Walker { direction: 1.0, ..standing(10.0, y) };
            assert!(play(&mut walker, ground, 0.6).iter().all(|step| *step == WalkerStep::default()));
            assert_stands_at(&walker, y);
        }
    });
}

#[test]
fn it_grabs_in_flight_holds_on_and_lets_go() {
    on_each_ground(SHAFT, |ground| {
        let mut walker = Walker { direction: 1.0, climb: -1.0, ..standing(20.0, 96.0) };
        walker.jump();
        play(&mut walker, ground, 0.15);
        (walker.climb, walker.direction) = (0.0, 0.0);
        let held = walker.position;
        play(&mut walker, ground, 1.0);
        assert_eq!((walker.footing, walker.position), (Footing::Climbing, held));

        let leave: [fn(&mut Walker); 3] = [
            |walker| {
                walker.climb = 0.01;
                walker.drop();
            },
            |walker| walker.direction = 1.0,
            |walker| {
                (walker.direction, walker.climb) = (-1.0, -1.0);
                assert!(walker.jump());
            },
        ];
        for leave in leave {
            let mut walker = walker;
            leave(&mut walker);
            play(&mut walker, ground, 1.5);
            assert_stands_at(&walker, 96.0);
        }
    });
}

#[test]
fn a_ladder_that_stands_on_a_platform_ends_there_and_one_that_hangs_lets_it_fall() {
    on_each_ground("... H.H H.H -.. ... ###", |ground| {
        for (x, y) in [(8.0, 48.0), (40.0, 80.0)] {
            let mut walker = Walker { climb: 1.0, ..standing(x, 16.0) };
            play(&mut walker, ground, 2.0);
            assert_stands_at(&walker, y);
        }
    });
}

#[test]
fn the_fastest_climb_stops_at_the_top() {
    on_each_ground(SHAFT, |ground| {
        let mut walker = Walker { climb: -1.0, ..standing(40.0, 96.0) };
        walker.config.climb_speed = 1e4;
        walker.step(ground, 1.0).unwrap();
        assert_stands_at(&walker, 32.0);
    });
}
