//! Rounds marks and costs to the symbols of a grid's legend, by asking a collider about each cell.

use std::ops::Range;

use super::followed::Lattice;
use super::{BAND, place};
use crate::geometry::{Aabb, CellRect, Cursor, Dirty, Rect, Vec2};
use crate::grid::{Cell, CellKind, Grid, Legend, Side};
use crate::query::{Body, Ground};
use crate::tiles::collision::{CollisionError, Mark, TileGround, WallRules};

/// The symbols of one-way cells, clockwise from the top, and then of ladders, see-through walls and opaque floor.
const USUAL: [char; 7] = ['-', ']', '_', '[', 'H', 'o', 'w'];

#[derive(Clone, Debug)]
pub struct Kinds {
    /// Every kind that the rules can make, whether or not the map has it now. So a symbol never changes its meaning.
    legend: Legend,
    pub has_floor: bool,
    /// The symbol that the map last made of each cell.
    pub derived: Vec<u8>,
    /// In the collider's change log.
    cursor: Cursor,
}

impl Kinds {
    /// `None` if the rules have only walls.
    pub fn new(rules: &WallRules) -> Result<Option<Self>, CollisionError> {
        let has = |wanted: Mark| rules.marks.iter().any(|(mark, _)| *mark == wanted);
        let mut costs = vec![1.0];
        for cost in rules.costs().filter(|cost| cost.is_finite()) {
            if let Some(place) =
                costs.binary_search_by(|known: &f64| known.total_cmp(&cost)).err().filter(|_| costs.len() < 999)
            {
                costs.insert(place, cost);
            }
        }
        if rules.marks.is_empty() && costs.len() == 1 {
            return Ok(None);
        }
        let plain = CellKind::default();
        let mut kinds: Vec<_> = costs.into_iter().map(|cost| CellKind { cost, ..plain }).collect();
        let count = kinds.len();
        for side in Side::ALL.into_iter().filter(|&side| has(Mark::OneWay(side))) {
            (0..count).for_each(|nth| kinds.push(CellKind { one_way: Some(side), ..kinds[nth] }));
        }
        if has(Mark::Climb) {
            (0..kinds.len()).for_each(|nth| kinds.push(CellKind { climb: true, ..kinds[nth] }));
        }
        if has(Mark::Opaque) {
            (0..kinds.len()).for_each(|nth| kinds.push(CellKind { opaque: true, ..kinds[nth] }));
        }
        let walls = "#7931".chars().filter_map(Cell::from_symbol).filter(|_| has(Mark::SeeThrough));
        kinds.extend(walls.map(|wall| CellKind { see_through: true, ..wall.into() }));
        kinds.retain(|&kind| kind != plain);

        let [top, right, bottom, left] = Side::ALL.map(|side| CellKind { one_way: Some(side), ..plain });
        let (climb, opaque) = (CellKind { climb: true, ..plain }, CellKind { opaque: true, ..plain });
        let usual = [top, right, bottom, left, climb, CellKind { see_through: true, ..Cell::Blocked.into() }, opaque];
        let is_taken = |symbol| USUAL.iter().zip(usual).any(|(&own, kind)| own == symbol && kinds.contains(&kind));
        let spare = ['~'].into_iter().chain('a'..='}').chain('A'..'a').chain('!'..'A');
        let mut spare = spare.filter(|&symbol| Cell::from_symbol(symbol).is_none() && !is_taken(symbol));
        let mut entries = Vec::new();
        for &kind in &kinds {
            let symbol = usual.iter().position(|&own| own == kind).map(|nth| USUAL[nth]).or_else(|| spare.next());
            entries.push((symbol.ok_or(CollisionError::Kinds(kinds.len()))?, kind));
        }
        let (derived, cursor) = Default::default();
        Ok(Some(Self { legend: Legend::new(entries)?, has_floor: has(Mark::Floor), derived, cursor }))
    }

    /// Gives the legend to a new grid, which has only walls.
    pub fn attach(&mut self, grid: &mut Grid) {
        grid.set_legend(self.legend.clone());
        self.derived = grid.symbols().to_vec();
    }

    /// The grid cells in which the collider has changed, or `None` if all may have.
    pub fn edits(&mut self, ground: &TileGround, lattice: Lattice) -> Option<Vec<CellRect>> {
        let Dirty::Regions(regions) = ground.change_log().since(&mut self.cursor) else { return None };
        let cells = |bins| {
            let Aabb { min, max } = converted(ground.area_of(bins), &|point| lattice.to_cells(point));
            CellRect::new(min.x.floor() as i32, min.y.floor() as i32, max.x.ceil() as i32, max.y.ceil() as i32)
        };
        Some(regions.map(cells).collect())
    }

