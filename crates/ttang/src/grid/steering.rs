use crate::geometry::Vec2;

/// Turns keys, a gamepad's axes or a touch stick into one direction, no longer than 1.
///
/// ```
/// use ttang::{geometry::Vec2, grid::Steering};
///
/// let keys = Steering::keys(false, true, false, true);
/// assert_eq!(Steering::default().direction(Vec2::new(0.71, 0.70)), keys);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Steering {
    /// A push shorter than this is none. Too low, and a worn stick drifts.
    pub dead_zone: f64,
    /// A push this long is full speed. At 1, a stick that cannot reach its rim is slower than the keys.
    pub full_push: f64,
}

/// A push this close to one of the eight ways that keys give is that way exactly. It is the tangent of about 2°.
const SNAP: f64 = 0.035;

impl Default for Steering {
    fn default() -> Self {
        Self { dead_zone: 0.15, full_push: 0.9 }
    }
}

impl Steering {
    /// The direction for the keys that are held. Opposite keys cancel.
    pub fn keys(left: bool, right: bool, up: bool, down: bool) -> Vec2 {
        let axis = |less: bool, more: bool| f64::from(i8::from(more) - i8::from(less));
        Self::default().direction(Vec2::new(axis(left, right), axis(up, down)))
    }

    /// The direction for a stick whose axes run from −1 to 1. Axes that are not finite give none.
    pub fn direction(&self, axes: Vec2) -> Vec2 {
        let (x, y, length) = (axes.x.abs(), axes.y.abs(), axes.length());
        let snapped = if y <= x * SNAP {
            Vec2::new(axes.x, 0.0)
        } else if x <= y * SNAP {
            Vec2::new(0.0, axes.y)
        } else if (x - y).abs() <= x * SNAP + y * SNAP {
            Vec2::new(axes.x.signum(), axes.y.signum())
        } else {
            axes
        };
        match snapped.normalized().filter(|_| axes.is_finite() && length > self.dead_zone) {
            None => Vec2::ZERO,
            Some(unit) if length >= self.full_push => unit,
            Some(unit) => unit * ((length - self.dead_zone) / (self.full_push - self.dead_zone)),
        }
    }
}
