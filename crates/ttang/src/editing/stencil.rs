use super::quarters::Quarters;
use crate::geometry::CellRect;
use crate::grid::Cell;

/// Samples along each side of a cell. Eight make one row of samples a byte, and one cell a `u64`.
pub(super) const SAMPLES: u32 = 8;

/// A cell that differs from a half cell in no more samples than this is that half cell. A level edge through the
/// middle differs in 12.
const EXACT: i32 = 4;

/// How many more wrong samples a half cell may have than a whole one, and still smooth a staircase. A 45° edge at the
/// worst offset needs 16; a cell that is wholly in or out would need 28, and so is never cut.
const TOLERATED: i32 = 20;

/// A shape fitted to cells, each of which it covers wholly, by half or not at all.
///
/// A cell belongs to the shape if most of it does. Then the corners of staircases become half cells. Taking the best
/// fit of each cell alone would turn every level edge that runs through the middle of its cells into a saw.
pub(super) struct Stencil {
    region: CellRect,
    cells: Vec<Quarters>,
}

/// A cell that could become `half`, at the price of `cost` more wrong samples.
#[derive(Clone, Copy)]
struct Candidate {
    x: i32,
    y: i32,
    half: Quarters,
    cost: i32,
}

impl Stencil {
    /// `scan(line, bits)` is called for each row of samples from the region's top. It sets one bit for each sample in
    /// the shape, and is handed what it wrote last time.
    pub fn fit(region: CellRect, slants: bool, scan: &mut dyn FnMut(u32, &mut [u8])) -> Self {
        let width = region.width() as usize;
        let mut stencil = Self { region, cells: Vec::with_capacity(region.area() as usize) };
        let (mut bits, mut samples) = (vec![0; width], vec![0_u64; width]);
        let halves = Quarters::HALVES.map(|half| (half, samples_inside(half), samples_inside(!half)));
        let mut candidates = Vec::new();
        for (row, y) in (region.y0..region.y1).enumerate() {
            for line in 0..SAMPLES {
                scan(row as u32 * SAMPLES + line, &mut bits);
                samples.iter_mut().zip(&bits).for_each(|(cell, &byte)| *cell = *cell >> 8 | u64::from(byte) << 56);
            }
            for (x, &cell) in (region.x0..).zip(&samples) {
                let count = cell.count_ones() as i32;
                let upright = if count % 64 == 0 { Some(count == 64) } else { upright_corner(cell) };
                let mut cover = if upright.unwrap_or(count >= 32) { Quarters::ALL } else { Quarters::NONE };
                if slants && upright.is_none() {
                    let errors = halves.map(|(_, within, beyond)| (within & !cell | beyond & cell).count_ones() as i32);
                    let best = (1..4).fold(0, |best, next| if errors[next] < errors[best] { next } else { best });
                    let (half, cost) = (halves[best].0, errors[best] - count.min(64 - count));
                    if errors[best] <= EXACT {
                        cover = half;
                    } else if cost <= TOLERATED {
                        candidates.push(Candidate { x, y, half, cost });
                    }
                }
                stencil.cells.push(cover);
            }
        }
        stencil.smooth(&candidates);
        stencil
    }

    /// The cells that it may cover.
    pub fn region(&self) -> CellRect {
        self.region
    }

    /// What it covers of a cell. Past the region, the nearest cell repeats.
    pub fn get(&self, x: i32, y: i32) -> Quarters {
        self.cells[self.index(x, y)]
    }

    /// The cells, row by row, of a grid whose walls are the shape.
    pub fn as_walls(&self) -> Vec<Cell> {
        self.cells.iter().map(|wall| wall.paint(Cell::Open, Cell::Blocked)).collect()
    }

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

/// Sets the samples whose centres lie in `from..to`, which is measured in cells from the start of the row.
pub(super) fn fill_span(bits: &mut [u8], from: f64, to: f64) {
    let sample = |edge: f64| (((edge * 8.0 - 0.5).ceil()).max(0.0) as usize).min(bits.len() * 8);
    let (from, to) = (sample(from), sample(to));
    if from >= to {
        return;
    }
    let (first, last) = (from / 8, (to - 1) / 8);
    let (head, tail) = (0xff << (from % 8), 0xff >> (7 - (to - 1) % 8));
    if first == last {
        bits[first] |= head & tail;
    } else {
        bits[first] |= head;
        bits[first + 1..last].fill(0xff);
        bits[last] |= tail;
    }
}

/// If the samples, or the rest, make an upright rectangle, whether the cell is in. By area alone, the corner of a room
/// would lose to the two edges that meet in it, and leave a notch.
fn upright_corner(samples: u64) -> Option<bool> {
    let shorter_side = |samples: u64| {
        let rows = samples.to_le_bytes();
        let width = rows.iter().fold(0, |all, row| all | row).count_ones();
        let height = rows.iter().filter(|&&row| row != 0).count() as u32;
        (width * height == samples.count_ones()).then_some(width.min(height))
    };
    shorter_side(samples).map(|side| side >= 4).or_else(|| shorter_side(!samples).map(|side| side <= 4))
}

/// The samples strictly inside a half cell: those on its slanted edge count for neither side.
fn samples_inside(half: Quarters) -> u64 {
    let inside = |&index: &i32| {
        let (x, y) = (2 * (index % 8) - 7, 2 * (index / 8) - 7);
        let (toward_x, toward_y) = half.corner();
        x * toward_x + y * toward_y > 0
    };
    (0..64).filter(inside).fold(0, |samples, index| samples | 1 << index)
}
