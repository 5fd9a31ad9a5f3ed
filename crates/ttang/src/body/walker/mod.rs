//! A side-view character: a kinematic character controller.
//!
//! Its data and controls are here. [`motion`] runs a step, with a method for each footing; [`ladders`] and [`platforms`]
//! add theirs. They decide speeds, and ask [`feet`] where the box can go, which in turn asks [`walls`] and [`fixtures`].
//! A step in which nothing happens takes the short cut in [`cruise`].

mod config;
mod cruise;
mod feet;
mod fixtures;
mod ladders;
mod motion;
mod platforms;
mod slopes;
mod swimming;
mod walls;

pub use config::WalkerConfig;
use config::check_all;
use motion::Motion;
pub use platforms::Platform;
use walls::Walls;

use super::BodySize;
use super::clock::slices;
use crate::geometry::scalar::lesser;
use crate::geometry::{Bounds, NumberError, Rect, Vec2};
use crate::query::Ground;

/// An upright box that walks, jumps, falls, climbs ladders and rides platforms, and never overlaps the ground.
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
    /// In units a second, less that of a platform that carries it.
    pub velocity: Vec2,
    /// Where it wants to go, from -1 (left at full speed) through 0 (stand) to 1.
    pub direction: f64,
    /// Where it wants to climb, from -1 (up) to 1 (down). Anything but 0 grabs a ladder, and 0 holds on.
    /// A swimmer rises or dives by it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub climb: f64,
    /// What it stood on after the last step.
    pub footing: Footing,
    /// The side of the wall that it touched after the last step: -1 for left, 1 for right, or 0.
    #[cfg_attr(feature = "serde", serde(default))]
    pub wall: i8,
    /// What it remembers between steps.
    #[cfg_attr(feature = "serde", serde(default))]
    pub state: WalkerState,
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
    /// Holding a ladder.
    Climbing,
    /// Afloat in liquid, or swimming under it.
    Swimming,
}

/// A walker's timers and moves under way. A walker that stands on still ground has the default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct WalkerState {
    /// Seconds of coyote time left.
    pub coyote_left: f64,
    /// Seconds for which a buffered jump still waits.
    pub buffer_left: f64,
    /// The buffered jump has been released, and will be a short one.
    pub buffer_released: bool,
    /// It is rising in a jump that can be cut short.
    pub jumping: bool,
    /// It is passing down through a one-way platform.
    pub dropping: bool,
    /// It has left a ladder, and does not grab it again at once.
    pub letting_go: bool,
    /// The velocity of the platform that carries it, which a jump keeps.
    pub floor_velocity: Vec2,
}

/// What happened in one step of a walker.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct WalkerStep {
    /// It came down on the ground.
    pub landed: bool,
    /// Its downward speed as it landed, for fall damage.
    pub landing_speed: f64,
    /// It lost the ground under its feet, or its ladder.
    pub fell: bool,
    /// It turned round.
    pub turned: bool,
    /// A wall or a ceiling stopped it.
    pub bumped: bool,
    /// It was inside the ground, and was moved to the nearest free place.
    pub rescued: bool,
    /// It left the map.
    pub left: bool,
    /// A buffered jump took off.
    pub jumped: bool,
    /// A platform pressed it against something else. It stays out of the ground, and overlaps the platform.
    pub crushed: bool,
}

impl Walker {
    /// A walker that heads right as soon as it has ground under its feet.
    pub fn new(feet: impl Into<Vec2>, config: WalkerConfig) -> Self {
        Self {
            position: feet.into(),
            velocity: Vec2::ZERO,
            direction: 1.0,
            climb: 0.0,
            footing: Footing::Airborne,
            wall: 0,
            state: WalkerState::default(),
            config,
        }
    }

    /// A hero that stands still until it is steered. See [`WalkerConfig::platformer`].
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn platformer(
        feet: impl Into<Vec2>,
        size: BodySize,
        jump_height: f64,
        jump_duration: f64,
    ) -> Result<Self, NumberError> {
        Ok(Self { direction: 0.0, ..Self::new(feet, WalkerConfig::platformer(size, jump_height, jump_duration)?) })
    }

    /// Its box.
    pub fn bounds(&self) -> Rect {
        self.config.size.at(self.position)
    }

    /// Jumps from the ground, a ladder or a swim, or in coyote time, and says whether it did. If not, the jump is buffered.
    pub fn jump(&mut self) -> bool {
        let Self { config, state, footing, .. } = *self;
        let can_jump = matches!(footing, Footing::Grounded | Footing::Climbing | Footing::Swimming)
            || footing == Footing::Airborne && state.coyote_left > 0.0;
        if can_jump {
            let keeps_speed = config.acceleration > 0.0 && footing != Footing::Climbing;
            let run = if keeps_speed { self.velocity.x } else { self.direction * config.speed };
            self.knock((run + state.floor_velocity.x, lesser(state.floor_velocity.y, 0.0) - config.jump_speed));
            self.state.jumping = true;
        } else {
            (self.state.buffer_left, self.state.buffer_released) = (config.jump_buffer, false);
        }
        can_jump
    }

