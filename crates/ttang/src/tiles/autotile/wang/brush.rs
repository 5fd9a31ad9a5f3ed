//! Paints a rectangle of points, and gives the cells round them their tiles.
//!
//! The colours are copied into a window with a margin, and replaced by their places in the set's order of precedence.
//! A point that cells share is then the least of their bytes, which SIMD finds for 16 cells at once. In a set with few
//! colours, such as a blob, a cell's points fit one byte, and a table gives its tile. Other sets go through a hash map.

use bytemuck::cast;
use rustc_hash::FxHashMap;
use wide::u8x16;

use super::WangMiss;
use super::colors::stored;
use super::index::Index;
use super::set::WangKind;
use crate::geometry::CellRect;
use crate::tiles::blocks::{SIDE, slots};
use crate::tiles::tileset::Tileset;
use crate::tiles::{Layer, Tile};

/// An entry is a variant, or from here up the index of a [`Choice`].
const CHOICE: u32 = 1 << 31;
const UNKNOWN: u32 = u32::MAX;

/// What lasts for one call.
pub(super) struct Brush<'a> {
    layer: &'a mut Layer,
    tileset: &'a Tileset,
    nth: usize,
    index: &'a Index,
    /// No tile is put outside these cells.
    limit: CellRect,
    /// The entry for each byte of points, and then the same for blank cells.
    table: Box<[u32; 512]>,
    /// The entry for each signature, for cells that are not blank and those that are.
    entries: [FxHashMap<u64, u32>; 2],
    choices: Vec<Choice>,
    pub misses: Vec<WangMiss>,
    /// The cells among the misses, where one may be tiled more than once.
    counted: Option<FxHashMap<u64, u32>>,
}

/// Points whose tile has to be picked cell by cell, or counted as a miss.
#[derive(Clone, Copy)]
struct Choice {
    group: Option<usize>,
    miss: Option<usize>,
}

/// Colours, row by row.
struct Window {
    frame: CellRect,
    /// Each row has room for a last read of 16 bytes.
    pitch: usize,
    bytes: Vec<u8>,
}

