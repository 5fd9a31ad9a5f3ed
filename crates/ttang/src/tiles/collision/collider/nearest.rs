//! A collider's side of the search for the nearest place where a body fits.

use super::casts::FAR;
use super::{PAD, TileGround};
use crate::geometry::scalar::lesser;
use crate::geometry::{Aabb, CellRect, Vec2};
use crate::query::nearest::{self, Room};
use crate::query::placement::{Curve, Obstacles, Placement};
use crate::query::segment::{Face, Segment};
use crate::query::{Body, Edges, Ground};

/// A point is placed as a circle of this many tolerances, so that it is never put on a seam.
const POINT: f64 = 64.0;

/// A collider's walls, as one body meets them in one cell.
#[derive(Clone, Copy)]
struct Walls<'a, 'map> {
    ground: &'a TileGround<'map>,
    body: Body,
    cell: Aabb,
}

/// A convex area that the body's centre cannot be in.
enum Wall {
    /// Where the body overlaps an edge.
    Edge(Segment),
    /// A piece of the inside of a polygon: the part of the cell that is in front of all these faces.
    Inside(Vec<Face>),
}

impl TileGround<'_> {
    pub(super) fn nearest_fit(&self, point: Vec2, body: Body, within: f64) -> Option<Vec2> {
        if self.fits(point, body) {
            return Some(point);
        }
        let body = self.sized(body).unwrap_or(Body::Circle(POINT * self.scene.tolerance));
        let mut room = Placement::new(Walls { ground: self, body, cell: Aabb::EMPTY });
        // The search takes all beyond an open edge to be free. But tiles can lie there, so it is given wider bounds.
        let around = self.scene.extent.union(Aabb::at(point)).grown(body.reach());
        let size = around.size().length();
        if self.edges() != Edges::SOLID && size < FAR {
            let bounds = around.grown(Vec2::new(size, size)).rect();
            return nearest::search_in((bounds, Edges::SOLID), self, &mut room, point, body, within);
        }
        nearest::search(self, &mut room, point, body, within).filter(|&place| self.holds(place, body))
    }
}

impl Room for Placement<Walls<'_, '_>> {
    /// Whether the block is all wall, or the part of the body that every place in it shares does not fit.
    fn rules_out(&self, _: CellRect, min: Vec2, max: Vec2) -> bool {
        let (Walls { ground, body, .. }, block) = (self.obstacles, Aabb { min, max });
        let (middle, half) = (block.center(), block.size() * 0.5);
        match body.core(half).and_then(|core| ground.sized(core)) {
            Some(core) => !ground.holds(middle, core),
            None => {
                ground.is_inside(middle)
                    && ground.each_near(middle, half, |edge, _| !block.meets_segment(edge.a, edge.b))
            }
        }
    }

    fn nearest_in(&mut self, _: (i32, i32), [min, max]: [Vec2; 2], target: Vec2, distance: f64) -> Option<Vec2> {
        self.obstacles.cell = Aabb { min, max }.grown(Vec2::new(PAD, PAD));
        self.nearest([min, max], target, distance)
    }
}

impl Obstacles for Walls<'_, '_> {
    type Wall = Wall;

    fn tolerance(&self) -> f64 {
        self.ground.scene.tolerance
    }

    fn wall_at(&self, center: Vec2) -> Option<Wall> {
        let (mut deepest, mut depth) = (None, self.tolerance());
        self.ground.each_near(center, self.body.reach(), |edge, _| {
            let its_depth = edge.depth(center, self.body);
            if its_depth > depth {
                (deepest, depth) = (Some(Wall::Edge(edge)), its_depth);
            }
            true
        });
        deepest.or_else(|| self.ground.is_inside(center).then(|| self.piece_around(center)))
    }

    fn depth(&self, wall: &Wall, center: Vec2) -> f64 {
        let depth = match wall {
            Wall::Edge(edge) => edge.depth(center, self.body),
            Wall::Inside(faces) => faces.iter().fold(f64::INFINITY, |depth, face| lesser(depth, face.gap(center))),
        };
        depth / self.tolerance()
    }

    fn each_curve(&self, wall: &Wall, add: &mut dyn FnMut(Curve)) {
        match wall {
            Wall::Edge(edge) => edge.each_curve(self.body, add),
            Wall::Inside(faces) => faces.iter().for_each(|face| add(face.line())),
        }
    }
}

impl Walls<'_, '_> {
    /// A convex part of the cell round `center` that no edge enters. Each edge is shut out by a line through its point
    /// that is nearest to `center`, the nearest edge first.
    fn piece_around(&self, center: Vec2) -> Wall {
        let (mut edges, mut faces) = (Vec::new(), Vec::new());
        self.ground.each_near(self.cell.center(), self.cell.size() * 0.5, |edge, _| {
            edges.push((edge.closest_point(center), edge));
            true
        });
        let nearer =
            |a: (Vec2, Segment), b: (Vec2, Segment)| if b.0.distance(center) < a.0.distance(center) { b } else { a };
        while let Some((point, edge)) = edges.iter().copied().reduce(nearer) {
            let side = edge.normal() * edge.normal().dot(center - point).signum();
            let is_end = point == edge.a || point == edge.b;
            let face = Face { point, normal: (center - point).normalized().filter(|_| is_end).unwrap_or(side) };
            let is_left = |other: Segment| face.gap(other.a).max(face.gap(other.b)) > self.tolerance();
            edges.retain(|&(nearest, other)| nearest != point && is_left(other));
            faces.push(face);
        }
        Wall::Inside(faces)
    }
}
