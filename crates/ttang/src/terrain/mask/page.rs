use std::hint::select_unpredictable;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use wide::u64x2;

use super::{MaskTile, is_shared};
use crate::geometry::bits;
use crate::history::digest;

/// 8 × 8 tiles, numbered row by row.
#[derive(Clone, Debug)]
pub(super) struct Page {
    /// A bit for each tile that is not empty. Such a tile is full unless it has a block.
    pub(super) occupied: u64,
    hash: Memo,
    blocks: [Option<Arc<Block>>; 64],
}

#[derive(Clone, Debug)]
#[repr(C)]
struct Block {
    count: u32,
    hash: Memo,
    /// A bit for each square of 8 × 8 cells that is not empty.
    squares: Memo,
    rows: [u64; 64],
}

/// A lazily computed, cached word.
#[derive(Debug)]
struct Memo(AtomicU64);

/// Marks a memo that is not computed yet. A result that happens to equal it is just recomputed each time.
const UNKNOWN: u64 = 0x2d00_005a;

/// No tile is occupied.
pub(super) static EMPTY: Page = Page { occupied: 0, hash: Memo::new(), blocks: [const { None }; 64] };

/// The blocks that reads use for empty and full tiles, which store none.
static UNIFORM: [Block; 2] = [Block::uniform(0), Block::uniform(u64::MAX)];

impl Page {
    #[inline(always)]
    pub(super) fn tile(&self, slot: usize) -> MaskTile<'_> {
        match &self.blocks[slot] {
            Some(block) => MaskTile::Mixed(&block.rows),
            None if self.occupied >> slot & 1 == 0 => MaskTile::Empty,
            None => MaskTile::Full,
        }
    }

    /// A tile's rows, with no branch on its kind.
    #[inline(always)]
    pub(super) fn rows(&self, slot: usize) -> &[u64; 64] {
        &self.block(slot).rows
    }

    /// Which of a tile's squares are not empty, and its rows.
    #[inline(always)]
    pub(super) fn squares(&self, slot: usize) -> (u64, &[u64; 64]) {
        let block = self.block(slot);
        (block.squares.get_or(|| squares_of(&block.rows)), &block.rows)
    }

    #[inline(always)]
    fn block(&self, slot: usize) -> &Block {
        let (stored, uniform) = (self.blocks[slot].as_deref(), &UNIFORM[(self.occupied >> slot & 1) as usize]);
        select_unpredictable(stored.is_some(), stored, Some(uniform)).unwrap_or(uniform)
    }

    /// Inverts the cells in `flips`, which start at row `first` and change the count of set cells by `gain`.
    #[inline]
    pub(super) fn flip(&mut self, slot: usize, first: usize, flips: &[u64], gain: i32) {
        let was_occupied = self.occupied >> slot & 1;
        let stored = &mut self.blocks[slot];
        let count = stored.as_ref().map_or(4096 * was_occupied as u32, |block| block.count).wrapping_add_signed(gain);
        self.hash = Memo::new();
        self.occupied = self.occupied & !(1 << slot) | u64::from(count > 0) << slot;
        if count == 0 || count == 4096 {
            *stored = None;
            return;
        }
        let uniform = || Arc::new(UNIFORM[was_occupied as usize].clone());
        let block = Arc::make_mut(stored.get_or_insert_with(uniform));
        (block.count, block.hash, block.squares) = (count, Memo::new(), Memo::new());
        let ((pairs, last), (flips, last_flip)) =
            (block.rows[first..][..flips.len()].as_chunks_mut(), flips.as_chunks());
        for (pair, flips) in pairs.iter_mut().zip(flips) {
            *pair = (u64x2::from_array(*pair) ^ u64x2::from_array(*flips)).to_array();
        }
        if let ([row], [flip]) = (last, last_flip) {
            *row ^= flip;
        }
    }

    pub(super) fn count(&self) -> u32 {
        4096 * self.occupied.count_ones() - self.blocks.iter().flatten().map(|block| 4096 - block.count).sum::<u32>()
    }

    pub(super) fn hash(&self) -> u64 {
        self.hash.get_or(|| {
            let of_block = |block: &Block| block.hash.get_or(|| digest::of_words(&block.rows));
            let occupied = bits::ones(self.occupied).map(|slot| slot as usize & 63);
            digest::sum(occupied.map(|slot| (slot, self.blocks[slot].as_deref().map_or(0, of_block))))
        })
    }

    /// A bit for each tile that is not shared with another page.
    pub(super) fn unshared(&self, other: &Self) -> u64 {
        let mut unshared = 0;
        for (ours, theirs) in self.blocks.iter().zip(&other.blocks).rev() {
            unshared = unshared << 1 | u64::from(!is_shared(ours, theirs));
        }
        unshared | self.occupied ^ other.occupied
    }

    pub(super) fn memory_beside<'a>(&self, others: impl Iterator<Item = &'a Self>) -> usize {
        let (counters, mut own) = (2 * size_of::<usize>(), self.unshared(&EMPTY));
        for other in others {
            if std::ptr::eq(self, other) {
                return 0;
            }
            own &= self.unshared(other);
        }
        let blocks = bits::ones(own).filter(|&slot| self.blocks[slot as usize & 63].is_some()).count();
        size_of::<Self>() + counters + blocks * (size_of::<Block>() + counters)
    }
}

impl Block {
    const fn uniform(row: u64) -> Self {
        Self { count: 0, hash: Memo::new(), squares: Memo(AtomicU64::new(row)), rows: [row; 64] }
    }
}

#[cold]
fn squares_of(rows: &[u64; 64]) -> u64 {
    let mut stacks = [0; 8];
    stacks.iter_mut().zip(rows.as_chunks().0).for_each(|(stack, eight)| *stack = bits::stacked(eight));
    bits::pack(bytemuck::cast_ref(&stacks))
}

impl Memo {
    const fn new() -> Self {
        Self(AtomicU64::new(UNKNOWN))
    }

    #[inline(always)]
    fn get_or(&self, compute: impl FnOnce() -> u64) -> u64 {
        let mut word = self.0.load(Relaxed);
        if word == UNKNOWN {
            word = compute();
            self.0.store(word, Relaxed);
        }
        word
    }
}

/// A page or block is cloned only when it is about to be edited, so the clone starts with nothing cached.
impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::new()
    }
}
