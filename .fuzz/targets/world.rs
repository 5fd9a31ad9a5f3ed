//! Tiled worlds and LDtk projects, with levels that come and go.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| ttang_fuzz::use_world(input));
