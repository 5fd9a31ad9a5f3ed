use super::{FlowField, Navigator};
use crate::geometry::Vec2;
use crate::grid::{Body, GridError};

/// Why a question about paths could not be answered.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NavError {
    /// A point is not finite, a radius is negative or not finite, or two batches differ in length.
    #[error(transparent)]
    Input(#[from] GridError),
    /// The radius is past [`Navigator::MAX_RADIUS`].
    #[error("a radius can be at most {most} times a cell's shorter side, and {0} is more", most = Navigator::MAX_RADIUS)]
    Radius(f64),
    /// A distance to walk is negative or not finite.
    #[error("a distance must be finite and not negative, not {0}")]
    Distance(f64),
    /// There are more goals than [`FlowField::MAX_GOALS`].
    #[error("a flow field can have at most {most} goals, not {0}", most = FlowField::MAX_GOALS)]
    Goals(usize),
}

#[inline(never)]
pub(super) fn check_point(name: &'static str, value: Vec2) -> Result<(), NavError> {
    if value.is_finite() { Ok(()) } else { Err(GridError::NotFinite { name, value }.into()) }
}

#[inline(never)]
pub(super) fn check_radius(radius: f64) -> Result<(), NavError> {
    Body::Circle(radius).checked()?;
    Ok(())
}

pub(super) fn check_distance(distance: f64) -> Result<(), NavError> {
    if (0.0..=f64::MAX).contains(&distance) { Ok(()) } else { Err(NavError::Distance(distance)) }
}
