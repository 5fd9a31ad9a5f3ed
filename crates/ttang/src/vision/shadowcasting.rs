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

use wide::f64x2;

use crate::geometry::lanes::{doubles, floors};
use crate::geometry::{Bounds, CellRect, NumberError, bits};
use crate::grid::Grid;

/// Less than the gap between two different slopes, or between a crossing and a cell's side that it is not on.
const EPSILON: f64 = 1e-10;

/// The cells that are seen from one cell of a grid. A half cell stops sight as a whole one does.
#[derive(Clone, Debug, Default)]
pub struct FieldOfView {
    /// The cells that the bits cover. If it is wider than a word, it starts at a word of [`Grid::wall_bits`], which may be
    /// left of the grid.
    region: CellRect,
    stride: usize,
    bits: Vec<u64>,
    /// The first row with anything seen, and one past the last.
    rows: [i32; 2],
    /// The intervals that reach this row, and the next.
    lit: [Vec<Interval>; 2],
    /// The last range, and what is known of each depth from 1 for it.
    range: f64,
    depths: Vec<Depth>,
}

/// The lowest slope, negated, and the highest. With that sign, both ends are cut and rounded by the same operations.
type Interval = f64x2;

/// A row at some distance from the viewer's.
#[derive(Clone, Copy, Debug)]
struct Depth {
    /// The columns that are in range on each side of the viewer's.
    half_width: i32,
    /// One over the distance to its near side, and to its far side.
    over_near: f64,
    over_far: f64,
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
            (self.region, self.rows) = (CellRect::new(0, 0, 0, 0), [0; 2]);
            return Ok(());
        }
        let range = range.min(2.0 * f64::from(Grid::MAX_SIDE));
        let near = CellRect::sized(column, row, 1, 1).grown(range as i32).intersection(grid.region());
        if std::mem::replace(&mut self.range, range) != range {
            self.depths.clear();
        }
        for depth in (self.depths.len() as i32 + 1..=(row - near.y0).max(near.y1 - 1 - row)).map(f64::from) {
            let half_width = (range * range - depth * depth).sqrt() as i32;
            self.depths.push(Depth { half_width, over_near: 1.0 / (depth - 0.5), over_far: 1.0 / (depth + 0.5) });
        }
        let is_narrow = near.width() < 64;
        self.region =
            CellRect::new(if is_narrow { near.x0 } else { ((near.x0 + 1) & !63) - 1 }, near.y0, near.x1, near.y1);
        self.stride = self.region.width().div_ceil(64) as usize;
        self.bits.resize(self.stride * near.height() as usize, 0);
        if is_narrow {
            self.cast::<true>(grid, (column, row), near.x0)
        } else {
            self.cast::<false>(grid, (column, row), near.x0)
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

    /// Covers the rows in which anything is seen.
    pub fn rows(&self) -> std::ops::Range<i32> {
        self.rows[0]..self.rows[1]
    }

    /// Runs of seen cells, each with its row.
    pub(super) fn runs(&self) -> impl Iterator<Item = (std::ops::Range<i32>, i32)> {
        self.rows().flat_map(move |row| {
            let words = (self.region.x0..).step_by(64).zip(self.row(row));
            words.flat_map(move |(x, &word)| bits::runs(word).map(move |run| (x + run.start..x + run.end, row)))
        })
    }

    /// Fills the bits, of which the first column in range is `least`.
    fn cast<const NARROW: bool>(&mut self, grid: &Grid, (column, row): (i32, i32), least: i32) {
        let Self { region, stride, bits, rows, lit: [lit, next], depths, .. } = self;
        *rows = [region.y0, region.y1];
        // From here on, columns are counted from the region's first.
        let (eye, least, most) = (column - region.x0, least - region.x0, region.x1 - 1 - region.x0);
        let (walls, pitch) = grid.opaque_plane();
        // Column 0 is bit 1, and row 0 is the second.
        let (walls, shift) =
            (&walls[(region.y0 + 1) as usize * pitch + (region.x0 + 1) as usize / 64..], (region.x0 + 1) as u32);
        let (bits, stride, top) = (&mut bits[..], if NARROW { 1 } else { *stride }, region.y0);
        let line = (row - top) as usize;
        let mut own = Row::<NARROW>::new(&walls[line * pitch..], shift, &mut bits[line * stride..]);
        let (left, right) = (own.last_wall(least, eye), own.first(eye + 1, most, true));
        own.mark(left.max(least), right.min(most));
        own.finish();
        let first = pair(f64::from(2 * (eye - left) - 1), f64::from(2 * (right - eye) - 1));
        for (down, count) in [(-1, row - region.y0), (1, region.y1 - 1 - row)] {
            let (mut lit, mut next) = (&mut *lit, &mut *next);
            lit.clear();
            lit.push(first);
            for (nth, depth) in (1..).zip(&depths[..count as usize]) {
                let columns = [(eye - depth.half_width).max(least), (eye + depth.half_width).min(most)];
                let line = (row + down * nth - top) as usize;
                let mut cells = Row::<NARROW>::new(&walls[line * pitch..], shift, &mut bits[line * stride..]);
                next.clear();
                for &interval in lit.iter() {
                    cells.cross(interval, eye, (nth.into(), depth), columns, next);
                }
                cells.finish();
                (lit, next) = (next, lit);
                if lit.is_empty() {
                    rows[usize::from(down > 0)] = row + down * nth + i32::from(down > 0);
                    break;
                }
            }
        }
    }

    fn row(&self, row: i32) -> &[u64] {
        &self.bits[(row - self.region.y0) as usize * self.stride..][..self.stride]
    }
}

