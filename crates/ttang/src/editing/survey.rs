use std::collections::BTreeSet;

use super::side_view::SideView;
use super::{EditError, Hero};
use crate::geometry::{CellRect, Cells, ChangeLog, Cursor, Dirty, Region, Vec2};
use crate::grid::{Body, Grid};
use crate::level::LevelDraft;
use crate::nav::{Gap, NavError, Navigator, Reach, narrow_gaps};
use crate::query::Ground;

/// The unit of a region of blocks.
#[derive(Clone, Copy)]
struct Blocks;

/// Blocks by their index, which runs row by row.
type BlockSet = BTreeSet<usize>;

/// Where a body of one radius can go from the start, and the gaps that are too narrow for it.
///
/// After an edit it looks again only around that edit, and onward from there as far as ground changed hands.
///
/// ```
/// use ttang::editing::Survey;
/// use ttang::geometry::Vec2;
/// use ttang::grid::{Grid, GridLayout};
/// use ttang::nav::Reach;
///
/// let grid = Grid::from_rows(&["..#.."], GridLayout::new(10.0, 10.0))?;
/// let mut survey = Survey::default();
/// survey.update(&grid, Vec2::new(5.0, 5.0), 4.0)?;
/// assert_eq!([survey.reach(1, 0), survey.reach(3, 0)], [Reach::Reached, Reach::CutOff]);
/// # Ok::<(), ttang::editing::EditError>(())
/// ```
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
    with_gaps: BlockSet,
    with_corners: BlockSet,
    changes: ChangeLog<Cells>,
    /// While it follows a side-view level.
    side_view: Option<SideView>,
}

#[derive(Clone, Default)]
struct Block {
    gaps: Vec<Gap>,
    /// Cut-off cells with no other to their left or above, within the block.
    corners: Vec<(i32, i32)>,
}

impl Survey {
    /// Catches up with a level: as [`update`](Self::update) does, or for a side-view level by its [`Hero`]'s jumps. There
    /// it spends about `budget` steps of simulation, keeps its old answers until it is done, and says whether it is.
    ///
    /// # Errors
    /// If the start or the radius is out of range.
    pub fn follow(&mut self, draft: &LevelDraft, radius: f64, budget: u64) -> Result<bool, EditError> {
        let grid = &draft.grid;
        Body::Circle(radius).checked().map_err(NavError::from)?;
        let Some(hero) = Hero::of(draft, radius) else { return self.update(grid, draft.start, radius).map(|()| true) };
        let mut view = match self.side_view.take().filter(|view| Hero { feet: hero.feet, ..view.hero } == hero) {
            Some(view) => view,
            None => SideView::new(hero).map_err(NavError::from)?,
        };
        if view.hero != hero || !grid.changes().is_current(&view.cursor) {
            view.restart(hero.feet);
        }
        match grid.changes().since(&mut view.cursor) {
            Dirty::Regions(regions) => regions.for_each(|region| self.changes.stamp(region)),
            Dirty::Everything => {
                self.reset(grid.region(), 64);
                self.reach.fill(Reach::Reached);
                self.cursor = Cursor::default();
            }
        }
        if let Some(cells) = view.advance(&mut self.navigator, grid, budget) {
            let differing =
                grid.region().positions().zip(cells.iter().zip(&self.reach)).filter(|(_, (new, old))| new != old);
            self.changes
                .stamp(differing.fold(CellRect::EMPTY, |all, ((x, y), _)| all.union(CellRect::sized(x, y, 1, 1))));
            self.reach = cells;
        }
        Ok(self.side_view.insert(view).is_done)
    }

