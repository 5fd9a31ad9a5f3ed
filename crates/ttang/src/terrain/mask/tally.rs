use wide::u64x2;

use crate::geometry::CellRect;
use crate::geometry::lanes::ones_by_byte;

/// The number and the extent of some cells in up to 64 rows of one tile.
#[derive(Clone, Copy)]
pub(in crate::terrain) struct Tally {
    pub count: u32,
    columns: u64,
    rows: u64,
}

impl Tally {
    /// Leaves in `words` only the cells that have `value` in `rows`, and tallies them.
    #[inline(never)]
    pub fn keep(words: &mut [u64], rows: &[u64], value: bool) -> Self {
        let inverse = u64::from(!value).wrapping_neg();
        let (rows, last_row) = rows[..words.len()].as_chunks();
        let (pairs, last) = words.as_chunks_mut();
        let last = last.iter_mut().zip(last_row).fold(0, |_, (word, row)| {
            *word &= row ^ inverse;
            *word
        });
        let kept = pairs.iter_mut().zip(rows).map(|(pair, &rows)| {
            let kept = u64x2::from_array(*pair) & (u64x2::from_array(rows) ^ u64x2::from_array([inverse, inverse]));
            *pair = kept.to_array();
            kept
        });
        Self::gather(kept, last)
    }

    pub fn of(rows: &[u64; 64]) -> Self {
        Self::gather(rows.as_chunks().0.iter().map(|&pair| u64x2::from_array(pair)), 0)
    }

    /// Only the number of a tile's cells.
    pub fn count(rows: &[u64; 64]) -> u32 {
        const LOW_BYTES: u64x2 = u64x2::from_array([0x00ff_00ff_00ff_00ff; 2]);
        let mut counts = u64x2::ZERO;
        // A byte holds the sum of 16 rows' counts.
        for pairs in rows.as_chunks::<2>().0.as_chunks::<16>().0 {
            let ones = pairs.iter().fold(u64x2::ZERO, |ones, &pair| ones + ones_by_byte(u64x2::from_array(pair)));
            counts += (ones & LOW_BYTES) + (ones >> 8u32 & LOW_BYTES);
        }
        let [even, odd] = counts.to_array();
        ((even + odd).wrapping_mul(0x0001_0001_0001_0001) >> 48) as u32
    }

    /// Only the smallest region around the cells of a tile whose first cell is (x, y).
    pub fn extent(rows: &[u64; 64], x: i32, y: i32) -> CellRect {
        let pairs = rows.as_chunks().0.iter().map(|&pair| u64x2::from_array(pair));
        let [even, odd] = pairs.fold(u64x2::ZERO, |columns, pair| columns | pair).to_array();
        let columns = even | odd;
        if columns == 0 {
            return CellRect::EMPTY;
        }
        let [top, bottom] = [rows.iter().position(|&row| row != 0), rows.iter().rposition(|&row| row != 0)];
        Self { count: 0, columns, rows: 1 << top.unwrap_or(0) | 1 << bottom.unwrap_or(0) }.bounds(x, y)
    }

    /// The smallest region around them, if there are any and the words' first cell is (x, y).
    #[inline(always)]
    pub fn bounds(self, x: i32, y: i32) -> CellRect {
        let (left, right) = (self.columns.trailing_zeros(), 64 - self.columns.leading_zeros());
        let (top, bottom) = (self.rows.trailing_zeros(), 64 - self.rows.leading_zeros());
        CellRect::new(x + left as i32, y + top as i32, x + right as i32, y + bottom as i32)
    }

    /// Tallies rows that come in pairs, followed by `last`, which is 0 if their number is even.
    #[inline(always)]
    fn gather(pairs: impl DoubleEndedIterator<Item = u64x2>, last: u64) -> Self {
        const LOW_BYTES: u64x2 = u64x2::from_array([0x00ff_00ff_00ff_00ff; 2]);
        let (mut counts, mut columns, mut blank) = (u64x2::ZERO, u64x2::ZERO, !u64::from(last != 0));
        for pair in pairs.rev() {
            let ones = ones_by_byte(pair);
            counts += (ones + (ones >> 8u32)) & LOW_BYTES;
            columns |= pair;
            blank = blank << 2 | u64::from(pair.simd_eq(u64x2::ZERO).to_bitmask());
        }
        let ([even, odd], columns) = (counts.to_array(), columns.to_array());
        let count = ((even + odd).wrapping_mul(0x0001_0001_0001_0001) >> 48) as u32 + last.count_ones();
        Self { count, columns: columns[0] | columns[1] | last, rows: !blank }
    }
}
