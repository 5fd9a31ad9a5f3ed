//! Smoothed paths and followers where costs differ, and units' own costs.

use ttang::geometry::Vec2;
use ttang::grid::{Cell, CellKind, Grid, GridLayout, Legend, UnitGrid};
use ttang::nav::{Follower, Navigator, Search};
use ttang::query::Ground;

use crate::oracle::assert_walkable;
use crate::scenes::{Dice, describe, rounds, shorter};

pub fn legend(costs: [f64; 3]) -> Legend {
    Legend::new(['=', '~', '^'].into_iter().zip(costs.map(|cost| CellKind { cost, ..CellKind::default() }))).unwrap()
}

/// Paints patches or noise of three costs over a grid's open cells.
pub fn paint_costs(dice: &mut Dice, grid: &mut Grid) {
    let costs = dice.pick(&[[0.5, 2.0, 4.0], [1.1, 3.3, 7.7], [2.0, 3.0, 5.0], [0.001, 1.0, 1e6], [0.9, 30.0, 400.0]]);
    grid.set_legend(legend(costs));
    let side = dice.pick(&[1, 3, 9]);
    for _ in 0..dice.pick(&[2, grid.cells().len() as i32 / (side * side) + 1]) {
        let ((left, top), symbol) = (dice.cell(grid), dice.pick(&['=', '~', '^']));
        for (column, row) in (0..side * side).map(|nth| (left + nth % side, top + nth / side)) {
            if grid.get(column, row) == Cell::Open {
                grid.set_symbol(column, row, symbol).unwrap();
            }
        }
    }
}

/// The cost of a line by many small pieces, each at the cost of the cell under its middle.
pub fn sampled_cost(points: &[Vec2], cost_at: impl Fn(Vec2) -> f64) -> f64 {
    let leg = |from: Vec2, to: Vec2| {
        let pieces = (0..4000).map(|nth| cost_at(from + (to - from) * ((f64::from(nth) + 0.5) / 4000.0)));
        pieces.sum::<f64>() / 4000.0 * from.distance(to)
    };
    points.windows(2).map(|ends| leg(ends[0], ends[1])).sum()
}

fn swamp(rows: &[&str]) -> Grid {
    Grid::from_rows_with(rows, GridLayout::square(10.0), legend([0.5, 8.0, 2.0])).unwrap()
}

const BEND: [&str; 5] = [".~~~~~~~.", ".~~~~~~~.", ".~~~~~~~.", ".~~~~~~~.", "........."];

#[test]
fn a_way_costs_its_length_in_each_cell_and_the_cheaper_open_side_along_an_edge() {
    let grid = swamp(&["~~^.", "==#~"]);
    let cost = |from: (f64, f64), to: (f64, f64)| Ground::way_cost(&grid, from.into(), to.into());
    assert!((cost((5.0, 5.0), (35.0, 5.0)) - (15.0 * 8.0 + 20.0 + 5.0)).abs() < 1e-9);
    for (from, to) in [((0.0, 10.0), (40.0, 10.0)), ((40.0, 10.0), (0.0, 10.0))] {
        assert!((cost(from, to) - (10.0 + 20.0 + 10.0)).abs() < 1e-9);
    }
    assert!((cost((0.0, 0.0), (0.0, 10.0)) - 80.0).abs() < 1e-6);
    assert!((cost((-1e9, 5.0), (1e9, 5.0)) - (2e9 + 150.0)).abs() < 1e-3);
    let at = |x, y| Ground::cost_at(&grid, Vec2::new(x, y));
    assert_eq!([at(5.0, 5.0), at(5.0, 10.0), at(20.0, 5.0), at(25.0, 10.0), at(30.0, 15.0)], [8.0, 0.5, 2.0, 2.0, 8.0]);
}

