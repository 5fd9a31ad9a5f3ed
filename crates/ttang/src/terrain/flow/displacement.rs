//! Finds room for the liquid that an edit or a landing piece has pushed out.
//!
//! A best-first flood fill, a word at a time, climbs through the liquid from where it was until it has met enough air.
//! The lowest of that air is filled, so the lake rises. If the liquid is walled in, the fill passes through the edit's
//! own new cells, as liquid would have while they came in. It never crosses ground that was there before.

use std::collections::BinaryHeap;

use super::Flowing;
use crate::geometry::bits;
use crate::terrain::Mask;

/// A word of cells to spread from: whether they are wet, their row negated, their tile's column, and the cells.
/// The greatest goes first.
type Front = (bool, i32, i32, u64);

/// Gives the liquid at `index` as many cells as it lost in `from`, and marks them in `changed`. What finds no room
/// is lost. `added` are the edit's cells.
pub(super) fn displace(flowing: &mut Flowing, index: usize, from: &Mask, added: &Mask, changed: &mut Mask) {
    let (map, mut count, mut seen) = (from.bounds(), from.count(), from.clone());
    let (mut fronts, mut air) = (BinaryHeap::<Front>::new(), BinaryHeap::<Front>::new());
    for ((tx, ty), rows) in from.occupied() {
        fronts.extend((64 * ty..).zip(rows).filter(|(_, cells)| **cells != 0).map(|(y, &cells)| (true, -y, tx, cells)));
    }
    while count > 0 && !fronts.is_empty() {
        let mut found = 0;
        while let Some(&(is_wet, row, tx, cells)) =
            fronts.peek().filter(|front| found < count && (front.0 || found == 0))
        {
            fronts.pop();
            let around =
                [(0, -1, cells), (0, 0, bits::spread(cells)), (-1, 0, cells << 63), (1, 0, cells >> 63), (0, 1, cells)];
            for (tx, y, near) in around.map(|(dx, dy, near)| (tx + dx, dy - row, near)) {
                let word = |mask: &Mask| mask.rows(tx, y >> 6)[y as usize & 63];
                let near = near & bits::run(-64 * tx, map.x1 - 64 * tx) & !word(&seen);
                if near == 0 || y < 0 || y >= map.y1 {
                    continue;
                }
                let wet = flowing
                    .layers
                    .iter()
                    .filter(|layer| layer.is_liquid())
                    .fold(0, |wet, layer| wet | word(&layer.cells));
                // Whole runs are taken at once.
                let wet = bits::runs(wet & !word(&seen))
                    .map(|run| bits::run(run.start, run.end))
                    .filter(|run| run & near != 0);
                let wet = wet.fold(0, |wet, run| wet | run);
                let (dry, open) = (near & word(added) & !wet, near & !wet & !word(&flowing.solid));
                seen.assign(tx, y, &[near | wet], true);
                fronts.extend([(true, -y, tx, wet), (false, -y, tx, dry)].into_iter().filter(|front| front.3 != 0));
                if open != 0 {
                    air.push((is_wet, y, tx, open));
                    found += open.count_ones();
                }
            }
        }
        while let Some((_, y, tx, open)) = air.pop() {
            let cells = bits::first_ones(open, count, false);
            flowing.layers[index].cells.assign(tx, y, &[cells], true);
            changed.assign(tx, y, &[cells], true);
            count -= cells.count_ones();
            fronts.push((true, -y, tx, cells));
        }
    }
}
