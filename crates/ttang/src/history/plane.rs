//! An endless plane of numbers in copy-on-write blocks: the form in which snapshots hold cells.
//!
//! A grid or a layer keeps its cells in whatever form its queries need. From its first snapshot or hash, it also keeps
//! a plane, and brings that up to date from its change log. So edits cost nothing more, and a snapshot costs what has
//! changed since the last.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::BytesError::{self, Damaged};
use super::trie::{Key, Trie};
use super::{Reader, Writer};
use crate::geometry::{CellRect, Cells};

const SIDE: i32 = 16;
const AREA: usize = (SIDE * SIDE) as usize;
/// A region of more blocks than this may be nearly empty, so only the blocks that hold something are read.
const MOST_DENSE: u64 = 64;

/// Takes a cell's column, row and number.
pub(crate) type Visit<'a> = dyn FnMut(i32, i32, u32) + 'a;

/// A cell's column, row and number.
type Numbered = (i32, i32, u32);

/// The numbers of one block, row by row.
type Block = [u32; AREA];

/// A block is stored as nothing if all its numbers are 0, as a byte each if all are below 256, and otherwise as four.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plane(Trie);

/// What a restore changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Restored {
    /// The number of cells that changed, on all layers.
    pub cells: u64,
    /// Covers those cells.
    pub region: CellRect,
}

/// What a ground keeps for its snapshots, which calls that only read the ground may bring up to date.
#[derive(Debug, Default)]
pub(crate) struct Kept<T>(Mutex<T>);

impl Plane {
    pub fn hash(&self) -> u64 {
        self.0.hash()
    }

    pub fn block_count(&self) -> usize {
        self.0.len()
    }

    pub fn get(&self, column: i32, row: i32) -> u32 {
        let (bytes, index) = (self.0.get((column.div_euclid(SIDE), row.div_euclid(SIDE))), index(column, row));
        match bytes.len() {
            AREA => bytes[index].into(),
            _ => bytes.as_chunks().0.get(index).map_or(0, |&four| u32::from_le_bytes(four)),
        }
    }

    /// Reads a region again. `read` visits the cells of a rectangle, and may skip those that hold 0.
    pub fn refresh(&mut self, region: CellRect, read: &dyn Fn(CellRect, &mut Visit)) {
        let blocks = region.blocks::<Cells>(SIDE, SIDE);
        if blocks.area() <= MOST_DENSE {
            return blocks.positions().for_each(|key| self.refresh_block(key, region, read));
        }
        let mut keys = self.0.keys();
        keys.retain(|&(x, y)| blocks.contains(x, y));
        read(region, &mut |column, row, _| {
            let key = (column.div_euclid(SIDE), row.div_euclid(SIDE));
            if keys.last() != Some(&key) {
                keys.push(key);
            }
        });
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter().for_each(|key| self.refresh_block(key, region, read));
    }

    /// For each block that differs from `old`, gives the cells that do, with their new numbers, and the box round them.
    pub fn differences(&self, old: &Self, report: &mut dyn FnMut(CellRect, &[Numbered])) {
        let mut cells = Vec::new();
        self.0.differences(&old.0, &mut |key, new, old| {
            let (new, old, block, mut region) = (unpack(new), unpack(old), cells_of(key), CellRect::EMPTY);
            cells.clear();
            let rows = new.as_chunks::<{ SIDE as usize }>().0.iter().zip(old.as_chunks::<{ SIDE as usize }>().0);
            for (row, (new, old)) in (block.y0..).zip(rows).filter(|(_, (new, old))| new != old) {
                for (column, (&value, _)) in (block.x0..).zip(new.iter().zip(old)).filter(|(_, (new, old))| new != old)
                {
                    cells.push((column, row, value));
                    region = region.union(CellRect::sized(column, row, 1, 1));
                }
            }
            report(region, &cells);
        });
    }

    /// Covers the cells that do not hold 0. It reads them all.
    pub fn bounds(&self) -> CellRect {
        let mut bounds = CellRect::EMPTY;
        self.differences(&Self::default(), &mut |region, _| bounds = bounds.union(region));
        bounds
    }

