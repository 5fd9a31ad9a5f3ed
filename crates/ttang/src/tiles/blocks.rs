use bytemuck::cast;
use wide::{i16x8, i32x4, u8x16, u32x4};

use super::config::RenderOrder;
use super::layout::Slots;
use crate::geometry::Region;

/// The slots along each side of a block.
pub(super) const SIDE: usize = 32;

const SHIFT: u32 = SIDE.ilog2();

/// A sparse, endless grid of numbers below 2²⁴, of which 0 takes no memory. A slot takes as many bytes as the largest number that
/// its block has held.
#[derive(Clone, Debug, Default)]
pub(super) struct Blocks {
    /// Sorted by `y`, and none is empty.
    bands: Vec<Band>,
    count: usize,
}

#[derive(Clone, Debug)]
struct Band {
    y: i32,
    /// Sorted by `x`, and none is empty.
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
struct Block {
    x: i32,
    /// For each line, a bit for each slot that is not 0.
    filled: [u32; SIDE],
    /// The lowest byte of each number, then the next, as far as any needs. There are one to three.
    planes: Vec<Plane>,
}

type Plane = [[u8; SIDE]; SIDE];

/// New numbers for some of the slots of one block.
pub(super) struct Square {
    values: [[u32; SIDE]; SIDE],
    /// For each line, the first slot that is given and the one after the last.
    given: [(usize, usize); SIDE],
}

impl Square {
    pub const EMPTY: Self = Self { values: [[0; SIDE]; SIDE], given: [(0, 0); SIDE] };

    /// The place for the numbers rightwards from a slot. A line has one such run.
    #[inline]
    pub fn run(&mut self, slot: i32, line: i32, length: usize) -> &mut [u32] {
        let (x, y) = (slot as usize % SIDE, line as usize % SIDE);
        self.given[y] = (x, x + length);
        &mut self.values[y][x..x + length]
    }
}

impl Blocks {
    /// The number of blocks held.
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn get(&self, slot: i32, line: i32) -> u32 {
        let block = self.find_band(line >> SHIFT).ok().and_then(|index| {
            let band = &self.bands[index];
            band.find(slot >> SHIFT).ok().map(|index| &band.blocks[index])
        });
        block.map_or(0, |block| block.get(slot as usize % SIDE, line as usize % SIDE))
    }

    pub fn set(&mut self, slot: i32, line: i32, value: u32) {
        let (x, y) = (slot as usize % SIDE, line as usize % SIDE);
        self.edit(slot, line, value, &|block| block.set(x, y, value));
    }

    /// Writes to the block that holds this slot.
    #[inline(never)]
    pub fn write(&mut self, slot: i32, line: i32, square: &Square) {
        let quads = square.values.as_flattened().as_chunks::<4>().0;
        let [a, b, c, d] = quads.iter().fold(u32x4::ZERO, |bits, &quad| bits | cast::<_, u32x4>(quad)).to_array();
        self.edit(slot, line, a | b | c | d, &|block| block.write(square));
    }

    /// Changes the block that holds a slot, making or dropping it as need be. `bits` is the new numbers, or-ed.
    fn edit(&mut self, slot: i32, line: i32, bits: u32, change: &dyn Fn(&mut Block)) {
        let (x, y) = (slot >> SHIFT, line >> SHIFT);
        let band_index = match self.find_band(y) {
            Ok(index) => index,
            Err(_) if bits == 0 => return,
            Err(index) => {
                self.bands.insert(index, Band { y, blocks: Vec::new() });
                index
            }
        };
        let band = &mut self.bands[band_index];
        let index = match band.find(x) {
            Ok(index) => index,
            Err(_) if bits == 0 => return,
            Err(index) => {
                band.blocks.insert(index, Block { x, filled: [0; SIDE], planes: bytemuck::zeroed_vec(1) });
                self.count += 1;
                index
            }
        };
        let block = &mut band.blocks[index];
        while bits >> (8 * block.planes.len()) != 0 {
            block.planes.reserve_exact(1);
            block.planes.push([[0; SIDE]; SIDE]);
        }
        change(block);
        if bits == 0 && block.filled == [0; SIDE] {
            band.blocks.remove(index);
            self.count -= 1;
            if band.blocks.is_empty() {
                self.bands.remove(band_index);
            }
        }
    }

