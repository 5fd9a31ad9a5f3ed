//! Circles and upright boxes against line segments: how deep they are in one, and where a sweep first meets it.
//!
//! A polygon is hit by way of its edges, so it need not be convex. What a segment rules out for a body's centre is their
//! Minkowski sum: a capsule for a circle, and for a box a hexagon, which the slab method clips the way against (Ericson,
//! Real-Time Collision Detection, 5.3.3 and 5.5).
//!
//! Invariant: a body is stopped only by a segment that it would enter by more than a margin, and is then put back to
//! where it just touched. So it slides over the seams between walls, and passes a gap of exactly its own width.

use super::Body;
use super::placement::Curve;
use crate::geometry::scalar::{greater, lesser, limit};
use crate::geometry::{Aabb, Vec2};

/// A contact within this many margins of a corner of the Minkowski sum may be on a side that another wall hides.
pub(crate) const CORNER: f64 = 16.0;

/// A straight piece of wall. Its ends differ.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Segment {
    pub a: Vec2,
    pub b: Vec2,
}

/// The line through `point` on which a body's centre touches a wall, and the unit vector out of it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Face {
    pub point: Vec2,
    pub normal: Vec2,
}

/// A circle or a box on a straight way, and the first segment that it has met so far.
pub(crate) struct Sweep {
    from: Vec2,
    /// A unit vector.
    direction: Vec2,
    body: Body,
    margin: f64,
    /// How far it gets before it is a margin deep in a wall. At first, the length of the way.
    pub limit: f64,
    /// What it then touches.
    pub face: Option<Face>,
    /// Whether that is at a corner: see [`CORNER`].
    pub is_at_corner: bool,
}

impl Segment {
    /// The unit vector to its right on screen, which is exact if it is level or upright.
    #[inline]
    pub fn normal(self) -> Vec2 {
        let way = self.b - self.a;
        if way.x == 0.0 {
            Vec2::new(-(1f64.copysign(way.y)), 0.0)
        } else if way.y == 0.0 {
            Vec2::new(0.0, 1f64.copysign(way.x))
        } else {
            way.perp().normalized().unwrap_or_default()
        }
    }

    #[inline]
    pub fn closest_point(self, point: Vec2) -> Vec2 {
        let way = self.b - self.a;
        if way.x == 0.0 || way.y == 0.0 {
            let Aabb { min, max } = Aabb::between(self.a, self.b);
            return Vec2::new(limit(point.x, min.x, max.x), limit(point.y, min.y, max.y));
        }
        self.a + way * limit(way.dot(point - self.a) / way.length_squared(), 0.0, 1.0)
    }

    /// How far a body centred here is in it. Zero or less if it is not.
    #[inline]
    pub fn depth(self, center: Vec2, body: Body) -> f64 {
        match body {
            Body::Circle(radius) => radius - center.distance(self.closest_point(center)),
            Body::Box(size) => {
                let (faces, count) = self.faces(size * 0.5);
                faces[..count].iter().fold(f64::INFINITY, |depth, face| lesser(depth, -face.gap(center)))
            }
        }
    }

    /// The sides of the area in which the centre of a box of this half size overlaps it, and how many there are.
    #[inline]
    pub fn faces(self, half: Vec2) -> ([Face; 6], usize) {
        let Aabb { min, max } = Aabb::between(self.a, self.b).grown(half);
        let side = |point, x, y| Face { point, normal: Vec2::new(x, y) };
        let mut faces = [
            side(min, 0.0, -1.0),
            side(max, 0.0, 1.0),
            side(min, -1.0, 0.0),
            side(max, 1.0, 0.0),
            Face::default(),
            Face::default(),
        ];
        if self.a.x == self.b.x || self.a.y == self.b.y {
            return (faces, 4);
        }
        let normal = self.normal();
        let corner = Vec2::new(half.x.copysign(normal.x), half.y.copysign(normal.y));
        faces[4] = Face { point: self.a + corner, normal };
        faces[5] = Face { point: self.a - corner, normal: -normal };
        (faces, 6)
    }

    /// Gives the curves round the area in which a body's centre overlaps it.
    pub fn each_curve(self, body: Body, add: &mut dyn FnMut(Curve)) {
        match body {
            Body::Circle(radius) => {
                for (normal, center) in [(self.normal(), self.a), (-self.normal(), self.b)] {
                    add(Face { point: center + normal * radius, normal }.line());
                    add(Curve::Circle { center, radius });
                }
            }
            Body::Box(size) => {
                let (faces, count) = self.faces(size * 0.5);
                faces[..count].iter().for_each(|face| add(face.line()));
            }
        }
    }
}

impl Face {
    /// How far in front of it a place is.
    #[inline(always)]
    pub fn gap(self, place: Vec2) -> f64 {
        self.normal.dot(place - self.point)
    }

