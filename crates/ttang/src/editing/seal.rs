//! Keeps apart, on a coarser grid, floors that a wall thinner than the new cells divided.
//!
//! Two new neighbours may be open to each other only if the old grid joins their anchors under them.

use super::coarse::{Coarse, Flood, Place, STEPS, between, meet, uniform};
use crate::grid::Cell;

impl Coarse<'_> {
    /// Blocks each way through an old wall between one of these cells and a neighbour. Returns whether there was any.
    pub(super) fn seal(&mut self, places: &[Place], flood: &mut Flood) -> bool {
        let mut sealed = false;
        for &own in places {
            for step in STEPS {
                let next = (own.0 + step.0, own.1 + step.1);
                if meet(self.cell(own), step, self.cell(next)) && !self.were_joined(own, next, flood) {
                    // A passage keeps its cell. Otherwise the wall goes where most of it was.
                    let claim = |place| (!self.site(place).carved, self.wall_share(place));
                    let (first, second) = (own.min(next), own.max(next));
                    let wall = if claim(first) >= claim(second) { first } else { second };
                    self.site_mut(wall).cell = Cell::Blocked;
                    sealed = true;
                }
            }
        }
        sealed
    }

    fn were_joined(&self, a: Place, b: Place, flood: &mut Flood) -> bool {
        let (start, goal) = (self.site(a).anchor(), self.site(b).anchor());
        let direct = between(start, goal);
        uniform(self.old, direct) == Some(Cell::Open)
            || flood.joins(|(x, y)| self.old.get(x, y), self.area(a).union(self.area(b)).union(direct), start, goal)
    }

    /// How much of a new cell was wall, in units that are the same for all of them.
    fn wall_share(&self, place: Place) -> i64 {
        let overlap = |old: i32, olds: u32, new: i32, news: i32| {
            i64::from(((old + 1) * news).min((new + 1) * olds as i32) - (old * news).max(new * olds as i32))
        };
        let share = |(x, y): Place| {
            let halves = match self.old.get(x, y) {
                Cell::Open => 0,
                Cell::Blocked => 2,
                _ => 1,
            };
            let across = overlap(x, self.old.columns(), place.0, self.bounds.x1);
            halves * across * overlap(y, self.old.rows(), place.1, self.bounds.y1)
        };
        self.area(place).positions().map(share).sum()
    }
}
