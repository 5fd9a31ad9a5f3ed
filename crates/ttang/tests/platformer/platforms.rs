use ttang::body::Platform;
use ttang::geometry::Rect;

use crate::*;

/// A wall at x = 128, the ceiling at 16 and the floor at 128.
const HALL: &str = "########## ........#. ........#. ........#. ........#. ........#. ........#. ........#. ##########";

fn platform(x: f64, y: f64, velocity: (f64, f64), one_way: bool) -> Platform {
    Platform { rect: Rect::new(x, y, 40.0, 8.0), velocity: velocity.into(), one_way }
}

/// Steps both, and says whether the walker was ever crushed and whether it ever fell.
fn ride(walker: &mut Walker, ground: &dyn Ground, platform: &mut Platform, seconds: f64) -> (bool, bool) {
    let (mut crushed, mut fell) = (false, false);
    for _ in 0..(seconds / FRAME).round() as u32 {
        let step = walker.step_among(ground, FRAME, &[*platform]).unwrap();
        platform.rect.x += platform.velocity.x * FRAME;
        platform.rect.y += platform.velocity.y * FRAME;
        assert!(!step.rescued && !ground.overlaps_rect(walker.bounds()).unwrap(), "{walker:?}");
        (crushed, fell) = (crushed | step.crushed, fell | step.fell);
    }
    (crushed, fell)
}

#[test]
fn it_is_carried_every_way_and_walks_as_it_rides() {
    on_each_ground(HALL, |ground| {
        for velocity in [(70.0, 0.0), (0.0, -130.0), (0.0, 200.0), (-33.3, 47.1), (100.0, -100.0)] {
            for (one_way, direction) in [(false, 0.0), (true, 0.0), (false, 0.5), (true, -0.5)] {
                let (mut lift, mut walker) = (platform(30.0, 70.3, velocity, one_way), standing(50.0, 70.3));
                walker.direction = direction;
                assert_eq!(ride(&mut walker, ground, &mut lift, 0.2), (false, false));
                assert_stands_at(&walker, lift.rect.y);
                assert!((walker.position.x - lift.rect.x - 20.0 - 18.0 * direction).abs() < 1e-9);
            }
        }
    });
}

#[test]
fn it_stays_on_a_platform_that_the_game_moves_before_the_step_and_turns_round() {
    on_each_ground(HALL, |ground| {
        for one_way in [false, true] {
            let (mut lift, mut walker) = (platform(30.0, 70.0, (0.0, 0.0), one_way), standing(50.0, 70.0));
            for frame in 0..100 {
                lift.velocity.y = [200.0, 0.0, -200.0, 150.0, -150.0][frame / 5 % 5];
                lift.rect.y += lift.velocity.y * FRAME;
                assert_eq!(walker.step_among(ground, FRAME, &[lift]).unwrap(), WalkerStep::default());
                assert!((walker.position.y - lift.rect.y).abs() < 3.4);
            }
        }
    });
}

#[test]
fn a_jump_from_one_lands_on_the_same_spot() {
    on_each_ground(HALL, |ground| {
        let (mut lift, mut walker) = (platform(10.0, 110.0, (50.0, -20.0), false), standing(30.0, 110.0));
        ride(&mut walker, ground, &mut lift, 0.1);
        walker.jump();
        ride(&mut walker, ground, &mut lift, 1.0);
        assert_stands_at(&walker, lift.rect.y);
        assert!((walker.position.x - lift.rect.x - 20.0).abs() < 1.0);
    });
}

#[test]
fn a_wall_scrapes_it_off_and_the_floor_takes_it_over() {
    on_each_ground(HALL, |ground| {
        for (velocity, x, fell) in [((80.0, 0.0), 123.0, true), ((0.0, 80.0), 100.0, false)] {
            let (mut lift, mut walker) = (platform(80.0, 70.0, velocity, false), standing(100.0, 70.0));
            assert_eq!(ride(&mut walker, ground, &mut lift, 2.0), (false, fell));
            assert_eq!(walker.position, Vec2::new(x, 128.0));
        }
    });
}

#[test]
fn it_is_pushed_and_then_crushed_but_never_through_a_wall() {
    on_each_ground(HALL, |ground| {
        for speed in [60.0, 900.0, 1e5] {
            for (start, mut pusher, end) in [
                ((80.0, 128.0), platform(20.0, 117.0, (speed, 0.0), false), (123.0, 128.0)),
                ((80.0, 128.0), platform(60.0, 60.0, (0.0, speed), false), (80.0, 128.0)),
                ((80.0, 90.0), platform(60.0, 90.0, (0.0, -speed), false), (80.0, 30.0)),
            ] {
                let mut walker = standing(start.0, start.1);
                assert!((0..200).any(|_| ride(&mut walker, ground, &mut pusher, FRAME).0), "{pusher:?}");
                assert!(walker.position.distance(end.into()) < 0.1, "{walker:?} {pusher:?}");
            }
        }
    });
}

#[test]
fn it_is_pushed_up_a_slope_unharmed() {
    on_each_ground("........ ........ .....7## ########", |ground| {
        let mut pusher = Platform { rect: Rect::new(0.0, 0.0, 40.0, 48.0), ..platform(0.0, 0.0, (60.0, 0.0), false) };
        let mut walker = standing(60.0, 48.0);
        assert_eq!(ride(&mut walker, ground, &mut pusher, 1.0), (false, false));
        assert!(walker.position.distance(Vec2::new(105.0, 32.0)) < 1e-6, "{walker:?}");
    });
}

#[test]
fn a_one_way_platform_picks_it_up_lets_it_drop_and_crushes_nobody() {
    on_each_ground(HALL, |ground| {
        let (mut lift, mut walker) = (platform(60.0, 140.0, (0.0, -60.0), true), standing(80.0, 128.0));
        ride(&mut walker, ground, &mut lift, 1.0);
        assert_stands_at(&walker, 80.0);
        for (speed, drops) in [(-60.0, true), (20.0, true), (-60.0, false)] {
            let (mut lift, mut walker) = (Platform { velocity: Vec2::new(0.0, speed), ..lift }, walker);
            if drops {
                walker.drop();
            }
            assert_eq!(ride(&mut walker, ground, &mut lift, 2.0), (false, true));
            assert_stands_at(&walker, 128.0);
        }
    });
}

#[test]
fn a_still_platform_is_a_wall_a_step_and_a_ceiling() {
    on_each_ground(HALL, |ground| {
        for (y, x) in [(118.0, 55.0), (125.0, 75.0)] {
            let (mut block, mut walker) = (platform(60.0, y, (0.0, 0.0), false), standing(30.0, 128.0));
            walker.direction = 1.0;
            ride(&mut walker, ground, &mut block, 0.5);
            assert!((walker.position.x - x).abs() < 1e-9 && (walker.wall == 1) == (x == 55.0), "{walker:?}");
        }
        let (mut block, mut walker) = (platform(10.0, 90.0, (0.0, 0.0), false), standing(30.0, 128.0));
        walker.jump();
        assert_eq!(ride(&mut walker, ground, &mut block, 1.0), (false, false));
        assert_stands_at(&walker, 128.0);
    });
}
