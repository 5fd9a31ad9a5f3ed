//! A sparse, copy-on-write plane of bits.
//!
//! It has three levels: a flat table of pages of 512 × 512 cells, each of 8 × 8 tiles, each of 64 words. Empty pages, and
//! empty and full tiles, are not stored, so equal cells always have the same form. Pages and tiles are shared by
//! reference count: a clone copies only the table, and an edit only the pages and tiles that it touches.

mod page;
mod sharing;
mod tally;

use std::sync::Arc;

use self::page::Page;
pub(super) use self::tally::Tally;
use super::TerrainError;
use crate::geometry::{CellRect, bits};
use crate::history::digest;

/// One bit a cell, in tiles of 64 × 64. Uniform tiles are not stored, and a clone shares every tile until it changes.
#[derive(Clone, Debug)]
pub struct Mask {
    width: u32,
    height: u32,
    pages_across: u32,
    /// Row by row. A page with no cell set is `None`.
    pages: Vec<Option<Arc<Page>>>,
}

/// 64 × 64 cells of a [`Mask`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaskTile<'a> {
    /// No cell is set.
    Empty,
    /// Every cell is set. A tile that reaches past the mask's edge is never full.
    Full,
    /// Some cells are set and some are not. Bit `i` of a row is the tile's column `i`.
    Mixed(&'a [u64; 64]),
}

static EMPTY_ROWS: [u64; 64] = [0; 64];
static FULL_ROWS: [u64; 64] = [u64::MAX; 64];

impl<'a> MaskTile<'a> {
    /// The rows from the top, whatever the kind of tile.
    #[inline(always)]
    pub fn rows(self) -> &'a [u64; 64] {
        match self {
            Self::Empty => &EMPTY_ROWS,
            Self::Full => &FULL_ROWS,
            Self::Mixed(rows) => rows,
        }
    }

    /// The rows, unless it is empty.
    #[inline]
    pub(super) fn occupied(self) -> Option<&'a [u64; 64]> {
        (!matches!(self, Self::Empty)).then(|| self.rows())
    }
}

impl Mask {
    /// The most cells along either side.
    pub const MAX_SIDE: u32 = 32_768;

    /// A mask with no cell set.
    pub fn new(width: u32, height: u32) -> Result<Self, TerrainError> {
        if ![width, height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(TerrainError::Size { width, height });
        }
        let pages_across = width.div_ceil(512);
        Ok(Self { width, height, pages_across, pages: vec![None; (pages_across * height.div_ceil(512)) as usize] })
    }

    /// Reads one byte a cell, row by row from the top. Any byte but 0 sets its cell.
    pub fn from_bytes(width: u32, height: u32, bytes: &[u8]) -> Result<Self, TerrainError> {
        let mut mask = Self::new(width, height)?;
        if bytes.len() != width as usize * height as usize {
            return Err(TerrainError::Length { width, height, bytes: bytes.len() });
        }
        mask.fill_rows(&mut |y, cells| cells.copy_from_slice(&bytes[y as usize * cells.len()..][..cells.len()]));
        Ok(mask)
    }

