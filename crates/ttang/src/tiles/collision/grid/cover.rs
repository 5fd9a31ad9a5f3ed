//! How much of each cell a shape covers, as 8 × 8 samples in one word. Shapes then add up by OR, and a cell rounds to
//! whole or half by counting bits.

use crate::geometry::{CellRect, Vec2};
use crate::grid::Cell;
use crate::tiles::collision::Outline;

/// A half cell may differ from what it stands for by this many samples. A flat half differs by 16, and is no slope.
const SLOPE_ERROR: u32 = 11;

/// How far a thin shape must reach into a cell to block it, in cells.
const GRAZE: f64 = 0.125;

const HALVES: [(Cell, u64); 4] =
    [half(Cell::OpenNorthWest), half(Cell::OpenNorthEast), half(Cell::OpenSouthEast), half(Cell::OpenSouthWest)];

/// The wall in one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cover {
    /// Bit `8 * row + column` for each sample that is in a wall.
    samples: u64,
    /// Blocked for a shape that would otherwise round to nothing.
    claimed: bool,
}

/// Cells in one row that have the same cover.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub row: i32,
    pub start: i32,
    pub end: i32,
    pub cover: Cover,
}

impl Cover {
    pub const FULL: Self = Self { samples: u64::MAX, claimed: false };

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.samples |= other.samples;
        self.claimed |= other.claimed;
    }

    /// The nearest cell, and how many of the 64 samples it has wrong. Exactly half covered is blocked.
    #[inline(always)]
    pub fn round(self) -> (Cell, u32) {
        // Whole cells come in no order that a processor can predict, so one test takes both kinds.
        if self.samples.wrapping_add(1) <= 1 && !self.claimed {
            return ([Cell::Open, Cell::Blocked][self.samples as usize & 1], 0);
        }
        self.round_part()
    }

    fn round_part(self) -> (Cell, u32) {
        let count = self.samples.count_ones();
        if self.claimed {
            return (Cell::Blocked, 64 - count);
        }
        if count >= 32 - SLOPE_ERROR {
            for (cell, wall) in HALVES {
                let error = (self.samples ^ wall).count_ones();
                if error <= SLOPE_ERROR {
                    return (cell, error);
                }
            }
        }
        if count >= 32 { (Cell::Blocked, 64 - count) } else { (Cell::Open, count) }
    }
}

/// What the outlines of one thing, measured in cells, cover of `clip`. However thin, it blocks at least one cell.
pub fn runs(outlines: &[Outline], clip: CellRect, _is_tile: bool) -> Vec<Run> {
    let mut corners = outlines.iter().flat_map(|outline| &outline.points);
    let Some(&first) = corners.next() else { return Vec::new() };
    let (low, high) = corners.fold((first, first), |(low, high), corner| {
        (Vec2::new(low.x.min(corner.x), low.y.min(corner.y)), Vec2::new(high.x.max(corner.x), high.y.max(corner.y)))
    });
    let mut runs = Vec::new();
    let touched = CellRect::new(floor(low.x), floor(low.y), -floor(-high.x), -floor(-high.y));
    fill(outlines, touched.intersection(clip), &mut runs);

    // A thick wall that only leans into `clip` from outside is not one that vanishes.
    let leans_in = touched.intersection(clip) != touched && (high.x - low.x).min(high.y - low.y) >= 1.0;
    let vanishes = !leans_in && runs.iter().all(|run| run.cover.round().0 == Cell::Open);
    let ((x0, x1), (y0, y1)) = (entered(low.x, high.x), entered(low.y, high.y));
    let mut claim = |row: i32, start: i32, last: i32| {
        let cells = CellRect::new(start, row, last + 1, row + 1).intersection(clip);
        if !cells.is_empty() {
            runs.push(Run { row, start: cells.x0, end: cells.x1, cover: Cover { samples: 0, claimed: true } });
        }
    };
    if vanishes && (high.x - low.x).max(high.y - low.y) <= 1.0 + 2.0 * GRAZE {
        let middle = (low + high) * 0.5;
        claim(floor(middle.y), floor(middle.x), floor(middle.x));
        return runs;
    }
    for outline in outlines.iter().filter(|outline| vanishes || !outline.closed) {
        for (from, to) in edges(outline) {
            let (top, bottom) = if from.y <= to.y { (from, to) } else { (to, from) };
            let (first, last) = (floor(top.y).clamp(y0, y1), floor(bottom.y).clamp(y0, y1));
            let x_at = |y: i32| top.x + (bottom.x - top.x) * (f64::from(y) - top.y) / (bottom.y - top.y);
            for row in first.max(clip.y0)..=last.min(clip.y1 - 1) {
                let enters = if row == first { top.x } else { x_at(row) };
                let leaves = if row == last { bottom.x } else { x_at(row + 1) };
                let (start, end) = entered(enters.min(leaves), enters.max(leaves));
                if row == first || row < last || bottom.y > f64::from(row) {
                    claim(row, start.clamp(x0, x1), end.clamp(x0, x1));
                }
            }
        }
    }
    runs
}

