//! The walls that one layer's tiles make.

use rustc_hash::FxHashMap;

use super::cover::{self, Run};
use super::{CollisionError, GridSpace, Outline, TileWall, WallRules};
use crate::geometry::{CellRect, Cells, Cursor, Dirty, Vec2};
use crate::grid::Cell;
use crate::tiles::{Layer, Tile, TileMap};

/// A tile's wall reaches no farther than this from its cell, in grid cells.
const FARTHEST: i32 = 2048;

/// How many tiles' footprints are found without hashing.
const REMEMBERED: usize = 1024;

/// What all layers share: the grid's space, and the walls of tiles.
#[derive(Clone, Debug)]
pub struct Walls {
    pub space: GridSpace,
    divisions: f64,
    /// Each tile id's index in `list`.
    indices: FxHashMap<u64, u32>,
    list: Vec<TileWall>,
}

/// One layer that has walls.
#[derive(Clone, Debug, Default)]
pub struct Followed {
    id: u32,
    is_solid: bool,
    /// Whether the walls that all layers share count here.
    takes_shared: bool,
    /// For each tile id with a wall on this layer alone, its index among the walls.
    own: FxHashMap<u64, u32>,
    /// Grid cells along a side of one of its cells.
    scale: i32,
    cursor: Cursor,
    offset: Vec2,
    footprints: Footprints,
}

/// What each tile seen so far, with its flips, covers from cell (0, 0).
#[derive(Clone, Debug, Default)]
struct Footprints {
    list: Vec<Vec<Run>>,
    indices: FxHashMap<u64, u32>,
    /// Tiles and their indices, each at a place that the tile decides.
    recent: Vec<(Tile, u32)>,
    /// Covers them all.
    reach: CellRect,
}

impl Walls {
    /// The shared walls, and a follower for each layer that the rules name.
    pub fn new(map: &TileMap, rules: WallRules) -> Result<(Self, Vec<Followed>), CollisionError> {
        let (indices, list) = Default::default();
        let mut walls = Self { space: GridSpace::of(map)?, divisions: rules.divisions.into(), indices, list };
        for (id, wall) in rules.tiles {
            walls.indices.insert(id.into(), walls.list.len() as u32);
            walls.list.push(wall);
        }
        let mut layers = Vec::new();
        for (index, &layer) in rules.solid_layers.iter().chain(&rules.layers).enumerate() {
            let followed = walls.follow(map, layer, &mut layers)?;
            followed.takes_shared = true;
            followed.is_solid |= index < rules.solid_layers.len();
        }
        for (layer, id, cell) in rules.layer_tiles {
            walls.follow(map, layer, &mut layers)?.own.insert(id.into(), walls.list.len() as u32);
            walls.list.push(TileWall::Cell(cell));
        }
        Ok((walls, layers))
    }

    /// A point of the map's world, counted in grid cells.
    pub fn to_cells(&self, point: Vec2) -> Vec2 {
        self.space.to_cells(point) * self.divisions
    }

    /// The layer's follower, which is added if it has none.
    fn follow<'a>(
        &self,
        map: &TileMap,
        index: usize,
        all: &'a mut Vec<Followed>,
    ) -> Result<&'a mut Followed, CollisionError> {
        let layer = map.layer(index)?;
        let (own, common) = (layer.layout().cell_bounds(0, 0), map.layout().cell_bounds(0, 0));
        let scale = own.width * self.divisions / common.width;
        if scale.fract() != 0.0 || scale != own.height * self.divisions / common.height {
            return Err(CollisionError::LayerCells(index));
        }
        let place = all.iter().rposition(|known| known.id == layer.id()).unwrap_or(all.len());
        if place == all.len() {
            all.push(Followed { id: layer.id(), scale: scale as i32, ..Followed::default() });
        }
        Ok(&mut all[place])
    }
}

