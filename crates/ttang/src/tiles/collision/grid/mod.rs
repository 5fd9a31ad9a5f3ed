//! A collision grid made from a tile map.

mod collider;
mod cover;
mod fixed;
mod flaws;
mod followed;
mod kinds;
mod leaks;
mod space;

pub use collider::GridCollider;
use cover::{Cover, Run};
use fixed::Fixed;
pub use flaws::{Flaw, FlawKind};
use followed::{Followed, Lattice};
use kinds::Kinds;
pub use space::GridSpace;

use super::layers::frame_cells;
use super::selection::Selection;
use super::source::Source;
use super::{CollisionError, Mark, TileCollider, WallRules};
use crate::geometry::{CellRect, Vec2, cheaper_whole};
use crate::grid::stencil::{Quarters, wrong_samples};
use crate::grid::{Cell, Grid, GridLayout};
use crate::tiles::TileMap;

/// Rows of the grid that are worked out together.
const BAND: i32 = 64;

/// The column and row of a cell that is not exactly its shapes, and how many of its 64 samples are wrong.
type Error = (i32, i32, u32);

/// Takes a band of the grid, its cells, and those of them that were rounded.
type EachBand<'a> = &'a mut dyn FnMut(CellRect, &[Cell], &[Error]);

/// Rounds a [`TileMap`] into a [`Grid`] that is held elsewhere, as in bindings to another language. A game holds both in
/// a [`GridCollider`], which is never out of date.
#[derive(Clone, Debug)]
pub struct TileGrid {
    /// [`WallRules::cells`].
    cells: Option<CellRect>,
    walls: Selection,
    /// The same rules, not rounded.
    exact: TileCollider,
    /// Only where the rules have marks or costs.
    kinds: Option<Kinds>,
    lattice: Lattice,
    /// The map's cells that it was last asked to cover.
    wanted: CellRect,
    /// The grid's cells, counted from the map's cell (0, 0).
    area: CellRect,
    /// One for each layer that has walls.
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
    /// The grid of a map as it is now, and the means to keep it so. Marks and costs become the grid's legend, in which a
    /// cell has at most one one-way side, and a half cell costs 1.
    ///
    /// # Errors
    /// As [`TileCollider::new`], or if the map cannot be a grid of these divisions.
    pub fn new(map: &TileMap, rules: WallRules) -> Result<(Self, Grid), CollisionError> {
        if !(1..=256).contains(&rules.divisions) {
            return Err(CollisionError::Divisions(rules.divisions));
        }
        rules.check()?;
        let lattice = Lattice { space: GridSpace::of(map)?, divisions: rules.divisions };
        let walls = Selection::of_walls(map, &rules, Mark::is_passable)?;
        if let Some(&index) = rules
            .solid_layers
            .iter()
            .chain(rules.layer_tiles.iter().map(|(index, ..)| index))
            .find(|&&index| !Followed::new(map, Source { index, values: None }, rules.divisions).is_aligned())
        {
            return Err(CollisionError::LayerCells(index));
        }
        let wanted = rules.cells.unwrap_or_else(|| frame_cells(map));
        let (layers, fixed, derived, rounding) = Default::default();
        // The grid has its own errors for these.
        let cells = rules.cells.filter(|&cells| !cells.is_empty() && map.layout().check(cells).is_ok());
        let exact = TileCollider::new(map, WallRules { cells, ..rules.clone() })?;
        let (cells, kinds) = (rules.cells, Kinds::new(&rules)?);
        let mut tiles = Self {
            cells,
            exact,
            kinds,
            walls,
            lattice,
            wanted,
            area: CellRect::EMPTY,
            layers,
            fixed,
            derived,
            rounding,
        };
        tiles.learn_edits(map);
        let grid;
        (grid, tiles.rounding) = tiles.build(map)?;
        Ok((tiles, grid))
    }

    /// Replaces its rules. Cells that were set in the grid itself stay, where the new rules make the same of them.
    ///
    /// # Errors
    /// As [`new`](Self::new). It keeps its old rules then.
    pub fn set_rules(&mut self, map: &TileMap, rules: WallRules, grid: &mut Grid) -> Result<(), CollisionError> {
        let (tiles, fresh) = Self::new(map, rules)?;
        let old = std::mem::replace(self, tiles);
        let before = if old.lattice.divisions == self.lattice.divisions { old.symbols() } else { &[] };
        self.replace(grid, fresh, old.area, before);
        Ok(())
    }

