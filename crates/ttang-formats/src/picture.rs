use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, RgbaImage};
use serde::Serialize;
use ttang::pixels::{Image, Rgba};

use crate::codecs::{self, Codecs};
use crate::limits;
use crate::problem::{Problem, ProblemCode, Result};

/// A PNG, JPEG, WebP, GIF, BMP or Aseprite file whose size is known, and whose pixels are decoded when they are asked for.
#[derive(Clone, Debug, Serialize)]
pub struct PictureFile {
    /// The file, as the resolver names it.
    pub path: String,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    #[serde(skip)]
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Encoded {
        bytes: Vec<u8>,
        color_key: Option<[u8; 3]>,
        decode: fn(&[u8]) -> codecs::Outcome<Vec<u8>>,
    },
    /// No pixels: they were not wanted, or the problem says why they cannot be had.
    Blank(Option<Box<Problem>>),
    /// Each pixel of a strip as a square.
    Swatches(Image),
    /// Another picture: repeated from a start, or else with nothing around it.
    Extended {
        inner: Box<PictureFile>,
        repeat_from: Option<[i64; 2]>,
    },
}

impl PictureFile {
    /// Reads the header. Opaque pixels of the colour `color_key` will be transparent.
    pub fn open(path: &str, bytes: Vec<u8>, color_key: Option<[u8; 3]>) -> std::result::Result<Self, Problem> {
        Self::open_with(path, bytes, color_key, Codecs::BUILT_IN)
    }

    pub(crate) fn open_with(path: &str, bytes: Vec<u8>, color_key: Option<[u8; 3]>, codecs: Codecs) -> Result<Self> {
        let codecs = match image::guess_format(&bytes) {
            Ok(ImageFormat::Png) => {
                Codecs { measure_picture: codecs::measure_png, decode_picture: codecs::decode_png, ..codecs }
            }
            _ if is_readable(&bytes) => codecs,
            _ => return Err(unknown_format(path, &bytes)),
        };
        let [width, height, depth] = (codecs.measure_picture)(&bytes).map_err(|cause| damaged(path, cause))?;
        let pixels = u64::from(width) * u64::from(height);
        if !(1..=limits::PIXELS).contains(&pixels) {
            let message = format!("the picture is {width} x {height}, and the limit is {} pixels", limits::PIXELS);
            return Err(Problem::new(path, message).coded(ProblemCode::Limit));
        }
        if pixels * u64::from(depth) > 4 * limits::PIXELS {
            let message =
                format!("at 16 bits a channel, {width} x {height} pixels pass the limit of 1 GiB; export it at 8");
            return Err(Problem::new(path, message).coded(ProblemCode::Limit));
        }
        Ok(Self {
            path: path.to_owned(),
            width,
            height,
            content: Content::Encoded { bytes, color_key, decode: codecs.decode_picture },
        })
    }

    /// The pixels as they are stored, which is how Tiled takes them: no colour profile, gamma or EXIF turn is applied.
    /// Of an animated picture, the first in the file.
    pub fn decode(&self) -> std::result::Result<Image, Problem> {
        match &self.content {
            Content::Encoded { bytes, color_key, decode } => {
                self.keyed(decode(bytes).map_err(|cause| damaged(&self.path, cause))?, *color_key)
            }
            Content::Blank(_) => Ok(Image::new(self.width, self.height)),
            Content::Swatches(strip) => Ok(self.filled(|x, _| strip.pixels()[(x / self.height) as usize])),
            Content::Extended { inner, repeat_from } => {
                let image = inner.decode()?;
                let wrap =
                    |place: u32, start: i64, length: u32| (i64::from(place) - start).rem_euclid(length.into()) as u32;
                Ok(self.filled(|x, y| match *repeat_from {
                    Some([left, top]) => image.row(wrap(y, top, inner.height))[wrap(x, left, inner.width) as usize],
                    None if x < inner.width && y < inner.height => image.row(y)[x as usize],
                    None => Rgba::default(),
                }))
            }
        }
    }

    /// The pixels, turned as browsers turn a photo that says which way is up. They turn no WebP.
    pub fn decode_upright(&self) -> std::result::Result<Image, Problem> {
        let image = self.decode()?;
        let Content::Encoded { bytes, .. } = &self.content else { return Ok(image) };
        if image::guess_format(bytes).is_ok_and(|format| format == ImageFormat::WebP) {
            return Ok(image);
        }
        let turn = codecs::any_decoder(bytes).ok().and_then(|mut decoder| decoder.orientation().ok());
        let pixels = RgbaImage::from_raw(self.width, self.height, image.into_bytes());
        let mut upright = DynamicImage::from(pixels.expect("an image has four bytes a pixel"));
        upright.apply_orientation(turn.unwrap_or(Orientation::NoTransforms));
        Image::from_bytes(upright.width(), upright.height(), upright.into_bytes())
            .map_err(|error| Problem::new(&self.path, error))
    }

