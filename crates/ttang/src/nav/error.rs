use crate::geometry::NumberError;
use crate::grid::{Body, GridError};

pub(super) const MAX_RADIUS: f64 = 512.0;
pub(super) const MAX_GOALS: usize = 10_000;

/// Why a question about paths could not be answered.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NavError {
    /// A point is not finite, or a radius or distance is negative or not finite.
    #[error(transparent)]
    Number(#[from] NumberError),
    /// A crowd has neither one distance nor one for each body.
    #[error(transparent)]
    Input(#[from] GridError),
    /// The radius is past [`Navigator::MAX_RADIUS`](super::Navigator::MAX_RADIUS).
    #[error("a radius can be at most {most} times a cell's shorter side, and {0} is more", most = MAX_RADIUS)]
    Radius(f64),
    /// There are more goals than [`FlowField::MAX_GOALS`](super::FlowField::MAX_GOALS).
    #[error("a flow field can have at most {most} goals, not {0}", most = MAX_GOALS)]
    Goals(usize),
    /// A cell of a huge tile map is past [`Navigator::CELL_REACH`](super::Navigator::CELL_REACH) from the start.
    #[error(
        "cell ({column}, {row}) is too far: on a map this large, a cell path reaches {} cells",
        super::turns::REACH
    )]
    #[expect(missing_docs, reason = "they are the cell's")]
    TooFar { column: i32, row: i32 },
}

pub(super) fn check_radius(radius: f64) -> Result<(), NumberError> {
    Body::Circle(radius).checked().map(drop)
}
