//! Field of view by shadowcasting (Bergström, 2001), with square walls and a word of cells at a time.
//!
//! The rays from the viewer's centre that are still unblocked form intervals of slope, dx / dy. Each row further up or
//! down cuts them to the runs of open cells that they enter through the row's near side and leave through its far one.
//!
//! ```text
//!     \  lit  /    \ /
//!   ###.......######.###    the row, with its open runs
//!        \  |  /  /
//!           @
//! ```
//!
//! Invariant: an interval is closed and has some width. So a ray may graze a wall on one hand but not on both, which
//! shuts the gap between walls that touch at a corner. An open cell is seen when the ray to its centre is unblocked,
//! which is symmetric. A wall is seen when such a ray touches it, if only at a corner.

use crate::geometry::scalar::{greater, lesser};
use crate::geometry::{Bounds, CellRect, NumberError, bits};
use crate::grid::Grid;

/// Less than the gap between two different slopes, or between a crossing and a cell's side that it is not on.
const EPSILON: f64 = 1e-10;

/// The cells that are seen from one cell of a grid. A half cell stops sight as a whole one does.
#[derive(Clone, Debug, Default)]
pub struct FieldOfView {
    /// The cells that the bits cover. It starts at a word of [`Grid::wall_bits`], which may be left of the grid.
    region: CellRect,
    stride: usize,
    bits: Vec<u64>,
    /// The intervals of slope that reach this row, and the next.
    lit: [Vec<[f64; 2]>; 2],
}

impl FieldOfView {
    /// What is seen from a cell, within `range` cells between centres. From outside the grid, nothing is.
    ///
    /// # Errors
    /// If the range is negative or NaN. It may be infinite.
    pub fn new(grid: &Grid, column: i32, row: i32, range: f64) -> Result<Self, NumberError> {
        let mut view = Self::default();
        view.look(grid, column, row, range)?;
        Ok(view)
    }

    /// As [`new`](Self::new), over an earlier result, whose memory it reuses.
    ///
    /// # Errors
    /// As `new`.
    pub fn look(&mut self, grid: &Grid, column: i32, row: i32, range: f64) -> Result<(), NumberError> {
        Bounds::REACH.check("the range", range)?;
        self.bits.clear();
        if !grid.region().contains(column, row) {
            self.region = CellRect::EMPTY;
            return Ok(());
        }
        let range = range.min(2.0 * f64::from(Grid::MAX_SIDE));
        let near = CellRect::sized(column, row, 1, 1).grown(range as i32).intersection(grid.region());
        self.region = CellRect::new(((near.x0 + 1) & !63) - 1, near.y0, near.x1, near.y1);
        self.stride = self.region.width().div_ceil(64) as usize;
        self.bits.resize(self.stride * near.height() as usize, 0);

        let own = Row(grid.opaque_bits(row));
        let (left, right) = (own.last_wall(near.x0, column - 1), own.first(column + 1, near.x1 - 1, true));
        self.mark(row, left.max(near.x0), right.min(near.x1 - 1));
        let first = [f64::from(2 * (left - column) + 1), f64::from(2 * (right - column) - 1)];
        for (down, depths) in [(-1, row - near.y0), (1, near.y1 - 1 - row)] {
            let [mut lit, mut next] = std::mem::take(&mut self.lit);
            lit.clear();
            lit.push(first);
            for depth in 1..=depths {
                let half_width = (range * range - f64::from(depth * depth)).sqrt() as i32;
                let columns = [(column - half_width).max(near.x0), (column + half_width).min(near.x1 - 1)];
                let y = row + down * depth;
                next.clear();
                self.cross(Row(grid.opaque_bits(y)), (column, y), depth, columns, &lit, &mut next);
                std::mem::swap(&mut lit, &mut next);
                if lit.is_empty() {
                    break;
                }
            }
            self.lit = [lit, next];
        }
        Ok(())
    }

    /// Whether a cell is seen.
    #[inline]
    pub fn has(&self, column: i32, row: i32) -> bool {
        let offset = column.wrapping_sub(self.region.x0) as usize;
        self.region.contains(column, row) && self.row(row)[offset / 64] >> (offset % 64) & 1 != 0
    }

