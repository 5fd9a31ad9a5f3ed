use crate::geometry::CellRect;

/// The number and the extent of some cells in up to 64 rows of one tile.
#[derive(Clone, Copy)]
pub(in crate::terrain) struct Tally {
    pub count: u32,
    columns: u64,
    /// The first row is the highest bit.
    rows: u64,
}

impl Tally {
    /// Leaves in `words` only the cells that have `value` in `rows`, and tallies them.
    #[inline(never)]
    pub fn keep(words: &mut [u64], rows: &[u64], value: bool) -> Self {
        let (inverse, mut count, mut columns, mut filled) = (u64::from(!value).wrapping_neg(), 0, 0, 0u64);
        for (word, row) in words.iter_mut().zip(rows) {
            *word &= row ^ inverse;
            count += word.count_ones();
            columns |= *word;
            filled = filled << 1 | u64::from(*word != 0);
        }
        Self { count, columns, rows: filled.wrapping_shl(64 - words.len() as u32) }
    }

    pub fn of(words: &[u64]) -> Self {
        Self::keep(&mut [u64::MAX; 64][..words.len()], words, true)
    }

    /// The smallest region around them, if there are any and the words' first cell is (x, y).
    #[inline(always)]
    pub fn bounds(self, x: i32, y: i32) -> CellRect {
        let (left, right) = (self.columns.trailing_zeros(), 64 - self.columns.leading_zeros());
        let (top, bottom) = (self.rows.leading_zeros(), 64 - self.rows.trailing_zeros());
        CellRect::new(x + left as i32, y + top as i32, x + right as i32, y + bottom as i32)
    }
}
