//! String pulling: straightens a lattice route into a few long legs.
//!
//! Each turn slides along one of its legs until the other leg grazes a wall, or vanishes if nothing stops it. The first
//! pass slides turns onwards and the second back. By the triangle inequality no slide lengthens the path, and each new leg
//! is checked with the mover's own sweep, so the path is walkable throughout. A grid's corners say exactly where a slide
//! stops (`tangents`); on other ground that place is searched for (`bisection`). Where costs differ, a shorter
//! path may be dearer, so each slide is searched for and goes only as far as lowers the cost.

mod bisection;
mod tangents;

use self::bisection::Bisection;
use self::tangents::{Tangents, Turn};
use super::components::OutOfWork;
use super::space::Space;
use crate::geometry::Vec2;

/// The work charged for one turn.
const TURN_WORK: u64 = 8;

/// Straightens a walkable line a turn at a time, so that it can stop and go on.
#[derive(Debug)]
pub(super) struct StringPuller {
    turns: Vec<Turn>,
    /// The result so far.
    kept: Vec<Turn>,
    /// The turn to look at next.
    next: usize,
    second_pass: bool,
    by_cost: bool,
}

impl StringPuller {
    pub fn new(mut points: Vec<Vec2>) -> Self {
        points.dedup();
        let turns: Vec<_> = points.into_iter().map(Turn::at).collect();
        let mut kept = Vec::with_capacity(turns.len());
        kept.push(turns[0]);
        Self { kept, turns, next: 1, second_pass: false, by_cost: false }
    }

    /// The same, but it never makes the line dearer.
    pub fn by_cost(self) -> Self {
        Self { by_cost: true, ..self }
    }

    /// `step` is the lattice's, which sets how closely a wall is searched for.
    pub fn advance(
        &mut self,
        space: &Space,
        radius: f64,
        step: Vec2,
        work: &mut u64,
        limit: u64,
    ) -> Result<Vec<Vec2>, OutOfWork> {
        let tangents = space.grid.filter(|_| !self.by_cost).map(|grid| Tangents::new(grid, radius));
        let bisection = Bisection::new(space, radius, step, self.by_cost);
        loop {
            while let Some(&[turn, Turn { place: after, .. }]) = self.turns.get(self.next..self.next + 2) {
                let before = self.kept[self.kept.len() - 1].place;
                match (&tangents, self.second_pass) {
                    (Some(tangents), false) => self.kept.extend(tangents.slide_on(before, turn.place, after)),
                    (Some(tangents), true) => tangents.tighten(before, turn, after, &mut self.kept),
                    (None, false) => self.kept.extend(bisection.slide(before, turn.place, after).map(Turn::at)),
                    (None, true) => self.kept.extend(bisection.tighten(before, turn.place, after).map(Turn::at)),
                }
                self.next += 1;
                *work += TURN_WORK;
                if *work > limit {
                    return Err(OutOfWork);
                }
            }
            self.kept.extend(&self.turns[self.next..]);
            if self.second_pass {
                return Ok(self.kept.iter().map(|turn| turn.place).collect());
            }
            self.turns.clone_from(&self.kept);
            self.kept.truncate(1);
            (self.next, self.second_pass) = (1, true);
        }
    }
}