    /// Works out the symbols of `cells`, in a grid that covers `area` with `walls`, and sets those that have changed.
    pub fn repair(
        &mut self,
        ground: &TileGround,
        lattice: Lattice,
        (area, walls): (CellRect, &[Cell]),
        cells: CellRect,
        grid: &mut Grid,
    ) {
        let has_costs = ground.cost_range().0 != ground.cost_range().1;
        for top in (cells.y0..cells.y1).step_by(BAND as usize) {
            let band = CellRect::new(cells.x0, top, cells.x1, cells.y1.min(top + BAND));
            for ((x, y), (one_way, climb)) in band.positions().zip(edges_and_ladders(ground, lattice, band)) {
                let (index, center) = (place(area, x, y), Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5));
                let wall = walls[index];
                let kind = if wall == Cell::Open {
                    let point = lattice.to_world(center);
                    let cost = if has_costs { ground.cost_at(point) } else { 1.0 };
                    CellKind { one_way, climb, cost, opaque: ground.is_opaque(point), ..wall.into() }
                } else {
                    let point = lattice.to_world(center - grid.normal_of(wall.wall_corners()) * 0.25);
                    let see_through = ground.sees_through(point) && !ground.fits(point, Body::POINT);
                    CellKind { see_through: see_through && !ground.is_opaque(point), ..wall.into() }
                };
                let own = || self.legend.entries().iter().find(|entry| entry.1 == kind).map(|entry| entry.0);
                let symbol = (kind != wall.into()).then(own).flatten().unwrap_or(wall.symbol());
                if std::mem::replace(&mut self.derived[index], symbol as u8) != symbol as u8 {
                    // The game may have replaced the legend.
                    grid.set_symbol(x - area.x0, y - area.y0, symbol).ok();
                }
            }
        }
    }
}

/// For each cell, its one-way side and whether it can be climbed. An edge moves to the nearest line between cells.
fn edges_and_ladders(ground: &TileGround, lattice: Lattice, band: CellRect) -> Vec<(Option<Side>, bool)> {
    let (mut found, near) = (vec![(None, false); band.area() as usize], band.grown(1));
    let near = Rect::new(near.x0.into(), near.y0.into(), near.width().into(), near.height().into());
    let near = converted(near, &|cells| lattice.to_world(cells)).rect();
    ground.each_sided_edge(near, &mut |side, from, to| {
        let is_level = matches!(side, Side::Top | Side::Bottom);
        let [from, to] =
            [from, to].map(|end| lattice.to_cells(end)).map(|at| if is_level { at } else { Vec2::new(at.y, at.x) });
        let own = if is_level { band.x0..band.x1 } else { band.y0..band.y1 };
        let crossed = centers(from.x.min(to.x), from.x.max(to.x));
        for along in crossed.start.max(own.start)..crossed.end.min(own.end) {
            let across = from.y + (to.y - from.y) * (f64::from(along) + 0.5 - from.x) / (to.x - from.x);
            let across =
                if matches!(side, Side::Top | Side::Left) { (across - 0.5).ceil() } else { (across - 0.5).floor() };
            let (x, y) = if is_level { (along, across as i32) } else { (across as i32, along) };
            if band.contains(x, y) {
                found[place(band, x, y)].0.get_or_insert(side);
            }
        }
    });
    ground.each_climbable(near, &mut |ladder| {
        // On an isometric map the box round a cell is twice as large as the cell, in the grid's own space.
        let Aabb { min, max } = converted(ladder, &|point| lattice.to_cells(point));
        let spare = (max - min) * if lattice.space.is_isometric { 0.25 } else { 0.0 };
        let span = |low: f64, high: f64| {
            let middle = ((low + high) / 2.0).floor() as i32;
            Some(centers(low, high)).filter(|span| !span.is_empty()).unwrap_or(middle..middle.saturating_add(1))
        };
        let (columns, rows) = (span(min.x + spare.x, max.x - spare.x), span(min.y + spare.y, max.y - spare.y));
        let cells = CellRect::new(columns.start, rows.start, columns.end, rows.end).intersection(band);
        cells.positions().for_each(|(x, y)| found[place(band, x, y)].1 = true);
    });
    found
}

/// The cells whose centres are from `low` up to `high`.
fn centers(low: f64, high: f64) -> Range<i32> {
    (low - 0.5).ceil() as i32..(high - 0.5).ceil() as i32
}

/// Covers a rectangle in another space.
fn converted(area: Rect, convert: &dyn Fn(Vec2) -> Vec2) -> Aabb {
    let (min, max) = (area.min(), area.max());
    Aabb::around(&[min, max, Vec2::new(min.x, max.y), Vec2::new(max.x, min.y)].map(convert))
}
