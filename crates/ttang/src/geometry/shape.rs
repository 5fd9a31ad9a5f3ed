use super::scalar::{greater, lesser};
use super::{Bounds, CellRect, NumberError, Rect, Vec2};

/// Past this, a capsule's or a polygon's numbers no longer tell one cell from the next.
const NEAR: Bounds = Bounds(-1e15, 1e15, "from -1e15 to 1e15");

/// A circle this large is straight across any map, and still exact to a thousandth of a cell.
const FLAT_RADIUS: f64 = (1u64 << 40) as f64;

/// An area in world units. It takes the cells whose centres lie in it or on its edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape<'a> {
    /// A disc.
    Circle {
        /// Its middle.
        center: Vec2,
        /// Zero or more.
        radius: f64,
    },
    /// An upright rectangle.
    Rect(Rect),
    /// All that lies within `radius` of a line: one stroke of a round brush.
    Capsule {
        /// One end of the line.
        from: Vec2,
        /// The other end.
        to: Vec2,
        /// Zero or more.
        radius: f64,
    },
    /// The corners in order, either way round. Where it overlaps itself, an even number of layers is outside.
    Polygon(&'a [Vec2]),
}

impl Shape<'_> {
    /// The circle of this radius about a point.
    #[inline]
    pub fn circle(center: impl Into<Vec2>, radius: f64) -> Self {
        Self::Circle { center: center.into(), radius }
    }

    /// The capsule of this radius between two points.
    #[inline]
    pub fn capsule(from: impl Into<Vec2>, to: impl Into<Vec2>, radius: f64) -> Self {
        Self::Capsule { from: from.into(), to: to.into(), radius }
    }

    /// The same shape in a form that is safe to compute with, or the number that is wrong with it.
    pub(crate) fn checked(&self) -> Result<Self, NumberError> {
        match *self {
            Self::Circle { center, radius } => {
                return checked_circle(center, radius).map(|(center, radius)| Self::Circle { center, radius });
            }
            Self::Rect(rect) => {
                check_places(&Bounds::FINITE, &[rect.min()])?;
                Bounds::NOT_NEGATIVE.check_all(&[("width", rect.width), ("height", rect.height)])?;
            }
            Self::Capsule { from, to, radius } => {
                check_places(&NEAR, &[from, to])?;
                Bounds::NOT_NEGATIVE.check("radius", radius)?;
                return Ok(Self::Capsule { from, to, radius: radius.min(4.0 * NEAR.1) });
            }
            Self::Polygon(corners) => {
                Bounds(3.0, 4096.0, "from 3 to 4096").check("the number of corners", corners.len() as f64)?;
                check_places(&NEAR, corners)?;
            }
        }
        Ok(*self)
    }

    /// The same shape, moved. A polygon's new corners go in `moved`.
    pub(crate) fn translated<'a>(&self, by: Vec2, moved: &'a mut Vec<Vec2>) -> Shape<'a> {
        match *self {
            Self::Circle { center, radius } => Shape::circle(center + by, radius),
            Self::Rect(rect) => Shape::Rect(Rect::new(rect.x + by.x, rect.y + by.y, rect.width, rect.height)),
            Self::Capsule { from, to, radius } => Shape::capsule(from + by, to + by, radius),
            Self::Polygon(corners) => {
                moved.extend(corners.iter().map(|&corner| corner + by));
                Shape::Polygon(moved)
            }
        }
    }

    /// Covers the cells that lie within `margin` of the shape.
    pub(crate) fn cell_bounds(&self, margin: f64) -> CellRect {
        let (points, reach): (&[Vec2], f64) = match self {
            Self::Circle { center, radius } => (&[*center], *radius),
            Self::Rect(rect) => (&[rect.min(), rect.max()], 0.0),
            Self::Capsule { from, to, radius } => (&[*from, *to], *radius),
            Self::Polygon(corners) => (corners, 0.0),
        };
        let (mut low, mut high) = (points[0], points[0]);
        for point in points {
            low = Vec2::new(lesser(low.x, point.x), lesser(low.y, point.y));
            high = Vec2::new(greater(high.x, point.x), greater(high.y, point.y));
        }
        let reach = reach + margin;
        let (first, past) = (|edge: f64| (edge - reach) as i32, |edge: f64| (edge + reach + 1.0) as i32);
        // Casts round towards zero, which differs from rounding down only outside any map.
        CellRect::new(first(low.x), first(low.y), past(high.x), past(high.y))
    }

    /// The distance to the edge or less, negative inside.
    pub(crate) fn signed_distance(&self, point: Vec2) -> f64 {
        match *self {
            Self::Circle { center, radius } => point.distance(center) - radius,
            Self::Rect(rect) => {
                let (before, after) = (rect.min() - point, point - rect.max());
                greater(greater(before.x, before.y), greater(after.x, after.y))
            }
            Self::Capsule { from, to, radius } => distance_to_segment(point, from, to) - radius,
            Self::Polygon(corners) => {
                let (mut nearest, mut sign) = (f64::INFINITY, 1.0);
                for [top, bottom] in edges_downwards(corners) {
                    nearest = lesser(nearest, distance_to_segment(point, top, bottom));
                    if (top.y..bottom.y).contains(&point.y) && crossing(top, bottom, point.y) < point.x {
                        sign = -sign;
                    }
                }
                nearest * sign
            }
        }
    }
}

/// As [`Shape::checked`], for a circle.
#[inline(always)]
pub(crate) fn checked_circle(center: Vec2, radius: f64) -> Result<(Vec2, f64), NumberError> {
    let is_moderate = radius >= 0.0 && center.x.abs() + center.y.abs() + radius < FLAT_RADIUS;
    if is_moderate { Ok((center, radius)) } else { brought_near(center, radius) }
}

/// A polygon's edges, each with its upper end first.
pub(crate) fn edges_downwards(corners: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    let ends = corners.iter().zip(corners.iter().cycle().skip(1));
    ends.map(|(&from, &to)| if from.y <= to.y { [from, to] } else { [to, from] })
}

/// Where an edge that is not level crosses the height `y`. Dividing last keeps whole and half answers exact.
pub(crate) fn crossing(top: Vec2, bottom: Vec2, y: f64) -> f64 {
    top.x + (y - top.y) * (bottom.x - top.x) / (bottom.y - top.y)
}

fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f64 {
    let (line, offset) = (to - from, point - from);
    let share = offset.dot(line) / greater(line.length_squared(), f64::MIN_POSITIVE);
    offset.distance(line * share.clamp(0.0, 1.0))
}

fn check_places(bounds: &Bounds, points: &[Vec2]) -> Result<(), NumberError> {
    points.iter().try_for_each(|point| bounds.check_all(&[("x", point.x), ("y", point.y)]))
}

/// A circle of moderate numbers that covers the same part of any map as an enormous or distant one.
#[cold]
fn brought_near(center: Vec2, radius: f64) -> Result<(Vec2, f64), NumberError> {
    check_places(&Bounds::FINITE, &[center])?;
    Bounds::NOT_NEGATIVE.check("radius", radius)?;
    let toward = center.normalized().unwrap_or(Vec2::new(0.0, 1.0));
    let gap = (center.dot(toward) - radius).clamp(-1e9, 1e9);
    let radius = lesser(radius, FLAT_RADIUS);
    Ok((toward * (radius + gap), radius))
}
