//! One cell's wall against one body: the geometry that every query, the mover and the planner share.
//!
//! A body is stopped only by a wall that it would enter by more than a margin, and is then put back to where it just
//! touched. So it slides over the seams between walls, and passes a gap of exactly its own width.

use bytemuck::cast;

use super::Grid;
use super::body::Shape;
use crate::body::along_wall;
use crate::geometry::Vec2;
use crate::geometry::lanes::{doubles, lanes};
use crate::geometry::scalar::{greater, lesser};

/// The rectangle or right triangle that is blocked in one cell.
#[derive(Clone, Copy)]
pub(crate) struct Wall {
    pub column: i32,
    pub row: i32,
    pub min: Vec2,
    pub max: Vec2,
    /// As [`super::Cell::wall_corners`].
    pub corners: u8,
    /// The outward normal of a triangle's long side, and zero for a rectangle.
    pub slant: Vec2,
}

/// Where a way first meets a wall.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    /// The share of the way at which the overlap passes the margin. The least is the first hit.
    pub order: f64,
    /// The share of the way at which the body touches.
    pub share: f64,
    /// The body's centre then.
    pub position: Vec2,
    pub normal: Vec2,
    pub column: i32,
    pub row: i32,
}

/// The points `p` with `normal.dot(p) == offset`. A body's centre touches a wall there.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub normal: Vec2,
    pub offset: f64,
}

impl Grid {
    #[inline(always)]
    pub(crate) fn wall(&self, column: i32, row: i32) -> Wall {
        let (corners, min, max) = (
            self.get(column, row).wall_corners(),
            self.vertex(column, row),
            self.vertex(column.wrapping_add(1), row.wrapping_add(1)),
        );
        Wall { column, row, min, max, corners, slant: self.normal_of(corners) }
    }

    /// One tolerance along each axis. A point's is a share of the cell, so that sharp tips stay sharp.
    #[inline(always)]
    pub(super) fn margin(&self, shape: Shape) -> Vec2 {
        match shape {
            Shape::Point => self.cell_size() * self.metrics.cell_tolerance,
            _ => Vec2::new(self.tolerance(), self.tolerance()),
        }
    }

    /// Whether a body that has crossed the line of a side is in the wall itself, by two tolerances.
    #[inline(always)]
    pub(super) fn is_in(&self, wall: &Wall, center: Vec2, shape: Shape) -> bool {
        let (reach, margin) = (shape.reach(), 2.0 * self.tolerance());
        if let Shape::Circle(radius) = shape {
            return (center - wall.closest_point(center)).length_squared() < (radius - margin) * (radius - margin);
        }
        let (place, core) = (lanes(center), lanes(reach) - doubles(margin));
        let slanted = wall.slant.x.abs() * (reach.x - margin) + wall.slant.y.abs() * (reach.y - margin);
        (place.simd_gt(lanes(wall.min) - core) & place.simd_lt(lanes(wall.max) + core)).all()
            & (wall.slant.dot(center - wall.center()) <= slanted)
    }

    /// How far the body is in the wall, in tolerances. Zero or less if it is not.
    #[inline]
    pub(super) fn depth(&self, wall: &Wall, center: Vec2, shape: Shape) -> f64 {
        match shape {
            Shape::Circle(radius) => {
                let squared = (center - wall.closest_point(center)).length_squared();
                if squared >= radius * radius { 0.0 } else { (radius - squared.sqrt()) / self.tolerance() }
            }
            _ => wall.box_depth(center, shape.reach(), self.margin(shape)),
        }
    }
}

impl Wall {
    /// The corner with this bit number in `corners`.
    #[inline(always)]
    pub fn corner(&self, index: u32) -> Vec2 {
        Vec2::new(if index & 1 == 0 { self.min.x } else { self.max.x }, if index < 2 { self.min.y } else { self.max.y })
    }

    #[inline(always)]
    pub fn has_corner(&self, index: u32) -> bool {
        self.corners >> index & 1 != 0
    }

    #[inline(always)]
    pub fn long_side(&self) -> Option<Vec2> {
        (self.corners != 0b1111).then_some(self.slant)
    }

