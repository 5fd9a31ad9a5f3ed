use crate::geometry::{Bounds, NumberError, Vec2};

/// The shape of something that moves on a ground. Its position is its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Body {
    /// A circle of this radius, which may be 0.
    Circle(f64),
    /// An upright box of this full width and height.
    Box(Vec2),
}

impl Body {
    /// A body of no size, which is what a ray moves.
    pub const POINT: Self = Self::Circle(0.0);

    /// The body itself, if its size is sound.
    ///
    /// # Errors
    /// If a size is negative or not finite.
    #[inline]
    pub fn checked(self) -> Result<Self, NumberError> {
        let check = |name, value| Bounds::NOT_NEGATIVE.check(name, value);
        match self {
            Self::Circle(radius) => check("a body's radius", radius)?,
            Self::Box(size) => check("a body's width", size.x).and(check("a body's height", size.y))?,
        }
        Ok(self)
    }

    /// How far it extends from its centre along each axis.
    #[inline]
    pub fn reach(self) -> Vec2 {
        match self {
            Self::Circle(radius) => Vec2::new(radius, radius),
            Self::Box(size) => size * 0.5,
        }
    }

    /// The part that it covers wherever its centre is in a rectangle of this half size, if there is one.
    pub(crate) fn core(self, half: Vec2) -> Option<Self> {
        match self {
            Self::Circle(radius) if radius > half.length() => Some(Self::Circle(radius - half.length())),
            Self::Box(size) if size.x > 2.0 * half.x && size.y > 2.0 * half.y => Some(Self::Box(size - half * 2.0)),
            _ => None,
        }
    }
}
