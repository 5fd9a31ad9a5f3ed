//! Vectors of equal values, rounding and counting. `wide`'s own `splat`, which its operators also use for a plain
//! number, becomes a loop through memory when the build is optimised for size.

use wide::{f32x4, f64x2, i8x16, i16x8, i32x4, u64x2};

use super::Vec2;

/// Adding this to a small number leaves the nearest whole one in its low bits.
pub(crate) const ROUNDER: f32x4 = floats(12_582_912.0);

#[inline(always)]
pub(crate) const fn floats(value: f32) -> f32x4 {
    f32x4::from_array([value, value, value, value])
}

#[inline(always)]
pub(crate) const fn integers(value: i32) -> i32x4 {
    i32x4::from_array([value, value, value, value])
}

#[inline(always)]
pub(crate) const fn doubles(value: f64) -> f64x2 {
    f64x2::from_array([value, value])
}

/// Rounds down two numbers that fit, without the range checks of a cast.
#[inline(always)]
pub(crate) fn floors(values: f64x2) -> [i32; 2] {
    let rounder = doubles(super::scalar::ROUNDER);
    let nearest = values + rounder;
    let [x, y]: [u64; 2] = bytemuck::cast(nearest - ((nearest - rounder).simd_gt(values) & f64x2::ONE));
    [x as i32, y as i32]
}

/// In each byte, the number of its bits that are set.
#[inline(always)]
pub(crate) fn ones_by_byte(words: u64x2) -> u64x2 {
    let every = |byte: u64| u64x2::from_array([byte * 0x0101_0101_0101_0101, byte * 0x0101_0101_0101_0101]);
    let pairs = words - (words >> 1u32 & every(0x55));
    let nibbles = (pairs & every(0x33)) + (pairs >> 2u32 & every(0x33));
    (nibbles + (nibbles >> 4u32)) & every(0x0f)
}

/// The low 16 bits in every lane. An array of more than four equal values would be filled by a loop too.
#[inline(always)]
pub(crate) fn shorts(value: i32) -> i16x8 {
    bytemuck::cast(integers((value & 0xffff).wrapping_mul(0x1_0001)))
}

/// The low 8 bits in every lane.
#[inline(always)]
pub(crate) fn bytes(value: i32) -> i8x16 {
    bytemuck::cast(integers((value & 0xff).wrapping_mul(0x0101_0101)))
}

/// x and y.
#[inline(always)]
pub(crate) const fn lanes(vector: Vec2) -> f64x2 {
    f64x2::from_array([vector.x, vector.y])
}
