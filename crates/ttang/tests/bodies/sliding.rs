//! Move and slide on every ground. A grid is moved over both by its own mover and by the one that any ground has.

use ttang::body::{move_and_slide, move_nudged};
use ttang::geometry::Vec2;
use ttang::grid::{Cell, Grid, GridLayout};
use ttang::query::{Body, Edges, Ground, Movement};
use ttang::terrain::{Landscape, Mask, Terrain};

use crate::scenes::{Dice, grid, heading, random, rubble, terrain};

type Mover<'a> = &'a dyn Fn(Vec2, Vec2, Body) -> Movement;

/// Runs a check on the same cells, 16 units a side, with each mover.
fn on_every_ground(columns: u32, rows: u32, is_wall: impl Fn(i32, i32) -> bool, mut check: impl FnMut(&str, Mover)) {
    let mut grid = Grid::new(columns, rows, Cell::Open, GridLayout::square(16.0)).unwrap();
    grid.paint(grid.region(), |x, y, _| if is_wall(x, y) { Cell::Blocked } else { Cell::Open });
    let mut bitmap = terrain(16 * columns, 16 * rows, |x, y| is_wall(x / 16, y / 16));
    bitmap.set_edges(Edges::SOLID);
    check("grid", &|from, delta, body| grid.move_body(from, delta, body).unwrap());
    check("sweeps", &|from, delta, body| move_and_slide(&grid, from, delta, body));
    check("terrain", &|from, delta, body| bitmap.move_body(from, delta, body).unwrap());
}

fn either(round: bool, size: f64) -> Body {
    if round { Body::Circle(size / 2.0) } else { Body::Box(Vec2::new(size, size)) }
}

#[test]
fn a_body_pushed_steeply_along_a_wall_goes_into_a_door_that_it_fits() {
    for (swap, flip_x, flip_y) in (0..8).map(|way| (way & 1 != 0, way & 2 != 0, way & 4 != 0)) {
        let turn = |at: Vec2| {
            let at = Vec2::new(if flip_x { -at.x } else { at.x }, if flip_y { -at.y } else { at.y });
            if swap { Vec2::new(at.y, at.x) } else { at }
        };
        let middle = Vec2::new(120.0, 120.0);
        // Seen from the middle of the map, the wall begins half a cell down, and its door is straight below.
        let is_wall = |x: i32, y: i32| {
            let at = Vec2::new((x - 7).into(), (y - 7).into());
            at.dot(turn(Vec2::new(0.0, 1.0))) > 0.0 && at.dot(turn(Vec2::new(1.0, 0.0))) != 0.0
        };
        on_every_ground(15, 15, is_wall, |name, mover| {
            let mut dice = Dice::new(20);
            for round in 0..120 {
                let size = [16.0, 16.0, 15.9, 15.0, 9.0, 4.0][round % 6];
                let (body, is_round_number) = (either(round % 12 < 6, size), dice.chance(0.4));
                let (x, step) =
                    (dice.between(-100.0, -16.0), [0.7, 3.0, 12.0, 40.0, 300.0][round % 5] * dice.between(0.5, 1.5));
                let (x, delta) = match is_round_number {
                    true => ((x / step.ceil()).floor() * step.ceil(), Vec2::new(step.ceil(), step.ceil())),
                    false => (x, heading(dice.between(45.0, 80.0)) * step),
                };
                let start = middle + turn(Vec2::new(x, 8.0 - size / 2.0));
                let end = (0..(150.0 / delta.x) as u32 + 30).fold(start, |at, _| mover(at, turn(delta), body).position);
                let depth = (end - middle).dot(turn(Vec2::new(0.0, 1.0)));
                assert!(depth > 24.0, "{name}: {body:?} from {x} by {delta:?} got to {:?}", end - middle);
            }
        });
    }
}

