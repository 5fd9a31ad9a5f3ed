//! Visibility polygons.
//!
//! The view is cut into wedges of at most a right angle. In each, the ground's edges are read in slabs of doubling
//! depth, and only between the first and the last direction that is still open. So walls hide the work behind them. The
//! [`envelope`](super::envelope) of those edges is then cut off at the range. Among a grid's whole cells, [`rows`](super::rows)
//! gives the same envelope far sooner.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::envelope::{self, HAIRLINE, Span};
use super::rows::seen_walls;
use crate::geometry::scalar::{greater, lesser, ordered};
use crate::geometry::{Bounds, NumberError, Rect, Vec2, check_point};
use crate::query::{Barrier, Body, Ground};

/// The most that `t` grows along one chord of the range's circle, which then strays by under 0.05% of the range.
const CHORD: f64 = 1.0 / 16.0;

/// The depth of the first slab, in cells.
const FIRST_SLAB: f64 = 8.0;

/// Someone who looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Viewer {
    /// The eye.
    pub position: Vec2,
    /// How far it sees, in world units.
    pub range: f64,
    /// The directions that it sees, or `None` for all.
    pub cone: Option<Cone>,
}

/// A range of directions, in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cone {
    /// Its middle, clockwise on screen from rightwards.
    pub direction: f64,
    /// Its full width.
    pub angle: f64,
}

impl Viewer {
    /// One who sees all round.
    pub fn new(position: impl Into<Vec2>, range: f64) -> Self {
        Self { position: position.into(), range, cone: None }
    }

    pub(super) fn check(&self) -> Result<(), NumberError> {
        check_point("the viewer's place", self.position)?;
        Bounds(0.0, 1e12, "from 0 to 1e12").check("the range", self.range)?;
        let Some(Cone { direction, angle }) = self.cone else { return Ok(()) };
        Bounds::FINITE.check("the direction", direction).and(Bounds::NOT_NEGATIVE.check("the angle", angle))
    }
}

/// The corners of what a viewer sees, clockwise on screen. A cone's begin with the viewer. From inside a wall there are
/// none. A viewer in opaque floor sees out of that patch.
///
/// # Errors
/// If a number is not finite, the angle is negative, or the range is not from 0 to 1e12.
pub fn visibility_polygon(ground: &dyn Ground, viewer: &Viewer) -> Result<Vec<Vec2>, NumberError> {
    viewer.check()?;
    let Viewer { position, range, cone } = *viewer;
    let cone = cone.filter(|cone| cone.angle < TAU);
    if range == 0.0 || cone.is_some_and(|cone| cone.angle == 0.0) || ground.hides(position) {
        return Ok(Vec::new());
    }
    // From a wall's very face, that face has no width.
    let clearance = greater(4e-5 * lesser(ground.cell_size().x, ground.cell_size().y), 64.0 * ground.tolerance());
    let eye = ground.nearest_place(position, Body::Circle(clearance), 8.0 * clearance).unwrap_or(position);

    let seen = ground.as_any().and_then(|any| any.downcast_ref()).and_then(|grid| seen_walls(grid, eye, range));
    let (mut corners, mut nearest) = (Vec::with_capacity(192), Vec::new());
    corners.extend(cone.map(|_| eye));
    let count = cone.map_or(4.0, |cone| (cone.angle / FRAC_PI_2).ceil().max(1.0));
    for index in 0..count as usize {
        let (ahead, half) = match cone {
            None => (Vec2::from([(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)][index]), 1.0),
            Some(Cone { direction, angle }) => {
                let (sin, cos) = libm::sincos(direction + angle * ((index as f64 + 0.5) / count - 0.5));
                (Vec2::new(cos, sin), libm::tan(angle / count / 2.0))
            }
        };
        let wedge = Wedge { eye, ahead, half, range };
        match &seen {
            Some(walls) => wedge.take_spans(walls, &mut nearest),
            None => nearest = wedge.nearest_walls(ground),
        }
        wedge.outline(&nearest, &mut corners);
    }
    Ok(simplified(corners, eye))
}

