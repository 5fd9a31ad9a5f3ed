use bytemuck::cast;
use wide::{i16x8, i32x4, u8x16, u32x4};

use super::config::RenderOrder;
use super::layout::Slots;
use crate::geometry::{CellRect, Cells, Region};

/// The slots along each side of a block.
pub(super) const SIDE: usize = 32;

/// The largest number that a slot holds.
pub(super) const MOST_NUMBER: u32 = (1 << 24) - 1;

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
        self.edit(slot, line, value, &mut |block| block.set(x, y, value));
    }

    /// Writes to the block that holds this slot.
    #[inline(never)]
    pub fn write(&mut self, slot: i32, line: i32, square: &Square) {
        self.edit(slot, line, all_bits(square.values.as_flattened()), &mut |block| block.write(square));
    }

    /// Changes the block that holds a slot, making or dropping it as need be. `bits` is the new numbers, or-ed.
    fn edit(&mut self, slot: i32, line: i32, bits: u32, change: &mut dyn FnMut(&mut Block)) {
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

    /// [`visit`](Self::visit), line by line from the left, where speed matters less than size.
    #[inline(never)]
    pub fn each(&self, region: Region<Slots>, each: &mut dyn FnMut(i32, i32, u32) -> bool) -> bool {
        self.visit(region, RenderOrder::RightDown, each)
    }

    /// For each number but 0 in each line of each block: a slot, the line, the number, and a bit for each slot from there
    /// rightwards that holds it.
    pub fn each_run(&self, region: Region<Slots>, each: &mut dyn FnMut(i32, i32, u32, u32)) {
        self.each_block(region, &mut |block, part| {
            let first = part.x0 as usize % SIDE;
            for line in part.y0..part.y1 {
                let y = line as usize % SIDE;
                let mut left = block.filled[y] & mask(first, first + part.width() as usize);
                while left != 0 {
                    let x = left.trailing_zeros() as usize;
                    let same = block.planes.iter().fold(left, |same, plane| {
                        let ([low, high], byte): ([u8x16; 2], u8x16) = (cast(plane[y]), cast([plane[y][x]; 16]));
                        same & (low.simd_eq(byte).to_bitmask() | high.simd_eq(byte).to_bitmask() << 16)
                    });
                    each(part.x0, line, block.get(x, y), same >> first);
                    left ^= same;
                }
            }
        });
    }

    /// The numbers of a region, line by line.
    #[inline(never)]
    pub fn read(&self, region: Region<Slots>) -> Vec<u32> {
        let mut numbers = vec![0; region.area() as usize];
        self.each_block(region, &mut |block, part| {
            for line in part.y0..part.y1 {
                let run = &mut numbers[place(region, part.x0, line)..][..part.width() as usize];
                for (index, plane) in block.planes.iter().enumerate() {
                    let bytes = &plane[line as usize % SIDE][part.x0 as usize % SIDE..];
                    run.iter_mut().zip(bytes).for_each(|(number, &byte)| *number |= u32::from(byte) << (8 * index));
                }
            }
        });
        numbers
    }

    /// Replaces the numbers of a region, which are given line by line. Returns the box round those that are not 0.
    #[inline(never)]
    pub fn put(&mut self, region: Region<Slots>, numbers: &[u32]) -> CellRect {
        let mut filled = CellRect::EMPTY;
        for (x, y) in region.blocks::<Slots>(SIDE as i32, SIDE as i32).positions() {
            let part = Region::<Slots>::sized(x, y, 1, 1).scaled(SIDE as i32).intersection(region);
            let run = |line: i32| &numbers[place(region, part.x0, line)..][..part.width() as usize];
            let bits = (part.y0..part.y1).fold(0, |bits, line| bits | all_bits(run(line)));
            self.edit(part.x0, part.y0, bits, &mut |block| {
                let (first, mut columns, mut lines) = (part.x0 as usize % SIDE, 0, 0u32);
                for line in part.y0..part.y1 {
                    let y = line as usize % SIDE;
                    block.write_line(first, y, run(line));
                    let held = block.filled[y] & mask(first, first + part.width() as usize);
                    (columns, lines) = (columns | held, lines | u32::from(held != 0) << y);
                }
                let [(x0, x1), (y0, y1)] =
                    [columns, lines].map(|bits| (bits.trailing_zeros() as i32, 32 - bits.leading_zeros() as i32));
                filled = filled.union(CellRect::new(x0, y0, x1, y1).translated(x << SHIFT, y << SHIFT));
            });
        }
        filled
    }

    /// Gives each slot of a region `base` plus a byte, where that is never 0 and carries nothing. Each line of `bytes`
    /// starts `pitch` after the one before.
    #[inline(never)]
    pub fn put_bytes(&mut self, region: Region<Slots>, base: u32, bytes: &[u8], pitch: usize) {
        for (x, y) in region.blocks::<Slots>(SIDE as i32, SIDE as i32).positions() {
            let part = Region::<Slots>::sized(x, y, 1, 1).scaled(SIDE as i32).intersection(region);
            self.edit(part.x0, part.y0, base, &mut |block| {
                for line in part.y0..part.y1 {
                    let (y, start) = (line as usize % SIDE, (line - region.y0) as usize * pitch);
                    let run = &bytes[start + (part.x0 - region.x0) as usize..][..part.width() as usize];
                    let Ok(&whole) = <&[u8; SIDE]>::try_from(run) else {
                        let slots = (part.x0 as usize % SIDE..).zip(run);
                        slots.for_each(|(x, &byte)| block.set(x, y, base + u32::from(byte)));
                        continue;
                    };
                    let mut added: [u8x16; 2] = cast(whole);
                    for (plane, byte) in block.planes.iter_mut().zip(base.to_le_bytes()) {
                        let byte: u8x16 = cast([byte; 16]);
                        (plane[y], added) = (cast([added[0] + byte, added[1] + byte]), [u8x16::ZERO; 2]);
                    }
                    block.filled[y] = u32::MAX;
                }
            });
        }
    }

    /// Makes a region 0, at the cost of the blocks that it holds.
    pub fn clear(&mut self, region: Region<Slots>) {
        let mut parts = Vec::new();
        self.each_block(region, &mut |_, part| parts.push(part));
        parts.into_iter().for_each(|part| _ = self.put(part, &[0; SIDE * SIDE]));
    }

    /// Hands over each block that meets `region`, with the part of the region that is in it.
    fn each_block(&self, region: Region<Slots>, each: &mut dyn FnMut(&Block, Region<Slots>)) {
        let blocks = region.blocks::<Slots>(SIDE as i32, SIDE as i32);
        let bands = &self.bands[self.find_band(blocks.y0).unwrap_or_else(|index| index)..];
        for band in bands.iter().take_while(|band| band.y < blocks.y1) {
            let own = &band.blocks[band.find(blocks.x0).unwrap_or_else(|index| index)..];
            for block in own.iter().take_while(|block| block.x < blocks.x1) {
                each(block, Region::<Slots>::sized(block.x, band.y, 1, 1).scaled(SIDE as i32).intersection(region));
            }
        }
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
            self.write_line(first, y, &values[first..end]);
        }
    }

    #[inline(always)]
    fn write_line(&mut self, first: usize, y: usize, values: &[u32]) {
        let Ok(&values) = <&[u32; SIDE]>::try_from(values) else {
            return (first..).zip(values).for_each(|(x, &value)| self.set(x, y, value));
        };
        let ([left, right], mut empty): (&[[i32x4; 4]; 2], u32) = (&cast(values), u32::MAX);
        for (index, plane) in self.planes.iter_mut().enumerate() {
            let bytes = [bytes_at(left, 8 * index as u32), bytes_at(right, 8 * index as u32)];
            empty &= bytes[0].simd_eq(u8x16::ZERO).to_bitmask() | bytes[1].simd_eq(u8x16::ZERO).to_bitmask() << 16;
            plane[y] = cast(bytes);
        }
        self.filled[y] = !empty;
    }
}

