//! Liquid finds its level: each body's highest cells move to the lowest free cells that it can reach.
//!
//! A body is a 4-connected component of the cells that did not fall, found by a scanline flood fill over [`Spans`]. Its
//! outlets are the free cells on top of it, and those along a row from its sides: up to [`REACH`] of them, or as far as
//! the first drop, where the outlet is one row down.
//!
//! ```text
//!   #ssss#  #####      s: the top row, which is the source
//!   #~~~~#oo#####      o: outlets
//!   #~~~~#~~#####
//!   #~~~~~~~ooo        the lowest are filled first, so both arms of a U-bend end level
//!   ###########o
//! ```
//!
//! Only outlets lower than the source count, so a body rests just when no free cell beside it is lower than its highest
//! cell. No cell travels above the row that it starts in, so nothing siphons. And a tick takes no more past a row than
//! twice the body's width there, so a small hole drains a lake slowly.

use std::ops::Range;

use super::spans::{Spans, State, span_at};
use super::workspace::Workspace;
use crate::geometry::{CellRect, bits};
use crate::terrain::mask::tiles_of;

/// How far liquid runs along a floor in one tick.
const REACH: i32 = 8;

/// The end of a list.
const NONE: u32 = u32::MAX;

/// The cells `start..end` of row `y`.
#[derive(Clone, Copy, Debug, Default)]
struct Run {
    y: i32,
    start: i32,
    end: i32,
}

#[derive(Clone, Copy, Debug)]
struct Outlet {
    cells: Run,
    /// Whether it is filled from its right end.
    leftwards: bool,
    /// The most cells that may go this low in a tick. During the flood fill, it links the outlets of a row instead.
    limit: u32,
}

/// A body that has somewhere to go.
#[derive(Debug)]
struct Body {
    /// In [`Leveller::sources`], from left to right.
    sources: Range<usize>,
    /// In [`Leveller::outlets`], from the lowest row up.
    outlets: Range<usize>,
    /// Of its open surfaces below the top, the one that has most to gain by sinking. It may be empty.
    surface: Run,
}

/// What the flood fill has found in one row.
#[derive(Clone, Copy, Debug)]
struct Row {
    width: u32,
    last_outlet: u32,
}

/// Working space.
#[derive(Debug, Default)]
pub(super) struct Leveller {
    /// Counts the flood fills.
    stamp: u64,
    stack: Vec<(i32, usize)>,
    rows: Vec<Row>,
    found: Vec<Outlet>,
    surfaces: Vec<Run>,
    bodies: Vec<Body>,
    sources: Vec<Run>,
    outlets: Vec<Outlet>,
    /// How many cells of each lighter layer the move under way has pushed out.
    displaced: Vec<u32>,
}

impl Row {
    const BLANK: Self = Self { width: 0, last_outlet: NONE };
}

impl Run {
    fn len(self) -> u32 {
        (self.end - self.start) as u32
    }
}

impl Leveller {
    /// Levels every body that a change in the `stirred` regions may have upset. `leftwards` breaks ties.
    pub fn level(&mut self, work: &mut Workspace, spans: &mut Spans, stirred: &[CellRect], leftwards: bool) {
        spans.spoil(stirred, work.map);
        self.rows.resize(work.map.y1 as usize + 1, Row::BLANK);
        self.stamp += 1;
        for region in stirred {
            let near = CellRect::new(region.x0 - REACH - 1, region.y0 - 1, region.x1 + REACH + 1, region.y1 + 1);
            self.find_bodies(work, spans, near.intersection(work.map), leftwards);
        }
        // Bodies compete for outlets, and the order in which they were found depends on what was awake.
        let mut bodies = std::mem::take(&mut self.bodies);
        bodies
            .sort_unstable_by_key(|body| (self.sources[body.sources.start].y, self.sources[body.sources.start].start));
        for body in bodies.drain(..) {
            let (surface, moved) = (body.surface, self.drain(work, &body, leftwards));
            // A stream that falls into a lake is its top, but must not keep the lake's own surface from sinking.
            if surface.len() > 2 * moved {
                self.stamp += 1;
                let seed = span_at(&spans.rows[surface.y as usize], surface.start);
                if let Some(lake) = self.flood(work, spans, (surface.y, seed), surface.y, leftwards) {
                    self.drain(work, &lake, leftwards);
                }
            }
        }
        self.bodies = bodies;
        self.sources.clear();
        self.outlets.clear();
    }

