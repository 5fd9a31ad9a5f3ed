use super::clock::advanced;
use super::{Footing, Walker, WalkerStep};
use crate::geometry::{CellRect, Vec2};
use crate::terrain::Solids;

/// The longest move between two looks at the ground, in cells.
const STRIDE: f64 = 0.5;

/// The most corners that a slice of flight is cut into. Each leg is swept, so fewer only make the path coarser.
const MOST_LEGS: f64 = 64.0;

/// A walker on its ground, for the length of a step.
pub(super) struct Motion<'a> {
    pub walker: &'a mut Walker,
    pub solids: Solids<'a>,
    pub report: WalkerStep,
}

impl Motion<'_> {
    /// Gets the walker out of any ground that covers it. False if it cannot move at all.
    pub fn get_free(&mut self) -> bool {
        let Walker { position, config, .. } = *self.walker;
        if self.solids.overlaps(self.walker.bounds()) {
            let Some(place) = self.solids.nearest_free(position, config.size, config.rescue_distance) else {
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
        let (cells, map) = (self.solids.cells_under(self.walker.bounds()), self.solids.mask.bounds());
        let outside = cells.x1 <= 0 || cells.x0 >= map.x1 || cells.y0 >= map.y1;
        if outside && self.walker.footing != Footing::Gone {
            (self.walker.footing, self.report.left) = (Footing::Gone, true);
        }
        outside
    }

    pub fn advance(&mut self, seconds: f64) {
        if self.walker.footing == Footing::Grounded {
            if self.walker.velocity.y < 0.0 {
                self.walker.footing = Footing::Airborne;
            } else if let Some(feet) = self.ground_within(self.walker.position, 1e-3) {
                self.walker.position = feet;
                return self.walk(seconds);
            } else {
                self.fall();
            }
        }
        self.fly(seconds);
    }

    fn fall(&mut self) {
        (self.walker.footing, self.report.fell) = (Footing::Airborne, true);
    }

    fn walk(&mut self, seconds: f64) {
        let Walker { config, direction, velocity, .. } = *self.walker;
        let wanted = direction * config.speed;
        let skidding = velocity.x.abs() > config.speed;
        let speed = if skidding { towards(velocity.x, wanted, config.friction * seconds) } else { wanted };
        self.walker.velocity = Vec2::new(speed, 0.0);
        // Each stride gains ground or ends the walk, so the map's width bounds their number.
        let mut remaining = speed.abs() * seconds;
        while remaining > 0.0 && !self.check_left() {
            let stride = remaining.min(STRIDE).copysign(speed);
            remaining -= STRIDE;
            let feet = match self.stride(self.walker.position, stride) {
                Ok(feet) => feet,
                Err(at_wall) => {
                    (self.walker.position, self.report.bumped) = (at_wall, true);
                    return self.stop(config.turn_at_walls && stride * direction > 0.0);
                }
            };
            match self.ground_within(feet, config.step_height + 1e-3) {
                Some(feet) => self.walker.position = feet,
                None if config.turn_at_ledges && !skidding => return self.stop(true),
                None => {
                    self.walker.position = feet;
                    return self.fall();
                }
            }
        }
    }

    fn stop(&mut self, turn: bool) {
        self.walker.velocity.x = 0.0;
        // Wedged between two walls, it would otherwise flicker from side to side.
        if turn && self.stride(self.walker.position, -STRIDE.copysign(self.walker.direction)).is_ok() {
            (self.walker.direction, self.report.turned) = (-self.walker.direction, true);
        }
    }

    /// Where a stride leads, over a step if need be, or else where the wall stops it.
    fn stride(&self, from: Vec2, dx: f64) -> Result<Vec2, Vec2> {
        let Some(x) = self.wall(from, dx) else { return Ok(Vec2::new(from.x + dx, from.y)) };
        let step_height = self.walker.config.step_height;
        let at_wall = Vec2::new(x, from.y);
        // In a tunnel that slopes down, it must drop before it can go on.
        let low = self.ground_within(at_wall, step_height + 1e-3).unwrap_or(at_wall);
        (0..=step_height as i32)
            .map(|lift| Vec2::new(x, low.y - f64::from(lift)))
            .take_while(|&feet| !self.solids.any(self.cells(feet)))
            .find(|&feet| self.wall(feet, from.x + dx - x).is_none())
            .map(|feet| Vec2::new(from.x + dx, feet.y))
            .ok_or(low)
    }

    fn fly(&mut self, seconds: f64) {
        let Walker { config, direction, velocity, .. } = *self.walker;
        let wanted = direction * config.speed;
        let velocity = Vec2::new(towards(velocity.x, wanted, config.air_control * seconds), velocity.y);
        let pull = Vec2::new(0.0, config.gravity);
        let travel = advanced(velocity, pull, seconds / 2.0) * seconds;
        self.walker.velocity = advanced(velocity, pull, seconds);
        let legs = (travel.x.abs().min(travel.y.abs()) / STRIDE).min(MOST_LEGS) as u32 + 1;
        let mut leg = travel / f64::from(legs);
        for _ in 0..legs {
            let across = advanced(self.walker.position, Vec2::new(leg.x, 0.0), 1.0);
            let wall = self.wall(self.walker.position, leg.x);
            self.walker.position.x = wall.unwrap_or(across.x);
            if wall.is_some() {
                // It keeps pressing where it wants to go, so that a jump beside a ledge gets onto it.
                self.walker.velocity.x = if wanted * leg.x > 0.0 { wanted } else { 0.0 };
                (leg.x, self.report.bumped) = (0.0, true);
            }
            let Some(y) = self.floor_or_ceiling(self.walker.position, leg.y) else {
                self.walker.position = advanced(self.walker.position, Vec2::new(0.0, leg.y), 1.0);
                continue;
            };
            let speed = std::mem::take(&mut self.walker.velocity.y);
            self.walker.position.y = y;
            if leg.y > 0.0 {
                (self.walker.footing, self.report.landed, self.report.landing_speed) = (Footing::Grounded, true, speed);
                return;
            }
            (leg.y, self.report.bumped) = (0.0, true);
        }
    }

    fn ground_within(&self, feet: Vec2, depth: f64) -> Option<Vec2> {
        self.floor_or_ceiling(feet, depth).map(|y| Vec2::new(feet.x, y))
    }

    /// The x at which a sideways move is stopped, if it is.
    fn wall(&self, feet: Vec2, dx: f64) -> Option<f64> {
        let (now, then) = (self.cells(feet), self.cells(Vec2::new(feet.x + dx, feet.y)));
        let blocked = |&x: &i32| self.solids.any(CellRect::new(x, now.y0, x + 1, now.y1));
        let half = self.walker.config.size.width / 2.0;
        match dx > 0.0 {
            true => (now.x1..then.x1).find(blocked).map(|x| f64::from(x) - half),
            false => (then.x0..now.x0).rfind(blocked).map(|x| f64::from(x + 1) + half),
        }
    }

    /// The y at which an upright move is stopped, if it is.
    fn floor_or_ceiling(&self, feet: Vec2, dy: f64) -> Option<f64> {
        let (now, then) = (self.cells(feet), self.cells(Vec2::new(feet.x, feet.y + dy)));
        let blocked = |&y: &i32| self.solids.any(CellRect::new(now.x0, y, now.x1, y + 1));
        match dy > 0.0 {
            true => (now.y1..then.y1).find(blocked).map(f64::from),
            false => (then.y0..now.y0).rfind(blocked).map(|y| f64::from(y + 1) + self.walker.config.size.height),
        }
    }

    fn cells(&self, feet: Vec2) -> CellRect {
        self.solids.cells_under(self.walker.config.size.at(feet))
    }
}

fn towards(value: f64, goal: f64, most: f64) -> f64 {
    if (goal - value).abs() <= most { goal } else { value + most.copysign(goal - value) }
}
