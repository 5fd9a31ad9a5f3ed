//! Colours and pictures in memory.

mod color;
mod convert;
mod image;

pub use color::{Premultiplied, Rgba};
pub(crate) use convert::unzip;
pub use convert::{draw_over, is_opaque, premultiply, unpremultiply};
pub use image::{Image, ImageError};
