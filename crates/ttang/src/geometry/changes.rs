use std::sync::{Arc, Weak};

use super::Region;

/// How many edits a reader may fall behind and still be told each one's own region.
const EXACT: usize = 1024;

/// What a repair costs for each region besides its area, in units of area, and how many regions go uncharged.
const OVERHEAD: u64 = 128;
const UNCHARGED: usize = 8;

/// What edits touched. An edit stamps its region, and each reader keeps a [`Cursor`] of its own.
///
/// Stamping takes constant time and memory is bounded: the oldest regions are merged. A reader may be told of more than
/// changed, and never of less.
#[derive(Debug, Default)]
pub struct ChangeLog<Unit> {
    identity: Arc<()>,
    revision: u64,
    /// Each region with the revision that its last edit produced, oldest first.
    stamps: Vec<(u64, Region<Unit>)>,
}

/// One reader's place in a [`ChangeLog`]. A new cursor has seen nothing.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    identity: Weak<()>,
    revision: u64,
}

/// The dirty regions: what a reader has not seen yet.
#[derive(Clone, Debug)]
pub enum Dirty<Regions> {
    /// This is the reader's first look at this log, so nothing that it holds can be trusted.
    Everything,
    /// The regions edited since the last look, oldest first. They may overlap, and there may be none.
    Regions(Regions),
}

impl<Unit: Copy> ChangeLog<Unit> {
    /// Records an edit. An empty region is no edit.
    #[inline]
    pub fn stamp(&mut self, region: Region<Unit>) {
        if region.is_empty() {
            return;
        }
        if self.stamps.len() == 2 * EXACT {
            self.merge_oldest();
        }
        self.revision += 1;
        self.stamps.push((self.revision, region));
    }

    /// The number of edits so far.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether the cursor has seen every edit of this log.
    #[inline]
    pub fn is_current(&self, cursor: &Cursor) -> bool {
        cursor.revision == self.revision && self.issued(cursor)
    }

    /// What to repair since the cursor last looked. The cursor moves to the present.
    ///
    /// Where the regions would cost more one by one than the box round them all, that box is given instead. So they
    /// never add up to more than the whole, and catching up is no dearer than starting again.
    pub fn since(&self, cursor: &mut Cursor) -> Dirty<impl Iterator<Item = Region<Unit>> + Clone + use<'_, Unit>> {
        self.read(cursor, 0)
    }

    /// The same, but with each edit's own region for a reader that is at most 1,024 edits behind.
    pub fn edits_since(
        &self,
        cursor: &mut Cursor,
    ) -> Dirty<impl Iterator<Item = Region<Unit>> + Clone + use<'_, Unit>> {
        self.read(cursor, EXACT as u64)
    }

    /// Up to `exact` edits are given as they are.
    fn read(
        &self,
        cursor: &mut Cursor,
        exact: u64,
    ) -> Dirty<impl Iterator<Item = Region<Unit>> + Clone + use<'_, Unit>> {
        let seen = std::mem::replace(&mut cursor.revision, self.revision);
        if !self.issued(cursor) {
            cursor.identity = Arc::downgrade(&self.identity);
            return Dirty::Everything;
        }
        let first = self.stamps.partition_point(|&(revision, _)| revision <= seen);
        let regions = self.stamps[first..].iter().map(|&(_, region)| region);
        let whole = if self.revision - seen > exact { cheaper_whole(regions.clone()) } else { None };
        Dirty::Regions(regions.take(if whole.is_some() { 0 } else { usize::MAX }).chain(whole))
    }

    /// The cursor's `Weak` keeps the address from being reused, so equal addresses mean the same log.
    #[inline]
    fn issued(&self, cursor: &Cursor) -> bool {
        std::ptr::eq(cursor.identity.as_ptr(), Arc::as_ptr(&self.identity))
    }

    #[cold]
    fn merge_oldest(&mut self) {
        for pair in 0..EXACT / 2 {
            let ((_, older), (revision, newer)) = (self.stamps[2 * pair], self.stamps[2 * pair + 1]);
            self.stamps[pair] = (revision, older.union(newer));
        }
        self.stamps.drain(EXACT / 2..EXACT);
    }
}

