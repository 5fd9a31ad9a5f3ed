//! Ground that edits have cut loose.

mod baseline;
mod falling;
mod flood;
mod loose;
mod patches;
mod piece;

pub(super) use baseline::Baseline;
pub use falling::{Fall, FallingPiece};
pub use piece::Piece;
