use ttang::geometry::{CellRect, Vec2};
use ttang::grid::{Body, Cell, Grid, GridLayout};
use ttang::nav::{Crowd, FlowField, Navigator};

use crate::scenes::{Dice, describe, drawn, rounds, shorter};

pub fn field(radius: f64, goals: &[Vec2]) -> FlowField {
    let mut field = FlowField::new(radius).unwrap();
    field.set_goals(goals).unwrap();
    field
}

/// Steps a crowd, checking that no body ever overlaps a wall.
fn run(grid: &Grid, field: &mut FlowField, positions: &mut [Vec2], steps: u32, distance: f64) {
    let (mut crowd, mut navigator) = (Crowd::default(), Navigator::default());
    for _ in 0..steps {
        crowd.step(&mut navigator, grid, field, positions, &[distance]).unwrap();
        assert!(positions.iter().all(|&position| grid.fits(position, Body::Circle(field.radius() * (1.0 - 1e-9)))));
    }
}

fn closest_pair(positions: &[Vec2]) -> f64 {
    let pairs = positions.iter().enumerate().flat_map(|(nth, a)| positions[..nth].iter().map(|&b| a.distance(b)));
    pairs.fold(f64::MAX, f64::min)
}

/// Two rooms with a door between them, and 200 bodies in the left one.
fn two_rooms(door: u32) -> (Grid, Vec<Vec2>) {
    let mut grid = Grid::new(60, 30, Cell::Open, GridLayout::default()).unwrap();
    grid.paint(CellRect::sized(22, 0, 2, 30), |_, _, _| Cell::Blocked);
    grid.paint(CellRect::sized(22, 14, 2, door), |_, _, _| Cell::Open);
    let positions =
        CellRect::sized(2, 5, 10, 20).positions().map(|(column, row)| grid.cell_center(column, row)).collect();
    (grid, positions)
}

#[test]
fn a_field_leads_to_a_goal_from_wherever_a_path_does() {
    for (seed, mut dice) in rounds(300) {
        let (walls, width) = (dice.between(0.0, 0.4), dice.between(2.5, 5.0));
        let grid = if dice.chance(0.2) { dice.tunnels(40, width) } else { dice.grid(18, 18, walls) };
        let any = dice.between(0.0, 1.2);
        let (radius, mut navigator) = (dice.pick(&[0.0, 0.5, any, any, any]) * shorter(&grid), Navigator::default());
        let goals: Vec<_> = (0..=dice.below(2)).filter_map(|_| dice.place(&grid, radius * 1.05)).collect();
        let (mut field, stride) = (field(radius, &goals), dice.pick(&[0.07, 0.4]) * shorter(&grid));
        for _ in 0..5 {
            let Some(start) = dice.place(&grid, radius * 1.05) else { break };
            let paths = goals.iter().map(|&goal| navigator.find_path(&grid, start, goal, radius).unwrap());
            let Some(length) = paths.filter(|path| path.reached).map(|path| path.length()).reduce(f64::min) else {
                assert_eq!(field.heading(&mut navigator, &grid, start), Ok(None), "seed {seed}");
                continue;
            };
            let (mut position, mut walked) = (start, 0.0);
            while goals.iter().all(|goal| goal.distance(position) > 1e-6 * stride) {
                let case = || {
                    format!(
                        "seed {seed}: radius {radius}, {start:?} to {goals:?}, at {position:?}\n{}",
                        describe(&grid)
                    )
                };
                let heading = field
                    .heading(&mut navigator, &grid, position)
                    .unwrap()
                    .unwrap_or_else(|| panic!("lost: {}", case()));
                walked += stride.min(heading.clear).max(stride / 100.0);
                assert!(walked < 1.4 * length + 3.0 * grid.cell_size().length(), "wandering: {}", case());
                position =
                    grid.move_circle(position, heading.direction * stride.min(heading.clear), radius).unwrap().position;
            }
        }
    }
}

