//! Random drawings and questions. Half of the numbers lie on cell edges and centres, where touching is decided.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use ttang::geometry::Vec2;
use ttang::query::{Body, Edges, Ground};

use crate::grounds::with_grounds;

pub struct Dice {
    source: TestRng,
    snaps: bool,
}

impl Dice {
    pub fn new(seed: u8) -> Self {
        Self { source: TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]), snaps: false }
    }

    /// Rows in which one cell in `sparseness` is a wall.
    pub fn drawing(&mut self, width: usize, height: usize, sparseness: u32) -> String {
        let mut row = || (0..width).map(|_| if self.one_in(sparseness) { '#' } else { '.' }).collect::<String>();
        (0..height).map(|_| row()).collect::<Vec<_>>().join("\n")
    }

    pub fn below(&mut self, most: f64) -> f64 {
        let value = most * f64::from(self.source.next_u32()) / 2f64.powi(32);
        if self.snaps { (2.0 * value).floor() / 2.0 } else { value }
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.source.next_u32().is_multiple_of(count)
    }

    fn point(&mut self, size: Vec2) -> Vec2 {
        Vec2::new(self.below(size.x + 5.0) - 2.0, self.below(size.y + 5.0) - 2.0)
    }

    fn body(&mut self) -> Body {
        match self.source.next_u32() % 3 {
            0 => Body::POINT,
            1 => Body::Circle(0.25 + self.below(3.0) / 2.0),
            _ => Body::Box(Vec2::new(0.5 + self.below(2.0), 0.5 + self.below(2.0))),
        }
    }
}

/// Asks `count` questions of each of 300 drawings. `compare` gets the grid, another ground, a way, a body and the story.
fn ask(seed: u8, count: u32, mut compare: impl FnMut(&dyn Ground, &dyn Ground, [Vec2; 2], Body, &dyn Fn() -> String)) {
    let mut dice = Dice::new(seed);
    for round in 0..300 {
        let (width, height, sparseness) = (2 + round % 11, 2 + round % 7, [2, 4, 9][round % 3]);
        let drawing = dice.drawing(width, height, sparseness);
        let [left, right, top, bottom] = [(); 4].map(|()| round % 4 == 0 || dice.one_in(2));
        let (edges, size) = (Edges { left, right, top, bottom }, Vec2::new(width as f64, height as f64));
        with_grounds(&drawing, edges, |grounds| {
            for question in 0..count {
                dice.snaps = question % 2 == 0;
                let (from, mut to, body) = (dice.point(size), dice.point(size), dice.body());
                match question % 10 {
                    0 => to.x = from.x,
                    2 => to.y = from.y,
                    _ => {}
                }
                for &(name, ground) in &grounds[1..] {
                    let story = || format!("{name}: {body:?} from {from:?} to {to:?}, {edges:?}\n{drawing}");
                    compare(grounds[0].1, ground, [from, to], body, &story);
                }
            }
        });
    }
}

#[test]
fn overlaps_and_sweeps_agree() {
    let mut hits = 0;
    ask(1, 600, |grid, ground, [from, to], body, story| {
        assert_eq!(grid.fits(from, body), ground.fits(from, body), "{}", story());
        let (expected, hit) = (grid.first_hit(from, to, body), ground.first_hit(from, to, body));
        let story = || format!("{hit:?}, not {expected:?}\n{}", story());
        assert_eq!(hit.is_some(), expected.is_some(), "{}", story());
        assert_eq!([grid, ground].map(|each| each.can_sweep(from, to, body)), [hit.is_none(); 2], "{}", story());
        let Some((hit, expected)) = hit.zip(expected) else { return };
        assert!(hit.position.distance(expected.position) < 1e-6, "{}", story());
        assert!((hit.distance - expected.distance).abs() < 1e-6, "{}", story());
        assert_eq!([hit, expected].map(|hit| hit.started_inside()), [!grid.fits(from, body); 2], "{}", story());
        if !hit.started_inside() {
            assert!(hit.normal.dot(to - from) < 0.0 && (hit.normal.length() - 1.0).abs() < 1e-9, "{}", story());
            assert!(ground.fits(hit.position, body), "{}", story());
            hits += 1;
        }
    });
    assert!(hits > 20_000, "{hits}");
}

#[test]
fn the_nearest_free_places_are_equally_near() {
    let mut moved = 0;
    ask(2, 30, |grid, ground, [point, other], body, story| {
        let within = if other.x < 0.0 { 1.25 } else { f64::INFINITY };
        let [expected, place] = [grid, ground].map(|each| each.nearest_place(point, body, within));
        let story = || format!("{place:?}, not {expected:?}, within {within}\n{}", story());
        assert_eq!(place.is_some(), expected.is_some(), "{}", story());
        let Some((place, expected)) = place.zip(expected) else { return };
        assert!(ground.fits(place, body) && grid.fits(expected, body), "{}", story());
        assert!((place.distance(point) - expected.distance(point)).abs() < 1e-6, "{}", story());
        moved += u32::from(place != point);
    });
    assert!(moved > 3000, "{moved}");
}
