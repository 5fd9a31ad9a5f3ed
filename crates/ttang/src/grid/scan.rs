//! Finds the walls near a place or along a way, skipping open ground 64 cells at a time.

use super::Grid;
use crate::geometry::Vec2;

/// Columns or rows from the first to the last, both included, within the grid and the ring around it.
pub(crate) type Span = (i32, i32);

/// More than any slack, so that no wall that a body touches is missed. In tolerances.
const MARGIN: f64 = 32.0;

impl Grid {
    /// The columns and rows that a body of this reach touches anywhere between two points.
    #[inline]
    pub(crate) fn spans(&self, from: Vec2, to: Vec2, reach: Vec2) -> (Span, Span) {
        (self.column_span(from.x, to.x, reach.x), self.row_span(from.y, to.y, reach.y))
    }

    /// Whether the cells are few and all open. It is the quick way out for a body far from any wall.
    #[inline]
    pub(super) fn is_plainly_open(&self, (columns, rows): (Span, Span)) -> bool {
        let ((first, last), mut walls) = (((columns.0 + 1) as usize, (columns.1 + 1) as usize), 0);
        if last - first >= 64 || rows.1 - rows.0 >= 16 {
            return false;
        }
        // A small body is in one row or two. Reading two either way saves a branch that cannot be foreseen.
        for row in rows.0..rows.1.max(rows.0 + 1) + 1 {
            let words = self.wall_bits(row.min(rows.1));
            walls |= words[first / 64] >> (first % 64) | (words[last / 64] << 1) << (63 - first % 64);
        }
        walls << (63 - (last - first)) == 0
    }

    /// Visits the column and row of each wall in the spans, until `visit` returns false. Returns whether it never did.
    #[inline]
    pub(crate) fn each_wall_in(&self, (columns, rows): (Span, Span), mut visit: impl FnMut(i32, i32) -> bool) -> bool {
        (rows.0..rows.1 + 1).all(|row| each_bit(self.wall_bits(row), columns, false, |column| visit(column, row)))
    }

    /// Visits each wall that a body of this reach may touch on its way, near ones first on the whole. `visit` returns
    /// the share of the way beyond which walls no longer matter; a negative share ends the scan.
    #[inline]
    pub(super) fn each_wall_along(&self, from: Vec2, way: Vec2, reach: Vec2, mut visit: impl FnMut(i32, i32) -> f64) {
        let (mut columns, rows) = self.spans(from, from + way, reach);
        let long = columns.1 - columns.0 > 3 || rows.1 - rows.0 > 3;
        let (origin, size) = (self.origin(), self.cell_size());
        let reach_y = reach.y + MARGIN * self.metrics.cell_tolerance * size.y;
        // A way that is almost level stays in its rows from end to end.
        let pace = (long && way.y.abs() > self.tolerance()).then(|| 1.0 / way.y);
        let (leftwards, mut limit) = (way.x < 0.0, 1.0);
        for step in 0..rows.1 - rows.0 + 1 {
            let row = if way.y < 0.0 { rows.1 - step } else { rows.0 + step };
            if let Some(pace) = pace {
                let top = origin.y + f64::from(row) * size.y - from.y;
                let (enter, leave) = ordered((top - reach_y) * pace, (top + size.y + reach_y) * pace);
                if enter > limit {
                    return;
                }
                let (enter, leave) = (greater(enter, 0.0), lesser(leave, limit));
                columns = self.column_span(from.x + way.x * enter, from.x + way.x * leave, reach.x);
            }
            let words = self.wall_bits(row);
            each_bit(words, columns, leftwards, |column| {
                let before = std::mem::replace(&mut limit, visit(column, row));
                if limit < before && limit >= 0.0 {
                    columns = self.column_span(from.x, from.x + way.x * limit, reach.x);
                }
                limit >= 0.0 && if leftwards { column > columns.0 } else { column < columns.1 }
            });
            if limit < 0.0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn column_span(&self, a: f64, b: f64, reach: f64) -> Span {
        self.span(a - self.origin().x, b - self.origin().x, reach, self.metrics.density.x, self.columns())
    }

    #[inline(always)]
    fn row_span(&self, a: f64, b: f64, reach: f64) -> Span {
        self.span(a - self.origin().y, b - self.origin().y, reach, self.metrics.density.y, self.rows())
    }

    #[inline(always)]
    fn span(&self, a: f64, b: f64, reach: f64, density: f64, count: u32) -> Span {
        let ((low, high), margin) = (ordered(a, b), MARGIN * self.metrics.cell_tolerance);
        // Counted from the ring, so that truncating is flooring.
        let index = |place: f64| lesser(greater(place + 1.0, 0.0), f64::from(count + 1)) as i32 - 1;
        (index((low - reach) * density - margin), index((high + reach) * density + margin))
    }
}

#[inline]
fn each_bit(words: &[u64], (first, last): Span, backwards: bool, mut visit: impl FnMut(i32) -> bool) -> bool {
    let (first, last) = ((first + 1) as usize, (last + 1) as usize);
    for step in 0..last / 64 + 1 - first / 64 {
        let index = if backwards { last / 64 - step } else { first / 64 + step };
        let mut word = words[index];
        if index == first / 64 {
            word &= u64::MAX << (first % 64);
        }
        if index == last / 64 {
            word &= u64::MAX >> (63 - last % 64);
        }
        while word != 0 {
            let bit = if backwards { word.ilog2() } else { word.trailing_zeros() };
            word ^= 1 << bit;
            if !visit((index * 64) as i32 + bit as i32 - 1) {
                return false;
            }
        }
    }
    true
}

// `f64::min` and `max` treat NaN specially, which makes them calls in WebAssembly. These are one instruction.

#[inline(always)]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
fn ordered(a: f64, b: f64) -> (f64, f64) {
    (lesser(a, b), greater(a, b))
}
