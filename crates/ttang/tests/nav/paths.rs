use ttang::geometry::{CellRect, Vec2};
use ttang::grid::{Body, Cell, Grid, GridLayout};
use ttang::nav::{Navigator, Path};
use ttang::query::Ground;

use crate::oracle::{Oracle, assert_walkable, clearance};
use crate::scenes::{Dice, describe, drawn, rounds, shorter};

/// Asks for the radii that matter between random points: the largest that is promised, one too large, and smaller ones.
fn check_against_oracle(seed: u64, dice: &mut Dice, grid: &Grid, roughly: f64) {
    let mut oracle = Oracle::new(grid, 2.0 * roughly);
    let mut navigator = Navigator::default();
    for _ in 0..4 {
        let [from, to] = [(); 2].map(|()| (0..4).find_map(|nth| dice.place(grid, roughly * 0.7f64.powi(nth))));
        let (Some(from), Some(to)) = (from, to) else { return };
        let (widest, room) =
            (oracle.widest(from, to), clearance(grid, from).min(clearance(grid, to)).min(2.0 * roughly));
        let promised = (widest.min(room) / 1.05).max(0.0);
        for radius in [promised, promised * dice.between(0.5, 1.0), widest.clamp(0.0, room) * 1.000_001, 0.0, room] {
            let path = navigator.find_path(grid, from, to, radius).unwrap();
            let case = || {
                format!("seed {seed}: {from:?} to {to:?}, radius {radius} of {widest}, {path:?}\n{}", describe(grid))
            };
            assert!(path.reached || radius > promised || widest < 0.0, "missed: {}", case());
            assert!(!path.reached || radius <= widest * (1.0 + 1e-9), "passed a wall: {}", case());
            assert_eq!(navigator.connected(grid, from, to, radius), Ok(path.reached), "{}", case());
            assert_eq!((path.points[0], path.points.last() == Some(&to)), (from, path.reached), "{}", case());
            assert_walkable(grid, &path, radius);
        }
    }
}

#[test]
fn every_gap_with_room_to_spare_is_found_among_scattered_walls() {
    for (seed, mut dice) in rounds(400) {
        let walls = dice.between(0.05, 0.6);
        let grid = dice.grid(12, 12, walls);
        let roughly = dice.between(0.1, 1.2) * shorter(&grid);
        check_against_oracle(seed, &mut dice, &grid, roughly);
    }
}

#[test]
fn every_gap_with_room_to_spare_is_found_among_half_cells_by_bodies_that_fit_a_cell() {
    for (seed, mut dice) in rounds(400) {
        let (mut grid, walls) = (Grid::new(7, 7, Cell::Open, dice.layout()).unwrap(), dice.between(0.3, 0.95));
        grid.paint(grid.region(), |_, _, open| if dice.chance(walls) { dice.wall(0.9) } else { open });
        let roughly = dice.between(0.1, 0.5) * shorter(&grid);
        check_against_oracle(seed, &mut dice, &grid, roughly);
    }
}

#[test]
fn every_gap_with_room_to_spare_is_found_by_bodies_several_cells_wide() {
    for (seed, mut dice) in rounds(60) {
        let cells = dice.between(1.0, 9.0);
        let grid = dice.grid(20 + 6 * cells as i32, 20 + 6 * cells as i32, 0.2 / (cells * cells));
        check_against_oracle(seed, &mut dice, &grid, cells * shorter(&grid));
    }
}

#[test]
fn every_gap_with_room_to_spare_is_found_in_slanted_tunnels() {
    for (seed, mut dice) in rounds(60) {
        let width = dice.between(2.5, 9.0);
        let grid = dice.tunnels(44, width);
        check_against_oracle(seed, &mut dice, &grid, 0.4 * width * shorter(&grid));
    }
}

