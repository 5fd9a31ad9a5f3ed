use std::sync::Arc;

use super::TerrainError;
use crate::geometry::CellRect;

/// One bit a cell, in tiles of 64 × 64. Uniform tiles are not stored, and a clone shares every tile until it changes.
#[derive(Clone, Debug)]
pub struct Mask {
    width: u32,
    height: u32,
    pages_across: u32,
    pages: Vec<Arc<Page>>,
}

/// 64 × 64 cells of a [`Mask`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile<'a> {
    /// No cell is set.
    Empty,
    /// Every cell is set. A tile that reaches past the mask's edge is never full.
    Full,
    /// Some cells are set and some are not. Bit `i` of a row is the tile's column `i`.
    Mixed(&'a [u64; 64]),
}

/// 8 × 8 tiles. Bit `8 * row + column` of each summary stands for a tile.
#[derive(Clone, Debug)]
struct Page {
    occupied: u64,
    blocks: [Option<Arc<Block>>; 64],
}

#[derive(Clone, Debug)]
struct Block {
    count: u32,
    rows: [u64; 64],
}

impl<'a> Tile<'a> {
    /// The rows from the top, whatever the kind of tile.
    #[inline]
    pub fn rows(self) -> &'a [u64; 64] {
        match self {
            Self::Empty => &[0; 64],
            Self::Full => &[u64::MAX; 64],
            Self::Mixed(rows) => rows,
        }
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
        let empty = Arc::new(Page { occupied: 0, blocks: [const { None }; 64] });
        Ok(Self { width, height, pages_across, pages: vec![empty; (pages_across * height.div_ceil(512)) as usize] })
    }

    /// Reads one byte a cell, row by row from the top. Any byte but 0 sets its cell.
    pub fn from_bytes(width: u32, height: u32, bytes: &[u8]) -> Result<Self, TerrainError> {
        let mut mask = Self::new(width, height)?;
        if bytes.len() != width as usize * height as usize {
            return Err(TerrainError::Length { width, height, bytes: bytes.len() });
        }
        for (tx, ty) in mask.tile_bounds().positions() {
            let mut rows = [0; 64];
            for (row, line) in rows.iter_mut().zip(bytes.chunks(width as usize).skip(ty as usize * 64)) {
                *row = line[tx as usize * 64..]
                    .iter()
                    .take(64)
                    .rev()
                    .fold(0, |word, &byte| word << 1 | u64::from(byte != 0));
            }
            mask.set_tile(tx, ty, &rows);
        }
        Ok(mask)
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
        self.tile(x >> 6, y >> 6).rows()[y as usize & 63] >> (x & 63) & 1 != 0
    }

    /// The 64 cells from (x, y) rightwards, the first in bit 0.
    #[inline]
    pub fn word(&self, x: i32, y: i32) -> u64 {
        let row = |tx| self.tile(tx, y >> 6).rows()[y as usize & 63];
        row(x >> 6) >> (x & 63) | row((x >> 6) + 1) << 1 << (63 - (x & 63))
    }

    /// The tile whose first cell is (64 tx, 64 ty). Those outside are empty.
    #[inline]
    pub fn tile(&self, tx: i32, ty: i32) -> Tile<'_> {
        let Some(page) = self.page(tx >> 3, ty >> 3) else { return Tile::Empty };
        let slot = slot(tx, ty);
        match &page.blocks[slot] {
            Some(block) => Tile::Mixed(&block.rows),
            None if page.occupied >> slot & 1 == 0 => Tile::Empty,
            None => Tile::Full,
        }
    }

    /// Which of the 8 × 8 tiles from (8 px, 8 py) are not empty, as bit `8 * row + column`.
    #[inline]
    pub fn occupied_tiles(&self, px: i32, py: i32) -> u64 {
        self.page(px, py).map_or(0, |page| page.occupied)
    }

    /// The number of cells that are set.
    pub fn count(&self) -> u32 {
        let count = |page: &Page| {
            let missing: u32 = page.blocks.iter().flatten().map(|block| 4096 - block.count).sum();
            4096 * page.occupied.count_ones() - missing
        };
        self.pages.iter().map(|page| count(page)).sum()
    }

    /// Sets or clears one cell. A cell outside is ignored.
    pub fn set(&mut self, x: i32, y: i32, value: bool) {
        if self.get(x, y) != value {
            let mut rows = *self.tile(x >> 6, y >> 6).rows();
            rows[y as usize & 63] ^= 1 << (x & 63);
            self.set_tile(x >> 6, y >> 6, &rows);
        }
    }

    /// Replaces a tile. Cells outside the mask are ignored.
    pub fn set_tile(&mut self, tx: i32, ty: i32, rows: &[u64; 64]) {
        if !self.tile_bounds().contains(tx, ty) {
            return;
        }
        let columns = u64::MAX >> (64 - (self.width as i32 - 64 * tx).min(64));
        let mut block = Block { count: 0, rows: [0; 64] };
        for (kept, row) in block.rows.iter_mut().zip(rows).take((self.height as i32 - 64 * ty) as usize) {
            *kept = row & columns;
            block.count += kept.count_ones();
        }
        let page = Arc::make_mut(&mut self.pages[(ty >> 3) as usize * self.pages_across as usize + (tx >> 3) as usize]);
        let slot = slot(tx, ty);
        page.occupied = page.occupied & !(1 << slot) | u64::from(block.count > 0) << slot;
        page.blocks[slot] = (1..4096).contains(&block.count).then(|| Arc::new(block));
    }

    #[inline]
    fn page(&self, px: i32, py: i32) -> Option<&Page> {
        if px as u32 >= self.pages_across {
            return None;
        }
        let index = u64::from(py as u32) * u64::from(self.pages_across) + px as u64;
        self.pages.get(usize::try_from(index).ok()?).map(|page| &**page)
    }
}

#[inline]
fn slot(tx: i32, ty: i32) -> usize {
    ((ty & 7) << 3 | tx & 7) as usize
}
