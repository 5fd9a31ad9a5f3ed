//! The usual falling-sand loop: a byte a cell, swept from the bottom up, in chunks of 64 × 64 with dirty rectangles.

use ttang::geometry::CellRect;

pub const SAND: u8 = 1;
pub const WATER: u8 = 2;
const WALL: u8 = 3;
/// Set or cleared on a cell that has moved in this tick, by the tick's parity.
const STAMP: u8 = 0x80;
/// How far water runs sideways in a tick.
const REACH: usize = 8;

/// The map has a border of wall, so that no move checks its bounds.
pub struct Bytes {
    cells: Vec<u8>,
    stride: usize,
    map: CellRect,
    across: i32,
    dirty: Vec<CellRect>,
    next: Vec<CellRect>,
    stamp: u8,
    random: u32,
}

impl Bytes {
    pub fn new(width: u32, height: u32) -> Self {
        let (stride, map) = (width as usize + 2, CellRect::sized(0, 0, width, height));
        let chunks = vec![CellRect::EMPTY; (width.div_ceil(64) * height.div_ceil(64)) as usize];
        let mut cells = vec![WALL; stride * (height as usize + 1)];
        cells.chunks_mut(stride).take(height as usize).for_each(|row| row[1..=width as usize].fill(0));
        Self {
            cells,
            stride,
            map,
            across: width.div_ceil(64) as i32,
            dirty: chunks.clone(),
            next: chunks,
            stamp: 0,
            random: 1,
        }
    }

    /// Fills the empty cells of a rectangle, and gives their number.
    pub fn add(&mut self, area: CellRect, material: u8) -> u32 {
        let mut added = 0;
        for (x, y) in area.positions() {
            let cell = &mut self.cells[y as usize * self.stride + x as usize + 1];
            if *cell == 0 {
                (*cell, added) = (material | self.stamp, added + 1);
            }
        }
        self.wake(area);
        added
    }

    pub fn count(&self, material: u8) -> u32 {
        self.cells.iter().filter(|&&cell| cell & !STAMP == material).count() as u32
    }

    pub fn step(&mut self) -> u32 {
        std::mem::swap(&mut self.dirty, &mut self.next);
        self.next.fill(CellRect::EMPTY);
        self.stamp ^= STAMP;
        let mut moved = 0;
        for chunk in (0..self.dirty.len()).rev() {
            let area = self.dirty[chunk];
            let [mut left, mut top, mut right, mut bottom] = [i32::MAX, i32::MAX, -1, -1];
            for y in (area.y0..area.y1).rev() {
                let (row, is_reversed) = (y as usize * self.stride + 1, (y as u8 ^ self.stamp >> 7) & 1 != 0);
                for step in 0..area.x1 - area.x0 {
                    let x = if is_reversed { area.x1 - 1 - step } else { area.x0 + step };
                    if let Some(dx) = self.advance(row + x as usize) {
                        (left, right) = (left.min(x.min(x + dx)), right.max(x.max(x + dx)));
                        (top, bottom, moved) = (y, bottom.max(y), moved + 1);
                    }
                }
            }
            if bottom >= 0 {
                self.wake(CellRect::new(left, top, right + 1, bottom + 1));
            }
        }
        moved
    }

    /// Moves a cell if it can, and gives how far it went to the right.
    #[inline(always)]
    fn advance(&mut self, at: usize) -> Option<i32> {
        let (cell, below) = (self.cells[at], at + self.stride);
        if cell == 0 {
            return None;
        }
        let to = if self.cells[below] == 0 {
            (below, 0)
        } else if self.cells[at - 1] != 0 && self.cells[at + 1] != 0 {
            return None;
        } else {
            self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let sides = if self.random >> 31 == 0 { [-1, 1] } else { [1, -1] };
            let is_free = |from: usize, dx: isize| self.cells[from.wrapping_add_signed(dx)] == 0;
            match sides.into_iter().find(|&dx| is_free(at, dx) && is_free(below, dx)) {
                Some(dx) => (below.wrapping_add_signed(dx), dx),
                None if cell & !STAMP == SAND => return None,
                // It came along this row a moment ago.
                None if cell & STAMP == self.stamp => return Some(0),
                None => {
                    let side = sides.into_iter().find(|&dx| is_free(at, dx))?;
                    let dx = side * (1..=REACH as isize).take_while(|step| is_free(at, side * step)).count() as isize;
                    (at.wrapping_add_signed(dx), dx)
                }
            }
        };
        (self.cells[at], self.cells[to.0]) = (0, cell & !STAMP | self.stamp);
        Some(to.1 as i32)
    }

    fn wake(&mut self, area: CellRect) {
        let area = area.grown(1).intersection(self.map);
        for (column, row) in area.blocks::<()>(64, 64).positions() {
            let chunk = &mut self.next[(row * self.across + column) as usize];
            *chunk = chunk.union(area.intersection(CellRect::sized(64 * column, 64 * row, 64, 64)));
        }
    }
}
