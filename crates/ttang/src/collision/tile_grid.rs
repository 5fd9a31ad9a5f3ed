use rustc_hash::FxHashMap;

use super::cover::{self, Cover, Run};
use super::{CollisionError, GridSpace, Outline, TileWall, WallRules};
use crate::geometry::{CellRect, Cells, Cursor, News, Vec2};
use crate::grid::{Cell, Grid, GridLayout};
use crate::tiles::{Layer, Tile, TileMap};

/// A tile's wall reaches no farther than this from its cell, in grid cells.
const FARTHEST: i32 = 2048;

/// Rows of the grid that are worked out together.
const BAND: i32 = 32;

/// Keeps a [`Grid`] in step with a [`TileMap`]. It is handed both at each call, as a navigator is handed its grid.
#[derive(Clone, Debug)]
pub struct TileGrid {
    walls: Walls,
    /// The grid's cells, counted from the map's cell (0, 0).
    area: CellRect,
    layers: Vec<Followed>,
    /// For each row of the grid, what the outlines cover.
    fixed: Vec<Vec<Run>>,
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

#[derive(Clone, Debug)]
struct Walls {
    space: GridSpace,
    divisions: f64,
    /// Each tile id's index in `list`.
    indices: FxHashMap<u64, u32>,
    list: Vec<(u32, TileWall)>,
}

/// One layer that has walls.
#[derive(Clone, Debug, Default)]
struct Followed {
    id: u32,
    is_solid: bool,
    /// Grid cells along a side of one of its cells.
    scale: i32,
    cursor: Cursor,
    offset: Vec2,
    /// For each tile seen so far, with its flips, an index in `footprints`.
    indices: FxHashMap<u64, u32>,
    /// What a tile covers from cell (0, 0).
    footprints: Vec<Vec<Run>>,
    /// Covers every footprint.
    reach: CellRect,
}

impl TileGrid {
    /// The grid of a map as it is now, and the means to keep it so.
    pub fn new(map: &TileMap, rules: WallRules) -> Result<(Self, Grid), CollisionError> {
        let space = GridSpace::of(map)?;
        rules.check()?;
        let (cells, divisions) = (rules.cells.unwrap_or_else(|| frame_cells(map)), f64::from(rules.divisions));
        let side = |count: u32| count.saturating_mul(rules.divisions);
        let origin = Vec2::new(f64::from(cells.x0) * space.cell.x, f64::from(cells.y0) * space.cell.y);
        let layout = GridLayout { cell_size: space.cell / divisions, origin };
        let mut grid = Grid::new(side(cells.width()), side(cells.height()), Cell::Open, layout)?;
        let area: CellRect = cells.scaled(rules.divisions as i32);
        if area.x0.min(area.y0) < -(1 << 29) || area.x1.max(area.y1) > 1 << 29 {
            return Err(CollisionError::Divisions(rules.divisions));
        }

        let mut layers = Vec::<Followed>::new();
        for &index in rules.solid_layers.iter().chain(&rules.layers) {
            let layer = map.layer(index)?;
            let (own, common) = (layer.layout().cell_bounds(0, 0), map.layout().cell_bounds(0, 0));
            let scale = own.width * divisions / common.width;
            if scale.fract() != 0.0 || scale != own.height * divisions / common.height {
                return Err(CollisionError::LayerCells(index));
            }
            if layers.iter().all(|known| known.id != layer.id()) {
                let is_solid = rules.solid_layers.contains(&index);
                layers.push(Followed { id: layer.id(), is_solid, scale: scale as i32, ..Followed::default() });
            }
        }
        let mut walls = Walls { space, divisions, indices: FxHashMap::default(), list: rules.tiles };
        for (index, (id, _)) in walls.list.iter().enumerate() {
            walls.indices.insert((*id).into(), index as u32);
        }
        let mut fixed = vec![Vec::new(); area.height() as usize];
        for outline in &rules.outlines {
            for run in cover::runs(&[outline.map(&|point| walls.to_cells(point))], area) {
                fixed[(run.row - area.y0) as usize].push(run);
            }
        }
        let mut tiles = Self { walls, area, layers, fixed, rounding: Rounding::default() };
        tiles.learn_edits(map);
        tiles.rounding = tiles.repaint(map, &mut grid, area);
        Ok((tiles, grid))
    }

