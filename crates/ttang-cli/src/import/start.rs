//! Finds an open place for the player to begin.

use anyhow::{Context, Result};
use ttang::geometry::Vec2;
use ttang::grid::{Body, Cell, Grid};
use ttang::nav::Navigator;
use ttang::query::Ground;

/// An object that marks the start.
pub struct Hint {
    pub name: String,
    pub place: Vec2,
}

/// The place, and why.
pub fn choose(grid: &Grid, hint: Option<Hint>, is_painted: &dyn Fn(Vec2) -> bool) -> Result<(Vec2, String)> {
    let (bounds, radius) = (grid.bounds(), grid.cell_size().x.min(grid.cell_size().y) / 4.0);
    if let Some(Hint { name, place }) = hint {
        if grid.is_open(place) {
            return Ok((place, format!("from the object \"{name}\"")));
        }
        if let Some(free) = grid.nearest_place(place, Body::Circle(radius), bounds.width + bounds.height) {
            return Ok((free, format!("the open place nearest to the object \"{name}\", which is in a wall")));
        }
    }
    let regions = Navigator::default().regions(grid, 0.0, grid.region())?;
    let mut sizes = vec![0usize; 1 + regions.iter().copied().max().unwrap_or(0) as usize];
    let open = grid.region().positions().zip(regions).filter(|&((column, row), _)| grid.get(column, row) == Cell::Open);
    let (painted, void): (Vec<_>, Vec<_>) =
        open.partition(|&((column, row), _)| is_painted(grid.cell_center(column, row)));
    // In a side view, all the open cells may be empty air.
    let open = if painted.is_empty() { void } else { painted };
    open.iter().for_each(|&(_, region)| sizes[region as usize] += 1);
    let rank = |&((column, row), region): &((i32, i32), u32)| {
        let is_roomy = (-1..=1).all(|down| (-1..=1).all(|right| grid.get(column + right, row + down) == Cell::Open));
        let away = (2 * i64::from(column) + 1 - i64::from(grid.columns())).pow(2)
            + (2 * i64::from(row) + 1 - i64::from(grid.rows())).pow(2);
        (usize::MAX - sizes[region as usize], !is_roomy, away)
    };
    let ((column, row), _) =
        open.into_iter().min_by_key(rank).context("no cell is open, so there is nowhere to start")?;
    Ok((grid.cell_center(column, row), "near the middle of the largest open area; --start moves it".into()))
}
