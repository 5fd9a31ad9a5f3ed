//! The walls of a grid that has an open edge.
//!
//! The kernels see the outside as a ring of blocked cells, which is all that a body can reach while every edge is
//! solid. With an open edge, the ring's cells on that side are skipped, and the solid sides go on beyond the ring.

use super::body::Shape;
use super::scan::Window;
use super::wall::{Hit, Wall};
use super::{Cell, Grid};
use crate::geometry::Vec2;
use crate::geometry::scalar::limit;
use crate::query::Edges;

impl Grid {
    /// Whether every edge is solid.
    #[inline(always)]
    pub(super) fn is_walled(&self) -> bool {
        self.edges() == Edges::SOLID
    }

    /// Whether a window has none of the ring in it.
    pub(super) fn is_within(&self, Window { left, top, wide, tall, .. }: Window) -> bool {
        self.region().contains(left, top) && self.region().contains(left + wide, top + tall)
    }

    /// Whether a cell lies beyond an open edge.
    #[inline(always)]
    pub(crate) fn is_open_outside(&self, column: i32, row: i32) -> bool {
        !self.is_walled() && self.edges().at(self.region(), column, row) == Some(false)
    }

    /// One cell as bodies meet it: outside the grid, the edges decide.
    #[inline(always)]
    pub(super) fn met(&self, column: i32, row: i32) -> Cell {
        if self.is_open_outside(column, row) { Cell::Open } else { self.get(column, row) }
    }

    /// Visits each wall that a body centred here may touch, until `visit` returns false. Returns whether it never did.
    #[inline]
    pub(super) fn each_wall_near(&self, center: Vec2, shape: Shape, mut visit: impl FnMut(Wall) -> bool) -> bool {
        let spans = self.spans(center, center, shape.reach());
        self.each_wall_in(spans, |column, row| self.is_open_outside(column, row) || visit(self.wall(column, row)))
            && (self.is_walled() || self.outer_walls(center).all(visit))
    }

    /// Improves on `first` if the body would enter a solid side of the outside sooner.
    #[cold]
    pub(super) fn cast_outside(&self, from: Vec2, way: Vec2, shape: Shape, slack: f64, first: &mut Hit) {
        // The only corners are the grid's own, which the ring has. Against the sides, a circle is a cross.
        let halves = match shape {
            Shape::Circle(radius) => [Vec2::new(radius, 0.0), Vec2::new(0.0, radius)],
            _ => [shape.reach(); 2],
        };
        for (wall, half) in self.outer_walls(from).flat_map(|wall| halves.map(|half| (wall, half))) {
            let before = first.order;
            wall.cast_box(from, way, half, self.margin(shape) * slack, first);
            if first.order < before {
                (first.column, first.row) = self.cell_in(wall.min, wall.max, first.position);
            }
        }
    }

    /// The solid sides of the outside, each with its cell that is nearest to a point.
    fn outer_walls(&self, point: Vec2) -> impl Iterator<Item = Wall> {
        self.edges().walls(self.origin(), self.metrics.end).map(move |[min, max]| {
            let (column, row) = self.cell_in(min, max, point);
            Wall { column, row, min, max, corners: 0b1111, slant: Vec2::ZERO }
        })
    }

    /// The cell between two corners that is nearest to a point.
    fn cell_in(&self, min: Vec2, max: Vec2, point: Vec2) -> (i32, i32) {
        let (min, max) = (min + self.cell_size() * 0.5, max - self.cell_size() * 0.5);
        self.cell_at(Vec2::new(limit(point.x, min.x, max.x), limit(point.y, min.y, max.y)))
    }
}
