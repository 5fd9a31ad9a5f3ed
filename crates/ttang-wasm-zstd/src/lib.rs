//! zstd, which `ttang/formats` loads when a map needs it.

#![allow(missing_docs, reason = "`Codecs` documents these, and comments here would be shipped")]

use ttang_formats::Codecs;
use ttang_wasm_support::Outcome;
pub use ttang_wasm_support::scratch_address;
use wasm_bindgen::prelude::*;

ttang_wasm_support::identify!("zstd");

#[wasm_bindgen]
pub fn decompress_zstd(bytes: &[u8], most: usize) -> Outcome<Vec<u8>> {
    Ok((Codecs::BUILT_IN.decompress_zstd)(bytes, most)?)
}
