use super::cover::{Cover, Run};
use super::fixed::Fixed;
use super::followed::{Followed, Walls};
use super::{CollisionError, GridSpace, WallRules};
use crate::geometry::{CellRect, Cells, Vec2, cheaper_whole};
use crate::grid::{Cell, Grid, GridLayout};
use crate::tiles::TileMap;

/// Rows of the grid that are worked out together.
const BAND: i32 = 32;

/// Keeps a [`Grid`] in step with a [`TileMap`]. It is handed both at each call, as a navigator is handed its grid.
/// The [module](super) has an example.
#[derive(Clone, Debug)]
pub struct TileGrid {
    walls: Walls,
    /// The grid's cells, counted from the map's cell (0, 0).
    area: CellRect,
    layers: Vec<Followed>,
    fixed: Fixed,
    /// What the map last made of each cell, whatever has been set in the grid since.
    derived: Vec<Cell>,
    rounding: Rounding,
}

/// How far the grid was from the shapes when it was made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rounding {
    /// The cells that are not exactly what their shapes cover.
    pub cells: u64,
    /// The area that changed between wall and open, in cells.
    pub area: f64,
}

impl TileGrid {
    /// The grid of a map as it is now, and the means to keep it so.
    pub fn new(map: &TileMap, mut rules: WallRules) -> Result<(Self, Grid), CollisionError> {
        rules.check()?;
        let (cells, divisions) = (rules.cells.unwrap_or_else(|| frame_cells(map)), rules.divisions);
        let (outlines, rasters) = (std::mem::take(&mut rules.outlines), std::mem::take(&mut rules.rasters));
        let (walls, layers) = Walls::new(map, rules)?;
        let (columns, rows) = (cells.width().saturating_mul(divisions), cells.height().saturating_mul(divisions));
        let mut rounded = Vec::with_capacity(Grid::check_size(columns as usize, rows as usize)?);
        let area: CellRect = cells.scaled(divisions as i32);
        if area.x0.min(area.y0) < -(1 << 29) || area.x1.max(area.y1) > 1 << 29 {
            return Err(CollisionError::Far(cells.x0, cells.y0));
        }
        let fixed = Fixed::new(&walls, area, &outlines, &rasters);
        let (cell, mut wrong) = (walls.space.cell, (0, 0));
        let mut tiles = Self { walls, area, layers, fixed, derived: Vec::new(), rounding: Rounding::default() };
        tiles.learn_edits(map);
        tiles.cover(map, area, &mut |_, covers| {
            for cover in covers {
                let (cell, error) = cover.round();
                wrong = (wrong.0 + u64::from(error > 0), wrong.1 + u64::from(error));
                rounded.push(cell);
            }
        });
        tiles.rounding = Rounding { cells: wrong.0, area: wrong.1 as f64 / 64.0 };
        tiles.derived.clone_from(&rounded);
        let origin = Vec2::new(f64::from(cells.x0) * cell.x, f64::from(cells.y0) * cell.y);
        let layout = GridLayout { cell_size: cell / f64::from(divisions), origin };
        Ok((tiles, Grid::from_cells(columns, rows, rounded, layout)?))
    }

    /// Catches up with the map's edits, at the cost of the cells that they touched. A cell that was set in the grid
    /// itself keeps its value until the tiles make that cell something else.
    pub fn update(&mut self, map: &TileMap, grid: &mut Grid) {
        let (area, mut derived) = (self.area, std::mem::take(&mut self.derived));
        for stale in self.learn_edits(map) {
            self.cover(map, stale.intersection(area), &mut |band, covers| {
                let band = band.translated(-area.x0, -area.y0);
                grid.paint(band, |column, row, held| {
                    let cell = covers[place(band, column, row)].round().0;
                    let before = &mut derived[place(area, area.x0 + column, area.y0 + row)];
                    if std::mem::replace(before, cell) == cell { held } else { cell }
                });
            });
        }
        self.derived = derived;
    }

    /// Converts between the map's world and the grid's.
    pub fn space(&self) -> &GridSpace {
        &self.walls.space
    }

    /// How much had to be rounded when the grid was made.
    pub fn rounding(&self) -> Rounding {
        self.rounding
    }

    /// The grid cells that may have changed.
    fn learn_edits(&mut self, map: &TileMap) -> Vec<CellRect> {
        let mut stale = Vec::new();
        self.layers.retain_mut(|followed| followed.learn_edits(&self.walls, map, self.area, &mut stale));
        cheaper_whole(stale.iter().copied()).map_or(stale, |whole| vec![whole])
    }

    /// Hands over what covers each cell of `cells`, a band at a time from the top.
    fn cover(&mut self, map: &TileMap, cells: CellRect, each: &mut dyn FnMut(CellRect, &[Cover])) {
        let mut covers = Vec::new();
        for top in (cells.y0..cells.y1).step_by(BAND as usize) {
            let band = CellRect::new(cells.x0, top, cells.x1, cells.y1.min(top + BAND));
            covers.clear();
            covers.resize(band.area() as usize, Cover::default());
            for row in band.y0..band.y1 {
                lay(&mut covers, band, self.fixed.row(row), 0, 0);
            }
            for followed in &mut self.layers {
                followed.each_footprint(map, band, |runs, right, down| lay(&mut covers, band, runs, right, down));
            }
            each(band, &covers);
        }
    }
}

/// Adds runs, moved right and down, to the covers of `band`.
#[inline(always)]
fn lay(covers: &mut [Cover], band: CellRect, runs: &[Run], right: i32, down: i32) {
    for run in runs {
        let (row, mut column, end) = (run.row + down, (run.start + right).max(band.x0), (run.end + right).min(band.x1));
        while column < end && band.y0 <= row && row < band.y1 {
            covers[place(band, column, row)].add(run.cover);
            column += 1;
        }
    }
}

#[inline(always)]
fn place(band: CellRect, column: i32, row: i32) -> usize {
    ((row - band.y0) * (band.x1 - band.x0) + column - band.x0) as usize
}

/// The map's own cells, or where it has no size, the squares of 16 x 16 that its frame is drawn round.
fn frame_cells(map: &TileMap) -> CellRect {
    let sized = CellRect::sized(0, 0, map.config().columns, map.config().rows);
    let used = map.layers().iter().fold(CellRect::EMPTY, |used, layer| used.union(layer.extent()));
    match !map.config().infinite && !sized.is_empty() || used.is_empty() {
        true => sized.union(CellRect::sized(0, 0, 1, 1)),
        false => used.blocks::<Cells>(16, 16).scaled(16),
    }
}
