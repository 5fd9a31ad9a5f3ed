//! The bindings behind `ttang/editor`. They convert, and decide nothing.

pub use ttang_wasm_support::scratch_address;
