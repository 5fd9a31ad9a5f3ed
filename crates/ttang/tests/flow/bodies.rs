//! Walkers, shells and spawn places.

use ttang::body::{Flight, Footing, Projectile, ProjectileConfig, Walker, WalkerConfig};
use ttang::geometry::Shape;
use ttang::terrain::{SpawnConfig, Terrain};

use crate::scene::*;

fn standing(x: f64, y: f64, buoyancy: f64) -> Walker {
    Walker { direction: 0.0, ..Walker::new((x, y), WalkerConfig { buoyancy, ..WalkerConfig::default() }) }
}

/// A lake 40 deep whose surface is at y = 60, with a beach that rises to the right from x = 60.
fn lake() -> Terrain {
    let mut terrain = tank(200, 100);
    let beach = [(60.0, 100.0), (160.0, 50.0), (200.0, 50.0), (200.0, 100.0)].map(Into::into);
    put(&mut terrain, 0, Shape::Polygon(&beach));
    put(&mut terrain, WATER, rect(0, 60, 200, 40));
    terrain
}

#[test]
fn a_walker_stands_on_sand_and_rises_with_a_heap() {
    let (mut terrain, mut walker) = (tank(200, 100), standing(110.0, 100.0, 1.5));
    for _ in 0..1500 {
        put(&mut terrain, SAND, rect(90, 20, 1, 1));
        terrain.step_flow();
        walker.step(&terrain, 1.0 / 60.0).unwrap();
        assert!(!terrain.overlaps_rect(walker.bounds()).unwrap());
    }
    settle(&mut terrain);
    walker.step(&terrain, 1.0).unwrap();
    assert!(walker.footing == Footing::Grounded && walker.position.y < 88.0, "{walker:?}");
    assert!((walker.position.x - 110.0).abs() < 6.0, "{walker:?}");
}

#[test]
fn a_walker_swims_or_sinks_by_its_buoyancy() {
    let terrain = lake();
    for (start, rate) in [(10.0, 60), (100.0, 30), (80.0, 240)] {
        let (mut swimmer, mut sinker) = (standing(20.0, start, 1.5), standing(20.0, start, 0.3));
        for _ in 0..6 * rate {
            swimmer.step(&terrain, 1.0 / f64::from(rate)).unwrap();
            assert!(sinker.step(&terrain, 1.0 / f64::from(rate)).unwrap().landing_speed < 40.0);
        }
        // Two thirds of it is under.
        assert!(swimmer.footing == Footing::Swimming && (swimmer.position.y - 65.33).abs() < 0.1, "{swimmer:?}");
        assert!(swimmer.velocity.y.abs() < 0.1);
        assert_eq!((sinker.footing, sinker.position.y), (Footing::Grounded, 100.0));
    }
}

#[test]
fn a_swimmer_dives_jumps_turns_and_wades_ashore() {
    let (terrain, mut walker) = (lake(), standing(20.0, 65.0, 1.5));
    walker.climb = 1.0;
    walker.step(&terrain, 1.5).unwrap();
    assert!(walker.position.y > 85.0, "{walker:?}");
    walker.climb = 0.0;
    walker.step(&terrain, 4.0).unwrap();
    assert!(walker.jump());
    walker.step(&terrain, 0.25).unwrap();
    assert!(walker.footing == Footing::Airborne && walker.position.y < 57.0, "{walker:?}");
    walker.direction = -1.0;
    assert!(walker.step(&terrain, 3.0).unwrap().turned);
    walker.step(&terrain, 9.0).unwrap();
    assert!(walker.footing == Footing::Grounded && walker.position.y < 56.0, "{walker:?}");
}

#[test]
fn a_swimmer_goes_down_with_its_lake() {
    let (mut terrain, mut walker) = (lake(), standing(20.0, 65.0, 1.5));
    walker.step(&terrain, 1.0).unwrap();
    terrain.carve_only(&rect(0, 0, 200, 100), Some(&[WATER])).unwrap();
    assert!(walker.step(&terrain, 1.0).unwrap().landed && walker.position.y == 100.0);
}

#[test]
fn liquid_slows_a_shell() {
    let terrain = lake();
    let [slowed, free] = [ProjectileConfig::default().liquid_drag, 0.0].map(|liquid_drag| {
        let mut shell =
            Projectile::new((20.0, 10.0), (0.0, 100.0), ProjectileConfig { liquid_drag, ..Default::default() });
        shell.step(&terrain, 5.0, &[]).unwrap();
        assert!(shell.flight == Flight::Hit && shell.position.y == 100.0);
        shell.velocity.y
    });
    assert!(slowed < free / 2.0, "{slowed} and {free}");
}

#[test]
fn spawn_places_are_dry() {
    let places = lake().spawn_places(&SpawnConfig { count: 50, ..SpawnConfig::default() }).unwrap();
    assert!(places.len() > 5 && places.iter().all(|place| place.y <= 60.0), "{places:?}");
}
