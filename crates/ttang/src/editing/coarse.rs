//! Repairs a grid that was fitted to a finer one, so that it joins and divides the same floors.
//!
//! Fitting by area loses whatever is thinner than the new cells, walls and passages alike. So each new floor cell has an
//! anchor, an old floor cell that it stands for, and two steps compare the ways between anchors on the two grids:
//! `seal` blocks ways that the old grid lacks, and `passages` opens those that the new one lacks. Sealing goes last, so
//! every way on the new grid was a way on the old one. A passage stays shut only where it has no room beside its walls.

use crate::geometry::CellRect;
use crate::grid::stencil::Quarters;
use crate::grid::{Cell, Grid};

/// Sealing beside a new passage can shut another. In a maze too fine for the grid, that would never end.
const MOST_ROUNDS: usize = 3;

/// A column and a row.
pub(super) type Place = (i32, i32);

/// The new grid, laid over the old one.
pub(super) struct Coarse<'a> {
    pub old: &'a Grid,
    pub bounds: CellRect,
    /// Row by row.
    pub sites: Vec<Site>,
    /// New cells for each old one, along the side that shrinks more.
    pub scale: f64,
    /// For each new column, and each new row, the old ones that it overlaps.
    spans: [Vec<(i32, i32)>; 2],
    /// For each old column, and each old row, the new one that holds its middle.
    homes: [Vec<i32>; 2],
}

/// A new cell.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub cell: Cell,
    /// What the old cells under it are, if they are all open or all blocked.
    pub under: Option<Cell>,
    /// Whether it was opened for a passage.
    pub carved: bool,
    anchor: (u16, u16),
}

impl Site {
    /// Whether it is open, over nothing but floor. Two such neighbours need no repair.
    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self.cell == Cell::Open && self.under == Some(Cell::Open)
    }

    #[inline(always)]
    pub fn anchor(self) -> Place {
        (self.anchor.0.into(), self.anchor.1.into())
    }

    pub fn set_anchor(&mut self, (x, y): Place) {
        self.anchor = (x as u16, y as u16);
    }
}

/// `cells` is the new grid, row by row.
pub(super) fn repair(old: &Grid, cells: &mut [Cell], columns: u32, rows: u32) {
    let (mut coarse, mut flood) = (Coarse::new(old, cells, columns, rows), Flood::default());
    let uneven = coarse.uneven();
    coarse.seal(&uneven, &mut flood);
    for _ in 0..MOST_ROUNDS {
        let carved = coarse.open_passages(&mut flood);
        if !coarse.seal(&carved, &mut flood) {
            break;
        }
    }
    for place in uneven {
        coarse.keep_pillar(place);
        coarse.smooth(place);
    }
    cells.iter_mut().zip(&coarse.sites).for_each(|(cell, site)| *cell = site.cell);
}

impl<'a> Coarse<'a> {
    fn new(old: &'a Grid, cells: &[Cell], columns: u32, rows: u32) -> Self {
        let sides = [(old.columns(), columns), (old.rows(), rows)];
        let span = |at: u32, old: u32, new: u32| ((at * old / new) as i32, ((at + 1) * old).div_ceil(new) as i32);
        let mut coarse = Self {
            old,
            bounds: CellRect::sized(0, 0, columns, rows),
            sites: Vec::with_capacity(cells.len()),
            scale: sides.iter().map(|&(old, new)| f64::from(new) / f64::from(old)).fold(1.0, f64::min),
            spans: sides.map(|(old, new)| (0..new).map(|at| span(at, old, new)).collect()),
            homes: sides.map(|(old, new)| (0..old).map(|at| ((2 * at + 1) * new / (2 * old)) as i32).collect()),
        };
        for (y, row) in (0..).zip(cells.chunks_exact(columns as usize)) {
            for (x, &cell) in (0..).zip(row) {
                let area = coarse.area((x, y));
                let under = uniform(old, area);
                let anchor = match (cell, under) {
                    (Cell::Blocked, _) => None,
                    (_, Some(Cell::Open)) => Some(((area.x0 + area.x1) / 2, (area.y0 + area.y1) / 2)),
                    _ => coarse.nearest_floor((x, y), cell),
                };
                let mut site =
                    Site { cell: anchor.map_or(Cell::Blocked, |_| cell), under, carved: false, anchor: (0, 0) };
                site.set_anchor(anchor.unwrap_or_default());
                coarse.sites.push(site);
            }
        }
        coarse
    }

    #[inline(always)]
    pub fn site(&self, (x, y): Place) -> Site {
        self.sites[(y * self.bounds.x1 + x) as usize]
    }

    #[inline(always)]
    pub fn site_mut(&mut self, (x, y): Place) -> &mut Site {
        &mut self.sites[(y * self.bounds.x1 + x) as usize]
    }

    /// Outside is blocked.
    #[inline(always)]
    pub fn cell(&self, (x, y): Place) -> Cell {
        if self.bounds.contains(x, y) { self.site((x, y)).cell } else { Cell::Blocked }
    }

    /// The old cells that a new one overlaps.
    #[inline(always)]
    pub fn area(&self, (x, y): Place) -> CellRect {
        let ((x0, x1), (y0, y1)) = (self.spans[0][x as usize], self.spans[1][y as usize]);
        CellRect::new(x0, y0, x1, y1)
    }

    /// The new cell that holds an old one's middle.
    #[inline(always)]
    pub fn home(&self, (x, y): Place) -> Place {
        (self.homes[0][x as usize], self.homes[1][y as usize])
    }