#[test]
fn a_door_exactly_as_wide_as_the_body_is_passed_and_a_narrower_one_is_not() {
    for (seed, mut dice) in rounds(300) {
        let mut grid = Grid::new(70, 70, Cell::Open, dice.layout()).unwrap();
        let (upright, at, depth, cells) = (dice.chance(0.5), 29 + dice.below(5), 1 + dice.below(6), 1 + dice.below(5));
        let door = 27 + dice.below(8);
        grid.paint(grid.region(), |column, row, open| {
            let (through, along) = if upright { (column, row) } else { (row, column) };
            if (at..at + depth).contains(&through) && !(door..door + cells).contains(&along) {
                Cell::Blocked
            } else {
                open
            }
        });
        let radius = f64::from(cells) * if upright { grid.cell_size().y } else { grid.cell_size().x } / 2.0;
        let [from, to] = [12.0, 56.0].map(|through| {
            let (through, along) = (through + dice.between(-3.0, 3.0), dice.between(9.0, 61.0));
            grid.layout().cell_to_world(if upright { Vec2::new(through, along) } else { Vec2::new(along, through) })
        });
        let mut navigator = Navigator::default();
        for (radius, passes) in [(radius, true), (radius * 1.000_001, false)] {
            let path = navigator.find_path(&grid, from, to, radius).unwrap();
            assert_eq!(path.reached, passes, "seed {seed}");
            assert_walkable(&grid, &path, radius);
        }
    }
}

#[test]
fn no_path_slips_between_walls_that_touch_at_a_corner() {
    for picture in ["A.#. ..#. ##.. ...B", "A..3 ..3. .3.. 3..B", "A..7 ..7. .7.. 7..B", "A..# ..#. .#.. #..B"] {
        let (grid, [from, to]) = drawn(picture);
        for radius in [0.0, 1e-12, 1e-4, 0.3] {
            let path = Navigator::default().find_path(&grid, from, to, radius).unwrap();
            assert!(!path.reached, "{picture} at {radius}");
            assert_walkable(&grid, &path, radius);
        }
    }
}

#[test]
fn points_on_walls_and_corners_are_fair_ends() {
    for (seed, mut dice) in rounds(300) {
        let grid = dice.grid(9, 9, 0.3);
        let radius = dice.pick(&[0.0, 0.25, 0.5]) * shorter(&grid);
        let [from, to] = [(); 2].map(|()| {
            let point = grid.layout().cell_to_world(Vec2::new(dice.below(19).into(), dice.below(19).into()) / 2.0);
            grid.nearest_place(point, Body::Circle(radius), f64::INFINITY).unwrap_or(point)
        });
        let path = Navigator::default().find_path(&grid, from, to, radius).unwrap();
        assert_walkable(&grid, &path, radius);
        // A point a little way into the open is as good a start.
        let inward = from + (dice.point(&grid) - from) * 0.01;
        if radius == 0.0
            && grid.can_sweep(from, inward, Body::POINT)
            && path.reached != Navigator::default().connected(&grid, inward, to, 0.0).unwrap()
        {
            let place = grid.layout().world_to_cell(from);
            assert!(
                place.distance(Vec2::new(place.x.round(), place.y.round())) < 1e-6,
                "seed {seed}: only a pinch has two sides"
            );
        }
    }
}

#[test]
fn a_path_is_pulled_taut() {
    let (grid, [from, to]) = drawn("A..#..B ...#... ...#... .......");
    let mut navigator = Navigator::default();
    let length = navigator.find_path(&grid, from, to, 0.0).unwrap().length();
    assert!((length - (1.0 + 2.0 * 12.5f64.sqrt())).abs() < 1e-4, "{length}");
    assert_eq!(navigator.find_path(&grid, from, Vec2::new(2.1, 3.3), 0.4).unwrap().points.len(), 2);
}

#[test]
fn a_path_is_as_taut_from_a_start_that_touches_a_wall() {
    let grid = Grid::from_rows(&["..#..", "..#..", "....."], GridLayout::square(32.0)).unwrap();
    let path = Navigator::default().find_path(&grid, Vec2::new(54.0, 16.0), Vec2::new(144.0, 16.0), 10.0).unwrap();
    assert!(path.points[1].distance(Vec2::new(54.0, 74.0)) < 1e-3 && path.length() < 177.0, "{path:?}");
}

