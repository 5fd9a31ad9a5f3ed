//! Snapshots of a grid, its hash, and its changes as bytes. docs/reference/history.md has the format.

use super::{Cell, CellKind, Grid, GridError, GridLayout};
use crate::geometry::{CellRect, Cursor, Dirty};
use crate::history::{BytesError, Kind, Plane, Reader, Restored, Visit, Writer, digest};
use crate::query::Edges;

const CHANGES: Kind = Kind { magic: b"ttang-g", name: "a grid's changes", newest: 1 };

/// A grid's cells and edges at one moment. Snapshots share all the blocks of cells that they have in common.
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
    /// A hash of the size, the layout and the legend.
    shape: u64,
    edges: Edges,
    /// 0 for `.`, and otherwise the symbol.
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
        digest::of_words(&[self.shape, bits_of(self.edges).into(), self.cells.hash()])
    }
}

impl Grid {
    /// Remembers the present, for [`restore`](Self::restore) and [`changes_since`](Self::changes_since). The first
    /// snapshot or hash reads every cell, and later ones only what has changed.
    pub fn snapshot(&self) -> GridSnapshot {
        let Latest { cells, cursor } = &mut *self.latest.lock();
        let read = |region: CellRect, visit: &mut Visit| {
            for row in region.y0..region.y1 {
                let run =
                    (region.x0..region.x1).zip(&self.symbols()[(row * self.columns() as i32 + region.x0) as usize..]);
                run.filter(|(_, symbol)| **symbol != b'.')
                    .for_each(|(column, &symbol)| visit(column, row, symbol.into()));
            }
        };
        match self.changes().since(cursor) {
            Dirty::Everything => cells.refresh(self.region(), &read),
            Dirty::Regions(regions) => regions.for_each(|region| cells.refresh(region, &read)),
        }
        GridSnapshot { shape: self.shape(), edges: self.edges(), cells: cells.clone() }
    }

    /// Goes back, or forward, to a snapshot of this or another grid of the same size, layout and legend. It costs what differs,
    /// and readers of [`changes`](Self::changes) see it as an edit of just that.
    pub fn restore(&mut self, snapshot: &GridSnapshot) -> Result<Restored, GridError> {
        let (present, mut restored) = (self.snapshot(), Restored::default());
        if present.shape != snapshot.shape {
            return Err(GridError::OtherGrid);
        }
        snapshot.cells.differences(&present.cells, &mut |region, cells| {
            for &(column, row, number) in cells {
                let (symbol, wall) = self.symbol_for(number).expect("grids of one shape have one legend");
                self.write(column, row, wall);
                self.write_symbol(column, row, symbol);
            }
            self.changes.stamp(region);
            restored.add(region, cells.len());
        });
        self.set_edges(snapshot.edges);
        let Latest { cells, cursor } = &mut *self.latest.lock();
        cells.clone_from(&snapshot.cells);
        self.changes().edits_since(cursor);
        Ok(restored)
    }

    /// A hash of the size, the layout, the legend, the edges and the cells, however they came to be. It is the same on every platform.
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
        writer.numbers(&[bits_of(present.edges)]);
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
        let bits = reader.number()?;
        let [left, right, top, bottom] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
        next.edges = Edges { left, right, top, bottom };
        next.cells.read_changes(&mut reader, self.region(), u32::MAX, usize::MAX)?;
        let mut are_cells = true;
        next.cells.differences(&present.cells, &mut |_, cells| {
            are_cells &= cells.iter().all(|cell| self.symbol_for(cell.2).is_some())
        });
        if !(are_cells && reader.is_done() && next.hash() == promised) {
            return Err(BytesError::Damaged.into());
        }
        self.restore(&next)
    }

    fn shape(&self) -> u64 {
        let GridLayout { cell_size, origin } = self.layout();
        let entry = |&(symbol, CellKind { wall, one_way, climb, cost, see_through, opaque })| {
            let flags = u64::from(climb) | u64::from(see_through) << 1 | u64::from(opaque) << 2;
            let side = one_way.map_or(0, |side| side as u64 + 1);
            (symbol as usize, digest::of_words(&[wall as u64, side, flags, digest::bits(cost)]))
        };
        let numbers = [self.columns().into(), self.rows().into(), cell_size.x, cell_size.y, origin.x, origin.y];
        digest::term(
            digest::sum(self.legend().entries().iter().map(entry)),
            digest::of_words(&numbers.map(digest::bits)),
        )
    }

    /// The symbol that a number of a snapshot's plane stands for, and its wall.
    fn symbol_for(&self, number: u32) -> Option<(u8, Cell)> {
        let symbol = if number == 0 { b'.' } else { u8::try_from(number).ok().filter(|&symbol| symbol != b'.')? };
        Some((symbol, self.legend().kind(symbol.into())?.wall))
    }
}

fn bits_of(Edges { left, right, top, bottom }: Edges) -> u32 {
    u32::from(left) | u32::from(right) << 1 | u32::from(top) << 2 | u32::from(bottom) << 3
}
