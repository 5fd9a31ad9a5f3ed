//! Colours and pictures in memory. Files and canvases hold straight alpha, and drawing works on premultiplied colour.
//!
//! ```
//! use ttang::pixels::{Image, Premultiplied, Rgba, draw_over, premultiply, unpremultiply};
//!
//! let mut mist = Image::from_bytes(2, 1, vec![255, 255, 255, 128, 0, 0, 0, 0])?;
//! let mut screen = [Premultiplied::from(Rgba([255, 0, 0, 255])); 2];
//!
//! draw_over(&mut screen, premultiply(mist.pixels_mut()));
//! assert_eq!(unpremultiply(&mut screen), [Rgba([255, 128, 128, 255]), Rgba([255, 0, 0, 255])]);
//! # Ok::<(), ttang::pixels::ImageError>(())
//! ```

mod color;
mod convert;
mod image;

pub use color::{Premultiplied, Rgba};
pub(crate) use convert::unzip;
pub use convert::{draw_over, is_opaque, premultiply, unpremultiply};
pub use image::{Image, ImageError};
