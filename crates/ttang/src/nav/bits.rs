use crate::grid::{Cell, Grid};

/// The bits from `first` to `last`, either of which may be outside the word.
#[inline]
pub(super) fn span(first: i32, last: i32) -> u64 {
    if first > 63 || last < 0 { 0 } else { u64::MAX << first.max(0) & u64::MAX >> (63 - last).max(0) }
}

/// The lowest bit of each run of set bits.
#[inline]
pub(super) fn run_starts(word: u64) -> u64 {
    word & !(word << 1)
}

/// The places of the set bits, lowest first.
#[inline]
pub(super) fn set_bits(mut word: u64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as i32);
        word &= word.wrapping_sub(1);
        place
    })
}

/// A bit for each of the 64 cells from (column, row) rightwards that is in the grid and not wholly open.
#[inline]
pub(super) fn wall_window(grid: &Grid, column: i32, row: i32) -> u64 {
    let (words, first) = (grid.wall_bits(row), (column + 1) as usize);
    let word = |index: usize| words.get(index).copied().unwrap_or(0);
    (word(first / 64) >> (first % 64) | (word(first / 64 + 1) << 1) << (63 - first % 64))
        & span(0, grid.region().x1 - column - 1)
}

/// The same for half cells.
#[inline(never)]
pub(super) fn half_window(grid: &Grid, column: i32, row: i32) -> u64 {
    let (walls, cells) = (wall_window(grid, column, row), &grid.row(row as u32)[column as usize..]);
    if walls == 0 { 0 } else { walls & !blocked_bits(&cells[..cells.len().min(64)]) }
}

/// A bit for each of up to 64 cells that is wholly blocked.
#[inline]
fn blocked_bits(cells: &[Cell]) -> u64 {
    const BLOCKED: wide::i8x16 = wide::i8x16::from_array([Cell::Blocked as i8; 16]);
    let (blocks, rest) = cells.as_chunks::<16>();
    let last = rest.iter().rev().fold(0, |word, &cell| word << 1 | u64::from(cell == Cell::Blocked));
    blocks.iter().rev().fold(last, |word, block| {
        let same = bytemuck::pod_read_unaligned::<wide::i8x16>(bytemuck::cast_slice(block)).simd_eq(BLOCKED);
        word << 16 | u64::from(same.to_bitmask())
    })
}

/// Swaps ever smaller blocks across the diagonal.
pub(super) fn transposed(mut rows: [u64; 64]) -> [u64; 64] {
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
