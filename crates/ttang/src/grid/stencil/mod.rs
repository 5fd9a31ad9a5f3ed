//! Rounds shapes to whole and half cells, by 8 × 8 samples a cell. The editor's tools and a tile map's grid share it.

mod polygon;
mod quarters;

pub(crate) use polygon::Scanner;
pub(crate) use quarters::Quarters;

use crate::geometry::bits::window;
use crate::geometry::{BitPlane, CellRect};
use crate::grid::Cell;

/// Samples along each side of a cell. Eight make one row of samples a byte, and one cell a `u64`.
pub(crate) const SAMPLES: u32 = 8;

/// The first sample of each line of a cell.
const EACH_LINE: u64 = 0x0101_0101_0101_0101;

/// A cell that differs from a half cell in no more samples than this is that half cell. A level edge through the
/// middle differs in 12.
pub(crate) const EXACT: i32 = 4;

/// The samples strictly inside each of [`Quarters::HALVES`]: those on its slanted edge count for neither side.
const INSIDE: [u64; 4] = [samples_inside(-1, -1), samples_inside(1, -1), samples_inside(1, 1), samples_inside(-1, 1)];

/// How many more wrong samples a half cell may have than a whole one, and still smooth a staircase. A 45° edge at the
/// worst offset needs 16; a cell that is wholly in or out would need 28, and so is never cut.
const TOLERATED: i32 = 20;

/// A shape fitted to cells, each of which it covers wholly, by half or not at all.
///
/// A cell belongs to the shape if most of it does. Then the corners of staircases become half cells. Taking the best
/// fit of each cell alone would turn every level edge that runs through the middle of its cells into a saw.
pub(crate) struct Stencil {
    region: CellRect,
    cells: Vec<Quarters>,
}

/// Where an outline crosses the lines of samples in one row of cells.
pub(crate) struct Crossings<'a>(&'a mut [u64]);

/// A cell that could become `half`, at the price of `cost` more wrong samples.
#[derive(Clone, Copy)]
struct Candidate {
    x: i32,
    y: i32,
    half: Quarters,
    cost: i32,
}

impl Stencil {
    /// `scan(row, samples)` is called for each row of cells from the region's top. It gives each cell a bit for each of
    /// its samples that is in the shape, with a byte for each line of them. With `slants` there are half cells, and one
    /// that is wrong in no more than so many samples needs no staircase round it.
    pub fn fit(region: CellRect, slants: Option<i32>, scan: &mut dyn FnMut(u32, &mut [u64])) -> Self {
        let width = region.width() as usize;
        let mut stencil = Self { region, cells: vec![Quarters::NONE; region.area() as usize] };
        let (mut samples, mut candidates) = (vec![0_u64; width], Vec::new());
        for (row, covers) in (0..).zip(stencil.cells.chunks_exact_mut(width)) {
            scan(row, &mut samples);
            for (column, (cover, &cell)) in covers.iter_mut().zip(&samples).enumerate() {
                if cell.wrapping_add(1) <= 1 {
                    *cover = Quarters::whole(cell != 0);
                    continue;
                }
                let near;
                (*cover, near) = fit_cell(cell, slants);
                let (x, y) = (region.x0 + column as i32, region.y0 + row as i32);
                candidates.extend(near.map(|(half, cost)| Candidate { x, y, half, cost }));
            }
        }
        stencil.smooth(&candidates);
        stencil
    }

    /// Fits a shape by its outline, under the even-odd rule. `trace(row, crossings)` marks where that crosses each line
    /// of samples in a row of cells.
    pub fn fit_outline(region: CellRect, slants: bool, trace: &mut dyn FnMut(u32, &mut Crossings)) -> Self {
        let mut scan = |row, samples: &mut [u64]| Crossings::fill(samples, &mut |crossings| trace(row, crossings));
        Self::fit(region, slants.then_some(EXACT), &mut scan)
    }