/// Even-odd filling, one row of samples at a time.
fn fill(outlines: &[Outline], area: CellRect, runs: &mut Vec<Run>) {
    let width = area.width() as usize;
    let [mut samples, mut flips, mut own] = [width, width + 1, width + 1].map(|length| vec![0u64; length]);
    for row in area.y0..area.y1 {
        for outline in outlines.iter().filter(|outline| outline.closed) {
            // Each crossing flips the samples to its right: some of its own cell's now, and later cells' in the sweep.
            for (from, to) in edges(outline) {
                for line in 0..8u32 {
                    let y = f64::from(row) + (f64::from(line) + 0.5) / 8.0;
                    if (from.y <= y) != (to.y <= y) {
                        let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y) - f64::from(area.x0);
                        let passed = ((8.0 * x - lean(line)).ceil().max(0.0) as usize).min(8 * width);
                        own[passed / 8] ^= ((1 << (passed % 8)) - 1) << (8 * line);
                        flips[passed / 8] ^= 0xff << (8 * line);
                    }
                }
            }
            let mut inside = 0;
            for (index, samples) in samples.iter_mut().enumerate() {
                inside ^= std::mem::take(&mut flips[index]);
                *samples |= inside ^ std::mem::take(&mut own[index]);
            }
        }
        let mut start = area.x0;
        for alike in samples.chunk_by(|a, b| a == b) {
            let end = start + alike.len() as i32;
            if alike[0] != 0 {
                runs.push(Run { row, start, end, cover: Cover { samples: alike[0], claimed: false } });
            }
            start = end;
        }
        samples.fill(0);
    }
}

fn edges(outline: &Outline) -> impl Iterator<Item = (Vec2, Vec2)> {
    let (points, count) = (&outline.points, outline.points.len());
    (0..count.saturating_sub((!outline.closed).into())).map(move |index| (points[index], points[(index + 1) % count]))
}

/// The first and last cells that a span does more than graze, or else the one at its middle.
fn entered(low: f64, high: f64) -> (i32, i32) {
    let (first, last, middle) = (floor(low + GRAZE), floor(high - GRAZE), floor((low + high) / 2.0));
    if first <= last { (first, last) } else { (middle, middle) }
}

fn floor(value: f64) -> i32 {
    value.floor().clamp(-1e9, 1e9) as i32
}

/// Where a line's samples lie in their eighths of a cell. They lean both ways in turn, so none is on a diagonal and
/// each diagonal has 32 on either side.
const fn lean(line: u32) -> f64 {
    if line.is_multiple_of(2) { 0.25 } else { 0.75 }
}

const fn half(cell: Cell) -> (Cell, u64) {
    let Some((right, down)) = cell.open_corner() else { return (cell, 0) };
    let (mut wall, mut bit) = (0, 0);
    while bit < 64 {
        let (x, y) = ((bit % 8) as f64 + lean(bit / 8) - 4.0, (bit / 8) as f64 - 3.5);
        wall |= ((x * (right as f64) + y * (down as f64) < 0.0) as u64) << bit;
        bit += 1;
    }
    (cell, wall)
}
