use super::solids::Solids;
use crate::geometry::{Vec2, bits};

/// The round window that a normal is read from: 7 × 7 cells, a byte a row.
const WINDOW: u64 = u64::from_le_bytes([0x1c, 0x3e, 0x7f, 0x7f, 0x7f, 0x3e, 0x1c, 0]);

impl Solids<'_> {
    /// The way the ground faces at a solid cell that was met on `face`, a unit step to an empty neighbour.
    ///
    /// Cells only have upright faces, which would bounce a shell off a slope as if it were a floor. So this points
    /// to the middle of the nearby air, leaving out air behind a thin wall. It always opposes `heading`.
    #[inline(always)]
    pub fn surface_normal(self, (x, y): (i32, i32), face: (i32, i32), heading: Vec2) -> Vec2 {
        let empty = !self.window(x.saturating_sub(3), y.saturating_sub(3)) & WINDOW;
        // Four steps fill the air over any plain slope. Going on with `empty` lets the processor work ahead of them.
        let grow = |air: u64| grown(air, empty);
        let near = grow(grow(grow(grow(1 << (27 + face.0 + 8 * face.1) & empty))));
        let air = if near == empty { empty } else { flooded(near, empty) };
        let moment = |[ones, twos, fours]: [u64; 3]| {
            let count = |plane: u64| (air & plane).count_ones() as i32;
            f64::from(count(ones) + 2 * count(twos) + 4 * count(fours) - 3 * count(u64::MAX))
        };
        let outwards = Vec2::new(
            moment([0xaaaa_aaaa_aaaa_aaaa, 0xcccc_cccc_cccc_cccc, 0xf0f0_f0f0_f0f0_f0f0]),
            moment([0xff00_ff00_ff00_ff00, 0xffff_0000_ffff_0000, 0xffff_ffff_0000_0000]),
        );
        if outwards.dot(heading) < 0.0 { outwards / outwards.length() } else { Vec2::new(face.0.into(), face.1.into()) }
    }

    /// The 7 × 7 cells from (x, y), a byte a row.
    #[inline(always)]
    fn window(self, x: i32, y: i32) -> u64 {
        let bounds = self.mask.bounds();
        let (x, y) = (x.clamp(-7, bounds.x1), y.clamp(-7, bounds.y1));
        let pack = |window: u64, row: u64| window << 8 | row & 0x7f;
        if (x | y | (bounds.x1 - 7 - x) | (bounds.y1 - 7 - y)) < 0 {
            return (y..y + 7).rev().map(|y| self.word(x, y)).fold(0, pack);
        }
        if (x & 63).max(y & 63) > 57 {
            let mut rows = [0; 7];
            self.mask.window(x, y, &mut rows);
            return gathered(&rows, 0);
        }
        gathered(&self.mask.rows(x >> 6, y >> 6)[y as usize & 63..][..7], x & 63)
    }
}

/// Seven cells from the column `x` of seven rows, a byte a row.
#[inline(always)]
fn gathered(rows: &[u64], x: i32) -> u64 {
    let row = |row: usize| (rows[row] >> x & 0x7f) << (8 * row);
    row(0) | row(1) | row(2) | row(3) | row(4) | row(5) | row(6)
}

/// The air with its neighbours among the `empty` cells, sideways and then up and down.
#[inline(always)]
fn grown(air: u64, empty: u64) -> u64 {
    let air = bits::spread(air) & empty;
    (air | air << 8 | air >> 8) & empty
}

/// All of the `empty` cells that the air joins.
#[inline(never)]
fn flooded(mut air: u64, empty: u64) -> u64 {
    while grown(air, empty) != air {
        air = grown(air, empty);
    }
    air
}