/// The slots of cells that are stored by column and row: a layer's values, or the tiles of an orthogonal layer.
#[inline]
pub(super) fn slots(cells: CellRect) -> Region<Slots> {
    Region::new(cells.x0, cells.y0, cells.x1, cells.y1)
}

/// The number of blocks that such cells touch.
pub(super) fn covering(cells: CellRect) -> u64 {
    cells.blocks::<Cells>(SIDE as i32, SIDE as i32).area()
}

/// The box round the cells whose numbers differ. Both are given row by row.
#[inline(never)]
pub(super) fn changed(cells: CellRect, old: &[u32], new: &[u32]) -> CellRect {
    let (width, mut changed) = (cells.width().max(1) as usize, CellRect::EMPTY);
    for (row, (old, new)) in (cells.y0..).zip(old.chunks(width).zip(new.chunks(width))) {
        let Some(first) = old.iter().zip(new).position(|(old, new)| old != new) else { continue };
        let last = old.iter().zip(new).rposition(|(old, new)| old != new).unwrap_or(first);
        changed = changed.union(CellRect::sized(cells.x0 + first as i32, row, (last + 1 - first) as u32, 1));
    }
    changed
}

/// The index of a slot among those of a region.
#[inline(always)]
fn place(region: Region<Slots>, slot: i32, line: i32) -> usize {
    line.abs_diff(region.y0) as usize * region.width() as usize + slot.abs_diff(region.x0) as usize
}

/// The numbers, or-ed.
#[inline(always)]
fn all_bits(numbers: &[u32]) -> u32 {
    let (quads, rest) = numbers.as_chunks::<4>();
    let [a, b, c, d] = quads.iter().fold(u32x4::ZERO, |bits, &quad| bits | cast::<_, u32x4>(quad)).to_array();
    rest.iter().fold(a | b | c | d, |bits, number| bits | number)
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
