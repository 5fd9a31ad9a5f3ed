//! Against the fastest kinds of search: jump points for cell paths, and a navigation mesh for smooth ones.

use bench_paths::{JumpPointSearch, Map, navmesh, published};
use grid_pathfinding::PathingGrid;
use grid_util::{Point, grid::ValueGrid};
use harness::{Row, race, time};
use ttang::geometry::Vec2;
use ttang::grid::Cell;
use ttang::nav::Navigator;

use crate::{EIGHT, centers, mean};

/// So small that both sides answer nearly the same question: the shortest way for a point.
const RADIUS: f64 = 1.0 / 64.0;

pub fn run() {
    let maps = published();
    if maps.is_empty() {
        return;
    }
    let row = |job, input: &str, peer, ours, theirs| {
        Row { job, input, ours, peer: Some(peer), theirs: Some(theirs), ..Row::default() }.print();
    };
    let times: Vec<_> = maps.iter().map(|map| time_jumps(map, 200)).collect();
    for (map, time) in maps.iter().zip(&times) {
        row("Cell path", &map.name, "JPS, a word at a time", time[0], time[1]);
    }
    let [ours, words, library] = [0, 1, 2].map(|nth| mean(times.iter().map(|time| time[nth])));
    row("Cell path", EIGHT, "JPS, a word at a time", ours, words);
    row("Cell path", EIGHT, "grid_pathfinding JPS", ours, library);

    let times: Vec<_> = maps.iter().map(|map| time_meshes(map, 50)).collect();
    let longer = |name: &str, ratio: f64| format!("{name}; ours {:.1}% longer", 100.0 * (ratio - 1.0));
    for (map, time) in maps.iter().zip(&times) {
        row("Smoothed path", &longer(&map.name, time[2]), "polyanya", time[0], time[1]);
    }
    let [ours, theirs, ratio] = [0, 1, 2].map(|nth| mean(times.iter().map(|time| time[nth])));
    row("Smoothed path", &longer(EIGHT, ratio), "polyanya", ours, theirs);
}

/// The mean milliseconds of a query: ours, the search in this crate, and the library's.
fn time_jumps(Map { name, grid, queries }: &Map, count: usize) -> [f64; 3] {
    let (queries, mut peer) = (&queries[..count], JumpPointSearch::new(grid));
    let mut library = PathingGrid::new(grid.columns() as usize, grid.rows() as usize, false);
    grid.region().positions().for_each(|(column, row)| library.set(column, row, grid.get(column, row) != Cell::Open));
    library.generate_components();
    let lengths: Vec<_> = queries.iter().map(|&query| peer.length(query)).collect();
    let each = |query: &mut dyn FnMut(usize) -> bool| {
        time(|| assert!((0..count).all(query), "{name}: a length differs")) / count as f64
    };
    let [ours, theirs] = race(
        3,
        [
            &mut |_| {
                let mut navigator = Navigator::default();
                each(&mut |nth| {
                    let path = navigator.find_cell_path(grid, queries[nth][0], queries[nth][1]);
                    path.is_some_and(|path| (path.length - lengths[nth]).abs() < 1e-5)
                })
            },
            &mut |_| each(&mut |nth| peer.length(queries[nth]) == lengths[nth]),
        ],
    );
    // It cuts corners, so its ways may be shorter.
    let library = each(&mut |nth| {
        let [from, to] = queries[nth].map(|(x, y)| Point::new(x, y));
        let turns = library.get_waypoints_single_goal(from, to, false).expect("the cells connect");
        let cost: i32 = turns.windows(2).map(|leg| library.heuristic(&leg[0], &leg[1])).sum();
        f64::from(cost) / 70.0 <= lengths[nth] * 1.001
    });
    [ours, theirs, library]
}

/// The mean milliseconds of a query, ours and then the peer's, and our length over the shortest.
fn time_meshes(Map { name, grid, queries }: &Map, count: usize) -> [f64; 3] {
    let regions = Navigator::default().regions(grid, 0.4, grid.region()).expect("the radius is sound");
    let region = |(x, y): (i32, i32)| regions[(y * grid.columns() as i32 + x) as usize];
    let in_region = |wanted: u32| queries.iter().filter(move |query| region(query[0]) == wanted);
    let main = queries[..10].iter().map(|query| region(query[0])).max_by_key(|&wanted| in_region(wanted).count());
    let ends: Vec<_> =
        in_region(main.expect("there are queries")).take(count).map(|&query| centers(grid, query)).collect();
    let open = |x, y| grid.get(x, y) == Cell::Open && Some(region((x, y))) == main;
    let mesh = navmesh(grid.columns() as i32, grid.rows() as i32, &open, RADIUS as f32);

    let (mut found, mut shortest) = (Vec::new(), Vec::new());
    let place = |point: Vec2| polyanya::Coords::on_mesh([point.x as f32, point.y as f32].into());
    let [ours, theirs] = race(
        1,
        [
            &mut |_| {
                let mut navigator = Navigator::default();
                let mut find = |&[from, to]: &[Vec2; 2]| navigator.find_path(grid, from, to, RADIUS).ok();
                time(|| found = ends.iter().map(&mut find).collect())
            },
            &mut |_| time(|| shortest = ends.iter().map(|&[from, to]| mesh.path(place(from), place(to))).collect()),
        ],
    );
    let mut totals = [0.0; 2];
    for (found, shortest) in found.into_iter().zip(shortest) {
        let found = found.filter(|path| path.reached).expect("the cells connect").length();
        let shortest = f64::from(shortest.expect("the cells connect").length);
        assert!((0.995 * shortest..=1.09 * shortest + 1.0).contains(&found), "{name}: {found} for {shortest}");
        totals = [totals[0] + found, totals[1] + shortest];
    }
    [ours / ends.len() as f64, theirs / ends.len() as f64, totals[0] / totals[1]]
}