    /// Catches up with the map's edits, at the cost of the cells that they touched. A cell that was set in the grid
    /// itself keeps its value until a tile near it changes.
    pub fn update(&mut self, map: &TileMap, grid: &mut Grid) {
        for stale in self.learn_edits(map) {
            self.repaint(map, grid, stale);
        }
    }

    /// Converts between the map's world and the grid's.
    pub fn space(&self) -> &GridSpace {
        &self.walls.space
    }

    /// How much had to be rounded when the grid was made.
    pub fn rounding(&self) -> Rounding {
        self.rounding
    }

    /// Works out the footprints of new tiles, and returns the grid cells that may have changed.
    fn learn_edits(&mut self, map: &TileMap) -> Vec<CellRect> {
        let mut stale = Vec::new();
        self.layers.retain_mut(|followed| {
            let Some((index, layer)) = followed.find(map) else {
                stale.push(self.area);
                return false;
            };
            if followed.offset != layer.style().offset {
                let Followed { id, is_solid, scale, .. } = *followed;
                *followed = Followed { id, is_solid, scale, offset: layer.style().offset, ..Followed::default() };
            }
            let near = self.area.grown(FARTHEST).blocks(followed.scale, followed.scale);
            match layer.changes().since(&mut followed.cursor) {
                News::Everything => {
                    followed.learn(&self.walls, map, index, layer.extent().intersection(near));
                    stale.push(self.area);
                }
                News::Regions(regions) => {
                    for cells in regions.map(|cells| cells.intersection(near)).filter(|cells| !cells.is_empty()) {
                        followed.learn(&self.walls, map, index, cells);
                        let (first, reach) = (cells.scaled::<Cells>(followed.scale), followed.reach);
                        let (right, bottom) = (first.x1 - followed.scale, first.y1 - followed.scale);
                        stale.push(CellRect::new(
                            first.x0 + reach.x0,
                            first.y0 + reach.y0,
                            right + reach.x1,
                            bottom + reach.y1,
                        ));
                    }
                }
            }
            true
        });
        stale
    }

    fn repaint(&self, map: &TileMap, grid: &mut Grid, stale: CellRect) -> Rounding {
        let (stale, mut covers, mut wrong) = (stale.intersection(self.area), Vec::new(), (0, 0));
        for top in (stale.y0..stale.y1).step_by(BAND as usize) {
            let band = CellRect::new(stale.x0, top, stale.x1, stale.y1.min(top + BAND));
            let index =
                |column: i32, row: i32| (row - top) as usize * band.width() as usize + (column - band.x0) as usize;
            covers.clear();
            covers.resize(band.area() as usize, Cover::default());
            let mut add = |runs: &[Run], right: i32, down: i32| {
                for run in runs.iter().filter(|run| (band.y0..band.y1).contains(&(run.row + down))) {
                    for column in (run.start + right).max(band.x0)..(run.end + right).min(band.x1) {
                        covers[index(column, run.row + down)].add(run.cover);
                    }
                }
            };
            (band.y0..band.y1).for_each(|row| add(&self.fixed[(row - self.area.y0) as usize], 0, 0));
            self.layers.iter().for_each(|followed| followed.each_footprint(map, band, &mut add));
            grid.paint(band.translated(-self.area.x0, -self.area.y0), |column, row, _| {
                let (cell, error) = covers[index(column + self.area.x0, row + self.area.y0)].round();
                wrong = (wrong.0 + u64::from(error > 0), wrong.1 + u64::from(error));
                cell
            });
        }
        Rounding { cells: wrong.0, area: wrong.1 as f64 / 64.0 }
    }
}

impl Walls {
    fn to_cells(&self, point: Vec2) -> Vec2 {
        self.space.to_cells(point) * self.divisions
    }
}

impl Followed {
    fn find<'a>(&self, map: &'a TileMap) -> Option<(usize, &'a Layer)> {
        map.layers().iter().enumerate().find(|(_, layer)| layer.id() == self.id)
    }

