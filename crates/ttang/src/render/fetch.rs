use bytemuck::cast;
use wide::u16x8;

use super::{Pass, Plain, Source};
use crate::geometry::{PixelRect, bits};
use crate::pixels::{Premultiplied, unzip};

/// Halving works through blocks of this size, so that each level needs a small buffer whatever the zoom.
const BLOCK: (usize, usize) = (256, 128);

/// The same where parts of the art are plain. Only the blocks that cross its outline are then painted.
const SMALL_BLOCK: (usize, usize) = (8, 8);

/// The reductions at which a source is asked for a sketch.
const SKETCHED: std::ops::RangeInclusive<u32> = 3..=4;

/// Gets a source's art at any reduction, halving by itself what the source will not.
pub(super) struct Fetcher<'a> {
    pub source: &'a dyn Source,
    /// What the source is asked for.
    pub pass: Pass,
    pub buffers: &'a mut Vec<Vec<Premultiplied>>,
}

impl Fetcher<'_> {
    /// Fills `pixels` with `area` of the art halved `reduction` times. Past the art's bounds its edge is repeated, so
    /// that filtering does not fade the rim of a picture.
    pub fn fetch(&mut self, area: PixelRect, reduction: u32, pixels: &mut Vec<Premultiplied>) {
        let bounds = self.source.bounds();
        let inside = area.intersection(bounds.blocks(1 << reduction, 1 << reduction));
        blank(pixels, area);
        // Each level that the source leaves to us quadruples the work, so from a few up it pays to ask first.
        let art = inside.scaled(1 << reduction).grown(1 << reduction).intersection(bounds);
        if inside.is_empty()
            || reduction > self.pass.reduction + 3 && self.source.survey(art, self.pass.layers.clone()).empty
        {
            return;
        }
        let packed = &mut pixels[..inside.area() as usize];
        if reduction == self.pass.reduction {
            self.source.paint(inside, &self.pass, packed);
        } else {
            self.halve(inside, reduction, packed);
        }
        spread(pixels, inside, area);
    }

    /// Fills `target` with `area`, which lies in the art's bounds, from the next finer level.
    pub fn halve(&mut self, area: PixelRect, reduction: u32, target: &mut [Premultiplied]) {
        let whole = area.scaled(1 << reduction);
        let art = whole.intersection(self.source.bounds());
        // Past the bounds it is the edge that repeats, and not a pattern.
        let plain = match self.source.plain(art, self.pass.layers.clone()) {
            Plain::Pattern(_) if art != whole => Plain::InParts,
            plain => plain,
        };
        let in_parts = matches!(plain, Plain::InParts);
        if plain.paint(area, reduction, target) {
            return;
        }
        if in_parts && SKETCHED.contains(&reduction) {
            return self.sketch(area, reduction, target);
        }
        let size = if in_parts && reduction > self.pass.reduction + 1 { SMALL_BLOCK } else { BLOCK };
        self.average_finer(area, reduction, size, target);
    }

    /// Averages the next finer level, in blocks of this size.
    fn average_finer(&mut self, area: PixelRect, reduction: u32, size: (usize, usize), target: &mut [Premultiplied]) {
        let mut finer = self.buffers.pop().unwrap_or_default();
        let stride = area.width() as usize;
        for (block, start) in blocks(area, size) {
            self.fetch(block.scaled(2), reduction - 1, &mut finer);
            let width = block.width() as usize;
            for (y, rows) in finer.chunks_exact(4 * width).enumerate() {
                let (upper, lower) = rows.split_at(2 * width);
                average(upper, lower, &mut target[start + y * stride..][..width]);
            }
        }
        self.buffers.push(finer);
    }

    /// Has the source sketch a small block, and averages the pixels that it leaves. A larger area is cut up first, so that
    /// its plain parts are found.
    fn sketch(&mut self, area: PixelRect, reduction: u32, target: &mut [Premultiplied]) {
        let (width, longest) = (area.width() as usize, area.width().max(area.height()));
        let mut part = self.buffers.pop().unwrap_or_default();
        if longest > 8 {
            for (block, start) in blocks(area, if longest > 32 { (32, 32) } else { SMALL_BLOCK }) {
                blank(&mut part, block);
                self.halve(block, reduction, &mut part);
                for (y, row) in part.chunks_exact(block.width() as usize).enumerate() {
                    target[start + y * width..][..row.len()].copy_from_slice(row);
                }
            }
        } else {
            let left = self.source.sketch(area, &Pass { reduction, ..self.pass.clone() }, target);
            if left == u64::MAX {
                self.average_finer(area, reduction, SMALL_BLOCK, target);
            } else if left != 0 {
                blank(&mut part, area);
                self.average_finer(area, reduction, SMALL_BLOCK, &mut part);
                for (row, (line, exact)) in target.chunks_mut(width).zip(part.chunks(width)).enumerate() {
                    let columns = left >> (8 * row) & bits::below(width as i32);
                    bits::ones(columns).for_each(|x| line[x as usize] = exact[x as usize]);
                }
            }
        }
        self.buffers.push(part);
    }
}

