use super::shape::{crossing, edges_downwards};
use super::{Shape, Vec2};

/// Cuts a checked [`Shape`] into level spans.
pub(crate) struct Scan<'a> {
    shape: Shape<'a>,
    /// A polygon's edges in the current band.
    edges: Vec<[Vec2; 2]>,
    crossings: Vec<f64>,
    spans: Vec<[f64; 2]>,
}

impl<'a> Scan<'a> {
    pub(crate) fn new(shape: Shape<'a>) -> Self {
        Self { shape, edges: Vec::new(), crossings: Vec::new(), spans: Vec::new() }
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

    /// The left and right ends, both included, of what the shape covers at the height `y`.
    pub(crate) fn spans(&mut self, y: f64) -> &[[f64; 2]] {
        self.spans.clear();
        let single = match self.shape {
            Shape::Circle { center, radius } => chord(center, radius, y),
            Shape::Rect(rect) => (rect.y..=rect.max().y).contains(&y).then(|| [rect.x, rect.max().x]),
            Shape::Capsule { from, to, radius } => {
                let parts = [chord(from, radius, y), chord(to, radius, y), shaft(from, to, radius, y)];
                parts.into_iter().flatten().reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])
            }
            Shape::Polygon(_) => {
                self.cross_polygon(y);
                None
            }
        };
        self.spans.extend(single);
        &self.spans
    }

    /// Reports each run of cells that the shape takes in a row, as its first column and the one past its last.
    pub(crate) fn runs(&mut self, row: i32, report: &mut dyn FnMut(i32, i32)) {
        if let Shape::Circle { center, radius } = self.shape {
            let [start, end] = circle_run(center, radius, row);
            return report(start, end);
        }
        for &span in self.spans(f64::from(row) + 0.5) {
            let [start, end] = run_of(span);
            report(start, end);
        }
    }

    fn cross_polygon(&mut self, y: f64) {
        self.crossings.clear();
        for &[top, bottom] in &self.edges {
            if (top.y..bottom.y).contains(&y) {
                let x = crossing(top, bottom, y);
                self.crossings.insert(self.crossings.partition_point(|&other| other <= x), x);
            } else if y == bottom.y {
                // Level edges and lowest corners cross nothing, but belong to the polygon.
                let other = if y == top.y { top.x } else { bottom.x };
                self.spans.push([bottom.x.min(other), bottom.x.max(other)]);
            }
        }
        self.spans.extend_from_slice(self.crossings.as_chunks().0);
    }
}

/// Whether a circle takes a cell. Every quicker way must agree with this.
#[inline]
pub(crate) fn circle_takes(center: Vec2, radius: f64, x: i32, y: i32) -> bool {
    (Vec2::new(f64::from(x) + 0.5, f64::from(y) + 0.5) - center).length_squared() <= radius * radius
}

/// The first column that a circle takes in a row, and the one past its last.
pub(crate) fn circle_run(center: Vec2, radius: f64, row: i32) -> [i32; 2] {
    let Some(span) = chord(center, radius, f64::from(row) + 0.5) else { return [0, 0] };
    let [start, end] = run_of(span);
    let takes = |column| i32::from(circle_takes(center, radius, column, row));
    // The square root may round a centre that is on the edge to the wrong side of it.
    [
        if takes(start - 1) == 1 { start - 1 } else { start + 1 - takes(start) },
        if takes(end) == 1 { end + 1 } else { end - 1 + takes(end - 1) },
    ]
}

fn run_of([left, right]: [f64; 2]) -> [i32; 2] {
    [(left - 0.5).ceil(), (right - 0.5).floor() + 1.0].map(|column| column.clamp(-1e9, 1e9) as i32)
}

fn chord(center: Vec2, radius: f64, y: f64) -> Option<[f64; 2]> {
    let square = radius * radius - (y - center.y) * (y - center.y);
    (square >= 0.0).then(|| [center.x - square.sqrt(), center.x + square.sqrt()])
}

/// The span of a capsule without its round ends: a point there is beside the line, and not too far from it.
fn shaft(from: Vec2, to: Vec2, radius: f64, y: f64) -> Option<[f64; 2]> {
    let (line, down) = (to - from, y - from.y);
    let reach = radius * line.length();
    let beside = solve(line.x, -down * line.y, line.length_squared() - down * line.y)?;
    let near = solve(line.y, down * line.x - reach, down * line.x + reach)?;
    let (left, right) = (beside[0].max(near[0]), beside[1].min(near[1]));
    (left <= right && line.length_squared() > 0.0).then_some([from.x + left, from.x + right])
}

/// The range of x for which `factor * x` lies from `least` to `most`.
fn solve(factor: f64, least: f64, most: f64) -> Option<[f64; 2]> {
    if factor == 0.0 {
        return (least..=most).contains(&0.0).then_some([f64::NEG_INFINITY, f64::INFINITY]);
    }
    let (one, other) = (least / factor, most / factor);
    Some([one.min(other), one.max(other)])
}
