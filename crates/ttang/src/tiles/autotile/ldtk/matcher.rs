//! Runs rules on 64 cells at a time: bit-parallel pattern matching.
//!
//! A window of cells, with a margin as wide as the patterns reach, is laid out row after row as one string of bits. Each
//! condition that the rules mention, such as "not water", gets such a string. A neighbour is then a fixed distance
//! along the string, so a test of 64 cells is one unaligned read, and a pattern is the AND of its tests. A narrow window
//! packs several rows into a word, which is what makes a single edit quick.
//!
//! For each word, a pass down the rules finds the matches, while a mask of open cells shrinks as matches end them. A
//! pass back up the matches then stacks their tiles, since LDtk draws the last rule first.
//!
//! Invariant: a cell's stack depends only on the values within `radius` of it and on its place in its level. So any
//! window gives the same stacks as the whole level does. The behaviour is that of `LayerInstance.hx` in LDtk 1.5.3.

use super::chance::hash;
use super::program::{ANY, Program, Step, Test, UNUSED};
use super::rule::{Rule, Stamp};
use crate::geometry::{CellRect, PixelRect, bits};
use crate::tiles::blocks::slots;
use crate::tiles::stacks::Piece;
use crate::tiles::tileset::Tileset;
use crate::tiles::variant::Shade;
use crate::tiles::{Layer, Tile, TileError};

/// The most columns and rows of a window, with its margin.
const SIDE: i32 = 128;

/// Indexes of layers.
#[derive(Clone, Copy)]
pub(super) struct Roles {
    pub layer: usize,
    pub source: usize,
    pub killer: Option<usize>,
}

/// The bit strings of a window. Each starts and ends with spare words, so that any test can be read from any word.
struct Window {
    /// With the margin.
    frame: CellRect,
    /// A row takes `1 << shift` bits.
    shift: u32,
    /// The words in each string.
    length: usize,
    /// One string for each condition, and then one for the cells that are to be tried.
    bits: Vec<u64>,
}

/// The cells of one word that matched a rule with these flips.
struct Match<'a> {
    rule: &'a Rule,
    flips: u8,
    cells: u64,
}

impl Program {
    /// The new number of each of these cells, row by row.
    pub(super) fn run(
        &self,
        layers: &mut [Layer],
        tileset: &Tileset,
        roles: Roles,
        cells: CellRect,
    ) -> Result<Vec<u32>, TileError> {
        let (mut numbers, mut matches) = (vec![0; cells.area() as usize], Vec::with_capacity(32));
        let side = SIDE - 2 * self.radius;
        for (x, y) in CellRect::sized(0, 0, cells.width(), cells.height()).blocks::<()>(side, side).positions() {
            let part = CellRect::sized(cells.x0 + x * side, cells.y0 + y * side, side as u32, side as u32);
            let window = self.window(layers, roles, part.intersection(cells));
            for word in 1..window.length - 1 {
                self.find(&window, word, &mut matches);
                for found in matches.iter().rev() {
                    self.lay(found, &window, word, &mut layers[roles.layer], tileset, (cells, &mut numbers))?;
                }
            }
        }
        Ok(numbers)
    }

