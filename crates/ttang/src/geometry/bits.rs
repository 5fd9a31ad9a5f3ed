//! Rows of cells as words, with the leftmost cell in bit 0.

use std::ops::Range;

use wide::u8x16;

use super::CellRect;

/// `BELOW[n]` has the lowest `n` bits set. Its length is a power of two so that no index needs checking.
static BELOW: [u64; 128] = {
    let mut table = [u64::MAX; 128];
    let mut count = 0;
    while count < 64 {
        table[count] = (1 << count) - 1;
        count += 1;
    }
    table
};

/// The lowest `count` bits, for a count from 0 to 64.
#[inline(always)]
pub(crate) fn below(count: i32) -> u64 {
    BELOW[count as usize & 127]
}

/// A range mask: the bits of `start..end` that fit in a word.
#[inline(always)]
pub(crate) fn run(start: i32, end: i32) -> u64 {
    below(end.clamp(0, 64)) & !below(start.clamp(0, 64))
}

/// The 8 × 8 cells of a tile from (x, y), which are multiples of 8: a byte a row.
#[inline(always)]
pub(crate) fn square(rows: &[u64; 64], x: i32, y: i32) -> u64 {
    let bytes = &bytemuck::cast_ref::<_, [[u8; 64]; 8]>(rows)[(y >> 3) as usize & 7];
    let row = |row: usize| bytes[8 * row + ((x >> 3) as usize & 7)];
    u64::from_le_bytes([row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)])
}

/// The smallest region around the set bits of a [`square`] whose first cell is (x, y).
#[inline]
pub(crate) fn square_bounds(square: u64, x: i32, y: i32) -> CellRect {
    let halves = square | square >> 32;
    let quarters = halves | halves >> 16;
    let columns = (quarters | quarters >> 8) as u8;
    let (top, bottom) = (square.trailing_zeros() as i32 / 8, 8 - square.leading_zeros() as i32 / 8);
    CellRect::new(x + columns.trailing_zeros() as i32, y + top, x + 8 - columns.leading_zeros() as i32, y + bottom)
}

/// The places of the bits that are set, lowest first.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as i32);
        word &= word.wrapping_sub(1);
        place
    })
}

/// Each run of set bits, from the lowest.
#[inline]
pub(crate) fn runs(mut word: u64) -> impl Iterator<Item = Range<i32>> {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let start = word.trailing_zeros();
            let carried = word.wrapping_add(1 << start);
            word &= carried;
            start as i32..carried.trailing_zeros() as i32
        })
    })
}

/// At most `count` of the set bits: the lowest, or the highest.
#[inline]
pub(crate) fn first_ones(mut word: u64, count: u32, highest: bool) -> u64 {
    for _ in count..word.count_ones() {
        word ^= 1 << if highest { word.trailing_zeros() } else { word.ilog2() };
    }
    word
}

/// The lowest bit of each run of set bits.
#[inline(always)]
pub(crate) fn run_starts(word: u64) -> u64 {
    word & !(word << 1)
}

/// An unaligned read: the 64 bits that start at bit `shift % 64` of `low` and go on in `high`.
#[inline(always)]
pub(crate) fn funnel(low: u64, high: u64, shift: u32) -> u64 {
    low >> (shift & 63) | high << 1 << (63 - (shift & 63))
}

/// The 64 bits of a row from bit `x` on. The row must have a word after the one that holds that bit.
#[inline(always)]
pub(crate) fn window(row: &[u64], x: u32) -> u64 {
    funnel(row[x as usize / 64], row[x as usize / 64 + 1], x)
}

/// The set bits and their neighbours.
#[inline]
pub(crate) fn spread(bits: u64) -> u64 {
    bits | bits << 1 | bits >> 1
}

/// The columns that have a cell in any of eight rows.
#[inline(always)]
pub(crate) fn stacked(&[a, b, c, d, e, f, g, h]: &[u64; 8]) -> u64 {
    a | b | c | d | e | f | g | h
}

/// A bit for each byte that is not 0.
#[inline]
pub(crate) fn pack(bytes: &[u8; 64]) -> u64 {
    let clear = |&bytes| u64::from(u8x16::from_array(bytes).simd_eq(u8x16::ZERO).to_bitmask());
    !bytes.as_chunks().0.iter().rev().fold(0, |word, bytes| word << 16 | clear(bytes))
}

/// A byte of 0 or 1 for each of the lowest eight bits.
#[inline(always)]
pub(crate) fn unpack(bits: u64) -> [u8; 8] {
    let apart = ((bits & 0xff) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
    ((apart + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101).to_le_bytes()
}