    /// One byte for each cell of an area, row by row from the top: 1 where it is set, and otherwise 0.
    pub fn to_bytes(&self, area: CellRect) -> Vec<u8> {
        let mut bytes = vec![0; area.area() as usize];
        for (y, row) in (area.y0..area.y1).zip(bytes.chunks_mut(area.width().max(1) as usize)) {
            for (x, cells) in (area.x0..area.x1).step_by(64).zip(row.chunks_mut(64)) {
                let word = self.word(x, y);
                let (eights, rest) = cells.as_chunks_mut();
                let mut from = (0..8).map(|eight| bits::unpack(word >> (8 * eight)));
                eights.iter_mut().zip(&mut from).for_each(|(cells, unpacked)| *cells = unpacked);
                rest.iter_mut().zip(from.next().unwrap_or_default()).for_each(|(cell, unpacked)| *cell = unpacked);
            }
        }
        bytes
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Every cell.
    #[inline]
    pub fn bounds(&self) -> CellRect {
        CellRect::new(0, 0, self.width as i32, self.height as i32)
    }

    /// Every tile.
    #[inline]
    pub fn tile_bounds(&self) -> CellRect {
        CellRect::new(0, 0, self.width.div_ceil(64) as i32, self.height.div_ceil(64) as i32)
    }

    /// Whether the cell is set. None outside is.
    #[inline]
    pub fn get(&self, x: i32, y: i32) -> bool {
        self.rows(x >> 6, y >> 6)[y as usize & 63] >> (x & 63) & 1 != 0
    }

    /// The 64 cells from (x, y) rightwards, the first in bit 0.
    #[inline]
    pub fn word(&self, x: i32, y: i32) -> u64 {
        let row = |tx| self.rows(tx, y >> 6)[y as usize & 63];
        bits::funnel(row(x >> 6), row((x >> 6) + 1), x as u32)
    }

    /// Fills `words` with the [`word`](Self::word) at (x, y) and those below it.
    pub fn window(&self, x: i32, y: i32, mut words: &mut [u64]) {
        let (mut ty, mut first) = (y >> 6, y as usize & 63);
        while !words.is_empty() {
            let (now, later) = words.split_at_mut(words.len().min(64 - first));
            let (left, right) = (&self.rows(x >> 6, ty)[first..], &self.rows((x >> 6) + 1, ty)[first..]);
            for ((word, &left), &right) in now.iter_mut().zip(left).zip(right) {
                *word = bits::funnel(left, right, x as u32);
            }
            (words, ty, first) = (later, ty + 1, 0);
        }
    }

    /// The tile whose first cell is (64 tx, 64 ty). Those outside are empty.
    #[inline(always)]
    pub fn tile(&self, tx: i32, ty: i32) -> MaskTile<'_> {
        self.page(tx >> 3, ty >> 3).map_or(MaskTile::Empty, |page| page.tile(slot(tx, ty)))
    }

    /// That tile's rows, whatever its kind.
    #[inline(always)]
    pub(super) fn rows(&self, tx: i32, ty: i32) -> &[u64; 64] {
        self.page(tx >> 3, ty >> 3).unwrap_or(&page::EMPTY).rows(slot(tx, ty))
    }

    /// Which of its squares of 8 × 8 cells are not empty, as bit `8 * row + column`, and its rows.
    #[inline(always)]
    pub(super) fn squares(&self, tx: i32, ty: i32) -> (u64, &[u64; 64]) {
        self.page(tx >> 3, ty >> 3).unwrap_or(&page::EMPTY).squares(slot(tx, ty))
    }

    /// Which of the 8 × 8 tiles from (8 px, 8 py) are not empty, as bit `8 * row + column`.
    #[inline(always)]
    pub(super) fn occupied_tiles(&self, px: i32, py: i32) -> u64 {
        self.page(px, py).unwrap_or(&page::EMPTY).occupied
    }

    /// The tiles that are not empty, row by row.
    pub(super) fn occupied(&self) -> impl Iterator<Item = ((i32, i32), &[u64; 64])> {
        self.tile_bounds().positions().filter_map(|(tx, ty)| Some(((tx, ty), self.tile(tx, ty).occupied()?)))
    }

    /// The tiles of `map` that have any of these cells when they are placed at (x, y), with those cells.
    pub(super) fn placed_tiles(&self, x: i32, y: i32, map: CellRect) -> impl Iterator<Item = ((i32, i32), [u64; 64])> {
        tiles_of(self.bounds().translated(x, y).intersection(map)).positions().filter_map(move |(tx, ty)| {
            let mut rows = [0; 64];
            self.window(64 * tx - x, 64 * ty - y, &mut rows);
            (rows != [0; 64]).then_some(((tx, ty), rows))
        })
    }