    /// Fits the set bits of a picture that is stretched over the cells, and has at most [`SAMPLES`] pixels along each.
    pub fn fit_bitmap(bitmap: &BitPlane, cells: CellRect, slants: bool) -> Self {
        let (width, height) = bitmap.size();
        let pixels = |cell: u32, cells: u32, pixels: u32| -> [u32; 8] {
            std::array::from_fn(|index| sampled_pixel(cell * SAMPLES + index as u32, cells * SAMPLES, pixels))
        };
        let columns: Vec<_> = (0..cells.width()).map(|column| pixels(column, cells.width(), width)).collect();
        let (mut any, mut all) = (bitmap.row(0).to_vec(), bitmap.row(0).to_vec());
        Self::fit(cells, slants.then_some(EXACT), &mut |row, samples| {
            let lines = pixels(row, cells.height(), height).map(|y| bitmap.row(y));
            any.fill(0);
            all.fill(u64::MAX);
            for line in lines {
                for ((any, all), word) in any.iter_mut().zip(&mut all).zip(line) {
                    (*any, *all) = (*any | word, *all & word);
                }
            }
            for (cell, xs) in samples.iter_mut().zip(&columns) {
                let (first, span) = (xs[0], (2 << (xs[7] - xs[0])) - 1);
                *cell = if window(&any, first) & span == 0 {
                    0
                } else if !window(&all, first) & span == 0 {
                    u64::MAX
                } else {
                    let near = lines.iter().rfold(0, |near, line| near << 8 | window(line, first) & 0xff);
                    xs.iter().rfold(0, |cell, x| cell << 1 | near >> (x - first) & EACH_LINE)
                };
            }
        })
    }

    /// The cells that it may cover.
    pub fn region(&self) -> CellRect {
        self.region
    }

    /// Paints through it on the cells of a row from (x, y) on, which are in its region.
    pub fn paint(&self, x: i32, y: i32, cells: &mut [Cell], paint: Cell) {
        for (cell, &cover) in cells.iter_mut().zip(&self.cells[self.index(x, y)..]) {
            if cover == Quarters::ALL {
                *cell = paint;
            } else if cover != Quarters::NONE {
                *cell = cover.paint(*cell, paint);
            }
        }
    }

    /// The cells, row by row, of a grid whose walls are the shape.
    pub fn as_walls(&self) -> Vec<Cell> {
        let mut cells = vec![Cell::Open; self.cells.len()];
        self.paint(self.region.x0, self.region.y0, &mut cells, Cell::Blocked);
        cells
    }

    /// What it covers of a cell. Past the region, the nearest cell repeats.
    #[inline(always)]
    pub fn get(&self, x: i32, y: i32) -> Quarters {
        self.cells[self.index(x, y)]
    }

    #[inline(always)]
    fn index(&self, x: i32, y: i32) -> usize {
        let CellRect { x0, y0, x1, y1, .. } = self.region;
        (y.clamp(y0, y1 - 1) - y0) as usize * (x1 - x0) as usize + (x.clamp(x0, x1 - 1) - x0) as usize
    }

    /// The best fits go first, and each carries on along its own slant, so that one edge is cut or filled throughout.
    fn smooth(&mut self, candidates: &[Candidate]) {
        let mut order = candidates.to_vec();
        order.sort_by_key(|candidate| candidate.cost);
        for Candidate { x, y, half, .. } in order {
            if !(self.is_step(x, y, half) && self.try_half(x, y, half)) {
                continue;
            }
            for (dx, dy) in half.along_slant() {
                for step in 1.. {
                    let (x, y) = (x + dx * step, y + dy * step);
                    let next = candidates.binary_search_by_key(&(y, x), |candidate| (candidate.y, candidate.x));
                    if !(next.is_ok_and(|next| candidates[next].half == half) && self.try_half(x, y, half)) {
                        break;
                    }
                }
            }
        }
    }

    /// Tells the step of a staircase from the corner of a room, both of whose edges run on.
    fn is_step(&self, x: i32, y: i32, half: Quarters) -> bool {
        let own = self.get(x, y);
        half.along_slant().iter().any(|&(dx, dy)| [own, half].contains(&self.get(x + dx, y + dy)))
    }

    /// Makes the cell a half if each of its sides then matches the neighbour across it.
    fn try_half(&mut self, x: i32, y: i32, half: Quarters) -> bool {
        let fits = self.get(x, y) != half
            && Quarters::SIDES
                .iter()
                .all(|&(side, dx, dy)| self.get(x + dx, y + dy).has(side.opposite()) == half.has(side));
        if fits {
            let index = self.index(x, y);
            self.cells[index] = half;
        }
        fits
    }
}

