use ttang::geometry::Vec2;
use ttang::grid::{Body, Cell, Grid, GridLayout};
use ttang::nav::{Follower, Navigator, Progress};

use crate::scenes::{Dice, drawn, rounds, shorter};

struct Walk {
    navigator: Navigator,
    follower: Follower,
    position: Vec2,
}

impl Walk {
    fn new(from: Vec2, to: Vec2, radius: f64) -> Self {
        let mut follower = Follower::new(radius).unwrap();
        follower.set_goal(Some(to)).unwrap();
        Self { navigator: Navigator::default(), follower, position: from }
    }

    fn steps(&mut self, grid: &Grid, count: u32, distance: f64) -> Progress {
        let step = |_| {
            let progress = self.follower.step(&mut self.navigator, grid, self.position, distance).unwrap();
            self.position = progress.position;
            progress
        };
        (0..count).map(step).reduce(|_, last| last).unwrap()
    }
}

#[test]
fn the_route_is_the_same_at_10_and_240_steps_a_second() {
    for (seed, mut dice) in rounds(100) {
        let grid = dice.grid(20, 20, 0.2);
        let (radius, speed) = (dice.pick(&[0.0, 0.3, 0.5, 0.7]) * shorter(&grid), 9.0 * grid.cell_size().length());
        let (Some(from), to) = (dice.place(&grid, radius), dice.point(&grid)) else { continue };
        let path = Navigator::default().find_path(&grid, from, to, radius).unwrap();
        let (mut slow, mut quick) = (Walk::new(from, to, radius), Walk::new(from, to, radius));
        for _ in 0..=(path.length() / speed * 10.0) as u32 {
            let (slow, quick) = (slow.steps(&grid, 1, speed / 10.0), quick.steps(&grid, 24, speed / 240.0));
            assert!(slow.position.distance(quick.position) < 1e-6 * speed, "seed {seed}");
        }
        for end in [slow.steps(&grid, 1, speed), quick.steps(&grid, 1, speed)] {
            assert!(end.arrived && end.reached == path.reached, "seed {seed}");
            assert!(end.position.distance(*path.points.last().unwrap()) < 1e-6 * speed, "seed {seed}");
        }
    }
}

#[test]
fn a_follower_goes_round_a_door_that_shuts_and_through_one_that_opens() {
    let (mut grid, [from, to]) = drawn("A.....B ...#... ...#... .......");
    let mut walk = Walk::new(from, to, 0.4);
    walk.steps(&grid, 3, 0.25);
    grid.set(3, 0, Cell::Blocked).unwrap();
    assert!(walk.steps(&grid, 4, 0.25).position.y > 1.0);

    grid.set(3, 3, Cell::Blocked).unwrap();
    let waiting = walk.steps(&grid, 40, 0.25);
    assert!(waiting.arrived && !waiting.reached && waiting.position.distance(Vec2::new(2.6, 0.5)) < 1e-9);

    grid.set(3, 2, Cell::Open).unwrap();
    assert_eq!(walk.steps(&grid, 40, 0.25), Progress { position: to, arrived: true, reached: true });
}

#[test]
fn a_follower_that_is_pushed_away_or_walled_over_carries_on() {
    let (mut grid, [from, to, aside]) = drawn("A.....B .#####. ...C...");
    let mut walk = Walk::new(from, to, 0.3);
    walk.steps(&grid, 2, 0.5);
    walk.position = aside;
    walk.steps(&grid, 2, 0.5);
    let (column, row) = grid.cell_at(walk.position);
    grid.set(column, row, Cell::Blocked).unwrap();
    assert!(grid.fits(walk.steps(&grid, 1, 0.0).position, Body::Circle(0.3)));
    assert!(walk.steps(&grid, 40, 0.5).reached);
}

#[test]
fn a_follower_of_no_size_does_not_slip_through_where_walls_touch() {
    for picture in ["A#. #.. ..B", "A.#. .3#. ##.. ...B"] {
        let (grid, [from, to]) = drawn(picture);
        let mut walk = Walk::new(from, to, 0.0);
        for goal in [to, Vec2::new(1.0, 1.0), to, Vec2::new(2.0, 2.0), to] {
            walk.follower.set_goal(Some(goal)).unwrap();
            assert!(walk.steps(&grid, 9, 1.0).position.distance(to) > 2.0, "{picture}");
        }
        walk.follower.set_goal(Some(from)).unwrap();
        assert!(walk.steps(&grid, 9, 1.0).reached, "{picture}");
    }
}

