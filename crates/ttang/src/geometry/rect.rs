use super::Vec2;

/// An upright rectangle in world units, given by its top left corner and its size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rect {
    /// The left edge.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// The extent rightwards.
    pub width: f64,
    /// The extent downwards.
    pub height: f64,
}

impl Rect {
    /// The rectangle whose top left corner is (x, y).
    #[inline]
    pub const fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height }
    }

    /// The rectangle from its top left corner to its bottom right one.
    #[inline]
    pub fn between(min: Vec2, max: Vec2) -> Self {
        Self::new(min.x, min.y, max.x - min.x, max.y - min.y)
    }

    /// The smallest rectangle around some points.
    pub(crate) fn covering<const N: usize>(points: [Vec2; N]) -> Self {
        let corner =
            |pick: fn(f64, f64) -> f64| points.iter().fold(points[0], |a, b| Vec2::new(pick(a.x, b.x), pick(a.y, b.y)));
        Self::between(corner(f64::min), corner(f64::max))
    }

    /// The rectangle of this size with its centre at `center`.
    #[inline]
    pub fn around(center: Vec2, size: Vec2) -> Self {
        Self::new(center.x - size.x * 0.5, center.y - size.y * 0.5, size.x, size.y)
    }

    /// The top left corner.
    #[inline]
    pub fn min(self) -> Vec2 {
        Vec2::new(self.x, self.y)
    }

    /// The bottom right corner.
    #[inline]
    pub fn max(self) -> Vec2 {
        Vec2::new(self.x + self.width, self.y + self.height)
    }

    /// Whether the point is inside or on an edge.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        (self.x..=self.max().x).contains(&point.x) && (self.y..=self.max().y).contains(&point.y)
    }
}
