//! The map's rows as one liquid sees them, run-length encoded. A row is encoded when it is first read after a change.

use super::workspace::Workspace;
use crate::geometry::{CellRect, bits};
use crate::terrain::MaskTile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    /// Solid ground, a heavier liquid, or this one where it is falling.
    Wall,
    /// Air, or a lighter liquid.
    Free,
    /// This liquid, where it has not fallen in this tick.
    Resting,
}

/// Cells of one state, up to the start of the next span.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub start: i32,
    pub state: State,
    /// The last flood fill that reached it.
    pub seen: u64,
}

#[derive(Debug, Default)]
pub(super) struct Spans {
    /// The map's rows and one below it. Each runs from column −1 to one past the last, and ends with an empty span.
    pub rows: Vec<Vec<Span>>,
    /// A bit for each row that is out of date.
    stale: Vec<u64>,
}

impl Spans {
    /// Marks the rows of these regions as out of date.
    pub fn spoil(&mut self, regions: &[CellRect], map: CellRect) {
        self.rows.resize_with(map.y1 as usize + 1, Vec::new);
        self.stale.resize(self.rows.len().div_ceil(64), u64::MAX);
        for region in regions.iter().map(|region| region.intersection(map)) {
            for band in region.y0 >> 6..(region.y1 + 63) >> 6 {
                self.stale[band as usize] |= bits::run(region.y0 - 64 * band, region.y1 - 64 * band);
            }
        }
    }

    /// Brings a row up to date.
    #[inline(always)]
    pub fn update(&mut self, y: i32, work: &Workspace) {
        if self.stale[y as usize >> 6] >> (y & 63) & 1 != 0 {
            self.encode(y >> 6, work);
        }
    }

    /// Encodes all the stale rows of a row of tiles, since most of the work is in finding the tiles.
    fn encode(&mut self, ty: i32, work: &Workspace) {
        let (map, edges, own) = (work.map, work.flowing.edges, &work.flowing.layers[work.index].cells);
        let stale = std::mem::take(&mut self.stale[ty as usize]) & bits::run(0, map.y1 + 1 - 64 * ty);
        let (rows, in_map) = (&mut self.rows[64 * ty as usize..], stale & bits::run(0, map.y1 - 64 * ty));
        let outside = |solid: bool| if solid { State::Wall } else { State::Free };
        for row in bits::ones(stale) {
            let spans = &mut rows[row as usize];
            spans.clear();
            spans.push(Span { start: -1, state: outside(edges.left), seen: 0 });
            if 64 * ty + row == map.y1 {
                extend(spans, 0, outside(edges.bottom));
            }
        }
        let mut last = Some(outside(edges.left));
        for tx in 0..(map.x1 + 63) >> 6 {
            let (solid, patch) = (work.flowing.solid.tile(tx, ty), work.patches.find(tx, ty));
            let is_dry = || work.liquids().all(|liquid| matches!(liquid.cells.tile(tx, ty), MaskTile::Empty));
            let is_still = patch.is_none_or(|patch| !work.patches[patch].is_changed);
            let uniform = match (solid, own.tile(tx, ty)) {
                (MaskTile::Full, _) => Some(State::Wall),
                (_, MaskTile::Full) if is_still => Some(State::Resting),
                (MaskTile::Empty, MaskTile::Empty) if is_still && is_dry() => Some(State::Free),
                _ => None,
            };
            if std::mem::replace(&mut last, uniform) == uniform && uniform.is_some() {
                continue;
            }
            let mut walls;
            let (own, moved, full) = match patch.map(|patch| &work.patches[patch]) {
                Some(patch) => (&patch.own, &patch.moved, &patch.full),
                None if is_dry() => (&[0; 64], &[0; 64], solid.rows()),
                None => {
                    walls = *solid.rows();
                    work.liquids().for_each(|liquid| liquid.add_to(&mut walls, tx, ty));
                    (own.rows(tx, ty), &[0; 64], &walls)
                }
            };
            let columns = bits::run(0, map.x1 - 64 * tx);
            for row in bits::ones(in_map).map(|row| row as usize % 64) {
                let (spans, resting, free) = (&mut rows[row], own[row] & !moved[row], !full[row]);
                let before = spans[spans.len() - 1].state;
                let starts = |cells: u64, state: State| cells ^ (cells << 1 | u64::from(before == state));
                for x in bits::ones((starts(resting, State::Resting) | starts(free, State::Free)) & columns) {
                    let state = if resting >> x & 1 != 0 { State::Resting } else { outside(free >> x & 1 == 0) };
                    spans.push(Span { start: 64 * tx + x, state, seen: 0 });
                }
            }
        }
        for row in bits::ones(stale) {
            let spans = &mut rows[row as usize];
            extend(spans, map.x1, outside(edges.right));
            spans.push(Span { start: map.x1 + 1, state: State::Wall, seen: 0 });
        }
    }
}

/// The index of the span that holds a column of the map.
#[inline(always)]
pub(super) fn span_at(spans: &[Span], x: i32) -> usize {
    spans.partition_point(|span| span.start <= x) - 1
}

fn extend(spans: &mut Vec<Span>, start: i32, state: State) {
    if spans[spans.len() - 1].state != state {
        spans.push(Span { start, state, seen: 0 });
    }
}