/// One row of the region: its walls, and what is seen of it. A `NARROW` one is under a word wide, and needs no loops.
pub(super) struct Row<'a, const NARROW: bool> {
    /// If it is narrow, its walls, and what is seen until it is finished.
    word: u64,
    seen_word: u64,
    walls: &'a [u64],
    seen: &'a mut [u64],
}

impl<'a> Row<'a, false> {
    /// Walls alone, by their bits.
    #[inline(always)]
    pub fn of(walls: &'a [u64]) -> Self {
        Self { word: 0, seen_word: 0, walls, seen: &mut [] }
    }
}

impl<'a, const NARROW: bool> Row<'a, NARROW> {
    #[inline(always)]
    fn new(walls: &'a [u64], shift: u32, seen: &'a mut [u64]) -> Self {
        Self { word: if NARROW { bits::funnel(walls[0], walls[1], shift) } else { 0 }, seen_word: 0, walls, seen }
    }

    #[inline(always)]
    fn finish(self) {
        if NARROW {
            self.seen[0] = self.seen_word;
        }
    }

    /// Takes an interval through the row, of which only `columns` are in range, and adds what is left of it to `next`.
    #[inline(always)]
    fn cross(
        &mut self,
        lit: Interval,
        eye: i32,
        (middle, depth): (f64, &Depth),
        columns: [i32; 2],
        next: &mut Vec<Interval>,
    ) {
        // The first and the last column whose centres the interval reaches at a distance, or with a margin, their sides.
        let reach = |interval: Interval, distance: f64, margin: f64| {
            let [left, right] = floors(interval * doubles(distance) + doubles(margin + EPSILON));
            (eye - left, eye + right)
        };
        let has_width = |interval: Interval| interval.to_array()[0] + interval.to_array()[1] >= EPSILON;
        if NARROW && self.first(columns[0], columns[1], true) > columns[1] {
            // With no wall in range, the row is one run.
            let sides = pair(f64::from(eye - columns[0]) + 0.5, f64::from(columns[1] - eye) + 0.5);
            let (centers, left) = (reach(lit, middle, 0.0), lit.fast_min(sides * doubles(depth.over_far)));
            self.mark(centers.0.max(columns[0]), centers.1.min(columns[1]));
            if has_width(left) {
                next.push(left);
            }
            return;
        }
        let (first, last) = reach(lit, middle - 0.5, 0.5);
        let (first, last) = (first.max(columns[0]), last.min(columns[1]));
        let mut x = first;
        while x <= last {
            let open = self.first(x, last, false);
            self.mark(x, open - 1);
            if open > last {
                break;
            }
            let start = self.last_wall(columns[0], open) + 1;
            x = self.first(open, columns[1], true);
            let sides = pair(f64::from(eye - start) + 0.5, f64::from(x - eye) - 0.5);
            let entering = lit.fast_min(sides * doubles(depth.over_near));
            if !has_width(entering) {
                continue;
            }
            let centers = reach(entering, middle, 0.0);
            self.mark(centers.0.max(start), centers.1.min(x - 1));
            // Rays that do not get to the far side end on the wall at the run's end.
            let exit = sides * doubles(depth.over_far);
            let ends = entering.simd_gt(exit - doubles(EPSILON)).to_bitmask();
            self.mark_one(start - 1, (ends & 1 != 0) & (start > columns[0]));
            self.mark_one(x, (ends & 2 != 0) & (x <= columns[1]));
            if has_width(entering.fast_min(exit)) {
                next.push(entering.fast_min(exit));
            }
        }
    }