impl<'a> Brush<'a> {
    pub fn new(layer: &'a mut Layer, tileset: &'a Tileset, (nth, index): (usize, &'a Index), limit: CellRect) -> Self {
        let (entries, choices, misses, counted) = Default::default();
        Self { layer, tileset, nth, index, limit, table: Box::new([UNKNOWN; 512]), entries, choices, misses, counted }
    }

    /// Paints `points` of the lattice with `colors`, of which each row starts `pitch` after the one before.
    pub fn paint(&mut self, points: CellRect, colors: &[u8], pitch: usize) {
        let is_corner = self.index.set.kind == WangKind::Corner;
        let window = self.store(points, colors, pitch, if is_corner { 1 } else { 2 });
        let mut places = [0; 256];
        (0..=u8::MAX).zip(&self.index.order).for_each(|(place, &color)| places[usize::from(color)] = place);
        places[0] = places[usize::from(self.index.ground)];
        let is_same = (0..=self.index.set.colors.len()).all(|color| usize::from(places[color]) == color);
        let ranked = (!is_same).then(|| Vec::from_iter(window.bytes.iter().map(|&color| places[usize::from(color)])));

        let (reach, is_direct) = (i32::from(!is_corner), self.layer.layout.is_rectangular());
        let mut cells = CellRect::new(points.x0 - 1, points.y0 - 1, points.x1 + reach, points.y1 + reach);
        if !self.layer.layout.is_staggered() {
            cells = cells.intersection(self.limit);
        }
        let (width, mut numbers, mut top) = (cells.width() as usize, Vec::new(), cells.y0);
        while top < cells.y1 {
            let band = CellRect::new(cells.x0, top, cells.x1, cells.y1.min((top | (SIDE as i32 - 1)) + 1));
            numbers.resize(band.area() as usize, 0);
            for (y, row) in (top..).zip(numbers.chunks_exact_mut(width)) {
                self.fill_row(&window, ranked.as_ref().unwrap_or(&window.bytes), (cells.x0, y), row);
                if !is_corner {
                    self.spare_strangers(points, (cells.x0, y), row);
                }
            }
            if is_direct {
                self.layer.cells.put(slots(band), &numbers);
            } else {
                band.positions().zip(&numbers).for_each(|((x, y), &number)| self.put(x, y, number));
            }
            top = band.y1;
        }
    }

    /// The same for a rectangle of a staggered map's cells, which is no rectangle of the lattice.
    pub fn paint_staggered(&mut self, cells: CellRect, colors: &[u8], pitch: usize) {
        // A cell is tiled again for each of its points, so only the second pass, when all have their colours, counts.
        for is_last in [false, true] {
            self.counted = is_last.then(FxHashMap::default);
            self.misses.iter_mut().for_each(|miss| miss.cells = 0);
            for (column, row) in cells.positions() {
                let (x, y) = self.layer.layout.to_lattice(column, row);
                let color = colors[(row - cells.y0) as usize * pitch + (column - cells.x0) as usize];
                self.paint(CellRect::sized(x, y, 1, 1), &[color], 0);
            }
        }
    }

    /// Stores the colours, and those next to them that were still only in the tiles. Returns them with a margin.
    fn store(&mut self, points: CellRect, colors: &[u8], pitch: usize, margin: i32) -> Window {
        let (frame, width, layout) = (points.grown(margin), points.width() as usize, self.layer.layout);
        let mut window = Window { frame, pitch: frame.width() as usize + 16, bytes: Vec::new() };
        window.bytes = vec![0; window.pitch * frame.height() as usize];
        for y in frame.y0..frame.y1 {
            let is_painted = points.contains(points.x0, y);
            for x in (frame.x0..points.x0).chain(if is_painted { points.x1 } else { points.x0 }..frame.x1) {
                let (at, color) = (window.at(x, y), self.layer.wang_color(self.nth, self.index, (x, y)));
                let (column, row) = layout.lattice_cell(x, y);
                window.bytes[at] = color;
                if points.grown(1).contains(x, y) && self.layer.colors.get(column, row) == 0 {
                    self.layer.colors.set(column, row, stored(self.nth, color));
                }
            }
            if is_painted {
                let at = window.at(points.x0, y);
                window.bytes[at..][..width].copy_from_slice(&colors[(y - points.y0) as usize * pitch..][..width]);
            }
        }
        let (column, row) = layout.lattice_cell(points.x0, points.y0);
        let cells = CellRect::sized(column, row, points.width(), points.height());
        self.layer.colors.put_bytes(slots(cells), stored(self.nth, 0), colors, pitch);
        window
    }

    /// Finds the variants of the cells rightwards from (x, y).
    #[inline(never)]
    fn fill_row(&mut self, window: &Window, ranked: &[u8], (x, y): (i32, i32), row: &mut [u32]) {
        let (kind, pitch) = (self.index.set.kind, window.pitch);
        let is_compact = self.index.order.len() <= if kind == WangKind::Mixed { 2 } else { 4 };
        let (first, own) = (window.at(x, y), &window.bytes[..]);
        for (nth, run) in row.chunks_mut(16).enumerate() {
            let at = first + 16 * nth;
            let (points, mut colored) = (points_of(kind, ranked, at, pitch), lanes(own, at));
            if kind == WangKind::Corner {
                colored |= lanes(own, at + 1) | lanes(own, at + pitch) | lanes(own, at + pitch + 1);
            }
            let (low, high) = (packed(kind, &points), colored.simd_eq(u8x16::ZERO));
            let keys: [u16; 16] = cast([u8x16::interleave_low(low, high), u8x16::interleave_high(low, high)]);
            if let Ok(whole) = <&mut [u32; 16]>::try_from(&mut *run)
                && look_up(&self.table, &keys, whole)
            {
                continue;
            }
            for (lane, (number, &key)) in run.iter_mut().zip(&keys).enumerate() {
                let key = usize::from(key) % 512;
                let mut entry = self.table[key];
                if entry == UNKNOWN {
                    entry = self.entry(&points, lane, key > 255);
                    self.table[key] = if is_compact { entry } else { UNKNOWN };
                }
                *number = if entry < CHOICE { entry } else { self.choose(entry, x + (16 * nth + lane) as i32, y) };
            }
        }
    }

    /// The entry for one lane's points. A blank cell has no colour of its own, or in a corner set none at any corner.
    #[inline(never)]
    fn entry(&mut self, points: &[u8x16; 8], lane: usize, is_blank: bool) -> u32 {
        let (index, mut colors) = (self.index, [0; 8]);
        for &point in index.set.kind.points() {
            colors[point] = index.order[usize::from(bytemuck::cast_ref::<_, [u8; 16]>(&points[point])[lane])];
        }
        let signature = u64::from_le_bytes(colors);
        if let Some(&entry) = self.entries[usize::from(is_blank)].get(&signature) {
            return entry;
        }
        let is_bare = is_blank && signature == index.signature([index.ground; 8]);
        let entry = match index.nearest(signature) {
            // Only a corner set can have a tile for no colour at all: in another, that is the tile of a lone cell.
            (_, fits) if is_bare && !(fits && signature == 0 && index.set.kind == WangKind::Corner) => 0,
            (Some(group), true) if index.groups[group].tiles.len() == 1 => self.variant(index.groups[group].tiles[0].0),
            (group, fits) => {
                self.choices.push(Choice { group, miss: (!fits).then_some(self.misses.len()) });
                self.misses.extend((!fits).then_some(WangMiss { colors, ..WangMiss::default() }));
                CHOICE + self.choices.len() as u32 - 1
            }
        };
        self.entries[usize::from(is_blank)].insert(signature, entry);
        entry
    }

    /// The variant that an entry gives at a place of the lattice.
    #[inline(never)]
    fn choose(&mut self, entry: u32, x: i32, y: i32) -> u32 {
        let Some(Choice { group, miss }) = entry.checked_sub(CHOICE).map(|nth| self.choices[nth as usize]) else {
            return entry;
        };
        let (column, row) = self.layer.layout.lattice_cell(x, y);
        let tile = group.map_or(Tile::EMPTY, |group| self.index.pick(group, column, row));
        let cell = u64::from(row as u32) << 32 | u64::from(column as u32);
        if let Some(miss) = miss.filter(|_| self.limit.contains(column, row))
            && self.counted.as_mut().is_none_or(|counted| counted.insert(cell, 0).is_none())
        {
            let miss = &mut self.misses[miss];
            if miss.cells == 0 {
                (miss.column, miss.row, miss.tile) = (column, row, tile);
            }
            miss.cells += 1;
        }
        self.variant(tile)
    }

    /// Keeps the tiles that are not the set's in the cells beside the painted ones.
    fn spare_strangers(&self, points: CellRect, (first, y): (i32, i32), numbers: &mut [u32]) {
        let step = if points.contains(points.x0, y) { (numbers.len() - 1).max(1) } else { 1 };
        for x in (first..first + numbers.len() as i32).step_by(step).filter(|&x| !points.contains(x, y)) {
            let (column, row) = self.layer.layout.lattice_cell(x, y);
            let tile = self.layer.get(column, row);
            if !tile.is_empty() && self.index.colors_of(tile).is_none() {
                numbers[(x - first) as usize] = self.layer.variant_at(column, row);
            }
        }
    }

    fn put(&mut self, x: i32, y: i32, number: u32) {
        let (column, row) = self.layer.layout.lattice_cell(x, y);
        let (slot, line) = self.layer.layout.slot(column, row);
        if self.limit.contains(column, row) {
            self.layer.cells.set(slot as i32, line as i32, number);
        }
    }

    /// The set's tiles are known, and the caller has seen that there is room for them.
    fn variant(&mut self, tile: Tile) -> u32 {
        self.layer.variants.index(tile, None, self.tileset, &self.layer.layout).unwrap_or_default()
    }
}

impl Window {
    #[inline(always)]
    fn at(&self, x: i32, y: i32) -> usize {
        (y - self.frame.y0) as usize * self.pitch + (x - self.frame.x0) as usize
    }
}

/// The eight points of each of the 16 cells from `at`. Those that do not count are anything.
#[inline(always)]
fn points_of(kind: WangKind, bytes: &[u8], at: usize, pitch: usize) -> [u8x16; 8] {
    let (own, right) = (lanes(bytes, at), lanes(bytes, at + 1));
    let (below, below_right) = (lanes(bytes, at + pitch), lanes(bytes, at + pitch + 1));
    if kind == WangKind::Corner {
        return [own, right, own, below_right, own, below, own, own];
    }
    let (top, right, bottom, left) =
        (own.min(lanes(bytes, at - pitch)), own.min(right), own.min(below), own.min(lanes(bytes, at - 1)));
    [
        top,
        top.min(right).min(lanes(bytes, at - pitch + 1)),
        right,
        right.min(bottom).min(below_right),
        bottom,
        bottom.min(left).min(lanes(bytes, at + pitch - 1)),
        left,
        left.min(top).min(lanes(bytes, at - pitch - 1)),
    ]
}

/// The points that count in one byte: a bit each of eight, or two bits each of four.
#[inline(always)]
fn packed(kind: WangKind, points: &[u8x16; 8]) -> u8x16 {
    let twice = |bits: u8x16| bits + bits;
    let four = |first: usize| {
        let shifted = |bits: u8x16| twice(twice(bits));
        shifted(shifted(shifted(points[first]) | points[first + 2]) | points[first + 4]) | points[first + 6]
    };
    match kind {
        WangKind::Corner => four(1),
        WangKind::Edge => four(0),
        WangKind::Mixed => twice(four(0)) | four(1),
    }
}

/// Gives each key its entry. Returns whether all of those are variants.
#[inline(always)]
fn look_up(table: &[u32; 512], keys: &[u16; 16], entries: &mut [u32; 16]) -> bool {
    let (entry, mut all) = (|key: u16| table[usize::from(key) % 512], 0);
    for (&[a, b, c, d], four) in keys.as_chunks::<4>().0.iter().zip(entries.as_chunks_mut::<4>().0) {
        *four = [entry(a), entry(b), entry(c), entry(d)];
        all |= four[0] | four[1] | four[2] | four[3];
    }
    all < CHOICE
}

#[inline(always)]
fn lanes(bytes: &[u8], at: usize) -> u8x16 {
    bytes[at..].first_chunk::<16>().map_or(u8x16::ZERO, |&sixteen| cast(sixteen))
}
