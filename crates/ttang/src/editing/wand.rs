use super::mask::fit_picture;
use super::stencil::{SAMPLES, Stencil};
use crate::geometry::{CellRect, Vec2};
use crate::grid::Cell;
use crate::pixels::{Image, Premultiplied};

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

/// Lines thinner than a cell's side divided by this are blurred away: the joints of paving, not walls.
const DETAIL: u32 = 4;

impl Wand {
    /// Fits what looks like the spot, which is given in cells and lies within them.
    pub(super) fn fit(&self, picture: &Image, cells: CellRect, spot: Vec2) -> Stencil {
        let width = picture.width().min(cells.width() * SAMPLES);
        let height = picture.height().min(cells.height() * SAMPLES);
        let sharp = reduce(picture, width, height);
        let soft = if width >= cells.width() * DETAIL && height >= cells.height() * DETAIL {
            median(&median(&sharp, 1, 0), 0, 1)
        } else {
            sharp
        };
        let pixel =
            |at: f64, cells: u32, pixels: u32| ((at / f64::from(cells) * f64::from(pixels)) as u32).min(pixels - 1);
        let (x, y) = (pixel(spot.x, cells.width(), width), pixel(spot.y, cells.height(), height));
        let Premultiplied(colour) = soft.row(y)[x as usize];
        let alike = |pixel: &Premultiplied| pixel.0.iter().zip(colour).all(|(a, b)| a.abs_diff(b) <= self.tolerance);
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
    let mut sums = vec![[0_u64; 4]; width as usize];
    for y in 0..height {
        let rows = edge(y, height, picture.height())..edge(y + 1, height, picture.height());
        sums.fill([0; 4]);
        for row in rows.clone().map(|row| picture.row(row as u32)) {
            for (sum, span) in sums.iter_mut().zip(columns.windows(2)) {
                for &pixel in &row[span[0]..span[1]] {
                    sum.iter_mut().zip(Premultiplied::from(pixel).0).for_each(|(sum, part)| *sum += u64::from(part));
                }
            }
        }
        for ((pixel, sum), span) in reduced.row_mut(y).iter_mut().zip(&sums).zip(columns.windows(2)) {
            let count = (rows.len() * (span[1] - span[0])) as u64;
            *pixel = Premultiplied(sum.map(|sum| ((sum + count / 2) / count) as u8));
        }
    }
    reduced
}

/// Each pixel's median with its neighbours a step either way. It drops thin lines, and leaves edges where they are.
fn median(picture: &Image<Premultiplied>, dx: u32, dy: u32) -> Image<Premultiplied> {
    let (width, height) = (picture.width(), picture.height());
    let mut filtered = Image::new(width, height);
    for y in 0..height {
        let [above, own, below] = [y.saturating_sub(dy), y, (y + dy).min(height - 1)].map(|y| picture.row(y));
        for (x, pixel) in (0_u32..).zip(filtered.row_mut(y)) {
            let (a, b) = (above[x.saturating_sub(dx) as usize].0, own[x as usize].0);
            let c = below[(x + dx).min(width - 1) as usize].0;
            *pixel =
                Premultiplied(std::array::from_fn(|part| c[part].clamp(a[part].min(b[part]), a[part].max(b[part]))));
        }
    }
    filtered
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
