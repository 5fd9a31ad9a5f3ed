//! What the steps and links of a lattice cost in a Dijkstra map, as whole numbers.

use crate::geometry::Vec2;
use crate::geometry::scalar::limit;
use crate::nav::clearance::{Costs, Lattice, Link, MOST_WEIGHT, STEPS, WEIGHT_BITS};
use crate::nav::space::Space;

/// On the cheapest ground, the longer straight step costs `1 << COST_BITS`.
const COST_BITS: u32 = 8;
pub(crate) const STEP_COST: u64 = 1 << COST_BITS;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Prices {
    /// Of ways over the cheapest ground.
    pub costs: Costs,
    /// The ground's least cost, unless all its costs are the same.
    pub least: Option<f64>,
    /// Each of the [`STEPS`] over the cheapest ground.
    pub(super) steps: [u32; 8],
}

impl Prices {
    pub fn new(lattice: &Lattice, space: &Space) -> Self {
        let costs = Costs::new(lattice.step, COST_BITS);
        Self { costs, least: Self::least_of(space), steps: STEPS.map(|(dx, dy)| costs.octile(dx, dy) as u32) }
    }

    #[inline]
    pub fn least_of(space: &Space) -> Option<f64> {
        let (least, most) = space.ground.cost_range();
        (least < most).then_some(least)
    }

    /// Each of the [`STEPS`] from a lattice point.
    #[inline]
    pub(super) fn steps_at(&self, lattice: &mut Lattice, space: &Space, x: i32, y: i32) -> [u32; 8] {
        match self.least {
            None => self.steps,
            Some(least) => self.weighed(lattice.weights(space, (x >> 6, y >> 6), least).1.around(x, y)),
        }
    }

    /// Each of the [`STEPS`] among these squares. Rounding up keeps a diagonal cheaper than the two steps round it.
    #[inline(never)]
    pub(super) fn weighed(&self, [a, b, c, d]: [u32; 4]) -> [u32; 8] {
        let price = |step: usize, weight: u32| {
            (u64::from(self.steps[step]) * u64::from(weight)).div_ceil(1 << WEIGHT_BITS) as u32
        };
        let [east, south, west, north] =
            [price(0, d.max(a)), price(2, a.max(b)), price(4, b.max(c)), price(6, c.max(d))];
        [east, price(1, a), south, price(3, b), west, price(5, c), north, price(7, d)]
    }

    pub(super) fn link(&self, space: &Space, link: &Link) -> u64 {
        let weighted = || link.points.windows(2).map(|leg| weighted_length(space, self.least, [leg[0], leg[1]])).sum();
        let length = if self.least.is_some() { weighted() } else { link.length };
        (self.costs.of(length) as u64).max(STEP_COST)
    }

    /// How many times dearer than the cheapest ground a point is.
    #[inline]
    pub fn weight_at(&self, space: &Space, point: Vec2) -> f64 {
        self.least.map_or(1.0, |least| limit(space.ground.cost_at(point) / least, 1.0, MOST_WEIGHT))
    }
}

/// The length over the cheapest ground that costs as much as a straight way.
pub(super) fn weighted_length(space: &Space, least: Option<f64>, [from, to]: [Vec2; 2]) -> f64 {
    let length = from.distance(to);
    least.map_or(length, |least| limit(space.ground.way_cost(from, to) / least, length, MOST_WEIGHT * length))
}