    /// Marks the columns from `first` to `last` as seen, if there are any.
    #[inline(always)]
    fn mark(&mut self, first: i32, last: i32) {
        if NARROW {
            self.seen_word |=
                u64::from(first <= last).wrapping_neg() & u64::MAX << (first & 63) & u64::MAX >> (!last & 63);
        } else if first <= last {
            let (first, last) = (first as usize, last as usize);
            let mut mask = u64::MAX << (first % 64);
            for word in &mut self.seen[first / 64..last / 64] {
                *word |= std::mem::replace(&mut mask, u64::MAX);
            }
            self.seen[last / 64] |= mask & u64::MAX >> (63 - last % 64);
        }
    }

    #[inline(always)]
    fn mark_one(&mut self, column: i32, is_seen: bool) {
        let word =
            if NARROW { &mut self.seen_word } else { &mut self.seen[if is_seen { column as usize / 64 } else { 0 }] };
        *word |= u64::from(is_seen) << (column & 63);
    }

    /// The first column from `from` to `last` that is a wall, or that is open. If there is none, `last + 1`.
    #[inline(always)]
    pub fn first(&self, mut from: i32, last: i32, wall: bool) -> i32 {
        let wanted = |word: u64, from: i32| if wall { word } else { !word } >> (from & 63);
        if NARROW {
            return (from + wanted(self.word, from).trailing_zeros() as i32).min(last + 1);
        }
        while from <= last {
            let wanted = wanted(self.walls[from as usize / 64], from);
            if wanted != 0 {
                return (from + wanted.trailing_zeros() as i32).min(last + 1);
            }
            from = (from | 63) + 1;
        }
        last + 1
    }

    /// The last column from `first`, and before `end`, that is a wall. If there is none, `first - 1`.
    #[inline(always)]
    pub fn last_wall(&self, first: i32, end: i32) -> i32 {
        if NARROW {
            return (63 - (self.word & !(u64::MAX << (end & 63))).leading_zeros() as i32).max(first - 1);
        }
        let mut to = end - 1;
        while to >= first {
            let wanted = self.walls[to as usize / 64] << (!to & 63);
            if wanted != 0 {
                return (to - wanted.leading_zeros() as i32).max(first - 1);
            }
            to = (to & !63) - 1;
        }
        first - 1
    }
}

#[inline(always)]
fn pair(left: f64, right: f64) -> f64x2 {
    f64x2::from_array([left, right])
}
