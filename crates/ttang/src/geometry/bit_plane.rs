//! A dense plane of bits, and a flood fill over it that goes a word at a time.

use super::CellRect;

/// One bit for each pixel or cell, with the leftmost in bit 0.
pub(crate) struct BitPlane {
    pub width: u32,
    pub height: u32,
    /// Words a row. There is one to spare, so that a [window](super::bits::window) can start at any bit.
    pub stride: usize,
    pub words: Vec<u64>,
}

/// For 64 places in a row, those through whose north, east, south and west sides a flood fill may pass.
pub(crate) type Sides = [u64; 4];

impl BitPlane {
    /// All clear.
    pub fn new(width: u32, height: u32) -> Self {
        let stride = width.div_ceil(64) as usize + 1;
        Self { width, height, stride, words: vec![0; stride * height as usize] }
    }

    /// What a flood fill from `seed` reaches, and the rows and words that it lies in. `sides(word, y)` describes the places
    /// from `64 * word` on. It crosses between two neighbours if both have the side that they share.
    pub fn flood_fill(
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
}

/// Spreads bits both ways as far as they are linked, by doubling (a Kogge-Stone fill).
/// Bit `n` of `links` joins places `n` and `n + 1`.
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
