//! Crowds of several groups: they keep apart, the heavier hold their course, and all get there.

use ttang::geometry::{CellRect, Vec2};
use ttang::grid::{Body, Cell, Grid, GridLayout};
use ttang::nav::{Crowd, FlowField, Group, Navigator};
use ttang::query::Ground;

use crate::crowds::field;
use crate::grounds::{ALL, Scene};
use crate::sampled::cases;
use crate::scenes::rounds;

struct Band {
    field: FlowField,
    goal: Vec2,
    positions: Vec<Vec2>,
    distance: [f64; 1],
    mass: f64,
}

#[derive(Default)]
struct Game {
    navigator: Navigator,
    crowd: Crowd,
    bands: Vec<Band>,
}

impl Game {
    /// Adds a square block of bodies around a point.
    fn add(&mut self, radius: f64, count: usize, [from, goal]: [(f64, f64); 2], distance: f64, mass: f64) {
        let (side, goal) = ((count as f64).sqrt().ceil(), Vec2::from(goal));
        let offset = |nth: f64| Vec2::new(nth % side - (side - 1.0) / 2.0, (nth / side).floor() - (side - 1.0) / 2.0);
        let positions = (0..count).map(|nth| Vec2::from(from) + offset(nth as f64) * (2.35 * radius)).collect();
        self.bands.push(Band { field: field(radius, &[goal]), goal, positions, distance: [distance], mass });
    }

    fn step(&mut self, ground: &dyn Ground) {
        let bands = self.bands.iter_mut();
        let mut groups: Vec<_> = bands
            .map(|band| Group { mass: band.mass, ..Group::new(&mut band.field, &mut band.positions, &band.distance) })
            .collect();
        self.crowd.step_groups(&mut [(&mut self.navigator, ground)], &mut groups).unwrap();
    }

    /// The least distance between bodies of two groups, as a share of that at which they touch.
    fn closest(&self) -> f64 {
        let mut least = f64::MAX;
        for (nth, one) in self.bands.iter().enumerate() {
            for other in &self.bands[..nth] {
                let pairs = one.positions.iter().flat_map(|a| other.positions.iter().map(|&b| a.distance(b)));
                least = least.min(pairs.fold(f64::MAX, f64::min) / (one.field.radius() + other.field.radius()));
            }
        }
        least
    }

    /// Plays until every body that walks is in the throng at its goal, and gives the least of [`Game::closest`].
    #[track_caller]
    fn play(&mut self, ground: &dyn Ground, steps: u32, case: &str) -> f64 {
        let (mut closest, mut late) = (f64::MAX, Vec::new());
        for _ in 0..steps {
            self.step(ground);
            closest = closest.min(self.closest());
            late.clear();
            for band in self.bands.iter().filter(|band| band.distance != [0.0]) {
                let (radius, allies) = (band.field.radius(), self.bands.iter().filter(|other| other.goal == band.goal));
                let area: f64 = allies.map(|ally| ally.positions.len() as f64 * ally.field.radius().powi(2)).sum();
                assert!(
                    band.positions.iter().all(|&at| ground.nearest_place(at, Body::Circle(radius), 1e-6).is_some())
                );
                // There is no room to get out of a throng of heavier bodies.
                let shuts_in = |other: &Band, at: Vec2| {
                    let inside = 1.2 * other.field.radius() * (other.positions.len() as f64).sqrt();
                    other.mass > band.mass && other.positions.len() > 6 && at.distance(other.goal) < inside
                };
                let is_late = |&&at: &&Vec2| {
                    at.distance(band.goal) > 2.2 * area.sqrt() && !self.bands.iter().any(|other| shuts_in(other, at))
                };
                late.extend(band.positions.iter().filter(is_late).map(|at| (radius, at.x, at.y)));
            }
            if late.is_empty() {
                return closest;
            }
        }
        panic!("{case}: {late:.2?}");
    }
}

/// A room of 60 × 30 with a wall down its middle, which has a door.
fn room(door: u32, depth: u32) -> Grid {
    let mut grid = Grid::new(60, 30, Cell::Open, GridLayout::default()).unwrap();
    grid.paint(CellRect::sized(30 - depth as i32 / 2, 0, depth, 30), |_, _, _| Cell::Blocked);
    grid.paint(CellRect::sized(0, 15 - door as i32 / 2, 60, door), |_, _, _| Cell::Open);
    grid
}

const WEST: (f64, f64) = (10.0, 15.5);
const EAST: (f64, f64) = (50.0, 15.5);