#[test]
fn a_smoothed_path_is_walkable_and_no_dearer_than_the_cell_path() {
    let mut compared = 0;
    for (seed, mut dice) in rounds(60) {
        let (columns, rows, walls) = (4 + dice.below(44), 4 + dice.below(44), dice.between(0.0, 0.25));
        let (mut grid, mut navigator) = (dice.grid(columns, rows, walls), Navigator::default());
        paint_costs(&mut dice, &mut grid);
        let radius = dice.pick(&[0.0, 0.2, 0.49]) * shorter(&grid);
        for _ in 0..12 {
            let (from, to, (column, row)) = (dice.cell(&grid), dice.cell(&grid), dice.cell(&grid));
            if dice.chance(0.2) {
                grid.set_symbol(column, row, dice.pick(&['=', '^', '.', '#'])).unwrap();
            }
            let Some(cells) = navigator.find_cell_path(&grid, from, to) else { continue };
            let [from, to] = [from, to].map(|(column, row)| grid.cell_center(column, row));
            let path = navigator.find_path(&grid, from, to, radius).unwrap();
            assert_walkable(&grid, &path, radius);
            let context = || format!("seed {seed}: {path:?} against {cells:?}\n{}", describe(&grid));
            assert!(path.reached && path.cost <= cells.cost * (1.0 + 1e-7), "{}", context());
            if grid.cost_range().1 < 10.0 {
                let sampled = sampled_cost(&path.points, |point| Ground::cost_at(&grid, point));
                assert!((sampled - path.cost).abs() <= 0.01 * path.cost, "{sampled}, {}", context());
            }
            assert_eq!(Navigator::default().find_path(&grid, from, to, radius).unwrap(), path, "seed {seed}");
            compared += 1;
        }
    }
    assert!(compared > 300, "{compared}");
}

#[test]
fn costs_change_no_answer_about_reach_and_a_paused_search_gives_the_same_path() {
    let mut reached = 0;
    for (seed, mut dice) in rounds(60) {
        let plain = if seed % 2 == 0 { dice.tunnels(24, 1.6) } else { dice.grid(30, 20, 0.12) };
        let (mut grid, radius) = (plain.clone(), dice.between(0.3, 0.9) * shorter(&plain));
        paint_costs(&mut dice, &mut grid);
        let (mut navigator, mut twin) = (Navigator::default(), Navigator::default());
        for _ in 0..5 {
            let (Some(from), Some(to)) = (dice.place(&grid, radius), dice.place(&grid, radius)) else { continue };
            let path = navigator.find_path(&grid, from, to, radius).unwrap();
            let shortest = twin.find_path(&plain, from, to, radius).unwrap();
            assert_walkable(&grid, &path, radius);
            assert_eq!(path.reached, shortest.reached, "seed {seed}");
            let direct: f64 = shortest.points.windows(2).map(|leg| Ground::way_cost(&grid, leg[0], leg[1])).sum();
            assert!(!path.reached || path.cost <= direct * (1.0 + 1e-9), "seed {seed}");
            let (mut search, mut fresh) = (Search::new(from, to, radius).unwrap(), Navigator::default());
            let paused = (0..100_000).find_map(|_| search.advance(&mut fresh, &grid, 50).unwrap());
            assert_eq!(paused.as_ref(), Some(&path), "seed {seed}");
            reached += u32::from(path.reached);
        }
    }
    assert!(reached > 80, "{reached}");
}

#[test]
fn a_search_finishes_while_costs_keep_changing() {
    for (seed, mut dice) in rounds(10) {
        let mut grid = Grid::new(70, 70, Cell::Open, GridLayout::default()).unwrap();
        paint_costs(&mut dice, &mut grid);
        let mut search = Search::new(Vec2::new(0.5, 0.5), Vec2::new(69.5, 60.5), 0.3).unwrap();
        let mut navigator = Navigator::default();
        let path = (0..2000).find_map(|_| {
            let (column, row) = dice.cell(&grid);
            grid.set_symbol(column, row, dice.pick(&['=', '~', '^', '.'])).unwrap();
            search.advance(&mut navigator, &grid, 300).unwrap()
        });
        let path = path.unwrap_or_else(|| panic!("seed {seed}"));
        let cost: f64 = path.points.windows(2).map(|leg| Ground::way_cost(&grid, leg[0], leg[1])).sum();
        assert!(path.reached && (path.cost - cost).abs() <= 1e-9 * cost, "seed {seed}");
    }
}

#[test]
fn a_smoothed_path_keeps_to_its_road() {
    let grid = swamp(&BEND);
    let path = Navigator::default().find_path(&grid, Vec2::new(5.0, 5.0), Vec2::new(85.0, 5.0), 3.0).unwrap();
    let best = 2.0 * Vec2::new(5.0, 35.0).length() + 70.0;
    assert!((path.cost - path.length()).abs() < 1e-6 && path.cost < 1.005 * best && path.points.len() <= 6, "{path:?}");
}

