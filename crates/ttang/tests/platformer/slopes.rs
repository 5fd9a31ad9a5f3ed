use crate::*;

/// A hill that rises at this angle from (100, 300) to a height of 100, as exact shapes and as a terrain.
fn on_hill(degrees: f64, mut play: impl FnMut(&dyn Ground)) {
    let crest = 100.0 + 100.0 / libm::tan(degrees.to_radians());
    let hill = [(0.0, 300.0), (100.0, 300.0), (crest, 200.0), (400.0, 200.0), (400.0, 320.0), (0.0, 320.0)];
    on_shapes(&[&hill], &[], |ground| {
        play(ground);
        play(&as_terrain(ground));
    });
}

#[test]
fn past_its_limit_a_slope_is_a_wall_that_no_jumping_climbs() {
    for (degrees, limit) in [(30.0, 30.0), (45.0, 45.0), (60.0, 60.0), (45.0, 35.0), (60.0, 45.0), (72.0, 60.0)] {
        on_hill(degrees, |ground| {
            for jumps in [false, true] {
                let mut walker = Walker { direction: 1.0, ..standing(80.0, 300.0) };
                (walker.config.max_slope, walker.config.air_control) = (limit, 500.0);
                let mut top = f64::MAX;
                for _ in 0..400 {
                    let _ = jumps && walker.jump();
                    assert!(!play(&mut walker, ground, FRAME)[0].fell || jumps, "{degrees} {walker:?}");
                    top = top.min(walker.position.y);
                }
                let most = if jumps { 48.0 } else { 4.0 };
                assert!(if degrees > limit { top >= 300.0 - most } else { top <= 200.0 }, "{degrees} {top} {walker:?}");
            }
        });
    }
}

#[test]
fn it_stands_still_within_its_limit_and_slides_to_the_foot_past_it() {
    for (limit, slides) in [(90.0, false), (60.0, false), (45.0, true)] {
        on_hill(60.0, |ground| {
            let mut walker = Walker { footing: Footing::Airborne, ..standing(130.0, 200.0) };
            walker.config.max_slope = limit;
            play(&mut walker, ground, 3.0);
            assert_eq!(walker.footing, Footing::Grounded);
            assert!(if slides { walker.position.y > 297.0 } else { walker.position.x == 130.0 }, "{walker:?}");
        });
    }
}

#[test]
fn wedged_between_two_steep_slopes_it_can_jump() {
    on_shapes(&[&[(60.0, 100.0), (100.0, 300.0), (140.0, 100.0), (140.0, 320.0), (60.0, 320.0)]], &[], |ground| {
        let mut walker = Walker { footing: Footing::Airborne, ..standing(90.0, 100.0) };
        walker.config.max_slope = 45.0;
        play(&mut walker, ground, 2.0);
        assert!(play(&mut walker, ground, 0.5).iter().all(|step| *step == WalkerStep::default()));
        assert!((walker.position.y - 275.0).abs() < 0.01 && walker.jump(), "{walker:?}");
    });
}

#[test]
fn a_limit_does_not_stop_it_at_a_step() {
    on_shapes(&[&[(100.0, 316.0), (320.0, 316.0), (320.0, 320.0), (100.0, 320.0)]], &[], |ground| {
        for ground in [ground, &as_terrain(ground)] {
            let mut walker = Walker { direction: 1.0, ..standing(80.0, 320.0) };
            walker.config.max_slope = 10.0;
            play(&mut walker, ground, 1.0);
            assert_stands_at(&walker, 316.0);
        }
    });
}