impl Followed {
    /// Works out the footprints of new tiles, and adds the cells of `area` that may have changed to `stale`. Returns
    /// whether the layer still exists.
    pub fn learn_edits(&mut self, walls: &Walls, map: &TileMap, area: CellRect, stale: &mut Vec<CellRect>) -> bool {
        let Some((index, layer)) = self.find(map) else {
            stale.push(area);
            return false;
        };
        if self.offset != layer.drawn_offset() {
            (self.offset, self.cursor) = (layer.drawn_offset(), Cursor::default());
        }
        let near = area.grown(FARTHEST).blocks(self.scale, self.scale);
        match layer.changes().since(&mut self.cursor) {
            Dirty::Everything => {
                self.footprints = Footprints::default();
                self.learn(walls, map, index, near);
                stale.push(area);
            }
            Dirty::Regions(regions) => {
                for cells in regions.map(|cells| cells.intersection(near)).filter(|cells| !cells.is_empty()) {
                    self.learn(walls, map, index, cells);
                    let (first, reach) = (cells.scaled::<Cells>(self.scale), self.footprints.reach);
                    let (right, bottom) = (first.x1 - self.scale + reach.x1, first.y1 - self.scale + reach.y1);
                    stale.push(CellRect::new(first.x0 + reach.x0, first.y0 + reach.y0, right, bottom));
                }
            }
        }
        true
    }

    /// Hands over the footprint of each tile that may reach `area`, and how far right and down it is moved.
    #[inline]
    pub fn each_footprint(&mut self, map: &TileMap, area: CellRect, mut each: impl FnMut(&[Run], i32, i32)) {
        let reach = self.footprints.reach;
        let Some((_, layer)) = self.find(map).filter(|_| !reach.is_empty()) else { return };
        let corners =
            CellRect::new(area.x0 - reach.x1 + 1, area.y0 - reach.y1 + 1, area.x1 - reach.x0, area.y1 - reach.y0);
        layer.each_tile(corners.blocks(self.scale, self.scale), &mut |column, row, tile| {
            if let Some(index) = self.footprints.index(tile) {
                each(&self.footprints.list[index as usize], column * self.scale, row * self.scale);
            }
        });
    }

    fn find<'a>(&self, map: &'a TileMap) -> Option<(usize, &'a Layer)> {
        map.layers().iter().enumerate().find(|(_, layer)| layer.id() == self.id)
    }

    fn learn(&mut self, walls: &Walls, map: &TileMap, layer: usize, cells: CellRect) {
        self.footprints.recent.resize(REMEMBERED, (Tile::EMPTY, 0));
        map.layers()[layer].each_tile(cells, &mut |_, _, tile| {
            if self.footprints.index(tile).is_none() {
                let runs = cover::runs(&self.outlines(walls, map, layer, tile), CellRect::EMPTY.grown(FARTHEST));
                self.footprints.add(tile, runs);
            }
        });
    }

    /// The wall of a tile in cell (0, 0), in grid cells.
    fn outlines(&self, walls: &Walls, map: &TileMap, layer: usize, tile: Tile) -> Vec<Outline> {
        let own = self.own.get(&tile.id().into()).map(|&index| &walls.list[index as usize]);
        let shared = walls.indices.get(&tile.id().into()).filter(|_| self.takes_shared);
        let cell = match own.or(shared.map(|&index| &walls.list[index as usize])) {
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
}

impl Footprints {
    #[inline(always)]
    fn index(&mut self, tile: Tile) -> Option<u32> {
        let recent = &mut self.recent[(tile.0 ^ tile.0 >> 22) as usize % REMEMBERED];
        if recent.0.0 != tile.0 {
            *recent = (tile, *self.indices.get(&tile.0.into())?);
        }
        Some(recent.1)
    }

    fn add(&mut self, tile: Tile, runs: Vec<Run>) {
        for run in &runs {
            self.reach = self.reach.union(CellRect::new(run.start, run.row, run.end, run.row + 1));
        }
        self.indices.insert(tile.0.into(), self.list.len() as u32);
        self.list.push(runs);
    }
}
