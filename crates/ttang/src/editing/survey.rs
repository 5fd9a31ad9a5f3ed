use std::collections::BTreeSet;

use super::EditError;
use crate::geometry::{CellRect, Cells, ChangeLog, Cursor, News, Region, Vec2};
use crate::grid::{Body, Grid};
use crate::nav::{Gap, Navigator, Reach, narrow_gaps};

/// The unit of a region of blocks.
#[derive(Clone, Copy)]
struct Blocks;

/// Where a body of one radius can go from the start, and the gaps that are too narrow for it.
///
/// After an edit it looks again only around that edit, and onward from there as far as ground changed hands.
#[derive(Default)]
pub struct Survey {
    pub(super) navigator: Navigator,
    cursor: Cursor,
    bounds: CellRect,
    /// The side of the square blocks of cells that are surveyed at a time.
    side: i32,
    start: Vec2,
    radius: f64,
    reach: Vec<Reach>,
    blocks: Vec<Block>,
    with_gaps: BTreeSet<usize>,
    with_corners: BTreeSet<usize>,
    changes: ChangeLog<Cells>,
}

#[derive(Clone, Default)]
struct Block {
    gaps: Vec<Gap>,
    /// Cut-off cells with no other to their left or above, within the block.
    corners: Vec<(i32, i32)>,
}

impl Survey {
    /// Catches up with the grid, the start and the radius. Every other method answers as of the last call.
    /// From a start on floor that is too near a wall, the body sets out where the mover would put it, if that is close.
    pub fn update(&mut self, grid: &Grid, start: Vec2, radius: f64) -> Result<(), EditError> {
        // A bad start or radius is refused before anything changes.
        self.navigator.reach(grid, start, radius, CellRect::EMPTY)?;
        let beside = grid.is_open(start).then(|| grid.nearest_free(start, Body::Circle(radius), 2.0 * radius));
        let start = beside.flatten().unwrap_or(start);
        let mut cursor = std::mem::take(&mut self.cursor);
        let (mut stale, mut everything) = (BTreeSet::new(), radius != self.radius);
        // A gap is up to a body's width across, and beyond that lie cells whose room the edit cannot have changed.
        let margin = (2.0 * radius / grid.cell_size().x.min(grid.cell_size().y)) as i32 + 3;
        match grid.changes().since(&mut cursor) {
            News::Everything => everything = true,
            News::Regions(regions) => {
                let mut previous = CellRect::EMPTY;
                for region in regions {
                    self.changes.stamp(region);
                    let near =
                        region.grown(margin).intersection(self.bounds).blocks::<Blocks>(self.side, self.side).scaled(1);
                    let seen = std::mem::replace(&mut previous, near);
                    stale.extend(near.positions().filter(|&(x, y)| !seen.contains(x, y)));
                }
            }
        }
        let old_start = std::mem::replace(&mut self.start, start);
        self.radius = radius;
        if everything {
            self.reset(grid.region(), margin.max(8));
            stale.clear();
            for (x, y) in self.block_bounds().positions() {
                self.find_gaps(grid, x, y)?;
                self.find_reach(grid, x, y)?;
            }
        }
        for &(x, y) in &stale {
            self.find_gaps(grid, x, y)?;
        }
        if start != old_start && !everything {
            for place in [old_start, start] {
                stale.extend(self.blocks_around(grid, place, margin).positions());
            }
        }
        self.spread(grid, stale)?;
        self.cursor = cursor;
        Ok(())
    }

    /// Where the body sets out.
    pub fn start(&self) -> Vec2 {
        self.start
    }

    /// The radius that was surveyed.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// How the body stands to a cell.
    pub fn reach(&self, column: i32, row: i32) -> Reach {
        if self.bounds.contains(column, row) { self.reach[self.index(column, row)] } else { Reach::NoRoom }
    }

    /// The gaps that are too narrow, in or near these cells.
    pub fn gaps(&self, cells: CellRect) -> impl Iterator<Item = Gap> {
        let (blocks, width) = (
            cells.intersection(self.bounds).blocks::<Blocks>(self.side, self.side),
            self.block_bounds().width() as usize,
        );
        let inside = move |&&block: &&usize| blocks.contains((block % width) as i32, (block / width) as i32);
        let first = blocks.y0 as usize * width;
        let rows = self.with_gaps.range(first..blocks.y1 as usize * width);
        rows.filter(inside).flat_map(|&block| self.blocks[block].gaps.iter().copied())
    }

