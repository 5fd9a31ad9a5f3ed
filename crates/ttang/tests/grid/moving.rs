//! Situations in which movers are known to go wrong.

use ttang::geometry::Vec2;
use ttang::grid::{Body, Cell, Grid, GridLayout, Movement, Steering};
use ttang::query::Ground;

const BODIES: [Body; 3] = [Body::Circle(0.0), Body::Circle(0.3), Body::Box(Vec2::new(0.6, 0.4))];

fn grid(drawing: &str) -> Grid {
    Grid::from_rows(&drawing.split_whitespace().collect::<Vec<_>>(), GridLayout::default()).unwrap()
}

fn step(grid: &Grid, from: impl Into<Vec2>, delta: impl Into<Vec2>, body: Body) -> Movement {
    grid.move_body(from.into(), delta.into(), body).unwrap()
}

fn hold(grid: &Grid, from: impl Into<Vec2>, delta: (f64, f64), body: Body, steps: u32) -> Vec2 {
    (0..steps).fold(from.into(), |at, _| step(grid, at, delta, body).position)
}

#[track_caller]
fn assert_near(found: Vec2, wanted: impl Into<Vec2>) {
    let wanted = wanted.into();
    assert!(found.distance(wanted) < 1e-9, "{found:?} is not {wanted:?}");
}

#[test]
fn sliding_along_a_row_keeps_full_speed_at_every_seam() {
    let grid = grid(&format!("{} {}", ".".repeat(200), "#".repeat(200)));
    for (body, push) in BODIES.into_iter().flat_map(|body| [(body, 0.0), (body, 1e-13), (body, 0.125), (body, 9.0)]) {
        let mut at = step(&grid, (1.0, 0.5), (0.0, 1.0), body).position;
        for _ in 0..1500 {
            let moved = step(&grid, at, (0.125, push), body);
            assert_near(moved.moved, (0.125, 0.0));
            at = moved.position;
        }
    }
}

#[test]
fn sliding_along_a_run_of_diagonals_keeps_full_speed_at_every_seam() {
    for (size, (flip_x, flip_y)) in [(1.0, 1.0), (60.0, 52.0), (0.7, 2.1)].into_iter().flat_map(|size| {
        [(false, false), (true, false), (false, true), (true, true)].map(|flips| (Vec2::from(size), flips))
    }) {
        let sign = Vec2::new(if flip_x { -1.0 } else { 1.0 }, if flip_y { -1.0 } else { 1.0 });
        let half = Cell::ALL.into_iter().find(|cell| cell.open_corner() == Some((sign.x as i32, -sign.y as i32)));
        let mut grid = Grid::new(60, 60, Cell::Open, GridLayout::new(size.x, size.y)).unwrap();
        grid.paint(grid.region(), |column, row, _| {
            let (x, y) = (if flip_x { 59 - column } else { column }, if flip_y { 59 - row } else { row });
            [Cell::Blocked, half.unwrap(), Cell::Open][((x - y).signum() + 1) as usize]
        });
        let flipped = |x: f64, y: f64| Vec2::new(x * size.x * sign.x, y * size.y * sign.y);
        let along = flipped(1.0, 1.0).normalized().unwrap();
        for body in BODIES {
            for way in [flipped(0.0, 0.25), flipped(0.02, 0.02), flipped(-0.01, 0.3)] {
                let mut at = step(&grid, size * 30.0 + flipped(-24.0, -26.0), flipped(0.0, 3.0), body).position;
                for _ in 0..(45.0 * size.length() / along.dot(way)) as u32 {
                    let moved = step(&grid, at, way, body);
                    assert!(moved.moved.distance(along * along.dot(way)) < 1e-8 && !moved.displaced, "{body:?} {at:?}");
                    at = moved.position;
                }
            }
        }
    }
}

#[test]
fn a_body_held_into_a_corner_rests_and_does_not_shake() {
    let square = ("... ... ...", (0.07, 0.05));
    let acute = ("9..... #9.... ##9... ###9.. ####9. #####9", (0.01, 0.09));
    let obtuse = ("..... ..... ....7 ...7# ..7##", (0.09, 0.03));
    for ((drawing, way), body) in [square, acute, obtuse].into_iter().flat_map(|case| BODIES.map(|body| (case, body))) {
        let grid = grid(drawing);
        let rest = hold(&grid, (2.0, 0.5), way, body, 600);
        let moved = step(&grid, rest, way, body);
        assert_eq!((moved.position, moved.moved), (rest, Vec2::ZERO), "{body:?} in {drawing}");
        assert_eq!(moved.contacts().len(), 2, "{body:?} in {drawing}");
    }
}

