use bytemuck::{cast, cast_slice};
use wide::{i32x4, u8x16};

use crate::geometry::lanes::integers;
use crate::geometry::{BitPlane, CellRect, Vec2};
use crate::grid::Cell;
use crate::grid::stencil::{SAMPLES, Stencil};
use crate::pixels::{Image, Premultiplied, Rgba, premultiply};

/// Settings of the wand, which paints the part of the picture that looks like a chosen spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wand {
    /// What it lays down.
    pub cell: Cell,
    /// How far any of red, green, blue and alpha may be from the spot's, out of 255. Too low leaves patches of a
    /// textured floor; too high leaks into the walls.
    pub tolerance: u8,
    /// Takes only what is joined to the spot, or else every like colour in the picture.
    pub contiguous: bool,
    /// Whether slanted edges get half cells.
    pub slants: bool,
}

/// Opens the joined floor, with a tolerance of 40.
impl Default for Wand {
    fn default() -> Self {
        Self { cell: Cell::Open, tolerance: 40, contiguous: true, slants: true }
    }
}

/// With at least this many pixels along a cell, a line one pixel thick is a joint in the paving and not a wall.
const DETAIL: u32 = 4;

impl Wand {
    /// Fits what looks like the spot, which is given in cells and lies within them.
    pub(super) fn fit(&self, picture: &Image, cells: CellRect, spot: Vec2) -> Stencil {
        let width = picture.width().min(cells.width() * SAMPLES);
        let height = picture.height().min(cells.height() * SAMPLES);
        let mut reduced = Reduced::new(picture, width, height);
        let is_detailed = width >= cells.width() * DETAIL && height >= cells.height() * DETAIL;
        let pixel =
            |at: f64, cells: u32, pixels: u32| ((at / f64::from(cells) * f64::from(pixels)) as u32).min(pixels - 1);
        let (x, y) = (pixel(spot.x, cells.width(), width), pixel(spot.y, cells.height(), height));
        let colour = if is_detailed { reduced.median_around(x, y) } else { reduced.row(y)[x as usize].0 };
        let bound = |limit: fn(u8, u8) -> u8| -> u8x16 {
            cast(integers(i32::from_ne_bytes(colour.map(|part| limit(part, self.tolerance)))))
        };
        let (least, most) = (bound(u8::saturating_sub), bound(u8::saturating_add));

        // Smoothing these two apart does for grain what a median of the colours would, on a bit a pixel.
        let (mut under, mut over) = (BitPlane::new(width, height), BitPlane::new(width, height));
        for y in 0..height {
            let row = reduced.row(y);
            under.mark(
                y,
                row,
                #[inline(always)]
                |four| exceeds(least, cast(four)),
            );
            over.mark(
                y,
                row,
                #[inline(always)]
                |four| exceeds(cast(four), most),
            );
        }
        if is_detailed {
            under.drop_thin_lines();
            over.drop_thin_lines();
        }
        let mut taken = under.neither(&over);
        if self.contiguous {
            (taken, _) = BitPlane::flood_fill((width, height), (x, y), |word, line| {
                let is_spot = (word, line) == (x as usize / 64, y);
                let alike = taken.row(line)[word] | u64::from(is_spot) << (x % 64);
                [alike, alike, alike, alike]
            });
        }
        Stencil::fit_bitmap(&taken, cells, self.slants)
    }
}

/// For four pixels, whether any part of the first is above that of the second.
#[inline(always)]
fn exceeds(first: u8x16, second: u8x16) -> i32x4 {
    !cast::<_, i32x4>(first.saturating_sub(second)).simd_eq(integers(0))
}

/// A picture averaged down to a size no larger than its own, a row at a time.
struct Reduced<'a> {
    picture: &'a Image,
    height: u32,
    /// Where each column starts in the picture, and where the last ends.
    columns: Vec<usize>,
    /// Room for one row of the picture.
    line: Vec<Rgba>,
    /// For each pixel of a row, the sums down the rows of red and blue, and of green and alpha, in 16 bits each.
    sums: [Vec<i32x4>; 2],
    row: Vec<Premultiplied>,
}

impl<'a> Reduced<'a> {
    /// The most rows whose sum fits 16 bits. Of more, every so many are taken.
    const MOST_ROWS: usize = 256;