#[test]
fn groups_that_meet_head_on_keep_apart_and_get_past_each_other() {
    for (seed, mut dice) in rounds(40) {
        let (door, depth) = dice.pick(&[(30, 1), (30, 1), (6, 8), (3, 2), (2, 1), (1, 1), (1, 6)]);
        let (grid, mut game, mut case) =
            (room(door, depth), Game::default(), format!("seed {seed}: door {door} × {depth}"));
        for ends in [[WEST, EAST], [EAST, WEST]] {
            let radius = dice.pick(&[0.15, 0.3, 0.45, 0.9, 1.4_f64]).min(0.45 * f64::from(door));
            let (count, distance, mass) = (
                dice.pick(&[1, 6, 40]).min((12.0 / radius) as usize),
                dice.pick(&[0.06, 0.15]),
                dice.pick(&[1.0, 1.0, 5.0]),
            );
            game.add(radius, count, ends, distance, mass);
            case += &format!(", {count} of radius {radius} and mass {mass} at {distance}");
        }
        let closest = game.play(&grid, 8000, &case);
        assert!(closest > if door == 30 { 0.85 } else { 0.7 }, "{case}: {closest}");
    }
}

#[test]
fn groups_of_many_sizes_throng_one_goal_and_stay_apart() {
    let (grid, mut game) = (room(4, 2), Game::default());
    for (radius, count, from, mass) in
        [(0.1, 100, (5.0, 5.0), 1.0), (0.4, 30, (5.0, 24.0), 1.0), (1.5, 3, (16.0, 15.0), 4.0)]
    {
        game.add(radius, count, [from, EAST], 0.1, mass);
    }
    let closest = game.play(&grid, 2500, "one goal");
    (0..300).for_each(|_| game.step(&grid));
    assert!(closest > 0.7 && game.closest() > 0.85, "{closest} on the way, and {} at rest", game.closest());
}

#[test]
fn a_heavier_body_holds_its_course_through_lighter_ones() {
    for (radius, light, goal) in
        [(1.0, 0.3, WEST), (0.4, 0.4, WEST), (0.3, 0.6, (30.0, 15.0)), (1.0, 0.2, (30.0, 15.0))]
    {
        let (grid, mut game) = (room(30, 1), Game::default());
        game.add(radius, 1, [(10.0, 15.0), (50.0, 15.0)], 0.08, 3.0);
        let (mut alone, mut aside) = (Game::default(), 0.0);
        alone.add(radius, 1, [(10.0, 15.0), (50.0, 15.0)], 0.08, 3.0);
        game.add(light, 50, [(36.0, 15.0), goal], 0.12, 1.0);
        for _ in 0..750 {
            let before = game.bands[0].positions[0];
            alone.bands[0].positions[0] = before;
            alone.step(&grid);
            game.step(&grid);
            let [wish, way] = [&alone, &game].map(|game| game.bands[0].positions[0] - before);
            // It is never pushed back. It steps aside only for one that is wedged in the throng.
            aside += wish.cross(way).abs() / 0.08;
            assert!(aside < 0.5 * radius && wish.dot(way) > -1e-9, "{aside} aside with radii {radius}, {light}");
            assert!(game.closest() > 0.85, "{} with radii {radius}, {light}", game.closest());
        }
        assert!(game.bands[0].positions[0].x > 49.9, "{:?} with radii {radius}, {light}", game.bands[0].positions);
    }
}

#[test]
fn a_group_gets_past_others_that_stand_or_have_arrived_in_its_way() {
    for (seed, mut dice) in rounds(30) {
        let (grid, mut game) = (room(30, 1), Game::default());
        let (radius, (distance, mass)) =
            (dice.pick(&[0.15, 0.4, 1.2]), dice.pick(&[(0.0, 0.1), (0.1, 1.0), (0.1, 9.0)]));
        game.add(radius, dice.pick(&[1, 4, 16]), [(30.0, 15.5); 2], distance, mass);
        (0..150).for_each(|_| game.step(&grid));
        let mut alone = Game::default();
        alone.add(radius, 0, [(30.0, 15.5); 2], distance, mass);
        alone.bands[0].positions.clone_from(&game.bands[0].positions);
        game.add(dice.pick(&[0.15, 0.4, 1.2]), dice.pick(&[1, 9]), [WEST, EAST], dice.pick(&[0.05, 0.2]), 1.0);
        let case = format!("seed {seed}: radius {radius}, distance {distance}, mass {mass}");
        let closest = game.play(&grid, 2500, &case);
        assert!(closest > 0.8, "{case}: {closest}");
        let moved =
            game.bands[0].positions.iter().zip(&alone.bands[0].positions).map(|(now, then)| now.distance(*then));
        assert!(distance > 0.0 || moved.fold(0.0, f64::max) < 1e-3, "{case}");
    }
}

#[test]
fn lighter_bodies_take_another_door_when_a_heavier_one_rests_in_theirs() {
    let (mut grid, mut game) = (room(2, 2), Game::default());
    grid.paint(CellRect::sized(0, 22, 60, 2), |_, _, _| Cell::Open);
    game.add(0.9, 1, [(30.0, 15.0); 2], 0.1, 5.0);
    game.add(0.3, 12, [WEST, EAST], 0.1, 1.0);
    assert!(game.play(&grid, 1200, "a plugged door") > 0.85);
    assert_eq!(game.bands[0].positions, [Vec2::new(30.0, 15.0)]);
}

