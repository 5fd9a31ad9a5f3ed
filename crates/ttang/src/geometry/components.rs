//! Connected components of a tile of 64 × 64 bits.
//!
//! This is run-based two-pass labelling (He, Chao and Suzuki, 2008). The first pass gives each run of set bits a
//! provisional label, and joins in a union-find the labels of runs that touch in neighbouring rows. The second pass
//! replaces each provisional label with its component's number.

use super::{UnionFind, bits};

/// Which neighbours are joined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Connectivity {
    /// Those that share a side.
    Four,
    /// Those that share a side or a corner.
    Eight,
}

/// Set bits that are side by side in one row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub bits: u64,
    pub row: u32,
    /// Its component. They are numbered from 0, in the order of their first runs.
    pub label: u32,
}

/// Appends the tile's runs in reading order, and gives the number of components. `sets` is only working space.
pub(crate) fn label_runs(
    rows: &[u64; 64],
    connectivity: Connectivity,
    sets: &mut UnionFind,
    runs: &mut Vec<Run>,
) -> u32 {
    let first = runs.len();
    let mut above = first..first;
    sets.parents.clear();
    for (row, &(mut word)) in (0..).zip(rows) {
        let start = runs.len();
        while word != 0 {
            let bits = word & !word.wrapping_add(word & word.wrapping_neg());
            word ^= bits;
            let reach = if connectivity == Connectivity::Eight { bits::spread(bits) } else { bits };
            let mut label = None;
            while let Some(run) = runs[above.clone()].first() {
                if run.bits & reach != 0 {
                    label = Some(label.map_or(run.label, |label| sets.join(label, run.label)));
                }
                // A run above that ends further right may touch this row's next run too.
                if run.bits > bits {
                    break;
                }
                above.start += 1;
            }
            runs.push(Run { bits, row, label: label.unwrap_or_else(|| sets.add()) });
        }
        above = start..runs.len();
    }
    // A member's parent comes before it, so one pass turns every parent into a component's number.
    let mut count = 0;
    for member in 0..sets.parents.len() {
        let parent = sets.parents[member] as usize;
        sets.parents[member] = if parent == member { count } else { sets.parents[parent] };
        count += u32::from(parent == member);
    }
    runs[first..].iter_mut().for_each(|run| run.label = sets.parents[run.label as usize]);
    count
}

/// A quick test that a tile is one 8-connected component, as most are. False means only that it is not proved.
///
/// If all runs but one touch the row below, every run leads down to that one. The same holds upside down.
pub(crate) fn is_one_component(rows: &[u64; 64]) -> bool {
    // Counts up to 2 runs that do not touch the other row. Adding 1 at such a run's start carries past its end.
    let untouched = |row: u64, other: u64| {
        let (sum, overflow) = (row & !bits::spread(other)).overflowing_add(bits::run_starts(row));
        let carries = sum & !row;
        u32::from(overflow) + u32::from(carries != 0) + u32::from(carries & carries.wrapping_sub(1) != 0)
    };
    let count = |last: usize, upper: usize| {
        let pairs = rows.windows(2).map(|pair| untouched(pair[upper], pair[1 - upper]));
        pairs.sum::<u32>() + untouched(rows[last], 0)
    };
    count(63, 0) == 1 || count(0, 1) == 1
}
