//! Fields of view, visibility polygons and fog, against rays.

mod fields;
mod fog;
mod polygons;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use ttang::grid::{Cell, CellKind, Grid, GridLayout, Legend};

struct Dice(TestRng);

impl Dice {
    fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    fn below(&mut self, most: f64) -> f64 {
        most * f64::from(self.0.next_u32()) / 2f64.powi(32)
    }

    /// Rows in which each cell is one of `walls` with this chance.
    fn rows(&mut self, columns: usize, rows: usize, chance: f64, walls: &str) -> Vec<String> {
        let mut cell = || {
            if self.below(1.0) < chance {
                walls.as_bytes()[self.below(walls.len() as f64) as usize] as char
            } else {
                '.'
            }
        };
        (0..rows).map(|_| (0..columns).map(|_| cell()).collect()).collect()
    }
}

/// A grid in which `o` is water and `w` tall grass.
fn grid(rows: &[impl AsRef<str>]) -> Grid {
    let water = CellKind { wall: Cell::Blocked, see_through: true, ..CellKind::default() };
    let legend = Legend::new([('o', water), ('w', CellKind { opaque: true, ..CellKind::default() })]).unwrap();
    Grid::from_rows_with(rows, GridLayout::default(), legend).unwrap()
}

/// The same rows with walls just where sight stops, so that rays tell what is seen.
fn for_rays(rows: &[String]) -> Grid {
    let rows: Vec<_> = rows.iter().map(|row| row.replace('o', ".").replace('w', "#")).collect();
    Grid::from_rows(&rows, GridLayout::default()).unwrap()
}