    /// Cuts a jump short, as when its button is let go. It does nothing to a throw, or a second time.
    pub fn release_jump(&mut self) {
        if std::mem::take(&mut self.state.jumping) && self.velocity.y < 0.0 {
            self.velocity.y *= self.config.jump_cut;
        }
        self.state.buffer_released = self.state.buffer_left > 0.0;
    }

    /// Drops through the one-way platform that it stands on, or lets go of its ladder. On solid ground it does nothing.
    #[expect(clippy::should_implement_trait, reason = "the move has this name in every platformer")]
    pub fn drop(&mut self) {
        match self.footing {
            Footing::Grounded => self.state.dropping = true,
            Footing::Climbing => self.knock((self.velocity.x, 0.0)),
            _ => {}
        }
    }

    /// Throws it with this velocity, off a ladder too. It skids off what is left after landing, and walks on.
    pub fn knock(&mut self, velocity: impl Into<Vec2>) {
        self.velocity = velocity.into();
        let letting_go = self.footing == Footing::Climbing;
        if letting_go || self.footing == Footing::Grounded && self.velocity.y < 0.0 {
            (self.footing, self.state.dropping) = (Footing::Airborne, false);
        }
        self.state = WalkerState { letting_go, dropping: self.state.dropping, ..WalkerState::default() };
    }

    /// Whether every number is in range. [`step`](Self::step) checks the same.
    ///
    /// # Errors
    /// The first that is not.
    pub fn check(&self) -> Result<(), NumberError> {
        const FINITE: Bounds = Bounds(f64::MIN, f64::MAX, "finite");
        const AXIS: Bounds = Bounds(-1.0, 1.0, "from -1 to 1");
        check_all! {
            FINITE, "the position", self.position.x;
            FINITE, "the position", self.position.y;
            FINITE, "the velocity", self.velocity.x;
            FINITE, "the velocity", self.velocity.y;
            AXIS, "the direction", self.direction;
            AXIS, "climb", self.climb;
            Bounds::NOT_NEGATIVE, "the coyote time left", self.state.coyote_left;
            Bounds::NOT_NEGATIVE, "the buffer time left", self.state.buffer_left;
            Platform::SPEED, "a platform's speed", self.state.floor_velocity.x;
            Platform::SPEED, "a platform's speed", self.state.floor_velocity.y;
        }
        self.config.check()
    }

    /// Moves it on by `seconds`, of which at most 60 count.
    ///
    /// # Errors
    /// If a field or `seconds` is out of range. Nothing has changed then.
    pub fn step<G: Ground + ?Sized>(&mut self, ground: &G, seconds: f64) -> Result<WalkerStep, NumberError> {
        self.step_among(ground, seconds, &[])
    }

    /// [`step`](Self::step) among moving platforms, each given where it is as the step begins.
    ///
    /// # Errors
    /// As `step`, or if a platform's number is out of range.
    pub fn step_among<G: Ground + ?Sized>(
        &mut self,
        ground: &G,
        seconds: f64,
        platforms: &[Platform],
    ) -> Result<WalkerStep, NumberError> {
        self.check()?;
        platforms.iter().try_for_each(Platform::check)?;
        let slices = slices(seconds)?;
        Ok(self.advance(ground, slices, platforms))
    }

    /// Steps many walkers, each exactly as [`step_among`](Self::step_among) would, and gives `report` each index and
    /// what happened.
    ///
    /// # Errors
    /// As `step_among`. None has moved then.
    pub fn step_all<G: Ground + ?Sized>(
        walkers: &mut [Self],
        ground: &G,
        seconds: f64,
        platforms: &[Platform],
        mut report: impl FnMut(usize, WalkerStep),
    ) -> Result<(), NumberError> {
        walkers.iter().try_for_each(Self::check)?;
        platforms.iter().try_for_each(Platform::check)?;
        let slices = slices(seconds)?;
        for (index, walker) in walkers.iter_mut().enumerate() {
            report(index, walker.advance(ground, slices, platforms));
        }
        Ok(())
    }

    #[inline(always)]
    fn advance<G: Ground + ?Sized>(&mut self, ground: &G, slices: (u32, f64), platforms: &[Platform]) -> WalkerStep {
        if self.cruise(ground, slices, platforms) { WalkerStep::default() } else { self.run(ground, slices, platforms) }
    }

    #[inline(never)]
    fn run<G: Ground + ?Sized>(&mut self, ground: &G, slices: (u32, f64), platforms: &[Platform]) -> WalkerStep {
        Motion::new(self, ground, platforms, &mut Walls::new()).run(slices)
    }
}
