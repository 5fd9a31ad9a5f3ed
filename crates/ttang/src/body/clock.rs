use crate::geometry::{Bounds, NumberError, Vec2};

/// Steps a second, by default, and the coarsest that a body is ever moved at.
const RATE: f64 = 120.0;

/// The most seconds that one step of a body simulates.
const LONGEST_STEP: f64 = 60.0;

/// Turns frames of any length into steps of one length, so that a game plays the same at any frame rate.
///
/// ```
/// # use ttang::body::Clock;
/// let mut clock = Clock::default();
/// assert_eq!(clock.advance(1.0 / 60.0)?, 2);
/// assert_eq!(clock.advance(3600.0)?, 24, "an hour in a hidden tab is not caught up");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Clock {
    /// Steps a second, from 1 to 10,000.
    pub rate: f64,
    /// The most seconds that one frame counts for, up to 60. Frames longer than this slow the game down.
    pub max_frame: f64,
    /// The time not yet stepped, as a share of a step. Use it to draw between the last two states.
    pub alpha: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { rate: RATE, max_frame: 0.2, alpha: 0.0 }
    }
}

impl Clock {
    /// The length of one step, in seconds.
    pub fn step(&self) -> f64 {
        1.0 / self.rate
    }

    /// Adds a frame's seconds, and gives the number of steps now due. Time that runs backwards counts as none.
    pub fn advance(&mut self, seconds: f64) -> Result<u32, NumberError> {
        Bounds(1.0, 1e4, "from 1 to 10000").check("the clock's rate", self.rate)?;
        Bounds(f64::MIN_POSITIVE, 60.0, "over 0 and at most 60").check("the longest frame", self.max_frame)?;
        Bounds::SHARE.check("the clock's alpha", self.alpha)?;
        Bounds::FINITE.check("the frame's seconds", seconds)?;
        let due = self.alpha + seconds.max(0.0).min(self.max_frame) * self.rate;
        // Frames that add up to whole steps must not come out one short by rounding.
        let steps = (due + 1e-6) as u32;
        self.alpha = (due - f64::from(steps)).max(0.0);
        Ok(steps)
    }
}

/// Cuts a body's step into equal slices, none longer than the default clock's: their number and length.
pub(crate) fn slices(seconds: f64) -> Result<(u32, f64), NumberError> {
    Bounds::NOT_NEGATIVE.check("the step's seconds", seconds)?;
    let seconds = seconds.min(LONGEST_STEP);
    let count = (seconds * RATE - 1e-6) as u32 + 1;
    Ok((if seconds > 0.0 { count } else { 0 }, seconds / f64::from(count)))
}

/// `value + rate * seconds`, held where no later sum can overflow.
pub(crate) fn advanced(value: Vec2, rate: Vec2, seconds: f64) -> Vec2 {
    let sum = value + rate * seconds;
    Vec2::new(sum.x.clamp(-1e306, 1e306), sum.y.clamp(-1e306, 1e306))
}