    /// A clear picture that stands in for a file.
    pub(crate) fn blank(path: &str, [width, height]: [u32; 2], absence: Option<Problem>) -> Self {
        Self { path: path.to_owned(), width, height, content: Content::Blank(absence.map(Box::new)) }
    }

    /// Whether both give the same pixels, as two readings of one file do.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        use Content::{Blank, Encoded, Extended, Swatches};
        (&self.path, self.width, self.height) == (&other.path, other.width, other.height)
            && match (&self.content, &other.content) {
                (Encoded { bytes: a, color_key: key, .. }, Encoded { bytes: b, color_key, .. }) => {
                    (a, key) == (b, color_key)
                }
                (Blank(_), Blank(_)) => true,
                (Swatches(a), Swatches(b)) => a.pixels() == b.pixels(),
                (Extended { inner: a, repeat_from: start }, Extended { inner: b, repeat_from }) => {
                    start == repeat_from && a.is_same(b)
                }
                _ => false,
            }
    }

    /// Why the file could not be had, if that is why the picture is blank.
    pub(crate) fn absence(&self) -> Option<&Problem> {
        match &self.content {
            Content::Blank(absence) => absence.as_deref(),
            Content::Extended { inner, .. } => inner.absence(),
            _ => None,
        }
    }

    /// A row of squares, one for each pixel of `strip`.
    pub(crate) fn swatches(name: &str, strip: Image, side: u32) -> Self {
        let width = strip.width().saturating_mul(side);
        Self { path: name.to_owned(), width, height: side, content: Content::Swatches(strip) }
    }

    /// This picture in another size, repeated from a place or else left at the top left.
    pub(crate) fn extended(self, width: u32, height: u32, repeat_from: Option<[i64; 2]>) -> Self {
        Self {
            path: self.path.clone(),
            width,
            height,
            content: Content::Extended { inner: Box::new(self), repeat_from },
        }
    }

    fn filled(&self, color_at: impl Fn(u32, u32) -> Rgba) -> Image {
        let mut image = Image::new(self.width, self.height);
        for y in 0..self.height {
            image.row_mut(y).iter_mut().zip(0..).for_each(|(pixel, x)| *pixel = color_at(x, y));
        }
        image
    }

    fn keyed(&self, rgba: Vec<u8>, color_key: Option<[u8; 3]>) -> Result<Image> {
        let mut image =
            Image::from_bytes(self.width, self.height, rgba).map_err(|error| Problem::new(&self.path, error))?;
        if let Some([red, green, blue]) = color_key {
            for pixel in image.pixels_mut().iter_mut().filter(|pixel| pixel.0 == [red, green, blue, 255]) {
                pixel.0 = [0; 4];
            }
        }
        Ok(image)
    }
}

/// Whether the bytes open as a format that can be read.
pub(crate) fn is_readable(bytes: &[u8]) -> bool {
    cfg!(feature = "aseprite") && codecs::is_aseprite(bytes)
        || image::guess_format(bytes).is_ok_and(|format| format.reading_enabled())
}

fn unknown_format(path: &str, bytes: &[u8]) -> Problem {
    const OPTIONAL: [ImageFormat; 4] = [ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Bmp];
    let kind = path.rsplit_once('.').map_or("", |(_, ending)| ending);
    let (code, hint) = match bytes.trim_ascii_start().first() {
        Some(b'<') if kind != "svg" => {
            (ProblemCode::Html, "HTML came back: a server may answer with its index page for a missing file")
        }
        None => (ProblemCode::Empty, "the file is empty"),
        _ if codecs::is_aseprite(bytes)
            || image::guess_format(bytes).is_ok_and(|format| OPTIONAL.contains(&format)) =>
        {
            let message = "ttang-formats was built without the feature for this picture's format";
            return Problem::new(path, message).coded(ProblemCode::PictureFormat);
        }
        _ => (ProblemCode::PictureFormat, "export it as one of those"),
    };
    Problem::new(path, format!("this is not a PNG, JPEG, WebP, GIF, BMP or Aseprite picture; {hint}")).coded(code)
}

fn damaged(path: &str, cause: String) -> Problem {
    Problem::new(path, format!("the picture is damaged or cut short: {}", cause.trim_end()))
        .coded(ProblemCode::PictureDamaged)
}
