//! Colours and pictures in memory.

mod color;
mod image;

pub use color::{Premultiplied, Rgba};
pub use image::{Image, ImageError};