#[test]
fn after_any_edits_and_moves_a_field_equals_a_new_one() {
    for (seed, mut dice) in rounds(8) {
        let (mut grid, mut navigator) = (dice.grid(150, 60, 0.05), Navigator::default());
        let (radius, mut goals) = (dice.between(0.0, 0.9) * shorter(&grid), [dice.point(&grid)]);
        let mut kept = field(radius, &goals);
        for _ in 0..15 {
            if dice.chance(0.5) {
                dice.edit(&mut grid, 0.4);
            }
            goals[0] += grid.cell_size() * dice.pick(&[0.0, 0.05, -0.2]);
            kept.set_goals(&goals).unwrap();
            let point = goals[0] + (dice.point(&grid) - goals[0]) * dice.between(0.0, 1.0);
            let fresh = field(radius, &goals).heading(&mut navigator, &grid, point);
            assert_eq!(kept.heading(&mut navigator, &grid, point), fresh, "seed {seed}");
        }
    }
}

#[test]
fn a_field_measures_the_way_as_a_cell_path_does_where_only_centres_fit() {
    for (seed, mut dice) in rounds(20) {
        // Pillars on odd cells leave corridors one cell wide, with no diagonal step in either kind of search.
        let mut grid = Grid::new(91, 71, Cell::Open, GridLayout::default()).unwrap();
        let is_wall = |dice: &mut Dice, column: i32, row: i32| column & row & 1 == 1 || dice.chance(0.1);
        grid.paint(
            grid.region(),
            |column, row, open| if is_wall(&mut dice, column, row) { Cell::Blocked } else { open },
        );
        let (goal, mut navigator) = (dice.cell(&grid), Navigator::default());
        let mut field = field(0.5, &[grid.cell_center(goal.0, goal.1)]);
        for from in (0..30).map(|_| dice.cell(&grid)).filter(|_| grid.get(goal.0, goal.1) == Cell::Open) {
            let wanted = navigator.find_cell_path(&grid, from, goal).map(|path| path.length);
            let found = field.heading(&mut navigator, &grid, grid.cell_center(from.0, from.1)).unwrap();
            assert_eq!(found.map(|heading| heading.distance), wanted, "seed {seed}: {from:?} to {goal:?}");
        }
    }
}

#[test]
fn a_field_spreads_only_as_far_as_it_is_asked() {
    let mut grid = Grid::new(4096, 4096, Cell::Open, GridLayout::default()).unwrap();
    grid.paint(
        CellRect::sized(9, 9, 3, 3),
        |column, row, open| if (column, row) == (10, 10) { open } else { Cell::Blocked },
    );
    let (mut navigator, mut field) = (Navigator::default(), field(0.4, &[Vec2::new(2000.0, 2000.0)]));
    let heading = field.heading(&mut navigator, &grid, Vec2::new(2030.0, 2040.0)).unwrap().unwrap();
    assert!(heading.direction.distance(Vec2::new(-0.6, -0.8)) < 1e-9 && (50.0..55.0).contains(&heading.distance));
    assert_eq!(field.heading(&mut navigator, &grid, Vec2::new(10.5, 10.5)), Ok(None));
    assert!(navigator.bytes() < 1 << 20);
}

#[test]
fn a_lone_body_gets_to_a_goal_from_wherever_a_path_does() {
    // Seed 6029 has a gap of exactly the body's width beside a half cell.
    for (seed, mut dice) in rounds(400).chain([(6029, Dice::new(6029))]) {
        let (walls, width, (columns, rows)) =
            (dice.between(0.0, 0.3), dice.between(2.5, 5.0), dice.pick(&[(18, 18), (18, 18), (150, 14), (16, 230)]));
        let grid = if dice.chance(0.2) { dice.tunnels(60, width) } else { dice.grid(columns, rows, walls) };
        let any = dice.between(0.0, 1.2);
        let (radius, mut navigator) = (dice.pick(&[0.0, 0.3, 0.5, any, any]) * shorter(&grid), Navigator::default());
        let goals: Vec<_> = (0..=dice.below(2)).filter_map(|_| dice.place(&grid, radius * 1.05)).collect();
        let (mut field, stride) = (field(radius, &goals), dice.pick(&[0.07, 0.4]) * shorter(&grid));
        for _ in 0..3 {
            let Some(start) = dice.place(&grid, radius * 1.05) else { break };
            let paths = goals.iter().map(|&goal| navigator.find_path(&grid, start, goal, radius).unwrap());
            let length = paths.filter(|path| path.reached).map(|path| path.length()).reduce(f64::min);
            let (mut crowd, mut position, mut walked) = (Crowd::default(), [start], 0.0);
            while goals.iter().all(|goal| goal.distance(position[0]) > 1e-6 * stride) {
                let before = position[0];
                crowd.step(&mut navigator, &grid, &mut field, &mut position, &[stride]).unwrap();
                let Some(length) = length else {
                    assert_eq!(position, [start], "seed {seed}");
                    break;
                };
                walked += before.distance(position[0]).max(stride / 10.0);
                assert!(
                    walked < 1.4 * length + 3.0 * grid.cell_size().length(),
                    "seed {seed}: radius {radius}, {start:?} to {goals:?}, {walked} for {length}, at {position:?}"
                );
            }
        }
    }
}