#[test]
fn a_path_is_never_longer_than_the_cell_path() {
    for (seed, mut dice) in rounds(200) {
        let mut grid = dice.grid(60, 60, 0.2);
        grid.paint(grid.region(), |_, _, cell| if cell == Cell::Open { cell } else { Cell::Blocked });
        let (from, to, mut navigator) = (dice.cell(&grid), dice.cell(&grid), Navigator::default());
        if let Some(cells) = navigator.find_cell_path(&grid, from, to) {
            let [from, to] = [from, to].map(|(column, row)| grid.cell_center(column, row));
            let path = navigator.find_path(&grid, from, to, dice.between(0.0, 0.5) * shorter(&grid)).unwrap();
            assert!(
                path.reached && path.length() <= cells.length * (1.0 + 1e-7),
                "seed {seed}: {} for {}",
                path.length(),
                cells.length
            );
        }
    }
}

#[test]
fn a_wall_or_a_sealed_room_gives_the_nearest_point_in_reach() {
    let (grid, [start, inside]) = drawn("A....... ..####.. ..#B.#.. ..####.. ........");
    let mut navigator = Navigator::default();
    for (goal, end) in [
        (inside + Vec2::new(0.2, -0.1), Vec2::new(3.7, 0.7)),
        (Vec2::new(5.8, 2.2), Vec2::new(6.3, 2.2)),
        (Vec2::new(50.0, 60.0), Vec2::new(7.7, 4.7)),
        (Vec2::new(1e300, 1e300), Vec2::new(7.7, 4.7)),
    ] {
        let path = navigator.find_path(&grid, start, goal, 0.3).unwrap();
        assert!(!path.reached && path.points.last().unwrap().distance(end) < 1e-9, "{goal:?}: {path:?}");
        assert_walkable(&grid, &path, 0.3);
    }
}

#[test]
fn the_nearest_point_in_reach_may_be_in_the_mouth_of_a_narrow_gap() {
    let (grid, []) = drawn("........ ...#.... ........");
    let path = Navigator::default().find_path(&grid, Vec2::new(1.0, 1.5), Vec2::new(6.0, 1.9), 0.64).unwrap();
    // The body touches the border and the wall's lower corner.
    let mouth = Vec2::new(3.0 - (0.64f64.powi(2) - 0.36f64.powi(2)).sqrt(), 2.36);
    assert!(path.points.last().unwrap().distance(mouth) < 1e-9, "{path:?}");
    assert_walkable(&grid, &path, 0.64);
}

#[test]
fn no_reachable_point_is_much_nearer_than_the_one_given() {
    for (seed, mut dice) in rounds(150) {
        let side = dice.pick(&[14, 14, 80]);
        let grid = dice.grid(side, side, 0.35);
        let (radius, mut navigator) = (dice.between(0.0, 0.7) * shorter(&grid), Navigator::default());
        let (Some(start), goal) = (dice.place(&grid, radius), dice.point(&grid)) else { continue };
        let path = navigator.find_path(&grid, start, goal, radius).unwrap();
        let left = path.points.last().unwrap().distance(goal);
        // Another side of the wall that is about as near may have been the shorter walk.
        let leeway = (left / 3.0).min((shorter(&grid) / 4.0).max(radius / 2.0));
        for _ in 0..200 {
            let other = goal + Vec2::new(dice.between(-left, left), dice.between(-left, left));
            let is_nearer = other.distance(goal) < left - 0.05 * grid.cell_size().length() - leeway;
            assert!(
                !(is_nearer && navigator.connected(&grid, start, other, radius).unwrap()),
                "seed {seed}: {other:?} {path:?}"
            );
        }
    }
}

#[test]
fn a_sealed_room_is_recognised_without_flooding_the_map() {
    let mut grid = Grid::new(4096, 4096, Cell::Open, GridLayout::default()).unwrap();
    let room = CellRect::sized(2040, 2040, 12, 12);
    grid.paint(room.grown(1), |column, row, open| if room.contains(column, row) { open } else { Cell::Blocked });
    let (outside, inside) = (Vec2::new(2020.0, 2045.0), Vec2::new(2042.0, 2045.0));
    let mut navigator = Navigator::default();
    assert!(!navigator.find_path(&grid, outside, inside, 0.4).unwrap().reached);
    assert!(!navigator.find_path(&grid, inside, Vec2::new(9.0, 9.0), 0.4).unwrap().reached);
    assert_eq!(navigator.find_cell_path(&grid, (5, 5), (2045, 2045)), None);
    assert!(navigator.bytes() < 1 << 20, "{} bytes", navigator.bytes());
}

