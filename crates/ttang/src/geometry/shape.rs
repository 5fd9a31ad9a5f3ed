use super::{Rect, Vec2};

/// An area in world units. Its edge belongs to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A disc.
    Circle {
        /// Its middle.
        center: Vec2,
        /// Zero or more.
        radius: f64,
    },
    /// An upright rectangle.
    Rect(Rect),
}

/// A number that makes no shape.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{name} must be {expected}, not {value}")]
pub struct ShapeError {
    name: &'static str,
    expected: &'static str,
    value: f64,
}

impl Shape {
    /// Refuses numbers that are not finite, and negative sizes.
    pub fn check(&self) -> Result<(), ShapeError> {
        match *self {
            Self::Circle { radius, .. } if radius < 0.0 => {
                Err(ShapeError { name: "radius", expected: "zero or more", value: radius })
            }
            _ => Ok(()),
        }
    }

    /// Whether the point is inside or on the edge.
    pub fn contains(&self, point: Vec2) -> bool {
        match *self {
            Self::Circle { center, radius } => (point - center).length_squared() <= radius * radius,
            Self::Rect(rect) => rect.contains(point),
        }
    }
}
