//! Random grids, bodies and moves against plain geometry. Half of all numbers are round, to land on edges and corners.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use ttang::geometry::Vec2;
use ttang::grid::{Body, Cell, Grid, GridLayout};
use ttang::query::Ground;

use crate::plain::Plain;

const SLACK: f64 = 1e-8;

struct Scene {
    random: TestRng,
    grid: Grid,
    plain: Plain,
    body: Body,
}

impl Scene {
    /// `GRID_SCENES=100` runs a hundred times as many.
    fn each(count: u32, check: impl Fn(&mut Self)) {
        for seed in 0..count * std::env::var("GRID_SCENES").map_or(1, |times| times.parse().unwrap()) {
            let bytes = (u64::from(seed) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).to_le_bytes().repeat(4);
            let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &bytes);
            let sizes = [(1.0, 1.0), (60.0, 52.0), (0.1, 0.3), (3.0, 1.0), (360.0 / 44.0, 208.0 / 18.0), (1.0, 20.0)];
            let cell_size = Vec2::from(sizes[random.random_range(0..sizes.len())]);
            let origin = if seed % 3 == 0 { Vec2::new(-7.3, 100.1) } else { Vec2::ZERO };
            let (columns, rows) =
                if seed % 16 == 0 { (70, 3) } else { (random.random_range(1..10), random.random_range(1..10)) };
            let walls = random.random_range(0.0..0.6);
            let mut cell =
                |_| if random.random_bool(walls) { Cell::ALL[random.random_range(0..6).max(1)] } else { Cell::Open };
            let cells = (0..columns * rows).map(&mut cell).collect();
            let grid = Grid::from_cells(columns, rows, cells, GridLayout { cell_size, origin }).unwrap();
            let mut scene = Self { random, plain: Plain::new(&grid), grid, body: Body::Circle(0.0) };
            scene.body = match seed % 5 {
                0 => Body::Circle(0.0),
                1 | 2 => Body::Circle((0.25 + scene.number(0.75)) * cell_size.x.min(cell_size.y) / f64::from(seed % 5)),
                3 => Body::Circle(0.01 * cell_size.x + scene.number(0.5) * cell_size.x),
                _ => Body::Box(Vec2::new(
                    (0.25 + scene.number(1.5)) * cell_size.x,
                    (0.25 + scene.number(1.5)) * cell_size.y,
                )),
            };
            check(&mut scene);
        }
    }

    fn number(&mut self, most: f64) -> f64 {
        let number = self.random.random_range(0.0..most);
        if self.random.random_bool(0.5) { number } else { (number * 4.0).round() / 4.0 }
    }

    fn place(&mut self) -> Vec2 {
        let place = Vec2::new(self.number(self.grid.columns().into()), self.number(self.grid.rows().into()));
        self.grid.layout().cell_to_world(place)
    }

    /// A move of any length, often straight at a vertex or along an edge.
    fn way(&mut self, from: Vec2) -> Vec2 {
        let (size, place) = (self.grid.cell_size(), self.place());
        let (column, row) = self.grid.cell_at(place);
        let vertex = self.grid.layout().cell_to_world(Vec2::new(column.into(), row.into()));
        let mut step = || f64::from(self.random.random_range(-1..=1));
        let way =
            [place - from, vertex - from, Vec2::new(step() * size.x, step() * size.y)][self.random.random_range(0..3)];
        way * [0.03, 0.5, 1.0, 1.0, 2.0, 100.0][self.random.random_range(0..6)]
    }

    fn story(&self) -> String {
        let rows: Vec<_> = (0..self.grid.rows()).map(|row| self.grid.row_text(row)).collect();
        format!("{:?} on {rows:?} {:?}", self.body, self.grid.layout())
    }
}

