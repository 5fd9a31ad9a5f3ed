//! One-way edges and ladders: the parts of a ground that are not walls. A ladder's top counts as a one-way edge.
//!
//! An edge stops a box that comes at its face from outside. A box that already overlaps it passes, so no state is needed
//! to jump through one. A slope is a chain of edges, though, and a box that sinks through one of them would come to rest
//! on the upper end of the next:
//!
//! ```text
//!        +---/-+
//!        |  /  |
//!        +-o---+   o joins the edge that the box overlaps to the one below it
//!         /
//! ```
//!
//! So an end does not hold a box that overlaps another edge from that end.

use crate::geometry::{Aabb, Vec2};
use crate::query::segment::{Face, Segment, Sweep};
use crate::query::{Body, Ground};

/// The normal of level ground.
pub(super) const UP: Vec2 = Vec2::new(0.0, -1.0);

/// All the one-way edges and ladders that touch an area.
pub(super) struct Fixtures {
    pub area: Aabb,
    pub edges: Vec<Segment>,
    pub ladders: Vec<Aabb>,
}

/// A box on a straight way.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub center: Vec2,
    pub size: Vec2,
    /// A unit vector.
    pub direction: Vec2,
    pub length: f64,
    /// The overlap that counts as touching.
    pub margin: f64,
}

impl Fixtures {
    pub const NONE: Self = Self { area: Aabb::EMPTY, edges: Vec::new(), ladders: Vec::new() };

    pub fn fetch<G: Ground + ?Sized>(&mut self, ground: &G, area: Aabb, skin: f64) {
        let Self { edges, ladders, .. } = self;
        edges.clear();
        ladders.clear();
        ground.each_one_way(area.rect(), &mut |a, b| {
            if a != b && area.meets(Aabb::between(a, b)) {
                edges.push(Segment { a, b });
            }
        });
        ground.each_climbable(area.rect(), &mut |rect| ladders.push(Aabb { min: rect.min(), max: rect.max() }));
        for ladder in &*ladders {
            let top = Segment { a: ladder.min, b: Vec2::new(ladder.max.x, ladder.min.y) };
            if area.meets(Aabb::between(top.a, top.b)) {
                let (above, mut goes_on) = (Aabb::at(Vec2::new(ladder.center().x, ladder.min.y - skin)), false);
                ground.each_climbable(above.rect(), &mut |rect| goes_on |= rect.contains(above.min));
                edges.extend((!goes_on).then_some(top));
            }
        }
        self.area = area;
    }

    /// The first edge that stops a box: how far it gets, and what it touches. While `dropping`, it passes every edge that
    /// joins one that it overlaps.
    pub fn cast(&self, mut course: Course, dropping: bool) -> Option<(f64, Face)> {
        let mut first = None;
        for &edge in &self.edges {
            let Some((distance, mut face)) = course.meet(edge, course.size) else { continue };
            let (outward, center) = (-edge.normal(), course.center + course.direction * distance);
            let is_joined = |end: Vec2| {
                let joins = |other: &&Segment| other.a.distance(end).min(other.b.distance(end)) < course.size.x / 16.0;
                self.edges.iter().filter(joins).any(|&other| course.overlaps(other, center))
            };
            let top = if edge.a.y < edge.b.y { edge.a } else { edge.b };
            let holds = face.normal == outward || face.normal == UP && outward.y < 0.0 && !is_joined(top);
            if holds && !(dropping && (is_joined(edge.a) || is_joined(edge.b))) {
                if face.normal == UP {
                    face.point = top;
                }
                (course.length, first) = (distance, Some((distance, face)));
            }
        }
        first
    }
}

impl Course {
    /// How far a box of this size gets before it touches a segment, unless it misses it or is already in it.
    pub fn meet(&self, segment: Segment, size: Vec2) -> Option<(f64, Face)> {
        let mut sweep = Sweep::new(self.center, self.direction, self.length, Body::Box(size), self.margin);
        sweep.meet(segment);
        sweep.face.map(|face| (face.touch(self.center, self.direction, self.margin).0, face))
    }

    /// Whether the box, if it were centred here, would be through an edge.
    pub fn overlaps(&self, edge: Segment, center: Vec2) -> bool {
        edge.depth(center, Body::Box(self.size)) > 4.0 * self.margin
    }
}