    #[inline(never)]
    fn window(&self, layers: &[Layer], roles: Roles, cells: CellRect) -> Window {
        let frame = cells.grown(self.radius);
        let shift = frame.width().next_power_of_two().ilog2();
        let length = ((frame.height() as usize) << shift).div_ceil(64) + 3;
        let count = self.conditions.len();
        // The sets of cells, and those inside the level, follow the strings that are kept.
        let mut window = Window { frame, shift, length, bits: vec![0; (count + 2 + self.sets.len()) * length] };
        let (tried, inside, sets) = (count * length, (count + 1) * length, (count + 2) * length);
        window.fill(tried, cells);
        window.fill(inside, frame.intersection(self.cells));
        layers[roles.source].values.each_run(slots(frame.intersection(self.cells)), &mut |x, y, value, run| {
            let [own, group] = self.sets_of.get(value as usize).copied().unwrap_or([UNUSED as u16; 2]);
            for set in [ANY, own.into(), group.into()] {
                window.add(sets + set * length, x, y, run.into());
            }
        });
        if let Some(killer) = roles.killer {
            layers[killer].cells.each(slots(cells), &mut |x, y, _| {
                let bit = window.bit(x, y);
                window.bits[tried + bit / 64] &= !(1 << (bit % 64));
                true
            });
        }
        for (index, condition) in self.conditions.iter().enumerate() {
            let [negated, outside] = [condition.is_negated, condition.holds_outside].map(|is| u64::MAX * u64::from(is));
            for word in 0..length {
                let (set, inside) = (window.bits[sets + condition.set * length + word], window.bits[inside + word]);
                window.bits[index * length + word] = (set ^ negated) & inside | outside & !inside;
            }
        }
        window
    }

    /// Lists the matches in one word, so that the last is drawn first.
    #[inline(never)]
    fn find<'a>(&'a self, window: &Window, word: usize, matches: &mut Vec<Match<'a>>) {
        matches.clear();
        let mut open = window.bits[self.conditions.len() * window.length + word];
        for step @ Step { rule, ways, .. } in &self.steps {
            if open == 0 {
                break;
            }
            let (first, mut any) = (matches.len(), 0);
            for &(flips, ref tests) in ways {
                let cells = window.test(word, tests, if rule.breaks_on_match { open & !any } else { open });
                if cells != 0 {
                    // Within a rule, the later flip is in front.
                    matches.insert(first, Match { rule, flips, cells });
                    any |= cells;
                }
            }
            if any != 0 {
                open &= !self.settle(step, window, word, any, &mut matches[first..]);
            }
        }
    }

    /// Drops a rule's matches in the cells that it passes over. Returns the cells that the rest end.
    fn settle(&self, step: &Step, window: &Window, word: usize, mut any: u64, matches: &mut [Match]) -> u64 {
        let keep = |cells: u64, is_kept: &dyn Fn(i32, i32) -> bool| {
            bits::ones(cells).fold(cells, |kept, bit| {
                let (column, row) = window.cell(word, bit);
                kept ^ u64::from(!is_kept(column - self.cells.x0, row - self.cells.y0)) << bit
            })
        };
        if step.is_choosy {
            any = keep(any, &|x, y| step.rule.applies_at(self.seed, x, y));
            matches.iter_mut().for_each(|found| found.cells &= any);
        }
        match step.ends {
            Some(ends) => any * u64::from(ends),
            None => matches
                .iter()
                .fold(0, |ended, found| ended | keep(found.cells, &|x, y| self.stamp(found, x, y).is_opaque)),
        }
    }

    /// Puts a match's tiles on the stacks of its cells.
    #[inline(never)]
    fn lay(
        &self,
        found @ &Match { rule, flips, cells: matched }: &Match,
        window: &Window,
        word: usize,
        layer: &mut Layer,
        tileset: &Tileset,
        (cells, numbers): (CellRect, &mut [u32]),
    ) -> Result<(), TileError> {
        let (flip_x, flip_y, seed) = (flips & 1 != 0, flips & 2 != 0, self.seed.wrapping_add(rule.seed));
        let flags = (Tile::FLIP_X * u32::from(flip_x)) | (Tile::FLIP_Y * u32::from(flip_y));
        let base = (self.tile_offsets[usize::from(flip_x)].0, self.tile_offsets[usize::from(flip_y)].1);
        let mut piece =
            Piece { rank: rule.rank, shade: Shade::new(rule.opacity, PixelRect::EMPTY), ..Piece::default() };
        let is_fixed =
            rule.stamps.len() == 1 && rule.offset_x.0 == rule.offset_x.1 && rule.offset_y.0 == rule.offset_y.1;
        // Neighbours mostly have the same stack so far, and then get the same new one.
        let mut last = (u32::MAX, 0);
        for bit in bits::ones(matched) {
            let (column, row) = window.cell(word, bit);
            let number =
                &mut numbers[(row - cells.y0) as usize * cells.width() as usize + (column - cells.x0) as usize];
            let (below, is_whole) = (*number, self.unclipped.contains(column, row));
            if below == last.0 && is_whole {
                *number = last.1;
                continue;
            }
            let (x, y) = (column - self.cells.x0, row - self.cells.y0);
            let between = |(least, most): (i16, i16), salt: u8| {
                let (least, count) = (i32::from(least), u32::from(most.abs_diff(least)) + 1);
                least + if count == 1 { 0 } else { (hash(seed.wrapping_add(salt.into()), x, y) % count) as i32 }
            };
            let (dx, dy) = (between(rule.offset_x, flips), between(rule.offset_y, 1));
            for &(tile, (across, down)) in &self.stamp(found, x, y).tiles {
                piece.tile = Tile(tile.0 ^ flags);
                piece.offset = (moved(base.0, dx, across, flip_x), moved(base.1, dy, down, flip_y));
                *number = match is_whole {
                    true => layer.push(tileset, *number, &piece)?,
                    false => layer.push_clipped(tileset, *number, piece, (column, row), self.clip)?,
                };
            }
            if is_fixed && is_whole {
                last = (below, *number);
            }
        }
        Ok(())
    }

    /// The stamp that a match takes in a cell, which counts from the level's corner.
    #[inline(always)]
    fn stamp<'a>(&self, &Match { rule, flips, .. }: &Match<'a>, x: i32, y: i32) -> &'a Stamp {
        let (seed, count) = (self.seed.wrapping_add(rule.seed).wrapping_add(flips.into()), rule.stamps.len());
        &rule.stamps[if count == 1 { 0 } else { hash(seed, x, y) as usize % count }]
    }
}