#[test]
fn no_body_ever_overlaps_or_crosses_a_wall() {
    Scene::each(600, |scene| {
        let (rooms, body, wanted) = (scene.plain.rooms(), scene.body, scene.place());
        // Off the lattice, so that a point does not begin where two rooms touch.
        let wanted = wanted + scene.grid.cell_size() * 0.013 + Vec2::new(0.001, 0.0);
        let Some(mut at) = scene.grid.nearest_place(wanted, body, f64::INFINITY) else { return };
        if body == Body::Circle(0.0) && at != wanted {
            return;
        }
        let room = rooms[scene.plain.nearest_floor(at).0];
        for _ in 0..60 {
            let way = scene.way(at);
            let moved = scene.grid.move_body(at, way, body).unwrap();
            let story = || format!("{at:?} by {way:?} gave {moved:?}: {}", scene.story());
            let (floor, distance) = scene.plain.nearest_floor(moved.position);
            assert!(scene.plain.depth(moved.position, body) < SLACK && distance < SLACK, "overlaps: {}", story());
            assert!(rooms[floor] == room && !moved.displaced && !moved.stuck, "jumped: {}", story());
            assert!(moved.moved.length() <= way.length() + SLACK, "too far: {}", story());
            assert!(moved.moved.dot(way) >= -SLACK * way.length(), "backwards: {}", story());
            if !moved.blocked() {
                // A point keeps a little off a vertex where walls touch.
                assert!(moved.position.distance(at + way) < 100.0 * SLACK, "fell short: {}", story());
                assert!(scene.plain.depth_along(at, moved.position, body) < SLACK, "crossed: {}", story());
            }
            for contact in moved.contacts() {
                assert!(scene.plain.depth(contact.point, Body::Circle(1.0)) > 1.0 - SLACK, "touched air: {}", story());
            }
            at = moved.position;
        }
    });
}

#[test]
fn sweeps_agree_with_plain_geometry_and_with_the_mover() {
    Scene::each(600, |scene| {
        for _ in 0..40 {
            let from = scene.place();
            let to = from + scene.way(from);
            let Scene { grid, plain, body, .. } = &*scene;
            let story = || format!("{from:?} to {to:?}: {}", scene.story());
            let (clear, hit) = (grid.can_sweep(from, to, *body), grid.first_hit(from, to, *body));
            let (depth, is_point) = (plain.depth_along(from, to, *body), *body == Body::Circle(0.0));
            assert_eq!(clear, hit.is_none(), "{}", story());
            // A point that only touches may be on a seam, which plain polygons cannot tell.
            let surely_clear = depth < if is_point { -SLACK } else { grid.tolerance() / 8.0 };
            assert!(if clear { depth < SLACK } else { !surely_clear }, "depth {depth}: {}", story());
            assert_eq!(grid.is_open(from), plain.nearest_floor(from).1 < 1e-11, "{}", story());
            match hit {
                None => assert!(!grid.move_body(from, to - from, *body).unwrap().blocked(), "{}", story()),
                Some(hit) if hit.normal == Vec2::ZERO => assert!(!grid.fits(from, *body), "{}", story()),
                Some(hit) => {
                    assert!(plain.depth_along(from, hit.position, *body).abs() < SLACK, "{hit:?}: {}", story());
                    assert!(hit.normal.dot(to - from) < 0.0 && (hit.normal.length() - 1.0).abs() < 1e-9, "{}", story());
                }
            }
        }
    });
}

#[test]
fn a_long_sweep_at_any_angle_stops_at_the_first_wall() {
    Scene::each(10, |scene| {
        let mut grid = Grid::new(150, 90, Cell::Open, scene.grid.layout()).unwrap();
        for _ in 0..120 {
            let [column, row, kind] = [0..150, 0..90, 1..6].map(|range| scene.random.random_range(range));
            grid.set(column, row, Cell::ALL[kind as usize]).unwrap();
        }
        (scene.plain, scene.grid) = (Plain::new(&grid), grid);
        for _ in 0..40 {
            let (from, to) = (scene.place(), scene.place());
            let hit = scene.grid.first_hit(from, to, scene.body);
            let depth = scene.plain.depth_along(from, hit.map_or(to, |hit| hit.position), scene.body);
            let is_right = hit.map_or(depth < SLACK, |hit| hit.normal == Vec2::ZERO || depth.abs() < SLACK);
            assert!(is_right, "{from:?} to {to:?} gave {hit:?}: {}", scene.story());
        }
    });
}

