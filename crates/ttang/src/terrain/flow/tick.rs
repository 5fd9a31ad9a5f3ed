//! One tick of the automaton.
//!
//! The layers move in turn, the heaviest first, and each treats lighter ones as empty. All of a layer's cells that can
//! fall do so. Then a powder's other cells slide (see `grains`), and a liquid's find their level (see `levelling`).
//!
//! The rules are written for the whole map, and depend only on the cells and the tick's number. Tiles and dirty
//! rectangles just skip what cannot move. So no border between tiles shows, waking too much changes no result, and a
//! terrain that is loaded with everything awake flows on as the first did.
//!
//! Every move takes a cell down, in exchange for a lighter one or for air. So everything comes to rest.

use super::levelling::Leveller;
use super::spans::Spans;
use super::workspace::{Patches, Workspace};
use super::{Flowing, Rows, undermine};
use crate::geometry::{CellRect, bits};
use crate::history::digest;
use crate::terrain::Terrain;
use crate::terrain::mask::Tally;

/// Working space and caches, which a copy starts without.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    patches: Patches,
    leveller: Leveller,
    /// One for each layer.
    spans: Vec<Spans>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Terrain {
    /// Moves powders and liquids on by one tick, in which a cell falls one row. Gives the number of cells that moved,
    /// which is 0 only if all are at rest. A tick then costs nothing and changes nothing.
    #[inline]
    pub fn step_flow(&mut self) -> u32 {
        let is_asleep = |flowing: &Flowing| flowing.stirred.is_empty() && flowing.edges == self.edges;
        if self.flowing.as_deref().is_none_or(|flowing| is_asleep(flowing) && self.air.is_empty()) {
            0
        } else {
            self.tick()
        }
    }

    fn tick(&mut self) -> u32 {
        let Some(mut flowing) = self.flowing.take() else { return 0 };
        if std::mem::replace(&mut flowing.edges, self.edges) != self.edges {
            flowing.stirred = vec![self.mask.bounds()];
            flowing.scratch.spans.clear();
        }
        // Pieces in the air hold powder back, and move between ticks.
        flowing.stirred.extend(self.air.iter().map(|piece| piece.frame()));
        let mut scratch = std::mem::take(&mut flowing.scratch);
        scratch.spans.resize_with(flowing.layers.len(), Spans::default);
        let mut moved = 0u32;
        // A grain may only be waiting for its row to favour its side, which takes at most two more rounds.
        while moved == 0 && !flowing.stirred.is_empty() {
            let earlier = flowing.stirred.len();
            for index in 0..flowing.layers.len() {
                moved = moved.saturating_add(self.move_layer(&mut flowing, index, &mut scratch));
            }
            flowing.stirred.drain(..earlier);
            flowing.tick = flowing.tick.wrapping_add((!flowing.stirred.is_empty()).into());
        }
        flowing.stirred.extend(self.air.iter().map(|piece| piece.frame()));
        if flowing.stirred.is_empty() {
            flowing.stirred = Vec::new();
        } else {
            flowing.scratch = scratch;
        }
        self.flowing = Some(flowing);
        moved
    }

    fn move_layer(&mut self, flowing: &mut Flowing, index: usize, scratch: &mut Scratch) -> u32 {
        let Scratch { patches, leveller, spans } = scratch;
        if flowing.layers[index].cells.is_empty() {
            spans[index] = Spans::default();
            return 0;
        }
        // A bit for each row of a tile, set if it favours the right. Each favours both sides in every pair of ticks.
        let turns = digest::term(index as u64, (flowing.tick / 2).into()) ^ u64::from(flowing.tick % 2).wrapping_neg();
        let mut stirred = std::mem::take(&mut flowing.stirred);
        let mut work = Workspace::new(flowing, index, &self.air, patches);
        work.fall(&mut stirred);
        if flowing.layers[index].is_liquid() {
            leveller.level(&mut work, &mut spans[index], &stirred, turns & 1 != 0);
        } else {
            work.slide(turns, &mut stirred);
        }
        let lighter = work.lighter;
        flowing.stirred = stirred;
        self.write_back(flowing, index, lighter, patches)
    }

    /// Copies the patches that changed into the layers, and gives the number of cells that moved.
    fn write_back(&mut self, flowing: &mut Flowing, index: usize, lighter: usize, patches: &mut Patches) -> u32 {
        let (map, is_powder, mut moved) = (self.mask.bounds(), !flowing.layers[index].is_liquid(), 0);
        for patch in patches.in_use().iter_mut().filter(|patch| patch.is_changed) {
            let (tx, ty) = (patch.tx, patch.ty);
            moved += Tally::count(&patch.moved);
            let old = flowing.layers[index].cells.rows(tx, ty);
            if !patch.is_inside {
                let columns = bits::run(-64 * tx, map.x1 - 64 * tx);
                (64 * ty..).zip(&mut patch.own).for_each(|(y, row)| *row &= if y < map.y1 { columns } else { 0 });
                patch.gain = Tally::count(&patch.own) as i32 - Tally::count(old) as i32;
            }
            let mut flips: Rows = patch.own;
            flips.iter_mut().zip(old).for_each(|(flip, old)| *flip ^= old);
            let region = Tally::extent(&flips, 64 * tx, 64 * ty);
            if region.is_empty() {
                continue;
            }
            if is_powder && self.support.carried.is_some() {
                undermine(&mut self.support, tx, ty, &std::array::from_fn(|row| flips[row] & old[row]));
            }
            let flips = &flips[(region.y0 - 64 * ty) as usize..(region.y1 - 64 * ty) as usize];
            flowing.layers[index].cells.flip(tx, region.y0, flips, patch.gain);
            let mut has_mixed_powders = false;
            for (layer, rows) in flowing.layers[lighter..].iter_mut().zip(&patch.lighter) {
                layer.cells.set_tile(tx, ty, rows);
                has_mixed_powders |= !layer.is_liquid();
            }
            if has_mixed_powders {
                let solid = flowing.solid_rows(&self.mask, tx, ty);
                flowing.solid.set_tile(tx, ty, &solid);
            } else if is_powder {
                flowing.solid.flip(tx, region.y0, flips, patch.gain);
            }
            if patch.fell.union(region) != patch.fell {
                flowing.stirred.push(region);
            }
            self.report_flow(region);
        }
        patches.clear();
        moved
    }
}

/// The cells that a change in `region` may let fall or slide, if they are `across` columns from it at most.
#[inline]
pub(super) fn above(region: CellRect, across: i32) -> CellRect {
    CellRect::new(region.x0 - across, region.y0 - 1, region.x1 + across, region.y1)
}
