use std::sync::Arc;

use super::block::{Target, copy_row};
use crate::geometry::PixelRect;
use crate::pixels::{Image, Premultiplied, Rgba};
use crate::render::{Pattern, Plain};
use crate::terrain::TerrainError;

/// How ground looks. It is always opaque, so that no wall is invisible.
#[derive(Clone, Debug, PartialEq)]
pub enum Paint {
    /// Red, green and blue.
    Color([u8; 3]),
    /// A picture that repeats from the map's top left corner, one of its pixels to one of the art's.
    Texture(Texture),
}

/// An opaque picture to repeat. A clone shares the pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture(Arc<Pattern>);

impl Texture {
    /// Takes a picture of up to 4096 pixels a side, and makes it opaque.
    pub fn new(mut image: Image) -> Result<Self, TerrainError> {
        let (width, height) = (image.width(), image.height());
        if width.min(height) == 0 || width.max(height) > 4096 {
            return Err(TerrainError::TextureSize { width, height });
        }
        image.pixels_mut().iter_mut().for_each(|pixel| pixel.0[3] = 255);
        Ok(Self(Arc::new(Pattern::new(image))))
    }

    /// The picture.
    pub fn image(&self) -> &Image {
        self.0.image()
    }
}

/// Plain earth.
impl Default for Paint {
    fn default() -> Self {
        Self::EARTH
    }
}

impl Paint {
    pub(in crate::terrain) const EARTH: Self = Self::Color([0x8c, 0x57, 0x35]);

    /// Whether the two are equal by colour or by identity, without comparing pixels.
    pub(in crate::terrain) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Color(one), Self::Color(other)) => one == other,
            (Self::Texture(one), Self::Texture(other)) => Arc::ptr_eq(&one.0, &other.0),
            _ => false,
        }
    }

    pub(in crate::terrain) fn plain(&self) -> Plain<'_> {
        match *self {
            Self::Color([red, green, blue]) => Plain::Color(Premultiplied([red, green, blue, 255])),
            Self::Texture(ref texture) => Plain::Pattern(&texture.0),
        }
    }

    pub(in crate::terrain) fn bytes(&self) -> &[u8] {
        match self {
            Self::Color(color) => color,
            Self::Texture(texture) => texture.image().as_bytes(),
        }
    }

    pub(in crate::terrain) fn read(&self, part: PixelRect, target: &mut Target) {
        let plain;
        let (pixels, width, height) = match *self {
            Self::Color([red, green, blue]) => {
                plain = [Rgba([red, green, blue, 255]); 16];
                (&plain[..], 16, 1)
            }
            Self::Texture(ref texture) => {
                let image = texture.image();
                (image.pixels(), image.width() as usize, image.height() as usize)
            }
        };
        for y in part.y0..part.y1 {
            let (row, source) = (target.row(part, y), &pixels[y as usize % height * width..][..width]);
            let start = &source[part.x0 as usize % width..];
            let (first, rest) = row.split_at_mut(row.len().min(start.len()));
            copy_row(first, start);
            rest.chunks_mut(width).for_each(|repeat| copy_row(repeat, source));
        }
    }
}