#[test]
fn a_body_keeps_its_speed_past_seams_and_past_a_door_that_is_too_narrow() {
    on_every_ground(
        30,
        4,
        |x, y| y > 1 && x != 20,
        |name, mover| {
            for (body, push) in [
                (either(false, 16.01), 9.0),
                (either(false, 30.0), 3.0),
                (either(true, 12.0), 50.0),
                (Body::POINT, 1.0),
            ] {
                let mut at = Vec2::new(20.0, 32.0 - body.reach().y);
                while at.x < if matches!(body, Body::Box(_)) { 440.0 } else { 310.0 } {
                    let moved = mover(at, Vec2::new(2.0, push), body);
                    assert!(
                        moved.moved.distance(Vec2::new(2.0, 0.0)) < 1e-4 && !moved.displaced,
                        "{name}: {body:?} {moved:?}"
                    );
                    at = moved.position;
                }
            }
        },
    );
}

#[test]
fn the_mover_of_any_ground_ends_where_a_grid_s_own_does() {
    let (mut dice, mut blocked, mut apart) = (Dice::new(21), 0, 0);
    for round in 0..200 {
        let grid = rubble(&mut dice, 0.25);
        let cell = grid.cell_size().x.min(grid.cell_size().y);
        let (body, mut delta) = (either(round % 2 == 0, cell * dice.between(0.2, 1.5)), Vec2::ZERO);
        let mut at = grid.origin() + grid.cell_size() * dice.between(0.0, 10.0);
        for step in 0..150 {
            if step % 15 == 0 {
                delta = heading(dice.between(0.0, 360.0)) * cell * [0.05, 0.3, 2.0][round % 3];
            }
            let (own, general) = (grid.move_body(at, delta, body).unwrap(), move_and_slide(&grid, at, delta, body));
            assert!(grid.fits(general.position, body) || general.stuck, "{body:?} from {at:?} by {delta:?}");
            assert!(step == 0 || !general.displaced);
            blocked += u32::from(own.blocked());
            apart += u32::from(own.position.distance(general.position) > 1e-6 * cell || own.flags() != general.flags());
            at = general.position;
        }
    }
    assert!(blocked > 10_000 && apart == 0, "{apart} of {blocked}");
}

#[test]
fn on_a_terrain_s_slope_a_body_keeps_over_half_of_its_true_speed() {
    let (mut dice, mut slowest, mut fastest) = (Dice::new(22), f64::MAX, 0.0f64);
    for round in 0..120 {
        let (angle, middle) = (dice.between(0.0, 360.0), Vec2::new(100.0, 100.0));
        let normal = heading(angle);
        let ground =
            terrain(200, 200, |x, y| (Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5) - middle).dot(normal) < 0.0);
        for case in 0..6 {
            let body = either(case % 2 == 0, [6.0, 6.0, 9.5, 24.0][round % 4]);
            let off = [20.0, -20.0, dice.between(-88.0, 88.0)][case / 2];
            let off = off.abs().max(20.0).copysign(off);
            let delta = heading(angle + 180.0 + off) * [0.1, 0.5, 2.0, 7.0, 25.0][round % 5];
            let along = normal.perp() * normal.cross(delta);
            let start = ground.first_hit(middle + normal * 30.0, middle, body).unwrap().position;
            let steps = (40.0 / along.length()).ceil();
            let end = (0..steps as u32).fold(start, |at, _| ground.move_body(at, delta, body).unwrap().position);
            let share = (end - start).dot(along) / along.length_squared() / steps;
            assert!(ground.fits(end, body) && share > 0.5, "{share} for {body:?} by {delta:?}, {off}° off {angle}°");
            (slowest, fastest) = (slowest.min(share), fastest.max(share));
        }
    }
    assert!(fastest < 1.5, "from {slowest} to {fastest}");
}

/// Holds a direction until the body keeps the very same bits. A push almost square to a wall may still be creeping on.
fn check_rests(ground: &Terrain, start: Vec2, delta: Vec2, body: Body, story: &str) {
    let mut path = vec![start];
    while path.len() < 2500 {
        let at = path[path.len() - 1];
        let moved = ground.move_body(at, delta, body).unwrap();
        assert!(ground.fits(moved.position, body) && !moved.displaced, "{story}: {body:?} from {at:?} by {delta:?}");
        if moved.position == at {
            return;
        }
        path.push(moved.position);
    }
    let last = &path[2200..];
    let length: f64 = last.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    assert!(last[0].distance(last[299]) > length / 2.0, "{story}: {body:?} by {delta:?} shakes: {:?}", &last[..8]);
}

