//! Flow fields after edits, under a budget, and among costs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ttang::geometry::{CellRect, Vec2};
use ttang::grid::{Body, Cell, CellKind, Grid, GridLayout, Legend};
use ttang::nav::{Crowd, FlowField, Navigator};
use ttang::query::Ground;

use crate::crowds::field;
use crate::grounds::{ALL, Scene};
use crate::sampled::cases;
use crate::scenes::{Dice, describe, rounds, shorter};

fn legend(costs: [f64; 3]) -> Legend {
    Legend::new(['a', 'b', 'c'].into_iter().zip(costs.map(|cost| CellKind { cost, ..CellKind::default() }))).unwrap()
}

/// Gives a cost to about `share` of the open cells in a rectangle.
fn stain(dice: &mut Dice, grid: &mut Grid, most: i32, share: f64) {
    let ((column, row), symbol) = (dice.cell(grid), dice.pick(&['a', 'b', 'c', '.']));
    for (column, row) in
        CellRect::sized(column, row, 1 + dice.below(most) as u32, 1 + dice.below(most) as u32).positions()
    {
        if grid.get(column, row) == Cell::Open && dice.chance(share) {
            grid.set_symbol(column, row, symbol).unwrap();
        }
    }
}

fn add_costs(dice: &mut Dice, grid: &mut Grid) {
    grid.set_legend(legend(dice.pick(&[[2.0, 4.0, 10.0], [0.5, 1.3, 3.0], [0.1, 7.0, 300.0]])));
    let share = dice.pick(&[1.0, 1.0, 0.4]);
    (0..grid.columns() * grid.rows() / 40).for_each(|_| stain(dice, grid, 9, share));
}

/// The slow twin: Dijkstra's search between the centres of cells, row by row.
fn cell_costs(grid: &Grid, goal: (i32, i32)) -> Vec<f64> {
    let (mut costs, mut open) = (vec![f64::INFINITY; grid.cells().len()], BinaryHeap::from([(Reverse(0), goal)]));
    while let Some((Reverse(bits), (x, y))) = open.pop() {
        let (known, cost) = (&mut costs[(y * grid.columns() as i32 + x) as usize], f64::from_bits(bits));
        if cost < *known {
            *known = cost;
            for (to_x, to_y) in CellRect::sized(x - 1, y - 1, 3, 3).positions() {
                if [(to_x, to_y), (x, to_y), (to_x, y)].iter().all(|&(x, y)| grid.get(x, y) == Cell::Open) {
                    let mean = (grid.kind(x, y).cost + grid.kind(to_x, to_y).cost) / 2.0;
                    let length = grid.cell_center(x, y).distance(grid.cell_center(to_x, to_y));
                    open.push((Reverse((cost + mean * length).to_bits()), (to_x, to_y)));
                }
            }
        }
    }
    costs
}

#[test]
fn a_repaired_field_equals_a_new_one() {
    let mut headings = 0;
    for (seed, mut dice) in rounds(24) {
        let (walls, mut navigator) = (dice.pick(&[0.0, 0.05, 0.15, 0.3]), Navigator::default());
        let mut grid = dice.grid(100, 70, walls);
        if seed % 2 == 1 {
            add_costs(&mut dice, &mut grid);
        }
        let radius = dice.pick(&[0.0, 0.3, 0.45, 0.5, 0.6, 0.8]) * shorter(&grid);
        let goals: Vec<_> = (0..dice.pick(&[1, 1, 3])).map(|_| dice.point(&grid)).collect();
        let mut kept = field(radius, &goals);
        for round in 0..20 {
            for _ in 0..dice.pick(&[1, 1, 3]) {
                let ((column, row), wall) = (dice.cell(&grid), dice.wall(0.4));
                match dice.below(8) {
                    0 => dice.edit(&mut grid, 0.4),
                    1..4 if seed % 2 == 1 => stain(&mut dice, &mut grid, 4, 1.0),
                    _ => grid
                        .set(column, row, if grid.get(column, row) == Cell::Open { wall } else { Cell::Open })
                        .unwrap(),
                }
            }
            // An edit may come while the last one is half repaired.
            if dice.chance(0.3) {
                kept.set_budget(Some(dice.pick(&[1, 20, 300])));
                kept.heading(&mut navigator, &grid, dice.point(&grid)).unwrap();
                kept.set_budget(None);
                continue;
            }
            let mut fresh = field(radius, &goals);
            for _ in 0..dice.pick(&[1, 200]) {
                let point = dice.point(&grid);
                let wanted = fresh.heading(&mut navigator, &grid, point).unwrap();
                assert_eq!(
                    kept.heading(&mut navigator, &grid, point),
                    Ok(wanted),
                    "seed {seed}, round {round}, {point:?}"
                );
                headings += usize::from(wanted.is_some());
            }
        }
    }
    assert!(headings > 10_000, "{headings}");
}

