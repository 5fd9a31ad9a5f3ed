//! Snapshots of a grid, its hash, and its changes as bytes. docs/reference/history.md has the format.

use super::{Cell, Grid, GridError, GridLayout};
use crate::geometry::{CellRect, Cursor, Dirty};
use crate::history::{BytesError, Kind, Plane, Reader, Restored, Visit, Writer, digest};

const CHANGES: Kind = Kind { magic: b"ttang-g", name: "a grid's changes", newest: 1 };

/// A grid's cells at one moment. Snapshots share all the blocks of cells that they have in common.
///
/// ```
/// use ttang::grid::{Cell, Grid, GridLayout};
///
/// let mut grid = Grid::from_rows(&["..#..", "..#.."], GridLayout::square(32.0))?;
/// let (start, mut peer) = (grid.snapshot(), grid.clone());
/// grid.set(2, 0, Cell::Open)?;
/// peer.apply_changes(&grid.changes_since(&start)?)?;
/// assert_eq!(peer.hash(), grid.hash());
///
/// grid.restore(&start)?;
/// assert_eq!(grid.get(2, 0), Cell::Blocked);
/// # Ok::<(), ttang::grid::GridError>(())
/// ```
#[derive(Clone, Debug)]
pub struct GridSnapshot {
    /// A hash of the size and the layout.
    shape: u64,
    cells: Plane,
}

/// The cells as they were at the cursor.
#[derive(Debug, Default)]
pub(super) struct Latest {
    cells: Plane,
    cursor: Cursor,
}

impl GridSnapshot {
    /// What [`Grid::hash`] was.
    pub fn hash(&self) -> u64 {
        digest::of_words(&[self.shape, self.cells.hash()])
    }
}

impl Grid {
    /// Remembers the present, for [`restore`](Self::restore) and [`changes_since`](Self::changes_since). The first
    /// snapshot or hash reads every cell, and later ones only what has changed.
    pub fn snapshot(&self) -> GridSnapshot {
        let Latest { cells, cursor } = &mut *self.latest.lock();
        let read = |region: CellRect, visit: &mut Visit| {
            for row in region.y0..region.y1 {
                let run = (region.x0..region.x1).zip(&self.row(row as u32)[region.x0 as usize..]);
                run.filter(|(_, cell)| **cell != Cell::Open).for_each(|(column, &cell)| visit(column, row, cell as u32));
            }
        };
        match self.changes().since(cursor) {
            Dirty::Everything => cells.refresh(self.region(), &read),
            Dirty::Regions(regions) => regions.for_each(|region| cells.refresh(region, &read)),
        }
        let GridLayout { cell_size, origin } = self.layout();
        let numbers = [self.columns().into(), self.rows().into(), cell_size.x, cell_size.y, origin.x, origin.y];
        GridSnapshot { shape: digest::of_words(&numbers.map(digest::bits)), cells: cells.clone() }
    }

    /// Goes back, or forward, to a snapshot of this or another grid of the same size and layout. It costs what differs,
    /// and readers of [`changes`](Self::changes) see it as an edit of just that.
    pub fn restore(&mut self, snapshot: &GridSnapshot) -> Result<Restored, GridError> {
        let (present, mut restored) = (self.snapshot(), Restored::default());
        if present.shape != snapshot.shape {
            return Err(GridError::OtherGrid);
        }
        snapshot.cells.differences(&present.cells, &mut |region, cells| {
            let mut cells = cells.iter().inspect(|&&(column, row, _)| restored.add(CellRect::sized(column, row, 1, 1), 1)).peekable();
            self.paint(region, |column, row, old| {
                cells.next_if(|cell| (cell.0, cell.1) == (column, row)).and_then(|cell| cell_of(cell.2)).unwrap_or(old)
            });
        });
        let Latest { cells, cursor } = &mut *self.latest.lock();
        cells.clone_from(&snapshot.cells);
        self.changes().edits_since(cursor);
        Ok(restored)
    }

    /// A hash of the size, the layout and the cells, however they came to be. It is the same on every platform.
    pub fn hash(&self) -> u64 {
        self.snapshot().hash()
    }

    /// What has changed since a snapshot, for [`apply_changes`](Self::apply_changes) on a grid that is still as the
    /// snapshot was.
    pub fn changes_since(&self, snapshot: &GridSnapshot) -> Result<Vec<u8>, GridError> {
        let present = self.snapshot();
        if present.shape != snapshot.shape {
            return Err(GridError::OtherGrid);
        }
        let mut writer = Writer::new(&CHANGES, 1);
        writer.word(snapshot.hash());
        writer.word(present.hash());
        present.cells.write_changes(&snapshot.cells, &mut writer);
        Ok(writer.finish()?)
    }

    /// Applies what [`changes_since`](Self::changes_since) wrote, after which the two grids have the same hash. After an
    /// error, nothing has changed.
    pub fn apply_changes(&mut self, bytes: &[u8]) -> Result<Restored, GridError> {
        let (mut reader, present) = (Reader::open(bytes, &CHANGES)?, self.snapshot());
        if reader.word()? != present.hash() {
            return Err(GridError::OtherCells);
        }
        let (promised, mut next) = (reader.word()?, present.clone());
        next.cells.read_changes(&mut reader, self.region(), usize::MAX)?;
        let mut are_cells = true;
        next.cells.differences(&present.cells, &mut |_, cells| are_cells &= cells.iter().all(|cell| cell_of(cell.2).is_some()));
        if !(are_cells && reader.is_done() && next.hash() == promised) {
            return Err(BytesError::Damaged.into());
        }
        self.restore(&next)
    }
}

/// A plane holds 0 for an open cell, and the symbol of any other.
fn cell_of(number: u32) -> Option<Cell> {
    match number {
        0 => Some(Cell::Open),
        _ => char::from_u32(number).and_then(Cell::from_symbol).filter(|&cell| cell != Cell::Open),
    }
}