#[test]
fn no_free_place_is_nearer_than_the_nearest() {
    Scene::each(500, |scene| {
        let (body, samples): (_, Vec<_>) = (scene.body, (0..300).map(|_| scene.place()).collect());
        let fits =
            |&&place: &&Vec2| scene.plain.depth(place, body) < 1e-14 && scene.plain.nearest_floor(place).1 == 0.0;
        let free: Vec<_> = samples.iter().filter(fits).collect();
        for &wanted in samples[..12].iter().chain(&[Vec2::new(-500.0, 30.0)]) {
            let Some(found) = scene.grid.nearest_place(wanted, body, f64::INFINITY) else {
                return assert!(free.is_empty(), "{wanted:?} found none: {}", scene.story());
            };
            let story = || format!("{wanted:?} gave {found:?}: {}", scene.story());
            assert!(scene.plain.depth(found, body) < SLACK && scene.grid.fits(found, body), "{}", story());
            let distance = found.distance(wanted);
            assert!(free.iter().all(|place| place.distance(wanted) > distance - SLACK), "{}", story());
            assert!(scene.grid.nearest_place(wanted, body, distance).is_some(), "{}", story());
            assert!(
                distance < 1e-6 || scene.grid.nearest_place(wanted, body, distance * 0.99).is_none(),
                "{}",
                story()
            );
        }
    });
}

#[test]
fn a_held_direction_always_comes_to_rest() {
    Scene::each(1500, |scene| {
        let wanted = scene.place();
        let Some(mut at) = scene.grid.nearest_place(wanted, scene.body, f64::INFINITY) else { return };
        let Some(way) = scene.way(at).normalized() else { return };
        let way = way * scene.grid.cell_size().length() * 0.3;
        for _ in 0..200 {
            let moved = scene.grid.move_body(at, way, scene.body).unwrap();
            // It either gains ground or keeps the very same bits, so it cannot shake.
            assert!(moved.position == at || moved.moved.dot(way) > 0.0, "{at:?} by {way:?}: {}", scene.story());
            at = moved.position;
        }
    });
}

#[test]
fn a_batch_moves_each_body_as_a_single_call_does() {
    Scene::each(100, |scene| {
        let starts: Vec<_> = (0..20).map(|_| scene.place()).collect();
        let ways: Vec<_> = starts.iter().map(|&start| scene.way(start)).collect();
        let (mut ends, mut flags) = (starts.clone(), [0; 20]);
        scene.grid.move_bodies(&mut ends, &ways, |_| scene.body, &mut flags).unwrap();
        let mut reused = Default::default();
        for index in 0..20 {
            let single = scene.grid.move_body(starts[index], ways[index], scene.body).unwrap();
            scene.grid.move_body_into(starts[index], ways[index], scene.body, &mut reused).unwrap();
            assert_eq!(reused, single);
            assert_eq!((ends[index], flags[index]), (single.position, single.flags()));
        }
    });
}

#[test]
fn the_overlay_shows_the_walls_that_the_mover_sees() {
    Scene::each(200, |Scene { grid, .. }| {
        let (mut area, mut enclosed, size) = (0.0, 0.0, grid.cell_size());
        grid.each_wall_shape(grid.region(), |[a, b, c, d]| area += (c - a).cross(d - b) / 2.0);
        grid.each_edge(grid.region().grown(1), |edge| {
            let (middle, inward) = ((edge.from + edge.to) * 0.5, (edge.to - edge.from).perp() * 1e-4);
            assert!(grid.is_open(middle) && grid.is_open(middle - inward) && !grid.is_open(middle + inward));
            enclosed -= edge.from.cross(edge.to) / 2.0;
        });
        let (walls, whole) = (grid.wall_shares(grid.region(), 1), grid.bounds().width * grid.bounds().height);
        let halves: f64 = walls.iter().map(|&share| (f64::from(share) / 127.5).round()).sum();
        assert!((area - halves / 2.0 * size.x * size.y).abs() < 1e-6 && (area + enclosed - whole).abs() < 1e-6);
    });
}
