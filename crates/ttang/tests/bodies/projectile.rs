use ttang::geometry::{Rect, Vec2};
use ttang::terrain::{
    Aim, Clock, Edges, Flight, Impact, Landscape, Mask, Projectile, ProjectileConfig, Target, Terrain,
};

use crate::scenes::{Dice, OPEN, STEP, dig, random, terrain};

#[test]
fn no_shell_passes_a_wall_one_cell_thick_at_any_speed() {
    let sides: [fn(Vec2) -> f64; 3] = [|at| at.x - 50.5, |at| at.x - at.y, |at| at.x + at.y - 100.0];
    let mut dice = Dice::new(11);
    for side in sides {
        let mut ground = terrain(100, 100, |x, y| side(Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5)) == 0.0);
        ground.set_edges(Edges { left: true, right: true, top: true, bottom: true });
        for round in 0..900 {
            let from = dice.point(&ground, -2.0);
            let speed = [120.0, 900.0, 1e5, 1e12, 1e300][round % 5];
            let velocity = Vec2::new(dice.between(-1.0, 1.0), dice.between(-1.0, 1.0)) * speed;
            let (radius, bounce) = ([0.0, 0.2][round % 2], [0.0, 0.5, 1.0][round % 3]);
            let mut shell = Projectile::new(from, velocity, ProjectileConfig { radius, bounce, ..Default::default() });
            shell.step(&ground, 2.0, &[]).unwrap();
            assert!(side(shell.position) * side(from) >= -1e-6, "from {from:?} at {velocity:?}: {shell:?}");
            assert_eq!(shell.flight == Flight::Hit, bounce == 0.0);
        }
    }
}

#[test]
fn every_kind_of_aim_passes_through_the_target() {
    let (mut dice, mut ground, mut shots) = (Dice::new(12), terrain(300, 200, |_, _| false), 0);
    ground.set_edges(OPEN);
    for _ in 0..200 {
        let config = ProjectileConfig { wind: dice.between(-90.0, 90.0), ..Default::default() };
        let (from, target) = (dice.point(&ground, 0.0), dice.point(&ground, 0.0));
        let aim = |aim| config.aim(from, target, aim).unwrap();
        let least = aim(Aim::Gentlest).unwrap().velocity.length();
        assert_eq!(aim(Aim::Low(least * 0.99)), None);
        let (low, high) = (aim(Aim::Low(least * 1.2)).unwrap(), aim(Aim::High(least * 1.2)).unwrap());
        assert!(low.time < high.time && (high.velocity.length() - low.velocity.length()).abs() < 1e-6);
        for shot in [aim(Aim::Gentlest).unwrap(), aim(Aim::Time(1.5)).unwrap(), low, high] {
            let mut shell = Projectile::new(from, shot.velocity, config);
            shell.step(&ground, shot.time, &[]).unwrap();
            assert!(shell.position.distance(target) < 1e-6, "{shell:?} for {target:?}");
            shots += 1;
        }
    }
    assert_eq!(shots, 800);
    let weightless = ProjectileConfig { gravity: 0.0, ..Default::default() };
    assert_eq!(
        weightless.aim((0.0, 0.0), (30.0, 40.0), Aim::High(10.0)).unwrap().unwrap().velocity,
        Vec2::new(6.0, 8.0)
    );
}

#[test]
fn it_hits_the_first_body_but_none_behind_a_wall() {
    let ground = terrain(200, 50, |x, _| x == 150);
    let config = ProjectileConfig { gravity: 0.0, proximity: 6.0, ..Default::default() };
    let fire = |config, targets: &[Target]| {
        let mut shell = Projectile::new((0.0, 20.0), (1e7, 0.0), config);
        (shell.step(&ground, STEP, targets).unwrap().impact.unwrap(), shell.position.x)
    };
    let (round, square) = (Target::circle(Vec2::new(100.0, 20.0), 2.0), Rect::new(60.0, 22.0, 4.0, 8.0).into());
    assert_eq!(fire(config, &[round]), (Impact::Target(0), 92.0));
    for (targets, index) in [([round, square], 1), ([square, round], 0)] {
        let (impact, x) = fire(config, &targets);
        assert!(impact == Impact::Target(index) && (x - 60.0 + 32.0_f64.sqrt()).abs() < 1e-9);
    }
    assert!(matches!(fire(config, &[Target::circle(Vec2::new(170.0, 20.0), 2.0)]), (Impact::Ground(_), 150.0)));
    assert!(matches!(fire(ProjectileConfig { arm_time: 0.1, ..config }, &[round]).0, Impact::Ground(_)));
    let bare = ProjectileConfig { proximity: 0.0, ..config };
    assert_eq!(fire(bare, &[Rect::new(60.0, 18.0, 1.0, 4.0).into()]), (Impact::Target(0), 60.0));
}

#[test]
fn a_grenade_bounces_lower_rests_and_falls_when_undermined() {
    for radius in [0.0, 1.5] {
        let mut ground = terrain(200, 100, |_, y| y >= 60);
        let config = ProjectileConfig { radius, bounce: 0.5, ..Default::default() };
        let mut grenade = Projectile::new((20.0, 20.0 - radius), (30.0, 0.0), config);
        while grenade.step(&ground, STEP, &[]).unwrap().bounce.is_none() {}
        while grenade.velocity.y < 0.0 {
            grenade.step(&ground, STEP, &[]).unwrap();
        }
        assert!((grenade.position.y + radius - 50.0).abs() < 0.1, "{grenade:?}");
        grenade.step(&ground, 4.0, &[]).unwrap();
        assert!(grenade.flight == Flight::Resting && (grenade.position.y + radius - 60.0).abs() < 0.01);
        dig(&mut ground, 0, 0, 200, 80);
        grenade.step(&ground, 4.0, &[]).unwrap();
        assert!(grenade.flight == Flight::Resting && (grenade.position.y + radius - 80.0).abs() < 0.01);
    }
}

