//! The graph that a flood fill walks: its nodes are patches, the connected components within each tile of 64 × 64 cells.
//! A tile is labelled when a search first reaches it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::geometry::bits::spread;
use crate::geometry::components::{Connectivity, Run, is_one_component, label_runs};
use crate::geometry::{UnionFind, bits};
use crate::terrain::{Mask, MaskTile, Terrain};

pub(super) type Rows = [u64; 64];

/// The end of a list.
pub(super) const NONE: u32 = u32::MAX;

/// Solid cells of one tile that are joined within it.
pub(super) struct Patch {
    pub tile: (i32, i32),
    pub cells: u32,
    /// How many of those are [carried](super::Support::carried).
    pub carried: u32,
    /// Whether it touches the solid outside or has an indestructible cell.
    pub anchored: bool,
    /// Its cells in the tile's top row, bottom row, left column and right column.
    sides: [u64; 4],
    /// The head of its list of runs. It has no list if it is the whole of its tile.
    last_run: u32,
}

/// The patches of the tiles looked at so far.
pub(super) struct Patches<'a> {
    /// Supplies the anchors.
    terrain: &'a Terrain,
    /// A cell is solid if it is set in either.
    masks: [&'a Mask; 2],
    /// For each labelled tile, its patches and its runs.
    tiles: FxHashMap<u32, [Range<u32>; 2]>,
    pub all: Vec<Patch>,
    /// Each is labelled with its patch.
    runs: Vec<Run>,
    /// For each run, the next in its patch's list.
    next_runs: Vec<u32>,
    sets: UnionFind,
}

impl<'a> Patches<'a> {
    pub fn new(terrain: &'a Terrain, masks: [&'a Mask; 2]) -> Self {
        Self {
            terrain,
            masks,
            tiles: FxHashMap::default(),
            all: Vec::new(),
            runs: Vec::new(),
            next_runs: Vec::new(),
            sets: UnionFind::default(),
        }
    }

    /// The patches of a tile, which is labelled if it has not been.
    pub fn of(&mut self, tile: (i32, i32)) -> Range<u32> {
        if let Some([patches, _]) = self.tiles.get(&key(tile)) {
            return patches.clone();
        }
        let (first, first_run) = (self.all.len() as u32, self.runs.len() as u32);
        match self.masks.map(|mask| mask.tile(tile.0, tile.1)) {
            [MaskTile::Empty, MaskTile::Empty] => return 0..0,
            [MaskTile::Full, _] | [_, MaskTile::Full] => {
                self.all.push(Patch {
                    tile,
                    cells: 4096,
                    carried: 0,
                    anchored: false,
                    sides: [u64::MAX; 4],
                    last_run: NONE,
                });
            }
            _ => self.label(tile),
        }
        let patches = first..self.all.len() as u32;
        if let Some(anchors) = anchors(self.terrain, tile) {
            patches.clone().for_each(|patch| self.all[patch as usize].anchored = self.meets(patch, &anchors));
        }
        if let Some(carried) = self.terrain.support.carried_rows(tile) {
            patches.clone().for_each(|patch| self.all[patch as usize].carried = self.count(patch, carried));
        }
        self.tiles.insert(key(tile), [patches.clone(), first_run..self.runs.len() as u32]);
        patches
    }

    /// Adds to `found` the patches that touch this one from the neighbouring tiles, those below it last. Unless `explore`
    /// is set, only labelled tiles are looked at.
    pub fn neighbours(&mut self, patch: u32, explore: bool, found: &mut Vec<u32>) {
        let Patch { tile: (tx, ty), sides: [top, bottom, left, right], .. } = self.all[patch as usize];
        let ways = [
            (-1, -1, 1, top << 63),
            (1, -1, 1, top >> 63),
            (0, -1, 1, spread(top)),
            (-1, 0, 3, spread(left)),
            (1, 0, 2, spread(right)),
            (-1, 1, 0, bottom << 63),
            (1, 1, 0, bottom >> 63),
            (0, 1, 0, spread(bottom)),
        ];
        // A diagonal neighbour need not be labelled if the tile above or below has the cell beside its corner: the flood
        // fill gets there through that cell.
        let mut bridged = [0; 2];
        for (index, dy) in [-1, 1].into_iter().enumerate() {
            if explore && ways[5 * index].3 | ways[5 * index + 1].3 != 0 {
                bridged[index] = self.masks[0].tile(tx, ty + dy).rows()[63 - 63 * index];
            }
        }
        for (dx, dy, side, reach) in ways {
            let (tile, across) = ((tx + dx, ty + dy), bridged[usize::from(dy > 0)]);
            let is_bridged = dx != 0 && dy != 0 && (if dx < 0 { across & 1 } else { across >> 63 }) != 0;
            if reach != 0 && !is_bridged && (explore || self.tiles.contains_key(&key(tile))) {
                let patches = self.of(tile);
                found.extend(patches.filter(|&other| self.all[other as usize].sides[side] & reach != 0));
            }
        }
    }

    /// Whether the patch has any of these cells of its tile.
    pub fn meets(&self, patch: u32, cells: &Rows) -> bool {
        let mut shared = 0;
        self.each_row(patch, |row, bits| shared |= cells[row] & bits);
        shared != 0
    }

    /// How many of these cells of its tile the patch has.
    pub fn count(&self, patch: u32, cells: &Rows) -> u32 {
        let mut count = 0;
        self.each_row(patch, |row, bits| count += (cells[row] & bits).count_ones());
        count
    }

    /// Visits a patch's cells as words with their rows. A row may come more than once.
    #[inline]
    pub fn each_row(&self, patch: u32, mut visit: impl FnMut(usize, u64)) {
        let Patch { tile, mut last_run, .. } = self.all[patch as usize];
        if last_run == NONE {
            return self.rows(tile).into_iter().enumerate().for_each(|(row, bits)| visit(row, bits));
        }
        while let Some(run) = self.runs.get(last_run as usize) {
            visit(run.row as usize & 63, run.bits);
            last_run = self.next_runs[last_run as usize];
        }
    }

    /// The patch here that contains a patch of `other`, whose cells are a subset of these.
    pub fn holding(&mut self, other: &Patches, patch: u32) -> u32 {
        let Patch { tile, last_run, .. } = other.all[patch as usize];
        let patches = self.of(tile);
        if patches.len() == 1 {
            return patches.start;
        }
        let Some(inner) = other.runs.get(last_run as usize) else {
            let cells = other.rows(tile);
            return patches.clone().find(|&patch| self.meets(patch, &cells)).unwrap_or(patches.start);
        };
        let span = &self.tiles[&key(tile)][1];
        let runs = &self.runs[span.start as usize..span.end as usize];
        let mut from_row = runs[runs.partition_point(|run| run.row < inner.row)..].iter();
        from_row.find(|run| run.bits & inner.bits != 0).map_or(patches.start, |run| run.label)
    }

    fn rows(&self, (tx, ty): (i32, i32)) -> Rows {
        let [first, second] = self.masks.map(|mask| mask.tile(tx, ty).rows());
        std::array::from_fn(|row| first[row] | second[row])
    }

    fn label(&mut self, tile: (i32, i32)) {
        let rows = self.rows(tile);
        let blank = || Patch { tile, cells: 0, carried: 0, anchored: false, sides: [0; 4], last_run: NONE };
        if is_one_component(&rows) {
            let mut patch = blank();
            rows.iter().enumerate().for_each(|(row, &bits)| patch.take(row, bits));
            return self.all.push(patch);
        }
        let (first_patch, first_run) = (self.all.len() as u32, self.runs.len());
        let count = label_runs(&rows, Connectivity::Eight, &mut self.sets, &mut self.runs);
        self.all.extend((0..count).map(|_| blank()));
        for (index, run) in self.runs.iter_mut().enumerate().skip(first_run) {
            run.label += first_patch;
            let patch = &mut self.all[run.label as usize];
            patch.take(run.row as usize, run.bits);
            self.next_runs.push(std::mem::replace(&mut patch.last_run, index as u32));
        }
    }
}

