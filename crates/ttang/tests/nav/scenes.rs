//! Seeded grids, and places in them.

use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use ttang::geometry::{CellRect, Vec2};
use ttang::grid::{Body, Cell, Grid, GridLayout};

pub struct Dice(TestRng);

/// One set of dice for each round. `TTANG_ROUNDS=100` runs a hundred times as many.
pub fn rounds(count: u64) -> impl Iterator<Item = (u64, Dice)> {
    let factor = std::env::var("TTANG_ROUNDS").map_or(1, |factor| factor.parse().unwrap());
    (0..count * factor).map(|seed| (seed, Dice::new(seed)))
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed.to_le_bytes(); 4].concat()))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.random::<f64>()
    }

    pub fn below(&mut self, count: i32) -> i32 {
        self.0.random_range(0..count)
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.between(0.0, 1.0) < share
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as i32) as usize]
    }

    /// Cells from 1:3 to 3:1, of any size, often away from the origin.
    pub fn layout(&mut self) -> GridLayout {
        let (side, ratio) = (self.pick(&[1.0, 0.1, 32.0, 52.0]), self.between(1.0, 3.0));
        let ratio = self.pick(&[1.0, 1.0, 2.0, 3.0, ratio, ratio]);
        let size = if self.chance(0.5) { Vec2::new(side * ratio, side) } else { Vec2::new(side, side * ratio) };
        GridLayout { cell_size: size, origin: self.pick(&[Vec2::ZERO, Vec2::new(-17.3, 1000.1)]) }
    }

    /// Scattered walls, with about `walls` of the cells taken, and some slanted lines of them.
    pub fn grid(&mut self, columns: i32, rows: i32, walls: f64) -> Grid {
        let mut grid = Grid::new(columns as u32, rows as u32, Cell::Open, self.layout()).unwrap();
        let halves = self.pick(&[0.0, 0.3, 0.7, 1.0]);
        grid.paint(grid.region(), |_, _, open| if self.chance(walls) { self.wall(halves) } else { open });
        for _ in 0..self.below(4) {
            self.line(&mut grid, halves);
        }
        grid
    }

    /// Solid rock with straight tunnels of about one width through it, at any angle, and ragged or smooth sides.
    pub fn tunnels(&mut self, side: i32, cells_wide: f64) -> Grid {
        let mut grid = Grid::new(side as u32, side as u32, Cell::Blocked, self.layout()).unwrap();
        let (half, smooth, layout) = (cells_wide * shorter(&grid) / 2.0, self.chance(0.7), grid.layout());
        let mut from = self.point(&grid);
        for _ in 0..5 {
            let (size, length) = (grid.cell_size(), self.between(-0.5, 0.5) * f64::from(side));
            let diagonal = from + Vec2::new(size.x * self.pick(&[1.0, -1.0]), size.y) * length;
            let to = if self.chance(0.4) && grid.bounds().contains(diagonal) { diagonal } else { self.point(&grid) };
            grid.paint(grid.region(), |column, row, cell| {
                let corner =
                    |nth: i32| layout.cell_to_world(Vec2::new((column + nth % 2).into(), (row + nth / 2).into()));
                let outside = (0..4).filter(|&nth| super::oracle::distance_to_segment(corner(nth), from, to) > half);
                match outside.collect::<Vec<_>>()[..] {
                    [] => Cell::Open,
                    [nth] if smooth && cell == Cell::Blocked => {
                        Cell::from_symbol(['3', '1', '9', '7'][nth as usize]).unwrap()
                    }
                    _ => cell,
                }
            });
            from = to;
        }
        grid
    }

    pub fn wall(&mut self, halves: f64) -> Cell {
        if self.chance(halves) { self.pick(&Cell::ALL[2..]) } else { Cell::Blocked }
    }

    /// Opens or closes a small rectangle, or draws a line of wall.
    pub fn edit(&mut self, grid: &mut Grid, halves: f64) {
        if self.chance(0.3) {
            return self.line(grid, halves);
        }
        let ((column, row), most) = (self.cell(grid), self.pick(&[1, 3, 12]));
        let cell = if self.chance(0.6) { Cell::Open } else { self.wall(halves) };
        let area = CellRect::sized(column, row, self.below(most) as u32 + 1, self.below(most) as u32 + 1);
        grid.paint(area, |_, _, _| cell);
    }

    pub fn cell(&mut self, grid: &Grid) -> (i32, i32) {
        (self.below(grid.columns() as i32), self.below(grid.rows() as i32))
    }

    pub fn point(&mut self, grid: &Grid) -> Vec2 {
        let (min, max) = (grid.bounds().min(), grid.bounds().max());
        Vec2::new(self.between(min.x, max.x), self.between(min.y, max.y))
    }

    /// Somewhere that a body fits, if one turns up.
    pub fn place(&mut self, grid: &Grid, radius: f64) -> Option<Vec2> {
        (0..300).map(|_| self.point(grid)).find(|&point| grid.fits(point, Body::Circle(radius)))
    }

    fn line(&mut self, grid: &mut Grid, halves: f64) {
        let ((column, row), cell) = (self.cell(grid), self.wall(halves));
        let (dx, dy) = self.pick(&[(1, 0), (0, 1), (1, 1), (1, -1)]);
        for step in -self.below(grid.columns() as i32)..self.below(grid.columns() as i32) {
            grid.set(column + step * dx, row + step * dy, cell).ok();
        }
    }
}

pub fn shorter(grid: &Grid) -> f64 {
    grid.cell_size().x.min(grid.cell_size().y)
}

/// A grid of unit cells from its picture, and the centre of the cell under each capital letter, in their order.
pub fn drawn<const N: usize>(picture: &str) -> (Grid, [Vec2; N]) {
    let rows: Vec<_> = picture.split_whitespace().collect();
    let plain: Vec<_> = rows.iter().map(|row| row.replace(char::is_uppercase, ".")).collect();
    let grid = Grid::from_rows(&plain, GridLayout::default()).unwrap();
    let find = |letter: char| {
        let (column, row) = (0..).zip(&rows).find_map(|(row, text)| Some((text.find(letter)?, row))).unwrap();
        grid.cell_center(column as i32, row)
    };
    let places = std::array::from_fn(|nth| find((b'A' + nth as u8) as char));
    (grid, places)
}

/// A grid as text, for a failure's message.
pub fn describe(grid: &Grid) -> String {
    let rows: Vec<_> = (0..grid.rows()).map(|row| grid.row_text(row)).collect();
    format!("{:?}\n{}", grid.layout(), rows.join("\n"))
}