#[test]
fn a_slope_bounces_a_shell_sideways() {
    let ground = terrain(100, 100, |x, y| y >= x);
    let mut shell =
        Projectile::new((40.5, 0.0), (0.0, 0.0), ProjectileConfig { bounce: 1.0, friction: 0.0, ..Default::default() });
    while shell.step(&ground, STEP, &[]).unwrap().bounce.is_none() {}
    assert!(shell.velocity.x > 140.0 && shell.velocity.y.abs() < 5.0, "{shell:?}");
}

#[test]
fn grenades_stay_out_of_any_ground_and_end_at_rest() {
    let mut dice = Dice::new(13);
    for round in 0..300 {
        let (ground, radius) = (random(&mut dice), [0.0, 0.4, 2.0][round % 3]);
        let from = dice.point(&ground, 0.0);
        if ground.overlaps_circle(from, radius).unwrap() {
            continue;
        }
        let config = ProjectileConfig { radius, bounce: 0.6, wind: [0.0, 40.0][round % 2], ..Default::default() };
        let mut grenade = Projectile::new(from, (dice.between(-200.0, 200.0), dice.between(-200.0, 200.0)), config);
        for _ in 0..2400 {
            grenade.step(&ground, STEP, &[]).unwrap();
            assert_eq!(ground.overlaps_circle(grenade.position, radius), Ok(false), "{grenade:?}");
        }
        assert_ne!(grenade.flight, Flight::Flying, "{grenade:?}");
    }
}

#[test]
fn a_shell_says_once_that_it_left_but_not_while_it_can_return() {
    let ground = terrain(100, 100, |_, _| false);
    let fly = |velocity, wind| {
        let mut shell = Projectile::new((90.0, 50.0), velocity, ProjectileConfig { wind, ..Default::default() });
        ((0..1200).filter(|_| shell.step(&ground, STEP, &[]).unwrap().left).count(), shell.flight)
    };
    assert_eq!(fly((100.0, -100.0), 0.0), (1, Flight::Gone));
    assert_eq!(fly((0.0, -900.0), 0.0), (0, Flight::Hit));
    assert_eq!(fly((100.0, -300.0), -105.0), (0, Flight::Hit));
}

#[test]
fn the_clock_gives_the_same_steps_at_any_frame_rate() {
    for rate in [10, 24, 30, 59, 60, 144, 240, 1000] {
        let mut clock = Clock::default();
        assert_eq!((0..60 * rate).map(|_| clock.advance(1.0 / f64::from(rate)).unwrap()).sum::<u32>(), 7200);
    }
}

#[test]
fn the_clock_does_not_catch_up_after_a_long_pause() {
    let mut clock = Clock::default();
    assert_eq!([600.0, STEP, -1.0].map(|seconds| clock.advance(seconds).unwrap()), [24, 1, 0]);
    assert!(clock.advance(f64::NAN).is_err());
}

#[test]
fn a_shell_thrown_from_against_the_ground_flies_off() {
    let ground = terrain(200, 200, |_, y| y >= 150);
    for bounce in [0.0, 0.5] {
        let config = ProjectileConfig { radius: 3.0, bounce, ..Default::default() };
        let [mut pressed, mut free] = [149.0, 49.0].map(|y| Projectile::new((50.0, y), (30.0, -100.0), config));
        assert_eq!(pressed.step(&ground, 0.3, &[]), free.step(&ground, 0.3, &[]));
        assert_eq!(pressed.velocity, free.velocity);
        let mut downwards = Projectile::new((50.0, 149.0), (0.0, 1e4), config);
        downwards.step(&ground, STEP, &[]).unwrap();
        assert!(downwards.position.y < 150.0);
    }
}

#[test]
fn every_grenade_rests_or_leaves_within_a_minute() {
    let (mut dice, mut rested) = (Dice::new(14), 0);
    for seed in 0..24 {
        let mut ground = Terrain::from(Mask::generate(280, 175, &Landscape { seed, ..Landscape::default() }).unwrap());
        if seed % 3 == 2 {
            let gradient = dice.between(-3.0, 3.0);
            ground = terrain(280, 175, |x, y| f64::from(y - 100) > gradient * f64::from(x - 140));
        }
        for round in 0..120 {
            let (radius, bounce) =
                ([0.0, 0.0, 0.05, 0.5, 1.0, 3.0, 9.0][round % 7], [0.02, 0.3, 0.5, 0.7, 0.9][round % 5]);
            let config = ProjectileConfig { radius, bounce, wind: [0.0, 0.0, 60.0][round % 3], ..Default::default() };
            let velocity = (dice.between(-120.0, 120.0), dice.between(-150.0, 50.0));
            let mut grenade = Projectile::new(dice.point(&ground, 0.0), velocity, config);
            while grenade.flight == Flight::Flying {
                grenade.step(&ground, 0.25, &[]).unwrap();
                assert!(grenade.age <= 60.0, "seed {seed}: {grenade:?}");
            }
            rested += u32::from(grenade.flight == Flight::Resting);
            if round % 20 == 0 {
                ground.carve_circle(dice.point(&ground, 0.0), 15.0).unwrap();
            }
        }
    }
    assert!(rested > 1500, "{rested}");
}
