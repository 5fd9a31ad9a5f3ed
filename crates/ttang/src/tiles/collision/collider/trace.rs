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

use super::broad_phase::Seen;
use super::chunk::SIDE;
use super::shapes::Owner;
use super::{PAD, TileGround};
use crate::geometry::scalar::{ROUNDER, greater, lesser, limit};
use crate::query::ray::Ray;
use crate::query::segment::Segment;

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

impl TileGround<'_> {
    /// Shows a ray the walls along a stretch of it, until it is stopped. `crossed` gets each new first crossing.
    pub(super) fn trace(&self, ray: &mut Ray, (start, end): (f64, f64), crossed: &mut Option<(Segment, Owner)>) {
        let (scene, mut chunks, density) = (self.scene, self.chunks.borrow_mut(), self.scene.bins.density);
        let (x, y) =
            (Axis::new(ray.from.x, ray.direction.x, density.x), Axis::new(ray.from.y, ray.direction.y, density.y));
        let is_steep = y.pace > x.pace;
        let (u, v) = if is_steep { (y, x) } else { (x, y) };
        let real = |along: i32, line: i32| if is_steep { (line, along) } else { (along, line) };
        let width = PAD * greater(density.x, density.y);
        let (rise, run) = (v.pace / u.pace, lesser(u.pace / v.pace, 1e100));
        let line_at = |along: f64| v.origin + (along - u.origin) * rise;
        let along_at = |line: f64| u.origin + (line - v.origin) * run;

        let (mut first, mut last) = (u.at(start) - width, u.at(end) + width);
        let mut bin = nearest(first);
        // One column of chunks at a time, and in it one chunk at a time.
        loop {
            let (least, most) = (f64::from(bin), f64::from(bin | (SIDE - 1)));
            let (mut line, last_line) =
                (nearest(line_at(first) - width), nearest(line_at(lesser(last, most + 0.5)) + width));
            while line <= last_line && along_at(f64::from(line) - 0.5 - width) <= last {
                let home = real(bin ^ u.mirror, line ^ v.mirror);
                let (chunk, mut seen) = (self.chunk(&mut chunks, home.0, home.1), Seen::NONE);
                let (filled, next) = (&chunk.filled[usize::from(is_steep)], last_line.min(line | (SIDE - 1)) + 1);
                for line in line..next {
                    let enter = along_at(f64::from(line) - (0.5 + width));
                    let leave = lesser(along_at(f64::from(line) + (0.5 + width)), last);
                    if enter > last {
                        break;
                    }
                    let bit = |along: f64| 1u32 << ((nearest(limit(along, least, most)) ^ u.mirror) & (SIDE - 1));
                    let (one, other, line) = (bit(enter), bit(leave), line ^ v.mirror);
                    let span = 2 * one.max(other) - one.min(other);
                    let mut bins = u32::from(filled[(line & (SIDE - 1)) as usize]) & span;
                    while bins != 0 {
                        let along = if u.mirror == 0 { bins.trailing_zeros() } else { bins.ilog2() };
                        let (x, y) = real(along as i32, line);
                        bins ^= 1 << along;
                        for &index in chunk.row(x, x, y) {
                            let entry = &chunk.entries[index as usize];
                            if entry.bounds.meets_line(ray.from, ray.direction) && seen.is_new(index) {
                                let part = entry.part(&scene.walls.shapes);
                                if let Some(segment) = ray.meet(part.points, part.offset, part.is_solid) {
                                    *crossed = Some((segment, *part.owner));
                                }
                            }
                        }
                        last = lesser(last, u.at(ray.limit) + width);
                        if f64::from((bin & -SIDE) | (along as i32 ^ u.mirror) & (SIDE - 1)) + 0.5 > last {
                            break;
                        }
                    }
                }
                line = next;
            }
            (first, bin) = (most + 0.5, (bin | (SIDE - 1)) + 1);
            if first > last {
                return;
            }
            ray.pass((most - u.origin) / u.pace);
        }
    }
}

/// The bin that holds a place on an [`Axis`]. On the border of two, it is either.
#[inline]
fn nearest(place: f64) -> i32 {
    (place + ROUNDER).to_bits() as i32
}