#[test]
fn a_repaired_field_equals_a_new_one_on_every_ground() {
    let mut headings = 0;
    for (kind, case, mut dice) in cases(&ALL, 3) {
        let ((mut scene, radius), mut navigator) = (Scene::random(kind, &mut dice, 80.0), Navigator::default());
        let goal = dice.point(&scene.twin);
        let mut kept = field(radius, &[goal]);
        for _ in 0..8 {
            scene.edit(&mut dice, radius);
            let (mut fresh, points) = (field(radius, &[goal]), [(); 40].map(|()| dice.point(&scene.twin)));
            scene.with(|ground| {
                for point in points {
                    let wanted = fresh.heading(&mut navigator, ground, point).unwrap();
                    assert_eq!(kept.heading(&mut navigator, ground, point), Ok(wanted), "{case}");
                    headings += usize::from(wanted.is_some());
                }
            });
        }
    }
    assert!(headings > 500, "{headings}");
}

/// The calls that it takes to answer, each within a budget.
fn calls_to_answer(field: &mut FlowField, navigator: &mut Navigator, grid: &Grid, point: Vec2) -> usize {
    let answers = |_: &usize| field.heading(navigator, grid, point).unwrap().is_some() || !field.is_behind();
    (1..100_000).find(answers).expect("every call gets further")
}

#[test]
fn a_repair_takes_a_small_part_of_the_work_of_spreading() {
    let mut dice = Dice::new(1);
    let mut grid = Grid::new(300, 300, Cell::Open, GridLayout::default()).unwrap();
    grid.paint(CellRect::sized(2, 2, 296, 296), |_, _, open| if dice.chance(0.2) { Cell::Blocked } else { open });
    let (mut navigator, mut field, far) =
        (Navigator::default(), field(0.3, &[Vec2::new(1.0, 1.0)]), Vec2::new(299.0, 299.0));
    field.set_budget(Some(200));
    let spreading = calls_to_answer(&mut field, &mut navigator, &grid, far);
    let mut repairing = 0;
    for _ in 0..40 {
        let (column, row) = (4 + dice.below(290), 4 + dice.below(290));
        grid.set(column, row, if grid.get(column, row) == Cell::Open { Cell::Blocked } else { Cell::Open }).unwrap();
        repairing += calls_to_answer(&mut field, &mut navigator, &grid, far);
    }
    assert!(
        spreading > 100 && repairing < 40 * spreading / 20,
        "{repairing} calls for 40 edits, and {spreading} to spread"
    );
}

