use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use ttang::body::{BodySize, Projectile, ProjectileConfig, Walker, WalkerConfig};
use ttang::geometry::Vec2;
use ttang::query::{Body, Edges, Ground};

use crate::grounds::with_grounds;

/// Plays the same scene on each kind of ground, in 60 random drawings. All must go through the places that the grid gave.
fn check_alike(play: impl Fn(&dyn Ground, &mut TestRng) -> Vec<Vec2>) {
    for seed in 0..60 {
        let dice = |salt: u8| TestRng::from_seed(RngAlgorithm::ChaCha, &[[seed; 16], [salt; 16]].concat());
        let mut random = dice(0);
        let mut row = |_| (0..14).map(|_| if random.random_bool(0.2) { '#' } else { '.' }).collect::<String>();
        let drawing = format!("{} {}", ".".repeat(14), (0..8).map(&mut row).collect::<Vec<_>>().join(" "));
        with_grounds(&drawing, Edges::SOLID, |grounds| {
            let expected = play(grounds[0].1, &mut dice(1));
            for &(name, ground) in &grounds[1..] {
                for (step, (place, expected)) in play(ground, &mut dice(1)).into_iter().zip(&expected).enumerate() {
                    assert!(
                        place.distance(*expected) < 1e-3,
                        "{name}, step {step}: {place:?} for {expected:?} in {drawing}"
                    );
                }
            }
        });
    }
}

#[test]
fn bodies_slide_to_the_same_places() {
    check_alike(|ground, random| {
        let size = random.random_range(0.2..0.99);
        let body = if random.random_bool(0.5) { Body::Circle(size / 2.0) } else { Body::Box(Vec2::new(size, 0.9)) };
        let mut at = Vec2::new(7.0, 0.5);
        let step = |_| {
            let delta = Vec2::new(random.random_range(-1.5..1.5), random.random_range(-1.3..1.5));
            at = ground.move_body(at, delta, body).unwrap().position;
            at
        };
        (0..40).map(step).collect()
    });
}

#[test]
fn walkers_take_the_same_steps() {
    check_alike(|ground, random| {
        let size = BodySize { width: random.random_range(0.3..1.9), height: 0.9 };
        let config = WalkerConfig { size, speed: 7.0, step_height: 1.0, turn_at_ledges: true, ..Default::default() };
        let mut walker = Walker::new((random.random_range(1.0..13.0), 0.95), config);
        (0..400).map(|_| walker.step(ground, 1.0 / 120.0).map(|_| walker.position).unwrap()).collect()
    });
}

#[test]
fn shells_end_at_the_same_places() {
    check_alike(|ground, random| {
        let shot = |count| {
            let config = ProjectileConfig { radius: if count % 2 == 0 { 0.0 } else { 0.3 }, ..Default::default() };
            let velocity = (random.random_range(-90.0..90.0), random.random_range(-9.0..90.0));
            let mut shell = Projectile::new((random.random_range(1.0..13.0), 0.5), velocity, config);
            assert!(shell.step(ground, 2.0, &[]).unwrap().impact.is_some());
            shell.position
        };
        (0..20).map(shot).collect()
    });
}
