//! Turns a picture into a plane of bits, and cleans it up.

use bytemuck::{Pod, cast};
use wide::i32x4;

use crate::geometry::BitPlane;
use crate::geometry::bits::{self, below};

impl BitPlane {
    /// Sets the bits of a row whose pixels pass a test, which gives a mask for four of them.
    #[inline(always)]
    pub(super) fn mark<Pixel: Pod>(&mut self, y: u32, pixels: &[Pixel], test: impl Fn(i32x4) -> i32x4) {
        let words = &mut self.words[y as usize * self.stride..][..self.stride];
        let (blocks, rest) = bytemuck::cast_slice::<_, u8>(pixels).as_chunks::<64>();
        let mut last = [0; 64];
        last[..rest.len()].copy_from_slice(rest);
        for index in 0..=blocks.len() {
            let [a, b, c, d]: [i32x4; 4] = cast(*blocks.get(index).unwrap_or(&last));
            let halves =
                (test(a).to_bitmask() | test(b).to_bitmask() << 4, test(c).to_bitmask() | test(d).to_bitmask() << 4);
            words[index / 4] |= u64::from(halves.0 | halves.1 << 8) << (index % 4 * 16);
        }
        words[self.width as usize / 64] &= below(self.width as i32 % 64);
    }

    /// Gives each bit the majority of it and its two neighbours, across and then down. That drops lines one bit thick,
    /// and leaves edges where they are.
    pub(super) fn drop_thin_lines(&mut self) {
        let majority = |a: u64, b: u64, c: u64| a & b | c & (a | b);
        let (last_word, last_bit) = ((self.width as usize - 1) / 64, 1 << ((self.width - 1) % 64));
        for row in self.words.chunks_exact_mut(self.stride) {
            let (mut carry, end) = (row[0] & 1, row[last_word] & last_bit);
            for index in 0..=last_word {
                let own = row[index];
                row[index] = majority(own << 1 | carry, own, own >> 1 | row[index + 1] << 63);
                carry = own >> 63;
            }
            row[last_word] |= end;
        }
        let mut above = self.row(0).to_vec();
        for start in (1..self.height.max(2) as usize - 1).map(|y| y * self.stride) {
            let (row, under) = self.words[start..].split_at_mut(self.stride);
            for ((own, above), &under) in row.iter_mut().zip(&mut above).zip(&*under) {
                (*own, *above) = (majority(*above, *own, under), *own);
            }
        }
    }

    /// The places that are set in neither.
    pub(super) fn neither(mut self, other: &Self) -> Self {
        for (row, others) in self.words.chunks_exact_mut(self.stride).zip(other.words.chunks_exact(self.stride)) {
            for ((word, other), first) in row.iter_mut().zip(others).zip((0..).step_by(64)) {
                *word = !(*word | other) & bits::run(0, self.width as i32 - first);
            }
        }
        self
    }
}
