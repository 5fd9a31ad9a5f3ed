//! Fields of view on real maps, against the fastest of three peers. `bench/suites/sight.mjs` has the method.

use doryen_fov::{FovAlgorithm, FovRecursiveShadowCasting, FovRestrictive, MapData};
use harness::{Rng, Row, race, time};
use ttang::grid::{Cell, Grid, GridLayout};
use ttang::vision::FieldOfView;

const VIEWERS: usize = 1000;

fn main() {
    for name in std::env::args().skip(1) {
        let Some(file) = harness::data(&format!("paths/{name}.map")) else { return };
        let text = std::fs::read_to_string(file).expect("a real map is text");
        let rows: Vec<_> = text.lines().skip(4).map(|row| row.replace(['@', 'T'], "#")).collect();
        let grid = Grid::from_rows(&rows, GridLayout::default()).expect("a real map is a grid");
        for range in [10, 50] {
            measure(&name, &grid, range);
        }
    }
}

fn measure(input: &str, grid: &Grid, range: i32) {
    let open: Vec<_> = grid.region().positions().filter(|&(x, y)| grid.get(x, y) == Cell::Open).collect();
    let viewers = |round| {
        let mut random = Rng::with_seed(round);
        (0..VIEWERS).map(|_| open[random.usize(..open.len())]).collect::<Vec<_>>()
    };
    let map = || {
        let mut map = MapData::new(grid.columns() as usize, grid.rows() as usize);
        map.transparent = grid.cells().iter().map(|&cell| cell == Cell::Open).collect();
        map
    };
    let (mut view, mut maps) = (FieldOfView::default(), [map(), map(), map()]);
    let [first, second, third] = &mut maps;
    let doryen = |algorithm: &mut dyn FovAlgorithm, map: &mut MapData, (x, y): (i32, i32)| {
        clear(map, (x, y), range);
        algorithm.compute_fov(map, x as usize, y as usize, range as usize, true);
    };
    let each = |round, look: &mut dyn FnMut((i32, i32))| {
        let viewers = viewers(round);
        time(|| viewers.into_iter().for_each(look)) / VIEWERS as f64
    };
    let (mut recursive, mut restrictive) = (FovRecursiveShadowCasting::new(), FovRestrictive::new());
    let [ours, times @ ..] = race(
        5,
        [
            &mut |round| each(round, &mut |(x, y)| view.look(grid, x, y, range.into()).expect("the range is sound")),
            &mut |round| each(round, &mut |eye| doryen(&mut recursive, first, eye)),
            &mut |round| each(round, &mut |eye| doryen(&mut restrictive, second, eye)),
            &mut |round| each(round, &mut |eye| symmetric(third, eye, range)),
        ],
    );

    // Each has its own idea of a wall's shape, so they agree on most open cells and not on all.
    let (mut agreed, mut total) = (0, 0);
    for eye in viewers(99).into_iter().take(100) {
        view.look(grid, eye.0, eye.1, range.into()).expect("the range is sound");
        symmetric(third, eye, range);
        let seen = view.cells().filter(|&(x, y)| grid.get(x, y) == Cell::Open);
        seen.for_each(|(x, y)| {
            (agreed, total) = (agreed + u32::from(third.is_in_fov(x as usize, y as usize)), total + 1)
        });
    }
    assert!(f64::from(agreed) > 0.95 * f64::from(total), "{agreed} of {total}");

    let names = ["doryen-fov, shadowcasting", "doryen-fov, restrictive", "symmetric-shadowcasting"];
    let (theirs, peer) = times.into_iter().zip(names).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are peers");
    let job = format!("Field of view, range {range}, native");
    Row { job: &job, input, ours, peer: Some(peer), theirs: Some(theirs), must: Some(2.0), aim: Some(5.0) }.print();
}

/// Clears only what a viewer can reach, which is far less than `clear_fov` does.
fn clear(map: &mut MapData, (x, y): (i32, i32), range: i32) {
    let span = |middle: i32, size: usize| (middle - range).max(0) as usize..size.min((middle + range + 1) as usize);
    for row in span(y, map.height) {
        map.fov[row * map.width..][span(x, map.width)].fill(false);
    }
}

/// It has no range of its own, so what lies beyond counts as wall.
fn symmetric(map: &mut MapData, eye: (i32, i32), range: i32) {
    clear(map, eye, range);
    let MapData { width, height, transparent, fov } = map;
    let index = |(x, y): (isize, isize)| {
        let in_range = (x - eye.0 as isize).pow(2) + (y - eye.1 as isize).pow(2) <= (range * range) as isize;
        (in_range && (x as usize) < *width && (y as usize) < *height).then(|| y as usize * *width + x as usize)
    };
    symmetric_shadowcasting::compute_fov(
        (eye.0 as isize, eye.1 as isize),
        &mut |cell| index(cell).is_none_or(|index| !transparent[index]),
        &mut |cell| index(cell).into_iter().for_each(|index| fov[index] = true),
    );
}