/// A copy goes its own way, so it is a new log to every reader.
impl<Unit> Clone for ChangeLog<Unit> {
    fn clone(&self) -> Self {
        Self { identity: Arc::new(()), revision: 0, stamps: Vec::new() }
    }
}

/// The box round the regions, if repairing it costs less than repairing each of them.
pub(crate) fn cheaper_whole<Unit: Copy>(regions: impl ExactSizeIterator<Item = Region<Unit>>) -> Option<Region<Unit>> {
    let overhead = regions.len().saturating_sub(UNCHARGED) as u64 * OVERHEAD;
    let (whole, cost) = regions.fold((Region::EMPTY, overhead), |(whole, cost), region| {
        (whole.union(region), cost.saturating_add(region.area()))
    });
    (whole.area() < cost).then_some(whole)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{CellRect, Cells};

    fn read(log: &ChangeLog<Cells>, cursor: &mut Cursor) -> Option<Vec<CellRect>> {
        match log.edits_since(cursor) {
            Dirty::Everything => None,
            Dirty::Regions(regions) => Some(regions.collect()),
        }
    }

    #[test]
    fn readers_keep_their_own_places() {
        let (mut log, mut first, mut second) = (ChangeLog::default(), Cursor::default(), Cursor::default());
        assert_eq!((read(&log, &mut first), read(&log, &mut second)), (None, None));
        let edit = CellRect::sized(3, 4, 5, 6);
        log.stamp(edit);
        assert_eq!(read(&log, &mut first), Some(vec![edit]));
        assert_eq!(read(&log, &mut first), Some(vec![]));
        assert_eq!(read(&log, &mut second), Some(vec![edit]));
        assert_eq!(read(&log.clone(), &mut second), None);
    }

    #[test]
    fn a_reader_far_behind_misses_nothing_and_memory_is_bounded() {
        let edit = |index: i32| CellRect::sized(index * 37 % 1000, index * 91 % 700, 1, 1);
        for behind in [1, 1024, 1025, 3000, 9000] {
            let (mut log, mut cursor) = (ChangeLog::default(), Cursor::default());
            (0..5000).for_each(|index| log.stamp(edit(index)));
            read(&log, &mut cursor);
            let missed: Vec<_> = (5000..5000 + behind).map(edit).collect();
            missed.iter().for_each(|&region| log.stamp(region));
            let dirty = read(&log, &mut cursor).unwrap();
            assert!(missed.iter().all(|edit| dirty.iter().any(|region| region.contains(edit.x0, edit.y0))));
            assert!(missed.len() > EXACT || dirty == missed);
            assert!(log.stamps.len() <= 2 * EXACT);
        }
    }

    #[test]
    fn repairs_cover_every_edit_and_never_add_up_to_more_than_the_whole() {
        let mut seed = 1u64;
        let mut random = |below: u32| {
            seed = seed * 48271 % 0x7fff_ffff;
            seed as u32 % below
        };
        for _ in 0..200 {
            let (side, largest, count) = (16 << random(7), 1 << random(9), 1 + random(6000) / (1 + random(40)));
            let (mut log, mut cursor) = (ChangeLog::<Cells>::default(), Cursor::default());
            log.since(&mut cursor);
            let mut edit =
                |_| CellRect::sized(random(side) as i32, random(side) as i32, 1 + random(largest), 1 + random(largest));
            let edits: Vec<_> = (0..count).map(&mut edit).collect();
            edits.iter().for_each(|&edit| log.stamp(edit));
            let Dirty::Regions(regions) = log.since(&mut cursor) else { panic!("the cursor had looked") };
            let regions: Vec<_> = regions.collect();
            let whole = edits.iter().fold(CellRect::EMPTY, |whole, &edit| whole.union(edit));
            assert!(regions.iter().map(|region| region.area()).sum::<u64>() <= whole.area());
            assert!(edits.iter().all(|&edit| regions.iter().any(|region| region.intersection(edit) == edit)));
        }
    }
}