    /// The first set cell of the first tile that has one.
    pub(super) fn first_cell(&self) -> Option<(i32, i32)> {
        let ((tx, ty), rows) = self.occupied().next()?;
        let (y, row) = (64 * ty..).zip(rows).find(|(_, row)| **row != 0)?;
        Some((64 * tx + row.trailing_zeros() as i32, y))
    }

    /// The value of the mask's cells in `area`, if they all have the same. With no such cells it is `Some(false)`.
    pub fn uniform(&self, area: CellRect) -> Option<bool> {
        let area = area.intersection(self.bounds());
        let value = !area.is_empty() && self.get(area.x0, area.y0);
        let wanted = u64::from(value).wrapping_neg();
        let agrees = |(tx, ty): (i32, i32)| match self.tile(tx, ty) {
            MaskTile::Empty => !value,
            MaskTile::Full => value,
            MaskTile::Mixed(rows) => {
                let rows = &rows[(area.y0 - 64 * ty).max(0) as usize..(area.y1 - 64 * ty).min(64) as usize];
                let differing = rows.iter().fold(0, |differing, row| differing | row ^ wanted);
                differing & bits::run(area.x0 - 64 * tx, area.x1 - 64 * tx) == 0
            }
        };
        tiles_of(area).positions().all(agrees).then_some(value)
    }

    /// Covers the set cells in `area`, and lies in it.
    pub(super) fn extent(&self, area: CellRect) -> CellRect {
        let mut extent = CellRect::EMPTY;
        for (tx, ty) in tiles_of(area.intersection(self.bounds())).positions() {
            if let Some(rows) = self.tile(tx, ty).occupied() {
                extent = extent.union(Tally::extent(rows, 64 * tx, 64 * ty).intersection(area));
            }
        }
        extent
    }

    /// Whether no cell is set.
    pub fn is_empty(&self) -> bool {
        self.pages.iter().all(Option::is_none)
    }

    /// The number of cells that are set.
    pub fn count(&self) -> u32 {
        self.pages.iter().flatten().map(|page| page.count()).sum()
    }

    /// The bytes that it holds, with what it shares with clones counted in full.
    pub fn memory(&self) -> usize {
        self.memory_beside(&[])
    }

    /// Sets or clears one cell. A cell outside is ignored.
    pub fn set(&mut self, x: i32, y: i32, value: bool) {
        if self.bounds().contains(x, y) {
            self.change(x >> 6, y, &mut [1 << (x & 63)], value);
        }
    }

    /// Replaces a tile. Cells outside the mask are ignored.
    pub fn set_tile(&mut self, tx: i32, ty: i32, rows: &[u64; 64]) {
        if !self.tile_bounds().contains(tx, ty) {
            return;
        }
        let (columns, mut flips, mut gain) = (bits::run(0, self.width as i32 - 64 * tx), [0; 64], 0);
        let old = self.tile(tx, ty).rows();
        for ((flip, old), new) in flips.iter_mut().zip(old).zip(rows).take((self.height as i32 - 64 * ty) as usize) {
            *flip = old ^ new & columns;
            gain += (new & columns).count_ones() as i32 - old.count_ones() as i32;
        }
        if flips.iter().any(|&flip| flip != 0) {
            self.flip(tx, 64 * ty, &flips, gain);
        }
    }

    /// Gives `value` to the cells in `words`: rows from `y` down, within the mask and within one tile of the column
    /// `tx`. Leaves in `words` only those that had the other value, and returns them.
    #[inline(always)]
    pub(super) fn change(&mut self, tx: i32, y: i32, words: &mut [u64], value: bool) -> Tally {
        let changed = Tally::keep(words, &self.rows(tx, y >> 6)[y as usize & 63..], !value);
        if changed.count > 0 {
            self.flip(tx, y, words, if value { changed.count as i32 } else { -(changed.count as i32) });
        }
        changed
    }