impl Patch {
    #[inline]
    fn take(&mut self, row: usize, bits: u64) {
        self.cells += bits.count_ones();
        self.sides[0] |= if row == 0 { bits } else { 0 };
        self.sides[1] |= if row == 63 { bits } else { 0 };
        self.sides[2] |= (bits & 1) << row;
        self.sides[3] |= (bits >> 63) << row;
    }
}

/// The cells of a tile that hold up whatever ground is in them, if there are any.
pub(super) fn anchors(terrain: &Terrain, (tx, ty): (i32, i32)) -> Option<Rows> {
    let (edges, last) = (terrain.edges(), (terrain.width() as i32 - 1, terrain.height() as i32 - 1));
    let bedrock = terrain.indestructible().map_or(MaskTile::Empty, |mask| mask.tile(tx, ty));
    let column = |solid: bool, x: i32| if solid { bits::run(x - 64 * tx, x + 1 - 64 * tx) } else { 0 };
    let sides = column(edges.left, 0) | column(edges.right, last.0);
    let (top, bottom) = (edges.top && ty == 0, edges.bottom && ty == last.1 >> 6);
    (sides != 0 || top || bottom || !matches!(bedrock, MaskTile::Empty)).then(|| {
        let mut rows = bedrock.rows().map(|row| row | sides);
        rows[0] |= if top { u64::MAX } else { 0 };
        rows[last.1 as usize & 63] |= if bottom { u64::MAX } else { 0 };
        rows
    })
}

/// Orders tiles row by row.
pub(super) fn key((tx, ty): (i32, i32)) -> u32 {
    (ty as u32) << 16 | u32::from(tx as u16)
}