    /// Catches up with the map's edits, at the cost of the cells that they touched and never much more than that of a
    /// new grid. When an infinite map grows, so does the grid, whose origin moves if that is leftwards or upwards.
    ///
    /// A cell that was set in the grid itself keeps its value until an update finds that the tiles make it something else.
    pub fn update(&mut self, map: &TileMap, grid: &mut Grid) {
        let wanted = self.cells.unwrap_or_else(|| frame_cells(map));
        if wanted == self.wanted
            && self.walls.layers.is_current(map)
            && (self.kinds.is_none() || self.exact.is_current(map))
        {
            return;
        }
        let stale = self.learn_edits(map);
        if std::mem::replace(&mut self.wanted, wanted) != wanted && self.resize(map, grid) {
            return;
        }
        let (area, mut derived) = (self.area, std::mem::take(&mut self.derived));
        for &stale in &stale {
            self.round(map, stale, area, &mut |band, cells, _| {
                let band = band.translated(-area.x0, -area.y0);
                let inside = band.intersection(grid.region());
                grid.edit_rows(inside.y0..inside.y1, &mut |row, held| {
                    let (columns, mut changed) = (inside.x0 as usize..inside.x1 as usize, 0..0);
                    let before = &mut derived[row as usize * area.width() as usize..][columns.clone()];
                    let now = &cells[place(band, inside.x0, row)..];
                    for ((column, before), &now) in columns.zip(before).zip(now) {
                        if std::mem::replace(before, now) != now && std::mem::replace(&mut held[column], now) != now {
                            changed = if changed.is_empty() { column } else { changed.start }..column + 1;
                        }
                    }
                    changed
                });
            });
        }
        self.derived = derived;
        if let Some(kinds) = &mut self.kinds {
            let ground = self.exact.on(map);
            stale.into_iter().for_each(|cells| kinds.repair(&ground, self.lattice, (area, &self.derived), cells, grid));
        }
    }

    /// Converts between the map's world and the grid's.
    pub fn space(&self) -> &GridSpace {
        &self.lattice.space
    }

    /// How much had to be rounded when the grid was made.
    pub fn rounding(&self) -> Rounding {
        self.rounding
    }

    /// Whether an infinite map has grown past the size that a grid can have. The grid then keeps the size that it had.
    pub fn is_outgrown(&self) -> bool {
        self.area != self.wanted.scaled(self.lattice.divisions as i32)
    }

    /// A new grid over the cells that are wanted. If there can be none, nothing changes.
    fn build(&mut self, map: &TileMap) -> Result<(Grid, Rounding), CollisionError> {
        let (cells, Lattice { space, divisions }) = (self.wanted, self.lattice);
        let (columns, rows) = (cells.width().saturating_mul(divisions), cells.height().saturating_mul(divisions));
        let mut rounded = Vec::with_capacity(Grid::check_size(columns as usize, rows as usize)?);
        let area: CellRect = cells.scaled(divisions as i32);
        if area.x0.min(area.y0) < -(1 << 29) || area.x1.max(area.y1) > 1 << 29 {
            return Err(CollisionError::Far(cells.x0, cells.y0));
        }
        let (before, mut rounding) = (std::mem::take(&mut self.fixed), Rounding::default());
        self.fixed = Fixed::new(self.lattice, area, &self.walls.outlines, &self.walls.rasters);
        self.round(map, area, area, &mut |_, cells, errors| {
            rounded.extend_from_slice(cells);
            rounding.cells += errors.len() as u64;
            rounding.area += errors.iter().map(|&(.., wrong)| f64::from(wrong) / 64.0).sum::<f64>();
        });
        let origin = Vec2::new(f64::from(cells.x0) * space.cell.x, f64::from(cells.y0) * space.cell.y);
        let layout = GridLayout { cell_size: space.cell / f64::from(divisions), origin };
        let mut grid = Grid::from_cells(columns, rows, rounded, layout).inspect_err(|_| self.fixed = before)?;
        (self.area, self.derived) = (area, grid.cells().to_vec());
        if let Some(kinds) = &mut self.kinds {
            kinds.attach(&mut grid);
            kinds.repair(&self.exact.on(map), self.lattice, (area, &self.derived), area, &mut grid);
        }
        Ok((grid, rounding))
    }

    /// Replaces the grid by one of the size that is wanted, with the cells that were set in it. Returns whether it could.
    fn resize(&mut self, map: &TileMap, grid: &mut Grid) -> bool {
        let (old, before) = (self.area, self.symbols().to_vec());
        let Ok((resized, _)) = self.build(map) else { return false };
        self.replace(grid, resized, old, &before);
        true
    }

