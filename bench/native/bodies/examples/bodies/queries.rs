use harness::{Rng, Row, race, time};
use parry2d::math::{IVector, Pose, Vector};
use parry2d::query::{Ray, RayCast, intersection_test};
use parry2d::shape::{Ball, Voxels};
use ttang::geometry::Vec2;
use ttang::terrain::{BodySize, Edges, SpawnConfig, Terrain, Walker, WalkerConfig};

use crate::Scene;

const COUNT: usize = 2000;

pub fn run(scene: &Scene, terrain: &Terrain) {
    let mut terrain = terrain.clone();
    terrain.set_edges(Edges { bottom: false, ..Edges::default() });
    let solid = terrain.mask().bounds().positions().filter(|&(x, y)| terrain.is_solid(x, y));
    let voxels = Voxels::new(Vector::ONE, &solid.map(|(x, y)| IVector::new(x, y)).collect::<Vec<_>>());
    let vector = |point: Vec2| Vector::new(point.x as f32, point.y as f32);
    let is_large = scene.width > 1000;
    let report = |job, [ours, theirs]: [f64; 2], must, aim| {
        let (must, aim) = if is_large { (Some(must), Some(aim)) } else { (Some(1.0), None) };
        let (ours, theirs) = (ours / COUNT as f64, Some(theirs / COUNT as f64));
        Row { job, input: &scene.name, ours, peer: Some("parry2d Voxels"), theirs, must, aim }.print();
    };

    let our_ray = |&(from, to): &(Vec2, Vec2)| terrain.raycast(from, to).unwrap().map(|hit| hit.distance);
    let their_ray = |&(from, to): &(Vec2, Vec2)| {
        let ray = Ray::new(vector(from), vector(to - from));
        voxels
            .cast_local_ray_and_get_normal(&ray, 1.0, true)
            .map(|hit| f64::from(hit.time_of_impact) * from.distance(to))
    };
    let rays = |round| long_rays(&terrain, round);
    agree(&rays(0), |ray| (our_ray(ray).unwrap_or(-1.0) - their_ray(ray).unwrap_or(-1.0)).abs() < 0.1);
    report(
        "Long ray, native",
        race(9, [&mut |round| each(&rays(round), our_ray), &mut |round| each(&rays(round), their_ray)]),
        2.0,
        4.0,
    );

    let ball = Ball::new(15.0);
    let our_circle = |&center: &Vec2| terrain.overlaps_circle(center, 15.0).unwrap();
    let their_circle = |&center: &Vec2| {
        intersection_test(&Pose::IDENTITY, &voxels, &Pose::from_translation(vector(center)), &ball)
            .unwrap()
            .intersecting
    };
    let anywhere = |round| points(&terrain, round).take(COUNT).collect::<Vec<_>>();
    let near_surface = |round| {
        let mut rng = Rng::with_seed(round);
        let mut near = |&(x, y): &(f64, f64)| Vec2::new(x + 60.0 * rng.f64() - 30.0, y + 60.0 * rng.f64() - 30.0);
        scene.blasts.iter().cycle().take(COUNT).map(&mut near).collect::<Vec<_>>()
    };
    let jobs: [(_, &dyn Fn(u64) -> Vec<Vec2>); 2] =
        [("Circle overlap, r = 15, anywhere", &anywhere), ("Circle overlap, r = 15, near the surface", &near_surface)];
    for (job, centers) in jobs {
        agree(&centers(0), |center| our_circle(center) == their_circle(center));
        let times =
            race(5, [&mut |round| each(&centers(round), our_circle), &mut |round| each(&centers(round), their_circle)]);
        report(job, times, 20.0, 100.0);
    }

    let alone = |job, work: &mut dyn FnMut(u64) -> f64| {
        Row { job, input: &scene.name, ours: race(5, [work])[0] / COUNT as f64, ..Row::default() }.print();
    };
    let size = BodySize::default();
    let spawn = |seed| terrain.spawn_places(&SpawnConfig { count: 20, seed, ..SpawnConfig::default() }).unwrap();
    alone("Long swept circle, r = 4", &mut |round| {
        each(&rays(round), |&(from, to)| terrain.sweep_circle(from, to, 4.0))
    });
    alone("Nearest free place, near the surface", &mut |round| {
        each(&near_surface(round), |&at| {
            terrain.nearest_free(at, ttang::query::Body::Box(Vec2::new(size.width, size.height)), f64::INFINITY)
        })
    });
    alone("A spawn place", &mut |round| {
        each(&Vec::from_iter(0..COUNT as u32 / 20), |seed| spawn(seed + 100 * round as u32))
    });
    alone("A walker's step", &mut |round| {
        each(&spawn(round as u32), |&feet| {
            let mut walker = Walker::new(feet, WalkerConfig::default());
            (0..COUNT / 20).filter(|_| walker.step(&terrain, 1.0 / 120.0).unwrap().turned).count()
        })
    });
}

fn points(terrain: &Terrain, seed: u64) -> impl Iterator<Item = Vec2> {
    let (mut rng, width, height) = (Rng::with_seed(seed), f64::from(terrain.width()), f64::from(terrain.height()));
    std::iter::repeat_with(move || Vec2::new(rng.f64() * width, rng.f64() * height))
}

/// Rays between random points that fly at least an eighth of the map's width before any hit.
fn long_rays(terrain: &Terrain, seed: u64) -> Vec<(Vec2, Vec2)> {
    let flight = |from: Vec2, to| terrain.raycast(from, to).unwrap().map_or(from.distance(to), |hit| hit.distance);
    let rays = points(terrain, seed).zip(points(terrain, !seed));
    rays.filter(|&(from, to)| flight(from, to) >= f64::from(terrain.width()) / 8.0).take(COUNT).collect()
}

fn each<Query, Answer>(queries: &[Query], ask: impl Fn(&Query) -> Answer) -> f64 {
    time(|| queries.iter().for_each(|query| drop(std::hint::black_box(ask(query)))))
}

/// The peer works in single precision, so a graze may fall either way.
fn agree<Query>(queries: &[Query], same: impl Fn(&Query) -> bool) {
    let differing = queries.iter().filter(|query| !same(query)).count();
    assert!(differing * 200 <= queries.len(), "{differing} answers differ from the peer's");
}