    /// Catches up with the grid, the start and the radius. Every other method answers as of the last call.
    /// From a start on floor that is too near a wall, the body sets out where the mover would put it, if that is close.
    pub fn update(&mut self, grid: &Grid, start: Vec2, radius: f64) -> Result<(), EditError> {
        // A bad start or radius is refused before anything changes.
        self.navigator.reach(grid, start, radius, CellRect::EMPTY)?;
        self.side_view = None;
        let beside = grid.is_open(start).then(|| grid.nearest_place(start, Body::Circle(radius), 2.0 * radius));
        let start = beside.flatten().unwrap_or(start);
        let mut cursor = std::mem::take(&mut self.cursor);
        let (mut stale, mut everything) = (BlockSet::new(), radius != self.radius);
        // A gap is up to a body's width across, and beyond that lie cells whose room the edit cannot have changed.
        let margin = (2.0 * radius / grid.cell_size().x.min(grid.cell_size().y)) as i32 + 3;
        match grid.changes().since(&mut cursor) {
            Dirty::Everything => everything = true,
            Dirty::Regions(regions) => {
                let mut previous = Region::EMPTY;
                for region in regions {
                    self.changes.stamp(region);
                    let near = self.blocks_near(region, margin);
                    let seen = std::mem::replace(&mut previous, near);
                    let fresh = near.positions().filter(|&(x, y)| !seen.contains(x, y));
                    stale.extend(fresh.map(|(x, y)| self.block_index(x, y)));
                }
            }
        }
        let old_start = std::mem::replace(&mut self.start, start);
        self.radius = radius;
        if everything {
            self.reset(grid.region(), margin.max(8));
            stale = (0..self.blocks.len()).collect();
        }
        for strip in self.strips(&stale) {
            self.find_gaps(grid, strip)?;
        }
        if start != old_start {
            for (column, row) in [old_start, start].map(|place| grid.cell_at(place)) {
                let near = self.blocks_near(CellRect::sized(column, row, 1, 1), margin);
                stale.extend(near.positions().map(|(x, y)| self.block_index(x, y)));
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
            let room = grid.nearest_place(grid.cell_center(x, y), Body::Circle(self.radius), grid.cell_size().length());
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
    fn spread(&mut self, grid: &Grid, mut seen: BlockSet) -> Result<(), EditError> {
        let mut waiting = self.strips(&seen);
        while !waiting.is_empty() {
            let mut next = BlockSet::new();
            for strip in waiting {
                for flipped in self.find_reach(grid, strip)? {
                    let around = flipped.grown(1).intersection(self.block_bounds()).positions();
                    next.extend(around.map(|(x, y)| self.block_index(x, y)).filter(|&block| seen.insert(block)));
                }
            }
            waiting = self.strips(&next);
        }
        Ok(())
    }

    /// Joins neighbours in a row. Each question to the navigator has a fixed cost, which they then share.
    fn strips(&self, blocks: &BlockSet) -> Vec<Region<Blocks>> {
        let (width, mut strips) = (self.block_bounds().width() as usize, Vec::<Region<Blocks>>::new());
        for block in blocks {
            let (x, y) = ((block % width) as i32, (block / width) as i32);
            match strips.last_mut() {
                Some(strip) if (strip.x1, strip.y0) == (x, y) => strip.x1 += 1,
                _ => strips.push(Region::sized(x, y, 1, 1)),
            }
        }
        strips
    }

    /// Returns the blocks where a cell went from reached to cut off, or back.
    fn find_reach(&mut self, grid: &Grid, strip: Region<Blocks>) -> Result<Vec<Region<Blocks>>, EditError> {
        let all = self.cells_in(strip);
        let (found, mut flips) = (self.navigator.reach(grid, self.start, self.radius, all)?, Vec::new());
        for (x, y) in strip.positions() {
            let (place, block) = (Region::sized(x, y, 1, 1), self.block_index(x, y));
            let (cells, mut changed, mut flipped) = (self.cells_in(place), CellRect::EMPTY, false);
            let (width, mut corners) = (cells.width() as usize, Vec::new());
            let mut above: &[Reach] = &[];
            for (row, line) in (cells.y0..).zip(found.chunks_exact(all.width() as usize)) {
                let (new, first) = (&line[(cells.x0 - all.x0) as usize..][..width], self.index(cells.x0, row));
                let (mut from, mut to, mut left) = (width, 0, Reach::NoRoom);
                for (offset, (old, &new)) in self.reach[first..].iter_mut().zip(new).enumerate() {
                    if *old != new {
                        flipped |= *old != Reach::NoRoom && new != Reach::NoRoom;
                        (*old, from, to) = (new, from.min(offset), offset + 1);
                    }
                    if new == Reach::CutOff && left != new && above.get(offset) != Some(&new) {
                        corners.push((cells.x0 + offset as i32, row));
                    }
                    left = new;
                }
                changed = changed.union(CellRect::new(cells.x0 + from as i32, row, cells.x0 + to as i32, row + 1));
                above = new;
            }
            keep_if(&mut self.with_corners, block, !corners.is_empty());
            self.blocks[block].corners = corners;
            self.changes.stamp(changed);
            flips.extend(flipped.then_some(place));
        }
        Ok(flips)
    }

    fn find_gaps(&mut self, grid: &Grid, strip: Region<Blocks>) -> Result<(), EditError> {
        let blocks = self.block_index(strip.x0, strip.y0)..self.block_index(strip.x1, strip.y0);
        self.blocks[blocks.clone()].iter_mut().for_each(|block| block.gaps.clear());
        for gap in narrow_gaps(grid, self.radius, self.cells_in(strip))? {
            let block = self.block_index(grid.cell_at(gap.middle()).0 / self.side, strip.y0);
            self.blocks[block].gaps.push(gap);
        }
        blocks.for_each(|block| keep_if(&mut self.with_gaps, block, !self.blocks[block].gaps.is_empty()));
        Ok(())
    }

    fn blocks_near(&self, cells: CellRect, margin: i32) -> Region<Blocks> {
        cells.grown(margin).intersection(self.bounds).blocks(self.side, self.side)
    }

    fn block_bounds(&self) -> Region<Blocks> {
        self.bounds.blocks(self.side, self.side)
    }

    fn cells_in(&self, blocks: Region<Blocks>) -> CellRect {
        blocks.scaled(self.side).intersection(self.bounds)
    }

    fn block_index(&self, x: i32, y: i32) -> usize {
        y as usize * self.bounds.width().div_ceil(self.side as u32) as usize + x as usize
    }

    fn index(&self, x: i32, y: i32) -> usize {
        (y * self.bounds.x1 + x) as usize
    }
}

fn keep_if(set: &mut BlockSet, member: usize, wanted: bool) {
    if wanted {
        set.insert(member);
    } else {
        set.remove(&member);
    }
}
