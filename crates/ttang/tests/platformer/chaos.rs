//! Random rooms and random keys.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use ttang::body::Platform;
use ttang::geometry::{CellRect, Cells, ChangeLog, Rect};
use ttang::query::{Barrier, Body, Edges, Hit, Movement};

use crate::*;

struct Dice(TestRng);

impl Dice {
    fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * f64::from(self.0.next_u32()) / 2f64.powi(32)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.next_u32() as usize % choices.len()]
    }

    /// Two rooms, with a wall from x = 112 to 128 between them.
    fn rooms(&mut self) -> String {
        let symbols = self.pick(&["..........##7931", ".......#", "...........##79--HH"]).as_bytes();
        let cell = |at: usize| match at % 13 {
            7 => '#',
            12 => ' ',
            _ => self.pick(symbols).into(),
        };
        (0..13 * 9).map(cell).collect()
    }

    fn hero(&mut self, ground: &dyn Ground) -> Walker {
        let any = self.between(3.0, 20.0);
        let size = BodySize { width: self.pick(&[any, 8.0, 16.0]), height: self.pick(&[any, 14.0, 16.0]) };
        let mut hero = Walker::platformer((50.0, 70.0), size, 40.0, self.pick(&[0.2, 0.7])).unwrap();
        (hero.config.max_slope, hero.config.rescue_distance) = (self.pick(&[30.0, 65.0, 90.0]), 999.0);
        hero.config.acceleration *= self.pick(&[0.0, 1.0]);
        hero.step(ground, 0.0).unwrap();
        hero
    }

    fn press_keys(&mut self, hero: &mut Walker) {
        match self.0.next_u32() % 50 {
            0..3 => hero.direction = self.pick(&[-1.0, 0.0, 1.0]),
            3 => hero.climb = self.pick(&[-1.0, 0.0, 1.0]),
            4 | 5 => drop(hero.jump()),
            6 => hero.release_jump(),
            7 => hero.drop(),
            8 => {
                hero.knock(Vec2::new(self.between(-1.0, 1.0), self.between(-1.0, 1.0)) * self.pick(&[9.0, 300.0, 1e5]))
            }
            _ => {}
        }
    }
}

#[test]
fn whatever_happens_it_never_overlaps_the_ground_or_passes_a_wall() {
    let (mut dice, mut seen) = (Dice::new(1), [0; 3]);
    for _ in 0..80 {
        on_each_ground(&dice.rooms(), |ground| {
            let mut hero = dice.hero(ground);
            let (was_left, mut platforms) = (hero.position.x < 120.0, Vec::new());
            for tick in 0..if hero.footing == Footing::Buried { 0 } else { 600 } {
                if tick % 60 == 0 {
                    let mut platform = || Platform {
                        rect: Rect::new(
                            dice.between(0.0, 180.0),
                            dice.between(0.0, 140.0),
                            40.0,
                            dice.between(0.0, 30.0),
                        ),
                        velocity: Vec2::new(dice.between(-1.0, 1.0), dice.between(-1.0, 1.0)) * dice.pick(&[60.0, 5e3]),
                        one_way: dice.pick(&[false, true]),
                    };
                    platforms = vec![platform(), platform(), platform()];
                }
                dice.press_keys(&mut hero);
                let (before, seconds) = (hero, dice.pick(&[FRAME, FRAME, 0.001, 0.1]));
                let step = hero.step_among(ground, seconds, &platforms).unwrap();
                let is_free = !step.rescued && !ground.overlaps_rect(hero.bounds()).unwrap();
                assert!(is_free && (hero.position.x < 120.0) == was_left, "{before:?} to {hero:?}");
                for Platform { rect, velocity, one_way } in &mut platforms {
                    (rect.x, rect.y) = (rect.x + velocity.x * seconds, rect.y + velocity.y * seconds);
                    let depths = [rect.max() - hero.bounds().min(), hero.bounds().max() - rect.min()];
                    let overlaps = depths.iter().all(|depth| depth.x.min(depth.y) > 1e-5);
                    assert!(*one_way || step.crushed || !overlaps, "{before:?} to {hero:?} in {rect:?} {velocity:?}");
                }
                for (count, is) in seen.iter_mut().zip([step.crushed, step.landed, hero.footing == Footing::Climbing]) {
                    *count += u32::from(is);
                }
            }
        });
    }
    assert!(seen.iter().all(|&count| count > 300), "{seen:?}");
}