    #[inline(always)]
    pub fn center(&self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    #[inline(always)]
    pub fn closest_point(&self, point: Vec2) -> Vec2 {
        // Beyond a triangle's long side, drop onto its line. Clamping then finds the tip if the foot is past one.
        let foot = point - self.slant * greater(self.slant.dot(point - self.center()), 0.0);
        cast::<_, Vec2>(lanes(foot).fast_max(lanes(self.min)).fast_min(lanes(self.max)) + doubles(0.0))
    }

    /// The sides of the area in which a box's centre overlaps the wall. A rectangle has one of them twice.
    #[inline]
    pub(super) fn faces(&self, half: Vec2) -> [Face; 5] {
        let face = |x, y, offset| Face { normal: Vec2::new(x, y), offset };
        let left = face(-1.0, 0.0, half.x - self.min.x);
        let slanted = self.long_side().map_or(left, |normal| Face {
            normal,
            offset: normal.dot(self.center()) + normal.x.abs() * half.x + normal.y.abs() * half.y,
        });
        let (right, bottom) = (face(1.0, 0.0, self.max.x + half.x), face(0.0, 1.0, self.max.y + half.y));
        [slanted, left, right, face(0.0, -1.0, half.y - self.min.y), bottom]
    }

    #[inline]
    fn box_depth(&self, center: Vec2, half: Vec2, margin: Vec2) -> f64 {
        let depth = |face: &Face| (face.offset - face.normal.dot(center)) / face.margin(margin);
        self.faces(half).iter().map(depth).fold(f64::INFINITY, lesser)
    }

    /// Improves on `first` if the box hits this wall sooner.
    #[inline]
    pub(super) fn cast_box(&self, from: Vec2, way: Vec2, half: Vec2, margin: Vec2, first: &mut Hit) {
        let (mut enter, mut leave, mut entered) = (f64::NEG_INFINITY, first.order, None);
        for face in self.faces(half) {
            let gap = face.normal.dot(from) - face.offset + face.margin(margin);
            let approach = -face.normal.dot(way);
            if gap >= 0.0 && gap >= approach {
                return;
            }
            if approach > 0.0 && gap / approach > enter {
                (enter, entered) = (gap / approach, Some(face));
            } else if approach < 0.0 {
                leave = lesser(leave, gap / approach);
            }
        }
        if let Some(face) = entered.filter(|_| enter < leave) {
            *first = self.hit_face(face, from, way, greater(enter, 0.0));
        }
    }

    /// Improves on `first` if the circle hits this wall sooner.
    #[inline]
    pub(super) fn cast_circle(&self, from: Vec2, way: Vec2, radius: f64, margin: f64, first: &mut Hit) {
        let core = radius - margin;
        let (center, half) = (self.center(), (self.max - self.min) * 0.5);
        // Each gives up on a wall that the way stays clear of, and otherwise tries the side that the way faces.
        let mut side = |normal: Vec2, offset: f64, half_length: f64, is_wall: bool| {
            let (gap, approach) = (normal.dot(from) - offset - core, -normal.dot(way));
            if gap >= 0.0 && gap >= approach * first.order {
                return false;
            }
            if is_wall && approach > 0.0 && gap > -margin {
                let order = greater(gap / approach, 0.0);
                if normal.cross(from + way * order - center).abs() <= half_length + margin {
                    *first = self.hit_face(Face { normal, offset: offset + radius }, from, way, order);
                    return false;
                }
            }
            true
        };
        let has = |corners: u8| self.corners & corners == corners;
        let near = if from.x < center.x {
            side(Vec2::new(-1.0, 0.0), -self.min.x, half.y, has(0b0101))
        } else {
            side(Vec2::new(1.0, 0.0), self.max.x, half.y, has(0b1010))
        } && if from.y < center.y {
            side(Vec2::new(0.0, -1.0), -self.min.y, half.x, has(0b0011))
        } else {
            side(Vec2::new(0.0, 1.0), self.max.y, half.x, has(0b1100))
        } && self.long_side().is_none_or(|normal| side(normal, normal.dot(center), half.length(), true));
        if near {
            self.cast_circle_at_corners(from, way, radius, core, first);
        }
    }

    fn cast_circle_at_corners(&self, from: Vec2, way: Vec2, radius: f64, core: f64, first: &mut Hit) {
        let squared = way.length_squared();
        for index in (0..4).filter(|&index| self.has_corner(index)) {
            let offset = self.corner(index) - from;
            let (ahead, aside) = (way.dot(offset), way.cross(offset));
            let chord = |radius: f64| radius * radius * squared - aside * aside;
            if ahead <= 0.0 || chord(core) <= 0.0 {
                continue;
            }
            let order = greater((ahead - chord(core).sqrt()) / squared, 0.0);
            if order < first.order {
                let share = greater((ahead - chord(radius).sqrt()) / squared, 0.0);
                let outward = way * share - offset;
                let (position, normal) = (from + way * share, outward / outward.length());
                *first = Hit { order, share, position, normal, column: self.column, row: self.row };
            }
        }
    }

    /// Where the centre of a body is, along each axis, when it touches the sides that this normal leads out of.
    #[inline(always)]
    pub(super) fn beside(&self, normal: Vec2, reach: Vec2) -> Vec2 {
        cast(lanes(normal).simd_gt(doubles(0.0)).select(lanes(self.max + reach), lanes(self.min - reach)))
    }

    #[inline]
    fn hit_face(&self, Face { normal, offset }: Face, from: Vec2, way: Vec2, order: f64) -> Hit {
        let share = greater((offset - normal.dot(from)) / normal.dot(way), 0.0);
        let position = exactly(from + way * share, normal, normal * offset + Vec2::ZERO, share > 0.0);
        Hit { order, share, position, normal, column: self.column, row: self.row }
    }
}

impl Face {
    #[inline(always)]
    pub fn margin(&self, margin: Vec2) -> f64 {
        greater(self.normal.x.abs() * margin.x, self.normal.y.abs() * margin.y)
    }
}

impl Hit {
    /// What any hit improves on.
    pub const NONE: Self = Self { order: 1.0, share: 1.0, position: Vec2::ZERO, normal: Vec2::ZERO, column: 0, row: 0 };

    /// A way less its part into the wall.
    #[inline(always)]
    pub fn slide(&self, way: Vec2) -> Vec2 {
        along_wall(way, self.normal)
    }
}

/// A place where a body touches a wall. If it `moved` up to an upright or level side, it takes the coordinate of
/// `exact`, which has no rounding in it.
#[inline(always)]
pub(super) fn exactly(place: Vec2, normal: Vec2, exact: Vec2, moved: bool) -> Vec2 {
    let is_exact =
        lanes(normal.perp()).simd_eq(doubles(0.0)) & doubles(f64::from_bits(u64::from(moved).wrapping_neg()));
    cast(is_exact.select(lanes(exact), lanes(place)))
}