    /// The new cells that are neither plain floor nor over solid wall.
    pub fn uneven(&self) -> Vec<Place> {
        let mut places = Vec::new();
        for (y, row) in (0..).zip(self.sites.chunks_exact(self.bounds.x1 as usize)) {
            for (x, site) in (0..).zip(row) {
                if site.under != Some(site.cell) {
                    places.push((x, y));
                }
            }
        }
        places
    }

    /// The old cell under a new one whose floor has its centre nearest to that of the new one's.
    fn nearest_floor(&self, place: Place, cell: Cell) -> Option<Place> {
        let centre = |(x, y): Place, cell: Cell| {
            let (toward_x, toward_y) = cell.open_corner().unwrap_or_default();
            (f64::from(6 * x + 3 + toward_x), f64::from(6 * y + 3 + toward_y))
        };
        let (x, y) = centre(place, cell);
        let x = x * f64::from(self.old.columns()) / f64::from(self.bounds.x1);
        let y = y * f64::from(self.old.rows()) / f64::from(self.bounds.y1);
        let (area, mut nearest, mut least) = (self.area(place), None, f64::INFINITY);
        for row in area.y0..area.y1 {
            for column in area.x0..area.x1 {
                let old = self.old.get(column, row);
                let (old_x, old_y) = centre((column, row), old);
                let distance = (old_x - x) * (old_x - x) + (old_y - y) * (old_y - y);
                if old != Cell::Blocked && distance < least {
                    (nearest, least) = (Some((column, row)), distance);
                }
            }
        }
        nearest
    }

    /// A pillar that covers most of no new cell gets the one that holds it, if there is floor all round that.
    fn keep_pillar(&mut self, place: Place) {
        if self.scale >= 0.5
            && self.cell(place) == Cell::Open
            && around(place).positions().all(|near| self.cell(near) == Cell::Open)
            && self
                .area(place)
                .positions()
                .any(|(x, y)| self.old.get(x, y) == Cell::Blocked && self.home((x, y)) == place)
        {
            self.site_mut(place).cell = Cell::Blocked;
        }
    }

    /// Repairs are made in whole cells, and leave steps where the old wall was a slant. This makes such a step a half
    /// cell, if that neither joins nor divides anything.
    fn smooth(&mut self, place @ (x, y): Place) {
        let cell = self.cell(place);
        let open = Quarters::facing(|dx, dy| meet(Cell::Open, (dx, dy), self.cell((x + dx, y + dy))));
        if cell.open_corner().is_some() || !open.is_half() {
            return;
        }
        let (half, (dx, dy)) = (open.paint(Cell::Blocked, Cell::Open), open.corner());
        let (beside, corner, below) = (self.cell((x + dx, y)), self.cell((x + dx, y + dy)), self.cell((x, y + dy)));
        let is_harmless = cell == Cell::Open || (meet(beside, (0, dy), corner) && meet(below, (dx, 0), corner));
        if is_harmless && self.area(place).positions().any(|(x, y)| self.old.get(x, y) == half) {
            self.site_mut(place).cell = half;
        }
    }
}

/// Whether a cell and its neighbour one step away are open to each other.
#[inline(always)]
pub(super) fn meet(cell: Cell, step: Place, neighbour: Cell) -> bool {
    let side = match step {
        (1, _) => Quarters::EAST,
        (-1, _) => Quarters::WEST,
        (_, 1) => Quarters::SOUTH,
        _ => Quarters::NORTH,
    };
    Quarters::open(cell).has(side) && Quarters::open(neighbour).has(side.opposite())
}

/// The steps to a cell's neighbours.
pub(super) const STEPS: [Place; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

/// Two cells and all between them.
#[inline(always)]
pub(super) fn between(a: Place, b: Place) -> CellRect {
    CellRect::new(a.0.min(b.0), a.1.min(b.1), a.0.max(b.0) + 1, a.1.max(b.1) + 1)
}

/// A cell and the eight around it.
pub(super) fn around(place: Place) -> CellRect {
    between(place, place).grown(1)
}

/// What an area's cells are, if they are all open or all blocked.
#[inline(always)]
pub(super) fn uniform(grid: &Grid, area: CellRect) -> Option<Cell> {
    let first = grid.get(area.x0, area.y0);
    for y in area.y0..area.y1 {
        for &cell in &grid.row(y as u32)[area.x0 as usize..area.x1 as usize] {
            if cell != first {
                return None;
            }
        }
    }
    matches!(first, Cell::Open | Cell::Blocked).then_some(first)
}

/// A flood fill, whose buffers serve one search after another.
#[derive(Default)]
pub(super) struct Flood {
    seen: Vec<bool>,
    stack: Vec<Place>,
}

impl Flood {
    /// Whether floor leads from one cell to another within an area.
    pub fn joins(&mut self, cell: impl Fn(Place) -> Cell, area: CellRect, start: Place, goal: Place) -> bool {
        self.seen.clear();
        self.seen.resize(area.area() as usize, false);
        self.stack.clear();
        self.stack.push(start);
        while let Some((x, y)) = self.stack.pop() {
            let own = cell((x, y));
            for (dx, dy) in STEPS {
                let next = (x + dx, y + dy);
                if area.contains(next.0, next.1) && meet(own, (dx, dy), cell(next)) {
                    if next == goal {
                        return true;
                    }
                    let seen = &mut self.seen[((next.1 - area.y0) * (area.x1 - area.x0) + next.0 - area.x0) as usize];
                    if !std::mem::replace(seen, true) {
                        self.stack.push(next);
                    }
                }
            }
        }
        start == goal
    }
}
