//! Where a rule applies, whatever the values: its modulos, its chance and its noise. Cells count from the level's corner.

use super::gradients::GRADIENTS;
use super::rule::{Checker, Noise, Rule};

/// The noise repeats after this many of its periods.
const REPEAT: i32 = 50;

impl Rule {
    /// Whether anything but the pattern keeps it from a cell.
    pub(super) fn is_choosy(&self) -> bool {
        self.modulo != (1, 1) || self.chance < 1.0 || self.noise.is_some()
    }

    #[inline]
    pub(super) fn applies_at(&self, seed: i32, x: i32, y: i32) -> bool {
        (self.modulo == (1, 1) || self.is_in_step(x, y))
            && (self.chance >= 1.0 || f64::from(hash(seed.wrapping_add(self.seed), x, y) % 100) < self.chance * 100.0)
            && self.noise.as_ref().is_none_or(|noise| noise.at(seed, x, y) >= 0.0)
    }

    /// A checker replaces the offset on its axis.
    #[inline]
    fn is_in_step(&self, x: i32, y: i32) -> bool {
        let (across, down) = self.modulo;
        let column = || if self.checker == Checker::Horizontal { x + y / down % 2 } else { x - self.modulo_offset.0 };
        let row = || if self.checker == Checker::Vertical { y + x / across % 2 } else { y - self.modulo_offset.1 };
        row() % down == 0 && column() % across == 0
    }
}

/// LDtk's random number for a cell. It runs in JavaScript, where the second product is rounded to a double before it is
/// cut to 32 bits.
#[inline(always)]
pub(super) fn hash(seed: i32, x: i32, y: i32) -> u32 {
    let mixed = seed.wrapping_add(x.wrapping_mul(374_761_393)).wrapping_add(y.wrapping_mul(668_265_263));
    let mixed = (f64::from(mixed ^ mixed >> 13) * 1_274_126_177.0) as i64 as i32;
    (mixed ^ mixed >> 16) as u32
}

impl Noise {
    /// Perlin's gradient noise with the quintic fade, summed over octaves.
    fn at(&self, seed: i32, column: i32, row: i32) -> f64 {
        let (mut x, mut y) = (f64::from(column) * self.scale, f64::from(row) * self.scale);
        let (mut seed, mut weight, mut sum) = (seed.wrapping_add(self.seed).wrapping_mul(1013), 1.0, 0.0);
        for _ in 0..self.octaves {
            let ((left, right, dx), (top, bottom, dy)) = (lattice(x, 1619), lattice(y, 31337));
            let slope = |corner: i32, dx: f64, dy: f64| {
                let key = seed.wrapping_add(corner) as u32;
                let [along, down] = GRADIENTS[((key ^ key >> 8) & 255) as usize];
                along * dx + down * dy
            };
            let upper = blend(slope(left + top, dx, dy), slope(right + top, dx - 1.0, dy), dx);
            let lower = blend(slope(left + bottom, dx, dy - 1.0), slope(right + bottom, dx - 1.0, dy - 1.0), dx);
            sum += weight * blend(upper, lower, dy);
            (x, y, weight, seed) = (2.0 * x, 2.0 * y, 0.5 * weight, seed.wrapping_add(1013));
        }
        sum
    }
}

/// The keys of the lattice lines on either side of a place that is 0 or more, and how far it is past the first.
#[inline(always)]
fn lattice(place: f64, factor: i32) -> (i32, i32, f64) {
    let whole = place as i32;
    let line = whole % REPEAT;
    (line * factor, if line + 1 == REPEAT { 0 } else { (line + 1) * factor }, place - f64::from(whole))
}

#[inline(always)]
fn blend(from: f64, to: f64, share: f64) -> f64 {
    from + share * share * share * (share * (share * 6.0 - 15.0) + 10.0) * (to - from)
}
