//! Crowds get there: through doors of their own width, and round bodies that stand still.

use ttang::geometry::{CellRect, Vec2};
use ttang::grid::{Body, Cell, Grid, GridLayout};
use ttang::nav::{Crowd, FlowField, Navigator};

use crate::scenes::{Dice, describe, rounds, shorter};

struct Scene<'a> {
    grid: &'a Grid,
    radius: f64,
    goal: Vec2,
    stride: f64,
    standing: Vec<Vec2>,
}

impl Scene<'_> {
    /// Walks up to `most`, taking each walker away once it `is_there`, and gives those that are left. The standing
    /// bodies must stay where they are, and nobody may walk into them.
    fn left_over(&self, mut walkers: Vec<Vec2>, most: f64, is_there: impl Fn(Vec2) -> bool) -> Vec<Vec2> {
        let (mut navigator, mut crowd) = (Navigator::default(), Crowd::default());
        let mut field = FlowField::new(self.radius).unwrap();
        field.set_goals(&[self.goal]).unwrap();
        for _ in 0..(most / self.stride) as u32 {
            let mut positions = [&self.standing[..], &walkers].concat();
            let distances = [vec![0.0; self.standing.len()], vec![self.stride; walkers.len()]].concat();
            crowd.step(&mut navigator, self.grid, &mut field, &mut positions, &distances).unwrap();
            walkers = positions.split_off(self.standing.len());
            assert!(positions.iter().zip(&self.standing).all(|(now, then)| now.distance(*then) < 1e-3 * self.radius));
            assert!(walkers.iter().all(|&walker| self.is_free(walker, 1.0 - 1e-9, 1.75)), "{walkers:?}");
            walkers.retain(|&walker| !is_there(walker));
            if walkers.is_empty() {
                break;
            }
        }
        walkers
    }

    fn is_free(&self, place: Vec2, radii_from_walls: f64, radii_from_bodies: f64) -> bool {
        self.standing.iter().all(|body| body.distance(place) >= radii_from_bodies * self.radius)
            && self.grid.fits(place, Body::Circle(radii_from_walls * self.radius))
    }

    /// The slow twin: a flood fill of fine steps from the goal, over places with a little room to spare.
    fn places_with_a_way(&self) -> Vec<Vec2> {
        let place = |(x, y): (i32, i32)| self.goal + Vec2::new(x.into(), y.into()) * (self.radius / 2.0);
        let (mut seen, mut open, mut found) = (std::collections::HashSet::from([(0, 0)]), vec![(0, 0)], Vec::new());
        while let Some((x, y)) = open.pop() {
            if self.is_free(place((x, y)), 1.1, 2.1) {
                found.push(place((x, y)));
                open.extend([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(|&it| seen.insert(it)));
            }
        }
        found
    }

    fn scatter(&mut self, dice: &mut Dice, count: usize) {
        for _ in 0..count {
            let place = dice.place(self.grid, self.radius);
            self.standing.extend(place.filter(|&place| self.is_free(place, 1.0, 2.31)));
        }
    }
}

#[test]
fn a_body_gets_round_those_that_stand_in_its_way() {
    let mut grid = Grid::new(30, 11, Cell::Open, GridLayout::square(32.0)).unwrap();
    grid.paint(CellRect::sized(20, 0, 1, 11), |_, row, open| if row % 4 == 1 { open } else { Cell::Blocked });
    let line = |from: (f64, f64), step: (f64, f64), count: u32| {
        (0..count).map(move |nth| Vec2::from(from) + Vec2::from(step) * f64::from(nth))
    };
    let cup = line((300.0, 100.0), (0.0, 19.0), 9).chain(line((281.0, 100.0), (-19.0, 0.0), 6));
    for (name, standing) in [
        ("one in line", vec![Vec2::new(300.0, 176.0)]),
        ("two side by side", vec![Vec2::new(300.0, 163.0), Vec2::new(300.0, 184.0)]),
        ("a row from the wall", line((300.0, 8.0), (0.0, 19.0), 16).collect()),
        (
            "a gap of its own width",
            line((300.0, 8.0), (0.0, 19.0), 5).chain(line((300.0, 116.0), (0.0, 19.0), 13)).collect(),
        ),
        ("a cup", cup.chain(line((281.0, 252.0), (-19.0, 0.0), 6)).collect()),
        ("a plug in the nearest door", vec![Vec2::new(656.0, 176.0)]),
        ("one just before the goal", vec![Vec2::new(880.0, 176.0)]),
    ] {
        let scene = Scene { grid: &grid, radius: 8.0, goal: Vec2::new(900.0, 176.0), stride: 1.5, standing };
        let left = scene.left_over(vec![Vec2::new(100.0, 176.0)], 1300.0, |walker| walker.distance(scene.goal) < 1.0);
        assert_eq!(left, [], "{name}");
    }
}

