//! What counts as getting to a goal, which is seldom on the lattice and may be in the air or in a wall.

use super::lattice::{FINER, Lattice, Place, ladder_at};
use super::pilot::Keys;
use super::prover::{Prover, Trial};
use super::route::Leg;
use crate::body::{Footing, Walker};
use crate::geometry::Vec2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub goal: Vec2,
    /// Where a walker that was put at the goal would stand, if that is near it.
    floor: Option<Vec2>,
}

impl Target {
    /// A goal that `is_moving` may be a jumping player, so it stands for the floor that is up to a jump below it.
    pub fn new(prover: &mut Prover, mut goal: Vec2, is_moving: bool) -> Self {
        let lattice = *prover.lattice;
        let height = lattice.config.size.height;
        let depth = height + if is_moving { 1.5 * lattice.jump_height() } else { 0.0 };
        let raised = goal - Vec2::new(0.0, height / 4.0);
        let mut walker = Walker::new(if prover.fits(raised) { raised } else { goal }, lattice.config);
        walker.config.rescue_distance = height.max(lattice.config.size.width);
        let mut trial = Trial { walker, tick: 0 };
        let falls =
            |trial: &Trial| trial.walker.footing == Footing::Airborne && trial.walker.position.y <= goal.y + depth;
        while falls(&trial) && trial.tick < lattice.ticks(3.0) && prover.press(&mut trial, Keys::default()) {}
        let floor = (trial.walker.footing == Footing::Grounded).then_some(trial.walker.position);
        let on_ladder =
            lattice.config.climb_speed > 0.0 && ladder_at(prover.ground, goal.x, goal.y - height, goal.y).is_some();
        if let Some(floor) = floor.filter(|&floor| is_moving && !on_ladder && !lattice.is_near(floor, goal)) {
            goal = floor;
        }
        let is_fit =
            |floor: &Vec2| lattice.is_near(*floor, goal) && !(on_ladder && floor.y - goal.y > lattice.spacing.y);
        Self { goal, floor: floor.filter(is_fit) }
    }

    /// Whether there is ground to stand on at the goal.
    pub fn has_floor(&self) -> bool {
        self.floor.is_some()
    }

    /// Whether a last leg from this place might meet it.
    pub fn is_close(&self, lattice: &Lattice, place: Place) -> bool {
        let Some(floor) = self.floor else { return self.is_met(lattice, place) };
        let way = floor - place.feet;
        !place.on_ladder
            && way.x.abs() <= 1.05 * lattice.spacing.x
            && way.y.abs() <= lattice.config.step_height + 3.0 * lattice.spacing.x
    }

    /// Whether no other place is worth looking for.
    pub fn is_met(&self, lattice: &Lattice, place: Place) -> bool {
        let (way, size) = (self.floor.unwrap_or(self.goal) - place.feet, lattice.config.size);
        let slack = if self.floor.is_some() { size.height / 4.0 + way.x.abs() } else { 0.6 * lattice.spacing.y };
        lattice.is_near(place.feet, self.goal) && way.x.abs() <= 0.6 * size.width && way.y.abs() <= slack
    }

    /// How far a place is from the goal. Any within the body's size comes before all others, at 0 or less.
    pub fn miss(&self, lattice: &Lattice, place: Place) -> f64 {
        let (distance, size) = (place.feet.distance(self.goal), lattice.config.size);
        if lattice.is_near(place.feet, self.goal) { distance - size.width.max(size.height) } else { distance }
    }

    /// The short walk from a place that ends nearest the goal, if any helps, and where the route then ends.
    pub fn last_leg(&self, prover: &mut Prover, from: Place, banned: &[Leg]) -> (Option<Leg>, Place) {
        let lattice = *prover.lattice;
        let aim = self.floor.unwrap_or(self.goal);
        let (way, finer) = (
            (aim.x - from.feet.x).clamp(-1.05 * lattice.spacing.x, 1.05 * lattice.spacing.x),
            lattice.spacing.x / FINER,
        );
        let Some(start) = prover.rest(from).filter(|_| !from.on_ladder) else { return (None, from) };
        for back in 0..(way.abs() / finer + 0.5) as u32 {
            let x = lattice.columns_round(from.feet.x + way - (f64::from(back) * finer).copysign(way), FINER)[0];
            let Ok(there) = prover.walk(start, x) else { continue };
            let leg = Leg { from, link: prover.link(&there, None), group: None };
            if leg.link.to.feet.distance(aim) < from.feet.distance(aim) && !banned.contains(&leg) {
                return (Some(leg), leg.link.to);
            }
        }
        (None, from)
    }
}