#[test]
fn after_any_edits_and_moves_a_crowd_steps_as_a_new_one_does_and_stays_out_of_walls() {
    for (seed, mut dice) in rounds(24) {
        let ((columns, rows), walls) = (dice.pick(&[(40, 40), (130, 30), (420, 12)]), dice.between(0.0, 0.15));
        let (mut grid, mut navigator) = (dice.grid(columns, rows, walls), Navigator::default());
        let (radius, distance) = (dice.between(0.05, 0.7) * shorter(&grid), dice.between(0.0, 0.6) * shorter(&grid));
        let mut goals: Vec<_> = (0..dice.pick(&[1, 1, 2, 20])).map(|_| dice.point(&grid)).collect();
        let mut positions: Vec<_> = (0..400).filter_map(|_| dice.place(&grid, radius)).collect();
        let (mut kept, mut crowd) = (field(radius, &goals), Crowd::default());
        for _ in 0..25 {
            if dice.chance(0.2) {
                dice.edit(&mut grid, 0.4);
            }
            goals[0] += grid.cell_size() * dice.pick(&[0.0, 0.05, -0.7, 1.0]);
            goals.truncate(goals.len().max(2) - usize::from(dice.chance(0.3)));
            kept.set_goals(&goals).unwrap();
            let mut fresh = positions.clone();
            run(&grid, &mut field(radius, &goals), &mut fresh, 1, distance);
            crowd.step(&mut navigator, &grid, &mut kept, &mut positions, &[distance]).unwrap();
            assert!(positions == fresh, "seed {seed}");
        }
    }
}

#[test]
fn a_body_sets_off_from_any_distance() {
    let grid = Grid::new(120, 14, Cell::Open, GridLayout::default()).unwrap();
    let (goal, mut navigator) = (Vec2::new(1.0, 1.0), Navigator::default());
    for (x, y) in CellRect::sized(40, 2, 16, 24).positions() {
        let start = Vec2::new(f64::from(x), f64::from(y)) / 2.0 + Vec2::new(0.2, 0.2);
        let mut position = [start];
        Crowd::default().step(&mut navigator, &grid, &mut field(0.3, &[goal]), &mut position, &[0.1]).unwrap();
        assert!(position[0].distance(goal) < start.distance(goal) - 0.08, "from {start:?}");
    }
}

#[test]
fn every_overlap_is_felt_however_far_from_the_origin() {
    let grid = Grid::new(4096, 64, Cell::Open, GridLayout::default()).unwrap();
    for (seed, mut dice) in rounds(40) {
        let (radius, count) = (dice.pick(&[0.02, 0.3, 1.0]), dice.pick(&[5, 30, 300]));
        let (corner, side) = (Vec2::new(dice.between(3.0, 4000.0), 3.0), 3.0 * radius * f64::from(count).sqrt());
        let start: Vec<_> =
            (0..count).map(|_| corner + Vec2::new(dice.between(0.0, side), dice.between(0.0, side))).collect();
        let mut positions = start.clone();
        run(&grid, &mut field(radius, &[]), &mut positions, 1, 0.0);
        for (&own, &moved) in start.iter().zip(&positions) {
            let others = start.iter().filter(|&&other| other != own);
            let push = others.fold(Vec2::ZERO, |push, &other| {
                push + (own - other) * (0.3 * (2.3 * radius / own.distance(other) - 1.0).max(0.0))
            });
            let push = push * (1.15 * radius / push.length()).min(1.0);
            assert!(moved.distance(own + push) < 0.02 * radius, "seed {seed}: {own:?} to {moved:?}, not by {push:?}");
        }
    }
}