#[test]
fn a_start_in_a_wall_is_stated() {
    let (grid, [free]) = drawn("A.#");
    for (start, radius) in [(Vec2::new(2.5, 0.5), 0.0), (Vec2::new(-9.0, 0.5), 0.2), (free, 0.6), (free, 1e300)] {
        let blocked = Path { points: vec![start], reached: false, start_blocked: true, cost: 0.0 };
        assert_eq!(Navigator::default().find_path(&grid, start, free, radius), Ok(blocked));
    }
}

#[test]
fn bad_numbers_are_errors_that_name_them() {
    let (grid, [free]) = drawn("A..");
    let message = |from, to, radius| Navigator::default().find_path(&grid, from, to, radius).unwrap_err().to_string();
    assert_eq!(message(free, free, -1.0), "a body's radius must be a finite number, 0 or more, not -1");
    assert_eq!(message(free, free, f64::NAN), "a body's radius must be a finite number, 0 or more, not NaN");
    assert_eq!(message(Vec2::new(f64::NAN, 0.0), free, 0.0), "the start must be finite, not NaN");
    assert_eq!(message(free, Vec2::new(0.0, f64::INFINITY), 0.0), "the goal must be finite, not inf");
}

#[test]
fn after_any_edits_a_path_is_the_one_that_a_new_navigator_finds() {
    for (seed, mut dice) in rounds(8) {
        let (mut grid, mut navigator) = (dice.grid(110, 100, 0.08), Navigator::default());
        let radius = dice.between(0.0, 1.2) * shorter(&grid);
        for _ in 0..20 {
            dice.edit(&mut grid, 0.5);
            let (Some(from), to) = (dice.place(&grid, radius), dice.point(&grid)) else { break };
            let path = navigator.find_path(&grid, from, to, radius).unwrap();
            assert_eq!(path, Navigator::default().find_path(&grid, from, to, radius).unwrap(), "seed {seed}");
            assert_walkable(&grid, &path, radius);
        }
    }
}

#[test]
fn memory_is_bounded_over_many_radii() {
    let mut dice = Dice::new(1);
    let (grid, mut navigator) = (dice.grid(90, 90, 0.01), Navigator::default());
    let peaks = [40, 400].map(|count| {
        let mut ask = |_| {
            let radius = dice.between(0.1, 0.6) * shorter(&grid);
            navigator.find_path(&grid, dice.place(&grid, radius).unwrap(), dice.point(&grid), radius).unwrap();
            navigator.bytes()
        };
        (0..count).map(&mut ask).max().unwrap()
    });
    assert!(peaks[1] < 2 * peaks[0], "{peaks:?}");
}

#[test]
fn cells_of_any_shape_and_place_give_walkable_paths() {
    for (_, mut dice) in rounds(100) {
        let (cells, side) = (dice.grid(40, 40, 0.15), dice.pick(&[1e-6, 1.0, 1e6]));
        let size = Vec2::new(side * dice.pick(&[1.0, 10.0, 1000.0]), side * dice.pick(&[1.0, 7.0, 300.0]));
        let layout = GridLayout { cell_size: size, origin: Vec2::new(side * dice.pick(&[0.0, -1e7]), 0.0) };
        let grid = Grid::from_cells(40, 40, cells.cells().to_vec(), layout).unwrap();
        let radius = dice.pick(&[0.0, 1e-5, 0.3, 2.0]) * shorter(&grid);
        let Some(from) = dice.place(&grid, radius) else { continue };
        assert_walkable(
            &grid,
            &Navigator::default().find_path(&grid, from, dice.point(&grid), radius).unwrap(),
            radius,
        );
    }
}
