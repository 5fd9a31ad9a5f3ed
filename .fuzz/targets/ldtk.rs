//! LDtk projects. The readers go by content, so only the corpus differs from `tiled`.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| ttang_fuzz::use_map(input));
