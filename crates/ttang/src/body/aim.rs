use super::{Projectile, ProjectileConfig};
use crate::geometry::course::length;
use crate::geometry::{Bounds, NumberError, Vec2, check_point};
use crate::query::Ground;

/// The flight times that [`ProjectileConfig::aim_over`] tries in turn, as multiples of the gentlest arc's.
const DETOURS: [f64; 12] = [1.0, 1.15, 0.85, 1.3, 0.7, 1.5, 0.5, 1.8, 0.3, 2.2, 2.8, 3.6];

/// Which of the many arcs through a target to take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Aim {
    /// The one with the least launch speed. With no gravity or wind there is none.
    #[default]
    Gentlest,
    /// The one that arrives after this many seconds.
    Time(f64),
    /// The flatter of the two with this launch speed.
    Low(f64),
    /// The higher of the two with this launch speed.
    High(f64),
}

/// A launch that passes through a target, if no ground is in the way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Shot {
    /// In units a second.
    pub velocity: Vec2,
    /// The seconds until it arrives.
    pub time: f64,
}

impl ProjectileConfig {
    /// The launch from `from` that passes through `target` under this gravity and wind, or `None` if it is out of range.
    pub fn aim(&self, from: impl Into<Vec2>, target: impl Into<Vec2>, aim: Aim) -> Result<Option<Shot>, NumberError> {
        self.check()?;
        let offset = check_point("the target", target.into())? - check_point("the start", from.into())?;
        let pull = self.acceleration();
        let (distance, strength) = (length(offset), length(pull));
        let time = match aim {
            Aim::Gentlest => (2.0 * distance / strength).sqrt(),
            Aim::Time(time) => Bounds::POSITIVE.check("the flight time", time).map(|()| time)?,
            Aim::Low(speed) | Aim::High(speed) => {
                Bounds::POSITIVE.check("the launch speed", speed)?;
                // |offset - pull t²/2| = speed t is a quadratic in t². Dividing by speed² keeps it in range.
                let (middle, product) = (1.0 + offset.dot(pull) / speed / speed, distance * strength / speed / speed);
                let larger = (2.0 * (middle + (middle * middle - product * product).sqrt())).sqrt();
                let high = matches!(aim, Aim::High(_)) && strength > 0.0;
                if high { larger * speed / strength } else { 2.0 * distance / (larger * speed) }
            }
        };
        let velocity = if time == 0.0 { Vec2::ZERO } else { offset / time - pull * (time / 2.0) };
        Ok((velocity.is_finite() && time.is_finite()).then_some(Shot { velocity, time }))
    }

    /// As [`aim`](Self::aim), but `None` if the ground stops the shot more than its diameter from the target. If it
    /// stops the gentlest arc, higher and flatter ones are tried.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn aim_over(
        &self,
        ground: &dyn Ground,
        from: impl Into<Vec2>,
        target: impl Into<Vec2>,
        aim: Aim,
    ) -> Result<Option<Shot>, NumberError> {
        let (from, target) = (from.into(), target.into());
        let Some(first) = self.aim(from, target, aim)? else { return Ok(None) };
        for &multiple in if aim == Aim::Gentlest && first.time > 0.0 { &DETOURS[..] } else { &DETOURS[..1] } {
            let shot =
                if multiple == 1.0 { Some(first) } else { self.aim(from, target, Aim::Time(first.time * multiple))? };
            let Some(shot) = shot else { continue };
            let mut shell = Projectile::new(from, shot.velocity, Self { bounce: 0.0, ..*self });
            shell.step(ground, shot.time, &[])?;
            if length(shell.position - target) <= 2.0 * self.radius + ground.cell_size().x / 1000.0 {
                return Ok(Some(shot));
            }
        }
        Ok(None)
    }
}
