//! Swimming and sinking: flight with buoyancy and drag, each in proportion to how much of the box is in liquid.

use super::feet::STRIDE;
use super::motion::Motion;
use super::{Footing, Walker};
use crate::geometry::Vec2;
use crate::geometry::scalar::lesser;
use crate::query::Ground;

/// The share of its speed a second that a walker loses under liquid. Less makes a swimmer bob for long.
const DRAG: f64 = 12.0;

impl<G: Ground + ?Sized> Motion<'_, G> {
    /// Starts or ends a swim, and gives the share of the box's centre line that is in liquid.
    #[inline]
    pub fn feel_liquid(&mut self) -> f64 {
        let Walker { position: Vec2 { x, y }, footing, climb, ref config, .. } = *self.walker;
        let immersion = self.feet.bitmap.map_or(0.0, |cells| cells.immersion(x, y - config.size.height, y));
        if immersion > 0.0 || footing == Footing::Swimming {
            let lift = immersion * config.buoyancy;
            let swims = config.buoyancy >= 1.0 && lift >= 0.5;
            self.walker.footing = match footing {
                Footing::Grounded if swims && (climb < 0.0 || climb == 0.0 && lift > 1.0) => Footing::Swimming,
                Footing::Airborne if swims => Footing::Swimming,
                Footing::Swimming if !swims => Footing::Airborne,
                _ => footing,
            };
        }
        immersion
    }

    pub fn swim(&mut self, immersion: f64, seconds: f64) {
        let Walker { position, velocity, direction, climb, footing, config, .. } = *self.walker;
        let swims = footing == Footing::Swimming;
        let wanted = Vec2::new(direction, if swims { climb } else { 0.0 }) * config.speed;
        let buoyancy = if swims && climb > 0.0 { 1.0 } else { config.buoyancy };
        // Half of the lift comes before the flight and half after, so that it cancels gravity in the path too.
        let lift = lesser(config.gravity * seconds / 2.0 * immersion * buoyancy, 1e12);
        self.walker.velocity = wanted + (velocity - wanted) / (1.0 + DRAG * immersion * seconds) - Vec2::new(0.0, lift);
        self.fly(seconds);
        if self.walker.footing != Footing::Grounded {
            self.walker.velocity.y -= lift;
        }
        // A bank that stops a swimmer may be low enough to wade up.
        if self.walker.footing == Footing::Swimming
            && self.report.bumped
            && wanted.x != 0.0
            && self.walker.position.x == position.x
        {
            match self.feet.stride(self.walker.position, lesser(wanted.x.abs() * seconds, STRIDE).copysign(direction)) {
                Ok(stride) => self.walker.position = stride.feet,
                Err(_) => self.stop(config.turn_at_walls),
            }
        }
    }
}