    /// The nearest point of it, which is exact if it is level or upright.
    #[inline]
    pub fn project(self, place: Vec2) -> Vec2 {
        if self.normal.y == 0.0 {
            Vec2::new(self.point.x, place.y)
        } else if self.normal.x == 0.0 {
            Vec2::new(place.x, self.point.y)
        } else {
            place - self.normal * self.gap(place)
        }
    }

    /// How far a way goes before it touches, and where that is. A start that is more than half a margin behind the
    /// face is put back on it, so that rounding cannot work a sliding body into a wall.
    #[inline]
    pub fn touch(self, from: Vec2, direction: Vec2, margin: f64) -> (f64, Vec2) {
        let gap = self.gap(from);
        let distance = if gap > 0.0 { gap / -self.normal.dot(direction) } else { 0.0 };
        (distance, if gap > 0.0 || gap < -0.5 * margin { self.project(from + direction * distance) } else { from })
    }

    pub fn line(self) -> Curve {
        Curve::Line { normal: self.normal, offset: self.normal.dot(self.point) }
    }
}

impl Sweep {
    pub fn new(from: Vec2, direction: Vec2, length: f64, body: Body, margin: f64) -> Self {
        Self { from, direction, body, margin, limit: length, face: None, is_at_corner: false }
    }

    /// Whether the body meets this segment before any other so far.
    #[inline]
    pub fn meet(&mut self, segment: Segment) -> bool {
        match self.body {
            Body::Circle(radius) => self.circle(segment, radius),
            Body::Box(size) => self.upright_box(segment, size * 0.5),
        }
    }

    fn circle(&mut self, segment: Segment, radius: f64) -> bool {
        let (Segment { a, b }, right) = (segment, segment.normal());
        let aside = right.dot(self.from - a);
        let normal = if aside < 0.0 { -right } else { right };
        let (gap, approach) = (aside.abs() - radius + self.margin, -normal.dot(self.direction));
        if gap >= 0.0 && gap >= approach * self.limit {
            return false;
        }
        if approach > 0.0 && gap > -4.0 * self.margin {
            let distance = greater(gap / approach, 0.0);
            let center = self.from + self.direction * distance;
            if right.cross(center - a) <= self.margin && right.cross(center - b) >= -self.margin {
                return self.stop(distance, Face { point: a + normal * radius, normal }, false);
            }
        }
        self.circle_at_end(a, radius) | self.circle_at_end(b, radius)
    }

    fn circle_at_end(&mut self, end: Vec2, radius: f64) -> bool {
        // An end stops a circle a little later than a side does, so the side wins at a seam.
        let core = radius - 1.25 * self.margin;
        let (ahead, aside) = (self.direction.dot(end - self.from), self.direction.cross(end - self.from));
        if ahead <= 0.0 || aside.abs() >= core {
            return false;
        }
        let half_chord = |radius: f64| ((radius - aside) * (radius + aside)).sqrt();
        let distance = greater(ahead - half_chord(core), 0.0);
        distance < self.limit && {
            let outward = self.direction * -lesser(ahead, half_chord(radius)) - self.direction.perp() * aside;
            let normal = outward / outward.length();
            self.stop(distance, Face { point: end + normal * radius, normal }, false)
        }
    }

    fn upright_box(&mut self, segment: Segment, half: Vec2) -> bool {
        let (faces, count) = segment.faces(half);
        let (mut enter, mut leave, mut entered) = (f64::NEG_INFINITY, f64::INFINITY, None);
        for face in &faces[..count] {
            let (gap, approach) = (face.gap(self.from) + self.margin, -face.normal.dot(self.direction));
            if approach > 0.0 {
                if gap / approach > enter {
                    (enter, entered) = (gap / approach, Some(*face));
                }
            } else if gap >= 0.0 {
                return false;
            } else if approach < 0.0 {
                leave = lesser(leave, gap / approach);
            }
        }
        let distance = greater(enter, 0.0);
        let Some(face) = entered.filter(|_| enter < leave && distance <= self.limit) else { return false };
        // A box that starts a little deep may be on its way out through another side.
        if face.gap(self.from) < -4.0 * self.margin {
            return false;
        }
        let center = self.from + self.direction * distance;
        let is_at_corner = faces[..count].iter().filter(|face| face.gap(center) > -CORNER * self.margin).count() > 1;
        self.stop(distance, face, is_at_corner)
    }

    /// Of two that come together, a plain side is preferred to a corner.
    fn stop(&mut self, distance: f64, face: Face, is_at_corner: bool) -> bool {
        let is_first = distance < self.limit || distance == self.limit && self.is_at_corner && !is_at_corner;
        if is_first {
            (self.limit, self.face, self.is_at_corner) = (distance, Some(face), is_at_corner);
        }
        is_first
    }
}