impl Window {
    #[inline(always)]
    fn bit(&self, column: i32, row: i32) -> usize {
        64 + (((row - self.frame.y0) << self.shift) + column - self.frame.x0) as usize
    }

    #[inline(always)]
    fn cell(&self, word: usize, bit: i32) -> (i32, i32) {
        let place = 64 * (word as i32 - 1) + bit;
        (self.frame.x0 + (place & ((1 << self.shift) - 1)), self.frame.y0 + (place >> self.shift))
    }

    /// Sets the bits of `run`, rightwards from a cell, in the string that starts at word `start`.
    #[inline(always)]
    fn add(&mut self, start: usize, column: i32, row: i32, run: u64) {
        let bit = self.bit(column, row);
        self.bits[start + bit / 64] |= run << (bit % 64);
        self.bits[start + bit / 64 + 1] |= run >> 1 >> (63 - bit % 64);
    }

    fn fill(&mut self, start: usize, cells: CellRect) {
        for row in cells.y0..cells.y1 {
            let mut column = cells.x0;
            while column < cells.x1 {
                self.add(start, column, row, bits::below((cells.x1 - column).min(64)));
                column += 64;
            }
        }
    }

    /// Those of a word's `cells` that pass every test.
    #[inline(always)]
    fn test(&self, word: usize, tests: &[Test], mut cells: u64) -> u64 {
        for &Test { condition, dx, dy } in tests {
            if cells == 0 {
                break;
            }
            let first = 64 * (usize::from(condition) * self.length + word);
            let bit = first.wrapping_add_signed((isize::from(dy) << self.shift) + isize::from(dx));
            cells &= bits::window(&self.bits, bit as u32);
        }
        cells
    }
}

/// A flip negates all of an offset but its `base`.
#[inline(always)]
fn moved(base: i16, rule: i32, stamp: i16, is_flipped: bool) -> i16 {
    let offset = rule + i32::from(stamp);
    (i32::from(base) + if is_flipped { -offset } else { offset }).clamp(i16::MIN.into(), i16::MAX.into()) as i16
}
