use crate::*;

const ROOM: &str = "........ ........ ........ ........ ........ ........ ####.... ####.... ########";

/// How high it rises, and how many seconds it is in the air, if it lets go after `held` frames.
fn measure(mut walker: Walker, ground: &dyn Ground, held: u32) -> (f64, f64) {
    let (start, mut top) = (walker.position.y, f64::MAX);
    assert!(walker.jump());
    let lands = |&frame: &u32| {
        if frame > held {
            walker.release_jump();
        }
        top = top.min(walker.position.y);
        walker.step(ground, FRAME).unwrap().landed
    };
    let frames = (1..999).find(lands).unwrap();
    (start - top, f64::from(frames) * FRAME)
}

#[test]
fn the_preset_jumps_as_asked_and_lower_when_released() {
    on_each_ground(ROOM, |ground| {
        let hero = Walker { footing: Footing::Grounded, ..Walker::platformer((30.0, 96.0), SIZE, 56.0, 0.7).unwrap() };
        let (height, seconds) = measure(hero, ground, 999);
        assert!((height - 56.0).abs() < 1e-6 && (seconds - 0.7).abs() < 1.1 * FRAME, "{height} {seconds}");
        let heights = [0, 5, 10, 21].map(|held| measure(hero, ground, held).0);
        assert!((heights[0] - 14.0).abs() < 0.1 && heights.is_sorted_by(|a, b| a + 1.0 < *b), "{heights:?}");
    });
    assert!(Walker::platformer((0.0, 0.0), SIZE, 56.0, 0.0).is_err());
}

#[test]
fn releasing_does_not_cut_a_throw() {
    let mut walker = standing(30.0, 96.0);
    walker.knock((0.0, -200.0));
    walker.release_jump();
    assert_eq!(walker.velocity.y, -200.0);
}

#[test]
fn coyote_time_gives_one_jump_for_that_long() {
    on_each_ground(ROOM, |ground| {
        for (coyote_time, wait, jumps) in [(0.0, 0.0, false), (0.1, 0.07, true), (0.1, 0.12, false)] {
            let mut walker = Walker { direction: 1.0, ..standing(60.0, 96.0) };
            walker.config.coyote_time = coyote_time;
            while !walker.step(ground, FRAME).unwrap().fell {}
            play(&mut walker, ground, wait);
            assert_eq!((walker.jump(), walker.jump()), (jumps, false));
        }
    });
}

#[test]
fn a_buffered_jump_takes_off_on_landing_if_that_is_soon() {
    on_each_ground(ROOM, |ground| {
        for (buffer, height, release, rise) in
            [(0.0, 1.0, false, 0.0), (0.1, 1.0, false, 40.0), (0.1, 1.0, true, 10.0), (0.1, 9.0, false, 0.0)]
        {
            let mut walker = Walker { footing: Footing::Airborne, ..standing(30.0, 96.0 - height) };
            walker.config.jump_buffer = buffer;
            assert!(!walker.jump());
            if release {
                walker.release_jump();
            }
            let jumped = play(&mut walker, ground, 0.2).iter().any(|step| step.jumped);
            let apex = walker.position.y - walker.velocity.y.powi(2) / 1440.0;
            assert!(jumped == (rise > 0.0) && (96.0 - apex - rise).abs() < 1e-6, "{walker:?}");
        }
    });
}

#[test]
fn it_gathers_speed_and_falls_no_faster_than_its_limit() {
    on_each_ground(ROOM, |ground| {
        let mut walker = Walker { direction: 1.0, ..standing(30.0, 96.0) };
        (walker.config.acceleration, walker.config.max_fall_speed) = (180.0, 50.0);
        play(&mut walker, ground, 0.25);
        assert!((walker.velocity.x - 45.0).abs() < 1e-9);
        let steps = play(&mut walker, ground, 2.0);
        assert_eq!(steps.iter().find(|step| step.landed).unwrap().landing_speed, 50.0);
    });
}

#[test]
fn a_ceiling_s_corner_is_rounded_only_within_the_nudge() {
    on_each_ground("... ... #.# ... ###", |ground| {
        for (x, width, nudge, end) in [
            (19.0, 10.0, 3.0, 21.0),
            (29.5, 10.0, 3.0, 27.0),
            (23.0, 16.0, 3.0, 24.0),
            (17.0, 10.0, 3.0, 17.0),
            (20.0, 10.0, 0.0, 20.0),
        ] {
            let mut walker = standing(x, 64.0);
            (walker.config.ceiling_nudge, walker.config.size.width) = (nudge, width);
            walker.jump();
            let bumped = play(&mut walker, ground, 0.3).iter().any(|step| step.bumped);
            assert!((walker.position.x - end).abs() < 1e-6 && bumped == (x == end), "{x}: {walker:?}");
        }
    });
}

#[test]
fn it_knows_the_side_of_a_wall_that_it_touches_and_a_slope_is_none() {
    on_each_ground("#....# #....# #....# #.79.# ######", |ground| {
        let mut walker = standing(21.0, 64.0);
        play(&mut walker, ground, FRAME);
        assert_eq!(walker.wall, -1);
        walker.direction = 1.0;
        while walker.position.x < 73.0 {
            play(&mut walker, ground, FRAME);
            assert_eq!(walker.wall, i8::from(walker.position.x == 75.0), "{walker:?}");
        }
        walker.jump();
        play(&mut walker, ground, 0.2);
        assert_eq!((walker.wall, walker.footing), (1, Footing::Airborne));
    });
}

#[test]
fn a_sloped_ceiling_does_not_speed_it_up() {
    on_each_ground("##3... #3.... 3..... ...... ######", |ground| {
        let mut walker = standing(16.0, 64.0);
        walker.jump();
        assert!(play(&mut walker, ground, 1.0).iter().any(|step| step.bumped));
        assert_eq!(walker.position.x, 16.0);
    });
}
