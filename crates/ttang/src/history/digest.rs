//! The 64-bit hash behind every ground's `hash` and the checksums. Saved files depend on it.
//!
//! A digest is a sum of one term a part, so a part that changes costs only its own term, and any change to one word
//! changes the sum. It catches accidents, not forgery.

/// SplitMix64's finaliser: the term for the part numbered `index`. For a given index, no two values have the same term.
#[inline]
pub(crate) fn term(index: u64, value: u64) -> u64 {
    let mixed = value ^ index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

/// The sum of the terms of numbered parts.
#[inline]
pub(crate) fn sum(parts: impl Iterator<Item = (usize, u64)>) -> u64 {
    parts.fold(0, |total, (index, value)| total.wrapping_add(term(index as u64, value)))
}

pub(crate) fn of_words(words: &[u64]) -> u64 {
    sum(words.iter().copied().enumerate())
}

pub(crate) fn of_bytes(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let last = rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    of_words(&[sum(words.iter().map(|&word| u64::from_le_bytes(word)).enumerate()), last, bytes.len() as u64])
}

/// A float's bits, which are the same for both zeros.
pub(crate) fn bits(value: f64) -> u64 {
    (value + 0.0).to_bits()
}
