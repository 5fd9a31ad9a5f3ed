//! Tools that paint a level draft, with undo.
//!
//! Every tool takes world positions. What falls outside the grid is skipped.

mod error;
mod mask;
mod quarters;
mod stencil;

pub use error::EditError;
pub use mask::{MaskRule, trace_mask};
