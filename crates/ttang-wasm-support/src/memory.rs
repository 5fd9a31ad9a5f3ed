//! What `js/src/core/ceiling.ts` needs to refuse a call before memory runs out.

use std::sync::atomic::AtomicUsize;

use wasm_bindgen::prelude::*;

/// The bytes in use, which the allocator counts and JavaScript reads in place.
pub(crate) static USAGE: AtomicUsize = AtomicUsize::new(0);

/// Where the count of bytes in use is.
#[wasm_bindgen]
pub fn usage_address() -> usize {
    USAGE.as_ptr() as usize
}

/// Whether one block of this size can be had. It is given back untouched.
#[wasm_bindgen]
pub fn can_allocate(bytes: usize) -> bool {
    let mut block = Vec::<u8>::new();
    std::hint::black_box((block.try_reserve_exact(bytes).is_ok(), block)).0
}
