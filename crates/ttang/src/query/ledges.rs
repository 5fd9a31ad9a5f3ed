//! One-way edges seen from above, where they are ledges: a body can hop down one, and cannot climb it.
//!
//! A ground's kernels know only its walls. These add the edges of [`Ground::each_one_way`], either as a move meets them
//! or as walls with no thickness, which is what paths are planned among.
//!
//! A move is stopped by an edge if it goes inwards and meets the edge's outer side. A body that already overlaps an edge
//! is on its way through, and passes that edge and any that is joined to it.

use super::segment::{Segment, Sweep};
use super::{Body, Ground, Hit, Surface};
use crate::geometry::scalar::{greater, lesser};
use crate::geometry::{Aabb, Vec2};

/// A body that is less than this many cells deep in an edge is still outside it. Games round their positions.
const OUTSIDE: f64 = 1e-4;

/// A body fits unless it is more than this many tolerances deep.
const FITS: f64 = 3.0;

/// A long way is searched this many cells at a time, and edges are no further than that outside the bounds.
const STRIDE: f64 = 8.0;

/// A ground with its one-way edges.
#[derive(Clone, Copy)]
pub(crate) struct Ledges<'a>(pub &'a dyn Ground);

impl Ledges<'_> {
    /// Whether any edge comes within `reach` of a point along both axes.
    pub fn is_near(self, point: Vec2, reach: Vec2) -> bool {
        let mut is_near = false;
        self.each(Aabb::at(point).grown(reach), &mut |_| is_near = true);
        is_near
    }

    /// [`Ground::first_hit`] for a move, which edges stop from outside.
    pub fn first_stop(self, from: Vec2, to: Vec2, body: Body) -> Option<Hit> {
        let (sized, cell) = (self.sized(body), self.0.cell_size());
        let least = lesser(sized.reach().x, sized.reach().y) / 16.0;
        let slack = lesser(greater(OUTSIDE * lesser(cell.x, cell.y), FITS * self.0.tolerance()), least);
        self.cast(
            from,
            to,
            body,
            &|Segment { a, b }| {
                let (inwards, depth) = (Segment { a, b }.normal(), Segment { a, b }.depth(from, sized));
                // An edge gives way by as much as the body has sunk into it.
                let sunk = inwards * if depth > FITS * self.0.tolerance() { depth } else { 0.0 };
                (inwards.dot(to - from) > 0.0 && depth <= slack).then_some(Segment { a: a + sunk, b: b + sunk })
            },
            &|edge, center, normal| {
                let mut is_through = normal.dot(edge.normal()) > -1e-9;
                self.each(Aabb::at(center).grown(sized.reach()), &mut |other| {
                    let is_joined = other.a.distance(edge.b) <= slack || other.b.distance(edge.a) <= slack;
                    is_through |= is_joined && other.depth(center, sized) > slack;
                });
                !is_through
            },
        )
    }

    /// [`Ground::first_hit`], with edges as walls.
    pub fn first_hit(self, from: Vec2, to: Vec2, body: Body) -> Option<Hit> {
        match self.overlapped(from, body) {
            Some(_) => Some(self.hit(from, Vec2::ZERO, 0.0, from)),
            None => self.cast(from, to, body, &Some, &|_, _, _| true),
        }
    }

    /// [`Ground::fits`], with edges as walls.
    pub fn fits(self, center: Vec2, body: Body) -> bool {
        self.0.fits(center, body) && self.overlapped(center, body).is_none()
    }

    /// As [`Ground::nearest_place`], with edges as walls. Beside an edge, the place is near and may not be the nearest.
    pub fn nearest_place(self, point: Vec2, body: Body, within: f64) -> Option<Vec2> {
        let first = self.0.nearest_place(point, body, within)?;
        let (sized, is_free) =
            (self.sized(body), |&place: &Vec2| place.distance(point) <= within && self.fits(place, body));
        let mut place = first;
        for _ in 0..4 {
            let Some(edge) = self.overlapped(place, body) else { break };
            let away = (place - edge.closest_point(place)).normalized().unwrap_or(-edge.normal());
            place = self.0.nearest_place(place + away * edge.depth(place, sized), body, f64::INFINITY)?;
        }
        // Where edges and walls push it back and forth, rings of places round it are tried.
        let step = greater(body.reach().x, self.0.cell_size().x) / 4.0;
        let ring = |nth: u32| {
            let (sin, cos) = libm::sincos(f64::from(nth % 16) * std::f64::consts::TAU / 16.0);
            first + Vec2::new(cos, sin) * (f64::from(nth / 16) * step)
        };
        Some(place).filter(is_free).or_else(|| (16..16 * 17).map(ring).find(is_free))
    }

    /// The first wall or edge. `facing` gives an edge as it may be met, and `stops` says whether a body at a place, with
    /// that normal, is stopped by it.
    fn cast(
        self,
        from: Vec2,
        to: Vec2,
        body: Body,
        facing: &dyn Fn(Segment) -> Option<Segment>,
        stops: &dyn Fn(Segment, Vec2, Vec2) -> bool,
    ) -> Option<Hit> {
        let (mut first, body, tolerance) = (self.0.first_hit(from, to, body), self.sized(body), self.0.tolerance());
        let Some(direction) = (to - from).normalized() else { return first };
        let mut limit = first.map_or(direction.dot(to - from), |hit| hit.distance);
        let (cell, reach) = (self.0.cell_size(), body.reach());
        let stride = greater(STRIDE * greater(cell.x, cell.y), greater(reach.x, reach.y));
        let Some((mut start, end)) = self.extent().grown(reach).clip(from, direction, limit) else { return first };
        while start < lesser(end, limit) && start + stride > start {
            let stretch = Aabb::between(from + direction * start, from + direction * lesser(start + stride, limit));
            self.each(stretch.grown(reach), &mut |edge| {
                let mut sweep = Sweep::new(from, direction, limit, body, tolerance);
                let Some(face) = facing(edge).filter(|&edge| sweep.meet(edge)).and(sweep.face) else { return };
                let (distance, position) = face.touch(from, direction, tolerance);
                if stops(edge, position, face.normal) {
                    let touched = edge.closest_point(position) + edge.normal() * (OUTSIDE * cell.x);
                    (limit, first) = (sweep.limit, Some(self.hit(position, face.normal, distance, touched)));
                }
            });
            start += stride;
        }
        first
    }

    fn hit(self, position: Vec2, normal: Vec2, distance: f64, touched: Vec2) -> Hit {
        let (column, row) = self.0.tiling().cell_at(touched);
        Hit { position, normal: normal + Vec2::ZERO, distance, column, row, material: 0, surface: Surface::Cell }
    }

    /// The edge that a body is deepest in, if it is in any.
    fn overlapped(self, center: Vec2, body: Body) -> Option<Segment> {
        let (body, mut most, mut deepest) = (self.sized(body), FITS * self.0.tolerance(), None);
        self.each(Aabb::at(center).grown(body.reach()), &mut |edge| {
            let depth = edge.depth(center, body);
            if depth > most {
                (most, deepest) = (depth, Some(edge));
            }
        });
        deepest
    }

    fn each(self, area: Aabb, each: &mut dyn FnMut(Segment)) {
        let area = area.intersection(self.extent());
        if !area.is_empty() {
            self.0.each_one_way(area.rect(), &mut |a, b| {
                if area.meets(Aabb::between(a, b)) {
                    each(Segment { a, b });
                }
            });
        }
    }

    fn extent(self) -> Aabb {
        let bounds = self.0.bounds();
        Aabb { min: bounds.min(), max: bounds.max() }.grown(self.0.cell_size() * STRIDE)
    }

    /// A point on an edge would be on neither side of it, so every body has some size.
    fn sized(self, body: Body) -> Body {
        let least = 128.0 * self.0.tolerance();
        match body {
            Body::Circle(radius) => Body::Circle(greater(radius, least)),
            Body::Box(size) => Body::Box(Vec2::new(greater(size.x, 2.0 * least), greater(size.y, 2.0 * least))),
        }
    }
}
