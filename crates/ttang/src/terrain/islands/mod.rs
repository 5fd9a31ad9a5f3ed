//! Ground that edits have cut loose.

mod falling;
mod flood_fill;
mod landing;
mod loose;
mod patches;
mod piece;
mod support;

pub use falling::{Fall, FallingPiece};
pub(super) use falling::{GRAVITY, TOP_SPEED, check_motion, fallen};
pub use piece::Piece;
pub(super) use support::Support;
