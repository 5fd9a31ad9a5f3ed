//! How much of each cell a shape covers, as 8 × 8 samples in one word, so that shapes add up by OR.

use super::leaks;
use crate::geometry::{Aabb, CellRect, Vec2};
use crate::grid::stencil::{EXACT, Quarters, Scanner, Stencil, fit_cell};
use crate::tiles::collision::Outline;

/// A tile's slope is rounded without its neighbours, so it may differ from a half cell by this many samples.
const TILE_SLOPE: i32 = 7;

/// How far a thin shape must reach into a cell to block it, in cells.
const GRAZE: f64 = 0.125;

/// The wall in one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cover {
    /// Bit `8 * row + column` for each sample that is in a wall.
    pub samples: u64,
    /// What those round to.
    fitted: Quarters,
    /// The links that outlines cut: see [`leaks`].
    pub cuts: u8,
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
    pub const FULL: Self = Self { samples: u64::MAX, fitted: Quarters::ALL, cuts: 0, claimed: false };

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        let samples = self.samples | other.samples;
        if samples == other.samples {
            self.fitted = other.fitted;
        } else if samples != self.samples {
            self.fitted = fit_together(samples);
        }
        (self.samples, self.cuts, self.claimed) = (samples, self.cuts | other.cuts, self.claimed | other.claimed);
    }

    /// Whether it is all wall or all open, with nothing to round.
    #[inline(always)]
    pub fn is_whole(self) -> bool {
        // The two come in no order that a processor can predict, so one test takes both.
        (self.samples.wrapping_add(1) <= 1) & (self.cuts == 0) & !self.claimed
    }

    /// The wall that it rounds to, before leaks are closed.
    pub fn wall(self) -> Quarters {
        if self.claimed { Quarters::ALL } else { self.fitted }
    }
}

/// What the outlines of one thing, measured in cells, cover of `clip`. However thin, it blocks at least one cell.
pub fn runs(outlines: &[Outline], clip: CellRect, is_tile: bool) -> Vec<Run> {
    let Some(region) = Stencil::region_for(outlines.iter().flat_map(|outline| &outline.points), clip.grown(1)) else {
        return Vec::new();
    };
    let mut runs = fill(outlines, region, clip, if is_tile { TILE_SLOPE } else { EXACT });
    let bounds = outlines.iter().fold(Aabb::EMPTY, |bounds, outline| bounds.union(Aabb::around(&outline.points)));
    let (low, high) = (bounds.min, bounds.max);
    let touched = CellRect::new(floor(low.x), floor(low.y), -floor(-high.x), -floor(-high.y));

    // A thick wall that only leans into `clip` from outside is not one that vanishes.
    let leans_in = touched.intersection(clip) != touched && (high.x - low.x).min(high.y - low.y) >= 1.0;
    let vanishes = !leans_in && runs.iter().all(|run| run.cover.fitted == Quarters::NONE);
    let ((x0, x1), (y0, y1)) = (entered(low.x, high.x), entered(low.y, high.y));
    let mut claim = |row: i32, start: i32, last: i32| {
        let cells = CellRect::new(start, row, last + 1, row + 1).intersection(clip);
        if !cells.is_empty() {
            runs.push(Run { row, start: cells.x0, end: cells.x1, cover: Cover { claimed: true, ..Cover::default() } });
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

/// The samples that the polygons cover, what those round to, and the links that any outline cuts.
fn fill(outlines: &[Outline], region: CellRect, clip: CellRect, exact: i32) -> Vec<Run> {
    let mut scanners: Vec<_> =
        outlines.iter().filter(|outline| outline.closed).map(|outline| Scanner::new(&outline.points)).collect();
    let (mut runs, mut own) = (Vec::new(), vec![0; region.width() as usize]);
    let mut scan = |row: u32, samples: &mut [u64]| {
        samples.fill(0);
        for scanner in &mut scanners {
            scanner.sample(region, row, &mut own);
            samples.iter_mut().zip(&own).for_each(|(samples, own)| *samples |= own);
        }
        let (row, mut end) = (region.y0 + row as i32, region.x0);
        for alike in samples.chunk_by(|&a, &b| a == b && a.wrapping_add(1) <= 1) {
            let cells = CellRect::sized(end, row, alike.len() as u32, 1).intersection(clip);
            end += alike.len() as i32;
            if alike[0] != 0 && !cells.is_empty() {
                runs.push(Run {
                    row,
                    start: cells.x0,
                    end: cells.x1,
                    cover: Cover { samples: alike[0], ..Cover::default() },
                });
            }
        }
    };
    if outlines.iter().any(|outline| outline.closed) {
        let stencil = Stencil::fit(region, Some(exact), &mut scan);
        runs.iter_mut().for_each(|run| run.cover.fitted = stencil.get(run.start, run.row));
    }
    let is_full = |x: i32, y: i32| {
        let run = runs.get(runs.partition_point(|run| (run.row, run.end) <= (y, x)));
        run.is_some_and(|run| run.row == y && run.start <= x && run.cover.samples == u64::MAX)
    };
    let mut cut = Vec::new();
    for (from, to) in outlines.iter().flat_map(edges) {
        leaks::each_cut(from, to, clip, &mut |x, y, cuts| {
            let cover = Cover { cuts: leaks::usable(x, y, cuts, &is_full), ..Cover::default() };
            cut.extend((cover.cuts != 0).then_some(Run { row: y, start: x, end: x + 1, cover }));
        });
    }
    runs.extend(cut);
    runs
}

/// What a cell that several shapes share rounds to.
#[cold]
fn fit_together(samples: u64) -> Quarters {
    fit_cell(samples, Some(TILE_SLOPE)).0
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