#[test]
fn a_budget_changes_only_when_an_answer_comes() {
    for (seed, mut dice) in rounds(12) {
        let mut grid = dice.grid(90, 70, 0.1);
        if seed % 2 == 1 {
            add_costs(&mut dice, &mut grid);
        }
        let (radius, goals) = (dice.between(0.0, 0.7) * shorter(&grid), [dice.point(&grid), dice.point(&grid)]);
        let (mut slow, mut quick, mut navigator) = (field(radius, &goals), field(radius, &goals), Navigator::default());
        slow.set_budget(Some(dice.pick(&[0, 50, 1000])));
        for _ in 0..10 {
            let point = dice.point(&grid);
            calls_to_answer(&mut slow, &mut navigator, &grid, point);
            assert_eq!(
                slow.heading(&mut navigator, &grid, point),
                quick.heading(&mut navigator, &grid, point),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_crowd_on_a_small_budget_catches_a_goal_that_keeps_moving() {
    let mut grid = Grid::new(120, 40, Cell::Open, GridLayout::default()).unwrap();
    grid.paint(CellRect::sized(60, 0, 2, 34), |_, _, _| Cell::Blocked);
    let mut positions: Vec<_> =
        CellRect::sized(100, 5, 5, 5).positions().map(|(x, y)| grid.cell_center(x, y)).collect();
    let (mut navigator, mut field, mut crowd, mut waits) = (Navigator::default(), field(0.3, &[]), Crowd::default(), 0);
    field.set_budget(Some(300));
    let caught = (0..5000).any(|step| {
        let goal = Vec2::new(5.0, 5.0 + f64::from((step % 100 - 50_i32).abs()) / 5.0);
        field.set_goals(&[goal]).unwrap();
        crowd.step(&mut navigator, &grid, &mut field, &mut positions, &[0.3]).unwrap();
        waits += usize::from(field.is_behind());
        assert!(positions.iter().all(|&position| grid.fits(position, Body::Circle(0.299))));
        positions.iter().all(|position| position.distance(goal) < 8.0)
    });
    assert!(caught && waits > 10, "{waits} waits, {positions:?}");
}

#[test]
fn among_costs_the_way_is_no_dearer_than_the_cheapest_between_cells() {
    let (mut walks, mut as_promised) = (0, 0);
    for (seed, mut dice) in rounds(60) {
        let walls = dice.pick(&[0.0, 0.1, 0.25]);
        let mut grid = dice.grid(45, 20, walls);
        add_costs(&mut dice, &mut grid);
        let (goal, radius, stride) = (dice.cell(&grid), dice.between(0.0, 0.5) * shorter(&grid), 0.15 * shorter(&grid));
        if grid.get(goal.0, goal.1) != Cell::Open {
            continue;
        }
        let (costs, goal) = (cell_costs(&grid, goal), grid.cell_center(goal.0, goal.1));
        let (mut navigator, mut field, mut crowd) = (Navigator::default(), field(radius, &[goal]), Crowd::default());
        for (column, row) in [(); 4].map(|()| dice.cell(&grid)) {
            let (start, most) = (grid.cell_center(column, row), costs[(row * 45 + column) as usize]);
            if !most.is_finite() {
                continue;
            }
            let case = format!("seed {seed}: radius {radius}, {start:?} to {goal:?} for {most}\n{}", describe(&grid));
            let promised = field.heading(&mut navigator, &grid, start).unwrap().expect(&case).distance;
            assert!(promised <= 1.02 * most, "{promised} is promised: {case}");
            for in_crowd in [false, true] {
                let (mut position, mut paid) = ([start], 0.0);
                let arrives = (0..20_000).any(|_| {
                    let from = position[0];
                    if in_crowd {
                        crowd.step(&mut navigator, &grid, &mut field, &mut position, &[stride]).unwrap();
                    } else {
                        let heading = field.heading(&mut navigator, &grid, from).unwrap().expect(&case);
                        position[0] += heading.direction * heading.clear.min(stride);
                    }
                    paid += grid.way_cost(from, position[0]);
                    position[0].distance(goal) < 1e-6 * stride
                });
                assert!(arrives, "stuck at {position:?}, in a crowd {in_crowd}: {case}");
                // A crowd steers once a lattice square, so it may set out by the wrong side, or graze dear ground.
                let graze = if in_crowd {
                    stride * grid.cost_range().1 / 4.0 + 4.0 * stride * grid.cost_at(start)
                } else {
                    0.0
                };
                assert!(paid <= 1.1 * promised + graze, "{paid} for {promised}, in a crowd {in_crowd}: {case}");
                as_promised += usize::from(paid >= 0.85 * promised);
            }
            walks += 1;
        }
    }
    assert!(walks > 100 && as_promised > 2 * walks * 9 / 10, "{as_promised} of twice {walks}");
}

#[test]
fn a_crowd_keeps_to_its_road_until_the_swamp_is_drained() {
    let mut grid = Grid::new(60, 40, Cell::Open, GridLayout::square(16.0)).unwrap();
    grid.set_legend(legend([8.0; 3]));
    let swamp = CellRect::sized(15, 0, 30, 30);
    let (mut navigator, mut field, mut crowd) =
        (Navigator::default(), field(4.0, &[Vec2::new(900.0, 80.0)]), Crowd::default());
    for symbol in ['a', '.'] {
        swamp.positions().for_each(|(column, row)| grid.set_symbol(column, row, symbol).unwrap());
        let mut positions: Vec<_> =
            CellRect::sized(2, 2, 5, 6).positions().map(|(x, y)| grid.cell_center(x, y)).collect();
        let (mut steps, mut inside) = (0, 0);
        while !positions.is_empty() {
            crowd.step(&mut navigator, &grid, &mut field, &mut positions, &[1.5]).unwrap();
            positions.retain(|position| position.x < 850.0);
            steps += positions.len();
            inside += positions.iter().map(|&at| grid.cell_at(at)).filter(|at| swamp.contains(at.0, at.1)).count();
            assert!(steps < 100_000, "{positions:?}");
        }
        assert!(
            if symbol == 'a' { inside < steps / 50 } else { inside > steps / 2 },
            "{inside} of {steps} on {symbol}"
        );
    }
}
