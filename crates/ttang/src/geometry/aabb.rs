use super::scalar::{greater, lesser};
use super::{Rect, Vec2};

/// An axis-aligned bounding box, edges included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub min: Vec2,
    pub max: Vec2,
}

impl Aabb {
    /// Meets nothing, and adds nothing to a union.
    pub const EMPTY: Self =
        Self { min: Vec2::new(f64::INFINITY, f64::INFINITY), max: Vec2::new(f64::NEG_INFINITY, f64::NEG_INFINITY) };

    #[inline(always)]
    pub fn at(point: Vec2) -> Self {
        Self { min: point, max: point }
    }

    #[inline(always)]
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self::at(a).union(Self::at(b))
    }

    pub fn around(points: &[Vec2]) -> Self {
        points.iter().fold(Self::EMPTY, |bounds, &point| bounds.union(Self::at(point)))
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        !(self.min.x <= self.max.x && self.min.y <= self.max.y)
    }

    #[inline(always)]
    pub fn center(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    #[inline(always)]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: Vec2::new(lesser(self.min.x, other.min.x), lesser(self.min.y, other.min.y)),
            max: Vec2::new(greater(self.max.x, other.max.x), greater(self.max.y, other.max.y)),
        }
    }

    #[inline(always)]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: Vec2::new(greater(self.min.x, other.min.x), greater(self.min.y, other.min.y)),
            max: Vec2::new(lesser(self.max.x, other.max.x), lesser(self.max.y, other.max.y)),
        }
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    /// Whether the other lies wholly within it.
    #[inline(always)]
    pub fn contains(self, Self { min, max }: Self) -> bool {
        (self.min.x <= min.x) & (self.min.y <= min.y) & (max.x <= self.max.x) & (max.y <= self.max.y)
    }

    /// Whether the endless line through `point` meets it.
    #[inline(always)]
    pub fn meets_line(self, point: Vec2, direction: Vec2) -> bool {
        let size = self.size();
        2.0 * direction.cross(self.center() - point).abs() <= direction.x.abs() * size.y + direction.y.abs() * size.x
    }

    /// Whether the segment from `a` to `b` meets it.
    #[inline]
    pub fn meets_segment(self, a: Vec2, b: Vec2) -> bool {
        self.meets(Self::between(a, b)) && self.meets_line(a, b - a)
    }

    /// Wider by `margin` on every side.
    #[inline(always)]
    pub fn grown(self, margin: Vec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline(always)]
    pub fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// Covers `other` moved by any point of this box: their Minkowski sum.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { min: self.min + other.min, max: self.max + other.max }
    }

    /// The part of `0..=length` for which `from + direction * t` is in it, if any.
    #[inline]
    pub fn clip(self, from: Vec2, direction: Vec2, length: f64) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0, length);
        for (from, way, min, max) in
            [(from.x, direction.x, self.min.x, self.max.x), (from.y, direction.y, self.min.y, self.max.y)]
        {
            if way != 0.0 {
                let (near, far) = if way > 0.0 { (min, max) } else { (max, min) };
                (enter, leave) = (greater((near - from) / way, enter), lesser((far - from) / way, leave));
            } else if !(min <= from && from <= max) {
                return None;
            }
        }
        (enter <= leave).then_some((enter, leave))
    }

    pub fn rect(self) -> Rect {
        Rect::new(self.min.x, self.min.y, self.size().x, self.size().y)
    }
}
