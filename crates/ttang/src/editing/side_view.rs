//! A level seen from the side: who plays it, and which floors and ladders that walker cannot get to.

use crate::body::{BodySize, Walker};
use crate::geometry::{Cursor, NumberError, Vec2};
use crate::grid::{Cell, Grid, Side};
use crate::level::LevelDraft;
use crate::nav::{JumpReach, Navigator, Reach};

/// The seconds of a step that reach is judged at.
const STEP: f64 = 1.0 / 60.0;

/// The walker that a side-view level is played and checked with: the platformer preset, with these measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hero {
    /// Where its feet start, so that its middle is at the level's start.
    pub feet: Vec2,
    /// Two radii wide, and two and a half high.
    pub size: BodySize,
    /// In world units.
    pub jump_height: f64,
    /// In seconds.
    pub jump_duration: f64,
}

/// The search for a hero's places, which starts again after each edit.
pub(super) struct SideView {
    pub hero: Hero,
    pub cursor: Cursor,
    reach: JumpReach,
    pub is_done: bool,
}

impl Hero {
    /// The hero of a level for a body of this radius, if it is a side-view level.
    pub fn of(draft: &LevelDraft, radius: f64) -> Option<Self> {
        let cell = draft.grid.cell_size();
        let radius = radius.max(cell.x.min(cell.y) / 16.0).clamp(0.005, 1600.0);
        let size = BodySize { width: 2.0 * radius, height: 2.5 * radius };
        let feet = draft.start + Vec2::new(0.0, size.height / 2.0);
        Some(Self { feet, size, jump_height: draft.jump_height()?, jump_duration: 0.7 })
    }

    /// The walker itself.
    ///
    /// # Errors
    /// If a measure is out of a walker's range.
    pub fn walker(&self) -> Result<Walker, NumberError> {
        Walker::platformer(self.feet, self.size, self.jump_height, self.jump_duration)
    }
}

impl SideView {
    pub fn new(hero: Hero) -> Result<Self, NumberError> {
        Ok(Self { hero, cursor: Cursor::default(), reach: JumpReach::new(hero.walker()?, STEP)?, is_done: false })
    }

    pub fn restart(&mut self, feet: Vec2) {
        (self.hero.feet, self.is_done) = (feet, false);
        self.reach.restart(feet);
    }

    /// Goes on with the search. When that ends it, gives each cell's reach, row by row: a floor or a ladder is cut off
    /// unless the body covers it in some place. The air is not judged.
    pub fn advance(&mut self, navigator: &mut Navigator, grid: &Grid, budget: u64) -> Option<Vec<Reach>> {
        if self.is_done || !self.reach.advance(navigator, grid, budget) {
            return None;
        }
        self.is_done = true;
        let judge = |(x, y)| if is_foothold(grid, x, y) { Reach::CutOff } else { Reach::Reached };
        let mut cells: Vec<_> = grid.region().positions().map(judge).collect();
        let BodySize { width, height } = self.hero.size;
        for feet in self.reach.places() {
            let (left, top) = grid.cell_at(feet - Vec2::new(0.7 * width, 0.99 * height));
            let (right, bottom) = grid.cell_at(feet + Vec2::new(0.7 * width, -0.01 * height));
            // On a slope the box rests on one corner, and the slope goes on below it.
            let lowest = grid.cell_at(feet + Vec2::new(0.0, width)).1;
            for (x, y) in
                crate::geometry::CellRect::new(left, top, right + 1, lowest + 1).intersection(grid.region()).positions()
            {
                if y <= bottom || grid.get(x, y).open_corner().is_some() {
                    cells[(y * grid.columns() as i32 + x) as usize] = Reach::Reached;
                }
            }
        }
        Some(cells)
    }
}

/// Whether a cell is a ladder, a slope, or open over something to stand on.
fn is_foothold(grid: &Grid, column: i32, row: i32) -> bool {
    match grid.get(column, row) {
        Cell::OpenNorthWest | Cell::OpenNorthEast => true,
        Cell::Open => {
            let below = grid.kind(column, row + 1);
            let has_top = below.wall.wall_corners() & 0b11 == 0b11 || below.one_way == Some(Side::Top);
            has_top || below.climb || grid.kind(column, row).climb
        }
        _ => false,
    }
}
