//! Finds the walls along a ray, a line of bins at a time.
//!
//! The axes are swapped and mirrored so that the ray runs mostly along +u, and a little along +v. It then crosses each
//! line of bins in one span, which is masked against the bins that list anything:
//!
//! ```text
//!   +--> u
//!   |    [-----]
//!   v          [-----]
//!                    [--#--]
//! ```
//!
//! The ray is widened by [`PAD`], so one that runs between two lines takes both.

use std::ops::Range;

use super::broad_phase::Seen;
use super::chunk::{Chunk, SIDE};
use super::shapes::Owner;
use super::{PAD, TileGround};
use crate::geometry::Vec2;
use crate::geometry::scalar::{greater, lesser, limit, rounded};
use crate::query::ray::Ray;
use crate::query::segment::Segment;

/// The last bin of a chunk along an axis, and so the mask of a bin's place in its chunk.
const LAST: i32 = SIDE - 1;

/// A ray along one axis, in bins. It is mirrored if it runs backwards, and the middle of each bin is a whole number.
#[derive(Clone, Copy)]
struct Axis {
    origin: f64,
    /// How far it goes for a unit of the ray's length. Never negative.
    pace: f64,
    /// All ones if it is mirrored, so that `bin ^ mirror` is the real bin.
    mirror: i32,
}

impl Axis {
    #[inline]
    fn new(from: f64, direction: f64, density: f64) -> Self {
        let scale = density.copysign(direction);
        Self { origin: from * scale - 0.5, pace: direction * scale, mirror: -i32::from(direction.is_sign_negative()) }
    }

    #[inline]
    fn at(self, distance: f64) -> f64 {
        self.origin + self.pace * distance
    }
}

/// A ray in bins.
struct Beam {
    u: Axis,
    v: Axis,
    /// Whether u is y.
    is_steep: bool,
    /// [`PAD`] in bins.
    width: f64,
    /// How far it goes in u while it crosses one line. Not infinite, so that 0 times it is 0.
    run: f64,
    /// How far along u it still matters.
    last: f64,
}

impl Beam {
    #[inline]
    fn new(ray: &Ray, end: f64, density: Vec2) -> Self {
        let x = Axis::new(ray.from.x, ray.direction.x, density.x);
        let y = Axis::new(ray.from.y, ray.direction.y, density.y);
        let (is_steep, width) = (y.pace > x.pace, PAD * greater(density.x, density.y));
        let (u, v) = if is_steep { (y, x) } else { (x, y) };
        Self { u, v, is_steep, width, run: lesser(u.pace / v.pace, 1e100), last: u.at(end) + width }
    }

    /// The x and y of a bin.
    #[inline]
    fn real(&self, along: i32, line: i32) -> (i32, i32) {
        let (along, line) = (along ^ self.u.mirror, line ^ self.v.mirror);
        if self.is_steep { (line, along) } else { (along, line) }
    }

    /// Where along u it enters a line, and where it leaves it.
    #[inline]
    fn crossing(&self, line: i32) -> (f64, f64) {
        let (gap, half) = (f64::from(line) - self.v.origin, 0.5 + self.width);
        (self.u.origin + (gap - half) * self.run, self.u.origin + (gap + half) * self.run)
    }
}

impl TileGround<'_> {
    /// Shows a ray the walls along a stretch of it, until it is stopped. `crossed` gets each new first crossing.
    pub(super) fn trace(&self, ray: &mut Ray, (start, end): (f64, f64), crossed: &mut Option<(Segment, Owner)>) {
        let (mut beam, mut chunks) = (Beam::new(ray, end, self.scene.bins.density), self.chunks.borrow_mut());
        let Beam { u, v, width, .. } = beam;
        let rise = v.pace / u.pace;
        let line_at = |along: f64| v.origin + (along - u.origin) * rise;
        let mut from = u.at(start) - width;
        let mut first = nearest(from);
        // A chunk's length along u at a time, and in that a chunk at a time.
        loop {
            let to = f64::from(first | LAST) + 0.5;
            let (mut line, last_line) =
                (nearest(line_at(from) - width), nearest(line_at(lesser(to, beam.last)) + width));
            while line <= last_line && beam.crossing(line).0 <= beam.last {
                let ((x, y), next) = (beam.real(first, line), last_line.min(line | LAST) + 1);
                let chunk = self.chunk(&mut chunks, x, y);
                if !chunk.entries.is_empty() {
                    self.trace_chunk(chunk, (ray, &mut beam), (first, line..next), crossed);
                }
                line = next;
            }
            if to > beam.last {
                return;
            }
            ray.pass((to - 0.5 - u.origin) / u.pace);
            (from, first) = (to, (first | LAST) + 1);
        }
    }

    /// The same for these lines of one chunk, from the bin `first` on.
    #[inline]
    fn trace_chunk(
        &self,
        chunk: &Chunk,
        (ray, beam): (&mut Ray, &mut Beam),
        (first, lines): (i32, Range<i32>),
        crossed: &mut Option<(Segment, Owner)>,
    ) {
        let (filled, mirror, mut seen) = (&chunk.filled[usize::from(beam.is_steep)], beam.u.mirror, Seen::NONE);
        let bit = |along: f64| 1u32 << ((nearest(limit(along, first.into(), (first | LAST).into())) ^ mirror) & LAST);
        for line in lines {
            let (enter, leave) = beam.crossing(line);
            if enter > beam.last {
                return;
            }
            let (one, other) = (bit(enter), bit(lesser(leave, beam.last)));
            let span = 2 * one.max(other) - one.min(other);
            let mut bins = u32::from(filled[((line ^ beam.v.mirror) & LAST) as usize]) & span;
            while bins != 0 {
                let next = if mirror == 0 { bins.trailing_zeros() } else { bins.ilog2() };
                let along = first & !LAST | (next as i32 ^ mirror) & LAST;
                if f64::from(along) - 0.5 > beam.last {
                    break;
                }
                let (x, y) = beam.real(along, line);
                for &index in chunk.row(x, x, y) {
                    let entry = &chunk.entries[index as usize];
                    if entry.bounds.meets_line(ray.from, ray.direction) && seen.is_new(index) {
                        let part = entry.part(&self.scene.walls.shapes);
                        if let Some(segment) = ray.meet(part.points, part.offset, part.is_solid) {
                            *crossed = Some((segment, *part.owner));
                        }
                        beam.last = lesser(beam.last, beam.u.at(ray.limit) + beam.width);
                    }
                }
                bins ^= 1 << next;
            }
        }
    }
}

/// The bin that holds a place on an [`Axis`]. On the border of two, it is either.
#[inline]
fn nearest(place: f64) -> i32 {
    rounded(place) as i32
}