    /// As [`change`](Self::change), but it leaves the words alone.
    pub(super) fn assign(&mut self, tx: i32, y: i32, words: &[u64], value: bool) {
        let copy = &mut [0; 64][..words.len()];
        copy.copy_from_slice(words);
        self.change(tx, y, copy, value);
    }

    /// Replaces every cell. `read` writes the bytes of each row in turn, where any but 0 sets a cell.
    pub(super) fn fill_rows(&mut self, read: &mut dyn FnMut(u32, &mut [u8])) {
        let across = self.width.div_ceil(64) as usize;
        let (mut cells, mut band) = (vec![0; 64 * across], vec![[0; 64]; across]);
        for y in 0..self.height {
            read(y, &mut cells[..self.width as usize]);
            for (tile, cells) in band.iter_mut().zip(cells.as_chunks::<64>().0) {
                tile[y as usize & 63] = bits::pack(cells);
            }
            if y % 64 == 63 || y + 1 == self.height {
                (0..).zip(&band).for_each(|(tx, rows)| self.set_tile(tx, y as i32 >> 6, rows));
            }
        }
    }

    /// As [`window`](Self::window), but a cell outside repeats the nearest one inside. Some column must be inside.
    pub(super) fn window_clamped(&self, x: i32, y: i32, words: &mut [u64]) {
        self.window(x, y, words);
        let (right, bottom) = (self.width as i32 - x, self.height as i32 - 1);
        for (row, word) in (y..).zip(words) {
            if row < 0 || row > bottom {
                *word = self.word(x, row.clamp(0, bottom));
            }
            if x < 0 && *word >> -x & 1 != 0 {
                *word |= bits::run(0, -x);
            }
            if right < 64 && *word >> (right - 1) & 1 != 0 {
                *word |= bits::run(right, 64);
            }
        }
    }

    /// A mask of the same size with no cell set.
    pub(super) fn blank(&self) -> Self {
        Self { pages: vec![None; self.pages.len()], ..*self }
    }

    /// Depends on the cells alone, and is 0 if none is set. Only tiles changed since the last call are read.
    pub(super) fn hash(&self) -> u64 {
        digest::sum(self.pages.iter().enumerate().filter_map(|(index, page)| Some((index, page.as_ref()?.hash()))))
    }

    /// Inverts the cells in `flips`, which are as for [`change`](Self::change), and which add `gain` to the count.
    #[inline]
    pub(super) fn flip(&mut self, tx: i32, y: i32, flips: &[u64], gain: i32) {
        let stored = &mut self.pages[(y >> 9) as usize * self.pages_across as usize + (tx >> 3) as usize];
        let page = Arc::make_mut(stored.get_or_insert_with(|| Arc::new(page::EMPTY.clone())));
        page.flip(slot(tx, y >> 6), y as usize & 63, flips, gain);
        if page.occupied == 0 {
            *stored = None;
        }
    }

    #[inline(always)]
    fn page(&self, px: i32, py: i32) -> Option<&Page> {
        if px as u32 >= self.pages_across || py as u32 >= Self::MAX_SIDE {
            return None;
        }
        self.pages.get(py as usize * self.pages_across as usize + px as usize)?.as_deref()
    }
}

/// The tiles that hold these cells.
#[inline]
pub(super) fn tiles_of(cells: CellRect) -> CellRect {
    cells.blocks(64, 64)
}

#[inline(always)]
fn slot(tx: i32, ty: i32) -> usize {
    ((ty & 7) << 3 | tx & 7) as usize
}

#[inline]
fn is_shared<T>(one: &Option<Arc<T>>, other: &Option<Arc<T>>) -> bool {
    let address = |stored: &Option<Arc<T>>| stored.as_ref().map_or(std::ptr::null(), Arc::as_ptr);
    address(one) == address(other)
}