    /// The column and row of each cell that is seen, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (i32, i32)> {
        self.runs().flat_map(|(columns, row)| columns.map(move |column| (column, row)))
    }

    /// A region that covers all that is seen, and a bit for each of its cells. Each row starts at a word.
    pub fn bits(&self) -> (CellRect, &[u64]) {
        (self.region, &self.bits)
    }

    /// Runs of seen cells, each with its row.
    pub(super) fn runs(&self) -> impl Iterator<Item = (std::ops::Range<i32>, i32)> {
        (self.region.y0..self.region.y1).flat_map(move |row| {
            let words = (self.region.x0..).step_by(64).zip(self.row(row));
            words.flat_map(move |(x, &word)| bits::runs(word).map(move |run| (x + run.start..x + run.end, row)))
        })
    }

    /// Takes the `lit` intervals through the row at `depth` from the viewer, of which only `columns` are in range.
    #[inline]
    fn cross(
        &mut self,
        walls: Row,
        (eye, y): (i32, i32),
        depth: i32,
        columns: [i32; 2],
        lit: &[[f64; 2]],
        next: &mut Vec<[f64; 2]>,
    ) {
        let (middle, near, far) = (f64::from(depth), f64::from(depth) - 0.5, f64::from(depth) + 0.5);
        let (over_near, over_far) = (1.0 / near, 1.0 / far);
        for &[low, high] in lit {
            // The cells whose near sides the interval touches.
            let first = (eye + ceiling(low * near - 0.5 - EPSILON)).max(columns[0]);
            let last = (eye - ceiling(-high * near - 0.5 - EPSILON)).min(columns[1]);
            let mut x = first;
            while x <= last {
                let open = walls.first(x, last, false);
                self.mark(y, x, open - 1);
                if open > last {
                    break;
                }
                let start = if open == first { walls.last_wall(columns[0], open) + 1 } else { open };
                x = walls.first(open, columns[1], true);
                let (left, right) = (f64::from(start - eye) - 0.5, f64::from(x - eye) - 0.5);
                let (low, high) = (greater(low, left * over_near), lesser(high, right * over_near));
                if high - low < EPSILON {
                    continue;
                }
                let centers = [eye + ceiling(low * middle - EPSILON), eye - ceiling(-high * middle - EPSILON)];
                self.mark(y, centers[0].max(start), centers[1].min(x - 1));
                // Rays that do not get to the far side end on the wall at the run's end.
                let (least, most) = (left * over_far, right * over_far);
                if low < least + EPSILON && start > columns[0] {
                    self.mark(y, start - 1, start - 1);
                }
                if high > most - EPSILON && x <= columns[1] {
                    self.mark(y, x, x);
                }
                let (low, high) = (greater(low, least), lesser(high, most));
                if high - low >= EPSILON {
                    next.push([low, high]);
                }
            }
        }
    }

    /// Marks the columns from `first` to `last` of a row as seen, if there are any.
    #[inline]
    fn mark(&mut self, row: i32, first: i32, last: i32) {
        if first > last {
            return;
        }
        let (first, last) = ((first - self.region.x0) as usize, (last - self.region.x0) as usize);
        let words = &mut self.bits[(row - self.region.y0) as usize * self.stride..];
        let mut mask = u64::MAX << (first % 64);
        for word in &mut words[first / 64..last / 64] {
            *word |= std::mem::replace(&mut mask, u64::MAX);
        }
        words[last / 64] |= mask & u64::MAX >> (63 - last % 64);
    }

    fn row(&self, row: i32) -> &[u64] {
        &self.bits[(row - self.region.y0) as usize * self.stride..][..self.stride]
    }
}

/// A row of [`Grid::opaque_bits`], in which column 0 is bit 1.
#[derive(Clone, Copy)]
struct Row<'a>(&'a [u64]);

impl Row<'_> {
    /// The first column from `from` to `last` that is a wall, or that is open. If there is none, `last + 1`.
    #[inline]
    fn first(self, from: i32, last: i32, wall: bool) -> i32 {
        let mut bit = from + 1;
        while bit <= last + 1 {
            let word = self.0[bit as usize / 64];
            let wanted = if wall { word } else { !word } >> (bit % 64);
            if wanted != 0 {
                return (bit - 1 + wanted.trailing_zeros() as i32).min(last + 1);
            }
            bit = (bit | 63) + 1;
        }
        last + 1
    }

    /// The last column from `first` to `to` that is a wall. If there is none, `first - 1`.
    #[inline]
    fn last_wall(self, first: i32, to: i32) -> i32 {
        let mut bit = to + 1;
        while bit > first {
            let wanted = self.0[bit as usize / 64] << (63 - bit % 64);
            if wanted != 0 {
                return (bit - 1 - wanted.leading_zeros() as i32).max(first - 1);
            }
            bit = (bit & !63) - 1;
        }
        first - 1
    }
}

/// The least whole number that is not under a small one.
#[inline]
fn ceiling(value: f64) -> i32 {
    -crate::geometry::scalar::floor(-value)
}
