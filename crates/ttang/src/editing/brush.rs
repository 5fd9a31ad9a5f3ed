use rustc_hash::FxHashMap;

use super::EditError;
use super::history::Sheet;
use crate::geometry::bits::{ones, run};
use crate::geometry::{CellRect, Vec2};
use crate::grid::Cell;
use crate::grid::stencil::Quarters;

/// What the brush and the line paint with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Brush {
    /// What it lays down. [`Cell::Open`] makes it an eraser.
    pub cell: Cell,
    /// Its width in cells, from 1 to [`Brush::MAX_SIZE`].
    pub size: u32,
    /// A round tip, or else a square one. They differ from size 4 up.
    pub round: bool,
    /// Whether slanted edges get half cells. Without them they are staircases, on which bodies catch.
    pub slants: bool,
}

impl Brush {
    /// The widest brush.
    pub const MAX_SIZE: u32 = 256;

    /// The stretch of each row of the tip, from its top left.
    fn tip(&self) -> impl Iterator<Item = (i32, i32)> {
        let (size, round) = (self.size as i32, self.round);
        (0..size).map(move |row| {
            let inside = |column: i32| (2 * column + 1 - size).pow(2) + (2 * row + 1 - size).pow(2) <= size * size;
            let inset = if round { (0..size).find(|&column| inside(column)).unwrap_or(0) } else { 0 };
            (inset, size - inset)
        })
    }
}

/// A round wall brush one cell wide, with slants.
impl Default for Brush {
    fn default() -> Self {
        Self { cell: Cell::Blocked, size: 1, round: true, slants: true }
    }
}

/// The cells that one brush has passed over since it went down.
pub(super) struct Trail {
    pub brush: Brush,
    /// The tip's top left cell.
    last: Option<(i32, i32)>,
    /// A bit for each cell, by the column divided by 64 and the row.
    covered: FxHashMap<(i32, i32), u64>,
    /// What lay under each half cell beside the trail. A turn looks like a slant until the brush has gone on.
    beneath: FxHashMap<(i32, i32), Cell>,
}

impl Trail {
    pub fn new(brush: Brush) -> Result<Self, EditError> {
        if !(1..=Brush::MAX_SIZE).contains(&brush.size) {
            return Err(EditError::BrushSize(brush.size));
        }
        Ok(Self { brush, last: None, covered: FxHashMap::default(), beneath: FxHashMap::default() })
    }

    /// Sweeps the tip to a point, given in cells.
    pub fn extend(&mut self, to: Vec2, sheet: &mut Sheet) {
        let corner = |centre: f64| (centre - f64::from(self.brush.size - 1) / 2.0).floor() as i32;
        let to = (corner(to.x), corner(to.y));
        let from = self.last.replace(to).unwrap_or(to);
        let whole = !Quarters::open(self.brush.cell).is_half();
        // With no half cells to join them, diagonal steps would leave floor that no body can walk.
        let rows = self.sweep(from, to, sheet.grid().region().grown(2), whole && !self.brush.slants);
        let mut fresh = Vec::new();
        for (y, x0, x1) in rows.into_iter().filter(|(_, x0, x1)| x0 < x1) {
            for word in x0 >> 6..=(x1 - 1) >> 6 {
                let (covered, swept) =
                    (self.covered.entry((word, y)).or_default(), run(x0 - 64 * word, x1 - 64 * word));
                fresh.push((word, y, swept & !*covered));
                *covered |= swept;
            }
            sheet.set(CellRect::new(x0, y, x1, y + 1), self.brush.cell);
        }
        if whole && self.brush.slants {
            for (word, y, bits) in fresh {
                let column = self.word(word, y - 1) & self.word(word, y) & self.word(word, y + 1);
                let surrounded = column & column << 1 & column >> 1;
                for x in ones(bits & !surrounded).map(|bit| 64 * word + bit) {
                    CellRect::sized(x, y, 1, 1).grown(1).positions().for_each(|(x, y)| self.smooth(x, y, sheet));
                }
            }
        }
    }

    fn word(&self, word: i32, y: i32) -> u64 {
        self.covered.get(&(word, y)).copied().unwrap_or(0)
    }

    /// The rows `(y, x0, x1)` that the tip covers on its way, within `bounds`.
    fn sweep(&self, from: (i32, i32), to: (i32, i32), bounds: CellRect, by_sides: bool) -> Vec<(i32, i32, i32)> {
        let size = self.brush.size;
        let region = CellRect::sized(from.0, from.1, size, size).union(CellRect::sized(to.0, to.1, size, size));
        let region = region.intersection(bounds);
        let tip: Vec<_> = self.brush.tip().collect();
        let mut rows: Vec<_> = (region.y0..region.y1).map(|y| (y, region.x1, region.x0)).collect();
        let mut stamp = |(x, y): (i32, i32)| {
            for (row, &(start, end)) in (y - region.y0..).zip(&tip) {
                if let Some((_, x0, x1)) = usize::try_from(row).ok().and_then(|row| rows.get_mut(row)) {
                    (*x0, *x1) = ((*x0).min(x + start).max(region.x0), (*x1).max(x + end).min(region.x1));
                }
            }
        };
        let mut previous = None;
        for place in line(from, to, region.grown(size as i32)) {
            if let Some((_, y)) = previous.replace(place).filter(|_| by_sides) {
                stamp((place.0, y));
            }
            stamp(place);
        }
        rows
    }

    /// Fills the nook between two covered cells with a half cell, unless it is the corner of two straight edges.
    fn smooth(&mut self, x: i32, y: i32, sheet: &mut Sheet) {
        let covered = |dx: i32, dy: i32| self.word((x + dx) >> 6, y + dy) >> ((x + dx) & 63) & 1 != 0;
        let is_plain = Cell::from_symbol(sheet.grid().symbol(x, y)).is_some();
        if covered(0, 0) || !is_plain || !sheet.grid().region().contains(x, y) {
            return;
        }
        let nook = Quarters::facing(covered);
        if nook.is_half() && nook.along_slant().iter().any(|&(dx, dy)| !covered(dx, dy)) {
            let below = sheet.grid().get(x, y);
            self.beneath.entry((x, y)).or_insert(below);
            sheet.set(CellRect::sized(x, y, 1, 1), nook.paint(below, self.brush.cell));
        } else if let Some(cell) = self.beneath.remove(&(x, y)) {
            sheet.set(CellRect::sized(x, y, 1, 1), cell);
        }
    }
}

/// The cells of a straight line, one for each step along its longer axis, leaving out the steps beyond `bounds`.
/// Both directions give the same cells.
fn line(from: (i32, i32), to: (i32, i32), bounds: CellRect) -> impl Iterator<Item = (i32, i32)> {
    let steep = from.1.abs_diff(to.1) > from.0.abs_diff(to.0);
    let turn = move |(x, y): (i32, i32)| if steep { (y, x) } else { (x, y) };
    let (from, to) = (turn(from).min(turn(to)), turn(from).max(turn(to)));
    let (run, rise) = (i64::from(to.0 - from.0).max(1), i64::from(to.1 - from.1));
    (from.0.max(turn((bounds.x0, bounds.y0)).0)..=to.0.min(turn((bounds.x1, bounds.y1)).0)).map(move |along| {
        turn((along, from.1 + (2 * rise * i64::from(along - from.0) + run).div_euclid(2 * run) as i32))
    })
}
