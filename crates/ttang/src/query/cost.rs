//! What a straight way costs: its length in each cell, times that cell's cost.

use super::{Body, Ground};
use crate::geometry::Vec2;
use crate::geometry::scalar::{greater, lesser, ordered};

/// A way that keeps within this many tolerances of a cell's side runs along it.
const ALONG: f64 = 1024.0;

/// [`Ground::way_cost`], on a ground whose costs differ.
pub(super) fn way_cost(ground: &(impl Ground + ?Sized), from: Vec2, to: Vec2) -> f64 {
    let (way, length, tolerance) = (to - from, from.distance(to), ALONG * ground.tolerance());
    let [first, last] = shares_inside(ground, from, way, tolerance);
    if !(first < last && length.is_finite()) {
        return length;
    }
    let ends = [from + way * first, if last < 1.0 { from + way * last } else { to }];
    let mut mean = 0.0;
    ground.tiling().each_crossed(ends, tolerance, |cell, [entered, left], beside| {
        let mut cost = ground.cell_cost(cell.0, cell.1);
        if let Some((other, outward)) = beside {
            // The cheaper side counts, unless it is a wall.
            let other = ground.cell_cost(other.0, other.1);
            let (cheaper, dearer) = ordered(cost, other);
            let toward = outward * if other < cost { 16.0 * tolerance } else { -16.0 * tolerance };
            let middle = ends[0] + (ends[1] - ends[0]) * ((entered + left) / 2.0);
            cost = if cheaper == dearer || ground.fits(middle + toward, Body::POINT) { cheaper } else { dearer };
        }
        mean += cost * (left - entered);
    });
    length * (mean * (last - first) + (1.0 - (last - first)))
}

/// [`Ground::cost_at`], on a ground whose costs differ.
pub(super) fn cost_at(ground: &(impl Ground + ?Sized), point: Vec2) -> f64 {
    let (tiling, reach) = (ground.tiling(), ALONG * ground.tolerance());
    let own = tiling.cell_at(point);
    let nudges = [(1.0, 0.5), (-0.5, 1.0), (-1.0, -0.5), (0.5, -1.0)].map(|nudge| Vec2::from(nudge) * reach);
    let is_on_side = nudges.iter().any(|&nudge| tiling.cell_at(point + nudge) != own);
    let open = nudges.into_iter().filter(|&nudge| is_on_side && ground.fits(point + nudge * 16.0, Body::POINT));
    let costs = open.map(|nudge| tiling.cell_at(point + nudge)).map(|(column, row)| ground.cell_cost(column, row));
    costs.reduce(lesser).unwrap_or_else(|| ground.cell_cost(own.0, own.1))
}

/// The shares of a way at which it enters and leaves the ground's bounds.
fn shares_inside(ground: &(impl Ground + ?Sized), from: Vec2, way: Vec2, margin: f64) -> [f64; 2] {
    let (bounds, mut shares) = (ground.bounds(), [0.0, 1.0]);
    for (from, way, least, size) in [(from.x, way.x, bounds.x, bounds.width), (from.y, way.y, bounds.y, bounds.height)]
    {
        let (low, high) = (least - margin - from, least + size + margin - from);
        if way != 0.0 {
            let (enters, leaves) = ordered(low / way, high / way);
            shares = [greater(shares[0], enters), lesser(shares[1], leaves)];
        } else if !(low <= 0.0 && high >= 0.0) {
            return [0.0; 2];
        }
    }
    shares
}
