use bytemuck::cast;
use wide::{u16x8, u32x4};

use crate::geometry::PixelRect;
use crate::pixels::Premultiplied;

/// Pixels are blitted four at a time.
type Quad = [Premultiplied; 4];

/// A span is split where it would carry this many quads that are clear, or that need no blending. Fewer cost less than
/// starting another span does.
const WORTH_A_SPAN: usize = 4;

const HALF: u16x8 = u16x8::splat(128);
const LOW_BYTES: u16x8 = u16x8::splat(0xff);

/// A picture made ready to blit: its clear parts are gone, and the rest is marked as needing blending or not.
#[derive(Debug)]
pub(super) struct Sprite {
    /// Covers the spans, measured from the point that the sprite is blitted at.
    area: PixelRect,
    /// From the top.
    spans: Box<[Span]>,
    /// The pixels of each span in turn.
    quads: Box<[Quad]>,
}

#[derive(Clone, Copy, Debug)]
struct Span {
    x: u16,
    y: u16,
    quads: u16,
    /// Whether any pixel is neither clear nor opaque.
    soft: bool,
}

/// Rows of pixels to blit on.
pub(super) struct Target<'a> {
    pub pixels: &'a mut [Premultiplied],
    pub area: PixelRect,
}

impl Sprite {
    /// Takes the rows of `area`, whose sides fit 16 bits.
    pub fn new(area: PixelRect, pixels: &[Premultiplied]) -> Self {
        let (mut spans, mut quads, mut right) = (Vec::new(), Vec::with_capacity(pixels.len() / 4), 0);
        let alpha = |pixel: &Premultiplied| pixel.0[3];
        for (y, row) in pixels.chunks(area.width().max(1) as usize).enumerate() {
            let mut x = 0;
            while let Some(gap) = row[x..].iter().position(|pixel| alpha(pixel) != 0) {
                x += gap;
                let (length, soft) = first_span(&row[x..]);
                let end = row.len().min(x + 4 * length);
                let (whole, rest) = row[x..end].as_chunks();
                quads.extend_from_slice(whole);
                if !rest.is_empty() {
                    let mut last = Quad::default();
                    last[..rest.len()].copy_from_slice(rest);
                    quads.push(last);
                }
                spans.push(Span { x: x as u16, y: y as u16, quads: length as u16, soft });
                (right, x) = (right.max(x + 4 * length), end);
            }
        }
        let area = PixelRect::sized(area.x0, area.y0, right as u32, area.height());
        Self { area, spans: spans.into(), quads: quads.into() }
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.spans) + size_of_val(&*self.quads)
    }

    /// Draws it over the target, with its origin at (x, y).
    #[inline]
    pub fn blit(&self, x: i32, y: i32, target: &mut Target) {
        let (width, height) = (target.area.x1 - target.area.x0, target.area.y1 - target.area.y0);
        let (left, top) = (x + self.area.x0 - target.area.x0, y + self.area.y0 - target.area.y0);
        let (right, bottom) = (left + self.area.x1 - self.area.x0, top + self.area.y1 - self.area.y0);
        if left < 0 || top < 0 || right > width || bottom > height {
            return self.blit_clipped(left, top, width, height, target.pixels);
        }
        let (pixels, mut quads) = (&mut target.pixels[(top * width + left) as usize..], &*self.quads);
        for span in &self.spans {
            let source;
            (source, quads) = quads.split_at(span.quads.into());
            let start = usize::from(span.y) * width as usize + usize::from(span.x);
            draw(source, pixels[start..start + 4 * source.len()].as_chunks_mut().0, span.soft);
        }
    }

    #[inline(never)]
    fn blit_clipped(&self, left: i32, top: i32, width: i32, height: i32, pixels: &mut [Premultiplied]) {
        let mut quads = &*self.quads;
        for span in &self.spans {
            let source;
            (source, quads) = quads.split_at(span.quads.into());
            let (x, y) = (left + i32::from(span.x), top + i32::from(span.y));
            let (first, end) = (x.max(0), width.min(x + 4 * i32::from(span.quads)));
            if y >= height {
                return;
            }
            if y < 0 || first >= end {
                continue;
            }
            let (source, last_sources) = source.as_flattened()[(first - x) as usize..(end - x) as usize].as_chunks();
            let (under, last) = pixels[(y * width + first) as usize..(y * width + end) as usize].as_chunks_mut();
            draw(source, under, span.soft);
            for (index, under) in last.iter_mut().enumerate() {
                *under = blend([last_sources[index]; 4], [*under; 4])[0];
            }
        }
    }
}

/// The number of quads in the span that starts `row`, and whether it is soft.
fn first_span(row: &[Premultiplied]) -> (usize, bool) {
    let (mut length, mut soft_length) = (0, 0);
    for (index, quad) in row.chunks(4).enumerate() {
        let (mut any, mut partial) = (0, 0);
        for pixel in quad {
            any |= pixel.0[3];
            partial |= pixel.0[3].wrapping_add(1) & 0xfe;
        }
        if partial != 0 {
            if soft_length == 0 && index >= WORTH_A_SPAN {
                break;
            }
            soft_length = index + 1;
        }
        if any != 0 {
            length = index + 1;
        }
        if index + 1 - length >= WORTH_A_SPAN {
            break;
        }
        if soft_length > 0 && length - soft_length >= WORTH_A_SPAN {
            return (soft_length, true);
        }
    }
    (length, soft_length > 0)
}

#[inline(always)]
fn draw(source: &[Quad], under: &mut [Quad], soft: bool) {
    if soft {
        combine(source, under, blend);
    } else {
        combine(source, under, cover);
    }
}

/// Spans are a few quads long, so setting up a `zip` that is not inlined would cost more than the work does.
#[inline(always)]
fn combine(source: &[Quad], under: &mut [Quad], over: impl Fn(Quad, Quad) -> Quad) {
    let mut index = 0;
    while index < source.len() && index < under.len() {
        under[index] = over(source[index], under[index]);
        index += 1;
    }
}

/// Source-over for pixels that are each clear or opaque.
#[inline(always)]
fn cover(source: Quad, under: Quad) -> Quad {
    let source: u32x4 = cast(source);
    cast(source | cast::<_, u32x4>(under) & source.simd_eq(u32x4::ZERO))
}

/// Source-over, rounded to the nearest.
#[inline(always)]
fn blend(source: Quad, under: Quad) -> Quad {
    let (source, under): (u32x4, u16x8) = (cast(source), cast(under));
    let kept = !source >> 24;
    let kept: u16x8 = cast(kept | kept << 16);
    let scale = |channels: u16x8| {
        let product = channels * kept + HALF;
        (product + (product >> 8)) >> 8
    };
    let (red_blue, green_alpha) = (scale(under & LOW_BYTES), scale(under >> 8));
    cast(source + cast::<_, u32x4>(red_blue | green_alpha << 8))
}
