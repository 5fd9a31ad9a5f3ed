//! The system's allocator grows memory 64 KiB at a time, and each growth can cost JavaScript a garbage collection. This
//! one follows each growth with a larger one.

#![expect(unsafe_code, reason = "an allocator cannot be written without it; this one only passes calls on")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[global_allocator]
static ALLOCATOR: Roomy = Roomy;

/// The memory's size, in pages of 64 KiB, when room was last made.
static PAGES: AtomicUsize = AtomicUsize::new(0);

struct Roomy;

// SAFETY: every call goes to `System` as it came, and its answer comes back unchanged.
unsafe impl GlobalAlloc for Roomy {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        roomy(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        roomy(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        roomy(unsafe { System.realloc(block, layout, size) }, size)
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline(always)]
fn roomy(block: *mut u8, size: usize) -> *mut u8 {
    // A large block is one growth anyway.
    if PAGES.load(Relaxed) != memory_size(0) && size < 1 << 20 {
        make_room();
    }
    block
}

/// Takes a sixteenth of the memory's size, from 2 to 16 MiB, and gives it back.
#[cold]
fn make_room() {
    let mut room = Vec::<u8>::new();
    std::hint::black_box((room.try_reserve_exact((memory_size(0) / 16).clamp(32, 256) << 16).is_ok(), room));
    PAGES.store(memory_size(0), Relaxed);
}