    /// The cells that were edited, or whose reach changed.
    pub fn changes(&self) -> &ChangeLog<Cells> {
        &self.changes
    }

    /// One place in each area that has room for the body and cannot be reached, for up to `limit` areas.
    pub(super) fn cut_off_areas(&mut self, grid: &Grid, limit: usize) -> Vec<Vec2> {
        let mut places = Vec::new();
        for &(x, y) in self.with_corners.iter().flat_map(|&block| &self.blocks[block].corners) {
            if places.len() == limit {
                break;
            }
            if self.reach(x - 1, y) == Reach::CutOff || self.reach(x, y - 1) == Reach::CutOff {
                continue;
            }
            let room = grid.nearest_free(grid.cell_center(x, y), Body::Circle(self.radius), grid.cell_size().length());
            let Some(place) = room else { continue };
            if !places.iter().any(|&known| self.navigator.connected(grid, known, place, self.radius) == Ok(true)) {
                places.push(place);
            }
        }
        places
    }

    fn reset(&mut self, bounds: CellRect, side: i32) {
        (self.bounds, self.side) = (bounds, side);
        self.reach = vec![Reach::NoRoom; bounds.area() as usize];
        self.blocks = vec![Block::default(); self.block_bounds().area() as usize];
        self.with_gaps.clear();
        self.with_corners.clear();
        self.changes = ChangeLog::default();
    }

    /// Ground changes hands in whole connected pieces, each of which touches an edit or a start.
    fn spread(&mut self, grid: &Grid, mut seen: BTreeSet<(i32, i32)>) -> Result<(), EditError> {
        let mut waiting: Vec<_> = seen.iter().copied().collect();
        while let Some((x, y)) = waiting.pop() {
            if self.find_reach(grid, x, y)? {
                let around = Region::sized(x, y, 1, 1).grown(1).intersection(self.block_bounds());
                waiting.extend(around.positions().filter(|&block| seen.insert(block)));
            }
        }
        Ok(())
    }

    /// Returns whether any cell went from reached to cut off, or back.
    fn find_reach(&mut self, grid: &Grid, x: i32, y: i32) -> Result<bool, EditError> {
        let (block, cells) = self.block(x, y);
        let found = self.navigator.reach(grid, self.start, self.radius, cells)?;
        let (mut changed, mut flipped) = (CellRect::EMPTY, false);
        self.blocks[block].corners.clear();
        for ((x, y), new) in cells.positions().zip(found) {
            let index = self.index(x, y);
            let old = std::mem::replace(&mut self.reach[index], new);
            if old != new {
                changed = changed.union(CellRect::sized(x, y, 1, 1));
                flipped |= old != Reach::NoRoom && new != Reach::NoRoom;
            }
            let cut_off = |x, y| cells.contains(x, y) && self.reach(x, y) == Reach::CutOff;
            if new == Reach::CutOff && !cut_off(x - 1, y) && !cut_off(x, y - 1) {
                self.blocks[block].corners.push((x, y));
            }
        }
        keep_if(&mut self.with_corners, block, !self.blocks[block].corners.is_empty());
        self.changes.stamp(changed);
        Ok(flipped)
    }

    fn find_gaps(&mut self, grid: &Grid, x: i32, y: i32) -> Result<(), EditError> {
        let (block, cells) = self.block(x, y);
        self.blocks[block].gaps = narrow_gaps(grid, self.radius, cells)?;
        keep_if(&mut self.with_gaps, block, !self.blocks[block].gaps.is_empty());
        Ok(())
    }

    fn blocks_around(&self, grid: &Grid, place: Vec2, margin: i32) -> Region<Blocks> {
        let (column, row) = grid.cell_at(place);
        CellRect::sized(column, row, 1, 1).grown(margin).intersection(self.bounds).blocks(self.side, self.side)
    }

    fn block_bounds(&self) -> Region<Blocks> {
        self.bounds.blocks(self.side, self.side)
    }

    /// A block's index and its cells.
    fn block(&self, x: i32, y: i32) -> (usize, CellRect) {
        let cells = Region::<Blocks>::sized(x, y, 1, 1).scaled(self.side).intersection(self.bounds);
        ((y * self.block_bounds().x1 + x) as usize, cells)
    }

    fn index(&self, x: i32, y: i32) -> usize {
        (y * self.bounds.x1 + x) as usize
    }
}

fn keep_if(set: &mut BTreeSet<usize>, member: usize, wanted: bool) {
    if wanted {
        set.insert(member);
    } else {
        set.remove(&member);
    }
}
