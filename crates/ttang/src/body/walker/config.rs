use crate::body::BodySize;
use crate::geometry::{Bounds, NumberError};

/// Returns the error of the first number that is out of its bounds. Every step checks some thirty, and in WebAssembly a
/// call for each would cost more than the step.
macro_rules! check_all {
    ($($bounds:expr, $name:literal, $value:expr;)*) => {
        if !($(($bounds.0 <= $value) & ($value <= $bounds.1))&*) {
            $($bounds.check($name, $value)?;)*
        }
    };
}
pub(super) use check_all;

/// How a walker moves. Lengths are in world units, which on a terrain are cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct WalkerConfig {
    /// Its box.
    pub size: BodySize,
    /// Walking speed in units a second, up to 10,000.
    pub speed: f64,
    /// How fast it gets up to speed and stops on the ground, in units/s². At 0 it does so at once.
    pub acceleration: f64,
    /// Downward acceleration, in units/s².
    pub gravity: f64,
    /// The fastest that it falls, in units a second. At 0 there is no limit.
    pub max_fall_speed: f64,
    /// The tallest ledge climbed, or stepped down, without leaving the ground: up to 256. Below 2, walkers stall on
    /// crater rims. With no `max_slope` it also sets the steepest slope, though 45° is always walked where slopes are exact.
    pub step_height: f64,
    /// In degrees. A steeper slope is a wall, which it slides down. At 90, the step height alone decides.
    pub max_slope: f64,
    /// Upward speed at the start of a jump, in units a second.
    pub jump_speed: f64,
    /// The share of its upward speed that [`release_jump`](super::Walker::release_jump) leaves, from 0 to 1.
    pub jump_cut: f64,
    /// For how many seconds it can still jump after walking off a ledge.
    pub coyote_time: f64,
    /// For how many seconds a jump that was asked for in the air waits for the landing.
    pub jump_buffer: f64,
    /// How far it is moved sideways round a ceiling's corner that would stop a jump. At most its width counts.
    pub ceiling_nudge: f64,
    /// Its speed on a ladder, up to 10,000. At 0 it grabs none.
    pub climb_speed: f64,
    /// How fast a skid after a knock dies away, in units/s².
    pub friction: f64,
    /// How fast it steers towards its direction in the air, in units/s². At 0 it does not.
    pub air_control: f64,
    /// How hard liquid pushes it up when it is under, as a share of its weight, up to 100. From 1 up it swims, and below
    /// that it sinks and walks on the bottom.
    pub buoyancy: f64,
    /// How far it may be moved when ground is added over it. The default is [`Self::RESCUE_BY_SIZE`].
    pub rescue_distance: f64,
    /// Whether a wall turns it round. Turn this off for a character that a player steers.
    pub turn_at_walls: bool,
    /// Whether it turns round rather than walk off a drop of more than its step height.
    pub turn_at_ledges: bool,
    /// Whether the map's sides are walls to it, whatever the ground's edges are.
    pub stay_in_map: bool,
}

impl Default for WalkerConfig {
    fn default() -> Self {
        Self {
            size: BodySize::default(),
            speed: 18.0,
            acceleration: 0.0,
            gravity: 400.0,
            max_fall_speed: 0.0,
            step_height: 4.0,
            max_slope: 90.0,
            jump_speed: 120.0,
            jump_cut: 0.5,
            coyote_time: 0.0,
            jump_buffer: 0.0,
            ceiling_nudge: 0.0,
            climb_speed: 60.0,
            friction: 600.0,
            air_control: 0.0,
            buoyancy: 1.5,
            rescue_distance: Self::RESCUE_BY_SIZE,
            turn_at_walls: true,
            turn_at_ledges: false,
            stay_in_map: true,
        }
    }
}

impl WalkerConfig {
    /// As a `rescue_distance`, four times the longer side of the box. For no limit, use infinity.
    pub const RESCUE_BY_SIZE: f64 = f64::MAX;

    /// A hero for a player to steer. A full jump rises by `jump_height`, lands on level ground after `jump_duration`
    /// seconds, and at a run is one and a half times as long as it is high.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn platformer(size: BodySize, jump_height: f64, jump_duration: f64) -> Result<Self, NumberError> {
        Bounds(0.01, 1e5, "from 0.01 to 100000").check("the jump's height", jump_height)?;
        Bounds(0.01, 60.0, "from 0.01 to 60").check("the jump's duration", jump_duration)?;
        size.check()?;
        let (jump_speed, speed) = (4.0 * jump_height / jump_duration, (1.5 * jump_height / jump_duration).min(1e4));
        Ok(Self {
            size,
            speed,
            acceleration: speed / 0.08,
            gravity: 2.0 * jump_speed / jump_duration,
            max_fall_speed: 1.25 * jump_speed,
            step_height: (size.height / 4.0).min(256.0),
            max_slope: 65.0,
            jump_speed,
            coyote_time: 0.1,
            jump_buffer: 0.12,
            ceiling_nudge: size.width / 3.0,
            climb_speed: 0.65 * speed,
            friction: speed / 0.08,
            air_control: speed / 0.12,
            turn_at_walls: false,
            ..Self::default()
        })
    }

    /// Whether every number is in range.
    ///
    /// # Errors
    /// The first that is not.
    pub fn check(&self) -> Result<(), NumberError> {
        const SPEED: Bounds = Bounds(0.0, 1e4, "from 0 to 10000");
        const TIME: Bounds = Bounds(0.0, 60.0, "from 0 to 60");
        check_all! {
            BodySize::SIDE, "the body's width", self.size.width;
            BodySize::SIDE, "the body's height", self.size.height;
            SPEED, "the speed", self.speed;
            SPEED, "the climb speed", self.climb_speed;
            Bounds(0.0, 256.0, "from 0 to 256"), "the step height", self.step_height;
            Bounds(0.0, 90.0, "from 0 to 90"), "the steepest slope", self.max_slope;
            Bounds::SHARE, "the jump cut", self.jump_cut;
            Bounds(0.0, 100.0, "from 0 to 100"), "buoyancy", self.buoyancy;
            TIME, "coyote time", self.coyote_time;
            TIME, "the jump buffer", self.jump_buffer;
            Bounds::REACH, "the rescue distance", self.rescue_distance;
            Bounds::REACH, "acceleration", self.acceleration;
            Bounds::REACH, "the fall speed limit", self.max_fall_speed;
            Bounds::NOT_NEGATIVE, "gravity", self.gravity;
            Bounds::NOT_NEGATIVE, "the jump speed", self.jump_speed;
            Bounds::NOT_NEGATIVE, "the ceiling nudge", self.ceiling_nudge;
            Bounds::NOT_NEGATIVE, "friction", self.friction;
            Bounds::NOT_NEGATIVE, "air control", self.air_control;
        }
        Ok(())
    }

    pub(super) fn rescue_reach(&self) -> f64 {
        let by_size = 4.0 * self.size.width.max(self.size.height);
        if self.rescue_distance == Self::RESCUE_BY_SIZE { by_size } else { self.rescue_distance }
    }
}
