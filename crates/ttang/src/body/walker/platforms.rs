//! Moving platforms. In each slice they move first, carrying and pushing the walker, and then it moves among them as if
//! they stood still.
//!
//! Invariant: a platform moves the walker only by sweeps against the ground, so none takes it through a wall. If such a
//! sweep is stopped, the platform goes on into the box, and that overlap is what `crushed` means.

use super::feet::Stop;
use super::fixtures::{Course, UP};
use super::motion::Motion;
use super::{Footing, Walker};
use crate::geometry::scalar::{greater, lesser};
use crate::geometry::{Aabb, Bounds, NumberError, Rect, Vec2, check_point};
use crate::query::Ground;
use crate::query::segment::{Face, Segment};

/// A box that the game moves, such as a lift, a door or a crusher. Walls do not stop it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Platform {
    /// Where it is as the step begins.
    pub rect: Rect,
    /// Its velocity through the step, up to 100,000 units a second along each axis.
    pub velocity: Vec2,
    /// Whether only its top is solid, and only from above.
    pub one_way: bool,
}

impl Platform {
    pub(super) const SPEED: Bounds = Bounds(-1e5, 1e5, "from -100000 to 100000");

    pub(super) fn check(&self) -> Result<(), NumberError> {
        const SIDE: Bounds = Bounds(0.0, 1e9, "from 0 to 1000000000");
        check_point("a platform's corner", self.rect.min())?;
        SIDE.check("a platform's width", self.rect.width)?;
        SIDE.check("a platform's height", self.rect.height)?;
        Self::SPEED.check("a platform's speed", self.velocity.x)?;
        Self::SPEED.check("a platform's speed", self.velocity.y)
    }

    /// Where it is this many seconds into the step.
    #[inline]
    pub(super) fn at(&self, time: f64) -> Aabb {
        let min = self.rect.min() + self.velocity * time;
        Aabb { min, max: min + Vec2::new(self.rect.width, self.rect.height) }
    }

    /// How far a box gets before this platform stops it, and what it touches.
    pub(super) fn cast(&self, time: f64, course: Course) -> Option<(f64, Face)> {
        let place = self.at(time);
        let (distance, mut face) =
            course.meet(Segment { a: place.center(), b: place.center() }, course.size + place.size())?;
        if face.normal == UP {
            face.point = place.min;
        }
        (face.normal == UP || !self.one_way).then_some((distance, face))
    }
}

