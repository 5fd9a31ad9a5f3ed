//! A rollback step against copying and hashing a byte a cell.

use harness::{Rng, Row, picture, race, time};
use ttang::geometry::CellRect;
use ttang::terrain::{Landscape, Mask, Terrain};
use xxhash_rust::xxh3::xxh3_64;

const RADIUS: f64 = 15.0;

fn main() {
    for (width, height) in [(280, 175), (4096, 2048)] {
        let cells = Mask::generate(width, height, &Landscape { seed: 1, ..Landscape::default() }).unwrap();
        compare(cells.into(), "generated");
    }
    if let Some(art) = picture("terrain/hedgewars/Cave/map.png") {
        compare(Terrain::from_pixels(art, 1).unwrap().without_art(), "Cave");
    }
}

fn compare(mut terrain: Terrain, name: &str) {
    let mask = terrain.mask().clone();
    let (mut bytes, mut kept) = (mask.to_bytes(mask.bounds()), mask.to_bytes(mask.bounds()));
    let on_ground = |round, count| {
        let mut random = Rng::with_seed(round);
        let places = std::iter::repeat_with(|| {
            (random.f64() * f64::from(mask.width()), random.f64() * f64::from(mask.height()))
        });
        places.filter(|&(x, y)| mask.get(x as i32, y as i32)).take(count).collect::<Vec<_>>()
    };
    let mut ours = |round| {
        let places = on_ground(round, 2000);
        let step = |&place: &(f64, f64)| {
            let snapshot = terrain.snapshot();
            terrain.carve_circle(place, RADIUS).unwrap();
            let hash = terrain.hash();
            terrain.restore(&snapshot).unwrap();
            hash
        };
        time(|| places.iter().map(step).fold(0, u64::wrapping_add)) / 2000.0
    };
    let mut theirs = |round| {
        let places = on_ground(round, 20);
        let step = |&(x, y): &(f64, f64)| {
            kept.copy_from_slice(&bytes);
            for (column, row) in
                CellRect::sized(x as i32, y as i32, 1, 1).grown(16).intersection(mask.bounds()).positions()
            {
                if (f64::from(column) + 0.5 - x).powi(2) + (f64::from(row) + 0.5 - y).powi(2) <= RADIUS * RADIUS {
                    bytes[row as usize * mask.width() as usize + column as usize] = 0;
                }
            }
            let hash = xxh3_64(&bytes);
            std::mem::swap(&mut bytes, &mut kept);
            hash
        };
        time(|| places.iter().map(step).fold(0, u64::wrapping_add)) / 20.0
    };
    let [ours, theirs] = race(7, [&mut ours, &mut theirs]);
    assert_eq!(terrain.mask().to_bytes(mask.bounds()), bytes);
    let large = mask.width() > 1000;
    Row {
        job: "Snapshot, one blast, hash, restore; native",
        input: &format!("{name} {}×{}", mask.width(), mask.height()),
        ours,
        peer: Some("copy and XXH3, a byte a cell"),
        theirs: Some(theirs),
        must: Some(if large { 100.0 } else { 1.0 }),
        aim: large.then_some(1000.0),
    }
    .print();
}
