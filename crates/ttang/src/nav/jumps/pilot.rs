//! The keys that take a walker along a link. Proving a link and playing it run this same code.

use super::lattice::{Lattice, Place};
use crate::body::{Footing, Walker};
use crate::geometry::scalar::{greater, lesser, limit};

/// A tick that never comes.
pub(super) const NEVER: u32 = u32::MAX;

/// What a player could press before one step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Keys {
    /// For [`Walker::direction`].
    pub direction: f64,
    /// For [`Walker::climb`]: -1, 0 or 1.
    pub climb: f64,
    /// Whether to call [`Walker::jump`].
    pub jump: bool,
    /// Whether to call [`Walker::release_jump`].
    pub release_jump: bool,
    /// Whether to call [`Walker::drop`].
    pub drop: bool,
}

/// How a walker gets from one place of its route to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Along the ground.
    Walk,
    /// Onto, along or off a ladder.
    Climb,
    /// With a jump.
    Jump,
    /// Off an edge, across water, or through the air after a knock.
    Fall,
    /// Through a one-way platform, or by letting go of a ladder.
    Drop,
}

/// The keys of a flight, by the tick from the start of its link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Leap {
    /// A jump, a fall or a drop.
    pub kind: Move,
    /// The tick on which it takes off. Until then it runs.
    pub take_off: u32,
    pub release: u32,
    /// From this tick it reaches for a ladder.
    pub grab: u32,
    /// The direction in quarters: at first, and from each of `turns` on.
    pub directions: [i8; 3],
    pub turns: [u32; 2],
}

/// A way from rest at one place to rest at another: a leap, if any, and then a walk or a climb to the very spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Link {
    pub leap: Option<Leap>,
    pub to: Place,
    /// How many ticks its proof took.
    pub ticks: u32,
}

/// How far a walker has got along a link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Pilot {
    pub tick: u32,
    has_landed: bool,
}

/// What a pilot makes of the walker's state.
pub(super) enum Order {
    Press(Keys),
    Arrived,
    Lost,
}

impl Keys {
    /// Presses them.
    pub fn apply(self, walker: &mut Walker) {
        (walker.direction, walker.climb) = (self.direction, self.climb);
        if self.jump {
            walker.jump();
        }
        if self.release_jump {
            walker.release_jump();
        }
        if self.drop {
            walker.drop();
        }
    }
}

impl Leap {
    /// One that holds a direction throughout.
    pub fn new(kind: Move, take_off: u32, quarters: i8) -> Self {
        Self { kind, take_off, release: NEVER, grab: NEVER, directions: [quarters; 3], turns: [NEVER; 2] }
    }

    /// The same, but with another direction from so many ticks after take-off. It takes two such turns.
    pub fn then(mut self, ticks: u32, quarters: i8) -> Self {
        let nth = usize::from(self.turns[0] != NEVER);
        (self.turns[nth], self.directions[nth + 1]) = (self.take_off + ticks, quarters);
        self
    }

    /// A swim is part of the flight, and a bank that stops it is jumped.
    pub fn keys(&self, tick: u32, walker: &Walker) -> Keys {
        let turned = usize::from(tick >= self.turns[0]) + usize::from(tick >= self.turns[1]);
        Keys {
            direction: f64::from(self.directions[turned]) / 4.0,
            climb: if tick >= self.grab { -1.0 } else { 0.0 },
            jump: tick == self.take_off && self.kind == Move::Jump
                || walker.footing == Footing::Swimming && walker.wall * self.directions[turned] > 0,
            release_jump: tick == self.release,
            drop: tick == self.take_off && self.kind == Move::Drop,
        }
    }

    /// For how many ticks from this one only the same direction is held.
    pub fn steady_ticks(&self, tick: u32) -> u32 {
        let until = |event: u32| event.checked_sub(tick).unwrap_or(NEVER);
        let turn = |event: u32| if event == tick { NEVER } else { until(event) };
        let presses = until(self.take_off).min(until(self.release)).min(self.grab.saturating_sub(tick));
        presses.min(turn(self.turns[0])).min(turn(self.turns[1]))
    }

    pub fn has_ended(&self, tick: u32, walker: &Walker) -> bool {
        tick > self.take_off && !matches!(walker.footing, Footing::Airborne | Footing::Swimming)
    }
}

impl Pilot {
    /// The keys for the next tick of a link. A walk brakes for `stop_at`, which is its end unless more walks follow.
    pub fn order(&mut self, lattice: &Lattice, link: &Link, stop_at: f64, walker: &Walker) -> Order {
        let tick = self.tick;
        if let Some(leap) = link.leap.filter(|_| !self.has_landed) {
            if !leap.has_ended(tick, walker) {
                self.tick += 1;
                return Order::Press(leap.keys(tick, walker));
            }
            self.has_landed = true;
        }
        let keys = match head_for(lattice, stop_at, walker) {
            _ if !matches!(walker.footing, Footing::Grounded | Footing::Climbing) => return Order::Lost,
            Some(direction) => Keys { direction, ..Keys::default() },
            None => {
                let (down, on_ladder) = (link.to.feet.y - walker.position.y, walker.footing == Footing::Climbing);
                let slack = if on_ladder { lattice.climb_step() / 2.0 } else { 0.0 } + 8.0 * lattice.quantum;
                if on_ladder == link.to.on_ladder && down.abs() <= slack {
                    return Order::Arrived;
                }
                Keys { climb: if down < -lattice.quantum { -1.0 } else { 1.0 }, ..Keys::default() }
            }
        };
        self.tick += 1;
        Order::Press(keys)
    }
}

/// The direction that brings a walker to rest exactly at `x`, or `None` once it is. Half a tick's error at take-off
/// would spoil many leaps, so the last ticks use a fraction of the speed.
pub(super) fn head_for(lattice: &Lattice, x: f64, walker: &Walker) -> Option<f64> {
    let (Lattice { config, step, quantum, .. }, way) = (lattice, x - walker.position.x);
    if way.abs() <= quantum / 4096.0 + x.abs() * 1e-14 {
        return (walker.velocity.x != 0.0).then_some(0.0);
    }
    let on_ladder = walker.footing == Footing::Climbing;
    let mut speed = way.abs() / step;
    if !on_ladder && config.acceleration > 0.0 {
        // The speed from which it can go on for a tick and still brake in time.
        let brake = lesser(config.acceleration, 1e12) * step;
        speed = lesser(speed, greater((brake * brake + 2.0 * brake * speed).sqrt() - brake, brake / 4.0));
    }
    Some(limit(speed / if on_ladder { config.climb_speed } else { config.speed }, 0.0, 1.0).copysign(way))
}
