//! One tile of art, and the rule that keeps it true to the cells.
//!
//! The invariant: a solid cell's mean alpha is at least 40%, and an empty cell's at most 60%. An edit first changes
//! whole tiles with SIMD and marks the pixels near its edge. It then checks the cells of those, and corrects their alpha.

use wide::{f32x4, i32x4, u32x4};

use crate::geometry::lanes::{ROUNDER, integers};
use crate::geometry::{CellRect, PixelRect, bits};
use crate::pixels::Rgba;

/// Pixels along the side of a [`Block`]. Small tiles let memory follow a crater's thin rim.
pub(super) const SIDE: i32 = 16;

/// The least mean alpha of a solid cell: just over 40%.
pub(super) const FLOOR: u32 = 103;

/// The most mean alpha of an empty cell: just under 60%.
pub(super) const CEILING: u32 = 152;

/// As many whole cells as fit in 16 × 16 pixels, from the top left. Pixels with no alpha, and unused ones, are all 0.
pub(in crate::terrain) type Block = [Rgba; 256];

pub(in crate::terrain) const CLEAR: Block = [Rgba([0; 4]); 256];
pub(super) static NONE: Block = CLEAR;
static OPAQUE: Block = [Rgba([255; 4]); 256];

#[inline(always)]
pub(in crate::terrain) fn index(x: i32, y: i32) -> usize {
    (y * SIDE + x) as usize & 255
}

/// A block's pixels in groups of four, for SIMD. A row is four groups.
#[inline(always)]
pub(super) fn pixel_groups(block: &mut Block) -> &mut [[Rgba; 4]; 64] {
    bytemuck::cast_mut(block)
}

#[inline(always)]
pub(in crate::terrain) fn alpha(pixels: [Rgba; 4]) -> i32x4 {
    bytemuck::cast(bytemuck::cast::<_, u32x4>(pixels) >> 24u32)
}

#[inline(always)]
pub(super) fn with_alpha(pixels: [Rgba; 4], alpha: i32x4) -> [Rgba; 4] {
    bytemuck::cast(bytemuck::cast::<_, i32x4>(pixels) & integers(0xff_ffff) | alpha << 24)
}

/// The nearest whole numbers to values from 0 to 255.
#[inline(always)]
pub(super) fn rounded(values: f32x4) -> i32x4 {
    bytemuck::cast::<_, i32x4>(values + ROUNDER) & integers(255)
}

/// A bit for each of a block's pixels. A SIMD pass marks those whose cells might break the invariant.
#[derive(Default)]
pub(super) struct Marks([u16; 16]);

impl Marks {
    #[inline(always)]
    pub(super) fn note(&mut self, group: usize, chosen: i32x4) {
        self.0[group / 4 % 16] |= (chosen.to_bitmask() as u16) << (4 * (group % 4));
    }

    /// The cells of a row that have a marked pixel.
    pub(super) fn cells(&self, y: i32, scale: i32) -> u64 {
        let mut pixels = (y * scale..(y + 1) * scale).fold(0, |any, row| any | u64::from(self.0[row as usize % 16]));
        let (mut cells, mut cell) = (0, 1);
        while scale > 1 && pixels != 0 {
            cells |= if pixels & bits::below(scale) == 0 { 0 } else { cell };
            (pixels, cell) = (pixels >> scale, cell << 1);
        }
        cells | pixels
    }
}

/// Makes the cells in `rows` opaque and the others clear, keeping the colours.
pub(in crate::terrain) fn flat_rows(rows: &[u64], cells: CellRect, scale: i32, block: &mut Block) {
    let lines = pixel_groups(block).as_chunks_mut::<4>().0.chunks_mut(scale as usize);
    for (lines, &row) in lines.zip(&rows[..cells.height() as usize]) {
        let row = row & bits::below(cells.width() as i32);
        let widened = |pixels, x| pixels | bits::below(scale) << (x * scale);
        let pixels = if scale == 1 { row } else { bits::ones(row).fold(0, widened) };
        for group in 0..4 {
            let lanes = integers((pixels >> (4 * group)) as i32) & i32x4::from_array([1, 2, 4, 8]);
            let alphas = lanes.simd_gt(i32x4::ZERO) & integers(255);
            lines.iter_mut().for_each(|line| line[group] = with_alpha(line[group], alphas));
        }
    }
}