#[test]
fn a_crowd_gets_through_a_door_and_keeps_apart() {
    for (door, radius, distance) in [(1, 0.3, 0.1), (1, 0.5, 0.1), (2, 0.45, 0.05), (3, 0.4, 0.5)] {
        let (grid, mut positions) = two_rooms(door);
        let (mut field, mut closest, mut walked) = (field(radius, &[Vec2::new(45.0, 15.0)]), f64::MAX, 0.0);
        while positions.iter().any(|position| position.x < 24.0) {
            run(&grid, &mut field, &mut positions, 50, distance);
            (closest, walked) = (closest.min(closest_pair(&positions)), walked + 50.0 * distance);
            assert!(walked < 800.0, "a door of {door} is jammed at radius {radius}");
        }
        assert!(closest > 0.7 * 2.0 * radius, "{closest} apart in the crush at radius {radius}");
        run(&grid, &mut field, &mut positions, (40.0 / distance) as u32, distance);
        assert!(closest_pair(&positions) > 0.85 * 2.0 * radius, "{} apart at rest", closest_pair(&positions));
    }
}

/// tests/node/paths.test.mjs plays the same chase in WebAssembly.
#[test]
fn the_scripted_chase_has_its_pinned_hash() {
    let (mut grid, mut field) = (Grid::new(200, 30, Cell::Open, GridLayout::default()).unwrap(), field(0.3, &[]));
    let mut positions: Vec<_> =
        (0..400).map(|nth| Vec2::new(f64::from(nth % 25) * 0.5 + 2.0, f64::from(nth / 25) + 5.5)).collect();
    for step in 0..150 {
        grid.set(16 + step % 2, step * 7 % 30, if step % 5 == 0 { Cell::Open } else { Cell::Blocked }).unwrap();
        field.set_goals(&[Vec2::new(50.0 - f64::from(step) / 5.0, 15.0)]).unwrap();
        run(&grid, &mut field, &mut positions, 1, 0.2);
    }
    let words: &[u32] = bytemuck::cast_slice(&positions);
    assert_eq!(
        words.iter().fold(0_u32, |hash, &word| (hash ^ word).wrapping_mul(16_777_619).rotate_left(5)),
        914_739_638
    );
}

#[test]
fn a_crowd_does_not_press_a_body_through_a_wall() {
    let (grid, mut positions) = two_rooms(0);
    let (pressed, mut field) = (Vec2::new(21.6, 15.0), field(0.4, &[Vec2::new(21.9, 15.0)]));
    positions.push(pressed);
    run(&grid, &mut field, &mut positions, 150, 1.5);
    assert!(positions.iter().all(|position| position.x <= 21.6 + 1e-9 && position.distance(pressed) < 14.0));
}

#[test]
fn bodies_in_one_place_spread_out() {
    let (grid, mut positions) = two_rooms(0);
    positions.fill(Vec2::new(10.0, 15.0));
    run(&grid, &mut field(0.3, &[]), &mut positions, 200, 0.1);
    assert!(closest_pair(&positions) > 0.55, "{}", closest_pair(&positions));
}

#[test]
fn bad_input_moves_nothing() {
    let (grid, [start, goal]) = drawn("A..B");
    let mut positions = [start, Vec2::new(f64::NAN, 0.0)];
    let mut step = |count: usize, distances: &[f64]| {
        let (mut navigator, mut field) = (Navigator::default(), field(0.3, &[goal]));
        Crowd::default()
            .step(&mut navigator, &grid, &mut field, &mut positions[..count], distances)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(step(2, &[1.0]), "a position must be finite, not NaN");
    assert_eq!(step(1, &[-1.0]), "a distance must be a finite number, 0 or more, not -1");
    assert_eq!(step(1, &[1.0, 1.0]), "there are 1 positions but 2 distances");
    assert_eq!(positions[0], start);
}