    fn new(picture: &'a Image, width: u32, height: u32) -> Self {
        let quads = picture.width().div_ceil(4) as usize;
        Self {
            picture,
            height,
            columns: (0..=width).map(|x| edge(x, width, picture.width())).collect(),
            line: picture.row(0).to_vec(),
            sums: [vec![integers(0); quads], vec![integers(0); quads]],
            row: vec![Premultiplied([0; 4]); width as usize],
        }
    }

    fn row(&mut self, y: u32) -> &[Premultiplied] {
        let (picture, width) = (self.picture, self.picture.width() as usize);
        let rows = edge(y, self.height, picture.height())..edge(y + 1, self.height, picture.height());
        if rows.len() == 1 && self.row.len() == width {
            return premultiplied(picture.row(rows.start as u32), &mut self.line);
        }
        let rows = rows.clone().step_by(rows.len().div_ceil(Self::MOST_ROWS));
        let [even, odd] = &mut self.sums;
        even.fill(integers(0));
        odd.fill(integers(0));
        for row in rows.clone() {
            let (quads, rest) = premultiplied(picture.row(row as u32), &mut self.line).as_chunks::<4>();
            let mut last = [Premultiplied([0; 4]); 4];
            last[..rest.len()].copy_from_slice(rest);
            for (index, (even, odd)) in even.iter_mut().zip(&mut *odd).enumerate() {
                let four: i32x4 = cast(*quads.get(index).unwrap_or(&last));
                *even += four & integers(0x00ff_00ff);
                *odd += four >> 8 & integers(0x00ff_00ff);
            }
        }
        let (even, odd): (&[[u16; 2]], &[[u16; 2]]) = (cast_slice(even), cast_slice(odd));
        // A column is one of two widths. These are one over its pixels, with 40 bits of fraction.
        let narrow = width / self.row.len();
        let shares = [narrow, narrow + 1].map(|span| (1 << 40) / (rows.len() * span) as u64 + 1);
        for (pixel, span) in self.row.iter_mut().zip(self.columns.windows(2)) {
            let (mut red, mut green, mut blue, mut alpha) = (0, 0, 0, 0);
            for index in span[0]..span[1] {
                let (even, odd) = (even[index], odd[index]);
                (red, blue) = (red + u64::from(even[0]), blue + u64::from(even[1]));
                (green, alpha) = (green + u64::from(odd[0]), alpha + u64::from(odd[1]));
            }
            let share = shares[span[1] - span[0] - narrow];
            let mean = |sum: u64| ((sum * share + (1 << 39)) >> 40) as u8;
            *pixel = Premultiplied([mean(red), mean(green), mean(blue), mean(alpha)]);
        }
        &self.row
    }

    /// The median across and then down of the nine pixels around one, so that a click on a joint picks the paving.
    fn median_around(&mut self, x: u32, y: u32) -> [u8; 4] {
        let around = |at: u32, count: u32| [at.saturating_sub(1), at, (at + 1).min(count - 1)];
        let median = |[a, b, c]: [[u8; 4]; 3]| -> [u8; 4] {
            std::array::from_fn(|part| b[part].clamp(a[part].min(c[part]), a[part].max(c[part])))
        };
        median(around(y, self.height).map(|y| {
            let row = self.row(y);
            median(around(x, row.len() as u32).map(|x| row[x as usize].0))
        }))
    }
}

/// A row that is all opaque is premultiplied as it stands. Any other is converted in `room`, which is as long.
fn premultiplied<'a>(row: &'a [Rgba], room: &'a mut [Rgba]) -> &'a [Premultiplied] {
    let (blocks, rest) = row.as_chunks::<16>();
    let mut common = integers(-1);
    for &block in blocks {
        let [a, b, c, d]: [i32x4; 4] = cast(block);
        common &= a & b & c & d;
    }
    if common >> 24 == integers(-1) && rest.iter().all(|pixel| pixel.0[3] == 255) {
        return cast_slice(row);
    }
    room.copy_from_slice(row);
    premultiply(room)
}

/// Where one of `fewer` parts starts among `more`.
fn edge(index: u32, fewer: u32, more: u32) -> usize {
    (u64::from(index) * u64::from(more) / u64::from(fewer)) as usize
}