    fn find_bodies(&mut self, work: &Workspace, spans: &mut Spans, region: CellRect, leftwards: bool) {
        for (tx, ty) in tiles_of(region).positions() {
            let (own, moved) = match work.patches.find(tx, ty) {
                Some(patch) => (&work.patches[patch].own, &work.patches[patch].moved),
                None => match work.flowing.layers[work.index].cells.tile(tx, ty).occupied() {
                    Some(own) => (own, &[0; 64]),
                    None => continue,
                },
            };
            let (columns, mut below) = (bits::run(region.x0 - 64 * tx, region.x1 - 64 * tx), 0);
            for y in (region.y0.max(64 * ty)..region.y1.min(64 * ty + 64)).rev() {
                let resting = own[y as usize % 64] & !moved[y as usize % 64] & columns;
                // A run that starts on another is of the same body.
                for x in bits::ones(bits::run_starts(resting) & !std::mem::replace(&mut below, resting)) {
                    spans.update(y, work);
                    let seed = span_at(&spans.rows[y as usize], 64 * tx + x);
                    if spans.rows[y as usize][seed].seen != self.stamp {
                        let body = self.flood(work, spans, (y, seed), 0, leftwards);
                        self.bodies.extend(body);
                    }
                }
            }
        }
    }

    /// The body that holds a span, as far up as the row `ceiling`, unless it has no outlet.
    fn flood(
        &mut self,
        work: &Workspace,
        spans: &mut Spans,
        seed: (i32, usize),
        ceiling: i32,
        leftwards: bool,
    ) -> Option<Body> {
        let (first_source, first_outlet) = (self.sources.len(), self.outlets.len());
        let (mut top, mut bottom) = (seed.0, seed.0);
        self.surfaces.clear();
        spans.rows[seed.0 as usize][seed.1].seen = self.stamp;
        self.stack.push(seed);
        while let Some((y, index)) = self.stack.pop() {
            let row = &spans.rows[y as usize];
            let (left, right) = (row[index - 1], row[index + 1]);
            let run = Run { y, start: row[index].start, end: right.start };
            let right_end = if right.state == State::Free { row[index + 2].start } else { run.end };
            if y <= top {
                if y < top {
                    self.sources.truncate(first_source);
                }
                self.sources.push(run);
            }
            (top, bottom) = (top.min(y), bottom.max(y));
            self.rows[y as usize].width += run.len();

            if y > ceiling {
                spans.update(y - 1, work);
                let row = &mut spans.rows[y as usize - 1];
                let mut index = span_at(row, run.start);
                while row[index].start < run.end {
                    if row[index].state == State::Free {
                        let open =
                            Run { y, start: row[index].start.max(run.start), end: row[index + 1].start.min(run.end) };
                        self.note(Run { y: y - 1, ..open }, leftwards);
                        self.surfaces.push(open);
                    } else if row[index].state == State::Resting && row[index].seen != self.stamp {
                        row[index].seen = self.stamp;
                        self.stack.push((y - 1, index));
                    }
                    index += 1;
                }
            }

            spans.update(y + 1, work);
            let row = &mut spans.rows[y as usize + 1];
            let first = span_at(row, run.start);
            let mut next = first;
            while row[next].start < run.end {
                if row[next].state == State::Resting && row[next].seen != self.stamp {
                    row[next].seen = self.stamp;
                    self.stack.push((y + 1, next));
                }
                next += 1;
            }
            // No cell under the run is free, or it would have fallen. So a drop is the start or the end of a span.
            if left.state == State::Free {
                let start = left.start.max(run.start - REACH);
                let mut near = (0..first).rev().take_while(|&index| row[index + 1].start > start);
                let drop = near.find(|&index| row[index].state == State::Free).map(|index| row[index + 1].start);
                self.note(Run { y, start: drop.unwrap_or(start), end: run.start }, true);
                drop.into_iter().for_each(|end| self.note(Run { y: y + 1, start: end - 1, end }, true));
            }
            if right.state == State::Free {
                let end = right_end.min(run.end + REACH);
                let mut near = row[next..].iter().take_while(|span| span.start < end);
                let drop = near.find(|span| span.state == State::Free).map(|span| span.start);
                self.note(Run { y, start: run.end, end: drop.unwrap_or(end) }, false);
                drop.into_iter().for_each(|start| self.note(Run { y: y + 1, start, end: start + 1 }, false));
            }
        }

        let mut neck = u32::MAX;
        self.rows[(top - 1).max(0) as usize].last_outlet = NONE;
        for y in top..=bottom + 1 {
            let Row { width, last_outlet: mut next } = std::mem::replace(&mut self.rows[y as usize], Row::BLANK);
            while let (Some(&outlet), true) = (self.found.get(next as usize), y > top) {
                self.outlets.push(Outlet { limit: 2 * neck, ..outlet });
                next = outlet.limit;
            }
            neck = neck.min(width);
        }
        self.found.clear();
        if self.outlets.len() == first_outlet {
            self.sources.truncate(first_source);
            return None;
        }
        self.outlets[first_outlet..].reverse();
        self.sources[first_source..].sort_unstable_by_key(|run| run.start);
        let lowest = self.outlets[first_outlet].cells.y;
        let rank = |run: &Run| {
            (run.len() * (lowest - run.y - 1) as u32, run.y, if leftwards { -run.start } else { run.start })
        };
        let surface =
            self.surfaces.iter().copied().filter(|run| (top + 1..lowest - 1).contains(&run.y)).max_by_key(rank);
        let surface = surface.unwrap_or_default();
        Some(Body { sources: first_source..self.sources.len(), outlets: first_outlet..self.outlets.len(), surface })
    }