#[test]
fn all_get_past_standing_bodies_wherever_there_is_room() {
    let mut walks = 0;
    for (seed, mut dice) in rounds(60) {
        let walls = dice.pick(&[0.0, 0.05, 0.15]);
        let grid = dice.grid(14, 10, walls);
        let radius = dice.between(0.2, 0.5) * shorter(&grid);
        let Some(goal) = dice.place(&grid, 1.1 * radius) else { continue };
        let mut scene = Scene { grid: &grid, radius, goal, stride: dice.pick(&[0.2, 0.6]) * radius, standing: vec![] };
        scene.scatter(&mut dice, 40);
        let places = scene.places_with_a_way();
        let walkers: Vec<_> = (0..dice.pick(&[1, 4, 20]).min(places.len() / 50)).map(|_| dice.pick(&places)).collect();
        walks += walkers.len();
        let most = 4.0 * (grid.bounds().width + grid.bounds().height);
        let left = scene.left_over(walkers, most, |walker| walker.distance(goal) < 3.0 * radius);
        assert_eq!(left, [], "seed {seed}: radius {radius}, to {goal:?}, {:?}\n{}", scene.standing, describe(&grid));
    }
    assert!(walks > 200, "{walks}");
}

#[test]
fn kept_detours_equal_new_ones() {
    for (seed, mut dice) in rounds(10) {
        let (mut grid, mut navigator) = (dice.grid(70, 12, 0.05), Navigator::default());
        let (radius, mut goal) = (0.4 * shorter(&grid), dice.point(&grid));
        let mut positions: Vec<_> = (0..80).filter_map(|_| dice.place(&grid, radius)).collect();
        let mut distances: Vec<_> = positions.iter().map(|_| dice.pick(&[0.0, 0.4, 0.4]) * radius).collect();
        let mut kept = (FlowField::new(radius).unwrap(), Crowd::default());
        for _ in 0..30 {
            match dice.below(8) {
                0 => dice.edit(&mut grid, 0.4),
                1 => goal += grid.cell_size() * dice.pick(&[0.05, -0.7]),
                2 => distances.rotate_left(1),
                _ => {}
            }
            let [one, other] =
                [&mut kept, &mut (FlowField::new(radius).unwrap(), Crowd::default())].map(|(field, crowd)| {
                    let mut moved = positions.clone();
                    field.set_goals(&[goal]).unwrap();
                    crowd.step(&mut navigator, &grid, field, &mut moved, &distances).unwrap();
                    moved
                });
            assert!(one == other, "seed {seed}");
            positions = one;
        }
    }
}

#[test]
fn all_get_through_a_door_exactly_as_wide_as_they_are() {
    for (seed, mut dice) in rounds(60) {
        let mut grid = Grid::new(44, 21, Cell::Open, GridLayout::square(dice.pick(&[1.0, 16.0, 0.1]))).unwrap();
        let (width, depth, row) = (dice.pick(&[1, 1, 1, 2]), dice.pick(&[1, 1, 2, 5]), dice.below(19));
        grid.paint(CellRect::sized(14, 0, depth, 21), |_, _, _| Cell::Blocked);
        grid.paint(CellRect::sized(14, row, depth, width), |_, _, _| Cell::Open);
        // Half cells make a funnel of one lip, the other or both.
        for (row, cell) in [(row - 1, Cell::OpenSouthWest), (row + width as i32, Cell::OpenNorthWest)] {
            if depth > 1 && dice.chance(0.4) {
                grid.set(14, row, cell).ok();
            }
        }
        let (radius, exit) = (f64::from(width) * shorter(&grid) / 2.0, f64::from(14 + depth) * shorter(&grid));
        let in_line = f64::from(row) * shorter(&grid) + radius;
        let goal =
            Vec2::new(exit + 12.0 * shorter(&grid), if dice.chance(0.7) { in_line } else { 10.0 * shorter(&grid) });
        let count = dice.pick(&[2, 12, 24]) / width as usize;
        let places = std::iter::repeat_with(|| dice.place(&grid, radius).unwrap());
        let mut positions: Vec<_> = places.filter(|place| place.x < 13.0 * shorter(&grid)).take(count).collect();
        let (mut navigator, mut field, mut crowd) =
            (Navigator::default(), FlowField::new(radius).unwrap(), Crowd::default());
        field.set_goals(&[goal]).unwrap();
        let stride = dice.pick(&[0.1, 0.1875, 0.6]) * radius;
        let through = (0..((100.0 + 20.0 * count as f64) * radius / stride) as u32).any(|_| {
            crowd.step(&mut navigator, &grid, &mut field, &mut positions, &[stride]).unwrap();
            positions.iter().all(|position| position.x > exit)
        });
        assert!(through, "seed {seed}: stride {stride}, {positions:?}\n{}", describe(&grid));
    }
}
