//! What the tiles of one layer cover of the grid.

use rustc_hash::FxHashMap;

use super::GridSpace;
use super::cover::{self, Run};
use crate::geometry::{CellRect, Vec2};
use crate::tiles::collision::Outline;
use crate::tiles::collision::layers::{Placement, WallLayers};
use crate::tiles::collision::source::Source;
use crate::tiles::{Tile, TileMap};

/// A tile's wall reaches no farther than this from its cell, in grid cells.
const FARTHEST: i32 = 2048;

/// How many tiles' footprints are found without hashing.
const REMEMBERED: usize = 1024;

/// Converts from the map's world to the grid's cells.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    pub space: GridSpace,
    pub divisions: u32,
}

/// One layer that has walls.
#[derive(Clone, Debug)]
pub struct Followed {
    source: Source,
    /// Grid cells along each side of one of its cells.
    scale: Vec2,
    /// The wall of each tile seen so far, with its flips, from cell (0, 0) and in grid cells.
    walls: Vec<Wall>,
    indices: FxHashMap<u64, u32>,
    /// Tiles and their indices, each at a place that the tile decides.
    recent: Vec<(Tile, u32)>,
    /// Covers the walls.
    reach: CellRect,
}

#[derive(Clone, Debug)]
struct Wall {
    outlines: Vec<Outline>,
    /// What they cover.
    runs: Vec<Run>,
}

impl Lattice {
    /// The reverse of [`to_cells`](Self::to_cells).
    pub fn to_world(self, cells: Vec2) -> Vec2 {
        self.space.projection.apply(cells / f64::from(self.divisions))
    }

    /// A point of the map's world, counted in grid cells.
    pub fn to_cells(self, point: Vec2) -> Vec2 {
        self.space.to_cells(point) * f64::from(self.divisions)
    }
}

impl Followed {
    pub fn new(map: &TileMap, source: Source, divisions: u32) -> Self {
        let (own, common) = (source.layer(map).layout().cell_bounds(0, 0), map.layout().cell_bounds(0, 0));
        let scale = Vec2::new(
            own.width * f64::from(divisions) / common.width,
            own.height * f64::from(divisions) / common.height,
        );
        let (walls, indices, recent) = Default::default();
        Self { source, scale, walls, indices, recent, reach: CellRect::EMPTY }
    }

    /// Whether each of its cells is a square of whole grid cells, so that a tile covers the same wherever it is.
    pub fn is_aligned(&self) -> bool {
        self.scale.x.fract() == 0.0 && self.scale.x == self.scale.y
    }

    /// Works out the walls of new tiles among these cells of the `nth` layer with walls. Returns the grid cells that
    /// the walls of those cells may cover.
    pub fn learn(
        &mut self,
        map: &TileMap,
        (rules, nth): (&WallLayers, usize),
        lattice: Lattice,
        cells: CellRect,
    ) -> CellRect {
        rules.layers[nth].source.each_kind(map, cells, &mut |tile| {
            if self.indices.contains_key(&tile.0.into()) {
                return;
            }
            let outlines = match rules.wall(map, nth, tile) {
                Some(Placement::Shapes(shapes)) => {
                    shapes.iter().map(|shape| shape.map(&|at| lattice.to_cells(at))).collect()
                }
                Some(Placement::Cell(part, shift)) => {
                    let shift = if shift == Vec2::ZERO { shift } else { lattice.to_cells(shift) };
                    vec![part.map(&|at| shift + self.scaled(at + Vec2::new(0.5, 0.5)))]
                }
                None => Vec::new(),
            };
            let runs = cover::runs(&outlines, CellRect::EMPTY.grown(FARTHEST), true);
            for run in &runs {
                let cells = CellRect::new(run.start, run.row, run.end, run.row + 1);
                self.reach = self.reach.union(cells.grown(if self.is_aligned() { 0 } else { 2 }));
            }
            self.recent.resize(REMEMBERED, (Tile::EMPTY, 0));
            self.indices.insert(tile.0.into(), self.walls.len() as u32);
            self.walls.push(Wall { outlines, runs });
        });
        if cells.is_empty() || self.reach.is_empty() {
            return CellRect::EMPTY;
        }
        let corner = |column: i32, row: i32| self.scaled(Vec2::new(column.into(), row.into()));
        let (first, last, reach) = (corner(cells.x0, cells.y0), corner(cells.x1 - 1, cells.y1 - 1), self.reach);
        let edge = |corner: f64, reach: i32| (corner + f64::from(reach)) as i32;
        CellRect::new(edge(first.x, reach.x0), edge(first.y, reach.y0), edge(last.x, reach.x1), edge(last.y, reach.y1))
    }

    /// Hands over the footprint of each tile that may reach `area`, and how far right and down it is moved.
    #[inline]
    pub fn each_footprint(&mut self, map: &TileMap, area: CellRect, mut each: impl FnMut(&[Run], i32, i32)) {
        let (reach, scale, is_aligned) = (self.reach, self.scale, self.is_aligned());
        if reach.is_empty() {
            return;
        }
        let cell = |corner: i32, scale: f64| (f64::from(corner) / scale).ceil() as i32;
        let (x0, y0) = (cell(area.x0 - reach.x1 + 1, scale.x), cell(area.y0 - reach.y1 + 1, scale.y));
        let cells = CellRect::new(x0, y0, cell(area.x1 - reach.x0, scale.x), cell(area.y1 - reach.y0, scale.y));
        let step = scale.x as i32;
        self.source.clone().each_in(map, cells, &mut |column, row, tile| {
            let Some(index) = self.index_of(tile) else { return };
            let wall = &self.walls[index as usize];
            if is_aligned {
                return each(&wall.runs, column * step, row * step);
            }
            let shift = self.scaled(Vec2::new(column.into(), row.into()));
            let outlines: Vec<_> = wall.outlines.iter().map(|outline| outline.map(&|at| at + shift)).collect();
            each(&cover::runs(&outlines, reach.translated(shift.x as i32, shift.y as i32), true), 0, 0);
        });
    }

    fn scaled(&self, cells: Vec2) -> Vec2 {
        Vec2::new(cells.x * self.scale.x, cells.y * self.scale.y)
    }

    #[inline(always)]
    fn index_of(&mut self, tile: Tile) -> Option<u32> {
        let recent = &mut self.recent[(tile.0 ^ tile.0 >> 22) as usize % REMEMBERED];
        if recent.0.0 != tile.0 {
            *recent = (tile, *self.indices.get(&tile.0.into())?);
        }
        Some(recent.1)
    }
}
