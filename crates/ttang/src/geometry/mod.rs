//! Points, rectangles, shapes and the record of what changed.

pub(crate) mod bits;
mod changes;
pub(crate) mod lanes;
mod number;
mod rect;
mod region;
pub(crate) mod scalar;
mod scan;
mod sets;
mod shape;
mod vec2;

pub use changes::{ChangeLog, Cursor, News};
pub use number::NumberError;
pub(crate) use number::{Bounds, check_point};
pub use rect::Rect;
pub use region::{CellRect, Cells, PixelRect, Pixels, Region};
pub(crate) use scan::{Scan, circle_run, circle_takes};
pub(crate) use sets::Sets;
pub use shape::Shape;
pub use vec2::Vec2;
