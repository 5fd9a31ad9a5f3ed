//! A ray against line segments, which are the edges of polygons or walls of no thickness.
//!
//! Each end of a segment is left of the ray, right of it, or on it to within a margin. An end that two segments share
//! gets the same verdict in both, so nothing leaks between them. A segment with an end on either side is crossed. One
//! with an end on the ray only touches it, and a ray may graze that. Touches that meet along the ray are joined, and
//! the ray stops where a run of them first has wall on both hands:
//!
//! ```text
//!    grazes             a seam           touching corners
//!  ---------->       ----->####             ####
//!    ######                ####          ------>
//!    ######                                     ####
//! ```
//!
//! A start that is on a segment is only noted. Whether it heads into the wall is for the owner of the polygons to say.

use super::segment::{Face, Segment};
use crate::geometry::Vec2;
use crate::geometry::scalar::{greater, lesser, ordered};

/// An end this many margins from the ray is on it.
pub(crate) const NEAR: f64 = 3.0;

/// A ray, and what it has met so far.
pub(crate) struct Ray {
    pub from: Vec2,
    /// A unit vector.
    pub direction: Vec2,
    length: f64,
    margin: f64,
    /// How far it gets. At first, its length.
    pub limit: f64,
    /// What stops it there.
    pub stop: Option<Stop>,
    /// Whether it starts on a segment.
    pub starts_on_wall: bool,
    /// How far it is from the start to the next place where it touches or crosses anything.
    pub clear: f64,
    touches: Vec<Touch>,
}

/// How a ray is stopped.
#[derive(Clone, Copy)]
pub(crate) enum Stop {
    /// It crosses the segment that has this face.
    Crossing(Face),
    /// It has wall on both hands at this end of a segment.
    Vertex(Vec2),
}

/// A stretch of the ray along which it touches walls without a break.
#[derive(Clone, Copy)]
struct Touch {
    start: f64,
    end: f64,
    /// How far along it there is first wall on the left, and on the right, and the vertex there.
    hands: [(f64, Vec2); 2],
}

const NO_HAND: (f64, Vec2) = (f64::INFINITY, Vec2::ZERO);

impl Ray {
    pub fn new(from: Vec2, direction: Vec2, length: f64, margin: f64) -> Self {
        let (limit, clear, touches) = (length, length, Vec::new());
        Self { from, direction, length, margin, limit, stop: None, starts_on_wall: false, clear, touches }
    }

    /// Whether the ray crosses one of the segments between these points, moved by `offset`, before any other so far.
    /// If they bound a solid, it is on their right.
    #[inline]
    pub fn meet(&mut self, points: &[Vec2], offset: Vec2, is_solid: bool) -> Option<Segment> {
        let near = NEAR * self.margin;
        let place = |point: Vec2| (point + offset, self.direction.cross(point + offset - self.from));
        let ((mut a, mut aside_a), mut crossed) = (place(points[0]), None);
        let (from, direction) = (self.from, self.direction);
        for &point in &points[1..] {
            let b = point + offset;
            let aside_b = direction.cross(b - from);
            let (least, most) = ordered(aside_a, aside_b);
            if least < -near && most > near {
                crossed = self.cross(Segment { a, b }).or(crossed);
            } else if least <= near && most >= -near {
                self.touch([(a, aside_a), (b, aside_b)], is_solid);
            }
            (a, aside_a) = (b, aside_b);
        }
        crossed
    }

    /// Says that all segments which touch the ray before this distance have been met.
    #[inline]
    pub fn pass(&mut self, distance: f64) {
        if self.touches.len() > 4 {
            self.touches.retain(|touch| touch.end >= distance);
        }
    }

    fn cross(&mut self, segment: Segment) -> Option<Segment> {
        let right = segment.normal();
        let normal = if right.dot(self.direction) > 0.0 { -right } else { right };
        let face = Face { point: segment.a, normal };
        let (gap, approach) = (face.gap(self.from), -normal.dot(self.direction));
        if gap <= NEAR * self.margin {
            self.starts_on_wall |= gap >= -NEAR * self.margin;
            return None;
        }
        let distance = gap / approach;
        self.clear = lesser(self.clear, distance);
        (distance < self.limit && gap + self.margin < approach * self.length).then(|| {
            (self.limit, self.stop) = (distance, Some(Stop::Crossing(face)));
            segment
        })
    }

    #[cold]
    fn touch(&mut self, [a, b]: [(Vec2, f64); 2], is_solid: bool) {
        let near = NEAR * self.margin;
        let ahead = |point: Vec2| self.direction.dot(point - self.from);
        // The first and last points on the ray, and whether the wall is to its right, if it is to one side.
        let (first, last, is_right) = if a.1.abs() > near {
            (b.0, b.0, Some(a.1 > 0.0))
        } else if b.1.abs() > near {
            (a.0, a.0, Some(b.1 > 0.0))
        } else if ahead(a.0) < ahead(b.0) {
            (a.0, b.0, is_solid.then_some(true))
        } else {
            (b.0, a.0, is_solid.then_some(false))
        };
        let (start, end) = (ahead(first), ahead(last));
        self.starts_on_wall |= start <= near && end >= -near;
        if end <= near {
            return;
        }
        self.clear = lesser(self.clear, if start > near { start } else { end });
        let mut run = Touch { start, end, hands: [NO_HAND; 2] };
        if let Some(is_right) = is_right {
            run.hands[usize::from(is_right)] = if start > near { (start, first) } else { (0.0, self.from) };
        }
        let earlier = |one: (f64, Vec2), other: (f64, Vec2)| if other.0 < one.0 { other } else { one };
        self.touches.retain(|other| {
            let is_apart = other.start > end + near || other.end < start - near;
            if !is_apart {
                (run.start, run.end) = (lesser(run.start, other.start), greater(run.end, other.end));
                run.hands = [earlier(run.hands[0], other.hands[0]), earlier(run.hands[1], other.hands[1])];
            }
            is_apart
        });
        self.touches.push(run);
        let [left, right] = run.hands;
        let (distance, vertex) = if left.0 > right.0 { left } else { right };
        if distance < self.limit && distance < self.length - near {
            (self.limit, self.stop) = (distance, Some(Stop::Vertex(vertex)));
        }
    }
}