impl<G: Ground + ?Sized> Motion<'_, G> {
    /// Puts a rider back on its platform, which the game may have moved a little otherwise than its velocity said.
    pub fn settle_on_platform(&mut self, seconds: f64) {
        let Walker { position, state, config, .. } = *self.walker;
        if self.walker.footing != Footing::Grounded || self.feet.floor(position, self.feet.skin()).is_some() {
            return;
        }
        for platform in self.feet.platforms {
            let speed = greater(platform.velocity.y.abs(), state.floor_velocity.y.abs());
            let place = platform.at(0.0);
            if self.is_over(place)
                && (place.min.y - position.y).abs() <= greater(2.0 * speed * seconds, config.step_height)
            {
                return self.lift_to(place.min.y);
            }
        }
    }

    /// Moves the platforms on by a slice, and the walker with them.
    pub fn ride(&mut self, seconds: f64) {
        let (start, before) = (self.walker.position, self.feet.time);
        let ridden = (self.walker.footing == Footing::Grounded).then(|| self.platform_underfoot()).flatten();
        self.feet.time += seconds;
        if self.walker.footing == Footing::Grounded {
            self.walker.state.floor_velocity = ridden.map_or(Vec2::ZERO, |platform| platform.velocity);
        }
        if let Some(platform) = ridden {
            self.lift_to(platform.at(self.feet.time).min.y);
            self.shove(platform.velocity.x * seconds);
        }
        for (index, platform) in self.feet.platforms.iter().enumerate() {
            // Seen from the platform, it is the box that moves.
            let way = platform.velocity * -seconds;
            if self.feet.swept(start, way).meets(platform.at(before))
                && let Some((_, face)) = self.feet.course(start, way).and_then(|course| platform.cast(before, course))
            {
                self.push(index, face.normal);
                // A fast one may be past the box by now, and overlap it no longer.
                let is_in = |side: Vec2, slack: f64| self.depth_in(index, side) > slack;
                let is_caught = is_in(face.normal.perp(), self.clip()) && is_in(-face.normal.perp(), self.clip());
                self.report.crushed |= !platform.one_way && is_caught && is_in(face.normal, 4.0 * self.feet.margin());
            }
        }
        (0..self.feet.platforms.len()).for_each(|index| self.squeeze_out(index));
    }

    /// The platform that carries it. Of two, that is the one that rises faster, or else the one under its middle.
    pub fn platform_underfoot(&self) -> Option<Platform> {
        let (feet, skin, time) = (self.walker.position, self.feet.skin(), self.feet.time);
        let is_aside = |platform: &Platform| !(platform.at(time).min.x..=platform.at(time).max.x).contains(&feet.x);
        let holds =
            |platform: &Platform| (platform.at(time).min.y - feet.y).abs() <= skin && self.is_over(platform.at(time));
        let rank = |platform: &Platform| (platform.velocity.y, is_aside(platform));
        let platforms = self.feet.platforms.iter().copied().filter(holds);
        let platform = platforms.reduce(|best, next| if rank(&next) < rank(&best) { next } else { best })?;
        let stands_beside = platform.velocity.y >= 0.0 && is_aside(&platform) && self.feet.has_wall_underfoot(feet);
        (!stands_beside).then_some(platform)
    }

    /// Pushes the box out through one side of a platform, as far as the ground and other platforms allow.
    fn push(&mut self, index: usize, normal: Vec2) {
        let platform = self.feet.platforms[index];
        let (place, depth) = (platform.at(self.feet.time), self.depth_in(index, normal));
        if depth <= 0.0 {
            return;
        }
        self.feet.pusher = Some(index);
        match normal {
            UP => self.lift_to(place.min.y),
            _ if normal.y > 0.0 => self.lift_to(self.walker.position.y + depth),
            _ => self.shove(normal.x * depth),
        }
        self.feet.pusher = None;
        let walker = &mut *self.walker;
        if normal.y > 0.0 && walker.footing == Footing::Airborne {
            walker.velocity.y = greater(walker.velocity.y, platform.velocity.y);
        } else if normal == UP && walker.footing != Footing::Grounded && walker.velocity.y >= platform.velocity.y {
            let feet = walker.position;
            if feet.y == place.min.y {
                self.land(Stop { feet, normal });
            }
        }
    }

    /// Gets the box out of a solid platform that only clips it. If it cannot, it is crushed.
    fn squeeze_out(&mut self, index: usize) {
        let platform = self.feet.platforms[index];
        if platform.one_way || !self.feet.swept(self.walker.position, Vec2::ZERO).meets(platform.at(self.feet.time)) {
            return;
        }
        let sides = [UP, Vec2::new(-1.0, 0.0), Vec2::new(1.0, 0.0), -UP];
        let is_out =
            |motion: &Self| sides.iter().any(|&side| motion.depth_in(index, side) <= 4.0 * motion.feet.margin());
        for side in sides {
            let slack = greater(self.clip(), side.dot(platform.velocity) * 2.0 * self.frame);
            if !is_out(self) && self.depth_in(index, side) <= slack {
                self.push(index, side);
            }
        }
        self.report.crushed |= !is_out(self);
    }

    /// The overlap with a platform from which the box slips out unharmed.
    fn clip(&self) -> f64 {
        lesser(self.feet.size.width, self.feet.size.height) / 4.0
    }

    /// How far the box must go along a side's normal to be out of a platform.
    fn depth_in(&self, index: usize, normal: Vec2) -> f64 {
        let (place, body) =
            (self.feet.platforms[index].at(self.feet.time), self.feet.swept(self.walker.position, Vec2::ZERO));
        normal.dot(if normal.x + normal.y > 0.0 { place.max - body.min } else { place.min - body.max })
    }

    fn is_over(&self, place: Aabb) -> bool {
        let reach = self.walker.config.size.width / 2.0 - self.feet.margin();
        place.min.x < self.walker.position.x + reach && self.walker.position.x - reach < place.max.x
    }

    fn lift_to(&mut self, y: f64) {
        let feet = self.walker.position;
        self.walker.position.y = self.feet.cast(feet, Vec2::new(0.0, y - feet.y)).map_or(y, |stop| stop.feet.y);
    }

    /// Moves the box sideways, and on the ground up slopes and steps as well.
    fn shove(&mut self, dx: f64) {
        let (feet, way) = (self.walker.position, Vec2::new(dx, 0.0));
        let Some(stop) = self.feet.cast(feet, way) else { return self.walker.position.x += dx };
        self.walker.position = stop.feet;
        let mut remaining =
            if self.walker.footing == Footing::Grounded { (feet.x + dx - stop.feet.x).abs() } else { 0.0 };
        let length = self.feet.longest_stride(remaining);
        while remaining > 0.0 {
            match self.feet.stride(self.walker.position, lesser(remaining, length).copysign(dx)) {
                Ok(stride) => (self.walker.position, remaining) = (stride.feet, remaining - length),
                Err(at_wall) => (self.walker.position, remaining) = (at_wall, 0.0),
            }
        }
        if let Some(floor) = self.feet.floor(self.walker.position, greater(feet.y - self.walker.position.y, 0.0)) {
            self.walker.position = floor.feet;
        }
    }
}