/// Walks to the goal, and gives the cost of the way and the lowest place on it.
fn walk(grid: &mut Grid, goal: Vec2, mut meddle: impl FnMut(u32, &mut Grid, &mut Follower, &mut Vec2)) -> (f64, f64) {
    let (mut follower, mut navigator) = (Follower::new(3.0).unwrap(), Navigator::default());
    let (mut position, mut cost, mut lowest) = (Vec2::new(5.0, 5.0), 0.0, 0.0f64);
    follower.set_goal(Some(goal)).unwrap();
    for step in 0..2000 {
        meddle(step, grid, &mut follower, &mut position);
        // A follower that was restored from a snapshot goes exactly the same way.
        let mut twin = Follower::new(3.0).unwrap();
        twin.restore(&follower.snapshot());
        let progress = follower.step(&mut navigator, grid, position, 0.25).unwrap();
        assert_eq!(twin.step(&mut navigator, grid, position, 0.25), Ok(progress));
        assert_eq!(twin.snapshot(), follower.snapshot());
        let left: f64 = follower.path().points.windows(2).map(|leg| Ground::way_cost(grid, leg[0], leg[1])).sum();
        assert!((follower.path().cost - left).abs() < 1e-6, "step {step}");
        cost += Ground::way_cost(grid, position, progress.position);
        (position, lowest) = (progress.position, lowest.max(progress.position.y));
        if progress.reached {
            return (cost, lowest);
        }
    }
    panic!("it never arrived");
}

#[test]
fn a_follower_sees_a_new_swamp_and_a_new_road() {
    let goal = Vec2::new(85.0, 5.0);
    let (cost, lowest) = walk(&mut swamp(&["........."; 5]), goal, |step, grid, _, _| {
        if step == 4 {
            grid.set_rows(0, 0, &BEND).unwrap();
        }
    });
    assert!(cost < 145.0 && lowest >= 40.0, "{cost}");
    let (cost, lowest) = walk(&mut swamp(&BEND), goal, |step, grid, _, _| {
        if step == 4 {
            grid.set_rows(1, 0, &["======="]).unwrap();
        }
    });
    assert!(cost < 50.0 && lowest <= 10.0, "{cost}");
}

#[test]
fn a_follower_keeps_to_the_road_when_it_is_pushed_or_its_goal_moves() {
    let goal = Vec2::new(85.0, 5.0);
    let (cost, _) =
        walk(&mut swamp(&BEND), goal, |step, _, _, position| position.y -= if step == 170 { 2.0 } else { 0.0 });
    assert!(cost < 170.0, "{cost}");
    let (cost, _) = walk(&mut swamp(&BEND), goal, |step, _, follower, _| {
        follower.set_goal(Some(goal + Vec2::new(0.0, 0.01 * f64::from(step.min(300))))).unwrap();
    });
    assert!(cost < 145.0, "{cost}");
}

#[test]
fn a_boat_a_cart_and_a_bird_each_have_their_own_ground() {
    let mut grid = swamp(&["~~~~~", "~.#.~", "~...~"]);
    let costs: [&[_]; 3] = [&[('~', 1.0), ('.', f64::INFINITY)], &[('~', f64::INFINITY), ('.', 3.0)], &[('#', 1.0)]];
    let [mut boat, mut cart, mut bird] = costs.map(|costs| UnitGrid::new(&grid, costs).unwrap());
    let cost = |grid: &Grid, from, to| Navigator::default().find_cell_path(grid, from, to).map(|path| path.cost);
    assert_eq!(cost(boat.on(&grid), (0, 2), (4, 2)), Some(80.0));
    assert_eq!(cost(cart.on(&grid), (1, 1), (3, 1)), Some(120.0));
    assert_eq!(cost(bird.on(&grid), (1, 1), (3, 1)), Some(20.0));
    assert_eq!(boat.on(&grid).move_circle(Vec2::new(5.0, 25.0), Vec2::new(30.0, 0.0), 3.0).unwrap().position.x, 7.0);
    assert!(bird.on(&grid).kind(2, 1).opaque && boat.on(&grid).kind(1, 1).see_through);

    let saved = grid.snapshot();
    grid.set_symbol(2, 2, '~').unwrap();
    assert_eq!(cost(cart.on(&grid), (1, 1), (3, 1)), None);
    grid.restore(&saved).unwrap();
    assert_eq!(cost(cart.on(&grid), (1, 1), (3, 1)), Some(120.0));
    grid.set_legend(Legend::EMPTY);
    assert_eq!(cost(cart.on(&grid), (0, 0), (4, 0)), Some(120.0));
    for bad in [('?', 1.0), ('.', 0.0), ('.', f64::NAN), ('.', 2e6), ('é', 1.0)] {
        assert!(UnitGrid::new(&grid, &[bad]).unwrap_err().to_string().starts_with("a unit cannot have a cost for"));
    }
}
