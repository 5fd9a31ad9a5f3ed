use crate::geometry::Vec2;
use crate::geometry::lanes::{doubles, lanes};
use crate::query::Body;

/// A body as the wall geometry treats it.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// Too small to bridge the seam between two walls, so seams and corners need rules of their own.
    Point,
    Circle(f64),
    /// Half the width and height.
    Box(Vec2),
}

impl Shape {
    #[inline]
    pub fn of(body: Body, tolerance: f64) -> Self {
        let least = 16.0 * tolerance;
        match body {
            Body::Circle(radius) if radius >= least => Self::Circle(radius),
            Body::Box(size) if size.x.max(size.y) >= least => {
                Self::Box(Vec2::new((size.x / 2.0).max(least), (size.y / 2.0).max(least)))
            }
            _ => Self::Point,
        }
    }

    pub fn body(self) -> Body {
        if let Self::Box(half) = self { Body::Box(half * 2.0) } else { Body::Circle(self.reach().x) }
    }

    /// The way to its centre from where it touches a surface with this normal.
    #[inline(always)]
    pub fn toward(self, normal: Vec2) -> Vec2 {
        let Self::Box(half) = self else { return normal * self.reach().x };
        bytemuck::cast((lanes(normal) & doubles(-0.0) | lanes(half)) & lanes(normal).simd_ne(doubles(0.0)))
    }

    /// How far it extends from its centre along each axis.
    #[inline(always)]
    pub fn reach(self) -> Vec2 {
        match self {
            Self::Point => Vec2::ZERO,
            Self::Circle(radius) => Vec2::new(radius, radius),
            Self::Box(half) => half,
        }
    }
}