#[test]
fn a_follower_catches_a_goal_that_sways() {
    let grid =
        Grid::from_rows(&[".......", ".......", "..#.#..", ".......", "..#...#", "......."], GridLayout::square(32.0));
    let (grid, mut walk) = (grid.unwrap(), Walk::new(Vec2::new(80.0, 176.0), Vec2::ZERO, 6.0));
    let caught = (0..120).any(|frame| {
        walk.follower.set_goal(Some(Vec2::new(48.0 + libm::sin(f64::from(frame) / 10.0), 16.0))).unwrap();
        walk.steps(&grid, 1, 2.0).reached
    });
    assert!(caught);
}

#[test]
fn no_sway_push_or_distant_edit_keeps_a_follower_from_arriving() {
    let mut chases = 0;
    for (seed, mut dice) in rounds(300).chain([(3852, Dice::new(3852))]) {
        let walls = dice.between(0.05, 0.3);
        let mut grid = dice.grid(14, 14, walls);
        let (radius, stride) = (dice.between(0.0, 0.6) * shorter(&grid), dice.pick(&[0.03, 0.1]) * shorter(&grid));
        let (Some(from), middle) = (dice.place(&grid, radius), dice.point(&grid)) else { continue };
        let (sway, nudge) = (dice.pick(&[0.0, 0.03, 0.15]) * shorter(&grid), dice.pick(&[0.0, 0.0, 0.2]) * stride);
        let (mut walk, edits) = (Walk::new(from, middle, radius), dice.chance(0.2));
        let (mut longest, mut walked) = (0.0f64, 0.0);
        loop {
            let mut around = |size: f64| Vec2::new(dice.between(-size, size), dice.between(-size, size));
            walk.follower.set_goal(Some(middle + around(sway))).unwrap();
            walk.position = grid.move_circle(walk.position, around(nudge), radius).unwrap().position;
            if edits {
                let cell = grid.get(0, 0);
                [Cell::Open, Cell::Blocked, cell].into_iter().for_each(|cell| grid.set(0, 0, cell).unwrap());
            }
            if walk.steps(&grid, 1, stride).arrived || walk.follower.path().length() < 4.0 * sway {
                break;
            }
            (longest, walked) = (longest.max(walked * 0.3 + walk.follower.path().length()), walked + stride);
            assert!(
                walked < 2.0 * longest + shorter(&grid),
                "seed {seed}: {walked} for {longest}, at {:?}",
                walk.position
            );
        }
        chases += 1;
    }
    assert!(chases > 280, "{chases}");
}

#[test]
fn a_follower_that_rolls_back_walks_as_one_that_does_not() {
    let mut games = 0;
    for (seed, mut dice) in rounds(60) {
        let mut grid = dice.grid(14, 14, 0.2);
        let (radius, stride) = (dice.pick(&[0.0, 0.2, 0.37, 0.5]) * shorter(&grid), 0.3 * shorter(&grid));
        let (Some(from), mut goal) = (dice.place(&grid, radius), dice.point(&grid)) else { continue };
        let (mut plain, mut rolled) = (Walk::new(from, goal, radius), Walk::new(from, goal, radius));
        for frame in 0..60 {
            let (saved, position, mut mispredicted) = (rolled.follower.snapshot(), rolled.position, grid.clone());
            dice.edit(&mut mispredicted, 0.4);
            rolled.follower.set_goal(Some(dice.point(&grid))).unwrap();
            rolled.steps(&mispredicted, 1, stride);
            rolled.follower.restore(&saved);
            rolled.position = position;

            if dice.chance(0.05) {
                dice.edit(&mut grid, 0.4);
            }
            goal += (dice.point(&grid) - goal) * dice.pick(&[0.0, 0.0, 0.0, 0.02]);
            let push = (dice.point(&grid) - goal) * dice.pick(&[0.0, 0.0, 0.0, 0.02]);
            let [plain, rolled] = [&mut plain, &mut rolled].map(|walk| {
                walk.follower.set_goal(Some(goal)).unwrap();
                walk.position += push;
                (walk.steps(&grid, 1, stride), walk.follower.snapshot())
            });
            assert_eq!(plain, rolled, "seed {seed}, frame {frame}");
        }
        games += 1;
    }
    assert!(games > 55, "{games}");
}
