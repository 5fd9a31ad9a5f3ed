//! Finds the walls near a point, an area or a way.

use super::chunk::{Chunk, Chunks, SIDE};
use super::shapes::{Owner, Part};
use super::{PAD, TileGround};
use crate::geometry::scalar::{greater, lesser};
use crate::geometry::{Aabb, CellRect, Cells, Vec2};
use crate::query::segment::Segment;
use crate::query::{Room, Surface};

/// An area or a way over more chunks than this is halved, and halves with no walls are skipped unbuilt.
const MOST_CHUNKS: u32 = 256;

/// The last few entries of a chunk that a query has had, since one entry is listed in several bins.
pub struct Seen([u32; 16]);

impl Seen {
    pub const NONE: Self = Self([u32::MAX; 16]);

    #[inline(always)]
    pub fn is_new(&mut self, entry: u32) -> bool {
        std::mem::replace(&mut self.0[entry as usize % 16], entry) != entry
    }
}

impl TileGround<'_> {
    /// Whether a point is in a polygon or the solid outside. On an outline it may count either way.
    pub(super) fn is_inside(&self, point: Vec2) -> bool {
        let scene = self.scene;
        scene.border.contains(point)
            || scene.extent.meets(Aabb::at(point)) && {
                let ((x, y), mut chunks) = (scene.bins.at(point), self.chunks.borrow_mut());
                let chunk = self.chunk(&mut chunks, x, y);
                chunk.is_solid(x, y)
                    || chunk.row(x, x, y).iter().any(|&entry| {
                        let instance = &chunk.entries[entry as usize].instance;
                        scene.walls.shapes[instance.shape as usize].contains(point - instance.offset)
                    })
            }
    }

    /// See [`Ground::room`](crate::query::Ground::room).
    #[inline]
    pub(super) fn glance(&self, area: Aabb) -> Room {
        let scene = self.scene;
        let bins = scene
            .border
            .holds(area)
            .then(|| Room::cells(area.min, area.max, Vec2::ZERO, scene.bins.size, scene.bins.density));
        let Some(Some((bins, is_on_line))) = bins else { return Room::Unknown };
        let (mut chunks, mut is_floored) = (self.chunks.borrow_mut(), is_on_line);
        // The rows in turn, and then the one below them, with the columns in each chunk as a mask.
        for y in bins.y0..bins.y1 + i32::from(is_on_line) {
            let mut x = bins.x0;
            while x < bins.x1 {
                let (end, row) = (bins.x1.min((x | (SIDE - 1)) + 1), (y & (SIDE - 1)) as usize);
                let (chunk, mask) = (self.chunk(&mut chunks, x, y), ((1 << (end - x)) - 1) << (x & (SIDE - 1)));
                if y == bins.y1 {
                    is_floored &= chunk.solid[row] & mask == mask;
                } else if chunk.entered[row] & mask != 0 {
                    return Room::Unknown;
                }
                x = end;
            }
        }
        if is_floored { Room::Floored } else { Room::Open }
    }

    /// What a point that is in a wall is in.
    pub(super) fn owner_at(&self, point: Vec2) -> Owner {
        let (scene, mut found) = (self.scene, None);
        if scene.extent.meets(Aabb::at(point)) {
            scene.walls.each(self.map, &scene.border, Aabb::at(point), &mut |instance| {
                if found.is_none() && scene.walls.shapes[instance.shape as usize].contains(point - instance.offset) {
                    found = Some(instance.owner);
                }
            });
        }
        found.unwrap_or(Owner::of(Surface::Edge))
    }

    /// Hands over at least every edge on the surface of the walls that comes within `reach` of a point along both axes,
    /// until `each` returns false. It may hand one over twice.
    #[inline]
    pub(super) fn each_near(&self, point: Vec2, reach: Vec2, mut each: impl FnMut(Segment, &Part) -> bool) -> bool {
        let area = Aabb::at(point).grown(reach);
        let mut each_part =
            |part: Part| part.segments().all(|edge| !area.meets(Aabb::between(edge.a, edge.b)) || each(edge, &part));
        self.scene.border.each_part(point, point, reach, &mut each_part) && self.each_part(area, &mut each_part)
    }

    /// Hands over the parts that meet `area`, but for the straight sides of the outside, until `each` returns false.
    pub(super) fn each_part(&self, area: Aabb, each: &mut dyn FnMut(Part) -> bool) -> bool {
        let near = area.grown(Vec2::new(PAD, PAD)).intersection(self.scene.extent);
        if near.is_empty() {
            return true;
        }
        let (first, last) = (self.scene.bins.at(near.min), self.scene.bins.at(near.max));
        if is_same_chunk(first, last) {
            self.each_part_of_chunk(first, last, area, each)
        } else {
            self.each_part_in(self.scene.bins.meeting(near), area, each)
        }
    }

    fn each_part_in(&self, bins: CellRect, area: Aabb, each: &mut dyn FnMut(Part) -> bool) -> bool {
        let scene = self.scene;
        let blocks = bins.blocks::<Cells>(SIDE, SIDE);
        if blocks.area() > MOST_CHUNKS.into() {
            let CellRect { x0, y0, x1, y1, .. } = bins;
            let halves = if bins.width() > bins.height() {
                [CellRect::new(x0, y0, x0.midpoint(x1), y1), CellRect::new(x0.midpoint(x1), y0, x1, y1)]
            } else {
                [CellRect::new(x0, y0, x1, y0.midpoint(y1)), CellRect::new(x0, y0.midpoint(y1), x1, y1)]
            };
            return self.is_bare(scene.bins.area(bins))
                || halves.into_iter().all(|half| self.each_part_in(half, area, each));
        }
        blocks.positions().all(|(x, y)| {
            let own = CellRect::sized(x * SIDE, y * SIDE, SIDE as u32, SIDE as u32).intersection(bins);
            self.each_part_of_chunk((own.x0, own.y0), (own.x1 - 1, own.y1 - 1), area, each)
        })
    }

    /// The same for the bins from `first` to `last`, which are in one chunk.
    fn each_part_of_chunk(
        &self,
        first: (i32, i32),
        last: (i32, i32),
        area: Aabb,
        each: &mut dyn FnMut(Part) -> bool,
    ) -> bool {
        let mut chunks = self.chunks.borrow_mut();
        let (chunk, mut seen) = (self.chunk(&mut chunks, first.0, first.1), Seen::NONE);
        for y in first.1..last.1 + 1 {
            for &index in chunk.row(first.0, last.0, y) {
                let entry = &chunk.entries[index as usize];
                if entry.bounds.meets(area) && seen.is_new(index) && !each(entry.part(&self.scene.walls.shapes)) {
                    return false;
                }
            }
        }
        true
    }

    /// Hands over, in order, the stretches of a way in which a body of this reach may meet walls other than the straight
    /// sides of the outside. `each` returns how far the way still matters.
    #[inline]
    pub(super) fn each_stretch(
        &self,
        from: Vec2,
        direction: Vec2,
        length: f64,
        reach: Vec2,
        each: &mut dyn FnMut(f64, f64) -> f64,
    ) {
        let extent = self.scene.extent.grown(reach);
        let is_within = extent.contains(Aabb::between(from, from + direction * length));
        if let Some(span) = if is_within { Some((0.0, length)) } else { extent.clip(from, direction, length) } {
            self.split((from, direction, reach), span, each);
        }
    }

    fn split(&self, way: (Vec2, Vec2, Vec2), (start, end): (f64, f64), each: &mut dyn FnMut(f64, f64) -> f64) -> f64 {
        let ((from, direction, reach), size) = (way, self.scene.bins.size);
        let longest = greater(f64::from(MOST_CHUNKS * SIDE as u32) * lesser(size.x, size.y), greater(reach.x, reach.y));
        let middle = (start + end) * 0.5;
        if end - start <= longest || !(start < middle && middle < end) {
            each(start, end)
        } else if self.is_bare(Aabb::between(from + direction * start, from + direction * end).grown(reach)) {
            f64::INFINITY
        } else {
            let limit = self.split(way, (start, middle), each);
            if limit <= middle { limit } else { self.split(way, (middle, lesser(end, limit)), each) }
        }
    }

    fn is_bare(&self, area: Aabb) -> bool {
        let area = area.grown(Vec2::new(PAD, PAD)).intersection(self.scene.extent);
        area.is_empty() || self.scene.walls.is_bare(self.map, &self.scene.border, area)
    }

    /// The chunk that holds a bin.
    #[inline]
    pub(super) fn chunk<'c>(&self, chunks: &'c mut Chunks, x: i32, y: i32) -> &'c Chunk {
        let (scene, position) = (self.scene, (x.div_euclid(SIDE), y.div_euclid(SIDE)));
        chunks.get(position, move || {
            Chunk::build(position, scene.bins, &scene.walls.shapes, |area, each| {
                scene.walls.each(self.map, &scene.border, area, each)
            })
        })
    }
}

#[inline]
fn is_same_chunk(one: (i32, i32), other: (i32, i32)) -> bool {
    ((one.0 ^ other.0) | (one.1 ^ other.1)) & -SIDE == 0
}