/// Replaces the pixels of `back` with those of `front` that have any alpha.
pub(in crate::terrain) fn lay_over(back: &mut Block, front: &mut Block) {
    for (back, &mut front) in pixel_groups(back).iter_mut().zip(pixel_groups(front)) {
        let is_clear = alpha(front).simd_eq(i32x4::ZERO);
        *back = bytemuck::cast(is_clear.select::<i32x4>(bytemuck::cast(*back), bytemuck::cast(front)));
    }
}

/// Compares sixteen pixels at a time, where `==` in WebAssembly goes byte by byte.
pub(super) fn same(one: &Block, other: &Block) -> bool {
    let groups = bytemuck::cast_ref::<Block, [[[u8; 16]; 4]; 16]>;
    let (one, other, mut row) = (groups(one), groups(other), 0);
    let gap = |row: usize, group: usize| {
        bytemuck::cast::<_, u32x4>(one[row][group]) ^ bytemuck::cast::<_, u32x4>(other[row][group])
    };
    while row < 16 && gap(row, 0) | gap(row, 1) | gap(row, 2) | gap(row, 3) == u32x4::ZERO {
        row += 1;
    }
    row == 16
}

/// Whether any pixel has some alpha.
pub(super) fn any_visible(pixels: &[Rgba]) -> bool {
    let (blocks, rest) = pixels.as_chunks::<16>();
    let seen = blocks.iter().fold(u32x4::ZERO, |seen, &block| {
        let [a, b, c, d]: [u32x4; 4] = bytemuck::cast(block);
        seen | a | b | c | d
    });
    seen >> 24u32 != u32x4::ZERO || rest.iter().any(|pixel| pixel.0[3] > 0)
}

/// Zeroes the fully transparent pixels, and says whether any other is left.
pub(super) fn zero_transparent(pixels: &mut [Rgba]) -> bool {
    let (groups, rest) = pixels.as_chunks_mut::<4>();
    let mut seen = u32x4::ZERO;
    for group in groups {
        let packed: u32x4 = bytemuck::cast(*group);
        let kept = packed & !(packed >> 24u32).simd_eq(u32x4::ZERO);
        seen |= kept;
        *group = bytemuck::cast(kept);
    }
    rest.iter_mut().filter(|pixel| pixel.0[3] == 0).for_each(|pixel| *pixel = Rgba::default());
    seen != u32x4::ZERO || rest.iter().any(|pixel| pixel.0[3] > 0)
}

/// One cell of a [`Block`], counted from its top left.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) scale: i32,
}

impl Cell {
    #[inline]
    pub(super) fn pixels(self) -> impl Iterator<Item = usize> {
        let Self { x, y, scale } = self;
        (y * scale..(y + 1) * scale).flat_map(move |y| (x * scale..(x + 1) * scale).map(move |x| index(x, y)))
    }

    /// The sum of its pixels' alphas.
    #[inline(always)]
    pub(super) fn weight(self, block: &Block) -> u32 {
        let (mut weight, corner) = (0, index(self.x * self.scale, self.y * self.scale));
        for y in 0..self.scale as usize {
            for x in 0..self.scale as usize {
                weight += u32::from(block[(corner + 16 * y + x) & 255].0[3]);
            }
        }
        weight
    }

    /// The weight at which the mean alpha is `alpha`.
    #[inline(always)]
    pub(super) fn weight_at(self, alpha: u32) -> u32 {
        alpha * (self.scale * self.scale) as u32
    }