#[test]
fn groups_cross_on_every_ground_and_step_as_new_ones_do() {
    let mut crossings = 0;
    for (kind, case, mut dice) in cases(&ALL, 16) {
        let (scene, radius) = Scene::random(kind, &mut dice, 40.0);
        let room = 2.6 * scene.counted(radius);
        let (Some(from), Some(to)) = (dice.place(&scene.twin, room), dice.place(&scene.twin, room)) else { continue };
        let wide = Navigator::default().find_path(&scene.twin, from, to, room).unwrap();
        if !wide.reached || wide.length() < 10.0 * radius {
            continue;
        }
        let new_game = || {
            let mut game = Game::default();
            game.add(radius, 2, [(from.x, from.y), (to.x, to.y)], 0.3 * radius, 1.0);
            game.add(1.7 * radius, 1, [(to.x, to.y), (from.x, from.y)], 0.2 * radius, 2.0);
            game
        };
        scene.with(|ground| {
            let mut game = new_game();
            assert!(game.play(ground, (15.0 * wide.length() / radius) as u32, &case) > 0.8, "{case}");
            let mut fresh = new_game();
            fresh.bands.iter_mut().zip(&game.bands).for_each(|(new, old)| new.positions.clone_from(&old.positions));
            game.step(ground);
            fresh.step(ground);
            assert!(game.bands.iter().zip(&fresh.bands).all(|(old, new)| old.positions == new.positions), "{case}");
        });
        crossings += 1;
    }
    assert!(crossings >= 4, "{crossings}");
}

/// The slow twin of the size classes: any two bodies that overlap must both be moved, and no other.
#[test]
fn every_overlap_is_felt_whatever_the_sizes() {
    let grid = Grid::new(400, 100, Cell::Open, GridLayout::default()).unwrap();
    for (seed, mut dice) in rounds(20) {
        let mut game = Game::default();
        for radius in [3.0, dice.between(0.8, 3.0), dice.between(0.2, 0.8), dice.between(0.1, 0.2)] {
            let place = |_| Vec2::new(dice.between(300.0, 360.0), dice.between(20.0, 80.0));
            let positions = (0..(30.0 / radius) as usize).map(place).collect();
            game.bands.push(Band {
                field: field(radius, &[]),
                goal: Vec2::ZERO,
                positions,
                distance: [0.04],
                mass: 1.0,
            });
        }
        let all = |game: &Game| -> Vec<_> {
            game.bands.iter().flat_map(|band| band.positions.iter().map(|&at| (at, band.field.radius()))).collect()
        };
        let before = all(&game);
        game.step(&grid);
        for (&(own, radius), (after, _)) in before.iter().zip(all(&game)) {
            let others = before.iter().filter(|other| other.0 != own);
            let depth = others.map(|other| 1.15 * (radius + other.1) - own.distance(other.0)).fold(f64::MIN, f64::max);
            assert!(depth.abs() < 0.01 || (depth > 0.0) == (after != own), "seed {seed}: {own:?} is {depth} deep");
        }
    }
}

#[test]
fn each_group_walks_its_own_ground() {
    let (land, sea) = (room(2, 10), room(30, 1));
    let (mut carts, mut boats) = (field(0.4, &[Vec2::new(50.0, 5.0)]), field(0.4, &[Vec2::new(10.0, 5.0)]));
    let (mut cart, mut boat, mut crowd) = ([Vec2::new(10.0, 5.0)], [Vec2::new(50.0, 5.0)], Crowd::default());
    let mut navigators = [Navigator::default(), Navigator::default()];
    for _ in 0..600 {
        let ([first, second], boats) =
            (&mut navigators, Group { ground: 1, ..Group::new(&mut boats, &mut boat, &[0.1]) });
        crowd
            .step_groups(&mut [(first, &land), (second, &sea)], &mut [Group::new(&mut carts, &mut cart, &[0.1]), boats])
            .unwrap();
        assert!(land.fits(cart[0], Body::Circle(0.399)) && (boat[0].y - 5.0).abs() < 1.0);
    }
    assert!(cart[0].x > 49.9 && boat[0].x < 10.1, "{cart:?} {boat:?}");
}

#[test]
fn a_bad_group_moves_nobody() {
    let (grid, start) = (room(30, 1), Vec2::new(5.0, 5.0));
    let step = |radius: f64, mass: f64, ground: usize| {
        let (mut good, mut bad, mut one, mut other) = (field(0.3, &[Vec2::ZERO]), field(radius, &[]), [start], [start]);
        let groups = &mut [
            Group::new(&mut good, &mut one, &[1.0]),
            Group { mass, ground, ..Group::new(&mut bad, &mut other, &[1.0]) },
        ];
        let error = Crowd::default().step_groups(&mut [(&mut Navigator::default(), &grid)], groups).unwrap_err();
        assert_eq!([one, other], [[start]; 2]);
        error.to_string()
    };
    assert_eq!(step(0.3, 0.0, 0), "a mass must be a finite number over 0, not 0");
    assert_eq!(step(0.3, 1.0, 1), "a group's ground must be an index into the grounds, not 1");
    assert!(step(600.0, 1.0, 0).starts_with("a radius can be at most"));
    assert_eq!(Crowd::default().step_groups(&mut [], &mut []), Ok(()));
}