#[test]
fn held_into_a_terrain_s_corner_of_any_angle_a_body_comes_to_rest() {
    let mut dice = Dice::new(23);
    for round in 0..300 {
        let (angle, half, middle) = (dice.between(0.0, 360.0), dice.between(15.0, 85.0), Vec2::new(50.0, 50.0));
        let sides = [heading(angle + 90.0 - half), heading(angle - 90.0 + half)];
        let is_solid = |at: Vec2| sides.iter().any(|side| (at - middle).dot(*side) > 0.0);
        let mut ground = terrain(100, 100, |x, y| is_solid(Vec2::new(x.into(), y.into())));
        ground.set_edges(Edges::SOLID);
        for case in 0..4 {
            let body = either(case % 2 == 0, dice.between(4.0, 12.0));
            let start = ground.nearest_place(middle - heading(angle) * 30.0, body, f64::INFINITY).unwrap();
            let delta = heading(angle + dice.between(-1.0, 1.0) * (90.0 - half)) * [0.3, 1.0, 4.0][round % 3];
            check_rests(&ground, start, delta, body, &format!("{half}° each side of {angle}°"));
        }
    }
}

#[test]
fn among_hills_and_craters_a_held_direction_comes_to_rest() {
    let mut dice = Dice::new(24);
    for seed in 0..30 {
        let mut ground = Terrain::from(Mask::generate(200, 125, &Landscape { seed, ..Landscape::default() }).unwrap());
        ground.set_edges(Edges::SOLID);
        for round in 0..30 {
            ground.carve_circle(dice.point(&ground, 0.0), dice.between(4.0, 16.0)).unwrap();
            let body = either(round % 2 == 0, dice.between(4.0, 14.0));
            let start = ground.nearest_place(dice.point(&ground, 0.0), body, f64::INFINITY).unwrap();
            let delta = heading(dice.between(0.0, 360.0)) * [0.4, 1.5, 5.0][round % 3];
            check_rests(&ground, start, delta, body, &format!("seed {seed}"));
        }
    }
}

#[test]
fn no_move_on_a_terrain_overlaps_it_or_crosses_a_thin_wall() {
    let mut dice = Dice::new(25);
    for round in 0..200 {
        let mut ground = if round % 4 == 0 { random(&mut dice) } else { terrain(80, 80, |x, y| x == y) };
        ground.set_edges(Edges::SOLID);
        let body = either(round % 3 == 0, [0.0, 0.4, 5.0, 7.0, 12.0][round % 5]);
        let mut at = ground.move_body(Vec2::new(60.0, 20.0), Vec2::ZERO, body).unwrap().position;
        for step in 0..40 {
            let delta = heading(dice.between(0.0, 360.0)) * [0.5, 6.0, 90.0, 1e9, 1e300][step % 5];
            let moved = ground.move_body(at, delta, body).unwrap();
            assert!(
                moved.stuck || (ground.fits(moved.position, body) && !moved.displaced),
                "{body:?} {at:?} {delta:?}"
            );
            at = moved.position;
            assert!(round % 4 == 0 || at.x > at.y, "{body:?} got to {at:?}");
        }
    }
}

#[test]
fn a_nudge_takes_a_box_round_a_corner_that_it_barely_clips() {
    let cells = grid("..... ..... ##.## ##.##", 16.0);
    let bitmap = terrain(80, 64, |x, y| y >= 32 && x / 16 != 2);
    for ground in [&cells as &dyn Ground, &bitmap] {
        for (width, x, lean, passes) in [
            (16.0, 36.0, 0.0, true),
            (16.0, 43.5, 0.3, true),
            (12.0, 34.0, -0.2, true),
            (16.0, 35.9, 0.0, false),
            (16.1, 39.0, 0.0, false),
        ] {
            let (mut at, size, delta) = (Vec2::new(x, 26.0), Vec2::new(width, 12.0), Vec2::new(lean, 1.5));
            for _ in 0..20 {
                let moved = move_nudged(ground, at, delta, size, 4.0).unwrap();
                assert!(moved.moved.length() <= delta.length() + 1e-9 && ground.fits(moved.position, Body::Box(size)));
                at = moved.position;
            }
            assert!(if passes { at.y > 45.0 } else { at == Vec2::new(x, 26.0) }, "{width} from {x}: {at:?}");
        }
    }
}
