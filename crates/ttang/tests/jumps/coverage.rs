//! What is in reach, against the brute-force twin.

use ttang::terrain::{Landscape, Mask, Terrain};

use super::brute::coverage;
use super::*;

#[track_caller]
fn check(name: &str, results: impl Iterator<Item = (usize, usize)>) {
    let results: Vec<_> = results.collect();
    let (found, wanted) = results.iter().fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    println!("{name}: {found} of {wanted} {results:?}");
    assert!(wanted > 200 && found * 100 >= wanted * 95, "{name}: {results:?}");
}

/// More maps, for tuning the moves.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("TTANG_JUMP_MAPS").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn it_reaches_what_brute_force_does_on_tiles() {
    for (nth, config) in kinds().into_iter().enumerate() {
        check(
            &format!("kind {nth}"),
            seeds(2).map(|seed| coverage(&strewn(seed), Walker::new(feet(1, 20), config), 12)),
        );
    }
}

#[test]
fn it_reaches_what_brute_force_does_on_generated_terrain() {
    let hero = WalkerConfig::platformer(BodySize { width: 8.0, height: 14.0 }, 36.0, 0.6).unwrap();
    let nimble = WalkerConfig {
        speed: 60.0,
        jump_speed: 170.0,
        air_control: 400.0,
        turn_at_walls: false,
        ..WalkerConfig::default()
    };
    for (name, config) in [("default", WalkerConfig::default()), ("nimble", nimble), ("hero", hero)] {
        let on_seed = |seed: u64| {
            let landscape = Landscape { seed: seed as u32, caves: 0.6, islands: 0.5, ..Landscape::default() };
            coverage(
                &Terrain::from(Mask::generate(480, 240, &landscape).unwrap()),
                Walker::new((240.0, 0.0), config),
                8,
            )
        };
        check(name, seeds(3).map(on_seed));
    }
}
