use crate::geometry::bits::{funnel, run};
use crate::grid::{Cell, Grid};

/// A bit for each of the 64 cells from (column, row) rightwards that is in the grid and not wholly open.
#[inline]
pub(crate) fn wall_window(grid: &Grid, column: i32, row: i32) -> u64 {
    let (words, first) = (grid.wall_bits(row), (column + 1) as usize);
    let word = |index: usize| words.get(index).copied().unwrap_or(0);
    funnel(word(first / 64), word(first / 64 + 1), first as u32) & run(0, grid.region().x1 - column)
}

/// The same for half cells.
pub(crate) fn half_window(grid: &Grid, column: i32, row: i32) -> u64 {
    let (walls, cells) = (wall_window(grid, column, row), &grid.row(row as u32)[column as usize..]);
    if walls == 0 { 0 } else { walls & !Cell::alike(&cells[..cells.len().min(64)], &[Cell::Blocked; 64]) }
}

/// The transpose of a 64 × 64 bit matrix, by swapping ever smaller blocks across the diagonal.
pub(crate) fn transposed(mut rows: [u64; 64]) -> [u64; 64] {
    let (mut size, mut mask) = (32, u64::from(u32::MAX));
    while size > 0 {
        let mut upper = 0;
        while upper < 64 {
            let lower = (upper + size) % 64;
            let swapped = (rows[upper] >> size ^ rows[lower]) & mask;
            rows[upper] ^= swapped << size;
            rows[lower] ^= swapped;
            upper = (upper + size + 1) & !size;
        }
        size /= 2;
        mask ^= mask << size;
    }
    rows
}
