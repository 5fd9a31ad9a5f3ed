//! The exact outline of the solid cells.

mod exact;

pub use exact::Contours;
pub(crate) use exact::Corners;
