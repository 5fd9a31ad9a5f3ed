use wide::{f64x2, i16x8};

use super::course::Area;
use crate::geometry::lanes::{floors, integers, lanes, shorts};
use crate::terrain::Mask;

/// At `n`, the parts in the first `n` columns of 8 × 8. At `16 + n`, those in the first `n` rows.
static FIRST: [u64; 32] = {
    let (mut table, mut count) = ([0; 32], 1);
    while count <= 8 {
        table[count] = (0xff >> (8 - count)) * 0x0101_0101_0101_0101;
        table[16 + count] = u64::MAX >> (64 - 8 * count);
        count += 1;
    }
    table
};

/// A box of a mask's cells that is never empty. The first four lanes are its edges.
#[derive(Clone, Copy)]
pub(super) struct Window(i16x8);

impl Window {
    /// The cells that an area touches, or else those nearest to it.
    #[inline(always)]
    pub fn of(area: Area, mask: &Mask) -> Self {
        let last = f64x2::from_array([f64::from(mask.width() as i32 - 1), f64::from(mask.height() as i32 - 1)]);
        let cell = |point| {
            let [x, y] = floors(lanes(point).fast_max(f64x2::ZERO).fast_min(last));
            x | y << 16
        };
        Self(bytemuck::cast([cell(area.min), cell(area.max), 0, 0]))
    }

    /// Its first column and row, and its last.
    #[inline(always)]
    pub fn edges(self) -> [i32; 4] {
        let [x0, y0, x1, y1, ..] = self.0.to_array();
        [x0.into(), y0.into(), x1.into(), y1.into()]
    }

    /// Which it touches of the 8 × 8 parts from the cell (x, y), each `1 << level` cells a side: a byte a row.
    #[inline(always)]
    pub fn parts(self, x: i32, y: i32, level: i32) -> u64 {
        let parts = (self.0 - bytemuck::cast::<_, i16x8>(integers(x | y << 16))) >> level;
        let counts = parts.saturating_add(i16x8::from_array([0, 0, 1, 1, 0, 0, 0, 0])).max(i16x8::ZERO).min(shorts(8));
        let [counts, _]: [u64; 2] = bytemuck::cast(counts);
        let first = |lane: u32, rows: usize| FIRST[rows + ((counts >> (16 * lane)) as usize & 15)];
        first(2, 0) & first(3, 16) & !(first(0, 0) | first(1, 16))
    }
}