    /// Restores the invariant for this cell, if its alpha is too low for solid ground or too high for air.
    pub(super) fn conform(self, block: &mut Block, solid: bool) {
        let weight = self.weight(block);
        if solid && weight < self.weight_at(FLOOR) {
            self.shift(block, &OPAQUE, self.weight_at(CEILING));
        } else if !solid && weight > self.weight_at(CEILING) {
            self.shift(block, &NONE, self.weight_at(FLOOR));
        }
    }

    /// After erasing: a cell that was taken must look empty, and any other must not have been lowered past the floor.
    /// The floor holds for empty cells too, or a blast repeated after its neighbour would erase more.
    #[inline(always)]
    pub(super) fn settle_erasure(self, before: &Block, after: &mut Block, taken: bool) {
        let weight = self.weight(after);
        if taken {
            if weight > self.weight_at(CEILING) {
                self.conform(after, false);
            }
        } else if weight < self.weight_at(FLOOR) && weight < self.weight(before) {
            self.shift(after, before, self.weight(before).min(self.weight_at(FLOOR)));
        }
    }

    /// Moves every alpha the same share of the way to that in `goal`, until they add up to exactly `weight`.
    #[cold]
    pub(super) fn shift(self, block: &mut Block, goal: &Block, weight: u32) {
        let now = self.weight(block);
        let (wanted, possible) = (weight.abs_diff(now), self.weight(goal).abs_diff(now).max(1));
        let (mut offered, mut moved) = (0, 0);
        for pixel in self.pixels() {
            let (alpha, goal) = (&mut block[pixel].0[3], goal[pixel].0[3]);
            offered += u32::from(alpha.abs_diff(goal));
            let step = offered * wanted / possible - moved;
            moved += step;
            *alpha = if goal > *alpha { *alpha + step as u8 } else { *alpha - step as u8 };
        }
    }
}

/// Transparent pixels to paint an area of the art into.
pub(in crate::terrain) struct Target<'a> {
    pub(in crate::terrain) area: PixelRect,
    stride: usize,
    pixels: &'a mut [Rgba],
}

impl<'a> Target<'a> {
    pub(in crate::terrain) fn new(area: PixelRect, pixels: &'a mut [Rgba]) -> Self {
        Self { area, stride: area.width() as usize, pixels }
    }

    pub(in crate::terrain) fn block(area: PixelRect, block: &'a mut Block) -> Self {
        Self { area, stride: SIDE as usize, pixels: block }
    }

    /// The pixels of `part`, which lies in the area, in row `y`.
    #[inline(always)]
    pub(in crate::terrain) fn row(&mut self, part: PixelRect, y: i32) -> &mut [Rgba] {
        let start = (y - self.area.y0) as usize * self.stride + (part.x0 - self.area.x0) as usize;
        &mut self.pixels[start..][..(part.x1 - part.x0) as usize]
    }

    /// Copies `part` from rows that are `stride` long, and whose first pixel is (x, y).
    pub(in crate::terrain) fn copy(&mut self, part: PixelRect, source: &[Rgba], stride: usize, x: i32, y: i32) {
        for line in part.y0..part.y1 {
            copy_row(self.row(part, line), &source[(line - y) as usize * stride + (part.x0 - x) as usize..]);
        }
    }
}

/// Fills `row` from the start of `source`. A tile's row is four vector moves, where the general copy is a call.
#[inline(always)]
pub(super) fn copy_row(row: &mut [Rgba], source: &[Rgba]) {
    match (<&mut [Rgba; 16]>::try_from(&mut *row), source.first_chunk()) {
        (Ok(row), Some(source)) => {
            let (row, source): (&mut [[u8; 16]; 4], &[[u8; 16]; 4]) =
                (bytemuck::cast_mut(row), bytemuck::cast_ref::<[Rgba; 16], _>(source));
            (row[0], row[1], row[2], row[3]) = (source[0], source[1], source[2], source[3]);
        }
        _ => row.copy_from_slice(&source[..row.len()]),
    }
}
