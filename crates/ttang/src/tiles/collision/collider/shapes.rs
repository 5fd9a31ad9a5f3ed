//! The polygons and lines of a collider. Each is stored once, however many cells use it.

use std::ops::Range;

use crate::geometry::{Aabb, Bvh, Vec2};
use crate::query::Surface;
use crate::query::segment::Segment;

/// The most edges in a [`Part`].
const PART_EDGES: usize = 8;

/// A polygon or a line.
#[derive(Clone, Debug)]
pub struct Shape {
    /// A polygon's go clockwise, so its inside is to the right of each edge, and end with the first again.
    points: Vec<Vec2>,
    pub bounds: Aabb,
    /// Whether it is a polygon.
    pub is_solid: bool,
    /// Whether it fills its bounds.
    pub is_box: bool,
    /// Its parts, if it has more than one.
    tree: Bvh,
}

/// A shape where it stands in the map.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    /// Its index among the collider's shapes.
    pub shape: u32,
    pub offset: Vec2,
    pub owner: Owner,
}

/// What a wall belongs to.
#[derive(Clone, Copy, Debug)]
pub struct Owner {
    pub surface: Surface,
    /// The column and row, if it is a tile.
    pub cell: (i32, i32),
}

/// A few consecutive edges of a wall, which queries take together.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub points: &'a [Vec2],
    pub offset: Vec2,
    pub is_solid: bool,
    pub owner: &'a Owner,
}

impl Shape {
    /// `None` if it has no length.
    pub fn new(mut points: Vec<Vec2>, closed: bool) -> Option<Self> {
        points.extend(points.first().copied().filter(|_| closed));
        points.dedup();
        let (&first, bounds) = (points.first()?, Aabb::around(&points));
        let is_flat = points.iter().all(|&point| (point - first).cross(points[points.len().min(2) - 1] - first) == 0.0);
        let area: f64 = points.windows(2).map(|edge| (edge[0] - first).cross(edge[1] - first)).sum();
        if area < 0.0 {
            points.reverse();
        }
        let is_solid = closed && !is_flat;
        let is_box = is_solid
            && points.len() == 5
            && points.windows(2).all(|edge| edge[0].x == edge[1].x || edge[0].y == edge[1].y)
            && area != 0.0;
        let mut shape = Self { points, bounds, is_solid, is_box, tree: Bvh::default() };
        if shape.parts().len() > 1 {
            shape.tree = Bvh::new(shape.parts().map(|part| Aabb::around(shape.part(part))).collect());
        }
        (shape.points.len() > 1).then_some(shape)
    }

    /// The points of one part.
    #[inline(always)]
    pub fn part(&self, part: usize) -> &[Vec2] {
        &self.points[part * PART_EDGES..self.points.len().min((part + 1) * PART_EDGES + 1)]
    }

    /// Hands over the index of at least each part that meets `area`.
    #[inline]
    pub fn each_part(&self, area: Aabb, each: &mut dyn FnMut(usize)) {
        if self.points.len() <= PART_EDGES + 1 {
            return each(0);
        }
        self.tree.visit(area, &mut |part| {
            each(part);
            true
        });
    }

    /// By the even-odd rule. A point on the outline may count either way.
    pub fn contains(&self, point: Vec2) -> bool {
        let mut is_inside = false;
        if self.is_solid && self.bounds.meets(Aabb::at(point)) {
            self.each_part(Aabb { min: point, max: Vec2::new(f64::INFINITY, point.y) }, &mut |part| {
                for edge in self.part(part).windows(2) {
                    let (a, b) = (edge[0], edge[1]);
                    is_inside ^=
                        (a.y <= point.y) != (b.y <= point.y) && ((b - a).cross(point - a) > 0.0) == (a.y < b.y);
                }
            });
        }
        is_inside
    }

    fn parts(&self) -> Range<usize> {
        0..(self.points.len() - 1).div_ceil(PART_EDGES)
    }
}

impl Owner {
    /// One that is no tile.
    pub const fn of(surface: Surface) -> Self {
        Self { surface, cell: (0, 0) }
    }
}

impl Part<'_> {
    /// Its edges, in the map's world.
    #[inline(always)]
    pub fn segments(&self) -> impl Iterator<Item = Segment> {
        self.points.windows(2).map(|edge| Segment { a: edge[0] + self.offset, b: edge[1] + self.offset })
    }
}