/// Makes `pixels` a transparent picture of `area`.
pub(super) fn blank(pixels: &mut Vec<Premultiplied>, area: PixelRect) {
    pixels.resize(area.area() as usize, Premultiplied::default());
    bytemuck::fill_zeroes(pixels);
}

/// Cuts `area` into blocks of at most this width and height. Each comes with the index of its first pixel in `area`.
pub(super) fn blocks(area: PixelRect, (width, height): (usize, usize)) -> impl Iterator<Item = (PixelRect, usize)> {
    let (columns, rows) = (area.width() as usize, area.height() as usize);
    let across = columns.div_ceil(width);
    (0..across * rows.div_ceil(height)).map(move |index| {
        let (x, y) = (index % across * width, index / across * height);
        let block = PixelRect::sized(area.x0 + x as i32, area.y0 + y as i32, width as u32, height as u32);
        (block.intersection(area), y * columns + x)
    })
}

/// Moves the rows of `inside`, packed at the start of `pixels`, to their places in `area` and repeats their edges.
fn spread(pixels: &mut [Premultiplied], inside: PixelRect, area: PixelRect) {
    if inside == area {
        return;
    }
    let (width, height, stride) = (inside.width() as usize, inside.height() as usize, area.width() as usize);
    let (left, top) = (inside.x0.abs_diff(area.x0) as usize, inside.y0.abs_diff(area.y0) as usize);
    for y in (0..height).rev() {
        pixels.copy_within(y * width..(y + 1) * width, (top + y) * stride + left);
        let row = &mut pixels[(top + y) * stride..][..stride];
        let (first, last) = (row[left], row[left + width - 1]);
        row[..left].fill(first);
        row[left + width..].fill(last);
    }
    for y in (0..top).chain(top + height..area.height() as usize) {
        let edge = y.clamp(top, top + height - 1) * stride;
        pixels.copy_within(edge..edge + stride, y * stride);
    }
}

/// Each pixel of `line` becomes the mean of a square of four.
pub(super) fn average(upper: &[Premultiplied], lower: &[Premultiplied], line: &mut [Premultiplied]) {
    let (quads, rest) = line.as_chunks_mut::<4>();
    let ((uppers, upper_rest), (lowers, lower_rest)) = (upper.as_chunks::<8>(), lower.as_chunks::<8>());
    for (quad, (&upper, &lower)) in quads.iter_mut().zip(uppers.iter().zip(lowers)) {
        *quad = means(upper, lower);
    }
    let mut padded = [[Premultiplied::default(); 8]; 2];
    padded[0][..upper_rest.len()].copy_from_slice(upper_rest);
    padded[1][..lower_rest.len()].copy_from_slice(lower_rest);
    rest.copy_from_slice(&means(padded[0], padded[1])[..rest.len()]);
}

#[inline(always)]
fn means(upper: [Premultiplied; 8], lower: [Premultiplied; 8]) -> [Premultiplied; 4] {
    let ([a, b], [c, d]) = (cast(upper), cast(lower));
    let ((a, b), (c, d)) = (unzip(a, b), unzip(c, d));
    let [a, b, c, d]: [u16x8; 4] = cast([a, b, c, d]);
    let (low, half) = const { (u16x8::splat(255), u16x8::splat(2)) };
    let even: u16x8 = (a & low) + (b & low) + (c & low) + (d & low) + half;
    let odd: u16x8 = (a >> 8) + (b >> 8) + (c >> 8) + (d >> 8) + half;
    cast::<u16x8, _>(even >> 2 | (odd >> 2) << 8)
}
