//! The system's allocator grows memory 64 KiB at a time, and each growth can cost JavaScript a garbage collection. This
//! one follows each growth with a larger one. It also counts the bytes in use.

#![expect(unsafe_code, reason = "an allocator cannot be written without it; this one only passes calls on")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::memory::{USAGE, can_allocate};

#[global_allocator]
static ALLOCATOR: Roomy = Roomy;

/// The memory's size, in pages of 64 KiB, when room was last made.
static PAGES: AtomicUsize = AtomicUsize::new(0);

/// About what the system allocator adds to each block.
const OVERHEAD: usize = 8;

struct Roomy;

// SAFETY: every call goes to `System` as it came, and its answer comes back unchanged.
unsafe impl GlobalAlloc for Roomy {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        roomy(unsafe { System.alloc(layout) }, layout.size(), 0)
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        roomy(unsafe { System.alloc_zeroed(layout) }, layout.size(), 0)
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        roomy(unsafe { System.realloc(block, layout, size) }, size, layout.size() + OVERHEAD)
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        USAGE.fetch_sub(layout.size() + OVERHEAD, Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}

/// Passes on a new block, which takes the place of `replaced` bytes.
#[inline(always)]
fn roomy(block: *mut u8, size: usize, replaced: usize) -> *mut u8 {
    if !block.is_null() {
        USAGE.fetch_add((size + OVERHEAD).wrapping_sub(replaced), Relaxed);
    }
    // A large block is one growth anyway.
    if PAGES.load(Relaxed) != memory_size(0) && size < 1 << 20 {
        make_room();
    }
    block
}

/// Takes a sixteenth of the memory's size, from 2 to 16 MiB, and gives it back.
#[cold]
fn make_room() {
    can_allocate((memory_size(0) / 16).clamp(32, 256) << 16);
    PAGES.store(memory_size(0), Relaxed);
}
