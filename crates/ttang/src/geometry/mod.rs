//! Points, rectangles, shapes and the record of what changed.

mod changes;
mod rect;
mod region;
mod scan;
mod shape;
mod vec2;

pub use changes::{ChangeLog, Cursor, News};
pub use rect::Rect;
pub use region::{CellRect, Cells, PixelRect, Pixels, Region};
pub(crate) use scan::{Scan, circle_run, circle_takes};
pub use shape::{NumberError, Shape};
pub use vec2::Vec2;