    /// For each block that differs: its number of runs, its column and row, and for each run the cells skipped before it,
    /// its length and its number. Then a 0.
    pub fn write_changes(&self, old: &Self, writer: &mut Writer) {
        self.differences(old, &mut |region, cells| {
            let runs = cells.chunk_by(|a, b| index(a.0, a.1) + 1 == index(b.0, b.1) && a.2 == b.2);
            writer.numbers(&[runs.clone().count() as u32]);
            writer.signed(&[region.x0.div_euclid(SIDE), region.y0.div_euclid(SIDE)]);
            runs.fold(0, |end, run| {
                let (column, row, value) = run[0];
                writer.numbers(&[(index(column, row) - end) as u32, run.len() as u32, value]);
                index(column, row) + run.len()
            });
        });
        writer.numbers(&[0]);
    }

    /// Applies what [`write_changes`](Self::write_changes) wrote. Only cells in `allowed` may hold anything but 0, none
    /// more than `most_number`, and the plane may not come to have more than `most_blocks`.
    pub fn read_changes(
        &mut self,
        reader: &mut Reader,
        allowed: CellRect,
        most_number: u32,
        most_blocks: usize,
    ) -> Result<(), BytesError> {
        while let runs @ 1.. = reader.number()? {
            let key = (reader.signed()?, reader.signed()?);
            let (mut block, cells, mut end) = (unpack(self.0.get(key)), cells_of(key), 0usize);
            for _ in 0..runs {
                let start = end.saturating_add(reader.number()? as usize);
                end = start.saturating_add(reader.number()? as usize);
                block.get_mut(start..end).ok_or(Damaged)?.fill(reader.number()?);
            }
            let is_allowed = |((column, row), value): ((i32, i32), u32)| {
                value == 0 || (value <= most_number && allowed.contains(column, row))
            };
            if cells.area() != AREA as u64 || !cells.positions().zip(block).all(is_allowed) {
                return Err(Damaged);
            }
            self.store(key, &block);
            if self.0.len() > most_blocks {
                return Err(BytesError::Memory);
            }
        }
        Ok(())
    }

    fn refresh_block(&mut self, key: Key, region: CellRect, read: &dyn Fn(CellRect, &mut Visit)) {
        let (mut block, cells) = (unpack(self.0.get(key)), cells_of(key).intersection(region));
        (cells.y0..cells.y1).for_each(|row| block[index(cells.x0, row)..][..cells.width() as usize].fill(0));
        read(cells, &mut |column, row, value| block[index(column, row)] = value);
        self.store(key, &block);
    }

    fn store(&mut self, key: Key, block: &Block) {
        match block.iter().fold(0, |bits, value| bits | value) {
            0 => self.0.set(key, &[]),
            1..256 => self.0.set(key, &block.map(|value| value as u8)),
            _ => self.0.set(key, block.map(u32::to_le_bytes).as_flattened()),
        }
    }
}

impl Restored {
    pub(crate) fn add(&mut self, region: CellRect, cells: usize) {
        *self = Self { cells: self.cells + cells as u64, region: self.region.union(region) };
    }
}

impl<T> Kept<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A copy of a ground has a change log of its own, so it starts again.
impl<T: Default> Clone for Kept<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

fn unpack(bytes: &[u8]) -> Block {
    let mut block = [0; AREA];
    if bytes.len() == AREA {
        block.iter_mut().zip(bytes).for_each(|(value, &byte)| *value = byte.into());
    } else {
        block.iter_mut().zip(bytes.as_chunks().0).for_each(|(value, &four)| *value = u32::from_le_bytes(four));
    }
    block
}

fn cells_of((x, y): Key) -> CellRect {
    CellRect::sized(x, y, 1, 1).scaled(SIDE)
}

fn index(column: i32, row: i32) -> usize {
    (row.rem_euclid(SIDE) * SIDE + column.rem_euclid(SIDE)) as usize
}
