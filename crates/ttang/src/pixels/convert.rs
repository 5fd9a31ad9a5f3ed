use bytemuck::{cast, cast_slice_mut};
use wide::{f32x4, i32x4, u16x8, u32x4};

use super::{Premultiplied, Rgba};

// Every `splat` here is a constant, because one at run time is a loop when the build optimises for size.
const ALPHA: u32x4 = u32x4::splat(0xff00_0000);
const CLEAR: u32x4 = u32x4::splat(0);

/// Converts pixels in place, exactly as [`Premultiplied::from`] does one.
pub fn premultiply(pixels: &mut [Rgba]) -> &mut [Premultiplied] {
    let (quads, rest) = pixels.as_chunks_mut::<4>();
    for quad in quads {
        let four: u32x4 = cast(*quad);
        if !are_opaque(four) {
            *quad = cast(faded(four | ALPHA, four >> 24));
        }
    }
    for pixel in rest {
        pixel.0 = Premultiplied::from(*pixel).0;
    }
    cast_slice_mut(pixels)
}

/// Converts pixels in place, exactly as [`Rgba::from`] does one.
pub fn unpremultiply(pixels: &mut [Premultiplied]) -> &mut [Rgba] {
    let (blocks, rest) = pixels.as_chunks_mut::<16>();
    for block in blocks {
        let quads: [u32x4; 4] = cast(*block);
        let [a, b, c, d] = quads;
        if !are_opaque(a & b & c & d) && (a | b | c | d) != CLEAR {
            *block = cast([straightened(a), straightened(b), straightened(c), straightened(d)]);
        }
    }
    for pixel in rest {
        pixel.0 = Rgba::from(*pixel).0;
    }
    cast_slice_mut(pixels)
}

/// Whether no pixel has any transparency, so that its straight and premultiplied forms are the same.
pub fn is_opaque(pixels: &[Premultiplied]) -> bool {
    let (blocks, rest) = pixels.as_chunks::<16>();
    let is_block_opaque = |&block: &[Premultiplied; 16]| {
        let [a, b, c, d]: [u32x4; 4] = cast(block);
        are_opaque(a & b & c & d)
    };
    blocks.iter().all(is_block_opaque) && rest.iter().all(|pixel| pixel.0[3] == 255)
}

/// Draws each pixel of `front` over the same one of `back`.
pub fn draw_over(back: &mut [Premultiplied], front: &[Premultiplied]) {
    let over = |back: [Premultiplied; 4], front: [Premultiplied; 4]| {
        let four: u32x4 = cast(front);
        if are_opaque(four) {
            return front;
        }
        let behind: wide::u8x16 = cast(faded(cast(back), !four >> 24));
        cast(behind.saturating_add(cast(four)))
    };
    let length = back.len().min(front.len());
    let ((backs, back_rest), (fronts, front_rest)) = (back[..length].as_chunks_mut(), front[..length].as_chunks());
    for (back, front) in backs.iter_mut().zip(fronts) {
        *back = over(*back, *front);
    }
    for (back, front) in back_rest.iter_mut().zip(front_rest) {
        *back = over([*back; 4], [*front; 4])[0];
    }
}

/// The even pixels of eight, and the odd ones.
#[inline(always)]
pub(crate) fn unzip(first: u32x4, second: u32x4) -> (u32x4, u32x4) {
    let (low, high) = (first.interleave_low(second), first.interleave_high(second));
    (low.interleave_low(high), low.interleave_high(high))
}

#[inline(always)]
fn are_opaque(four: u32x4) -> bool {
    four & ALPHA == ALPHA
}

/// Every channel of four pixels times that pixel's `share` / 255, rounded.
#[inline(always)]
fn faded(four: u32x4, share: u32x4) -> u32x4 {
    let (channels, share): (u16x8, u16x8) = (cast(four), cast(share | share << 16));
    let scale = |channel: u16x8| -> u16x8 {
        let product = channel * share + const { u16x8::splat(128) };
        (product + (product >> 8)) >> 8
    };
    cast(scale(channels & const { u16x8::splat(255) }) | scale(channels >> 8) << 8)
}

#[inline(always)]
fn straightened(four: u32x4) -> u32x4 {
    let alpha: i32x4 = cast(four >> 24);
    let (divisor, half) = (alpha.max(const { i32x4::splat(1) }).round_float(), alpha >> 1);
    let channel = |shifted: u32x4| -> i32x4 {
        let value: i32x4 = cast(shifted & const { u32x4::splat(255) });
        let scaled: i32x4 = (value << 8) - value + half;
        (f32x4::from_i32x4(scaled) / divisor).fast_trunc_int().min(const { i32x4::splat(255) })
    };
    let colour: i32x4 = channel(four) | channel(four >> 8) << 8 | channel(four >> 16) << 16;
    cast::<_, u32x4>(colour & alpha.simd_gt(const { i32x4::splat(0) })) | four & ALPHA
}
