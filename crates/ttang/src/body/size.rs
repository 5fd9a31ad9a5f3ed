use crate::geometry::{Bounds, NumberError, Rect, Vec2};

/// The size of an upright box that stands on its feet, the middle of its bottom side.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BodySize {
    /// In world units, from 0.01 to 4,096.
    pub width: f64,
    /// In world units, from 0.01 to 4,096.
    pub height: f64,
}

impl Default for BodySize {
    fn default() -> Self {
        Self { width: 4.0, height: 8.0 }
    }
}

impl BodySize {
    pub(crate) const SIDE: Bounds = Bounds(0.01, 4096.0, "from 0.01 to 4096");

    /// The box whose feet are at `feet`.
    #[inline]
    pub fn at(self, feet: Vec2) -> Rect {
        Rect::new(feet.x - self.width / 2.0, feet.y - self.height, self.width, self.height)
    }

    pub(crate) fn check(self) -> Result<(), NumberError> {
        let sides = [("the body's width", self.width), ("the body's height", self.height)];
        Self::SIDE.check_all(&sides)
    }
}
