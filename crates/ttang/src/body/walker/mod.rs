//! A side-view character: its data here, its states in [`motion`], and its contact with the ground in [`feet`].

mod feet;
mod motion;

use feet::Feet;
use motion::Motion;

use super::BodySize;
use super::clock::slices;
use crate::geometry::{Bounds, NumberError, Rect, Vec2, check_point};
use crate::query::Ground;

/// How a walker moves. Lengths are in world units, which on a terrain are cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WalkerConfig {
    /// Its box.
    pub size: BodySize,
    /// Walking speed in units a second, up to 10,000.
    pub speed: f64,
    /// Downward acceleration, in units/s².
    pub gravity: f64,
    /// The tallest ledge climbed, or stepped down, without leaving the ground: up to 256. Below 2, walkers stall on
    /// crater rims. It also sets the steepest slope, though 45° is always walked where slopes are exact.
    pub step_height: f64,
    /// Upward speed at the start of a jump, in units a second.
    pub jump_speed: f64,
    /// How fast a skid after a knock dies away, in units/s².
    pub friction: f64,
    /// How fast it steers towards its direction in the air, in units/s². At 0 it does not.
    pub air_control: f64,
    /// How far it may be moved when ground is added over it. The default is [`Self::RESCUE_BY_SIZE`].
    pub rescue_distance: f64,
    /// Whether a wall turns it round. Turn this off for a character that a player steers.
    pub turn_at_walls: bool,
    /// Whether it turns round rather than walk off a drop of more than its step height.
    pub turn_at_ledges: bool,
    /// Whether the map's sides are walls to it, whatever the ground's edges are.
    pub stay_in_map: bool,
}

/// An upright box that walks, climbs steps, jumps and falls, and never overlaps the ground.
///
/// ```
/// # use ttang::terrain::{Footing, Terrain, Walker, WalkerConfig};
/// let terrain = Terrain::from_mask(100, 50, &[0; 100 * 50])?;
/// let mut walker = Walker::new((50.0, 10.0), WalkerConfig::default());
/// assert!(walker.step(&terrain, 1.0)?.landed);
/// assert_eq!((walker.footing, walker.position.y), (Footing::Grounded, 50.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Walker {
    /// Its feet: the middle of its box's bottom side.
    pub position: Vec2,
    /// In units a second.
    pub velocity: Vec2,
    /// Where it wants to go, from -1 (left at full speed) through 0 (stand) to 1.
    pub direction: f64,
    /// What it stood on after the last step.
    pub footing: Footing,
    /// How it moves.
    pub config: WalkerConfig,
}

/// Where a walker is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Footing {
    /// Standing or walking.
    Grounded,
    /// Jumping, thrown or falling.
    Airborne,
    /// Inside the ground, with no room within its rescue distance. It waits to be dug out.
    Buried,
    /// Wholly past the bottom or a side of the map. It stays there until it is placed back.
    Gone,
}

/// What happened in one step of a walker.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WalkerStep {
    /// It came down on the ground.
    pub landed: bool,
    /// Its downward speed as it landed, for fall damage.
    pub landing_speed: f64,
    /// It lost the ground under its feet.
    pub fell: bool,
    /// It turned round.
    pub turned: bool,
    /// A wall or a ceiling stopped it.
    pub bumped: bool,
    /// It was inside the ground, and was moved to the nearest free place.
    pub rescued: bool,
    /// It left the map.
    pub left: bool,
}

impl Default for WalkerConfig {
    fn default() -> Self {
        Self {
            size: BodySize::default(),
            speed: 18.0,
            gravity: 400.0,
            step_height: 4.0,
            jump_speed: 120.0,
            friction: 600.0,
            air_control: 0.0,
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

    fn rescue_reach(&self) -> f64 {
        let by_size = 4.0 * self.size.width.max(self.size.height);
        if self.rescue_distance == Self::RESCUE_BY_SIZE { by_size } else { self.rescue_distance }
    }
}

impl Walker {
    /// A walker that heads right as soon as it has ground under its feet.
    pub fn new(feet: impl Into<Vec2>, config: WalkerConfig) -> Self {
        Self { position: feet.into(), velocity: Vec2::ZERO, direction: 1.0, footing: Footing::Airborne, config }
    }

    /// Its box.
    pub fn bounds(&self) -> Rect {
        self.config.size.at(self.position)
    }

    /// Jumps if it is on the ground, and says whether it did.
    pub fn jump(&mut self) -> bool {
        let grounded = self.footing == Footing::Grounded;
        if grounded {
            self.knock((self.direction * self.config.speed, -self.config.jump_speed));
        }
        grounded
    }

    /// Throws it with this velocity. It skids off what is left after landing, and walks on.
    pub fn knock(&mut self, velocity: impl Into<Vec2>) {
        self.velocity = velocity.into();
        if self.footing == Footing::Grounded && self.velocity.y < 0.0 {
            self.footing = Footing::Airborne;
        }
    }

    /// Whether every number is in range. [`step`](Self::step) checks the same.
    pub fn check(&self) -> Result<(), NumberError> {
        let config = &self.config;
        check_point("the position", self.position)?;
        check_point("the velocity", self.velocity)?;
        config.size.check()?;
        Bounds(-1.0, 1.0, "from -1 to 1").check("the direction", self.direction)?;
        Bounds(0.0, 1e4, "from 0 to 10000").check("the speed", config.speed)?;
        Bounds(0.0, 256.0, "from 0 to 256").check("the step height", config.step_height)?;
        Bounds::REACH.check("the rescue distance", config.rescue_distance)?;
        Bounds::NOT_NEGATIVE.check_all(&[
            ("gravity", config.gravity),
            ("the jump speed", config.jump_speed),
            ("friction", config.friction),
            ("air control", config.air_control),
        ])
    }

    /// Moves it on by `seconds`, of which at most 60 count.
    ///
    /// # Errors
    /// If a field or `seconds` is out of range. Nothing has changed then.
    pub fn step<G: Ground + ?Sized>(&mut self, ground: &G, seconds: f64) -> Result<WalkerStep, NumberError> {
        self.check()?;
        let (count, slice) = slices(seconds)?;
        let mut motion = Motion { feet: Feet::new(ground, &self.config), walker: self, report: WalkerStep::default() };
        if motion.get_free() {
            for _ in 0..count {
                motion.advance(slice);
                if motion.check_left() {
                    break;
                }
            }
        }
        Ok(motion.report)
    }
}
