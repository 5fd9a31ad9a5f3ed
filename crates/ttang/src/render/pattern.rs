//! Short cuts for far views: areas whose reduced art is known without painting them.

use std::sync::OnceLock;

use super::fetch::average;
use crate::geometry::PixelRect;
use crate::pixels::{Image, Premultiplied};

/// A larger mipmap is not kept. Only a huge pattern with odd sides has one, since halving does not shrink that.
const MOST_PIXELS: u64 = 1 << 22;

/// What [`Source::plain`](super::Source::plain) knows of an area.
#[derive(Clone, Copy, Debug)]
pub enum Plain<'a> {
    /// It has to be painted.
    No,
    /// Smaller areas of it may be plain.
    InParts,
    /// It is all one colour, which may be transparent.
    Color(Premultiplied),
    /// It is all this pattern.
    Pattern(&'a Pattern),
}

/// An opaque picture that repeats from the origin, with mipmaps that are made when first needed.
#[derive(Debug)]
pub struct Pattern {
    image: Image,
    half: OnceLock<Option<Box<Pattern>>>,
}

impl Plain<'_> {
    /// Fills `target` with `area` of it halved `reduction` times, or returns false.
    pub(crate) fn paint(self, area: PixelRect, reduction: u32, target: &mut [Premultiplied]) -> bool {
        match self {
            Self::Color(color) => target.fill(color),
            Self::Pattern(pattern) => return pattern.paint(area, reduction, target),
            Self::No | Self::InParts => return false,
        }
        true
    }
}

impl Pattern {
    /// The picture must be opaque, and not empty.
    pub(crate) fn new(image: Image) -> Self {
        Self { image, half: OnceLock::new() }
    }

    pub(crate) fn image(&self) -> &Image {
        &self.image
    }

    /// Fills `target` with `area` of the pattern halved `reduction` times, unless that mipmap is too large to keep.
    fn paint(&self, area: PixelRect, reduction: u32, target: &mut [Premultiplied]) -> bool {
        if reduction > 0 {
            let half = self.half.get_or_init(|| self.halved()).as_ref();
            return half.is_some_and(|half| half.paint(area, reduction - 1, target));
        }
        for (y, row) in (area.y0..).zip(target.chunks_exact_mut(area.width() as usize)) {
            let source: &[Premultiplied] = bytemuck::cast_slice(self.image.row(y as u32 % self.image.height()));
            let start = &source[area.x0 as usize % source.len()..];
            let (first, rest) = row.split_at_mut(row.len().min(start.len()));
            first.copy_from_slice(&start[..first.len()]);
            rest.chunks_mut(source.len()).for_each(|repeat| repeat.copy_from_slice(&source[..repeat.len()]));
        }
        true
    }

    /// An odd side repeats only after two copies, so it keeps its length.
    fn halved(&self) -> Option<Box<Self>> {
        let [width, height] = [self.image.width(), self.image.height()].map(|side| side >> (1 - side % 2));
        if u64::from(width) * u64::from(height) > MOST_PIXELS {
            return None;
        }
        let (mut half, mut rows) = (Image::new(width, height), vec![Premultiplied::default(); 4 * width as usize]);
        for y in 0..height {
            self.paint(PixelRect::sized(0, 2 * y as i32, 2 * width, 2), 0, &mut rows);
            let (upper, lower) = rows.split_at(2 * width as usize);
            average(upper, lower, bytemuck::cast_slice_mut(half.row_mut(y)));
        }
        Some(Box::new(Self::new(half)))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.image == other.image
    }
}
