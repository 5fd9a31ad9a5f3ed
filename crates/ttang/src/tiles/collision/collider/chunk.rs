//! A uniform grid of bins over the walls, built a chunk at a time as queries need it.
//!
//! Invariant: each part of a wall is listed in every bin that it comes within [`PAD`] of and that its shape's bounds
//! reach into, unless every bin within `PAD` of it is solid. A bin is solid if one polygon covers it. So a point is in
//! a wall if its bin is solid, or if it is in a polygon that the bin lists; a whole tile is listed in its own bin alone;
//! and a thick wall of them lists only those on its surface. A query also takes the bins within `PAD` of itself.

use rustc_hash::FxHashMap;

use super::PAD;
use super::shapes::{Instance, Part, Shape};
use crate::geometry::scalar::floor;
use crate::geometry::{Aabb, CellRect, Cells, Vec2};

/// The bins along each side of a chunk.
pub const SIDE: i32 = 16;

/// Chunks are dropped once they take this many bytes, and built again if they are needed.
pub const BUDGET: usize = 64 << 20;

const BINS: usize = (SIDE * SIDE) as usize;

/// Converts between the world and bins. Bin (0, 0) has its top left corner at the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bins {
    pub size: Vec2,
    pub density: Vec2,
}

/// The walls in 16 × 16 bins.
#[derive(Clone, Debug, Default)]
pub struct Chunk {
    position: (i32, i32),
    /// For each row, a bit for each bin that is solid.
    pub solid: [u16; SIDE as usize],
    /// For each row, a bit for each bin that a wall may reach into. A box that only touches a bin does not.
    pub entered: [u16; SIDE as usize],
    /// For each row, and then for each column, a bit for each bin that lists anything.
    pub filled: [[u16; SIDE as usize]; 2],
    /// Where each bin's list starts in `lists`, and where the last ends. Empty if there are no entries.
    starts: Vec<u32>,
    lists: Vec<u32>,
    pub entries: Vec<Entry>,
}

/// One part of one wall.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// Covers it, with [`PAD`] to spare.
    pub bounds: Aabb,
    pub instance: Instance,
    part: u32,
}

/// The chunks that have been built.
#[derive(Clone, Debug, Default)]
pub struct Chunks {
    indices: FxHashMap<u64, u32>,
    list: Vec<Chunk>,
    bytes: usize,
    /// Where in `list` the last one was found, for each position modulo 8. It saves most lookups in `indices`.
    recent: [[u32; 8]; 8],
    /// Goes round the list, to choose the next chunk to drop.
    hand: usize,
}

/// One bit for each bin of a chunk and of the ring round it, by rows.
type Marks = [u32; SIDE as usize + 2];

impl Bins {
    pub fn new(size: Vec2) -> Self {
        Self { size, density: Vec2::new(1.0 / size.x, 1.0 / size.y) }
    }

    /// The bin that holds a point, give or take rounding.
    #[inline(always)]
    pub fn at(self, point: Vec2) -> (i32, i32) {
        (floor(point.x * self.density.x), floor(point.y * self.density.y))
    }

    /// The bins that meet an area.
    #[inline(always)]
    pub fn meeting(self, area: Aabb) -> CellRect {
        let ((x0, y0), (x1, y1)) = (self.at(area.min), self.at(area.max));
        CellRect::new(x0, y0, x1.saturating_add(1), y1.saturating_add(1))
    }

    /// The bins that an area reaches into, and not those that it only touches. One with no width or height still has some.
    fn reached(self, Aabb { min, max }: Aabb) -> CellRect {
        let span = |from: f64, to: f64, size: f64| {
            let first = floor(from / size);
            (first, floor(-to / size).saturating_neg().max(first.saturating_add(1)))
        };
        let ((x0, x1), (y0, y1)) = (span(min.x, max.x, self.size.x), span(min.y, max.y, self.size.y));
        CellRect::new(x0, y0, x1, y1)
    }

    #[inline(always)]
    pub fn area(self, bins: CellRect) -> Aabb {
        let corner = |x: i32, y: i32| Vec2::new(f64::from(x) * self.size.x, f64::from(y) * self.size.y);
        Aabb { min: corner(bins.x0, bins.y0), max: corner(bins.x1, bins.y1) }
    }
}

