//! Segments and boxes that stay exact near the map, however far away their ends are.

use wide::f64x2;

use crate::geometry::lanes::{doubles, lanes};
use crate::geometry::scalar::limit;
use crate::geometry::{CellRect, Rect, Vec2};

/// 2⁻⁶⁰⁰, which makes any finite number safe to square.
pub(crate) const SHRINK: f64 = f64::from_bits((1023 - 600) << 52);

/// A box that includes its top and left sides only. It may be infinite.
#[derive(Clone, Copy)]
pub(crate) struct Area {
    pub min: Vec2,
    pub max: Vec2,
}

/// A straight move.
#[derive(Clone, Copy)]
pub(crate) struct Course {
    pub from: Vec2,
    pub to: Vec2,
    /// Half the move, which cannot overflow.
    pub heading: Vec2,
    /// The point that others are measured from: the one known most precisely.
    anchor: Vec2,
    /// dx/dy and dy/dx, kept finite.
    pub slope: Vec2,
}

/// The part of a course inside an area.
pub(crate) struct Passage {
    pub course: Course,
    /// Whether it came in through the top or the bottom.
    pub vertically: bool,
}

impl Area {
    pub const fn new(x0: f64, y0: f64, x1: f64, y1: f64) -> Self {
        Self { min: Vec2::new(x0, y0), max: Vec2::new(x1, y1) }
    }

    pub fn grown(self, margin: f64) -> Self {
        self.widened(Vec2::new(margin, margin))
    }

    pub fn widened(self, margins: Vec2) -> Self {
        Self { min: self.min - margins, max: self.max + margins }
    }

    #[inline(always)]
    pub fn is_within(self, other: Self) -> bool {
        (lanes(self.min).simd_ge(lanes(other.min)) & lanes(self.max).simd_lt(lanes(other.max))).all()
    }

    pub fn holds(self, point: Vec2) -> bool {
        Self { min: point, max: point }.is_within(self)
    }

    /// The point of the area, sides included, that is nearest to `point`.
    pub fn nearest(self, point: Vec2) -> Vec2 {
        Vec2::new(limit(point.x, self.min.x, self.max.x), limit(point.y, self.min.y, self.max.y))
    }
}

impl From<CellRect> for Area {
    fn from(cells: CellRect) -> Self {
        Self::new(cells.x0.into(), cells.y0.into(), cells.x1.into(), cells.y1.into())
    }
}

impl From<Rect> for Area {
    fn from(rect: Rect) -> Self {
        Self { min: rect.min(), max: rect.max() }
    }
}

impl Course {
    #[inline(always)]
    pub fn new(from: Vec2, to: Vec2) -> Self {
        let heading = to * 0.5 - from * 0.5;
        let (rise, run) = (lanes(heading), f64x2::from_array([heading.y, heading.x]));
        let steepest = doubles(1e300);
        let slope = (rise / (run + f64x2::ZERO)).fast_max(-steepest).fast_min(steepest) & !rise.simd_eq(f64x2::ZERO);
        let size = |point: Vec2| point.x.abs() + point.y.abs();
        let mut anchor = from;
        if size(from) > 1e6 {
            for other in [to, from + heading] {
                anchor = if size(other) < size(anchor) { other } else { anchor };
            }
        }
        Self { from, to, heading, anchor, slope: bytemuck::cast(slope) }
    }

    /// The unit direction; downwards for a move of no length.
    pub fn direction(&self) -> Vec2 {
        self.heading.normalized().unwrap_or(Vec2::new(0.0, 1.0))
    }

    /// The smallest box round the course.
    #[inline(always)]
    pub fn area(&self) -> Area {
        let (from, to) = (lanes(self.from), lanes(self.to));
        Area { min: bytemuck::cast(from.fast_min(to)), max: bytemuck::cast(from.fast_max(to)) }
    }

