//! Tiled maps, as TMX and as JSON.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| ttang_fuzz::use_map(input));
