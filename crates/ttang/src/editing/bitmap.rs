use bytemuck::{Pod, cast};
use wide::i32x4;

use crate::geometry::CellRect;
use crate::geometry::bits::{self, below};

/// One bit for each pixel or cell, with the leftmost in bit 0.
pub(super) struct Bitmap {
    width: u32,
    height: u32,
    /// Words a row. There is one to spare, so that a [`window`] can start at any bit.
    stride: usize,
    words: Vec<u64>,
}

/// For 64 places in a row, those through whose north, east, south and west sides a flood may pass.
pub(super) type Sides = [u64; 4];

impl Bitmap {
    /// All clear.
    pub fn new(width: u32, height: u32) -> Self {
        let stride = width.div_ceil(64) as usize + 1;
        Self { width, height, stride, words: vec![0; stride * height as usize] }
    }

    /// What a flood from `seed` reaches, and the rows and words that it lies in. `sides(word, y)` describes the places
    /// from `64 * word` on. It crosses between two neighbours if both have the side that they share.
    pub fn flooded(
        (width, height): (u32, u32),
        seed: (u32, u32),
        sides: impl Fn(usize, u32) -> Sides,
    ) -> (Self, CellRect) {
        const NORTH: usize = 0;
        const EAST: usize = 1;
        const SOUTH: usize = 2;
        const WEST: usize = 3;
        let (mut reached, mut extent) = (Self::new(width, height), CellRect::EMPTY);
        let mut waiting = vec![(seed.0 as usize / 64, seed.1, 1_u64 << (seed.0 % 64), None)];
        while let Some((word, y, arriving, through)) = waiting.pop() {
            let known = &mut reached.words[y as usize * reached.stride + word];
            if arriving & !*known == 0 {
                continue;
            }
            let open = sides(word, y);
            let entered = arriving & !*known & through.map_or(u64::MAX, |side: usize| open[side]);
            if entered == 0 {
                continue;
            }
            let new = along_links(entered, open[EAST] & open[WEST] >> 1);
            *known |= new;
            extent = extent.union(CellRect::sized(64 * word as i32, y as i32, 64, 1));
            if y > 0 {
                waiting.push((word, y - 1, new & open[NORTH], Some(SOUTH)));
            }
            if y + 1 < height {
                waiting.push((word, y + 1, new & open[SOUTH], Some(NORTH)));
            }
            if word > 0 && new & open[WEST] & 1 != 0 {
                waiting.push((word - 1, y, 1 << 63, Some(EAST)));
            }
            if 64 * (word + 1) < width as usize && (new & open[EAST]) >> 63 != 0 {
                waiting.push((word + 1, y, 1, Some(WEST)));
            }
        }
        (reached, extent)
    }

    pub fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    #[inline(always)]
    pub fn row(&self, y: u32) -> &[u64] {
        &self.words[y as usize * self.stride..][..self.stride]
    }

    /// Sets the bits of a row whose pixels pass a test, which gives a mask for four of them.
    #[inline(always)]
    pub fn mark<Pixel: Pod>(&mut self, y: u32, pixels: &[Pixel], test: impl Fn(i32x4) -> i32x4) {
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
    pub fn drop_thin_lines(&mut self) {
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
    pub fn neither(mut self, other: &Self) -> Self {
        for (row, others) in self.words.chunks_exact_mut(self.stride).zip(other.words.chunks_exact(self.stride)) {
            for ((word, other), first) in row.iter_mut().zip(others).zip((0..).step_by(64)) {
                *word = !(*word | other) & bits::run(0, self.width as i32 - first);
            }
        }
        self
    }
}

/// The 64 bits of a row from `x` on.
#[inline(always)]
pub(super) fn window(row: &[u64], x: u32) -> u64 {
    let (word, shift) = (x as usize / 64, x % 64);
    row[word] >> shift | row[word + 1] << 1 << (63 - shift)
}

/// Spreads bits both ways as far as they are linked. Bit `n` of `links` joins places `n` and `n + 1`.
#[inline(always)]
fn along_links(mut reached: u64, mut links: u64) -> u64 {
    let mut step = 1;
    while step < 64 && links != 0 {
        reached |= (reached & links) << step | reached >> step & links;
        links &= links >> step;
        step *= 2;
    }
    reached
}
