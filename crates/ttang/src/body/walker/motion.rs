//! A walker's states, and its speed in each: a kinematic character controller with one method a footing.

use super::feet::{Feet, STRIDE, Stop};
use super::{Footing, Walker, WalkerStep};
use crate::body::clock::advanced;
use crate::geometry::Vec2;
use crate::geometry::scalar::lesser;
use crate::query::Ground;

/// The most corners that a slice of flight over a bitmap is cut into. Each is swept, so fewer only make the path coarser.
const MOST_LEGS: f64 = 64.0;

/// A walker on its ground, for the length of a step.
pub(super) struct Motion<'a, G: ?Sized> {
    pub walker: &'a mut Walker,
    pub feet: Feet<'a, G>,
    pub report: WalkerStep,
}

impl<G: Ground + ?Sized> Motion<'_, G> {
    /// Gets the walker out of any ground that covers it. False if it cannot move at all.
    pub fn get_free(&mut self) -> bool {
        let position = self.walker.position;
        if !self.feet.fits(position) {
            let Some(place) = self.feet.rescue(position, self.walker.config.rescue_reach()) else {
                (self.walker.footing, self.walker.velocity) = (Footing::Buried, Vec2::ZERO);
                return false;
            };
            (self.walker.position, self.report.rescued) = (place, true);
        }
        if self.walker.footing == Footing::Gone && self.check_left() {
            return false;
        }
        if self.walker.footing != Footing::Grounded {
            self.walker.footing = Footing::Airborne;
        }
        true
    }

    pub fn check_left(&mut self) -> bool {
        let outside = self.feet.is_outside(self.walker.position);
        if outside && self.walker.footing != Footing::Gone {
            (self.walker.footing, self.report.left) = (Footing::Gone, true);
        }
        outside
    }

    pub fn advance(&mut self, seconds: f64) {
        if self.walker.footing == Footing::Grounded {
            if self.walker.velocity.y < 0.0 {
                self.walker.footing = Footing::Airborne;
            } else if let Some(floor) = self.feet.floor(self.walker.position, self.feet.skin()) {
                return self.walk(floor, seconds);
            } else {
                self.fall();
            }
        }
        self.fly(seconds);
    }

    fn fall(&mut self) {
        (self.walker.footing, self.report.fell) = (Footing::Airborne, true);
    }

    fn walk(&mut self, mut floor: Stop, seconds: f64) {
        let Walker { config, direction, velocity, .. } = *self.walker;
        let wanted = direction * config.speed;
        let skidding = velocity.x.abs() > config.speed;
        let speed = if skidding { towards(velocity.x, wanted, config.friction * seconds) } else { wanted };
        (self.walker.position, self.walker.velocity) = (floor.feet, Vec2::new(speed, 0.0));
        // Each stride gains ground or ends the walk, so the map's width bounds their number.
        let mut remaining = speed.abs() * seconds;
        let longest = self.feet.longest_stride(remaining);
        let mut length = longest;
        while remaining > 0.0 && !self.check_left() {
            let dx = lesser(remaining, length).copysign(speed);
            let stride = match self.feet.stride(floor.feet, dx) {
                Ok(stride) => stride,
                Err(at_wall) => {
                    (self.walker.position, self.report.bumped) = (at_wall, true);
                    return self.stop(config.turn_at_walls && dx * direction > 0.0);
                }
            };
            match self.feet.floor_after(&stride, dx, floor) {
                Some(next) => {
                    (floor, self.walker.position, remaining, length) = (next, next.feet, remaining - length, longest)
                }
                // What looks like a drop may be a short slope that the stride went right over.
                None if dx.abs() > self.feet.shortest_stride() => length = dx.abs() / 2.0,
                None if config.turn_at_ledges && !skidding => return self.stop(true),
                None => {
                    self.walker.position = stride.feet;
                    return self.fall();
                }
            }
        }
    }

    fn stop(&mut self, turn: bool) {
        self.walker.velocity.x = 0.0;
        // Wedged between two walls, it would otherwise flicker from side to side.
        let back = -lesser(self.feet.longest_stride(0.0), STRIDE).copysign(self.walker.direction);
        if turn && self.feet.stride(self.walker.position, back).is_ok() {
            (self.walker.direction, self.report.turned) = (-self.walker.direction, true);
        }
    }

    fn fly(&mut self, seconds: f64) {
        let Walker { config, direction, mut velocity, .. } = *self.walker;
        let wanted = direction * config.speed;
        // Steering the way that it is thrown must not brake it.
        if wanted * velocity.x <= 0.0 || velocity.x.abs() < wanted.abs() {
            velocity.x = towards(velocity.x, wanted, config.air_control * seconds);
        }
        let pull = Vec2::new(0.0, config.gravity);
        let travel = advanced(velocity, pull, seconds / 2.0) * seconds;
        self.walker.velocity = advanced(velocity, pull, seconds);
        if self.feet.is_on_bitmap() {
            // Across and then down, so that it drops past the side of a stair and lands on its top.
            let legs = (travel.x.abs().min(travel.y.abs()) / STRIDE).min(MOST_LEGS) as u32 + 1;
            let mut leg = travel / f64::from(legs);
            for _ in 0..legs {
                leg.x = self.fly_straight(Vec2::new(leg.x, 0.0)).map_or(leg.x, |_| 0.0);
                leg.y = self.fly_straight(Vec2::new(0.0, leg.y)).map_or(leg.y, |_| 0.0);
                if self.walker.footing == Footing::Grounded {
                    return;
                }
            }
        } else {
            // Each surface takes away one of the two directions.
            self.fly_straight(travel).and_then(|rest| self.fly_straight(rest));
        }
    }

    /// Flies as far along a way as it can. If a surface stops it, gives the part of the way that is still open.
    fn fly_straight(&mut self, way: Vec2) -> Option<Vec2> {
        let start = self.walker.position;
        let Some(Stop { feet, normal }) = (way != Vec2::ZERO).then(|| self.feet.cast(start, way))? else {
            self.walker.position = advanced(start, way, 1.0);
            return None;
        };
        let (walker, rest) = (&mut *self.walker, way - (feet - start));
        walker.position = feet;
        if normal.y < 0.0 && (way.y > 0.0 || self.feet.is_walkable(normal)) {
            self.report.landing_speed = std::mem::take(&mut walker.velocity.y).max(0.0);
            (walker.footing, self.report.landed) = (Footing::Grounded, true);
            return Some(Vec2::ZERO);
        }
        self.report.bumped = true;
        if way.x == 0.0 || (way.y < 0.0 && normal.y >= normal.x.abs()) {
            walker.velocity.y = 0.0;
            return Some(Vec2::new(rest.x, 0.0));
        }
        // It keeps pressing where it wants to go, so that a jump beside a ledge gets onto it.
        let wanted = walker.direction * walker.config.speed;
        walker.velocity.x = if wanted * way.x > 0.0 { wanted } else { 0.0 };
        Some(Vec2::new(0.0, rest.y))
    }
}

fn towards(value: f64, goal: f64, most: f64) -> f64 {
    if (goal - value).abs() <= most { goal } else { value + most.copysign(goal - value) }
}
