//! Finds where rounding to cells has mattered, by holding the grid against the exact shapes.
//!
//! The map is taken a block at a time, and only where some cell was rounded. A small circle is flood-filled over a fine
//! lattice round the block, on a collider. Where it can go, the grid's cells should lead too.

use std::fmt;

use super::TileGrid;
use crate::geometry::{CellRect, Cells, UnionFind, Vec2};
use crate::grid::stencil::Quarters;
use crate::query::Body;
use crate::tiles::TileMap;
use crate::tiles::collision::TileGround;

/// The map's cells along a side of a block, and round it that are looked at too.
const BLOCK: i32 = 4;
const MARGIN: i32 = 2;

/// Lattice points along a side of a map cell.
const STEPS: i32 = 8;

/// The radius of the circle, in map cells. It always finds a door of half a cell, and never one under 0.4.
const RADIUS: f64 = 0.2;

/// A wall that has moved by this many map cells is out of place.
const MOVED: f64 = 0.4;

/// A grid finer than this rounds too little to matter.
const FINEST: u32 = 16;

/// A place where a [`TileGrid`] differs from the shapes in a way that players would notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flaw {
    /// What is wrong there.
    pub kind: FlawKind,
    /// The column of the map's cell at or near the place.
    pub column: i32,
    /// The row of that cell.
    pub row: i32,
}

/// What rounding has done. It never opens a way through a wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlawKind {
    /// A door or a passage about half a map cell wide, or wider, is closed.
    Closed,
    /// Ground that is 0.4 of a map cell or more from any wall is blocked.
    Thickened,
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let what = match self.kind {
            FlawKind::Closed => "closed a way through",
            FlawKind::Thickened => "blocked open ground",
        };
        write!(out, "rounding to cells {what} near column {}, row {}", self.column, self.row)
    }
}

impl TileGrid {
    /// Where rounding matters: at most one flaw of each kind for every 4 × 4 cells of the map, row by row. It looks at
    /// the map as of the last update, and takes a fraction of a millisecond for each such block that was rounded.
    pub fn flaws(&mut self, map: &TileMap) -> Vec<Flaw> {
        let (divisions, mut flaws) = (self.lattice.divisions as i32, Vec::new());
        if self.lattice.divisions > FINEST || !self.walls.layers.is_current(map) {
            return flaws;
        }
        let blocks = self.area.blocks::<Cells>(BLOCK * divisions, BLOCK * divisions);
        let mut is_rounded = vec![false; blocks.area() as usize];
        self.round(map, self.area, self.area, &mut |_, _, errors| {
            for &(x, y, _) in errors {
                is_rounded[super::place(blocks, x.div_euclid(BLOCK * divisions), y.div_euclid(BLOCK * divisions))] =
                    true;
            }
        });
        let mut collider = self.exact.clone();
        let ground = collider.on(map);
        for ((x, y), _) in blocks.positions().zip(is_rounded).filter(|&(_, is_rounded)| is_rounded) {
            flaws.extend(self.flaws_in(&ground, map, CellRect::sized(x, y, 1, 1).scaled(BLOCK)).into_iter().flatten());
        }
        flaws
    }

    fn flaws_in(&self, ground: &TileGround, map: &TileMap, block: CellRect) -> [Option<Flaw>; 2] {
        let divisions = self.lattice.divisions as i32;
        let cells = block.grown(MARGIN + 1).scaled(divisions).intersection(self.area);
        let (mut parts, wall) = self.components(cells);
        let (points, core) = (block.grown(MARGIN).scaled::<Cells>(STEPS), block.scaled::<Cells>(STEPS));
        let in_cells = |(x, y): (i32, i32)| Vec2::new(x.into(), y.into()) / f64::from(STEPS);
        let world = |point| map.layout().project(in_cells(point));
        let side = f64::from(map.config().tile_width.min(map.config().tile_height));
        // A circle must be wider than a step, or it would hop over lines.
        let step = world((0, 0)).distance(world((1, 0))).max(world((0, 0)).distance(world((0, 1))));
        let body = Body::Circle((RADIUS * side).max(0.51 * step));
        let index = |(x, y)| super::place(points, x, y);
        let flaw = |kind, (x, y): (i32, i32)| Flaw { kind, column: x.div_euclid(STEPS), row: y.div_euclid(STEPS) };

        // Each free point is first marked with the part of the grid that it is in, if that is open there.
        let (mut marks, mut queue) = (vec![Mark::Wall; points.area() as usize], Vec::new());
        let mut thickened = None;
        for point in points.positions() {
            let at = in_cells(point) * f64::from(divisions);
            let (x, y) = (at.x.floor() as i32, at.y.floor() as i32);
            if !cells.contains(x, y) || !ground.fits(world(point), body) {
                continue;
            }
            let own = wall(x, y);
            let is_open =
                own == Quarters::NONE || own.is_half() && own.part_at(at.x - f64::from(x), at.y - f64::from(y)) != own;
            marks[index(point)] =
                if is_open { Mark::Near(parts.root(super::place(cells, x, y) as u32), 0) } else { Mark::Blocked };
            queue.extend(is_open.then_some(point));
            if !is_open && thickened.is_none() && core.contains(point.0, point.1) {
                thickened =
                    ground.fits(world(point), Body::Circle(MOVED * side)).then(|| flaw(FlawKind::Thickened, point));
            }
        }
        // The marks spread over what the grid has blocked. A way is closed where two meet, or where one goes far.
        let mut next = 0;
        while let Some(&point) = queue.get(next) {
            next += 1;
            let Mark::Near(part, steps) = marks[index(point)] else { continue };
            for other in Quarters::SIDES.map(|(_, dx, dy)| (point.0 + dx, point.1 + dy)) {
                let is_closed = match points.contains(other.0, other.1).then(|| marks[index(other)]) {
                    Some(Mark::Blocked) => {
                        marks[index(other)] = Mark::Near(part, steps + 1);
                        queue.push(other);
                        steps >= MARGIN * STEPS - 1
                    }
                    Some(Mark::Near(its_part, _)) => its_part != part,
                    _ => false,
                };
                if is_closed && core.contains(other.0, other.1) {
                    return [Some(flaw(FlawKind::Closed, other)), thickened];
                }
            }
        }
        [None, thickened]
    }

    /// Which of these grid cells are joined without leaving them, and the wall in each.
    fn components(&self, cells: CellRect) -> (UnionFind, impl Fn(i32, i32) -> Quarters) {
        let wall = |x, y| !Quarters::open(self.derived[super::place(self.area, x, y)]);
        let mut parts = UnionFind { parents: (0..cells.area() as u32).collect() };
        for (x, y) in cells.positions() {
            for &(side, dx, dy) in &Quarters::SIDES[1..3] {
                if cells.contains(x + dx, y + dy) && !wall(x, y).has(side) && !wall(x + dx, y + dy).has(side.opposite())
                {
                    parts.join(super::place(cells, x, y) as u32, super::place(cells, x + dx, y + dy) as u32);
                }
            }
        }
        (parts, wall)
    }
}

/// What is known of a lattice point.
#[derive(Clone, Copy)]
enum Mark {
    /// The circle does not fit.
    Wall,
    /// It fits, but the grid is blocked there.
    Blocked,
    /// It is so many steps from this part of the grid's open ground.
    Near(u32, i32),
}
