//! The rules that speak of whole cells, whatever the shapes of their tiles: the floor, and costs.

use super::border::Border;
use super::walls::{Walls, cells_bounds};
use crate::geometry::{Aabb, CellRect, Tiling, Vec2};
use crate::tiles::collision::layers::{WallLayer, WallLayers};
use crate::tiles::collision::selection::Selection;
use crate::tiles::collision::{CollisionError, Mark, WallRules};
use crate::tiles::{Layout, Orientation, TileMap};

/// The cells of the finest layer that a rule reads. Any other layer is read at their centres.
#[derive(Clone, Debug)]
pub struct RuleCells {
    rules: WallLayers,
    pub layout: Layout,
    pub shift: Vec2,
    /// Whether each of the rule's layers has these very cells.
    is_aligned: Vec<bool>,
}

/// The cells that are open under a floor rule.
#[derive(Clone, Debug)]
pub struct Floor {
    pub cells: RuleCells,
    /// Its outlines and rasters.
    fixed: Walls,
}

/// What each cell costs.
#[derive(Clone, Debug)]
pub struct Costs {
    pub cells: RuleCells,
    /// By [`WallLayers::find`].
    table: Vec<f64>,
    pub range: (f64, f64),
}

impl RuleCells {
    fn new(map: &TileMap, rules: WallLayers) -> Self {
        Self { rules, layout: *map.layout(), shift: Vec2::ZERO, is_aligned: Vec::new() }
    }

    #[inline]
    pub fn is_current(&self, map: &TileMap) -> bool {
        self.rules.is_current(map)
    }

    /// As [`Walls::catch_up`].
    pub fn catch_up(&mut self, map: &TileMap, edited: &mut Vec<Aabb>) -> bool {
        let Some(edits) = self.rules.catch_up(map) else {
            let lattices = || self.rules.layers.iter().map(|own| lattice(map, own));
            let rank = |(layout, shift): (Layout, Vec2)| (layout.cell_bounds(0, 0).width, shift != Vec2::ZERO);
            let finest = lattices().reduce(|best, other| if rank(other) < rank(best) { other } else { best });
            (self.layout, self.shift) = finest.unwrap_or((*map.layout(), Vec2::ZERO));
            self.is_aligned = lattices().map(|own| own == (self.layout, self.shift)).collect();
            return false;
        };
        edited.extend(edits.into_iter().map(|(nth, cells)| {
            let (layout, shift) = lattice(map, &self.rules.layers[nth]);
            let is_exact = self.is_aligned[nth] && layout.is_rectangular();
            let corner = |x: i32, y: i32| layout.project(Vec2::new(x.into(), y.into()));
            let exact = Aabb { min: corner(cells.x0, cells.y0), max: corner(cells.x1, cells.y1) };
            if is_exact { exact } else { cells_bounds(&layout, cells.grown(1)) }.moved(shift)
        }));
        true
    }

    pub fn tiling(&self) -> Tiling {
        self.layout.tiling().translated(self.shift)
    }

    /// [`WallLayers::find`] for the frontmost tile or value in a cell that the rule matches.
    #[inline]
    fn find(&self, map: &TileMap, column: i32, row: i32) -> Option<usize> {
        self.rules.layers.iter().enumerate().rev().find_map(|(nth, own)| {
            let (column, row) = if self.is_aligned[nth] {
                (column, row)
            } else {
                let (layout, shift) = lattice(map, own);
                layout.cell_at(self.center(column, row) - shift)
            };
            let mut found = None;
            own.source.each_at(map, column, row, &mut |tile| found = self.rules.find(nth, tile).or(found));
            found
        })
    }

    fn center(&self, column: i32, row: i32) -> Vec2 {
        self.layout.exact_center(column, row) + self.shift
    }
}

impl Floor {
    /// What the floor rules match, if there are any, and what the marks that `opens` accepts do.
    pub fn new(map: &TileMap, rules: &WallRules, opens: fn(Mark) -> bool) -> Result<Option<Self>, CollisionError> {
        let floors = rules.marked(|mark| mark == Mark::Floor);
        if floors.is_empty() {
            return Ok(None);
        }
        let mut selection = Selection::new(map, &[floors, rules.marked(opens)].concat(), &[])?;
        let layers = std::mem::replace(&mut selection.layers, WallLayers::new(map, &[], &[])?);
        Ok(Some(Self { cells: RuleCells::new(map, layers), fixed: Walls::new(selection, None) }))
    }

    pub fn is_void_at(&self, map: &TileMap, point: Vec2) -> bool {
        let (column, row) = self.cells.layout.cell_at(point - self.cells.shift);
        self.is_void(map, column, row)
    }

    /// Hands over the centre of at least each cell within the border that meets `area` and is not floor.
    pub fn each_void(&self, map: &TileMap, border: &Border, area: Aabb, each: &mut dyn FnMut(Vec2)) {
        let (RuleCells { layout, shift, .. }, area) = (&self.cells, area.intersection(border.bounds));
        if area.is_empty() {
            return;
        }
        let Aabb { min, max } = area.moved(-*shift);
        let corners = [min, max, Vec2::new(min.x, max.y), Vec2::new(max.x, min.y)].map(|at| layout.cell_at(at));
        let cells = corners.iter().fold(CellRect::EMPTY, |all, &(x, y)| all.union(CellRect::sized(x, y, 1, 1)));
        let is_own = layout == map.layout() && *shift == Vec2::ZERO;
        for (column, row) in cells.grown(1).positions() {
            let center = self.cells.center(column, row);
            let is_inside =
                if is_own { border.cells.contains(column, row) } else { border.bounds.meets(Aabb::at(center)) };
            if is_inside && self.is_void(map, column, row) {
                each(center);
            }
        }
    }

    fn is_void(&self, map: &TileMap, column: i32, row: i32) -> bool {
        self.cells.find(map, column, row).is_none()
            && !(self.fixed.has_shapes() && self.fixed.contains(map, self.cells.center(column, row)))
    }
}

impl Costs {
    pub fn new(map: &TileMap, rules: &WallRules) -> Result<Option<Self>, CollisionError> {
        let table: Vec<_> = [1.0].into_iter().chain(rules.costs().filter(|cost| cost.is_finite())).collect();
        let range = table.iter().fold((1.0, 1.0), |(least, most), &cost| (cost.min(least), cost.max(most)));
        let cells = RuleCells::new(map, WallLayers::new(map, &[&rules.costing(f64::is_finite)], &[])?);
        Ok((range.0 < range.1).then_some(Self { cells, table, range }))
    }

    #[inline]
    pub fn of_cell(&self, map: &TileMap, column: i32, row: i32) -> f64 {
        self.table[self.cells.find(map, column, row).unwrap_or(0)]
    }
}

/// A layer's cells, and how far they are moved. An isometric layer's offset is its height, and moves no cell.
fn lattice(map: &TileMap, own: &WallLayer) -> (Layout, Vec2) {
    let shift = if map.config().orientation == Orientation::Isometric { Vec2::ZERO } else { own.offset };
    (*own.source.layer(map).layout(), shift)
}
