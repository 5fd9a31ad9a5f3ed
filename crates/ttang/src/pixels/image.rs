use bytemuck::Pod;

use super::Rgba;
use crate::geometry::PixelRect;

/// A picture, row by row from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image<Pixel = Rgba> {
    width: u32,
    height: u32,
    pixels: Vec<Pixel>,
}

/// The bytes given for a picture do not match its size.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a {width} x {height} picture takes 4 bytes a pixel, but {bytes} bytes were given")]
pub struct ImageError {
    width: u32,
    height: u32,
    bytes: usize,
}

impl<Pixel: Pod> Image<Pixel> {
    /// A transparent picture. The caller bounds the size.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, pixels: bytemuck::zeroed_vec(width as usize * height as usize) }
    }

    /// The width in pixels.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The whole picture, from (0, 0).
    #[inline]
    pub fn bounds(&self) -> PixelRect {
        PixelRect::sized(0, 0, self.width, self.height)
    }

    /// Every pixel.
    #[inline]
    pub fn pixels(&self) -> &[Pixel] {
        &self.pixels
    }

    /// Every pixel, to change.
    #[inline]
    pub fn pixels_mut(&mut self) -> &mut [Pixel] {
        &mut self.pixels
    }

    /// Row `y`, which must exist.
    #[inline]
    pub fn row(&self, y: u32) -> &[Pixel] {
        &self.pixels[y as usize * self.width as usize..][..self.width as usize]
    }

    /// Row `y`, which must exist, to change.
    #[inline]
    pub fn row_mut(&mut self, y: u32) -> &mut [Pixel] {
        &mut self.pixels[y as usize * self.width as usize..][..self.width as usize]
    }

    /// Four bytes a pixel.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.pixels)
    }
}

impl Image<Rgba> {
    /// Takes red, green, blue and straight alpha bytes.
    pub fn from_bytes(width: u32, height: u32, mut bytes: Vec<u8>) -> Result<Self, ImageError> {
        if !bytes.len().is_multiple_of(4) || bytes.len() as u64 / 4 != u64::from(width) * u64::from(height) {
            return Err(ImageError { width, height, bytes: bytes.len() });
        }
        bytes.shrink_to_fit();
        let pixels = bytemuck::try_cast_vec(bytes).unwrap_or_else(|(_, bytes)| bytemuck::pod_collect_to_vec(&bytes));
        Ok(Self { width, height, pixels })
    }

    /// Gives the bytes back without copying them.
    pub fn into_bytes(self) -> Vec<u8> {
        bytemuck::cast_vec(self.pixels)
    }
}