#[test]
fn neither_short_cut_changes_a_step() {
    let (mut dice, mut steps) = (Dice::new(2), 0);
    for round in 0..80 {
        on_each_ground(&dice.rooms(), |ground| {
            let mut hero = dice.hero(ground);
            // Right on a vertex either face may be named, and with a low limit that decides whether it slides.
            hero.config.max_slope = hero.config.max_slope.max(50.0);
            for _ in 0..if ground.bitmap().is_some() { 0 } else { 600 } {
                dice.press_keys(&mut hero);
                let (before, mut slow) = (hero, hero);
                let lifts = [Platform {
                    rect: Rect::new(20.3, 70.3, 30.0, 4.0),
                    velocity: Vec2::new(9.0, -9.0),
                    one_way: false,
                }];
                let step = |hero: &mut Walker, ground| {
                    hero.step_among::<dyn Ground>(ground, FRAME, &lifts[..round % 2]).unwrap()
                };
                let cluttered = Cluttered(ground);
                let reports = (step(&mut hero, ground), step(&mut slow, &cluttered));
                if reports.0.bumped {
                    // Wedged between two faces, it may meet either first.
                    slow.velocity.x = hero.velocity.x;
                }
                let is_same =
                    hero.position.distance(slow.position) < 1e-6 && Walker { position: hero.position, ..slow } == hero;
                assert!(is_same && reports.0 == reports.1, "{before:?}\n{hero:?}\n{slow:?}\n{reports:?}");
                steps += 1;
            }
        });
    }
    assert_eq!(steps, 96_000);
}

#[test]
fn a_batch_steps_each_as_it_would_go_alone_or_none() {
    let mut dice = Dice::new(3);
    on_each_ground(&dice.rooms(), |ground| {
        let mut batch: Vec<_> = (0..20).map(|_| dice.hero(ground)).collect();
        for _ in 0..100 {
            batch.iter_mut().for_each(|hero| dice.press_keys(hero));
            let mut alone = batch.clone();
            let compare = |index: usize, step| assert_eq!(alone[index].step(ground, FRAME), Ok(step));
            Walker::step_all(&mut batch, ground, FRAME, &[], compare).unwrap();
            assert_eq!(batch, alone);
        }
        batch[19].climb = 2.0;
        let before = batch.clone();
        assert!(Walker::step_all(&mut batch, ground, FRAME, &[], |_, _| {}).is_err() && batch == before);
    });
}

/// A ground with no known room and too many faces to list, so that every cast goes to its own kernel.
struct Cluttered<'a>(&'a dyn Ground);

macro_rules! forward {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $($argument: $kind),*) -> $result {
            self.0.$name($($argument),*)
        })*
    };
}

impl Ground for Cluttered<'_> {
    forward! {
        bounds() -> Rect;
        edges() -> Edges;
        cell_size() -> Vec2;
        tolerance() -> f64;
        change_log() -> &ChangeLog<Cells>;
        area_of(cells: CellRect) -> Rect;
        fits(center: Vec2, body: Body) -> bool;
        first_hit(from: Vec2, to: Vec2, body: Body) -> Option<Hit>;
        nearest_place(point: Vec2, body: Body, within: f64) -> Option<Vec2>;
        slide(from: Vec2, delta: Vec2, body: Body, movement: &mut Movement) -> ();
        has_one_way() -> bool;
        each_one_way(area: Rect, visit: &mut dyn FnMut(Vec2, Vec2)) -> ();
        each_climbable(area: Rect, visit: &mut dyn FnMut(Rect)) -> ();
    }

    fn each_face(&self, area: Rect, _: Barrier, visit: &mut dyn FnMut(Vec2, Vec2)) {
        (0..99).for_each(|_| visit(area.min(), area.max()));
    }
}
