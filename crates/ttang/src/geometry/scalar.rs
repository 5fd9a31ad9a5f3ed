//! What `f64` offers too, without its care for NaN or its library calls.

/// Adding this to a small number leaves the nearest whole one in its low bits.
pub(crate) const ROUNDER: f64 = (3u64 << 51) as f64;

#[inline(always)]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn ordered(a: f64, b: f64) -> (f64, f64) {
    (lesser(a, b), greater(a, b))
}

/// `clamp` with no panic. NaN gives `least`.
#[inline(always)]
pub(crate) fn limit(value: f64, least: f64, most: f64) -> f64 {
    lesser(greater(value, least), most)
}

/// The nearest whole number to one under 2⁵¹, without the range checks of a cast.
#[inline(always)]
pub(crate) fn rounded(value: f64) -> i64 {
    (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64
}

/// The cell that holds a coordinate. `f64::floor` is a library call on baseline x86-64.
#[inline]
pub(crate) fn floor(value: f64) -> i32 {
    if !cfg!(target_arch = "x86_64") {
        return value.floor() as i32;
    }
    let whole = value as i32;
    whole.saturating_sub(i32::from(f64::from(whole) > value))
}
