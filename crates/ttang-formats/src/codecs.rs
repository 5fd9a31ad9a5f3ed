//! Decoders. PNG and deflate are called directly. The rest go through [`Codecs`], so that a program can leave them out.

use std::io::{Cursor, ErrorKind, Read};

use image::codecs::png::PngDecoder;
use image::{ImageDecoder, ImageReader, Limits};

use crate::limits;

/// The error is the cause, in words for the user.
pub(crate) type Outcome<T> = Result<T, String>;

/// The one cause that is no fault of the file.
pub(crate) const NO_MEMORY: &str = "there is not enough memory to read it";

/// Decoders for the formats that few maps use: JPEG, WebP, GIF, BMP, Aseprite and zstd. They are larger than the readers themselves,
/// so the npm package loads them when a map needs one. See [`Resolver::codecs`](crate::Resolver::codecs).
#[derive(Clone, Copy, Debug)]
pub struct Codecs {
    /// The width, height and stored bytes a pixel of a picture that is not a PNG.
    pub measure_picture: fn(&[u8]) -> Outcome<[u32; 3]>,
    /// That picture's pixels, as straight RGBA. It is called only for one within the limits.
    pub decode_picture: fn(&[u8]) -> Outcome<Vec<u8>>,
    /// The content of a zstd frame, up to a number of bytes.
    pub decompress_zstd: fn(&[u8], usize) -> Outcome<Vec<u8>>,
}

impl Codecs {
    /// The crate's own.
    pub const BUILT_IN: Self = Self { measure_picture, decode_picture, decompress_zstd };
}

pub(crate) fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5])
}

fn measure_picture(bytes: &[u8]) -> Outcome<[u32; 3]> {
    #[cfg(feature = "aseprite")]
    if is_aseprite(bytes) {
        return crate::aseprite::measure(bytes);
    }
    Ok(measure(&any_decoder(bytes)?))
}

fn decode_picture(bytes: &[u8]) -> Outcome<Vec<u8>> {
    #[cfg(feature = "aseprite")]
    if is_aseprite(bytes) {
        return crate::aseprite::decode(bytes);
    }
    decode(any_decoder(bytes)?)
}

pub(crate) fn measure_png(bytes: &[u8]) -> Outcome<[u32; 3]> {
    Ok(measure(&png_decoder(bytes)?))
}

pub(crate) fn decode_png(bytes: &[u8]) -> Outcome<Vec<u8>> {
    decode(png_decoder(bytes)?)
}

pub(crate) fn any_decoder(bytes: &[u8]) -> Outcome<impl ImageDecoder> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes).map_err(cause)?);
    reader.limits(memory_limit());
    reader.into_decoder().map_err(cause)
}

pub(crate) fn read_up_to(source: &mut dyn Read, most: usize) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(most as u64).read_to_end(&mut bytes).map_err(|error| match error.kind() {
        ErrorKind::OutOfMemory => NO_MEMORY.into(),
        _ => cause(error),
    })?;
    Ok(bytes)
}

#[cfg(not(feature = "zstd"))]
fn decompress_zstd(_: &[u8], _: usize) -> Outcome<Vec<u8>> {
    Err("ttang-formats was built without its `zstd` feature".into())
}

#[cfg(feature = "zstd")]
fn decompress_zstd(bytes: &[u8], most: usize) -> Outcome<Vec<u8>> {
    read_up_to(&mut ruzstd::decoding::StreamingDecoder::new(bytes).map_err(cause)?, most)
}

fn png_decoder(bytes: &[u8]) -> Outcome<impl ImageDecoder> {
    PngDecoder::with_limits(Cursor::new(bytes), memory_limit()).map_err(cause)
}

fn memory_limit() -> Limits {
    let mut memory = Limits::default();
    memory.max_alloc = Some(4 * limits::PIXELS);
    memory
}

fn measure(decoder: &impl ImageDecoder) -> [u32; 3] {
    let (width, height) = decoder.dimensions();
    [width, height, decoder.color_type().bytes_per_pixel().into()]
}

/// `DynamicImage` would link its conversions between all colour types and spaces. These formats have only grey and RGB,
/// with or without alpha, at 8 or 16 bits.
fn decode(decoder: impl ImageDecoder) -> Outcome<Vec<u8>> {
    let color = decoder.color_type();
    let mut samples = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut samples).map_err(cause)?;
    if color.bytes_per_pixel() > color.channel_count() {
        let narrow = |&pair: &[u8; 2]| ((u32::from(u16::from_ne_bytes(pair)) + 128) / 257) as u8;
        samples = samples.as_chunks().0.iter().map(narrow).collect();
    }
    Ok(match color.channel_count() {
        1 => widen(&samples, |[grey]| [grey, grey, grey, 255]),
        2 => widen(&samples, |[grey, alpha]| [grey, grey, grey, alpha]),
        3 => widen(&samples, |[red, green, blue]| [red, green, blue, 255]),
        _ => samples,
    })
}

fn widen<const CHANNELS: usize>(samples: &[u8], rgba: impl Fn([u8; CHANNELS]) -> [u8; 4]) -> Vec<u8> {
    samples.as_chunks().0.iter().map(|&pixel| rgba(pixel)).collect::<Vec<_>>().into_flattened()
}

pub(crate) fn cause(error: impl ToString) -> String {
    error.to_string()
}