#[test]
fn a_step_of_any_length_stops_at_the_first_wall() {
    let grid = grid(&format!("{}#{}#.", ".".repeat(70), ".".repeat(70)));
    for length in [100.0, 1e9, 1e200, f64::MAX] {
        assert_eq!(step(&grid, (0.5, 0.5), (length, 0.0), Body::Circle(0.25)).position, Vec2::new(69.75, 0.5));
        assert_eq!(step(&grid, (140.5, 0.5), (-length, length), BODIES[2]).position, Vec2::new(71.3, 0.8));
        let hit = grid.raycast(Vec2::new(0.5, 0.5), Vec2::new(length, 0.5)).unwrap().unwrap();
        assert_eq!((hit.position.x, hit.normal, hit.column, hit.distance), (70.0, Vec2::new(-1.0, 0.0), 70, 69.5));
    }
}

#[test]
fn a_body_stops_at_the_mouth_of_a_gap_narrower_than_itself() {
    let grid = grid("...#... ...#... ....... ...#... ...#...");
    for y in [2.5, 2.3, 2.8] {
        let mouth = 3.0 - (0.51f64 * 0.51 - 0.25).sqrt();
        assert!(hold(&grid, (1.0, y), (0.1, 0.0), Body::Circle(0.51), 200).distance(Vec2::new(mouth, 2.5)) < 1e-6);
        assert_near(hold(&grid, (1.0, y), (0.1, 0.0), Body::Box(Vec2::new(1.0, 1.01)), 200), (2.5, y));
        // Exactly as wide, a circle finds its way in.
        assert_near(hold(&grid, (1.0, y), (0.1, 0.0), Body::Circle(0.5), 200), (6.5, 2.5));
    }
    assert!(!step(&grid, (1.0, 2.5), (5.0, 0.0), Body::Box(Vec2::new(1.0, 1.0))).blocked());
}

#[test]
fn nothing_slips_between_walls_that_touch_at_a_corner() {
    for drawing in [".# #.", ".3 7.", ".7 7.", ".3 3."] {
        let grid = grid(drawing);
        assert!(
            grid.is_open(Vec2::new(1.0, 1.0))
                && !grid.line_of_sight(Vec2::new(0.5, 0.5), Vec2::new(1.5, 1.5), 0.0).unwrap()
        );
        for body in [Body::Circle(0.0), Body::Circle(1e-12), Body::Circle(1e-9), Body::Box(Vec2::ZERO), BODIES[1]] {
            for length in [0.01, 0.25, 0.5, 1.0, 50.0] {
                let end = hold(&grid, (0.5, 0.5), (length, length), body, 200);
                assert!(end.x + end.y < 2.0, "{body:?} by {length} in {drawing} got to {end:?}");
            }
        }
    }
    assert!(hold(&grid(".# #."), (0.5, 1.0), (0.25, 0.0), BODIES[0], 9).x < 1.0);
}

#[test]
fn a_point_may_graze_a_wall_but_not_enter_a_seam() {
    let grid = grid("..... .##.. .##.. .....");
    assert_eq!(step(&grid, (0.0, 1.0), (5.0, 0.0), BODIES[0]).position, Vec2::new(5.0, 1.0));
    assert_eq!(step(&grid, (0.0, 2.0), (2.0, -2.0), BODIES[0]).position, Vec2::new(2.0, 0.0));
    assert_eq!(hold(&grid, (0.0, 2.0), (0.5, 0.0), BODIES[0], 9), Vec2::new(1.0, 2.0));
    assert_eq!(grid.raycast(Vec2::new(2.0, 0.0), Vec2::new(2.0, 4.0)).unwrap().unwrap().normal, Vec2::new(0.0, -1.0));
}

#[test]
fn the_very_next_move_and_ray_see_an_edit() {
    let mut grid = grid(".....");
    for (cell, end, hit) in [("#", 1.75, 2.0), (".", 4.75, 5.0), ("#", 1.75, 2.0)] {
        grid.set_rows(2, 0, &[cell]).unwrap();
        assert_eq!(step(&grid, (0.5, 0.5), (9.0, 0.0), Body::Circle(0.25)).position.x, end);
        assert_eq!(grid.raycast(Vec2::new(0.5, 0.5), Vec2::new(9.0, 0.5)).unwrap().unwrap().position.x, hit);
    }
}