/// The directions from `-half` to `half`, as [`envelope`] measures them.
struct Wedge {
    eye: Vec2,
    ahead: Vec2,
    half: f64,
    range: f64,
}

impl Wedge {
    /// Replaces `spans` by its part of walls that go once round the eye, and are given as offsets from it.
    fn take_spans(&self, walls: &[[Vec2; 2]], spans: &mut Vec<Span>) {
        let (centred, mut wrap) = (Self { eye: Vec2::ZERO, ..*self }, 0);
        spans.clear();
        spans.reserve(walls.len());
        for &[start, end] in walls {
            let Some(span) = centred.span(end, start) else { continue };
            if spans.last().is_some_and(|last| span.start < last.start - HAIRLINE) {
                wrap = spans.len();
            }
            spans.push(span);
        }
        spans.rotate_left(wrap);
    }

    fn nearest_walls(&self, ground: &dyn Ground) -> Vec<Span> {
        let (bounds, cell) = (ground.bounds(), ground.cell_size());
        let mut spans = Vec::new();
        // The solid outside, as far as it can be seen.
        let reach = Vec2::new(2.0 * self.range, 2.0 * self.range);
        for [min, max] in ground.edges().walls(bounds.min(), bounds.max()) {
            let (low, high) = (self.eye - reach, self.eye + reach);
            let (min, max) =
                (Vec2::new(min.x.max(low.x), min.y.max(low.y)), Vec2::new(max.x.min(high.x), max.y.min(high.y)));
            let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y), min];
            let sides = corners.windows(2).filter(|_| min.x < max.x && min.y < max.y);
            spans.extend(sides.filter_map(|side| self.span(side[0], side[1])));
        }
        let mut nearest = envelope::of(&spans);

        let center = (bounds.min() + bounds.max()) * 0.5;
        let last = lesser(self.range, self.eye.distance(center) + center.distance(bounds.max()));
        let (mut near, mut far) = (0.0, FIRST_SLAB * greater(cell.x, cell.y));
        while let Some([first, end]) = self.open_beyond(&nearest, near).filter(|_| near < last) {
            far = lesser(far, last);
            spans.clear();
            let slab = Rect::covering(
                [(first, near), (end, near), (first, far), (end, far)].map(|(t, depth)| self.point(t, depth)),
            );
            ground.each_face(slab, Barrier::Sight, &mut |from, to| {
                spans.extend(self.span(from, to).filter(|span| span.end > first && span.start < end));
            });
            nearest = envelope::merged(&nearest, &envelope::of(&spans));
            (near, far) = (far, 2.0 * far);
        }
        nearest
    }

    /// The first and the last direction in which no wall is as near as `depth`.
    fn open_beyond(&self, nearest: &[Span], depth: f64) -> Option<[f64; 2]> {
        let (mut open, mut t) = (None::<[f64; 2]>, -self.half);
        let mut include = |start: f64, end: f64| {
            if end - start > HAIRLINE {
                open = Some([open.map_or(start, |[first, _]| first), end]);
            }
        };
        for span in
            nearest.iter().filter(|span| lesser(span.nearness(span.start), span.nearness(span.end)) * depth >= 1.0)
        {
            include(t, span.start);
            t = span.end;
        }
        include(t, self.half);
        open
    }

    /// The part of an edge that is in the wedge, if its open side faces the viewer.
    #[inline(always)]
    fn span(&self, from: Vec2, to: Vec2) -> Option<Span> {
        // With x aside and y ahead. The wall is on an edge's right hand, so one that faces the viewer runs to lower t.
        let local = |point: Vec2| Vec2::new(self.ahead.cross(point - self.eye), self.ahead.dot(point - self.eye));
        let (a, b) = (local(to), local(from));
        let area = b.x * a.y - a.x * b.y;
        if area <= 0.0 || a.y <= 0.0 && b.y <= 0.0 {
            return None;
        }
        let start = if a.y > 0.0 { greater(a.x / a.y, -self.half) } else { -self.half };
        let end = if b.y > 0.0 { lesser(b.x / b.y, self.half) } else { self.half };
        // Stretches of one level or upright wall get the very same numbers, so that they join.
        let (base, slope) = if a.y == b.y {
            (1.0 / a.y, 0.0)
        } else if a.x == b.x {
            (0.0, 1.0 / a.x)
        } else {
            ((b.x - a.x) / area, (a.y - b.y) / area)
        };
        (start < end).then_some(Span { start, end, base, slope })
    }

    /// Adds the corners of what is seen: the walls where they are in range, and the range's circle elsewhere.
    fn outline(&self, nearest: &[Span], corners: &mut Vec<Vec2>) {
        let mut t = -self.half;
        for span in nearest {
            let Some([start, end]) = self.in_range(span).filter(|[start, end]| end - start > HAIRLINE) else {
                continue;
            };
            self.arc(t, start, corners);
            corners.push(self.point(start, 1.0 / span.nearness(start)));
            corners.push(self.point(end, 1.0 / span.nearness(end)));
            t = end;
        }
        self.arc(t, self.half, corners);
    }

    /// The directions in which a span is nearer than the range.
    fn in_range(&self, span: &Span) -> Option<[f64; 2]> {
        let is_in = |t: f64| span.nearness(t) * self.range >= (1.0 + t * t).sqrt();
        if is_in(span.start) && is_in(span.end) {
            return Some([span.start, span.end]);
        }
        // The wall's line is `slope x + base y = 1`. Its chord of the circle is centred on its foot.
        let normal = Vec2::new(span.slope, span.base);
        let foot = normal / normal.length_squared();
        let along = normal.perp().normalized()? * (self.range * self.range - foot.length_squared()).sqrt();
        let direction = |end: Vec2| if end.y > 0.0 { end.x / end.y } else { f64::INFINITY.copysign(span.slope) };
        let (first, last) = ordered(direction(foot - along), direction(foot + along));
        along.is_finite().then(|| [greater(span.start, first), lesser(span.end, last)])
    }

    fn arc(&self, start: f64, end: f64, corners: &mut Vec<Vec2>) {
        if end - start > 16.0 * HAIRLINE {
            let chords = ((end - start) / CHORD).ceil();
            let step = (end - start) / chords;
            for index in 0..chords as u32 + 1 {
                let t = start + step * f64::from(index);
                corners.push(self.point(t, self.range / (1.0 + t * t).sqrt()));
            }
        }
    }

    #[inline(always)]
    fn point(&self, t: f64, depth: f64) -> Vec2 {
        self.eye + (self.ahead + self.ahead.perp() * t) * depth
    }
}

/// The same polygon without the corners that it runs straight through.
fn simplified(corners: Vec<Vec2>, eye: Vec2) -> Vec<Vec2> {
    let is_straight = |a: Vec2, b: Vec2, c: Vec2| {
        // The taxicab length is near enough for a tolerance, and takes no square root.
        let size = |way: Vec2| way.x.abs() + way.y.abs();
        let slack = 1e-9 * size(b - eye) + 1e-14 * size(eye);
        (b - a).cross(c - a).abs() <= slack * size(c - a)
            && ((b - a).dot(c - b) >= 0.0 || lesser(size(b - a), size(c - b)) <= slack)
    };
    let mut kept: Vec<Vec2> = Vec::with_capacity(corners.len());
    for corner in corners {
        while let [.., a, b] = kept[..]
            && is_straight(a, b, corner)
        {
            kept.pop();
        }
        kept.push(corner);
    }
    // Where the ends meet. A cone keeps its viewer first.
    while let [first, _, .., a, b] = kept[..]
        && is_straight(a, b, first)
    {
        kept.pop();
    }
    if let [first, second, _, .., last] = kept[..]
        && first != eye
        && is_straight(last, first, second)
    {
        kept.remove(0);
    }
    kept
}
