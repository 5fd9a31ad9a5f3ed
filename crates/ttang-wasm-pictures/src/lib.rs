//! JPEG, WebP, GIF, BMP and Aseprite, which `ttang/formats` loads when a map needs one.

#![allow(missing_docs, reason = "`Codecs` documents these, and comments here would be shipped")]

use ttang_formats::Codecs;
use ttang_wasm_support::Outcome;
pub use ttang_wasm_support::scratch_address;
use wasm_bindgen::prelude::*;

ttang_wasm_support::identify!("pictures");

#[wasm_bindgen]
pub fn measure_picture(bytes: &[u8]) -> Outcome<Vec<u32>> {
    Ok((Codecs::BUILT_IN.measure_picture)(bytes)?.to_vec())
}

#[wasm_bindgen]
pub fn decode_picture(bytes: &[u8]) -> Outcome<Vec<u8>> {
    Ok((Codecs::BUILT_IN.decode_picture)(bytes)?)
}
