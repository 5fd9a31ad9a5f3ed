use crate::geometry::scalar::limit;
use crate::geometry::{CellRect, Rect, Vec2};

/// Which sides of a ground have solid wall beyond them. At the corners, left and right decide.
///
/// ```text
///        | top    |
///   left | ground | right
///        | bottom |
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Edges {
    /// All that is left of the ground.
    pub left: bool,
    /// All that is right of it.
    pub right: bool,
    /// Above its columns.
    pub top: bool,
    /// Below its columns. Without it, bodies fall out of the world.
    pub bottom: bool,
}

/// A terrain's default: only the bottom is solid.
impl Default for Edges {
    fn default() -> Self {
        Self { left: false, right: false, top: false, bottom: true }
    }
}

impl Edges {
    /// Wall all round, which is the default of a grid and of a tile collider.
    pub const SOLID: Self = Self { left: true, right: true, top: true, bottom: true };

    /// Whether a cell is solid, if it is outside the ground's `cells`.
    #[inline]
    pub(crate) fn at(self, cells: CellRect, column: i32, row: i32) -> Option<bool> {
        if column < cells.x0 || column >= cells.x1 {
            Some(if column < cells.x0 { self.left } else { self.right })
        } else if row < cells.y0 || row >= cells.y1 {
            Some(if row < cells.y0 { self.top } else { self.bottom })
        } else {
            None
        }
    }

    /// The top left and bottom right corners of each solid part of the outside. Each is infinite on three sides or one.
    #[inline]
    pub(crate) fn walls(self, min: Vec2, max: Vec2) -> impl Iterator<Item = [Vec2; 2]> {
        const FAR: f64 = f64::INFINITY;
        (0..4).filter_map(move |side| match side {
            0 if self.left => Some([Vec2::new(-FAR, -FAR), Vec2::new(min.x, FAR)]),
            1 if self.right => Some([Vec2::new(max.x, -FAR), Vec2::new(FAR, FAR)]),
            2 if self.top => Some([Vec2::new(min.x, -FAR), Vec2::new(max.x, min.y)]),
            3 if self.bottom => Some([Vec2::new(min.x, max.y), Vec2::new(max.x, FAR)]),
            _ => None,
        })
    }

    /// The nearest place to `point` where a body of this reach is wholly outside the bounds, and free.
    pub(crate) fn nearest_outside(self, bounds: Rect, reach: Vec2, point: Vec2) -> Option<Vec2> {
        let (low, high) = (bounds.min() - reach, bounds.max() + reach);
        let least = if self.left { bounds.x + reach.x } else { f64::NEG_INFINITY };
        let most = if self.right { bounds.max().x - reach.x } else { f64::INFINITY };
        let x = limit(point.x, least, most);
        let places = [
            (!self.left, Vec2::new(point.x.min(low.x), point.y)),
            (!self.right, Vec2::new(point.x.max(high.x), point.y)),
            (!self.top && least <= most, Vec2::new(x, point.y.min(low.y))),
            (!self.bottom && least <= most, Vec2::new(x, point.y.max(high.y))),
        ];
        let open = places.into_iter().filter_map(|(is_open, place)| (is_open && place.is_finite()).then_some(place));
        open.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }
}
