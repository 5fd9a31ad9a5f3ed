//! The rules for a body of no size, which would otherwise slip along seams and between corners.

use super::body::Shape;
use super::wall::{Hit, Wall};
use super::{Cell, Grid};
use crate::geometry::lanes::lanes;
use crate::geometry::{Vec2, compass};

/// A point stays this many tolerances from a vertex where walls touch, or its next move could leave on the far side.
const KEEP_OFF: f64 = 32.0;

impl Grid {
    /// Whether the point is within `slack` tolerances of open ground.
    pub(super) fn is_near_open(&self, point: Vec2, slack: f64) -> bool {
        let (place, margin) = (self.layout().world_to_cell(point), slack * self.metrics.cell_tolerance);
        let is_open = |column: f64, row: f64| {
            let cell = self.met(column as i32, row as i32);
            cell.open_corner().map_or(cell == Cell::Open, |(x, y)| {
                f64::from(x) * (place.x - column - 0.5) + f64::from(y) * (place.y - row - 0.5) >= -margin
            })
        };
        let around = |place: f64| [(place - margin).floor(), (place + margin).floor()];
        point.is_finite() && around(place.y).iter().any(|&row| around(place.x).iter().any(|&x| is_open(x, row)))
    }

    /// Improves on `first` if the point hits this wall sooner, or passes a corner of it with walls on both hands.
    pub(super) fn cast_point(&self, wall: &Wall, from: Vec2, way: Vec2, slack: f64, first: &mut Hit) {
        wall.cast_box(from, way, Vec2::ZERO, self.margin(Shape::Point) * slack, first);
        let near = 3.0 * slack * self.metrics.cell_tolerance;
        let run = self.in_cells(way);
        let length = run.length();
        if length <= near {
            return;
        }
        let heading = run / length;
        for index in (0..4).filter(|&index| wall.has_corner(index)) {
            let offset = self.in_cells(wall.corner(index) - from);
            let ahead = heading.dot(offset);
            if heading.cross(offset).abs() > near || ahead < -near || ahead > length - near {
                continue;
            }
            // Earlier than a hit on a side at the same place, which may be a side that another wall hides.
            let order = ((ahead - near) / length).max(0.0);
            let octants = self.octants(wall.column + (index & 1) as i32, wall.row + (index >> 1) as i32);
            if order < first.order && has_walls_on_both_hands(octants, heading, ahead <= near) {
                let (share, position) = if ahead <= near { (0.0, from) } else { (ahead / length, wall.corner(index)) };
                let normal = self.normal_at_vertex(octants, way);
                *first = Hit { order, share, position, normal, column: wall.column, row: wall.row };
            }
        }
    }

    /// A point, or a box's corner, that lands right on a vertex may have hit a side that the next wall hides. This is
    /// the normal of the surface that is really there.
    pub(super) fn normal_at_seam(&self, hit: &Hit, way: Vec2, shape: Shape) -> Option<Vec2> {
        let index = self.corner_met(&self.wall(hit.column, hit.row), hit.position, shape)?;
        let octants =
            self.octants(hit.column.saturating_add((index & 1) as i32), hit.row.saturating_add((index >> 1) as i32));
        // A corner that sticks out can meet a box's own side.
        let is_surface = !is_pinch(octants) && (octants.count_ones() >= 4 || matches!(shape, Shape::Point));
        is_surface.then(|| self.normal_at_vertex(octants, way)).filter(|normal| normal.dot(way) < 0.0)
    }

    /// The corner of a wall that a point, or a box's corner, is right on.
    pub(super) fn corner_met(&self, wall: &Wall, center: Vec2, shape: Shape) -> Option<u32> {
        let (reach, near) = (lanes(shape.reach()), lanes(self.margin(shape) * 12.0));
        let is_near = |corner: Vec2| (lanes(corner - center).abs() - reach).abs().simd_lt(near).to_bitmask();
        let (low, high) = (is_near(wall.min), is_near(wall.max));
        let corners = ((low & 1 | (high & 1) << 1) * (low >> 1 | (high >> 1) << 2)) & u32::from(wall.corners);
        (corners != 0).then(|| corners.trailing_zeros())
    }

    /// `to`, or a place just short of it if walls touch there.
    pub(super) fn short_of_pinch(&self, from: Vec2, to: Vec2) -> Vec2 {
        let (place, near) = (self.layout().world_to_cell(to), KEEP_OFF * self.metrics.cell_tolerance);
        let vertex = Vec2::new((place.x + 0.5).floor(), (place.y + 0.5).floor());
        if vertex.distance(place) > near || !is_pinch(self.octants(vertex.x as i32, vertex.y as i32)) {
            return to;
        }
        from + (to - from) * (1.0 - 2.0 * near / self.in_cells(to - from).length()).max(0.0)
    }

    fn in_cells(&self, way: Vec2) -> Vec2 {
        Vec2::new(way.x * self.metrics.density.x, way.y * self.metrics.density.y)
    }

    /// A bit for each octant around a vertex that is wall.
    pub(crate) fn octants(&self, column: i32, row: i32) -> u8 {
        // Each cell has two octants. One is wall if the corners that end the side along it both are.
        let pair = |column: i32, row: i32, first: u8, second: u8| {
            let corners = self.met(column, row).wall_corners();
            u8::from(corners & first == first) | u8::from(corners & second == second) << 1
        };
        let (left, above) = (column.saturating_sub(1), row.saturating_sub(1));
        // Clockwise from the south-east.
        pair(column, row, 0b0011, 0b0101)
            | pair(left, row, 0b1010, 0b0011) << 2
            | pair(left, above, 0b1100, 0b1010) << 4
            | pair(column, above, 0b0101, 0b1100) << 6
    }

    /// Of the wall sides that meet at a vertex, the normal of the one that most opposes the way.
    fn normal_at_vertex(&self, octants: u8, way: Vec2) -> Vec2 {
        let (mut best, edges) = (Vec2::ZERO, octants ^ octants.rotate_left(1));
        for index in (0..8).filter(|index| edges >> index & 1 != 0) {
            let Vec2 { x, y } = compass::step(index);
            let spoke = Vec2::new(x * self.cell_size().x, y * self.cell_size().y);
            let outward = if octants >> index & 1 == 0 { spoke.perp() } else { -spoke.perp() };
            let normal = outward / outward.length() + Vec2::ZERO;
            if best == Vec2::ZERO || normal.dot(way) < best.dot(way) {
                best = normal;
            }
        }
        best
    }
}

/// Whether walls touch at the vertex and nowhere else.
fn is_pinch(octants: u8) -> bool {
    (octants ^ octants.rotate_left(1)).count_ones() > 2
}

/// For a point that starts on the vertex, only the walls that it heads into count.
fn has_walls_on_both_hands(octants: u8, heading: Vec2, starts_here: bool) -> bool {
    let (mut left, mut right) = (false, false);
    for octant in (0..8).filter(|octant| octants >> octant & 1 != 0) {
        let middle = compass::step(octant) + compass::step(octant + 1);
        let (ahead, aside) = (heading.dot(middle), heading.cross(middle));
        if !starts_here || ahead > aside.abs() {
            (left, right) = (left || aside < 0.0, right || aside > 0.0);
        }
    }
    left && right
}
