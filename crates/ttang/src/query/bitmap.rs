use crate::geometry::{Rect, Vec2};

/// What bodies ask of a ground made of unit cells, whose slopes are stairs. See [`Ground::bitmap`](super::Ground::bitmap).
pub trait Bitmap {
    /// Whether a cell is solid, inside the ground or not.
    fn is_solid(&self, column: i32, row: i32) -> bool;

    /// The x of the first wall that a box meets as it moves sideways by `dx`.
    fn wall_across(&self, rect: Rect, dx: f64) -> Option<f64>;

    /// The y of the first floor or ceiling that a box meets as it moves down by `dy`.
    fn wall_down(&self, rect: Rect, dy: f64) -> Option<f64>;

    /// Whether any cell that a rectangle touches is liquid.
    fn has_liquid(&self, _rect: Rect) -> bool {
        false
    }

    /// The share of the upright line from `top` down to `bottom` that is in liquid. If they are equal, it is 0 or 1.
    fn immersion(&self, _x: f64, _top: f64, _bottom: f64) -> f64 {
        0.0
    }

    /// The nearest place for the feet of a buried box of this size that it can get to without crossing indestructible
    /// ground, no further than `within`. If `walled`, the ground's sides count as solid. Powder round the legs lifts it instead.
    fn rescue(&self, feet: Vec2, size: Vec2, within: f64, walled: bool) -> Option<Vec2>;
}
