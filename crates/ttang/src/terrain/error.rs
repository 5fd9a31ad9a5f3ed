use super::Mask;
use crate::geometry::ShapeError;

/// Why a terrain could not be made or edited. The terrain is left as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TerrainError {
    /// A side is zero or over [`Mask::MAX_SIDE`].
    #[error("a terrain of {width} x {height} cells is out of range: each side takes 1 to {} cells", Mask::MAX_SIDE)]
    Size {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
    },
    /// The bytes given for the cells do not match the size.
    #[error("a {width} x {height} terrain takes one byte a cell, but {bytes} bytes were given")]
    Length {
        /// The width asked for.
        width: u32,
        /// The height asked for.
        height: u32,
        /// The length of the buffer.
        bytes: usize,
    },
    /// A shape has a number that is not finite, or a negative size.
    #[error(transparent)]
    Shape(#[from] ShapeError),
}