#[test]
fn a_body_under_a_new_wall_goes_to_the_nearest_free_place_or_is_told_of_none() {
    let mut grid = grid("..... ..... .....");
    grid.set_rows(2, 0, &["#"; 3]).unwrap();
    let moved = step(&grid, (2.6, 1.5), (0.0, 0.25), Body::Circle(0.4));
    assert!(moved.displaced && !moved.stuck);
    assert_near(moved.position, (3.4, 1.75));

    grid.set_rows(0, 0, &["#.#.#"; 3]).unwrap();
    assert_near(step(&grid, (2.6, 0.1), (0.0, 0.0), Body::Circle(0.5)).position, (3.5, 0.5));
    let moved = step(&grid, (2.6, 1.5), (1.0, 0.0), Body::Circle(0.6));
    assert!(moved.stuck && moved.position == Vec2::new(2.6, 1.5));
    for far in [-50.0, -1e12, f64::MIN] {
        assert_eq!(step(&grid, (far, 1.5), (0.0, 0.0), BODIES[2]).position.x, 1.3);
    }
}

#[test]
fn contacts_give_the_place_the_normal_and_the_cell() {
    let moved = step(&grid("... ..# ..."), (0.5, 1.5), (3.0, 0.0), Body::Circle(0.25));
    let [contact] = moved.contacts() else { panic!("{moved:?}") };
    assert_eq!((contact.point, contact.normal), (Vec2::new(2.0, 1.5), Vec2::new(-1.0, 0.0)));
    assert_eq!((contact.column, contact.row, moved.moved), (2, 1, Vec2::new(1.25, 0.0)));
}

#[test]
fn a_full_push_gives_the_bits_that_keys_give_and_diagonals_are_no_faster() {
    let (steering, diagonal) = (Steering::default(), Steering::keys(true, false, false, true));
    assert!((diagonal.length() - 1.0).abs() < 1e-15 && diagonal.x == -diagonal.y);
    for axes in [(-1.0, 1.0), (-0.707_031_25, 0.707_153_3), (-3.0, 3.05)] {
        assert_eq!(steering.direction(axes.into()), diagonal);
    }
    for axes in [(0.1, 0.1), (f64::NAN, 1.0), (f64::INFINITY, 0.0)] {
        assert_eq!(steering.direction(axes.into()), Vec2::ZERO);
    }
    assert_near(steering.direction(Vec2::new(0.525, 0.0)), (0.5, 0.0));
    assert_eq!(Steering::keys(true, true, false, false), Vec2::ZERO);
}

#[test]
fn a_stuck_body_holds_back_no_smaller_one_and_is_freed_by_an_edit() {
    let mut grid = grid("#.#.# ..... #.#.# ..... #.#.#");
    let is_stuck = |grid: &Grid, body| step(grid, (2.5, 2.5), (0.0, 0.0), body).stuck;
    let (tall, wide) = (Body::Box(Vec2::new(1.0, 4.0)), Body::Box(Vec2::new(1.5, 1.5)));
    for _ in 0..2 {
        assert!(is_stuck(&grid, Body::Circle(0.71)) && is_stuck(&grid, wide));
        assert!(!is_stuck(&grid, Body::Circle(0.7)) && !is_stuck(&grid, tall));
    }
    assert_eq!(grid.nearest_place(Vec2::new(2.5, 2.5), Body::Circle(0.6), 0.1), None);
    assert!(!is_stuck(&grid, Body::Circle(0.6)));
    grid.set(2, 2, Cell::Open).unwrap();
    assert!(!is_stuck(&grid, wide) && grid.nearest_place(Vec2::ZERO, Body::Circle(0.71), f64::INFINITY).is_some());
}

#[test]
fn the_side_of_a_box_touches_a_triangle_at_its_tip() {
    let moved = step(&grid("... ... .1. ..."), (0.3, 2.2), (1.0, 0.0), Body::Box(Vec2::new(0.5, 1.0)));
    assert_eq!((moved.position, moved.contacts()[0].point), (Vec2::new(0.75, 2.2), Vec2::new(1.0, 2.0)));
}