    /// Puts `fresh` in the place of a grid that covered `old`, of whose cells the map had made `before`.
    fn replace(&self, grid: &mut Grid, mut fresh: Grid, old: CellRect, before: &[u8]) {
        fresh.set_edges(grid.edges());
        let cells = old.translated(-self.area.x0, -self.area.y0).positions();
        for ((column, row), (&held, &before)) in cells.zip(grid.symbols().iter().zip(before)) {
            if held != before && fresh.symbol(column, row) == char::from(before) {
                // It may be outside the new grid, or of a kind that is gone.
                fresh.set_symbol(column, row, held.into()).ok();
            }
        }
        *grid = fresh;
    }

    /// What the map last made of each cell.
    fn symbols(&self) -> &[u8] {
        self.kinds.as_ref().map_or(bytemuck::cast_slice(&self.derived), |kinds| &kinds.derived)
    }

    /// The grid cells that may have changed.
    fn learn_edits(&mut self, map: &TileMap) -> Vec<CellRect> {
        let edits = self.walls.layers.catch_up(map);
        let marked =
            self.kinds.as_mut().map_or(Some(Vec::new()), |kinds| kinds.edits(&self.exact.on(map), self.lattice));
        let (walls, is_new) = (&self.walls.layers, edits.is_none() || marked.is_none());
        if edits.is_none() {
            self.layers = walls
                .layers
                .iter()
                .map(|layer| Followed::new(map, layer.source.clone(), self.lattice.divisions))
                .collect();
        }
        let all = || walls.layers.iter().map(|layer| layer.source.extent(map)).enumerate().collect();
        let learn = |(nth, cells): (usize, CellRect)| self.layers[nth].learn(map, (walls, nth), self.lattice, cells);
        let stale = edits
            .unwrap_or_else(all)
            .into_iter()
            .map(learn)
            .chain(marked.into_iter().flatten())
            .filter(|cells| !cells.is_empty());
        // Whether a cell leaks depends on its neighbours.
        let stale = stale.map(|cells| cells.grown(1).intersection(self.area));
        let stale: Vec<_> = stale.filter(|cells| !cells.is_empty()).collect();
        is_new.then_some(self.area).or_else(|| cheaper_whole(stale.iter().copied())).map_or(stale, |whole| vec![whole])
    }

    /// Hands over what the map makes of `cells`, which are in the grid's `area`, a band at a time from the top.
    fn round(&mut self, map: &TileMap, cells: CellRect, area: CellRect, each: EachBand) {
        let (mut covers, mut rounded, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        for top in (cells.y0..cells.y1).step_by(BAND as usize) {
            let band = CellRect::new(cells.x0, top, cells.x1, cells.y1.min(top + BAND));
            let around = band.grown(1).intersection(area);
            covers.clear();
            covers.resize(around.area() as usize, Cover::default());
            for row in around.y0..around.y1 {
                lay(&mut covers, around, self.fixed.row(row), 0, 0);
            }
            for followed in &mut self.layers {
                followed.each_footprint(map, around, |runs, right, down| lay(&mut covers, around, runs, right, down));
            }
            if self.kinds.as_ref().is_some_and(|kinds| kinds.has_floor) {
                let ground = self.exact.on(map);
                for (cover, (x, y)) in covers.iter_mut().zip(around.positions()) {
                    if ground.is_void(self.lattice.to_world(Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5))) {
                        cover.add(Cover::FULL);
                    }
                }
            }
            let at = |x, y| {
                let cover = if around.contains(x, y) { covers[place(around, x, y)] } else { Cover::FULL };
                (cover.wall(), cover.cuts)
            };
            rounded.clear();
            errors.clear();
            let mut round_part = |x, y, cover: Cover| {
                let wall = if cover.cuts != 0 && leaks::must_close(x, y, &at) { Quarters::ALL } else { cover.wall() };
                errors.extend(Some((x, y, wrong_samples(cover.samples, wall))).filter(|error| error.2 > 0));
                wall.paint(Cell::Open, Cell::Blocked)
            };
            for y in band.y0..band.y1 {
                let row = &covers[place(around, band.x0, y)..][..band.width() as usize];
                rounded.extend(row.iter().enumerate().map(|(nth, &cover)| match cover.is_whole() {
                    true => [Cell::Open, Cell::Blocked][cover.samples as usize & 1],
                    false => round_part(band.x0 + nth as i32, y, cover),
                }));
            }
            each(band, &rounded, &errors);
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