impl Chunk {
    /// `walls` hands over at least every wall that meets an area.
    pub fn build(
        position: (i32, i32),
        bins: Bins,
        shapes: &[Shape],
        walls: impl Fn(Aabb, &mut dyn FnMut(Instance)),
    ) -> Self {
        let own = CellRect::sized(position.0 * SIDE, position.1 * SIDE, SIDE as u32, SIDE as u32);
        let (ring, pad) = (own.grown(1), Vec2::new(PAD, PAD));
        let area = bins.area(ring).grown(pad);
        let (mut solid, mut entered, mut entries) = (Marks::default(), Marks::default(), Vec::new());
        walls(area, &mut |instance| {
            let (shape, first) = (&shapes[instance.shape as usize], entries.len());
            let bounds = shape.bounds.moved(instance.offset);
            if !bounds.meets(area) {
                return;
            }
            let reached = bins.reached(bounds);
            shape.each_part(area.moved(-instance.offset), &mut |part| {
                let bounds = Aabb::around(shape.part(part)).moved(instance.offset).grown(pad);
                let entry = Entry { bounds, instance, part: part as u32 };
                entries.push((entry, entry.marks(bins, ring, shapes), reached));
            });
            mark(&mut entered, ring, if shape.is_box { reached } else { bins.reached(bounds.grown(pad)) });
            if shape.is_box {
                let inner = |from: f64, to: f64, size: f64| (-floor(-from / size), floor(to / size));
                let ((x0, x1), (y0, y1)) =
                    (inner(bounds.min.x, bounds.max.x, bins.size.x), inner(bounds.min.y, bounds.max.y, bins.size.y));
                mark(&mut solid, ring, CellRect::new(x0, y0, x1, y1));
            } else if shape.is_solid {
                // A bin that no edge comes near is wholly inside or wholly outside.
                for (x, y) in bins.meeting(bounds).intersection(ring).positions() {
                    let (bin, row) = (CellRect::sized(x, y, 1, 1), (y - ring.y0) as usize);
                    let is_plain = entries[first..].iter().all(|(_, marks, _)| marks[row] >> (x - ring.x0) & 1 == 0);
                    if is_plain && shape.contains(bins.area(bin).center() - instance.offset) {
                        mark(&mut solid, ring, bin);
                    }
                }
            }
        });
        let inner = |marks: &Marks| -> [u16; SIDE as usize] { std::array::from_fn(|row| (marks[row + 1] >> 1) as u16) };
        let mut chunk = Self { position, solid: inner(&solid), entered: inner(&entered), ..Self::default() };
        let mut listed = Vec::new();
        for (entry, marks, reached) in &entries {
            let before = listed.len();
            if marks.iter().zip(&solid).any(|(marks, solid)| marks & !solid != 0) {
                for (x, y) in reached.intersection(bins.meeting(entry.bounds)).intersection(own).positions() {
                    let (x, y) = ((x - own.x0) as usize, (y - own.y0) as usize);
                    if marks[y + 1] >> (x + 1) & 1 != 0 {
                        chunk.filled[0][y] |= 1 << x;
                        chunk.filled[1][x] |= 1 << y;
                        listed.push((y * SIDE as usize + x, chunk.entries.len() as u32));
                    }
                }
            }
            chunk.entries.extend((listed.len() > before).then_some(*entry));
        }
        chunk.file(&listed);
        chunk
    }

    /// Whether one polygon covers the bin, which is counted from the world's origin.
    #[inline(always)]
    pub fn is_solid(&self, x: i32, y: i32) -> bool {
        self.solid[(y & (SIDE - 1)) as usize] >> (x & (SIDE - 1)) & 1 != 0
    }

    /// The lists of the bins from `first` to `last` of a row, one after another.
    #[inline]
    pub fn row(&self, first: i32, last: i32, y: i32) -> &[u32] {
        let bin = |x: i32| ((y & (SIDE - 1)) * SIDE + (x & (SIDE - 1))) as usize;
        match (self.starts.get(bin(first)), self.starts.get(bin(last) + 1)) {
            (Some(&start), Some(&end)) => &self.lists[start as usize..end as usize],
            _ => &[],
        }
    }

