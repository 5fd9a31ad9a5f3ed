//! The nearest wall in every direction of a wedge, as the upper envelope of line segments.
//!
//! Seen from the viewer, a point has a direction `t = aside / ahead` and a nearness `1 / ahead`. Along a straight wall,
//! nearness is linear in `t`, which is what depth buffers rely on. So the nearest walls are the upper envelope of
//! segments in that plane. It is built by divide and conquer (Atallah, 1985), so walls may cross and overlap.
//!
//! Invariant: an envelope is a list of spans in order of `t` that do not overlap. Nothing is seen in its gaps.

use crate::geometry::scalar::{greater, lesser};

/// A span or a gap narrower than this is rounding.
pub(super) const HAIRLINE: f64 = 1e-11;

/// A wall from the direction `start` to `end`, with the nearness `base + slope * t`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub start: f64,
    pub end: f64,
    pub base: f64,
    pub slope: f64,
}

impl Span {
    #[inline]
    pub fn nearness(&self, t: f64) -> f64 {
        self.base + self.slope * t
    }
}

/// The envelope of spans in any order.
pub(super) fn of(spans: &[Span]) -> Vec<Span> {
    if spans.len() < 2 {
        return spans.to_vec();
    }
    let (first, second) = spans.split_at(spans.len() / 2);
    merged(&of(first), &of(second))
}

/// The envelope of two envelopes.
pub(super) fn merged<'a>(mut first: &'a [Span], mut second: &'a [Span]) -> Vec<Span> {
    let (mut envelope, mut t) = (Vec::with_capacity(first.len() + second.len() + 1), f64::NEG_INFINITY);
    loop {
        for spans in [&mut first, &mut second] {
            while spans.first().is_some_and(|span| span.end <= t) {
                *spans = &spans[1..];
            }
        }
        let (Some(a), Some(b)) = (first.first(), second.first()) else {
            first.iter().chain(second).for_each(|span| extend(&mut envelope, span, greater(span.start, t), span.end));
            return envelope;
        };
        let (a, b) = if a.start <= b.start { (a, b) } else { (b, a) };
        let start = greater(a.start, t);
        if b.start > start {
            t = lesser(a.end, b.start);
            extend(&mut envelope, a, start, t);
            continue;
        }
        t = lesser(a.end, b.end);
        let [before, after] = [start, t].map(|t| a.nearness(t) - b.nearness(t));
        if before * after < 0.0 {
            let crossing = start + (t - start) * (before / (before - after));
            let (near, far) = if before > 0.0 { (a, b) } else { (b, a) };
            extend(&mut envelope, near, start, crossing);
            extend(&mut envelope, far, crossing, t);
        } else {
            extend(&mut envelope, if before + after >= 0.0 { a } else { b }, start, t);
        }
    }
}

/// Adds a part of a span, joining it to the last if that is the same wall.
fn extend(envelope: &mut Vec<Span>, span: &Span, start: f64, end: f64) {
    match envelope.last_mut() {
        Some(last) if start - last.end < HAIRLINE && last.base == span.base && last.slope == span.slope => {
            last.end = end
        }
        _ if end > start => envelope.push(Span { start, end, ..*span }),
        _ => {}
    }
}