    #[inline(always)]
    fn note(&mut self, cells: Run, leftwards: bool) {
        if cells.start < cells.end {
            let limit = std::mem::replace(&mut self.rows[cells.y as usize].last_outlet, self.found.len() as u32);
            self.found.push(Outlet { cells, leftwards, limit });
        }
    }

    /// Moves cells from a body's sources to its outlets, and gives their number. What they push out takes their place.
    fn drain(&mut self, work: &mut Workspace, body: &Body, leftwards: bool) -> u32 {
        let sources = &mut self.sources[body.sources.clone()];
        let (available, mut moved) = (sources.iter().map(|run| run.len()).sum::<u32>(), 0);
        // Twice the distance that the cells go to the right, in all.
        let (middle, mut drift) = (sources[0].start + sources[sources.len() - 1].end, 0);
        self.displaced.resize(work.flowing.layers.len(), 0);
        for row in self.outlets[body.outlets.clone()].chunk_by_mut(|one, other| one.cells.y == other.cells.y) {
            let most = available.min(row[0].limit);
            if moved >= most {
                continue;
            }
            let sign = if leftwards { -1 } else { 1 };
            row.sort_unstable_by_key(|&Outlet { cells, leftwards: is_from_right, .. }| {
                let [near, far] = if is_from_right { [cells.end, cells.start] } else { [cells.start, cells.end] };
                (sign * near, sign * far)
            });
            for outlet in row {
                let filled = fill(work, outlet.cells, outlet.leftwards, most - moved, &mut self.displaced);
                drift += i64::from(filled) * i64::from(outlet.cells.start + outlet.cells.end - middle);
                moved += filled;
            }
        }
        // The far end goes first, so that a sheet one cell deep stays in reach of its drop until it has all run off.
        let (is_from_right, mut left) = (if drift == 0 { leftwards } else { drift < 0 }, moved);
        if is_from_right {
            sources.reverse();
        }
        for &run in &*sources {
            let count = left.min(run.len()) as i32;
            let start = if is_from_right { run.end - count } else { run.start };
            vacate(work, Run { y: run.y, start, end: start + count }, &mut self.displaced);
            left -= count as u32;
        }
        moved
    }
}

/// Fills up to `most` free cells of a run, and gives their number. Lighter cells there are counted into `displaced`.
fn fill(work: &mut Workspace, run: Run, leftwards: bool, most: u32, displaced: &mut [u32]) -> u32 {
    let (first, last, row, mut filled) = (run.start >> 6, (run.end - 1) >> 6, run.y as usize % 64, 0);
    for step in 0..=last - first {
        if filled == most {
            break;
        }
        let tx = if leftwards { last - step } else { first + step };
        let patch = work.patch(tx, run.y >> 6);
        let patch = &mut work.patches[patch];
        let cells = bits::first_ones(
            bits::run(run.start - 64 * tx, run.end - 64 * tx) & !patch.full[row],
            most - filled,
            leftwards,
        );
        let count = cells.count_ones();
        [&mut patch.own, &mut patch.full, &mut patch.moved].into_iter().for_each(|rows| rows[row] |= cells);
        (patch.gain, patch.is_changed, filled) = (patch.gain + count as i32, true, filled + count);
        for (lighter, count) in patch.lighter.iter_mut().zip(&mut *displaced) {
            *count += (lighter[row] & cells).count_ones();
            lighter[row] &= !cells;
        }
    }
    filled
}

/// Empties a run of the liquid's cells, and puts `displaced` ones there. They stay full for the rest of the tick.
fn vacate(work: &mut Workspace, run: Run, displaced: &mut [u32]) {
    let row = run.y as usize % 64;
    for tx in (run.start >> 6..(run.end + 63) >> 6).filter(|_| run.start < run.end) {
        let (index, mut cells) = (work.patch(tx, run.y >> 6), bits::run(run.start - 64 * tx, run.end - 64 * tx));
        let patch = &mut work.patches[index];
        (patch.own[row], patch.gain, patch.is_changed) =
            (patch.own[row] ^ cells, patch.gain - cells.count_ones() as i32, true);
        for (layer, count) in displaced.iter_mut().enumerate().filter(|(_, count)| **count > 0) {
            let placed = bits::first_ones(cells, *count, false);
            work.lighter_rows(index, layer)[row] |= placed;
            (cells, *count) = (cells ^ placed, *count - placed.count_ones());
        }
    }
}
