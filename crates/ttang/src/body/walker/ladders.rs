//! Climbing. A walker holds a ladder while its centre line crosses it.

use super::motion::{Motion, towards};
use super::{Footing, Walker, WalkerState};
use crate::geometry::scalar::{greater, lesser, limit};
use crate::geometry::{Aabb, Vec2};
use crate::query::Ground;

impl<G: Ground + ?Sized> Motion<'_, G> {
    /// Grabs a ladder if it wants to and can.
    pub fn reach_for_ladder(&mut self) {
        let Walker { position, climb, velocity, footing, config, .. } = *self.walker;
        let held = self.ladder_held();
        self.walker.state.letting_go &= held.is_some() && (climb > 0.0 || climb < 0.0 && velocity.y < 0.0);
        if climb == 0.0 || config.climb_speed == 0.0 || self.walker.state.letting_go {
            return;
        }
        let leads_down = |ladder: Aabb| {
            let feet = Vec2::new(self.in_line_with(ladder), position.y);
            self.feet.cast_through(feet, Vec2::new(0.0, self.feet.skin())).is_none()
        };
        let grabs = if footing == Footing::Grounded && climb > 0.0 {
            self.ladder_below().is_some_and(leads_down)
        } else {
            held.is_some()
        };
        if grabs {
            let WalkerState { buffer_left, buffer_released, .. } = self.walker.state;
            self.walker.state = WalkerState { buffer_left, buffer_released, ..WalkerState::default() };
            self.walker.footing = Footing::Climbing;
        }
    }

    pub fn climb(&mut self, seconds: f64) {
        let Walker { position, climb, direction, config, .. } = *self.walker;
        let (below, reach) = (self.ladder_below(), config.climb_speed * seconds);
        let Some(ladder) = self.ladder_held().or(below) else { return self.fall() };
        // One-way edges let it down as far as the ladder goes.
        let (goal, through) = match below {
            _ if climb < 0.0 => (greater(position.y + climb * reach, ladder.min.y), false),
            Some(below) => (lesser(position.y + climb * reach, below.max.y), true),
            None => (position.y + lesser(climb * reach, config.size.height), false),
        };
        let way = Vec2::new(0.0, goal - position.y);
        let stop = if through { self.feet.cast_through(position, way) } else { self.feet.cast(position, way) };
        self.walker.position.y = stop.map_or(goal, |stop| stop.feet.y);
        self.walker.velocity = Vec2::new(0.0, if stop.is_some() { 0.0 } else { climb * config.climb_speed });

        let in_line = self.in_line_with(below.filter(|_| climb > 0.0).unwrap_or(ladder));
        if stop.is_some() && climb > 0.0 && (!through || in_line == position.x) {
            (self.walker.footing, self.report.landed) = (Footing::Grounded, true);
        } else if stop.is_some() || climb == 0.0 {
            // Stopped by the rim of a hole that the ladder goes through, it lines up with the ladder.
            let lines_up = stop.is_some() && direction == 0.0;
            let x = if lines_up { towards(position.x, in_line, reach) } else { position.x + direction * reach };
            let stop = self.feet.cast(self.walker.position, Vec2::new(x - position.x, 0.0));
            self.walker.position.x = stop.map_or(x, |stop| stop.feet.x);
            self.walker.velocity.x = if stop.is_some() { 0.0 } else { direction * config.climb_speed };
        } else if climb < 0.0 && self.ladder_held().is_none() {
            (self.walker.position.y, self.walker.velocity) = (goal, Vec2::ZERO);
            self.walker.footing = Footing::Grounded;
        }
    }

    /// The part of a ladder that the box holds, from the top of its highest rectangle.
    fn ladder_held(&self) -> Option<Aabb> {
        let (feet, margin) = (self.walker.position, self.feet.margin());
        self.feet.ladder(feet.x, feet.y - self.walker.config.size.height + margin, feet.y - margin)
    }

    /// The ladder just under the feet.
    fn ladder_below(&self) -> Option<Aabb> {
        let (x, y) = (self.walker.position.x, self.walker.position.y + self.feet.skin());
        self.feet.ladder(x, y, y)
    }

    /// The nearest x at which the box is within a ladder's width, or else its middle.
    fn in_line_with(&self, ladder: Aabb) -> f64 {
        let room = greater(ladder.size().x - self.walker.config.size.width, 0.0) / 2.0;
        limit(self.walker.position.x, ladder.center().x - room, ladder.center().x + room)
    }
}