    /// A counting sort of pairs of a bin and an entry.
    fn file(&mut self, listed: &[(usize, u32)]) {
        if listed.is_empty() {
            return;
        }
        (self.starts, self.lists) = (vec![0; BINS + 1], vec![0; listed.len()]);
        listed.iter().for_each(|&(bin, _)| self.starts[bin] += 1);
        (1..=BINS).for_each(|bin| self.starts[bin] += self.starts[bin - 1]);
        for &(bin, entry) in listed.iter().rev() {
            self.starts[bin] -= 1;
            self.lists[self.starts[bin] as usize] = entry;
        }
        self.entries.shrink_to_fit();
    }

    fn bytes(&self) -> usize {
        2 * size_of::<Self>() + 4 * (self.starts.len() + self.lists.len()) + size_of_val(&self.entries[..])
    }
}

impl Entry {
    #[inline(always)]
    pub fn part<'a>(&'a self, shapes: &'a [Shape]) -> Part<'a> {
        let (shape, Instance { offset, owner, .. }) = (&shapes[self.instance.shape as usize], &self.instance);
        Part { points: shape.part(self.part as usize), offset: *offset, is_solid: shape.is_solid, owner }
    }

    /// The bins of `ring` that it comes near.
    fn marks(&self, bins: Bins, ring: CellRect, shapes: &[Shape]) -> Marks {
        let (mut marks, pad) = (Marks::default(), Vec2::new(PAD, PAD));
        if bins.meeting(self.bounds).area() <= 12 {
            mark(&mut marks, ring, bins.meeting(self.bounds));
            return marks;
        }
        for segment in self.part(shapes).segments() {
            for (x, y) in bins.meeting(Aabb::between(segment.a, segment.b).grown(pad)).intersection(ring).positions() {
                let bin = CellRect::sized(x, y, 1, 1);
                if bins.area(bin).grown(pad).meets_segment(segment.a, segment.b) {
                    mark(&mut marks, ring, bin);
                }
            }
        }
        marks
    }
}

impl Chunks {
    /// The chunk at a position, which is built if it is not held.
    #[inline]
    pub fn get(&mut self, position: (i32, i32), build: impl Fn() -> Chunk) -> &Chunk {
        let (column, row) = (position.0 as usize % 8, position.1 as usize % 8);
        if self.list.get(self.recent[row][column] as usize).is_none_or(|chunk| chunk.position != position) {
            self.recent[row][column] = self.find(position, &build);
        }
        &self.list[self.recent[row][column] as usize]
    }

    #[inline(never)]
    fn find(&mut self, position: (i32, i32), build: &dyn Fn() -> Chunk) -> u32 {
        self.indices.get(&key(position)).copied().unwrap_or_else(|| self.add(build()) as u32)
    }

    /// Drops the chunks that hold or adjoin these bins.
    pub fn forget(&mut self, bins: CellRect) {
        let stale = bins.grown(1).blocks::<Cells>(SIDE, SIDE);
        if stale.area() < self.list.len() as u64 {
            for position in stale.positions() {
                if let Some(&index) = self.indices.get(&key(position)) {
                    self.remove(index as usize);
                }
            }
        } else {
            for index in (0..self.list.len()).rev() {
                if stale.contains(self.list[index].position.0, self.list[index].position.1) {
                    self.remove(index);
                }
            }
        }
    }

    /// About how much memory they take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    #[cold]
    fn add(&mut self, chunk: Chunk) -> usize {
        self.bytes += chunk.bytes();
        while self.bytes > BUDGET && !self.list.is_empty() {
            self.hand = (self.hand + 1) % self.list.len();
            self.remove(self.hand);
        }
        self.indices.insert(key(chunk.position), self.list.len() as u32);
        self.list.push(chunk);
        self.list.len() - 1
    }

    fn remove(&mut self, index: usize) {
        let chunk = self.list.swap_remove(index);
        self.bytes -= chunk.bytes();
        self.indices.remove(&key(chunk.position));
        if let Some(moved) = self.list.get(index) {
            self.indices.insert(key(moved.position), index as u32);
        }
    }
}

#[inline(always)]
fn key((x, y): (i32, i32)) -> u64 {
    u64::from(x as u32) << 32 | u64::from(y as u32)
}

fn mark(marks: &mut Marks, ring: CellRect, bins: CellRect) {
    let bins = bins.intersection(ring);
    for y in bins.y0..bins.y1 {
        marks[(y - ring.y0) as usize] |= ((1 << bins.width()) - 1) << (bins.x0 - ring.x0);
    }
}
