use std::sync::{Arc, Weak};

use super::Region;

/// How many edits a reader may fall behind and still be told each one's own region.
const EXACT: usize = 1024;

/// What edits touched. An edit stamps its region, and each reader keeps a [`Cursor`] of its own.
///
/// Stamping takes constant time and memory is bounded: the oldest regions are merged, so a reader that is more than
/// 1,024 edits behind may be told of more than changed, and never of less.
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

/// What a reader has not seen yet.
#[derive(Clone, Debug)]
pub enum News<Regions> {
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

    /// What changed since the cursor last looked. The cursor moves to the present.
    pub fn since(&self, cursor: &mut Cursor) -> News<impl Iterator<Item = Region<Unit>> + Clone + use<'_, Unit>> {
        let seen = std::mem::replace(&mut cursor.revision, self.revision);
        if !self.issued(cursor) {
            cursor.identity = Arc::downgrade(&self.identity);
            return News::Everything;
        }
        let first = self.stamps.partition_point(|&(revision, _)| revision <= seen);
        News::Regions(self.stamps[first..].iter().map(|&(_, region)| region))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{CellRect, Cells};

    fn read(log: &ChangeLog<Cells>, cursor: &mut Cursor) -> Option<Vec<CellRect>> {
        match log.since(cursor) {
            News::Everything => None,
            News::Regions(regions) => Some(regions.collect()),
        }
    }

    #[test]
    fn readers_keep_their_own_news() {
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
            let news = read(&log, &mut cursor).unwrap();
            assert!(missed.iter().all(|edit| news.iter().any(|region| region.contains(edit.x0, edit.y0))));
            assert!(missed.len() > EXACT || news == missed);
            assert!(log.stamps.len() <= 2 * EXACT);
        }
    }
}
