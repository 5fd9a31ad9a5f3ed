use crate::geometry::scalar::floor;
use crate::geometry::{CellRect, Vec2};

/// What a glance at a ground's cells tells about a small area. See [`Ground::room`](super::Ground::room).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Room {
    /// It may hold a wall, or reach outside the bounds.
    Unknown,
    /// It is within the bounds, and overlaps no wall and no liquid.
    Open,
    /// It is open, and its whole bottom side lies on a level floor.
    Floored,
}

impl Room {
    /// The most columns or rows that are looked at.
    const MOST_CELLS: i32 = 8;

    /// The cells that an area within the bounds overlaps, unless they are many, and whether its bottom side is on the line
    /// under them. Cells have this `size`, and `density` is its inverse.
    #[inline(always)]
    pub(crate) fn cells(min: Vec2, max: Vec2, origin: Vec2, size: Vec2, density: Vec2) -> Option<(CellRect, bool)> {
        let (low, high) = (min - origin, max - origin);
        let line = floor(high.y * density.y + 0.5);
        let is_on_line = origin.y + f64::from(line) * size.y == max.y;
        let y1 = if is_on_line { line } else { floor(high.y * density.y) + 1 };
        let cells =
            CellRect::new(floor(low.x * density.x), floor(low.y * density.y), floor(high.x * density.x) + 1, y1);
        (cells.x1 <= cells.x0 + Self::MOST_CELLS && y1 <= cells.y0 + Self::MOST_CELLS).then_some((cells, is_on_line))
    }
}