impl Crossings<'_> {
    /// Sets the samples of a row of cells that are inside the outline which `trace` marks.
    fn fill(samples: &mut [u64], trace: &mut dyn FnMut(&mut Crossings)) {
        samples.fill(0);
        trace(&mut Crossings(samples));
        let mut inside = 0;
        for cell in samples {
            if *cell == 0 {
                *cell = inside;
                continue;
            }
            *cell ^= *cell << 1 & (0xfe * EACH_LINE);
            *cell ^= *cell << 2 & (0xfc * EACH_LINE);
            *cell ^= *cell << 4 & (0xf0 * EACH_LINE) ^ inside;
            inside = (*cell >> 7 & EACH_LINE) * 0xff;
        }
    }

    /// Marks a crossing `x` cells from the start of the row, on each line whose byte in `lines` is 1.
    #[inline(always)]
    pub fn add(&mut self, x: f64, lines: u64) {
        let sample = (x * 8.0 - 0.5).ceil() as usize;
        if let Some(cell) = self.0.get_mut(sample / 8) {
            *cell ^= lines << (sample % 8);
        }
    }
}

/// What one cell's samples round to by themselves. Also the half cell that it could become on a staircase, and how many
/// more samples would then be wrong.
#[inline(always)]
pub(crate) fn fit_cell(samples: u64, slants: Option<i32>) -> (Quarters, Option<(Quarters, i32)>) {
    let (count, upright) = (samples.count_ones() as i32, upright_corner(samples));
    let whole = Quarters::whole(upright.unwrap_or(count >= 32));
    let (Some(exact), None) = (slants, upright) else { return (whole, None) };
    let (mut half, mut errors) = (Quarters::NONE, i32::MAX);
    for (nth, &next) in Quarters::HALVES.iter().enumerate() {
        let wrong = wrong_for_half(samples, nth) as i32;
        (half, errors) = if wrong < errors { (next, wrong) } else { (half, errors) };
    }
    let cost = errors - count.min(64 - count);
    if errors <= exact { (half, None) } else { (whole, (cost <= TOLERATED).then_some((half, cost))) }
}

/// How many of a cell's samples are wrong if it is rounded to `cover`.
pub(crate) fn wrong_samples(samples: u64, cover: Quarters) -> u32 {
    let whole = if cover == Quarters::NONE { samples.count_ones() } else { samples.count_zeros() };
    Quarters::HALVES.iter().position(|&half| half == cover).map_or(whole, |nth| wrong_for_half(samples, nth))
}

#[inline(always)]
fn wrong_for_half(samples: u64, nth: usize) -> u32 {
    (INSIDE[nth] & !samples | INSIDE[(nth + 2) % 4] & samples).count_ones()
}

/// The pixel under the centre of a sample, where so many samples and so many pixels span the same length.
pub(crate) fn sampled_pixel(sample: u32, samples: u32, pixels: u32) -> u32 {
    ((2 * u64::from(sample) + 1) * u64::from(pixels) / u64::from(2 * samples)) as u32
}

/// If the samples, or the rest, make an upright rectangle, whether the cell is in. By area alone, the corner of a room
/// would lose to the two edges that meet in it, and leave a notch.
#[inline(always)]
fn upright_corner(samples: u64) -> Option<bool> {
    shorter_side(samples).map(|side| side >= 4).or_else(|| shorter_side(!samples).map(|side| side <= 4))
}

/// `None` unless the samples are all that lie in some lines and some columns.
#[inline(always)]
fn shorter_side(samples: u64) -> Option<u32> {
    let (columns, lines) = (samples | samples >> 32, samples | samples >> 4);
    let (columns, lines) = (columns | columns >> 16, lines | lines >> 2);
    let (columns, lines) = ((columns | columns >> 8) & 0xff, (lines | lines >> 1) & EACH_LINE);
    (columns * lines == samples).then(|| columns.count_ones().min(lines.count_ones()))
}

/// The samples on the side of a diagonal where this corner is.
const fn samples_inside(toward_x: i32, toward_y: i32) -> u64 {
    let (mut samples, mut index) = (0, 0);
    while index < 64 {
        let (x, y) = (2 * (index % 8) - 7, 2 * (index / 8) - 7);
        samples |= ((x * toward_x + y * toward_y > 0) as u64) << index;
        index += 1;
    }
    samples
}