    /// Hands over the slot, line and number of each slot of `region` that is not 0, until `each` returns false.
    #[inline]
    pub fn visit(
        &self,
        region: Region<Slots>,
        order: RenderOrder,
        mut each: impl FnMut(i32, i32, u32) -> bool,
    ) -> bool {
        if region.is_empty() {
            return true;
        }
        let up = matches!(order, RenderOrder::RightUp | RenderOrder::LeftUp);
        let left = matches!(order, RenderOrder::LeftDown | RenderOrder::LeftUp);
        let nth = |index: usize, length: usize, reversed: bool| if reversed { length - 1 - index } else { index };
        let either = |found: Result<usize, usize>| found.unwrap_or_else(|index| index);
        let after = |end: i32| ((end - 1) >> SHIFT) + 1;
        // The part of `first..end` that is in the block with this coordinate.
        let part = |first: i32, end: i32, block: i32| {
            let inside = |edge: i32| edge.saturating_sub(block << SHIFT).clamp(0, SIDE as i32) as usize;
            (inside(first), inside(end))
        };
        let bands = &self.bands[either(self.find_band(region.y0 >> SHIFT))..either(self.find_band(after(region.y1)))];
        for index in 0..bands.len() {
            let band = &bands[nth(index, bands.len(), up)];
            let blocks = &band.blocks[either(band.find(region.x0 >> SHIFT))..either(band.find(after(region.x1)))];
            let (top, bottom) = part(region.y0, region.y1, band.y);
            for index in 0..bottom - top {
                let y = (top + nth(index, bottom - top, up)) % SIDE;
                for index in 0..blocks.len() {
                    let block = &blocks[nth(index, blocks.len(), left)];
                    let (first, end) = part(region.x0, region.x1, block.x);
                    let mut filled = block.filled[y] & mask(first, end);
                    while filled != 0 {
                        let x = if left { filled.ilog2() } else { filled.trailing_zeros() } as usize % SIDE;
                        filled ^= 1 << x;
                        if !each((block.x << SHIFT) + x as i32, (band.y << SHIFT) + y as i32, block.get(x, y)) {
                            return false;
                        }
                    }
                }
            }
        }
        true
    }

    fn find_band(&self, y: i32) -> Result<usize, usize> {
        self.bands.binary_search_by_key(&y, |band| band.y)
    }
}

impl Band {
    fn find(&self, x: i32) -> Result<usize, usize> {
        self.blocks.binary_search_by_key(&x, |block| block.x)
    }
}

impl Block {
    #[inline(always)]
    fn get(&self, x: usize, y: usize) -> u32 {
        let byte = |index: usize| self.planes.get(index).map_or(0, |plane| u32::from(plane[y][x]) << (8 * index));
        if self.planes.len() == 1 { byte(0) } else { byte(0) | byte(1) | byte(2) }
    }

    fn set(&mut self, x: usize, y: usize, value: u32) {
        for (index, plane) in self.planes.iter_mut().enumerate() {
            plane[y][x] = (value >> (8 * index)) as u8;
        }
        self.filled[y] = self.filled[y] & !(1 << x) | u32::from(value != 0) << x;
    }

    fn write(&mut self, square: &Square) {
        for (y, (values, &(first, end))) in square.values.iter().zip(&square.given).enumerate() {
            if end - first < SIDE {
                (first..end).for_each(|x| self.set(x, y, values[x]));
                continue;
            }
            let ([left, right], mut empty): (&[[i32x4; 4]; 2], u32) = (&cast(*values), u32::MAX);
            for (index, plane) in self.planes.iter_mut().enumerate() {
                let bytes = [bytes_at(left, 8 * index as u32), bytes_at(right, 8 * index as u32)];
                empty &= bytes[0].simd_eq(u8x16::ZERO).to_bitmask() | bytes[1].simd_eq(u8x16::ZERO).to_bitmask() << 16;
                plane[y] = cast(bytes);
            }
            self.filled[y] = !empty;
        }
    }
}

/// The byte that starts at this bit of each of sixteen numbers.
#[inline(always)]
fn bytes_at(&[a, b, c, d]: &[i32x4; 4], shift: u32) -> u8x16 {
    let byte = |quad: i32x4| quad >> shift & const { i32x4::splat(255) };
    let halves = |first, second| i16x8::from_i32x8_saturate(cast([byte(first), byte(second)]));
    u8x16::narrow_i16x8(halves(a, b), halves(c, d))
}

/// Bits `first..end`.
#[inline(always)]
fn mask(first: usize, end: usize) -> u32 {
    ((1u64 << end) - (1u64 << first)) as u32
}