    /// Where the course is at height `y`, or its nearer end. It never steps back as `y` advances, so neighbouring
    /// rows share their crossing and nothing slips between them.
    #[inline(always)]
    pub fn x_at(&self, y: f64) -> f64 {
        let Area { min, max } = self.area();
        limit(self.anchor.x + (y - self.anchor.y) * self.slope.x, min.x, max.x)
    }

    /// As [`x_at`](Self::x_at), for the other axis.
    #[inline(always)]
    pub fn y_at(&self, x: f64) -> f64 {
        let Area { min, max } = self.area();
        limit(self.anchor.y + (x - self.anchor.x) * self.slope.y, min.y, max.y)
    }

    /// [`x_at`](Self::x_at) the point's height and [`y_at`](Self::y_at) its x, with no branch.
    #[inline(always)]
    pub fn crossings(&self, point: Vec2) -> f64x2 {
        let (Area { min, max }, away) = (self.area(), point - self.anchor);
        let free = lanes(self.anchor) + f64x2::from_array([away.y, away.x]) * lanes(self.slope);
        free.fast_max(lanes(min)).fast_min(lanes(max))
    }

    pub fn through(&self, area: Area) -> Option<Passage> {
        let mut course = *self;
        if course.area().max.x < area.min.x || course.area().min.x >= area.max.x {
            return None;
        }
        for end in [&mut course.from, &mut course.to] {
            let x = limit(end.x, area.min.x, area.max.x);
            if x != end.x {
                *end = Vec2::new(x, self.y_at(x));
            }
        }
        let narrowed = course;
        if narrowed.area().max.y < area.min.y || narrowed.area().min.y >= area.max.y {
            return None;
        }
        for end in [&mut course.from, &mut course.to] {
            let y = limit(end.y, area.min.y, area.max.y);
            if y != end.y {
                *end = Vec2::new(narrowed.x_at(y), y);
            }
        }
        course.anchor = course.from;
        Some(Passage { course, vertically: !(area.min.y..area.max.y).contains(&narrowed.from.y) })
    }

    /// Where a box of this half size, which the course takes into an area, first touches it: on its top or bottom if it
    /// enters `vertically`. That is the start, if it touches there already.
    pub fn touch(&self, area: Area, half: Vec2, vertically: bool) -> Vec2 {
        let (low, high, Area { min, max }) = (area.min - half, area.max + half, self.area());
        if vertically {
            let y = limit(if self.heading.y < 0.0 { high.y } else { low.y }, min.y, max.y);
            Vec2::new(if y == self.from.y { self.from.x } else { self.x_at(y) }, y)
        } else {
            let x = limit(if self.heading.x < 0.0 { high.x } else { low.x }, min.x, max.x);
            Vec2::new(x, if x == self.from.x { self.from.y } else { self.y_at(x) })
        }
    }

    /// The first point of the course that is within `radius` of the area.
    pub fn approach(&self, area: Area, radius: f64) -> Option<Vec2> {
        let inside = self.through(area.grown(radius))?.course;
        let nearest = area.nearest(inside.from);
        if nearest.x == inside.from.x || nearest.y == inside.from.y {
            return Some(inside.from);
        }
        // It is off a corner, and cannot get to a side without crossing that corner's circle.
        let (offset, direction) = ((inside.from - nearest) / radius, self.direction());
        if offset.length_squared() <= 1.0 {
            return Some(inside.from);
        }
        let (ahead, aside) = (-offset.dot(direction), offset.cross(direction));
        let travel = (ahead - (1.0 - aside * aside).sqrt()) * radius;
        (ahead > 0.0 && travel <= length(inside.to - inside.from)).then(|| inside.from + direction * travel)
    }

    /// Whether the course reaches `first` before `second`.
    pub fn precedes(&self, first: Vec2, second: Vec2) -> bool {
        (second * 0.5 - first * 0.5).dot(self.direction()) > 0.0
    }
}

/// A vector's length, even where its square overflows.
#[inline]
pub(crate) fn length(vector: Vec2) -> f64 {
    let plain = vector.length();
    if plain.is_finite() { plain } else { (vector * SHRINK).length() / SHRINK }
}
