use super::scalar::{floor, greater, lesser, limit, ordered};
use super::shape::{crossing, edges_downwards};
use super::{Shape, Vec2};

/// The left and right ends, both included, of what a shape covers at one height.
type Span = [f64; 2];

const NOTHING: Span = [f64::INFINITY, f64::NEG_INFINITY];

/// Cuts a checked [`Shape`] into runs of cells.
pub(crate) struct Scan<'a> {
    shape: Shape<'a>,
    /// A polygon's edges in the current band.
    edges: Vec<[Vec2; 2]>,
    crossings: Vec<f64>,
}

impl<'a> Scan<'a> {
    pub(crate) fn new(shape: Shape<'a>) -> Self {
        Self { shape, edges: Vec::new(), crossings: Vec::new() }
    }

    pub(crate) fn shape(&self) -> &Shape<'a> {
        &self.shape
    }

    /// Prepares for heights from `top` to `bottom`. Call it before asking about them.
    pub(crate) fn enter_band(&mut self, top: i32, bottom: i32) {
        if let Shape::Polygon(corners) = self.shape {
            self.edges.clear();
            let in_band = |[upper, lower]: &[Vec2; 2]| upper.y <= f64::from(bottom) && lower.y >= f64::from(top);
            self.edges.extend(edges_downwards(corners).filter(in_band));
        }
    }

    /// Reports each run of cells that the shape takes in a row, as its first column and the one past its last.
    pub(crate) fn runs(&mut self, row: i32, report: &mut dyn FnMut(i32, i32)) {
        let y = f64::from(row) + 0.5;
        let [start, end] = match self.shape {
            Shape::Circle { center, radius } => circle_run(center, radius, row),
            Shape::Rect(rect) if (rect.y..=rect.max().y).contains(&y) => run_of([rect.x, rect.max().x]),
            Shape::Rect(_) => return,
            Shape::Capsule { from, to, radius } => {
                let ends = [chord(from, radius, y), chord(to, radius, y)];
                run_of(hull(hull(ends[0], ends[1]), shaft(from, to, radius, y)))
            }
            Shape::Polygon(_) => return self.cross_polygon(y, report),
        };
        if start < end {
            report(start, end);
        }
    }

    fn cross_polygon(&mut self, y: f64, report: &mut dyn FnMut(i32, i32)) {
        let mut report = |span: Span| {
            let [start, end] = run_of(span);
            report(start, end);
        };
        let crossings = &mut self.crossings;
        crossings.clear();
        for &[top, bottom] in &self.edges {
            if (top.y..bottom.y).contains(&y) {
                let x = crossing(top, bottom, y);
                crossings.insert(crossings.partition_point(|&other| other <= x), x);
            } else if y == bottom.y {
                // Level edges and lowest corners cross nothing, but belong to the polygon.
                report(ordered(bottom.x, if y == top.y { top.x } else { bottom.x }).into());
            }
        }
        crossings.as_chunks().0.iter().copied().for_each(report);
    }
}

/// Whether a circle takes a cell. Every quicker way must agree with this.
#[inline]
pub(crate) fn circle_takes(center: Vec2, radius: f64, x: i32, y: i32) -> bool {
    (Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5) - center).length_squared() <= radius * radius
}

/// The first column that a circle takes in a row, and the one past its last.
pub(crate) fn circle_run(center: Vec2, radius: f64, row: i32) -> [i32; 2] {
    let span = chord(center, radius, f64::from(row) + 0.5);
    if span == NOTHING {
        return [0, 0];
    }
    let [start, end] = run_of(span);
    let takes = |column| i32::from(circle_takes(center, radius, column, row));
    // The square root may round a centre that is on the edge to the wrong side of it.
    [
        if takes(start - 1) == 1 { start - 1 } else { start + 1 - takes(start) },
        if takes(end) == 1 { end + 1 } else { end - 1 + takes(end - 1) },
    ]
}

#[inline(always)]
fn run_of([left, right]: Span) -> [i32; 2] {
    [-floor(limit(0.5 - left, -1e9, 1e9)), floor(limit(right - 0.5, -1e9, 1e9)) + 1]
}

#[inline(always)]
fn hull(one: Span, other: Span) -> Span {
    [lesser(one[0], other[0]), greater(one[1], other[1])]
}

#[inline(always)]
fn chord(center: Vec2, radius: f64, y: f64) -> Span {
    let square = radius * radius - (y - center.y) * (y - center.y);
    if square >= 0.0 { [center.x - square.sqrt(), center.x + square.sqrt()] } else { NOTHING }
}

/// The span of a capsule without its round ends: a point there is beside the line, and not too far from it.
#[inline(always)]
fn shaft(from: Vec2, to: Vec2, radius: f64, y: f64) -> Span {
    let (line, down) = (to - from, y - from.y);
    let reach = radius * line.length();
    let beside = solve(line.x, -down * line.y, line.length_squared() - down * line.y);
    let near = solve(line.y, down * line.x - reach, down * line.x + reach);
    let (left, right) = (greater(beside[0], near[0]), lesser(beside[1], near[1]));
    if left <= right && line.length_squared() > 0.0 { [from.x + left, from.x + right] } else { NOTHING }
}

/// The range of x for which `factor * x` lies from `least` to `most`.
#[inline(always)]
fn solve(factor: f64, least: f64, most: f64) -> Span {
    match factor {
        0.0 if (least..=most).contains(&0.0) => [f64::NEG_INFINITY, f64::INFINITY],
        0.0 => NOTHING,
        _ => ordered(least / factor, most / factor).into(),
    }
}
