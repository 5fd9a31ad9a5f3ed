//! Falling and sliding, 64 cells at a time.
//!
//! A cell falls if the one below it is free or falls too, so a column comes down whole. Columns do not affect each other.
//!
//! A grain that did not fall slides down to one side if both cells marked `.` are free, so it never passes between two
//! that touch at a corner:
//!
//! ```text
//!   o .
//!   # .
//! ```
//!
//! All grains slide at once, judging by the cells as the fall left them, so the order of the tiles does not matter. Each
//! row favours one side in each tick. A grain goes the other way only if that side is shut, and if nothing could come
//! into its new cell from beyond. So no two grains choose the same cell.

use super::Rows;
use super::tick::above;
use super::workspace::{Patch, Workspace};
use crate::geometry::CellRect;
use crate::terrain::mask::Tally;

/// The values of [`Patch::pass`].
const QUEUED: u8 = 1;
const FALLEN: u8 = 2;
const SLIDING: u8 = 3;

impl Workspace<'_> {
    /// Lets the cells fall that the `stirred` regions have woken, and adds the regions where any did.
    pub fn fall(&mut self, stirred: &mut Vec<CellRect>) {
        // A powder's slides take up the same tiles.
        let across = (!self.is_liquid()).into();
        stirred.iter().for_each(|&region| self.wake(above(region, across), QUEUED));
        let mut queue = std::mem::take(&mut self.patches.queue);
        // From the bottom up. Sorting plain numbers keeps the code small.
        queue.iter_mut().for_each(|index| *index |= (511 - self.patches[*index].ty as usize) << 20);
        queue.sort_unstable();
        for index in queue.drain(..) {
            let mut index = index & 0xf_ffff;
            while std::mem::replace(&mut self.patches[index].pass, FALLEN) != FALLEN {
                let (tx, ty, fell) = (self.patches[index].tx, self.patches[index].ty, self.fall_in(index));
                if fell.is_empty() {
                    break;
                }
                self.patches[index].fell = CellRect::new(fell.x0, fell.y0, fell.x1, fell.y1 + 1);
                stirred.push(self.patches[index].fell);
                // What stood on a column that has just started to fall may be asleep.
                if fell.y0 > 64 * ty || self.flowing.layers[self.index].cells.rows(tx, ty - 1)[63] == 0 {
                    break;
                }
                index = self.patch(tx, ty - 1);
            }
        }
        self.patches.queue = queue;
    }

    /// Lets grains slide after the fall. The rows of a tile whose bit is set in `turns` favour the right. A tile with a
    /// grain that has to wait is added to `stirred`.
    pub fn slide(&mut self, turns: u64, stirred: &mut Vec<CellRect>) {
        for index in 0..self.patches.in_use().len() {
            let Patch { tx, ty, fell, pass, .. } = self.patches[index];
            if pass == FALLEN {
                self.patches[index].pass = SLIDING;
                self.patches.queue.push(index);
            }
            // The fall may have made room for grains in the tiles round it.
            if !fell.is_empty() && (fell.x0 == 64 * tx || fell.x1 == 64 * tx + 64 || fell.y0 == 64 * ty) {
                self.wake(above(fell, 1), SLIDING);
            }
        }
        let rightwards: Rows = std::array::from_fn(|row| (turns >> row & 1).wrapping_neg());
        while let Some(index) = self.patches.queue.pop() {
            if self.slide_in(index, &rightwards) && self.patches[index].fell.is_empty() {
                // One cell in the middle wakes no other tile.
                let (x, y) = (64 * self.patches[index].tx, 64 * self.patches[index].ty);
                stirred.push(CellRect::sized((x + 32).min(self.map.x1 - 1), (y + 32).min(self.map.y1 - 1), 1, 1));
            }
        }
    }

    /// Gives the region that the falling cells were in.
    fn fall_in(&mut self, index: usize) -> CellRect {
        let (tx, ty) = (self.patches[index].tx, self.patches[index].ty);
        let (mut fell, mut free) = ([0; 64], !self.top_row(tx, ty + 1));
        let patch = &self.patches[index];
        for row in (0..64).rev() {
            fell[row] = patch.own[row] & free;
            free = !patch.full[row] | fell[row];
        }
        let region = Tally::extent(&fell, 64 * tx, 64 * ty);
        if region.is_empty() {
            return region;
        }
        if fell[63] != 0 {
            let below = self.cross(index, 63, fell[63], 0, 0);
            self.patches[below].full[0] |= fell[63];
            self.patches[index].full[63] ^= std::mem::take(&mut fell[63]);
        }
        let patch = &mut self.patches[index];
        patch.is_changed = true;
        (patch.own[0], patch.full[0]) = (patch.own[0] ^ fell[0], patch.full[0] ^ fell[0]);
        for row in 1..64 {
            let flips = fell[row] ^ fell[row - 1];
            (patch.own[row], patch.full[row]) = (patch.own[row] ^ flips, patch.full[row] ^ flips);
            patch.moved[row] = fell[row - 1];
        }
        for lighter in &mut patch.lighter {
            for row in (0..63).rev() {
                let risen = lighter[row + 1] & fell[row];
                (lighter[row + 1], lighter[row]) = (lighter[row + 1] ^ risen, lighter[row] | risen);
            }
        }
        region
    }

    /// Gives whether no grain slid although one could have.
    fn slide_in(&mut self, index: usize, rightwards: &Rows) -> bool {
        let (tx, ty) = (self.patches[index].tx, self.patches[index].ty);
        let last = self.patches[index].own[63] & !self.patches[index].moved[63];
        let mut under = |dx: i32, wanted: u64| if last & wanted == 0 { 0 } else { self.top_row(tx + dx, ty + 1) };
        let under = [under(-1, 1), under(0, u64::MAX), under(1, 1 << 63)];
        self.prepare(tx - 1, ty);
        self.prepare(tx + 1, ty);
        let (left, patch, right) = (self.full_rows(tx - 1, ty), &self.patches[index], self.full_rows(tx + 1, ty));
        // In most tiles of a stream, every grain is falling or has others on both sides.
        let exposed = |row: usize| {
            let (resting, full) = (patch.own[row] & !patch.moved[row], patch.full[row]);
            resting & !((full << 1 | left[row] >> 63) & (full >> 1 | right[row] << 63))
        };
        let is_covered = |first: usize| (first..first + 16).fold(0, |any, row| any | exposed(row)) == 0;
        if is_covered(0) && is_covered(48) && is_covered(16) && is_covered(32) {
            return false;
        }
        let (mut slid, mut able, mut any) = ([[0; 64]; 2], 0, [0; 2]);
        // `below` is the next row in the tile to the left, in this one and in the one to the right.
        let mut choose = |row: usize, below: [u64; 3]| {
            let (resting, walls) = (patch.own[row] & !patch.moved[row], patch.full[row] | below[1]);
            let to_left = resting & !(walls << 1 | (left[row] | below[0]) >> 63);
            let to_right = resting & !(walls >> 1 | (right[row] | below[2]) << 63);
            let (beyond_left, beyond_right) =
                (patch.full[row] << 2 | left[row] >> 62, patch.full[row] >> 2 | right[row] << 62);
            slid[0][row] = to_left & !(rightwards[row] & (to_right | beyond_left));
            slid[1][row] = to_right & (rightwards[row] | !(to_left | beyond_right));
            (able, any) = (able | to_left | to_right, [any[0] | slid[0][row], any[1] | slid[1][row]]);
        };
        for row in 0..63 {
            choose(row, [left[row + 1], patch.full[row + 1], right[row + 1]]);
        }
        choose(63, under);
        for ((slid, any), dx) in slid.iter_mut().zip(any).zip([-1, 1]).filter(|((_, any), _)| *any != 0) {
            self.shift(index, slid, any, dx);
        }
        able != 0 && any == [0; 2]
    }

    /// Moves the grains in `slid`, which are all in the columns `any`, down and `dx` to the right.
    fn shift(&mut self, index: usize, slid: &mut Rows, any: u64, dx: i32) {
        let (edge, turn) = (if dx < 0 { 1 } else { 1 << 63 }, dx as u32);
        if any & edge != 0 {
            for (row, cells) in slid.iter_mut().enumerate().filter(|(_, cells)| **cells & edge != 0) {
                self.cross(index, row, edge, dx, dx);
                *cells ^= edge;
            }
        }
        if slid[63] != 0 {
            self.cross(index, 63, std::mem::take(&mut slid[63]), dx, 0);
        }
        let patch = &mut self.patches[index];
        patch.is_changed = true;
        patch.own[0] ^= slid[0];
        for row in 1..64 {
            let arrived = slid[row - 1].rotate_left(turn);
            (patch.own[row], patch.moved[row]) = (patch.own[row] ^ slid[row] | arrived, patch.moved[row] | arrived);
        }
        for lighter in &mut patch.lighter {
            for row in 0..63 {
                let risen = lighter[row + 1] & slid[row].rotate_left(turn);
                (lighter[row + 1], lighter[row]) = (lighter[row + 1] ^ risen, lighter[row] | risen.rotate_right(turn));
            }
        }
    }

    /// Moves some cells of a row down and `dx` to the right, into another tile, which is `tiles` to the right of this
    /// one or of the one below. Gives that tile's patch.
    fn cross(&mut self, from: usize, row: usize, cells: u64, dx: i32, tiles: i32) -> usize {
        let (arrived, count) = (cells.rotate_left(dx as u32), cells.count_ones() as i32);
        let source = &mut self.patches[from];
        (source.own[row], source.gain) = (source.own[row] ^ cells, source.gain - count);
        let (tx, ty, lower) = (source.tx + tiles, source.ty + i32::from(row == 63), (row + 1) % 64);
        let to = self.patch(tx, ty);
        let target = &mut self.patches[to];
        (target.own[lower], target.moved[lower]) = (target.own[lower] | arrived, target.moved[lower] | arrived);
        (target.gain, target.is_changed) = (target.gain + count, true);
        for layer in 0..target.lighter.len() {
            let risen = self.patches[to].lighter[layer][lower] & arrived;
            if risen != 0 {
                self.patches[to].lighter[layer][lower] ^= risen;
                self.lighter_rows(from, layer)[row] |= risen.rotate_right(dx as u32);
            }
        }
        to
    }
}