    fn learn(&mut self, walls: &Walls, map: &TileMap, layer: usize, cells: CellRect) {
        let mut last = Tile::EMPTY;
        for (column, row) in cells.positions() {
            let tile = map.layers()[layer].get(column, row);
            if tile.is_empty()
                || std::mem::replace(&mut last, tile) == tile
                || self.indices.contains_key(&tile.0.into())
            {
                continue;
            }
            let runs = cover::runs(&self.outlines(walls, map, layer, tile), CellRect::EMPTY.grown(FARTHEST));
            for run in &runs {
                self.reach = self.reach.union(CellRect::new(run.start, run.row, run.end, run.row + 1));
            }
            self.indices.insert(tile.0.into(), self.footprints.len() as u32);
            self.footprints.push(runs);
        }
    }

    /// The wall of a tile in cell (0, 0), in grid cells.
    fn outlines(&self, walls: &Walls, map: &TileMap, layer: usize, tile: Tile) -> Vec<Outline> {
        let cell = match walls.indices.get(&tile.id().into()).map(|&index| &walls.list[index as usize].1) {
            Some(TileWall::Shapes(shapes)) => {
                let Ok(transform) = map.cell_transform(layer, 0, 0, tile) else { return Vec::new() };
                return shapes.iter().map(|shape| shape.map(&|point| walls.to_cells(transform.apply(point)))).collect();
            }
            Some(&TileWall::Cell(cell)) => cell,
            None if self.is_solid => Cell::Blocked,
            None => Cell::Open,
        };
        // An isometric layer's offset is its height above the ground, and moves no cell.
        let shift = if walls.space.is_isometric { Vec2::ZERO } else { walls.to_cells(self.offset) };
        let flipped = |Vec2 { x, y }: Vec2| {
            let (x, y) = if tile.has(Tile::FLIP_DIAGONAL) { (y, x) } else { (x, y) };
            Vec2::new(if tile.has(Tile::FLIP_X) { -x } else { x }, if tile.has(Tile::FLIP_Y) { -y } else { y })
        };
        // Flips are about the screen's axes, which on a diamond are its diagonals.
        let turn = |corner: Vec2| {
            let on_screen = flipped(Vec2::new(corner.x - corner.y, corner.x + corner.y));
            let on_diamond = Vec2::new(on_screen.x + on_screen.y, on_screen.y - on_screen.x) * 0.5;
            let corner = if walls.space.is_isometric { on_diamond } else { flipped(corner) };
            shift + (corner + Vec2::new(0.5, 0.5)) * f64::from(self.scale)
        };
        vec![Outline::of_cell(cell, Vec2::new(-0.5, -0.5), Vec2::new(1.0, 1.0)).map(&turn)]
    }

    /// Hands over the footprint of each tile that may reach `area`, and how far right and down it is moved.
    fn each_footprint(&self, map: &TileMap, area: CellRect, each: &mut impl FnMut(&[Run], i32, i32)) {
        let Some((_, layer)) = self.find(map).filter(|_| !self.reach.is_empty()) else { return };
        let reach = self.reach;
        let corners =
            CellRect::new(area.x0 - reach.x1 + 1, area.y0 - reach.y1 + 1, area.x1 - reach.x0, area.y1 - reach.y0);
        let mut last = (Tile::EMPTY, &[][..]);
        for (column, row) in layer.extent().intersection(corners.blocks(self.scale, self.scale)).positions() {
            let tile = layer.get(column, row);
            if tile != last.0 {
                last = (tile, self.indices.get(&tile.0.into()).map_or(&[], |&index| &self.footprints[index as usize]));
            }
            each(last.1, column * self.scale, row * self.scale);
        }
    }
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
