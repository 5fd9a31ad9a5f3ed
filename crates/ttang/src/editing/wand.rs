use wide::u8x16;

use super::mask::fit_picture;
use super::stencil::{SAMPLES, Stencil};
use crate::geometry::{CellRect, Vec2};
use crate::grid::Cell;
use crate::pixels::{Image, Premultiplied, premultiply};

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
        let mut soft = reduce(picture, width, height);
        if width >= cells.width() * DETAIL && height >= cells.height() * DETAIL {
            drop_thin_lines(&mut soft);
        }
        let pixel =
            |at: f64, cells: u32, pixels: u32| ((at / f64::from(cells) * f64::from(pixels)) as u32).min(pixels - 1);
        let (x, y) = (pixel(spot.x, cells.width(), width), pixel(spot.y, cells.height(), height));
        let Premultiplied(colour) = soft.row(y)[x as usize];
        let alike = |pixel: &Premultiplied| {
            let near = |part: usize| pixel.0[part].abs_diff(colour[part]) <= self.tolerance;
            near(0) && near(1) && near(2) && near(3)
        };
        let mut taken: Vec<_> = soft.pixels().iter().map(alike).collect();
        if self.contiguous {
            taken = joined(taken, width as usize, (y * width + x) as usize);
        }
        fit_picture((width, height), |x, y| taken[(y * width + x) as usize], cells, self.slants)
    }
}

/// Averages the picture down to a size no larger than its own.
fn reduce(picture: &Image, width: u32, height: u32) -> Image<Premultiplied> {
    let edge = |index: u32, fewer: u32, more: u32| (u64::from(index) * u64::from(more) / u64::from(fewer)) as usize;
    let columns: Vec<_> = (0..=width).map(|x| edge(x, width, picture.width())).collect();
    let mut reduced = Image::new(width, height);
    let (mut line, mut sums) = (picture.row(0).to_vec(), vec![[0_u64; 4]; width as usize]);
    for y in 0..height {
        let rows = edge(y, height, picture.height())..edge(y + 1, height, picture.height());
        if rows.len() == 1 && width == picture.width() {
            line.copy_from_slice(picture.row(rows.start as u32));
            reduced.row_mut(y).copy_from_slice(premultiply(&mut line));
            continue;
        }
        sums.fill([0; 4]);
        for row in rows.clone() {
            line.copy_from_slice(picture.row(row as u32));
            let row = premultiply(&mut line);
            for (sum, span) in sums.iter_mut().zip(columns.windows(2)) {
                for &Premultiplied([red, green, blue, alpha]) in &row[span[0]..span[1]] {
                    let [reds, greens, blues, alphas] = *sum;
                    *sum = [
                        reds + u64::from(red),
                        greens + u64::from(green),
                        blues + u64::from(blue),
                        alphas + u64::from(alpha),
                    ];
                }
            }
        }
        for ((pixel, sum), span) in reduced.row_mut(y).iter_mut().zip(&sums).zip(columns.windows(2)) {
            let count = (rows.len() * (span[1] - span[0])) as u64;
            let mean = |part: usize| ((sum[part] + count / 2) / count) as u8;
            *pixel = Premultiplied([mean(0), mean(1), mean(2), mean(3)]);
        }
    }
    reduced
}

/// Gives each pixel the median of it and its two neighbours, across and then down. That drops thin lines, and leaves
/// edges where they are.
fn drop_thin_lines(picture: &mut Image<Premultiplied>) {
    let stride = 4 * picture.width() as usize;
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(picture.pixels_mut());
    let mut before = vec![0; stride];
    for row in bytes.chunks_exact_mut(stride) {
        before.copy_from_slice(row);
        median(&mut row[4..], &before, &before[8..]);
    }
    before.copy_from_slice(&bytes[..stride]);
    let mut own = before.clone();
    for start in (stride..bytes.len() - stride).step_by(stride) {
        let (row, below) = bytes[start..].split_at_mut(stride);
        own.copy_from_slice(row);
        median(row, &before, below);
        std::mem::swap(&mut own, &mut before);
    }
}

fn median(middle: &mut [u8], first: &[u8], last: &[u8]) {
    let length = middle.len().min(first.len()).min(last.len());
    let (blocks, rest) = middle[..length].as_chunks_mut::<16>();
    let ((firsts, first), (lasts, last)) = (first[..length].as_chunks::<16>(), last[..length].as_chunks::<16>());
    for ((middle, &first), &last) in blocks.iter_mut().zip(firsts).zip(lasts) {
        let (first, last) = (u8x16::from_array(first), u8x16::from_array(last));
        *middle = u8x16::from_array(*middle).max(first.min(last)).min(first.max(last)).to_array();
    }
    for ((middle, &first), &last) in rest.iter_mut().zip(first).zip(last) {
        *middle = (*middle).max(first.min(last)).min(first.max(last));
    }
}

/// Those of the marked pixels that `seed` reaches across sides. It takes a whole run of a row at a time.
fn joined(mut marked: Vec<bool>, width: usize, seed: usize) -> Vec<bool> {
    let mut reached = vec![false; marked.len()];
    let mut waiting = vec![seed];
    while let Some(at) = waiting.pop() {
        if !marked[at] {
            continue;
        }
        let row = at - at % width;
        let start = (row..at).rfind(|&index| !marked[index]).map_or(row, |index| index + 1);
        let end = (at..row + width).find(|&index| !marked[index]).unwrap_or(row + width);
        marked[start..end].fill(false);
        reached[start..end].fill(true);
        for first in [start.checked_sub(width), Some(start + width).filter(|&below| below < marked.len())] {
            let Some(first) = first else { continue };
            let starts_run = |&index: &usize| marked[index] && (index == first || !marked[index - 1]);
            waiting.extend((first..first + end - start).filter(starts_run));
        }
    }
    reached
}
