//! The cheapest way over ground whose costs differ.
//!
//! `prices` holds what each step of a graph costs, a chunk at a time. `search` is A* over them, with its `marks` and a
//! bucket `queue`. Once searches have done enough work since the last edit, `landmarks` sharpen its heuristic. The graph is either a body's
//! `lattice`, for smoothed paths, or a ground's own cells, for turn-based ones.

mod landmarks;
mod lattice;
mod marks;
mod prices;
mod queue;
mod search;

pub(super) use lattice::LatticeGraph;
pub(super) use prices::{Graph, Palette, Prices, Steps, Words};
pub(super) use search::{Job, WeightedSearch};

use crate::geometry::Vec2;
use crate::query::Ground;

/// Costs that differ by less than this share are equal but for rounding.
pub(super) const ROUNDING: f64 = 1e-11;

/// Whether a path has anything but length to weigh.
#[inline]
pub(super) fn has_costs(ground: &dyn Ground) -> bool {
    let (least, most) = ground.cost_range();
    least != most
}

/// What it costs to walk straight from each point to the next.
pub(super) fn cost_of(ground: &dyn Ground, points: &[Vec2]) -> f64 {
    match ground.cost_range() {
        (least, most) if least == most => least * super::path::length_of(points),
        _ => points.windows(2).fold(0.0, |cost, leg| cost + ground.way_cost(leg[0], leg[1])),
    }
}

/// Whether a way keeps to the cheapest ground, so that only a shorter one can be cheaper.
#[inline]
pub(super) fn is_cheapest(ground: &dyn Ground, points: &[Vec2]) -> bool {
    !has_costs(ground)
        || cost_of(ground, points) <= (1.0 + ROUNDING) * ground.cost_range().0 * super::path::length_of(points)
}
