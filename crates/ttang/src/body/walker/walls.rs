//! The few faces of wall within a walker's reach. A step makes about seven casts, and fetching the faces once costs less
//! than one cast at the ground.
//!
//! Invariant: the list holds every face that touches `area`. It answers only for a box that stays in the area, and not at
//! a corner, where a face may be hidden in another wall. The caller asks the ground whatever it does not answer.

use super::feet::Stop;
use super::fixtures::UP;
use crate::geometry::scalar::{greater, lesser, ordered};
use crate::geometry::{Aabb, Vec2};
use crate::query::segment::{Segment, Sweep};
use crate::query::{Barrier, Body, Ground};

/// With more faces than this, the list is not used.
const MOST_FACES: usize = 16;

pub(super) struct Walls {
    area: Aabb,
    size: Vec2,
    tolerance: f64,
    count: usize,
    /// Each from left to right.
    faces: [Segment; MOST_FACES],
}

/// The first surface on a way, if the list can tell.
pub(super) enum Answer {
    Clear,
    Stopped(Stop),
    Unknown,
}

impl Walls {
    #[inline]
    pub fn new() -> Self {
        let faces = [Segment { a: Vec2::ZERO, b: Vec2::ZERO }; MOST_FACES];
        Self { area: Aabb::EMPTY, size: Vec2::ZERO, tolerance: 0.0, count: 0, faces }
    }

    /// Makes every answer unknown.
    #[inline]
    pub fn forget(&mut self) {
        self.area = Aabb::EMPTY;
    }

    #[inline]
    pub fn fetch<G: Ground + ?Sized>(&mut self, ground: &G, area: Aabb, size: Vec2, tolerance: f64) {
        (self.area, self.size, self.tolerance, self.count) = (area, size, tolerance, 0);
        ground.each_face(area.rect(), Barrier::Bodies, &mut |a, b| match self.faces.get_mut(self.count) {
            Some(face) => {
                (*face, self.count) =
                    (if a.x <= b.x { Segment { a, b } } else { Segment { a: b, b: a } }, self.count + 1)
            }
            None => self.area = Aabb::EMPTY,
        });
    }

    /// Whether the box surely crosses no face. It may still be wholly inside a wall.
    #[inline]
    pub fn is_clear(&self, feet: Vec2) -> bool {
        let body = self.swept(feet, Vec2::ZERO);
        self.area.contains(body) && !self.faces().iter().any(|face| self.may_cross(face, body, feet, Vec2::ZERO))
    }

    #[inline]
    pub fn cast(&self, feet: Vec2, way: Vec2) -> Answer {
        if way.x == 0.0 && way.y > 0.0 {
            return self.cast_down(feet, way.y);
        }
        let swept = self.swept(feet, way);
        if !self.area.contains(swept) {
            return Answer::Unknown;
        }
        for (index, face) in self.faces().iter().enumerate() {
            if self.may_cross(face, swept, feet, way) {
                return self.sweep(index, feet, way);
            }
        }
        Answer::Clear
    }

    /// The floor is the highest point of any face that is under the box.
    #[inline]
    fn cast_down(&self, feet: Vec2, depth: f64) -> Answer {
        let (body, margin) = (self.swept(feet, Vec2::ZERO), self.tolerance);
        let (left, right) = (body.min.x + margin, body.max.x - margin);
        let (mut floor, mut slope) = (feet.y + depth - margin, None);
        for face @ &Segment { a, b } in self.faces() {
            if (b.x <= left) | (a.x >= right) {
                continue;
            }
            let (top, corner) = if a.y <= b.y { (a, body.min.x) } else { (b, body.max.x) };
            let is_on_top = (a.y == b.y) | (left < top.x) & (top.x < right);
            let y = if is_on_top { top.y } else { top.y + (corner - top.x) * (b.y - a.y) / (b.x - a.x) };
            if (y < floor) & (y > body.min.y + 16.0 * margin) {
                (floor, slope) = (y, Some((!is_on_top).then_some(face)));
            }
        }
        if !self.area.contains(Aabb { min: body.min, max: Vec2::new(body.max.x, floor) })
            || floor < feet.y - 16.0 * margin
        {
            return Answer::Unknown;
        }
        slope.map_or(Answer::Clear, |slope| {
            let normal = slope.map_or(UP, |face| -face.normal());
            Answer::Stopped(Stop { feet: Vec2::new(feet.x, greater(floor, feet.y)), normal })
        })
    }

    /// An exact cast at the faces from the `first` on.
    #[inline(never)]
    fn sweep(&self, first: usize, feet: Vec2, way: Vec2) -> Answer {
        let (swept, length) = (self.swept(feet, way), way.length());
        if length < 1e-100 {
            return Answer::Unknown;
        }
        let (center, direction) = (Vec2::new(feet.x, feet.y - self.size.y / 2.0), way / length);
        let mut sweep = Sweep::new(center, direction, length, Body::Box(self.size), self.tolerance);
        for face in self.faces()[first..].iter().filter(|face| self.may_cross(face, swept, feet, way)) {
            sweep.meet(*face);
        }
        match sweep.face {
            None => Answer::Clear,
            Some(_) if sweep.is_at_corner => Answer::Unknown,
            Some(face) => {
                let place = face.touch(center, direction, self.tolerance).1;
                let y = if place.y == center.y { feet.y } else { place.y + self.size.y / 2.0 };
                Answer::Stopped(Stop { feet: Vec2::new(place.x, y), normal: face.normal + Vec2::ZERO })
            }
        }
    }

    /// A separating-axis test on the two axes and the face's normal, with the tolerance to spare.
    #[inline(always)]
    fn may_cross(&self, &Segment { a, b }: &Segment, swept: Aabb, feet: Vec2, way: Vec2) -> bool {
        let ((top, bottom), margin) = (ordered(a.y, b.y), self.tolerance);
        if (top >= swept.max.y - margin)
            || (bottom <= swept.min.y + margin) | (a.x >= swept.max.x - margin) | (b.x <= swept.min.x + margin)
        {
            return false;
        }
        let (along, half) = (b - a, self.size * 0.5);
        let reach = along.x * half.y + along.y.abs() * half.x - margin * greater(along.x, along.y.abs());
        let before = along.cross(Vec2::new(feet.x, feet.y - half.y) - a);
        let after = before + along.cross(way);
        (lesser(before, after) < reach) & (greater(before, after) > -reach)
    }

    #[inline(always)]
    fn faces(&self) -> &[Segment] {
        &self.faces[..self.count]
    }

    #[inline(always)]
    fn swept(&self, feet: Vec2, way: Vec2) -> Aabb {
        swept_box(self.size, feet, way)
    }
}

/// The box round all the places of a box of this size on a straight way.
#[inline(always)]
pub(super) fn swept_box(size: Vec2, feet: Vec2, way: Vec2) -> Aabb {
    let (Aabb { min, max }, half) = (Aabb::between(feet, feet + way), size.x / 2.0);
    Aabb { min: Vec2::new(min.x - half, min.y - size.y), max: Vec2::new(max.x + half, max.y) }
}
