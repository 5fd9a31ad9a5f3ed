//! The edits of bench/suites/everyday.mjs, from Rust: `edits WIDTH HEIGHT`.

use std::f64::consts::PI;

use harness::{Rng, Row, race, time};
use ttang::geometry::{Shape, Vec2};
use ttang::terrain::{Edit, Fill, Landscape, Mask, Terrain, TerrainError, Texturing};

const EDITS: usize = 200;

type Job<'a> = (&'a str, &'a dyn Fn(&mut Terrain, Vec2) -> Result<Edit, TerrainError>);

fn main() -> Result<(), TerrainError> {
    let size: Vec<u32> = std::env::args().skip(1).map(|side| side.parse().unwrap()).collect();
    let (width, height) = (size[0], size[1]);
    let cells = Mask::generate(width, height, &Landscape { seed: 77, ..Landscape::default() })?;
    let pixels = Terrain::textured(cells, Texturing::default())?.to_pixels()?;
    let untouched = Terrain::from_pixels(pixels, 1)?;
    let wedge: Vec<_> = (0..1600).map(|at| u8::from(at % 40 + at / 40 < 50)).collect();
    let stamp = Terrain::textured(Mask::from_bytes(40, 40, &wedge)?, Texturing::default())?;
    let corner = |at: u32| Vec2::new((f64::from(at) * PI / 5.0).cos(), (f64::from(at) * PI / 5.0).sin());
    let corners: [Vec2; 10] = std::array::from_fn(|at| corner(at as u32) * [20.0, 9.0][at % 2]);
    let (star, fill) = (|at: Vec2| corners.map(|corner| at + corner), Fill::default());
    let jobs: [Job; 7] = [
        ("`carveCircle`, from Rust", &|ground, at| ground.carve_circle(at, 20.0)),
        ("`carveCapsule`, from Rust", &|ground, at| {
            ground.carve(&Shape::capsule(at, at + Vec2::new(20.0, 12.0), 10.0))
        }),
        ("`carvePolygon`, from Rust", &|ground, at| ground.carve(&Shape::Polygon(&star(at)))),
        ("`carveStamp`, from Rust", &|ground, at| ground.carve_stamp(&stamp, at.x as i32, at.y as i32)),
        ("`addCircle`, from Rust", &|ground, at| ground.add(&Shape::circle(at, 20.0), &fill)),
        ("`addPolygon`, from Rust", &|ground, at| ground.add(&Shape::Polygon(&star(at)), &fill)),
        ("`addStamp`, from Rust", &|ground, at| ground.add_stamp(&stamp, at.x as i32, at.y as i32)),
    ];
    for (job, edit) in jobs {
        let mut round = |seed| {
            let (mut ground, mut random) = (untouched.clone(), Rng::with_seed(seed));
            let mut place = |_| Vec2::new(random.u32(..width).into(), random.u32(..height).into());
            let places: Vec<_> = (0..EDITS).map(&mut place).collect();
            time(|| places.iter().map(|&at| edit(&mut ground, at).unwrap().cells).sum::<u32>()) / EDITS as f64
        };
        Row { job, input: &format!("{width}×{height}"), ours: race(7, [&mut round])[0], ..Row::default() }.print();
    }
    Ok(())
}
