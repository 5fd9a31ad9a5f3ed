//! The solid outside of a map's cells.

use super::PAD;
use super::shapes::{Owner, Part};
use crate::geometry::scalar::{greater, lesser};
use crate::geometry::{Aabb, CellRect, Vec2};
use crate::query::segment::Face;
use crate::query::{Edges, Surface};
use crate::tiles::{Orientation, TileMap};

/// The four sides of the map: a diamond on an isometric map, and a rectangle on any other. Left is the side of the
/// first column, and top that of the first row.
#[derive(Clone, Debug)]
pub struct Border {
    pub cells: CellRect,
    pub edges: Edges,
    /// The box round it.
    pub bounds: Aabb,
    /// An area that is clear of every side, where most queries are. It is empty on a diamond.
    inner: Aabb,
    /// Clockwise from the outer corner of the first cell.
    corners: [Vec2; 4],
    /// Top, right, bottom and left, facing inwards.
    sides: [Face; 4],
}

impl Border {
    pub fn new(map: &TileMap, cells: CellRect, edges: Edges) -> Self {
        let CellRect { x0, y0, x1, y1, .. } = cells;
        let project = |(x, y): (i32, i32)| map.layout().project(Vec2::new(x.into(), y.into()));
        let corners = if matches!(map.config().orientation, Orientation::Orthogonal | Orientation::Isometric) {
            [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(project)
        } else {
            let at = map.layout().frame(cells);
            [(at.x0, at.y0), (at.x1, at.y0), (at.x1, at.y1), (at.x0, at.y1)].map(|(x, y)| Vec2::new(x.into(), y.into()))
        };
        let side = |nth: usize| {
            let normal = (corners[(nth + 1) % 4] - corners[nth]).perp().normalized().unwrap_or_default();
            Face { point: corners[nth], normal }
        };
        let (bounds, sides) = (Aabb::around(&corners), [0, 1, 2, 3].map(side));
        let inner = if sides[0].normal.x == 0.0 { bounds.grown(Vec2::new(-PAD, -PAD)) } else { Aabb::EMPTY };
        Self { cells, edges, bounds, inner, corners, sides }
    }

    /// Whether a point is in the solid outside.
    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        !self.inner.contains(Aabb::at(point)) && self.is_beyond_solid_side(point)
    }

    fn is_beyond_solid_side(&self, point: Vec2) -> bool {
        let [top, right, bottom, left] = self.sides.map(|side| side.gap(point) < 0.0);
        if left || right {
            if left { self.edges.left } else { self.edges.right }
        } else {
            top && self.edges.top || bottom && self.edges.bottom
        }
    }

    /// Whether an area is wholly within the map, whatever its edges are.
    #[inline(always)]
    pub fn holds(&self, area: Aabb) -> bool {
        let is_before = |side: &Face| {
            side.gap(area.center())
                >= (side.normal.x * area.size().x).abs() / 2.0 + (side.normal.y * area.size().y).abs() / 2.0
        };
        self.bounds.contains(area) && (self.sides[0].normal.x == 0.0 || self.sides.iter().all(is_before))
    }

    /// Hands over the outline of each solid part of the outside that a body of this reach may meet between two places,
    /// until `each` returns false. Outlines that never end are cut off out of the body's way.
    #[inline]
    pub fn each_part(&self, from: Vec2, to: Vec2, reach: Vec2, each: &mut dyn FnMut(Part) -> bool) -> bool {
        self.inner.contains(Aabb::between(from, to).grown(reach)) || self.each_side(from, to, reach, each)
    }

    fn each_side(&self, from: Vec2, to: Vec2, reach: Vec2, each: &mut dyn FnMut(Part) -> bool) -> bool {
        const OWNER: Owner = Owner::of(Surface::Edge);
        let Edges { left, right, top, bottom } = self.edges;
        for (nth, is_solid) in [top, right, bottom, left].into_iter().enumerate() {
            let side = self.sides[nth];
            let extent = side.normal.x.abs() * reach.x + side.normal.y.abs() * reach.y;
            if !is_solid || lesser(side.gap(from), side.gap(to)) > extent + PAD {
                continue;
            }
            let Aabb { min, max } = Aabb::between(from, to).grown(reach).union(self.bounds);
            let far = lesser(4.0 * greater(max.x - min.x, max.y - min.y), 1e300);
            // Along the columns, away from the map.
            let beyond = |corner: usize| {
                self.corners[corner] + self.sides[3].normal.perp() * if corner < 2 { -far } else { far }
            };
            let next = (nth + 1) % 4;
            let points = [beyond(next), self.corners[next], self.corners[nth], beyond(nth)];
            if !each(Part { points: &points, offset: Vec2::ZERO, is_solid: true, owner: &OWNER }) {
                return false;
            }
        }
        true
    }
}
