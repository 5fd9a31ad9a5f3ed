//! The bindings behind `ttang/formats`. They convert, and decide nothing.

#![allow(missing_docs, reason = "the TypeScript that wraps these is documented, and comments here would be shipped")]

mod autotiles;
mod codecs;
mod document;
mod reader;
mod world;

pub use ttang_wasm_support::scratch_address;

ttang_wasm_support::identify!("formats");
